import { parse, resolve } from 'node:path';
import type { Browser } from '@lp/core';
import { LpError, stateDir } from '@lp/core/base';
import { createLogger, type Logger } from '@lp/core/frontend';
import { Secrets, type Tool, ToolContext, type ToolResult, tools } from '@lp/core/tools';
import type { ServerOptions } from './options.js';
import { endScripts, scriptTools, startScripts } from './scripts/tools.js';

/** Every tool that a client is offered. */
export const toolsOf = (options: ServerOptions): Tool[] => [
  ...new Map([...tools, ...scriptTools, ...(options.tools ?? [])].map((tool) => [tool.name, tool])).values(),
];

export const loggerOf = ({ logLevel = 'fatal', logFormat }: ServerOptions, secrets: Secrets): Logger =>
  createLogger({ logLevel, logFormat }, secrets.mask);

const defaultBrowser: NonNullable<ServerOptions['createBrowser']> = async (options) =>
  (await import('@lp/core')).createBrowser(options);

/** Desktop hosts start their servers in the root folder, and "under the working folder" must not mean anywhere. */
function workdirOf({ workdir = '.' }: ServerOptions): string {
  const folder = resolve(workdir);
  return folder === parse(folder).root ? stateDir(folder, 'files') : folder;
}

/** One client's browser. It starts with the first call, and calls run in the order that they came. */
export class Session {
  readonly log: Logger;
  readonly #options: ServerOptions;
  readonly #secrets: Secrets;
  readonly #ended = new AbortController();
  /** From the recorder, for the call that is running. */
  readonly #warnings: string[] = [];
  #browser: Browser | undefined;
  #context: ToolContext | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(options: ServerOptions) {
    this.#options = options;
    this.#secrets = options.secrets?.fork() ?? new Secrets();
    this.log = loggerOf(options, this.#secrets);
  }

  async #open(): Promise<ToolContext> {
    const { createBrowser = defaultBrowser, uploadDir, maxBytes } = this.#options;
    const workdir = workdirOf(this.#options);
    this.#browser = await createBrowser({ onEvent: this.log.pageEvent });
    const shared = { workdir, uploadDir, maxBytes, tools: toolsOf(this.#options), secrets: this.#secrets };
    const context = new ToolContext({ ...shared, browser: this.#browser, caller: 'model' });
    startScripts(context, (text) => this.#warnings.push(this.#secrets.mask(text)));
    return context;
  }

  /** Rejects with a masked LpError that names the page. */
  call(
    name: string,
    args: unknown,
    options: { signal: AbortSignal; maxBytes?: number },
  ): Promise<ToolResult & { tool?: Tool }> {
    const result = this.#queue.then(() => this.#run(name, args, options));
    this.#queue = result.then(
      () => {},
      () => {},
    );
    return result;
  }

  async #run(name: string, args: unknown, { signal, maxBytes }: { signal: AbortSignal; maxBytes?: number }) {
    const { timeout } = this.#options;
    const call = new AbortController();
    const late = () =>
      call.abort(
        new LpError('timeout', `${name} took more than ${timeout} ms.`, { hint: 'The user can raise --timeout.' }),
      );
    const timer = timeout ? setTimeout(late, timeout) : undefined;
    // Not `AbortSignal.any`, which on Node 20 keeps each call's signal for as long as the session's lives.
    const sources = [signal, this.#ended.signal];
    const cancel = () => call.abort();
    for (const source of sources) source.addEventListener('abort', cancel);
    const start = performance.now();
    try {
      for (const source of sources) source.throwIfAborted();
      this.#context ??= await this.#open();
      const result = await this.#context.call(name, args, { signal: call.signal, maxBytes });
      this.log.info('tool', { name, ms: Math.round(performance.now() - start) });
      return { ...result, warnings: [...result.warnings, ...this.#warnings.splice(0)], tool: this.#context.find(name) };
    } catch (thrown) {
      const { code, message, hint, url = await this.#currentUrl() } = this.#secrets.maskError(thrown);
      this.log[code === 'internal' ? 'error' : 'info']('tool failed', { name, code, error: message });
      throw new LpError(code, message, { hint, url });
    } finally {
      clearTimeout(timer);
      for (const source of sources) source.removeEventListener('abort', cancel);
    }
  }

  async #currentUrl(): Promise<string | undefined> {
    const page = await this.#context?.page().catch(() => undefined);
    return page && page.url !== 'about:blank' ? this.#secrets.mask(page.url) : undefined;
  }

  /** Cancels what is running, finishes any recording and closes the browser. It never rejects. */
  close(): Promise<void> {
    const report = (error: unknown) => this.log.error(this.#secrets.maskError(error).message);
    this.#ended.abort();
    this.#closing ??= this.#queue.then(async () => {
      if (this.#context) await endScripts(this.#context).catch(report);
      await this.#browser?.close().catch(report);
    });
    return this.#closing;
  }
}
