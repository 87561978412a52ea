// Reads of the tree that no page can intercept.
import type { ListName } from '../../../kernel/lists.js';
import { ask } from '../../bridge.js';
import { CDATA, ELEMENT, FIRST, HTML, LOCAL_NAME, NAMESPACE, NEXT, NUMBER, PARENT, TEXT, TYPE } from '../slots.js';
import type { CharacterData } from './character-data.js';
import type { Element } from './element.js';
import type { Node } from './node.js';
import { nodeAt, nodesAt } from './wrappers.js';

/** The bit of `compareDocumentPosition` for a node that comes later. */
const FOLLOWING = 4;

export const isElement = (node: Node | null | undefined): node is Element => node?.[TYPE] === ELEMENT;
export const isText = (node: Node | null): node is CharacterData => node?.[TYPE] === TEXT || node?.[TYPE] === CDATA;

/** The local name of an HTML element, and the empty string for anything else. */
export const tagOf = (node: Node | null | undefined): string =>
  (node as Element | null)?.[NAMESPACE] === HTML ? (node as Element)[LOCAL_NAME] : '';

/** By its qualified name. */
export const attr = (element: Element, name: string): string | null => ask('attribute', element[NUMBER], name);
export const hasAttr = (element: Element, name: string): boolean => attr(element, name) !== null;

/** The node after `node` and its descendants, inside `root`. */
export function after(node: Node, root: Node): Node | null {
  for (let at: Node | null = node; at && at !== root; at = at[PARENT]) {
    const next = at[NEXT];
    if (next) return next;
  }
  return null;
}

/** The next node in tree order, inside `root`. */
export const following = (node: Node, root: Node): Node | null => node[FIRST] ?? after(node, root);

/** One of the kernel's lists, as it is now. */
export const listOf = <Item extends Node = Element>(root: Node, name: ListName, argument = ''): Item[] =>
  nodesAt<Item>(ask('list', root[NUMBER], name, argument));

export const childrenOf = (parent: Node): Node[] => listOf(parent, 'childNodes');
export const childElementsOf = (parent: Node): Element[] => listOf(parent, 'children');

/** These wrap every element that they pass, so prefer a selector or a list. */
export const findAll = (root: Node, test: (element: Element) => boolean): Element[] =>
  listOf(root, 'tag', '*').filter(test);
export const findFirst = (root: Node, test: (element: Element) => boolean): Element | null =>
  listOf(root, 'tag', '*').find(test) ?? null;

export function parentElementOf(node: Node): Element | null {
  const parent = node[PARENT];
  return isElement(parent) ? parent : null;
}

/** The nearest element that passes, from `start` upwards. */
export function closest(start: Node | null, test: (element: Element) => boolean): Element | null {
  for (let node = start; node; node = node[PARENT]) if (isElement(node) && test(node)) return node;
  return null;
}

export const closestTag = (start: Node | null, tag: string): Element | null =>
  closest(start, (one) => tagOf(one) === tag);

export const rootOf = (node: Node): Node => nodeAt(ask('root', node[NUMBER])) as Node;
export const textOf = (node: Node): string => ask('text', node[NUMBER]);
export const assignedSlotOf = (node: Node): Element | null => nodeAt(ask('assignedSlot', node[NUMBER]));
export const assignedNodesOf = (slot: Element): Node[] => listOf(slot, 'assignedNodes');

/** The first element with this id in the tree of `node`. */
export const elementById = (node: Node, id: string): Element | null => nodeAt(ask('elementById', node[NUMBER], id));

/** The parent in the tree as it is rendered. Null also for a child that no slot takes. */
export const flatParentOf = (node: Node): Element | null => nodeAt(ask('flatParent', node[NUMBER]));

export const contains = (ancestor: Node, node: Node | null): boolean =>
  !!node?.[NUMBER] && ask('contains', ancestor[NUMBER], node[NUMBER]);

export const isShadowIncludingAncestor = (ancestor: Node, node: Node | null | undefined): boolean =>
  !!node && ask('containsThroughShadows', ancestor[NUMBER], node[NUMBER]);

/** Whether `a` comes before `b`. Both are in one tree, and an ancestor comes first. */
export const precedes = (a: Node, b: Node): boolean => (ask('comparePosition', a[NUMBER], b[NUMBER]) & FOLLOWING) !== 0;
