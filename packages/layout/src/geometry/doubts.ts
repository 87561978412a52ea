// Whether a measurement rests on something that layout lacks. Doubt goes only where sizes and positions do.
import { isPercentage } from '../modes/units.js';
import { Box, type Lack } from '../tree/box.js';
import { lackInTransform } from '../tree/support.js';
import { containingBlockOf } from './containers.js';

/** `size` is both sides, `position` the place in the viewport, `content` all that is inside, and `transform` those around it. */
export type Aspect = 'width' | 'size' | 'position' | 'content' | 'transform';

/** Children that have not been made have had no say in any size. */
const inFlow = (box: Box): Box[] =>
  (box.isBuilt ? box.children : []).filter(
    (child): child is Box => child instanceof Box && child.level !== 'out-of-flow',
  );

const hasFixedWidth = (box: Box): boolean =>
  typeof box.style.width === 'number' && !box.isInline && box.mode.name !== 'table';

const hasFixedHeight = (box: Box): boolean =>
  typeof box.style.height === 'number' && !box.isInline && !box.style.display.includes('table');

/** An image or a video with one side given and a ratio from its attributes is taken to have that ratio. */
const ownLack = (box: Box): Lack | undefined => {
  const { lack, style } = box;
  if (!lack || !box.natural?.pending) return lack;
  const given = [style.width, style.height].filter((size) => typeof size !== 'string').length;
  return given + Number(style.aspectRatio.ratio !== undefined) >= 2 ? undefined : lack;
};

/** What the size that the content asks for rests on. */
function doubtsIn(box: Box): { width?: Lack; height?: Lack } {
  if (box.doubts) return box.doubts;
  const lack = ownLack(box);
  let width = lack?.affects === 'size' ? lack : undefined;
  let height = lack?.affects === 'content' ? undefined : lack;
  for (const child of box.skipsContent ? [] : inFlow(box)) {
    const inner = doubtsIn(child);
    const ofWidth = hasFixedWidth(child) ? undefined : inner.width;
    width ??= ofWidth;
    height ??= hasFixedHeight(child) ? (fitsContent(child) ? ofWidth : undefined) : inner.height;
  }
  box.doubts = { width, height };
  return box.doubts;
}

/** Whether the content has a say in the box's width. */
function fitsContent(box: Box): boolean {
  const { width, left, right } = box.style;
  if (box.isInline || box.mode.name === 'table') return true;
  if (typeof width === 'number' || isPercentage(width)) return false;
  if (box.level === 'out-of-flow') return width !== 'auto' || left === 'auto' || right === 'auto';
  return width !== 'auto' || box.level !== 'block' || box.shrinks || box.parent?.mode.name !== 'block';
}

/** Its children share out one width or height among them. */
const sharesRoom = (box: Box): boolean => box.mode.name !== 'block' && !box.isInline;

/** The box whose size this one's is worked out from. */
const sizedBy = (box: Box): Box | undefined => (box.level === 'out-of-flow' ? containingBlockOf(box) : box.parent);

function doubtOfWidth(box: Box): Lack | undefined {
  const own = box.lack?.affects === 'size' && !box.natural?.pending ? box.lack : undefined;
  const parent = sizedBy(box);
  if (own || !parent) return own;
  if (parent.lack && parent.lack.affects !== 'content') return parent.lack;
  const shares = box.level !== 'out-of-flow' && sharesRoom(parent);
  return (
    (fitsContent(box) ? doubtsIn(box).width : undefined) ??
    (shares ? doubtsIn(parent).width : undefined) ??
    doubtOfWidth(parent)
  );
}

function doubtOfHeight(box: Box): Lack | undefined {
  const parent = sizedBy(box);
  if (hasFixedHeight(box) && parent?.mode.name !== 'flex') return undefined;
  if (!parent) return undefined;
  const isOutOfFlow = box.level === 'out-of-flow';
  const follows =
    isPercentage(box.style.height) ||
    (isOutOfFlow ? box.style.top !== 'auto' && box.style.bottom !== 'auto' : sharesRoom(parent));
  return doubtsIn(box).height ?? (follows ? doubtOfHeight(parent) : undefined);
}

function doubtOfPosition(box: Box): Lack | undefined {
  const { parent, style } = box;
  if (!parent) return undefined;
  if (box.level === 'out-of-flow') {
    const block = containingBlockOf(box);
    const hangsFromTop = typeof style.top === 'number' && style.bottom === 'auto';
    const fromHeights = hangsFromTop ? undefined : (doubtOfHeight(box) ?? doubtOfHeight(block));
    const isStatic =
      (style.top === 'auto' && style.bottom === 'auto') || (style.left === 'auto' && style.right === 'auto');
    if (fromHeights || !isStatic) return fromHeights ?? doubtOfPosition(block);
  }
  if (parent.lack) return parent.lack;
  const among =
    sharesRoom(parent) || box.level === 'inline' ? (doubtsIn(parent).height ?? doubtsIn(parent).width) : undefined;
  return among ?? doubtBefore(box, parent) ?? doubtOfPosition(parent);
}

function doubtBefore(box: Box, parent: Box): Lack | undefined {
  if (!doubtsIn(parent).height) return undefined;
  for (const sibling of parent.children) {
    if (sibling === box) break;
    if (!(sibling instanceof Box) || sibling.level === 'out-of-flow') continue;
    const { width, height } = doubtsIn(sibling);
    const lack = (hasFixedHeight(sibling) ? undefined : height) ?? (fitsContent(sibling) ? width : undefined);
    if (lack) return lack;
  }
  return undefined;
}

const doubtOfTransforms = (box: Box | undefined): Lack | undefined =>
  box && (lackInTransform(box) ?? doubtOfTransforms(box.parent));

export function doubtOf(box: Box, aspect: Aspect, hasLacks: boolean): Lack | undefined {
  if (aspect === 'transform' || (aspect === 'position' && !hasLacks)) return doubtOfTransforms(box);
  if (!hasLacks) return undefined;
  const ofSize = doubtOfWidth(box) ?? (aspect === 'width' ? undefined : doubtOfHeight(box));
  if (ofSize || aspect === 'width' || aspect === 'size') return ofSize;
  if (aspect === 'content') return ownLack(box) ?? doubtsIn(box).height ?? doubtsIn(box).width;
  return doubtOfTransforms(box) ?? doubtOfPosition(box);
}
