// How much text, link text and prose each element of a page holds.

import type { AnyNode, PageElement } from '../snapshot.js';
import { normalizeSpaces } from '../text.js';
import { linkTarget } from '../urls.js';
import { displayOf, isBlock, isDisplayed, renderedChildren, withinDepth } from '../visibility.js';
import { isElement, isText } from '../walk.js';

/** An element and the characters of text inside it. */
export interface Box {
  element: PageElement;
  children: Box[];
  text: number;
  linked: number;
  /** The text in runs that are long enough to be sentences, and are not mostly links. */
  prose: number;
  /** Whether it is or holds a `main` element, or an article's body that is marked as such. */
  holdsMain: boolean;
}

const SHORTEST_SENTENCE = 50;
const LONGEST_TEASER = 400;

export const isMain = ({ name, attribs }: PageElement) =>
  name === 'main' || attribs.role === 'main' || attribs.itemprop === 'articleBody';

/** A character of Chinese, Japanese or Korean says about as much as three letters. */
function weigh(data: string): number {
  const text = normalizeSpaces(data);
  return text.length + 2 * (text.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0);
}

export const isHeading = ({ element }: Box) => /^h[1-6]$/.test(element.name);

/** A linked headline with a line or two about another page. */
function isTeaser(box: Box): boolean {
  if (!/^(?:li|article)$/.test(box.element.name) || box.prose === 0 || box.prose > LONGEST_TEASER) return false;
  return (
    findBox(box, (inner) => isHeading(inner) && inner.element.name !== 'h1' && inner.linked > inner.text * 0.8) !==
    undefined
  );
}

function measureIn(
  element: PageElement,
  inLink: boolean,
  run: { text: number; linked: number },
  depth: number,
  omitted: ReadonlySet<AnyNode>,
): Box {
  const box: Box = { element, children: [], text: 0, linked: 0, prose: 0, holdsMain: isMain(element) };
  const isLinked = inLink || linkTarget(element) !== undefined;
  const own = isBlock(displayOf(element)) ? { text: 0, linked: 0 } : run;
  for (const node of element.name === 'select' || element.name === 'svg'
    ? []
    : withinDepth(renderedChildren(element), depth)) {
    if (isText(node)) {
      const weight = weigh(node.data);
      box.text += weight;
      own.text += weight;
      box.linked += isLinked ? weight : 0;
      own.linked += isLinked ? weight : 0;
    } else if (isElement(node) && isDisplayed(node) && !omitted.has(node)) {
      const child = measureIn(node, isLinked, own, depth + 1, omitted);
      box.children.push(child);
      box.text += child.text;
      box.linked += child.linked;
      box.prose += child.prose;
      box.holdsMain ||= child.holdsMain;
    }
  }
  if (own !== run && own.text >= SHORTEST_SENTENCE && own.linked < own.text * 0.6) box.prose += own.text - own.linked;
  if (isTeaser(box)) box.prose = 0;
  return box;
}

export const measure = (top: PageElement, omitted: ReadonlySet<AnyNode>): Box =>
  measureIn(top, false, { text: 0, linked: 0 }, 0, omitted);

export function findBox(box: Box, test: (box: Box) => boolean): Box | undefined {
  if (test(box)) return box;
  for (const child of box.children) {
    const found = findBox(child, test);
    if (found) return found;
  }
  return undefined;
}

export function filterBoxes(box: Box, test: (box: Box) => boolean): Box[] {
  const found: Box[] = [];
  findBox(box, (each) => {
    if (test(each)) found.push(each);
    return false;
  });
  return found;
}

/** A copy without the boxes that fail the test, and without their counts. Their elements are added to `dropped`. */
export function keepBoxes(box: Box, isKept: (child: Box, parent: Box) => boolean, dropped: Set<AnyNode>): Box {
  if (box.element.name === 'pre' || box.element.name === 'code') return box;
  const copy: Box = { ...box, children: [] };
  for (const child of box.children) {
    const kept = isKept(child, box) ? keepBoxes(child, isKept, dropped) : undefined;
    if (kept) copy.children.push(kept);
    else dropped.add(child.element);
    for (const count of ['text', 'linked', 'prose'] as const) copy[count] -= child[count] - (kept?.[count] ?? 0);
  }
  return copy;
}
