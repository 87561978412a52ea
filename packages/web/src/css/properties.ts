// The properties that Chromium has. properties.json comes from scripts/css-properties.mjs.
import { fitsGrammar } from './grammar.js';
import { plainVerdict } from './plain-values.js';
import table from './properties.json';
import { OTHER_TYPES, VALUE_TYPES } from './value-types.js';
import { ANY_UNITS } from './values/numbers.js';
import type { ValueType } from './values/types.js';
import type { Writing } from './values/write.js';

export interface Longhand {
  /** Its place among the longhands. */
  readonly id: number;
  readonly name: string;
  readonly inherited: boolean;
  readonly initial: string;
  readonly type: ValueType | undefined;
}

/** The table has computed values, which for these are not the initial ones. */
const INITIAL = new Map([
  ...['top', 'right', 'bottom', 'left'].map((side) => [`border-${side}-width`, 'medium'] as const),
  ['font-size', 'medium'],
  ['min-width', 'auto'],
  ['min-height', 'auto'],
]);

/** `margin-top` for `marginTop`, and `-webkit-box-orient` for `webkitBoxOrient`. */
export const dashed = (member: string): string => member.replace(/^webkit|[A-Z]/g, '-$&').toLowerCase();

const TYPES = new Map<string, ValueType>([
  ...Object.entries(VALUE_TYPES).map(([member, type]) => [dashed(member), type as ValueType] as const),
  ...Object.entries(OTHER_TYPES),
]);

export const LONGHANDS = new Map<string, Longhand>();
for (const initials of [table.inherited, table.reset])
  for (const [name, initial] of Object.entries(initials))
    LONGHANDS.set(name, {
      id: LONGHANDS.size,
      name,
      inherited: initials === table.inherited,
      initial: INITIAL.get(name) ?? initial,
      type: TYPES.get(name),
    });

const ALIASES = new Map(Object.entries(table.aliases));
const SHORTHANDS = new Map(Object.entries(table.shorthands).map(([name, parts]) => [name, parts.split(' ')]));
SHORTHANDS.set(
  'all',
  [...LONGHANDS.keys()].filter(
    (name) => name !== 'direction' && name !== 'unicode-bidi' && physical(name, false) === name,
  ),
);

export const propertyNames = (): string[] => [...LONGHANDS.keys(), ...SHORTHANDS.keys(), ...ALIASES.keys()];

export const isCustom = (property: string): boolean => property.startsWith('--');

/** A property's own name, from any case or alias. Undefined for one that Chromium does not have. */
export function propertyNamed(written: string): string | undefined {
  if (isCustom(written)) return written;
  const name = written.toLowerCase();
  return LONGHANDS.has(name) || SHORTHANDS.has(name) ? name : ALIASES.get(name);
}

export const isShorthand = (property: string): boolean => SHORTHANDS.has(property);

/** The longhands that a property sets. A longhand sets itself. */
export const longhandsOf = (property: string): readonly string[] => SHORTHANDS.get(property) ?? [property];

/** The physical longhand that a logical one stands for, in horizontal text. Any other stays as it is. */
export function physical(longhand: string, isRtl: boolean): string {
  if (!/inline|block|-(?:start|end)-radius/.test(longhand)) return longhand;
  const [start, end] = isRtl ? ['right', 'left'] : ['left', 'right'];
  return longhand
    .replace(/(start|end)-(start|end)/, (_, block, inline) => `block-${block}-inline-${inline}`)
    .replace('inline-start', start)
    .replace('inline-end', end)
    .replace('block-start', 'top')
    .replace('block-end', 'bottom')
    .replace('inline-size', 'width')
    .replace('block-size', 'height')
    .replace(/-inline$/, '-x')
    .replace(/-block$/, '-y')
    .replace(/^inset-/, '');
}

/** css-tree also knows the values of other browsers. */
const FOREIGN_VALUE = /(?:^|[\s,(])-(?:moz|ms|o|khtml|apple)-|^progid:/i;
/** Valid, though a style has no typed value for them. */
export const UNMODELLED = /\b(?:anchor|anchor-size|calc-size)\(/i;

/** Whether Chromium takes this value, which has no `var()`, for a longhand. */
export function accepts(longhand: string, value: string): boolean {
  const name = physical(longhand, false);
  const type = LONGHANDS.get(name)?.type;
  if (value === '') return false;
  if (type && !type.trusting) return type.read(value, ANY_UNITS) !== undefined || UNMODELLED.test(value);
  if (value === LONGHANDS.get(name)?.initial) return true;
  const isWellFormed = plainVerdict(name, value) ?? (!FOREIGN_VALUE.test(value) && fitsGrammar(name, value));
  return isWellFormed && (!type || type.read(value, ANY_UNITS) !== undefined);
}

const HAS_NAMES =
  /^(?:font(?:-family)?|animation(?:-name)?|content|grid.*|counter-.*|container.*|.*-name|will-change)$/;
const ZERO_IS_NUMBER =
  /opacity|^(?:z-index|order|flex|flex-grow|flex-shrink|line-height|font|scale|zoom|tab-size|aspect-ratio|counter-.*|animation.*|border-image.*|stroke-.*)$/;

/** How the words of a property's value are written. */
export const writingOf = (property: string): Writing => ({
  hasNames: HAS_NAMES.test(property),
  zeroIsLength: !ZERO_IS_NUMBER.test(property),
});
