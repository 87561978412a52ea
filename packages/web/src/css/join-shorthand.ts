// From the values of longhands to that of their shorthand.
import { longhandsOf } from './properties.js';
import { splitOutside } from './scan.js';
import { FOUR_SIDES, initialOf, PAIR, WHITE_SPACE } from './split-shorthand.js';

/** Whether Chromium writes it back in one form, however it was written. */
export const hasFixedForm = (property: string): boolean =>
  FOUR_SIDES.test(property) || PAIR.test(property) || property === 'flex';

function shortestSides([top, right, bottom, left]: string[]): string {
  return [top, right, bottom, left].slice(0, left !== right ? 4 : bottom !== top ? 3 : right !== top ? 2 : 1).join(' ');
}

/** Joins the layers of lists such as `transition-duration`, leaving out initial values. */
function joinLayers(values: string[], longhands: readonly string[], empty: string): string {
  const lists = values.map((value) => splitOutside(value, ','));
  const layers = Array.from({ length: Math.max(...lists.map((list) => list.length)) }, (_, layer) =>
    lists
      .map((list) => list[layer % list.length])
      .filter((part, at) => part !== 'initial' && part !== initialOf(longhands[at] ?? ''))
      .join(' '),
  );
  return layers.map((layer) => layer || empty).join(', ');
}

/** A shorthand's value from those of its longhands. It is empty if the shorthand cannot say them. */
export function joinShorthand(shorthand: string, textOf: (longhand: string) => string): string {
  const longhands = longhandsOf(shorthand);
  const values = longhands.map(textOf);
  const [first = '', second = ''] = values;
  const said = (...names: string[]) =>
    names
      .map(textOf)
      .filter((value) => value !== 'initial')
      .join(' ');
  if (values.includes('')) return '';
  if (FOUR_SIDES.test(shorthand) || shorthand === 'border-radius') return shortestSides(values);
  if (PAIR.test(shorthand)) return first === second ? first : `${first} ${second}`;
  switch (shorthand) {
    case 'all':
      return '';
    case 'white-space':
      return [...WHITE_SPACE].find(([, both]) => both === `${first} ${second}`)?.[0] ?? `${first} ${second}`;
    case 'border':
    case 'border-block':
    case 'border-inline': {
      const sides = longhands.filter((longhand) => !longhand.includes('image'));
      const isEven = sides.every((_, at) => values[at] === values[at % 3]);
      return isEven ? said(...sides.slice(0, 3).reverse()) : '';
    }
    case 'grid-area':
    case 'grid-row':
    case 'grid-column':
      return values.join(' / ').replace(/(?: \/ auto)+$/, '');
    case 'font': {
      const leading = ['font-style', 'font-variant-caps', 'font-weight'];
      const height = textOf('line-height');
      const words = [joinLayers(leading.map(textOf), leading, ''), textOf('font-size')];
      if (height !== 'normal' && height !== 'initial') words.push('/', height);
      return `${words.join(' ').trim()} ${textOf('font-family')}`;
    }
    case 'transition':
      return joinLayers(values, longhands, 'all');
    case 'background': {
      const [image, x, y, size, ...others] = values;
      const layer = [others.pop(), image, others[0], others[1], x, y, '/', size, others[2], others[3]];
      return values.includes('initial') ? said(...longhands) : layer.join(' ');
    }
    default:
      return /^(?:flex|border|outline|list-style|column-rule|\w+-position)/.test(shorthand)
        ? said(...longhands)
        : joinLayers(values, longhands, initialOf(longhands[0] ?? '').replace('0s', 'none'));
  }
}
