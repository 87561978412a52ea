// The public face of a browser and its pages.

import type { Limits } from '@lp/base/limits';
import type { Cookie, NetworkOptions, RequestRecord } from '@lp/net/types';
import type { Dialog, DialogAnswer, EngineName, UploadFile, WarningCode } from '@lp/web/engine/contract';
import type {
  CheckedSchema,
  ElementQuery,
  Extracted,
  ExtractSchema,
  Form,
  InteractiveElement,
  Link,
  MarkdownOptions,
  NodeDetails,
  StructuredData,
  TreeOptions,
} from '@lp/web/read/types';
import type { CheerioAPI } from 'cheerio';
import type { OriginState } from '../engines/site-data.js';
import type { FetchOptions, FetchResult } from '../fetch/types.js';

/** Cookies, localStorage, sessionStorage and IndexedDB, in Playwright's format. */
export interface StorageState {
  cookies: Cookie[];
  origins: OriginState[];
}

export interface BrowserOptions extends NetworkOptions {
  /** `auto` by default. Any other pins every page to that engine. */
  engine?: EngineName | 'auto';
  /** The path of a Chrome, Chromium or Edge. By default CHROME_PATH, then the usual places. */
  chrome?: string;
  /** Attaches to this browser in place of starting one, and leaves it running. */
  cdpEndpoint?: string;
  /** Shows a window, which means the `browser` engine. */
  headed?: boolean;
  viewport?: { width: number; height: number };
  storageState?: Partial<StorageState>;
  limits?: Partial<Limits>;
  /** Lets `fetch` use `static` for pages of a template where it has proved enough. */
  learn?: boolean;
  /** Gets every event of every page. */
  onEvent?: (event: PageEvent, page: Page) => void;
}

export interface CallOptions {
  /** In milliseconds. By default 30,000 for a navigation or a read, and 5,000 for an element or a wait. */
  timeout?: number;
  signal?: AbortSignal;
}

/** A CSS selector, a node id, or a role, text or label. They reach into open shadow roots and frames. */
export type Target = string | number | ElementQuery;

/** What to take from a page: a schema, the same as JSON text, or a function of the page in cheerio. */
export type Extractor = ExtractSchema | string | (($: CheerioAPI) => unknown);

/** The standard `Document`, in a project that has the DOM's types. */
export type StandardDocument = typeof globalThis extends { document: infer Document } ? Document : unknown;

/** In a string, `*` matches anything, as in `blockUrls`. */
export type UrlPattern = string | RegExp;

/** Returns a response in place of the server's, `Response.error()` to fail the request, or nothing to let it through. */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler that only watches has no return statement
export type RouteHandler = (request: Request) => Response | void | Promise<Response | void>;

/** A cookie needs a `domain` or a `url`. */
export type NewCookie = Pick<Cookie, 'name' | 'value'> & Partial<Cookie> & ({ domain: string } | { url: string });

export type LoadState = 'domcontentloaded' | 'load' | 'networkalmostidle' | 'networkidle' | 'done';

export interface Escalation {
  from: EngineName;
  to: EngineName;
  reason: string;
}

export interface PageInfo {
  url: string;
  title: string;
  /** The HTTP status of the document. */
  status: number;
  engine: EngineName;
}

export interface ActionResult extends PageInfo {
  /** How many elements the selector matched. The first visible one was used. */
  matches: number;
  /** Whether the URL or the document changed. */
  navigated: boolean;
  /** A form that the browser refused to send, and why. */
  note?: string;
}

export type { RequestRecord };

export interface ConsoleMessage {
  level: string;
  text: string;
}

export interface Download {
  name: string;
  url: string;
  bytes: Uint8Array;
}

export type PageEvent =
  | { type: 'navigation'; url: string; status: number; engine: EngineName }
  | ({ type: 'escalation' } & Escalation)
  | { type: 'warning'; code: WarningCode; text: string }
  | ({ type: 'console' } & ConsoleMessage)
  /** A request has ended. Those that a move between engines answers from the journal are not told again. */
  | { type: 'request'; request: RequestRecord }
  | { type: 'dialog'; dialog: Dialog; accepted: boolean }
  | { type: 'popup'; page: Page }
  | { type: 'download'; download: Download }
  | { type: 'close' };

export interface ClickOptions extends CallOptions {
  button?: 'left' | 'right';
}

export interface ScopedOptions extends CallOptions {
  /** Reads this element alone. */
  target?: Target;
}

/** One tab. Calls on it take turns. Actions wait for their element, and then until the page is ready again. */
export interface Page extends AsyncDisposable {
  readonly browser: Browser;
  /** `about:blank` before the first navigation. */
  readonly url: string;
  readonly engine: EngineName;
  /** Every move to a dearer engine that this tab has made. */
  readonly escalations: readonly Escalation[];
  readonly closed: boolean;
  /** Returns a function that stops the listening. */
  on(listener: (event: PageEvent) => void): () => void;

  /** By default it waits until the page is ready (`done`). An HTTP error status still loads the page. */
  goto(url: string, options?: CallOptions & { waitUntil?: LoadState }): Promise<PageInfo>;
  back(options?: CallOptions): Promise<PageInfo>;
  forward(options?: CallOptions): Promise<PageInfo>;
  /** A page that answered a write is asked for with a GET, so that the write is not sent again. */
  reload(options?: CallOptions): Promise<PageInfo>;
  info(options?: CallOptions): Promise<PageInfo>;

  click(target: Target, options?: ClickOptions): Promise<ActionResult>;
  dblclick(target: Target, options?: CallOptions): Promise<ActionResult>;
  /** Drags one element onto the middle of another. */
  drag(target: Target, to: Target, options?: CallOptions): Promise<ActionResult>;
  /** Types key by key, after what the field holds. */
  type(target: Target, text: string, options?: CallOptions): Promise<ActionResult>;
  /** Sets the size of this tab's window, in pixels. */
  resize(size: { width: number; height: number }, options?: CallOptions): Promise<ActionResult>;
  hover(target: Target, options?: CallOptions): Promise<ActionResult>;
  /** Replaces the value, and fails with `verification_failed` if the field does not take it. */
  fill(target: Target, value: string, options?: CallOptions): Promise<ActionResult>;
  /** With a null target the key goes to the focused element. */
  press(target: Target | null, key: string, options?: CallOptions): Promise<ActionResult>;
  /** Matches an option by its value, or else by its label, and reports the values it chose. */
  selectOption(
    target: Target,
    value: string | readonly string[],
    options?: CallOptions,
  ): Promise<ActionResult & { selected: string[] }>;
  setChecked(target: Target, checked?: boolean, options?: CallOptions): Promise<ActionResult>;
  scroll(to?: { x?: number; y?: number; target?: Target }, options?: CallOptions): Promise<ActionResult>;
  /** Takes paths, or files held in memory. The target is a file input, or what opens the file chooser when it is clicked. */
  upload(target: Target, files: readonly (string | UploadFile)[], options?: CallOptions): Promise<ActionResult>;
  /** Sets how later dialogs are answered. They are accepted by default. */
  answerDialogs(answer: DialogAnswer): void;

  /** The last expression is the value. Top-level `await` and `return` work. The value comes back as JSON gives it. */
  evaluate<T = unknown>(script: string, options?: CallOptions): Promise<T>;
  /** The function is sent as source, so it sees none of your variables. Its argument and result travel as JSON. */
  evaluate<Result, Argument = undefined>(
    fn: (argument: Argument) => Result,
    argument?: Argument,
    options?: CallOptions,
  ): Promise<Awaited<Result>>;
  /** Waits until an element is present, and returns its node id. */
  waitForSelector(selector: string | ElementQuery, options?: CallOptions & { visible?: boolean }): Promise<number>;
  /** Waits until the page shows these whole words, or with `gone` until it does not. */
  waitForText(text: string, options?: CallOptions & { gone?: boolean }): Promise<void>;
  waitForScript(script: string | (() => unknown), options?: CallOptions): Promise<void>;
  /** Waits for the next response from a URL that matches. Call it before the action that causes the request. */
  waitForResponse(pattern: UrlPattern, options?: CallOptions): Promise<Response>;
  /** Shows the handler each later request of this page that matches. Gives a function that ends the route. */
  route(pattern: UrlPattern, handler: RouteHandler): Promise<() => void>;
  waitForState(state: LoadState, options?: CallOptions): Promise<void>;

  screenshot(options?: ScopedOptions & { fullPage?: boolean }): Promise<Uint8Array>;
  pdf(options?: CallOptions): Promise<Uint8Array>;

  extract<const S extends Extractor>(schema: S & CheckedSchema<S>, options?: CallOptions): Promise<Extracted<S>>;
  /** A copy of the page as it is now, with its passwords masked. Changing it does not change the page. */
  cheerio(options?: CallOptions): Promise<CheerioAPI>;
  /** The same copy as a happy-dom document, which runs no script and loads nothing. */
  document(options?: CallOptions): Promise<StandardDocument>;
  markdown(options?: ScopedOptions & MarkdownOptions): Promise<string>;
  tree(options?: ScopedOptions & TreeOptions): Promise<string>;
  html(options?: ScopedOptions): Promise<string>;
  links(options?: CallOptions): Promise<Link[]>;
  detectForms(options?: CallOptions): Promise<Form[]>;
  structuredData(options?: CallOptions): Promise<StructuredData>;
  interactiveElements(options?: CallOptions): Promise<InteractiveElement[]>;
  /** `name` matches any part of the accessible name, in any case. */
  findElement(query: { role?: string; name?: string }, options?: CallOptions): Promise<InteractiveElement[]>;
  nodeDetails(target: Target, options?: CallOptions): Promise<NodeDetails>;
  getUrl(): string;
  /** The cookies of this page's URL, of another URL, or all. */
  getCookies(filter?: { url?: string; all?: boolean }): Promise<Cookie[]>;
  /** The messages since the last call. */
  consoleLogs(): ConsoleMessage[];
  /** The latest requests of the current document. */
  requests(): RequestRecord[];

  close(): Promise<void>;
}

/** One cookie jar, one cache and one set of guards. Nothing starts until a page needs it. */
export interface Browser extends AsyncDisposable {
  newPage(): Promise<Page>;
  /** The open tabs, oldest first, with those that pages opened. */
  pages(): Page[];
  /** Loads and reads one URL in a tab of its own. A failure is in the result's `error`. */
  fetch<const S extends Extractor | undefined = undefined>(
    url: string,
    options?: FetchOptions<S>,
  ): Promise<FetchResult<S>>;
  /** Like the standard `fetch`, with this browser's cookies, headers and guards. The body is streamed, and may be of any type. */
  request(url: string | URL, init?: RequestInit): Promise<Response>;
  addCookies(cookies: readonly NewCookie[]): Promise<void>;
  storageState(): Promise<StorageState>;
  close(): Promise<void>;
}
