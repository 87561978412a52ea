// Styles are followed from task to task only where a page listens for transitions and animations.
import { afterTask } from '../../tasks.js';
import { type EventTarget, onListen } from '../events/event-target.js';
import { lazy } from '../idl.js';
import { LISTENERS } from '../slots.js';

const motion = lazy(() => require('./motion.js') as typeof import('./motion.js'));

/** React listens for every type of event on its root. */
const MANY_TYPES = 20;

const added = new Set<EventTarget>();
const catchAlls = new Set<EventTarget>();
let hasActed = false;

/** A framework's catch-all listener counts only from now on, so that a page that is only read needs no styles. */
export function noteAction(): void {
  hasActed = true;
  for (const target of catchAlls) motion().watchMotion(target);
  catchAlls.clear();
}

onListen('transitionend transitionstart transitionrun animationend animationstart', (target) => added.add(target));

afterTask(() => {
  if (added.size === 0) return;
  for (const target of added)
    if (hasActed || (target[LISTENERS]?.size ?? 0) < MANY_TYPES) motion().watchMotion(target);
    else catchAlls.add(target);
  added.clear();
});
