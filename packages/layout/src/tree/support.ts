// The CSS that layout lacks. A measurement that rests on a box with any of it is not to be trusted.
import type { ComputedStyle, StyleSource } from '@lp/web/css/style';
import type { PageElement } from '@lp/web/read/snapshot';
import { isHtml } from '@lp/web/read/walk';
import type { Box, Lack } from './box.js';

interface Rule {
  readonly property: string;
  readonly affects: Lack['affects'];
  applies(style: ComputedStyle): boolean;
}

const KNOWN_DISPLAYS =
  /^(?:(?:inline-)?(?:block|flex|grid|table)|inline|flow-root|list-item|table-[a-z-]+|-webkit-(?:inline-)?box)$/;

/** Blocks and flex items are placed from the right. Text is not reordered. */
export const RIGHT_TO_LEFT_TEXT: Lack = { feature: 'direction: rtl', affects: 'content' };

const FIRST_PARTS = ['first-letter', 'first-line'] as const;
const leavesPlane = (list: unknown): boolean => list === '3d';

const UNSUPPORTED: readonly Rule[] = [
  { property: 'display', affects: 'size', applies: ({ display }) => !KNOWN_DISPLAYS.test(display) },
  { property: 'writing-mode', affects: 'size', applies: ({ writingMode }) => writingMode !== 'horizontal-tb' },
  {
    property: 'direction',
    affects: 'content',
    applies: ({ direction, display, columnCount, columnWidth }) =>
      direction === 'rtl' && (/^inline$|grid|table/.test(display) || columnCount !== 'auto' || columnWidth !== 'auto'),
  },
  {
    property: 'position',
    affects: 'size',
    applies: ({ position, display }) => position === 'sticky' && display === 'inline',
  },
  { property: 'zoom', affects: 'size', applies: ({ zoom }) => zoom !== 1 },
  {
    property: 'display',
    affects: 'size',
    applies: ({ display, webkitBoxOrient }) => display.startsWith('-webkit-') && webkitBoxOrient !== 'vertical',
  },
  {
    property: 'contain-intrinsic-height',
    affects: 'size',
    applies: (style) => style.contain !== 'none' && style.isAuthored('contain-intrinsic-height'),
  },
  {
    property: 'grid-template-columns',
    affects: 'size',
    applies: (style) => style.display.endsWith('grid') && style.gridTemplateColumns === 'subgrid',
  },
  {
    property: 'grid-template-rows',
    affects: 'height',
    applies: (style) => style.display.endsWith('grid') && style.gridTemplateRows === 'subgrid',
  },
  { property: 'align-items', affects: 'height', applies: ({ alignItems }) => alignItems === 'last baseline' },
  {
    property: 'content-visibility',
    affects: 'height',
    applies: ({ contentVisibility }) => contentVisibility === 'auto',
  },
  { property: 'field-sizing', affects: 'size', applies: ({ fieldSizing }) => fieldSizing === 'content' },
  {
    property: 'visibility',
    affects: 'size',
    applies: ({ visibility, display }) => visibility === 'collapse' && display.startsWith('table-'),
  },
  {
    property: 'shape-outside',
    affects: 'size',
    applies: (style) => style.float !== 'none' && style.isAuthored('shape-outside'),
  },
  {
    property: 'position-anchor',
    affects: 'size',
    applies: (style) =>
      /absolute|fixed/.test(style.position) &&
      (style.isAuthored('position-anchor') || style.isAuthored('position-area')),
  },
];

const OF_INLINES = UNSUPPORTED.filter(({ property }) =>
  ['writing-mode', 'direction', 'position', 'zoom'].includes(property),
);

export function lackInStyle(style: ComputedStyle): Lack | undefined {
  if (style.unmodelled) return { feature: style.unmodelled, affects: 'size' };
  const rule = (style.display === 'inline' ? OF_INLINES : UNSUPPORTED).find(({ applies }) => applies(style));
  return rule && { feature: `${rule.property}: ${style.text(rule.property)}`, affects: rule.affects };
}

export function lackInElement({ element, natural, pseudo }: Box): Lack | undefined {
  if (natural?.pending === 'media') return { feature: `the size of what a <${element?.name}> shows`, affects: 'size' };
  if (natural?.pending) return { feature: 'the size of an image', affects: 'size', image: element };
  if (element && !pseudo && !isHtml(element) && element.name === 'math') return { feature: 'MathML', affects: 'size' };
  return undefined;
}

/** A `::first-letter` or `::first-line` that only changes colours is no matter. */
export function lackInFirstLine(
  element: PageElement,
  own: ComputedStyle,
  styles: StyleSource<PageElement>,
): Lack | undefined {
  for (const pseudo of FIRST_PARTS) {
    const style = styles.pseudoStyleOf(element, pseudo);
    if (style && (style.fontSize !== own.fontSize || style.float !== 'none' || style.isAuthored('initial-letter')))
      return { feature: `::${pseudo}`, affects: 'size' };
  }
  return undefined;
}

/** A transform moves no other box, so this counts only where client rects and hit tests pass through the box. */
export const lackInTransform = ({ style, isMoved }: Box): Lack | undefined =>
  isMoved && [style.transform, style.translate, style.rotate, style.scale].some(leavesPlane)
    ? { feature: 'a 3D transform', affects: 'content' }
    : undefined;
