// One line: aligns its pieces across and along it, and gives texts and inline boxes their fragments.
import type { ComputedStyle } from '@lp/web/css/style';
import { type Extent, fallbackFontOf } from '../text/fonts.js';
import { type Box, type Child, NO_EDGES, type Rect, TextBox, withAdded } from '../tree/box.js';
import { fontOf, traitsOf } from '../tree/traits.js';
import type { Band } from './floats.js';
import type { Piece, TextPiece } from './pieces.js';
import { pixels, snap, snapUp } from './units.js';

const NO_EXTENT = Number.NEGATIVE_INFINITY;
const UNPADDED = { above: 0, below: 0 };

/** An inline box, an atomic inline or the block itself, with all that hangs from its baseline on this line. */
class Aligned {
  ascent = NO_EXTENT;
  descent = NO_EXTENT;
  /** How far its baseline is below its parent's. */
  shift = 0;
  /** Descendants that are aligned to its top or bottom. */
  pinned: Aligned[] | undefined;
  /** Where its border box begins on the line. */
  left = 0;
  /** Of the last text that is directly in it. */
  textStyle: ComputedStyle | undefined = undefined;
  /** The border and padding of its children, where they count as its own. */
  padded = UNPADDED;

  constructor(
    readonly box: Box,
    public parent: Aligned | undefined,
  ) {}

  /** From the block's baseline. */
  get offset(): number {
    return this.shift + (this.parent?.offset ?? 0);
  }

  include({ ascent, descent }: Extent, shift = 0): void {
    this.ascent = Math.max(this.ascent, ascent - shift);
    this.descent = Math.max(this.descent, descent + shift);
  }

  /** Call when all its content is in. */
  finish(): void {
    if (this.pinned) this.alignPinned(this.pinned);
    if (!this.parent) return;
    const align = this.box.style.verticalAlign;
    if (isPinned(align)) {
      while (this.parent.parent && !isPinned(this.parent.box.style.verticalAlign)) this.parent = this.parent.parent;
      this.parent.pinned ??= [];
      this.parent.pinned.push(this);
    } else if (this.ascent !== NO_EXTENT) {
      this.shift = this.shiftWithin(this.parent.box.style);
      this.parent.include(this, this.shift);
    }
  }

  private shiftWithin(parent: ComputedStyle): number {
    const align = this.box.style.verticalAlign;
    if (align === 'baseline') return 0;
    if (typeof align !== 'string') return -pixels(align, fontOf(this.box.style).lineHeight);
    if (align === 'sub') return snap(parent.fontSize / 5) + 1;
    if (align === 'super') return -snap(parent.fontSize / 3) - 1;
    if (align === 'text-top') return this.ascent - fontOf(parent).ascent;
    if (align === 'text-bottom') return fontOf(parent).descent - this.descent;
    const centred = snap((this.ascent - this.descent) / 2);
    return align === 'middle' ? centred - Math.round(fontOf(parent).xHeight * 32) / 64 : centred;
  }

  private alignPinned(pinned: Aligned[]): void {
    if (this.ascent === NO_EXTENT) this.ascent = this.descent = 0;
    const sized = pinned.filter(({ ascent }) => ascent !== NO_EXTENT);
    for (const { box, ascent, descent } of sized) {
      const excess = Math.max(0, ascent + descent - this.ascent - this.descent);
      if (box.style.verticalAlign === 'top') this.descent += excess;
      else this.ascent += excess;
    }
    for (const each of sized)
      each.shift = each.box.style.verticalAlign === 'top' ? each.ascent - this.ascent : this.descent - each.descent;
  }
}

const isPinned = (align: unknown): boolean => align === 'top' || align === 'bottom';

/** From the top of its margin box. */
function atomicBaseline(box: Box): number {
  const isBlock = box.mode.name === 'block';
  const hasNone = isBlock && box.scrolls && !box.is('button');
  const baseline = isBlock ? box.lastBaseline : box.firstBaseline;
  if (baseline !== undefined && !hasNone) return box.margin.top + baseline;
  if (box.is('button')) return box.margin.top + box.height - box.border.bottom - box.padding.bottom;
  return box.height + box.marginHeight;
}

/** Chromium keeps no box for a plain inline element, and gives it the bounds of its children. */
function isCulled(box: Box): boolean {
  const { style } = box;
  const isAlike = (child: Child) =>
    child instanceof TextBox ||
    (child.isInline &&
      child.margin === NO_EDGES &&
      child.style.verticalAlign === 'baseline' &&
      fontOf(child.style).ascent === fontOf(style).ascent);
  const isPlain =
    box.isInline && box.insetWidth + box.insetHeight + box.marginWidth === 0 && style.position === 'static';
  return isPlain && !style.isAuthored('background-color') && box.children.every(isAlike);
}

function makesLine(piece: Piece): boolean {
  if (piece.kind === 'open') return traitsOf(piece.owner.style).hasLeftEdge;
  if (piece.kind === 'close') return traitsOf(piece.owner.style).hasRightEdge;
  return piece.kind !== 'float' && piece.kind !== 'out-of-flow' && piece.kind !== 'space';
}

const isContent = ({ kind }: Piece): boolean => kind === 'text' || kind === 'atomic' || kind === 'tab';

/** The share of the spare room that goes before the content. */
function alignmentOf(align: string, rtl: boolean): number {
  if (align.endsWith('center')) return 0.5;
  if (align.endsWith('right')) return 1;
  if (align.endsWith('left')) return 0;
  return (align === 'end') !== rtl ? 1 : 0;
}

export class LineBox {
  /** It has nothing that takes room, and so no height. */
  readonly isEmpty: boolean;
  readonly ascent: number;
  readonly height: number;
  readonly br: Box | undefined;
  readonly stillOpen: Box[] = [];
  private readonly root: Aligned;
  /** For each piece, what it hangs from. For a tag or an atomic inline, that is its own box. */
  private readonly aligned: Aligned[] = [];
  private readonly continued: Aligned[] = [];
  private readonly unclosed: Aligned[];
  /** The innermost of those, or the root. */
  private current: Aligned;
  private readonly isForced: boolean;
  /** Outside standards mode, a `br` has no height after content that is all in other boxes. */
  private breakIsFlat = false;
  /** White space from here on is at the end of the line. */
  private readonly contentEnd: number;

  constructor(
    private readonly block: Box,
    open: readonly Box[],
    private readonly pieces: readonly Piece[],
    private readonly indent: number,
    isLast: boolean,
  ) {
    this.isEmpty = !pieces.some(makesLine);
    this.contentEnd = pieces.findLastIndex(isContent) + 1;
    const forced = pieces.findLast(({ kind }) => kind === 'br' || kind === 'newline');
    this.br = forced?.kind === 'br' ? forced.owner : undefined;
    this.isForced = isLast || forced !== undefined;
    this.root = this.begin(block, undefined);
    for (const box of open) this.continued.push(this.begin(box, this.continued.at(-1) ?? this.root));
    this.unclosed = [...this.continued];
    this.current = this.continued.at(-1) ?? this.root;
    for (let at = 0; at < pieces.length; at++) this.aligned.push(this.align(at));
    for (const { box } of this.unclosed) this.stillOpen.push(box);
    for (const each of this.unclosed.toReversed()) each.finish();
    this.root.finish();
    const hasHeight = !this.isEmpty && this.root.ascent !== NO_EXTENT;
    this.ascent = hasHeight ? this.root.ascent : 0;
    this.height = hasHeight ? this.root.ascent + this.root.descent : 0;
  }

  /** Outside standards mode, a box takes room on a line only if it has text there, or edges. */
  private begin(box: Box, parent: Aligned | undefined): Aligned {
    const aligned = new Aligned(box, parent);
    const hasStrut = parent ? box.insetWidth > 0 : box.style.display === 'list-item' && box.firstBaseline === undefined;
    if (box.documentMode === 'no-quirks' || hasStrut) aligned.include(fontOf(box.style).line);
    return aligned;
  }

  private align(at: number): Aligned {
    const piece = this.pieces[at] as Piece;
    const { current } = this;
    switch (piece.kind) {
      case 'open':
        this.current = this.begin(piece.owner, current);
        this.unclosed.push(this.current);
        return this.current;
      case 'close':
        this.unclosed.pop()?.finish();
        this.current = this.unclosed[this.unclosed.length - 1] ?? this.root;
        return current;
      case 'atomic': {
        const atomic = new Aligned(piece.owner, current);
        const ascent = atomicBaseline(piece.owner);
        atomic.include({ ascent, descent: piece.owner.height + piece.owner.marginHeight - ascent });
        atomic.finish();
        return atomic;
      }
      case 'br':
      case 'newline':
        if (current.ascent === NO_EXTENT) current.include(fontOf(current.box.style).line);
        else this.breakIsFlat = this.block.documentMode !== 'no-quirks' && !current.textStyle;
        return current;
      case 'float':
      case 'out-of-flow':
        return current;
      default:
        if (!this.isDropped(at)) this.includeText(current, piece);
        return current;
    }
  }

  private includeText(parent: Aligned, { owner: { style, text }, start, end }: TextPiece): void {
    if (parent.textStyle === style && style.lineHeight !== 'normal') return;
    const font = fontOf(style);
    parent.include(font.line);
    parent.textStyle = style;
    if (style.lineHeight === 'normal' && font.fallsBack(text, start, end)) parent.include(fallbackFontOf(style).line);
  }

  private isDropped(at: number): boolean {
    return at >= this.contentEnd && this.pieces[at]?.kind === 'space';
  }

  /** Where the content starts, and what justification adds to each space. */
  private distribute(room: number): { start: number; stretch: number } {
    const { textAlign, textAlignLast, direction } = this.block.style;
    let align = textAlign;
    if (this.isForced) align = textAlignLast !== 'auto' ? textAlignLast : align === 'justify' ? 'start' : align;
    const share = alignmentOf(align, direction === 'rtl');
    if (share === 0 && align !== 'justify') return { start: 0, stretch: 0 };
    let [spare, spaces] = [room, 0];
    for (const [at, { kind, width }] of this.pieces.entries()) {
      const trails = at >= this.contentEnd && (kind === 'space' || (kind === 'hanging' && !this.isForced));
      if (!trails) spare -= width;
      if (!trails && (kind === 'space' || kind === 'hanging')) spaces++;
    }
    spare = Math.max(0, spare);
    if (align === 'justify' && spaces > 0) return { start: 0, stretch: spare / spaces };
    return { start: snap(spare * share), stretch: 0 };
  }

  /** Returns the part of the line that its content takes. */
  place(top: number, band: Band): Rect {
    const { start, stretch } = this.distribute(band.right - band.left - this.indent);
    const baseline = top + this.ascent;
    const left = band.left + this.indent + start;
    let x = left;
    for (const each of this.continued) each.left = x;
    let afterContent = false;
    for (let at = 0; at < this.pieces.length; at++) {
      const piece = this.pieces[at] as Piece;
      const aligned = this.aligned[at] as Aligned;
      let { width } = piece;
      switch (piece.kind) {
        case 'open':
          aligned.left = x + piece.owner.margin.left;
          break;
        case 'close':
          this.addFragment(aligned, x + width - piece.owner.margin.right, baseline);
          break;
        case 'atomic':
          piece.owner.x = snapUp(x) + piece.owner.margin.left;
          piece.owner.y = baseline + aligned.offset - aligned.ascent + piece.owner.margin.top;
          break;
        case 'br': {
          const { ascent, descent } = this.breakIsFlat ? { ascent: 0, descent: 0 } : fontOf(aligned.box.style);
          const y = baseline + aligned.offset - ascent;
          piece.owner.fragments = withAdded(piece.owner.fragments, {
            x: snapUp(x),
            y,
            width: 0,
            height: ascent + descent,
          });
          break;
        }
        case 'out-of-flow':
          this.placeStatically(piece.owner, x, top, afterContent);
          break;
        case 'float':
          break;
        default:
          if (this.isDropped(at)) continue;
          if (at < this.contentEnd && (piece.kind === 'space' || piece.kind === 'hanging')) width += stretch;
          addText(piece, x, width, baseline + aligned.offset, this.pieces[at - 1]?.owner === piece.owner);
      }
      afterContent = afterContent || makesLine(piece);
      x += width;
    }
    for (const each of this.unclosed.toReversed()) this.addFragment(each, x, baseline);
    const right = this.pieces.at(-1)?.kind === 'hanging' ? Math.min(x, band.right) : x;
    return { x: left, y: top, width: Math.max(0, right - left), height: this.height };
  }

  /** Where an out-of-flow box would have been. */
  private placeStatically(box: Box, x: number, top: number, afterContent: boolean): void {
    const isInline = box.style.flowDisplay.startsWith('inline');
    box.x = isInline ? snapUp(x) : this.block.insetLeft;
    box.y = !isInline && afterContent ? top + this.height : top;
  }

  private addFragment({ box, left, offset, parent, padded }: Aligned, right: number, baseline: number): void {
    const { ascent, descent } = fontOf(box.style);
    const x = snapUp(left);
    if (this.isEmpty) box.fragments = withAdded(box.fragments, { x, y: baseline + offset, width: 0, height: 0 });
    else {
      const above = Math.max(box.insetTop, padded.above);
      const below = Math.max(box.insetHeight - box.insetTop, padded.below);
      const y = baseline + offset - ascent - above;
      box.fragments = withAdded(box.fragments, {
        x,
        y,
        width: Math.max(0, snapUp(right) - x),
        height: above + ascent + descent + below,
      });
      if (above + below > 0 && parent && isCulled(parent.box))
        parent.padded = { above: Math.max(above, parent.padded.above), below: Math.max(below, parent.padded.below) };
    }
  }
}

function addText({ owner, start, end }: TextPiece, x: number, width: number, baseline: number, joins: boolean): void {
  const last = joins ? owner.fragments[owner.fragments.length - 1] : undefined;
  if (last) {
    last.width = x + width - last.x;
    last.end = end;
    return;
  }
  const { ascent, descent } = fontOf(owner.style);
  owner.fragments = withAdded(owner.fragments, {
    x,
    y: baseline - ascent,
    width,
    height: ascent + descent,
    start,
    end,
  });
}
