// The tools that a model is offered, and how one call of them runs.
import { LpError } from '@lp/core/base';
import { inputSchemaOf, type Tool, type ToolContext, type ToolResult } from '@lp/core/tools';
import { jsonSchema, type ToolSet } from 'ai';
import { z } from 'zod';
import type { PageText, Telling } from './history.js';

/** A tool that is not in the registry. With `stop`, its call ends the turn. */
export interface AgentTool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** Its calls are not steps of the run, and use none of the budget. */
  silent?: boolean;
  run(args: z.output<Input>): Promise<string | { text: string; stop: true }>;
}

/** Types a tool's function from its schema. */
export const agentTool = <Input extends z.ZodObject>(tool: AgentTool<Input>): AgentTool => tool as unknown as AgentTool;

export interface Outcome extends Telling {
  /** One line for the run's log. */
  remark: string;
  images?: ToolResult['images'];
  stop?: boolean;
}

/** The size cap on the outline that comes unasked with a new page. */
const OUTLINE_LENGTH = 8000;
const SNAPSHOT_TOOLS = new Set(['tree', 'html', 'interactiveElements', 'detectForms']);
/** Cookies are credentials, and the prompt lists the variables. */
const WITHHELD = new Set(['getCookies', 'getEnv']);
/** Masking cannot see a secret in a picture, in an encoded header, or in what a script makes of it. */
const evadesMasking = (tool: Tool): boolean =>
  tool.codeArgument !== undefined || tool.name === 'screenshot' || tool.name === 'requests';

export class Toolbox {
  constructor(
    private readonly context: ToolContext,
    private readonly wanted: (name: string) => boolean,
    readonly extras: readonly AgentTool[],
  ) {}

  #offered(): Tool[] {
    const { secrets, tools } = this.context;
    const hasSecret = secrets.placeholders().some((name) => secrets.get(name)?.secret);
    const replaced = new Set(this.extras.map(({ name }) => name));
    return tools.filter(
      (tool) =>
        this.wanted(tool.name) &&
        !WITHHELD.has(tool.name) &&
        !replaced.has(tool.name) &&
        !(hasSecret && evadesMasking(tool)),
    );
  }

  declarations(): ToolSet {
    const declare = ({ name, description }: Tool | AgentTool, schema: object) => [
      name,
      { description, inputSchema: jsonSchema(schema) },
    ];
    return Object.fromEntries([
      ...this.#offered().map((tool) => declare(tool, inputSchemaOf(tool))),
      ...this.extras.map((tool) => {
        const { $schema: _, ...schema } = z.toJSONSchema(tool.input, { io: 'input' });
        return declare(tool, schema);
      }),
    ]);
  }

  /** The current page's address and outline. Empty before the first page. */
  async outline(signal?: AbortSignal): Promise<PageText[]> {
    const page = await this.context.page();
    if (page.url === 'about:blank') return [];
    const [{ title }, { text }] = [
      await page.info({ signal }),
      await this.context.call('tree', {}, { signal, caller: 'script', record: false }),
    ];
    const cut = text.length > OUTLINE_LENGTH ? text.lastIndexOf('\n', OUTLINE_LENGTH) : text.length;
    const rest = cut < text.length ? '\n(Cut short. Call tree with match or controls for more.)' : '';
    return [{ text: `URL: ${page.url}\nTitle: ${title}\n${text.slice(0, Math.max(cut, 0))}${rest}`, isSnapshot: true }];
  }

  async call(name: string, input: unknown, signal?: AbortSignal): Promise<Outcome> {
    const extra = this.extras.find((tool) => tool.name === name);
    if (extra) return runExtra(extra, input);
    const tool = this.context.find(name);
    const offered = this.#offered();
    if (!tool || !offered.includes(tool))
      throw new LpError('usage', `There is no tool named "${name}" here.`, {
        hint: `Use one of ${[...offered, ...this.extras].map((each) => each.name).join(', ')}.`,
      });

    if (tool.loadsUrl && !this.wanted('goto') && /"url":"[^"]/i.test(JSON.stringify(input)))
      throw new LpError('usage', 'Leaving this page is not allowed here.', { hint: `Call ${name} without a url.` });

    const page = await this.context.page();
    const from = page.url;
    const { backendNodeId } = (input ?? {}) as { backendNodeId?: unknown };
    const element =
      typeof backendNodeId === 'number'
        ? await page.nodeDetails(backendNodeId, { signal }).catch(() => undefined)
        : undefined;
    const result = await this.context.call(name, input, { signal, caller: 'model', isConfined: true });
    const now = await this.context.page();
    const navigated = now !== page || now.url !== from || (result.data as { navigated?: unknown })?.navigated === true;
    const text = [result.text, ...result.notes, ...result.warnings].filter(Boolean).join('\n');
    // The action has happened, so a failed read must not make the model repeat it.
    const outline =
      tool.effect !== 'read' && (navigated || tool.name === 'goto') ? await this.outline(signal).catch(() => []) : [];
    return {
      remark: remarkOf(tool, input, result.text, now.url).replace(/(?:element )?\(backendNodeId: \d+\)/, (id) =>
        element?.name ? `the '${element.name}' ${element.role}` : id,
      ),
      says: result.cut,
      page: [{ text, isSnapshot: SNAPSHOT_TOOLS.has(tool.name) }, ...outline],
      images: result.images,
    };
  }
}

function remarkOf(tool: Tool, input: unknown, result: string, url: string): string {
  if (tool.name === 'goto') return `Opened ${url}`;
  if (tool.effect === 'read' || tool.codeArgument) return describeCall(tool.name, input);
  return result.split(/\. Page url: |\n/, 1)[0] ?? '';
}

/** Leaves out `value`, which may be about to become a password. */
export function describeCall(name: string, input: unknown): string {
  const shown = JSON.stringify(input, (key, value) => (key === 'value' ? undefined : value));
  return shown && shown !== '{}' && typeof input === 'object' ? `${name} ${shown}` : name;
}

async function runExtra(tool: AgentTool, input: unknown): Promise<Outcome> {
  // Models write null for an argument that they leave out.
  const given = typeof input === 'object' && input ? Object.entries(input).filter(([, value]) => value !== null) : [];
  const args = tool.input.safeParse(Object.fromEntries(given));
  if (!args.success)
    throw new LpError('usage', `${tool.name}: ${z.prettifyError(args.error)}`, {
      hint: 'Call it again with those put right.',
    });
  const result = await tool.run(args.data);
  const { text, stop = false } = typeof result === 'string' ? { text: result } : result;
  return { remark: text.split('\n', 1)[0] ?? '', page: [{ text, isSnapshot: false }], stop };
}
