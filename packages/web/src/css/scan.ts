// Finding one's way in CSS text without being misled by strings, escapes or brackets.

/** White space between the rules that a script has inserted, so that each is parsed once however many follow. */
export const RULE_BREAK = '\f\r\f';

/** The characters that end a compound selector. */
export const COMBINATORS = ' \t\n\f\r>+~';

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const COMMENT_OR_LITERAL =
  /\/\*[\s\S]*?(?:\*\/|$)|\\[\s\S]|"(?:[^"\\\n]+|\\[\s\S])*"?|'(?:[^'\\\n]+|\\[\s\S])*'?|url\([^"')]*\)?/gi;

export function stripComments(css: string): string {
  return css.includes('/*') ? css.replace(COMMENT_OR_LITERAL, (text) => (text.startsWith('/*') ? '' : text)) : css;
}

/** The position of the first of these characters outside strings and brackets, or the text's length. */
export function findOutside(css: string, wanted: string, from = 0): number {
  const closers: string[] = [];
  for (let at = from; at < css.length; at++) {
    const character = css[at] as string;
    if (character >= 'a' && character <= 'z') continue;
    if (closers.length === 0 && wanted.includes(character)) return at;
    if (character === '\\') at++;
    else if (character === '"' || character === "'") {
      // A line end closes a string that was left open.
      for (at++; at < css.length && css[at] !== character && css[at] !== '\n'; at++) if (css[at] === '\\') at++;
    } else if (character === '(' || character === '[' || character === '{') closers.push(CLOSERS[character] as string);
    else if (closers.length > 0 && character === closers[closers.length - 1]) closers.pop();
  }
  return css.length;
}

/** Splits at the separators that lie outside strings and brackets, and trims the parts. */
export function splitOutside(css: string, separators: string): string[] {
  const parts: string[] = [];
  for (let from = 0; from <= css.length; ) {
    const end = findOutside(css, separators, from);
    parts.push(css.slice(from, end).trim());
    from = end + 1;
  }
  return parts;
}

export const wordsOutside = (css: string): string[] => splitOutside(css, ' \t\n\f\r').filter(Boolean);

export function unescapeCss(text: string): string {
  return text.replace(/\\(?:([\da-f]{1,6})\s?|\n|([\s\S]))/gi, (_all, hex?: string, character = '') => {
    if (!hex) return character;
    const code = Number.parseInt(hex, 16);
    return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd';
  });
}

/** What a string says, if that is all that the text is. The end of a value closes an open string. */
export function stringIn(css: string): string | undefined {
  const found = /^(?:"((?:[^"\\\n]|\\.)*)"?|'((?:[^'\\\n]|\\.)*)'?)$/s.exec(css);
  return found ? unescapeCss(found[1] ?? found[2] ?? '') : undefined;
}

/** The name, in lower case, and the arguments of a text such as `minmax(0, 1fr)`. */
export function functionIn(css: string): { name: string; args: string[] } | undefined {
  const [, name, inside = ''] = /^([\w-]+)\((.*)\)$/s.exec(css) ?? [];
  return name ? { name: name.toLowerCase(), args: splitOutside(inside, ',') } : undefined;
}
