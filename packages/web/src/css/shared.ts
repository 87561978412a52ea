// What the pages of a process share besides their sheets: each distinct cascade and style, and where it applies.
import { forgetCachedTexts } from './bounded-cache.js';

/** Places, cascades and styles together. Each takes about a kilobyte. */
const MOST_SHARED = 60_000;

let results = new WeakMap<object, unknown>();
let size = 0;

/** The same result for the same key, until too much has been shared. A page keeps what it already holds. */
export function shared<Result>(key: object, make: () => Result): Result {
  if (!results.has(key)) results.set(key, make());
  return results.get(key) as Result;
}

/** Counts something that has been added to a shared result. */
export function countShared(): void {
  if (++size < MOST_SHARED) return;
  results = new WeakMap();
  size = 0;
}

/** Drops all that has been kept of the pages so far. */
export function forgetSharedStyles(): void {
  results = new WeakMap();
  size = 0;
  forgetCachedTexts();
}
