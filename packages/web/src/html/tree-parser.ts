import type { html as spec, Token } from 'parse5';
import { isListed } from '../read/controls.js';
import { hasAttribute, isElement } from '../read/walk.js';
import { attachShadow, canHostShadow } from '../tree/mutate.js';
import type { PageElement, ParentNode } from '../tree/nodes.js';
import { FastParser } from './fast-parser.js';
import type { PageTree } from './tree-adapter.js';

/** Adds to parse5's tree what it leaves out: the form of a misnested control, and shadow roots that markup declares. */
export class TreeParser extends FastParser<PageTree> {
  /** With `open`, a closed shadow root takes its content out of the tree, as nothing could look into it. */
  shadowRoots: 'all' | 'open' | 'none' = 'open';
  private readonly closedHosts = new Set<ParentNode>();

  override _createElement(name: string, namespace: spec.NS, attributes: Token.Attribute[]): PageElement {
    const element = this.treeAdapter.createElement(name, namespace, attributes);
    if (this.formElement && this.openElements.tmplCount === 0 && isListed(element) && !this.isInForm())
      element.parserForm = this.formElement;
    return element;
  }

  private isInForm(): boolean {
    return this.formElement !== null && this.openElements.contains(this.formElement);
  }

  /** A template that declares a shadow root leaves the tree, while the parser goes on filling its content. */
  override _insertTemplate(token: Token.TagToken): void {
    const host = this.openElements.current;
    super._insertTemplate(token);
    const template = this.openElements.current as PageElement;
    const mode = this.shadowRoots !== 'none' && template.attribs.shadowrootmode?.toLowerCase();
    if ((mode !== 'open' && mode !== 'closed') || !host || !isElement(host)) return;
    if (!canHostShadow(host) || this.closedHosts.has(host)) return;
    this.treeAdapter.detachNode(template);
    if (mode === 'closed' && this.shadowRoots === 'open') {
      this.closedHosts.add(host);
      return;
    }
    const has = (flag: string) => hasAttribute(template, `shadowroot${flag}`);
    attachShadow(host, this.treeAdapter.getTemplateContent(template), {
      mode,
      declarative: true,
      delegatesFocus: has('delegatesfocus'),
      clonable: has('clonable'),
      serializable: has('serializable'),
    });
  }
}
