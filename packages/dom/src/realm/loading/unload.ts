// The events of a document that is being left.
import { call } from '../bridge.js';
import { asBrowser, dispatch, fire } from '../dom/events/dispatch.js';
import { Event } from '../dom/events/event.js';
import { listensFor, windowTarget } from '../dom/events/event-target.js';
import { pageDocument } from '../dom/nodes/document.js';

export const user = { hasActed: false };

let isLeaving = false;
let wasWarned = false;

/** Fires `beforeunload`. Chromium lets a page object only once the user has acted on it. */
export function mayLeave(): boolean {
  if (isLeaving) return false;
  if (!listensFor(windowTarget, 'beforeunload')) return true;
  const event = new Event('beforeunload', { cancelable: true });
  Object.defineProperty(event, 'returnValue', { value: '', writable: true });
  isLeaving = wasWarned = true;
  const objects = !dispatch(window, event) || `${event.returnValue}` !== '';
  isLeaving = false;
  return !objects || !user.hasActed || call('dialog', 'beforeunload', '', '') !== undefined;
}

export function leave(): void {
  asBrowser(() => {
    if (!wasWarned) mayLeave();
    isLeaving = true;
    dispatch(window, Object.assign(new Event('pagehide'), { persisted: false }), pageDocument);
    Object.defineProperties(pageDocument, { hidden: { value: true }, visibilityState: { value: 'hidden' } });
    fire(pageDocument, 'visibilitychange', { bubbles: true });
    dispatch(window, new Event('unload'), pageDocument);
  });
}
