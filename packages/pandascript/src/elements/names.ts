// What a person would call an element, and what they read in it. Sentences, logins and healing all go by these.
import {
  childElements,
  chosenLabelsOf,
  flatChildren,
  flatParent,
  inputType,
  isElement,
  isPassword,
  isText,
  isTextField,
  isVisible,
  labelsOf,
  nameOf,
  type PageElement,
  roleOf,
  seenText,
  shownValue,
  textOf,
  visibleText,
} from '@lp/core/readers';
import { squash } from '../text.js';

/** What can be done with an element. A step is healed only onto the same kind. */
export type Kind = 'text' | 'password' | 'checkbox' | 'radio' | 'select' | 'file' | 'press' | 'other';

const ROLE_KINDS: Record<string, Kind> = {
  textbox: 'text',
  searchbox: 'text',
  spinbutton: 'text',
  checkbox: 'checkbox',
  switch: 'checkbox',
  menuitemcheckbox: 'checkbox',
  radio: 'radio',
  menuitemradio: 'radio',
  button: 'press',
  link: 'press',
  tab: 'press',
  menuitem: 'press',
  option: 'press',
  combobox: 'press',
};

export function kindOf(element: PageElement): Kind {
  const { name, attribs } = element;
  const type = inputType(element);
  if (isPassword(element)) return 'password';
  if (type === 'checkbox' || type === 'radio' || type === 'file') return type;
  if (
    isTextField(element) ||
    type === 'range' ||
    type === 'color' ||
    /^(?:|true|plaintext-only)$/.test(attribs.contenteditable ?? 'false')
  )
    return 'text';
  if (name === 'select') return 'select';
  if (['a', 'button', 'summary'].includes(name) || (type && type !== 'hidden') || attribs.onclick) return 'press';
  return (attribs.role && ROLE_KINDS[roleOf(element)]) || 'other';
}

export const isField = (kind: Kind): boolean => kind !== 'press' && kind !== 'other';

/** A styled checkbox or file input is often hidden behind its label. */
export function isPresent(element: PageElement): boolean {
  if (isVisible(element)) return true;
  const kind = element.name === 'input' && kindOf(element);
  if (kind !== 'checkbox' && kind !== 'radio' && kind !== 'file') return false;
  const parent = flatParent(element);
  return labelsOf(element).some(isVisible) || (kind === 'file' && !!parent && isVisible(parent));
}

export function* ancestorsOf(element: PageElement): Generator<PageElement> {
  for (let at = flatParent(element); at; at = flatParent(at)) yield at;
}

/** The control that a click on this element presses, or else the element itself. */
export const actorOf = (element: PageElement): PageElement =>
  kindOf(element) === 'other'
    ? ([...ancestorsOf(element)].slice(0, 4).find((at) => kindOf(at) === 'press') ?? element)
    : element;

/** The accessible name. A control that is hidden behind its label has none, and goes by that label. */
export function labelOf(element: PageElement): string {
  const name = nameOf(element) || labelsOf(element).map(visibleText).join(' ');
  return squash(name || (kindOf(element) === 'press' ? visibleText(element) : ''));
}

const holdsField = (element: PageElement): boolean =>
  isField(kindOf(element)) || flatChildren(element).some((child) => isElement(child) && holdsField(child));

/** The text that stands where a label would: before a field, or after a checkbox or radio button. */
export function captionOf(element: PageElement): string {
  const isAfter = /^(?:checkbox|radio)$/.test(kindOf(element));
  let child = element;
  for (const parent of ancestorsOf(element)) {
    const siblings = flatChildren(parent);
    const index = siblings.indexOf(child);
    const side = isAfter ? siblings.slice(index + 1) : siblings.slice(0, index).reverse();
    for (const sibling of side) {
      if (isElement(sibling) && holdsField(sibling)) return '';
      const text = squash(isText(sibling) ? sibling.data : isElement(sibling) ? visibleText(sibling) : '');
      if (text) return text;
    }
    if (['tr', 'li', 'form', 'fieldset', 'body'].includes(parent.name)) break;
    child = parent;
  }
  return '';
}

/** The label, or for a field that has none its caption, or for plain content its text. */
export function titleOf(element: PageElement): string {
  const kind = kindOf(element);
  if (kind === 'other') return squash(element.attribs['aria-label'] ?? element.attribs.alt ?? textOf(element));
  return labelOf(element) || (isField(kind) ? captionOf(element) : '');
}

/** What a field's markup calls it. */
export function markupNames(element: PageElement): string[] {
  const { name = '', id = '', placeholder = '' } = element.attribs;
  const type = roleOf(element) === 'searchbox' ? 'search' : inputType(element);
  return [placeholder, name, id, type === 'text' ? '' : (type ?? '')].filter(Boolean);
}

/** The label of a value that is not a control: its ARIA name, or the term or row header before it. */
export function termOf(element: PageElement): string {
  if ('aria-label' in element.attribs || 'aria-labelledby' in element.attribs || element.name === 'output')
    return nameOf(element);
  if (element.name !== 'dd' && element.name !== 'td') return '';
  const peers = element.parent ? childElements(element.parent) : [];
  const before = peers[peers.indexOf(element) - 1];
  return before && (before.name === 'dt' || peers.length === 2) ? visibleText(before) : '';
}

/** What a person reads in an element: its text, a field's value, or a select's chosen options. */
export function shownText(element: PageElement): string {
  if (element.name === 'select') return chosenLabelsOf(element).join(', ');
  return isTextField(element) || element.name === 'input' ? shownValue(element) : squash(seenText(element));
}
