import { createElement } from '../elements/create.js';
import { asInterface } from '../idl.js';
import { HTML, SVG } from '../slots.js';
import { createDoctype, createText, type DocumentType } from './character-data.js';
import { createDocument, pageDocument } from './document.js';
import type { Node } from './node.js';
import { insert } from './tree.js';

const CONTENT_TYPES: Record<string, string> = { [HTML]: 'application/xhtml+xml', [SVG]: 'image/svg+xml' };

export class DOMImplementation {
  hasFeature() {
    return true;
  }

  createDocumentType(name: string, publicId: string, systemId: string) {
    return createDoctype(pageDocument, `${name}`, `${publicId}`, `${systemId}`);
  }

  createDocument(namespace: string | null, name: string | null, doctype?: DocumentType | null) {
    const document = createDocument(CONTENT_TYPES[namespace ?? ''] ?? 'application/xml');
    if (doctype) insert(document, doctype, null);
    if (name) insert(document, document.createElementNS(namespace, name), null);
    return document;
  }

  createHTMLDocument(title?: string) {
    const document = createDocument();
    const add = (parent: Node, name: string) => {
      const element = createElement(document, HTML, name);
      insert(parent, element, null);
      return element;
    };
    insert(document, createDoctype(document, 'html', '', ''), null);
    const root = add(document, 'html');
    const head = add(root, 'head');
    if (title !== undefined) insert(add(head, 'title'), createText(document, `${title}`), null);
    add(root, 'body');
    return document;
  }
}
asInterface('DOMImplementation', DOMImplementation);
