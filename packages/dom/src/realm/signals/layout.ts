// Sizes and positions. Those that follow from the styles alone are exact; the rest are guesses.
import { DOMRect } from '../apis/geometry.js';
import { edge, pixels } from '../dom/css/computed.js';
import { displayOf, isRendered, specifiedValue } from '../dom/css/rendering.js';
import type { Element } from '../dom/nodes/element.js';
import { closest, flatParentOf, tagOf } from '../dom/nodes/walk.js';
import { FIRST, OWNER, QUIRKS, STATE } from '../dom/slots.js';
import { settings } from '../settings.js';
import { guess } from './guesses.js';

export const LAYOUT = 'the page measured its layout';

type Axis = 'width' | 'height';
type Box = 'content' | 'padding' | 'border';

/** Plausible, inside the viewport, and rare enough to be recognised if they reach the page's text. */
const GUESSED = { width: 613, height: 317, left: 211, top: 173 };
const SIDES = { width: ['left', 'right'], height: ['top', 'bottom'] };

const guessed = (value: number, subject?: Element) => {
  const isMinor = value === GUESSED.left || value === GUESSED.top || (subject && isWholePage(subject));
  return guess(LAYOUT, value, { tracer: `${value}`, isMinor, subject });
};
const isWholePage = (element: Element) => /^(html|body)$/.test(tagOf(element));

/** NaN stands for a length that needs layout, so that it spreads through sums. */
function edges(element: Element, axis: Axis, pattern: string): number {
  return SIDES[axis].reduce((sum, side) => sum + (edge(element, pattern.replace('*', side)) ?? Number.NaN), 0);
}

const frame = (element: Element, axis: Axis) =>
  edges(element, axis, 'padding-*') + edges(element, axis, 'border-*-width');

/** The size of the content box of a plain block, or of one with a fixed size. */
function contentSize(element: Element, axis: Axis): number {
  const [parent, display] = [flatParentOf(element), displayOf(element)];
  const style = (name: string, initial: string) => specifiedValue(element, name) ?? initial;
  const isOutOfFlow = /absolute|fixed/.test(style('position', 'static'));
  if (
    !/^(block|inline-block|list-item|flex|grid|flow-root)$/.test(display) ||
    (parent && !isOutOfFlow && /flex|grid|box/.test(displayOf(parent)))
  )
    return Number.NaN;
  const room = () =>
    axis === 'height' || isOutOfFlow || (parent && specifiedValue(parent, 'column-count'))
      ? Number.NaN
      : parent
        ? contentSize(parent, axis)
        : viewport().width;
  const length = (value: string) =>
    (/^[\d.]+%$/.test(value) ? (Number.parseFloat(value) * room()) / 100 : (pixels(element, value) ?? Number.NaN)) -
    (style('box-sizing', '') === 'border-box' ? frame(element, axis) : 0);
  const fills =
    display !== 'inline-block' &&
    style('float', 'none') === 'none' &&
    style('overflow', 'visible') === 'visible' &&
    !/^(img|input|button|select|textarea|canvas|video|iframe|dialog|)$/.test(tagOf(element));
  let size = Number.NaN;
  if (style(axis, 'auto') !== 'auto') size = length(style(axis, ''));
  else if (axis === 'width' && fills) size = room() - edges(element, axis, 'margin-*') - frame(element, axis);
  else if (axis === 'height' && !element[FIRST] && tagOf(element) === 'div' && !isOutOfFlow && !element.className)
    size = 0;
  if (style(`max-${axis}`, 'none') !== 'none') size = Math.min(size, length(style(`max-${axis}`, '')));
  return Math.max(size, style(`min-${axis}`, 'auto') === 'auto' ? 0 : length(style(`min-${axis}`, '')), 0);
}

/** A frame's size is its element's, which needs layout. */
const viewport = () => (settings.frame === 0 ? settings.viewport : { width: Number.NaN, height: Number.NaN });

function exactSize(element: Element, axis: Axis, box: Box): number {
  if (!isRendered(element) || displayOf(element) === 'contents') return 0;
  return (
    contentSize(element, axis) +
    (box === 'content' ? 0 : box === 'padding' ? edges(element, axis, 'padding-*') : frame(element, axis))
  );
}

function size(element: Element, axis: Axis, box: Box): number {
  const exact = exactSize(element, axis, box);
  return Number.isNaN(exact) ? guessed(GUESSED[axis], element) : exact;
}

export const usedSize = (element: Element, axis: Axis): number =>
  size(element, axis, specifiedValue(element, 'box-sizing') === 'border-box' ? 'border' : 'content');

function clientSize(element: Element, axis: Axis): number {
  const document = element[OWNER];
  if (document.defaultView && element === (document[QUIRKS] ? document.body : document.documentElement))
    return viewport()[axis] || guessed(GUESSED[axis]);
  return isRendered(element) && displayOf(element) === 'inline' ? 0 : Math.round(size(element, axis, 'padding'));
}

const ifRendered = (element: Element, value: number) => (isRendered(element) ? guessed(value, element) : 0);

/** Each member is worked out when it is read, so that a page that only forces a reflow raises nothing. */
function lazyRect(read: (member: keyof typeof GUESSED) => number): DOMRect {
  const rect = new DOMRect();
  rect[STATE] = {
    get x() {
      return read('left');
    },
    get y() {
      return read('top');
    },
    get width() {
      return read('width');
    },
    get height() {
      return read('height');
    },
  };
  return rect;
}

export const guessedRect = (): DOMRect => lazyRect((member) => guessed(GUESSED[member]));

export function boundingRect(element: Element): DOMRect {
  if (!isRendered(element)) return new DOMRect();
  const isTransformed =
    closest(element, (one) => /scale|rotate|matrix|skew/.test(specifiedValue(one, 'transform') ?? '')) !== null;
  const exact = {
    width: exactSize(element, 'width', 'border'),
    height: exactSize(element, 'height', 'border'),
    left: Number.NaN,
    top: Number.NaN,
  };
  return lazyRect((member) =>
    isTransformed || Number.isNaN(exact[member]) ? guessed(GUESSED[member], element) : exact[member],
  );
}

export function offsetParent(element: Element): Element | null {
  if (!isRendered(element) || isWholePage(element) || specifiedValue(element, 'position') === 'fixed') return null;
  const isAnchor = (one: Element) =>
    /^(body|td|th|table)$/.test(tagOf(one)) || (specifiedValue(one, 'position') ?? 'static') !== 'static';
  return closest(flatParentOf(element), isAnchor);
}

export const MEASURES = {
  offsetWidth: (element) => Math.round(size(element, 'width', 'border')),
  offsetHeight: (element) => Math.round(size(element, 'height', 'border')),
  offsetLeft: (element) => (isWholePage(element) ? 0 : ifRendered(element, GUESSED.left)),
  offsetTop: (element) => (isWholePage(element) ? 0 : ifRendered(element, GUESSED.top)),
  offsetParent,
  clientWidth: (element) => clientSize(element, 'width'),
  clientHeight: (element) => clientSize(element, 'height'),
  clientLeft: (element) => edge(element, 'border-left-width') ?? guess(LAYOUT, 0),
  clientTop: (element) => edge(element, 'border-top-width') ?? guess(LAYOUT, 0),
  scrollWidth: (element) => ifRendered(element, GUESSED.width),
  // More than any guessed height, so that a page that acts on overflow does act, and is seen to.
  scrollHeight: (element) => ifRendered(element, 4219),
} satisfies Record<string, (element: Element) => unknown>;

/** Where the pointer is said to be. */
export const POINTER = {
  clientX: GUESSED.left + 7,
  clientY: GUESSED.top + 7,
  screenX: GUESSED.left + 7,
  screenY: GUESSED.top + 7,
};

export const guessedLength = (): number => guessed(GUESSED.width);
