import { domError, interfaces } from '../idl.js';
import { ATTRIBUTE, ATTRS, COPY, NODE_NAME, NODE_VALUE, OWNER, STATE, TEXT_CONTENT, TYPE } from '../slots.js';
import {
  type Attribute,
  addAttribute,
  changeAttribute,
  findAttribute,
  findAttributeNS,
  localNameOf,
  removeAttribute,
  storedName,
} from './attributes.js';
import { liveList, makeList } from './collections.js';
import type { Document } from './document.js';
import type { Element } from './element.js';
import { Node, owned } from './node.js';

export class Attr extends Node {
  declare [STATE]: { attribute: Attribute; element?: Element };

  override [COPY](owner: Document): Node {
    return createAttr(owner, { ...this[STATE].attribute });
  }
  get ownerElement() {
    const { attribute, element } = this[STATE];
    return element?.[ATTRS].includes(attribute) ? element : null;
  }
  get name() {
    return this[STATE].attribute.name;
  }
  override get [NODE_NAME]() {
    return this.name;
  }
  get localName() {
    return localNameOf(this[STATE].attribute);
  }
  get namespaceURI() {
    return this[STATE].attribute.namespace ?? null;
  }
  get prefix() {
    return this.name.slice(0, -this.localName.length - 1) || null;
  }
  get specified() {
    return true;
  }
  get value() {
    return this[STATE].attribute.value;
  }
  set value(value) {
    const element = this.ownerElement;
    if (element) changeAttribute(element, this[STATE].attribute, `${value}`);
    else this[STATE].attribute.value = `${value}`;
  }
  override get [NODE_VALUE]() {
    return this.value;
  }
  override set [NODE_VALUE](value) {
    this.value = value ?? '';
  }
  override get [TEXT_CONTENT]() {
    return this.value;
  }
  override set [TEXT_CONTENT](value) {
    this.value = value ?? '';
  }
}
Attr.prototype[TYPE] = ATTRIBUTE;

const nodes = new WeakMap<Attribute, Attr>();

export function createAttr(owner: Document, attribute: Attribute, element?: Element): Attr {
  const node = owned(new Attr(), owner);
  node[STATE] = { attribute, element };
  nodes.set(attribute, node);
  return node;
}

export const attrNode = (element: Element, attribute: Attribute | undefined): Attr | null =>
  attribute ? (nodes.get(attribute) ?? createAttr(element[OWNER], attribute, element)) : null;

export function setAttrNode(element: Element, node: Attr): Attr | null {
  if (node.ownerElement === element) return node;
  if (node.ownerElement) throw domError('InUseAttributeError', 'The node provided is an attribute of another element.');
  const old = findAttributeNS(element, node.namespaceURI, node.localName);
  removeAttribute(element, old);
  node[STATE].element = element;
  addAttribute(element, node[STATE].attribute);
  return attrNode(element, old);
}

export function removeAttrNode(element: Element, node: Attr | null): Attr {
  if (node?.ownerElement !== element) throw domError('NotFoundError', 'The element has no such attribute.');
  removeAttribute(element, node[STATE].attribute);
  return node;
}

export class NamedNodeMap {
  declare [STATE]: Element;

  getNamedItem(name: string) {
    return attrNode(this[STATE], findAttribute(this[STATE], storedName(this[STATE], name)));
  }
  getNamedItemNS(namespace: string | null, name: string) {
    return attrNode(this[STATE], findAttributeNS(this[STATE], namespace, name));
  }
  setNamedItem(node: Attr) {
    return setAttrNode(this[STATE], node);
  }
  setNamedItemNS(node: Attr) {
    return setAttrNode(this[STATE], node);
  }
  removeNamedItem(name: string) {
    return removeAttrNode(this[STATE], this.getNamedItem(name));
  }
  removeNamedItemNS(namespace: string | null, name: string) {
    return removeAttrNode(this[STATE], this.getNamedItemNS(namespace, name));
  }
}
makeList(NamedNodeMap);
interfaces({ Attr, NamedNodeMap });

export function attributesOf(element: Element): NamedNodeMap {
  const map = liveList(NamedNodeMap, () => element[ATTRS].map((attribute) => attrNode(element, attribute)));
  map[STATE] = element;
  return map;
}
