// The min-content and max-content widths of a block's content.

import type { Box, Widths } from '../tree/box.js';
import { fontOf } from '../tree/traits.js';
import { clearSide, floatSide } from './floats.js';
import { endEdge, startEdge } from './lines.js';
import { flowOf, type Piece, Run, type TextPiece, tabWidth } from './pieces.js';
import { contribution, withoutPercentages } from './sizing.js';
import { largest, pixels, snapUp } from './units.js';

/** Unlike `overflow-wrap: break-word`, these let a box be narrower than its longest word. */
const breaksAnywhere = ({ owner: { style } }: TextPiece): boolean =>
  style.textWrapMode === 'wrap' && (style.overflowWrap === 'anywhere' || style.wordBreak === 'break-word');

const widestCharacter = ({ owner, start, end }: TextPiece): number =>
  largest([...owner.text.slice(start, end)], (character) => fontOf(owner.style).measure(character));

class WidthCounter implements Widths {
  min = 0;
  max = 0;
  /** The floats that stand side by side so far. */
  private readonly floats = { left: 0, right: 0 };
  /** The width since the last place to break, and since the last forced break. */
  private word = 0;
  private line = 0;
  /** How much of each is white space at its end. */
  private wordSpace = 0;
  private lineSpace = 0;
  /** A forced break has come, and only the ends of boxes may still join the line. */
  private isBroken = false;
  private last: Piece | undefined;
  private widestInText = 0;

  constructor(
    private readonly block: Box,
    private readonly height: number | undefined,
  ) {}

  addBlock(box: Box): void {
    const { min, max } = contribution(box, this.height);
    this.clear(box);
    this.min = Math.max(this.min, min);
    this.max = Math.max(this.max, max + (box.independent ? this.floats.left + this.floats.right : 0));
    this.floats.left = this.floats.right = 0;
  }

  addRun({ pieces }: Run, indent: number): void {
    this.word = this.line = indent;
    for (const piece of pieces) {
      this.addPiece(piece);
      if (piece.kind !== 'space' && piece.kind !== 'close' && piece.kind !== 'open') this.last = piece;
    }
    const hasContent = this.line !== indent;
    if (!hasContent) this.word = this.line = 0;
    this.endLine();
    if (hasContent) this.floats.left = this.floats.right = 0;
  }

  private clear(box: Box): void {
    const clear = clearSide(box);
    if (clear === 'left' || clear === 'both') this.floats.left = 0;
    if (clear === 'right' || clear === 'both') this.floats.right = 0;
  }

  private endWord(): void {
    this.min = Math.max(this.min, this.word - this.wordSpace);
    this.word = this.wordSpace = 0;
  }

  private countLine(): void {
    this.max = Math.max(this.max, this.line - this.lineSpace + this.floats.left + this.floats.right);
  }

  private endLine(): void {
    this.endWord();
    this.countLine();
    this.line = this.lineSpace = 0;
    this.isBroken = false;
  }

  private addContent(min: number, max: number): void {
    this.word += min;
    this.line += max;
    this.wordSpace = this.lineSpace = 0;
  }

  private addPiece(piece: Piece): void {
    if (this.isBroken && piece.kind !== 'close') {
      this.endLine();
      this.floats.left = this.floats.right = 0;
    }
    if (piece.breakBefore) this.endWord();
    switch (piece.kind) {
      case 'text':
        if (piece.owner !== this.last?.owner) this.widestInText = 0;
        if (!breaksAnywhere(piece)) this.widestInText = Math.max(this.widestInText, piece.width);
        if (breaksAnywhere(piece)) this.min = Math.max(this.min, widestCharacter(piece));
        this.addContent(breaksAnywhere(piece) ? 0 : piece.width, piece.width);
        break;
      case 'tab': {
        const width = tabWidth(this.block, piece.owner, this.line);
        this.addContent(piece.owner.style.textWrapMode === 'wrap' ? 0 : width, width);
        break;
      }
      case 'space':
      case 'hanging':
        this.word += piece.width;
        this.line += piece.width;
        this.wordSpace += piece.width;
        this.lineSpace = piece.kind === 'space' ? this.lineSpace + piece.width : 0;
        break;
      case 'open':
      case 'close': {
        const width = withoutPercentages(piece.owner, () => (piece.kind === 'open' ? startEdge : endEdge)(piece.owner));
        // Chromium adds the end of a box to the widest word of the text before it, wherever that word is.
        if (piece.kind === 'close' && this.last?.kind === 'text')
          this.min = Math.max(this.min, this.widestInText + width);
        this.word += width;
        this.line += width;
        break;
      }
      case 'atomic': {
        const { min, max } = contribution(piece.owner, this.height);
        this.addContent(min, max);
        break;
      }
      case 'float': {
        const { min, max } = contribution(piece.owner, this.height);
        this.countLine();
        this.clear(piece.owner);
        this.min = Math.max(this.min, min);
        this.floats[floatSide(piece.owner)] += Math.max(0, max);
        break;
      }
      case 'br':
      case 'newline':
        this.isBroken = true;
    }
  }
}

export function blockWidths(block: Box, height: number | undefined): Widths {
  const counter = new WidthCounter(block, height);
  let indent = pixels(block.style.textIndent, 0);
  for (const segment of flowOf(block).segments) {
    if (segment instanceof Run) counter.addRun(segment, indent);
    else counter.addBlock(segment);
    indent = 0;
  }
  return { min: snapUp(counter.min), max: snapUp(counter.max) };
}
