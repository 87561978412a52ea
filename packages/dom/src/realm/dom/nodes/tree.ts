// Changes to the tree, which the kernel makes.
import { ask } from '../../bridge.js';
import { FRAGMENT, NUMBER, OWNER, PARENT, STATE, TYPE } from '../slots.js';
import type { Element } from './element.js';
import type { Node } from './node.js';
import { settle } from './reactions.js';
import { numberOf } from './wrappers.js';

export function assertNode(value: unknown, method: string): asserts value is Node {
  if (!(value as Node | null)?.[NUMBER])
    throw new TypeError(`Failed to execute '${method}' on 'Node': parameter 1 is not of type 'Node'.`);
}

/** Markup comes as a fragment, and has its custom elements upgraded even under a parent that is not connected. */
function put(node: Node | null, change: () => number, method?: string): void {
  const registry = node?.[TYPE] === FRAGMENT ? node[OWNER][STATE].registry : undefined;
  const waiting: Element[] = registry?.awaitingUpgrade(node as Node) ?? [];
  settle(change(), method);
  for (const element of waiting) registry?.upgrade(element);
}

export function insert(parent: Node, node: Node, before: Node | null, method?: string): void {
  if (node[TYPE] !== FRAGMENT) settle(ask('insert', parent[NUMBER], node[NUMBER], numberOf(before)), method);
  else put(node, () => ask('insert', parent[NUMBER], node[NUMBER], numberOf(before)), method);
}

export function replace(child: Node, node: Node, parent = child[PARENT] as Node): void {
  put(node, () => ask('replace', parent[NUMBER], node[NUMBER], child[NUMBER]), 'replaceChild');
}

export function replaceAll(parent: Node, node: Node | null): void {
  put(node, () => ask('replaceAll', parent[NUMBER], numberOf(node)));
}

export const remove = (node: Node): void => settle(ask('remove', node[NUMBER], 0));

/** The data of a text or comment, or the one text in any other node. */
export function setText(node: Node, value: unknown): void {
  settle(ask('setText', node[NUMBER], `${value ?? ''}`));
}
