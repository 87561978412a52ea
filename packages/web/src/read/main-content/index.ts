// Finds the article among a page's menus, teasers and comments: by its `main` element, and by where its prose is.

import type { AnyNode, PageElement } from '../snapshot.js';
import { normalizeSpaces, textOf, titleOf } from '../text.js';
import { renderedChildren } from '../visibility.js';
import { documentOf, isElement, tokensOf } from '../walk.js';
import { type Box, filterBoxes, findBox, isMain, keepBoxes, measure } from './boxes.js';
import { isAround, isContents, isFootnotes, isIntruder, LEAST_PROSE } from './furniture.js';

/** A child with this share of its parent's prose is taken for the whole of it. */
const DOMINANT_SHARE = 0.8;
/** A `main` element is misplaced when this much prose stands outside it, and several times its own text. */
const PROSE_OUTSIDE_MAIN = { least: 1000, times: 4 };
/** Running text, which is taken whole or not at all. */
const TEXT_ELEMENTS = /^(?:p|pre|blockquote|ul|ol|dl|h[1-6]|code|figure)$/;

/** Whether a child stands for all of its parent that matters, and is not just its longest section. */
function isWholeOf(parent: Box, child: Box): boolean {
  const { name, attribs } = child.element;
  const others = parent.children.filter((other) => other !== child && other.text > 0);
  const kind = tokensOf(attribs.class)[0];
  const isTwin = ({ element, prose }: Box) =>
    prose > 0 && element.name === name && tokensOf(element.attribs.class)[0] === kind;
  const isMarked = child.holdsMain
    ? !others.some(({ holdsMain }) => holdsMain)
    : name === 'article' && !others.some(isTwin);
  if (isMarked) return child.prose >= parent.prose / 2;
  if (name === 'section' && others.some((other) => isTwin(other) && !kind)) return false;
  const isSection = others.some(
    (other) => (kind && name !== 'article' && isTwin(other)) || /^(?:p|pre|h[23]|section)$/.test(other.element.name),
  );
  return child.prose >= parent.prose * (isSection ? 0.97 : DOMINANT_SHARE);
}

/** Whether going down to `child` would part a document from the title that opens it. */
function leavesTitle(parent: Box, child: Box, title: PageElement | undefined): boolean {
  if (child.holdsMain || child.element.name === 'article' || parent.element.name === 'body') return false;
  const opening = parent.children.filter(({ text }) => text > 0).slice(0, 2);
  return opening.some((box) => box !== child && findBox(box, ({ element }) => element === title));
}

/** Whether going down to `child` would leave behind footnotes, or the contents that are most of what a page says. */
const leavesOwnPart = (parent: Box, child: Box): boolean =>
  parent.children.some((box) => box !== child && (isFootnotes(box) || (isContents(box) && box.text > child.text)));

/** Goes down to the smallest box that holds the prose. */
function narrow(region: Box, title: PageElement | undefined): Box {
  let article = region;
  for (let box = region; ; ) {
    const most = box.children.reduce((prose, child) => Math.max(prose, child.prose), 1);
    const best = box.children.find(({ prose }) => prose === most);
    if (
      !best ||
      TEXT_ELEMENTS.test(best.element.name) ||
      !isWholeOf(box, best) ||
      leavesTitle(box, best, title) ||
      leavesOwnPart(box, best)
    )
      return article;
    box = best;
    if (!/^(?:tbody|tr|table)$/.test(box.element.name)) article = box;
  }
}

/** The heading that the page's title repeats, or else its only `h1`. */
function titleHeading(headings: Box[], scope: AnyNode): PageElement | undefined {
  const title = titleOf({ root: documentOf(scope) }).toLowerCase();
  const repeated = headings.filter(({ element }) => title.includes(normalizeSpaces(textOf(element)).toLowerCase()));
  const longest = repeated.sort((a, b) => b.text - a.text)[0];
  const firsts = headings.filter(({ element }) => element.name === 'h1');
  return (
    longest && (longest.element.name === 'h1' || longest.text > title.length / 3)
      ? longest
      : firsts.length === 1
        ? firsts[0]
        : undefined
  )?.element;
}

/** The page's own `main` element, unless its text is plainly elsewhere. */
function declaredMain(page: Box): Box | undefined {
  const mains = filterBoxes(page, ({ element, text }) => text > 0 && isMain(element));
  const main = mains.sort((a, b) => b.text - a.text)[0];
  if (!main) return undefined;
  const outside = page.prose - main.prose;
  const isAlone = mains.every((other) => findBox(main, (inner) => inner === other));
  return isAlone && (outside < PROSE_OUTSIDE_MAIN.least || outside < main.text * PROSE_OUTSIDE_MAIN.times)
    ? main
    : undefined;
}

/**
 * The article, after its title if that stands outside it. What to leave out of it is added to `omitted`. A page with
 * no article gives all that is not plainly furniture.
 */
export function mainContentOf(scope: AnyNode, omitted: Set<AnyNode>): AnyNode[] {
  const top = isElement(scope) ? scope : renderedChildren(scope).find(isElement);
  if (!top) return [scope];
  const whole = measure(top, omitted);
  const around = new Set<AnyNode>();
  const page = keepBoxes(whole, (box, parent) => !isAround(box, parent, whole.prose), around);
  if (page.text === 0) return [scope];

  const main = declaredMain(page);
  const region = main ?? page;
  const headingsIn = (box: Box) => filterBoxes(box, ({ element, text }) => /^h[12]$/.test(element.name) && text > 0);
  const title = titleHeading(headingsIn(region), scope) ?? titleHeading(headingsIn(whole), scope);
  const { element } = region.prose >= LEAST_PROSE ? narrow(region, title) : region;
  // With no article to stand in, nothing at the side is a note.
  if (element.name === 'html' || element.name === 'body') for (const node of around) omitted.add(node);
  const found = findBox(whole, (box) => box.element === element) as Box;
  const article = keepBoxes(found, (box, parent) => !isIntruder(box, parent, found), omitted);
  const hasTitle = findBox(article, (box) => box.element === title || box.element.name === 'h1');
  return title && !hasTitle ? [title, element] : [element];
}
