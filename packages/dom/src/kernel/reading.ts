// What the bindings read of the tree.
import { serializeChildren, serializeNode } from '@lp/web/read/html';
import { normalizeSpaces, textOf } from '@lp/web/read/text';
import {
  assignedSlotOf,
  childElements,
  contains,
  findElement,
  flatParent,
  hasChildren,
  isConnected,
  isElement,
  isHtml,
  isRoot,
  isShadowIncludingAncestor,
  isShadowRoot,
  precedes,
  rootOf,
} from '@lp/web/read/walk';
import { elementById, idsOf } from '@lp/web/tree/ids';
import { namespaceOf } from '@lp/web/tree/mutate';
import { DOCUMENT } from '@lp/web/tree/node-types';
import { type AnyNode, type ChildNode, type PageElement, qualifiedNameOf } from '@lp/web/tree/nodes';
import type { World } from './world.js';

/** The bits of `compareDocumentPosition`. */
const POSITION = { disconnected: 1, preceding: 2, following: 4, contains: 8, containedBy: 16, arbitrary: 32 };

function elementFrom(start: ChildNode | null, side: 'next' | 'prev'): ChildNode | null {
  let node = start;
  while (node && !isElement(node)) node = node[side];
  return node;
}

const childAt = (node: AnyNode, end: 'firstChild' | 'lastChild') => (hasChildren(node) ? node[end] : null);

function positionOf(node: AnyNode, other: AnyNode): number {
  if (node === other) return 0;
  if (rootOf(node) !== rootOf(other)) return POSITION.disconnected | POSITION.arbitrary | POSITION.preceding;
  if (contains(node, other)) return POSITION.containedBy | POSITION.following;
  if (contains(other, node)) return POSITION.contains | POSITION.preceding;
  return precedes(node, other) ? POSITION.following : POSITION.preceding;
}

function areEqual(a: AnyNode, b: AnyNode): boolean {
  if (a.nodeType !== b.nodeType) return false;
  if (!hasChildren(a) || !hasChildren(b))
    return !hasChildren(a) && !hasChildren(b) && a.data === b.data && a.names?.join('\0') === b.names?.join('\0');
  if (isElement(a) && isElement(b)) {
    const names = Object.keys(a.attribs);
    if (a.namespace !== b.namespace || qualifiedNameOf(a) !== qualifiedNameOf(b)) return false;
    if (names.length !== Object.keys(b.attribs).length) return false;
    if (names.some((name) => a.attribs[name] !== b.attribs[name])) return false;
  }
  const theirs = b.children;
  return a.children.length === theirs.length && a.children.every((child, at) => areEqual(child, theirs[at] as AnyNode));
}

/** `name` is that of a child of the root `html` element, which `alias` may stand in for. */
function documentPart(document: AnyNode, name: string, alias?: string): AnyNode | undefined {
  const root = elementFrom(childAt(document, 'firstChild'), 'next');
  if (!root || !isElement(root) || root.name !== 'html' || !isHtml(root)) return undefined;
  return childElements(root).find((child) => (child.name === name || child.name === alias) && isHtml(child));
}

/** An attribute's name as a script gave it, as it is stored on this element. */
export const storedName = (element: PageElement, name: string): string =>
  isHtml(element) && element.owner?.contentType === 'text/html' ? name.toLowerCase() : name;

const markupOptions = (world: World, node: number) => ({ scripting: world.shown.has(world.document(node)) });

const attributeOf = (element: PageElement, name: string) => ({
  name,
  value: element.attribs[name],
  namespace: namespaceOf(element, name),
});

export const reading = {
  /** The local name of a plain HTML element. For any other element, its parts as JSON. Otherwise the `nodeType`, negated for a shadow root. */
  kindOf(world: World, number: number): string | number {
    const node = world.node(number);
    if (!isElement(node)) return isRoot(node) && isShadowRoot(node) ? -node.nodeType : node.nodeType;
    const prefix = node.rare?.prefix;
    return isHtml(node) && !prefix ? node.name : JSON.stringify([node.name, node.namespace || null, prefix ?? null]);
  },
  owner: (world: World, node: number) => world.numberOf(world.document(node)),
  isConnected: (world: World, node: number) => isConnected(world.node(node)),
  parent: (world: World, node: number) => world.numberOf(world.node(node).parent),
  firstChild: (world: World, node: number) => world.numberOf(childAt(world.node(node), 'firstChild')),
  lastChild: (world: World, node: number) => world.numberOf(childAt(world.node(node), 'lastChild')),
  next: (world: World, node: number) => world.numberOf(world.node(node).next),
  previous: (world: World, node: number) => world.numberOf(world.node(node).prev),
  firstElement: (world: World, node: number) => world.numberOf(elementFrom(world.parent(node).firstChild, 'next')),
  lastElement: (world: World, node: number) => world.numberOf(elementFrom(world.parent(node).lastChild, 'prev')),
  nextElement: (world: World, node: number) => world.numberOf(elementFrom(world.node(node).next, 'next')),
  previousElement: (world: World, node: number) => world.numberOf(elementFrom(world.node(node).prev, 'prev')),
  root: (world: World, node: number) => world.numberOf(rootOf(world.node(node))),
  content: (world: World, template: number) => world.numberOf(world.element(template).content),
  shadow: (world: World, host: number) => world.numberOf(world.element(host).shadow),
  host: (world: World, shadow: number) => world.numberOf(world.root(shadow).shadowInit && world.root(shadow).host),
  shadowInit: (world: World, shadow: number) => JSON.stringify(world.root(shadow).shadowInit),
  assignedSlot: (world: World, node: number) => world.numberOf(assignedSlotOf(world.node(node))),
  /** It stays within the document. */
  flatParent(world: World, number: number): number {
    const node = world.node(number);
    return (node.parent ?? node).nodeType === DOCUMENT ? 0 : world.numberOf(flatParent(node));
  },
  elementById: (world: World, node: number, id: string) => world.numberOf(elementById(world.node(node), id)),
  countId: (world: World, root: number, id: string) => idsOf(world.root(root)).get(id)?.size ?? 0,

  contains: (world: World, node: number, other: number) => contains(world.node(node), world.node(other)),
  containsThroughShadows: (world: World, node: number, other: number) =>
    isShadowIncludingAncestor(world.node(node), world.node(other)),
  comparePosition: (world: World, node: number, other: number) => positionOf(world.node(node), world.node(other)),
  areEqual: (world: World, node: number, other: number) => areEqual(world.node(node), world.node(other)),

  text: (world: World, node: number) => textOf(world.node(node)),
  /** One of `PageData.names`. */
  nameAt: (world: World, node: number, index: number) => world.data(node).names?.[index | 0] ?? '',
  attribute(world: World, number: number, name: string): string | null {
    const element = world.element(number);
    return element.attribs[storedName(element, name)] ?? null;
  },
  storedName: (world: World, element: number, name: string) => storedName(world.element(element), name),
  /** Each with its name, its value and its namespace. */
  attributes(world: World, number: number): string {
    const element = world.element(number);
    return JSON.stringify(Object.keys(element.attribs).map((name) => attributeOf(element, name)));
  },
  attributeCount: (world: World, number: number) => Object.keys(world.element(number).attribs).length,
  attributeAt(world: World, number: number, index: number): string | undefined {
    const element = world.element(number);
    const name = Object.keys(element.attribs)[index >>> 0];
    return name && JSON.stringify(attributeOf(element, name));
  },

  contentType: (world: World, document: number) => world.root(document).contentType,
  isQuirks: (world: World, document: number) => world.root(document).mode === 'quirks',
  head: (world: World, document: number) => world.numberOf(documentPart(world.node(document), 'head')),
  body: (world: World, document: number) => world.numberOf(documentPart(world.node(document), 'body', 'frameset')),
  title(world: World, document: number): string {
    const title = findElement(world.parent(document), (element) => element.name === 'title' && isHtml(element));
    return title ? normalizeSpaces(textOf(title)) : '';
  },

  outerHtml: (world: World, node: number) => serializeNode(world.node(node), markupOptions(world, node)),
  /** `shadows` lists the shadow roots to write. With `serializable`, so are those that were made for it. */
  innerHtml(world: World, node: number, shadows = '', serializable = false): string {
    const wanted = shadows.split(',').map(Number);
    return serializeChildren(world.parent(node), {
      ...markupOptions(world, node),
      takesShadow: (root) =>
        (serializable && root.shadowInit?.serializable) || (root.number > 0 && wanted.includes(root.number)),
    });
  },
};
