import { EventTarget } from '../events/event-target.js';
import { constants, domError, memo } from '../idl.js';
import {
  ATTRS,
  CHILD_CACHE,
  CHILDREN,
  CONNECTED,
  CONTENT,
  COPY,
  DATA,
  DOCUMENT,
  FIRST,
  HOST,
  LAST,
  NAMESPACE,
  NEXT,
  NODE_NAME,
  NODE_VALUE,
  OBSERVERS,
  OWNER,
  PARENT,
  PREFIX,
  PREVIOUS,
  STATE,
  TEXT,
  TEXT_CONTENT,
  TYPE,
} from '../slots.js';
import type { CharacterData } from './character-data.js';
import { liveNodeList } from './collections.js';
import type { Document } from './document.js';
import type { Element } from './element.js';
import { addId } from './ids.js';
import type { Registration } from './mutations.js';
import { appendQuietly, assertInsertable, assertNode, insert, remove, replace, setData } from './tree.js';
import {
  attr,
  childrenOf,
  closest,
  contains,
  following,
  isElement,
  parentElementOf,
  precedes,
  rootOf,
} from './walk.js';

/** The document that owns a node made with `new`. It is set once, when the page's document is made. */
export const defaults = { owner: undefined as unknown as Document };

export class Node extends EventTarget {
  declare [TYPE]: number;
  /** A document owns itself. */
  declare [OWNER]: Document;
  declare [CONNECTED]: boolean;
  declare [PARENT]: Node | null;
  declare [FIRST]: Node | null;
  declare [LAST]: Node | null;
  declare [NEXT]: Node | null;
  declare [PREVIOUS]: Node | null;
  declare [CHILD_CACHE]?: Node[];
  declare [OBSERVERS]?: Map<object, Registration>;
  /** On a shadow root. */
  declare [HOST]?: Element;

  constructor() {
    super();
    this[OWNER] = defaults.owner;
    this[CONNECTED] = false;
    this[PARENT] = null;
    this[FIRST] = null;
    this[LAST] = null;
    this[NEXT] = null;
    this[PREVIOUS] = null;
  }

  /** A copy without children. */
  [COPY](_owner: Document): Node {
    throw domError('NotSupportedError', 'This node cannot be cloned.');
  }
  // Subclasses override these and not the public members: sanitizers call Node's own accessors on every kind of node.
  get [NODE_NAME]() {
    return '';
  }
  get [NODE_VALUE](): string | null {
    return null;
  }
  set [NODE_VALUE](_value) {}
  get [TEXT_CONTENT](): string | null {
    return null;
  }
  set [TEXT_CONTENT](_value) {}
  get [CHILDREN](): Node[] {
    this[CHILD_CACHE] ??= childrenOf(this);
    return this[CHILD_CACHE];
  }

  get nodeType() {
    return this[TYPE];
  }
  get nodeName() {
    return this[NODE_NAME];
  }
  get nodeValue() {
    return this[NODE_VALUE];
  }
  set nodeValue(value) {
    this[NODE_VALUE] = value;
  }
  get textContent() {
    return this[TEXT_CONTENT];
  }
  set textContent(value) {
    this[TEXT_CONTENT] = value;
  }
  get baseURI(): string {
    return this[OWNER].baseURI;
  }
  get isConnected() {
    return this[CONNECTED];
  }
  get ownerDocument(): Document | null {
    return this[TYPE] === DOCUMENT ? null : this[OWNER];
  }
  get parentNode() {
    return this[PARENT];
  }
  get parentElement() {
    return parentElementOf(this);
  }
  get firstChild() {
    return this[FIRST];
  }
  get lastChild() {
    return this[LAST];
  }
  get nextSibling() {
    return this[NEXT];
  }
  get previousSibling() {
    return this[PREVIOUS];
  }
  get childNodes() {
    return memo(this, 'childNodes', () => liveNodeList(() => this[CHILDREN]));
  }

  hasChildNodes() {
    return this[FIRST] !== null;
  }
  contains(other: Node | null) {
    return contains(this, other);
  }
  isSameNode(other: Node | null) {
    return this === other;
  }
  isEqualNode(other: Node | null): boolean {
    return !!other && areEqual(this, other);
  }
  cloneNode(deep = false) {
    return clone(this, this[OWNER], deep);
  }

  getRootNode(options?: { composed?: boolean }): Node {
    let root = rootOf(this);
    while (options?.composed && root[HOST]) root = rootOf(root[HOST]);
    return root;
  }

  appendChild(node: Node) {
    assertInsertable('appendChild', this, node, null);
    insert(this, node, null);
    return node;
  }

  insertBefore(node: Node, child: Node | null = null) {
    assertInsertable('insertBefore', this, node, child);
    insert(this, node, child);
    return node;
  }

  replaceChild(node: Node, child: Node) {
    assertNode(child, 'replaceChild');
    assertInsertable('replaceChild', this, node, child);
    replace(child, node);
    return child;
  }

  removeChild(child: Node) {
    assertNode(child, 'removeChild');
    if (child[PARENT] !== this)
      throw domError(
        'NotFoundError',
        "Failed to execute 'removeChild' on 'Node': The node to be removed is not a child of this node.",
      );
    remove(child);
    return child;
  }

  normalize() {
    for (let node = this[FIRST]; node; ) {
      const text = node as CharacterData;
      for (let next = text[NEXT]; text[TYPE] === TEXT && next?.[TYPE] === TEXT; next = text[NEXT]) {
        setData(text, text[DATA] + (next as CharacterData)[DATA]);
        remove(next);
      }
      node = following(text, this);
      if (text[TYPE] === TEXT && !text[DATA]) remove(text);
    }
  }

  compareDocumentPosition(other: Node) {
    assertNode(other, 'compareDocumentPosition');
    if (this === other) return 0;
    if (rootOf(this) !== rootOf(other)) return 1 | 32 | 2;
    if (contains(this, other)) return 16 | 4;
    if (contains(other, this)) return 8 | 2;
    return precedes(this, other) ? 4 : 2;
  }

  lookupNamespaceURI(prefix: string | null): string | null {
    const declaration = prefix ? `xmlns:${prefix}` : 'xmlns';
    const isOwn = (element: Element) => !!element[NAMESPACE] && (element[PREFIX] ?? null) === (prefix || null);
    const holder = closest(namespaceStart(this), (element) => isOwn(element) || attr(element, declaration) !== null);
    return holder && (isOwn(holder) ? holder[NAMESPACE] : attr(holder, declaration) || null);
  }

  lookupPrefix(namespace: string | null): string | null {
    for (let element = closest(namespaceStart(this), () => true); element; element = parentElementOf(element)) {
      if (element[NAMESPACE] === namespace && element[PREFIX]) return element[PREFIX];
      const declared = element[ATTRS].find(({ name, value }) => name.startsWith('xmlns:') && value === namespace);
      if (declared) return declared.name.slice('xmlns:'.length);
    }
    return null;
  }

  isDefaultNamespace(namespace: string | null) {
    return this.lookupNamespaceURI(null) === (namespace || null);
  }
}

constants(Node, {
  ELEMENT_NODE: 1,
  ATTRIBUTE_NODE: 2,
  TEXT_NODE: 3,
  CDATA_SECTION_NODE: 4,
  ENTITY_REFERENCE_NODE: 5,
  ENTITY_NODE: 6,
  PROCESSING_INSTRUCTION_NODE: 7,
  COMMENT_NODE: 8,
  DOCUMENT_NODE: 9,
  DOCUMENT_TYPE_NODE: 10,
  DOCUMENT_FRAGMENT_NODE: 11,
  NOTATION_NODE: 12,
  DOCUMENT_POSITION_DISCONNECTED: 1,
  DOCUMENT_POSITION_PRECEDING: 2,
  DOCUMENT_POSITION_FOLLOWING: 4,
  DOCUMENT_POSITION_CONTAINS: 8,
  DOCUMENT_POSITION_CONTAINED_BY: 16,
  DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC: 32,
});

const namespaceStart = (node: Node): Node | null => (node[TYPE] === DOCUMENT ? node[OWNER].documentElement : node);

export function owned<Made extends Node>(node: Made, owner: Document): Made {
  node[OWNER] = owner;
  return node;
}

function areEqual(a: Node, b: Node): boolean {
  if (a[TYPE] !== b[TYPE] || a.nodeName !== b.nodeName || a.nodeValue !== b.nodeValue) return false;
  if (isElement(a) && isElement(b)) {
    if (a[NAMESPACE] !== b[NAMESPACE] || a[ATTRS].length !== b[ATTRS].length) return false;
    if (a[ATTRS].some(({ name, value }) => attr(b, name) !== value)) return false;
  }
  const [ours, theirs] = [childrenOf(a), childrenOf(b)];
  return ours.length === theirs.length && ours.every((child, index) => areEqual(child, theirs[index] as Node));
}

export function copyChildren(from: Node, to: Node): void {
  for (let child = from[FIRST]; child; child = child[NEXT]) appendQuietly(to, copyTree(child, to[OWNER]));
}

function copyTree(node: Node, owner: Document): Node {
  const copy = node[COPY](owner);
  const content = (node as Element)[CONTENT];
  if (content) copyChildren(content, (copy as Element)[CONTENT] as Node);
  copyChildren(node, copy);
  return copy;
}

export function clone(node: Node, owner: Document, deep: boolean): Node {
  const copy = deep ? copyTree(node, owner) : node[COPY](owner);
  if (copy[TYPE] === DOCUMENT) for (let at: Node | null = copy; at; at = following(at, copy)) markConnected(at);
  else owner[STATE].registry?.upgradeAll(copy);
  return copy;
}

function markConnected(node: Node): void {
  node[CONNECTED] = true;
  if (isElement(node)) addId(node, attr(node, 'id'));
}
