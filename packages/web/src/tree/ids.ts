// The index of a tree's elements by id. It is made at the first look-up, and kept up to date from then on.
import { findElement, precedes, rootOf } from '../read/walk.js';
import type { AnyNode, ChildNode, PageElement, PageRoot } from './nodes.js';

type Index = NonNullable<PageRoot['ids']>;

/** Past this many elements with one id, a walk of the tree finds the first sooner than comparing them. */
const FEW = 8;

export function addId(index: Index, element: PageElement, id = element.attribs.id): void {
  if (!id) return;
  const elements = index.get(id);
  if (elements) elements.add(element);
  else index.set(id, new Set([element]));
}

export function removeId(index: Index, element: PageElement, id = element.attribs.id): void {
  if (id && index.get(id)?.delete(element) && index.get(id)?.size === 0) index.delete(id);
}

/** Adds or removes a node and all below it. */
export function updateIds(index: Index, node: ChildNode, update: typeof addId): void {
  if (node.type !== 'tag') return;
  update(index, node);
  findElement(node, (element) => update(index, element));
}

export function idsOf(root: PageRoot): Index {
  if (root.ids) return root.ids;
  const index: Index = new Map();
  findElement(root, (element) => addId(index, element));
  root.ids = index;
  return index;
}

/** The first element with this id in the tree of `node`. */
export function elementById(node: AnyNode, id: string): PageElement | undefined {
  const root = rootOf(node);
  const hasId = (element: PageElement) => element.attribs.id === id;
  if (root.type !== 'root') return id ? findElement(root, hasId) : undefined;
  const elements = idsOf(root).get(id);
  if (!elements) return undefined;
  if (elements.size > FEW) return findElement(root, hasId);
  let first: PageElement | undefined;
  for (const element of elements) if (!first || precedes(element, first)) first = element;
  return first;
}
