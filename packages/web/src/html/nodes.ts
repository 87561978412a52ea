// domhandler's constructors run through three classes with field initialisers, which costs more than parsing the tag.
// These have its prototypes behind flat constructors. They also come in just three shapes: V8 slows every walk of
// the tree severalfold once it has met more than four.
import {
  type ChildNode,
  type Comment,
  DataNode,
  Document,
  Element,
  type ParentNode,
  type ProcessingInstruction,
  type Text,
} from 'domhandler';
import type { PageElement, PageRoot } from '../read/snapshot.js';

/** An element from the parser. */
export interface ParsedElement extends PageElement {
  /** On a control: the form that was open when it was parsed, which misnested markup leaves outside its ancestors. */
  parserForm?: PageElement;
}

class Attributes {}
// With no inherited names, `attribs.constructor` is an attribute like any other. `Object.create(null)` would do the
// same, but V8 stores such objects as hash tables.
Object.setPrototypeOf(Attributes.prototype, null);
Reflect.deleteProperty(Attributes.prototype, 'constructor');

class FlatElement {
  declare type: string;
  declare parent: ParentNode | null;
  declare prev: ChildNode | null;
  declare next: ChildNode | null;
  declare name: string;
  declare attribs: Record<string, string>;
  declare children: ChildNode[];
  declare namespace: string;
  declare live: undefined;
  declare shadow: undefined;
  declare frame: undefined;
  declare parserForm: undefined;
  declare memos: undefined;

  constructor(name: string, namespace: string) {
    this.type = name === 'script' ? 'script' : name === 'style' ? 'style' : 'tag';
    this.parent = null;
    this.prev = null;
    this.next = null;
    this.name = name;
    this.attribs = new Attributes() as Record<string, string>;
    this.children = [];
    this.namespace = namespace;
    this.live = undefined;
    this.shadow = undefined;
    this.frame = undefined;
    this.parserForm = undefined;
    this.memos = undefined;
  }
}
Object.setPrototypeOf(FlatElement.prototype, Element.prototype);

class FlatData {
  declare type: string;
  declare parent: ParentNode | null;
  declare prev: ChildNode | null;
  declare next: ChildNode | null;
  declare data: string;

  constructor(type: string, data: string) {
    this.type = type;
    this.parent = null;
    this.prev = null;
    this.next = null;
    this.data = data;
  }

  get name(): string | undefined {
    return this.type === 'directive' ? '!doctype' : undefined;
  }
}
Object.setPrototypeOf(FlatData.prototype, DataNode.prototype);

/** An element with no attributes yet. */
export const createElement = (name: string, namespace: string): PageElement =>
  new FlatElement(name, namespace) as unknown as PageElement;

export const createText = (data: string): Text => new FlatData('text', data) as unknown as Text;

export const createComment = (data: string): Comment => new FlatData('comment', data) as unknown as Comment;

/** `data` is what stands between the angle brackets, such as `!DOCTYPE html`. */
export const createDoctype = (data: string): ProcessingInstruction =>
  new FlatData('directive', data) as unknown as ProcessingInstruction;

/** A document, a shadow root or a template's content. */
export const createRoot = (): PageRoot =>
  Object.assign(new Document([]), {
    'x-mode': undefined,
    host: undefined,
    url: undefined,
    sheets: undefined,
    memos: undefined,
  });

export function appendChild(parent: ParentNode, node: ChildNode): void {
  const { children } = parent;
  node.parent = parent;
  if (children.length === 0) {
    // Most elements have one child, and a first `push` would reserve room for seventeen.
    parent.children = [node];
    return;
  }
  const last = children[children.length - 1] as ChildNode;
  last.next = node;
  node.prev = last;
  children.push(node);
}
