// The DOM standard's dispatch: capture and bubbling through shadow trees, retargeting, and activation.

import { reportError } from '../../report.js';
import { checkpoint, queueTask } from '../../tasks.js';
import type { Node } from '../nodes/node.js';
import { steps } from '../nodes/reactions.js';
import { assignedSlotOf, isShadowIncludingAncestor, rootOf } from '../nodes/walk.js';
import { ATTRS, DOCUMENT, HOST, LISTENERS, PARENT, STATE, TYPE } from '../slots.js';
import { Event, type EventInit } from './event.js';
import { type EventTarget, type Listener, removeListener } from './event-target.js';
import { eventType } from './event-types.js';
import { adoptHandlerAttribute, runHandler } from './handlers.js';

let isStackEmpty = false;
let currentEvent: Event | undefined;

/** The value of `window.event`. */
export const eventInFlight = (): Event | undefined => currentEvent;

/** Whether what is happening was begun by the user, with no script below it. */
export const isUsersDoing = (): boolean => isStackEmpty;

/** Runs `work` as the browser itself would: with no script below it, so that microtasks run after each listener. */
export function asBrowser<Result>(work: () => Result): Result {
  const before = isStackEmpty;
  isStackEmpty = true;
  try {
    return work();
  } finally {
    isStackEmpty = before;
  }
}

export const inTask = (work: () => void): void => queueTask(() => asBrowser(work));

/** Calls the page's code, and reports what it throws. */
export function callPage(callback: () => void): void {
  const wasEmpty = isStackEmpty;
  isStackEmpty = false;
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
  if (wasEmpty) checkpoint();
  isStackEmpty = wasEmpty;
}

function call(target: EventTarget, listener: Listener, event: Event): void {
  const { callback } = listener;
  if (listener.isHandler) runHandler(target, listener, event);
  else if (typeof callback === 'function') callback.call(target, event);
  else if (typeof callback === 'object') callback?.handleEvent?.(event);
}

function invoke(target: EventTarget, event: Event, capture: boolean): void {
  const state = event[STATE];
  if (!capture && ATTRS in target) adoptHandlerAttribute(target, state.type);
  const listeners = target[LISTENERS]?.get(state.type);
  if (!listeners) return;
  state.currentTarget = target;
  for (const listener of listeners) {
    if (listener.capture !== capture || listener.removed) continue;
    if (listener.once) removeListener(target, state.type, listener);
    state.passive = !!listener.passive;
    const outer = currentEvent;
    currentEvent = event;
    callPage(() => call(target, listener, event));
    currentEvent = outer;
    state.passive = false;
    if (state.stoppedAtOnce) return;
  }
}

/** `target` as it looks from `viewer`: its nearest host whose tree is not hidden from there. */
export function retarget<Target extends EventTarget | null>(target: Target, viewer: EventTarget): Target {
  let node = target as Node | null;
  while (node?.[TYPE]) {
    const root = rootOf(node);
    if (!root[HOST] || (TYPE in viewer && isShadowIncludingAncestor(root, viewer as Node))) break;
    node = root[HOST];
  }
  return node as Target;
}

function pathOf(target: EventTarget, { [STATE]: state }: Event): { path: EventTarget[]; crossesShadow: boolean } {
  const path = [target];
  let crossesShadow = false;
  for (let node = target as Node; node[TYPE]; ) {
    let parent: EventTarget | null | undefined = assignedSlotOf(node) ?? node[PARENT];
    if (node[HOST]) {
      crossesShadow = true;
      if (state.composed || rootOf(target as Node) !== node) parent = node[HOST];
    } else if (node[TYPE] === DOCUMENT && state.type !== 'load')
      parent = (node as Node & { defaultView: EventTarget | null }).defaultView;
    if (!parent) break;
    path.push(parent);
    if (!(TYPE in parent)) break;
    node = parent as Node;
  }
  return { path, crossesShadow };
}

/** `shownTarget` stands in for the target, as the document does in the window's `load` event. */
export function dispatchEvent(target: EventTarget, event: Event, shownTarget = target): boolean {
  const state = event[STATE];
  const { path, crossesShadow } = pathOf(target, event);
  const related = state.members.relatedTarget as EventTarget | null | undefined;
  const visit = (current: EventTarget, capture: boolean) => {
    const seen = crossesShadow ? retarget(target, current) : target;
    if (related) {
      state.members.relatedTarget = retarget(related, current);
      if (state.members.relatedTarget === seen && related !== target) return;
    }
    if (state.stopped || (seen !== current && !capture && !state.bubbles)) return;
    state.target = seen === target ? shownTarget : seen;
    state.phase = seen === current ? 2 : capture ? 1 : 3;
    invoke(current, event, capture);
  };

  state.path = path;
  state.target = shownTarget;
  for (let index = path.length - 1; index >= 0; index--) visit(path[index] as EventTarget, true);
  for (const current of path) visit(current, false);
  state.target = crossesShadow ? retarget(target, path[path.length - 1] as EventTarget) : shownTarget;
  state.currentTarget = null;
  state.path = [];
  state.phase = 0;
  state.stopped = state.stoppedAtOnce = false;
  return !state.cancelled;
}

/** Also does what a click does, if the event is one. */
export function dispatchAny(target: EventTarget, event: Event): boolean {
  const { type, members, bubbles } = event[STATE];
  if (type !== 'click' || !('button' in members) || !(ATTRS in target)) return dispatchEvent(target, event);
  const how = { bubbles, isSynthetic: true, inNewTab: !!(members.ctrlKey || members.metaKey || members.shiftKey) };
  return steps().perform('pageClick', target as unknown as Node, how, () => dispatchEvent(target, event));
}

/** Dispatches an event of the browser's own, and says whether no listener cancelled it. */
export function dispatch(target: object, event: object, shownTarget?: object): boolean {
  (event as Event)[STATE].trusted = true;
  return dispatchEvent(target as EventTarget, event as Event, shownTarget as EventTarget | undefined);
}

/** `kind` names a subclass of Event. */
export const fire = (target: object, type: string, init?: EventInit, kind?: string): boolean =>
  dispatch(target, new (kind ? eventType(kind) : Event)(type, init));
