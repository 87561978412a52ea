// Block flow: boxes one below the other, with collapsing margins, floats and lines between them.

import { editableState } from '@lp/web/read/controls';
import {
  type Box,
  type Inner,
  type Margins,
  type Mode,
  NO_FLOATS,
  NO_FRAGMENTS,
  NO_MARGINS,
  withAdded,
} from '../tree/box.js';
import { fontOf } from '../tree/traits.js';
import { isRightToLeft, selfAlignment, shareOf, stretches } from './alignment.js';
import { blockWidths } from './block-widths.js';
import { Floats, moved } from './floats.js';
import { layOut } from './lay-out.js';
import { LineBreaker } from './lines.js';
import { type Ending, type Flow, flowOf, Run } from './pieces.js';
import { resolveEdges, usedWidth } from './sizing.js';
import { snap } from './units.js';

/** The elements whose default margins are quirky. */
const QUIRKY_MARGINS = new Set('p h1 h2 h3 h4 h5 h6 ul ol dl blockquote pre menu dir listing xmp'.split(' '));

function joined(a: Margins, b: Margins): Margins {
  if (b.positive <= a.positive && b.negative >= a.negative && b.quirky <= a.quirky) return a;
  if (a === NO_MARGINS) return b;
  return {
    positive: Math.max(a.positive, b.positive),
    negative: Math.min(a.negative, b.negative),
    quirky: Math.max(a.quirky, b.quirky),
  };
}

/** A margin of the box, with those inside that adjoin it. */
function marginsOf(box: Box, side: 'top' | 'bottom'): Margins {
  const margin = box.margin[side];
  const inner = side === 'top' ? box.marginsAbove : box.marginsBelow;
  if (margin === 0) return inner;
  const isQuirky =
    box.documentMode === 'quirks' &&
    QUIRKY_MARGINS.has(box.element?.name ?? '') &&
    !box.style.isAuthored(`margin-${side}`);
  if (isQuirky) return joined(inner, { ...NO_MARGINS, quirky: margin });
  return joined(inner, { positive: Math.max(margin, 0), negative: Math.min(margin, 0), quirky: 0 });
}

const collapsed = ({ positive, negative, quirky }: Margins): number => Math.max(positive, quirky) + negative;

const isJustified = (parent: Box, child: Box): boolean =>
  child.element !== undefined && !stretches(selfAlignment(child.style.justifySelf, parent.style.justifyItems));

/** The share of the spare width that goes to the left of a block. */
function alignmentIn(parent: Box, child: Box): number {
  const { marginLeft, marginRight } = child.style;
  if (marginLeft === 'auto') return marginRight === 'auto' ? 0.5 : 1;
  if (marginRight === 'auto') return 0;
  if (isJustified(parent, child)) return shareOf(selfAlignment(child.style.justifySelf, parent.style.justifyItems));
  const { textAlign } = parent.style;
  if (textAlign === '-webkit-center') return 0.5;
  return textAlign === '-webkit-right' || (isRightToLeft(parent) && textAlign !== '-webkit-left') ? 1 : 0;
}

/** The baseline that a child gives an inline block. */
function lastBaselineOf(child: Box): number | undefined {
  if (child.mode.name !== 'block') return child.mode.name === 'table' ? undefined : child.firstBaseline;
  return child.scrolls ? child.height + child.margin.bottom : child.lastBaseline;
}

class BlockFlow {
  /** The bottom of the last content, from the top of the border box. */
  private y: number;
  /** The margins below that, which the next box may still collapse with. */
  private margins = NO_MARGINS;
  /** No content has come yet, and margins pass out through the top. */
  private atTop: boolean;
  private isEmpty = true;
  private readonly floats: Floats;
  private readonly dropsQuirkyMargins: boolean;

  constructor(
    private readonly box: Box,
    private readonly inner: Inner,
  ) {
    this.y = box.insetTop;
    this.atTop = !box.independent && box.insetTop === 0;
    this.floats = new Floats(inner.floats, box.insetLeft, box.insetLeft + inner.width);
    this.dropsQuirkyMargins = box.documentMode === 'quirks' && (box.is('body') || box.style.display === 'table-cell');
  }

  /** Returns the height of the content. */
  layOut(): number {
    const { box } = this;
    const flow = flowOf(box);
    const { segments, ending } = flow;
    flow.ending = undefined;
    const isPlain = this.floats.isEmpty && box.documentMode !== 'quirks' && !hasOutsideMarker(box);
    const hasOnlyBlocks =
      (isPlain && ending !== undefined && this.resume(segments as Box[], ending)) || this.addAll(flow);
    if (isPlain && hasOnlyBlocks && this.floats.own.length === 0 && !this.atTop) {
      const { inner, y, margins } = this;
      flow.ending = { inner, left: box.insetLeft, top: box.insetTop, y, margins, from: segments.length, to: -1 };
    }
    if (box.firstBaseline === undefined && (hasOutsideMarker(box) || isEditingHost(box))) this.addEmptyLine();
    return this.finish();
  }

  /** Returns whether there was nothing but blocks. */
  private addAll({ segments, inlines }: Flow): boolean {
    let hasOnlyBlocks = inlines.length === 0;
    for (const inline of inlines) inline.fragments = NO_FRAGMENTS;
    this.box.marginsAbove = NO_MARGINS;
    this.box.lines = undefined;
    for (const segment of segments) {
      hasOnlyBlocks &&= !(segment instanceof Run);
      if (segment instanceof Run) this.addLines(segment);
      else this.addBlock(segment);
    }
    return hasOnlyBlocks;
  }

  /** Lays out the blocks that changed, and only moves those after them. False if it has to start from the top. */
  private resume(blocks: Box[], ending: Ending): boolean {
    const { box, inner } = this;
    const previous = blocks[ending.from - 1];
    const isSameRoom =
      inner.width === ending.inner.width &&
      inner.baseHeight === ending.inner.baseHeight &&
      box.insetLeft === ending.left &&
      box.insetTop === ending.top;
    if (!previous || previous.collapsesThrough || !isSameRoom) return false;
    this.atTop = this.isEmpty = false;
    this.y = previous.y + previous.height;
    this.margins = marginsOf(previous, 'bottom');
    for (let at = ending.from; at < blocks.length; at++) {
      const block = blocks[at] as Box;
      const before = block.y;
      this.addBlock(block);
      if (at <= ending.to || block.collapsesThrough || this.floats.own.length > 0) continue;
      const shift = block.y - before;
      if (shift !== 0) for (let rest = at + 1; rest < blocks.length; rest++) (blocks[rest] as Box).y += shift;
      [this.y, this.margins] = [ending.y + shift, ending.margins];
      break;
    }
    box.firstBaseline = box.lastBaseline = undefined;
    const first = blocks.find(({ firstBaseline }) => firstBaseline !== undefined);
    for (const block of [first, blocks.findLast((each) => lastBaselineOf(each) !== undefined)])
      if (block) this.takeBaselines(block);
    return true;
  }

  private positionAfter(margins: Margins): number {
    return this.atTop ? this.y : this.y + collapsed(margins);
  }

  /** Content has come, with these margins above it, and ends at `bottom`. */
  private advance(above: Margins, bottom: number): void {
    if (this.atTop) this.box.marginsAbove = above;
    this.atTop = this.isEmpty = false;
    this.margins = NO_MARGINS;
    this.y = bottom;
  }

  private addLines(run: Run): void {
    const lines = new LineBreaker(
      this.box,
      this.inner,
      run,
      this.floats,
      this.positionAfter(this.margins),
      this.isEmpty,
    );
    lines.layOut();
    if (lines.hasContent) this.advance(this.margins, lines.y);
  }

  /** With no line of its own, a list item is still as high as its marker, and an editor as its caret. */
  private addEmptyLine(): void {
    const { line, lineHeight } = fontOf(this.box.style);
    this.box.firstBaseline = this.box.lastBaseline = this.box.insetTop + line.ascent;
    if (this.y < this.box.insetTop + lineHeight) this.advance(this.margins, this.box.insetTop + lineHeight);
  }

  private addBlock(child: Box): void {
    resolveEdges(child, this.inner.width);
    const clearance = this.floats.clearance(child);

    // The margins inside the child decide where it stands, and that decides which floats it meets.
    const expected = Math.max(this.positionAfter(this.marginsBefore(child)), clearance);
    this.place(child, expected);
    const above = this.marginsBefore(child);
    const natural = this.positionAfter(above);
    if (Math.max(natural, clearance) !== expected) this.place(child, Math.max(natural, clearance));

    const isPushed = child.y > natural;
    if (child.collapsesThrough && !isPushed) this.margins = joined(above, marginsOf(child, 'bottom'));
    else {
      this.makeRoomForMarker(child);
      this.advance(isPushed ? this.margins : above, child.y + child.height);
      this.margins = marginsOf(child, 'bottom');
      if (child.collapsesThrough) this.keepMarginsThrough(marginsOf(child, 'top'));
    }
    for (const float of child.floats) this.floats.add(moved(float, child.x, child.y));
    if (!this.floats.isEmpty) this.floats.passed(Math.min(this.y, this.positionAfter(this.margins)));
    this.takeBaselines(child);
    if (child.parent !== this.box) this.spanInlines(child);
  }

  private marginsBefore(child: Box): Margins {
    const margins = joined(this.margins, marginsOf(child, 'top'));
    return this.dropsQuirkyMargins && this.isEmpty ? { ...margins, quirky: 0 } : margins;
  }

  /** The first line of a list item moves down if the marker beside it reaches higher. */
  private makeRoomForMarker(child: Box): void {
    if (this.box.firstBaseline !== undefined || child.firstBaseline === undefined || !hasOutsideMarker(this.box))
      return;
    child.y += Math.max(0, fontOf(this.box.style).line.ascent - child.firstBaseline);
  }

  /** An empty box that is pushed below floats still collapses its top margin with those that follow. */
  private keepMarginsThrough(top: Margins): void {
    this.y -= collapsed(top);
    this.margins = joined(this.margins, top);
  }

  private place(child: Box, y: number): void {
    const left = this.box.insetLeft;
    const right = left + this.inner.width;
    child.mayMeetFloats = child.independent && this.floats.someBeginBelow(y);
    if (!child.independent || this.floats.isEmpty) {
      this.placeBetween(child, left, right, y);
      return;
    }
    // Its margins may lie under the floats, but its border box may not.
    for (let [top, height] = [y, 0]; ; ) {
      const band = this.floats.band(top, height);
      const from = band.left > left ? Math.max(left, band.left - child.margin.left) : left;
      const to = band.right < right ? Math.min(right, band.right + child.margin.right) : right;
      this.placeBetween(child, from, to, top);
      const met = this.floats.band(top, child.height);
      const overlaps = child.x + child.width > band.right && (band.right < right || child.width > right - band.left);
      if (band.next !== undefined && overlaps) [top, height] = [band.next, 0];
      else if (child.height > height && (met.left > band.left || met.right < band.right)) height = child.height;
      else return;
    }
  }

  private placeBetween(child: Box, left: number, right: number, y: number): void {
    const { width: baseWidth, baseHeight } = this.inner;
    const fills = !child.shrinks && !isJustified(this.box, child);
    const width = usedWidth(child, { baseWidth, baseHeight, available: right - left, fills });
    const spare = right - left - width - child.marginWidth;
    child.x =
      left +
      child.margin.left +
      snap(spare * (spare > 0 ? alignmentIn(this.box, child) : Number(isRightToLeft(this.box))));
    child.y = y;
    layOut(child, { width, baseHeight, floats: child.independent ? NO_FLOATS : this.floats.intruding(child.x, y) });
  }

  private takeBaselines(child: Box): void {
    const { box } = this;
    if (child.firstBaseline !== undefined) box.firstBaseline ??= child.y + child.firstBaseline;
    const last = lastBaselineOf(child);
    if (last !== undefined) box.lastBaseline = child.y + last;
  }

  /** An inline box that holds a block has a fragment around it. */
  private spanInlines(child: Box): void {
    const rect = { x: this.box.insetLeft, y: child.y, width: this.inner.width, height: child.height };
    for (let inline = child.parent; inline?.isInline; inline = inline.parent)
      inline.fragments = withAdded(inline.fragments, rect);
  }

  private finish(): number {
    const { box, inner, floats } = this;
    const isOpen = !box.independent && box.insetHeight === box.insetTop;
    const isLimited = this.y - box.insetTop < inner.minHeight || this.y - box.insetTop > inner.maxHeight;
    box.collapsesThrough = this.atTop && isOpen && !inner.height && inner.minHeight <= 0;
    box.marginsBelow = NO_MARGINS;
    if (this.dropsQuirkyMargins) this.margins = { ...this.margins, quirky: 0 };
    let bottom = this.y;
    if (this.atTop) box.marginsAbove = this.margins;
    else if (!isOpen) bottom += collapsed(this.margins);
    else if (inner.height === undefined && !isLimited) box.marginsBelow = this.margins;

    if (box.independent) for (const float of floats.own) bottom = Math.max(bottom, float.bottom);
    box.floats = box.independent || floats.own.length === 0 ? NO_FLOATS : floats.own;
    const lines = box.style.webkitLineClamp;
    if (lines !== 'none' && box.independent && box.style.webkitBoxOrient === 'vertical')
      bottom = lineBottomsOf(box).slice(0, -1)[lines - 1] ?? bottom;
    return Math.max(0, bottom - box.insetTop);
  }
}

const hasOutsideMarker = ({ style }: Box): boolean =>
  style.display === 'list-item' && style.listStylePosition === 'outside' && style.listStyleType !== 'none';

const isEditingHost = ({ element, pseudo }: Box): boolean =>
  element !== undefined && pseudo === undefined && editableState(element) === true;

/** The bottom of each line in a block and in the blocks that share its flow. */
function lineBottomsOf(box: Box): number[] {
  const inner = flowOf(box).segments.flatMap((segment) =>
    segment instanceof Run || segment.independent ? [] : lineBottomsOf(segment).map((bottom) => bottom + segment.y),
  );
  return [...(box.lines ?? []).map(({ y, height }) => y + height), ...inner].sort((a, b) => a - b);
}

/** Tells a block that one of the blocks in it has changed, or with nothing `before`, has been added at its end. */
export function replaceInFlow(box: Box, before: Box | undefined, after: Box): void {
  const flow = box.prepared as Flow | undefined;
  box.forget();
  if (!flow?.ending) return;
  const { segments, ending } = flow;
  const at = before ? segments.lastIndexOf(before) : segments.length;
  segments[at] = after;
  [ending.from, ending.to] = [Math.min(ending.from, at), Math.max(ending.to, at)];
  box.prepared = flow;
}

export const BLOCK: Mode = {
  name: 'block',
  layOut: (box, inner) => new BlockFlow(box, inner).layOut(),
  contentWidths: blockWidths,
};

/** The nearest block lays out what is inside an inline box. */
export const INLINE: Mode = { name: 'inline', layOut: () => 0, contentWidths: () => ({ min: 0, max: 0 }) };
