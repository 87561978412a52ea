import { LpError } from '@lp/base/errors';
import { Secrets } from '@lp/base/secrets/secrets';
import type { NodeDetails } from '@lp/web/read/types';
import type { Browser, Page } from '../page/types.js';
import { runCall } from './call.js';
import type { Whole } from './cap.js';
import { Dialogs } from './dialogs.js';
import { tools as builtIn } from './registry.js';
import type { Caller, Tool, ToolResult } from './tool.js';

export interface ToolContextOptions {
  /** The context never closes it. */
  browser: Browser;
  caller: Caller;
  /** By default the process's `LP_*` variables. */
  secrets?: Secrets;
  /** Masks session cookies and tokens for any caller, as for a model. For results that a coding agent may read. */
  masksLogins?: boolean;
  /** The tab to start on. By default the browser's newest, or else a new one. */
  page?: Page;
  /** Tools besides the built-in ones. One with the same name takes its place. */
  tools?: readonly Tool[];
  /** The size cap on a model's results, in bytes. 20,000 by default, and zero for none. Other callers get whole results. */
  maxBytes?: number;
  /** An action tells what it changed, sent and broke. A model is always told. */
  tellsEffects?: boolean;
  /** What relative paths start from. A model can write only under it. The current folder by default. */
  workdir?: string;
  /** The only folder that a model can upload from. */
  uploadDir?: string;
  /** Where `search` looks for its API keys. The process's environment by default. */
  env?: Record<string, string | undefined>;
}

export interface ToolCallOptions {
  signal?: AbortSignal;
  /** In milliseconds, where the arguments give none. */
  timeout?: number;
  /** Takes the place of the context's caller for this call. */
  caller?: Caller;
  /** Keeps a model from the loopback and private addresses that no person named. */
  isConfined?: boolean;
  /** Runs on this tab, and leaves the current one as it is. */
  page?: Page;
  /** Takes the place of the context's size cap for this call. Zero means none. */
  maxBytes?: number;
  /** The call repeats one that a model made and saw the outcome of, so its dialogs are answered as a script's are. */
  isReplay?: boolean;
  /** False keeps the call from `onStep` and `onTarget`. */
  record?: boolean;
}

/** A call as a recording holds it. */
export interface ToolStep {
  tool: string;
  /** As typed, with placeholders for secrets, and a unique `selector` in place of a `backendNodeId`. */
  args: Record<string, unknown>;
  caller: Caller;
  page: Page;
  /** The element that it names, as it was before the action. Always there while `onTarget` has a listener. */
  element?: NodeDetails;
}

type TargetListener = (step: ToolStep & { element: NodeDetails }) => unknown;

/** A browser with its current tab, secrets and caller. Every front end calls tools through one of these. */
export class ToolContext {
  readonly browser: Browser;
  readonly secrets: Secrets;
  readonly tools: readonly Tool[];
  readonly options: Readonly<ToolContextOptions>;
  /** What `evaluate` and `extract` keep with `save`. Evaluated code sees it as `lp`. */
  store: Record<string, unknown> = {};

  readonly dialogs = new Dialogs();
  /** When the last call that may have changed the page ended, in milliseconds since 1970. */
  actedAt = 0;

  /** @internal The part of the last capped result that `more` has yet to give. */
  rest: Whole | undefined;
  /** @internal */
  hasTypedSecret = false;
  /** @internal */
  readonly stepListeners = new Set<(step: ToolStep) => unknown>();
  /** @internal */
  readonly targetListeners = new Set<TargetListener>();

  /** Tabs in the order that they were last current, so that closing one returns to the one before. */
  #tabs: Page[];
  #opening: Promise<Page> | undefined;

  constructor(options: ToolContextOptions) {
    const { browser, secrets = new Secrets(), page, tools = [] } = options;
    this.browser = browser;
    this.secrets = secrets;
    this.options = options;
    this.tools = [...new Map([...builtIn, ...tools].map((tool) => [tool.name, tool])).values()];
    this.#tabs = page ? [page] : [];
  }

  /** The current tab, opened if there is none. A tab that an action opens becomes the current one. */
  async page(): Promise<Page> {
    const current = this.#tabs.findLast((tab) => !tab.closed) ?? this.browser.pages().at(-1);
    if (current) return this.switchTo(current);
    this.#opening ??= this.browser.newPage().finally(() => {
      this.#opening = undefined;
    });
    return this.switchTo(await this.#opening);
  }

  switchTo(page: Page): Page {
    this.#tabs = [...this.#tabs.filter((tab) => tab !== page && !tab.closed), page];
    return page;
  }

  /** Looks a tool up by its name or an alias, in any case. */
  find(name: string): Tool | undefined {
    const wanted = name.toLowerCase();
    return this.tools.find((tool) => [tool.name, ...(tool.aliases ?? [])].some((own) => own.toLowerCase() === wanted));
  }

  /** Checks the arguments, expands placeholders, runs the tool and masks its result. Rejects with a masked LpError. */
  async call(name: string, args: unknown = {}, options: ToolCallOptions = {}): Promise<ToolResult> {
    try {
      const tool = this.find(name);
      if (tool) return await runCall(this, tool, args, options);
      throw new LpError('usage', `There is no tool named "${name}".`, {
        hint: `The tools are ${this.tools.map((known) => known.name).join(', ')}.`,
      });
    } catch (thrown) {
      throw this.secrets.maskError(thrown);
    }
  }

  /** Tells of each recordable call that succeeded, and waits for the listener. Returns a function that stops it. */
  onStep(listener: (step: ToolStep) => unknown): () => void {
    this.stepListeners.add(listener);
    return () => this.stepListeners.delete(listener);
  }

  /** Shows the element of a recordable call before the action runs. `onStep` then gets the same object. */
  onTarget(listener: TargetListener): () => void {
    this.targetListeners.add(listener);
    return () => this.targetListeners.delete(listener);
  }
}
