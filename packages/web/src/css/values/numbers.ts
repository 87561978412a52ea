// Numbers with units, and the math functions.
import type { Length } from '../style.js';

/** How many pixels a relative unit such as `em` or `vw` is. Undefined for a unit that CSS does not have. */
export type Units = (unit: string) => number | undefined;

/** A value in the canonical unit of its kind. A percentage counts as a length. */
export interface Quantity {
  unit: '' | 'px' | 'deg' | 'ms' | 'dppx' | 'fr';
  value: number;
  percent?: number;
  /** Stands in for `value` and `percent` where it is no plain sum of them. */
  of?: (basis: number) => number;
}

const ABSOLUTE_UNITS = new Map<string, [Quantity['unit'], number]>([
  ['', ['', 1]],
  ['px', ['px', 1]],
  ['pt', ['px', 4 / 3]],
  ['pc', ['px', 16]],
  ['in', ['px', 96]],
  ['cm', ['px', 96 / 2.54]],
  ['mm', ['px', 96 / 25.4]],
  ['q', ['px', 96 / 101.6]],
  ['deg', ['deg', 1]],
  ['rad', ['deg', 180 / Math.PI]],
  ['grad', ['deg', 0.9]],
  ['turn', ['deg', 360]],
  ['ms', ['ms', 1]],
  ['s', ['ms', 1000]],
  ['dppx', ['dppx', 1]],
  ['x', ['dppx', 1]],
  ['dpi', ['dppx', 1 / 96]],
  ['dpcm', ['dppx', 2.54 / 96]],
  ['fr', ['fr', 1]],
]);

const CONSTANTS = new Map(Object.entries({ pi: Math.PI, e: Math.E, infinity: Infinity, '-infinity': -Infinity }));
const ROUNDING = new Map(
  Object.entries({ nearest: Math.round, up: Math.ceil, down: Math.floor, 'to-zero': Math.trunc }),
);

type Operation = (...operands: number[]) => number;
const RADIAN = Math.PI / 180;

/** Each with the unit of its result, where that is not the unit of its operands. */
const FUNCTIONS = new Map<string, [Operation, Quantity['unit']?]>([
  ['min', [Math.min]],
  ['max', [Math.max]],
  ['clamp', [(least, value, most) => Math.max(least, Math.min(value, most))]],
  ['abs', [Math.abs]],
  ['hypot', [Math.hypot]],
  ['mod', [(value, step) => value - step * Math.floor(value / step)]],
  ['rem', [(value, step) => value % step]],
  ['sign', [Math.sign, '']],
  ['pow', [Math.pow, '']],
  ['sqrt', [Math.sqrt, '']],
  ['exp', [Math.exp, '']],
  ['log', [(value, base = Math.E) => Math.log(value) / Math.log(base), '']],
  ['atan2', [(y, x) => Math.atan2(y, x) / RADIAN, 'deg']],
]);
const TRIGONOMETRY = new Map(Object.entries({ sin: Math.sin, cos: Math.cos, tan: Math.tan }));

export const NUMBER = String.raw`[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?`;
const DIMENSION = new RegExp(`^(${NUMBER})([a-z]*|%)$`);
/** `+` and `-` are operators only between spaces. */
const MATH_TOKEN = new RegExp(String.raw`\s[+-](?=\s)|${NUMBER}(?:[a-z]+|%)?|[a-z-][a-z\d-]*\(?|\S`, 'g');
const DEEPEST_MATH = 100;
/** Chromium's largest length. */
const LARGEST = 2 ** 25 - 1;

const hasPercent = ({ percent, of }: Quantity) => percent !== undefined || of !== undefined;
const at = ({ value, percent = 0, of }: Quantity, basis: number) => (of ? of(basis) : value + (percent * basis) / 100);

function dimension(text: string, units: Units): Quantity | undefined {
  const [, digits, name] = DIMENSION.exec(text) ?? [];
  if (name === undefined) return undefined;
  if (name === '%') return { unit: 'px', value: 0, percent: Number(digits) };
  const [unit, size] = ABSOLUTE_UNITS.get(name) ?? ['px', units(name)];
  return size === undefined ? undefined : { unit, value: Number(digits) * size };
}

function apply(operation: Operation, operands: Quantity[], unit?: Quantity['unit']): Quantity | undefined {
  const [first] = operands;
  if (!first || operands.some((operand) => operand.unit !== first.unit)) return undefined;
  const of = (basis: number) => operation(...operands.map((operand) => at(operand, basis)));
  return operands.some(hasPercent) ? { unit: first.unit, value: 0, of } : { unit: unit ?? first.unit, value: of(0) };
}

function scaled(quantity: Quantity, factor: number): Quantity {
  const { unit, value, percent, of } = quantity;
  if (of) return { unit, value: 0, of: (basis) => of(basis) * factor };
  return { unit, value: value && value * factor, percent: percent && percent * factor };
}

function sum(left: Quantity, right: Quantity): Quantity | undefined {
  if (left.of || right.of || left.unit !== right.unit) return apply((a, b) => a + b, [left, right]);
  const percent = hasPercent(left) || hasPercent(right) ? (left.percent ?? 0) + (right.percent ?? 0) : undefined;
  return { unit: left.unit, value: left.value + right.value, percent };
}

function product(left: Quantity, operator: string, right: Quantity): Quantity | undefined {
  if (right.unit === '') return scaled(left, operator === '*' ? right.value : 1 / right.value);
  if (operator === '/') return apply((a, b) => a / b, [left, right], '');
  return left.unit === '' ? scaled(right, left.value) : undefined;
}

class MathParser {
  private readonly tokens: string[];
  private readonly units: Units;
  private at = 0;

  constructor(text: string, units: Units) {
    this.tokens = (text.match(MATH_TOKEN) ?? []).map((token) => (/^\s/.test(token) ? `${token.trim()} ` : token));
    this.units = units;
  }

  whole(): Quantity | undefined {
    const result = this.tokens[0] === '(' ? undefined : this.term(0);
    return this.at >= this.tokens.length ? result : undefined;
  }

  private take(...wanted: string[]): string | undefined {
    return wanted.includes(this.tokens[this.at] ?? '') ? this.tokens[this.at++] : undefined;
  }

  private sum(depth: number): Quantity | undefined {
    let left = this.product(depth);
    for (let operator = this.take('+ ', '- '); left && operator; operator = this.take('+ ', '- ')) {
      const right = this.product(depth);
      left = right && sum(left, operator === '+ ' ? right : scaled(right, -1));
    }
    return left;
  }

  private product(depth: number): Quantity | undefined {
    let left = this.term(depth);
    for (let operator = this.take('*', '/'); left && operator; operator = this.take('*', '/')) {
      const right = this.term(depth);
      left = right && product(left, operator, right);
    }
    return left;
  }

  private term(depth: number): Quantity | undefined {
    const token = this.tokens[this.at++] ?? '';
    const constant = depth > 0 ? CONSTANTS.get(token) : undefined;
    if (constant !== undefined) return { unit: '', value: constant };
    if (!token.endsWith('(')) return dimension(token, this.units);
    if (depth > DEEPEST_MATH) return undefined;
    const name = token.slice(0, -1);
    const strategy = name === 'round' ? this.take(...ROUNDING.keys()) : undefined;
    if (strategy) this.take(',');
    const operands: Quantity[] = [];
    do {
      const operand = this.sum(depth + 1);
      if (!operand) return undefined;
      operands.push(operand);
    } while (this.take(','));
    // The end of a value closes what is open.
    return this.take(')') || this.at >= this.tokens.length ? call(name, operands, strategy) : undefined;
  }
}

function call(name: string, operands: Quantity[], strategy = 'nearest'): Quantity | undefined {
  if (name === '' || name === 'calc' || name === '-webkit-calc') return operands.length === 1 ? operands[0] : undefined;
  const round = name === 'round' && ROUNDING.get(strategy);
  if (round) return apply((value, step = 1) => round(value / step) * step, operands);
  const ratio = TRIGONOMETRY.get(name);
  if (ratio) return apply((angle) => ratio(operands[0]?.unit === 'deg' ? angle * RADIAN : angle), operands, '');
  const [operation, unit] = FUNCTIONS.get(name) ?? [];
  return operation && operands.length >= (name === 'clamp' ? 3 : 1) ? apply(operation, operands, unit) : undefined;
}

export function readQuantity(text: string, units: Units): Quantity | undefined {
  const lower = text.toLowerCase();
  const quantity = lower.includes('(') ? new MathParser(lower, units).whole() : dimension(lower, units);
  if (quantity) quantity.value = Math.max(-LARGEST, Math.min(quantity.value || 0, LARGEST));
  return quantity;
}

/** A quantity of one kind, with no percentage. Lengths and angles may be a bare zero. */
export function readAmount(text: string, unit: Quantity['unit'], units: Units): number | undefined {
  const quantity = readQuantity(text, units);
  if (quantity?.unit === unit) return hasPercent(quantity) ? undefined : quantity.value;
  return quantity && Number(text) === 0 && (unit === 'px' || unit === 'deg') ? 0 : undefined;
}

/** A number, or a percentage of `whole`. */
export function readFraction(text: string, units: Units, whole = 1): number | undefined {
  const quantity = readQuantity(text, units);
  return quantity && (quantity.unit === '' || hasPercent(quantity)) ? at(quantity, whole) : undefined;
}

export function readLength(text: string, units: Units): Length | undefined {
  const quantity = readQuantity(text, units);
  if (quantity?.unit !== 'px') return quantity && Number(text) === 0 ? 0 : undefined;
  const { value, percent = 0, of } = quantity;
  if (of) return { px: 0, percent: 0, of };
  return hasPercent(quantity) ? { px: value, percent } : value;
}

/** A negative literal is invalid, and a negative result of math is zero. */
export function readPositiveLength(text: string, units: Units): Length | undefined {
  const length = readLength(text, units);
  if (length === undefined || (text.startsWith('-') && Number.parseFloat(text) < 0)) return undefined;
  if (typeof length === 'number') return Math.max(length, 0);
  if (!length.of && length.px >= 0 && length.percent >= 0) return length;
  return { ...length, of: (basis) => Math.max(at({ ...length, unit: 'px', value: length.px }, basis), 0) };
}

/** Chromium writes six significant digits. */
export const writeNumber = (value: number): string => `${Number(value.toPrecision(6))}`;

export const writePixels = (value: number): string => `${writeNumber(value)}px`;

/** Undefined for a `min()` or the like over percentages. */
export function writeLength(length: Length): string | undefined {
  if (typeof length === 'number') return writePixels(length);
  const { px, percent, of } = length;
  if (px === 0) return of && percent === 0 ? undefined : `${writeNumber(percent)}%`;
  return `calc(${writeNumber(percent)}% ${px < 0 ? '-' : '+'} ${writePixels(Math.abs(px))})`;
}

const FONT_UNITS = new Map(Object.entries({ em: 1, ex: 0.459, ch: 0.5, cap: 0.655, ic: 1, lh: 1.125 }));
const VIEWPORT_UNIT = /^(?:[sld]?v|cq)(w|h|i|b|min|max)$/;

export interface Viewport {
  width: number;
  height: number;
}

/** A hundredth of the box, for `vw`, `cqh` and their like. */
export function viewportUnit(unit: string, { width, height }: Viewport): number | undefined {
  const axis = VIEWPORT_UNIT.exec(unit)?.[1];
  if (axis === 'min' || axis === 'max') return Math[axis](width, height) / 100;
  return axis === undefined ? undefined : (axis === 'w' || axis === 'i' ? width : height) / 100;
}

/** The size of `em`, `ex` and their like as a share of the font size, in the default font. */
export const fontUnit = (unit: string): number | undefined => FONT_UNITS.get(unit);

export const DEFAULT_FONT_SIZE = 16;

/** The units where no element has a say, as in a media query. */
export const initialUnits =
  (viewport: Viewport): Units =>
  (unit) => {
    const share = fontUnit(unit.replace(/^r/, ''));
    return share === undefined ? viewportUnit(unit, viewport) : share * DEFAULT_FONT_SIZE;
  };

/** For telling whether a value is valid, when its size does not matter. */
export const ANY_UNITS: Units = initialUnits({ width: 100, height: 100 });
