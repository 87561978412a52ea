// How a person would name an element, and whether the words of a step are that name.
import {
  childElements,
  inputType,
  isContentEditable,
  isElement,
  isText,
  isTextField,
  isVisible,
  labelsOf,
  nameOf,
  type PageElement,
  parentElement,
  queryAll,
  roleOf,
  visibleText,
} from '@lp/core/readers';
import { squash } from '../text.js';
import type { ElementKind } from './clause.js';

const hasRole =
  (...roles: string[]) =>
  (element: PageElement) =>
    roles.includes(roleOf(element));

export const IS_KIND: Record<ElementKind, (element: PageElement) => boolean> = {
  button: (element) => roleOf(element) === 'button' || element.name === 'summary',
  link: hasRole('link'),
  heading: hasRole('heading'),
  checkbox: hasRole('checkbox', 'switch', 'menuitemcheckbox'),
  radio: hasRole('radio', 'menuitemradio'),
  field: (element) =>
    isTextField(element) ||
    hasRole('textbox', 'searchbox', 'spinbutton')(element) ||
    /^(?:date|time|month|week|color|range)/.test(inputType(element) ?? '') ||
    ('contenteditable' in element.attribs && isContentEditable(element)),
  select: (element) => element.name === 'select' || hasRole('combobox', 'listbox')(element),
  tab: hasRole('tab'),
  dialog: hasRole('dialog', 'alertdialog'),
  menuitem: hasRole('menuitem', 'menuitemcheckbox', 'menuitemradio'),
  option: hasRole('option'),
  row: (element) => element.name === 'tr' || hasRole('row', 'listitem')(element),
  form: (element) => element.name === 'form' || hasRole('form', 'search')(element),
  alert: hasRole('alert', 'status'),
};

export const isFormControl = (element: PageElement): boolean =>
  IS_KIND.field(element) || IS_KIND.select(element) || IS_KIND.checkbox(element) || IS_KIND.radio(element);

/** A styled checkbox is often hidden behind its label. */
export const isShown = (element: PageElement): boolean =>
  isVisible(element) || (/^(?:checkbox|radio)$/.test(inputType(element) ?? '') && labelsOf(element).some(isVisible));

/** The accessible name, or for such a checkbox, which has none, its label. */
export const labelOf = (element: PageElement): string =>
  nameOf(element) || labelsOf(element).map(visibleText).join(' ');

/** Text as it is compared: in one case, with one kind of space and of quotation mark. */
export const folded = (text: string): string =>
  squash(text).normalize('NFC').toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');

const wordsOf = (text: string): string[] => folded(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

export type NameTest = (name: string) => boolean;

/** The ways in which a name can match `wanted`, the closest first. */
export function nameTests(wanted: string): Record<'exact' | 'same' | 'counted' | 'part', NameTest> {
  const words = wordsOf(wanted);
  // "Login" is "Log in", and "Email" is "E-mail *". A name of symbols alone has only itself, and 1.5 is not 15.
  const keyOf = (text: string) =>
    (/\d/.test(wanted) ? wordsOf(text).join(' ') : wordsOf(text).join('')) || folded(text);
  const key = keyOf(wanted);
  return {
    exact: (name) => squash(name) === squash(wanted),
    same: (name) => keyOf(name) === key,
    // "Cart (2)" is the cart, but "Delete account" is not "Delete", and "Page 2" is not "Page".
    counted: (name) => keyOf(name.replace(/[([]\d+\+?[)\]]/, '')) === key,
    part: (name) => words.length > 0 && ` ${wordsOf(name).join(' ')} `.includes(` ${words.join(' ')} `),
  };
}

/** The text next to a control that has no label: before a field, as in a table's row, or after a checkbox. */
export function textBeside(control: PageElement): string {
  const side = IS_KIND.checkbox(control) || IS_KIND.radio(control) ? 'next' : 'prev';
  let level = 0;
  for (let at: PageElement | undefined = control; at && level < 3; at = parentElement(at), level++) {
    for (let node = at[side]; node; node = node[side]) {
      if (isElement(node) && [node, ...queryAll(node, '*')].some(isFormControl)) return '';
      const text = isElement(node) || isText(node) ? visibleText(node).trim() : '';
      if (text) return text;
    }
    if (at.name === 'td') break;
  }
  return '';
}

/** What a field's markup calls it, with `firstName` and `first_name` as two words. */
export function markupNames(element: PageElement): string[] {
  const { name = '', id = '', placeholder = '' } = element.attribs;
  const type = roleOf(element) === 'searchbox' ? 'search' : inputType(element);
  return [placeholder, name, id, type === 'text' ? '' : (type ?? '')].filter(Boolean);
}

/** The label of a value that is not a control: its ARIA name, or the term or row header before it. */
export function captionOf(element: PageElement): string {
  if ('aria-label' in element.attribs || 'aria-labelledby' in element.attribs || element.name === 'output')
    return nameOf(element);
  if (element.name !== 'dd' && element.name !== 'td') return '';
  const peers = element.parent ? childElements(element.parent) : [];
  const before = peers[peers.indexOf(element) - 1];
  return before && (before.name === 'dt' || peers.length === 2) ? visibleText(before) : '';
}
