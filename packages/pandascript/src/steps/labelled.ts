// The value that a label stands for: "the total", "the price of Blue Mug".
import {
  childElements,
  closest,
  flatParent,
  isElement,
  isVisible,
  type PageElement,
  queryAll,
  roleOf,
  seenText,
  visibleText,
} from '@lp/core/readers';
import { actorOf, captionOf, kindOf, labelOf, markupNames, shownText, termOf } from '../elements/names.js';
import { squash } from '../text.js';
import type { ElementRef } from './clause.js';
import { IS_KIND, isDataRow } from './kinds.js';
import { elementsIn, idsOf, locate, scopesOf, selectorMatches } from './locate.js';
import { type NameTest, nameTests } from './name-tests.js';
import { elementsWithText, innermost, type Scope } from './scopes.js';

/** Text that is longer than this is prose, and no value. */
const LONGEST_VALUE = 120;

const spanOf = (cell: PageElement): number => Number(cell.attribs.colspan) || 1;

function isColumnHeader(element: PageElement): boolean {
  const row = closest(element, IS_KIND.row);
  const cells = row ? childElements(row) : [];
  return cells.length > 1 && cells.every((cell) => cell.name === 'th' || roleOf(cell) === 'columnheader');
}

/** The cell of a row that lies under the header of this name. */
function cellUnder(row: PageElement, isLabel: NameTest): PageElement | undefined {
  const table = closest(row, IS_KIND.table);
  const [head] = table ? queryAll(table, 'tr, [role=row]') : [];
  const headers =
    head && head !== row ? childElements(head).flatMap((cell) => Array<PageElement>(spanOf(cell)).fill(cell)) : [];
  const cells = childElements(row).flatMap((cell) => Array<PageElement>(spanOf(cell)).fill(cell));
  // Where a cell of an earlier row reaches down into this one, the columns cannot be counted.
  return cells.length === headers.length
    ? cells[headers.findIndex((header) => isLabel(visibleText(header)))]
    : undefined;
}

function cellsIn(scope: Scope, isLabel: NameTest): string[] {
  const rows =
    isElement(scope) && isDataRow(scope)
      ? [scope]
      : elementsIn(scope).filter((each) => isDataRow(each) && isVisible(each));
  return rows.flatMap((row) => cellUnder(row, isLabel) ?? []).map(shownText);
}

/** The value in "Label: value" or "Label $5", of which a line may have several. */
function valuesInLines(text: string, isLabel: NameTest): string[] {
  return text.split(/\n|\s[|·•]\s|\t/).flatMap((line) => {
    const [, label = '', value = ''] =
      /^([^:]+):\s*(\S.*)$/.exec(line) ??
      /^(\D+?)\s*([-−]?\p{Sc}\s?\d\S*|(?<=\s)[-−]?\d\S*(?:\s?\p{Sc})?)$/u.exec(line.trim()) ??
      [];
    return isLabel(label) ? squash(value) : [];
  });
}

/** What stands beside an element that holds nothing but the label. */
function valueBeside(label: PageElement): string[] {
  const own = squash(visibleText(label));
  if (kindOf(actorOf(label)) !== 'other' || isColumnHeader(label)) return [];
  let holder = label;
  for (let at = flatParent(label); at && squash(seenText(at)) === own && at.name !== 'tr'; at = flatParent(at))
    holder = at;
  const parent = flatParent(holder);
  if (!parent || closest(label, ({ name }) => name === 'label' || name === 'nav')) return [];
  const lines = seenText(parent)
    .split(/[\n\t]/)
    .map(squash)
    .filter(Boolean);
  const whole = lines.join(' ');
  if (lines.length <= 2 && whole.startsWith(own))
    return [whole.slice(own.length).replace(/^\s*:?\s*/, '')].filter(Boolean);
  // A figure may stand above its caption.
  if (lines.length === 2 && lines[1] === own && /^\W*\d/.test(whole)) return lines.slice(0, 1);
  const peers = childElements(parent).filter((each) => seenText(each).trim());
  const next = own.endsWith(':') && peers[peers.indexOf(holder) + 1];
  return next ? [shownText(next)] : [];
}

function valuesIn(scope: Scope, name: string): string[] {
  const { same, part } = nameTests(name);
  const all = elementsIn(scope).filter(isVisible);
  const texts = (elements: PageElement[]) => elements.map(shownText);
  const fields = all.filter((each) => IS_KIND.field(each) || IS_KIND.select(each));
  const holders = () => innermost(elementsWithText(scope, part));
  const ways: (() => string[])[] = [
    () => texts(fields.filter((field) => same(labelOf(field) || captionOf(field)))),
    () => (isElement(scope) && isDataRow(scope) ? cellsIn(scope, same) : []),
    () => texts(all.filter((each) => kindOf(each) === 'other' && same(termOf(each)))),
    () =>
      holders().flatMap((each) => (same(visibleText(each)) ? valueBeside(each) : valuesInLines(seenText(each), same))),
    () => (isElement(scope) ? valuesInLines(seenText(scope), same) : []),
    () => cellsIn(scope, same),
    () => texts(fields.filter((field) => markupNames(field).some(same))),
    () => texts(selectorMatches(scope, name)),
    () =>
      texts(innermost(all.filter((each) => [idsOf(each)].flat().some((id) => id && same(id))))).filter(
        (text) => text.length <= LONGEST_VALUE,
      ),
    () => texts(fields.filter((field) => part(labelOf(field) || captionOf(field)))),
  ];
  for (const way of ways) {
    const values = way();
    if (values.length > 0) return values;
  }
  return [];
}

/** The text of each element that fits `ref`. A name with no kind is the label of a value. */
export function textsOf(root: Scope, ref: ElementRef): string[] {
  const { name, kind, css, nth, or } = ref;
  if (name === undefined || kind || css)
    return locate(root, ref, 'read')
      .slice(0, css && !css.includes(',') ? 1 : undefined)
      .map(shownText);
  const values = scopesOf(root, ref).flatMap((scope) => valuesIn(scope, name));
  if (values.length === 0 && or) return textsOf(root, or);
  return nth === undefined ? values : values.slice(nth, nth + 1 || undefined);
}
