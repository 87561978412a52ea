// Carries out the steps of the HTML parser, which runs outside the document.
import { NAMESPACES, OP, type ParserOptions } from '../../services.js';
import { call, parseJson, plainJson } from '../bridge.js';
import { createElement } from '../dom/elements/create.js';
import { setAttr } from '../dom/nodes/attributes.js';
import { appendText, createComment, createDoctype, createText } from '../dom/nodes/character-data.js';
import type { Document } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { attachShadow } from '../dom/nodes/fragment.js';
import type { Node } from '../dom/nodes/node.js';
import { appendQuietly, insert, remove } from '../dom/nodes/tree.js';
import { attr, hasAttr, isElement, isText } from '../dom/nodes/walk.js';
import {
  CONNECTED,
  CONTENT,
  FIRST,
  LAST,
  LOCAL_NAME,
  OWNER,
  PARENT,
  PARSER_FORM,
  PREVIOUS,
  QUIRKS,
  SHADOW,
} from '../dom/slots.js';

type Attributes = { name: string; value: string }[];

export interface BuildOptions extends ParserOptions {
  /** Is told of each script before it is inserted. */
  onScript?(script: Element): void;
  allowsShadowRoots?: boolean;
}

export class TreeBuilder {
  readonly #parser: number;
  readonly #options: BuildOptions;
  readonly #nodes: Node[];
  readonly #document: Document;
  /** The shadow roots that templates have declared. */
  #declared: Map<Node, Node> | undefined;

  constructor(root: Node, document: Document, options: BuildOptions) {
    const { context, scripting, stopsAtScripts } = options;
    this.#parser = call('openParser', plainJson({ context, scripting, stopsAtScripts }));
    this.#options = options;
    this.#nodes = [root];
    this.#document = document;
  }

  /** Returns the script that the parser stopped at, if it did, and the text after it. */
  feed(text: string, isLast: boolean): { script: Element; rest: string } | undefined {
    const steps: never[] = parseJson(call('parse', this.#parser, text, isLast));
    const nodes = this.#nodes;
    const document = this.#document;
    for (let at = 0; at < steps.length; ) {
      const op: number = steps[at++] as never;
      const a = steps[at] as never;
      const b = steps[at + 1] as never;
      const c = steps[at + 2] as never;
      if (op === OP.element) {
        const element = createElement(document, NAMESPACES[a as 0], b, c);
        if (b === 'script') this.#options.onScript?.(element);
        nodes[nodes.length] = element;
        at += 3;
      } else if (op === OP.insert) {
        const parent = nodes[a] as Node;
        const node = nodes[b] as Element;
        if (node[LOCAL_NAME] !== 'template' || !this.#declareShadow(parent, node))
          this.#insert(parent, node, this.#reference(parent, c));
        at += 3;
      } else if (op === OP.text) {
        this.#insertText(nodes[a] as Node, b, c);
        at += 3;
      } else if (op === OP.script) {
        return { script: nodes[a] as Element, rest: call('unparsed', this.#parser) };
      } else at += this.#rareStep(op, a, b, c);
    }
    return undefined;
  }

  /** No script can see a fragment that is still being built, so nothing need hear of its nodes. */
  #insert(parent: Node, node: Node, before: Node | null): void {
    const isUnseen = this.#options.context && !parent[CONNECTED] && parent[OWNER] === node[OWNER];
    if (isUnseen && !before && !node[PARENT]) appendQuietly(parent, node);
    else insert(parent, node, before);
  }

  /** A script may have moved the node that the parser wants to insert before. */
  #reference(parent: Node, id: number): Node | null {
    const node = id < 0 ? undefined : this.#nodes[id];
    return node?.[PARENT] === parent ? node : null;
  }

  #insertText(parent: Node, text: string, beforeId: number): void {
    const before = this.#reference(parent, beforeId);
    const previous = before ? before[PREVIOUS] : parent[LAST];
    if (isText(previous)) appendText(previous, text);
    else this.#insert(parent, createText(this.#document, text), before);
  }

  #declareShadow(host: Node, template: Element): boolean {
    const mode = this.#options.allowsShadowRoots && attr(template, 'shadowrootmode')?.toLowerCase();
    if ((mode !== 'open' && mode !== 'closed') || !isElement(host) || host[SHADOW]) return false;
    const has = (name: string) => hasAttr(template, `shadowroot${name}`);
    const init = {
      mode,
      declarative: true,
      delegatesFocus: has('delegatesfocus'),
      clonable: has('clonable'),
      serializable: has('serializable'),
    };
    try {
      this.#declared ??= new Map();
      this.#declared.set(template, attachShadow(host, init));
      return true;
    } catch {
      // An element that cannot have a shadow root keeps the template.
      return false;
    }
  }

  /** Returns how many operands it took. */
  #rareStep(op: number, a: never, b: never, c: never): number {
    const nodes = this.#nodes;
    const document = this.#document;
    const node = nodes[a] as Element;
    switch (op) {
      case OP.comment:
        nodes.push(createComment(document, a));
        return 1;
      case OP.content:
        nodes.push(this.#declared?.get(node) ?? (node[CONTENT] as Node));
        return 1;
      case OP.doctype:
        insert(document, createDoctype(document, a, b, c), null);
        return 3;
      case OP.detach:
        if (node[PARENT]) remove(node);
        return 1;
      case OP.moveChildren:
        for (let child = node[FIRST]; child; child = node[FIRST]) insert(nodes[b] as Node, child, null);
        return 2;
      case OP.addAttributes:
        for (const { name, value } of b as Attributes) if (attr(node, name) === null) setAttr(node, name, value);
        return 2;
      case OP.formOwner:
        node[PARSER_FORM] = nodes[b] as Element;
        return 2;
      default:
        document[QUIRKS] = true;
        return 0;
    }
  }
}
