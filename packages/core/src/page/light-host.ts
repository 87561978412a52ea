import type { LpError } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { type Deferred, deferred } from '@lp/base/time';
import { MalformedReplyError } from '@lp/net/transport';
import { isWrite, type NetRequest, type NetResponse, type NetSocket, type SocketRequest } from '@lp/net/types';
import type { DialogAnswer, DocumentHost, EngineEvent, Navigation, StorageArea } from '@lp/web/engine/contract';
import type { Trace } from '@lp/web/engine/trace';
import type { WebStorage } from '../engines/storage.js';
import { closedError } from './context.js';
import { CookieRewind } from './cookie-rewind.js';
import { MALFORMED_REPLY, onlyChromiumReads } from './evidence.js';
import type { Journal } from './journal.js';
import { isData, type JournalReplay } from './replay.js';
import { TapedSocket } from './sockets.js';
import { StorageRewind } from './storage-rewind.js';
import type { TabState } from './tab-state.js';
import { stored, taped, watched } from './tape.js';

/** How a document's wishes reach its tab. */
export interface DocumentOwner {
  navigate(navigation: Navigation): void;
  traverse(delta: number): void;
  emit(event: EngineEvent): void;
}

/** The outside world of one document on a light engine. It journals each effect, and can hold new ones back. */
export class LightHost implements DocumentHost {
  readonly userAgent: string;
  readonly limits: Limits;
  readonly viewport: { width: number; height: number };
  readonly hasOpener: boolean;
  readonly prelude: string | undefined;
  historyLength = 0;
  ownHistory: string | undefined;
  readonly journal: Journal;
  readonly cookies: CookieRewind;
  readonly #url: string;
  readonly #tab: TabState;
  readonly #owner: DocumentOwner;
  readonly #replay: JournalReplay | undefined;
  readonly #rewinds = new Map<string, StorageRewind>();
  /** The images and other plain resources that the document has asked for. */
  readonly #asked = new Set<string>();
  #hold: Deferred<void> | undefined;
  #requests = 0;

  constructor(url: string, tab: TabState, owner: DocumentOwner, journal: Journal, replay?: JournalReplay) {
    this.userAgent = tab.context.network.userAgent;
    this.limits = tab.context.limits;
    this.viewport = tab.viewport ?? tab.context.viewport;
    this.hasOpener = tab.hasOpener;
    this.journal = journal;
    this.prelude = replay?.prelude?.top;
    tab.windowName = journal.windowName;
    this.cookies = new CookieRewind(tab.context.network.cookies, url);
    this.#url = url;
    this.#tab = tab;
    this.#owner = owner;
    this.#replay = replay;
  }

  get windowName(): string {
    return this.#tab.windowName;
  }

  set windowName(name: string) {
    this.#tab.windowName = name;
  }

  /** The document is about to be replaced, and what it sends now may rest on a faked value. */
  hold(): void {
    this.#hold ??= deferred();
  }

  /** The document stays after all. */
  release(): void {
    this.#hold?.resolve();
    this.#hold = undefined;
    this.journal.heldBack = [];
    for (const socket of this.journal.sockets) socket.deliver();
  }

  /** The limit on requests applies to each stretch of work, so that a page may stay open for days. */
  settled(): void {
    this.#requests = 0;
  }

  async fetch(request: NetRequest): Promise<NetResponse> {
    this.#countRequest();
    if (request.kind === 'other') this.#asked.add(request.url);
    const replayed = this.#replay && (await this.#replay.answer(request));
    if (replayed) return replayed;
    // The page's process, with its other pages, may be blocked on a stylesheet.
    if (this.#hold && request.kind !== 'stylesheet') await this.#holdBack(request);
    request.signal?.throwIfAborted();
    if (isWrite(request.method) || isData(request)) return this.#sendOnce(request);
    const response = await this.#send(request);
    if (request.kind === 'eventsource') return response;
    return watched(response, (body) => {
      if (body) this.journal.addAnswer({ request, response: Promise.resolve(stored(response, body)) }, body.length);
    });
  }

  async connect(request: SocketRequest): Promise<NetSocket> {
    this.#countRequest();
    const { journal } = this;
    const replay = this.#replay?.sockets;
    let socket = replay?.take(request.url);
    if (!socket) {
      if (this.#hold) await this.#hold.promise;
      const live = this.#tab.context.network.connect({ ...request, signal: this.#tab.documentSignal });
      socket = new TapedSocket(request, live, () => journal.steps);
      journal.sockets.push(socket);
    }
    return socket.open({
      isDue: (then, sends) => !this.#hold && (replay?.gate.isDue(then, sends) ?? true),
      admits: async (write) => {
        if (replay && !(await replay.gate.admits(write))) return false;
        if (this.#hold) await this.#holdBack(write);
        return true;
      },
      mayClose: () => !this.#hold,
      failed: (error) =>
        error.code === 'write_not_repeated'
          ? replay?.gate.failed(error)
          : this.#tab.warn('request_refused', error.message),
    });
  }

  #countRequest(): void {
    if (++this.#requests <= this.limits.requests) return;
    const error = limitError('requests', this.limits, this.#url);
    this.#owner.emit({ type: 'crash', error });
    throw error;
  }

  /** What is held back never happens. The next engine will ask for it again if it should. */
  async #holdBack(request: NetRequest): Promise<void> {
    if (isWrite(request.method)) this.journal.heldBack.push(request);
    if (request.isSync) throw closedError('page');
    await this.#hold?.promise;
  }

  async #send(request: NetRequest): Promise<NetResponse> {
    const response = await this.#tab.send(request).catch((error) => {
      if (error instanceof MalformedReplyError && request.kind !== 'document') this.#cannotRead(request, error);
      throw error;
    });
    this.cookies.note(response.headers);
    return response;
  }

  /** Chromium may forgive the reply, so the page moves there and asks again. A write cannot be sent again. */
  #cannotRead(request: NetRequest, error: LpError): void {
    if (!isWrite(request.method))
      this.#owner.emit({ type: 'signal', signal: { strength: 'certain', reason: MALFORMED_REPLY } });
    else if (request.kind !== 'beacon') this.#owner.emit({ type: 'crash', error });
  }

  /** The engine that takes over needs the answer, so closing this one for a move does not cancel the request. */
  #sendOnce(request: NetRequest): Promise<NetResponse> {
    const cancel = new AbortController();
    request.signal?.addEventListener('abort', () => this.#hold || cancel.abort(request.signal?.reason), { once: true });
    const signal = isWrite(request.method) ? cancel.signal : AbortSignal.any([cancel.signal, this.#tab.signal]);
    const exchange = { request, response: this.#send({ ...request, signal }).then(taped) };
    this.journal.exchanges.add(exchange);
    void exchange.response
      .then((response) => response.bytes())
      .then(
        (body) => this.journal.addAnswer(exchange, body.length),
        (error) =>
          onlyChromiumReads(request, error)
            ? this.journal.exchanges.delete(exchange)
            : this.journal.addAnswer(exchange, 0),
      );
    return exchange.response;
  }

  hasAskedFor(url: string): boolean {
    return this.#asked.has(url);
  }

  trace(trace: Trace): void {
    if (!this.prelude || !this.#replay?.isCatchingUp) this.journal.addTask(trace);
  }

  skips(url: string): boolean {
    return this.#tab.context.network.skips(url, this.#url);
  }

  readCookies(url: string): string {
    return this.#tab.context.network.cookies.readForScript(url);
  }

  writeCookie(url: string, text: string): void {
    this.journal.onRewind(this.#tab.context.network.cookies.writeFromScript(url, text));
  }

  #storage(origin: string, area: StorageArea): WebStorage {
    const { context, sessionStorage } = this.#tab;
    if (area === 'indexed' && context.chromiumHasDatabases(origin))
      this.emit({ type: 'signal', signal: { strength: 'certain', reason: 'its databases are in Chromium' } });
    return area === 'session' ? sessionStorage : context.siteData[area === 'local' ? 'local' : 'indexed'];
  }

  readStorage(origin: string, area: StorageArea): Record<string, string> {
    return this.#storage(origin, area).read(origin);
  }

  writeStorage(origin: string, area: StorageArea, key: string | null, value: string | null): void {
    const storage = this.#storage(origin, area);
    const known = this.#rewinds.get(`${area} ${origin}`);
    const rewind = known ?? new StorageRewind(storage, origin, area);
    if (!known) this.journal.onRewind(() => rewind.rewind());
    this.#rewinds.set(`${area} ${origin}`, rewind);
    rewind.write(key, value);
  }

  dialogAnswer(): DialogAnswer {
    return this.#tab.dialogAnswer;
  }

  navigate(navigation: Navigation): void {
    if (navigation.popup && this.#replay?.blocksPopups) return;
    if (this.#hold) void this.#holdBack(navigation.request).then(() => this.#owner.navigate(navigation));
    else this.#owner.navigate(navigation);
  }

  traverse(delta: number): void {
    if (this.#hold) void this.#hold.promise.then(() => this.#owner.traverse(delta));
    else this.#owner.traverse(delta);
  }

  download(name: string, bytes: Uint8Array): void {
    if (!this.#hold) this.#tab.downloaded(name, this.#url, bytes);
  }

  emit(event: EngineEvent): void {
    this.#owner.emit(event);
  }
}
