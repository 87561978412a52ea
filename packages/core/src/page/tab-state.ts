import { type ErrorCode, LpError, messageOf, toLpError } from '@lp/base/errors';
import type { NetRequest, NetResponse, RequestKind, RequestRecord } from '@lp/net/types';
import type { DialogAnswer, EngineEvent, EngineName, WarningCode } from '@lp/web/engine/contract';
import type { WebStorage } from '../engines/storage.js';
import type { BrowserContext } from './context.js';
import { watched } from './tape.js';
import type { ConsoleMessage, Escalation, PageEvent } from './types.js';

const KEPT_MESSAGES = 500;
const MESSAGE_LENGTH = 10_000;
const KEPT_REQUESTS = 300;
/** Larger bodies are not kept in the request log. */
const KEPT_BODY_BYTES = 10 * 1024 * 1024;

/** A request that failed for one of these reasons would have gone through in Chrome. */
const LP_REFUSALS = new Set<ErrorCode>(['robots', 'body_too_large']);
/** These guard this machine and the site from the page, which is read as it is without the request. */
const GUARDS = new Set<ErrorCode>(['private_address', 'read_only']);
/** What a page's content is made from. */
const CONTENT_KINDS = new Set<RequestKind>(['script', 'fetch', 'xhr', 'eventsource']);

/** Sees a request before it leaves. It answers in place of the server, lets it go with undefined, or rejects to fail it. */
export type Interceptor = (request: NetRequest) => Promise<NetResponse | undefined>;

/** What a tab keeps across its documents and engines: its logs, its settings and those who listen to it. */
export class TabState {
  readonly context: BrowserContext;
  readonly sessionStorage: WebStorage;
  readonly escalations: Escalation[] = [];
  readonly listeners = new Set<(event: PageEvent) => void>();
  /** Asked in order, on every engine. */
  readonly interceptors: Interceptor[] = [];
  engine: EngineName;
  dialogAnswer: DialogAnswer = { accept: true };
  /** The size of its window, where that is no longer the browser's. */
  viewport: { width: number; height: number } | undefined;
  hasOpener = false;
  windowName = '';
  messages: ConsoleMessage[] = [];
  requests: RequestRecord[] = [];
  /** While a page is rebuilt, it says again what it has said before. */
  replaying = false;
  /** How many of each console message and dialog this document has given, and given again. */
  readonly #told = new Map<string, { first: number; again: number }>();
  readonly #warned = new Set<string>();
  /** Hears why the document cannot be what Chrome would show. */
  readonly lacks: (error: LpError) => void;
  #lifetime = new AbortController();
  #document: AbortController | undefined;

  constructor(context: BrowserContext, lacks: (error: LpError) => void) {
    this.lacks = lacks;
    this.context = context;
    this.sessionStorage = context.siteData.newSession();
    this.engine = context.mode === 'auto' ? 'static' : context.mode;
  }

  /** For a request that lp itself makes for the document. It is aborted when the tab leaves that. */
  get signal(): AbortSignal {
    return AbortSignal.any([this.#lifetime.signal]);
  }

  /** Aborts when the tab leaves its document or closes, but not when the document moves. */
  get documentSignal(): AbortSignal {
    this.#document ??= new AbortController();
    return AbortSignal.any([this.#lifetime.signal, this.#document.signal]);
  }

  /** Ends the requests that lp made for the document. */
  abortRequests(): void {
    this.#lifetime.abort();
    this.#lifetime = new AbortController();
  }

  emit(event: PageEvent): void {
    for (const listener of this.listeners) listener(event);
  }

  /** Each warning is given once for a document. */
  warn(code: WarningCode, text: string): void {
    if (this.#warned.has(text)) return;
    this.#warned.add(text);
    this.emit({ type: 'warning', code, text });
  }

  escalated(to: EngineName, reason: string): void {
    const escalation = { from: this.engine, to, reason };
    this.engine = to;
    this.escalations.push(escalation);
    this.emit({ type: 'escalation', ...escalation });
  }

  /** A new document is taking over. The log keeps only the request that brought it. */
  leftDocument(): void {
    this.#document?.abort();
    this.#document = undefined;
    this.abortRequests();
    this.#told.clear();
    this.#warned.clear();
    const last = this.requests.at(-1);
    this.requests = last?.kind === 'document' && last.engine !== 'browser' ? [last] : [];
  }

  #isRepeat(key: string): boolean {
    const count = this.#told.get(key) ?? { first: 0, again: 0 };
    if (this.#told.size < KEPT_MESSAGES) this.#told.set(key, count);
    if (this.replaying && count.again++ < count.first) return true;
    count.first++;
    return false;
  }

  /** Takes what an engine reports for the user. */
  heard(event: EngineEvent): void {
    if (event.type === 'warning') {
      if (this.replaying) this.warn(event.code, event.text);
      else this.emit(event);
    } else if (event.type === 'dialog' && !this.#isRepeat(`dialog ${event.dialog.message}`))
      this.emit({ ...event, accepted: this.dialogAnswer.accept });
    else if (event.type === 'console' || event.type === 'pageerror') {
      const [level, text] = event.type === 'console' ? [event.level, event.text] : ['error', `Uncaught ${event.text}`];
      const message = { level, text: text.slice(0, MESSAGE_LENGTH) };
      if (this.#isRepeat(`${level} ${message.text}`)) return;
      if (this.messages.push(message) > KEPT_MESSAGES) this.messages.shift();
      this.emit({ type: 'console', ...message });
    }
  }

  downloaded(name: string, url: string, bytes: Uint8Array): void {
    if (!this.#isRepeat(`download ${name}`)) this.emit({ type: 'download', download: { name, url, bytes } });
  }

  requestEnded(fields: Omit<RequestRecord, 'id'>): void {
    const request = { id: this.context.nextRequestId(), ...fields };
    if (this.requests.push(request) > KEPT_REQUESTS) this.requests.shift();
    this.emit({ type: 'request', request });
  }

  async intercept(request: NetRequest): Promise<NetResponse | undefined> {
    for (const interceptor of this.interceptors) {
      const response = await interceptor(request);
      if (response) return response;
    }
    return undefined;
  }

  /** Takes the failure of a request, which matters if it was lp that stopped it. */
  refused({ kind }: NetRequest, error: LpError): void {
    if (kind === 'document' || kind === 'beacon') return;
    if (LP_REFUSALS.has(error.code) && CONTENT_KINDS.has(kind))
      this.lacks(
        new LpError(error.code, `The page needs something that was not loaded. ${error.message}`, {
          hint: `${error.hint} If the page can do without it, name it in --block-urls.`,
        }),
      );
    else if (LP_REFUSALS.has(error.code) || GUARDS.has(error.code))
      this.warn('request_refused', `Content may be missing. ${error.message}`);
  }

  /** The user chose the engine, and so asked for its answer. */
  get isPinned(): boolean {
    return this.context.mode !== 'auto';
  }

  /** Tells of a reason to move up that a pinned engine does not act on. */
  mayDiffer(reason: string): void {
    this.warn(
      'engine_pinned',
      `The result may differ from Chrome's: ${reason}, and the engine is pinned to ${this.context.mode}.`,
    );
  }

  /** Sends a request of a light engine, and logs it when it ends. */
  async send(request: NetRequest): Promise<NetResponse> {
    const startedAt = Date.now();
    const ended = (response?: NetResponse, body?: Uint8Array, error?: unknown): void => {
      const kept = body && body.length <= KEPT_BODY_BYTES ? body : undefined;
      this.requestEnded({
        startedAt,
        ms: Date.now() - startedAt,
        engine: this.engine === 'browser' ? 'static' : this.engine,
        kind: request.kind,
        method: request.method ?? 'GET',
        url: request.url,
        requestHeaders: request.headers ?? {},
        requestBody: request.body,
        status: response?.status,
        statusText: response?.statusText,
        responseHeaders: response?.headers,
        error: error === undefined ? undefined : messageOf(error),
        responseBody: async () => kept,
      });
    };
    try {
      const intercepted = this.interceptors.length > 0 ? await this.intercept(request) : undefined;
      const response = intercepted ?? (await this.context.network.fetch({ ...request, tab: this }));
      return watched(response, (body, error) => {
        ended(response, body, error);
        if (error) this.refused(request, toLpError(error));
      });
    } catch (error) {
      ended(undefined, undefined, error);
      this.refused(request, toLpError(error));
      throw error;
    }
  }
}
