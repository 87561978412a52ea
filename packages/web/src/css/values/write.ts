// Any value in the form that Chromium gives it back, word by word.
import { findOutside, splitOutside, unescapeCss, wordsOutside } from '../scan.js';
import { toRgb } from './colors.js';
import { NUMBER, readQuantity, type Units, writeLength, writeNumber } from './numbers.js';

const TOKEN = String.raw`url\(\s*([^"'\s)]*)\s*\)|"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|(${NUMBER})([a-z]+|%)?|[#\w\u0080-\uffff-]+\(?|\s*[,/]\s*|\s*\)|\s+|.`;
const MATH = /^(?:-webkit-calc|calc|min|max|clamp|round|mod|rem|abs)\($/i;
const COLOR_FUNCTION = /^(?:rgb|hsl)a?\($/i;
const DEEPEST_FUNCTION = 32;

export const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\a ')}"`;

export interface Writing {
  /** Whether a bare `0` is a length. */
  zeroIsLength: boolean;
  /** Whether its words are the page's own names, which keep their case and are no colours. */
  hasNames: boolean;
  /** Present for a computed value, whose lengths are pixels and whose colours are numbers. */
  computed?: { units: Units; currentColor(): string };
}

function writeComputed(text: string, units: Units): string | undefined {
  const quantity = readQuantity(text, units);
  if (!quantity) return undefined;
  const { unit, value, percent, of } = quantity;
  if (percent !== undefined || of) return writeLength({ px: value, percent: percent ?? 0, of });
  return unit === 'ms' ? `${writeNumber(value / 1000)}s` : writeNumber(value) + unit;
}

function writeWord(word: string, { hasNames, computed }: Writing): string {
  if (hasNames || word.startsWith('--')) return word;
  const lower = word.toLowerCase();
  if (computed && lower === 'currentcolor') return computed.currentColor();
  return (computed || word.startsWith('#') ? toRgb(word) : undefined) ?? lower;
}

function writeFunction(name: string, inside: string, writing: Writing, depth: number): string {
  const whole = `${name}${inside})`;
  const { computed } = writing;
  const isMath = MATH.test(name);
  const short = COLOR_FUNCTION.test(name) ? toRgb(whole) : isMath && computed && writeComputed(whole, computed.units);
  if (short || depth > DEEPEST_FUNCTION) return short || whole;
  if (/^ok(?:lab|lch)\($/i.test(name) && /^\s*[\d.]+%/.test(inside))
    return writeFunction(
      name,
      inside.replace(/[\d.]+%/, (share) => `${Number.parseFloat(share) / 100}`),
      writing,
      depth,
    );
  const zeroIsLength = /^(?:translate|rect|inset|blur|minmax|drop-shadow)/i.test(name);
  const args = writeValue(inside, { ...writing, zeroIsLength }, depth + 1);
  return `${name}${/^(?:rotate[xyz]?|skew[xy]?)\($/i.test(name) && args === '0' ? '0deg' : args})`;
}

export function writeValue(value: string, writing: Writing, depth = 0): string {
  const text = value.trim();
  const tokens = new RegExp(TOKEN, 'giys');
  let written = '';
  for (let found = tokens.exec(text); found; found = tokens.exec(text)) {
    const [token, url, double, single, number, unit = ''] = found;
    if (url !== undefined) written += `url(${quote(unescapeCss(url))})`;
    else if (double !== undefined || single !== undefined) written += quote(unescapeCss(double ?? single ?? ''));
    else if (number !== undefined) {
      const full =
        writeNumber(Number(number)) + (unit.toLowerCase() || (writing.zeroIsLength && !Number(number) ? 'px' : ''));
      written += (writing.computed && writeComputed(full, writing.computed.units)) || full;
    } else if (token.endsWith('(')) {
      const end = findOutside(text, ')', tokens.lastIndex);
      written += writeFunction(token, text.slice(tokens.lastIndex, end), writing, depth);
      if (/[a-z]/i.test(text.charAt(end + 1))) written += ' ';
      tokens.lastIndex = Math.min(end + 1, text.length);
    } else if (token.includes(',')) written += ', ';
    else if (token.includes('/')) written += ' / ';
    else written += token.trim() ? writeWord(token, writing) : ' ';
  }
  return written;
}

/** Each shadow with its colour first and every length. */
export function writeShadows(text: string, property: string, currentColor: string): string {
  const shadows = splitOutside(text, ',').map((shadow) => {
    const words = wordsOutside(shadow);
    const lengths = words.filter((word) => word.endsWith('px'));
    const color = words.find((word) => word.includes('(')) ?? currentColor;
    const all = [...lengths, '0px', '0px'].slice(0, property === 'box-shadow' ? 4 : 3);
    return [color, ...all, ...words.filter((word) => word === 'inset')].join(' ');
  });
  return shadows.join(', ');
}
