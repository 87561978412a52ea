// Finds the article among a page's menus, teasers and comments, by where its prose is.

import { roleOf } from './roles.js';
import type { AnyNode, PageElement } from './snapshot.js';
import { normalizeSpaces, textOf, titleOf } from './text.js';
import { linkTarget } from './urls.js';
import { displayOf, isBlock, isDisplayed, renderedChildren, withinDepth } from './visibility.js';
import { documentOf, isElement, isText, tokensOf } from './walk.js';

export interface MainContent {
  /** The article, after its title if that stands outside it. */
  parts: AnyNode[];
  /** What to leave out of it. */
  omitted: Set<AnyNode>;
}

/** An element and the characters of text inside it. */
interface Box {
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
const LEAST_PROSE = 140;
const LONGEST_TEASER = 400;
/** A child with this share of its parent's prose is taken for the whole of it. */
const DOMINANT_SHARE = 0.8;

const SIDE_ROLES = new Set(
  tokensOf('navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar'),
);
const SIDE_NAMES = new RegExp(
  `(?:^| )(?:${tokensOf(`ads? advert\\w* sponsor\\w* promo\\w* banner breadcrumbs? nav navbar navbox navigation menu pager pagination
  sidebar rail footer masthead share sharing sharedaddy social related recommend\\w* popular trending teasers? newsletter
  subscribe subscription signup login cookies? consent gdpr modal popup toolbar skip outbrain taboola noprint toc tags`).join(
    '|',
  )})(?: |$)`,
);
/** A link in a sentence or heading may have any class, so few names are held against one. */
const INLINE_SIDE_NAMES = /(?:^| )(?:editsection|noprint|share|skip)(?: |$)/;
const COMMENT_NAMES = /(?:^| )(?:comments?|commentlist|disqus|replies|respond)(?: |$)/;
/** Running text, which is taken whole or not at all. */
const TEXT_ELEMENTS = /^(?:p|pre|blockquote|ul|ol|dl|h[1-6]|code|figure)$/;

const isMain = ({ name, attribs }: PageElement) =>
  name === 'main' || attribs.role === 'main' || attribs.itemprop === 'articleBody';

/** A character of Chinese, Japanese or Korean says about as much as three letters. */
function weigh(data: string): number {
  const text = normalizeSpaces(data);
  return text.length + 2 * (text.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0);
}

const isHeading = ({ element }: Box) => /^h[1-6]$/.test(element.name);

/** A linked headline with a line or two about another page. */
function isTeaser(box: Box): boolean {
  if (!/^(?:li|article)$/.test(box.element.name) || box.prose === 0 || box.prose > LONGEST_TEASER) return false;
  return (
    findBox(box, (inner) => isHeading(inner) && inner.element.name !== 'h1' && inner.linked > inner.text * 0.8) !==
    undefined
  );
}

function measure(element: PageElement, inLink: boolean, run: { text: number; linked: number }, depth: number): Box {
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
    } else if (isElement(node) && isDisplayed(node)) {
      const child = measure(node, isLinked, own, depth + 1);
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

const lettersOf = (text: string) => text.toLowerCase().replace(/[^a-z]+/g, '');

/** The words of its id and classes, without those that only tell what it has or is filed under. */
function namesOf({ element: { attribs }, children }: Box): string {
  // An id that is made from the section's heading, as "related-work" is, says nothing about its part in the page.
  const heading = attribs.id && attribs.id !== 'comments' ? children.slice(0, 3).find(isHeading) : undefined;
  const isSlug = heading && lettersOf(textOf(heading.element)).includes(lettersOf(attribs.id ?? ''));
  return tokensOf(`${isSlug ? '' : (attribs.id ?? '')} ${attribs.class ?? ''}`)
    .filter((name) => !/^(?:has|with|no|is|tag|category)-/.test(name))
    .join(' ')
    .replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z]+/g, ' ')
    .toLowerCase();
}

function isAside(box: Box, pageProse: number): boolean {
  const { element, holdsMain, prose } = box;
  if (holdsMain || element.name === 'body' || isHeading(box)) return false;
  if (element.name === 'button' || element.name === 'footer' || SIDE_ROLES.has(roleOf(element)))
    return prose <= pageProse * 0.8;
  if (element.name === 'form') return prose < LEAST_PROSE * 2;
  const names = namesOf(box);
  if (displayOf(element) === 'inline' && !box.children.some((child) => isBlock(displayOf(child.element))))
    return INLINE_SIDE_NAMES.test(names);
  return COMMENT_NAMES.test(names) ? prose < pageProse * 0.95 : SIDE_NAMES.test(names) && prose <= pageProse * 0.4;
}

/** Takes the asides out of a box and its counts. */
function prune(box: Box, pageProse: number, omitted: Set<AnyNode>): void {
  if (box.element.name === 'pre' || box.element.name === 'code') return;
  box.children = box.children.filter((child) => {
    const { text, linked, prose } = child;
    const isKept = !isAside(child, pageProse);
    if (isKept) prune(child, pageProse, omitted);
    else omitted.add(child.element);
    box.text -= text - (isKept ? child.text : 0);
    box.linked -= linked - (isKept ? child.linked : 0);
    box.prose -= prose - (isKept ? child.prose : 0);
    return isKept;
  });
}

/** Blocks of little but links, other than lists that stand among the article's own paragraphs. */
function omitLinkBlocks(box: Box, omitted: Set<AnyNode>): void {
  for (const child of box.children) {
    const { element, text, linked, prose } = child;
    if (TEXT_ELEMENTS.test(element.name) || element.name === 'table') continue;
    const isLinks = prose === 0 && linked > text * 0.75 && element.name === 'div' && !findBox(child, isHeading);
    if (isLinks) omitted.add(element);
    else omitLinkBlocks(child, omitted);
  }
}

function findBox(box: Box, test: (box: Box) => boolean): Box | undefined {
  if (test(box)) return box;
  for (const child of box.children) {
    const found = findBox(child, test);
    if (found) return found;
  }
  return undefined;
}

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
  const isSection = others.some(
    (other) => (kind && name !== 'article' && isTwin(other)) || /^(?:p|pre|h[23]|section)$/.test(other.element.name),
  );
  return child.prose >= parent.prose * (isSection ? 0.97 : DOMINANT_SHARE);
}

function narrow(page: Box): Box {
  let article = page;
  for (let box = page; ; ) {
    const most = box.children.reduce((prose, child) => Math.max(prose, child.prose), 1);
    const best = box.children.find(({ prose }) => prose === most);
    if (!best || TEXT_ELEMENTS.test(best.element.name) || !isWholeOf(box, best)) return article;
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

/** Undefined when the scope holds no element. A page with no article gives all that is not plainly an aside. */
export function mainContentOf(scope: AnyNode): MainContent | undefined {
  const top = isElement(scope) ? scope : renderedChildren(scope).find(isElement);
  if (!top) return undefined;
  const page = measure(top, false, { text: 0, linked: 0 }, 0);
  const headings: Box[] = [];
  findBox(page, (box) => /^h[12]$/.test(box.element.name) && box.text > 0 && headings.push(box) < 0);
  const omitted = new Set<AnyNode>();
  prune(page, page.prose, omitted);
  if (page.text === 0) return undefined;

  const main = findBox(page, ({ element, text }) => text > 0 && isMain(element));
  const isArticle = page.prose >= LEAST_PROSE && page.prose > (main ?? page).text * 0.2;
  const article = isArticle ? narrow(page) : (main ?? page);
  if (isArticle) omitLinkBlocks(article, omitted);
  const title = titleHeading(headings, scope);
  const hasTitle = findBox(article, ({ element }) => element === title || element.name === 'h1');
  return { parts: title && !hasTitle ? [title, article.element] : [article.element], omitted };
}
