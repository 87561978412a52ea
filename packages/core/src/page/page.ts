import { LpError } from '@lp/base/errors';
import type { Cookie } from '@lp/net/types';
import { parseUserUrl } from '@lp/net/url';
import type { DialogAnswer, EngineName, UploadFile } from '@lp/web/engine/contract';
import * as read from '@lp/web/read/index';
import type { View } from '@lp/web/read/snapshot';
import type * as Read from '@lp/web/read/types';
import type { CheerioAPI } from 'cheerio';
import { type Acted, Actions } from './actions.js';
import { checkArgument, checkOptions } from './arguments.js';
import { Calls } from './calls.js';
import { type BrowserContext, closedError } from './context.js';
import type { Driver } from './driver.js';
import { cheerioOf, extract } from './extract.js';
import type { Loaded } from './loaded.js';
import { traverse } from './navigate.js';
import { addRoute, nextResponse } from './routes.js';
import { callOf } from './script.js';
import { Tab, type TabHooks } from './tab.js';
import type { TabState } from './tab-state.js';
import { checkTarget, matchesOf } from './target-kinds.js';
import { scopeOf } from './targets.js';
import type * as Api from './types.js';
import { toUploadFile } from './uploads.js';
import { evaluate, waitForScript, waitForSelector, waitForText } from './waits.js';

const LOAD_STATES = ['domcontentloaded', 'load', 'networkalmostidle', 'networkidle', 'done'] as const;

/** What an action is aimed at when it names no element. */
const THE_PAGE = Symbol('the page');

function checkState(state: Api.LoadState): Api.LoadState {
  if (LOAD_STATES.includes(state)) return state;
  throw new LpError('usage', `"${state}" is not a load state.`, { hint: `Use one of ${LOAD_STATES.join(', ')}.` });
}

async function infoOf({ document, status }: Loaded): Promise<Api.PageInfo> {
  return { title: read.titleOf(await document.snapshot()), url: document.url, status, engine: document.engine };
}

/** The public face of a tab. It validates, takes turns and words results; `Driver` does the waiting. */
export class Page implements Api.Page {
  readonly browser: Api.Browser;
  readonly #state: TabState;
  readonly #tab: Tab;
  readonly #calls: Calls;

  constructor(browser: Api.Browser, context: BrowserContext, hooks: Omit<TabHooks, 'closed' | 'goBack'>) {
    this.browser = browser;
    this.#tab = new Tab(context, {
      ...hooks,
      closed: () => void this.close(),
      goBack: () => void traverse(this.#tab, -1),
    });
    this.#state = this.#tab.state;
    this.#calls = new Calls(this.#tab);
  }

  /** What lp's own code may use of a page. */
  static partsOf(page: Api.Page): { tab: Tab; calls: Calls } {
    return { tab: (page as Page).#tab, calls: (page as Page).#calls };
  }

  get url(): string {
    return this.#tab.current?.document.url ?? 'about:blank';
  }

  get engine(): EngineName {
    return this.#state.engine;
  }

  get escalations(): readonly Api.Escalation[] {
    return this.#state.escalations;
  }

  get closed(): boolean {
    return this.#tab.closed;
  }

  on(listener: (event: Api.PageEvent) => void): () => void {
    this.#state.listeners.add(listener);
    return () => void this.#state.listeners.delete(listener);
  }

  async goto(url: string, options: Api.CallOptions & { waitUntil?: Api.LoadState } = {}): Promise<Api.PageInfo> {
    checkArgument('The URL', url, 'a string');
    return this.#calls.run(options, async (driver) => {
      const state = checkState(options.waitUntil ?? 'done');
      await driver.goto(parseUserUrl(url));
      return driver.read(infoOf, state);
    });
  }

  #traverse(delta: -1 | 1, options: Api.CallOptions | undefined): Promise<Api.PageInfo> {
    return this.#calls.run(options, async (driver) => {
      if (await driver.traverse(delta)) return driver.read(infoOf);
      throw new LpError('not_actionable', `There is no ${delta < 0 ? 'earlier' : 'later'} page.`, {
        hint: 'Use goto.',
        url: this.url,
      });
    });
  }

  back(options?: Api.CallOptions): Promise<Api.PageInfo> {
    return this.#traverse(-1, options);
  }

  forward(options?: Api.CallOptions): Promise<Api.PageInfo> {
    return this.#traverse(1, options);
  }

  reload(options?: Api.CallOptions): Promise<Api.PageInfo> {
    return this.#calls.run(options, (driver) => driver.reload().then(() => driver.read(infoOf)));
  }

  info(options?: Api.CallOptions): Promise<Api.PageInfo> {
    return this.#calls.run(options, (driver) => driver.read(infoOf));
  }

  async #act<A extends Acted>(
    target: Api.Target | typeof THE_PAGE,
    options: Api.CallOptions | undefined,
    work: (actions: Actions) => Promise<A>,
  ): Promise<Api.ActionResult & Omit<A, 'after'>> {
    if (target !== THE_PAGE) checkTarget(target);
    return this.#calls.waiting(options, async (driver, ms) => {
      const { status } = await driver.ready();
      const { url } = this;
      const { documents } = this.#tab;
      let note: string | undefined;
      const stop = this.on((event) => {
        if (event.type === 'warning' && event.code === 'form_not_sent') note = event.text;
      });
      const { after: _, ...acted } = (await work(new Actions(driver, ms)).finally(stop)) as A & { after?: unknown };
      // A popup's button may close the popup.
      const info = this.closed ? { url, title: '', status, engine: this.engine } : await driver.read(infoOf);
      const navigated = this.closed || documents !== this.#tab.documents || url !== info.url;
      return { ...info, ...acted, navigated, ...(note && { note }) };
    });
  }

  click(target: Api.Target, options?: Api.ClickOptions): Promise<Api.ActionResult> {
    return this.#act(target, options, (actions) =>
      actions.click(target, options?.button === 'right' ? 'rightClick' : 'click'),
    );
  }

  dblclick(target: Api.Target, options?: Api.CallOptions): Promise<Api.ActionResult> {
    return this.#act(target, options, (actions) => actions.click(target, 'dblclick'));
  }

  async drag(target: Api.Target, to: Api.Target, options?: Api.CallOptions): Promise<Api.ActionResult> {
    checkTarget(to);
    return this.#act(target, options, (actions) => actions.drag(target, to));
  }

  type(target: Api.Target, text: string, options?: Api.CallOptions): Promise<Api.ActionResult> {
    return this.#act(target, options, (actions) => actions.type(target, String(text)));
  }

  resize(size: { width: number; height: number }, options?: Api.CallOptions): Promise<Api.ActionResult> {
    return this.#act(THE_PAGE, options, (actions) => actions.resize(size));
  }

  hover(target: Api.Target, options?: Api.CallOptions): Promise<Api.ActionResult> {
    return this.#act(target, options, (actions) => actions.hover(target));
  }

  async fill(target: Api.Target, value: string, options?: Api.CallOptions): Promise<Api.ActionResult> {
    checkArgument('The value', value, 'a string or a number');
    return this.#act(target, options, (actions) => actions.fill(target, String(value)));
  }

  async press(target: Api.Target | null, key: string, options?: Api.CallOptions): Promise<Api.ActionResult> {
    checkArgument('The key', key, 'a string');
    return this.#act(target === null ? THE_PAGE : target, options, (actions) => actions.press(target, key));
  }

  async selectOption(
    target: Api.Target,
    value: string | readonly string[],
    options?: Api.CallOptions,
  ): Promise<Api.ActionResult & { selected: string[] }> {
    for (const each of [value].flat()) checkArgument('The option', each, 'a string or a number');
    return this.#act(target, options, (actions) => actions.selectOption(target, [value].flat().map(String)));
  }

  async setChecked(target: Api.Target, checked = true, options?: Api.CallOptions): Promise<Api.ActionResult> {
    checkArgument('checked', checked, 'true or false');
    return this.#act(target, options, (actions) => actions.setChecked(target, checked));
  }

  scroll(
    to: { x?: number; y?: number; target?: Api.Target } = {},
    options?: Api.CallOptions,
  ): Promise<Api.ActionResult> {
    return this.#act(to.target ?? THE_PAGE, options, (actions) => actions.scroll(to.x ?? 0, to.y ?? 0, to.target));
  }

  upload(
    target: Api.Target,
    files: readonly (string | UploadFile)[],
    options?: Api.CallOptions,
  ): Promise<Api.ActionResult> {
    const { host } = this.#state.context;
    return this.#act(target, options, async (actions) =>
      actions.upload(target, await Promise.all([files].flat().map((file) => toUploadFile(file, host)))),
    );
  }

  answerDialogs(answer: DialogAnswer): void {
    this.#state.dialogAnswer = answer;
  }

  async evaluate<T>(
    script: string | ((argument: never) => unknown),
    second?: unknown,
    third?: Api.CallOptions,
  ): Promise<T> {
    checkArgument('The script', script, 'a function or a string');
    const isSource = typeof script === 'string';
    const source = isSource ? script : callOf(script, second);
    return this.#calls.run(
      isSource ? (second as Api.CallOptions) : third,
      (driver) => evaluate(driver, source) as Promise<T>,
    );
  }

  async waitForSelector(
    selector: string | Read.ElementQuery,
    options: Api.CallOptions & { visible?: boolean } = {},
  ): Promise<number> {
    checkTarget(selector);
    return this.#calls.waiting(options, (driver, ms) =>
      waitForSelector(driver, selector, options.visible ?? false, ms),
    );
  }

  async waitForText(text: string, options: Api.CallOptions & { gone?: boolean } = {}): Promise<void> {
    checkArgument('The text', text, 'a string');
    return this.#calls.waiting(options, (driver, ms) => waitForText(driver, text, options.gone ?? false, ms));
  }

  async waitForScript(script: string | (() => unknown), options?: Api.CallOptions): Promise<void> {
    checkArgument('The script', script, 'a function or a string');
    const source = typeof script === 'string' ? script : callOf(script, undefined);
    return this.#calls.waiting(options, (driver, ms) => waitForScript(driver, source, ms));
  }

  async waitForResponse(pattern: Api.UrlPattern, options?: Api.CallOptions): Promise<Response> {
    checkOptions(options);
    if (this.closed) throw closedError('page');
    return nextResponse(this.#state, pattern, options);
  }

  async route(pattern: Api.UrlPattern, handler: Api.RouteHandler): Promise<() => void> {
    checkArgument('The handler', handler, 'a function');
    const remove = addRoute(this.#state, pattern, handler);
    await this.#state.context.interceptAll();
    return remove;
  }

  waitForState(state: Api.LoadState, options?: Api.CallOptions): Promise<void> {
    return this.#calls.run(options, async (driver) => {
      await driver.current();
      this.#tab.unsettle();
      await driver.ready(checkState(state));
    });
  }

  async screenshot(options: Api.ScopedOptions & { fullPage?: boolean } = {}): Promise<Uint8Array> {
    if (options.target !== undefined) checkTarget(options.target);
    return this.#calls.run(options, async (driver) => {
      const tab = await driver.chromium('a screenshot');
      if (options.target === undefined) return tab.screenshot(options);
      const view = await driver.view({ styled: true });
      const node = scopeOf(view, options.target);
      return tab.screenshot({ handle: view.snapshot.handleOf(read.isElement(node) ? node : (node.parent ?? node)) });
    });
  }

  pdf(options?: Api.CallOptions): Promise<Uint8Array> {
    return this.#calls.run(options, async (driver) => (await driver.chromium('a PDF')).pdf());
  }

  async #read<T>(
    options: Api.ScopedOptions | undefined,
    needsStyles: boolean,
    reader: (view: View, scope?: ReturnType<typeof scopeOf>) => T,
  ): Promise<T> {
    const target = options?.target;
    if (target !== undefined) checkTarget(target);
    const styled = needsStyles || typeof target === 'object';
    return this.#calls.run(options, async (driver: Driver) => {
      let view = await driver.view({ styled });
      const missing =
        target !== undefined && typeof target !== 'number' && matchesOf(view.snapshot.root, target).length === 0;
      if (missing && (await driver.moveIfSuspect('an element never came'))) view = await driver.view({ styled });
      return reader(view, target === undefined ? undefined : scopeOf(view, target));
    });
  }

  async extract<Result>(schema: Api.Extractor, options?: Api.CallOptions): Promise<Result> {
    if (typeof schema === 'function') return schema(await this.cheerio(options)) as Result;
    const parsed = read.parseSchema(schema, this.#state.context.limits);
    return this.#calls.run(options, (driver) => extract(driver, parsed)) as Promise<Result>;
  }

  cheerio(options?: Api.CallOptions): Promise<CheerioAPI> {
    return this.#calls.run(options, cheerioOf);
  }

  document(options?: Api.CallOptions): Promise<Api.StandardDocument> {
    return this.#calls.run(options, async (driver) => {
      const { toDocument } = await import('../copies/document.js');
      return toDocument((await driver.view({ styled: false })).snapshot) as unknown as Api.StandardDocument;
    });
  }

  markdown(options: Api.ScopedOptions & Read.MarkdownOptions = {}): Promise<string> {
    return this.#read(options, true, ({ snapshot }, scope) => read.toMarkdown(snapshot, { ...options, scope }));
  }

  tree(options: Api.ScopedOptions & Read.TreeOptions = {}): Promise<string> {
    const { maxDepth, controls, match } = options;
    return this.#read(options, true, (view, scope) => read.toTree(view, { scope, maxDepth, controls, match }));
  }

  html(options?: Api.ScopedOptions): Promise<string> {
    return this.#read(options, false, ({ snapshot }, scope) => read.toHtml(snapshot, scope));
  }

  links(options?: Api.CallOptions): Promise<Read.Link[]> {
    return this.#read(options, true, (view) => read.linksOf(view));
  }

  detectForms(options?: Api.CallOptions): Promise<Read.Form[]> {
    return this.#read(options, false, (view) => read.formsOf(view));
  }

  structuredData(options?: Api.CallOptions): Promise<Read.StructuredData> {
    return this.#read(options, false, ({ snapshot }) =>
      read.structuredDataOf(snapshot, this.#tab.current?.headers ?? {}),
    );
  }

  interactiveElements(options?: Api.CallOptions): Promise<Read.InteractiveElement[]> {
    return this.#read(options, true, (view) => read.interactiveElementsOf(view));
  }

  findElement(query: { role?: string; name?: string }, options?: Api.CallOptions): Promise<Read.InteractiveElement[]> {
    return this.#read(options, true, (view) => read.findElements(view, query));
  }

  nodeDetails(target: Api.Target, options?: Api.CallOptions): Promise<Read.NodeDetails> {
    return this.#read({ ...options, target }, true, (view, node) => read.detailsOf(view, node ?? view.snapshot.root));
  }

  getUrl(): string {
    return this.url;
  }

  async getCookies({ url = this.url, all }: { url?: string; all?: boolean } = {}): Promise<Cookie[]> {
    const { context } = this.#state;
    await context.pull();
    if (all) return context.network.cookies.list();
    return url === 'about:blank' ? [] : context.network.cookies.list(parseUserUrl(url));
  }

  consoleLogs(): Api.ConsoleMessage[] {
    return this.#state.messages.splice(0);
  }

  requests(): Api.RequestRecord[] {
    return [...this.#state.requests];
  }

  async close(): Promise<void> {
    if (this.closed) return;
    const closing = this.#tab.close();
    this.#state.emit({ type: 'close' });
    await closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
