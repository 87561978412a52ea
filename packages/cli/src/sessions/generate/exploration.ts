// What a model did on the live page, and which lists of steps it may make a workflow of.

import type { ExtractSchema } from '@lp/core';
import { DEFAULT_LIMITS, LpError } from '@lp/core/base';
import { isWrite } from '@lp/core/net';
import { parseSchema } from '@lp/core/readers';
import type { ToolContext } from '@lp/core/tools';
import type { WorkflowStep } from '@lp/pandascript/internal';
import { onToolStep } from '../record/tool-steps.js';

/** No step runs code or touches a file, so a page that misleads the model cannot reach this machine. */
export const STEP_TOOLS = [
  ...['goto', 'back', 'click', 'hover', 'fill', 'press', 'selectOption', 'setChecked', 'scroll'],
  ...['waitForSelector', 'extract'],
];
const NEEDS_SELECTOR = new Set(['click', 'hover', 'fill', 'selectOption', 'setChecked']);

export interface ProposedStep {
  tool: string;
  args: Record<string, unknown>;
}

interface ExploredStep extends WorkflowStep {
  /** The URL of the page that it acted on. */
  from?: string;
  /** Whether it opened a tab. */
  opensTab?: boolean;
}

const schemaText = ({ schema }: ProposedStep['args']) =>
  JSON.stringify(typeof schema === 'string' ? JSON.parse(schema) : schema);

export class Exploration {
  readonly steps: ExploredStep[] = [];
  /** The method and URL of each write that was sent. */
  readonly writes: string[] = [];
  readonly #context: ToolContext;
  /** The last data of each schema. */
  readonly #extracted = new Map<string, unknown>();

  constructor(context: ToolContext) {
    this.#context = context;
    let tabs = 1;
    onToolStep(context, ({ tool, args }, { target, from, data }) => {
      const opensTab = context.browser.pages().length > tabs;
      tabs = context.browser.pages().length;
      this.steps.push({
        tool,
        args: target ? { ...args, selector: target.selector } : args,
        locator: target?.locator,
        from,
        opensTab,
      });
      if (data) this.#extracted.set(schemaText(args), data);
    });
  }

  sawRequest(method: string, url: string): void {
    if (isWrite(method)) this.writes.push(`${method} ${this.#context.secrets.mask(url)}`);
  }

  /** What these steps gave on the live page. Undefined if they read by a schema that was never tried. */
  async outputOf(steps: readonly ProposedStep[]): Promise<object | undefined> {
    const reads = steps
      .filter(({ tool }) => tool === 'extract')
      .map(({ args }) => this.#extracted.get(schemaText(args)));
    if (reads.length > 0) return reads.includes(undefined) ? undefined : Object.assign({}, ...reads);
    const { url, title } = await (await this.#context.page()).info();
    return { url, title };
  }

  /** Checks a model's steps, and adds what the exploration showed about their elements. */
  admit(proposed: readonly ProposedStep[]): WorkflowStep[] {
    if (proposed[0]?.tool !== 'goto')
      throw new LpError('usage', 'The first step must be a goto.', { hint: 'A workflow starts in an empty browser.' });
    let tab = 1;
    return proposed.map((step, index) => {
      const refuse = (problem: string, hint: string) =>
        new LpError('usage', `Step ${index + 1} (${step.tool}) ${problem}.`, { hint });
      const args = this.#checked(step, refuse);
      const same = this.steps.filter((tried) => args.selector && tried.args.selector === args.selector);
      const made: WorkflowStep = { tool: step.tool, args, locator: same.at(-1)?.locator, tab: `p${tab}` };
      if (same.some(({ tool, opensTab }) => tool === step.tool && opensTab)) made.opens = `p${++tab}`;
      const [secret] = this.#context.secrets.secretsIn(JSON.stringify(args));
      if (!secret) return made;
      const typed = same.find(
        (tried) => tried.tool === 'fill' && step.tool === 'fill' && tried.args.value === args.value,
      );
      if (!typed?.from)
        throw refuse(
          `uses ${secret} where it was not used on the live page`,
          'Keep that step as the steps tool lists it.',
        );
      return { ...made, origin: new URL(typed.from).origin };
    });
  }

  #checked(
    { tool, args: given }: ProposedStep,
    refuse: (problem: string, hint: string) => LpError,
  ): ProposedStep['args'] {
    const { secrets } = this.#context;
    const parsed = STEP_TOOLS.includes(tool) ? this.#context.find(tool)?.input.safeParse(given) : undefined;
    if (!parsed) throw refuse('cannot be in a workflow', `Use ${STEP_TOOLS.join(', ')}.`);
    if (!parsed.success)
      throw refuse(`has a bad ${parsed.error.issues[0]?.path.join('.')}`, 'Give the arguments that the tool takes.');
    const args: ProposedStep['args'] = parsed.data;
    if (args.backendNodeId || (NEEDS_SELECTOR.has(tool) && !args.selector))
      throw refuse('needs a selector', 'Node ids do not outlast a page. The steps tool lists the selectors.');
    if (tool !== 'goto' && args.url) throw refuse('has a url', 'Put a goto step before it.');
    if (tool === 'goto' && !/^https?:\/\//i.test(secrets.expand(String(args.url))))
      throw refuse('needs an http or https URL', 'Write the whole URL.');
    if (tool === 'extract') parseSchema(args.schema as ExtractSchema | string, DEFAULT_LIMITS);
    return args;
  }
}
