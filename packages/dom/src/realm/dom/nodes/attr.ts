// An Attr node is made only if a page asks for one. While it has an element, that holds its value.
import { ask, parseJson } from '../../bridge.js';
import { domError, interfaces, memo } from '../idl.js';
import { ATTRIBUTE, ATTRS, NODE_NAME, NODE_VALUE, NUMBER, OWNER, SOURCE, STATE, TEXT_CONTENT, TYPE } from '../slots.js';
import { type Attribute, findAttributeNS, localNameOf, setAttr } from './attributes.js';
import { createData } from './character-data.js';
import { type List, liveList, makeList } from './collections.js';
import type { Document } from './document.js';
import type { Element } from './element.js';
import { Node } from './node.js';

const findAttribute = (element: Element, name: string): Attribute | undefined =>
  element[ATTRS].find((attribute) => attribute.name === name);

/** Brings its state up to date with its element, which may have lost the attribute. */
function refreshed({ [STATE]: state }: Attr): Attr[typeof STATE] {
  const current = state.element && findAttribute(state.element, state.attribute.name);
  if (current) state.attribute = current;
  else state.element = undefined;
  return state;
}

export class Attr extends Node {
  declare [STATE]: { attribute: Attribute; element?: Element };

  get ownerElement() {
    return refreshed(this).element ?? null;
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
    return refreshed(this).attribute.value;
  }
  set value(value) {
    const element = this.ownerElement;
    this[STATE].attribute.value = `${value}`;
    if (element) setAttr(element, this.name, `${value}`, '');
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

export function createAttr(owner: Document, attribute: Attribute, element?: Element): Attr {
  return Object.assign(createData(Attr, owner, ''), { [STATE]: { attribute, element } });
}

export const copyAttr = (node: Node, owner: Document): Attr =>
  createAttr(owner, { ...(node as Attr)[STATE].attribute, value: (node as Attr).value });

const nodesOf = (element: Element) => memo(element, 'attrNodes', () => new Map<string, Attr>());

export function attrNode(element: Element, attribute: Attribute | undefined): Attr | null {
  if (!attribute) return null;
  const known = nodesOf(element).get(attribute.name);
  const node = known?.[STATE].element === element ? known : createAttr(element[OWNER], attribute, element);
  node[STATE].attribute = attribute;
  nodesOf(element).set(attribute.name, node);
  return node;
}

export const attrNamed = (element: Element, name: string): Attr | null =>
  attrNode(element, findAttribute(element, ask('storedName', element[NUMBER], name)));

export function setAttrNode(element: Element, node: Attr): Attr | null {
  if (node.ownerElement === element) return node;
  if (node.ownerElement) throw domError('InUseAttributeError', 'The node provided is an attribute of another element.');
  const { name, value, namespace = '' } = node[STATE].attribute;
  const old = attrNode(element, findAttributeNS(element, namespace, node.localName));
  if (old) removeAttrNode(element, old);
  setAttr(element, name, value, namespace);
  node[STATE].element = element;
  nodesOf(element).set(name, node);
  return old;
}

export function removeAttrNode(element: Element, node: Attr | null): Attr {
  if (node?.ownerElement !== element) throw domError('NotFoundError', 'The element has no such attribute.');
  node[STATE].element = undefined;
  setAttr(element, node.name, null, '');
  return node;
}

export class NamedNodeMap {
  declare [STATE]: Element;
  declare [SOURCE]: List<Attr | null>[typeof SOURCE];

  getNamedItem(name: string) {
    return attrNamed(this[STATE], `${name}`);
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
  map[SOURCE] = {
    root: element,
    length: () => ask('attributeCount', element[NUMBER]),
    item(index) {
      const json = ask('attributeAt', element[NUMBER], index);
      return json ? attrNode(element, parseJson(json)) : undefined;
    },
  };
  return map;
}
