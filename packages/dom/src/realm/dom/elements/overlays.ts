// What opens and closes: details, dialogs and popovers.

import { ask } from '../../bridge.js';
import { fire, inTask } from '../events/dispatch.js';
import { type Activation, addListener, windowTarget } from '../events/event-target.js';
import { domError } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import { pageDocument } from '../nodes/document.js';
import type { Element } from '../nodes/element.js';
import { onElement } from '../nodes/hooks.js';
import { settle } from '../nodes/reactions.js';
import {
  attr,
  closest,
  elementById,
  hasAttr,
  isShadowIncludingAncestor,
  listOf,
  parentElementOf,
  rootOf,
  tagOf,
} from '../nodes/walk.js';
import { CONNECTED, NUMBER, OWNER, PARENT, STATE, TOP_LAYER } from '../slots.js';
import { behaviour } from './behaviour.js';
import { focusing } from './html-element.js';
import { fragmentTarget, isOpeningSummary } from './states.js';

const states = (isOpen: boolean) => ({ oldState: isOpen ? 'closed' : 'open', newState: isOpen ? 'open' : 'closed' });
const toggling = new Map<Element, ReturnType<typeof states>>();

/** Changes that follow each other before the event fires are told as one. */
function queueToggle(element: Element, isOpen: boolean): void {
  const waiting = toggling.get(element);
  toggling.set(element, { ...states(isOpen), ...(waiting && { oldState: waiting.oldState }) });
  if (waiting) return;
  inTask(() => {
    const init = toggling.get(element);
    toggling.delete(element);
    fire(element, 'toggle', init, 'ToggleEvent');
  });
}

export const details = behaviour();

onElement('details', {
  connected: (element) => hasAttr(element, 'open') && queueToggle(element, true),
  attribute(element, name, value, old) {
    if (name !== 'open' || (value === null) === (old === null)) return;
    queueToggle(element, value !== null);
    const group = attr(element, 'name');
    if (value === null || !group) return;
    for (const other of listOf(rootOf(element), 'name', group))
      if (other !== element && tagOf(other) === 'details') setAttr(other, 'open', null);
  },
});

/** Going to a fragment opens the `details` around it. */
function revealFragment(): void {
  for (let inner = fragmentTarget(pageDocument); inner; inner = parentElementOf(inner))
    if (tagOf(inner[PARENT]) === 'details' && !isOpeningSummary(inner)) setAttr(inner[PARENT] as Element, 'open', '');
}
for (const type of ['DOMContentLoaded', 'hashchange'])
  addListener(windowTarget, type, { callback: revealFragment, capture: true });

export function activateSummary(summary: Element): Activation | undefined {
  const parent = summary[PARENT] as Element;
  return isOpeningSummary(summary)
    ? (allowed) => allowed && setAttr(parent, 'open', hasAttr(parent, 'open') ? null : '')
    : undefined;
}

/** Modal dialogs and popovers that are showing, the topmost last. */
let layer: Element[] = [];
const focusBefore = new WeakMap<Element, Element | null>();
const returnValues = new WeakMap<Element, string>();

function setLayer(element: Element, kind: Element[typeof TOP_LAYER]): void {
  layer = layer.filter((other) => other !== element && other[CONNECTED]);
  if (kind) layer.push(element);
  element[TOP_LAYER] = kind;
  settle(ask('setTopLayer', element[NUMBER], !!kind));
}

const mayToggle = (element: Element, isOpen: boolean) =>
  fire(element, 'beforetoggle', { ...states(isOpen), cancelable: isOpen }, 'ToggleEvent');

function showDialog(element: Element, isModal: boolean): void {
  if (hasAttr(element, 'open') ? isModal !== (element[TOP_LAYER] === 'modal') : isModal && !element[CONNECTED])
    throw domError('InvalidStateError', 'The dialog is already open, or is not in a document.');
  if (hasAttr(element, 'open') || !mayToggle(element, true)) return;
  setAttr(element, 'open', '');
  queueToggle(element, true);
  if (isModal) setLayer(element, 'modal');
  focusBefore.set(element, element[OWNER][STATE].focused);
  focusing().focusInside(element);
}

export function closeDialog(element: Element, result?: string | null): void {
  if (!hasAttr(element, 'open')) return;
  mayToggle(element, false);
  setAttr(element, 'open', null);
  queueToggle(element, false);
  setLayer(element, undefined);
  if (result !== undefined && result !== null) returnValues.set(element, `${result}`);
  focusing().moveFocus(focusBefore.get(element) ?? null);
  inTask(() => fire(element, 'close'));
}

function requestClose(element: Element, result?: string): void {
  if (hasAttr(element, 'open') && fire(element, 'cancel', { cancelable: true })) closeDialog(element, result);
}

export const dialog = behaviour({
  get returnValue() {
    return returnValues.get(this) ?? '';
  },
  set returnValue(value) {
    returnValues.set(this, `${value}`);
  },
  show() {
    showDialog(this, false);
  },
  showModal() {
    showDialog(this, true);
  },
  close(result?: string) {
    closeDialog(this, result);
  },
  requestClose(result?: string) {
    requestClose(this, result);
  },
});

const isLight = (element: Element) => element[TOP_LAYER] === 'popover' && attr(element, 'popover') !== 'manual';

/** Hides the popovers that a click or another popover at `place` dismisses. */
export function dismissPopovers(place: Element): void {
  const invoker = closest(place, (element) => hasAttr(element, 'popovertarget') || hasAttr(element, 'commandfor'));
  const invoked = invoker && (referenced(invoker, 'popovertarget') ?? referenced(invoker, 'commandfor'));
  for (const open of layer.filter(isLight).reverse())
    if (open !== invoked && !isShadowIncludingAncestor(open, place)) setPopover(open, false);
}

export function setPopover(element: Element, isOpen: boolean, invoker?: Element): void {
  if (!hasAttr(element, 'popover'))
    throw domError('NotSupportedError', 'Not supported on elements that are not popovers.');
  if (isOpen === !!element[TOP_LAYER] || !mayToggle(element, isOpen)) return;
  if (isOpen && attr(element, 'popover') !== 'manual') dismissPopovers(invoker ?? element);
  setLayer(element, isOpen ? 'popover' : undefined);
  queueToggle(element, isOpen);
}

/** What Escape does. */
export function closeTopmost(): void {
  const topmost = layer.findLast(
    (element) => element[CONNECTED] && (isLight(element) || element[TOP_LAYER] === 'modal'),
  );
  if (topmost?.[TOP_LAYER] === 'modal') requestClose(topmost);
  else if (topmost) setPopover(topmost, false);
}

export const topmostModal = (): Element | undefined =>
  layer.findLast((element) => element[CONNECTED] && element[TOP_LAYER] === 'modal');

export const referenced = (element: Element, attribute: string): Element | null =>
  elementById(rootOf(element), attr(element, attribute) ?? '');

/** Does what a button's `commandfor` or `popovertarget` asks. */
export function invoke(button: Element): void {
  const commanded = referenced(button, 'commandfor');
  const target = commanded ?? referenced(button, 'popovertarget');
  const command = commanded ? attr(button, 'command') : `${attr(button, 'popovertargetaction') ?? 'toggle'}-popover`;
  if (!target || (commanded && !fire(target, 'command', { command, source: button, cancelable: true }, 'CommandEvent')))
    return;
  if (command?.endsWith('-popover') && hasAttr(target, 'popover'))
    setPopover(target, command === 'toggle-popover' ? !target[TOP_LAYER] : command === 'show-popover', button);
  else if (tagOf(target) !== 'dialog') return;
  else if (command === 'show-modal' && !hasAttr(target, 'open')) showDialog(target, true);
  else if (command === 'close') closeDialog(target, attr(button, 'value'));
  else if (command === 'request-close') requestClose(target);
}
