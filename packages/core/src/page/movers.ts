import { type Deferred, deferred, within } from '@lp/base/time';
import type { DocumentSource } from '@lp/web/engine/contract';
import { templateOf } from './template.js';

/** After this many pages of a template in a row have moved while they loaded, the next ones start on Chromium. */
const MOVES = 3;
/** One in so many of those tries `dom` again. */
const RETRY_EVERY = 20;
const KEPT_TEMPLATES = 1000;
/** So many of a site's first pages go ahead. The others wait for what becomes of them, for this long at most. */
const SCOUTS = 4;
const SCOUTING_MS = 3000;

interface Run {
  reason: string;
  moves: number;
  skipped: number;
}

/** Which templates keep moving to Chromium. The cheapest move is the one that is not made. */
export class Movers {
  readonly #runs = new Map<string, Run>();

  /** By origin. */
  readonly #scouting = new Map<string, { pages: number; isOver: Deferred<void> }>();

  /** Keeps a crowd of a site's first pages from all running on `dom` only to move. */
  async awaitScouts({ url }: DocumentSource): Promise<void> {
    const { origin } = new URL(url);
    const scouting = this.#scouting.get(origin) ?? { pages: 0, isOver: deferred() };
    if (this.#scouting.size >= KEPT_TEMPLATES) this.#scouting.clear();
    this.#scouting.set(origin, scouting);
    if (++scouting.pages <= SCOUTS) return;
    await within(SCOUTING_MS, scouting.isOver.promise);
    scouting.isOver.resolve();
  }

  #endScouting({ url }: DocumentSource): void {
    this.#scouting.get(new URL(url).origin)?.isOver.resolve();
  }

  moved(source: DocumentSource, reason: string): void {
    const template = templateOf(source);
    const { moves = 0, skipped = 0 } = this.#runs.get(template) ?? {};
    if (this.#runs.size >= KEPT_TEMPLATES) this.#runs.clear();
    this.#runs.set(template, { reason, moves: moves + 1, skipped });
    if (moves + 1 >= MOVES) this.#endScouting(source);
  }

  /** A page came to rest on `dom`. */
  stayed(source: DocumentSource): void {
    this.#endScouting(source);
    if (this.#runs.size > 0) this.#runs.delete(templateOf(source));
  }

  /** Why this page should start on Chromium, if it should. */
  reasonFor(source: DocumentSource): string | undefined {
    const run = this.#runs.size > 0 ? this.#runs.get(templateOf(source)) : undefined;
    if (!run || run.moves < MOVES || ++run.skipped % RETRY_EVERY === 0) return undefined;
    return `on pages like it, ${run.reason}`;
  }
}
