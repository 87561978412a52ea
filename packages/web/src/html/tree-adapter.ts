import type { html, Token, TreeAdapter, TreeAdapterTypeMap } from 'parse5';
import { isElement, isText } from '../read/walk.js';
import {
  type AnyNode,
  type ChildNode,
  createComment,
  createDoctype,
  createDocument,
  createElement,
  createFragment,
  createText,
  link,
  type PageData,
  type PageElement,
  type PageRoot,
  type ParentNode,
  rareOf,
  type Text,
  unlink,
} from '../tree/nodes.js';

export type PageTree = TreeAdapterTypeMap<
  AnyNode,
  ParentNode,
  ChildNode,
  PageRoot,
  PageRoot,
  PageElement,
  PageData,
  Text,
  PageElement,
  PageData
>;

function addAttribute(element: PageElement, { prefix, name, namespace, value }: Token.Attribute): void {
  const qualifiedName = prefix ? `${prefix}:${name}` : name;
  element.attribs[qualifiedName] ??= value;
  if (namespace) rareOf(element).namespaces = { ...element.rare?.namespaces, [qualifiedName]: namespace };
}

function insertText(parent: ParentNode, text: string, next: ChildNode | null = null): void {
  const previous = next ? next.prev : parent.lastChild;
  if (previous && isText(previous)) previous.data += text;
  else link(parent, createText(text), next);
}

/** Builds a tree that nothing watches yet, without source locations. */
export const treeAdapter: TreeAdapter<PageTree> = {
  createDocument,
  createDocumentFragment: createFragment,
  createCommentNode: createComment,
  createTextNode: createText,
  createElement(name, namespace, attributes) {
    const element = createElement(name, namespace);
    for (const attribute of attributes) addAttribute(element, attribute);
    return element;
  },

  appendChild: link,
  insertBefore: link,
  detachNode: unlink,
  insertText,
  insertTextBefore: insertText,
  adoptAttributes(element, attributes) {
    for (const attribute of attributes) addAttribute(element, attribute);
  },
  setTemplateContent(template, content) {
    template.content = content;
  },
  getTemplateContent: (template) => template.content as PageRoot,
  setDocumentType: (document, name, publicId, systemId) => link(document, createDoctype(name, publicId, systemId)),
  setDocumentMode(document, mode) {
    document.mode = mode;
  },
  getDocumentMode: (document) => document.mode as html.DOCUMENT_MODE,

  getFirstChild: (node) => node.firstChild,
  getChildNodes: (node) => [...node.children],
  getParentNode: (node) => node.parent,
  getAttrList: (element) => Object.entries(element.attribs).map(([name, value]) => ({ name, value })),
  getTagName: (element) => element.name,
  getNamespaceURI: (element) => element.namespace as html.NS,
  getTextNodeContent: (node) => node.data,
  getCommentNodeContent: (node) => node.data,
  getDocumentTypeNodeName: (node) => node.names?.[0] ?? '',
  getDocumentTypeNodePublicId: (node) => node.names?.[1] ?? '',
  getDocumentTypeNodeSystemId: (node) => node.names?.[2] ?? '',

  isTextNode: isText,
  isCommentNode: (node): node is PageData => node.type === 'comment',
  isDocumentTypeNode: (node): node is PageData => node.type === 'doctype',
  isElementNode: isElement,

  getNodeSourceCodeLocation: () => undefined,
  setNodeSourceCodeLocation() {},
  updateNodeSourceCodeLocation() {},
};
