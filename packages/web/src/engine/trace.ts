// What a page's scripts took from the clock and from chance. A page that is given the same again does the same again.

/** Timers with a shorter delay are a way to yield. They run by themselves in a replay. */
export const TRACED_TIMER_MS = 20;

/** `Date`, `Math.random`, `crypto.randomUUID`, and `crypto.getRandomValues` for each length, with bytes as characters. */
export type DrawSource = 'clock' | 'random' | 'uuid' | `bytes ${number}`;

/** The values that each source gave, in order. */
export type Draws = Partial<Record<DrawSource, (number | string)[]>>;

/** One task of one document. */
export interface Trace {
  /** Absent for the top document. */
  frame?: { number: number; url: string };
  /** The delay of the timer that the task was. */
  timer?: number;
  draws: Draws;
}
