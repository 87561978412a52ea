// Turns a form's entry list into a request, as the HTML standard's submission algorithm does.

import type { NetRequest } from '@lp/net/types';
import type { UploadFile } from '../engine/contract.js';
import { encoderFor, encodingNamed } from './encoding.js';

/** A file input with nothing chosen gives a file with an empty name. */
export type FormEntry = readonly [name: string, value: string | UploadFile];

export interface FormSubmission {
  /** Absolute. */
  action: string;
  /** As written in the markup, like `enctype`. An unknown value means the default. */
  method: string;
  enctype: string;
  /** The WHATWG name of the encoding to send in. */
  encoding: string;
  entries: readonly FormEntry[];
}

export type FormRequest = Pick<NetRequest, 'url' | 'method' | 'headers' | 'body'>;

type Encode = (text: string) => Uint8Array;

const ascii: Encode = (text) => new TextEncoder().encode(text);
const withCrlf = (text: string) => text.replace(/\r\n?|\n/g, '\r\n');
const textOf = (value: FormEntry[1]) => withCrlf(typeof value === 'string' ? value : value.name);

const URLENCODED_BYTES = Array.from({ length: 256 }, (_, byte) => {
  const char = String.fromCharCode(byte);
  if (/[\w*.-]/.test(char)) return char;
  return char === ' ' ? '+' : `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
});

/** The encoding that a form is sent in: the first known one of its `accept-charset`, or else its document's. */
export async function formEncodingOf(acceptCharset: string | undefined, documentEncoding: string): Promise<string> {
  const names = await Promise.all((acceptCharset ?? '').split(/[\s,]+/).map(encodingNamed));
  return (names.find(Boolean) ?? documentEncoding).replace(/^(?:UTF-16.*|replacement)$/, 'UTF-8');
}

export async function formRequest({
  action,
  method,
  enctype,
  encoding,
  entries,
}: FormSubmission): Promise<FormRequest> {
  const encode = await encoderFor(encoding);
  if (method.toLowerCase() !== 'post') {
    const url = new URL(action);
    url.search = `?${urlencoded(entries, encode)}`;
    return { url: url.href, method: 'GET' };
  }
  const [type, body] = bodyOf(enctype.toLowerCase(), entries, encode);
  return { url: action, method: 'POST', headers: { 'content-type': type }, body };
}

function bodyOf(enctype: string, entries: readonly FormEntry[], encode: Encode): [type: string, body: Uint8Array] {
  if (enctype === 'multipart/form-data') return multipartBody(entries, encode);
  if (enctype === 'text/plain')
    return [enctype, encode(entries.map(([name, value]) => `${withCrlf(name)}=${textOf(value)}\r\n`).join(''))];
  return ['application/x-www-form-urlencoded', ascii(urlencoded(entries, encode))];
}

function urlencoded(entries: readonly FormEntry[], encode: Encode): string {
  const escaped = (text: string) => Array.from(encode(text), (byte) => URLENCODED_BYTES[byte]).join('');
  return entries.map(([name, value]) => `${escaped(withCrlf(name))}=${escaped(textOf(value))}`).join('&');
}

export function multipartBody(entries: readonly FormEntry[], encode: Encode): [type: string, body: Uint8Array] {
  const boundary = `----WebKitFormBoundary${crypto.randomUUID().replaceAll('-', '').slice(-16)}`;
  const quoted = (text: string) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = entries.flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCrlf(name))}`;
    if (typeof value === 'string') return [encode(`${head}\r\n\r\n${withCrlf(value)}\r\n`)];
    const type = /^[ -~]+$/.test(value.type) ? value.type : 'application/octet-stream';
    const fileHead = `${head}; filename=${quoted(value.name)}\r\nContent-Type: ${type}\r\n\r\n`;
    return [encode(fileHead), value.bytes, ascii('\r\n')];
  });
  parts.push(ascii(`--${boundary}--\r\n`));
  const body = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    body.set(part, offset);
    offset += part.length;
  }
  return [`multipart/form-data; boundary=${boundary}`, body];
}

/** A link's address with its query in the document's encoding, as a form's would be. */
export async function withEncodedQuery(written: string, encoding: string): Promise<string> {
  const [, path = '', query = '', fragment = ''] = /^([^?#]*)([^#]*)(.*)$/s.exec(written) ?? [];
  const encode = await encoderFor(encoding);
  const escaped = query.replace(/[^\0-\x7f]+/g, (text) =>
    Array.from(encode(text), (byte) => {
      const char = String.fromCharCode(byte);
      return byte < 0x80 && !'&#;'.includes(char) ? char : `%${byte.toString(16).toUpperCase()}`;
    }).join(''),
  );
  return path + escaped + fragment;
}
