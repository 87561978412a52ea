// XML for DOMParser and XMLSerializer. It reads no DTD, so only the five predefined entities exist.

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
const ENTITIES = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }));

const NAME = '[A-Za-z_\\u00c0-\\uffff][\\w.:\\u00b7-\\uffff-]*';
const ATTRIBUTE = `\\s+(${NAME})\\s*=\\s*("[^"<]*"|'[^'<]*')`;
const TOKEN = [
  '(?<text>[^<]+)',
  `<(?<start>${NAME})(?<attributes>(?:${ATTRIBUTE})*)\\s*(?<empty>/?)>`,
  `</(?<end>${NAME})\\s*>`,
  '<!--(?<comment>.*?)-->',
  '<!\\[CDATA\\[(?<cdata>.*?)\\]\\]>',
  `<\\?(?<target>${NAME})\\s*(?<data>.*?)\\?>`,
  `<!DOCTYPE\\s+(?<doctype>${NAME})[^[>]*(?:\\[.*?\\]\\s*)?>`,
].join('|');

function unescaped(text: string): string {
  return text.replace(/&(#x[\da-fA-F]+;|#\d+;|\w+;)?/g, (whole, reference = '') => {
    const name = reference.slice(0, -1);
    const character = name[0] === '#' ? String.fromCodePoint(Number(`0${name.slice(1)}`)) : ENTITIES.get(name);
    if (character === undefined) throw new SyntaxError(`Entity '${whole}' not defined`);
    return character;
  });
}

const prefixOf = (name: string): string => name.slice(0, Math.max(0, name.indexOf(':')));

function declared(outer: Prefixes, attributes: Attribute[]): Prefixes {
  const prefixes: Prefixes = Object.create(outer);
  for (const { name, value } of attributes) if (/^xmlns(:|$)/.test(name)) prefixes[name.slice(6)] = value;
  return prefixes;
}

function startTag(document: Document, name: string, text: string, outer: Prefixes): [Element, Prefixes] {
  const attributes: Attribute[] = Array.from(
    text.matchAll(new RegExp(ATTRIBUTE, 'g')),
    ([, name = '', quoted = '']) => ({
      name,
      value: unescaped(quoted.slice(1, -1).replace(/[\t\n]/g, ' ')),
    }),
  );
  const prefixes = declared(outer, attributes);
  const namespaceOf = (prefix: string) => {
    if (prefix && !prefixes[prefix]) throw new SyntaxError(`Namespace prefix ${prefix} is not defined`);
    return prefixes[prefix];
  };
  for (const attribute of attributes) {
    const prefix = attribute.name === 'xmlns' ? 'xmlns' : prefixOf(attribute.name);
    if (prefix) attribute.namespace = namespaceOf(prefix);
  }
  const prefix = prefixOf(name);
  const element = createElement(
    document,
    namespaceOf(prefix) || null,
    name.slice((prefix && prefix.length + 1) || 0),
    prefix || undefined,
  );
  for (const { name, value, namespace = '' } of attributes) setAttr(element, name, value, namespace);
  if (name === 'script') neverRun(element);
  return [element, prefixes];
}

function build(document: Document, source: string): void {
  const tokens = new RegExp(TOKEN, 'sy');
  const open: [Node, Prefixes][] = [[document, BUILT_IN]];
  while (tokens.lastIndex < source.length) {
    const at = tokens.lastIndex;
    const token = tokens.exec(source)?.groups;
    const [parent, prefixes] = open[open.length - 1] as [Node, Prefixes];
    const add = (node: Node) => insert(parent, node, null);
    if (!token) throw new SyntaxError(`Malformed markup at offset ${at}`);
    if (parent === document && (token.text?.trim() || (token.start && document.documentElement)))
      throw new SyntaxError('Content outside the root element');
    if (token.start) {
      const entry = startTag(document, token.start, token.attributes ?? '', prefixes);
      add(entry[0]);
      if (!token.empty) open.push(entry);
    } else if (token.end) {
      if (!isElement(parent) || qualifiedNameOf(parent) !== token.end)
        throw new SyntaxError('Opening and ending tag mismatch');
      open.pop();
    } else if (token.text) {
      if (parent !== document) add(createText(document, unescaped(token.text)));
    } else if (token.target) {
      if (token.target !== 'xml') add(document.createProcessingInstruction(token.target, token.data ?? ''));
    } else if (token.doctype) add(createDoctype(document, token.doctype, '', ''));
    else
      add(
        token.comment === undefined
          ? document.createCDATASection(token.cdata ?? '')
          : createComment(document, token.comment),
      );
  }
  if (open.length > 1 || !document.documentElement) throw new SyntaxError('Premature end of data');
}

/** As in a browser, malformed text gives a document with a `parsererror` element. */
export function parseXml(source: string, contentType: string): Document {
  const document = createDocument(contentType);
  try {
    build(document, source.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'));
  } catch (error) {
    const notice = createElement(document, HTML, 'parsererror');
    replaceAll(notice, createText(document, `This page contains the following errors: ${(error as Error).message}`));
    const root = document.documentElement;
    insert(root ?? document, notice, root?.firstChild ?? null);
  }
  return document;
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
