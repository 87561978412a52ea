// The events that end CSS transitions and animations, for which pages wait before they hide or remove something.

import { splitOutside } from '@lp/web/read/styles/scan';
import { ask } from '../../bridge.js';
import { schedule } from '../../tasks.js';
import { asBrowser, fire } from '../events/dispatch.js';
import { listensFor } from '../events/event-target.js';
import type { Element } from '../nodes/element.js';
import { isShadowIncludingAncestor } from '../nodes/walk.js';
import { NUMBER } from '../slots.js';
import { isRendered, specifiedValue } from './rendering.js';

/** For each element that changed in a task, the attributes that it had before. */
export type Restyled = Map<Element, Map<string, string | null>>;

/** What `transition: all` is watched for. */
const COMMON = [
  'opacity',
  'transform',
  'translate',
  'scale',
  'height',
  'max-height',
  'width',
  'top',
  'left',
  'right',
  'bottom',
  'visibility',
  'color',
  'background-color',
];

const animated = new WeakMap<Element, string>();

const listOf = (element: Element, property: string, initial: string) =>
  splitOutside(specifiedValue(element, property) ?? initial, ',');

function milliseconds(element: Element, property: string, index: number): number {
  const times = listOf(element, property, '0s');
  const time = times[index % times.length] ?? '';
  return Number.parseFloat(time) * (time.endsWith('ms') ? 1 : 1000) || 0;
}

function end(element: Element, kind: string, index: number, init: object, repeats = 1): void {
  const duration = milliseconds(element, `${kind}-duration`, index) * repeats;
  const send = () =>
    fire(
      element,
      `${kind}end`,
      { bubbles: true, elapsedTime: duration / 1000, ...init },
      kind === 'animation' ? 'AnimationEvent' : 'TransitionEvent',
    );
  if (duration > 0 && Number.isFinite(duration))
    schedule(
      () => isRendered(element) && asBrowser(send),
      duration + milliseconds(element, `${kind}-delay`, index),
      'timer',
    );
}

/** Runs `read` with every attribute as it was before the task. */
export function asBefore<Result>(restyled: Restyled, read: () => Result): Result {
  const swap = () => {
    for (const [element, attributes] of restyled)
      for (const [name, value] of attributes) attributes.set(name, ask('swapAttribute', element[NUMBER], name, value));
  };
  swap();
  const result = read();
  swap();
  return result;
}

function startAnimation(element: Element): void {
  const names = listOf(element, 'animation-name', 'none');
  if (animated.get(element) === `${names}`) return;
  animated.set(element, `${names}`);
  for (const [index, animationName] of names.entries())
    if (animationName !== 'none')
      end(element, 'animation', index, { animationName }, Number(listOf(element, 'animation-iteration-count', '1')[0]));
}

/** `listeners` are the elements that listen for these events themselves. Any other's may be heard further up. */
export function startTransitions(restyled: Restyled, listeners: Element[]): void {
  const changed = [...restyled.keys()];
  const isAffected = (element: Element) => changed.some((other) => isShadowIncludingAncestor(other, element));
  const isNew = (element: Element) => listensFor(element, 'animationend') && !animated.has(element);
  const elements = [...new Set([...listeners.filter((one) => isNew(one) || isAffected(one)), ...changed])].filter(
    isRendered,
  );
  const watched = elements.flatMap((element) =>
    listOf(element, 'transition-property', 'all').flatMap((listed, index) =>
      milliseconds(element, 'transition-duration', index) > 0
        ? (listed === 'all' ? COMMON : [listed]).map((propertyName) => ({ element, propertyName, index }))
        : [],
    ),
  );
  const values = () => watched.map(({ element, propertyName }) => specifiedValue(element, propertyName));
  const [now, before] = [values(), watched.length > 0 ? asBefore(restyled, values) : []];
  for (const [at, { element, propertyName, index }] of watched.entries())
    if (now[at] !== before[at]) end(element, 'transition', index, { propertyName });
  for (const element of elements) startAnimation(element);
}
