// Notes which elements a task restyles, as far as a page that listens for transitions needs that.
import { afterTask } from '../../tasks.js';
import { type EventTarget, onListen } from '../events/event-target.js';
import { lazy } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { attr, isElement } from '../nodes/walk.js';
import { CONNECTED, LISTENERS } from '../slots.js';
import type { Restyled } from './transitions.js';

const transitions = lazy(() => require('./transitions.js') as typeof import('./transitions.js'));

/** React listens for every type of event on its root. */
const MANY_TYPES = 20;
const MOST_RESTYLED = 200;

const restyled: Restyled = new Map();
const targets = new Set<EventTarget>();
let [hasNewListener, hasActed] = [false, false];

/** Call it before an attribute changes. */
export function noteRestyle(element: Element, name: string): void {
  if (restyled.size >= MOST_RESTYLED || !element[CONNECTED]) return;
  const before = restyled.get(element) ?? new Map();
  if (!before.has(name)) restyled.set(element, before.set(name, attr(element, name)));
}

/** A framework's catch-all listener counts only from now on, so that a page that is only read needs no styles. */
export function noteAction(): void {
  hasActed = true;
}

onListen('transitionend animationend', (target) => {
  targets.add(target);
  hasNewListener = true;
});

afterTask(() => {
  if (targets.size > 0 && (restyled.size > 0 || hasNewListener)) {
    for (const target of targets)
      if (isElement(target as Element) && !(target as Element)[CONNECTED]) targets.delete(target);
    const heeded = [...targets].filter(
      (target) => hasActed || (target[LISTENERS]?.size ?? 0) < MANY_TYPES,
    ) as Element[];
    if (heeded.length > 0) transitions().startTransitions(restyled, heeded.filter(isElement));
  }
  hasNewListener = false;
  if (restyled.size > 0) restyled.clear();
});
