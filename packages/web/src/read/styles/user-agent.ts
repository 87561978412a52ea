// Chromium's own styles, and the attributes that stand for styles.
import { inputType } from '../controls.js';
import type { PageElement } from '../snapshot.js';
import { linkTarget } from '../urls.js';
import { summaryOf } from '../visibility.js';
import { hasAttribute, isHtml, parentElement, tokensOf } from '../walk.js';

/** Values by CSS property. A pseudo-element's have its name in front, as in `before content`. */
export type Values = Readonly<Record<string, string | undefined>>;

const NONE: Values = { display: 'none' };
const INLINE: Values = {};
const LINK: Values = { cursor: 'pointer' };
const SUMMARY: Values = { display: 'list-item' };
const CONTROL = { display: 'inline-block', 'text-transform': 'none', cursor: 'default' };
const MATH_PART: Values = { display: 'block math' };

const MATH_TABLES = new Map<string, Values>([
  ['mtable', { display: 'table' }],
  ['mtr', { display: 'table-row' }],
  ['mtd', { display: 'table-cell' }],
]);

const GROUPS: [names: string, values: Values][] = [
  ['area base basefont datalist head link meta noembed noframes param rp script style template title', NONE],
  [
    `address article aside blockquote body center dd details dir div dl dt fieldset figcaption figure footer form frame
    frameset h1 h2 h3 h4 h5 h6 header hgroup hr html legend main menu nav ol optgroup p search section summary ul`,
    { display: 'block' },
  ],
  ['listing plaintext pre xmp', { display: 'block', 'white-space': 'pre' }],
  ['dialog', { display: 'block', position: 'absolute' }],
  ['option', { display: 'block', 'white-space': 'nowrap' }],
  ['li', { display: 'list-item' }],
  ['table', { display: 'table' }],
  ['caption', { display: 'table-caption' }],
  ['colgroup', { display: 'table-column-group' }],
  ['col', { display: 'table-column' }],
  ['thead', { display: 'table-header-group' }],
  ['tbody', { display: 'table-row-group' }],
  ['tfoot', { display: 'table-footer-group' }],
  ['tr', { display: 'table-row' }],
  ['td th', { display: 'table-cell' }],
  ['button input', CONTROL],
  ['select', { ...CONTROL, 'white-space': 'pre' }],
  ['textarea', { ...CONTROL, 'white-space': 'pre-wrap', cursor: 'text' }],
  ['marquee meter progress', { display: 'inline-block' }],
  ['label', { cursor: 'default' }],
  ['nobr', { 'white-space': 'nowrap' }],
  ['ruby', { display: 'ruby' }],
  ['rt', { display: 'ruby-text' }],
  ['slot', { display: 'contents' }],
];
const BY_NAME = new Map(GROUPS.flatMap(([names, values]) => tokensOf(names).map((name) => [name, values] as const)));

function foreignDefaults(element: PageElement): Values {
  const { name, attribs } = element;
  if (name === 'math') return attribs.display === 'block' ? MATH_PART : { display: 'math' };
  if (element.namespace?.endsWith('MathML')) return MATH_TABLES.get(name) ?? MATH_PART;
  const display = attribs.display ?? (name === 'text' || name === 'foreignObject' ? 'block' : undefined);
  const cursor = linkTarget(element) === undefined ? attribs.cursor : 'pointer';
  return display || cursor || attribs.visibility ? { display, cursor, visibility: attribs.visibility } : INLINE;
}

/** Whether Chromium hides it whatever the page's styles say. */
export function isAlwaysHidden(element: PageElement): boolean {
  return element.name === 'audio' ? !hasAttribute(element, 'controls') : inputType(element) === 'hidden';
}

export function defaultsOf(element: PageElement): Values {
  if (!isHtml(element)) return foreignDefaults(element);
  const { name, attribs } = element;
  const values = BY_NAME.get(name) ?? INLINE;
  if (attribs.hidden !== undefined)
    return attribs.hidden.toLowerCase() === 'until-found'
      ? { ...values, 'content-visibility': 'hidden' }
      : { ...values, ...NONE };
  if (attribs.popover !== undefined && !(name === 'dialog' && attribs.open !== undefined))
    return element.live?.topLayer ? { ...values, position: 'fixed' } : NONE;
  switch (name) {
    case 'a':
      return attribs.href === undefined ? values : LINK;
    case 'dialog':
      return attribs.open === undefined ? { ...values, ...NONE } : values;
    case 'summary': {
      const details = parentElement(element);
      return details?.name === 'details' && summaryOf(details) === element ? SUMMARY : values;
    }
    case 'td':
    case 'th':
      return attribs.nowrap === undefined ? values : { ...values, 'white-space': 'nowrap' };
    case 'img':
    case 'iframe':
    case 'object':
    case 'embed':
    case 'table':
      return /^(?:left|right)$/i.test(attribs.align ?? '') ? { ...values, float: 'left' } : values;
    default:
      return values;
  }
}
