import { memoize } from '../tree/memos.js';
import { editableState, inputType, isDisabled, isListBox } from './controls.js';
import type { PageElement } from './snapshot.js';
import { linkTarget } from './urls.js';
import { summaryOf } from './visibility.js';
import { childElements, closest, hasAttribute, parentElement, tokensOf } from './walk.js';

const ARIA_ROLES = new Set(
  tokensOf(`alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
  combobox comment complementary contentinfo definition deletion dialog document emphasis feed figure form generic grid
  gridcell group heading image insertion link list listbox listitem log main mark marquee math menu menubar menuitem
  menuitemcheckbox menuitemradio meter navigation none note option paragraph progressbar radio radiogroup region row
  rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript suggestion
  superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`),
);

/** Older names of roles, and the ones that Chromium reports. */
const SYNONYMS = new Map([
  ['img', 'image'],
  ['presentation', 'none'],
  ['directory', 'list'],
]);

const ELEMENT_ROLES = new Map(
  Object.entries({
    address: 'group',
    article: 'article',
    aside: 'complementary',
    blockquote: 'blockquote',
    button: 'button',
    caption: 'caption',
    code: 'code',
    datalist: 'listbox',
    dd: 'definition',
    del: 'deletion',
    details: 'group',
    dfn: 'term',
    dialog: 'dialog',
    dt: 'term',
    em: 'emphasis',
    fieldset: 'group',
    figure: 'figure',
    form: 'form',
    frame: 'Iframe',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    hgroup: 'group',
    hr: 'separator',
    iframe: 'Iframe',
    ins: 'insertion',
    li: 'listitem',
    main: 'main',
    mark: 'mark',
    math: 'math',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    ol: 'list',
    optgroup: 'group',
    option: 'option',
    output: 'status',
    p: 'paragraph',
    progress: 'progressbar',
    s: 'deletion',
    search: 'search',
    strong: 'strong',
    sub: 'subscript',
    sup: 'superscript',
    svg: 'image',
    table: 'table',
    tbody: 'rowgroup',
    textarea: 'textbox',
    tfoot: 'rowgroup',
    thead: 'rowgroup',
    time: 'time',
    tr: 'row',
    ul: 'list',
  }),
);

const INPUT_ROLES = new Map(
  Object.entries({
    button: 'button',
    checkbox: 'checkbox',
    file: 'button',
    hidden: 'none',
    image: 'button',
    number: 'spinbutton',
    radio: 'radio',
    range: 'slider',
    reset: 'button',
    search: 'searchbox',
    submit: 'button',
  }),
);

const SECTIONING = new Set(['article', 'aside', 'main', 'nav', 'section']);
const NATIVE_CONTROLS = new Set(['button', 'input', 'select', 'textarea']);

/** A role as lp spells it, from any spelling that ARIA allows. */
export function canonicalRole(role: string): string {
  const name = role.toLowerCase();
  return SYNONYMS.get(name) ?? name;
}

export const hasAriaLabel = ({ attribs }: PageElement): boolean =>
  Boolean(attribs['aria-label']?.trim() || attribs['aria-labelledby']);

const hasAuthorName = (element: PageElement) => hasAriaLabel(element) || Boolean(element.attribs.title);

/** Whether the browser itself makes it respond: a link, a form control, a summary or a media player. */
export function isNativeControl(element: PageElement): boolean {
  const { name } = element;
  if (NATIVE_CONTROLS.has(name)) return inputType(element) !== 'hidden';
  if (name === 'audio' || name === 'video') return hasAttribute(element, 'controls');
  if (name !== 'summary') return linkTarget(element) !== undefined;
  const details = parentElement(element);
  return details?.name === 'details' && summaryOf(details) === element;
}

/** The `tabIndex` property. */
export function tabIndexOf(element: PageElement): number {
  const written = Number.parseInt(element.attribs.tabindex ?? '', 10);
  if (!Number.isNaN(written)) return written;
  return isNativeControl(element) || editableState(element) ? 0 : -1;
}

/** ARIA ignores `role="none"` on what can be focused or has been given a name. */
const refusesNoRole = (element: PageElement) =>
  (isNativeControl(element) && !isDisabled(element)) ||
  ['tabindex', 'aria-label', 'aria-labelledby', 'aria-describedby'].some((name) => hasAttribute(element, name));

function explicitRole(element: PageElement): string | undefined {
  const written = element.attribs.role;
  if (!written) return undefined;
  const role = tokensOf(written)
    .map(canonicalRole)
    .find((name) => ARIA_ROLES.has(name) || /^(?:doc|graphics)-/.test(name));
  return role === 'none' && refusesNoRole(element) ? undefined : role;
}

const holdsData = memoize((row: PageElement) =>
  childElements(row).some(({ name, children }) => name === 'td' && children.length > 0),
);

function cellRole(cell: PageElement): string {
  const table = closest(cell, ({ name }) => name === 'table');
  const tableRole = table && explicitRole(table);
  if (tableRole === 'none') return 'none';
  if (cell.name === 'td') return tableRole === 'grid' || tableRole === 'treegrid' ? 'gridcell' : 'cell';
  const scope = cell.attribs.scope?.toLowerCase();
  if (scope) return scope.startsWith('row') ? 'rowheader' : 'columnheader';
  const row = parentElement(cell);
  return row && holdsData(row) ? 'rowheader' : 'columnheader';
}

function implicitRole(element: PageElement): string {
  const { name } = element;
  switch (name) {
    case 'a':
    case 'area':
      return linkTarget(element) === undefined ? 'generic' : 'link';
    case 'input': {
      const role = INPUT_ROLES.get(inputType(element) ?? '') ?? 'textbox';
      return hasAttribute(element, 'list') && (role === 'textbox' || role === 'searchbox') ? 'combobox' : role;
    }
    case 'select':
      return isListBox(element) ? 'listbox' : 'combobox';
    case 'summary':
      return isNativeControl(element) ? 'button' : 'generic';
    case 'img':
      return element.attribs.alt === '' && !hasAuthorName(element) ? 'none' : 'image';
    case 'section':
      return hasAuthorName(element) ? 'region' : 'generic';
    case 'header':
    case 'footer':
      if (closest(element, (ancestor) => SECTIONING.has(ancestor.name))) return 'generic';
      return name === 'header' ? 'banner' : 'contentinfo';
    case 'td':
    case 'th':
      return cellRole(element);
    default:
      return ELEMENT_ROLES.get(name) ?? (editableState(element) ? 'textbox' : 'generic');
  }
}

/** The ARIA role. An element with none of its own is `generic`. */
export const roleOf = (element: PageElement): string => explicitRole(element) ?? implicitRole(element);
