import { type Limits, limitError } from '@lp/base/limits';
import { html as spec, type Token } from 'parse5';
import type { PageElement, PageRoot, ParentNode } from '../read/snapshot.js';
import { textOf } from '../read/text.js';
import { resolveUrl } from '../read/urls.js';
import { holdsCode, scriptKind } from './scripts.js';
import { treeAdapter } from './tree-adapter.js';
import { TreeParser } from './tree-parser.js';

/** Each level of `srcdoc` is parsed again, so a page that nests more is taken to be able to run. */
const DEEPEST_SRCDOC = 8;

/** Builds the tree that readers take, within the limits. */
class PageParser extends TreeParser {
  protected readonly url: string;
  protected readonly limits: Limits;
  private nodes = 0;

  constructor(url: string, limits: Limits) {
    super({ treeAdapter, scriptingEnabled: true });
    this.url = url;
    this.limits = limits;
    this.document.url = url;
  }

  parse(html: string): PageRoot {
    this.tokenizer.write(html, true);
    return this.document;
  }

  private countNode(): void {
    if (++this.nodes > this.limits.domNodes) throw limitError('domNodes', this.limits, this.url);
  }

  override _createElement(name: string, namespace: spec.NS, attributes: Token.Attribute[]): PageElement {
    this.countNode();
    return super._createElement(name, namespace, attributes);
  }

  override _insertCharacters(token: Token.CharacterToken): void {
    if (this.openElements.currentTmplContentOrNode.lastChild?.type !== 'text') this.countNode();
    super._insertCharacters(token);
  }

  override _appendCommentNode(token: Token.CommentToken, parent: ParentNode): void {
    this.countNode();
    super._appendCommentNode(token, parent);
  }

  override onItemPush(node: ParentNode, id: number, isTop: boolean): void {
    if (this.openElements.depth > this.limits.domDepth) throw limitError('domDepth', this.limits, this.url);
    super.onItemPush(node, id, isTop);
  }
}

/** Stops at the first thing that could run. */
class InertParser extends PageParser {
  private readonly skips: (url: string) => boolean;
  private readonly srcdocDepth: number;
  /** The open templates whose content is not part of the page. */
  private readonly templates: ParentNode[] = [];
  private base: string | undefined;
  private inlineScript: PageElement | undefined;
  canRun = false;

  constructor(url: string, limits: Limits, skips: (url: string) => boolean, srcdocDepth = 0) {
    super(url, limits);
    this.skips = skips;
    this.srcdocDepth = srcdocDepth;
  }

  private stop(): void {
    this.canRun = true;
    this.tokenizer.pause();
  }

  override onStartTag(token: Token.TagToken): void {
    // Tokens, not elements: a second `<body onload>` gives its attributes to the first.
    if (this.templates.length === 0) for (const { name, value } of token.attrs) if (holdsCode(name, value)) this.stop();
    super.onStartTag(token);
  }

  override _createElement(name: string, namespace: spec.NS, attributes: Token.Attribute[]): PageElement {
    const element = super._createElement(name, namespace, attributes);
    if (this.templates.length > 0) return element;
    if (name === 'script') this.checkScript(element);
    else if (name === 'iframe') this.checkSrcdoc(element.attribs.srcdoc);
    else if (name === 'base' && element.attribs.href !== undefined)
      this.base ??= resolveUrl(element.attribs.href, this.url);
    return element;
  }

  private checkScript(script: PageElement): void {
    const { attribs } = script;
    if (!scriptKind(attribs)) return;
    const source = script.namespace === spec.NS.HTML ? attribs.src : (attribs.href ?? attribs['xlink:href']);
    if (source === undefined) this.inlineScript = script;
    else if (source !== '') {
      const url = resolveUrl(source, this.base ?? this.url);
      if (url !== undefined && !this.skips(url)) this.stop();
    }
  }

  private checkSrcdoc(html: string | undefined): void {
    if (!html) return;
    const inner = new InertParser(this.base ?? this.url, this.limits, this.skips, this.srcdocDepth + 1);
    if (this.srcdocDepth < DEEPEST_SRCDOC) inner.parse(html);
    if (inner.canRun || this.srcdocDepth >= DEEPEST_SRCDOC) this.stop();
  }

  override _insertTemplate(token: Token.TagToken): void {
    super._insertTemplate(token);
    const template = this.openElements.current as PageElement;
    if (template.parent) this.templates.push(template);
  }

  override onItemPop(node: ParentNode, isTop: boolean): void {
    if (node === this.inlineScript && textOf(node).trim() !== '') this.stop();
    if (this.templates.length > 0 && node === this.templates.at(-1)) this.templates.pop();
    super.onItemPop(node, isTop);
  }
}

/** The tree that Chromium's parser builds with scripting on, before any script runs. Frames are left empty. */
export function parseHtml(html: string, url: string, limits: Limits): PageRoot {
  return new PageParser(url, limits).parse(html);
}

/** Like `parseHtml`, but undefined as soon as the page shows something that could run. */
export function parseIfInert(
  html: string,
  url: string,
  limits: Limits,
  skips: (url: string) => boolean,
): PageRoot | undefined {
  const parser = new InertParser(url, limits, skips);
  const root = parser.parse(html);
  return parser.canRun ? undefined : root;
}
