// Flattens the content of a block into block-level boxes and the runs of inline pieces between them. White space
// is collapsed, text is measured, and each place where a line may break is marked.
import type { ComputedStyle } from '@lp/web/css/style';
import { breaksBetween } from '../text/breaks.js';
import type { Font } from '../text/fonts.js';
import { type Box, type Child, type Inner, type Margins, NO_FRAGMENTS, TextBox } from '../tree/box.js';
import { fontOf, traitsOf } from '../tree/traits.js';
import { snapUp } from './units.js';

interface Common {
  width: number;
  /** A line may begin with it. */
  breakBefore: boolean;
}

export interface TextPiece extends Common {
  /** A `space` is dropped at the end of a line, and a `hanging` one stays there without counting. */
  readonly kind: 'text' | 'space' | 'hanging' | 'tab' | 'newline';
  readonly owner: TextBox;
  readonly start: number;
  readonly end: number;
}

export interface BoxPiece extends Common {
  readonly kind: 'open' | 'close' | 'atomic' | 'br' | 'float' | 'out-of-flow';
  readonly owner: Box;
}

export type Piece = TextPiece | BoxPiece;

export class Run {
  readonly pieces: Piece[] = [];

  /** `open` are the inline boxes that began before it. */
  constructor(readonly open: readonly Box[]) {}
}

export interface Flow {
  readonly segments: (Box | Run)[];
  /** The texts and inline boxes that get fragments. */
  readonly inlines: Child[];
  /** How the last layout ended, if it met only blocks and no floats. The next can then begin at the first change. */
  ending?: Ending;
}

export interface Ending {
  readonly inner: Inner;
  readonly y: number;
  readonly margins: Margins;
  /** The corner of the content box. */
  readonly left: number;
  readonly top: number;
  /** The first and last of the segments that have changed since. */
  from: number;
  to: number;
}

const [TAB, LINE_FEED, FORM_FEED, RETURN, SPACE] = [9, 10, 12, 13, 32];
const NO_BREAK_SPACE = 0xa0;
/** Stands for an atomic inline among the characters. */
const OBJECT = 0xfffc;
const NOTHING = 0;

const isWhiteSpace = (code: number): boolean =>
  code === SPACE || code === LINE_FEED || code === TAB || code === RETURN || code === FORM_FEED;

const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;

const wraps = (style: ComputedStyle): boolean => style.textWrapMode === 'wrap';

class FlowBuilder implements Flow {
  readonly segments: (Box | Run)[] = [];
  readonly inlines: Child[] = [];
  private readonly open: Box[] = [];
  private run: Run | undefined;
  private last = NOTHING;
  private beforeLast = NOTHING;
  /** A collapsible space here would be dropped. */
  private afterSpace = true;
  private mayBreak = false;
  /** The innermost box that holds both the last content and what comes next. It decides whether to wrap there. */
  private common: Box;
  /** The last piece of text, while the next may still be kerned against it. */
  private kernable: TextPiece | undefined;
  private font: Font | undefined;

  constructor(private readonly block: Box) {
    this.common = block;
  }

  addChildren(parent: Box): void {
    for (const child of parent.children) {
      if (child instanceof TextBox) this.addText(child);
      else if (child.level === 'block') this.addBlock(child);
      else if (child.level === 'float' || child.level === 'out-of-flow') this.push(boxPiece(child.level, child));
      else if (child.isInline) this.addInline(child);
      else if (child.level === 'inline') this.addContent(boxPiece('atomic', child), OBJECT, wraps(this.common.style));
    }
  }

  private get parent(): Box {
    return this.open.length > 0 ? (this.open[this.open.length - 1] as Box) : this.block;
  }

  private push(piece: Piece): void {
    if (!this.run) {
      this.run = new Run([...this.open]);
      this.segments.push(this.run);
    }
    this.run.pieces.push(piece);
    if (piece.kind === 'atomic' || piece.kind === 'float' || piece.kind === 'out-of-flow') this.kernable = undefined;
  }

  private startLine(): void {
    this.last = NOTHING;
    this.afterSpace = true;
    this.mayBreak = false;
    this.kernable = undefined;
  }

  private addBlock(box: Box): void {
    this.segments.push(box);
    this.run = undefined;
    this.startLine();
  }

  private addInline(box: Box): void {
    this.inlines.push(box);
    if (box.is('br')) {
      this.push(boxPiece('br', box));
      this.startLine();
      return;
    }
    if (box.is('wbr')) this.mayBreak = true;
    const { hasLeftEdge, hasRightEdge } = traitsOf(box.style);
    const isShifted = box.style.verticalAlign !== 'baseline';
    if (isShifted || hasLeftEdge) this.kernable = undefined;
    this.push(boxPiece('open', box));
    this.open.push(box);
    this.addChildren(box);
    this.push(boxPiece('close', box));
    this.open.pop();
    if (isShifted || hasRightEdge) this.kernable = undefined;
    if (this.common === box) this.common = this.parent;
  }

  /** Adds what is not white space. `end` is its last character. */
  private addContent(piece: Piece, end: number, breaks: boolean): void {
    this.push(piece);
    if (this.last !== NOTHING && (breaks || this.mayBreak)) {
      // The boxes that open just before it go to the new line with it.
      const { pieces } = this.run as Run;
      let first = pieces.length - 1;
      while (pieces[first - 1]?.kind === 'open') first--;
      (pieces[first] as Piece).breakBefore = true;
    }
    this.last = end;
    this.afterSpace = this.mayBreak = false;
    this.common = this.parent;
  }

  private textPiece(kind: TextPiece['kind'], owner: TextBox, start: number, end: number, spaces = 0): TextPiece {
    const font = fontOf(owner.style);
    const width = spaces
      ? (font.measure(' ') + owner.style.wordSpacing) * spaces
      : font.measure(owner.text, start, end);
    const piece = { kind, owner, start, end, width, breakBefore: false };
    const previous = this.kernable;
    if (previous && (this.font === font || this.font?.joins(font))) {
      // The kerning before a space goes with the space, which the end of a line may drop.
      const kerned = spaces && previous.owner === owner ? piece : previous;
      kerned.width += font.kerning(this.last, spaces ? SPACE : owner.text.charCodeAt(start));
    }
    this.kernable = piece;
    this.font = font;
    return piece;
  }

  private addText(box: TextBox): void {
    const { text } = box;
    const before = this.run?.pieces.length ?? 0;
    for (let at = 0; at < text.length; )
      at = isWhiteSpace(text.charCodeAt(at)) ? this.addWhiteSpace(box, at) : this.addWord(box, at);
    const pieces = this.run?.pieces ?? [];
    if (pieces.length === before) {
      box.fragments = NO_FRAGMENTS;
      return;
    }
    this.inlines.push(box);
    // Chromium rounds the width of each text up.
    let width = 0;
    for (let at = before; at < pieces.length; at++) width += (pieces[at] as Piece).width;
    (pieces[pieces.length - 1] as Piece).width += snapUp(width) - width;
  }

  /** Adds the characters up to the next space or break, and returns where they end. */
  private addWord(box: TextBox, start: number): number {
    const { text, style } = box;
    const wrapping = wraps(style);
    const wordBreak = style.lineBreak === 'anywhere' ? 'break-all' : style.wordBreak;
    // Where spaces neither collapse nor wrap, they are characters like any other.
    const takesSpaces = !wrapping && style.whiteSpaceCollapse === 'preserve' && style.wordSpacing === 0;
    let left = text.codePointAt(start) as number;
    const afterAtomic = this.last === OBJECT;
    const breaks =
      wraps(this.common.style) && (afterAtomic || breaksBetween(this.beforeLast, this.last, left, wordBreak));
    let beforeLeft = this.last;
    let end = start + (left > 0xffff ? 2 : 1);
    while (end < text.length) {
      const right = text.codePointAt(end) as number;
      if (isWhiteSpace(right) && !(right === SPACE && takesSpaces)) break;
      if (
        wrapping &&
        !(isLetter(left) && isLetter(right) && wordBreak === 'normal') &&
        breaksBetween(beforeLeft, left, right, wordBreak)
      )
        break;
      beforeLeft = left;
      left = right;
      end += right > 0xffff ? 2 : 1;
    }
    this.addContent(this.textPiece('text', box, start, end), left === SPACE ? NO_BREAK_SPACE : left, breaks);
    this.beforeLast = beforeLeft;
    return end;
  }

  private addWhiteSpace(box: TextBox, start: number): number {
    const { text, style } = box;
    const mode = style.whiteSpaceCollapse;
    const code = text.charCodeAt(start);
    let end = start + 1;
    if (code === LINE_FEED && mode !== 'collapse') {
      this.push({ kind: 'newline', owner: box, start, end, width: 0, breakBefore: false });
      this.startLine();
    } else if (mode === 'collapse' || mode === 'preserve-breaks') {
      while (isWhiteSpace(text.charCodeAt(end)) && (mode === 'collapse' || text.charCodeAt(end) !== LINE_FEED)) end++;
      if (!this.afterSpace) this.addSpace(this.textPiece('space', box, start, end, 1));
      this.afterSpace = true;
      this.mayBreak ||= wraps(style);
    } else if (code === TAB || code === SPACE) {
      if (code === SPACE && mode === 'preserve') while (text.charCodeAt(end) === SPACE) end++;
      const hangs = mode === 'preserve' && wraps(style);
      const kind = code === TAB ? 'tab' : hangs ? 'hanging' : 'text';
      const piece = this.textPiece(kind, box, start, end, end - start);
      if (mode === 'break-spaces' || kind === 'text')
        this.addContent(piece, wraps(style) ? SPACE : NO_BREAK_SPACE, false);
      else this.addSpace(piece);
      this.afterSpace = false;
      this.mayBreak = wraps(style);
    }
    return end;
  }

  private addSpace(piece: TextPiece): void {
    this.push(piece);
    this.last = SPACE;
    this.common = this.parent;
  }
}

const boxPiece = (kind: BoxPiece['kind'], owner: Box): BoxPiece => ({ kind, owner, width: 0, breakBefore: false });

export function flowOf(block: Box): Flow {
  block.build();
  if (!block.prepared) {
    const builder = new FlowBuilder(block);
    builder.addChildren(block);
    block.prepared = { segments: builder.segments, inlines: builder.inlines } satisfies Flow;
  }
  return block.prepared as Flow;
}

/** The distance from `x` to the next tab stop. */
export function tabWidth(block: Box, { style }: TextBox, x: number): number {
  const space = fontOf(block.style).measure(' ');
  const stop = typeof style.tabSize === 'number' ? style.tabSize : style.tabSize.spaces * space;
  if (stop <= 0) return 0;
  const distance = stop - (x % stop);
  return distance < space / 2 ? distance + stop : distance;
}
