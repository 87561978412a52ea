// The members that several kinds of node share: ParentNode, ChildNode and the searches.
import { extend } from '../../globals.js';
import { queryAll, queryFirst } from '../css/query.js';
import { hasToken, memo, tokensOf } from '../idl.js';
import {
  FIRST,
  HTML,
  LAST,
  LOCAL_NAME,
  NAMESPACE,
  NEXT,
  OWNER,
  PARENT,
  PREVIOUS,
  STATE,
  TEXT_CONTENT,
  TYPE,
} from '../slots.js';
import { CharacterData, createText, DocumentType, Text } from './character-data.js';
import { liveElements, NodeList, staticList } from './collections.js';
import { Document } from './document.js';
import { Element, qualifiedNameOf } from './element.js';
import { createFragment, DocumentFragment, type ShadowRoot } from './fragment.js';
import type { Node } from './node.js';
import { assertInsertable, insert, remove, replace, replaceAll } from './tree.js';
import { assignedSlotOf, attr, childElementsOf, elementFrom, findAll, rootOf, textOf } from './walk.js';

type Insertable = Node | string;

/** One node that holds them all, checked against the parent that it is meant for. */
function gather(parent: Node, values: Insertable[], method: string): Node {
  const nodes = values.map((value) =>
    (value as Node | null)?.[TYPE] ? (value as Node) : createText(parent[OWNER], `${value}`),
  );
  for (const node of nodes) assertInsertable(method, parent, node, null);
  if (nodes.length === 1) return nodes[0] as Node;
  const fragment = createFragment(parent[OWNER]);
  for (const node of nodes) insert(fragment, node, null);
  return fragment;
}

/** The nearest sibling that is not itself about to move. */
function stableSibling(node: Node, direction: typeof NEXT | typeof PREVIOUS, moving: Insertable[]): Node | null {
  let sibling = node[direction];
  while (sibling && moving.includes(sibling)) sibling = sibling[direction];
  return sibling;
}

export function setText(parent: Node, value: unknown): void {
  const text = `${value ?? ''}`;
  replaceAll(parent, text ? createText(parent[OWNER], text) : null);
}

const parentNode: ThisType<Node> & object = {
  get children() {
    return memo(this, 'children', () => liveElements(this, () => childElementsOf(this), []));
  },
  get childElementCount() {
    return childElementsOf(this).length;
  },
  get firstElementChild() {
    return elementFrom(this[FIRST], NEXT);
  },
  get lastElementChild() {
    return elementFrom(this[LAST], PREVIOUS);
  },
  querySelector(selector: string) {
    return queryFirst(this, selector);
  },
  querySelectorAll(selector: string) {
    return staticList(NodeList, queryAll(this, selector));
  },
  moveBefore(node: Node, child: Node | null) {
    assertInsertable('moveBefore', this, node, child);
    const state = this[OWNER][STATE];
    const { focused } = state;
    insert(this, node, child);
    state.focused = focused;
  },
  append(...nodes: Insertable[]) {
    insert(this, gather(this, nodes, 'append'), null);
  },
  prepend(...nodes: Insertable[]) {
    insert(this, gather(this, nodes, 'prepend'), this[FIRST]);
  },
  replaceChildren(...nodes: Insertable[]) {
    replaceAll(this, gather(this, nodes, 'replaceChildren'));
  },
};

const childNode: ThisType<Node> & object = {
  get nextElementSibling() {
    return elementFrom(this[NEXT], NEXT);
  },
  get previousElementSibling() {
    return elementFrom(this[PREVIOUS], PREVIOUS);
  },
  remove() {
    remove(this);
  },
  before(...nodes: Insertable[]) {
    const [parent, previous] = [this[PARENT], stableSibling(this, PREVIOUS, nodes)];
    if (parent) insert(parent, gather(parent, nodes, 'before'), previous ? previous[NEXT] : parent[FIRST]);
  },
  after(...nodes: Insertable[]) {
    const [parent, next] = [this[PARENT], stableSibling(this, NEXT, nodes)];
    if (parent) insert(parent, gather(parent, nodes, 'after'), next);
  },
  replaceWith(...nodes: Insertable[]) {
    const [parent, next] = [this[PARENT], stableSibling(this, NEXT, nodes)];
    if (!parent) return;
    const node = gather(parent, nodes, 'replaceChild');
    if (this[PARENT] === parent) replace(this, node);
    else insert(parent, node, next);
  },
};

const search = (root: Node, key: string, test: (element: Element) => boolean) =>
  memo(root, key, () => liveElements(root, () => findAll(root, test), key.startsWith('.') ? ['class'] : []));

const searches: ThisType<Node> & object = {
  getElementsByTagName(name: string) {
    const lower = this[OWNER][STATE].isHtml ? `${name}`.toLowerCase() : name;
    return search(
      this,
      `<${name}`,
      (element) => name === '*' || qualifiedNameOf(element) === (element[NAMESPACE] === HTML ? lower : name),
    );
  },
  getElementsByTagNameNS(namespace: string | null, name: string) {
    const inNamespace = (element: Element) => namespace === '*' || element[NAMESPACE] === (namespace || null);
    return search(
      this,
      `<${namespace} ${name}`,
      (element) => inNamespace(element) && (name === '*' || element[LOCAL_NAME] === name),
    );
  },
  getElementsByClassName(names: string) {
    const wanted = tokensOf(`${names}`);
    return search(
      this,
      `.${names}`,
      (element) => wanted.length > 0 && wanted.every((name) => hasToken(attr(element, 'class'), name)),
    );
  },
};

const text: ThisType<Node> & object = {
  get [TEXT_CONTENT]() {
    return textOf(this);
  },
  set [TEXT_CONTENT](value) {
    setText(this, value);
  },
};

const slottable: ThisType<Node> & object = {
  get assignedSlot() {
    const slot = assignedSlotOf(this);
    return slot && (rootOf(slot) as ShadowRoot)[STATE].mode === 'open' ? slot : null;
  },
};

for (const { prototype } of [Element, Document, DocumentFragment]) extend(prototype, parentNode);
for (const { prototype } of [Element, CharacterData, DocumentType]) extend(prototype, childNode);
for (const { prototype } of [Element, Document]) extend(prototype, searches);
for (const { prototype } of [Element, DocumentFragment]) extend(prototype, text);
for (const { prototype } of [Element, Text]) extend(prototype, slottable);

// In a handler attribute, `remove()` means the page's own function and not the element's method.
const unscopable = {
  append: true,
  prepend: true,
  before: true,
  after: true,
  remove: true,
  replaceWith: true,
  replaceChildren: true,
  slot: true,
};
for (const { prototype } of [Element, Document])
  Object.defineProperty(prototype, Symbol.unscopables, { value: unscopable });
