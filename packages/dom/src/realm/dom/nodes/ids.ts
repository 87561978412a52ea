// The index of connected elements by id.
import { CONNECTED, OWNER, STATE } from '../slots.js';
import type { Element } from './element.js';
import type { Node } from './node.js';
import { attr, findFirst, precedes, rootOf } from './walk.js';

/** Past this many elements with one id, a walk of the tree finds the first sooner than comparing them. */
const FEW = 8;

export function addId(element: Element, id: string | null): void {
  if (!id) return;
  const { ids } = element[OWNER][STATE];
  const elements = ids.get(id);
  if (elements) elements.add(element);
  else ids.set(id, new Set([element]));
}

export function removeId(element: Element, id: string | null): void {
  if (!id) return;
  const { ids } = element[OWNER][STATE];
  const elements = ids.get(id);
  if (elements?.delete(element) && elements.size === 0) ids.delete(id);
}

export function elementById(root: Node, id: string): Element | null {
  const elements = root[OWNER][STATE].ids.get(id);
  if (!id || (root[CONNECTED] && !elements)) return null;
  if (!root[CONNECTED] || !elements || elements.size > FEW)
    return findFirst(root, (element) => attr(element, 'id') === id);
  let first: Element | null = null;
  for (const element of elements) if (rootOf(element) === root && (!first || precedes(element, first))) first = element;
  return first;
}
