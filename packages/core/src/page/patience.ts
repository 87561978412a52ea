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

const isStream = ({ url, kind }: OpenRequest): boolean => kind === 'eventsource' || KNOWN_POLL.test(url);

/** One wait for a document whose engine has settled. It goes on for as long as the page itself is waiting. */
export class Patience {
  readonly loaded: Loaded;
  readonly #state: TabState;
  /** When each route and sign was first found to be holding the page up. */
  readonly #since = new Map<string, number>();
  #signs: string[] = [];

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

    const names = signs.map(({ name }) => `${name} on ${new URL(this.loaded.document.url).origin}`);
    for (const name of this.#signs) if (!names.includes(name)) endlessWaits.waitedFor(name, { wentAway: true });
    this.#signs = hasTimer ? names.filter((name) => !endlessWaits.isStanding(name)) : [];
    const sign = this.#signs.find((name) => this.#waited(name) < READINESS.patienceMs);
    if (sign) return `${sign} to go away`;
    for (const name of this.#signs) endlessWaits.waitedFor(name, { wentAway: false });

    if (slow)
      this.#state.warn('long_poll', `${slow.url} did not answer, so lp takes it for a long poll and reads past it.`);
    else if (isAtWork || this.#signs.length)
      this.#state.warn('never_idle', 'The page never came to rest, so it was read as it was.');
    return undefined;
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
