import { ask } from '../../bridge.js';
import { usedSize } from '../../signals/layout.js';
import type { Element } from '../nodes/element.js';
import { isElement } from '../nodes/walk.js';
import { CONNECTED } from '../slots.js';
import { type CSSStyleDeclaration, styleOver } from './declaration.js';
import { computedValue, displayOf, isRendered } from './rendering.js';

export const pixels = (_element: Element, value: string): number | undefined =>
  /^-?[\d.]+px$/.test(value) ? Number.parseFloat(value) : undefined;
export const edge = (element: Element, property: string): number | undefined =>
  pixels(element, computedValue(element, property));

export function getComputedStyle(element: Element, pseudoElement?: string | null): CSSStyleDeclaration {
  if (!isElement(element))
    throw new TypeError("Failed to execute 'getComputedStyle' on 'Window': parameter 1 is not of type 'Element'.");
  const pseudo = /^(?:::?)?(before|after)$|^::([\w-]+)$/i.exec(pseudoElement ?? '');
  return styleOver({
    block: () => '',
    compute: (property) =>
      (property === 'width' || property === 'height') &&
      !pseudo &&
      isRendered(element) &&
      displayOf(element) !== 'inline'
        ? `${usedSize(element, property)}px`
        : computedValue(element, property, (pseudo?.[1] ?? pseudo?.[2])?.toLowerCase()),
    names: () => (element[CONNECTED] ? ask('longhandNames').split(' ') : []),
  });
}
