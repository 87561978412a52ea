const NAMED_ENTITIES: Record<string, string> = {
  '&': 'amp',
  '<': 'lt',
  '>': 'gt',
  '"': 'quot',
  "'": 'apos',
  '\u00a0': 'nbsp',
};
const JSON_ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f' };

/** A value this short is likely to be part of other words, so it counts only where it stands alone. */
export const SHORT_VALUE = 4;
/** V8 refuses very large expressions, so a long value is matched in pieces. */
const PIECE = 500;

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const hex = (code: number, width: number): string =>
  code
    .toString(16)
    .padStart(width, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);

/** Each way to write one character. Encoders disagree on which characters they escape, so any mix must match. */
function spellingsOf(char: string): string {
  if (/[A-Za-z0-9]/.test(char)) return char;
  const code = char.codePointAt(0) ?? 0;
  const percent = (byte: number) => `%(?:25)?${hex(byte, 2)}`;
  const entity = [`#0*${code}`, `#[xX]0*${hex(code, 1)}`, NAMED_ENTITIES[char]].filter(Boolean).join('|');
  const spellings = [
    [...new TextEncoder().encode(char)].map(percent).join(''),
    `&(?:amp;)?(?:${entity});`,
    char
      .split('')
      .map((unit) => `\\\\{1,2}u${hex(unit.charCodeAt(0), 4)}`)
      .join(''),
  ];
  // A form on a page in a legacy encoding sends one byte.
  if (code >= 0x80 && code <= 0xff) spellings.push(percent(code));
  if (JSON_ESCAPES[char]) spellings.push(`\\\\{1,2}${JSON_ESCAPES[char]}`);
  if (char === ' ') spellings.push('\\+', '%2[bB]');
  // JSON and Markdown put a backslash first, and JSON inside JSON puts three.
  spellings.push(char === '\\' ? '\\\\\\\\(?:\\\\\\\\)?|\\\\' : `\\\\{0,3}${escapeRegExp(char)}`);
  return `(?:${spellings.join('|')})`;
}

/** Expressions that find a value as it is, and URL-, JSON-, HTML- or Markdown-encoded. */
export function patternsOf(value: string): RegExp[] {
  const chars = [...value];
  const sourceOf = (piece: string[]) => piece.map(spellingsOf).join('');
  if (chars.length < SHORT_VALUE) return [new RegExp(`(?<![A-Za-z0-9])${sourceOf(chars)}(?![A-Za-z0-9])`, 'g')];
  const patterns = [];
  for (let start = 0; start < chars.length; start += PIECE) {
    // The last piece reaches back, so that it is never a few common characters.
    const from = Math.max(0, Math.min(start, chars.length - PIECE));
    patterns.push(new RegExp(sourceOf(chars.slice(from, from + PIECE)), 'g'));
  }
  return patterns;
}

/** Replaces everything that the patterns find. Finds that touch become one, so no part of either is left. */
export function replaceFinds(text: string, patterns: readonly RegExp[], replacement: string): string {
  const finds = patterns.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), (find) => ({ start: find.index, end: find.index + find[0].length })),
  );
  let result = '';
  let done = 0;
  for (const { start, end } of finds.sort((a, b) => a.start - b.start)) {
    if (start > done || done === 0) result += text.slice(done, start) + replacement;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
