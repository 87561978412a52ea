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

/** A command of a `.lp` script that calls a tool. */
export interface ScriptLine {
  /**
   * The command and its arguments by name, such as `PRESS ['selector'] 'key'`. Brackets mark one that may be left out,
   * and quotes one that is written in quotes.
   */
  usage: string;
  summary: string;
  /** The arguments that the command itself stands for. */
  fixed?: Record<string, unknown>;
  /** The values of the arguments that a line leaves out. */
  defaults?: Record<string, unknown>;
  /** Its argument may be a block of several lines. */
  isBlock?: boolean;
  /** Its result is the script's output. */
  prints?: boolean;
}

/** A method of the step's Playwright locator, or of its page if it has no element. Its values may be `{ code }` or `{ locator }`. */
export type PlaywrightCall = [method: string, ...values: unknown[]];

/** How a tool's call is written down. Script lines, JavaScript methods, events and workflows all follow from this. */
export interface StepForms<Args = Record<string, unknown>> {
  lines?: readonly ScriptLine[];
  /** The arguments that the method of a JavaScript script takes by position. By default those of the first line. */
  positional?: readonly string[];
  /** Arguments that a line can do without, as they change no more than a detail. */
  details?: readonly string[];
  /** The `action` of its step events, where BrowserBash has another name for it than the tool's. */
  event?: string;
  playwright?(args: Args): PlaywrightCall;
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
  step?: StepForms<z.input<Input>>;
  /** Rewrites `call.typed` into what a recording should hold. */
  beforeRecording?(call: ToolCall): Promise<void>;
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
