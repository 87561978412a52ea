// Media queries, container queries and `@supports`, as desktop Chromium answers them.
import { compileList } from '../read/selectors/compile.js';
import { parseSelectors } from '../read/selectors/syntax.js';
import { isValid, parseDeclaration } from './declarations.js';
import { splitOutside, wordsOutside } from './scan.js';
import { initialUnits, readQuantity, type Viewport } from './values/numbers.js';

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

/** A length, resolution, number or ratio. */
function quantity(text: string, viewport: Viewport): number {
  const [value = Number.NaN, divisor = 1] = splitOutside(text, '/').map(
    (part) => readQuantity(part, initialUnits(viewport))?.value ?? Number.NaN,
  );
  return value / divisor;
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
    const side = (at: number) => (/^[a-z-]+$/.test(range[at] ?? '') ? measure : quantity)(range[at] ?? '', viewport);
    return all(range.flatMap((operator, at) => (at % 2 ? [compare(side(at - 1), operator, side(at + 1))] : [])));
  }
  const [name = '', value] = text.split(':').map((part) => part.trim());
  const orientation = viewport.width > viewport.height ? 'landscape' : 'portrait';
  const keyword = name === 'orientation' ? orientation : KEYWORD_FEATURES.get(name);
  if (keyword) return value ? value === keyword : keyword !== 'none' && keyword !== 'no-preference';
  const actual = measure(name.replace(/m(?:in|ax)-/, ''), viewport);
  if (value === undefined) return compare(actual, '>', 0);
  return compare(actual, name.includes('min-') ? '>=' : name.includes('max-') ? '<=' : '=', quantity(value, viewport));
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
      /^\(\s*(?:\(|not\s|selector\(|style\()/.test(term) ? evaluate(term.slice(1, -1), test, depth + 1) : test(term),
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

export function isSupported(condition: string): boolean {
  const test = (term: string) => {
    if (term.startsWith('selector(')) return isValidSelector(term.slice('selector('.length, -1));
    if (!term.startsWith('(')) return /^font-(?:tech|format)\(/.test(term);
    const declaration = parseDeclaration(term.slice(1, -1));
    return declaration !== undefined && isValid(declaration.property, declaration.value);
  };
  return evaluate(condition.toLowerCase(), test) === true;
}

/** Tests a container query, without its name, on a container of this size with these custom properties. */
export function matchesContainer(query: string, size: Viewport, variable: (name: string) => string): boolean {
  const test = (term: string) => {
    if (term.startsWith('(')) return mediaFeature(term.slice(1, -1).toLowerCase(), size);
    const [, name, value] = /^style\(\s*(--[^\s:)]+)\s*(?::(.*))?\)$/s.exec(term) ?? [];
    if (name === undefined) return undefined;
    return value === undefined ? variable(name) !== '' : variable(name) === value.trim();
  };
  return evaluate(query, test) === true;
}
