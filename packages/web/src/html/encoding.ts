// Text encodings by the WHATWG standard. UTF-8 and plain ASCII need no tables, so those load only for the rest.
import { fromLatin1, latin1 } from '@lp/net/body';
import { parseMimeType } from '@lp/net/mime';
import { percentDecode } from '@lp/net/url';

const tables = () => import('@exodus/bytes/encoding.js');
const utf8 = new TextDecoder();

/** The standard name for a label, such as `GBK` for `gb2312`. Undefined for a label that browsers do not know. */
export async function encodingNamed(label: string | undefined): Promise<string | undefined> {
  if (!label) return undefined;
  if (/^utf-?8$/i.test(label)) return 'UTF-8';
  if (/^(windows-1252|iso-8859-1|us-ascii)$/i.test(label)) return 'windows-1252';
  return (await tables()).labelToName(label) ?? undefined;
}

export function encodingOfBom([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xef && second === 0xbb && third === 0xbf) return 'UTF-8';
  if (first === 0xff && second === 0xfe) return 'UTF-16LE';
  return first === 0xfe && second === 0xff ? 'UTF-16BE' : undefined;
}

/** The text, if every byte is ASCII. */
export function asAscii(bytes: Uint8Array): string | undefined {
  const text = utf8.decode(bytes);
  return text.length === bytes.length && !text.includes('\ufffd') ? text : undefined;
}

/** Takes a standard name. A byte order mark is dropped. */
export async function decode(bytes: Uint8Array, encoding: string): Promise<string> {
  if (encoding === 'UTF-8') return utf8.decode(bytes);
  const ascii = encoding === 'windows-1252' ? asAscii(bytes) : undefined;
  return ascii ?? (await tables()).legacyHookDecode(bytes, encoding);
}

/** Decodes a script or a stylesheet: by its byte order mark, its header, its `@charset`, or else as its page. */
export async function decodeResource(
  bytes: Uint8Array,
  contentType: string | undefined,
  fallbackEncoding: string,
): Promise<string> {
  const rule = bytes[0] === 0x40 ? /^@charset "([^"]*)";/.exec(latin1(bytes.subarray(0, 1024)))?.[1] : undefined;
  const encoding =
    encodingOfBom(bytes) ??
    (await encodingNamed(parseMimeType(contentType).charset)) ??
    (await encodingNamed(rule))?.replace(/^UTF-16.*/, 'UTF-8') ??
    (await encodingNamed(fallbackEncoding));
  return decode(bytes, encoding ?? 'UTF-8');
}

/** The encoder for a form. A character that the encoding lacks becomes `&#N;`. */
export async function encoderFor(label: string): Promise<(text: string) => Uint8Array> {
  const encoding = (await encodingNamed(label)) ?? 'UTF-8';
  if (/^(UTF-|replacement)/.test(encoding)) return (text) => new TextEncoder().encode(text);
  const [{ percentEncodeAfterEncoding }] = await Promise.all([import('@exodus/bytes/whatwg.js'), tables()]);
  // The library offers this way of handling errors only together with percent-encoding, which is undone here.
  return (text) => fromLatin1(percentDecode(percentEncodeAfterEncoding(encoding, text, '%')));
}
