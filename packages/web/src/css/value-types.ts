// The kind of value that each typed property has.

import { functionIn, splitOutside, stringIn, wordsOutside } from './scan.js';
import type { Length, TypedValues } from './style.js';
import { readContent, readCounters, readQuotes } from './values/content.js';
import { readAreas } from './values/grid.js';
import { readFraction, writeLength, writeNumber, writePixels } from './values/numbers.js';
import { individualTransform, readOrigin, readTransform } from './values/transforms.js';
import {
  atLeast,
  autoTracks,
  count,
  cursors,
  factor,
  fontSize,
  fontWeight,
  gap,
  gridLine,
  integer,
  keywords,
  length,
  lineHeight,
  lineStyle,
  lineWidth,
  maxSize,
  offset,
  or,
  overflow,
  pixels,
  positiveLength,
  readDisplay,
  readFamilies,
  readRatio,
  size,
  spacing,
  tidy,
  trackList,
  trusting,
  type ValueType,
  verbatim,
  words,
} from './values/types.js';
import { quote } from './values/write.js';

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
    read(text, units) {
      const zoom = tidy(text) === 'normal' ? 1 : atLeast(0, readFraction(text, units));
      return zoom === 0 ? 1 : zoom;
    },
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
