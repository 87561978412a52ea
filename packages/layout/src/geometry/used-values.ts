// The values of `getComputedStyle` that come from layout.

import { type ComputedStyle, type Offset, resolveLength } from '@lp/web/css/style';
import { matrixOf } from '@lp/web/css/values/transforms';
import { gridOf } from '../modes/grid.js';
import { isPercentage, pixels } from '../modes/units.js';
import { type Box, originOf } from '../tree/box.js';
import { contentBox } from './containers.js';
import type { Aspect } from './doubts.js';
import { type Geometry, relativeOffset } from './geometry.js';

const SIDES = ['top', 'right', 'bottom', 'left'] as const;
type Side = (typeof SIDES)[number];

const number = (value: number): string => String(Number(value.toPrecision(6)) + 0);
const px = (value: number): string => `${number(value)}px`;
const capitalized = (side: Side) => (side.charAt(0).toUpperCase() + side.slice(1)) as Capitalize<Side>;

function size(box: Box, axis: 'width' | 'height'): string | undefined {
  if (box.isInline) return undefined;
  return px(box.style.boxSizing === 'border-box' ? box[axis] : contentBox(box)[axis]);
}

function insetOf(box: Box, side: Side, geometry: Geometry): number | undefined {
  const isVertical = side === 'top' || side === 'bottom';
  const sign = side === 'top' || side === 'left' ? 1 : -1;
  if (box.style.position === 'relative' && !box.parent?.isInline)
    return sign * relativeOffset(box)[isVertical ? 'y' : 'x'];
  if (box.level !== 'out-of-flow' || !box.placed) return undefined;
  const block = geometry.containingRect(box);
  const [start, length] = isVertical ? (['y', 'height'] as const) : (['x', 'width'] as const);
  const given: Offset = box.style[side];
  if (given !== 'auto') return pixels(given, block[length]);
  const before = box.placed[start] - block[start];
  return (sign > 0 ? before : block[length] - before - box[length]) - box.margin[side];
}

/** An automatic margin of a block is the room that is left beside it. */
function marginOf(box: Box, side: Side): number {
  const origin = originOf(box);
  const isAutomatic = box.style[`margin${capitalized(side)}`] === 'auto' && box.level === 'block';
  if (!isAutomatic || origin?.mode.name !== 'block' || side === 'top' || side === 'bottom') return box.margin[side];
  const left = box.x - origin.insetLeft;
  return side === 'left' ? left : box.baseWidth - left - box.width;
}

function transform(box: Box): string | undefined {
  const list = box.style.transform;
  if (list.length === 0 || list === '3d') return undefined;
  return `matrix(${matrixOf(list, box.width, box.height)
    .map((value) => number(Math.abs(value) < 1e-9 ? 0 : value))
    .join(', ')})`;
}

function tracks(box: Box, axis: 'column' | 'row'): string | undefined {
  return gridOf(box)?.[axis].sizes.map(px).join(' ') || undefined;
}

type Reader = (box: Box, geometry: Geometry) => string | undefined;

const READERS = new Map<string, Reader>([
  ['width', (box) => size(box, 'width')],
  ['height', (box) => size(box, 'height')],
  ['inline-size', (box) => size(box, 'width')],
  ['block-size', (box) => size(box, 'height')],
  ['transform', transform],
  [
    'transform-origin',
    ({
      style: {
        transformOrigin: [x, y],
      },
      width,
      height,
    }) => `${px(resolveLength(x, width))} ${px(resolveLength(y, height))}`,
  ],
  ['grid-template-columns', (box) => tracks(box, 'column')],
  ['grid-template-rows', (box) => tracks(box, 'row')],
]);
for (const side of SIDES) {
  READERS.set(`margin-${side}`, (box) =>
    box.style.display.startsWith('table-') ? undefined : px(marginOf(box, side)),
  );
  READERS.set(`padding-${side}`, (box) =>
    typeof box.style[`padding${capitalized(side)}`] === 'number' ? undefined : px(box.padding[side]),
  );
  READERS.set(side, (box, geometry) => {
    const inset = insetOf(box, side, geometry);
    return inset === undefined ? undefined : px(inset);
  });
}

function aspectOfInset({ position }: ComputedStyle, inset: Offset): Aspect | undefined {
  if (position === 'static' || typeof inset === 'number') return undefined;
  return position === 'relative' || inset !== 'auto' ? 'size' : 'position';
}

/** What a property's used value is measured from. Undefined where the style alone gives it. */
export function aspectOfUsedValue(style: ComputedStyle, property: string): Aspect | undefined {
  if (!READERS.has(property) || style.display === 'none') return undefined;
  const [group, side] = property.split('-') as [string, Side];
  if (group === 'margin' || group === 'padding')
    return typeof style[`${group}${capitalized(side)}`] === 'number' ? undefined : 'width';
  if (SIDES.includes(property as Side)) return aspectOfInset(style, style[property as Side]);
  if (property === 'transform')
    return style.transform !== '3d' && style.transform.some((matrix) => matrix.some(isPercentage)) ? 'size' : undefined;
  if (group === 'grid') return style.display.endsWith('grid') ? 'content' : undefined;
  return property === 'width' || property === 'inline-size' ? 'width' : 'size';
}

/** Undefined where the computed value stands. */
export const usedValueOf = (box: Box, property: string, geometry: Geometry): string | undefined =>
  READERS.get(property)?.(box, geometry);
