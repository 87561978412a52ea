// Text is measured as Chromium measures it with Debian's Liberation and DejaVu fonts, and no web fonts.
import type { ComputedStyle } from '@lp/web/css/style';
import FACES from './faces.json';

/** Written by scripts/measure-fonts.mjs. Numbers are in font units, and in base 36 within the strings. */
interface FaceData {
  ascent: number;
  descent: number;
  lineGap: number;
  xHeight: number;
  averageWidth: number;
  maxWidth: number;
  missingWidth: number;
  /** One for each code point. An empty entry repeats the one before, and `@n` goes on at code point n. */
  advances: string;
  /** A line for each pair: the two characters, then the change in width. */
  kerning: string;
}

const UNITS_PER_EM = 2048;
const DEFAULT_FAMILY = 'Liberation Serif';
const FALLBACK_FAMILY = 'DejaVu Sans';
const MIN_BOLD_WEIGHT = 600;
const SMALL_CAPS_SCALE = 0.7;
const GLYPH_ROUNDING = 0.8;
const ASCII_END = 0x80;
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Default_Ignorable_Code_Point}]/u;

const NAMES: Record<string, string[]> = {
  'Liberation Sans': ['sans-serif', 'arial', 'helvetica', 'arimo'],
  'Liberation Serif': ['serif', 'times', 'times new roman', 'tinos'],
  'Liberation Mono': ['courier', 'courier new', 'cousine'],
  'DejaVu Sans': ['system-ui', 'sans'],
  'DejaVu Serif': [],
  'DejaVu Sans Mono': ['monospace'],
};
const FAMILY_BY_NAME = new Map(
  Object.entries(NAMES).flatMap(([family, names]) => [family.toLowerCase(), ...names].map((name) => [name, family])),
);

const pairKey = (left: number, right: number): number => left * 0x10000 + right;

class Face {
  readonly advances = new Map<number, number>();
  readonly kerning = new Map<number, number>();
  readonly asciiAdvances = new Int16Array(ASCII_END);
  readonly asciiKerning = new Int16Array(ASCII_END * ASCII_END);

  constructor(
    private readonly family: string,
    readonly data: FaceData,
  ) {
    let [codePoint, advance] = [0, 0];
    for (const entry of data.advances.split(',')) {
      if (entry.startsWith('@')) {
        codePoint = Number.parseInt(entry.slice(1), 36);
        continue;
      }
      if (entry) advance = Number.parseInt(entry, 36);
      if (codePoint < ASCII_END) this.asciiAdvances[codePoint] = advance;
      this.advances.set(codePoint++, advance);
    }
    for (const line of data.kerning ? data.kerning.split('\n') : []) {
      const [left, right, change] = [line.charCodeAt(0), line.charCodeAt(1), Number.parseInt(line.slice(2), 36)];
      if (left < ASCII_END && right < ASCII_END) this.asciiKerning[left * ASCII_END + right] = change;
      else this.kerning.set(pairKey(left, right), change);
    }
  }

  /** DejaVu does not state its x-height, so Chromium measures a glyph, which is fitted to whole pixels. */
  xHeightAt(scale: number): number {
    const height = this.data.xHeight * scale;
    return this.family.startsWith('DejaVu') ? Math.floor(height + GLYPH_ROUNDING) : height;
  }
}

const faces = new Map<FaceData, Face>();

function faceOf(family: string, bold: boolean, italic: boolean): Face {
  const all: Record<string, FaceData> = FACES;
  const upright = bold ? `${family} bold` : family;
  const data = (italic ? all[`${upright} italic`] : undefined) ?? all[upright] ?? (all[family] as FaceData);
  const face = faces.get(data) ?? new Face(family, data);
  faces.set(data, face);
  return face;
}

/** How far something reaches above and below its baseline. */
export interface Extent {
  readonly ascent: number;
  readonly descent: number;
}

function withLeading(ascent: number, descent: number, lineHeight: number): Extent {
  const above = ascent + Math.floor((lineHeight - ascent - descent) / 2);
  return { ascent: above, descent: lineHeight - above };
}

/** A face at one size, with the spacing and line height of one style. */
export class Font implements Extent {
  readonly ascent: number;
  readonly descent: number;
  readonly xHeight: number;
  readonly normalLineHeight: number;
  readonly lineHeight: number;
  /** The room that it takes on a line. */
  readonly line: Extent;
  private readonly face: Face;
  private readonly scale: number;
  private readonly bold: boolean;
  private readonly letterSpacing: number;
  private readonly smallCaps: boolean;

  constructor(style: ComputedStyle, family = familyOf(style)) {
    const { fontSize, lineHeight } = style;
    this.bold = style.fontWeight >= MIN_BOLD_WEIGHT;
    this.face = faceOf(family, this.bold, style.fontStyle !== 'normal');
    this.scale = scaleOf(fontSize);
    this.letterSpacing = style.letterSpacing;
    this.smallCaps = style.fontVariantCaps === 'small-caps';
    const { ascent, descent, lineGap } = this.face.data;
    this.ascent = Math.round(ascent * this.scale);
    this.descent = Math.round(descent * this.scale);
    this.xHeight = this.face.xHeightAt(this.scale);
    this.normalLineHeight = this.ascent + this.descent + Math.round(lineGap * this.scale);
    if (lineHeight === 'normal') this.lineHeight = this.normalLineHeight;
    else if (typeof lineHeight === 'number') this.lineHeight = Math.round(lineHeight * 64) / 64;
    else this.lineHeight = Math.floor((Math.round(fontSize * 64) / 64) * lineHeight.factor * 64 + 1e-4) / 64;
    this.line = withLeading(this.ascent, this.descent, this.lineHeight);
  }

  /** The two widths by which text fields are sized. */
  get fieldWidths(): { average: number; max: number } {
    const average = this.face.data.averageWidth * this.scale;
    return { average: Math.max(average, Math.round(average)), max: Math.round(this.face.data.maxWidth * this.scale) };
  }

  /** Whether the two are shaped as one run where they meet. */
  joins(other: Font): boolean {
    return this.face === other.face && this.scale === other.scale;
  }

  kerning(left: number, right: number): number {
    const { asciiKerning, kerning } = this.face;
    const ascii = left < ASCII_END && right < ASCII_END;
    return ((ascii ? asciiKerning[left * ASCII_END + right] : kerning.get(pairKey(left, right))) ?? 0) * this.scale;
  }

  /** Whether some character is drawn from the fallback font, whose height then counts on the line. */
  fallsBack(text: string, start: number, end: number): boolean {
    for (let at = start; at < end; at++) {
      if (text.charCodeAt(at) < ASCII_END) continue;
      const codePoint = text.codePointAt(at) as number;
      if (!this.face.advances.has(codePoint) && this.fallback.advances.get(codePoint)) return true;
    }
    return false;
  }

  measure(text: string, start = 0, end = text.length): number {
    let width = 0;
    let previous = 0;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      let advance: number;
      if (code < ASCII_END && !this.smallCaps) advance = this.face.asciiAdvances[code] as number;
      else {
        const codePoint = text.codePointAt(at) as number;
        if (codePoint > 0xffff) at++;
        advance = this.advanceOf(codePoint);
      }
      if (advance > 0) width += advance * this.scale + this.letterSpacing + this.kerning(previous, code);
      previous = code;
    }
    return width;
  }

  private get fallback(): Face {
    return faceOf(FALLBACK_FAMILY, this.bold, false);
  }

  private advanceOf(codePoint: number): number {
    const character = String.fromCodePoint(codePoint);
    if (ZERO_WIDTH.test(character)) return 0;
    const capital = this.smallCaps ? (character.toUpperCase().codePointAt(0) as number) : codePoint;
    const advance = this.face.advances.get(capital) ?? this.fallback.advances.get(capital);
    return (advance ?? this.face.data.missingWidth) * (capital === codePoint ? 1 : SMALL_CAPS_SCALE);
  }
}

/** Chromium keeps a font's size in hundredths of a pixel, and FreeType then in sixty-fourths. */
const scaleOf = (size: number): number =>
  Math.floor((Math.floor(Math.fround(Math.fround(size) * 100)) / 100) * 64) / 64 / UNITS_PER_EM;

function familyOf({ fontFamily }: Pick<ComputedStyle, 'fontFamily'>): string {
  for (const name of fontFamily) {
    const family = FAMILY_BY_NAME.get(name.toLowerCase());
    if (family) return family;
  }
  return DEFAULT_FAMILY;
}

export const fallbackFontOf = (style: ComputedStyle): Font => new Font(style, FALLBACK_FAMILY);

/** The font-relative units of CSS, in pixels. `lineHeight` is that of `line-height: normal`. */
export function fontUnits(style: Pick<ComputedStyle, 'fontFamily' | 'fontSize' | 'fontWeight' | 'fontStyle'>) {
  const face = faceOf(familyOf(style), style.fontWeight >= MIN_BOLD_WEIGHT, style.fontStyle !== 'normal');
  const { ascent, descent, lineGap } = face.data;
  const scale = scaleOf(style.fontSize);
  return {
    ex: face.xHeightAt(scale),
    ch: (face.asciiAdvances['0'.charCodeAt(0)] as number) * scale,
    lineHeight: Math.round(ascent * scale) + Math.round(descent * scale) + Math.round(lineGap * scale),
  };
}
