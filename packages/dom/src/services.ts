// The contract between a document's context and the page process around it. Only primitives cross, but for the
// windows of same-origin frames and what a page's own script throws or exports.
import type { Dialog, Signal, StorageArea } from '@lp/web/engine/contract';
import type { Failure, Kept, RequestInit, ResponseHead, SourceType, TabFacts } from './protocol.js';

/** A timer is due after its delay, and a frame callback at that time on the document's clock. */
export type TaskKind = 'task' | 'timer' | 'frame';

export const FRAME_MS = 16;

export interface WorkerStart {
  url: string;
  name: string;
  isModule: boolean;
  isShared: boolean;
}

export interface DocumentSettings {
  /** The document's number in the kernel. */
  document: number;
  url: string;
  /** `null` for a document with no origin. */
  origin: string;
  /** The base URL of a blank or srcdoc frame. */
  baseUrl?: string;
  referrer: string;
  /** The WHATWG name of the document's encoding. */
  encoding: string;
  /** In a frame, `name` is the frame's. */
  tab: TabFacts;
  userAgent: string;
  viewport: { width: number; height: number };
  /** The Refresh header. */
  refresh?: string;
  lastModified?: string;
  isXml?: boolean;
  securityPolicy?: string;
  /** The numbers of its own frame, and of the frame around it. The top frame is 0. */
  frame: number;
  parentFrame?: number;
  /** False in a sandboxed frame without `allow-scripts`. */
  scripting: boolean;
  /** Set when the context is a worker's, and so never gets a document. */
  worker?: WorkerStart;
}

export type RequestProgress =
  { type: 'head'; head: ResponseHead } | { type: 'data' } | { type: 'end' } | { type: 'error'; message: string };

export interface FrameNavigation {
  init: RequestInit;
  /** A frame's number, or a new tab. */
  target: number | 'popup';
  opener?: boolean;
  replace?: boolean;
  download?: string;
}

/** An inline script has `code`, and a fetched one has `url`. */
export interface ScriptFacts {
  /** A `script` element, an `on…` attribute, a `javascript:` URL, code from a string, or WebAssembly. */
  use: 'element' | 'handler' | 'url' | 'eval' | 'wasm';
  url?: string;
  code?: string;
  nonce?: string;
  integrity?: string;
  isFromParser?: boolean;
}

export interface FrameFamily {
  parent?: number;
  children: { id: number; name: string }[];
  /** It holds its first, blank document, and another is on its way. */
  isLoading?: boolean;
}

export type UrlParts = Pick<
  URL,
  | 'href'
  | 'origin'
  | 'protocol'
  | 'username'
  | 'password'
  | 'host'
  | 'hostname'
  | 'port'
  | 'pathname'
  | 'search'
  | 'hash'
>;

/** Services that depend on no document. Bytes are strings with one character for each byte. */
export interface Utilities {
  checkpoint(): void;
  encodeUtf8(text: string): string;
  /** Undefined for an unknown label. */
  encodingOf(label: string): string | undefined;
  /** Undefined when `fatal` is set and the bytes are malformed. */
  decode(bytes: string, encoding: string, fatal: boolean, ignoreBom: boolean): string | undefined;
  toBase64(bytes: string): string | undefined;
  fromBase64(text: string): string | undefined;
  randomBytes(length: number): string;
  randomUuid(): string;
  resolveUrl(url: string, base: string | undefined): string | undefined;
  /** `UrlParts`, after setting `part` to `value` if one is given. */
  urlParts(href: string, part?: string, value?: string): string;
  /** Pairs of name and value. */
  parseQuery(query: string): string;
}

/** `id` numbers a callback of the caller. A string that stands for an object is JSON. */
export interface DocumentServices {
  settings(): string;
  now(): number;
  schedule(id: number, delay: number, kind: TaskKind): void;
  unschedule(id: number): void;
  /** A `Trace` of the task that is ending, as JSON. */
  trace(json: string): void;

  /** Whether the user has acted on the page. */
  isActivated(): boolean;
  signal(strength: Signal['strength'], reason: string): void;
  pageError(text: string): void;
  console(level: string, text: string): void;
  reached(state: 'domcontentloaded' | 'load'): void;
  /** Answers `act` or `evaluate`. */
  reply(command: number, json: string | undefined, failure?: Failure['code']): void;

  request(id: number, init: string, body: string | undefined): void;
  requestSync(id: number, init: string, body: string | undefined): string | undefined;
  /** For a request of the kind `websocket`. `order` is a `SocketOrder`. */
  orderSocket(id: number, order: string): void;
  takeBytes(id: number): string;
  takeText(id: number, encoding: string): string;
  abort(id: number): void;

  /** Calls back with `ok`, or with nothing. The text stays outside, since it may be another origin's. */
  loadSource(id: number, init: string, as: SourceType): void;
  /** Says that the running task acts for the user, so that what it starts is waited for. */
  beginAction(): void;
  /** Runs the callback with `load` or `error`. */
  loadImage(id: number, url: string): void;
  /** Fetches the sheet now if it has not come. Undefined when it cannot be loaded. */
  stylesheetText(url: string): string | undefined;
  /** Starts on the sheet if its rules are likely to be needed. */
  preloadStylesheet(url: string): void;
  /** `script` is `ScriptFacts`. */
  allowsScript(script: string): boolean;
  addPolicy(text: string): void;
  runSource(id: number): void;
  runInline(code: string): void;
  addImportMap(json: string, base: string): void;
  /** Loads a module and its imports, and calls back like `loadSource`. `code` makes it an inline one. */
  loadModule(id: number, url: string, code: string | undefined, withCredentials: boolean): void;
  preloadModule(url: string): void;
  runModule(id: number): void;
  resolveModule(specifier: string, base: string): string | undefined;

  readCookies(): string;
  writeCookie(text: string): void;
  storageKey(area: StorageArea, index: number): string | undefined;
  storageLength(area: StorageArea): number;
  readStorage(area: StorageArea, key: string): string | undefined;
  /** False when the area is full. */
  writeStorage(area: StorageArea, key: string | null, value: string | null): boolean;
  /** The text that was entered, or undefined when the dialog was dismissed. */
  dialog(type: Dialog['type'], message: string, defaultText: string): string | undefined;

  /** Follows a fragment or `pushState` navigation. */
  setUrl(url: string): void;
  navigate(navigation: string, body: string | undefined): void;
  traverse(delta: number): void;
  closeWindow(): void;
  keep(what: Kept, value: string): void;
  awaitLeave(): void;
  download(name: string, bytes: string): void;

  /** Returns the frame's number. Calls back each time that a document has loaded in it. */
  openFrame(id: number, element: number): number;
  /** Gives a frame of the caller a document that needs no request. */
  fillFrame(frame: number, url: string, html: string): void;
  closeFrame(frame: number): void;
  /** `FrameFamily`, or undefined when the frame is gone. */
  familyOf(frame: number): string | undefined;
  /** Undefined when the frame holds another origin. */
  windowOf(frame: number): unknown;
  postMessage(frame: number, data: string, targetOrigin: string): void;

  /** Takes a `WorkerStart`, and the script if it is a blob's. Calls back with each message. `closeFrame` ends it. */
  openWorker(id: number, start: string, code: string): number | 'refused' | 'too many';
  tellWorker(frame: number, text: string): void;
  tellOwner(text: string): void;
  closeWorker(): void;
  /** Waits for a script and runs it. What it throws goes to `importFailed`. */
  importScript(url: string): boolean;
}

export type Services = Utilities & DocumentServices;

export type Bridge<Name = keyof Services> = (name: Name, a: unknown, b: unknown, c: unknown, d: unknown) => unknown;

/** What the bundle evaluates to: the ways into a document. */
export interface RealmEntry {
  /** `isBlank` makes the document complete at once, as the first one in a frame is. */
  /** The table that the next same-origin document starts with. */
  wrappers: unknown;
  start(html: string, isBlank: boolean): void;
  run(id: number, detail: string): void;
  hearOwner(text: string): void;
  importFailed(error: unknown): void;
  /** Returns a number that rises with each change of content. */
  endTask(): number;
  reportError(error: unknown, filename: string): void;
  reportRejection(promise: Promise<unknown>, reason: unknown): void;
  makeError(name: string, message: string): unknown;
  parseJson(text: string): unknown;
  /** Gives `import.meta` a `resolve` of the page's own. */
  fillImportMeta(meta: object, url: string): void;
  baseUrl(): string;
  blobText(url: string): string | undefined;
  /** `element` is the number of the action's target, or 0. */
  act(command: number, action: string, element: number): void;
  evaluate(command: number, expression: string): void;
  traverse(delta: number): boolean;
  leave(): void;
  makeSheet(text: string): unknown;
  receiveMessage(data: string, origin: string, frame: number): void;
}
