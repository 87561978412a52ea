import { ask } from '../../bridge.js';
import { EventTarget } from '../events/event-target.js';
import { constants, domError, memo } from '../idl.js';
import {
  ATTRIBUTE,
  ATTRS,
  CONNECTED,
  DOCUMENT,
  FIRST,
  GROUP,
  HOST,
  LAST,
  NAMESPACE,
  NEXT,
  NODE_NAME,
  NODE_VALUE,
  NUMBER,
  OBSERVERS,
  OWNER,
  PARENT,
  PREFIX,
  PREVIOUS,
  STATE,
  TEXT_CONTENT,
  TYPE,
} from '../slots.js';
import { kernelList, NodeList } from './collections.js';
import type { Document } from './document.js';
import { attrNodes, type Element } from './element.js';
import type { Registration } from './mutations.js';
import { react, settle } from './reactions.js';
import { assertNode, insert, replace } from './tree.js';
import { attr, closest, contains, parentElementOf, rootOf } from './walk.js';
import { nodeAt, sweepIfDue } from './wrappers.js';

/** A wrapper holds its node's number, and asks the kernel for the rest. */
export class Node extends EventTarget {
  declare [NUMBER]: number;
  declare [TYPE]: number;
  declare [GROUP]?: unknown;
  declare [OBSERVERS]?: Map<object, Registration>;

  /** A document owns itself. */
  get [OWNER](): Document {
    return nodeAt(ask('owner', this[NUMBER])) as Document;
  }
  get [CONNECTED](): boolean {
    return ask('isConnected', this[NUMBER]);
  }
  get [PARENT](): Node | null {
    return nodeAt(ask('parent', this[NUMBER]));
  }
  get [FIRST](): Node | null {
    return nodeAt(ask('firstChild', this[NUMBER]));
  }
  get [LAST](): Node | null {
    return nodeAt(ask('lastChild', this[NUMBER]));
  }
  get [NEXT](): Node | null {
    return nodeAt(ask('next', this[NUMBER]));
  }
  get [PREVIOUS](): Node | null {
    return nodeAt(ask('previous', this[NUMBER]));
  }
  /** On a shadow root. */
  get [HOST](): Element | undefined {
    return undefined;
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
  get parentNode(): Node | null {
    return nodeAt(ask('parent', this[NUMBER]));
  }
  get parentElement() {
    return parentElementOf(this);
  }
  get firstChild(): Node | null {
    return nodeAt(ask('firstChild', this[NUMBER]));
  }
  get lastChild(): Node | null {
    return nodeAt(ask('lastChild', this[NUMBER]));
  }
  get nextSibling(): Node | null {
    return nodeAt(ask('next', this[NUMBER]));
  }
  get previousSibling(): Node | null {
    return nodeAt(ask('previous', this[NUMBER]));
  }
  get childNodes() {
    return memo(this, 'childNodes', () => kernelList(NodeList, this, 'childNodes'));
  }

  hasChildNodes() {
    return ask('firstChild', this[NUMBER]) !== 0;
  }
  contains(other: Node | null) {
    return contains(this, other);
  }
  isSameNode(other: Node | null) {
    return this === other;
  }
  isEqualNode(other: Node | null): boolean {
    return !!other && ask('areEqual', this[NUMBER], other[NUMBER]);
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
    assertNode(node, 'appendChild');
    insert(this, node, null, 'appendChild');
    return node;
  }

  insertBefore(node: Node, child: Node | null = null) {
    assertNode(node, 'insertBefore');
    if (child) assertNode(child, 'insertBefore');
    insert(this, node, child, 'insertBefore');
    return node;
  }

  replaceChild(node: Node, child: Node) {
    assertNode(node, 'replaceChild');
    assertNode(child, 'replaceChild');
    replace(child, node, this);
    return child;
  }

  removeChild(child: Node) {
    assertNode(child, 'removeChild');
    settle(ask('remove', child[NUMBER], this[NUMBER]), 'removeChild');
    return child;
  }

  normalize() {
    settle(ask('normalize', this[NUMBER]));
  }

  compareDocumentPosition(other: Node) {
    assertNode(other, 'compareDocumentPosition');
    return ask('comparePosition', this[NUMBER], other[NUMBER]);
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

export function clone(node: Node, owner: Document, deep: boolean): Node {
  if (node[TYPE] === ATTRIBUTE) return attrNodes().copyAttr(node, owner);
  if (node[HOST]) throw domError('NotSupportedError', 'A shadow root cannot be cloned.');
  sweepIfDue();
  const copy = nodeAt(ask('clone', node[NUMBER], owner[NUMBER], !!deep)) as Node;
  react();
  if (copy[TYPE] !== DOCUMENT) owner[STATE].registry?.upgradeAll(copy);
  return copy;
}
