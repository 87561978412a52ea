// Ways through a snapshot. Indexes are kept for each root, so a tree's shape and ids must not change once it is read.

import type { AnyNode, ChildNode, ParentNode, Text } from 'domhandler';
import { addTo, memoize } from './collections.js';
import type { PageElement, PageRoot } from './snapshot.js';

const HTML_NAMESPACE = 'http://www.w3.org/1999/xhtml';
const NO_NODES: readonly ChildNode[] = [];

export function isElement(node: AnyNode): node is PageElement {
  const type: string = node.type;
  return type === 'tag' || type === 'script' || type === 'style';
}

export const isText = (node: AnyNode): node is Text => node.type === 'text';

export const isRoot = (node: AnyNode): node is PageRoot => node.type === 'root';

/** False for SVG and MathML. */
export const isHtml = ({ namespace }: PageElement): boolean => namespace === HTML_NAMESPACE || namespace === undefined;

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

export const childElements = (parent: ParentNode): PageElement[] => parent.children.filter(isElement);

export function firstChildNamed(parent: ParentNode, name: string): PageElement | undefined {
  return parent.children.find((child): child is PageElement => isElement(child) && child.name === name);
}

/** The document or shadow root that holds a node. */
export function rootOf(node: AnyNode): PageRoot {
  let at = node;
  while (at.parent) at = at.parent;
  return at as PageRoot;
}

export const isShadowRoot = (root: PageRoot): boolean => root.host !== undefined && root.host.shadow === root;

/** The document that holds a node, which is a frame's own for a node in a frame. */
export function documentOf(node: AnyNode): PageRoot {
  let root = rootOf(node);
  while (root.host && isShadowRoot(root)) root = rootOf(root.host);
  return root;
}

function searchBelow(scope: ParentNode, test: (element: PageElement) => unknown): PageElement | undefined {
  let node = scope.children[0];
  while (node) {
    if (isElement(node)) {
      if (test(node)) return node;
      if (node.children.length > 0) {
        node = node.children[0];
        continue;
      }
    }
    while (!node.next) {
      if (node.parent === scope || !node.parent) return undefined;
      node = node.parent as ChildNode;
    }
    node = node.next;
  }
  return undefined;
}

/** A page is searched many times, and a list is much quicker to go through than a tree. */
const elementsOf = memoize((root: PageRoot) => {
  const elements: PageElement[] = [];
  searchBelow(root, (element) => {
    elements.push(element);
  });
  return elements;
});

/** The first descendant in the same tree that passes the test, in document order. Template content is left out. */
export const findElement = (scope: ParentNode, test: (element: PageElement) => unknown): PageElement | undefined =>
  isRoot(scope) ? elementsOf(scope).find(test) : searchBelow(scope, test);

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

const idsOf = memoize((root: PageRoot) => {
  const ids = new Map<string, PageElement>();
  findElement(root, (element) => {
    const { id } = element.attribs;
    if (id && !ids.has(id)) ids.set(id, element);
  });
  return ids;
});

/** The element with this id in the tree of `node`. */
export const elementById = (node: AnyNode, id: string): PageElement | undefined => idsOf(rootOf(node)).get(id);

const slottingOf = memoize((shadow: PageRoot) => {
  const byName = new Map<string, PageElement>();
  for (const slot of filterElements(shadow, ({ name }) => name === 'slot').reverse())
    byName.set(slot.attribs.name ?? '', slot);
  const slots = new Map<AnyNode, PageElement>();
  const assigned = new Map<PageElement, ChildNode[]>();
  for (const child of shadow.host?.children ?? NO_NODES) {
    const slot = isElement(child) ? byName.get(child.attribs.slot ?? '') : isText(child) && byName.get('');
    if (!slot) continue;
    slots.set(child, slot);
    addTo(assigned, slot, child);
  }
  return { slots, assigned };
});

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
  return node.name === 'template' ? NO_NODES : node.children;
}

/** The inverse of `flatChildren`. Undefined for the top `html` element, and for a host's child that no slot takes. */
export function flatParent(node: AnyNode): PageElement | undefined {
  if (isRoot(node)) return node.host;
  const { parent } = node;
  if (!parent) return undefined;
  if (!isElement(parent)) return (parent as PageRoot).host;
  return parent.shadow ? slottingOf(parent.shadow).slots.get(node) : parent;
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
