// What a click does: the activation behaviour of the first element on its way up that has one.
import { choose } from '../forms/options.js';
import { setChecked } from '../forms/values.js';
import {
  buttonKind,
  controlOf,
  formOwnerOf,
  inputType,
  isChecked,
  isDisabled,
  isListBox,
  radioGroupOf,
  selectOf,
} from '../read/controls.js';
import type { PageElement } from '../read/snapshot.js';
import { linkTarget } from '../read/urls.js';
import { assignedSlotOf, hasAttribute, isConnected, isElement, isHtml, parentOrHost } from '../read/walk.js';
import { setLive } from '../tree/mutate.js';
import { rareOf } from '../tree/nodes.js';
import { focus } from './focus.js';
import { commandTargetOf, detailsOpenedBy, runCommand, setDetailsOpen } from './overlays.js';
import { type EventMembers, fireInputAndChange, type Step, type Steps } from './steps.js';
import { requestSubmit, reset } from './submission.js';

export interface Click {
  bubbles: boolean;
  isSynthetic: boolean;
  /** Control, Meta or Shift was held. */
  inNewTab?: boolean;
}

/** Runs after the event, and is told whether no listener cancelled it. */
type Activation = (isAllowed: boolean) => Steps;

const INTERACTIVE = new Set(['button', 'input', 'select', 'textarea', 'details']);

const ifAllowed = (steps: () => Steps): Activation =>
  function* (isAllowed) {
    if (isAllowed) yield* steps();
  };

/** The box changes before the event, and changes back if that is cancelled. */
function activateBox(box: PageElement, isRadio: boolean): Activation {
  const [wasChecked, indeterminate] = [isChecked(box), box.live?.indeterminate];
  const chosen = isRadio ? radioGroupOf(box).find(isChecked) : undefined;
  setChecked(box, isRadio || !wasChecked);
  if (indeterminate) setLive(box, { indeterminate: false });
  return function* (isAllowed) {
    if (!isAllowed) {
      setChecked(chosen ?? box, chosen !== undefined || wasChecked);
      if (indeterminate) setLive(box, { indeterminate });
    } else if (isConnected(box) && isChecked(box) !== wasChecked) yield* fireInputAndChange(box);
  };
}

/** Undefined for a button that does nothing, whose click goes to a link around it. */
function activateButton(button: PageElement): Activation | undefined {
  if (!commandTargetOf(button) && (buttonKind(button) === 'button' || !formOwnerOf(button))) return undefined;
  return ifAllowed(function* () {
    if (isDisabled(button)) return;
    const [kind, form, commanded] = [buttonKind(button), formOwnerOf(button), commandTargetOf(button)];
    if (form && kind === 'submit') yield* requestSubmit(form, button);
    else if (form && kind === 'reset') yield* reset(form);
    else if (commanded) yield* runCommand(button, commanded);
  });
}

function activateLabel(label: PageElement, inside: PageElement[], { isSynthetic }: Click): Activation | undefined {
  const control = controlOf(label);
  const takesClick = (element: PageElement) =>
    element === control || INTERACTIVE.has(element.name) || linkTarget(element) !== undefined;
  if (!control || inside.some(takesClick)) return undefined;
  return ifAllowed(function* () {
    if (!isSynthetic) yield* focus(control);
    yield* click(control, isSynthetic);
  });
}

function activationOf(element: PageElement, inside: PageElement[], how: Click): Activation | undefined {
  if (linkTarget(element) !== undefined)
    return ifAllowed(function* () {
      const href = linkTarget(element);
      if (href !== undefined) yield { type: 'follow', target: element, href, inNewTab: how.inNewTab === true };
    });
  if (!isHtml(element)) return undefined;
  if (element.name === 'label') return activateLabel(element, inside, how);
  const details = detailsOpenedBy(element);
  if (details && !inside.some(({ name }) => INTERACTIVE.has(name)))
    // biome-ignore lint/correctness/useYield: the `toggle` event follows from the attribute, whoever sets it
    return ifAllowed(function* () {
      setDetailsOpen(details, !hasAttribute(details, 'open'));
    });
  const type = inputType(element);
  if (type && isDisabled(element)) return function* () {};
  if (type === 'file')
    return ifAllowed(function* () {
      yield { type: 'chooser', target: element };
    });
  if (type === 'checkbox' || type === 'radio') return activateBox(element, type === 'radio');
  return buttonKind(element) && activateButton(element);
}

/** The elements that a composed event passes as it bubbles. */
function pathOf(target: PageElement): PageElement[] {
  const path: PageElement[] = [];
  for (let at: ReturnType<typeof parentOrHost> = target; at; at = assignedSlotOf(at) ?? parentOrHost(at))
    if (isElement(at)) path.push(at);
  return path;
}

/** Yields `dispatch`, which is the click event itself, with what comes before and after it. */
export function* dispatchClick(target: PageElement, dispatch: Step, how: Click): Steps<boolean> {
  const path = how.bubbles ? pathOf(target) : [target];
  let activation: Activation | undefined;
  for (const [index, element] of path.entries()) activation ??= activationOf(element, path.slice(0, index), how);
  const isAllowed = yield dispatch;
  if (activation) yield* activation(isAllowed);
  return isAllowed;
}

/** A click with no pointer: from a script, a key or a label. */
export function* click(target: PageElement, isSynthetic: boolean): Steps {
  const rare = rareOf(target);
  if (rare.isClicking || isDisabled(target)) return;
  Object.assign(rare, { isClicking: true, clickedAt: undefined });
  const members: EventMembers = { bubbles: true, cancelable: true, composed: true, pointerId: -1 };
  const event: Step = { type: 'event', target, name: 'click', kind: 'PointerEvent', members, isSynthetic };
  yield* dispatchClick(target, event, { bubbles: true, isSynthetic });
  rare.isClicking = false;
}

/** A press of the mouse on a row of a list box. */
export function* chooseRow(option: PageElement): Steps {
  const select = option.name === 'option' && !isDisabled(option) ? selectOf(option) : undefined;
  if (!select || !isListBox(select) || isDisabled(select)) return;
  choose(select, [option]);
  yield* fireInputAndChange(select);
}
