import { LpError } from '@lp/base/errors';
import { latin1 } from '@lp/net/body';
import { forbidsSniffing } from '@lp/net/cors';
import { isJavaScriptType, isJsonType, isXmlType, parseMimeType } from '@lp/net/mime';
import type { HeaderMap, NetResponse } from '@lp/net/types';
import type { DocumentSource } from '../engine/contract.js';
import { asAscii, decode, encodingNamed, encodingOfBom } from './encoding.js';
import { metaEncoding, xmlEncoding } from './meta-charset.js';

type Format = 'html' | 'xhtml' | 'svg' | 'xml' | 'json' | 'text';

const UNKNOWN_TYPES = new Set(['', 'unknown/unknown', 'application/unknown']);
const HTML_START =
  /^[\t\n\f\r ]*<(!doctype html|!--|(script|html|head|iframe|h1|div|font|table|a|style|title|b|body|br|p))/i;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these bytes mark a file as binary
const BINARY = /[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]/;
const SIGNATURES = [
  ['%PDF-', 'application/pdf'],
  ['\x89PNG', 'image/png'],
  ['GIF8', 'image/gif'],
  ['\xff\xd8\xff', 'image/jpeg'],
  ['PK\x03\x04', 'application/zip'],
  ['\x1f\x8b', 'application/gzip'],
] as const;

function formatOf(essence: string): Format | undefined {
  if (essence === 'text/html') return 'html';
  if (essence === 'application/xhtml+xml') return 'xhtml';
  if (essence === 'image/svg+xml') return 'svg';
  if (isJsonType(essence)) return 'json';
  if (isXmlType(essence)) return 'xml';
  return essence.startsWith('text/') || isJavaScriptType(essence) ? 'text' : undefined;
}

/** Whether a response can be shown as a page, as far as its headers tell. */
export function isPageType(headers: HeaderMap): boolean {
  const { essence } = parseMimeType(headers['content-type']);
  return UNKNOWN_TYPES.has(essence) || formatOf(essence) !== undefined;
}

/** Whether a response may be a PDF, as far as its URL and headers tell. */
export function mayBePdf({ url, headers }: Pick<NetResponse, 'url' | 'headers'>): boolean {
  const { essence } = parseMimeType(headers['content-type']);
  const isNamed = /\.pdf($|[?#";])/i.test(url) || /\.pdf($|[";])/i.test(headers['content-disposition'] ?? '');
  return essence === 'application/pdf' || (essence.endsWith('/octet-stream') && isNamed);
}

/** The text that Chromium saves when a page leads to it, as it is meant for another program. */
const SAVED_TEXT =
  /^text\/(?:(?:x-)?(?:csv|v?calendar|vcard|qif)|x-vcf|(?:comma|tab)-separated-values|tsv|rtf|ofx|ldif|directory|x-ms-\w+)$/;

/** Whether a link or a form that leads to this response downloads it, and leaves the page in place. */
export const isDownload = (headers: HeaderMap): boolean =>
  !isPageType(headers) ||
  SAVED_TEXT.test(parseMimeType(headers['content-type']).essence) ||
  /^\s*attachment/i.test(headers['content-disposition'] ?? '');

function sniff(bytes: Uint8Array): string {
  if (encodingOfBom(bytes)) return 'text/plain';
  const start = latin1(bytes.subarray(0, 1024));
  if (HTML_START.test(start)) return 'text/html';
  if (/^\s*<\?xml/.test(start)) return 'text/xml';
  const known = SIGNATURES.find(([signature]) => start.startsWith(signature));
  return known?.[1] ?? (BINARY.test(start) ? 'application/octet-stream' : 'text/plain');
}

async function encodingOf(bytes: Uint8Array, format: Format, label: string | undefined, url: string): Promise<string> {
  const given = encodingOfBom(bytes) ?? (await encodingNamed(label));
  if (given) return given;
  if (format === 'json') return 'UTF-8';
  if (format === 'xml' || format === 'xhtml' || format === 'svg') return (await xmlEncoding(bytes)) ?? 'UTF-8';
  const declared = format === 'html' && ((await metaEncoding(bytes)) ?? (await xmlEncoding(bytes)));
  if (declared) return declared;
  return asAscii(bytes) === undefined
    ? (await import('./guess-encoding.js')).guessEncoding(bytes, url)
    : 'windows-1252';
}

/** The parser drops a line feed that follows `<pre>`, so one is put there. */
const preformatted = (text: string, before = '') =>
  `<html><head><meta name="color-scheme" content="light dark"></head><body>${before}<pre style="word-wrap: break-word; white-space: pre-wrap;">\n${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</pre></body></html>`;

/** An HTML parser would take `<script/>` or `<div/>` for a start tag, and CDATA for a comment. */
const xhtmlAsHtml = (text: string) =>
  text.replace(
    /<!\[CDATA\[([\s\S]*?)(?:\]\]>|$)|<(?!br\b)([a-z][\w:-]*)((?:\s(?:"[^"<]*"|'[^'<]*'|[^<>"'])*?)?)\/>/gi,
    (_, data?: string, name?: string, attributes?: string) => data ?? `<${name}${attributes}></${name}>`,
  );

const AS_HTML: Record<Format, (text: string) => string> = {
  html: (text) => text,
  // The HTML parser reads SVG by XML's rules.
  svg: (text) => text,
  xhtml: xhtmlAsHtml,
  // As in Chromium's viewer, the document's own elements go into a hidden one. Each engine parses them from the `pre`.
  xml: (text) => preformatted(text, '<div id="webkit-xml-viewer-source-xml" hidden></div>'),
  json: preformatted,
  text: preformatted,
};

export const unsupportedType = (type: string, url: string): LpError =>
  new LpError('unsupported_type', `${url} is ${type}, which is not a page.`, {
    hint: 'lp reads HTML, JSON, XML, PDF and plain text. Download other files with browser.request, or a tool such as curl.',
    url,
  });

/** Decodes a response, and wraps JSON, XML and text in HTML as a browser shows them. A PDF gives its text. */
export async function toDocumentSource(
  { url, status, headers, isPrivate }: Pick<NetResponse, 'url' | 'status' | 'headers' | 'isPrivate'>,
  bytes: Uint8Array,
  referrer: string,
): Promise<DocumentSource> {
  let { essence, charset } = parseMimeType(headers['content-type']);
  if (UNKNOWN_TYPES.has(essence)) essence = forbidsSniffing(headers) ? 'text/plain' : sniff(bytes);
  if (essence === 'application/pdf' || mayBePdf({ url, headers })) {
    const html = await (await import('./pdf.js')).pdfAsHtml(bytes, url);
    return { url, status, headers, html, encoding: 'UTF-8', referrer, isPrivate };
  }
  const format = formatOf(essence);
  if (!format) throw unsupportedType(essence, url);
  const encoding = await encodingOf(bytes, format, charset, url);
  const text = await decode(bytes, encoding);
  return { url, status, headers, html: AS_HTML[format](text), isXml: format === 'xml', encoding, referrer, isPrivate };
}
