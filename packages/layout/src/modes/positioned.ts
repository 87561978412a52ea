// Absolute and fixed boxes. They move nothing else, so each is laid out only when something asks where it is.
import type { Offset } from '@lp/web/css/style';
import type { Box, Rect } from '../tree/box.js';
import { keywordOf, selfAlignment, shareOf } from './alignment.js';
import { layOut } from './lay-out.js';
import { clampHeight, ratioOf, resolveEdges, usedWidth } from './sizing.js';
import { clamp, pixels, snap } from './units.js';

/** Where the box would have been along one axis, and the share of it that lies before that point. */
export interface StaticPosition {
  readonly at: number;
  readonly share: number;
}

/** The static position of a child of a flex or grid container, as shares of its content box. */
export function staticShares(box: Box, { style, mode }: Box): [x: number, y: number] {
  const align = selfAlignment(box.style.alignSelf, style.alignItems);
  if (mode.name === 'grid') return [shareOf(selfAlignment(box.style.justifySelf, style.justifyItems)), shareOf(align)];
  const main = shareOf(style.justifyContent, style.flexDirection.endsWith('reverse'));
  const cross = shareOf(align, style.flexWrap === 'wrap-reverse');
  return style.flexDirection.startsWith('row') ? [main, cross] : [cross, main];
}

/** One axis of the containing block, less the insets. */
class Range {
  readonly start: number;
  readonly size: number;
  /** Both insets are given. */
  readonly isPinned: boolean;
  private readonly share: number;

  constructor(
    private readonly whole: number,
    before: Offset,
    after: Offset,
    { at, share }: StaticPosition,
    private readonly align: string,
    /** It starts at its far end. */
    private readonly isMirrored = false,
  ) {
    this.isPinned = before !== 'auto' && after !== 'auto';
    let [start, end] = [
      before === 'auto' ? 0 : pixels(before, whole),
      whole - (after === 'auto' ? 0 : pixels(after, whole)),
    ];
    this.share = before === 'auto' ? 1 : 0;
    if (before === 'auto' && after === 'auto') {
      const half = Math.min(at, whole - at);
      [start, end] = share === 0.5 ? [at - half, at + half] : share === 0 ? [at, whole] : [0, at];
      this.share = share;
    } else if (this.isPinned) {
      [start, end] = isMirrored ? [Math.min(start, end), end] : [start, Math.max(start, end)];
      this.share = isMirrored ? 1 - shareOf(align) : shareOf(align);
    }
    this.start = start;
    this.size = end - start;
  }

  /** Whether an automatic size takes all of it. */
  fills(keepsOwnSize: boolean): boolean {
    const align = keywordOf(this.align);
    return this.isPinned && (align === 'stretch' || (!keepsOwnSize && (align === 'auto' || align === 'normal')));
  }

  /** Where a margin box of this size begins. `centresOverflow` is whether automatic margins may both go negative. */
  place(size: number, before: Offset, after: Offset, centresOverflow: boolean): number {
    const spare = this.size - size;
    if (this.isPinned && before === 'auto' && after === 'auto')
      return this.start + (spare < 0 && !centresOverflow ? spare * Number(this.isMirrored) : snap(spare / 2));
    if (this.isPinned && (before === 'auto' || after === 'auto')) return this.start + (before === 'auto' ? spare : 0);
    const start = this.start + snap(spare * this.share);
    if (!this.isPinned || spare >= 0 || this.share === Number(this.isMirrored) || this.align.startsWith('unsafe'))
      return start;
    return clamp(start, Math.min(0, this.start), Math.max(this.whole, this.start + this.size) - size);
  }
}

/** Returns the corner of the border box. All positions count from the corner of `block`. */
export function layOutPositioned(
  box: Box,
  block: Pick<Rect, 'width' | 'height'>,
  x: StaticPosition,
  y: StaticPosition,
  isMirrored: boolean,
) {
  const { style } = box;
  resolveEdges(box, block.width);
  const across = new Range(block.width, style.left, style.right, x, style.justifySelf, isMirrored);
  const down = new Range(block.height, style.top, style.bottom, y, style.alignSelf);
  const keepsOwnSize = box.isReplaced || box.mode.name === 'table';
  const fills = across.fills(keepsOwnSize);
  const followsWidth = ratioOf(box) !== undefined && (fills || style.width !== 'auto');
  const stretched =
    style.height === 'stretch' || (style.height === 'auto' && down.fills(keepsOwnSize) && !followsWidth);
  const height = stretched ? clampHeight(box, down.size - box.marginHeight, block.height) : undefined;
  const width = usedWidth(box, {
    baseWidth: block.width,
    baseHeight: block.height,
    available: across.size,
    fills,
    height,
  });
  layOut(box, { width, baseHeight: block.height, height });
  return {
    x: across.place(width + box.marginWidth, style.marginLeft, style.marginRight, false) + box.margin.left,
    y: down.place(box.height + box.marginHeight, style.marginTop, style.marginBottom, true) + box.margin.top,
  };
}
