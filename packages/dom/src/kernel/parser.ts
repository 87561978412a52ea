// The HTML parser, building a tree that scripts can see.
import { type PageTree, treeAdapter } from '@lp/web/html/tree-adapter';
import { TreeParser } from '@lp/web/html/tree-parser';
import { closest, documentOf, isElement, isText } from '@lp/web/read/walk';
import { insert, remove, replaceData, setAttribute } from '@lp/web/tree/mutate';
import { HTML, SVG } from '@lp/web/tree/node-types';
import {
  type ChildNode,
  createDoctype,
  createElement,
  createText,
  link,
  type PageElement,
  type PageRoot,
  type ParentNode,
  qualifiedNameOf,
} from '@lp/web/tree/nodes';
import { type Parser, TokenizerMode, type TreeAdapter } from 'parse5';
import type { ParserOptions } from './contract.js';
import { addContent } from './copying.js';
import type { World } from './world.js';

class TooManyNodes extends Error {}

/** What the parser needs to know of the element that a fragment is parsed in. */
function standInFor(context: PageElement | undefined): PageElement {
  const element = createElement(context ? qualifiedNameOf(context) : 'body', context?.namespace ?? HTML);
  if (closest(context, ({ name }) => name === 'form')) link(createElement('form', HTML), element);
  return element;
}

/** A parse that can stop, and go on with other text than it had: what `document.write` needs. */
export class Parse {
  /** The text after the place where it stopped. */
  unparsed = '';
  readonly #world: World;
  readonly #id: number;
  readonly #target: PageRoot;
  readonly #parser: Parser<PageTree>;
  readonly #stops: boolean;
  readonly #isFragment: boolean;
  #nodes = 0;
  #stoppedAt: PageElement | undefined;

  constructor(world: World, id: number, target: PageRoot, options: ParserOptions) {
    const { context, scripting, stopsAtScripts = false, allowsShadowRoots = false } = options;
    this.#world = world;
    this.#id = id;
    this.#target = target;
    this.#stops = stopsAtScripts;
    this.#isFragment = context !== undefined;
    const settings = { treeAdapter: this.#adapter(), scriptingEnabled: scripting };
    if (context === undefined) {
      target.mode = 'no-quirks';
      this.#parser = new TreeParser(settings, target, null, (script) => this.#stop(script));
    } else
      this.#parser = TreeParser.getFragmentParser(standInFor(context ? world.element(context) : undefined), settings);
    (this.#parser as TreeParser).shadowRoots = allowsShadowRoots ? 'all' : 'none';
  }

  #stop(element: PageElement): void {
    if (!this.#stops || this.#parser.stopped) return;
    this.#stoppedAt = element;
    this.#parser.tokenizer.pause();
  }

  #count(): void {
    if (++this.#nodes > this.#world.host.nodeLimit) throw new TooManyNodes();
  }

  #insert(parent: ParentNode, node: ChildNode, reference: ChildNode | null): void {
    this.#count();
    // A script may have moved the node that the parser wants to insert before, or put the parent inside the new node.
    if (isElement(node) && node.firstChild && closest(parent, (ancestor) => ancestor === node)) return;
    insert(parent, node, reference?.parent === parent ? reference : null);
    // Its constructor must run before it has children.
    if (isElement(node) && this.#world.reactions.hasDefinition(node)) this.#stop(node);
  }

  #insertText(parent: ParentNode, text: string, reference: ChildNode | null): void {
    const previous = reference?.parent === parent ? reference.prev : parent.lastChild;
    if (previous && isText(previous)) replaceData(previous, previous.data.length, 0, text);
    else if (text !== '') this.#insert(parent, createText(text), reference);
  }

  #adapter(): TreeAdapter<PageTree> {
    const world = this.#world;
    const owner = documentOf(this.#target);
    return {
      ...treeAdapter,
      createElement: (name, namespace, attributes) => {
        const element = treeAdapter.createElement(name, namespace, attributes);
        element.owner = owner;
        if (name === 'script') world.reactions.push(['parsed', world.numberOf(element), this.#id]);
        return element;
      },
      appendChild: (parent, node) => this.#insert(parent, node, null),
      insertBefore: (parent, node, reference) => this.#insert(parent, node, reference),
      insertText: (parent, text) => this.#insertText(parent, text, null),
      insertTextBefore: (parent, text, reference) => this.#insertText(parent, text, reference),
      detachNode: remove,
      adoptAttributes(element, attributes) {
        for (const { name, value } of attributes) if (!(name in element.attribs)) setAttribute(element, name, value);
      },
      setTemplateContent: (template, content) => addContent(world, template, owner, content),
      setDocumentType: (document, ...names) => insert(document, createDoctype(...names)),
      getDocumentMode: () => treeAdapter.getDocumentMode(owner),
      // parse5 tells of the end of HTML scripts only.
      onItemPop: (node) => isElement(node) && node.name === 'script' && node.namespace === SVG && this.#stop(node),
    };
  }

  /** Returns the script or custom element that it stopped at, if it did. */
  feed(text: string, isLast: boolean): PageElement | undefined {
    const { tokenizer } = this.#parser;
    const wasStopped = this.#stoppedAt !== undefined;
    this.#stoppedAt = undefined;
    try {
      tokenizer.write(text, isLast);
      if (wasStopped) tokenizer.resume();
    } catch (error) {
      if (!(error instanceof TooManyNodes)) throw error;
      this.#world.parses.delete(this.#id);
      this.#world.host.exceedNodeLimit();
      return undefined;
    }
    if (this.#stoppedAt) this.unparsed = this.#takeInput();
    else if (isLast) this.#finish();
    else {
      tokenizer.flushCharacters();
      // Input that piled up would be copied at each write.
      if (tokenizer.state === TokenizerMode.DATA) tokenizer.write(this.#takeInput(), false);
    }
    return this.#stoppedAt;
  }

  #finish(): void {
    this.#world.parses.delete(this.#id);
    const root = this.#isFragment ? (this.#parser.document.firstChild as PageElement) : undefined;
    while (root?.firstChild) insert(this.#target, root.firstChild);
  }

  /** Empties the tokenizer's buffer, between two tokens, and returns the part that it has not read. */
  #takeInput(): string {
    const { tokenizer } = this.#parser;
    const { html, pos } = tokenizer.preprocessor;
    Object.assign(tokenizer.preprocessor, { html: '', pos: -1, lastGapPos: -2, gapStack: [] });
    Object.assign(tokenizer, { slowUntil: 0 });
    return html.slice(pos + 1);
  }
}

export const parsing = {
  /** `target` is the document or the fragment to fill. */
  openParser(world: World, target: number, options: string): number {
    const id = world.nextId();
    world.parses.set(id, new Parse(world, id, world.root(target), JSON.parse(options)));
    return id;
  },
  /** Returns the element that it stopped at. The bindings take the reactions afterwards. */
  parse: (world: World, parser: number, text: string, isLast: boolean) =>
    world.numberOf(world.parses.get(parser)?.feed(`${text}`, isLast)),
  unparsed: (world: World, parser: number) => world.parses.get(parser)?.unparsed ?? '',
};
