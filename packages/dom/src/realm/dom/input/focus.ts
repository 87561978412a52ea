import { isVisible } from '../css/rendering.js';
import { topmostModal } from '../elements/overlays.js';
import { integerAttribute } from '../elements/reflect.js';
import { editingHostOf, isDisabled, isLink, isOpeningSummary } from '../elements/states.js';
import { fire } from '../events/dispatch.js';
import { radioGroupOf, typeOf } from '../forms/association.js';
import { fieldOf, fieldValue, isChecked } from '../forms/values.js';
import { pageDocument } from '../nodes/document.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { findAll, flatParentOf, hasAttr, isShadowIncludingAncestor, tagOf } from '../nodes/walk.js';
import { CONNECTED, OWNER, SHADOW, STATE } from '../slots.js';

export function flatAncestry(element: Element | null): Element[] {
  const chain: Element[] = [];
  for (let at = element; at; at = flatParentOf(at)) chain.push(at);
  return chain;
}

export function isInert(element: Element): boolean {
  const [chain, modal] = [flatAncestry(element), topmostModal()];
  return chain.some((ancestor) => hasAttr(ancestor, 'inert')) || (!!modal && !chain.includes(modal));
}

function isFocusable(element: Element): boolean {
  const isOfKind =
    /^(button|iframe|input|select|textarea)$/.test(tagOf(element)) ||
    !Number.isNaN(integerAttribute(element, 'tabindex', Number.NaN)) ||
    isLink(element) ||
    isOpeningSummary(element) ||
    editingHostOf(element) === element;
  return isOfKind && element[CONNECTED] && !isDisabled(element) && !isInert(element) && isVisible(element);
}

function focusableIn(root: Node): Element[] {
  return findAll(root, () => true).flatMap((element) => {
    const shadow = element[SHADOW];
    return [...(isFocusable(element) ? [element] : []), ...(shadow ? focusableIn(shadow) : [])];
  });
}

/** Fires `change` if the user has edited the field since the last one. */
export function commit(control: Element): void {
  const field = fieldOf(control);
  const { committed } = field;
  field.committed = undefined;
  if (committed !== undefined && committed !== fieldValue(control)) fire(control, 'change', { bubbles: true });
}

function announce(element: Element, types: [string, string], relatedTarget: Element | null): void {
  const init = { composed: true, relatedTarget, view: element[OWNER].defaultView };
  fire(element, types[0], init, 'FocusEvent');
  fire(element, types[1], { ...init, bubbles: true }, 'FocusEvent');
}

export function moveFocus(next: Element | null, state = (next?.[OWNER] ?? pageDocument)[STATE]): void {
  const previous = state.focused;
  if (previous === next) return;
  state.focused = null;
  if (previous) {
    commit(previous);
    announce(previous, ['blur', 'focusout'], next);
  }
  // A listener may have moved the focus itself.
  if (!next?.[CONNECTED] || state.focused) return;
  state.focused = next;
  announce(next, ['focus', 'focusin'], previous);
}

export function focus(element: Element): void {
  const shadow = element[SHADOW];
  const target = shadow?.[STATE].delegatesFocus ? focusableIn(shadow)[0] : isFocusable(element) && element;
  if (target && element[OWNER].defaultView) moveFocus(target);
}

export function blur(element: Element): void {
  const state = element[OWNER][STATE];
  if (state.focused === element || (element[SHADOW] && isShadowIncludingAncestor(element[SHADOW], state.focused)))
    moveFocus(null, state);
}

/** Focuses the `autofocus` element inside, or else for a dialog the first that takes focus. */
export function focusInside(dialog: Element): void {
  const candidates = focusableIn(dialog);
  moveFocus(candidates.find((element) => hasAttr(element, 'autofocus')) ?? candidates[0] ?? dialog);
}

/** What pressing a mouse button on `element` does to the focus. */
export function focusByPointer(element: Element): void {
  const target = flatAncestry(element).find(
    (ancestor) => isFocusable(ancestor) || ancestor[SHADOW]?.[STATE].delegatesFocus,
  );
  if (target) focus(target);
  else moveFocus(null);
}

/** The element that Tab or Shift+Tab goes to, or null at the end of the page. */
export function nextTabStop(backwards: boolean): Element | null {
  const { focused } = pageDocument[STATE];
  const order = (element: Element) => integerAttribute(element, 'tabindex', 0) || 2 ** 31;
  const isSkippedRadio = (element: Element) =>
    typeOf(element) === 'radio' &&
    (radioGroupOf(element).some((radio) => radio === focused) ||
      (!isChecked(element) && radioGroupOf(element).some(isChecked)));
  const stops = focusableIn(pageDocument)
    .filter((element) => element === focused || (order(element) > 0 && !isSkippedRadio(element)))
    .sort((a, b) => (order(a) > 0 ? order(a) : 2 ** 31) - (order(b) > 0 ? order(b) : 2 ** 31));
  if (backwards) stops.reverse();
  return stops[(focused ? stops.indexOf(focused) : -1) + 1] ?? null;
}
