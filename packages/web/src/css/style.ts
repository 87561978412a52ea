// A computed style, as typed values. Lengths are in CSS pixels, angles in degrees and times in milliseconds.
// Shorthands are expanded, and logical properties are mapped to physical ones by `direction`.

/** A length that waits for its basis: `50%`, `calc(50% - 2em)` or `min(50%, 10em)`. */
export interface Percentage {
  readonly px: number;
  readonly percent: number;
  /** Set where the value is no plain sum, as with `min()`. It then stands in for the two numbers. */
  readonly of?: (basis: number) => number;
}

export type Length = number | Percentage;

export const resolveLength = (length: Length, basis: number): number =>
  typeof length === 'number' ? length : length.of ? length.of(basis) : length.px + (length.percent * basis) / 100;

/** `-webkit-fill-available` computes to `stretch`, and the prefixed content sizes lose their prefix. */
export type Size = Length | 'auto' | 'min-content' | 'max-content' | 'fit-content' | 'stretch';
export type MaxSize = Exclude<Size, 'auto'> | 'none';
export type Offset = Length | 'auto';
export type Overflow = 'visible' | 'hidden' | 'clip' | 'scroll' | 'auto';

export type TrackBreadth = Length | { readonly fr: number } | 'auto' | 'min-content' | 'max-content';

/** `1fr` is `minmax(auto, 1fr)`, and `fit-content(x)` is `minmax(auto, max-content)` with the limit x. */
export interface Track {
  readonly min: TrackBreadth;
  readonly max: TrackBreadth;
  readonly limit?: Length;
}

export interface Tracks {
  readonly tracks: readonly Track[];
  /** The names of each line, so one more entry than `tracks`. */
  readonly names: readonly (readonly string[])[];
}

/** A `repeat()` with a count is written out. `none` has no tracks. */
export interface TrackList extends Tracks {
  /** Goes in before `tracks[at]`, whose line then has two entries in `names`: before the repetition and after it. */
  readonly autoRepeat?: Tracks & { readonly at: number; readonly mode: 'auto-fill' | 'auto-fit' };
}

/** `span 2`, `3`, `-1`, `header` or `2 col`. `index` is absent only for a bare name. */
export type GridLine = 'auto' | { readonly span: boolean; readonly index?: number; readonly name?: string };

/** The six numbers of a 2D `matrix()`, whose translation may be a percentage of the box. */
export type Transform = readonly [a: number, b: number, c: number, d: number, x: Length, y: Length];

export type ContentItem =
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'attr'; readonly name: string }
  | { readonly type: 'counter'; readonly name: string; readonly style: string; readonly separator?: string }
  | { readonly type: 'quote'; readonly keyword: string }
  | { readonly type: 'image'; readonly url: string };

export interface Content {
  readonly items: readonly ContentItem[];
  /** What follows the slash. */
  readonly alt?: readonly ContentItem[];
}

export type Counters = readonly (readonly [name: string, value: number])[];

export type PseudoElement = 'before' | 'after' | 'marker' | 'first-letter' | 'first-line' | 'placeholder' | 'backdrop';

/** The properties that have typed values. A `string` is the keywords as `getComputedStyle` gives them. */
export interface TypedValues {
  /** In its short form, such as `inline-flex`, and made a block where the box floats, is positioned or is an item. */
  display: string;
  /** What `display` was before it was made a block. */
  flowDisplay: string;
  position: 'static' | 'relative' | 'absolute' | 'fixed' | 'sticky';
  float: 'none' | 'left' | 'right' | 'inline-start' | 'inline-end';
  clear: 'none' | 'left' | 'right' | 'both' | 'inline-start' | 'inline-end';
  boxSizing: 'content-box' | 'border-box';
  top: Offset;
  right: Offset;
  bottom: Offset;
  left: Offset;
  zIndex: number | 'auto';

  width: Size;
  height: Size;
  minWidth: Size;
  minHeight: Size;
  maxWidth: MaxSize;
  maxHeight: MaxSize;
  /** `ratio` is width over height. With `auto`, a replaced element's own ratio comes first. */
  aspectRatio: { readonly auto: boolean; readonly ratio?: number };
  marginTop: Offset;
  marginRight: Offset;
  marginBottom: Offset;
  marginLeft: Offset;
  paddingTop: Length;
  paddingRight: Length;
  paddingBottom: Length;
  paddingLeft: Length;
  /** Whole pixels, and 0 where the side's style is `none` or `hidden`. */
  borderTopWidth: number;
  borderRightWidth: number;
  borderBottomWidth: number;
  borderLeftWidth: number;
  borderTopStyle: string;
  borderRightStyle: string;
  borderBottomStyle: string;
  borderLeftStyle: string;
  overflowX: Overflow;
  overflowY: Overflow;
  scrollbarWidth: string;
  scrollbarGutter: string;
  scrollBehavior: string;
  scrollSnapType: string;
  scrollMarginTop: number;
  scrollMarginRight: number;
  scrollMarginBottom: number;
  scrollMarginLeft: number;
  scrollPaddingTop: Offset;
  scrollPaddingRight: Offset;
  scrollPaddingBottom: Offset;
  scrollPaddingLeft: Offset;

  /** Names as written, without quotes. */
  fontFamily: readonly string[];
  fontSize: number;
  fontWeight: number;
  fontStyle: string;
  fontVariantCaps: string;
  /** A number is in pixels. */
  lineHeight: 'normal' | number | { readonly factor: number };
  letterSpacing: number;
  wordSpacing: number;
  /** Also `-webkit-center`, `-webkit-left` and `-webkit-right`, which align blocks too. */
  textAlign: string;
  textAlignLast: string;
  textIndent: Length;
  textTransform: string;
  textOverflow: string;
  whiteSpaceCollapse: 'collapse' | 'preserve' | 'preserve-breaks' | 'break-spaces';
  textWrapMode: 'wrap' | 'nowrap';
  textWrapStyle: string;
  wordBreak: string;
  overflowWrap: string;
  lineBreak: string;
  hyphens: string;
  /** A number is in pixels. */
  tabSize: number | { readonly spaces: number };
  verticalAlign: Length | string;
  direction: 'ltr' | 'rtl';
  unicodeBidi: string;
  writingMode: string;
  webkitLineClamp: number | 'none';
  webkitBoxOrient: string;

  flexDirection: 'row' | 'row-reverse' | 'column' | 'column-reverse';
  flexWrap: 'nowrap' | 'wrap' | 'wrap-reverse';
  flexGrow: number;
  flexShrink: number;
  flexBasis: Size | 'content';
  order: number;
  /** These six may have two words, as in `safe center` and `last baseline`. */
  justifyContent: string;
  justifyItems: string;
  justifySelf: string;
  alignContent: string;
  alignItems: string;
  alignSelf: string;
  rowGap: Length | 'normal';
  columnGap: Length | 'normal';
  gridTemplateColumns: TrackList | 'subgrid';
  gridTemplateRows: TrackList | 'subgrid';
  /** Rows of cell names, with `.` for an empty cell. */
  gridTemplateAreas: readonly (readonly string[])[];
  gridAutoColumns: readonly Track[];
  gridAutoRows: readonly Track[];
  gridAutoFlow: 'row' | 'column' | 'dense' | 'column dense';
  gridRowStart: GridLine;
  gridRowEnd: GridLine;
  gridColumnStart: GridLine;
  gridColumnEnd: GridLine;
  columnCount: number | 'auto';
  columnWidth: number | 'auto';

  tableLayout: 'auto' | 'fixed';
  borderCollapse: 'separate' | 'collapse';
  borderSpacing: readonly [horizontal: number, vertical: number];
  captionSide: string;
  emptyCells: string;
  /** A keyword, or a string in double quotes. */
  listStyleType: string;
  listStylePosition: 'inside' | 'outside';
  listStyleImage: string;
  content: Content | 'normal' | 'none';
  /** Opening and closing marks in turn. */
  quotes: readonly string[] | 'auto';
  counterReset: Counters;
  counterIncrement: Counters;
  counterSet: Counters;

  /** Empty for `none`. `3d` stands for a list that leaves the plane. */
  transform: readonly Transform[] | '3d';
  /** These three apply before `transform`, in this order. */
  translate: readonly Transform[] | '3d';
  rotate: readonly Transform[] | '3d';
  scale: readonly Transform[] | '3d';
  transformOrigin: readonly [x: Length, y: Length];
  perspective: number | 'none';
  zoom: number;

  visibility: 'visible' | 'hidden' | 'collapse';
  contentVisibility: 'visible' | 'hidden' | 'auto';
  opacity: number;
  pointerEvents: string;
  cursor: string;
  appearance: string;
  objectFit: string;
  fieldSizing: string;
  contain: string;
  containerType: string;
  containerName: string;
  isolation: string;
  mixBlendMode: string;
  willChange: string;
  filter: string;
  backdropFilter: string;
  clipPath: string;
  /** The edges of `rect()`: top, right, bottom, left. */
  clip: 'auto' | readonly (number | 'auto')[];
}

/**
 * Immutable, and each value is worked out when it is first read. Elements that match the same rules under the same
 * parent style share one object, and an element keeps its object for as long as that holds.
 */
export interface ComputedStyle extends Readonly<TypedValues> {
  /** For layout to keep what it works out from the style. */
  traits?: unknown;
  /** Any longhand or custom property by its CSS name, as `getComputedStyle` writes its computed value. */
  text(property: string): string;
  /** Whether the page, and not the browser's own sheet, gives this longhand its value. */
  isAuthored(property: string): boolean;
  /** A declaration whose value has no type here, such as one with `anchor()`. Its property reads as initial. */
  readonly unmodelled: string | undefined;
}

/** The styles of one document's elements. */
export interface StyleSource<Element> {
  styleOf(element: Element): ComputedStyle;
  /** Undefined if no rule styles it, or for a `::before` or `::after` without content. A `::marker` always has one. */
  pseudoStyleOf(element: Element, pseudo: PseudoElement): ComputedStyle | undefined;
  /** The style of a box that has no element, which only inherits. */
  anonymousStyle(parent: ComputedStyle, display: string): ComputedStyle;
}
