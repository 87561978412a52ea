// Accessible names, by https://www.w3.org/TR/accname-1.2/ and HTML's mapping to it.

import { elementById } from '../tree/ids.js';
import { inputType, labelsOf, optionLabel, optionsOf, shownValue } from './controls.js';
import { roleOf } from './roles.js';
import type { PageElement } from './snapshot.js';
import { normalizeSpaces, textOf, transformText } from './text.js';
import {
  displayOf,
  isDisplayed,
  isVisible,
  renderedChildren,
  styleOf,
  type TextStyle,
  textStyleAt,
  textStyleIn,
} from './visibility.js';
import { closest, filterElements, firstChildNamed, flatChildren, isElement, isHtml, isText, tokensOf } from './walk.js';

const NAMED_BY_CONTENT = new Set(
  tokensOf(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio
  row rowheader switch tab term tooltip treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`),
);
const RANGES = new Set(['slider', 'spinbutton', 'progressbar', 'scrollbar', 'meter']);
const NAMING_CHILD = new Map([
  ['fieldset', 'legend'],
  ['table', 'caption'],
]);
const BUTTON_DEFAULTS = new Map([
  ['submit', 'Submit'],
  ['reset', 'Reset'],
  ['button', ''],
]);
const NO_TEXT = new Set(['script', 'style', 'noscript', 'template']);

interface Traversal {
  /** Each element gives its text once, which also ends any cycle of labels. */
  seen: Set<PageElement>;
  /** Following `aria-labelledby`, which does not chain. */
  referenced: boolean;
  /** Below a hidden element that was referred to on purpose. */
  withHidden: boolean;
  depth: number;
}

/** Nested controls each take the text of all those inside them, so a name needs a bound. */
const DEEPEST_NAME = 100;

const filled = (text: string | undefined) => (text && /[^\t\n\f\r ]/.test(text) ? text : undefined);

export const isAriaHidden = (element: PageElement): boolean => element.attribs['aria-hidden']?.toLowerCase() === 'true';

function fromReferences(element: PageElement, { seen, depth }: Traversal): string | undefined {
  const texts = tokensOf(element.attribs['aria-labelledby']).map((id) => {
    const target = elementById(element, id);
    if (!target) return '';
    const withHidden = !isVisible(target) || closest(target, isAriaHidden) !== undefined;
    return partOfName(target, textStyleAt(target), { seen, referenced: true, withHidden, depth }, target === element);
  });
  return filled(texts.join(' '));
}

/** A control inside another's label stands for its value. */
function embeddedValue(element: PageElement, role: string): string | undefined {
  const { name, attribs } = element;
  if (RANGES.has(role)) return attribs['aria-valuetext'] ?? attribs['aria-valuenow'] ?? shownValue(element);
  if (name === 'select')
    return optionsOf(element)
      .flatMap(({ selected, text }) => (selected ? text : []))
      .join(' ');
  if (role === 'listbox')
    return filterElements(element, (option) => option.attribs['aria-selected'] === 'true')
      .map(textOf)
      .join(' ');
  if (role !== 'textbox' && role !== 'searchbox' && role !== 'combobox') return undefined;
  return name === 'input' || name === 'textarea' ? shownValue(element) : textOf(element);
}

function fromMarkup(element: PageElement, traversal: Traversal): string | undefined {
  const { name, attribs } = element;
  const textIn = (source: PageElement | undefined) =>
    source && !traversal.seen.has(source) && (traversal.withHidden || isVisible(source))
      ? partOfName(source, textStyleAt(source), { ...traversal, depth: traversal.depth + 1 })
      : '';
  const labels = filled(labelsOf(element).map(textIn).join(' '));
  if (labels) return labels;
  const type = inputType(element);
  if (type === 'image') return filled(attribs.alt) ?? filled(attribs.value) ?? filled(attribs.title) ?? 'Submit';
  if (type === 'file') return filled(attribs.title) ?? 'Choose File';
  if (type && BUTTON_DEFAULTS.has(type)) return filled(attribs.value ?? BUTTON_DEFAULTS.get(type));
  if (name === 'img' || name === 'area') return filled(attribs.alt);
  if (name === 'option' || name === 'optgroup') return name === 'option' ? optionLabel(element) : attribs.label;
  const title = isHtml(element) ? undefined : firstChildNamed(element, 'title');
  if (title) return filled(textOf(title));
  const child = NAMING_CHILD.get(name);
  return child && filled(textIn(firstChildNamed(element, child)));
}

function fromContent(element: PageElement, style: TextStyle, traversal: Traversal): string {
  const { before = '', after = '' } = styleOf(element);
  const { withHidden } = traversal;
  let text = style.visible ? before : '';
  for (const child of element.frame ? [] : withHidden ? flatChildren(element) : renderedChildren(element)) {
    if (isText(child) && (style.visible || withHidden)) text += transformText(child.data, style.textTransform);
    if (!isElement(child) || traversal.seen.has(child) || NO_TEXT.has(child.name)) continue;
    if (!withHidden && (!isDisplayed(child) || isAriaHidden(child))) continue;
    traversal.depth++;
    const part = partOfName(child, textStyleIn(child, style), traversal);
    traversal.depth--;
    const display = displayOf(child);
    const runsOn = (display === 'inline' || display === 'contents') && !/^(?:br|img|svg)$/.test(child.name);
    text += runsOn || (part === '' && child.name !== 'br' && display.startsWith('inline')) ? part : ` ${part} `;
  }
  return style.visible ? text + after : text;
}

const fromTooltip = ({ name, attribs }: PageElement) =>
  filled(attribs.title) ??
  (name === 'input' || name === 'textarea' ? filled(attribs.placeholder) : undefined) ??
  filled(attribs['aria-placeholder']);

/** What an element adds to the name of another, or to its own when it refers to itself. */
function partOfName(element: PageElement, style: TextStyle, traversal: Traversal, isSelf = false): string {
  if (traversal.depth > DEEPEST_NAME) return '';
  traversal.seen.add(element);
  if (element.name === 'slot' || (!style.visible && !traversal.withHidden))
    return fromContent(element, style, traversal);
  const role = roleOf(element);
  const own =
    (traversal.referenced ? undefined : fromReferences(element, traversal)) ??
    (isSelf ? undefined : filled(embeddedValue(element, role))) ??
    filled(element.attribs['aria-label']) ??
    (role === 'none' ? undefined : fromMarkup(element, traversal));
  if (own) return ` ${own} `;
  const content = fromContent(element, style, traversal);
  const tooltip = role !== 'none' && (role !== 'generic' || traversal.referenced) ? fromTooltip(element) : undefined;
  return filled(content) ?? (tooltip ? ` ${tooltip} ` : content);
}

export const isNamedByContent = (role: string): boolean => NAMED_BY_CONTENT.has(role);

/** The accessible name, which a hidden element does not have. Needs a styled snapshot. */
export const nameOf = (element: PageElement): string =>
  isVisible(element) ? nameWhenShown(element, isNamedByContent(roleOf(element))) : '';

/** The name that an element has, or would have once shown. `byContent` lets it take its text as its name. */
export function nameWhenShown(element: PageElement, byContent: boolean): string {
  const traversal = { seen: new Set([element]), referenced: false, withHidden: false, depth: 0 };
  const name =
    fromReferences(element, traversal) ??
    filled(element.attribs['aria-label']) ??
    fromMarkup(element, traversal) ??
    (byContent
      ? filled(fromContent(element, { ...textStyleAt(element), visible: true }, traversal).trim())
      : undefined) ??
    fromTooltip(element);
  return normalizeSpaces(name ?? '');
}
