// The part of HTML's "update the rendering" that needs layout: scroll events, observers and hovering. It runs in the
// frame after a change, and only while the page listens or observes.
import { ask } from '../bridge.js';
import { asBrowser, fire } from '../dom/events/dispatch.js';
import { pageDocument } from '../dom/nodes/document.js';
import { nodesAt } from '../dom/nodes/wrappers.js';
import { NUMBER } from '../dom/slots.js';
import { afterTask, queueTask, schedule } from '../tasks.js';
import { nextFrameTime } from '../window/timers.js';
import { measure } from './measure.js';

/** Puts the step after the frame's animation callbacks. */
const AFTER_CALLBACKS_MS = 0.01;

const STEP_ORDER = ['resize', 'intersection', 'hover'] as const;

/** What has to look at the layout after each change. */
export const renderingSteps = new Map<(typeof STEP_ORDER)[number], () => void>();

let listensToScrolling = false;
let isRequested = false;
let seenVersion = -1;

const versionNow = () => ask('geometryVersion', pageDocument[NUMBER]);

function fireScrollEvents(): void {
  if (!ask('mayHaveScrolled', pageDocument[NUMBER])) return;
  const targets = nodesAt(measure('takeScrolled', pageDocument[NUMBER]));
  for (const type of ['scroll', 'scrollend'])
    for (const target of targets) fire(target, type, { bubbles: target === pageDocument });
}

function render(): void {
  isRequested = false;
  seenVersion = versionNow();
  asBrowser(() => {
    fireScrollEvents();
    for (const kind of STEP_ORDER) renderingSteps.get(kind)?.();
  });
}

export function requestRendering(): void {
  if (!isRequested) schedule(render, nextFrameTime() + AFTER_CALLBACKS_MS, 'frame');
  isRequested = true;
}

/** Calls back at once, unless the page has yet to hear that something scrolled. */
export function afterScrolling(callback: () => void): void {
  const isHeard = listensToScrolling || renderingSteps.has('intersection');
  if (!isHeard || !ask('mayHaveScrolled', pageDocument[NUMBER])) {
    callback();
    return;
  }
  requestRendering();
  schedule(() => queueTask(callback), nextFrameTime() + 2 * AFTER_CALLBACKS_MS, 'frame');
}

export function listenToScrolling(): void {
  // What scrolled before anything listened is past.
  if (!listensToScrolling) ask('forgetScrolled', pageDocument[NUMBER]);
  listensToScrolling = true;
}

afterTask(() => {
  if (isRequested) return;
  const hasChanged = renderingSteps.size > 0 && versionNow() !== seenVersion;
  if (hasChanged || (listensToScrolling && ask('mayHaveScrolled', pageDocument[NUMBER]))) requestRendering();
});
