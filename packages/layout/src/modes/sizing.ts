// The rules for widths and heights that all modes share. Sizes are those of the border box unless named otherwise.
import type { ComputedStyle, MaxSize, Size } from '@lp/web/css/style';
import type { Box, Edges, Widths } from '../tree/box.js';
import { marginsAt, paddingAt, traitsOf } from '../tree/traits.js';
import { clamp, isPercentage, pixels, snap } from './units.js';

const isNativeToggle = (box: Box): boolean =>
  box.is('input') && box.style.appearance !== 'none' && /^(?:checkbox|radio)$/i.test(box.element?.attribs.type ?? '');

/** Works out margins, borders and padding for a containing block of this width. Automatic margins count as 0. */
export function resolveEdges(box: Box, base: number): void {
  box.baseWidth = base;
  const isTable = box.mode.name === 'table';
  // The collapsed borders of a table come from its cells.
  if (isTable) box.build();
  if (box.edgesBase === base || box.edgesBase === Number.POSITIVE_INFINITY) return;
  const { style } = box;
  const traits = traitsOf(style);
  const varies = traits.hasPercentageEdges;
  box.edgesBase = varies ? base : Number.POSITIVE_INFINITY;
  if (box.mode.name === 'table-part') return;
  if (style.display !== 'table-cell') box.margin = varies ? marginsAt(style, base) : traits.margin;
  if (isNativeToggle(box)) return;
  box.border = box.collapsedBorder ?? traits.border;
  if (isTable && box.collapsedBorder) return;
  const padding = varies ? paddingAt(style, base) : traits.padding;
  if (varies && !sameEdges(padding, box.padding)) box.space = box.measures = undefined;
  box.padding = padding;
}

export const sameEdges = (a: Edges, b: Edges): boolean =>
  a.top === b.top && a.right === b.right && a.bottom === b.bottom && a.left === b.left;

/** Runs `read` with percentage edges as 0, as they count towards a parent's width, and leaves the box as it was. */
export function withoutPercentages<Result>(box: Box, read: () => Result): Result {
  if (box.edgesBase === Number.POSITIVE_INFINITY) return read();
  const { margin, padding, edgesBase, baseWidth, space, measures } = box;
  resolveEdges(box, 0);
  const result = read();
  if (!Number.isNaN(edgesBase)) Object.assign(box, { margin, padding, edgesBase, baseWidth, space, measures });
  return result;
}

const toBorderBox = (box: Box, size: number, inset: number): number =>
  box.style.boxSizing === 'border-box' ? Math.max(size, inset) : Math.max(size, 0) + inset;

/** Undefined for a height that depends on the content. */
export function heightFrom(box: Box, size: Size | MaxSize, base: number | undefined): number | undefined {
  if (typeof size === 'number') return toBorderBox(box, snap(size), box.insetHeight);
  if (base === undefined) return undefined;
  if (size === 'stretch') return Math.max(base - box.marginHeight, box.insetHeight);
  return typeof size === 'string' ? undefined : toBorderBox(box, pixels(size, base), box.insetHeight);
}

export const minHeightOf = (box: Box, base: number | undefined): number =>
  heightFrom(box, box.style.minHeight, base) ?? box.insetHeight;

export const maxHeightOf = (box: Box, base: number | undefined): number =>
  heightFrom(box, box.style.maxHeight, base) ?? Number.POSITIVE_INFINITY;

export const clampHeight = (box: Box, height: number, base: number | undefined): number =>
  clamp(height, minHeightOf(box, base), maxHeightOf(box, base));

/** The height that the box's own style fixes. */
export function definiteHeight(box: Box, base: number | undefined): number | undefined {
  const height = heightFrom(box, box.style.height, base);
  return height === undefined ? undefined : clampHeight(box, height, base);
}

export function ratioOf({ style: { aspectRatio }, natural, mode }: Box): number | undefined {
  if (mode.name === 'table') return undefined;
  return (aspectRatio.auto ? (natural?.ratio ?? aspectRatio.ratio) : aspectRatio.ratio) || undefined;
}

const ratioIsOfBorderBox = ({ style }: Box): boolean => style.boxSizing === 'border-box' && !style.aspectRatio.auto;

export const widthByRatio = (box: Box, height: number, ratio: number): number =>
  ratioIsOfBorderBox(box)
    ? Math.max(snap(height * ratio), box.insetWidth)
    : snap((height - box.insetHeight) * ratio) + box.insetWidth;

export const heightByRatio = (box: Box, width: number, ratio: number): number =>
  ratioIsOfBorderBox(box)
    ? Math.max(snap(width / ratio), box.insetHeight)
    : snap((width - box.insetWidth) / ratio) + box.insetHeight;

export const hasScrollingOverflow = ({ overflowX }: ComputedStyle): boolean =>
  overflowX !== 'visible' && overflowX !== 'clip';

/** Whether an automatic minimum size keeps it from being smaller than its content. */
export const holdsContent = (box: Box): boolean => !box.scrolls && !(box.isReplaced && hasScrollingOverflow(box.style));

/** Whether the box is sized as if it were empty. */
export function containsSize({ style, skipsContent }: Box, axis: 'width' | 'height'): boolean {
  const { contain, containerType } = style;
  if (skipsContent) return true;
  if (contain === 'none' && containerType === 'normal') return false;
  const keywords = `${contain} ${containerType}`.split(' ');
  return keywords.some((word) => word === 'size' || word === 'strict' || (axis === 'width' && word === 'inline-size'));
}

/** What the width of a box is worked out from. */
export interface Room {
  /** The containing block's width. Undefined while that is being worked out from this box. */
  readonly baseWidth: number | undefined;
  readonly baseHeight: number | undefined;
  /** What there is for the margin box. */
  readonly available: number;
  /** An automatic width takes all that is available. */
  readonly fills?: boolean;
  /** The height, where the parent has decided it. */
  readonly height?: number;
}

/** The min-content and max-content widths of the content, with the border and padding. */
export function contentWidths(box: Box, outerHeight: number | undefined): Widths {
  const height = outerHeight === undefined ? undefined : outerHeight - box.insetHeight;
  if (!box.widths || box.widths.height !== height) {
    box.build();
    const widths: Widths = containsSize(box, 'width') ? { min: 0, max: 0 } : box.mode.contentWidths(box, height);
    box.widths = { min: widths.min, max: Math.max(widths.min, widths.max), fitted: widths.fitted, height };
  }
  return { min: box.widths.min + box.insetWidth, max: box.widths.max + box.insetWidth };
}

/** Like `contentWidths`, but a box with an aspect ratio takes its width from its height, or the limits on it. */
export function intrinsicWidths(box: Box, room: Room): Widths {
  const height = room.height ?? definiteHeight(box, room.baseHeight);
  const ratio = ratioOf(box);
  if (!ratio) return contentWidths(box, height);
  if (height !== undefined) {
    const width = widthByRatio(box, height, ratio);
    const grows = !box.natural && box.style.minWidth === 'auto' && holdsContent(box);
    const fitted = grows ? Math.max(width, contentWidths(box, height).min) : width;
    return { min: fitted, max: fitted };
  }
  const { min, max } = contentWidths(box, height);
  if (box.natural && box.natural.width === undefined && box.natural.height === undefined) {
    const stretched = room.baseWidth === undefined ? 0 : room.available - box.marginWidth;
    const width = limitByRatio(box, Math.max(stretched, box.insetWidth), room);
    return { min: limitByRatio(box, box.insetWidth, room), max: width };
  }
  return { min: limitByRatio(box, min, room), max: limitByRatio(box, max, room) };
}

function limitByRatio(box: Box, width: number, { baseHeight }: Room): number {
  const ratio = ratioOf(box);
  if (!ratio) return width;
  const [min, max] = [minHeightOf(box, baseHeight), maxHeightOf(box, baseHeight)];
  return clamp(width, widthByRatio(box, min, ratio), Number.isFinite(max) ? widthByRatio(box, max, ratio) : max);
}

/** Undefined for `auto`, `none`, and a percentage of a width that is not known. */
export function widthFrom(box: Box, size: Size | MaxSize, room: Room): number | undefined {
  if (typeof size === 'number') return toBorderBox(box, snap(size), box.insetWidth);
  if (size === 'auto' || size === 'none') return undefined;
  if (size === 'min-content') return intrinsicWidths(box, room).min;
  if (size === 'max-content') return intrinsicWidths(box, room).max;
  if (size === 'fit-content') return fitContent(box, room);
  if (room.baseWidth === undefined) return undefined;
  if (size === 'stretch') return Math.max(room.available - box.marginWidth, box.insetWidth);
  return toBorderBox(box, pixels(size, room.baseWidth), box.insetWidth);
}

function fitContent(box: Box, room: Room): number {
  const { min, max } = intrinsicWidths(box, room);
  const fitted = room.baseWidth === undefined ? undefined : box.widths?.fitted;
  return clamp(room.available - box.marginWidth, min, fitted === undefined ? max : fitted + box.insetWidth);
}

export function minWidthOf(box: Box, room: Room): number {
  const { minWidth } = box.style;
  const min = widthFrom(box, minWidth, isPercentage(minWidth) ? { ...room, baseWidth: room.baseWidth ?? 0 } : room);
  return Math.max(min ?? box.insetWidth, box.mode.name === 'table' ? contentWidths(box, undefined).min : 0);
}

export const maxWidthOf = (box: Box, room: Room): number =>
  widthFrom(box, box.style.maxWidth, room) ?? Number.POSITIVE_INFINITY;

export function usedWidth(box: Box, room: Room): number {
  const { style } = box;
  const isUnconstrained = style.width === 'auto' && style.minWidth === 'auto' && style.maxWidth === 'none';
  if (room.fills && isUnconstrained && !ratioOf(box) && box.mode.name !== 'table')
    return Math.max(room.available - box.marginWidth, box.insetWidth);
  let width = widthFrom(box, style.width, room);
  if (width === undefined) {
    const followsHeight = ratioOf(box) && (room.height ?? definiteHeight(box, room.baseHeight)) !== undefined;
    if (!room.fills || followsHeight) width = fitContent(box, room);
    else width = limitByRatio(box, room.available - box.marginWidth, room);
  }
  return clamp(width, minWidthOf(box, room), maxWidthOf(box, room));
}

/** A replaced element or a control with a percentage width gives way to a narrow parent. */
const isCompressible = (box: Box): boolean =>
  box.natural !== undefined && (isPercentage(box.style.width) || isPercentage(box.style.maxWidth));

/** What the margin box adds to the min-content and max-content widths of its parent. */
export function contribution(box: Box, baseHeight: number | undefined, height?: number): Widths {
  return withoutPercentages(box, () => {
    const narrow: Room = { baseWidth: undefined, baseHeight, available: 0, height };
    const min = isCompressible(box) ? minWidthOf(box, narrow) : usedWidth(box, narrow);
    const max = usedWidth(box, { ...narrow, available: Number.POSITIVE_INFINITY });
    return { min: min + box.marginWidth, max: max + box.marginWidth };
  });
}
