// What the bindings change in the tree. A service that can be refused, or can cause reactions, returns an outcome.
import {
  eachShadowIncluding,
  hasChildren,
  isElement,
  isHtml,
  isRoot,
  isShadowIncludingAncestor,
  isText,
} from '@lp/web/read/walk';
import { forgetOn } from '@lp/web/tree/memos';
import {
  adopt,
  attachShadow,
  canHostShadow,
  insert,
  remove,
  replace,
  replaceAll,
  replaceData,
  setAttribute,
  setData,
  setLive,
  touch,
} from '@lp/web/tree/mutate';
import { ATTRIBUTE, DOCTYPE, DOCUMENT } from '@lp/web/tree/node-types';
import {
  type AnyNode,
  type ChildNode,
  createElement,
  createFragment,
  createText,
  PageData,
  type PageElement,
  type ParentNode,
  rareOf,
} from '@lp/web/tree/nodes';
import type { ShadowInit } from '@lp/web/tree/state';
import { normalize, splitText } from '@lp/web/tree/texts';
import { REFUSED } from './contract.js';
import { addContent, copyOf } from './copying.js';
import { storedName } from './reading.js';
import type { World } from './world.js';

/** Why `node` may not go into `parent`, before or in place of `child`. */
export function refusalOf(
  parent: AnyNode,
  node: AnyNode,
  child: AnyNode | null,
  isReplacing = false,
): number | undefined {
  if (!hasChildren(parent)) return REFUSED.noChildren;
  if (hasChildren(node) && isShadowIncludingAncestor(node, parent)) return REFUSED.cycle;
  if (child && child.parent !== parent) return REFUSED.noSuchReference;
  const { nodeType } = node;
  const isDocument = parent.nodeType === DOCUMENT;
  if (nodeType === DOCUMENT || nodeType === ATTRIBUTE || (isDocument ? isText(node) : nodeType === DOCTYPE))
    return REFUSED.wrongType;
  const root = isDocument && isElement(node) && parent.children.find(isElement);
  return root && !(isReplacing && root === child) ? REFUSED.secondRoot : undefined;
}

const optional = (world: World, number: number): AnyNode | null => (number === 0 ? null : world.node(number));

export const changing = {
  createDocument: (world: World, contentType: string) => world.numberOf(world.createDocument(contentType)),
  createFragment: (world: World, owner: number) => world.add(createFragment(), world.document(owner)),
  /** `names` is `PageData.names` as JSON. */
  createData(world: World, owner: number, nodeType: number, data: string, names?: string): number {
    const list = names === undefined ? undefined : (JSON.parse(names) as unknown[]).map(String);
    return world.add(new PageData(nodeType, `${data}`, list), world.document(owner));
  },
  createElement(world: World, owner: number, name: string, namespace: string, prefix?: string): number {
    const document = world.document(owner);
    const element = createElement(`${name}`, `${namespace}`);
    if (prefix) rareOf(element).prefix = `${prefix}`;
    if (name === 'template' && isHtml(element)) addContent(world, element, document);
    return world.add(element, document);
  },
  /** The bindings take the reactions afterwards. */
  clone: (world: World, node: number, owner: number, isDeep: boolean) =>
    world.numberOf(copyOf(world, world.node(node), world.document(owner), isDeep)),

  /** Only checks, and changes nothing. */
  mayInsert: (world: World, parent: number, node: number) =>
    refusalOf(world.node(parent), world.node(node), null) ?? world.reactions.outcome,
  insert(world: World, parent: number, node: number, before: number): number {
    const [target, added, next] = [world.node(parent), world.node(node), optional(world, before)];
    const refusal = refusalOf(target, added, next);
    if (refusal === undefined) insert(target as ParentNode, added, next as ChildNode | null);
    return refusal ?? world.reactions.outcome;
  },
  replace(world: World, parent: number, node: number, child: number): number {
    const refusal = refusalOf(world.node(parent), world.node(node), world.node(child), true);
    if (refusal === undefined) replace(world.child(child), world.node(node));
    return refusal ?? world.reactions.outcome;
  },
  replaceAll(world: World, parent: number, node: number): number {
    const [target, added] = [world.parent(parent), optional(world, node)];
    const refusal = added ? refusalOf(target, added, target.children.find(isElement) ?? null, true) : undefined;
    if (refusal === undefined) replaceAll(target, added ?? undefined);
    return refusal ?? world.reactions.outcome;
  },
  /** With a `parent`, the node must be its child. */
  remove(world: World, number: number, parent: number): number {
    const node = world.node(number);
    if (parent !== 0 && node.parent !== world.node(parent)) return REFUSED.noSuchChild;
    if (!isRoot(node)) remove(node);
    return world.reactions.outcome;
  },
  adopt(world: World, number: number, document: number): number {
    const node = world.node(number);
    if (node.nodeType === DOCUMENT || (isRoot(node) && node.shadowInit)) return REFUSED.wrongType;
    if (!isRoot(node)) remove(node);
    adopt(node, world.document(document));
    return world.reactions.outcome;
  },
  /** `textContent`. */
  setText(world: World, number: number, text: string): number {
    const node = world.node(number);
    if (hasChildren(node)) replaceAll(node, text ? createText(`${text}`) : undefined);
    else setData(node, `${text}`);
    return world.reactions.outcome;
  },
  replaceData(world: World, number: number, offset: number, count: number, data: string): number {
    const node = world.data(number);
    if (offset > node.data.length) return REFUSED.noSuchOffset;
    replaceData(node, offset, Math.min(count, node.data.length - offset), `${data}`);
    return world.reactions.outcome;
  },
  /** Returns the new node. The bindings take the reactions afterwards. */
  splitText: (world: World, node: number, offset: number) => world.numberOf(splitText(world.data(node), offset)),
  normalize(world: World, node: number): number {
    normalize(world.node(node));
    return world.reactions.outcome;
  },
  setAttribute(world: World, number: number, name: string, value: string | null, namespace?: string): number {
    const element = world.element(number);
    const stored = namespace === undefined ? storedName(element, `${name}`) : `${name}`;
    setAttribute(element, stored, value === null ? undefined : `${value}`, namespace);
    return world.reactions.outcome;
  },

  attachShadow(world: World, number: number, json: string): number {
    const host = world.element(number);
    const { isManual, ...init } = JSON.parse(json) as ShadowInit & { isManual: boolean };
    const existing = host.shadow?.shadowInit;
    if (host.shadow && existing?.declarative && existing.mode === init.mode) {
      existing.declarative = false;
      replaceAll(host.shadow, undefined);
    } else if (!canHostShadow(host)) return REFUSED.noShadow;
    else attachShadow(host, createFragment(), { ...init, manualSlots: isManual ? new Map() : undefined });
    return world.reactions.outcome;
  },
  assignSlot(world: World, shadow: number, number: number, nodes: string): void {
    const [root, slot] = [world.root(shadow), world.element(number)];
    const slots = root.shadowInit?.manualSlots;
    if (!slots || !root.host) return;
    for (const [node, holder] of slots) if (holder === slot) slots.delete(node);
    for (const node of JSON.parse(nodes) as number[]) slots.set(world.child(node), slot);
    forgetOn(root);
    touch(root.host);
  },

  /** From now on, elements of this name come to the bindings' notice. */
  defineElement(world: World, name: string): void {
    world.reactions.defined.add(name);
  },
  /** Those at or below `root` that have a definition and have not taken it on. */
  awaitingUpgrade(world: World, root: number): string {
    const waiting: PageElement[] = [];
    eachShadowIncluding(world.node(root), (node) => {
      if (isElement(node) && !node.live?.defined && world.reactions.hasDefinition(node)) waiting.push(node);
    });
    return world.list(waiting);
  },
  setIs(world: World, element: number, name: string): void {
    rareOf(world.element(element)).is = `${name}`;
  },
  markDefined(world: World, number: number, name: string, isFormAssociated: boolean): void {
    const element = world.element(number);
    if (name !== element.name) rareOf(element).is = name;
    if (isFormAssociated) rareOf(element).isFormAssociated = true;
    setLive(element, { defined: true });
  },
  setStates: (world: World, element: number, states: string) =>
    setLive(world.element(element), { states: (JSON.parse(states) as unknown[]).map(String) }),
  /** The types of the pointer and key events that it listens for, divided by spaces. No style depends on them. */
  setListeners(world: World, number: number, types: string): void {
    const element = world.element(number);
    element.live = { ...element.live, listeners: types ? types.split(' ') : undefined };
  },
};
