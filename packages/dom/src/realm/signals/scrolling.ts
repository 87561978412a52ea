// Scroll positions. They are exactly zero until something scrolls; after that, how far it really went needs layout.
import { fire, inTask } from '../dom/events/dispatch.js';
import { listensFor, windowTarget } from '../dom/events/event-target.js';
import { pageDocument } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { signal } from '../report.js';
import { doubt, guess, WATCH } from './guesses.js';
import { scrolled } from './index.js';
import { LAYOUT } from './layout.js';
import { isObserving } from './observers.js';

export type ScrollArguments = [left?: number | { left?: number; top?: number }, top?: number];

const keyOf = (element: Element | undefined) =>
  !element || element === pageDocument.scrollingElement ? pageDocument : element;

export function scrollPosition(element: Element | undefined, axis: 0 | 1): number {
  const position = scrolled.get(keyOf(element))?.[axis] ?? 0;
  return position === 0 ? 0 : guess(LAYOUT, position, { isMinor: true });
}

const listeners = (target: object) =>
  [target as Element, ...(target === pageDocument ? [windowTarget] : [])].some((one) => listensFor(one, 'scroll'));

export function scrollTo(element: Element | undefined, [first, second]: ScrollArguments, isRelative = false): void {
  const target = keyOf(element);
  const before = scrolled.get(target) ?? [0, 0];
  const wanted = typeof first === 'object' ? [first?.left, first?.top] : [first, second];
  const now = before.map((old, axis) =>
    wanted[axis] === undefined ? old : Math.max(0, (Number(wanted[axis]) || 0) + (isRelative ? old : 0)),
  );
  if (now.every((position, axis) => position === before[axis])) return;
  scrolled.set(target, now);
  if (listeners(target))
    inTask(() => {
      doubt(LAYOUT, WATCH.numbers);
      fire(target, 'scroll', { bubbles: target === pageDocument });
    });
}

/** What a page shows after the user scrolls, such as more rows, depends on where things are. */
export function scrolledByUser(element: Element | undefined, left: number, top: number): void {
  if (isObserving() || listeners(keyOf(element)) || listeners(pageDocument))
    signal('certain', 'the page reacts to scrolling');
  else scrollTo(element, [left, top]);
}
