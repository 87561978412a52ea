const KEPT = 10_000;

/** A poll differs from the last by a time, a cursor or a session id. */
const pollOf = (url: string): string => url.replace(/[\w-]{6,}/g, (word) => (/\d/.test(word) ? '*' : word));

/** The requests that one line of a page's code might make. */
export const routeOf = (url: string): string => url.replace(/[?#].*/, '').replace(/(?<=[^/]\/)[\w-]*\d[\w-]*/g, '*');

/** What a browser has waited for in vain, so that a site's long polls and standing spinners cost one wait. */
export class EndlessWaits {
  /** By route, the polls that never answered. */
  readonly #polls = new Map<string, Set<string>>();
  /** For each sign of being busy, whether it has ever gone away. */
  readonly #signs = new Map<string, boolean>();

  /** One request that hangs says little about its route. Two different ones do. */
  isLongPoll(url: string): boolean {
    const polls = this.#polls.get(routeOf(url));
    return polls !== undefined && (polls.size > 1 || polls.has(pollOf(url)));
  }

  neverAnswered(url: string): void {
    const route = routeOf(url);
    if (this.#polls.size >= KEPT) this.#polls.clear();
    this.#polls.set(route, (this.#polls.get(route) ?? new Set<string>()).add(pollOf(url)));
  }

  isStanding(sign: string): boolean {
    return this.#signs.get(sign) === false;
  }

  waitedFor(sign: string, { wentAway }: { wentAway: boolean }): void {
    if (this.#signs.size >= KEPT) this.#signs.clear();
    if (!this.#signs.get(sign)) this.#signs.set(sign, wentAway);
  }
}
