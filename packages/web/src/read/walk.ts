// Ways through a tree.
import { memoize } from '../tree/memos.js';
import { DOCUMENT, HTML } from '../tree/node-types.js';
import { addTo } from './collections.js';
import type { AnyNode, ChildNode, PageElement, PageRoot, ParentNode, Text } from './snapshot.js';

const NO_NODES: readonly ChildNode[] = [];

export const isElement = (node: AnyNode): node is PageElement => node.type === 'tag';

export const isText = (node: AnyNode): node is Text => node.type === 'text';

export const isRoot = (node: AnyNode): node is PageRoot => node.type === 'root';

export const hasChildren = (node: AnyNode): node is ParentNode => isElement(node) || isRoot(node);

/** False for SVG and MathML. */
export const isHtml = ({ namespace }: PageElement): boolean => namespace === HTML;

export const hasAttribute = (element: PageElement, name: string): boolean => element.attribs[name] !== undefined;

/** The words of an attribute such as `class` or `rel`. */
export const tokensOf = (value: string | undefined): string[] => value?.match(/[^\t\n\f\r ]+/g) ?? [];

export function parentElement({ parent }: AnyNode): PageElement | undefined {
  return parent && isElement(parent) ? parent : undefined;
}

/** The element itself or its nearest ancestor in the same tree that passes the test. */
export function closest(node: AnyNode | undefined, test: (element: PageElement) => boolean): PageElement | undefined {
  for (let at: AnyNode | null | undefined = node; at; at = at.parent) if (isElement(at) && test(at)) return at;
  return undefined;
}

/** Like `children`, the list is not for keeping across a change. */
export function childElements(parent: ParentNode): readonly PageElement[] {
  parent.elementList ??= parent.children.filter(isElement);
  return parent.elementList;
}

export function firstChildNamed(parent: ParentNode, name: string): PageElement | undefined {
  return parent.children.find((child): child is PageElement => isElement(child) && child.name === name);
}

/** The document or shadow root that holds a node. In a tree that a script has yet to insert, it may be any node. */
export function rootOf(node: AnyNode): PageRoot {
  let at = node;
  while (at.parent) at = at.parent;
  return at as PageRoot;
}

export const isShadowRoot = (root: PageRoot): boolean => root.shadowInit !== undefined;

/** The parent, or the host of a shadow root. */
export const parentOrHost = (node: AnyNode): ParentNode | undefined =>
  node.parent ?? (isRoot(node) && isShadowRoot(node) ? node.host : undefined);

function shadowIncludingRootOf(node: AnyNode): PageRoot {
  let root = rootOf(node);
  while (root.host && isShadowRoot(root)) root = rootOf(root.host);
  return root;
}

/** The document that holds a node, which is a frame's own for a node in a frame. */
export const documentOf = (node: AnyNode): PageRoot => node.owner ?? shadowIncludingRootOf(node);

export const isConnected = (node: AnyNode): boolean => shadowIncludingRootOf(node).nodeType === DOCUMENT;

export function contains(ancestor: AnyNode, node: AnyNode | undefined): boolean {
  for (let at: AnyNode | null | undefined = node; at; at = at.parent) if (at === ancestor) return true;
  return false;
}

export function isShadowIncludingAncestor(ancestor: AnyNode, node: AnyNode | undefined): boolean {
  for (let at = node; at; at = parentOrHost(at)) if (at === ancestor) return true;
  return false;
}

/** The node after `node` and its descendants, inside `root`. */
export function after(node: AnyNode, root?: AnyNode): ChildNode | null {
  for (let at: AnyNode | null = node; at && at !== root; at = at.parent) if (at.next) return at.next;
  return null;
}

/** The next node in tree order, inside `root`. */
export const following = (node: AnyNode, root?: AnyNode): ChildNode | null =>
  (hasChildren(node) && node.firstChild) || after(node, root);

/** Visits `root` and all below it, with each shadow tree before its host's children. */
export function eachShadowIncluding(root: AnyNode, visit: (node: AnyNode) => void): void {
  for (let node: AnyNode | null = root; node; node = following(node, root)) {
    visit(node);
    if (isElement(node) && node.shadow) eachShadowIncluding(node.shadow, visit);
  }
}

/** Whether `a` comes before `b`. Both are in one tree, and an ancestor comes first. */
export function precedes(a: AnyNode, b: AnyNode): boolean {
  const branchesToA = new Map<AnyNode, AnyNode | null>();
  for (let node: AnyNode | null = a, child = null; node; child = node, node = node.parent) branchesToA.set(node, child);
  let common: AnyNode | null = b;
  let branchToB: AnyNode | null = null;
  for (; common && !branchesToA.has(common); common = common.parent) branchToB = common;
  if (!common || !branchToB) return false;
  let forward = branchesToA.get(common) ?? null;
  if (!forward) return true;
  // Looking both ways keeps neighbours quick in a long list.
  for (let backward: AnyNode | null = forward; forward && backward !== branchToB; backward = backward?.prev ?? null) {
    if (forward === branchToB) return true;
    forward = forward.next;
  }
  return false;
}

/** The first descendant in the same tree that passes the test, in document order. */
export function findElement(scope: ParentNode, test: (element: PageElement) => unknown): PageElement | undefined {
  let node = scope.firstChild;
  while (node) {
    if (isElement(node)) {
      if (test(node)) return node;
      if (node.firstChild) {
        node = node.firstChild;
        continue;
      }
    }
    node = node.next ?? after(node, scope);
  }
  return undefined;
}

/** Every descendant in the same tree that passes the test. */
export function filterElements(scope: ParentNode, test: (element: PageElement) => unknown): PageElement[] {
  const found: PageElement[] = [];
  findElement(scope, (element) => {
    if (test(element)) found.push(element);
  });
  return found;
}

/** Like `findElement`, and then on through the open shadow roots and frames below the scope. */
export function findDeep(
  scope: ParentNode,
  test: (element: PageElement, tree: ParentNode) => unknown,
): PageElement | undefined {
  const trees = [scope];
  const enter = ({ shadow, frame }: PageElement) => {
    if (shadow) trees.push(shadow);
    if (frame) trees.push(frame);
  };
  if (isElement(scope)) enter(scope);
  for (const tree of trees) {
    const found = findElement(tree, (element) => {
      enter(element);
      return test(element, tree);
    });
    if (found) return found;
  }
  return undefined;
}

const slottingOf = memoize(
  (shadow: PageRoot) => {
    const byName = new Map<string, PageElement>();
    for (const slot of filterElements(shadow, ({ name }) => name === 'slot').reverse())
      byName.set(slot.attribs.name ?? '', slot);
    const manualSlots = shadow.shadowInit?.manualSlots;
    const slots = new Map<AnyNode, PageElement>();
    const assigned = new Map<PageElement, ChildNode[]>();
    for (const child of shadow.host?.children ?? NO_NODES) {
      const named = isElement(child) ? byName.get(child.attribs.slot ?? '') : isText(child) && byName.get('');
      const slot = manualSlots ? manualSlots.get(child) : named;
      if (!slot) continue;
      slots.set(child, slot);
      addTo(assigned, slot, child);
    }
    return { slots, assigned };
  },
  ['name', 'slot'],
);

export function assignedSlotOf(node: AnyNode): PageElement | undefined {
  const shadow = parentElement(node)?.shadow;
  return shadow && slottingOf(shadow).slots.get(node);
}

/** The nodes that a slot shows in place of its own children. */
export function assignedNodes(slot: PageElement): readonly ChildNode[] | undefined {
  const root = rootOf(slot);
  return isShadowRoot(root) ? slottingOf(root).assigned.get(slot) : undefined;
}

/** A node's children in the order of rendering: shadow roots and frames opened, slots filled. */
export function flatChildren(node: AnyNode): readonly ChildNode[] {
  if (!isElement(node)) return isRoot(node) ? node.children : NO_NODES;
  const inner = node.shadow ?? node.frame;
  if (inner) return inner.children;
  if (node.name === 'slot') return assignedNodes(node) ?? node.children;
  return node.children;
}

/** The inverse of `flatChildren`. Undefined for the top `html` element, and for a host's child that no slot takes. */
export function flatParent(node: AnyNode): PageElement | undefined {
  if (isRoot(node)) return node.host;
  const { parent } = node;
  if (!parent) return undefined;
  if (!isElement(parent)) return (parent as PageRoot).host;
  return parent.shadow ? assignedSlotOf(node) : parent;
}

/** Visits the elements below `scope` in the order of rendering. Returning false skips an element's content. */
export function walkFlat(
  scope: AnyNode,
  visit: (element: PageElement) => unknown,
  childrenOf: (node: AnyNode) => readonly ChildNode[] = flatChildren,
): void {
  for (const child of childrenOf(scope))
    if (isElement(child) && visit(child) !== false) walkFlat(child, visit, childrenOf);
}
