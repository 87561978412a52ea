import type { NodeDetails } from '@lp/web/read/types';
import type { z } from 'zod';
import type { CallOptions, Page } from '../page/types.js';
import type { ToolContext } from './context.js';

/** Who chose the arguments. A `model`, which an MCP client counts as, gets capped results and the secret rules. */
export type Caller = 'person' | 'script' | 'model';

/** `read` changes nothing, `browse` changes only what the browser shows, and `write` may change a site or a file. */
export type Effect = 'read' | 'browse' | 'write';

export interface ToolImage {
  mimeType: string;
  bytes: Uint8Array;
}

export interface ToolOutput {
  /** For a person or a model. When absent, it is `data` as JSON. */
  text?: string;
  /** For a program: a JSON value. */
  data?: unknown;
  images?: ToolImage[];
}

export interface ToolResult extends ToolOutput {
  text: string;
  /** What else happened during the call: a dialog, a new tab, a download, a move to another engine. */
  notes: string[];
  warnings: string[];
  /** Set when a size cap applied: says what was left out, and how to get it. */
  cut?: string;
}

/** What a tool works with during one call. */
export interface ToolCall {
  context: ToolContext;
  caller: Caller;
  /** Of private addresses, it may open only those that a person named. */
  isConfined?: boolean;
  page: Page;
  /** The call's signal, and its `timeout` argument. Pass it to the page. */
  options: CallOptions;
  /** The arguments as typed, with placeholders where the tool gets values. Echo these. */
  typed: Record<string, unknown>;
  /** The element that the arguments name, for a tool with `inspects`. */
  element?: NodeDetails;
  warn(text: string): void;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  /** Other names that it answers to. They are never listed. */
  aliases?: readonly string[];
  /** Short, and written for a model. */
  description: string;
  input: Input;
  effect: Effect;
  /** Whether a successful call is a step of a recording. */
  recorded?: boolean | ((args: z.input<Input>) => boolean);
  /** Goes to its `url` argument first, unless the tab is there already. */
  loadsUrl?: boolean;
  /** It works on a form field, which it always gets as `element`. A label stands for its field. */
  inspects?: boolean;
  /** The one argument in which a model may use a secret. It needs `inspects`. */
  secretArgument?: string;
  /** The argument that runs as JavaScript in the page. */
  codeArgument?: string;
  /** Arguments in which placeholders stay as typed. */
  literalArguments?: readonly string[];
  /** Its result goes to a person as it is, secrets included. */
  revealsSecrets?: boolean;
  /** What to call its `data`, where that is a list and an object is needed. */
  dataName?: string;
  /** How to ask for less, told to a model whose result was cut. */
  narrow?: string;
  run(call: ToolCall, args: z.output<Input>): ToolOutput | Promise<ToolOutput>;
}

/** Types a tool's function from its schema. */
export const defineTool = <Input extends z.ZodObject>(tool: Tool<Input>): Tool => tool as unknown as Tool;
