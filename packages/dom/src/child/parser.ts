// parse5 runs here, where its code stays compiled from page to page, and tells a document how to build its tree.

import { FastParser } from '@lp/web/html/fast-parser';
import { html, type Parser, type Token, TokenizerMode, type TreeAdapter, type TreeAdapterTypeMap } from 'parse5';
import { type DocumentServices, NAMESPACES, OP, type ParserOptions } from '../services.js';
import type { Realm } from './realm.js';

/** What the parser must know of a node. The document makes the real one when it is first mentioned. */
interface Stub {
  id: number;
  /** The tag name, `#comment`, or `#fragment` for a document or a template's content. */
  name: string;
  namespace: html.NS;
  attrs: Token.Attribute[];
  parent: Stub | null;
  /** A comment's text. */
  data: string;
  /** Leads from a template to its content, and back. */
  twin: Stub | undefined;
  form: Stub | undefined;
}

type Tree = TreeAdapterTypeMap<Stub, Stub, Stub, Stub, Stub, Stub, Stub, Stub, Stub, Stub>;

const LISTED = new Set(['button', 'fieldset', 'input', 'object', 'output', 'select', 'textarea']);

const stub = (name: string, namespace = html.NS.HTML, attrs: Token.Attribute[] = [], data = ''): Stub => ({
  id: -1,
  name,
  namespace,
  attrs,
  parent: null,
  data,
  twin: undefined,
  form: undefined,
});

function isInside(node: Stub | null, ancestor: Stub): boolean {
  while (node && node !== ancestor) node = node.parent;
  return node !== null;
}

/** The part of a tree adapter that parse5 calls when it keeps no source locations. */
class Recorder {
  steps: unknown[] = [];
  mode = html.DOCUMENT_MODE.NO_QUIRKS;
  count = 1;
  /** Where the latest step is, if it is text. */
  #textAt = -1;

  #id(node: Stub): number {
    if (node.id >= 0) return node.id;
    if (node.name === '#comment') this.steps.push(OP.comment, node.data);
    else if (node.name === '#fragment') {
      const template = this.#id(node.twin as Stub);
      this.steps.push(OP.content, template);
    } else {
      const namespace = NAMESPACES.indexOf(node.namespace as (typeof NAMESPACES)[number]);
      this.steps.push(OP.element, namespace, node.name, node.attrs);
    }
    node.id = this.count++;
    return node.id;
  }

  take(): string {
    const json = JSON.stringify(this.steps);
    this.steps = [];
    this.#textAt = -1;
    return json;
  }

  record(op: number, first: Stub, second?: Stub): void {
    const operands = second ? [this.#id(first), this.#id(second)] : [this.#id(first)];
    this.steps.push(op, ...operands);
  }

  createDocument = (): Stub => ({ ...stub('#fragment'), id: 0 });
  createDocumentFragment = (): Stub => stub('#fragment');
  createElement = (name: string, namespace: html.NS, attrs: Token.Attribute[]): Stub => stub(name, namespace, attrs);
  createCommentNode = (data: string): Stub => stub('#comment', html.NS.HTML, [], data);

  onElementCreated(element: Stub, context: { formElement: Stub | null; isInTemplate: boolean }): void {
    if (context.formElement && !context.isInTemplate && LISTED.has(element.name)) element.form = context.formElement;
  }

  appendChild(parent: Stub, node: Stub): void {
    this.insertBefore(parent, node);
  }

  insertBefore(parent: Stub, node: Stub, before?: Stub): void {
    node.parent = parent;
    // A fragment is parsed into an `html` element in a mock document. That element stands for the fragment.
    if (parent.name === 'documentmock' && parent.id < 0 && !parent.parent) {
      node.id = 0;
      return;
    }
    const parentId = this.#id(parent);
    const id = this.#id(node);
    this.steps.push(OP.insert, parentId, id, before ? before.id : -1);
    if (node.form && node.form.id >= 0 && !isInside(parent, node.form)) this.record(OP.formOwner, node, node.form);
  }

  insertText(parent: Stub, text: string): void {
    const { steps } = this;
    const at = this.#textAt;
    if (at === steps.length - 4 && steps[at + 1] === parent.id && steps[at + 3] === -1) steps[at + 2] += text;
    else this.insertTextBefore(parent, text);
  }

  insertTextBefore(parent: Stub, text: string, before?: Stub): void {
    if (text === '') return;
    const id = this.#id(parent);
    this.#textAt = this.steps.push(OP.text, id, text, before ? before.id : -1) - 4;
  }

  detachNode(node: Stub): void {
    if (node.parent) this.record(OP.detach, node);
    node.parent = null;
  }

  adoptAttributes(element: Stub, attrs: Token.Attribute[]): void {
    if (element.id > 0) this.steps.push(OP.addAttributes, element.id, attrs);
  }

  setTemplateContent(template: Stub, content: Stub): void {
    template.twin = content;
    content.twin = template;
  }

  setDocumentType(_: Stub, name: string, publicId: string, systemId: string): void {
    this.steps.push(OP.doctype, name, publicId, systemId);
  }

  setDocumentMode(_: Stub, mode: html.DOCUMENT_MODE): void {
    this.mode = mode;
    if (mode === html.DOCUMENT_MODE.QUIRKS) this.steps.push(OP.quirks);
  }

  getDocumentMode = (): html.DOCUMENT_MODE => this.mode;
  getTemplateContent = (template: Stub): Stub | undefined => template.twin;
  getParentNode = (node: Stub): Stub | null => node.parent;
  getTagName = (node: Stub): string => node.name;
  getNamespaceURI = (node: Stub): html.NS => node.namespace;
  getAttrList = (node: Stub): Token.Attribute[] => node.attrs;
  getNodeSourceCodeLocation = (): undefined => undefined;
}

class RecordingParser extends FastParser<Tree> {
  /** Stubs do not list their children. */
  override _adoptNodes(donor: Stub, recipient: Stub): void {
    (this.treeAdapter as unknown as Recorder).record(OP.moveChildren, donor, recipient);
  }
}

/** A parse that can stop after each script, and go on with other text than it had: what `document.write` needs. */
export class Parse {
  /** The text after the script that it stopped at. */
  unparsed = '';
  readonly #recorder = new Recorder();
  readonly #parser: Parser<Tree>;
  #script: Stub | undefined;

  constructor({ context, scripting, stopsAtScripts }: ParserOptions) {
    const options = { treeAdapter: this.#recorder as unknown as TreeAdapter<Tree>, scriptingEnabled: scripting };
    if (context) {
      const element = stub(context.name, context.namespace as html.NS);
      if (context.inForm) element.parent = stub('form');
      if (context.quirks) this.#recorder.mode = html.DOCUMENT_MODE.QUIRKS;
      this.#parser = RecordingParser.getFragmentParser<Tree>(element, options);
      return;
    }
    const stop = (script: Stub) => {
      this.#script = script;
      this.#parser.tokenizer.pause();
    };
    this.#parser = new RecordingParser(options, undefined, null, stopsAtScripts ? stop : null);
    // parse5 tells of the end of HTML scripts only.
    if (stopsAtScripts)
      options.treeAdapter.onItemPop = (node) => {
        if (node.name === 'script' && node.namespace === html.NS.SVG && !this.#parser.stopped) stop(node);
      };
  }

  get nodeCount(): number {
    return this.#recorder.count;
  }

  get isDone(): boolean {
    return this.#parser.stopped;
  }

  /** Returns the steps as JSON. */
  feed(text: string, isLast: boolean): string {
    const { tokenizer } = this.#parser;
    const wasStopped = this.#script !== undefined;
    this.#script = undefined;
    tokenizer.write(text, isLast);
    if (wasStopped) tokenizer.resume();
    if (this.#script) {
      this.unparsed = this.#takeInput();
      this.#recorder.record(OP.script, this.#script);
    } else if (!isLast) {
      tokenizer.flushCharacters();
      // Input that piled up would be copied at each write.
      if (tokenizer.state === TokenizerMode.DATA) tokenizer.write(this.#takeInput(), false);
    }
    return this.#recorder.take();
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

export function parserServices({ page }: Realm) {
  const parses = new Map<number, Parse>();
  let lastId = 0;
  return {
    openParser(options) {
      parses.set(++lastId, new Parse(JSON.parse(options)));
      return lastId;
    },
    parse(id, text, isLast) {
      const parse = parses.get(id);
      if (!parse || page.isClosed) return '[]';
      const steps = parse.feed(text, isLast);
      if (parse.isDone) parses.delete(id);
      if (parse.nodeCount <= page.init.limits.domNodes) return steps;
      page.fail('domNodes');
      return '[]';
    },
    unparsed: (id) => parses.get(id)?.unparsed ?? '',
  } satisfies Partial<DocumentServices>;
}
