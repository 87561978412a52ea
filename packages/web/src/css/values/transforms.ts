// The transform properties. css-tree has found their text valid.
import { functionIn, wordsOutside } from '../scan.js';
import { type Length, resolveLength, type Transform } from '../style.js';
import { readAmount, readFraction, readLength, type Units } from './numbers.js';

/** The places of a `matrix3d()` that a 2D matrix fills, in its order. */
const PLANE = [0, 1, 4, 5, 12, 13];
const ORIGINS = new Map(Object.entries({ left: '0%', top: '0%', center: '50%', right: '100%', bottom: '100%' }));

/** Undefined for one that leaves the plane. Depth alone moves nothing without a perspective. */
function readFunction(name: string, args: string[], units: Units): Transform | undefined {
  const length = (at: number) => readLength(args[at] ?? '0', units) ?? 0;
  const number = (at: number) => readFraction(args[at] ?? args[0] ?? '', units) ?? 1;
  const angle = (at: number) => ((readAmount(args[at] ?? '0', 'deg', units) ?? 0) * Math.PI) / 180;
  const exact = (ratio: number) => (Math.abs(ratio) < 1e-12 ? 0 : ratio);
  const rotation = (turn: number): Transform => {
    const [cos, sin] = [exact(Math.cos(turn)), exact(Math.sin(turn))];
    return [cos, sin, -sin, cos, 0, 0];
  };
  switch (name) {
    case 'matrix':
      return [number(0), number(1), number(2), number(3), number(4), number(5)];
    case 'matrix3d':
      return args.every((_, at) => PLANE.includes(at) || number(at) === (at % 5 === 0 ? 1 : 0))
        ? readFunction(
            'matrix',
            PLANE.map((at) => args[at] ?? ''),
            units,
          )
        : undefined;
    case 'translate':
    case 'translatex':
    case 'translate3d':
      return [1, 0, 0, 1, length(0), length(1)];
    case 'translatey':
      return [1, 0, 0, 1, 0, length(0)];
    case 'translatez':
    case 'scalez':
      return [1, 0, 0, 1, 0, 0];
    case 'scale':
    case 'scale3d':
      return [number(0), 0, 0, number(1), 0, 0];
    case 'scalex':
      return [number(0), 0, 0, 1, 0, 0];
    case 'scaley':
      return [1, 0, 0, number(0), 0, 0];
    case 'rotate':
    case 'rotatez':
      return rotation(angle(0));
    case 'rotate3d':
      return angle(3) === 0 || (number(0) === 0 && number(1) === 0)
        ? rotation(angle(3) * Math.sign(number(2)))
        : undefined;
    case 'rotatex':
    case 'rotatey':
      return angle(0) === 0 ? rotation(0) : undefined;
    case 'skew':
    case 'skewx':
      return [1, Math.tan(angle(1)), Math.tan(angle(0)), 1, 0, 0];
    case 'skewy':
      return [1, Math.tan(angle(0)), 0, 1, 0, 0];
    default:
      return undefined;
  }
}

export function readTransform(text: string, units: Units): Transform[] | '3d' {
  const calls = wordsOutside(text.replace(/\)(?=[a-z])/gi, ') ')).flatMap((word) => functionIn(word) ?? []);
  const list = calls.map(({ name, args }) => readFunction(name, args, units));
  return list.every((transform) => transform !== undefined) ? list : '3d';
}

/** Reads the property `translate`, `rotate` or `scale`. */
export const individualTransform =
  (name: string) =>
  (text: string, units: Units): Transform[] | '3d' => {
    const args = wordsOutside(text);
    if (text.toLowerCase() === 'none') return [];
    const transform = name === 'rotate' && args.length > 1 ? undefined : readFunction(name, args, units);
    return transform ? [transform] : '3d';
  };

/** A position's horizontal and vertical parts, which keywords may give in either order. */
export function splitPosition(text: string): [x: string, y: string] {
  const words = wordsOutside(text.toLowerCase());
  const isEdge = (word = '') => ORIGINS.has(word);
  const at = words.length > 2 && isEdge(words[0]) && !isEdge(words[1]) && isEdge(words[2]) ? 2 : 1;
  const [first, second] = [words.slice(0, at).join(' '), words.slice(at).join(' ') || 'center'];
  return /^(?:top|bottom)/.test(first) || /^(?:left|right)/.test(second) ? [second, first] : [first, second];
}

export function readOrigin(text: string, units: Units): [Length, Length] {
  const [x, y] = splitPosition(wordsOutside(text).slice(0, 2).join(' '));
  const read = (part: string) => readLength(ORIGINS.get(part) ?? part, units) ?? 0;
  return [read(x), read(y)];
}

/** The one matrix of a list of transforms, on a box of this size. */
export function matrixOf(transforms: readonly Transform[], width: number, height: number) {
  let [a, b, c, d, e, f] = [1, 0, 0, 1, 0, 0];
  for (const [ta, tb, tc, td, tx, ty] of transforms) {
    const [x, y] = [resolveLength(tx, width), resolveLength(ty, height)];
    [a, b, c, d, e, f] = [
      a * ta + c * tb,
      b * ta + d * tb,
      a * tc + c * td,
      b * tc + d * td,
      a * x + c * y + e,
      b * x + d * y + f,
    ];
  }
  return [a, b, c, d, e, f] as const;
}
