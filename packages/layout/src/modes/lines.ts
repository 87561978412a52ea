// Breaks a run of inline pieces into lines, and places the floats among them.
import type { ComputedStyle } from '@lp/web/css/style';
import { type Box, type Inner, withAdded } from '../tree/box.js';
import { fontOf } from '../tree/traits.js';
import type { Band, Floats } from './floats.js';
import { layOutShrunk } from './lay-out.js';
import { LineBox } from './line-box.js';
import { type Piece, type Run, type TextPiece, tabWidth } from './pieces.js';
import { resolveEdges } from './sizing.js';
import { pixels, UNIT } from './units.js';

export const breaksInsideWords = ({ overflowWrap, wordBreak, textWrapMode }: ComputedStyle): boolean =>
  textWrapMode === 'wrap' && (overflowWrap !== 'normal' || wordBreak === 'break-word');

export const startEdge = (box: Box): number => box.margin.left + box.insetLeft;
export const endEdge = (box: Box): number => box.margin.right + box.insetWidth - box.insetLeft;

/** The piece in two, with as much in the first as fits and at least one character. Undefined if it has only one. */
function split(piece: TextPiece, room: number): [TextPiece, TextPiece] | undefined {
  const { text, style } = piece.owner;
  const font = fontOf(style);
  let [end, width] = [piece.start, 0];
  while (end < piece.end) {
    const next = end + ((text.codePointAt(end) as number) > 0xffff ? 2 : 1);
    const advance = font.measure(text, end, next) + font.kerning(text.charCodeAt(end), text.charCodeAt(next) || 0);
    if (width + advance > room + UNIT && width > 0 && advance > 0) break;
    [end, width] = [next, width + advance];
  }
  if (end >= piece.end) return undefined;
  return [
    { ...piece, end, width },
    { ...piece, start: end, width: piece.width - width, breakBefore: false },
  ];
}

interface Break {
  /** The pieces on the line. */
  readonly pieces: Piece[];
  readonly next: number;
  /** What is left of a word that was split. It stands in for the piece at `next`. */
  readonly rest?: TextPiece;
  /** Even the first word is too wide. */
  readonly overflows?: boolean;
}

export class LineBreaker {
  /** Whether some line has content, and so keeps margins from collapsing through. */
  hasContent = false;
  private index = 0;
  private rest: TextPiece | undefined;
  private open: readonly Box[];
  private band: Band = { left: 0, right: 0, next: undefined };
  /** Floats up to this piece are placed, or waiting for the end of the line. */
  private floatsSeen = -1;
  private waiting: Box[] = [];

  constructor(
    private readonly block: Box,
    private readonly inner: Inner,
    private readonly run: Run,
    private readonly floats: Floats,
    /** The top of the next line. */
    public y: number,
    private indented: boolean,
  ) {
    this.open = run.open;
  }

  layOut(): void {
    const { block, run, floats } = this;
    this.sizeBoxes();
    while (this.index < run.pieces.length) {
      const line = this.fitLine();
      const rect = line.place(this.y, this.band);
      this.open = line.stillOpen;
      if (!line.isEmpty) {
        this.hasContent = true;
        this.indented = false;
        block.firstBaseline ??= this.y + line.ascent;
        block.lastBaseline = this.y + line.ascent;
        this.y += line.height;
        block.lines = withAdded(block.lines, rect);
      }
      for (const float of this.waiting) floats.place(float, this.y);
      this.waiting = [];
      if (line.br) this.y = Math.max(this.y, floats.clearance(line.br));
      floats.passed(this.y);
    }
  }

  private sizeBoxes(): void {
    const { width, baseHeight } = this.inner;
    for (const piece of this.run.pieces) {
      if (piece.kind === 'open' || piece.kind === 'close') {
        resolveEdges(piece.owner, width);
        piece.owner.baseHeight = baseHeight;
        piece.width = piece.kind === 'open' ? startEdge(piece.owner) : endEdge(piece.owner);
      } else if (piece.kind === 'atomic' || piece.kind === 'float') {
        layOutShrunk(piece.owner, width, baseHeight);
        if (piece.kind === 'atomic') piece.width = piece.owner.width + piece.owner.marginWidth;
      }
    }
  }

  /** Makes the next line, moving down past floats until it fits. */
  private fitLine(): LineBox {
    const indent = this.indented ? pixels(this.block.style.textIndent, this.inner.width) : 0;
    let height = 0;
    for (;;) {
      this.band = this.floats.band(this.y, height);
      const found = this.findBreak(indent, height);
      if (found.overflows && this.band.next !== undefined && this.block.style.textWrapMode === 'wrap') {
        this.y = this.band.next;
        continue;
      }
      const isLast = found.next >= this.run.pieces.length;
      const line = new LineBox(this.block, this.open, found.pieces, indent, isLast);
      const { left, right } = this.floats.band(this.y, line.height);
      if (line.height > height && (left > this.band.left || right < this.band.right)) {
        height = line.height;
        continue;
      }
      this.index = found.next;
      this.rest = found.rest;
      return line;
    }
  }

  private findBreak(indent: number, height: number): Break {
    const { pieces } = this.run;
    const taken: Piece[] = [];
    let x = indent;
    let trailing = 0;
    let lastBreak = 0;
    let hasContent = false;
    let overflows = false;
    const upTo = (count: number): Break => ({
      pieces: count < taken.length ? taken.slice(0, count) : taken,
      next: this.index + count,
      overflows,
    });

    for (let at = this.index; at < pieces.length; at++) {
      const piece = (at === this.index && this.rest) || (pieces[at] as Piece);
      if (piece.breakBefore && hasContent) {
        lastBreak = taken.length;
        if (overflows) return upTo(lastBreak);
      }
      taken.push(piece);
      if (piece.kind === 'br' || piece.kind === 'newline') {
        for (; pieces[at + 1]?.kind === 'close'; at++) taken.push(pieces[at + 1] as Piece);
        break;
      }
      if (piece.kind === 'float') this.meetFloat(piece.owner, at, x - trailing, hasContent, height);
      if (piece.kind === 'float' || piece.kind === 'out-of-flow') continue;
      if (piece.kind === 'tab') piece.width = tabWidth(this.block, piece.owner, x);
      x += piece.width;
      const hangs = piece.kind === 'tab' && piece.owner.style.textWrapMode === 'wrap';
      if (piece.kind === 'space' || piece.kind === 'hanging' || hangs) {
        trailing += piece.width;
        hasContent ||= piece.kind !== 'space';
        continue;
      }
      const isTag = piece.kind === 'open' || piece.kind === 'close';
      if (!isTag) trailing = 0;
      const room = this.band.right - this.band.left;
      if (x - trailing > room + UNIT && (!isTag || (piece.width > 0 && (piece.kind === 'open' || trailing === 0)))) {
        if (lastBreak > 0) return upTo(lastBreak);
        overflows = true;
        if (piece.kind === 'text' && breaksInsideWords(piece.owner.style)) {
          const halves = split(piece, room - (x - piece.width));
          if (hasContent && x - piece.width + (halves?.[0] ?? piece).width > room + UNIT) return upTo(taken.length - 1);
          if (halves) return { pieces: [...taken.slice(0, -1), halves[0]], next: at, rest: halves[1], overflows };
        }
      }
      hasContent ||= !isTag;
    }
    return upTo(taken.length);
  }

  /** A float stands beside the line that it is met on if there is room, and otherwise below it. */
  private meetFloat(float: Box, at: number, used: number, hasContent: boolean, height: number): void {
    if (at <= this.floatsSeen) return;
    this.floatsSeen = at;
    const fits = used + float.width + float.marginWidth <= this.band.right - this.band.left + UNIT;
    if (this.waiting.length > 0 || (hasContent && (!fits || this.floats.highest(float, this.y) > this.y))) {
      this.waiting.push(float);
      return;
    }
    this.floats.place(float, this.y);
    this.band = this.floats.band(this.y, height);
  }
}
