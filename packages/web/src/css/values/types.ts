// The kinds of value that properties have, each with how it is read from its text and written back.
import { splitOutside, stringIn, unescapeCss, wordsOutside } from '../scan.js';
import { type Length, resolveLength, type TypedValues } from '../style.js';
import { readGridLine, readTrack, readTrackList } from './grid.js';
import {
  readAmount,
  readLength,
  readPositiveLength,
  type Units,
  writeLength,
  writeNumber,
  writePixels,
} from './numbers.js';

export interface ValueType<Value = unknown> {
  /** Undefined for a text that Chromium ignores. */
  read(text: string, units: Units): Value | undefined;
  /** Where it is absent or gives undefined, the declared text is written instead. */
  write?(value: Value): string | undefined;
  /** `read` takes the text to be valid, so css-tree has to check it first. */
  trusting?: boolean;
}

type Read<Value> = ValueType<Value>['read'];

export const trusting = <Value>(read: Read<Value>): ValueType<Value> => ({ read, trusting: true });

/** One of some keywords. `a=b` says that `a` computes to `b`. */
export function keywords<Keyword extends string>(list: string): ValueType<Keyword> {
  const known = new Map(list.split(' ').map((word) => [word.split('=')[0], word.split('=').at(-1) as Keyword]));
  return { read: (text) => known.get(text.toLowerCase()), write: (keyword) => keyword };
}

export function or<Value, Keyword extends string>(
  type: ValueType<Value>,
  list: Keyword | `${string} ${string}`,
): ValueType<Value | Keyword> {
  const words = keywords<Keyword>(list);
  return {
    read: (text, units) => words.read(text, units) ?? type.read(text, units),
    write: (value) => (typeof value === 'string' ? value : type.write?.(value as Value)),
  };
}

export const tidy = (text: string) => text.toLowerCase().replace(/\s+/g, ' ');
export const atLeast = (least: number, value?: number) => (value !== undefined && value >= least ? value : undefined);

export const words = trusting(tidy);
export const verbatim = trusting((text) => text);
export const length: ValueType<Length> = { read: readLength, write: writeLength };
export const positiveLength: ValueType<Length> = { read: readPositiveLength, write: writeLength };
export const pixels: ValueType<number> = { read: (text, units) => readAmount(text, 'px', units), write: writePixels };
export const factor: ValueType<number> = {
  read: (text, units) => atLeast(0, readAmount(text, '', units)),
  write: writeNumber,
};

export const integer: ValueType<number> = {
  read(text, units) {
    // Beyond the range of a length, as `z-index` often is.
    if (/^[+-]?\d+$/.test(text)) return Math.max(-(2 ** 31), Math.min(Number(text), 2 ** 31 - 1));
    const value = text.includes('(') ? readAmount(text, '', units) : undefined;
    return value && Math.round(value);
  },
  write: String,
};
export const count: ValueType<number> = { ...integer, read: (text, units) => atLeast(1, integer.read(text, units)) };

const CONTENT_SIZES =
  'min-content max-content fit-content stretch -webkit-min-content=min-content -webkit-max-content=max-content -webkit-fit-content=fit-content -webkit-fill-available=stretch';
export const offset = or<Length, 'auto'>(length, 'auto');
export const size = or<Length, 'auto'>(positiveLength, `auto ${CONTENT_SIZES}`);
export const maxSize = or<Length, 'none'>(positiveLength, `none ${CONTENT_SIZES}`);
export const gap = or<Length, 'normal'>(positiveLength, 'normal');
export const overflow = keywords<'auto'>('visible hidden clip scroll auto overlay=auto');
export const lineStyle = keywords('none hidden dotted dashed solid double groove ridge inset outset');
export const gridLine = trusting(readGridLine);
export const autoTracks = trusting((text, units) => wordsOutside(text).map((word) => readTrack(word, units)));
export const trackList = trusting((text, units) => (/^subgrid\b/i.test(text) ? 'subgrid' : readTrackList(text, units)));

const LINE_WIDTHS = new Map(Object.entries({ thin: 1, medium: 3, thick: 5 }));
export const lineWidth: ValueType<number> = {
  read(text, units) {
    const width = LINE_WIDTHS.get(text.toLowerCase()) ?? atLeast(0, pixels.read(text, units));
    return width && Math.max(Math.floor(width), 1);
  },
  write: writePixels,
};

export const spacing: ValueType<number> = {
  read: (text, units) => (tidy(text) === 'normal' ? 0 : pixels.read(text, units)),
  write: writePixels,
};

const DISPLAY =
  /^(?:none|contents|block|inline|flow-root|(?:inline )?list-item|(?:block )?(?:math|ruby)|ruby-text|-webkit-(?:inline-)?box|inline-block|(?:inline-)?(?:flex|grid|table)|table-(?:row|cell|caption|column|(?:row|header|footer|column)-group))$/;

export function readDisplay(text: string): string | undefined {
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

export const cursors = keywords(
  `auto default none context-menu help pointer progress wait cell crosshair text vertical-text alias copy move no-drop not-allowed grab grabbing all-scroll zoom-in zoom-out -webkit-grab=grab -webkit-grabbing=grabbing -webkit-zoom-in=zoom-in -webkit-zoom-out=zoom-out ${'n e s w ne nw se sw ew ns nesw nwse col row'.replace(/\w+/g, '$&-resize')}`,
);

export function readFamilies(text: string): string[] | undefined {
  const names = splitOutside(text, ',').map((name) => {
    const isIdentifiers = /^(?:(?:-?[a-z_\u0080-\uffff]|--|\\.)(?:[\w\u0080-\uffff-]|\\.)*(?:\s+|$))+$/i.test(name);
    return stringIn(name) ?? (isIdentifiers ? unescapeCss(name).replace(/\s+/g, ' ') : undefined);
  });
  return names.every((name) => name !== undefined) ? names : undefined;
}

export function readRatio(text: string, units: Units): TypedValues['aspectRatio'] {
  const [width, height = 1] = splitOutside(text.replace(/auto/i, ''), '/').map((part) => readAmount(part, '', units));
  return { auto: /auto/i.test(text) || !width || !height, ratio: width && height ? width / height : undefined };
}

export const lineHeight: ValueType<TypedValues['lineHeight']> = {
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
export const fontSize: ValueType<number> = {
  read(text, units) {
    const size =
      FONT_SIZES.get(tidy(text))?.[0] ?? readPositiveLength(RELATIVE_FONT_SIZES.get(tidy(text)) ?? text, units);
    return size === undefined ? undefined : resolveLength(size, units('em') ?? 0);
  },
  write: writePixels,
};

/** `bolder` and `lighter` are left for the style to work out. */
const WEIGHTS = new Map(Object.entries({ normal: 400, bold: 700, bolder: Infinity, lighter: -Infinity }));
export const fontWeight: ValueType<number> = {
  read(text, units) {
    const weight = atLeast(1, readAmount(text, '', units));
    return weight && weight <= 1000 ? weight : WEIGHTS.get(tidy(text));
  },
  write: writeNumber,
};
