import { controlValue, editableState, inputType, isChecked, isDisabled, radioGroupOf } from '../read/controls.js';
import { tabIndexOf } from '../read/roles.js';
import type { PageElement, PageRoot, ParentNode } from '../read/snapshot.js';
import { isVisible } from '../read/visibility.js';
import {
  documentOf,
  flatChildren,
  hasAttribute,
  isConnected,
  isElement,
  isShadowIncludingAncestor,
  walkFlat,
} from '../read/walk.js';
import { setUserState } from '../tree/mutate.js';
import { stateOf } from '../tree/nodes.js';
import { enterEditor } from './carets.js';
import { flatAncestry, isInert, stateAround } from './page.js';
import { fire, type Steps } from './steps.js';

export const isFrame = ({ name }: PageElement): boolean => name === 'iframe' || name === 'frame';

export function isFocusable(element: PageElement): boolean {
  const hasIndex = !Number.isNaN(Number.parseInt(element.attribs.tabindex ?? '', 10));
  const isOfKind = hasIndex || isFrame(element) || (tabIndexOf(element) >= 0 && element.name !== 'option');
  if (!isOfKind || inputType(element) === 'hidden' || isDisabled(element) || !isConnected(element)) return false;
  // A document with no URL has no window.
  return documentOf(element).url !== undefined && !isInert(element) && isVisible(element);
}

/** In the order of rendering, and not inside frames. */
function focusableIn(root: ParentNode, also?: PageElement): PageElement[] {
  const found: PageElement[] = [];
  walkFlat(
    root,
    (element) => {
      if (element === also || isFocusable(element)) found.push(element);
    },
    (node) => (isElement(node) && node.frame ? [] : flatChildren(node)),
  );
  return found;
}

/** Fires `change` if the user has edited the field since the last one. */
export function* commit(control: PageElement): Steps {
  const { rare } = control;
  const committed = rare?.committed;
  if (!rare || committed === undefined) return;
  rare.committed = undefined;
  if (committed !== controlValue(control)) yield* fire(control, 'change', { bubbles: true });
}

function* announce(element: PageElement, type: string, bubbling: string, relatedTarget?: PageElement): Steps {
  yield* fire(element, type, { composed: true, relatedTarget }, 'FocusEvent');
  yield* fire(element, bubbling, { composed: true, relatedTarget, bubbles: true }, 'FocusEvent');
}

export function* moveFocus(document: PageRoot, next: PageElement | undefined): Steps {
  const state = stateOf(document);
  const previous = state.focused;
  if (previous === next) return;
  setUserState(document, 'focused', undefined);
  if (previous) {
    yield* commit(previous);
    yield* announce(previous, 'blur', 'focusout', next);
  }
  // A listener may have moved the focus itself.
  if (!next || !isConnected(next) || state.focused) return;
  setUserState(document, 'focused', next);
  if (editableState(next)) yield* enterEditor(next);
  yield* announce(next, 'focus', 'focusin', previous);
}

const delegatesFocus = ({ shadow }: PageElement): boolean => shadow?.shadowInit?.delegatesFocus === true;

export function* focus(element: PageElement): Steps {
  const target = delegatesFocus(element) ? focusableIn(element)[0] : isFocusable(element) && element;
  if (target) yield* moveFocus(documentOf(element), target);
}

export function* blur(element: PageElement): Steps {
  const { focused } = stateAround(element);
  const holdsFocus = focused === element || (element.shadow && isShadowIncludingAncestor(element.shadow, focused));
  if (holdsFocus) yield* moveFocus(documentOf(element), undefined);
}

/** Focuses the `autofocus` element in a dialog or popover. A dialog without one has its first that takes focus. */
export function* focusInside(overlay: PageElement): Steps {
  const candidates = focusableIn(overlay);
  const chosen = candidates.find((element) => hasAttribute(element, 'autofocus'));
  if (chosen || overlay.name === 'dialog') yield* moveFocus(documentOf(overlay), chosen ?? candidates[0] ?? overlay);
}

/** What pressing a mouse button on `element` does to the focus. */
export function* focusByPointer(element: PageElement): Steps {
  const target = flatAncestry(element).find((ancestor) => isFocusable(ancestor) || delegatesFocus(ancestor));
  yield* target ? focus(target) : moveFocus(documentOf(element), undefined);
}

/** A group of radio buttons is one stop: its checked button, or else whichever the focus meets first. */
function isRadioStop(radio: PageElement, from: PageElement | undefined): boolean {
  const group = radioGroupOf(radio);
  return !(from && group.includes(from)) && (group.find(isChecked) ?? radio) === radio;
}

/** Where Tab, or Shift+Tab, takes the focus. Undefined when it leaves the document. */
export function nextTabStop(document: PageRoot, backwards: boolean): PageElement | undefined {
  const from = stateOf(document).focused;
  const indexOf = (element: PageElement) => Number.parseInt(element.attribs.tabindex ?? '', 10) || 0;
  const isStop = (element: PageElement) =>
    indexOf(element) >= 0 && (inputType(element) !== 'radio' || isRadioStop(element, from));
  const rank = (element: PageElement) => (indexOf(element) > 0 ? indexOf(element) : Number.MAX_SAFE_INTEGER);
  const stops = focusableIn(document, from)
    .filter((element) => element === from || isStop(element))
    .sort((a, b) => rank(a) - rank(b));
  if (backwards) stops.reverse();
  return stops[from ? stops.indexOf(from) + 1 : 0];
}
