// The attributes that stand for styles.
import type { PageElement } from '../read/snapshot.js';
import { closest, isHtml, parentElement, tokensOf } from '../read/walk.js';
import { toRgb } from './values/colors.js';

/** The declarations that an attribute's value stands for. */
type Hint = (value: string, element: PageElement) => string | undefined | false;

const integer = (value: string | undefined) => /^\s*\+?(\d+)/.exec(value ?? '')?.[1];

function dimension(value: string | undefined): string | undefined {
  const [, number, percent] = /^\s*(\d+(?:\.\d+)?)(%)?/.exec(value ?? '') ?? [];
  return number && number + (percent ?? 'px');
}

const sizes =
  (...properties: string[]): Hint =>
  (value) =>
    dimension(value) && properties.map((property) => `${property}:${dimension(value)}`).join(';');

const nonZero =
  (property: string): Hint =>
  (value, element) =>
    Number.parseFloat(value) > 0 && sizes(property)(value, element);

const color =
  (property: string): Hint =>
  (value) => {
    const rgb = toRgb(value.trim()) ?? toRgb(`#${value.trim()}`);
    return rgb && `${property}:${rgb}`;
  };

/** Looks the value up without regard to case. */
const oneOf =
  (choices: Record<string, string>): Hint =>
  (value) =>
    Object.hasOwn(choices, value.toLowerCase()) && choices[value.toLowerCase()];

/** Passes on a value that cannot end its declaration. The cascade drops it if it is invalid. */
const asIs =
  (property: string): Hint =>
  (value) =>
    /^[^;!{}\\]*$/.test(value) && `${property}:${value}`;

const ratio: Hint = (_value, { attribs }) => {
  const [width, height] = [dimension(attribs.width), dimension(attribs.height)];
  return (
    width?.endsWith('px') && height?.endsWith('px') && `aspect-ratio:auto ${width.slice(0, -2)}/${height.slice(0, -2)}`
  );
};

const blockAlign = oneOf({
  left: 'text-align:-webkit-left',
  right: 'text-align:-webkit-right',
  center: 'text-align:-webkit-center',
  middle: 'text-align:-webkit-center',
  justify: 'text-align:justify',
});

const replacedAlign = oneOf({
  left: 'float:left;vertical-align:top',
  right: 'float:right;vertical-align:top',
  top: 'vertical-align:top',
  middle: 'vertical-align:-webkit-baseline-middle',
  center: 'vertical-align:middle',
  absmiddle: 'vertical-align:middle',
  absbottom: 'vertical-align:bottom',
  texttop: 'vertical-align:text-top',
});

const FONT_SIZES = ['x-small', 'small', 'medium', 'large', 'x-large', 'xx-large', 'xxx-large'];
const fontSize: Hint = (value) => {
  const [, sign, digits] = /^\s*([+-]?)(\d+)/.exec(value) ?? [];
  const size = sign ? 3 + Number(sign + digits) : Number(digits);
  return digits && `font-size:${FONT_SIZES[Math.max(1, Math.min(size, FONT_SIZES.length)) - 1]}`;
};

const LIST_TYPES = new Map(
  Object.entries({ 1: 'decimal', a: 'lower-alpha', A: 'upper-alpha', i: 'lower-roman', I: 'upper-roman' }),
);
const listType: Hint = (value) => {
  const type = LIST_TYPES.get(value) ?? /^(?:none|disc|circle|square)$/i.exec(value)?.[0];
  return type && `list-style-type:${type}`;
};

const tableBorder = (value: string | undefined) => (value === undefined ? 0 : Number(integer(value) ?? 1));
const onImages =
  (hint: Hint): Hint =>
  (value, element) =>
    (element.name !== 'input' || element.attribs.type?.toLowerCase() === 'image') && hint(value, element);

const REPLACED = 'img embed iframe object input';
const TABLE_PARTS = 'thead tbody tfoot tr td th col colgroup';

const HTML_HINTS: [attribute: string, elements: string, hint: Hint][] = [
  [
    'hidden',
    '*',
    (value, { name }) =>
      value.toLowerCase() === 'until-found' ? 'content-visibility:hidden' : name !== 'embed' && 'display:none',
  ],
  ['dir', '*', oneOf({ ltr: 'direction:ltr', rtl: 'direction:rtl' })],
  ['contenteditable', '*', (value) => /^(?:true|plaintext-only|)$/i.test(value) && 'overflow-wrap:break-word'],
  ['width', `${REPLACED} video marquee hr col colgroup`, onImages(sizes('width'))],
  ['height', `${REPLACED} video marquee table tr thead tbody tfoot`, onImages(sizes('height'))],
  ['width', 'table td th', nonZero('width')],
  ['height', 'td th', nonZero('height')],
  ['width', 'img video input canvas', onImages(ratio)],
  ['hspace', REPLACED, onImages(sizes('margin-left', 'margin-right'))],
  ['vspace', REPLACED, onImages(sizes('margin-top', 'margin-bottom'))],
  ['border', 'img object input', onImages((value) => `border-style:solid;border-width:${integer(value) ?? 0}px`)],
  ['frameborder', 'iframe', (value) => !Number(integer(value)) && 'border-width:0'],
  ['align', REPLACED, onImages(replacedAlign)],
  ['align', `div p ${TABLE_PARTS}`, blockAlign],
  ['align', 'h1 h2 h3 h4 h5 h6', asIs('text-align')],
  ['align', 'table', oneOf({ left: 'float:left', right: 'float:right', center: 'margin-inline:auto' })],
  ['align', 'hr', oneOf({ left: 'margin-left:0', right: 'margin-right:0' })],
  ['align', 'caption', oneOf({ bottom: 'caption-side:bottom' })],
  ['valign', TABLE_PARTS, asIs('vertical-align')],
  ['nowrap', 'td th', () => 'white-space:nowrap'],
  [
    'border',
    'table',
    (value) => `border-width:${tableBorder(value)}px${tableBorder(value) ? ';border-style:outset' : ''}`,
  ],
  ['rules', 'table', () => 'border-collapse:collapse'],
  ['cellspacing', 'table', (value) => integer(value) && `border-spacing:${integer(value)}px`],
  ['bgcolor', `body table marquee ${TABLE_PARTS}`, color('background-color')],
  ['text', 'body', color('color')],
  ['color', 'font', color('color')],
  ['face', 'font', asIs('font-family')],
  ['size', 'font', fontSize],
  [
    'size',
    'hr',
    (value) => (Number(integer(value)) > 1 ? `height:${Number(integer(value)) - 2}px` : 'border-bottom-width:0'),
  ],
  ['noshade', 'hr', () => 'border-style:solid'],
  ['type', 'ol ul li', listType],
  ['clear', 'br', oneOf({ left: 'clear:left', right: 'clear:right', all: 'clear:both', both: 'clear:both' })],
  ['wrap', 'textarea', oneOf({ off: 'white-space:pre;overflow-wrap:normal' })],
  ['wrap', 'pre', () => 'white-space:pre-wrap'],
  ['marginwidth', 'body', sizes('margin-left', 'margin-right')],
  ['leftmargin', 'body', sizes('margin-left', 'margin-right')],
  ['marginheight', 'body', sizes('margin-top', 'margin-bottom')],
  ['topmargin', 'body', sizes('margin-top', 'margin-bottom')],
];

const svgLength =
  (property: string): Hint =>
  (value, element) =>
    asIs(property)(/^\s*[\d.]+\s*$/.test(value) ? `${value.trim()}px` : value, element);

const SVG_PROPERTIES = `display visibility cursor opacity overflow pointer-events color fill fill-opacity stroke stroke-opacity
  font-family font-weight font-style text-anchor dominant-baseline direction`;
const SVG_HINTS: typeof HTML_HINTS = [
  ...tokensOf(SVG_PROPERTIES).map((name): (typeof HTML_HINTS)[number] => [name, '*', asIs(name)]),
  ['font-size', '*', svgLength('font-size')],
  ['stroke-width', '*', svgLength('stroke-width')],
  ['width', 'svg', svgLength('width')],
  ['height', 'svg', svgLength('height')],
];

function byAttribute(table: typeof HTML_HINTS): Map<string, [Set<string>, Hint][]> {
  const hints = new Map<string, [Set<string>, Hint][]>();
  for (const [attribute, elements, hint] of table)
    hints.set(attribute, [...(hints.get(attribute) ?? []), [new Set(tokensOf(elements)), hint]]);
  return hints;
}

const [HTML, SVG] = [byAttribute(HTML_HINTS), byAttribute(SVG_HINTS)];

/** A table's attributes that style its cells. */
export const CELL_HINTS = ['cellpadding', 'border', 'rules'];

function cellHints(cell: PageElement): string {
  const { cellpadding, border, rules } = closest(parentElement(cell), ({ name }) => name === 'table')?.attribs ?? {};
  const padding = cellpadding === undefined ? '' : `padding:${integer(cellpadding) ?? 0}px;`;
  const ruled = { all: 'border', rows: 'border-block', cols: 'border-inline' }[rules?.toLowerCase() ?? ''];
  if (rules !== undefined) return padding + (typeof ruled === 'string' ? `${ruled}:1px solid;` : '');
  return padding + (tableBorder(border) ? 'border:1px inset;' : '');
}

/** The declarations that an element's attributes stand for. */
export function hintsOf(element: PageElement): string {
  const { name, attribs } = element;
  const hints = isHtml(element) ? HTML : element.namespace?.endsWith('svg') ? SVG : undefined;
  let css = name === 'td' || name === 'th' ? cellHints(element) : '';
  for (const attribute in attribs) {
    const candidates = hints?.get(attribute);
    if (!candidates) continue;
    for (const [elements, hint] of candidates) {
      const declarations = (elements.has(name) || elements.has('*')) && hint(attribs[attribute] as string, element);
      if (declarations) css += `${declarations};`;
    }
  }
  return css;
}
