// Insertion and removal, in the order that the DOM standard gives.
import { domError } from '../idl.js';
import {
  ATTRIBUTE,
  CHILD_CACHE,
  CONNECTED,
  DATA,
  DEFINITION,
  DOCTYPE,
  DOCUMENT,
  ELEMENT,
  FIRST,
  FRAGMENT,
  LAST,
  NEXT,
  OWNER,
  PARENT,
  PREVIOUS,
  STATE,
  TYPE,
} from '../slots.js';
import type { CharacterData } from './character-data.js';
import type { Document } from './document.js';

import { hooksOf } from './hooks.js';
import { addId, removeId } from './ids.js';
import { recordMutation } from './mutations.js';
import type { Node } from './node.js';
import {
  attr,
  childrenOf,
  eachShadowIncluding,
  elementFrom,
  isElement,
  isShadowIncludingAncestor,
  isText,
} from './walk.js';

/** Work that may run the page's code, and so waits until the tree is whole again. */
type Reactions = (() => void)[];

function link(parent: Node, node: Node, next: Node | null): void {
  const previous = next ? next[PREVIOUS] : parent[LAST];
  node[PARENT] = parent;
  node[PREVIOUS] = previous;
  node[NEXT] = next;
  if (previous) previous[NEXT] = node;
  else parent[FIRST] = node;
  if (next) next[PREVIOUS] = node;
  else parent[LAST] = node;
  if (parent[CHILD_CACHE]) {
    if (next) parent[CHILD_CACHE] = undefined;
    else parent[CHILD_CACHE].push(node);
  }
}

function unlink(parent: Node, node: Node): void {
  const { [PREVIOUS]: previous, [NEXT]: next } = node;
  if (previous) previous[NEXT] = next;
  else parent[FIRST] = next;
  if (next) next[PREVIOUS] = previous;
  else parent[LAST] = previous;
  node[PARENT] = node[PREVIOUS] = node[NEXT] = null;
  const cache = parent[CHILD_CACHE];
  if (!cache) return;
  if (!next) cache.pop();
  else if (!previous) cache.shift();
  else parent[CHILD_CACHE] = undefined;
}

/** Appends to a tree that is still being built, which nothing watches. */
export const appendQuietly = (parent: Node, node: Node): void => link(parent, node, null);

function connect(root: Node, reactions: Reactions): void {
  const { registry } = root[OWNER][STATE];
  eachShadowIncluding(root, (node) => {
    node[CONNECTED] = true;
    if (!isElement(node)) return;
    addId(node, attr(node, 'id'));
    const hooks = hooksOf(node);
    if (hooks)
      for (const { connected } of hooks) if (connected) reactions.push(() => node[CONNECTED] && connected(node));
    if (node[DEFINITION]) reactions.push(() => node[DEFINITION]?.react(node, 'connectedCallback'));
    else if (registry?.definitionFor(node)) reactions.push(() => registry.upgrade(node));
  });
}

function disconnect(root: Node, reactions: Reactions): void {
  const state = root[OWNER][STATE];
  eachShadowIncluding(root, (node) => {
    node[CONNECTED] = false;
    if (!isElement(node)) return;
    removeId(node, attr(node, 'id'));
    if (state.focused === node) state.focused = null;
    const hooks = hooksOf(node);
    if (hooks) for (const { disconnected } of hooks) if (disconnected) reactions.push(() => disconnected(node));
    if (node[DEFINITION]) reactions.push(() => node[DEFINITION]?.react(node, 'disconnectedCallback'));
  });
}

export function setOwner(root: Node, owner: Document): void {
  if (root[OWNER] === owner) return;
  owner[STATE].isObserved ||= root[OWNER][STATE].isObserved;
  // Caches on the nodes hold versions of their old document, which the new one must not repeat.
  owner[STATE].version = Math.max(owner[STATE].version, root[OWNER][STATE].version) + 1;
  owner[STATE].changedAt.set('', owner[STATE].version);
  eachShadowIncluding(root, (node) => {
    node[OWNER] = owner;
  });
}

function childrenChanged(parent: Node | null, reactions: Reactions): void {
  const hooks = isElement(parent) && hooksOf(parent);
  if (hooks) for (const { children } of hooks) if (children) reactions.push(() => children(parent));
}

function run(reactions: Reactions): void {
  for (let index = 0; index < reactions.length; index++) reactions[index]?.();
}

function detach(parent: Node, nodes: Node[], reactions: Reactions): void {
  for (const node of nodes) {
    unlink(parent, node);
    if (node[CONNECTED]) disconnect(node, reactions);
  }
}

/** Takes a node out of its parent, or the children out of a fragment, and returns them. */
function take(node: Node, reactions: Reactions): Node[] {
  const isFragment = node[TYPE] === FRAGMENT;
  const nodes = isFragment ? childrenOf(node) : [node];
  const target = isFragment ? node : node[PARENT];
  if (!target || nodes.length === 0) return nodes;
  const { [PREVIOUS]: previous, [NEXT]: next } = node;
  detach(target, nodes, reactions);
  recordMutation({ type: 'childList', target, added: [], removed: nodes, previous, next });
  childrenChanged(target, reactions);
  return nodes;
}

/** Markup comes as a fragment of the same document, and has its custom elements upgraded even under a detached parent. */
function takeFor(parent: Node, node: Node, reactions: Reactions): Node[] {
  const { registry } = node[OWNER][STATE];
  const nodes = take(node, reactions);
  if (registry && node[TYPE] === FRAGMENT && !parent[CONNECTED])
    for (const root of nodes) reactions.push(() => registry.upgradeAll(root));
  return nodes;
}

/** Takes `removed` out of `target` and puts `added` before `next`, as one mutation. */
function splice(target: Node, removed: Node[], added: Node[], next: Node | null, reactions: Reactions): void {
  if (removed.length + added.length > 0) {
    detach(target, removed, reactions);
    const previous = next ? next[PREVIOUS] : target[LAST];
    childrenChanged(target, reactions);
    for (const node of added) {
      setOwner(node, target[OWNER]);
      link(target, node, next);
      if (target[CONNECTED]) connect(node, reactions);
    }
    recordMutation({ type: 'childList', target, added, removed, previous, next });
  }
  run(reactions);
}

export function insert(parent: Node, node: Node, before: Node | null): void {
  const reactions: Reactions = [];
  const next = before === node ? node[NEXT] : before;
  splice(parent, [], takeFor(parent, node, reactions), next, reactions);
}

export function remove(node: Node): void {
  const reactions: Reactions = [];
  if (node[PARENT]) take(node, reactions);
  run(reactions);
}

export function replace(child: Node, node: Node): void {
  const reactions: Reactions = [];
  const parent = child[PARENT] as Node;
  const next = child[NEXT] === node ? node[NEXT] : child[NEXT];
  const added = take(node, reactions);
  splice(parent, child === node ? [] : [child], added, next, reactions);
}

export function replaceAll(parent: Node, node: Node | null): void {
  const reactions: Reactions = [];
  const added = node ? takeFor(parent, node, reactions) : [];
  splice(parent, childrenOf(parent), added, null, reactions);
}

export function setData(node: CharacterData, data: string): void {
  const oldValue = node[DATA];
  node[DATA] = data;
  recordMutation({ type: 'characterData', target: node, oldValue });
  const reactions: Reactions = [];
  childrenChanged(node[PARENT], reactions);
  run(reactions);
}

export function assertNode(value: unknown, method: string): asserts value is Node {
  if (!(value as Node | null)?.[TYPE])
    throw new TypeError(`Failed to execute '${method}' on 'Node': parameter 1 is not of type 'Node'.`);
}

/** Throws unless `node` may go into `parent`, before or in place of `child`. */
export function assertInsertable(method: string, parent: Node, node: Node, child: Node | null): void {
  assertNode(node, method);
  const refuse = (name: string, why: string) => domError(name, `Failed to execute '${method}' on 'Node': ${why}.`);
  const [type, parentType] = [node[TYPE], parent[TYPE]];
  if (parentType !== ELEMENT && parentType !== FRAGMENT && parentType !== DOCUMENT)
    throw refuse('HierarchyRequestError', 'This node type does not support this method');
  if (isShadowIncludingAncestor(node, parent))
    throw refuse('HierarchyRequestError', 'The new child element contains the parent');
  if (child && child[PARENT] !== parent)
    throw refuse('NotFoundError', 'The reference node is not a child of this node');
  if (type === DOCUMENT || type === ATTRIBUTE || (parentType === DOCUMENT ? isText(node) : type === DOCTYPE))
    throw refuse('HierarchyRequestError', 'Nodes of this type may not be inserted here');
  const rootElement = parentType === DOCUMENT && type === ELEMENT && elementFrom(parent[FIRST], NEXT);
  if (rootElement && !(method === 'replaceChild' && rootElement === child))
    throw refuse('HierarchyRequestError', 'Only one element on document allowed');
}
