import { ask } from '../../bridge.js';
import type { Element } from '../nodes/element.js';
import { isElement } from '../nodes/walk.js';
import { CONNECTED } from '../slots.js';
import { type CSSStyleDeclaration, styleOver } from './declaration.js';
import { computedValue } from './rendering.js';

export function getComputedStyle(element: Element, pseudoElement?: string | null): CSSStyleDeclaration {
  if (!isElement(element))
    throw new TypeError("Failed to execute 'getComputedStyle' on 'Window': parameter 1 is not of type 'Element'.");
  const pseudo = /^(?:::?)?(before|after)$|^::([\w-]+)$/i.exec(pseudoElement ?? '');
  return styleOver({
    block: () => '',
    compute: (property) => computedValue(element, property, (pseudo?.[1] ?? pseudo?.[2])?.toLowerCase()),
    names: () => (element[CONNECTED] ? ask('longhandNames').split(' ') : []),
  });
}
