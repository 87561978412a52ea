// Media queries and `@supports`, as desktop Chromium answers them.
import { compileList } from '../selectors/compile.js';
import { parseSelectors } from '../selectors/syntax.js';
import { findOutside, splitOutside, wordsOutside } from './scan.js';

export interface Viewport {
  width: number;
  height: number;
}

/** Undefined is CSS's "unknown", which stays unknown under `not` and counts as false in the end. */
type Verdict = boolean | undefined;

const DEEPEST_CONDITION = 32;

const KEYWORD_FEATURES = new Map(
  Object.entries({
    hover: 'hover',
    'any-hover': 'hover',
    pointer: 'fine',
    'any-pointer': 'fine',
    scripting: 'enabled',
    update: 'fast',
    'prefers-color-scheme': 'light',
    'prefers-reduced-motion': 'no-preference',
    'prefers-contrast': 'no-preference',
    'prefers-reduced-transparency': 'no-preference',
    'forced-colors': 'none',
    'display-mode': 'browser',
    'color-gamut': 'srgb',
    'dynamic-range': 'standard',
    'overflow-block': 'scroll',
    'overflow-inline': 'scroll',
  }),
);

const UNITS = new Map(
  Object.entries({
    '': 1,
    px: 1,
    em: 16,
    rem: 16,
    ex: 8,
    ch: 8,
    pt: 4 / 3,
    pc: 16,
    in: 96,
    cm: 96 / 2.54,
    mm: 9.6 / 2.54,
    dppx: 1,
    x: 1,
    dpi: 1 / 96,
    dpcm: 2.54 / 96,
  }),
);

/** What pages test for to single out other browsers. */
const FOREIGN =
  /-(?:moz|ms|o|apple)-|-webkit-(?:touch-callout|overflow-scrolling|backdrop-filter|hyphens|named-image|marquee|nbsp-mode)|hanging-punctuation|margin-trim/;

/** A length, ratio or resolution, or a sum of them in `calc()`. */
function quantity(text: string): number {
  const terms = text
    .replace(/calc|[()]/g, '')
    .trim()
    .replace(/\s+([+-])\s+/g, '|$1')
    .split('|');
  return terms.reduce((sum, term) => {
    const [, number, unit = '', operator, operand = '1'] =
      /^([+-]?[\d.]+)([a-z]*)(?:\s*([/*])\s*([\d.]+))?$/.exec(term) ?? [];
    const value = Number(number) * (UNITS.get(unit) ?? Number.NaN);
    return sum + (operator === '*' ? value * Number(operand) : value / Number(operand));
  }, 0);
}

function measure(feature: string, { width, height }: Viewport): number {
  const name = feature.replace('device-', '');
  if (name === 'width' || name === 'inline-size') return width;
  if (name === 'height' || name === 'block-size') return height;
  if (name === 'aspect-ratio') return width / height;
  if (name === 'resolution' || name === '-webkit-pixel-ratio' || name === '-webkit-transform-3d') return 1;
  if (name === 'color') return 8;
  return name === 'monochrome' || name === 'grid' || name === 'color-index' ? 0 : Number.NaN;
}

function compare(left: number, operator: string, right: number): Verdict {
  if (Number.isNaN(left) || Number.isNaN(right)) return undefined;
  return operator.includes(left === right ? '=' : left < right ? '<' : '>');
}

const all = (verdicts: Verdict[]): Verdict =>
  verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
const not = (verdict: Verdict): Verdict => (verdict === undefined ? undefined : !verdict);

function mediaFeature(text: string, viewport: Viewport): Verdict {
  const range = text.split(/([<>]=?|=)/).map((part) => part.trim());
  if (range.length > 1) {
    const side = (at: number) =>
      /^(?!calc)[a-z]/.test(range[at] ?? '') ? measure(range[at] ?? '', viewport) : quantity(range[at] ?? '');
    return all(range.flatMap((operator, at) => (at % 2 ? [compare(side(at - 1), operator, side(at + 1))] : [])));
  }
  const [name = '', value] = text.split(':').map((part) => part.trim());
  const orientation = viewport.width > viewport.height ? 'landscape' : 'portrait';
  const keyword = name === 'orientation' ? orientation : KEYWORD_FEATURES.get(name);
  if (keyword) return value ? value === keyword : keyword !== 'none' && keyword !== 'no-preference';
  const actual = measure(name.replace(/m(?:in|ax)-/, ''), viewport);
  if (value === undefined) return compare(actual, '>', 0);
  return compare(actual, name.includes('min-') ? '>=' : name.includes('max-') ? '<=' : '=', quantity(value));
}

/** Works through `not`, `and`, `or` and brackets, and gives each word or innermost bracket to `test`. */
function evaluate(condition: string, test: (term: string) => Verdict, depth = 0): Verdict {
  if (depth > DEEPEST_CONDITION) return undefined;
  const words = wordsOutside(condition.replace(/\)(?=and|or)/g, ') '));
  const first = words[0] === 'not' || words[0] === 'only' ? words.shift() : undefined;
  if (words.length % 2 === 0 || words.some((word, at) => at % 2 && word !== 'and' && word !== 'or')) return undefined;
  const verdicts = words
    .filter((_word, at) => at % 2 === 0)
    .map((term) =>
      /^\(\s*(?:\(|not\s|selector\()/.test(term) ? evaluate(term.slice(1, -1), test, depth + 1) : test(term),
    );
  const verdict = words[1] === 'or' ? not(all(verdicts.map(not))) : all(verdicts);
  return first === 'not' ? not(verdict) : verdict;
}

export function matchesMedia(queries: string, viewport: Viewport): boolean {
  const test = (term: string) =>
    term.startsWith('(') ? mediaFeature(term.slice(1, -1), viewport) : term === 'all' || term === 'screen';
  return queries.trim() === '' || splitOutside(queries.toLowerCase(), ',').some((query) => evaluate(query, test));
}

function isValidSelector(selector: string): boolean {
  try {
    return Boolean(compileList(parseSelectors(selector)));
  } catch {
    return false;
  }
}

/** Takes every declaration to be supported, unless it is known to belong to another browser. */
export function isSupported(condition: string): boolean {
  const test = (term: string) => {
    if (FOREIGN.test(term)) return false;
    if (term.startsWith('selector(')) return isValidSelector(term.slice('selector('.length, -1));
    return !term.startsWith('(') || findOutside(term, ':', 1) < term.length;
  };
  return evaluate(condition.toLowerCase(), test) === true;
}
