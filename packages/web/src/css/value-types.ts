// How each typed property is read from its text.
import { functionIn, splitOutside, stringIn, unescapeCss, wordsOutside } from './scan.js';
import { type Length, resolveLength, type TypedValues } from './style.js';
import { readContent, readCounters, readQuotes } from './values/content.js';
import { readAreas, readGridLine, readTrack, readTrackList } from './values/grid.js';
import {
  readAmount,
  readFraction,
  readLength,
  readPositiveLength,
  type Units,
  writeLength,
  writeNumber,
  writePixels,
} from './values/numbers.js';
import { individualTransform, readOrigin, readTransform } from './values/transforms.js';
import { quote } from './values/write.js';

export interface ValueType<Value = unknown> {
  /** Undefined for a text that Chromium ignores. */
  read(text: string, units: Units): Value | undefined;
  /** Where it is absent or gives undefined, the declared text is written instead. */
  write?(value: Value): string | undefined;
  /** `read` takes the text to be valid, so css-tree has to check it first. */
  trusting?: boolean;
}

type Read<Value> = ValueType<Value>['read'];

const trusting = <Value>(read: Read<Value>): ValueType<Value> => ({ read, trusting: true });

/** One of some keywords. `a=b` says that `a` computes to `b`. */
function keywords<Keyword extends string>(list: string): ValueType<Keyword> {
  const known = new Map(list.split(' ').map((word) => [word.split('=')[0], word.split('=').at(-1) as Keyword]));
  return { read: (text) => known.get(text.toLowerCase()), write: (keyword) => keyword };
}

function or<Value, Keyword extends string>(
  type: ValueType<Value>,
  list: Keyword | `${string} ${string}`,
): ValueType<Value | Keyword> {
  const words = keywords<Keyword>(list);
  return {
    read: (text, units) => words.read(text, units) ?? type.read(text, units),
    write: (value) => (typeof value === 'string' ? value : type.write?.(value as Value)),
  };
}

const tidy = (text: string) => text.toLowerCase().replace(/\s+/g, ' ');
const atLeast = (least: number, value?: number) => (value !== undefined && value >= least ? value : undefined);

const words = trusting(tidy);
const verbatim = trusting((text) => text);
const length: ValueType<Length> = { read: readLength, write: writeLength };
const positiveLength: ValueType<Length> = { read: readPositiveLength, write: writeLength };
const pixels: ValueType<number> = { read: (text, units) => readAmount(text, 'px', units), write: writePixels };
const factor: ValueType<number> = {
  read: (text, units) => atLeast(0, readAmount(text, '', units)),
  write: writeNumber,
};

const integer: ValueType<number> = {
  read(text, units) {
    // Beyond the range of a length, as `z-index` often is.
    if (/^[+-]?\d+$/.test(text)) return Math.max(-(2 ** 31), Math.min(Number(text), 2 ** 31 - 1));
    const value = text.includes('(') ? readAmount(text, '', units) : undefined;
    return value && Math.round(value);
  },
  write: String,
};
const count: ValueType<number> = { ...integer, read: (text, units) => atLeast(1, integer.read(text, units)) };

const CONTENT_SIZES =
  'min-content max-content fit-content stretch -webkit-min-content=min-content -webkit-max-content=max-content -webkit-fit-content=fit-content -webkit-fill-available=stretch';
const offset = or<Length, 'auto'>(length, 'auto');
const size = or<Length, 'auto'>(positiveLength, `auto ${CONTENT_SIZES}`);
const maxSize = or<Length, 'none'>(positiveLength, `none ${CONTENT_SIZES}`);
const gap = or<Length, 'normal'>(positiveLength, 'normal');
const overflow = keywords<'auto'>('visible hidden clip scroll auto overlay=auto');
const lineStyle = keywords('none hidden dotted dashed solid double groove ridge inset outset');
const gridLine = trusting(readGridLine);
const autoTracks = trusting((text, units) => wordsOutside(text).map((word) => readTrack(word, units)));
const trackList = trusting((text, units) => (/^subgrid\b/i.test(text) ? 'subgrid' : readTrackList(text, units)));

const LINE_WIDTHS = new Map(Object.entries({ thin: 1, medium: 3, thick: 5 }));
const lineWidth: ValueType<number> = {
  read(text, units) {
    const width = LINE_WIDTHS.get(text.toLowerCase()) ?? atLeast(0, pixels.read(text, units));
    return width && Math.max(Math.floor(width), 1);
  },
  write: writePixels,
};

const spacing: ValueType<number> = {
  read: (text, units) => (tidy(text) === 'normal' ? 0 : pixels.read(text, units)),
  write: writePixels,
};

const DISPLAY =
  /^(?:none|contents|block|inline|flow-root|(?:inline )?list-item|(?:block )?(?:math|ruby)|ruby-text|-webkit-(?:inline-)?box|inline-block|(?:inline-)?(?:flex|grid|table)|table-(?:row|cell|caption|column|(?:row|header|footer|column)-group))$/;

function readDisplay(text: string): string | undefined {
  const short = tidy(text)
    .replace(/^-webkit-(?=(?:inline-)?flex$)/, '')
    .replace(/^(\S+) (block|inline)$/, '$2 $1')
    .replace(/^inline flow-root$/, 'inline-block')
    .replace(/^flow$/, 'block')
    .replace(/ flow\b(?!-)/, '')
    .replace(/^block (?!math|ruby)|^inline (?=math|ruby)/, '')
    .replace(/^inline (?!list-item)/, 'inline-');
  return DISPLAY.test(short) ? short : undefined;
}

const cursors = keywords(
  `auto default none context-menu help pointer progress wait cell crosshair text vertical-text alias copy move no-drop not-allowed grab grabbing all-scroll zoom-in zoom-out -webkit-grab=grab -webkit-grabbing=grabbing -webkit-zoom-in=zoom-in -webkit-zoom-out=zoom-out ${'n e s w ne nw se sw ew ns nesw nwse col row'.replace(/\w+/g, '$&-resize')}`,
);

function readFamilies(text: string): string[] | undefined {
  const names = splitOutside(text, ',').map((name) => {
    const isIdentifiers = /^(?:(?:-?[a-z_\u0080-\uffff]|--|\\.)(?:[\w\u0080-\uffff-]|\\.)*(?:\s+|$))+$/i.test(name);
    return stringIn(name) ?? (isIdentifiers ? unescapeCss(name).replace(/\s+/g, ' ') : undefined);
  });
  return names.every((name) => name !== undefined) ? names : undefined;
}

function readRatio(text: string, units: Units): TypedValues['aspectRatio'] {
  const [width, height = 1] = splitOutside(text.replace(/auto/i, ''), '/').map((part) => readAmount(part, '', units));
  return { auto: /auto/i.test(text) || !width || !height, ratio: width && height ? width / height : undefined };
}

const lineHeight: ValueType<TypedValues['lineHeight']> = {
  read(text, units) {
    const [times, height] = [factor.read(text, units), readPositiveLength(text, units)];
    if (times !== undefined) return { factor: times };
    if (typeof height === 'object') return height.px + (height.percent * (units('em') ?? 0)) / 100;
    return tidy(text) === 'normal' ? 'normal' : height;
  },
};

/** Sizes in pixels: in a proportional font, and in `monospace`. */
export const FONT_SIZES = new Map(
  Object.entries({
    'xx-small': [9, 9],
    'x-small': [10, 10],
    small: [13, 12],
    medium: [16, 13],
    large: [18, 16],
    'x-large': [24, 20],
    'xx-large': [32, 26],
    'xxx-large': [48, 39],
    '-webkit-xxx-large': [48, 39],
  }),
);
const RELATIVE_FONT_SIZES = new Map(Object.entries({ larger: '1.2em', smaller: `${1 / 1.2}em`, math: '1em' }));

/** Its units are those of the parent's font. */
const fontSize: ValueType<number> = {
  read(text, units) {
    const size =
      FONT_SIZES.get(tidy(text))?.[0] ?? readPositiveLength(RELATIVE_FONT_SIZES.get(tidy(text)) ?? text, units);
    return size === undefined ? undefined : resolveLength(size, units('em') ?? 0);
  },
  write: writePixels,
};

/** `bolder` and `lighter` are left for the style to work out. */
const WEIGHTS = new Map(Object.entries({ normal: 400, bold: 700, bolder: Infinity, lighter: -Infinity }));
const fontWeight: ValueType<number> = {
  read(text, units) {
    const weight = atLeast(1, readAmount(text, '', units));
    return weight && weight <= 1000 ? weight : WEIGHTS.get(tidy(text));
  },
  write: writeNumber,
};

/** The values that this table leaves out are made from others. */
type Types = { [Name in Exclude<keyof TypedValues, 'borderSpacing' | 'flowDisplay'>]: ValueType<TypedValues[Name]> };

export const VALUE_TYPES: Types = {
  display: { read: readDisplay, write: String },
  visibility: keywords('visible hidden collapse'),
  whiteSpaceCollapse: keywords('collapse preserve preserve-breaks break-spaces'),
  textWrapMode: keywords('wrap nowrap'),
  textTransform: keywords('none uppercase lowercase capitalize math-auto'),
  cursor: { read: (text, units) => cursors.read(splitOutside(text, ',').at(-1) ?? '', units) },
  contentVisibility: keywords('visible hidden auto'),
  position: keywords('static relative absolute fixed sticky'),
  float: keywords('none left right inline-start inline-end'),
  content: { read: readContent },
  containerType: { read: (text) => /^(?:normal|(?:(?:inline-)?size|scroll-state|anchored| )+)$/.exec(tidy(text))?.[0] },
  containerName: { read: (text) => /^[\w\s\u0080-\uffff-]+$/.exec(text)?.[0] },
  direction: keywords('ltr rtl'),

  clear: keywords('none left right both inline-start inline-end'),
  boxSizing: keywords('content-box border-box'),
  top: offset,
  right: offset,
  bottom: offset,
  left: offset,
  zIndex: or(integer, 'auto'),
  width: size,
  height: size,
  minWidth: size,
  minHeight: size,
  maxWidth: maxSize,
  maxHeight: maxSize,
  aspectRatio: trusting(readRatio),
  marginTop: offset,
  marginRight: offset,
  marginBottom: offset,
  marginLeft: offset,
  paddingTop: positiveLength,
  paddingRight: positiveLength,
  paddingBottom: positiveLength,
  paddingLeft: positiveLength,
  borderTopWidth: lineWidth,
  borderRightWidth: lineWidth,
  borderBottomWidth: lineWidth,
  borderLeftWidth: lineWidth,
  borderTopStyle: lineStyle,
  borderRightStyle: lineStyle,
  borderBottomStyle: lineStyle,
  borderLeftStyle: lineStyle,
  overflowX: overflow,
  overflowY: overflow,
  scrollbarWidth: keywords('auto thin none'),
  scrollbarGutter: words,
  scrollBehavior: keywords('auto smooth'),
  scrollSnapType: words,
  scrollMarginTop: pixels,
  scrollMarginRight: pixels,
  scrollMarginBottom: pixels,
  scrollMarginLeft: pixels,
  scrollPaddingTop: offset,
  scrollPaddingRight: offset,
  scrollPaddingBottom: offset,
  scrollPaddingLeft: offset,

  fontFamily: {
    read: readFamilies,
    write: (names) => names.map((name) => (/^-?[a-z][\w-]*$/i.test(name) ? name : quote(name))).join(', '),
  },
  fontSize,
  fontWeight,
  fontStyle: { read: (text) => /^(?:normal|italic|oblique(?: \S+deg)?)$/.exec(tidy(text))?.[0] },
  fontVariantCaps: keywords('normal small-caps all-small-caps petite-caps all-petite-caps unicase titling-caps'),
  lineHeight,
  letterSpacing: { ...spacing, write: (value) => (value === 0 ? 'normal' : writePixels(value)) },
  wordSpacing: spacing,
  textAlign: keywords(
    'start end left right center justify -webkit-left -webkit-right -webkit-center -webkit-auto=start match-parent -webkit-match-parent=match-parent -internal-center',
  ),
  textAlignLast: keywords('auto start end left right center justify'),
  textIndent: length,
  textOverflow: words,
  textWrapStyle: keywords('auto balance pretty stable'),
  wordBreak: keywords('normal break-all keep-all break-word auto-phrase'),
  overflowWrap: keywords('normal break-word anywhere'),
  lineBreak: keywords('auto loose normal strict anywhere'),
  hyphens: keywords('none manual auto'),
  tabSize: {
    read(text, units) {
      const spaces = factor.read(text, units);
      return spaces === undefined ? pixels.read(text, units) : { spaces };
    },
  },
  verticalAlign: or<Length, string>(
    length,
    'baseline sub super text-top text-bottom middle top bottom -webkit-baseline-middle',
  ),
  unicodeBidi: keywords('normal embed isolate bidi-override isolate-override plaintext -webkit-isolate=isolate'),
  writingMode: keywords(
    'horizontal-tb vertical-rl vertical-lr sideways-rl sideways-lr lr=horizontal-tb lr-tb=horizontal-tb rl=horizontal-tb rl-tb=horizontal-tb tb=vertical-rl tb-rl=vertical-rl',
  ),
  webkitLineClamp: or(count, 'none'),
  webkitBoxOrient: keywords('horizontal vertical inline-axis=horizontal block-axis=vertical'),

  flexDirection: keywords('row row-reverse column column-reverse'),
  flexWrap: keywords('nowrap wrap wrap-reverse'),
  flexGrow: factor,
  flexShrink: factor,
  flexBasis: or(size, 'content'),
  order: integer,
  justifyContent: words,
  justifyItems: words,
  justifySelf: words,
  alignContent: words,
  alignItems: words,
  alignSelf: words,
  rowGap: gap,
  columnGap: gap,
  gridTemplateColumns: trackList,
  gridTemplateRows: trackList,
  gridTemplateAreas: trusting(readAreas),
  gridAutoColumns: autoTracks,
  gridAutoRows: autoTracks,
  gridAutoFlow: {
    ...trusting((text) => {
      if (/column/i.test(text)) return /dense/i.test(text) ? 'column dense' : 'column';
      return /dense/i.test(text) ? 'dense' : 'row';
    }),
    write: String,
  },
  gridRowStart: gridLine,
  gridRowEnd: gridLine,
  gridColumnStart: gridLine,
  gridColumnEnd: gridLine,
  columnCount: or(count, 'auto'),
  columnWidth: or(pixels, 'auto'),

  tableLayout: keywords('auto fixed'),
  borderCollapse: keywords('separate collapse'),
  captionSide: keywords('top bottom'),
  emptyCells: keywords('show hide'),
  listStyleType: trusting((text) => (stringIn(text) === undefined ? tidy(text) : quote(stringIn(text) ?? ''))),
  listStylePosition: keywords('inside outside'),
  listStyleImage: verbatim,
  quotes: trusting(readQuotes),
  counterReset: trusting((text) => readCounters(text, 0)),
  counterIncrement: trusting((text) => readCounters(text, 1)),
  counterSet: trusting((text) => readCounters(text, 0)),

  transform: trusting(readTransform),
  translate: trusting(individualTransform('translate')),
  rotate: trusting(individualTransform('rotate')),
  scale: trusting(individualTransform('scale')),
  transformOrigin: { ...trusting(readOrigin), write: (origin) => origin.map(writeLength).join(' ') },
  perspective: or(pixels, 'none'),
  zoom: {
    read: (text, units) =>
      tidy(text) === 'normal' ? 1 : atLeast(0, readFraction(text, units)) === 0 ? 1 : readFraction(text, units),
    write: writeNumber,
  },

  opacity: {
    read(text, units) {
      const opacity = readFraction(text, units);
      return opacity && Math.max(0, Math.min(opacity, 1));
    },
    write: writeNumber,
  },
  pointerEvents: words,
  appearance: words,
  objectFit: keywords('fill contain cover none scale-down'),
  fieldSizing: keywords('fixed content'),
  contain: words,
  isolation: keywords('auto isolate'),
  mixBlendMode: words,
  willChange: words,
  filter: verbatim,
  backdropFilter: verbatim,
  clipPath: verbatim,
  clip: {
    read(text, units) {
      const edges = functionIn(text)
        ?.args.flatMap(wordsOutside)
        .map((edge) => or<number, 'auto'>(pixels, 'auto').read(edge, units));
      if (edges?.length === 4 && edges.every((edge) => edge !== undefined)) return edges;
      return tidy(text) === 'auto' ? 'auto' : undefined;
    },
  },
};

/** Longhands that have a type, though no member of a style has their name. */
export const OTHER_TYPES: Record<string, ValueType> = {
  '-webkit-border-horizontal-spacing': pixels,
  '-webkit-border-vertical-spacing': pixels,
  'user-select': keywords('auto none text all'),
  'outline-width': lineWidth,
  'column-rule-width': lineWidth,
};
