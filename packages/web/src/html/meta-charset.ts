// Finds the encoding that markup declares, as Chromium does: by tokenizing it, in the first 1024 bytes and then for as
// long as it is still in the head. The HTML standard's prescan stops at 1024 and looks inside scripts.
import { latin1 } from '@lp/net/body';
import { encodingNamed } from './encoding.js';

const ALWAYS_SCANNED = 1024;
const HEAD_TAGS = new Set(['base', 'link', 'meta', 'noscript', 'object', 'script', 'style', 'title']);
const RAW_TEXT = new Set(['iframe', 'noembed', 'noframes', 'script', 'style', 'textarea', 'title', 'xmp']);
const MARKUP = /<(?:!--(?:-?>|[\s\S]*?(?:--!?>|$))|(\/?)([a-z][^\t\n\f\r />]*)|[!?/][^>]*)/gi;
const ATTRIBUTE =
  /[\t\n\f\r /]*(?:(>)|([^\t\n\f\r />][^\t\n\f\r />=]*)(?:[\t\n\f\r ]*=[\t\n\f\r ]*(?:"([^"]*)"?|'([^']*)'?|([^\t\n\f\r >]*)))?)/y;

/** Undefined when the text ends inside the tag. */
function readAttributes(text: string, from: number): { attributes: Map<string, string>; end: number } | undefined {
  const attributes = new Map<string, string>();
  ATTRIBUTE.lastIndex = from;
  for (let match = ATTRIBUTE.exec(text); match; match = ATTRIBUTE.exec(text)) {
    const [, closed, name = '', double, single, bare] = match;
    if (closed) return { attributes, end: ATTRIBUTE.lastIndex };
    attributes.set(name.toLowerCase(), double ?? single ?? bare ?? '');
  }
  return undefined;
}

function labelOf(attributes: Map<string, string>): string | undefined {
  if (attributes.has('charset')) return attributes.get('charset')?.trim();
  if (attributes.get('http-equiv')?.toLowerCase() !== 'content-type') return undefined;
  const [, double, single, bare] =
    /charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"';]*))/i.exec(attributes.get('content') ?? '') ?? [];
  return (double ?? single ?? bare)?.trim();
}

/** The labels in order. `complete` is false when more of the page could hold another. */
function scan(text: string): { labels: string[]; complete: boolean } {
  const labels: string[] = [];
  let inHead = true;
  MARKUP.lastIndex = 0;
  for (let match = MARKUP.exec(text); match; match = MARKUP.exec(text)) {
    if (!inHead && match.index >= ALWAYS_SCANNED) return { labels, complete: true };
    const [, slash, tag] = match;
    if (!tag) continue;
    const name = tag.toLowerCase();
    const rest = readAttributes(text, MARKUP.lastIndex);
    if (!rest) break;
    MARKUP.lastIndex = rest.end;
    const label = name === 'meta' && !slash ? labelOf(rest.attributes) : undefined;
    if (label) labels.push(label);
    inHead &&= HEAD_TAGS.has(name) || (!slash && (name === 'html' || name === 'head'));
    if (slash || !RAW_TEXT.has(name)) continue;
    const close = new RegExp(`</${name}[\\t\\n\\f\\r />]`, 'gi');
    close.lastIndex = rest.end;
    MARKUP.lastIndex = close.exec(text)?.index ?? text.length;
  }
  return { labels, complete: false };
}

/** Markup that can be read as ASCII is not UTF-16, whatever it says. */
const plausible = (name: string | undefined) =>
  name?.replace(/^UTF-16.*/, 'UTF-8').replace('x-user-defined', 'windows-1252');

export async function metaEncoding(bytes: Uint8Array): Promise<string | undefined> {
  for (let size = ALWAYS_SCANNED; ; size *= 8) {
    const { labels, complete } = scan(latin1(bytes.subarray(0, size)));
    for (const label of labels) {
      const name = await encodingNamed(label);
      if (name) return plausible(name);
    }
    if (complete || size >= bytes.length) return undefined;
  }
}

export async function xmlEncoding(bytes: Uint8Array): Promise<string | undefined> {
  const start = latin1(bytes.subarray(0, 256));
  if (start.startsWith('<\0?\0x\0')) return 'UTF-16LE';
  if (start.startsWith('\0<\0?\0x')) return 'UTF-16BE';
  return plausible(await encodingNamed(/^<\?xml[^>]*?encoding\s*=\s*["']([^"'>]*)["']/.exec(start)?.[1]));
}
