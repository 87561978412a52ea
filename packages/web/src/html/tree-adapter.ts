import type { AnyNode, ChildNode, Comment, ParentNode, ProcessingInstruction, Text } from 'domhandler';
import type { html, TreeAdapter, TreeAdapterTypeMap } from 'parse5';
import type { PageElement, PageRoot } from '../read/snapshot.js';
import { appendChild, createComment, createDoctype, createElement, createRoot, createText } from './nodes.js';

export type PageTree = TreeAdapterTypeMap<
  AnyNode,
  ParentNode,
  ChildNode,
  PageRoot,
  PageRoot,
  PageElement,
  Comment,
  Text,
  PageElement,
  ProcessingInstruction
>;

const isText = (node: AnyNode | null | undefined): node is Text => node?.type === 'text';

function insertBefore(parent: ParentNode, node: ChildNode, reference: ChildNode): void {
  node.parent = parent;
  node.prev = reference.prev;
  node.next = reference;
  if (reference.prev) reference.prev.next = node;
  reference.prev = node;
  parent.children.splice(parent.children.lastIndexOf(reference), 0, node);
}

function doctypeText(name: string, publicId: string, systemId: string): string {
  const quote = (id: string) => (id.includes('"') ? `'${id}'` : `"${id}"`);
  const kind = publicId ? ` PUBLIC ${quote(publicId)}` : systemId ? ' SYSTEM' : '';
  return `!DOCTYPE ${name}${kind}${systemId ? ` ${quote(systemId)}` : ''}`;
}

/** Builds domhandler nodes as cheerio has them, without source locations. A template's one child is its content. */
export const treeAdapter: TreeAdapter<PageTree> = {
  createDocument: createRoot,
  createDocumentFragment: createRoot,
  createCommentNode: createComment,
  createTextNode: createText,
  createElement(name, namespace, attributes) {
    const element = createElement(name, namespace);
    const { attribs } = element;
    for (const { prefix, name, value } of attributes) attribs[prefix ? `${prefix}:${name}` : name] = value;
    return element;
  },

  appendChild,
  insertBefore,
  detachNode(node) {
    const { parent, prev, next } = node;
    if (!parent) return;
    if (prev) prev.next = next;
    if (next) next.prev = prev;
    parent.children.splice(parent.children.lastIndexOf(node), 1);
    node.parent = node.prev = node.next = null;
  },
  insertText(parent, text) {
    const { children } = parent;
    const last = children.length > 0 ? children[children.length - 1] : undefined;
    if (isText(last)) last.data += text;
    else appendChild(parent, createText(text));
  },
  insertTextBefore(parent, text, reference) {
    if (isText(reference.prev)) reference.prev.data += text;
    else insertBefore(parent, createText(text), reference);
  },
  adoptAttributes({ attribs }, attributes) {
    for (const { name, value } of attributes) attribs[name] ??= value;
  },
  setTemplateContent: appendChild,
  getTemplateContent: (template) => template.children[0] as PageRoot,
  setDocumentType(document, name, publicId, systemId) {
    appendChild(document, createDoctype(doctypeText(name, publicId, systemId)));
  },
  setDocumentMode(document, mode) {
    document['x-mode'] = mode;
  },
  getDocumentMode: (document) => (document['x-mode'] ?? 'no-quirks') as html.DOCUMENT_MODE,

  getFirstChild: (node) => node.children[0] ?? null,
  getChildNodes: (node) => node.children,
  getParentNode: (node) => node.parent,
  getAttrList: (element) => Object.entries(element.attribs).map(([name, value]) => ({ name, value })),
  getTagName: (element) => element.name,
  getNamespaceURI: (element) => element.namespace as html.NS,
  getTextNodeContent: (node) => node.data,
  getCommentNodeContent: (node) => node.data,
  // Only parse5's serializer asks for a doctype's parts, and it writes just the name.
  getDocumentTypeNodeName: (node) => node.data.split(' ')[1] ?? '',
  getDocumentTypeNodePublicId: () => '',
  getDocumentTypeNodeSystemId: () => '',

  isTextNode: isText,
  isCommentNode: (node): node is Comment => node.type === 'comment',
  isDocumentTypeNode: (node): node is ProcessingInstruction => node.type === 'directive',
  isElementNode: (node): node is PageElement => 'attribs' in node,

  getNodeSourceCodeLocation: () => undefined,
  setNodeSourceCodeLocation() {},
  updateNodeSourceCodeLocation() {},
};
