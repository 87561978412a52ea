// Recorded steps as the TypeScript of a workflow.

import type { ExtractSchema } from '@lp/core';
import type { ExtractField } from '@lp/core/readers';
import type { Call as ToolCall } from '../lp/calls.js';
import { CALLS } from '../lp/step.js';
import { Call, Code, isIdentifier, printComment, printString, printValue } from './source.js';

/** A call with what a workflow needs to know of how it was made. */
export interface WorkflowStep extends ToolCall {
  /** A unique selector for each frame on the way to the element, and then for the element. */
  locator?: string[];
  /** Its arguments are text, whatever they look like. */
  literal?: boolean;
  /** For an extract, the fields that held data when it was recorded. */
  found?: string[];
  /** The tab that it happened in. */
  tab?: string;
  /** For an upload, its element is a button that opens the file chooser. */
  chooser?: boolean;
  /** The tab that it opened. */
  opens?: string;
  /** The step runs only once its tab is on this origin. */
  origin?: string;
}

export interface WorkflowPlan {
  name: string;
  steps: readonly WorkflowStep[];
  /** The `LP_*` names that are placeholders. Any other `$LP_NAME` is text, as is a `{{name}}` that is not an input. */
  variables: readonly string[];
  /** An example of each input. */
  inputs?: Record<string, unknown>;
  authProfile?: string;
  viewport?: { width: number; height: number };
}

const PLACEHOLDER = /(\$LP_\w+|\$\{LP_\w+\}|\{\{\s*[\w.-]+\s*\}\})/;
const INDENT = '    ';

const member = (object: string, name: string) =>
  isIdentifier(name) ? `${object}.${name}` : `${object}[${printString(name)}]`;

/** Makes these single values required, so that a page that has changed fails the run. */
function requiring(names: readonly string[], schema: ExtractSchema): ExtractSchema {
  return Object.fromEntries(
    Object.entries(schema).map(([name, spec]) => {
      if (!names.includes(name) || Array.isArray(spec)) return [name, spec];
      return [name, { ...(typeof spec === 'string' ? { selector: spec } : spec), required: true }];
    }),
  );
}

function zodOfSchema(schema: ExtractSchema): Record<string, Call> {
  const zodOf = (spec: string | ExtractField, inList: boolean): Call => {
    const { fields, attr, required }: ExtractField = typeof spec === 'string' ? {} : spec;
    const tail = (inList ? attr && !fields : !required) ? '.nullable()' : '';
    return fields ? new Call('z.object', [zodOfSchema(fields)], tail) : new Call('z.string', [], tail);
  };
  return Object.fromEntries(
    Object.entries(schema).map(([name, spec]) => [
      name,
      Array.isArray(spec) ? new Call('z.array', [zodOf(spec[0], true)]) : zodOf(spec as string | ExtractField, false),
    ]),
  );
}

class Printer {
  readonly lines: string[] = [];
  readonly imports = new Set(['workflow']);
  readonly credentials = new Set<string>();
  readonly output: Record<string, Call> = Object.create(null);
  /** The members of the returned object. */
  readonly results: string[] = [];
  usesInput = false;
  page = 'page';
  readonly #plan: WorkflowPlan;
  readonly #tabs = new Map<string | undefined, string>();
  /** An action may have started a request that leaving the page would cut off. */
  #busy = false;
  #isLiteral = false;

  constructor(plan: WorkflowPlan) {
    this.#plan = plan;
    this.#tabs.set(plan.steps[0]?.tab, 'page');
  }

  #expressionFor(placeholder: string): string | undefined {
    const name = placeholder.replace(/[${}\s]/g, '');
    const isVariable = placeholder.startsWith('$');
    if (isVariable ? !this.#plan.variables.includes(name) : !Object.hasOwn(this.#plan.inputs ?? {}, name))
      return undefined;
    this.usesInput = true;
    if (!isVariable) return member('input', name);
    const credential = name.slice('LP_'.length).toLowerCase();
    this.credentials.add(credential);
    return member('input.credentials', credential);
  }

  /** The value with expressions in place of its placeholders. */
  filled(value: unknown, isUrl = false): unknown {
    if (value instanceof Code) return value;
    if (Array.isArray(value)) return value.map((item) => this.filled(item));
    if (typeof value === 'object' && value)
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.filled(item)]));
    if (typeof value !== 'string' || this.#isLiteral) return value;
    let before = '';
    const parts = value.split(PLACEHOLDER).map((part, index) => {
      const expression = index % 2 ? this.#expressionFor(part) : undefined;
      before += part;
      return expression
        ? new Code(isUrl && before.includes('?') ? `encodeURIComponent(${expression})` : expression)
        : part;
    });
    if (!parts.some((part) => part instanceof Code)) return value;
    const [only, second] = parts.filter((part) => part !== '');
    const isText = typeof (this.#plan.inputs?.[value.replace(/[{}\s]/g, '')] ?? '') === 'string';
    if (second === undefined && isText) return only;
    const inTemplate = (text: string) => JSON.stringify(text).slice(1, -1).replace(/[`$]/g, '\\$&');
    return new Code(
      `\`${parts.map((part) => (part instanceof Code ? `\${${part.text}}` : inTemplate(part))).join('')}\``,
    );
  }

  #locator({ locator, args, tool }: Pick<WorkflowStep, 'locator' | 'args' | 'tool'>): string {
    const path = (locator ?? [args.selector]).map((selector) => printValue(this.filled(selector)));
    const frames = path.slice(0, -1).map((selector) => `.frameLocator(${selector})`);
    // A selector that was not checked means the first visible match, as it does for lp's tools. A wait is for any.
    const first = CALLS.get(tool)?.effect === 'read' ? '.first()' : '.filter({ visible: true }).first()';
    return `${this.page}${frames.join('')}.locator(${path.at(-1)})${locator ? '' : first}`;
  }

  #callOf(step: WorkflowStep): Call | undefined {
    const { tool, args } = step;
    if (tool === 'waitForText') {
      this.imports.add(tool);
      return new Call(tool, [new Code(this.page), this.filled(args.text), ...(args.gone ? [{ gone: true }] : [])]);
    }
    const { step: forms, codeArgument } = CALLS.get(tool) ?? {};
    const [method, ...values] = forms?.playwright?.(args) ?? [];
    if (!method) return undefined;
    const printed = values.map((value) => {
      const { code, locator } = Object(value) as { code?: string; locator?: string };
      if (code) return new Code(code);
      if (locator) return new Code(this.#locator({ tool, args: { selector: locator } }));
      return codeArgument ? value : this.filled(value, tool === 'goto');
    });
    return new Call(`${args.selector ? this.#locator(step) : this.page}.${method}`, printed);
  }

  #statement(start: string, call: Call, end = ';'): void {
    this.lines.push(start + printValue(call, INDENT, INDENT.length + start.length) + end);
  }

  #nameTab(tab: string | undefined): string {
    const name = `page${this.#tabs.size + 1}`;
    this.#tabs.set(tab, name);
    return name;
  }

  waitUntilReady(always = false): void {
    if (!this.#busy && !always) return;
    this.#busy = false;
    this.imports.add('ready');
    this.lines.push(`await ready(${this.page});`);
  }

  #keep(label: string, call: Call): string {
    const name = this.results.length ? `${label}${this.results.length + 1}` : label;
    this.#statement(`const ${name} = await `, call);
    return name;
  }

  add(step: WorkflowStep): void {
    const { tool, args, tab, opens, origin } = step;
    this.#isLiteral = step.literal ?? false;
    if (!this.#tabs.has(tab)) this.lines.push(`const ${this.#nameTab(tab)} = await page.context().newPage();`);
    this.page = this.#tabs.get(tab) as string;
    if (
      ['goto', 'back', 'forward', 'reload', 'resize', 'evaluate', 'screenshot', 'scroll', 'waitForState'].includes(tool)
    )
      this.waitUntilReady(tool === 'waitForState');
    if (origin) this.lines.push(`await ${this.page}.waitForURL((url) => url.origin === ${printString(origin)});`);
    if (tool === 'extract') {
      const schema = requiring(
        step.found ?? [],
        typeof args.schema === 'string' ? JSON.parse(args.schema) : args.schema,
      );
      this.imports.add('extract');
      this.results.push(`...${this.#keep('data', new Call('extract', [new Code(this.page), this.filled(schema)]))}`);
      Object.assign(this.output, zodOfSchema(schema));
      this.#busy = false;
    } else if (tool === 'evaluate') {
      const script = String(args.script);
      const program = /\b(?:return|await)\b/.test(script) ? asFunctionCall(script) : script;
      const name = this.#keep('result', new Call(`${this.page}.evaluate`, [program]));
      this.results.push(name);
      this.output[name] = new Call('z.unknown', []);
      this.#busy = true;
    } else if (step.chooser) {
      const opening = [
        new Call(`${this.page}.waitForEvent`, ['filechooser']),
        new Call(`${this.#locator(step)}.click`, []),
      ];
      const chooser = `chooser${this.lines.length}`;
      this.#statement(`const [${chooser}] = await `, new Call('Promise.all', [opening]));
      this.#statement('await ', new Call(`${chooser}.setFiles`, [this.filled(args.path)]));
      this.#busy = true;
    } else if (tool !== 'waitForState' && tool !== 'tabs') {
      const call = this.#callOf(step);
      if (!call) this.lines.push(printComment(`Not recorded, as a workflow has no statement for it: ${tool}`));
      else if (!opens || !this.#plan.steps.some((later) => later.tab === opens))
        this.#statement(tool === 'dialog' ? '' : 'await ', call);
      else {
        const popup = new Call(`${this.page}.waitForEvent`, ['popup']);
        this.#statement(`const [${this.#nameTab(opens)}] = await `, new Call('Promise.all', [[popup, call]]));
      }
      this.#busy = tool !== 'goto';
    }
  }
}

/** A script with `return` or `await` as one expression. Playwright runs any other as it is. */
function asFunctionCall(script: string): string {
  const expression = `(async () => (${script.replace(/[\s;]+$/, '')}\n))()`;
  try {
    // Compiled to see whether it parses, and never called.
    new Function(expression);
    return expression;
  } catch {
    return `(async () => {${script}\n})()`;
  }
}

export function printWorkflow(plan: WorkflowPlan): string {
  const printer = new Printer(plan);
  const [first] = plan.steps;
  const url = first?.tool === 'goto' && !first.literal ? printer.filled(first.args.url) : undefined;
  const startUrl = typeof url === 'string' ? url : undefined;
  for (const step of plan.steps.slice(startUrl ? 1 : 0)) printer.add(step);
  printer.waitUntilReady();

  const { lines, results, page, output, credentials } = printer;
  if (results.length === 0) {
    results.push(`url: ${page}.url()`, `title: await ${page}.title()`);
    Object.assign(output, { url: new Call('z.string', []), title: new Call('z.string', []) });
  }
  const [only, second] = results;
  lines.push(`return ${!second && only?.startsWith('...') ? only.slice(3) : `{ ${results.join(', ')} }`};`);
  const inputs = Object.entries(plan.inputs ?? {}).map(([name, example]) => {
    const type = ['string', 'number', 'boolean'].find((known) => known === typeof example) ?? 'unknown';
    return [name, new Call(`z.${type}`, [])];
  });
  const definition = {
    startUrl,
    authProfile: plan.authProfile,
    viewport: plan.viewport,
    credentials: credentials.size ? [...credentials] : undefined,
    input: new Call('z.object', [Object.fromEntries(inputs)]),
    output: new Call('z.object', [output]),
  };
  return `import { ${[...printer.imports].sort().join(', ')} } from '@lp/pandascript/workflow';
import { z } from 'zod';

export default workflow(
  ${printString(plan.name)},
  ${printValue(definition, '  ', Number.POSITIVE_INFINITY)},
  async ({ page }${printer.usesInput ? ', input' : ''}) => {
${lines.map((line) => INDENT + line).join('\n')}
  },
);
`;
}
