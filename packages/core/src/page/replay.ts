import { type LpError, toLpError } from '@lp/base/errors';
import { type Deferred, deferred, within } from '@lp/base/time';
import { isWrite, type NetRequest, type NetResponse, type NetSocket } from '@lp/net/types';
import { withoutFragment } from '@lp/net/url';
import type { Replay } from '../engines/browser/types.js';
import type { Entry, Exchange, Journal } from './journal.js';
import { preludeOf } from './prelude.js';
import { SocketReplay } from './sockets.js';
import { WriteLedger } from './writes.js';

/** A body that is still arriving this long after its turn is a stream, which the page has to open anew. */
const STREAM_MS = 2000;

/** A request whose answer a script waits for. The journal keeps it from its start, and replays it in its turn. */
export const isData = ({ kind }: NetRequest): boolean => kind === 'fetch' || kind === 'xhr';

/** For a page that read the clock or drew a number more often on one engine than on the other. */
const withoutCacheBuster = (url: string): string => url.replace(/(?<=[?&=])(0\.\d{8,}|\d{13})(?=&|$)/g, '');

/** When the page may have the answer of an exchange. */
interface Turn {
  asked: Deferred<void>;
  given: Deferred<void>;
}

/** Answers a rebuilt page's requests from its journal, each when its turn comes. */
export class JournalReplay implements Replay {
  /** The journal as it was when the old engine let go. */
  readonly entries: readonly Entry[];
  readonly endedAt = Date.now();
  readonly prelude: Replay['prelude'];
  readonly sockets: SocketReplay;
  /** Until the rebuilt page has caught up, what it does it has done before. */
  isCatchingUp = true;
  readonly #openedPopup: boolean;
  readonly #refused: (error: LpError) => void;
  #reads: Exchange[];
  readonly #writes: WriteLedger<Exchange>;
  readonly #admissions: Promise<void>[] = [];
  readonly #turns = new Map<Exchange, Turn>();
  /** The requests that are waiting for their turn, or for a journaled write to be matched. */
  readonly #held = new Map<NetRequest, Turn | undefined>();

  /** `refused` hears of a write that was stopped because it might have been a repeat. */
  constructor(journal: Journal, url: string, refused: (error: LpError) => void) {
    const exchanges = [...journal.exchanges];
    this.entries = [...journal.entries];
    this.prelude = preludeOf(journal, url);
    this.#openedPopup = journal.openedPopup;
    this.#refused = refused;
    this.sockets = new SocketReplay(journal.sockets, journal.heldBack, refused);
    this.#reads = exchanges.filter(({ request }) => !isWrite(request.method));
    this.#writes = new WriteLedger(
      exchanges.filter(({ request }) => isWrite(request.method)),
      journal.heldBack,
    );
    for (const exchange of exchanges)
      if (isData(exchange.request) && !exchange.request.isSync)
        this.#turns.set(exchange, { asked: deferred(), given: deferred() });
  }

  get blocksPopups(): boolean {
    return this.isCatchingUp && this.#openedPopup;
  }

  get hasMatchedWrites(): boolean {
    return this.#writes.isMatched && this.sockets.ledger.isMatched;
  }

  get hasSockets(): boolean {
    return !this.sockets.isEmpty;
  }

  socket(url: string): Promise<NetSocket> | undefined {
    return this.sockets.take(url)?.open(this.sockets.gate);
  }

  holds(url: string): boolean {
    return [...this.#held.keys()].some((request) => withoutFragment(request.url) === withoutFragment(url));
  }

  /** Whether the answer of this exchange waits for its turn. Scripts and stylesheets are answered at once. */
  takesTurn(exchange: Exchange): boolean {
    return this.#turns.has(exchange);
  }

  /** Gives the page this answer, once it has asked or `ms` have passed. Says whether it had asked. */
  async give(exchange: Exchange, ms: number): Promise<boolean> {
    const turn = this.#turns.get(exchange);
    const hasAsked = await within(
      ms,
      Promise.resolve(turn?.asked.promise).then(() => true),
    );
    turn?.given.resolve();
    return hasAsked === true;
  }

  /** Gives the answers that the page is waiting for, out of turn. */
  giveAsked(): void {
    this.sockets.release();
    for (const turn of this.#held.values()) turn?.given.resolve();
  }

  /** The journal has been played. From here on answers do not wait for their turn. */
  resume(): void {
    this.#writes.resume();
    this.sockets.ledger.resume();
    this.sockets.release();
    for (const { given } of this.#turns.values()) given.resolve();
  }

  /** From here on the page's requests are new, but for writes that it has yet to make again. */
  async caughtUp(): Promise<void> {
    this.resume();
    this.isCatchingUp = false;
    this.#reads = [];
    this.#turns.clear();
    this.#writes.caughtUp();
    this.sockets.ledger.caughtUp();
    // The writes that were waiting are refused now, before the caller goes on.
    await Promise.allSettled(this.#admissions.splice(0));
  }

  acted(): void {
    this.#writes.acted();
    this.sockets.ledger.acted();
  }

  async answer(request: NetRequest): Promise<NetResponse | undefined> {
    const writes = isWrite(request.method);
    const exchange = writes ? this.#writes.match(request) : this.#takeRead(request);
    const turn = exchange && this.#turns.get(exchange);
    this.#held.set(request, turn);
    try {
      turn?.asked.resolve();
      await (exchange ? turn?.given.promise : writes && this.#admit(request));
    } finally {
      this.#held.delete(request);
    }
    const response = await exchange?.response;
    return writes || (response && (await within(STREAM_MS, response.bytes()))) ? response : undefined;
  }

  #admit(request: NetRequest): Promise<void> {
    const admission = this.#writes.admit(request).catch((error) => {
      if (request.kind !== 'beacon') this.#refused(toLpError(error));
      throw error;
    });
    if (this.isCatchingUp) this.#admissions.push(admission);
    return admission;
  }

  #takeRead({ url, method = 'GET' }: NetRequest): Exchange | undefined {
    const find = (shape: (url: string) => string): number =>
      this.#reads.findIndex(
        ({ request }) =>
          (request.method ?? 'GET') === method && shape(withoutFragment(request.url)) === shape(withoutFragment(url)),
      );
    const exact = find((same) => same);
    const index = exact < 0 ? find(withoutCacheBuster) : exact;
    return index < 0 ? undefined : this.#reads.splice(index, 1)[0];
  }
}
