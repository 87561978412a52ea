// The members that several kinds of node share: ParentNode, ChildNode and the searches.
import { ask } from '../../bridge.js';
import { extend } from '../../globals.js';
import { queryAll, queryFirst } from '../css/query.js';
import { CONNECTED, FIRST, NEXT, NUMBER, OWNER, PARENT, PREVIOUS, STATE, TEXT_CONTENT } from '../slots.js';
import { CharacterData, createText, DocumentType, Text } from './character-data.js';
import { collectionOf, NodeList, staticList } from './collections.js';
import { Document } from './document.js';
import { Element } from './element.js';
import { createFragment, DocumentFragment, type ShadowRoot } from './fragment.js';
import type { Node } from './node.js';
import { settle } from './reactions.js';
import { assertNode, insert, remove, replace, replaceAll, setText } from './tree.js';
import { assignedSlotOf, rootOf, textOf } from './walk.js';
import { nodeAt } from './wrappers.js';

type Insertable = Node | string;

/** One node that holds them all, checked against the parent that it is meant for. */
function gather(parent: Node, values: Insertable[], method: string): Node {
  const nodes = values.map((value) =>
    (value as Node | null)?.[NUMBER] ? (value as Node) : createText(parent[OWNER], `${value}`),
  );
  if (nodes.length === 1) return nodes[0] as Node;
  for (const node of nodes) settle(ask('mayInsert', parent[NUMBER], node[NUMBER]), method);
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

const parentNode: ThisType<Node> & object = {
  get children() {
    return collectionOf(this, 'children');
  },
  get childElementCount() {
    return ask('listLength', this[NUMBER], 'children');
  },
  get firstElementChild() {
    return nodeAt(ask('firstElement', this[NUMBER]));
  },
  get lastElementChild() {
    return nodeAt(ask('lastElement', this[NUMBER]));
  },
  querySelector(selector: string) {
    return queryFirst(this, selector);
  },
  querySelectorAll(selector: string) {
    return staticList(NodeList, queryAll(this, selector));
  },
  moveBefore(node: Node, child: Node | null) {
    assertNode(node, 'moveBefore');
    const { focused } = this[OWNER][STATE];
    insert(this, node, child, 'moveBefore');
    if (focused?.[CONNECTED]) ask('keepFocus', focused[NUMBER]);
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
    return nodeAt(ask('nextElement', this[NUMBER]));
  },
  get previousElementSibling() {
    return nodeAt(ask('previousElement', this[NUMBER]));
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

const searches: ThisType<Node> & object = {
  getElementsByTagName(name: string) {
    return collectionOf(this, 'tag', `${name}`);
  },
  getElementsByTagNameNS(namespace: string | null, name: string) {
    return collectionOf(this, 'tagNS', `${name} ${namespace ?? ''}`);
  },
  getElementsByClassName(names: string) {
    return collectionOf(this, 'class', `${names}`);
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
