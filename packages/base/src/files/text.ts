import { open } from 'node:fs/promises';
import { LpError } from '../errors.js';

/** How a text file was saved, so that a rewrite can keep it that way. */
export interface TextFormat {
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';
  bom: boolean;
  eol: '\n' | '\r\n' | '\r';
}

export interface DecodedText {
  /** Without a BOM, and with every line ending in a line feed alone. */
  text: string;
  format: TextFormat;
}

export const PLAIN_FORMAT: TextFormat = { encoding: 'utf-8', bom: false, eol: '\n' };

// Windows-1252 differs from Latin-1 in bytes 0x80 to 0x9f. Some Node releases decode the two alike.
const WINDOWS_HIGH = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

function sniff(bytes: Uint8Array): Pick<TextFormat, 'encoding' | 'bom'> {
  const [first, second, third] = bytes;
  if (first === 0xff && second === 0xfe) return { encoding: 'utf-16le', bom: true };
  if (first === 0xfe && second === 0xff) return { encoding: 'utf-16be', bom: true };
  if (first && second === 0) return { encoding: 'utf-16le', bom: false };
  if (first === 0 && second) return { encoding: 'utf-16be', bom: false };
  return { encoding: 'utf-8', bom: first === 0xef && second === 0xbb && third === 0xbf };
}

/** Reads UTF-8 or UTF-16. Bytes that are neither are taken as Windows-1252, which older Windows editors save. */
export function decodeText(bytes: Uint8Array): DecodedText {
  let { encoding, bom } = sniff(bytes);
  let raw: string;
  try {
    raw = new TextDecoder(encoding, { fatal: encoding === 'utf-8' && !bom }).decode(bytes);
  } catch {
    encoding = 'windows-1252';
    raw = Buffer.from(bytes)
      .toString('latin1')
      .replace(/[\x80-\x9f]/g, (char) => WINDOWS_HIGH.charAt(char.charCodeAt(0) - 0x80));
  }
  const eol = (/\r\n?|\n/.exec(raw)?.[0] ?? '\n') as TextFormat['eol'];
  return { text: raw.replace(/\r\n?/g, '\n'), format: { encoding, bom, eol } };
}

/** The reverse of `decodeText`. Text that Windows-1252 cannot hold is written as UTF-8 with a BOM. */
export function encodeText(text: string, { encoding, bom, eol }: TextFormat = PLAIN_FORMAT): Uint8Array {
  const raw = (bom ? '\ufeff' : '') + text.replaceAll('\n', eol);
  if (encoding === 'utf-8') return Buffer.from(raw);
  if (encoding === 'utf-16le') return Buffer.from(raw, 'utf16le');
  if (encoding === 'utf-16be') return Buffer.from(raw, 'utf16le').swap16();
  const narrow = Array.from(raw, (char) =>
    WINDOWS_HIGH.includes(char) ? 0x80 + WINDOWS_HIGH.indexOf(char) : (char.codePointAt(0) ?? 0),
  );
  return narrow.some((code) => code > 0xff) ? Buffer.from(`\ufeff${raw}`) : Buffer.from(narrow);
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

/** Reads a file of the user's, however it was saved. */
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
  const decoded = decodeText(bytes);
  if (decoded.text.includes('\0'))
    throw new LpError('bad_file', `The ${what} ${path} is not a text file.`, { hint: 'Save it as plain UTF-8 text.' });
  return decoded;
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
