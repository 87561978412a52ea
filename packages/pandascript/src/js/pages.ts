import type { Page } from '@lp/core';
import { LpError } from '@lp/core/base';
import type { ToolContext, ToolResult } from '@lp/core/tools';
import { actionOf, type Call } from '../lp/calls.js';
import { CALLS } from '../lp/step.js';
import { hasPlaceholder } from '../run/check.js';
import { refuseErrorPage, refuseUnsentForm } from '../run/evidence.js';
import { performCall, said } from '../run/perform.js';
import { publish } from '../run/publish.js';
import type { Run } from '../run/run.js';
import { printJsCall } from './print.js';
import type { Request } from './protocol.js';

/** The schema and the field to unwrap, as a list's spec may stand for a whole schema. */
function wrapList(schema: unknown): { schema: unknown; field?: string } {
  if (typeof schema === 'string' && /^\s*\[/.test(schema)) return { schema: `{"items":${schema}}`, field: 'items' };
  return Array.isArray(schema) ? { schema: { items: schema }, field: 'items' } : { schema };
}

/** The tabs behind a script's `Page` objects. */
export class ScriptPages {
  /** The tab that the script used last. */
  latest: Page | undefined;
  readonly #tabs = new Map<number, Promise<{ page: Page }> | 'closed'>();
  readonly #context: ToolContext;
  readonly #run: Run;
  readonly #signal: AbortSignal;

  constructor(context: ToolContext, run: Run, signal: AbortSignal) {
    this.#context = context;
    this.#run = run;
    this.#signal = signal;
  }

  async call(request: Request): Promise<unknown> {
    const { page: handle, tool, line } = request;
    if (tool === 'goto' && !this.#tabs.has(handle)) this.#tabs.set(handle, this.#open());
    const tab = await this.#tabs.get(handle);
    if (tool === 'close') {
      this.#tabs.set(handle, 'closed');
      return typeof tab === 'object' ? tab.page.close() : undefined;
    }
    if (typeof tab !== 'object')
      throw new LpError('no_page', 'page is not navigated or has been closed', {
        hint: 'Call await page.goto(url) first, on a new Page if this one was closed.',
      });

    const { schema, field } = wrapList(request.args.schema);
    const args = schema === undefined ? request.args : { ...request.args, schema };
    const { page } = tab;
    this.latest = page;
    // Until a value is typed, nothing shows whether it is a password.
    const remark = printJsCall({
      tool,
      args: CALLS.get(tool)?.secretArgument && !hasPlaceholder(String(args.value)) ? { ...args, value: '…' } : args,
    });
    return this.#run.step({ action: actionOf(tool), remark, line }, async (info) => {
      const result = await this.#perform({ tool, args }, page);
      // A tab that a call opens or switches to takes the place of the one that it ran on, as it does in a recording.
      if (tool !== 'goto') tab.page = await this.#context.page();
      this.#run.sawEngine(page.engine);
      info.remark = publish({ tool, args }, result, this.#run);
      if (tool !== 'extract') return result.text;
      return field ? Object(result.data)[field] : result.data;
    });
  }

  async #perform(call: Call, page: Page): Promise<ToolResult> {
    const context = this.#context;
    // Only `goto` runs beside other calls, so any other may make its tab the current one.
    const options = { signal: this.#signal, ...(call.tool === 'goto' && { page }) };
    if (call.tool !== 'goto') context.switchTo(page);
    if (call.tool === 'sentence') {
      const { PlainLines } = await import('../steps/lines.js');
      return said((await new PlainLines(context.secrets).run(String(call.args.text), context, this.#run)) ?? '');
    }
    if (call.tool === 'extract' && !call.args.url) await refuseErrorPage(page, options);
    const result = await performCall(call, context, options);
    if (call.tool === 'extract' && call.args.url) await refuseErrorPage(page, options);
    if (call.tool === 'click' || call.tool === 'press') refuseUnsentForm(result);
    return result;
  }

  /** Closes the script's tabs, but for the last one that it used, which becomes the context's current tab. */
  async release(): Promise<void> {
    for (const opening of this.#tabs.values()) {
      const tab = await Promise.resolve(opening).catch(() => undefined);
      if (typeof tab === 'object' && tab.page !== this.latest) await tab.page.close();
    }
    if (this.latest && !this.latest.closed) this.#context.switchTo(this.latest);
  }

  async #open(): Promise<{ page: Page }> {
    const isFirst = this.#tabs.size === 0;
    // The script's first tab is the run's own, if that is empty, so that tabs have the numbers that a recording gave them.
    const current = isFirst ? await this.#context.page() : undefined;
    return { page: current?.url === 'about:blank' ? current : await this.#context.browser.newPage() };
  }
}
