import { LpError } from '@lp/base/errors';
import { deferred } from '@lp/base/time';
import type { NetRequest } from '@lp/net/types';

/** Two writes to one route that share this much of their words differ only in a nonce or a measurement. */
const ALIKE = 0.5;
const SAME = 2;
const COMPARED_LENGTH = 100_000;

interface Described {
  /** Method and path, with segments that look generated left out. */
  route: string;
  text: string;
  words: Set<string>;
}

function describe({ method, url, body }: NetRequest): Described {
  const { origin, pathname, search } = new URL(url);
  const content = new TextDecoder().decode(body).replace(/-+WebKitFormBoundary\w+/g, '');
  const text = `${pathname}${search} ${content}`;
  const route = `${method} ${origin}${pathname.replace(/[^/]{6,}/g, (part) => (/\d/.test(part) ? '*' : part))}`;
  return { route, text, words: new Set(text.slice(0, COMPARED_LENGTH).match(/[\p{L}\p{N}]+/gu)) };
}

/** From 0 to 1, or `SAME`. */
function likeness(a: Described, b: Described): number {
  if (a.route !== b.route) return 0;
  if (a.text === b.text) return SAME;
  const shared = [...a.words].filter((word) => b.words.has(word)).length;
  return shared / (a.words.size + b.words.size - shared || 1);
}

interface Sent<Exchange> extends Described {
  exchange: Exchange;
  /** How alike the request was that it answered. */
  matched?: number;
}

/** Pairs the writes of a rebuilt page with those that the server has had, so that none reaches it twice. */
export class WriteLedger<Exchange extends { request: NetRequest }> {
  readonly #sent: Sent<Exchange>[];
  /** Resolves when all are matched, or when the rest are not going to be. */
  readonly #decided = deferred();
  readonly #heldBack: Described[];
  #stage: 'replaying' | 'resumed' | 'acted on' = 'replaying';

  constructor(writes: Exchange[], heldBack: NetRequest[]) {
    this.#heldBack = heldBack.map(describe);
    this.#sent = writes.map((exchange) => ({ exchange, ...describe(exchange.request) }));
    if (writes.length === 0) this.#decided.resolve();
  }

  get #unmatched(): Sent<Exchange>[] {
    return this.#sent.filter(({ matched }) => matched === undefined);
  }

  get isMatched(): boolean {
    return this.#unmatched.length === 0;
  }

  /** The journal has been played, and the page goes on to things that it had not done yet. */
  resume(): void {
    this.#stage = 'resumed';
  }

  /** The writes that are unmatched now are not going to be matched soon. */
  caughtUp(): void {
    this.#decided.resolve();
  }

  /** The caller's next action makes new writes, which may well be like earlier ones. */
  acted(): void {
    this.#stage = 'acted on';
  }

  /** The journaled write that this one stands for. Of equals it is the earliest. */
  match(request: NetRequest): Exchange | undefined {
    if (this.#stage === 'acted on') return undefined;
    const asked = describe(request);
    const [nearest] = this.#unmatched
      .map((write) => ({ write, score: likeness(write, asked) }))
      .sort((a, b) => b.score - a.score);
    if (!nearest || nearest.score < ALIKE) return undefined;
    nearest.write.matched = nearest.score;
    if (this.isMatched) this.#decided.resolve();
    return nearest.write.exchange;
  }

  /** The journaled write that one with no match might repeat. */
  #twinOf(asked: Described, { isPartOfReplay }: { isPartOfReplay: boolean }): Sent<Exchange> | undefined {
    if (this.#stage === 'acted on') return this.#unmatched.find((write) => likeness(write, asked) >= ALIKE);
    // While a journaled write is unmatched no other leaves, since it may be that write in another form.
    if (!this.isMatched) return this.#unmatched[0];
    const held = this.#heldBack.findIndex((write) => likeness(write, asked) >= ALIKE);
    const isOneTooMany = isPartOfReplay && held < 0;
    if (held >= 0) this.#heldBack.splice(held, 1);
    return this.#sent.find((write) => {
      const [score, matched = 0] = [likeness(write, asked), write.matched];
      // One that fits better than the request that took the answer is the real one.
      return score > matched || (isOneTooMany && score >= (matched === SAME ? SAME : ALIKE));
    });
  }

  /** Resolves when a write with no match may leave. */
  async admit(request: NetRequest): Promise<void> {
    const isPartOfReplay = this.#stage === 'replaying';
    await this.#decided.promise;
    const twin = this.#twinOf(describe(request), { isPartOfReplay });
    if (!twin) return;
    const { method, url } = twin.exchange.request;
    throw new LpError(
      'write_not_repeated',
      `The page moved to another engine, and then asked for ${request.method} ${request.url}. That might repeat its earlier ${method} ${url}, so lp stopped it.`,
      { hint: 'Check what the site has recorded, and run this flow with --engine browser.', url: request.url },
    );
  }
}
