import type { DocumentSource } from '@lp/web/engine/contract';
import { templateOf } from './template.js';

/** After this many pages of a template in a row have moved while they loaded, the next ones start on Chromium. */
const MOVES = 3;
/** One in so many of those tries `dom` again. */
const RETRY_EVERY = 20;
const KEPT_TEMPLATES = 1000;

interface Run {
  reason: string;
  moves: number;
  skipped: number;
}

/** Which templates keep moving to Chromium. The cheapest move is the one that is not made. */
export class Movers {
  readonly #runs = new Map<string, Run>();

  moved(source: DocumentSource, reason: string): void {
    const template = templateOf(source);
    const { moves = 0, skipped = 0 } = this.#runs.get(template) ?? {};
    if (this.#runs.size >= KEPT_TEMPLATES) this.#runs.clear();
    this.#runs.set(template, { reason, moves: moves + 1, skipped });
  }

  /** A page came to rest on `dom`. */
  stayed(source: DocumentSource): void {
    if (this.#runs.size > 0) this.#runs.delete(templateOf(source));
  }

  /** Why this page should start on Chromium, if it should. */
  reasonFor(source: DocumentSource): string | undefined {
    const run = this.#runs.size > 0 ? this.#runs.get(templateOf(source)) : undefined;
    if (!run || run.moves < MOVES || ++run.skipped % RETRY_EVERY === 0) return undefined;
    return `on pages like it, ${run.reason}`;
  }
}
