import { settings } from '../../settings.js';
import { resolveUrl } from '../../urls.js';
import type { Registry } from '../custom-elements.js';
import { createElement, createElementByScript } from '../elements/create.js';
import { retarget } from '../events/dispatch.js';
import { type EventTarget, windowTarget } from '../events/event-target.js';
import { legacyEventType } from '../events/event-types.js';
import { domError, lazy, memo, tokensOf } from '../idl.js';
import {
  CONNECTED,
  COPY,
  DOCTYPE,
  DOCUMENT,
  FIRST,
  HTML,
  NEXT,
  NODE_NAME,
  OWNER,
  QUIRKS,
  STATE,
  TYPE,
} from '../slots.js';
import { validName } from './attributes.js';
import { CDATASection, createComment, createText, ProcessingInstruction } from './character-data.js';
import { cachedQuery, liveElements, liveNodeList } from './collections.js';
import { attrNodes, type Element } from './element.js';
import { createFragment } from './fragment.js';
import { type ElementHooks, elementHooks, onElement } from './hooks.js';
import { elementById } from './ids.js';
import type { Mutation } from './mutations.js';
import { clone, defaults, Node, owned } from './node.js';
import { assertNode, insert, remove, replace, replaceAll, setOwner } from './tree.js';
import { attr, childrenOf, elementFrom, findAll, findFirst, hasAttr, precedes, tagOf, textOf } from './walk.js';

export interface DocumentState {
  contentType: string;
  isHtml: boolean;
  /** Null for a document that no window shows, such as one from DOMParser. */
  view: EventTarget | null;
  /** Rises with each mutation of a node that it owns. */
  version: number;
  /** The version at which elements last came or went, under the empty name, and at which each attribute last changed. */
  changedAt: Map<string, number>;
  ids: Map<string, Set<Element>>;
  /** Its connected `base` elements. */
  bases: Set<Element>;
  focused: Element | null;
  hovered: Element | null;
  /** Whether a mutation observer has ever watched one of its nodes. */
  isObserved: boolean;
  witnesses: ((mutation: Mutation) => void)[];
  hooks: Map<string, ElementHooks[]>;
  registry?: Registry;
  createElement: typeof createElement;
}

const traversal = lazy(() => require('./traversal.js') as typeof import('./traversal.js'));
const implementation = lazy(() => require('./implementation.js') as typeof import('./implementation.js'));

function rootChild(document: Document, tags: RegExp): Element | null {
  const root = elementFrom(document[FIRST], NEXT);
  if (tagOf(root) !== 'html') return null;
  let child = elementFrom((root as Element)[FIRST], NEXT);
  while (child && !tags.test(tagOf(child))) child = elementFrom(child[NEXT], NEXT);
  return child;
}

const collection = (document: Document, name: string, test: (tag: string, element: Element) => boolean) =>
  memo(document, name, () =>
    liveElements(document, () => findAll(document, (element) => test(tagOf(element), element)), ['name', 'href']),
  );

const titleOf = (document: Document) => findFirst(document, (element) => tagOf(element) === 'title');

export class Document extends Node {
  declare [STATE]: DocumentState;
  declare [QUIRKS]?: boolean;

  constructor() {
    super();
    this[OWNER] = this;
    this[CONNECTED] = true;
    this[STATE] = {
      contentType: 'application/xml',
      isHtml: false,
      view: null,
      version: 0,
      changedAt: new Map(),
      ids: new Map(),
      bases: new Set(),
      focused: null,
      hovered: null,
      isObserved: false,
      witnesses: [],
      hooks: elementHooks,
      createElement,
    };
  }

  override [COPY](): Node {
    return Object.assign(createDocument(this[STATE].contentType), { [QUIRKS]: this[QUIRKS] });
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
    return elementFrom(this[FIRST], NEXT);
  }
  get scrollingElement(): Element | null {
    return this[QUIRKS] ? this.body : this.documentElement;
  }
  get head() {
    return rootChild(this, /^head$/);
  }
  get body() {
    return rootChild(this, /^(body|frameset)$/);
  }
  set body(body) {
    assertNode(body, 'body');
    const [old, root] = [this.body, this.documentElement];
    if (old) replace(old, body);
    else if (root) insert(root, body, null);
  }

  get title() {
    const title = titleOf(this);
    return title ? tokensOf(textOf(title)).join(' ') : '';
  }
  set title(text) {
    const title = titleOf(this) ?? this.head?.appendChild(createElement(this, HTML, 'title', []));
    if (title) replaceAll(title, createText(this, `${text}`));
  }
  get dir() {
    return this.documentElement?.getAttribute('dir') ?? '';
  }
  set dir(value) {
    this.documentElement?.setAttribute('dir', value);
  }

  get forms() {
    return collection(this, 'forms', (tag) => tag === 'form');
  }
  get images() {
    return collection(this, 'images', (tag) => tag === 'img');
  }
  get scripts() {
    return collection(this, 'scripts', (tag) => tag === 'script');
  }
  get embeds() {
    return collection(this, 'embeds', (tag) => tag === 'embed');
  }
  get plugins() {
    return this.embeds;
  }
  get anchors() {
    return collection(this, 'anchors', (tag, element) => tag === 'a' && hasAttr(element, 'name'));
  }
  get links() {
    return collection(this, 'links', (tag, element) => (tag === 'a' || tag === 'area') && hasAttr(element, 'href'));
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
    return liveNodeList(
      cachedQuery(this, () => findAll(this, (element) => attr(element, 'name') === `${name}`), ['name']),
    );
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
    return owned(new CDATASection(data), this);
  }
  createProcessingInstruction(target: string, data: string) {
    return owned(new ProcessingInstruction(`${target}`, data), this);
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
    remove(node);
    setOwner(node, this);
    return node;
  }
}
Document.prototype[TYPE] = DOCUMENT;

export class HTMLDocument extends Document {}
export class XMLDocument extends Document {}

/** An empty document that no window shows. */
export function createDocument(contentType = 'text/html'): Document {
  const isHtml = contentType === 'text/html';
  const document = isHtml ? new HTMLDocument() : new XMLDocument();
  Object.assign(document[STATE], { contentType, isHtml });
  return document;
}

onElement('base', {
  connected: (base) => base[OWNER][STATE].bases.add(base),
  disconnected: (base) => base[OWNER][STATE].bases.delete(base),
});

export const pageDocument = createDocument();
pageDocument[STATE].view = windowTarget;
defaults.owner = pageDocument;
