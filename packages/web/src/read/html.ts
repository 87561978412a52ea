// HTML's serialization of a tree.
import { INSTRUCTION } from '../tree/node-types.js';
import { qualifiedNameOf } from '../tree/nodes.js';
import { shownAttribute } from './controls.js';
import { partsOf } from './parts.js';
import type { AnyNode, PageData, PageElement, PageRoot, ParentNode, Snapshot } from './snapshot.js';
import type { PartOptions } from './types.js';
import { isElement, isHtml, isRoot, isText, parentElement, tokensOf } from './walk.js';

const VOID = new Set(
  tokensOf('area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr'),
);
const RAW_TEXT = new Set(tokensOf('iframe noembed noframes plaintext script style xmp'));
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\u00a0': '&nbsp;' };

export interface MarkupOptions {
  /** With scripts on, a `noscript` holds raw text. */
  scripting: boolean;
  masksPasswords?: boolean;
  omitted?: ReadonlySet<AnyNode>;
  takesShadow?(root: PageRoot): unknown;
}

const encode = (text: string, special: RegExp) => text.replace(special, (character) => ENTITIES[character] as string);

function serializeData(node: PageData, { scripting }: MarkupOptions): string {
  if (node.type === 'doctype') return `<!DOCTYPE ${node.names?.[0]}>`;
  if (node.nodeType === INSTRUCTION) return `<?${node.names?.[0]} ${node.data}?>`;
  if (!isText(node)) return `<!--${node.data}-->`;
  const parent = parentElement(node);
  const isRaw = parent && isHtml(parent) && (RAW_TEXT.has(parent.name) || (scripting && parent.name === 'noscript'));
  return isRaw ? node.data : encode(node.data, /[&<>\u00a0]/g);
}

function serializeElement(element: PageElement, options: MarkupOptions): string {
  const tagName = qualifiedNameOf(element);
  let tag = `<${tagName}`;
  for (const name in element.attribs) {
    const value = options.masksPasswords ? shownAttribute(element, name) : element.attribs[name];
    tag += ` ${name}="${encode(value ?? '', /[&<>"\u00a0]/g)}"`;
  }
  if (VOID.has(element.name) && isHtml(element)) return `${tag}>`;
  return `${tag}>${serializeChildren(element, options)}</${tagName}>`;
}

/** `innerHTML`. */
export function serializeChildren(parent: ParentNode, options: MarkupOptions): string {
  const { shadow, content } = parent as Partial<PageElement>;
  let html = '';
  if (shadow && options.takesShadow?.(shadow)) {
    const flags = shadow.shadowInit?.serializable ? ' shadowrootserializable=""' : '';
    html = `<template shadowrootmode="${shadow.shadowInit?.mode}"${flags}>${serializeChildren(shadow, options)}</template>`;
  }
  for (let child = (content ?? parent).firstChild; child; child = child.next) html += serializeNode(child, options);
  return html;
}

/** `outerHTML`. */
export function serializeNode(node: AnyNode, options: MarkupOptions): string {
  if (options.omitted?.has(node)) return '';
  if (isRoot(node)) return serializeChildren(node, options);
  return isElement(node) ? serializeElement(node, options) : serializeData(node, options);
}

/** The doctype and the document, or one node's `outerHTML`, as Chromium writes them. */
export function toHtml({ root }: Snapshot, scope: AnyNode = root, options: PartOptions = {}): string {
  const { parts, omitted } = partsOf(scope, options);
  return parts.map((part) => serializeNode(part, { scripting: true, masksPasswords: true, omitted })).join('\n');
}

export const innerHtml = (element: PageElement): string =>
  serializeChildren(element, { scripting: true, masksPasswords: true });
