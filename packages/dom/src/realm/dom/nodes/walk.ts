// Reads of the tree that no page can intercept. None recurses, so no depth overflows the stack.
import {
  ATTRS,
  CDATA,
  DATA,
  ELEMENT,
  FIRST,
  HOST,
  HTML,
  LOCAL_NAME,
  NAMESPACE,
  NEXT,
  PARENT,
  PREVIOUS,
  SHADOW,
  STATE,
  TEXT,
  TYPE,
} from '../slots.js';
import type { CharacterData } from './character-data.js';
import type { Element } from './element.js';
import type { Node } from './node.js';

export const isElement = (node: Node | null | undefined): node is Element => node?.[TYPE] === ELEMENT;
export const isText = (node: Node | null): node is CharacterData => node?.[TYPE] === TEXT || node?.[TYPE] === CDATA;

/** The local name of an HTML element, and the empty string for anything else. */
export const tagOf = (node: Node | null | undefined): string =>
  (node as Element | null)?.[NAMESPACE] === HTML ? (node as Element)[LOCAL_NAME] : '';

/** By its exact, qualified name. */
export function attr(element: Element, name: string): string | null {
  const attributes = element[ATTRS];
  for (let index = 0; index < attributes.length; index++) {
    const attribute = attributes[index];
    if (attribute?.name === name) return attribute.value;
  }
  return null;
}

export const hasAttr = (element: Element, name: string): boolean => attr(element, name) !== null;

/** The node after `node` and its descendants, inside `root`. */
export function after(node: Node, root: Node): Node | null {
  for (let at: Node | null = node; at && at !== root; at = at[PARENT]) if (at[NEXT]) return at[NEXT];
  return null;
}

/** The next node in tree order, inside `root`. */
export const following = (node: Node, root: Node): Node | null => node[FIRST] ?? after(node, root);

export function findAll(root: Node, test: (element: Element) => boolean): Element[] {
  const found: Element[] = [];
  for (let node = root[FIRST]; node; node = following(node, root))
    if (node[TYPE] === ELEMENT && test(node as Element)) found.push(node as Element);
  return found;
}

export function findFirst(root: Node, test: (element: Element) => boolean): Element | null {
  for (let node = root[FIRST]; node; node = following(node, root))
    if (node[TYPE] === ELEMENT && test(node as Element)) return node as Element;
  return null;
}

/** Visits `root` and all below it, with each shadow tree before its host's children. */
export function eachShadowIncluding(root: Node, visit: (node: Node) => void): void {
  for (let node: Node | null = root; node; node = following(node, root)) {
    visit(node);
    const shadow = (node as Element)[SHADOW];
    if (shadow) eachShadowIncluding(shadow, visit);
  }
}

export function childrenOf(parent: Node): Node[] {
  const children: Node[] = [];
  for (let child = parent[FIRST]; child; child = child[NEXT]) children.push(child);
  return children;
}

export const childElementsOf = (parent: Node): Element[] => childrenOf(parent).filter(isElement);

/** The first element at or beyond `start`, among its siblings. */
export function elementFrom(start: Node | null, direction: typeof NEXT | typeof PREVIOUS): Element | null {
  let node = start;
  while (node && node[TYPE] !== ELEMENT) node = node[direction];
  return node as Element | null;
}

export const parentElementOf = (node: Node): Element | null => (isElement(node[PARENT]) ? node[PARENT] : null);

/** The nearest element that passes, from `start` upwards. */
export function closest(start: Node | null, test: (element: Element) => boolean): Element | null {
  for (let node = start; node; node = node[PARENT]) if (isElement(node) && test(node)) return node;
  return null;
}

export const closestTag = (start: Node | null, tag: string): Element | null =>
  closest(start, (one) => tagOf(one) === tag);

export function rootOf(node: Node): Node {
  let root = node;
  while (root[PARENT]) root = root[PARENT];
  return root;
}

export function contains(ancestor: Node, node: Node | null): boolean {
  for (let at = node; at; at = at[PARENT]) if (at === ancestor) return true;
  return false;
}

export function isShadowIncludingAncestor(ancestor: Node, node: Node | null | undefined): boolean {
  for (let at = node; at; at = at[PARENT] ?? at[HOST]) if (at === ancestor) return true;
  return false;
}

export function textOf(root: Node): string {
  let text = '';
  for (let node = root[FIRST]; node; node = following(node, root)) if (isText(node)) text += node[DATA];
  return text;
}

export function assignedSlotOf(node: Node): Element | null {
  const shadow = (node[PARENT] as Element | null)?.[SHADOW];
  if (!shadow || !(isElement(node) || isText(node))) return null;
  const { manualSlots, slotAssignment } = shadow[STATE];
  if (slotAssignment === 'manual') return manualSlots?.get(node) ?? null;
  const name = (isElement(node) && attr(node, 'slot')) || '';
  return findFirst(shadow, (slot) => tagOf(slot) === 'slot' && (attr(slot, 'name') ?? '') === name);
}

export function assignedNodesOf(slot: Element): Node[] {
  const host = rootOf(slot)[HOST];
  return host ? childrenOf(host).filter((child) => assignedSlotOf(child) === slot) : [];
}

/** The parent in the tree as it is rendered. Null also for a child that no slot takes. */
export function flatParentOf(node: Node): Element | null {
  const parent = node[PARENT];
  if (isElement(parent)) return parent[SHADOW] ? assignedSlotOf(node) : parent;
  return parent?.[HOST] ?? null;
}

/** Whether `a` comes before `b`. Both are in one tree, and an ancestor comes first. */
export function precedes(a: Node, b: Node): boolean {
  const below = new Map<Node, Node | null>();
  for (let node: Node | null = a, child = null; node; child = node, node = node[PARENT]) below.set(node, child);
  let [common, branch] = [b as Node | null, null as Node | null];
  for (; common && !below.has(common); common = common[PARENT]) branch = common;
  if (!common || !branch) return false;
  let [forward, backward] = [below.get(common) ?? null, below.get(common) ?? null];
  if (!forward) return true;
  while (forward && forward !== branch && backward !== branch)
    [forward, backward] = [forward[NEXT], backward?.[PREVIOUS] ?? null];
  return forward === branch;
}
