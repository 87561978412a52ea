// One page's open requests. lp sends them; what comes back waits here until the document that asked takes it.
import type { OpenRequest } from '@lp/web/engine/contract';
import { READINESS } from '@lp/web/engine/readiness';
import type { ImagePurpose, RequestInit, SocketNews, SocketOrder, SourceType, ToPage } from '../protocol.js';
import { receiveUntil } from './channel.js';
import type { Page } from './page.js';
import type { Realm } from './realm.js';
import { afterDelay, type Chain, freshChain, isAlive } from './scheduler.js';
import { type Source, sources } from './sources.js';

export type Arrival = Extract<
  ToPage,
  { type: 'head' | 'data' | 'document' | 'source' | 'image' | 'end' | 'error' | SocketNews['type'] }
>;

export interface LoadedSource {
  source: Source;
  /** After redirects. */
  url: string;
  isOpaque: boolean;
}

interface Open {
  realm: Realm;
  request: OpenRequest;
  /** On the page's clock. A request leaves only when its task has ended. */
  sentAt?: number;
  isAwaited: boolean;
  /** It is a WebSocket that has opened. It is waited for only while it owes an answer, and not for long. */
  isSocket?: boolean;
  chain: Chain;
  /** Called at once, maybe under another page's script, so it only queues tasks. */
  listener(arrival: Arrival, payload: Buffer | undefined, chain: Chain): void;
}

const REMEMBERED_REQUESTS = 8;
/** What one round of a poll adds to its chain. */
const POLL_MS = 40;

/** A poll differs from the last by a timestamp or a random number at most. */
const pollKey = ({ method, url }: RequestInit, body: Buffer | undefined): string =>
  `${method} ${url} ${body?.toString('latin1', 0, 200)}`.replace(/\d{6,}/g, '');

export class Requests {
  readonly #page: Page;
  readonly #open = new Map<number, Open>();
  #lastId = 0;

  constructor(page: Page) {
    this.#page = page;
  }

  start(
    realm: Realm,
    init: RequestInit,
    listener: Open['listener'],
    body?: Buffer,
    as?: SourceType | ImagePurpose,
  ): number {
    const id = ++this.#lastId;

    const parent = this.#page.scheduler.chain;
    const key = pollKey(init, body);
    // An answer to something new starts a new chain. A repeat is a poll, and goes on with the chain that made it.
    const chain = parent.requests.includes(key)
      ? afterDelay(parent, POLL_MS)
      : freshChain([key, ...parent.requests.slice(0, REMEMBERED_REQUESTS)], parent.isBackground || !isAlive(parent));
    // A shared worker's stream brings news for all the tabs of a site, and nothing that this one is waiting for.
    const isNews = init.kind === 'eventsource' && realm.frame.worker?.isShared === true;
    const isAwaited = init.kind !== 'beacon' && !isNews && isAlive(chain);
    if (!realm.policies.allowsRequest(init)) {
      listener({ type: 'error', id, message: 'The Content Security Policy of the page forbids it.' }, undefined, chain);
      return id;
    }
    this.#open.set(id, { realm, request: { url: init.url, kind: init.kind }, isAwaited, chain, listener });
    this.#page.send({ type: 'request', id, from: realm.claim(), init, as }, body);
    return id;
  }

  /** Loads a script or stylesheet, and calls `done` in a task; with nothing if it failed. */
  loadSource(realm: Realm, init: RequestInit, as: SourceType, done: (loaded?: LoadedSource) => void): void {
    const listener: Open['listener'] = (arrival, _, chain) => {
      const loaded = sourceOf(arrival);
      realm.queue(() => done(loaded), chain);
    };
    this.start(realm, init, listener, undefined, as);
  }

  /** Blocks the whole process, as it would block a browser's. */
  waitFor(id: number): void {
    receiveUntil(() => !this.#open.has(id));
  }

  receive(arrival: Arrival, payload: Buffer | undefined): void {
    const open = this.#open.get(arrival.id);
    if (!open) return;
    if (arrival.type === 'opened' || arrival.type === 'message') {
      this.#hear(open, arrival);
      return;
    }
    const { chain, sentAt } = open;
    const isPoll = chain.ms !== undefined;
    if (arrival.type !== 'head' && arrival.type !== 'data') {
      this.#open.delete(arrival.id);
      if (!isPoll && !chain.isBackground) this.#page.scheduler.wakePolls();
    }
    if (arrival.type === 'head' || arrival.type === 'error') {
      if (chain.ms !== undefined && sentAt !== undefined) chain.ms += Math.max(0, this.#page.clock() - sentAt);
      // Asking again after a failure is a retry, which is on its way to something.
      if (arrival.type === 'error' || arrival.head.status >= 400) Object.assign(chain, { idleTimers: 0, idleMs: 0 });
    }
    open.listener(arrival, payload, chain);
  }

  #hear(socket: Open, news: Arrival): void {
    // What a server pushes unasked must not keep the page from being ready.
    const chain = socket.isAwaited ? socket.chain : freshChain([], true);
    Object.assign(socket, { isSocket: true, sentAt: undefined, isAwaited: socket.isAwaited && news.type === 'opened' });
    socket.listener(news, undefined, chain);
  }

  order(id: number, order: SocketOrder): void {
    const socket = this.#open.get(id);
    if (!socket) return;
    // An exchange of messages counts as a poll, so that one without end is waited for only so long.
    const chain = afterDelay(this.#page.scheduler.chain, POLL_MS);
    if (isAlive(chain) && !chain.isBackground) Object.assign(socket, { chain, isAwaited: true, sentAt: undefined });
    this.#page.send({ type: 'socket', id, order });
  }

  abort(id: number): void {
    if (this.#open.delete(id)) this.#page.send({ type: 'abort', id });
  }

  abortAll(realm: Realm): void {
    for (const [id, open] of this.#open) if (open.realm === realm) this.abort(id);
  }

  get size(): number {
    return this.#open.size;
  }

  awaited(): OpenRequest[] {
    return [...this.#open.values()].flatMap(({ request, isAwaited, isSocket }) =>
      isAwaited && !isSocket ? request : [],
    );
  }

  markSent(now: number): void {
    for (const open of this.#open.values()) open.sentAt ??= now;
  }

  isBusy(now: number): boolean {
    for (const { isAwaited, isSocket, sentAt = now } of this.#open.values())
      if (isAwaited && now - sentAt < (isSocket ? READINESS.busyChainMs : READINESS.youngRequestMs)) return true;
    return false;
  }
}

export function sourceOf(arrival: Arrival): LoadedSource | undefined {
  if (arrival.type !== 'source') return undefined;
  const source = sources.get(arrival.key);
  return source && { source, url: arrival.url, isOpaque: arrival.isOpaque };
}
