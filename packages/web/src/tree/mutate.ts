// Changes to a tree that is in use. Each keeps the indexes and memos true, and tells the document's watchers.
import { eachShadowIncluding, isElement, isHtml, rootOf } from '../read/walk.js';
import { addId, removeId, updateIds } from './ids.js';
import { forgetAbove, forgetOn, LIVE_STATE } from './memos.js';
import {
  type AnyNode,
  type ChildNode,
  link,
  type PageData,
  type PageElement,
  type PageRoot,
  type ParentNode,
  rareOf,
  stateOf,
  unlink,
} from './nodes.js';
import type { LiveState, ShadowInit } from './state.js';

export type Mutation =
  | {
      type: 'childList';
      target: ParentNode;
      added: readonly ChildNode[];
      removed: readonly ChildNode[];
      previous: ChildNode | null;
      next: ChildNode | null;
    }
  | { type: 'attributes'; target: PageElement; name: string; namespace?: string; oldValue: string | undefined }
  | {
      type: 'characterData';
      target: PageData;
      oldValue: string;
      edit: { offset: number; count: number; length: number };
    }
  /** Its live state changed, or it got a shadow root. A move of the focus or the pointer is no content. */
  | { type: 'state'; target: PageElement; isContent: boolean };

/** Is called after the change, for connected nodes and others alike. */
export type Watcher = (mutation: Mutation) => void;

const NO_NODES: readonly ChildNode[] = [];
const SHADOW_HOST = /^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span|[a-z].*-.*)$/;

function report(mutation: Mutation): void {
  const watchers = mutation.target.owner?.watchers;
  if (watchers) for (const watcher of watchers) watcher(mutation);
}

export function adopt(root: AnyNode, owner: PageRoot | undefined): void {
  if (root.owner === owner) return;
  eachShadowIncluding(root, (node) => {
    node.owner = owner;
  });
}

/** Takes `removed` out of `target` and puts `added`, which have no parent, before `next`, as one mutation. */
function splice(
  target: ParentNode,
  removed: readonly ChildNode[],
  added: readonly ChildNode[],
  next: ChildNode | null,
): void {
  if (removed.length + added.length === 0) return;
  const hasElements = added.some(isElement) || removed.some(isElement);
  const ids = hasElements && rootOf(target).ids;
  for (const node of removed) {
    unlink(node);
    if (ids) updateIds(ids, node, removeId);
  }
  const previous = next ? next.prev : target.lastChild;
  for (const node of added) {
    adopt(node, target.owner);
    link(target, node, next);
    if (ids) updateIds(ids, node, addId);
  }
  if (hasElements) forgetAbove(target);
  else forgetOn(target);
  report({ type: 'childList', target, added, removed, previous, next });
}

export function remove(node: ChildNode): void {
  if (node.parent) splice(node.parent, [node], NO_NODES, node.next);
}

/** Takes a node out of its parent, or the children out of a fragment, and returns them. */
function take(node: AnyNode): readonly ChildNode[] {
  if (node.type !== 'root') {
    remove(node);
    return [node];
  }
  const children = [...node.children];
  splice(node, children, NO_NODES, null);
  return children;
}

export function insert(parent: ParentNode, node: AnyNode, before: ChildNode | null = null): void {
  const next = before === node ? node.next : before;
  splice(parent, NO_NODES, take(node), next);
}

export function replace(child: ChildNode, node: AnyNode): void {
  const parent = child.parent as ParentNode;
  const next = child.next === node ? node.next : child.next;
  const added = take(node);
  splice(parent, child === node ? NO_NODES : [child], added, next);
}

export function replaceAll(parent: ParentNode, node: AnyNode | undefined): void {
  const added = node ? take(node) : NO_NODES;
  splice(parent, [...parent.children], added, null);
}

export function replaceData(target: PageData, offset: number, count: number, data: string): void {
  const oldValue = target.data;
  target.data = oldValue.slice(0, offset) + data + oldValue.slice(offset + count);
  report({ type: 'characterData', target, oldValue, edit: { offset, count, length: data.length } });
}

export const setData = (target: PageData, data: string): void => replaceData(target, 0, target.data.length, data);

/** With no `value`, removes it. A `namespace` counts only for an attribute that is new. */
export function setAttribute(target: PageElement, name: string, value: string | undefined, namespace?: string): void {
  const oldValue = target.attribs[name];
  if (value === undefined && oldValue === undefined) return;
  if (namespace && oldValue === undefined)
    rareOf(target).namespaces = { ...target.rare?.namespaces, [name]: namespace };
  const mutation: Mutation = { type: 'attributes', target, name, namespace: namespaceOf(target, name), oldValue };
  const ids = name === 'id' && rootOf(target).ids;
  if (ids) removeId(ids, target);
  if (value !== undefined) target.attribs[name] = value;
  else {
    delete target.attribs[name];
    delete target.rare?.namespaces?.[name];
  }
  if (ids) addId(ids, target);
  forgetAbove(target, name);
  report(mutation);
}

export function namespaceOf({ rare }: PageElement, attribute: string): string | undefined {
  return rare?.namespaces && Object.hasOwn(rare.namespaces, attribute) ? rare.namespaces[attribute] : undefined;
}

/** Says that something changed which selectors or readers may see, and which is neither markup nor `live`. */
export function touch(target: PageElement, isContent = true): void {
  forgetAbove(target, LIVE_STATE);
  report({ type: 'state', target, isContent });
}

export function setLive(target: PageElement, state: LiveState, isContent = true): void {
  target.live = { ...target.live, ...state };
  touch(target, isContent);
}

export const canHostShadow = (element: PageElement): boolean =>
  !element.shadow && isHtml(element) && SHADOW_HOST.test(element.name);

export function attachShadow(host: PageElement, root: PageRoot, init: ShadowInit): void {
  root.owner = host.owner;
  root.host = host;
  root.shadowInit = init;
  host.shadow = root;
  touch(host);
}

/** Moves the focus or the pointer of a document, with no event. */
export function setUserState(document: PageRoot, name: 'focused' | 'hovered', element: PageElement | undefined): void {
  const state = stateOf(document);
  const previous = state[name];
  if (previous === element) return;
  state[name] = element;
  if (previous) setLive(previous, { [name]: undefined }, false);
  if (element) setLive(element, { [name]: true }, false);
}
