import { type LpError, toLpError } from '@lp/base/errors';
import type { HeaderMap, Initiator, NetRequest, Network } from '@lp/net/types';
import { withoutFragment } from '@lp/net/url';
import type { CDPSession } from 'playwright-core';
import { type Channel, onceCommitted } from './channel.js';
import type { Decision, Login, Owner, Paused } from './interceptor.js';
import { relay } from './relay.js';
import type { ChromiumTab, Replay, TabHost, Visit } from './types.js';

/** The body is already decoded. */
const NOT_REPLAYED = new Set(['content-encoding', 'content-length', 'transfer-encoding', 'set-cookie', 'connection']);

/** The cookies that scripts can see were taken back for the replay. The jar still has the others. */
const visibleCookies = (headers: HeaderMap): string[] =>
  headers['set-cookie']?.split('\n').filter((line) => !/;\s*httponly/i.test(line)) ?? [];

function fulfill(status: number, headers: HeaderMap, body: Uint8Array, cookies: string[] = []): Decision {
  const kept = Object.entries(headers).filter(([name]) => !NOT_REPLAYED.has(name));
  if (cookies.length) kept.push(['set-cookie', cookies.join('\n')]);
  return { type: 'fulfill', status, headers: Object.fromEntries(kept), body };
}

/** Decides a request that is to leave. It rejects as the guards do. */
export type Gate = (request: NetRequest) => Promise<Decision>;

/** Lets a request out if the guards allow it, with the user's extra headers. lp itself sends those that Chromium would not trust. */
export function gateOf(network: Network, isDistrusted?: (url: string) => Promise<boolean>): Gate {
  return async (request) => {
    await network.check(request);
    const { url, method, body, kind } = request;
    const extra = network.headersFor(url);
    const headers = { ...request.headers, ...extra };
    // An answer is handed to Chromium whole, which a stream of events never is.
    if (kind === 'eventsource' || !(await isDistrusted?.(url)))
      return { type: 'continue', headers: Object.keys(extra).length ? headers : undefined };
    const oneHop = {
      kind: 'other',
      mode: 'navigate',
      redirect: 'manual',
      credentials: 'omit',
      cache: 'no-store',
    } as const;
    const response = await network.fetch({ url, method, headers, body, ...oneHop });
    return fulfill(
      response.status,
      response.headers,
      await response.bytes(),
      response.headers['set-cookie']?.split('\n'),
    );
  };
}

/** How the requests of a context leave. */
export interface Egress {
  network: Network;
  gate: Gate;
  /** Chromium runs on this machine, and connects without a proxy. */
  direct: boolean;
}

type OwnTab = Pick<ChromiumTab, 'takeState'>;

/** Decides the requests of one tab: from the journal, or through lp's guards. */
export class Traffic implements Owner {
  /** Why the last navigation of the main frame was refused. Chromium reports only that it was. */
  refusal: LpError | undefined;
  replay: Replay | undefined;
  readonly #network: Network;
  readonly #gate: Gate;
  readonly #tab: OwnTab;
  readonly #host: TabHost;
  readonly #mainFrameId: string;
  readonly #direct: boolean;
  /** Answers for one coming request each, by URL. */
  readonly #planned = new Map<string, Decision>();
  /** The method and URL of each request that never reached the network. */
  readonly #answered: string[] = [];
  #initiator: Promise<Initiator> | undefined;
  #userNavigation = false;
  readonly #session: CDPSession;
  /** The answer to a write that lp handed over. Chromium takes it for a GET's, and would ask the server on a return. */
  #kept: (Visit & { entry?: number }) | undefined;
  #isReturning = false;
  #lastHop: Promise<Initiator> | undefined;
  #fetchedFrom: Initiator | undefined;

  constructor({ network, gate, direct }: Egress, host: TabHost, { session, frameId }: Channel, tab: OwnTab) {
    this.#tab = tab;
    this.#gate = gate;
    this.#host = host;
    this.#direct = direct;
    this.#network = network;
    this.#mainFrameId = frameId;
    this.#session = session;
    session.on('Page.frameStartedNavigating', (event) => {
      if (event.frameId !== frameId) return;
      this.#isReturning = /^(history|reload|restore)/.test(event.navigationType);
      if (this.#isReturning && event.url === 'about:blank') host.wentBackPastStart();
    });
  }

  /** The user is about to navigate. */
  expect({ url, document, replay }: Visit): void {
    this.refusal = undefined;
    this.replay = replay;
    this.#userNavigation = true;
    this.#lastHop = undefined;
    this.#planned.clear();
    this.#plan({ url, document });
  }

  #plan({ url, document }: Visit): void {
    if (!document) return;
    this.#planned.set(withoutFragment(url), fulfill(document.status, document.headers, document.bytes));
    this.#fetchedFrom = { url, isPrivate: document.isPrivate };
  }

  /** The id of the history entry that the tab shows, or is on its way back to. */
  async #entry(): Promise<number | undefined> {
    const history = await onceCommitted(() => this.#session.send('Page.getNavigationHistory'));
    return history?.entries[history.currentIndex]?.id;
  }

  /** The tab has just committed this visit, and is to be given the same again when it comes back to it. */
  async keep({ url, document }: Visit): Promise<void> {
    this.#kept = { url, document, entry: await this.#entry() };
  }

  async #planReturn(url: string): Promise<void> {
    const kept = this.#kept;
    if (kept && this.#isReturning && withoutFragment(kept.url) === url && kept.entry === (await this.#entry()))
      this.#plan(kept);
  }

  committed(url: string): void {
    const known = this.#fetchedFrom;
    // The journal belongs to the document that was replayed, and to no later one.
    if (!this.#userNavigation) this.replay = undefined;
    this.#userNavigation = false;
    this.#fetchedFrom = undefined;
    if (known) this.#initiator = Promise.resolve(known);
    else if (/^(https?|file):/.test(url)) this.#initiator = this.#initiatorAt(url);
  }

  async #initiatorAt(url: string): Promise<Initiator> {
    return { url, isPrivate: await this.#network.isPrivate(url).catch(() => false) };
  }

  /** Only the first hop of the user's navigation is the user's wish. Each later one is the wish of the hop before. */
  #hop(url: string): Promise<Initiator> | undefined {
    const previous = this.#lastHop;
    this.#lastHop = this.#initiatorAt(url);
    return previous;
  }

  loginFor(origin: string): Login | undefined {
    return this.#network.loginFor(origin);
  }

  /** Whether this request was answered by lp. Each one is told once. */
  takeAnswered(method: string, url: string): boolean {
    const index = this.#answered.indexOf(`${method} ${withoutFragment(url)}`);
    if (index >= 0) this.#answered.splice(index, 1);
    return index >= 0;
  }

  readonly decide = async (paused: Paused): Promise<Decision> => {
    if (paused.fromPopup && this.replay?.blocksPopups) return { type: 'fail' };
    const isTop = paused.kind === 'document' && (paused.frameId === this.#mainFrameId || paused.fromPopup);
    const initiator = await (isTop && this.#userNavigation ? this.#hop(paused.url) : this.#initiator);
    const request = {
      ...paused,
      initiator,
      kind: paused.kind === 'document' && !isTop ? 'frame' : paused.kind,
    } as const;
    if (isTop && !paused.fromPopup) await this.#planReturn(paused.url);
    const replayed = paused.fromPopup ? undefined : await this.#fromJournal(request);
    if (replayed) {
      this.#answered.push(`${paused.method} ${paused.url}`);
      return replayed;
    }
    if (!isTop && initiator && this.#network.skips(paused.url, initiator.url)) return { type: 'fail' };
    try {
      const response = await this.#host.intercept(request);
      if (response) return fulfill(response.status, response.headers, await response.bytes());
      return await this.#gate(request);
    } catch (error) {
      if (isTop && !paused.fromPopup) this.refusal = toLpError(error);
      else if (!isTop) this.#host.refused(request, toLpError(error));
      return { type: 'fail' };
    }
  };

  async #fromJournal(request: Paused): Promise<Decision | undefined> {
    const planned = request.method === 'GET' ? this.#planned.get(request.url) : undefined;
    if (planned) {
      this.#planned.delete(request.url);
      return this.#fetchedFrom?.isPrivate && this.#direct && planned.type === 'fulfill' ? relay(planned) : planned;
    }
    const response = await this.replay?.answer(request);
    if (!response) return undefined;
    // An answer that was still on its way at the move has set its cookies since.
    await this.#tab.takeState();
    const final = fulfill(response.status, response.headers, await response.bytes(), visibleCookies(response.headers));
    if (!response.redirected) return final;
    // The journal has only the last hop. A 303 leads there without sending a body again.
    const location = withoutFragment(response.url);
    this.#planned.set(location, final);
    const cors = Object.entries(response.headers).filter(([name]) => name.startsWith('access-control-'));
    return fulfill(303, { ...Object.fromEntries(cors), location }, new Uint8Array());
  }
}
