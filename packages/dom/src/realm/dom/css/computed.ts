// `getComputedStyle`. A value that needs layout, or more of CSS than is known here, is a guess and is told as one.
import { guess } from '../../signals/guesses.js';
import { LAYOUT, usedSize } from '../../signals/layout.js';
import type { Element } from '../nodes/element.js';
import { attr, flatParentOf, tagOf } from '../nodes/walk.js';
import { CONNECTED, ELEMENT, OWNER, QUIRKS, TYPE } from '../slots.js';
import { cascadedValue } from './cascade.js';
import { type CSSStyleDeclaration, isProperty, styleOver } from './declaration.js';
import { displayOf, isRendered, specifiedValue } from './rendering.js';
import { colorNamed, LENGTH_PROPERTY, normalized } from './values.js';

const INITIAL: [properties: RegExp, value: string][] = [
  [/^(margin|padding|text-indent|border.*-(width|radius)$)/, '0px'],
  [/-(duration|delay)$/, '0s'],
  [/^(visibility|overflow(-[xy])?|content-visibility|backface-visibility)$/, 'visible'],
  [/^(opacity|zoom|flex-shrink|animation-iteration-count)$/, '1'],
  [/^(flex-grow|order)$/, '0'],
  [
    /^(top|right|bottom|left|width|height|z-index|cursor|pointer-events|will-change|user-select|scroll-behavior|touch-action|flex-basis|clip|table-layout|scrollbar-gutter)$/,
    'auto',
  ],
  [/^min-(width|height)$/, '0px'],
  [
    /^(float|clear|transform|translate|rotate|scale|perspective|(backdrop-)?filter|contain|max-(width|height)|text-(transform|shadow)|box-shadow|background-image|animation-name|border.*-style|clip-path|resize)$/,
    'none',
  ],
  [
    /^(white-space|line-height|letter-spacing|font-style|content|container-type|align-items|justify-content|(row-|column-)?gap|word-break|overflow-wrap|color-scheme)$/,
    'normal',
  ],
  [/^position$/, 'static'],
  [/^direction$/, 'ltr'],
  [/^box-sizing$/, 'content-box'],
  [/^transition(-property)?$/, 'all'],
  [/^text-align$/, 'start'],
  [/^flex-direction$/, 'row'],
  [/^writing-mode$/, 'horizontal-tb'],
  [/^background-color$/, 'transparent'],
  [/^color$/, 'black'],
  [/^font-weight$/, '400'],
];

/** Elements that the browser's own sheet leaves without margins, borders, fonts or colours. */
const UNSTYLED = /-|^(html|div|span|main|section|article|aside|header|footer|nav|form|label|img|li|canvas)$/;
const STYLED_BY_BROWSER = /^(margin|padding|border|font|color|background-color|text-align|box-sizing|overflow)/;

/** Undefined where the browser's own sheet, or a unit that needs layout, has a say. */
function fontSize(element: Element | null): number | undefined {
  if (!element) return 16;
  const value = cascadedValue(element, 'font-size');
  const outer = () => fontSize(flatParentOf(element));
  if (value === undefined || value === 'inherit')
    return value || !/^(h\d|small|big|su[bp]|code|pre|kbd|input|button|select|textarea)$/.test(tagOf(element))
      ? outer()
      : undefined;
  const [, number, unit] = /^([\d.]+)(em|%|rem)$/.exec(value) ?? [];
  if (!unit) return /^[\d.]+px$/.test(value) ? Number.parseFloat(value) : undefined;
  const base = unit === 'rem' && flatParentOf(element) ? fontSize(element[OWNER].documentElement) : outer();
  return base && (base * Number(number)) / (unit === '%' ? 100 : 1);
}

/** A length in pixels, if that needs no layout. */
export function pixels(element: Element, value: string): number | undefined {
  const [, number, unit] = /^(-?[\d.]+)(px|r?em|v[wh]|)$/.exec(value) ?? [];
  if (unit === undefined || (unit === '' && Number(number) !== 0 && !element[OWNER][QUIRKS])) return undefined;
  const units: Record<string, () => number | undefined> = {
    em: () => fontSize(element),
    rem: () => fontSize(element[OWNER].documentElement),
    vw: () => innerWidth / 100,
    vh: () => innerHeight / 100,
  };
  const size = units[unit] ? units[unit]() : 1;
  return size === undefined ? undefined : size * Number(number);
}

/** The width of a margin, border or padding on one side, if that needs no layout. */
export function edge(element: Element, property: string): number | undefined {
  const value = specifiedValue(element, property);
  if (value === undefined && tagOf(element) === 'body') return property.startsWith('margin') ? 8 : 0;
  const isPlain =
    UNSTYLED.test(tagOf(element)) || (/^(p|h\d)$/.test(tagOf(element)) && !/margin-(top|bottom)/.test(property));
  if (!property.startsWith('border')) return value === undefined ? (isPlain ? 0 : undefined) : pixels(element, value);
  const style = specifiedValue(element, property.replace('width', 'style'));
  if (style === undefined) return isPlain || cascadedValue(element, property) ? 0 : undefined;
  return /none|hidden/.test(style) ? 0 : pixels(element, value ?? '3px');
}

function exactValue(element: Element, property: string, pseudo?: string): string | undefined {
  const px = (length: number | undefined) => (length === undefined ? undefined : `${length}px`);
  if (property === 'display' && !pseudo) return displayOf(element);
  if (property === 'font-size') return px(fontSize(element));
  if (/^(margin|padding)-(top|right|bottom|left)$|^border-\w+-width$/.test(property))
    return px(edge(element, property));
  const specified = specifiedValue(element, property, pseudo);
  if (property.startsWith('--')) return specified ?? '';
  if (property === 'direction' && !specified)
    return element.closest('[dir]') && attr(element.closest('[dir]') as Element, 'dir') === 'rtl' ? 'rtl' : 'ltr';
  if (property === 'content' && pseudo && !specified) return 'none';
  if (
    !specified &&
    STYLED_BY_BROWSER.test(property) &&
    !UNSTYLED.test(tagOf(element)) &&
    tagOf(element) !== 'body' &&
    !property.startsWith('overflow')
  )
    return undefined;
  const value = specified ?? INITIAL.find(([properties]) => properties.test(property))?.[1];
  if (value === undefined) return undefined;
  if (property.endsWith('color')) return /^(#|rgb)/.test(value) ? normalized(property, value) : colorNamed(value);
  if (/-(duration|delay)$/.test(property))
    return value
      .replace(/([\d.]+)(m?)s/g, (_all, time, milli) => `${time / (milli ? 1000 : 1)}s`)
      .replace(/,\s*/g, ', ');
  if (property === 'font-weight') return { bold: '700', normal: '400' }[value] ?? value;
  if (/^(top|right|bottom|left)$/.test(property) && value === 'auto')
    return specifiedValue(element, 'position') ? undefined : value;
  if (LENGTH_PROPERTY.test(property) && !/^(auto|none|normal)$/.test(value)) return px(pixels(element, value));
  return /^(transform|line-height|grid)/.test(property) && !/^(none|normal|[\d.]+px)$/.test(value)
    ? undefined
    : normalized(property, value);
}

function computedValue(element: Element, property: string, pseudo?: string): string {
  if (!element[CONNECTED] || !isProperty(property)) return '';
  if (
    (property === 'width' || property === 'height') &&
    !pseudo &&
    isRendered(element) &&
    displayOf(element) !== 'inline'
  )
    return `${usedSize(element, property)}px`;
  const fallback = () =>
    specifiedValue(element, property, pseudo) ?? INITIAL.find(([properties]) => properties.test(property))?.[1];
  return (
    exactValue(element, property, pseudo) ??
    guess(LAYOUT, property === 'font-size' ? '16px' : (fallback() ?? ''), {
      subject: element,
      isMinor: !LENGTH_PROPERTY.test(property) && property !== 'line-height',
    })
  );
}

export function getComputedStyle(element: Element, pseudoElement?: string | null): CSSStyleDeclaration {
  if (element?.[TYPE] !== ELEMENT)
    throw new TypeError("Failed to execute 'getComputedStyle' on 'Window': parameter 1 is not of type 'Element'.");
  const pseudo = /^::?([\w-]+)/.exec(pseudoElement ?? '')?.[1];
  return styleOver({ read: () => '', compute: (property) => computedValue(element, property, pseudo) });
}
