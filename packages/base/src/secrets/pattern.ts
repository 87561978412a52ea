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
const PIECE = 200;
/** V8 quotes ten characters of the text that JSON.parse refused. */
const SHORTEST_EXCERPT = 10;
const ELLIPSIS = /(?:\\{0,3}")?(?:\.\.\.|…)(?:\\{0,3}")?/g;

/** Gives each place where a secret stands in a text. */
export type Finder = (text: string) => Iterable<{ start: number; end: number }>;

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const hex = (code: number, width: number): string =>
  code
    .toString(16)
    .padStart(width, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);

const percent = (byte: number): string => `%(?:25)*${hex(byte, 2)}`;

// The punctuation of one encoding may itself be encoded by the next, as with JSON in a URL, or HTML in JSON.
const punctuation = (char: string): string => `(?:${escapeRegExp(char)}|${percent(char.charCodeAt(0))})`;
const BACKSLASH = punctuation('\\');
const AMPERSAND = `(?:${punctuation('&')}|\\\\+u0026)(?:amp${punctuation(';')})*`;
/** Each layer of JSON or Markdown doubles the backslashes, and adds one. This allows for four layers. */
const MOST_BACKSLASHES = 16;

/** Each way to write one character. Encoders disagree on which characters they escape, so any mix must match. */
function spellingsOf(char: string): string {
  const code = char.codePointAt(0) ?? 0;
  const number = `${punctuation('#')}(?:0*${code}|[xX]0*${hex(code, 1)})`;
  const spellings = [
    [...new TextEncoder().encode(char)].map(percent).join(''),
    `${AMPERSAND}(?:${[number, NAMED_ENTITIES[char]].filter(Boolean).join('|')})${punctuation(';')}`,
    char
      .split('')
      .map((unit) => `${BACKSLASH}u${hex(unit.charCodeAt(0), 4)}`)
      .join(`${BACKSLASH}*`),
  ];
  // A form on a page in a legacy encoding sends one byte.
  if (code >= 0x80 && code <= 0xff) spellings.push(percent(code));
  if (JSON_ESCAPES[char]) spellings.push(BACKSLASH + JSON_ESCAPES[char]);
  if (char === ' ') spellings.push(punctuation('+'));
  return `(?:${[...spellings, escapeRegExp(char)].join('|')})`;
}

/** A run of backslashes is matched as one, which keeps the expression from backtracking through each of them. */
const sourceOf = (chars: string[]): string =>
  chars.join('').replace(/(\\+)|[^A-Za-z0-9]/gu, (char, run?: string) => {
    if (run) return `${spellingsOf('\\')}{${run.length},${run.length * MOST_BACKSLASHES}}`;
    return `${BACKSLASH}{0,${MOST_BACKSLASHES - 1}}${spellingsOf(char)}`;
  });

/** Finds the parts of a value that stand beside an ellipsis, where a message has cut it short. */
function excerptsOf(value: string): Finder {
  return function* (text) {
    for (const { index, 0: ellipsis } of text.matchAll(ELLIPSIS)) {
      let start = index;
      while (start > 0 && value.includes(text.slice(start - 1, index))) start--;
      if (index - start >= SHORTEST_EXCERPT) yield { start, end: index };
      const after = index + ellipsis.length;
      let end = after;
      while (end < text.length && value.includes(text.slice(after, end + 1))) end++;
      if (end - after >= SHORTEST_EXCERPT) yield { start: after, end };
    }
  };
}

function matchesOf(source: string): Finder {
  const pattern = new RegExp(source, 'g');
  return (text) =>
    Array.from(text.matchAll(pattern), ({ index, 0: found }) => ({ start: index, end: index + found.length }));
}

/** What finds a value as it is, cut short, or URL-, JSON-, HTML- or Markdown-encoded, in any nesting. */
export function findersOf(value: string): Finder[] {
  const chars = [...value];
  if (chars.length < SHORT_VALUE) return [matchesOf(`(?<![A-Za-z0-9])${sourceOf(chars)}(?![A-Za-z0-9])`)];
  const finders = value.length > SHORTEST_EXCERPT ? [excerptsOf(value)] : [];
  for (let start = 0; start < chars.length; start += PIECE) {
    // The last piece reaches back, so that it is never a few common characters.
    const from = Math.max(0, Math.min(start, chars.length - PIECE));
    finders.push(matchesOf(sourceOf(chars.slice(from, from + PIECE))));
  }
  return finders;
}

/** Finds a password only in a URL with its user, since the word alone may be a common one. */
export const loginFinderOf = (user: string, password: string): Finder =>
  matchesOf(`(?<=${sourceOf([...user])}:)${sourceOf([...password])}(?=@)`);

/** Replaces everything that is found. Finds that touch become one, so no part of either is left. */
export function replaceFinds(text: string, finders: readonly Finder[], replacement: string): string {
  const finds = finders.flatMap((find) => [...find(text)]);
  let result = '';
  let done = 0;
  for (const { start, end } of finds.sort((a, b) => a.start - b.start)) {
    if (start > done || done === 0) result += text.slice(done, start) + replacement;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
