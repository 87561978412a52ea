import { ask } from '../../bridge.js';
import { settings } from '../../settings.js';
import { resolveUrl } from '../../urls.js';
import type { Registry } from '../custom-elements.js';
import { createElement, createElementByScript } from '../elements/create.js';
import { retarget } from '../events/dispatch.js';
import { type EventTarget, windowTarget } from '../events/event-target.js';
import { legacyEventType } from '../events/event-types.js';
import { domError, lazy, memo } from '../idl.js';
import { DOCTYPE, DOCUMENT, HTML, NODE_NAME, NUMBER, OWNER, QUIRKS, STATE, TYPE } from '../slots.js';
import { validName } from './attributes.js';
import { CDATASection, createComment, createData, createText, ProcessingInstruction } from './character-data.js';
import { collectionOf, kernelList, NodeList } from './collections.js';
import { attrNodes, type Element } from './element.js';
import { createFragment } from './fragment.js';
import { type ElementHooks, elementHooks, onElement } from './hooks.js';
import type { Mutation } from './mutations.js';
import { clone, Node } from './node.js';
import { settle } from './reactions.js';
import { assertNode, insert, replace, setText } from './tree.js';
import { attr, childrenOf, elementById, hasAttr, listOf, precedes } from './walk.js';
import { bind, nodeAt, sweepIfDue, wrapping } from './wrappers.js';

export class DocumentState {
  readonly #number: number;
  readonly contentType: string;
  readonly isHtml: boolean;
  /** Null for a document that no window shows, such as one from DOMParser. */
  view: EventTarget | null = null;
  /** Its connected `base` elements. */
  readonly bases = new Set<Element>();
  readonly witnesses: ((mutation: Mutation) => void)[] = [];
  readonly hooks: Map<string, ElementHooks[]> = elementHooks;
  registry?: Registry;
  readonly wrap = (number: number): Node => wrapping.wrap(number);

  constructor(number: number) {
    this.#number = number;
    this.contentType = ask('contentType', number);
    this.isHtml = this.contentType === 'text/html';
  }

  get focused(): Element | null {
    return nodeAt(ask('focused', this.#number));
  }
}

const traversal = lazy(() => require('./traversal.js') as typeof import('./traversal.js'));
const implementation = lazy(() => require('./implementation.js') as typeof import('./implementation.js'));

export class Document extends Node {
  declare [STATE]: DocumentState;

  constructor() {
    super();
    bind(this, ask('createDocument', 'application/xml'));
    this[STATE] = new DocumentState(this[NUMBER]);
  }

  override get [OWNER]() {
    return this;
  }
  get [QUIRKS](): boolean {
    return ask('isQuirks', this[NUMBER]);
  }
  override get [NODE_NAME]() {
    return '#document';
  }
  get defaultView() {
    return this[STATE].view;
  }
  get contentType() {
    return this[STATE].contentType;
  }
  get xmlVersion() {
    return this[STATE].isHtml ? null : '1.0';
  }
  get compatMode() {
    return this[QUIRKS] ? 'BackCompat' : 'CSS1Compat';
  }
  get URL() {
    return this[STATE].view ? location.href : 'about:blank';
  }
  get documentURI() {
    return this.URL;
  }
  get domain() {
    return settings.origin === 'null' ? '' : new URL(settings.origin).hostname;
  }
  set domain(_value) {}
  override get baseURI(): string {
    const fallback = location.href.startsWith('about:') ? (settings.baseUrl ?? location.href) : location.href;
    let first: Element | undefined;
    for (const base of this[STATE].bases) if (hasAttr(base, 'href') && (!first || precedes(base, first))) first = base;
    return (first && resolveUrl(attr(first, 'href') as string, fallback)) ?? fallback;
  }

  get implementation() {
    return memo(this, 'implementation', () => new (implementation().DOMImplementation)());
  }
  get doctype(): Node | null {
    return childrenOf(this).find((node) => node[TYPE] === DOCTYPE) ?? null;
  }
  get documentElement(): Element | null {
    return nodeAt(ask('firstElement', this[NUMBER]));
  }
  get scrollingElement(): Element | null {
    return this[QUIRKS] ? this.body : this.documentElement;
  }
  get head(): Element | null {
    return nodeAt(ask('head', this[NUMBER]));
  }
  get body(): Element | null {
    return nodeAt(ask('body', this[NUMBER]));
  }
  set body(body) {
    assertNode(body, 'body');
    const [old, root] = [this.body, this.documentElement];
    if (old) replace(old, body);
    else if (root) insert(root, body, null);
  }

  get title() {
    return ask('title', this[NUMBER]);
  }
  set title(text) {
    const title =
      listOf(this, 'tagNS', `title ${HTML}`)[0] ?? this.head?.appendChild(createElement(this, HTML, 'title'));
    if (title) setText(title, `${text}`);
  }
  get dir() {
    return this.documentElement?.getAttribute('dir') ?? '';
  }
  set dir(value) {
    this.documentElement?.setAttribute('dir', value);
  }

  get forms() {
    return collectionOf(this, 'tag', 'form');
  }
  get images() {
    return collectionOf(this, 'tag', 'img');
  }
  get scripts() {
    return collectionOf(this, 'tag', 'script');
  }
  get embeds() {
    return collectionOf(this, 'tag', 'embed');
  }
  get plugins() {
    return this.embeds;
  }
  get anchors() {
    return collectionOf(this, 'anchors');
  }
  get links() {
    return collectionOf(this, 'links');
  }

  get hidden() {
    return !this[STATE].view;
  }
  get visibilityState() {
    return this[STATE].view ? 'visible' : 'hidden';
  }
  get activeElement() {
    return retarget(this[STATE].focused, this) ?? this.body;
  }
  hasFocus() {
    return !!this[STATE].view;
  }

  getElementById(id: string) {
    return elementById(this, `${id}`);
  }
  getElementsByName(name: string) {
    return kernelList(NodeList, this, 'name', `${name}`);
  }

  createElement(name: string, options?: { is?: string }) {
    const { isHtml, contentType } = this[STATE];
    const namespace = isHtml || contentType === 'application/xhtml+xml' ? HTML : null;
    return createElementByScript(this, namespace, isHtml ? `${name}`.toLowerCase() : `${name}`, undefined, options?.is);
  }
  createElementNS(namespace: string | null, name: string, options?: { is?: string }) {
    const colon = `${name}`.indexOf(':');
    return createElementByScript(
      this,
      namespace || null,
      `${name}`.slice(colon + 1),
      colon > 0 ? name.slice(0, colon) : undefined,
      options?.is,
    );
  }
  createTextNode(data: string) {
    return createText(this, `${data}`);
  }
  createComment(data: string) {
    return createComment(this, `${data}`);
  }
  createCDATASection(data: string) {
    return createData(CDATASection, this, `${data}`);
  }
  createProcessingInstruction(target: string, data: string) {
    return createData(ProcessingInstruction, this, `${data}`, [`${target}`]);
  }
  createDocumentFragment() {
    return createFragment(this);
  }
  createAttribute(name: string) {
    return this.createAttributeNS(null, this[STATE].isHtml ? `${name}`.toLowerCase() : name);
  }
  createAttributeNS(namespace: string | null, name: string) {
    return attrNodes().createAttr(this, { name: validName(`${name}`), value: '', namespace: namespace || undefined });
  }
  createTreeWalker(root: Node, show?: number, filter?: null) {
    return new (traversal().TreeWalker)(root, show, filter);
  }
  createNodeIterator(root: Node, show?: number, filter?: null) {
    return new (traversal().NodeIterator)(root, show, filter);
  }
  createEvent(name: string) {
    const Type = legacyEventType(`${name}`);
    if (!Type) throw domError('NotSupportedError', `The provided event type ('${name}') is invalid.`);
    return new Type('');
  }

  importNode(node: Node, deep = false) {
    assertNode(node, 'importNode');
    return clone(node, this, deep);
  }
  adoptNode(node: Node) {
    assertNode(node, 'adoptNode');
    settle(ask('adopt', node[NUMBER], this[NUMBER]), 'adoptNode');
    return node;
  }
}
Document.prototype[TYPE] = DOCUMENT;

export class HTMLDocument extends Document {}
export class XMLDocument extends Document {}

export function wrapDocument(number: number): Document {
  const state = new DocumentState(number);
  const document: Document = bind(Object.create((state.isHtml ? HTMLDocument : XMLDocument).prototype), number);
  document[STATE] = state;
  return document;
}

/** An empty document that no window shows. */
export function createDocument(contentType = 'text/html'): Document {
  sweepIfDue();
  return wrapDocument(ask('createDocument', contentType));
}

onElement('base', {
  connected: (base) => base[OWNER][STATE].bases.add(base),
  disconnected: (base) => base[OWNER][STATE].bases.delete(base),
});

/** It gets its class only when the bundle has given that all its members: see `loosen`. */
export const pageDocument: Document = bind(Object.create(null), settings.document);
pageDocument[STATE] = Object.assign(new DocumentState(settings.document), { view: windowTarget });
