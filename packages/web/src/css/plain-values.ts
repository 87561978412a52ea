// The values that nearly every page has are told valid or not here, which spares most processes loading css-tree.
import { functionIn, splitOutside, wordsOutside } from './scan.js';
import { toRgb } from './values/colors.js';
import { ANY_UNITS, readAmount, readFraction, readLength } from './values/numbers.js';

/** Undefined leaves it to css-tree. */
type Verdict = (value: string) => boolean | undefined;

const oneOf = (list: string): Verdict => {
  const keywords = new Set(list.split(' '));
  return (value) => keywords.has(value) || undefined;
};

/** A longhand that takes just one word, or one in each layer. Taking a shorthand apart asks it about runs of them. */
const single =
  (verdict: Verdict): Verdict =>
  (value) => {
    const verdicts = splitOutside(value, ',').map((layer) => wordsOutside(layer).length === 1 && verdict(layer));
    return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
  };

const only = (list: string): Verdict => {
  const isListed = oneOf(list);
  return single((value) => isListed(value) === true);
};

const isName = (value: string) => /^-?[a-z_][\w-]*$/.test(value);
const isMath = (value: string) => value.includes('(') && /^(?:calc|min|max|clamp)\(/.test(value);

/** css-tree does not know colours that are made from another. */
const color: Verdict = (value) => {
  if (toRgb(value) || value === 'currentcolor' || /^[a-z]+\(\s*from\s[^\n]*\)$/.test(value)) return true;
  return wordsOutside(value).length > 1 || /^[\d#.]|^(?:auto|none)$/.test(value) ? false : undefined;
};

const time = (least: number): Verdict =>
  single(
    (value) =>
      (readAmount(value, 'ms', ANY_UNITS) ?? Number.NaN) >= least ||
      (value === 'auto' || isMath(value) ? undefined : false),
  );

const transform: Verdict = (value) =>
  wordsOutside(value).every((word) => {
    const { name = '', args = [] } = functionIn(word) ?? {};
    if (args.length > (name === 'translate' || name === 'scale' ? 2 : 1)) return false;
    if (/^translate[xy]?$/.test(name)) return args.every((length) => readLength(length, ANY_UNITS) !== undefined);
    if (/^scale[xy]?$/.test(name)) return args.every((factor) => readFraction(factor, ANY_UNITS) !== undefined);
    return name === 'rotate' && readAmount(args[0] ?? '', 'deg', ANY_UNITS) !== undefined;
  }) || undefined;

const POSITIONS = 'center start end flex-start flex-end stretch normal';
const content = oneOf(`${POSITIONS} space-between space-around space-evenly`);
const items = oneOf(`${POSITIONS} baseline`);
const easing = oneOf('ease linear ease-in ease-out ease-in-out step-start step-end');

const VERDICTS = new Map<string, Verdict>(
  Object.entries<Verdict>({
    'justify-content': content,
    'align-content': content,
    'justify-items': items,
    'justify-self': items,
    'align-items': items,
    'align-self': items,
    appearance: oneOf('auto button textfield menulist base-select'),
    'pointer-events': oneOf('none all'),
    'text-overflow': oneOf('ellipsis'),
    'font-stretch': single((value) => (/^\d+$|^(?:bold|italic)/.test(value) ? false : undefined)),
    'list-style-type': (value) => (isName(value) && value !== 'default') || undefined,
    'list-style-image': single((value) => (isName(value) ? value === 'none' : undefined)),
    'accent-color': (value) => value === 'auto' || color(value),
    'caret-color': (value) => value === 'auto' || color(value),
    'scrollbar-color': () => undefined,
    transform,
    'transition-property': single((value) => (isName(value) && value !== 'none') || undefined),
    'transition-duration': time(0),
    'transition-delay': time(Number.NEGATIVE_INFINITY),
    'transition-timing-function': single((value) => easing(value) ?? (value.includes('(') ? undefined : false)),
    'transition-behavior': only('normal allow-discrete'),
  }),
);

export const plainVerdict = (longhand: string, value: string): boolean | undefined =>
  (VERDICTS.get(longhand) ?? (longhand.endsWith('color') ? color : undefined))?.(value.toLowerCase());
