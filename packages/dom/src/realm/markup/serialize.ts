// HTML's serialization of a tree.
import type { CharacterData, DocumentType } from '../dom/nodes/character-data.js';
import { qualifiedNameOf } from '../dom/nodes/element.js';
import type { Node } from '../dom/nodes/node.js';
import { isElement, isText, tagOf } from '../dom/nodes/walk.js';
import { ATTRS, CONTENT, DATA, DOCTYPE, FIRST, NEXT, OWNER, PARENT, SHADOW, STATE, TYPE } from '../dom/slots.js';

export interface ShadowOptions {
  serializableShadowRoots?: boolean;
  shadowRoots?: unknown[];
}

export const VOID =
  /^(area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr)$/;
const RAW = /^(style|script|xmp|iframe|noembed|noframes|plaintext)$/;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\xa0': '&nbsp;' };

export const escaped = (text: string, characters: RegExp): string =>
  text.replace(characters, (character) => ESCAPES[character] ?? `&#${character.charCodeAt(0)};`);

export function outerHtml(node: Node, options?: ShadowOptions): string {
  if (isElement(node)) {
    const name = qualifiedNameOf(node);
    let tag = `<${name}`;
    for (const { name, value } of node[ATTRS]) tag += ` ${name}="${escaped(value, /[&"<>\xa0]/g)}"`;
    return VOID.test(tagOf(node)) ? `${tag}>` : `${tag}>${innerHtml(node, options)}</${name}>`;
  }
  if (isText(node)) {
    const parent = tagOf(node[PARENT]);
    const isRaw = RAW.test(parent) || (parent === 'noscript' && node[OWNER][STATE].view !== null);
    return isRaw ? node[DATA] : escaped(node[DATA], /[&<>\xa0]/g);
  }
  if (node[TYPE] === DOCTYPE) return `<!DOCTYPE ${(node as DocumentType).name}>`;
  const data = (node as CharacterData)[DATA];
  return node[TYPE] === 7 ? `<?${node.nodeName} ${data}?>` : `<!--${data}-->`;
}

export function innerHtml(parent: Node, options?: ShadowOptions): string {
  let html = '';
  const shadow = options && isElement(parent) ? parent[SHADOW] : undefined;
  if (shadow && ((options?.serializableShadowRoots && shadow.serializable) || options?.shadowRoots?.includes(shadow))) {
    const flags = shadow.serializable ? ' shadowrootserializable=""' : '';
    html = `<template shadowrootmode="${shadow.mode}"${flags}>${innerHtml(shadow, options)}</template>`;
  }
  const holder = (isElement(parent) && parent[CONTENT]) || parent;
  for (let child = holder[FIRST]; child; child = child[NEXT]) html += outerHtml(child, options);
  return html;
}
