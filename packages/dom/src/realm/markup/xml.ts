// XML for DOMParser and XMLSerializer. It reads no DTD, so only the five predefined entities exist.

import { SaxesParser } from 'saxes';
import { ask } from '../bridge.js';
import { createElement } from '../dom/elements/create.js';
import { type Attribute, setAttr } from '../dom/nodes/attributes.js';
import {
  type CharacterData,
  createComment,
  createDoctype,
  createText,
  type DocumentType,
} from '../dom/nodes/character-data.js';
import { createDocument, type Document } from '../dom/nodes/document.js';
import { type Element, qualifiedNameOf } from '../dom/nodes/element.js';
import type { Node } from '../dom/nodes/node.js';
import { insert, replaceAll } from '../dom/nodes/tree.js';
import { childrenOf, isElement, tagOf } from '../dom/nodes/walk.js';
import { ATTRS, CDATA, CONTENT, DATA, DOCTYPE, HTML, NAMESPACE, NUMBER, PREFIX, TEXT, TYPE } from '../dom/slots.js';
import { neverRun } from '../loading/scripts.js';

/** From prefix to namespace. The default namespace has the empty prefix. */
type Prefixes = Record<string, string | undefined>;

const VOID = /^(area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr)$/;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

const escaped = (text: string, characters: RegExp): string =>
  text.replace(characters, (character) => ESCAPES[character] ?? `&#${character.charCodeAt(0)};`);

const XMLNS = 'http://www.w3.org/2000/xmlns/';
const BUILT_IN: Prefixes = Object.assign(Object.create(null), {
  xml: 'http://www.w3.org/XML/1998/namespace',
  xmlns: XMLNS,
});
const prefixOf = (name: string): string => name.slice(0, Math.max(0, name.indexOf(':')));

function declared(outer: Prefixes, attributes: Attribute[]): Prefixes {
  const prefixes: Prefixes = Object.create(outer);
  for (const { name, value } of attributes) if (/^xmlns(:|$)/.test(name)) prefixes[name.slice(6)] = value;
  return prefixes;
}

function build(document: Document, source: string): void {
  const parser = new SaxesParser({ xmlns: true, position: false });
  const open: Node[] = [document];
  const add = (node: Node) => insert(open.at(-1) as Node, node, null);
  parser.on('opentag', ({ prefix, local, uri, attributes }) => {
    const element = createElement(document, uri || null, local, prefix || undefined);
    for (const attribute of Object.values(attributes)) setAttr(element, attribute.name, attribute.value, attribute.uri);
    if (local === 'script') neverRun(element);
    add(element);
    open.push(element);
  });
  parser.on('closetag', () => open.pop());
  parser.on('text', (text) => open.length > 1 && add(createText(document, text)));
  parser.on('cdata', (text) => add(document.createCDATASection(text)));
  parser.on('comment', (text) => add(createComment(document, text)));
  parser.on('doctype', (text) => add(createDoctype(document, /[^\s[]+/.exec(text)?.[0] ?? '', '', '')));
  parser.on('processinginstruction', ({ target, body }) => add(document.createProcessingInstruction(target, body)));
  parser.write(source).close();
}

/** As in a browser, malformed text gives a document with a `parsererror` element. */
export function parseXml(source: string, contentType: string): Document {
  const document = createDocument(contentType);
  try {
    build(document, source);
  } catch (error) {
    const notice = createElement(document, HTML, 'parsererror');
    replaceAll(notice, createText(document, `This page contains the following errors: ${(error as Error).message}`));
    const root = document.documentElement;
    insert(root ?? document, notice, root?.firstChild ?? null);
  }
  return document;
}

/** Fills the page that shows an XML document with that document's elements. */
export function addXmlElements(page: Document): void {
  const [holder, text] = childrenOf(page.body as Element) as [Element, Element];
  insert(holder, page.adoptNode(parseXml(text.textContent ?? '', 'text/xml').documentElement as Element), null);
}

function elementXml(element: Element, outer: Prefixes): string {
  const attributes = [...element[ATTRS]];
  const prefixes = declared(outer, attributes);
  const declare = (prefix: string, namespace: string) => {
    if ((prefixes[prefix] ?? '') === namespace) return;
    prefixes[prefix] = namespace;
    const name = prefix ? `xmlns:${prefix}` : 'xmlns';
    if (!attributes.some((each) => each.name === name)) attributes.unshift({ name, value: namespace });
  };
  for (const { name, namespace } of element[ATTRS]) if (namespace && prefixOf(name)) declare(prefixOf(name), namespace);
  declare(element[PREFIX] ?? '', element[NAMESPACE] ?? '');
  const name = qualifiedNameOf(element);
  const tag = `<${name}${attributes.map(({ name, value }) => ` ${name}="${escaped(value, /[&"<>\t\n\r]/g)}"`).join('')}`;
  const content = childrenXml(element[CONTENT] ?? element, prefixes);
  if (content === '' && element[NAMESPACE] !== HTML) return `${tag}/>`;
  return content === '' && VOID.test(tagOf(element)) ? `${tag} />` : `${tag}>${content}</${name}>`;
}

export const childrenXml = (parent: Node, prefixes = BUILT_IN): string =>
  childrenOf(parent)
    .map((child) => toXml(child, prefixes))
    .join('');

export function toXml(node: Node, prefixes = BUILT_IN): string {
  if (isElement(node)) return elementXml(node, prefixes);
  const data = (node as CharacterData)[DATA] as string | undefined;
  if (node[TYPE] === TEXT) return escaped(data ?? '', /[&<>]/g);
  if (node[TYPE] === CDATA) return `<![CDATA[${data}]]>`;
  if (node[TYPE] === DOCTYPE) return `<!DOCTYPE ${(node as DocumentType).name}>`;
  return data === undefined ? childrenXml(node, prefixes) : ask('outerHtml', node[NUMBER]);
}
