// The kinds of element that a sentence can name.
import { childElements, closest, type PageElement, roleOf, seenText, tokensOf } from '@lp/core/readers';
import { kindOf } from '../elements/names.js';
import type { ElementKind } from './clause.js';

const hasRole =
  (...roles: string[]) =>
  (element: PageElement) =>
    roles.includes(roleOf(element));

/** Whether a class, the id or the test id has one of these words, as `toast-error` has "error". */
const isMarked = ({ attribs }: PageElement, words: RegExp): boolean =>
  [...tokensOf(attribs.class), attribs.id, attribs['data-testid']].some(
    (name) => name && words.test(name.replace(/(?<=[a-z])(?=[A-Z])|_/g, '-').toLowerCase()),
  );

/** An empty live region is only a place for a message. */
const hasText = (element: PageElement): boolean => seenText(element).trim() !== '';

const isError = (element: PageElement): boolean =>
  hasText(element) &&
  (isMarked(element, /^(?!has-|no-)(?:.*-)?(?:errors?|danger|invalid-feedback|errorlist)(?:-|$)/) ||
    (roleOf(element) === 'alert' && !isMarked(element, /success|info/) && SOUNDS_WRONG.test(seenText(element))));

const SOUNDS_WRONG = /\b(?:error|invalid|incorrect|wrong|required|failed|declined|denied|cannot|could not|must)\b/i;
const BUSY_TEXT = /^(?:loading|please wait)\b.{0,30}$/i;

function isSpinner(element: PageElement): boolean {
  const { attribs } = element;
  if (
    attribs['aria-busy'] === 'true' ||
    (roleOf(element) === 'progressbar' && !attribs['aria-valuenow'] && !attribs.value)
  )
    return true;
  if (isMarked(element, /^(?:.*-)?(?:spinner|loader|loading|skeleton|throbber)(?!.*(?:container|wrap))(?:-|$)/))
    return true;
  return childElements(element).length === 0 && kindOf(element) === 'other' && BUSY_TEXT.test(seenText(element).trim());
}

/** A row of data, which leaves out the header, the footer, and a lone cell that says that there are no rows. */
export function isDataRow(row: PageElement): boolean {
  const cells = childElements(row);
  const isNote = cells.length === 1 && Number(cells[0]?.attribs.colspan) > 1;
  return (
    (row.name === 'tr' || roleOf(row) === 'row') &&
    !isNote &&
    !closest(row, ({ name }) => name === 'thead' || name === 'tfoot') &&
    cells.some((cell) => cell.name === 'td' || hasRole('cell', 'gridcell')(cell))
  );
}

export const IS_KIND: Record<ElementKind, (element: PageElement) => boolean> = {
  button: (element) => roleOf(element) === 'button' || element.name === 'summary',
  link: hasRole('link'),
  heading: hasRole('heading'),
  checkbox: (element) => kindOf(element) === 'checkbox',
  radio: (element) => kindOf(element) === 'radio',
  field: (element) => kindOf(element) === 'text' || kindOf(element) === 'password',
  select: (element) => element.name === 'select' || hasRole('combobox', 'listbox')(element),
  tab: hasRole('tab'),
  menuitem: hasRole('menuitem', 'menuitemcheckbox', 'menuitemradio'),
  option: hasRole('option'),
  image: hasRole('img', 'image'),
  spinner: isSpinner,
  dialog: hasRole('dialog', 'alertdialog'),
  form: (element) => element.name === 'form' || hasRole('form', 'search')(element),
  row: (element) => element.name === 'tr' || hasRole('row', 'listitem')(element),
  item: (element) =>
    hasRole('listitem', 'article')(element) || isDataRow(element) || isMarked(element, /^(?:.*-)?(?:card|item|tile)$/),
  table: (element) => element.name === 'table' || hasRole('table', 'grid', 'treegrid')(element),
  list: hasRole('list', 'listbox'),
  menu: hasRole('menu', 'menubar', 'navigation'),
  section: (element) =>
    ['section', 'fieldset', 'aside', 'details'].includes(element.name) ||
    hasRole('region', 'group', 'tabpanel')(element),
  alert: (element) => hasRole('alert', 'status')(element) && hasText(element),
  notice: (element) =>
    (hasRole('alert', 'status')(element) ||
      isMarked(element, /^(?:.*-)?(?:toast|snackbar|notification|flash|success)$/)) &&
    hasText(element) &&
    !isError(element),
  error: isError,
};

export const isFormControl = (element: PageElement): boolean =>
  IS_KIND.field(element) || IS_KIND.select(element) || IS_KIND.checkbox(element) || IS_KIND.radio(element);
