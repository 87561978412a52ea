import { shownAttribute } from './controls.js';
import { partsOf } from './parts.js';
import type { AnyNode, Snapshot } from './snapshot.js';
import type { PartOptions } from './types.js';
import { isElement, isHtml, isRoot, isText, parentElement, tokensOf } from './walk.js';

const VOID = new Set(
  tokensOf('area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr'),
);
const RAW_TEXT = new Set(tokensOf('iframe noembed noframes noscript plaintext script style xmp'));
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\u00a0': '&nbsp;' };

const encode = (text: string, special: RegExp) => text.replace(special, (character) => ENTITIES[character] as string);

function serialize(node: AnyNode, omitted: ReadonlySet<AnyNode>): string {
  if (omitted.has(node)) return '';
  if (isText(node)) {
    const parent = parentElement(node);
    return parent && RAW_TEXT.has(parent.name) && isHtml(parent) ? node.data : encode(node.data, /[&<>\u00a0]/g);
  }
  if ('data' in node) return node.type === 'comment' ? `<!--${node.data}-->` : `<!DOCTYPE ${node.names?.[0]}>`;
  let html = '';
  if (isElement(node)) {
    html = `<${node.name}`;
    for (const name in node.attribs) html += ` ${name}="${encode(shownAttribute(node, name) ?? '', /[&<>"\u00a0]/g)}"`;
    html += '>';
    if (VOID.has(node.name) && isHtml(node)) return html;
  }
  for (const child of ((isElement(node) && node.content) || node).children) html += serialize(child, omitted);
  return isRoot(node) || !isElement(node) ? html : `${html}</${node.name}>`;
}

/** The doctype and the document, or one node's `outerHTML`, as Chromium writes them. */
export function toHtml({ root }: Snapshot, scope: AnyNode = root, options: PartOptions = {}): string {
  const { parts, omitted } = partsOf(scope, options);
  return parts.map((part) => serialize(part, omitted)).join('\n');
}
