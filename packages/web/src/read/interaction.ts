// What a person can act on, and how such an element presents itself. These need a styled snapshot.
import { controlOf, editableState, inputType, isChecked, isDisabled, isTextField, shownValue } from './controls.js';
import { isNamedByContent, nameWhenShown } from './names.js';
import { isNativeControl, roleOf, tabIndexOf } from './roles.js';
import type { PageElement } from './snapshot.js';
import { visibleText } from './text.js';
import { isVisible, styleOf } from './visibility.js';
import { closest, findElement, flatParent, hasAttribute, tokensOf } from './walk.js';

export type Interaction = 'native' | 'aria' | 'contenteditable' | 'listener' | 'focusable';

const WIDGET_ROLES = new Set(
  tokensOf(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
  spinbutton switch tab textbox treeitem`),
);
const CHECKABLE_ROLES = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
const POINTER_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
const HANDLERS = POINTER_EVENTS.map((type) => `on${type}`);

/** The types of event that it listens for, by script or by attribute. */
export function listenersOf({ live, attribs }: PageElement): string[] {
  const inline = HANDLERS.some((name) => attribs[name]) ? POINTER_EVENTS.filter((type) => attribs[`on${type}`]) : [];
  return live?.listeners ? [...new Set([...live.listeners, ...inline])] : inline;
}

/** A label that is the only way to its control, as with a styled checkbox whose input is hidden. */
export function hiddenControlOf(element: PageElement): PageElement | undefined {
  const control = element.name === 'label' ? controlOf(element) : undefined;
  return control && /^(?:checkbox|radio|file)$/.test(inputType(control) ?? '') && !isVisible(control)
    ? control
    : undefined;
}

/** A hand cursor is the only sign of a listener that is delegated to an ancestor. */
function looksClickable(element: PageElement): boolean {
  if (styleOf(element).cursor !== 'pointer' || element.frame) return false;
  if (element.name === 'label' && controlOf(element)) return false;
  return !closest(flatParent(element), isNativeControl) && !findElement(element, isNativeControl);
}

function listensForPointer(element: PageElement): boolean {
  const listeners = listenersOf(element);
  // A framework's root listens for everything on behalf of what is inside it.
  return (
    listeners.some((type) => POINTER_EVENTS.includes(type)) && !POINTER_EVENTS.every((type) => listeners.includes(type))
  );
}

/** Why the element can be acted on, if it can. */
export function interactionOf(element: PageElement, role = roleOf(element)): Interaction | undefined {
  if (isNativeControl(element) || hiddenControlOf(element)) return 'native';
  if (editableState(element)) return 'contenteditable';
  if (WIDGET_ROLES.has(role)) return 'aria';
  if (element.name === 'html' || element.name === 'body') return undefined;
  if (listensForPointer(element) || looksClickable(element)) return 'listener';
  return hasAttribute(element, 'tabindex') && tabIndexOf(element) >= 0 ? 'focusable' : undefined;
}

/** `disabled`, or `aria-disabled` here or on an ancestor. */
export const isUnavailable = (element: PageElement): boolean =>
  isDisabled(element) || closest(element, ({ attribs }) => attribs['aria-disabled'] === 'true') !== undefined;

/** Undefined for what cannot be checked. */
export function checkedStateOf(element: PageElement, role: string): boolean | 'mixed' | undefined {
  const type = inputType(element);
  if (type === 'checkbox' && element.live?.indeterminate) return 'mixed';
  if (type === 'checkbox' || type === 'radio') return isChecked(element);
  if (!CHECKABLE_ROLES.has(role)) return undefined;
  return element.attribs['aria-checked'] === 'mixed' ? 'mixed' : element.attribs['aria-checked'] === 'true';
}

/** The value that a control shows. Empty if it has none. */
export function displayedValue(element: PageElement): string {
  const { name, attribs } = element;
  if (name === 'input' || name === 'select' || isTextField(element)) return shownValue(element);
  if (editableState(element)) return visibleText(element).trim();
  return (
    attribs['aria-valuetext'] ??
    attribs['aria-valuenow'] ??
    (name === 'progress' || name === 'meter' ? (attribs.value ?? '') : '')
  );
}

const LONGEST_BORROWED_NAME = 100;

/** The accessible name. What only a listener makes clickable has none, and goes by the start of its text. */
export function labelOf(element: PageElement, role: string, interaction: Interaction | undefined): string {
  const control = hiddenControlOf(element);
  if (control) return nameWhenShown(control, false) || nameWhenShown(element, true);
  const name = nameWhenShown(element, isNamedByContent(role));
  if (name || (interaction !== 'listener' && interaction !== 'focusable')) return name;
  const text = nameWhenShown(element, true);
  return text.length > LONGEST_BORROWED_NAME ? `${text.slice(0, LONGEST_BORROWED_NAME).trimEnd()}…` : text;
}
