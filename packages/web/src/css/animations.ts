// Which transitions and animations a change of style starts. No value is ever between two others: a style is at once
// what it will be when they have ended.
import { cachedByText } from './bounded-cache.js';
import type { Style } from './computed.js';
import { isCustom, longhandsOf, physical, propertyNamed } from './properties.js';
import { findOutside, splitOutside, stringIn } from './scan.js';
import { ANY_UNITS, readAmount } from './values/numbers.js';

export interface Timing {
  /** The property of a transition, or the name of an animation. */
  name: string;
  delay: number;
  /** Of one iteration. */
  duration: number;
  iterations: number;
}

export type Keyframes = (name: string) => string | undefined;

const CACHED_CHARACTERS = 200_000;
/** These go smoothly from their keyword to any other value. */
const HAS_NEUTRAL_KEYWORD =
  /^(?:transform|translate|rotate|scale|(?:backdrop-)?filter|\w+-shadow|visibility|letter-spacing)$/;
const NEVER_TRANSITIONS =
  /^(?:transition|animation|content|font-family|grid-(?:row|column|template-areas)|counter|will-change)/;

/** A list's item. Short lists repeat. */
function itemOf(style: Style, property: string, index: number): string {
  const items = splitOutside(style.text(property), ',');
  return items[index % items.length] ?? '';
}

const timeOf = (style: Style, property: string, index: number) =>
  readAmount(itemOf(style, property, index), 'ms', ANY_UNITS) ?? 0;

function canInterpolate(longhand: string, from: string, to: string): boolean {
  return HAS_NEUTRAL_KEYWORD.test(longhand) || (/\d/.test(from) && /\d/.test(to) && !from.includes('url('));
}

export function transitionsBetween(before: Style, after: Style): Timing[] {
  if (!after.isAuthored('transition-duration')) return [];
  const declared = () => [before, after].flatMap(({ cascade }) => cascade.blocks.flatMap(({ block }) => block.names()));
  const listed = new Map<string, number>();
  splitOutside(after.text('transition-property'), ',').forEach((name, index) => {
    const property = propertyNamed(name);
    for (const longhand of property === 'all' ? declared() : property ? longhandsOf(property) : [])
      if (!isCustom(longhand) && !NEVER_TRANSITIONS.test(longhand)) listed.set(physical(longhand, false), index);
  });
  return [...listed].flatMap(([name, index]) => {
    const [delay, duration] = [timeOf(after, 'transition-delay', index), timeOf(after, 'transition-duration', index)];
    const [from, to] = delay + duration > 0 ? [before.text(name), after.text(name)] : ['', ''];
    const isDiscrete = itemOf(after, 'transition-behavior', index) === 'allow-discrete';
    return from !== to && (isDiscrete || canInterpolate(name, from, to))
      ? { name, delay, duration, iterations: 1 }
      : [];
  });
}

/** The animations that a style runs, each with its place in the style's lists. */
export function animationsOf(style: Style, keyframes: Keyframes): (Timing & { index: number })[] {
  if (!style.isAuthored('animation-name')) return [];
  return splitOutside(style.text('animation-name'), ',').flatMap((written, index) => {
    const name = stringIn(written) ?? written;
    if (keyframes(name) === undefined) return [];
    const isPaused = itemOf(style, 'animation-play-state', index) === 'paused';
    const count = isPaused ? Number.NaN : Number(itemOf(style, 'animation-iteration-count', index));
    const [delay, duration] = [timeOf(style, 'animation-delay', index), timeOf(style, 'animation-duration', index)];
    return { name, index, delay, duration, iterations: Number.isNaN(count) ? Number.POSITIVE_INFINITY : count };
  });
}

const endsOf = cachedByText(CACHED_CHARACTERS, (body) => {
  const ends = { from: '', to: '' };
  for (let at = 0; at < body.length; ) {
    const open = findOutside(body, '{', at);
    const close = findOutside(body, '}', open + 1);
    for (const offset of splitOutside(body.slice(at, open).toLowerCase(), ',')) {
      if (offset === 'from' || offset === '0%') ends.from += `${body.slice(open + 1, close)};`;
      if (offset === 'to' || offset === '100%') ends.to += `${body.slice(open + 1, close)};`;
    }
    at = close + 1;
  }
  return ends;
});

/** The declarations that a style's animations leave behind when they end. */
export function filledBy(style: Style, keyframes: Keyframes): string {
  let css = '';
  for (const { name, index, iterations } of animationsOf(style, keyframes)) {
    if (!Number.isFinite(iterations) || !/forwards|both/.test(itemOf(style, 'animation-fill-mode', index))) continue;
    const direction = itemOf(style, 'animation-direction', index);
    const turnsBack = direction.includes('alternate') && iterations % 2 === 0;
    css += endsOf(keyframes(name) ?? '')[direction.includes('reverse') === turnsBack ? 'to' : 'from'];
  }
  return css;
}
