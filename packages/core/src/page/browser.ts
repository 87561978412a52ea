import { toCookie } from '@lp/net/cookie-fields';
import { parseUserUrl } from '@lp/net/url';
import { fetchOne } from '../fetch/fetch-one.js';
import { Lessons } from '../fetch/lessons.js';
import type { FetchOptions } from '../fetch/types.js';
import type { Host } from '../hosts/host.js';
import { checkArgument, checkOptions } from './arguments.js';
import { BrowserContext, closedError } from './context.js';
import { Page } from './page.js';
import type { TabHooks } from './tab.js';
import type * as Api from './types.js';
import { readInit, streamOf, toWebResponse } from './web-response.js';

/** A page that opens more tabs than this is misbehaving, and the oldest of them is closed. */
const MAX_POPUPS = 20;

// Node 20 has `Symbol.asyncDispose`, but not every runtime does.
(Symbol as { asyncDispose?: symbol }).asyncDispose ??= Symbol.for('Symbol.asyncDispose');

export class Browser implements Api.Browser {
  readonly #context: BrowserContext;
  readonly #lessons = new Lessons();
  /** Every open tab, and whether `pages()` lists it. Those of `fetch` are not listed. */
  readonly #pages = new Map<Page, boolean>();
  #closing: Promise<void> | undefined;

  constructor(host: Host, options: Api.BrowserOptions) {
    checkOptions(options);
    this.#context = new BrowserContext(host, options);
  }

  /** What lp's own code may use of a browser. */
  static partsOf(browser: Api.Browser): { context: BrowserContext; lessons: Lessons } {
    return { context: (browser as Browser).#context, lessons: (browser as Browser).#lessons };
  }

  #open(listed: boolean, hooks: Partial<TabHooks> = {}): Page {
    const context = this.#context;
    if (context.closed) throw closedError('browser');
    const popups: Page[] = [];
    const page: Page = new Page(this, context, {
      nextNodeId: context.nextNodeId,
      ...hooks,
      openPopup: () => {
        const popup = this.#open(listed, { isPopup: true });
        Page.partsOf(popup).tab.state.interceptors.push((request) => Page.partsOf(page).tab.state.intercept(request));
        if (popups.push(popup) > MAX_POPUPS) void popups.shift()?.close();
        // Listeners hear of it once it has begun to load.
        queueMicrotask(() => Page.partsOf(page).tab.state.emit({ type: 'popup', page: popup }));
        return Page.partsOf(popup).tab;
      },
    });
    this.#pages.set(page, listed);
    page.on((event) => {
      if (!hooks.quiet) context.options.onEvent?.(event, page);
      if (event.type !== 'close') return;
      this.#pages.delete(page);
      if (!listed) for (const popup of popups) void popup.close();
    });
    return page;
  }

  async newPage(): Promise<Api.Page> {
    return this.#open(true);
  }

  pages(): Api.Page[] {
    return [...this.#pages].flatMap(([page, listed]) => (listed ? page : []));
  }

  fetch<Result>(url: string, options: FetchOptions<Api.Extractor | undefined> = {}): Promise<Result> {
    const context = this.#context;
    const lessons = context.options.learn && context.mode === 'auto' ? this.#lessons : undefined;
    return fetchOne(url, options as FetchOptions, {
      context,
      lessons,
      open: (hooks) => this.#open(false, hooks),
    }) as Promise<Result>;
  }

  async request(url: string | URL, init: RequestInit = {}): Promise<Response> {
    const context = this.#context;
    checkArgument('The URL', url instanceof URL ? url.href : url, 'a string');
    checkOptions({ signal: init.signal ?? undefined });
    if (context.closed) throw closedError('browser');
    const address = parseUserUrl(String(url));
    const { method, headers, body, redirect } = await readInit(init);
    await context.pull();
    const signal = init.signal ?? undefined;
    const response = await context.network.fetch({
      url: address,
      kind: 'other',
      cache: 'no-store',
      unbounded: true,
      method,
      headers,
      body,
      redirect,
      signal,
    });
    return toWebResponse(response, streamOf(response));
  }

  async addCookies(cookies: readonly Api.NewCookie[]): Promise<void> {
    checkArgument('The cookies', cookies, 'a list');
    const checked = cookies.map((cookie, index) => toCookie(cookie, `Cookie ${index + 1}`));
    this.#context.network.cookies.add(checked);
    await this.#context.pull();
  }

  storageState(): Promise<Api.StorageState> {
    return this.#context.storageState(this.pages().map((page) => Page.partsOf(page).tab.state.sessionStorage));
  }

  close(): Promise<void> {
    this.#closing ??= Promise.allSettled([...this.#pages.keys()].map((page) => page.close())).then(() =>
      this.#context.close(),
    );
    this.#context.closed = true;
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

export const openBrowser = (host: Host, options: Api.BrowserOptions): Api.Browser => new Browser(host, options);
