// What a person would call an element.
import {
  flatChildren,
  flatParent,
  inputType,
  isElement,
  isPassword,
  isText,
  isTextField,
  isVisible,
  nameOf,
  type PageElement,
  roleOf,
  textOf,
  visibleText,
} from '@lp/core/readers';
import { squash } from '../text.js';

/** What can be done with an element. A step is healed only onto the same kind. */
export type Kind = 'text' | 'password' | 'checkbox' | 'radio' | 'select' | 'file' | 'press' | 'other';

const ROLE_KINDS: Record<string, Kind> = {
  textbox: 'text',
  searchbox: 'text',
  checkbox: 'checkbox',
  switch: 'checkbox',
  radio: 'radio',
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

/** Styled checkboxes and file inputs are often hidden behind their labels. */
export function isPresent(element: PageElement): boolean {
  const parent = flatParent(element);
  return (
    isVisible(element) || (/^(?:checkbox|radio|file)$/.test(inputType(element) ?? '') && !!parent && isVisible(parent))
  );
}

export function* ancestorsOf(element: PageElement): Generator<PageElement> {
  for (let at = flatParent(element); at; at = flatParent(at)) yield at;
}

/** The control that a click on this element presses, or else the element itself. */
export const actorOf = (element: PageElement): PageElement =>
  kindOf(element) === 'other'
    ? ([...ancestorsOf(element)].slice(0, 4).find((at) => kindOf(at) === 'press') ?? element)
    : element;

/** The accessible name, or for plain content its text. A hidden control has none. */
export function labelOf(element: PageElement): string {
  const kind = kindOf(element);
  if (kind === 'other') return squash(element.attribs['aria-label'] ?? element.attribs.alt ?? textOf(element));
  return squash(nameOf(element) || (kind === 'press' ? visibleText(element) : ''));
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

/** The label, or for a field that has none its caption. */
export const titleOf = (element: PageElement): string =>
  labelOf(element) || (isField(kindOf(element)) ? captionOf(element) : '');
