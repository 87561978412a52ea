import { ask, parseJson } from '../../bridge.js';
import { closestMatch, matches } from '../css/query.js';
import type { Definition } from '../custom-elements.js';
import { domError, lazy, memo } from '../idl.js';
import {
  ATTRS,
  CONTENT,
  DEFINITION,
  ELEMENT,
  FIRST,
  HTML,
  LOCAL_NAME,
  NAMESPACE,
  NEXT,
  NODE_NAME,
  NUMBER,
  OWNER,
  PARENT,
  PREFIX,
  SHADOW,
  STATE,
  TYPE,
} from '../slots.js';
import type { Attr } from './attr.js';
import { type Attribute, findAttributeNS, setAttr, validName } from './attributes.js';
import { createText } from './character-data.js';
import { attachShadow, type DocumentFragment, type ShadowRoot } from './fragment.js';
import { Node } from './node.js';
import { assertNode, insert } from './tree.js';
import { attr, hasAttr } from './walk.js';
import { nodeAt } from './wrappers.js';

export const attrNodes = lazy(() => require('./attr.js') as typeof import('./attr.js'));
export const tokenLists = lazy(() => require('./token-list.js') as typeof import('./token-list.js'));

/** The parent and next sibling for a position such as `beforeend`. */
export function adjacentPlace(element: Element, position: string): [parent: Node | null, before: Node | null] {
  switch (`${position}`.toLowerCase()) {
    case 'beforebegin':
      return [element[PARENT], element];
    case 'afterbegin':
      return [element, element[FIRST]];
    case 'beforeend':
      return [element, null];
    case 'afterend':
      return [element[PARENT], element[NEXT]];
    default:
      throw domError(
        'SyntaxError',
        `'${position}' is not one of 'beforeBegin', 'afterBegin', 'beforeEnd' or 'afterEnd'.`,
      );
  }
}

function insertAdjacent(element: Element, position: string, node: Node): Node | null {
  const [parent, before] = adjacentPlace(element, position);
  if (!parent) return null;
  assertNode(node, 'insertAdjacentElement');
  insert(parent, node, before, 'insertAdjacentElement');
  return node;
}

export const qualifiedNameOf = (element: Element): string =>
  element[PREFIX] ? `${element[PREFIX]}:${element[LOCAL_NAME]}` : element[LOCAL_NAME];

const tagNameOf = (element: Element) =>
  element[NAMESPACE] === HTML && element[OWNER][STATE].isHtml
    ? qualifiedNameOf(element).toUpperCase()
    : qualifiedNameOf(element);

export class Element extends Node {
  declare [LOCAL_NAME]: string;
  declare [NAMESPACE]: string | null;
  declare [PREFIX]?: string;
  /** Set once a custom element is upgraded, and null if that failed. */
  declare [DEFINITION]?: Definition | null;

  /** A copy. */
  get [ATTRS](): Attribute[] {
    return parseJson(ask('attributes', this[NUMBER]));
  }
  get [SHADOW](): ShadowRoot | null {
    return nodeAt(ask('shadow', this[NUMBER]));
  }
  /** On a template. */
  get [CONTENT](): DocumentFragment | null {
    return nodeAt(ask('content', this[NUMBER]));
  }

  get tagName() {
    return tagNameOf(this);
  }
  override get [NODE_NAME]() {
    return tagNameOf(this);
  }
  get localName() {
    return this[LOCAL_NAME];
  }
  get namespaceURI() {
    return this[NAMESPACE];
  }
  get prefix() {
    return this[PREFIX] ?? null;
  }
  get id() {
    return attr(this, 'id') ?? '';
  }
  set id(value) {
    setAttr(this, 'id', `${value}`);
  }
  get className() {
    return attr(this, 'class') ?? '';
  }
  set className(value) {
    setAttr(this, 'class', `${value}`);
  }
  get classList(): unknown {
    return memo(this, 'class', () => tokenLists().tokenListOf(this, 'class'));
  }
  set classList(value) {
    setAttr(this, 'class', `${value}`);
  }
  get attributes() {
    return memo(this, 'attributes', () => attrNodes().attributesOf(this));
  }
  get shadowRoot(): ShadowRoot | null {
    const shadow = this[SHADOW];
    return shadow?.[STATE].mode === 'open' ? shadow : null;
  }

  hasAttributes() {
    return this[ATTRS].length > 0;
  }
  getAttributeNames() {
    return this[ATTRS].map(({ name }) => name);
  }
  getAttribute(name: string) {
    return attr(this, `${name}`);
  }
  hasAttribute(name: string) {
    return hasAttr(this, `${name}`);
  }
  setAttribute(name: string, value: string) {
    setAttr(this, validName(`${name}`), `${value}`);
  }
  removeAttribute(name: string) {
    setAttr(this, `${name}`, null);
  }

  toggleAttribute(given: string, force?: boolean) {
    const name = validName(`${given}`);
    const isWanted = force === undefined ? !hasAttr(this, name) : !!force;
    if (isWanted !== hasAttr(this, name)) setAttr(this, name, isWanted ? '' : null);
    return isWanted;
  }

  getAttributeNS(namespace: string | null, name: string) {
    return findAttributeNS(this, namespace, name)?.value ?? null;
  }
  hasAttributeNS(namespace: string | null, name: string) {
    return !!findAttributeNS(this, namespace, name);
  }
  removeAttributeNS(namespace: string | null, name: string) {
    const attribute = findAttributeNS(this, namespace, name);
    if (attribute) setAttr(this, attribute.name, null, '');
  }

  setAttributeNS(namespace: string | null, name: string, value: string) {
    const attribute = findAttributeNS(this, namespace, validName(`${name}`).replace(/^.*:/, ''));
    setAttr(this, attribute?.name ?? `${name}`, `${value}`, `${namespace ?? ''}`);
  }

  getAttributeNode(name: string) {
    return attrNodes().attrNamed(this, `${name}`);
  }
  getAttributeNodeNS(namespace: string | null, name: string) {
    return attrNodes().attrNode(this, findAttributeNS(this, namespace, name));
  }
  setAttributeNode(node: Attr) {
    return attrNodes().setAttrNode(this, node);
  }
  setAttributeNodeNS(node: Attr) {
    return attrNodes().setAttrNode(this, node);
  }
  removeAttributeNode(node: Attr) {
    return attrNodes().removeAttrNode(this, node);
  }

  attachShadow(init: ShadowRootInit) {
    return attachShadow(this, init);
  }
  matches(selector: string) {
    return matches(this, selector);
  }
  webkitMatchesSelector(selector: string) {
    return matches(this, selector);
  }
  closest(selector: string): Element | null {
    return closestMatch(this, selector);
  }
  insertAdjacentElement(position: string, element: Element) {
    return insertAdjacent(this, position, element);
  }
  insertAdjacentText(position: string, text: string) {
    insertAdjacent(this, position, createText(this[OWNER], `${text}`));
  }
  setPointerCapture() {}
  releasePointerCapture() {}
  hasPointerCapture() {
    return false;
  }
}
Element.prototype[TYPE] = ELEMENT;
