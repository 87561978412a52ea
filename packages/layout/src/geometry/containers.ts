// Containing blocks, the areas of a box, and transforms.
import { resolveLength } from '@lp/web/css/style';
import { matrixOf } from '@lp/web/css/values/transforms';
import { Box, originOf, type Rect } from '../tree/box.js';
import { hasLayoutContainment, isTransformed } from '../tree/traits.js';
import { inset, type Matrix, multiply, translation } from './rects.js';

const NO_BOXES: readonly Box[] = [];

export const borderBox = ({ width, height }: Box): Rect => ({ x: 0, y: 0, width, height });
export const paddingBox = (box: Box): Rect => inset(borderBox(box), box.border);
export const contentBox = (box: Box): Rect => inset(paddingBox(box), box.padding);

/** Whether it is the containing block even of fixed descendants. */
export function holdsFixed(box: Box): boolean {
  const { style } = box;
  if (!box.parent) return true;
  if (!box.element) return false;
  if (style.filter !== 'none' || style.backdropFilter !== 'none') return !box.is('html');
  if (box.isInline) return false;
  const promised =
    style.willChange !== 'auto' && /transform|translate|rotate|scale|perspective|filter/.test(style.willChange);
  return isTransformed(style) || style.perspective !== 'none' || promised || hasLayoutContainment(style);
}

function holds(box: Box, positioned: Box): boolean {
  if (positioned.topLayer) return !box.parent;
  return (positioned.style.position === 'absolute' && box.style.position !== 'static') || holdsFixed(box);
}

/** Of an out-of-flow box. It may be an inline box. */
export function containingBlockOf(box: Box): Box {
  let block = box.parent as Box;
  while (!holds(block, box)) block = block.parent as Box;
  return block;
}

/** The box from whose corner this one is placed, and which scrolls and clips it. */
export function containerOf(box: Box): Box | undefined {
  if (box.level !== 'out-of-flow') return originOf(box);
  const block = containingBlockOf(box);
  return block.isInline ? originOf(block) : block;
}

/** It stays where it is when the viewport scrolls. */
export const isFixedToViewport = (box: Box): boolean =>
  box.style.position === 'fixed' && !containingBlockOf(box).parent;

function outOfFlowIn(box: Box): readonly Box[] {
  if (box.outOfFlow) return box.outOfFlow;
  const found: Box[] = [];
  for (const child of box.children) {
    if (!(child instanceof Box)) continue;
    if (child.level === 'out-of-flow') found.push(child);
    for (const inner of outOfFlowIn(child)) if (!holds(child, inner)) found.push(inner);
  }
  box.outOfFlow = found.length > 0 ? found : NO_BOXES;
  return box.outOfFlow;
}

/** The out-of-flow boxes that have this one as their containing block. */
export function positionedBy(box: Box): readonly Box[] {
  const found = outOfFlowIn(box);
  return found.length > 0 ? found.filter((each) => holds(box, each)) : found;
}

/** From the corner of its border box, or undefined if it has none. */
export function transformOf(box: Box): Matrix | undefined {
  const { style, width, height } = box;
  if (!box.isMoved || box.isInline || !isTransformed(style)) return undefined;
  const [x, y] = [resolveLength(style.transformOrigin[0], width), resolveLength(style.transformOrigin[1], height)];
  const list = [style.translate, style.rotate, style.scale, style.transform].flatMap((each) =>
    each === '3d' ? [] : each,
  );
  return multiply(multiply(translation(x, y), matrixOf(list, width, height)), translation(-x, -y));
}

const FAR = 2 ** 30;

/** What the box lets its content show in, from its own corner. Undefined if it clips nothing. */
export function clipOf(box: Box): Rect | undefined {
  if (box.isInline || box.mode.name === 'table-part') return undefined;
  const { overflowX, overflowY, contain } = box.style;
  const paints = box.skipsContent || (contain !== 'none' && /paint|content|strict/.test(contain));
  if (box.scrolls || paints || (box.mode.name === 'table' && overflowX !== 'visible')) return paddingBox(box);
  if ((overflowX !== 'clip' && overflowY !== 'clip') || box.is('html') || box.is('body')) return undefined;
  const area = paddingBox(box);
  if (overflowX !== 'clip') return { ...area, x: -FAR, width: 2 * FAR };
  return overflowY === 'clip' ? area : { ...area, y: -FAR, height: 2 * FAR };
}
