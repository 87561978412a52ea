// The kinds of element that a sentence can name.
import { type PageElement, roleOf, seenText } from '@lp/core/readers';
import { kindOf } from '../elements/names.js';
import type { ElementKind } from './clause.js';

const hasRole =
  (...roles: string[]) =>
  (element: PageElement) =>
    roles.includes(roleOf(element));

export const IS_KIND: Record<ElementKind, (element: PageElement) => boolean> = {
  button: (element) => roleOf(element) === 'button' || element.name === 'summary',
  link: hasRole('link'),
  heading: hasRole('heading'),
  checkbox: (element) => kindOf(element) === 'checkbox',
  radio: (element) => kindOf(element) === 'radio',
  field: (element) => kindOf(element) === 'text' || kindOf(element) === 'password',
  select: (element) => element.name === 'select' || hasRole('combobox', 'listbox')(element),
  tab: hasRole('tab'),
  dialog: hasRole('dialog', 'alertdialog'),
  menuitem: hasRole('menuitem', 'menuitemcheckbox', 'menuitemradio'),
  option: hasRole('option'),
  row: (element) => element.name === 'tr' || hasRole('row', 'listitem')(element),
  form: (element) => element.name === 'form' || hasRole('form', 'search')(element),
  // An empty live region is only a place for an alert.
  alert: (element) => hasRole('alert', 'status')(element) && seenText(element).trim() !== '',
};

export const isFormControl = (element: PageElement): boolean =>
  IS_KIND.field(element) || IS_KIND.select(element) || IS_KIND.checkbox(element) || IS_KIND.radio(element);
