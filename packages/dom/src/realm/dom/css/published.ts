// The kernel hears of a script's edits to stylesheets when styles are needed, or the task ends: CSS-in-JS makes thousands.
import { ask } from '../../bridge.js';
import { afterTask } from '../../tasks.js';

/** Each tells the kernel of one sheet or one list of adopted sheets. */
export const unpublished = new Set<() => void>();

export function publishSheets(): void {
  if (unpublished.size === 0) return;
  for (const publish of unpublished) publish();
  unpublished.clear();
}

afterTask(publishSheets);

/** `ask`, for whatever depends on styles. */
export const askStyled = ((name: never, a: never, b: never, c: never, d: never) => {
  publishSheets();
  return (ask as (...args: unknown[]) => unknown)(name, a, b, c, d);
}) as typeof ask;
