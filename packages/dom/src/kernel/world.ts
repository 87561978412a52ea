// The nodes that the documents of one origin in one page may reach, by number. A number means nothing anywhere else,
// so no document can name a node of another page or origin.

import type { Steps } from '@lp/web/input/steps';
import { documentOf, eachShadowIncluding, hasChildren, isElement, isRoot } from '@lp/web/read/walk';
import { DOCUMENT } from '@lp/web/tree/node-types';
import {
  type AnyNode,
  type ChildNode,
  createDocument,
  type PageData,
  type PageElement,
  type PageRoot,
  type ParentNode,
} from '@lp/web/tree/nodes';
import type { LiveRange } from '@lp/web/tree/range';
import type { Parse } from './parser.js';
import { Reactions } from './reactions.js';

export interface WorldHost {
  /** The most nodes that one run of the parser may make. */
  readonly nodeLimit: number;
  exceedNodeLimit(): void;
}

/** The bindings named no node, or one of the wrong kind, as when a page calls a method on another object. */
export class NoSuchNode extends TypeError {}

function refuse(): never {
  throw new NoSuchNode();
}

/** The root of the tree that holds a node, through shadow hosts and templates. */
function outermost(node: AnyNode): AnyNode {
  let at = node;
  for (;;) {
    const outer = at.parent ?? (isRoot(at) && at.nodeType !== DOCUMENT ? at.host : undefined);
    if (!outer) return at;
    at = outer;
  }
}

export class World {
  readonly host: WorldHost;
  readonly reactions = new Reactions(this);
  readonly parses = new Map<number, Parse>();
  readonly ranges = new Map<number, LiveRange>();
  /** Input that is under way, or waits for its task. */
  readonly steps = new Map<number, Steps<unknown>>();
  /** The documents that a window shows. */
  readonly shown = new Set<PageRoot>();
  /** The bindings' table of wrappers, which same-origin frames share. The kernel never looks into it. */
  wrappers: unknown;
  readonly #nodes: (AnyNode | undefined)[] = [undefined];
  readonly #unused: number[] = [];
  readonly #documents = new WeakSet<PageRoot>();
  #lastId = 0;
  #templateOwner: PageRoot | undefined;

  constructor(host: WorldHost) {
    this.host = host;
  }

  /** For anything else that the bindings know by number. */
  nextId(): number {
    return ++this.#lastId;
  }

  addSteps(steps: Steps<unknown>): number {
    const id = this.nextId();
    this.steps.set(id, steps);
    return id;
  }

  node(number: number): AnyNode {
    return (typeof number === 'number' && this.#nodes[number]) || refuse();
  }

  element(number: number): PageElement {
    const node = this.node(number);
    return isElement(node) ? node : refuse();
  }

  parent(number: number): ParentNode {
    const node = this.node(number);
    return hasChildren(node) ? node : refuse();
  }

  child(number: number): ChildNode {
    const node = this.node(number);
    return isRoot(node) ? refuse() : node;
  }

  data(number: number): PageData {
    const node = this.node(number);
    return hasChildren(node) ? refuse() : node;
  }

  root(number: number): PageRoot {
    const node = this.node(number);
    return isRoot(node) ? node : refuse();
  }

  /** The node's document, or itself if it is one. */
  document(number: number): PageRoot {
    return documentOf(this.node(number));
  }

  /** 0 also for a node of another world, which a walk through a frame could lead to. */
  numberOf(node: AnyNode | null | undefined): number {
    if (!node) return 0;
    if (node.number !== 0) return this.#nodes[node.number] === node ? node.number : 0;
    if (!node.owner || !this.#documents.has(node.owner)) return 0;
    const number = this.#unused.pop() ?? this.#nodes.length;
    this.#nodes[number] = node;
    node.number = number;
    return number;
  }

  numbersOf(nodes: readonly AnyNode[]): number[] {
    return nodes.map((node) => this.numberOf(node));
  }

  list(nodes: readonly AnyNode[]): string {
    return `[${this.numbersOf(nodes).join()}]`;
  }

  /** Gives a new node its document and its number. */
  add(node: AnyNode, owner: PageRoot): number {
    node.owner = owner;
    return this.numberOf(node);
  }

  createDocument(contentType: string): PageRoot {
    const document = createDocument();
    document.owner = document;
    document.contentType = contentType;
    document.watchers = [this.reactions.watcher];
    this.#documents.add(document);
    return document;
  }

  /** Scripts and custom elements in a template's content must not run, so a document with no window owns it. */
  templateOwnerFor(owner: PageRoot): PageRoot {
    if (!this.shown.has(owner)) return owner;
    this.#templateOwner ??= this.createDocument('text/html');
    return this.#templateOwner;
  }

  /** The numbers of each tree that no window shows. Every node in such a tree gets one. */
  detachedTrees(): number[][] {
    const roots = new Set<AnyNode>();
    for (const node of this.#nodes) {
      const root = node && outermost(node);
      if (root && !this.shown.has(root as PageRoot)) roots.add(root);
    }
    return Array.from(roots, (root) => {
      const numbers: number[] = [];
      const visit = (node: AnyNode) => {
        numbers.push(this.numberOf(node));
        if (isElement(node) && node.content) eachShadowIncluding(node.content, visit);
      };
      eachShadowIncluding(root, visit);
      return numbers;
    });
  }

  /** The node lives on only if another refers to it, and then gets a new number when it is next asked for. */
  release(number: number): void {
    const node = this.#nodes[number];
    if (!node) return;
    node.number = 0;
    this.#nodes[number] = undefined;
    this.#unused.push(number);
  }
}
