// What opens and closes: details, dialogs and popovers.
import type { PageElement, PageRoot } from '../read/snapshot.js';
import { summaryOf } from '../read/visibility.js';
import {
  documentOf,
  filterElements,
  findElement,
  hasAttribute,
  isConnected,
  parentElement,
  rootOf,
} from '../read/walk.js';
import { elementById } from '../tree/ids.js';
import { setAttribute, setLive } from '../tree/mutate.js';
import { rareOf, stateOf } from '../tree/nodes.js';
import { focusInside, moveFocus } from './focus.js';
import { flatAncestry, isModal, stateAround } from './page.js';
import { fire, fireLater, type Steps } from './steps.js';

const nameOf = (isOpen: boolean) => (isOpen ? 'open' : 'closed');
const isOpen = (element: PageElement) => hasAttribute(element, 'open');
const isRaised = (overlay: PageElement) => overlay.live?.topLayer === true;

/** Changes that follow each other before the event fires are told as one. */
export function* queueToggle(element: PageElement, opens: boolean): Steps {
  const rare = rareOf(element);
  const isQueued = rare.toggle !== undefined;
  rare.toggle = { oldState: rare.toggle?.oldState ?? nameOf(!opens), newState: nameOf(opens) };
  function* tell(): Steps {
    const states = rare.toggle;
    rare.toggle = undefined;
    yield* fire(element, 'toggle', states, 'ToggleEvent');
  }
  if (!isQueued) yield { type: 'task', steps: tell() };
}

function mayToggle(element: PageElement, opens: boolean): Steps<boolean> {
  const members = { oldState: nameOf(!opens), newState: nameOf(opens), cancelable: opens };
  return fire(element, 'beforetoggle', members, 'ToggleEvent');
}

/** Of the `details` with one name, only one is open. */
export function closeOthersInGroup(details: PageElement): void {
  const { name } = details.attribs;
  if (!name || !isOpen(details)) return;
  for (const other of filterElements(rootOf(details), (at) => at.name === 'details' && at.attribs.name === name))
    if (other !== details) setAttribute(other, 'open', undefined);
}

export function setDetailsOpen(details: PageElement, opens: boolean): void {
  if (opens !== isOpen(details)) setAttribute(details, 'open', opens ? '' : undefined);
  closeOthersInGroup(details);
}

/** The `details` that this summary opens. */
export function detailsOpenedBy(element: PageElement): PageElement | undefined {
  const parent = element.name === 'summary' ? parentElement(element) : undefined;
  return parent?.name === 'details' && summaryOf(parent) === element ? parent : undefined;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The element that the fragment of a document's URL names. */
export function fragmentTargetOf(document: PageRoot): PageElement | undefined {
  const fragment = /#(.+)/.exec(document.url ?? '')?.[1];
  const named = (id: string) =>
    elementById(document, id) ?? findElement(document, ({ name, attribs }) => name === 'a' && attribs.name === id);
  return fragment === undefined ? undefined : (named(fragment) ?? named(decoded(fragment)));
}

/** Opens the `details` and `hidden="until-found"` elements around that target. */
export function revealFragment(document: PageRoot): void {
  for (const element of flatAncestry(fragmentTargetOf(document))) {
    if (element.attribs.hidden?.toLowerCase() === 'until-found') setAttribute(element, 'hidden', undefined);
    const parent = parentElement(element);
    if (parent?.name === 'details' && !detailsOpenedBy(element)) setDetailsOpen(parent, true);
  }
}

function setRaised(overlay: PageElement, raises: boolean): void {
  const state = stateAround(overlay);
  state.topLayer = state.topLayer.filter((other) => other !== overlay && isConnected(other));
  if (raises) state.topLayer.push(overlay);
  // A style that was worked out before no longer holds.
  setLive(overlay, { topLayer: raises || undefined, style: undefined });
}

/** Gives the focus back to what had it before the overlay opened. */
function* restoreFocus(overlay: PageElement, wasModal: boolean): Steps {
  const before = overlay.rare?.focusBefore;
  const hasFocus = flatAncestry(stateAround(overlay).focused).includes(overlay);
  if (hasFocus || wasModal) yield* moveFocus(documentOf(overlay), before);
}

export function* showDialog(dialog: PageElement, asModal: boolean): Steps {
  if (isOpen(dialog) ? asModal !== isRaised(dialog) : asModal && !isConnected(dialog))
    yield { type: 'error', name: 'InvalidStateError', message: 'The dialog is already open, or is not in a document.' };
  if (isOpen(dialog) || !(yield* mayToggle(dialog, true))) return;
  rareOf(dialog).focusBefore = stateAround(dialog).focused;
  setAttribute(dialog, 'open', '');
  yield* queueToggle(dialog, true);
  if (asModal) setRaised(dialog, true);
  yield* dismissPopovers(dialog);
  yield* focusInside(dialog);
}

export function* closeDialog(dialog: PageElement, result?: string): Steps {
  if (!isOpen(dialog)) return;
  yield* mayToggle(dialog, false);
  const wasModal = isRaised(dialog);
  setAttribute(dialog, 'open', undefined);
  yield* queueToggle(dialog, false);
  setRaised(dialog, false);
  if (result !== undefined) rareOf(dialog).returnValue = result;
  yield* restoreFocus(dialog, wasModal);
  yield* fireLater(dialog, 'close');
}

export function* requestClose(dialog: PageElement, result?: string): Steps {
  if (isOpen(dialog) && (yield* fire(dialog, 'cancel', { cancelable: true }))) yield* closeDialog(dialog, result);
}

const closesItself = ({ attribs: { popover } }: PageElement) =>
  popover !== undefined && /^(?:auto|hint|)$/i.test(popover);

/** The element that a button's `commandfor` or `popovertarget` names. */
export function commandTargetOf(button: PageElement): PageElement | undefined {
  const id = button.attribs.commandfor ?? button.attribs.popovertarget;
  return id === undefined ? undefined : elementById(button, id);
}

/** Hides each popover unless `place` is in it, is in one that it opened, or is its own button. */
export function* dismissPopovers(place: PageElement): Steps {
  const kept = new Set(flatAncestry(place).flatMap((element) => [element, commandTargetOf(element) ?? element]));
  for (const element of kept)
    if (isRaised(element)) for (const outer of flatAncestry(element.rare?.invoker)) kept.add(outer);
  for (const overlay of stateAround(place).topLayer.toReversed())
    if (closesItself(overlay) && !kept.has(overlay)) yield* setPopover(overlay, false);
}

export function* setPopover(popover: PageElement, opens: boolean, invoker?: PageElement): Steps {
  if (!hasAttribute(popover, 'popover'))
    yield { type: 'error', name: 'NotSupportedError', message: 'Not supported on elements that are not popovers.' };
  if (opens === isRaised(popover) || !(yield* mayToggle(popover, opens))) return;
  if (opens) Object.assign(rareOf(popover), { invoker, focusBefore: stateAround(popover).focused });
  setRaised(popover, opens);
  if (opens && closesItself(popover)) yield* dismissPopovers(popover);
  yield* queueToggle(popover, opens);
  yield* opens ? focusInside(popover) : restoreFocus(popover, false);
}

/** What Escape does. */
export function* closeTopmost(document: PageRoot): Steps {
  const closes = (overlay: PageElement) => isConnected(overlay) && (closesItself(overlay) || isModal(overlay));
  const topmost = stateOf(document).topLayer.findLast(closes);
  if (topmost && !isModal(topmost)) yield* setPopover(topmost, false);
  else if (topmost && topmost.attribs.closedby?.toLowerCase() !== 'none') yield* requestClose(topmost);
}

/** Does what a button's `commandfor` or `popovertarget` asks. */
export function* runCommand(button: PageElement, target: PageElement): Steps {
  const { commandfor, command: written = '', popovertargetaction = '', value } = button.attribs;
  const members = { command: written, source: button, cancelable: true };
  if (commandfor !== undefined && !(yield* fire(target, 'command', members, 'CommandEvent'))) return;
  const action = /^(?:show|hide)$/i.test(popovertargetaction) ? popovertargetaction : 'toggle';
  const command = (commandfor === undefined ? `${action}-popover` : written).toLowerCase();
  if (hasAttribute(target, 'popover') && /^(?:show|hide|toggle)-popover$/.test(command))
    yield* setPopover(target, command === 'toggle-popover' ? !isRaised(target) : command === 'show-popover', button);
  else if (target.name !== 'dialog') return;
  else if (command === 'show-modal' && !isOpen(target)) yield* showDialog(target, true);
  else if (command === 'close') yield* closeDialog(target, value);
  else if (command === 'request-close') yield* requestClose(target, value);
}
