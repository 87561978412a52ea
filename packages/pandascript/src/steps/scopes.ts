// The rows, cards and sections that a sentence knows by a text in them.
import {
  childElements,
  flatParent,
  type PageElement,
  type PageRoot,
  queryAll,
  roleOf,
  tokensOf,
  visibleText,
  walkFlat,
} from '@lp/core/readers';
import { ancestorsOf, kindOf } from '../elements/names.js';
import { squash } from '../text.js';
import { IS_KIND } from './kinds.js';
import type { NameTest } from './name-tests.js';

export type Scope = PageRoot | PageElement;

const TITLES =
  'h1, h2, h3, h4, h5, h6, legend, caption, summary, [role=heading], header, [class*=title], [class*=header]';

export const isInside = (element: PageElement, outer: PageElement): boolean =>
  [...ancestorsOf(element)].includes(outer);

export function innermost(elements: PageElement[]): PageElement[] {
  const outer = new Set<PageElement>();
  for (const element of elements)
    for (let at = flatParent(element); at && !outer.has(at); at = flatParent(at)) outer.add(at);
  return elements.filter((element) => !outer.has(element));
}

/** The elements whose text passes `test`. It must pass for an element whenever it passes for one inside. */
export function elementsWithText(scope: Scope, test: NameTest): PageElement[] {
  const found: PageElement[] = [];
  walkFlat(scope, (element) => test(visibleText(element)) && found.push(element) > 0);
  return found;
}

/** What two cards of one list have in common, and the parts of one card do not. */
function shapeOf(element: PageElement): string {
  const [firstClass] = tokensOf(element.attribs.class);
  const tags = childElements(element).map(({ name }) => name);
  return `${element.name}.${firstClass} ${firstClass ? tags[0] : tags}`;
}

function isRepeated(element: PageElement): boolean {
  const parent = flatParent(element);
  if (!parent || element.name === 'td' || element.name === 'th') return false;
  return childElements(parent).some((other) => other !== element && shapeOf(other) === shapeOf(element));
}

/** The ancestors that hold more than this element does: other text, or a control. */
function widerThan(element: PageElement): PageElement[] {
  const own = squash(visibleText(element));
  const hasControl = (at: PageElement) =>
    queryAll(at, 'a, button, input, select, [role]').some(
      (each) => kindOf(each) !== 'other' && each !== element && !isInside(element, each),
    );
  const all = [element, ...ancestorsOf(element)].filter(({ name }) => name !== 'body' && name !== 'html');
  const first = all.findIndex((at) => squash(visibleText(at)) !== own || hasControl(at) || IS_KIND.item(at));
  return first < 0 ? [] : all.slice(first);
}

/** The row or card that a text belongs to. It ends before the next one begins, so that a neighbour's button is never in it. */
export function itemAround(text: PageElement): PageElement | undefined {
  const wider = widerThan(text);
  return wider.find((at) => at.name === 'tr' || IS_KIND.item(at) || isRepeated(at)) ?? wider[0];
}

/** The parts of the page that start with a title of this name. One that runs on into another of its rank is none. */
export function sectionsTitled(scope: Scope, test: NameTest): PageElement[] {
  const titles = innermost(queryAll(scope, TITLES).filter((title) => test(visibleText(title))));
  return titles.flatMap((title) => {
    const wider = widerThan(title).filter((at) => at !== title);
    const parent = flatParent(title);
    // A column with nothing in it yet is no wider than its title.
    const [section] = parent && (isRepeated(parent) || IS_KIND.section(parent)) ? [parent] : wider;
    const peers = section && roleOf(title) === 'heading' ? queryAll(section, title.name) : [];
    return section && peers.length <= 1 ? section : [];
  });
}
