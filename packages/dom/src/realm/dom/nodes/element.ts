import type { LiveState } from '@lp/web/read/snapshot';
import { matches } from '../css/query.js';
import type { Definition } from '../custom-elements.js';
import { domError, lazy, memo } from '../idl.js';
import {
  ATTRS,
  CONTENT,
  COPY,
  DEFINITION,
  ELEMENT,
  FIRST,
  HTML,
  LIVE,
  LOCAL_NAME,
  NAMESPACE,
  NEXT,
  NODE_NAME,
  OWNER,
  PARENT,
  PARSER_FORM,
  PREFIX,
  SHADOW,
  STATE,
  TOP_LAYER,
  TYPE,
} from '../slots.js';
import type { Attr } from './attr.js';
import {
  type Attribute,
  addAttribute,
  changeAttribute,
  findAttribute,
  findAttributeNS,
  removeAttribute,
  setAttr,
  storedName,
  validName,
} from './attributes.js';
import { createText } from './character-data.js';
import type { Document } from './document.js';
import { attachShadow, type DocumentFragment, type ShadowInit, type ShadowRoot } from './fragment.js';
import { hooksOf } from './hooks.js';
import { copyChildren, Node } from './node.js';
import { assertInsertable, insert } from './tree.js';
import { attr, closest, hasAttr } from './walk.js';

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
  assertInsertable('insertAdjacentElement', parent, node, before);
  insert(parent, node, before);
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
  declare [ATTRS]: Attribute[];
  declare [SHADOW]?: ShadowRoot;
  /** On a template. */
  declare [CONTENT]?: DocumentFragment;
  /** Set once a custom element is upgraded, and null if that failed. */
  declare [DEFINITION]?: Definition | null;
  /** The form that was open when the parser met this control. */
  declare [PARSER_FORM]?: Element;
  declare [TOP_LAYER]?: 'modal' | 'popover';
  /** What a snapshot must hold beyond its attributes. */
  [LIVE]?(): LiveState | undefined;

  override [COPY](owner: Document): Node {
    const attributes = this[ATTRS].map((attribute) => ({ ...attribute }));
    const copy = owner[STATE].createElement(owner, this[NAMESPACE], this[LOCAL_NAME], attributes);
    if (this[PREFIX]) copy[PREFIX] = this[PREFIX];
    const shadow = this[SHADOW];
    if (shadow?.[STATE].clonable) copyChildren(shadow, attachShadow(copy, shadow[STATE]));
    const hooks = hooksOf(this);
    if (hooks) for (const hook of hooks) hook.cloned?.(copy, this);
    return copy;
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
    return this[SHADOW]?.[STATE].mode === 'open' ? this[SHADOW] : null;
  }

  hasAttributes() {
    return this[ATTRS].length > 0;
  }
  getAttributeNames() {
    return this[ATTRS].map(({ name }) => name);
  }
  getAttribute(name: string) {
    return attr(this, storedName(this, name));
  }
  hasAttribute(name: string) {
    return hasAttr(this, storedName(this, name));
  }
  setAttribute(name: string, value: string) {
    setAttr(this, validName(storedName(this, name)), `${value}`);
  }
  removeAttribute(name: string) {
    setAttr(this, storedName(this, name), null);
  }

  toggleAttribute(given: string, force?: boolean) {
    const name = validName(storedName(this, given));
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
    removeAttribute(this, findAttributeNS(this, namespace, name));
  }

  setAttributeNS(namespace: string | null, name: string, value: string) {
    const attribute = findAttributeNS(this, namespace, validName(`${name}`).replace(/^.*:/, ''));
    if (attribute) changeAttribute(this, attribute, `${value}`);
    else addAttribute(this, { name: `${name}`, value: `${value}`, namespace: namespace || undefined });
  }

  getAttributeNode(name: string) {
    return attrNodes().attrNode(this, findAttribute(this, storedName(this, name)));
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

  attachShadow(init: ShadowInit) {
    return attachShadow(this, init);
  }
  matches(selector: string) {
    return matches(this, selector, this);
  }
  webkitMatchesSelector(selector: string) {
    return matches(this, selector, this);
  }
  closest(selector: string): Element | null {
    return closest(this, (element) => matches(element, selector, this));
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
