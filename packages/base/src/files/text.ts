import { open } from 'node:fs/promises';
import { LpError } from '../errors.js';

/** How a text file was saved, so that a rewrite can keep it that way. */
export interface TextFormat {
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be';
  bom: boolean;
  eol: '\n' | '\r\n' | '\r';
}

export interface DecodedText {
  /** Without a BOM, and with every line ending in a line feed alone. */
  text: string;
  format: TextFormat;
}

export const PLAIN_FORMAT: TextFormat = { encoding: 'utf-8', bom: false, eol: '\n' };

const MARK = '\ufeff';
const UTF_16_MARKS: Record<string, TextFormat['encoding']> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** Reads UTF-8, or UTF-16 by its mark. Other bytes could be any of several encodings, so they are refused. */
export function decodeText(bytes: Uint8Array, name: string): DecodedText {
  const encoding = UTF_16_MARKS[bytes.subarray(0, 2).join()] ?? 'utf-8';
  const hint = 'Save it as plain text in UTF-8. In a spreadsheet, that is "CSV UTF-8".';
  let raw: string;
  try {
    raw = new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    const [readable = ''] = new TextDecoder(encoding).decode(bytes).split('\ufffd', 1);
    const line = readable.split(/\r\n?|\n/).length;
    throw new LpError('bad_file', `Line ${line} of ${name} is not valid ${encoding.toUpperCase()}.`, { hint });
  }
  if (raw.includes('\0'))
    throw new LpError('bad_file', `There are bytes in ${name} that UTF-8 text does not have.`, { hint });
  const bom = raw.startsWith(MARK);
  const eol = (/\r\n?|\n/.exec(raw)?.[0] ?? '\n') as TextFormat['eol'];
  return { text: raw.slice(bom ? 1 : 0).replace(/\r\n?/g, '\n'), format: { encoding, bom, eol } };
}

/** The reverse of `decodeText`. */
export function encodeText(text: string, { encoding, bom, eol }: TextFormat = PLAIN_FORMAT): Uint8Array {
  const bytes = Buffer.from((bom ? MARK : '') + text.replaceAll('\n', eol), encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

export interface ReadOptions {
  /** What the file is to the user, such as `script`. */
  what: string;
  maxBytes?: number;
}

const PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EISDIR: 'is a folder',
  EACCES: 'may not be read',
  EPERM: 'may not be read',
};

/** Reads a text file of the user's. */
export async function readTextFile(path: string, { what, maxBytes = 2 ** 28 }: ReadOptions): Promise<DecodedText> {
  let bytes: Uint8Array | undefined;
  try {
    const file = await open(path);
    try {
      if ((await file.stat()).size <= maxBytes) bytes = await file.readFile();
    } finally {
      await file.close();
    }
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    throw new LpError('bad_file', `The ${what} ${path} ${PROBLEMS[code] ?? `cannot be read (${message})`}.`, {
      hint: 'Check the path. A relative one starts at the working folder.',
      cause,
    });
  }
  if (!bytes || bytes.length > maxBytes)
    throw new LpError('input_too_large', `The ${what} ${path} is over the limit of ${maxBytes} bytes.`, {
      hint: 'Check that it is the right file, or split it.',
    });
  return decodeText(bytes, `the ${what} ${path}`);
}

/** Parses the JSON of a file, and names the line and the likely cause when that fails. */
export function parseJsonFile(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // V8's message quotes the text, which may hold a secret, so only the position is taken from it.
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    const hint = /[“”‘’]/.test(text)
      ? 'It has curly quotes. Replace them with straight double quotes.'
      : 'JSON needs double quotes, and allows no comments or trailing commas.';
    throw new LpError('bad_file', `${name} is not valid JSON${where}.`, { hint });
  }
}
