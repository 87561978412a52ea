// Tells what a site puts around and into an article from the article's own parts.

import { roleOf } from '../roles.js';
import { displayOf, isBlock } from '../visibility.js';
import { closest, tokensOf } from '../walk.js';
import { type Box, filterBoxes, findBox, isHeading } from './boxes.js';

export const LEAST_PROSE = 140;
/** A box with more of its text in links than this leads elsewhere, and does not tell. */
const LINKED_SHARE = 0.35;
const NEARLY_ALL_LINKED = 0.75;
/** A box with more of the page's prose than this is the article, whatever marks it as something else. */
const MOST_PROSE = { byName: 0.4, byRole: 0.8, comments: 0.95 };
const LONGEST_FOOTER = 2000;
/** Links in these belong to the text around them. */
const TEXT_CONTAINERS = /^(?:dd|li|blockquote)$/;

const words = (list: string) => new RegExp(`(?:^| )(?:${tokensOf(list).join('|')})(?: |$)`);

const WIDGET_ROLES = new Set(tokensOf('search dialog alertdialog menu menubar toolbar'));
const SIDE_ROLES = new Set(tokensOf('navigation banner contentinfo complementary'));
/** These are never the article's, however much they say. */
const FOREIGN_NAMES =
  words(`ads? advert\\w* sponsor\\w* promo\\w* share sharing sharedaddy social newsletter subscribe signup
  consent gdpr modal popup outbrain taboola noprint breadcrumbs? pager pagination nav(?:bar|box|header|footer) masthead skip
  related(?:posts)? recommend\\w* popular trending teasers?`);
/** These are the article's when they hold prose. */
const SIDE_NAMES = words(`banner nav navigation menu sidebar rail footer subscription login cookies? toolbar tags`);
/** A link in a sentence or heading may have any class, so few names are held against one. */
const INLINE_NAMES = words('editsection noprint share skip');
const COMMENT_NAMES = words('comments? commentlist disqus replies respond');
const OWN_NAMES = words(
  'admonition callout note tip warning caution important footnotes? example toc toctree contents',
);
const OWN_ROLE = /^(?:note|doc-)/;
/** An id on anything else is there to be linked to, and is made from the content. */
const NAMED_BY_ID = /^(?:div|aside|section|ul|ol|table|td|header|footer)$/;

/** The words of its id and classes, without those that only tell what it has or is filed under. */
function namesOf({ element: { name, attribs } }: Box): string {
  return tokensOf(`${NAMED_BY_ID.test(name) ? (attribs.id ?? '') : ''} ${attribs.class ?? ''}`)
    .filter((each) => !/^(?:has|with|no|is|tag|category)-/.test(each))
    .join(' ')
    .replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z]+/g, ' ')
    .toLowerCase();
}

export const isFootnotes = (box: Box): boolean =>
  /(?:^| )(?:foot|end)notes(?: |$)/.test(namesOf(box)) || box.element.attribs.role === 'doc-endnotes';
export const isContents = (box: Box): boolean => /^(?:toc|toctree wrapper)(?: |$)/.test(namesOf(box));

/** Whether its text begins with a heading. */
function isHeaded(box: Box): boolean {
  const first = box.children.find(({ text }) => text > 0);
  return first !== undefined && (isHeading(first) || isHeaded(first));
}

/** A part of a document, whose id names its subject. Its markup says so, or it is one of a row of such parts. */
function isSection(box: Box, parent: Box): boolean {
  const { name, attribs } = box.element;
  if (!isHeaded(box)) return false;
  if (
    /^(?:section|(?:ref|simple)?sect\d?|chapter)?$/.test(attribs.class ?? '') &&
    (name === 'section' || attribs.class)
  )
    return true;
  const isTwin = (other: Box) =>
    other !== box && other.element.name === name && other.element.attribs.class === attribs.class;
  return (
    attribs.id !== undefined &&
    parent.children.some((other) => isTwin(other) && other.element.attribs.id && isHeaded(other))
  );
}

/** Readers' comments come as items of their own, or with a field to add one. */
const holdsThread = (box: Box) =>
  findBox(box, ({ element }) => element.name === 'textarea' || element.name === 'time') !== undefined ||
  filterBoxes(box, (inner) => inner !== box && isBlock(displayOf(inner.element)) && COMMENT_NAMES.test(namesOf(inner)))
    .length > 0;

/** Listings, and tables of facts. */
const holdsReference = (box: Box) =>
  findBox(box, ({ element }) => element.name === 'pre' || element.name === 'thead') !== undefined;

const isInline = ({ element, children }: Box) =>
  displayOf(element) === 'inline' && !children.some((child) => isBlock(displayOf(child.element)));

type Verdict = 'own' | 'foreign' | 'side' | undefined;

/** What a box's markup says of it. A box at the `side` may be a menu, or a note beside the text. */
function verdictOn(box: Box, parent: Box): Verdict {
  const { element, holdsMain, prose } = box;
  if (holdsMain || element.name === 'body' || isHeading(box)) return undefined;
  const role = roleOf(element);
  if (element.name === 'button' || WIDGET_ROLES.has(role)) return 'foreign';
  if (element.name === 'form') return prose < LEAST_PROSE * 2 ? 'foreign' : undefined;
  const names = namesOf(box);
  if (isInline(box)) return INLINE_NAMES.test(names) ? 'foreign' : undefined;
  if (COMMENT_NAMES.test(names))
    return (isSection(box, parent) || holdsReference(box)) && !holdsThread(box) ? 'own' : 'foreign';
  if (OWN_ROLE.test(element.attribs.role ?? '')) return 'own';
  const isNamed = FOREIGN_NAMES.test(names) || SIDE_NAMES.test(names);
  if (isNamed && isSection(box, parent)) return 'own';
  if (FOREIGN_NAMES.test(names)) return holdsReference(box) ? 'side' : 'foreign';
  if (OWN_NAMES.test(names) && !isNamed) return 'own';
  return isNamed || element.name === 'footer' || element.name === 'aside' || SIDE_ROLES.has(role) ? 'side' : undefined;
}

const isLandmark = ({ element }: Box) => SIDE_ROLES.has(roleOf(element)) || WIDGET_ROLES.has(roleOf(element));

/** Whether a box may be left out while the article is looked for. */
export function isAround(box: Box, parent: Box, pageProse: number): boolean {
  const verdict = verdictOn(box, parent);
  if (verdict !== 'foreign' && verdict !== 'side') return false;
  const names = namesOf(box);
  // On a short page, the longest prose is often the legal notice.
  const isFooter = box.element.name === 'footer' || /(?:^| )footer$/.test(names);
  if (isFooter && !findBox(box, ({ element }) => element.name === 'h1') && box.prose < LONGEST_FOOTER) return true;
  const most = COMMENT_NAMES.test(names)
    ? MOST_PROSE.comments
    : isLandmark(box)
      ? MOST_PROSE.byRole
      : MOST_PROSE.byName;
  return box.prose < LEAST_PROSE || box.prose <= pageProse * most;
}

const holdsOwn = (box: Box) =>
  holdsReference(box) || findBox(box, (inner) => OWN_NAMES.test(namesOf(inner))) !== undefined;

/** A note stands in an article or a section, or among its paragraphs. */
const standsInText = ({ element }: Box, parent: Box) =>
  parent.children.some((other) => /^(?:p|pre|h[1-6])$/.test(other.element.name)) ||
  closest(element, ({ name }) => name === 'article' || name === 'section') !== undefined;

function isBlockOfLinks(box: Box): boolean {
  const { element, text, linked, prose } = box;
  if (element.name !== 'div' || prose > 0 || linked <= text * NEARLY_ALL_LINKED) return false;
  const hasText = findBox(box, (inner) => isHeading(inner) || inner.element.name === 'p');
  return !hasText && !closest(element, ({ name }) => TEXT_CONTAINERS.test(name));
}

/** Whether a box inside the article is no part of it. */
export function isIntruder(box: Box, parent: Box, article: Box): boolean {
  const verdict = verdictOn(box, parent);
  if (verdict === 'own') return false;
  if (verdict === undefined) return article.prose > article.linked && isBlockOfLinks(box) && !holdsOwn(box);
  const isNote =
    standsInText(box, parent) &&
    box.linked <= box.text * LINKED_SHARE &&
    (box.prose > 0 || box.element.name === 'aside');
  if (verdict === 'side' && (isNote || holdsOwn(box))) return false;
  return isAround(box, parent, article.prose);
}
