// The box tree. A box keeps the result of its last layout, and is laid out again only for another `Space` or
// after `forget`.
import type { ComputedStyle } from '@lp/web/css/style';
import type { PageElement, PageRoot, Text } from '@lp/web/read/snapshot';

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Edges {
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly left: number;
}

export const NO_EDGES: Edges = { top: 0, right: 0, bottom: 0, left: 0 };

/** The min-content and max-content widths. */
export interface Widths {
  min: number;
  max: number;
  /** Of a table: the width at which its percentages work out, which it takes if there is room. */
  fitted?: number;
}

/** The margin box of a float. */
export interface Float {
  readonly side: 'left' | 'right';
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

export const NO_FLOATS: readonly Float[] = [];

/** Adjoining margins: the largest and the most negative. */
export interface Margins {
  readonly positive: number;
  readonly negative: number;
  /** The largest of the default margins that quirks mode drops at the edge of `body` or a table cell. */
  readonly quirky: number;
}

export const NO_MARGINS: Margins = { positive: 0, negative: 0, quirky: 0 };

/** What a parent gives a box to be laid out in. */
export interface Space {
  /** Of the border box. */
  readonly width: number;
  /** The height of the containing block, where percentages can refer to it. */
  readonly baseHeight: number | undefined;
  /** Of the border box, where the parent decides it. `content` sets the box's own height and limits aside. */
  readonly height?: number | 'content';
  /** The height that the parent decided is no base for percentages. */
  readonly indefinite?: boolean;
  /** Earlier floats that reach into it, from the corner of its border box. */
  readonly floats?: readonly Float[];
}

/** The content box that a mode fills. */
export interface Inner {
  readonly width: number;
  /** Known where it does not depend on the content. */
  readonly height: number | undefined;
  /** What the children's percentage heights refer to. */
  readonly baseHeight: number | undefined;
  readonly minHeight: number;
  readonly maxHeight: number;
  readonly floats: readonly Float[];
}

/** One way to lay out the content of a box. */
export interface Mode {
  readonly name: 'block' | 'flex' | 'grid' | 'table' | 'table-part' | 'replaced' | 'inline';
  /** Places the children, sets the baselines, and returns the height of the content. */
  layOut(box: Box, inner: Inner): number;
  contentWidths(box: Box, height: number | undefined): Widths;
}

/** The size that replaced content or a control has of itself. */
export interface Natural {
  readonly width?: number;
  readonly height?: number;
  readonly ratio?: number;
  /** From the top of content of the natural height. */
  readonly baseline?: number;
  /** The share of any further height that goes above that content. Half if absent. */
  readonly above?: number;
  /** How wide the text in a field is. */
  readonly textWidth?: number;
  /** What the true size is in, where this one only stands in for it. */
  readonly pending?: 'image' | 'media';
}

/** Something that a box rests on, and layout does not have. */
export interface Lack {
  /** Such as `writing-mode: vertical-rl`. */
  readonly feature: string;
  /** What may be wrong: only where things stand inside the box, its height as well, or its width too. */
  readonly affects: 'content' | 'height' | 'size';
  /** An image whose size would settle it. */
  readonly image?: PageElement;
}

/** How one tall column is cut and set side by side. */
export interface Columns {
  /** Where in the tall column each begins. */
  readonly starts: readonly number[];
  /** From the left of one to the left of the next. */
  readonly stride: number;
  readonly width: number;
  readonly height: number;
}

/** What a layout tells a parent that is still choosing sizes. */
export interface Measure {
  readonly height: number;
  /** The height of the border box if it followed the content. */
  readonly autoHeight: number;
  readonly firstBaseline: number | undefined;
}

/** The characters from `start` to `end` of a text, on one line. */
export interface TextFragment extends Rect {
  start: number;
  end: number;
}

export type DocumentMode = PageRoot['mode'];

export class TextBox {
  parent: Box | undefined = undefined;
  /** From the corner of the block that holds the lines. */
  fragments: TextFragment[] = NO_FRAGMENTS;

  constructor(
    readonly node: Text | undefined,
    readonly text: string,
    readonly style: ComputedStyle,
  ) {}
}

export const NO_FRAGMENTS: never[] = [];

/** Most lists of fragments have one entry, and a first `push` would reserve room for seventeen. */
export function withAdded<Entry>(list: Entry[] | undefined, entry: Entry): Entry[] {
  if (!list?.length) return [entry];
  list.push(entry);
  return list;
}

export type Child = Box | TextBox;

const NO_CHILDREN: Child[] = [];

export class Box {
  parent: Box | undefined = undefined;
  /** Makes its children, when they are first needed. */
  builder: ((box: Box) => void) | undefined = undefined;
  private made: Child[] = NO_CHILDREN;
  /** `::before`, `::after` or `::marker` of `element`. */
  pseudo: string | undefined = undefined;
  natural: Natural | undefined = undefined;
  /** How it takes part in its parent's layout. */
  level: 'block' | 'inline' | 'float' | 'out-of-flow' | 'legend' = 'block';
  /** It keeps floats and margins to itself, and stands clear of the floats around it. */
  independent = false;
  /** An automatic width fits the content, even on a block. */
  shrinks = false;
  /** It is positioned or transformed. */
  isMoved = false;
  /** Its overflow is hidden or scrolls. False where the viewport has taken that over. */
  scrolls = false;
  /** Its content is neither painted nor counted, as under `content-visibility: hidden`. */
  skipsContent = false;
  /** Its place in the top layer, from 1. */
  topLayer = 0;
  /** In place of the style's borders, in a table whose borders collapse. */
  collapsedBorder: Edges | undefined = undefined;

  /** The border box, from that of the nearest ancestor that is not inline. Out of flow, it is the static position. */
  x = 0;
  y = 0;
  width = 0;
  height = 0;
  margin = NO_EDGES;
  border = NO_EDGES;
  padding = NO_EDGES;
  /** What the edges were resolved against. Infinite where they hold for any width. */
  edgesBase = Number.NaN;
  /** The containing block, for the percentages of a relative offset. */
  baseWidth = 0;
  baseHeight: number | undefined = undefined;
  autoHeight = 0;
  /** How far alignment has moved all the content down. */
  contentShift = 0;
  firstBaseline: number | undefined = undefined;
  lastBaseline: number | undefined = undefined;
  /** Of an inline box: its part of each line. */
  fragments: Rect[] | undefined = undefined;
  /** Of a block: its own lines, as far as their content reaches. */
  lines: Rect[] | undefined = undefined;
  columns: Columns | undefined = undefined;
  /** The grid area of an item. */
  area: Rect | undefined = undefined;

  /** The margins of descendants that adjoin its own. */
  marginsAbove = NO_MARGINS;
  marginsBelow = NO_MARGINS;
  collapsesThrough = false;
  /** The floats inside it that later boxes must flow around. */
  floats = NO_FLOATS;

  /** It stands clear of floats, and its height decides whether it meets some. */
  mayMeetFloats = false;
  /** A pass that is after one box's width leaves it as it is. */
  isPassedOver = false;
  /** What it was last laid out in. */
  space: Space | undefined = undefined;
  measures: (Measure & { space: Space })[] | undefined = undefined;
  widths: (Widths & { height: number | undefined }) | undefined = undefined;
  /** What its mode has worked out from the children, whatever the space. */
  prepared: unknown = undefined;
  /** How far the content reaches, from the corner of the border box. */
  reach: Edges | undefined = undefined;
  /** The out-of-flow descendants whose containing block is this box or lies outside it. */
  outOfFlow: readonly Box[] | undefined = undefined;
  /** Where an out-of-flow box stands in its containing block, and the pass that put it there. */
  placed: { x: number; y: number; pass: number } | undefined = undefined;
  lack: Lack | undefined = undefined;
  /** What its content rests on. */
  doubts: { width?: Lack; height?: Lack } | undefined = undefined;

  constructor(
    /** Undefined for an anonymous box. */
    readonly element: PageElement | undefined,
    readonly style: ComputedStyle,
    readonly mode: Mode,
    readonly documentMode: DocumentMode,
  ) {}

  get children(): Child[] {
    if (this.builder) this.build();
    return this.made;
  }

  set children(children: Child[]) {
    this.made = children;
  }

  get isBuilt(): boolean {
    return this.builder === undefined;
  }

  /** Returns false if the children had been made. */
  build(): boolean {
    const { builder } = this;
    this.builder = undefined;
    builder?.(this);
    return builder !== undefined;
  }

  /** Its content is split over the lines of an ancestor. */
  get isInline(): boolean {
    return this.mode.name === 'inline';
  }

  /** An image, a video, a frame or the like, but not a form control. */
  get isReplaced(): boolean {
    return this.mode.name === 'replaced' && !this.is('input') && !this.is('select') && !this.is('textarea');
  }

  /** Border and padding. */
  get insetLeft(): number {
    return this.border.left + this.padding.left;
  }

  get insetTop(): number {
    return this.border.top + this.padding.top;
  }

  get insetWidth(): number {
    return this.insetLeft + this.border.right + this.padding.right;
  }

  get insetHeight(): number {
    return this.insetTop + this.border.bottom + this.padding.bottom;
  }

  get marginWidth(): number {
    return this.margin.left + this.margin.right;
  }

  get marginHeight(): number {
    return this.margin.top + this.margin.bottom;
  }

  /** Whether it is the principal box of an element of this name. */
  is(name: string): boolean {
    return this.element?.name === name && this.pseudo === undefined;
  }

  /** Drops what was worked out from the content. */
  forget(): void {
    this.space = undefined;
    this.measures = undefined;
    this.widths = undefined;
    this.prepared = undefined;
    this.forgetDescendants();
  }

  /** Drops what was gathered from the descendants, and keeps its own layout. */
  forgetDescendants(): void {
    this.reach = undefined;
    this.outOfFlow = undefined;
    this.doubts = undefined;
  }
}

/** The nearest ancestor that is not inline, from whose corner the child's position counts. */
export function originOf(child: Child): Box | undefined {
  let origin = child.parent;
  while (origin?.isInline) origin = origin.parent;
  return origin;
}
