// From a shorthand's value to those of its longhands.
import { fitsGrammar } from './grammar.js';
import { accepts, LONGHANDS, longhandsOf } from './properties.js';
import { splitOutside, wordsOutside } from './scan.js';
import { splitGrid, splitTemplate } from './values/grid.js';
import { ANY_UNITS, readAmount } from './values/numbers.js';
import { splitPosition } from './values/transforms.js';

/** A value for each longhand in its order, and undefined for one that is left to its initial value. */
type Parts = (string | undefined)[];
type Split = (value: string, longhands: readonly string[]) => Parts | undefined;

const LONGEST_PART = 4;
export const initialOf = (longhand: string) => LONGHANDS.get(longhand)?.initial ?? '';

/** Words, of which a function needs no space after it, with each slash as one. */
const wordsOf = (value: string): string[] =>
  splitOutside(value, '/').flatMap((part, at) => [
    ...(at > 0 ? ['/'] : []),
    ...wordsOutside(/["']/.test(part) ? part : part.replace(/\)(?=[\w#.])/g, ') ')),
  ]);

/** Gives each run of words to the first free longhand that takes it, as `a || b || c` does. */
function inAnyOrder(words: string[], longhands: readonly string[]): Parts | undefined {
  const parts: Parts = longhands.map(() => undefined);
  for (let from = 0, count = 0; from < words.length; from += count) {
    let taker = -1;
    for (count = Math.min(LONGEST_PART, words.length - from); count > 0; count--) {
      const text = words.slice(from, from + count).join(' ');
      taker = longhands.findIndex((longhand, at) => parts[at] === undefined && accepts(longhand, text));
      if (taker < 0) continue;
      parts[taker] = text;
      break;
    }
    if (taker < 0) return undefined;
  }
  return parts;
}

const anyOrder: Split = (value, longhands) => inAnyOrder(wordsOf(value), longhands);

function fourSides(value: string): string[] | undefined {
  const [top, right = top, bottom = top, left = right, extra] = wordsOf(value);
  return top && right && bottom && left && !extra ? [top, right, bottom, left] : undefined;
}

const pair: Split = (value, [first = '', second = '']) => {
  const words = wordsOf(value);
  if (accepts(first, value)) return [value, accepts(second, value) ? value : 'start'];
  const at = words.length > 2 && accepts(first, words.slice(0, 2).join(' ')) ? 2 : 1;
  return [words.slice(0, at).join(' '), words.slice(at).join(' ')];
};

/** One width, style and colour for several sides. */
const border: Split = (value, longhands) => {
  const aspects = ['width', 'style', 'color'];
  const parts = anyOrder(
    value,
    aspects.map((aspect) => `border-top-${aspect}`),
  );
  const partOf = (longhand: string) => parts?.[aspects.findIndex((aspect) => longhand.endsWith(aspect))];
  return parts && longhands.map((longhand) => (longhand.includes('image') ? undefined : partOf(longhand)));
};

const radius: Split = (value) => {
  const [across, down = across] = splitOutside(value, '/').map(fourSides);
  return down && across?.map((first, at) => (first === down[at] ? first : `${first} ${down[at]}`));
};

const flex: Split = (value) => {
  if (value.toLowerCase() === 'none') return ['0', '0', 'auto'];
  const [factors, bases]: [string[], string[]] = [[], []];
  for (const word of wordsOf(value))
    (factors.length < 2 && readAmount(word, '', ANY_UNITS) !== undefined ? factors : bases).push(word);
  return bases.length > 1 ? undefined : [factors[0] ?? '1', factors[1] ?? '1', bases[0] ?? '0%'];
};

const SYSTEM_FONT = /^(?:caption|icon|menu|message-box|small-caption|status-bar)$/i;

const font: Split = (value, longhands) => {
  const words = wordsOf(SYSTEM_FONT.test(value) ? '16px Arial' : value);
  const at = words.findIndex((word) => accepts('font-size', word));
  const hasHeight = words[at + 1] === '/';
  const leading = ['font-style', 'font-variant-caps', 'font-weight', 'font-stretch'];
  const parts = inAnyOrder(
    words.slice(0, at).filter((word) => word.toLowerCase() !== 'normal'),
    leading,
  );
  if (at < 0 || !parts) return undefined;
  const named = new Map([
    ...leading.map((longhand, index) => [longhand, parts[index]] as const),
    ['font-size', words[at]],
    ['line-height', hasHeight ? words[at + 2] : undefined],
    ['font-family', words.slice(at + (hasHeight ? 3 : 1)).join(' ')],
  ]);
  return longhands.map((longhand) => named.get(longhand));
};

export const WHITE_SPACE = new Map([
  ['normal', 'collapse wrap'],
  ['nowrap', 'collapse nowrap'],
  ['pre', 'preserve nowrap'],
  ['pre-wrap', 'preserve wrap'],
  ['pre-line', 'preserve-breaks wrap'],
  ['break-spaces', 'break-spaces wrap'],
]);

/** A line that is left out repeats the one before it on its axis, if that is a name. */
const gridLines: Split = (value, longhands) => {
  const lines = splitOutside(value, '/');
  for (let at = lines.length; at < longhands.length; at++) {
    const earlier = lines[Math.max(at - 2, 0)] ?? '';
    lines.push(/^-?[a-z_][\w-]*$/i.test(earlier) ? earlier : 'auto');
  }
  return lines.length === longhands.length ? lines : undefined;
};

/** Splits each layer of a list, and joins the parts again by longhand. */
const layered =
  (split: Split): Split =>
  (value, longhands) => {
    const layers = splitOutside(value, ',').map((layer) => (layer ? split(layer, longhands) : undefined));
    if (!layers.every((layer) => layer !== undefined)) return undefined;
    return longhands.map((longhand, at) => {
      if (longhand.endsWith('color') || layers.length === 1 || /timeline|range/.test(longhand))
        return layers.at(-1)?.[at];
      return layers.map((layer) => layer[at] ?? initialOf(longhand)).join(', ');
    });
  };

/** Like `anyOrder`, for a shorthand with a longhand that would take any name, and so must be asked last. */
const namedLast =
  (name: string): Split =>
  (value, longhands) => {
    const order = [...longhands.filter((longhand) => longhand !== name && !/timeline|range/.test(longhand)), name];
    const parts = inAnyOrder(wordsOf(value), order);
    return parts && longhands.map((longhand) => parts[order.indexOf(longhand)]);
  };

/** A layer of `background` or `mask`: its image, position, size and the rest. */
const imageLayer: Split = (value, [image = '', , , size = '', ...others]) => {
  const words = wordsOf(value);
  const slash = words.indexOf('/');
  const sizes =
    slash < 0 ? [] : words.splice(slash, accepts(size, words.slice(slash + 1, slash + 3).join(' ')) ? 3 : 2);
  const order = [image, 'object-position', ...others];
  const [source, position, repeat, ...rest] = inAnyOrder(words, order) ?? [undefined, ''];
  if (position === '') return undefined;
  const [x, y] = position ? splitPosition(position) : [];
  return [source, x, y, sizes.slice(1).join(' ') || undefined, repeat, ...rest];
};

const listStyle: Split = (value, longhands) => {
  const words = wordsOf(value);
  const parts = inAnyOrder(
    words.filter((word) => word.toLowerCase() !== 'none'),
    longhands,
  );
  return parts && [parts[0], parts[1], parts[2] ?? (/\bnone\b/i.test(value) ? 'none' : undefined)];
};

const SPLITS = new Map<string, Split>(
  Object.entries<Split>({
    all: () => undefined,
    animation: layered(namedLast('animation-name')),
    background: layered(imageLayer),
    'background-position': layered(splitPosition),
    border,
    'border-block': border,
    'border-inline': border,
    'border-radius': radius,
    container: (value) => splitOutside(value, '/'),
    flex,
    font,
    'font-variant': (value, longhands) => (value === 'normal' ? [] : anyOrder(value, longhands)),
    grid: (value) => (fitsGrammar('grid', value) ? splitGrid(value) : undefined),
    'grid-area': gridLines,
    'grid-column': gridLines,
    'grid-row': gridLines,
    'grid-template': splitTemplate,
    'list-style': listStyle,
    mask: layered(imageLayer),
    'mask-position': layered(splitPosition),
    transition: layered(namedLast('transition-property')),
    'white-space': (value, longhands) => anyOrder(WHITE_SPACE.get(value.toLowerCase()) ?? value, longhands),
  }),
);

export const FOUR_SIDES = /^(?:(?:scroll-)?(?:margin|padding)|inset|border-(?:width|style|color)|corner-shape)$/;
export const PAIR =
  /^(?:gap|overflow|overscroll-behavior|place-\w+|border-spacing|(?:scroll-)?(?:margin|padding|inset)-(?:inline|block)|border-(?:inline|block)-(?:width|style|color))$/;

/** The value of each longhand, which is `initial` where the shorthand leaves it out. Undefined if it is invalid. */
export function splitShorthand(shorthand: string, value: string): string[] | undefined {
  const longhands = longhandsOf(shorthand);
  const split =
    SPLITS.get(shorthand) ?? (FOUR_SIDES.test(shorthand) ? fourSides : PAIR.test(shorthand) ? pair : anyOrder);
  const parts = value === '' ? undefined : split(value, longhands);
  if (parts?.every((part, at) => part === undefined || accepts(longhands[at] ?? '', part)))
    return longhands.map((_, at) => parts[at] ?? 'initial');
  // The rarest shorthands have forms that are not taken apart here.
  const isRare = split === anyOrder && !longhands.some((longhand) => LONGHANDS.get(longhand)?.type);
  return isRare && fitsGrammar(shorthand, value) ? longhands.map(() => 'initial') : undefined;
}
