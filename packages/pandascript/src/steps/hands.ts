// Calls tools for a clause, and fails it on what would otherwise go unnoticed.
import type { ActionResult } from '@lp/core';
import { isWrite, type RequestRecord } from '@lp/core/net';
import type { ToolContext } from '@lp/core/tools';
import { httpError, refuseUnsentForm } from '../run/evidence.js';
import type { Checker, CheckOptions } from './checker.js';
import { type Clause, type ElementRef, expanded, expectsStatus, isCheck } from './clause.js';
import type { Finder, Found } from './finder.js';
import { describeElement, type Purpose } from './locate.js';

export interface PerformOptions extends CheckOptions {
  /** The clauses that follow. A check there may expect an error, and an answer there is for this clause's dialog. */
  later?: readonly Clause[];
}

/** A write to the page's own server that broke it. Beacons and other sites' requests are not the app's work. */
const isBrokenWrite = ({ method, kind, status = 0, url }: RequestRecord, pageUrl: string): boolean =>
  isWrite(method) && kind !== 'beacon' && status >= 500 && new URL(url).origin === new URL(pageUrl).origin;

/** A dialog blocks the page until it is answered, so the answer that a later clause gives is set before the action. */
export async function prepareDialog(context: ToolContext, later: readonly Clause[] = []): Promise<void> {
  const clause = later.find((each) => !isCheck(each));
  if (clause?.verb === 'dialog')
    await context.call('dialog', { accept: clause.accept, text: clause.answer, once: true }, { caller: 'script' });
}

export class Hands {
  constructor(
    readonly context: ToolContext,
    readonly finder: Finder,
    readonly checker: Checker,
    readonly options: PerformOptions,
  ) {}

  /** The clause that may show a failure to be expected. */
  get next(): Clause | undefined {
    return this.options.later?.find(({ verb }) => verb !== 'dialog');
  }

  /** An action fails when the browser refused its form or the server broke on it, since nothing else would tell. */
  async call(tool: string, args: object = {}, found?: Found): Promise<ActionResult> {
    const { context, next } = this;
    const { signal, run, later } = this.options;
    const page = await context.page();
    const from = page.url;
    await prepareDialog(context, later);
    this.checker.beforeAction(found?.view.snapshot);
    const writes: RequestRecord[] = [];
    const stop = page.on((event) => {
      if (event.type === 'request' && tool !== 'goto' && isBrokenWrite(event.request, from)) writes.push(event.request);
    });
    const output = await context.call(tool, args, { signal, caller: 'script' }).finally(stop);
    for (const warning of output.warnings) run.note(warning, 'warn');
    if (!isCheck(next)) refuseUnsentForm(output);
    const result = (output.data ?? {}) as ActionResult;
    const now = await context.page();
    const opened = now !== page && tool !== 'tabs' && now.url !== 'about:blank' ? [await now.info({ signal })] : [];
    const answers = [...(result.navigated === false ? [] : [result]), ...opened, ...writes];
    for (const { url, status = 0 } of answers) if (!expectsStatus(next, status)) throw httpError({ url, status });
    return result;
  }

  find(ref: ElementRef, purpose: Purpose): Promise<Found> {
    return this.finder.find(expanded(ref, this.context.secrets), purpose, { signal: this.options.signal });
  }

  /** Finds the element and calls the tool on it. Returns how to speak of the element. */
  async act(tool: string, ref: ElementRef, purpose: Purpose, args: object = {}): Promise<string> {
    const found = await this.find(ref, purpose);
    const { backendNodeId } = found;
    // A recording keeps a selector that the user wrote.
    const target = ref.css && ref.nth === undefined && !ref.within ? { selector: ref.css } : { backendNodeId };
    await this.call(tool, { ...target, ...args }, found);
    if (purpose !== 'click') this.finder.lastField = backendNodeId;
    return describeElement(expanded(ref, this.context.secrets));
  }
}
