// Lays out one box in the space that its parent gives, unless the last result still holds.
import { type Box, type Float, type Measure, NO_FLOATS, type Space } from '../tree/box.js';
import {
  containsSize,
  heightByRatio,
  heightFrom,
  maxHeightOf,
  minHeightOf,
  type Room,
  ratioOf,
  resolveEdges,
  usedWidth,
} from './sizing.js';
import { clamp, isContentSize, isPercentage } from './units.js';

/** Flex and grid try an item at a few sizes. Remembering them keeps nested containers from taking exponential time. */
const MEASURES_KEPT = 4;

const dependsOnBase = (size: unknown): boolean => isPercentage(size) || size === 'stretch';

/** Percentage heights look through it, to its own containing block. */
const passesBaseHeight = (box: Box): boolean =>
  box.mode.name === 'block' &&
  box.style.display !== 'table-cell' &&
  (box.element ? box.documentMode === 'quirks' && box.level !== 'out-of-flow' : true);

function usesBaseHeight(box: Box): boolean {
  const { height, minHeight, maxHeight } = box.style;
  return dependsOnBase(height) || dependsOnBase(minHeight) || dependsOnBase(maxHeight) || passesBaseHeight(box);
}

function sameFloats(a: readonly Float[] = NO_FLOATS, b: readonly Float[] = NO_FLOATS): boolean {
  if (a === b) return true;
  const same = (one: Float, other: Float) =>
    one.left === other.left && one.right === other.right && one.top === other.top && one.bottom === other.bottom;
  return a.length === b.length && a.every((float, at) => same(float, b[at] as Float));
}

const sameSpace = (box: Box, a: Space, b: Space): boolean =>
  a.width === b.width &&
  a.height === b.height &&
  !a.indefinite === !b.indefinite &&
  (a.baseHeight === b.baseHeight || !usesBaseHeight(box)) &&
  sameFloats(a.floats, b.floats);

/** In quirks mode, `html` and `body` fill the viewport. */
function quirkMinHeight(box: Box, baseHeight: number | undefined): number {
  const fills = box.documentMode === 'quirks' && box.level === 'block' && (box.is('html') || box.is('body'));
  return fills && baseHeight !== undefined && box.style.height === 'auto' ? baseHeight - box.marginHeight : 0;
}

/** The share of the spare height that goes above the content of a block. */
function contentAlignment(box: Box): number {
  if (box.mode.name !== 'block') return 0;
  const { alignContent } = box.style;
  if (alignContent === 'normal') return box.is('button') ? 0.5 : 0;
  if (alignContent.endsWith('end')) return 1;
  return /center|space-(around|evenly)/.test(alignContent) ? 0.5 : 0;
}

/** The edges must be resolved. */
export function layOut(box: Box, space: Space): void {
  box.baseHeight = space.baseHeight;
  if (box.space && sameSpace(box, box.space, space)) return;
  box.space = undefined;
  box.reach = undefined;
  box.width = space.width;
  if (box.isPassedOver) return;
  box.build();

  const { style, insetHeight } = box;
  const { width, baseHeight } = space;
  const ownLimits = space.height === undefined;
  let min = ownLimits ? Math.max(minHeightOf(box, baseHeight), quirkMinHeight(box, baseHeight)) : insetHeight;
  const max = ownLimits ? maxHeightOf(box, baseHeight) : Number.POSITIVE_INFINITY;
  let height = ownLimits ? heightFrom(box, style.height, baseHeight) : undefined;
  if (typeof space.height === 'number') height = space.height;
  const ratio = ratioOf(box);
  const byRatio = ratio ? heightByRatio(box, width, ratio) : undefined;
  const growsWithContent =
    box.mode.name === 'table' ||
    (height === undefined && ratio !== undefined && !box.natural && !box.scrolls && style.minHeight === 'auto');
  height ??= byRatio;
  if (height !== undefined) height = clamp(height, min, max);

  const innerHeight = height === undefined ? undefined : height - insetHeight;
  let innerBase = space.indefinite ? undefined : innerHeight;
  if (innerBase === undefined && ownLimits && passesBaseHeight(box) && baseHeight !== undefined)
    innerBase = box.is('html') || box.is('body') ? baseHeight - box.marginHeight - insetHeight : baseHeight;
  box.firstBaseline = box.lastBaseline = undefined;
  const contentHeight = box.mode.layOut(box, {
    width: Math.max(0, width - box.insetWidth),
    height: innerHeight,
    baseHeight: innerBase,
    minHeight: min - insetHeight,
    maxHeight: Math.max(min, max) - insetHeight,
    floats: space.floats ?? NO_FLOATS,
  });

  const fitted = (containsSize(box, 'height') ? 0 : contentHeight) + insetHeight;
  box.autoHeight = byRatio === undefined ? fitted : Math.max(byRatio, box.natural ? 0 : fitted);
  if (box.mode.name === 'table' || (ownLimits && isContentSize(style.minHeight))) min = Math.max(min, fitted);
  box.height = clamp(growsWithContent ? Math.max(height ?? 0, fitted) : (height ?? fitted), min, max);
  box.contentShift = Math.max(0, box.height - contentHeight - insetHeight) * contentAlignment(box);
  adjustBaselines(box);
  box.space = space;
}

function adjustBaselines(box: Box): void {
  if (box.firstBaseline !== undefined) box.firstBaseline += box.contentShift;
  if (box.firstBaseline !== undefined && box.scrolls) box.firstBaseline = clamp(box.firstBaseline, 0, box.height);
  if (box.lastBaseline !== undefined) box.lastBaseline += box.contentShift;
}

/** The result of `layOut`, for a parent that will lay the box out in earnest later. */
export function measure(box: Box, space: Space): Measure {
  const known = box.measures?.find((each) => sameSpace(box, each.space, space));
  if (known) return known;
  layOut(box, space);
  const result = { space, height: box.height, autoHeight: box.autoHeight, firstBaseline: box.firstBaseline };
  box.measures = [result, ...(box.measures ?? []).slice(0, MEASURES_KEPT - 1)];
  return result;
}

/** Lays out a float or an atomic inline, whose automatic width fits its content. */
export function layOutShrunk(box: Box, baseWidth: number, baseHeight: number | undefined): void {
  resolveEdges(box, baseWidth);
  const room: Room = { baseWidth, baseHeight, available: baseWidth };
  layOut(box, { width: usedWidth(box, room), baseHeight });
}
