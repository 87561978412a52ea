import type { OpenRequest, Settled } from '@lp/web/engine/contract';
import { READINESS } from '@lp/web/engine/readiness';
import { isVisible } from '@lp/web/read/index';
import { routeOf } from './endless-waits.js';
import { type BusySign, busySigns } from './evidence.js';
import type { Loaded } from './loaded.js';
import { styledSnapshot } from './styles.js';
import type { TabState } from './tab-state.js';

/** The long polls of Socket.IO, SignalR, SockJS, CometD and MessageBus, and those that say what they are. */
const KNOWN_POLL = /transport=polling|long[-_]?poll|\/xhr_streaming|\/cometd\/|\/message-bus\//i;
/** What a stream of events is given, the first time, to bring its opening messages. */
const STREAM_MS = 3000;
/** What a sign is given that may be mere decoration. */
const SPINNER_MS = 5000;

const isStream = ({ url, kind }: OpenRequest): boolean => kind === 'eventsource' || KNOWN_POLL.test(url);

/** One wait for a document whose engine has settled. It goes on for as long as the page itself is waiting. */
export class Patience {
  readonly loaded: Loaded;
  readonly #state: TabState;
  /** When each route and sign was first found to be holding the page up. */
  readonly #since = new Map<string, number>();
  /** The signs that are being waited for. */
  #signs: BusySign[] = [];

  constructor(loaded: Loaded, state: TabState) {
    this.loaded = loaded;
    this.#state = state;
  }

  /** What is still worth waiting for, if anything. */
  async awaited({ openRequests, hasTimer, isAtWork }: Settled): Promise<string | undefined> {
    const { endlessWaits } = this.#state.context;
    const open = openRequests.filter(({ url }) => !endlessWaits.isLongPoll(url));
    const request = open.find((each) => this.#mayAnswer(each));
    if (request) return request.url;

    const slow = open.find((each) => !isStream(each));
    const signs = slow || hasTimer || this.#signs.length ? await this.#visibleSigns() : [];
    // A page that says that it is loading is not idling on a long poll.
    if (slow && signs.some(({ isExplicit }) => isExplicit)) return slow.url;
    for (const { url } of open) endlessWaits.neverAnswered(url);

    const sign = this.#awaitedSign(signs, Boolean(hasTimer));
    if (sign) return `${sign.name} to go away`;

    if (slow)
      this.#state.warn('long_poll', `${slow.url} did not answer, so lp takes it for a long poll and reads past it.`);
    else if (isAtWork || this.#signs.length)
      this.#state.warn('never_idle', 'The page never came to rest, so it was read as it was.');
    return undefined;
  }

  /** Only a timer can take a sign away, now that no request is left. */
  #awaitedSign(signs: BusySign[], hasTimer: boolean): BusySign | undefined {
    const { endlessWaits } = this.#state.context;
    const keyOf = ({ name }: BusySign): string => `${new URL(this.loaded.document.url).origin} ${name}`;
    for (const sign of this.#signs)
      if (!signs.some(({ name }) => name === sign.name)) endlessWaits.waitedFor(keyOf(sign), { wentAway: true });
    this.#signs = hasTimer ? signs.filter((sign) => !endlessWaits.isStanding(keyOf(sign))) : [];
    const awaited = this.#signs.filter(
      (sign) => this.#waited(sign.name) < (sign.isExplicit ? READINESS.patienceMs : SPINNER_MS),
    );
    if (awaited.length === 0) for (const sign of this.#signs) endlessWaits.waitedFor(keyOf(sign), { wentAway: false });
    return awaited[0];
  }

  #waited(key: string): number {
    if (!this.#since.has(key)) this.#since.set(key, Date.now());
    return Date.now() - (this.#since.get(key) as number);
  }

  #mayAnswer(request: OpenRequest): boolean {
    if (request.kind === 'stylesheet') return true;
    return this.#waited(routeOf(request.url)) < (isStream(request) ? STREAM_MS : READINESS.patienceMs);
  }

  /** Most pages have no sign at all, and so are spared their stylesheets. */
  async #visibleSigns(): Promise<BusySign[]> {
    if (busySigns((await this.loaded.document.snapshot()).root).length === 0) return [];
    const { root } = await styledSnapshot(this.loaded, this.#state);
    return busySigns(root).filter(({ element }) => isVisible(element));
  }
}
