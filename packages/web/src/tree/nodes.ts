// The tree that every engine has, and every reader takes. Nodes come in just three shapes, with every field set by the
// constructor: V8 slows each walk of a tree severalfold once it has met more than four.
import type { Memos } from './memos.js';
import type { Watcher } from './mutate.js';
import { CDATA, COMMENT, DOCTYPE, DOCUMENT, ELEMENT, FRAGMENT, TEXT } from './node-types.js';
import type { DocumentState, LiveState, RareData, ShadowInit, Style } from './state.js';

export type ParentNode = PageElement | PageRoot;
export type ChildNode = PageElement | PageData;
export type AnyNode = PageElement | PageRoot | PageData;
export type Text = PageData & { type: 'text' };

abstract class Linked {
  declare parent: ParentNode | null;
  declare prev: ChildNode | null;
  declare next: ChildNode | null;
  /** Its document, in a tree that scripts can change. A document owns itself. */
  declare owner: PageRoot | undefined;
  /** What a page's bindings call it, while they know of it. Otherwise 0. */
  declare number: number;
  /** What snapshots call it, or 0 before the first. */
  declare handle: number;
  /** For layout to keep the node's box. */
  declare box: unknown;

  constructor() {
    this.parent = null;
    this.prev = null;
    this.next = null;
    this.owner = undefined;
    this.number = 0;
    this.handle = 0;
    this.box = undefined;
  }
}

abstract class Container extends Linked {
  declare firstChild: ChildNode | null;
  declare lastChild: ChildNode | null;
  /** Lists of its children, made when they are first asked for. */
  declare childList: ChildNode[] | undefined;
  declare elementList: PageElement[] | undefined;
  declare memos: Memos | undefined;

  constructor() {
    super();
    this.firstChild = null;
    this.lastChild = null;
    this.childList = undefined;
    this.elementList = undefined;
    this.memos = undefined;
  }

  /** The list follows some changes of the tree and not others, so do not keep it across one. */
  get children(): readonly ChildNode[] {
    this.childList ??= listChildren(this.firstChild);
    return this.childList;
  }
}

function listChildren(first: ChildNode | null): ChildNode[] {
  // Most elements have one child, and a first `push` would reserve room for seventeen.
  if (!first?.next) return first ? [first] : [];
  const children: ChildNode[] = [];
  for (let child: ChildNode | null = first; child; child = child.next) children.push(child);
  return children;
}

class Attributes {}
// With no inherited names, `attribs.constructor` is an attribute like any other. `Object.create(null)` would do the
// same, but V8 stores such objects as hash tables.
Object.setPrototypeOf(Attributes.prototype, null);
Reflect.deleteProperty(Attributes.prototype, 'constructor');

export const noAttributes = (): Record<string, string> => new Attributes() as Record<string, string>;

export class PageElement extends Container {
  declare readonly type: 'tag';
  /** Its local name. */
  declare readonly name: string;
  /** Empty when it has none. */
  declare readonly namespace: string;
  /** By qualified name, in the order of the markup. */
  declare attribs: Record<string, string>;
  declare live: LiveState | undefined;
  /** Its shadow root. Only a page process has closed ones. */
  declare shadow: PageRoot | undefined;
  /** The document inside a frame. */
  declare frame: PageRoot | undefined;
  /** The content of a template. */
  declare content: PageRoot | undefined;
  /** On a control: the form that was open when it was parsed, which misnested markup leaves outside its ancestors. */
  declare parserForm: PageElement | undefined;
  declare rare: RareData | undefined;

  constructor(name: string, namespace: string) {
    super();
    this.type = 'tag';
    this.name = name;
    this.namespace = namespace;
    this.attribs = noAttributes();
    this.live = undefined;
    this.shadow = undefined;
    this.frame = undefined;
    this.content = undefined;
    this.parserForm = undefined;
    this.rare = undefined;
  }

  get nodeType(): number {
    return ELEMENT;
  }
}

/** A document, a shadow root or a fragment. */
export class PageRoot extends Container {
  declare readonly type: 'root';
  declare readonly nodeType: number;
  /** The shadow host or the frame element. */
  declare host: PageElement | undefined;
  declare shadowInit: ShadowInit | undefined;
  /** A document's own URL, before any `base` element. */
  declare url: string | undefined;
  declare contentType: string;
  declare mode: 'no-quirks' | 'limited-quirks' | 'quirks';
  /** The text of its adopted stylesheets. */
  declare sheets: string[] | undefined;
  /** Its elements by id, once one has been looked up. */
  declare ids: Map<string, Set<PageElement>> | undefined;
  declare state: DocumentState | undefined;
  /** On a document: who hears of each change to a node that it owns. */
  declare watchers: Watcher[] | undefined;
  /** On a document that works its styles out on demand, in place of `live.style`. */
  declare styleOf: ((element: PageElement) => Style) | undefined;

  constructor(nodeType: typeof DOCUMENT | typeof FRAGMENT) {
    super();
    this.type = 'root';
    this.nodeType = nodeType;
    this.host = undefined;
    this.shadowInit = undefined;
    this.url = undefined;
    this.contentType = 'text/html';
    this.mode = 'no-quirks';
    this.sheets = undefined;
    this.ids = undefined;
    this.state = undefined;
    this.watchers = undefined;
    this.styleOf = undefined;
  }
}

/** Any node without children. Readers take CDATA as text, and a processing instruction as a comment. */
export class PageData extends Linked {
  declare readonly type: 'text' | 'comment' | 'doctype';
  declare readonly nodeType: number;
  declare data: string;
  /** A doctype's name and its public and system ids, or the target of a processing instruction. */
  declare readonly names: readonly string[] | undefined;

  constructor(nodeType: number, data: string, names?: readonly string[]) {
    super();
    this.type = nodeType === TEXT || nodeType === CDATA ? 'text' : nodeType === DOCTYPE ? 'doctype' : 'comment';
    this.nodeType = nodeType;
    this.data = data;
    this.names = names;
  }
}

/** An element with no attributes yet. */
export const createElement = (name: string, namespace: string): PageElement => new PageElement(name, namespace);
export const createText = (data: string): Text => new PageData(TEXT, data) as Text;
export const createComment = (data: string): PageData => new PageData(COMMENT, data);
export const createDocument = (): PageRoot => new PageRoot(DOCUMENT);
export const createFragment = (): PageRoot => new PageRoot(FRAGMENT);

export const createDoctype = (name: string, publicId = '', systemId = ''): PageData =>
  new PageData(DOCTYPE, '', [name, publicId, systemId]);

export function rareOf(element: PageElement): RareData {
  element.rare ??= {};
  return element.rare;
}

export function stateOf(document: PageRoot): DocumentState {
  document.state ??= { topLayer: [] };
  return document.state;
}

export const qualifiedNameOf = ({ name, rare }: PageElement): string =>
  rare?.prefix ? `${rare.prefix}:${name}` : name;

/** Puts a node that has no parent before `next`, or last. Nothing hears of it: it is for building a tree. */
export function link(parent: ParentNode, node: ChildNode, next: ChildNode | null = null): void {
  const previous = next ? next.prev : parent.lastChild;
  node.parent = parent;
  node.prev = previous;
  node.next = next;
  if (previous) previous.next = node;
  else parent.firstChild = node;
  if (next) next.prev = node;
  else parent.lastChild = node;
  if (parent.childList) parent.childList = withAdded(parent.childList, node);
  if (parent.elementList && node.type === 'tag') parent.elementList = withAdded(parent.elementList, node);
}

export function unlink(node: ChildNode): void {
  const { parent, prev, next } = node;
  if (!parent) return;
  if (prev) prev.next = next;
  else parent.firstChild = next;
  if (next) next.prev = prev;
  else parent.lastChild = prev;
  node.parent = node.prev = node.next = null;
  if (parent.childList) parent.childList = without(parent.childList, node);
  if (parent.elementList && node.type === 'tag') parent.elementList = without(parent.elementList, node);
}

// A list is kept through changes at its ends, so that a loop that appends or removes, and counts, stays linear.
function withAdded<Child extends ChildNode>(list: Child[], node: Child): Child[] | undefined {
  if (node.next) return undefined;
  list.push(node);
  return list;
}

function without<Child extends ChildNode>(list: Child[], node: Child): Child[] | undefined {
  if (list[list.length - 1] === node) list.pop();
  else if (list[0] === node) list.shift();
  else return undefined;
  return list;
}
