import { LpError } from '@lp/base/errors';
import { isWrite, type NetRequest, type NetResponse } from '@lp/net/types';
import { withoutFragment } from '@lp/net/url';
import type { Replay } from '../engines/browser/types.js';
import type { Journal, Read, Write } from './journal.js';
import { stored } from './tape.js';

/** Two writes that share this much of their words differ only in a nonce or a time. */
const ALIKE = 0.5;

interface Described {
  /** Method and path, with segments that look generated left out: a page may put a new id there each time. */
  route: string;
  text: string;
  words: Set<string>;
}

function describe({ method, url, body }: NetRequest): Described {
  const { origin, pathname, search } = new URL(url);
  const text = `${pathname}${search} ${new TextDecoder().decode(body)}`;
  const route = `${method} ${origin}${pathname.replace(/[^/]{6,}/g, (part) => (/\d/.test(part) ? '*' : part))}`;
  return { route, text, words: new Set(text.slice(0, 100_000).match(/[\p{L}\p{N}]+/gu)) };
}

/** From 0 to 1, and 2 when the two are the same. */
function likeness(a: Described, b: Described): number {
  if (a.text === b.text) return 2;
  const shared = [...a.words].filter((word) => b.words.has(word)).length;
  return shared / (a.words.size + b.words.size - shared || 1);
}

interface Candidate extends Write, Described {
  /** How alike the request that it answered was. */
  used?: number;
}

/** Answers a rebuilt page's requests from its journal, so that no write reaches the server twice. */
export class JournalReplay implements Replay {
  /** True until the rebuilt page has caught up. What the page does until then, it has done before. */
  catchingUp = true;
  /** Set when a write was stopped because it might have been a repeat. */
  refusal: LpError | undefined;
  readonly #openedPopup: boolean;
  #reads: Read[];
  readonly #writes: Candidate[];

  constructor(journal: Journal) {
    this.#openedPopup = journal.openedPopup;
    this.#reads = [...journal.reads];
    this.#writes = journal.writes.map((write) => ({ ...write, ...describe(write.request) }));
  }

  get blocksPopups(): boolean {
    return this.catchingUp && this.#openedPopup;
  }

  /** From here on the page's requests are new, but for writes that it made late the first time too. */
  caughtUp(): void {
    this.catchingUp = false;
    this.#reads = [];
  }

  /** The caller's next action may well send what an earlier one did. */
  forget(): void {
    this.#writes.length = 0;
  }

  answer(request: NetRequest): Promise<NetResponse> | undefined {
    if (isWrite(request.method)) return this.#answerWrite(request);
    if ((request.method ?? 'GET') !== 'GET') return undefined;
    const index = this.#reads.findIndex(({ url }) => withoutFragment(url) === withoutFragment(request.url));
    const [read] = index < 0 ? [] : this.#reads.splice(index, 1);
    return read && Promise.resolve(stored(read.response, read.body));
  }

  #answerWrite(request: NetRequest): Promise<NetResponse> | undefined {
    const asked = describe(request);
    const onRoute = this.#writes.filter(({ route }) => route === asked.route);
    // The sort is stable, so the earliest of equals wins, and writes that were sent come before those held back.
    const [nearest] = onRoute
      .filter(({ used }) => used === undefined)
      .map((write) => ({ write, score: likeness(write, asked) }))
      .sort((a, b) => b.score - a.score);
    if (nearest && (this.catchingUp || nearest.score >= ALIKE)) {
      nearest.write.used = nearest.score;
      return nearest.write.response;
    }
    if (!this.catchingUp) return undefined;
    const sent = onRoute.filter(({ response }) => response);
    const isUnmatched = this.#writes.some(({ response, used }) => response && used === undefined);
    const mayRepeat = isUnmatched || sent.some((write) => (write.used ?? 0) < ALIKE || likeness(write, asked) >= ALIKE);
    if (!mayRepeat) return undefined;
    const error = new LpError(
      'write_not_repeated',
      `While the page moved to another engine, it asked for ${request.method} ${request.url} once more than before. That might repeat a write, so lp stopped it.`,
      { hint: 'Check what the site has recorded, and run this flow with --engine browser.', url: request.url },
    );
    if (request.kind !== 'beacon') this.refusal ??= error;
    return Promise.reject(error);
  }
}
