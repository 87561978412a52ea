// Backslashes go only where CommonMark or GFM would otherwise see markup.

const SPECIAL = /[\\`*_[\]<&~]/;
const MARKUP =
  /\\(?=[!-/:-@[-`{-~]|$)|`|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])|\](?=\()|<(?=[A-Za-z/!?]|$)|&(?=#?\w{1,32};)|~/gu;

function hasBalancedBrackets(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[[\]]/g)) {
    depth += bracket === '[' ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** Escapes a piece of a line. The text of a link or image must also keep its brackets in pairs. */
export function escapeText(text: string, inBrackets: boolean): string {
  if (!SPECIAL.test(text)) return text;
  const escaped = text.replace(MARKUP, (found, at: number) => {
    // A tilde with a space before it can only open a strikethrough, which nothing will close.
    if (found === '~' && text[at - 1] === ' ' && text[at + 1] !== '~' && at + 1 < text.length) return found;
    if (found[0] === '_')
      return text[at - 1] === ' ' && text[at + found.length] === ' ' ? found : found.replaceAll('_', '\\_');
    return `\\${found}`;
  });
  if (!inBrackets || (hasBalancedBrackets(text) && !text.includes(']('))) return escaped;
  return escaped.replace(/\\.|[[\]]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

/** Keeps a line of text from starting a heading, list, quote, rule, table or definition. */
export function escapeLineStart(line: string): string {
  if (/^(?:#{1,6}(?: |$)|>|[-+](?: |$)|=+ *$|(?=.*-)[-:| ]+$|\[(?:\\.|[^[\]\\])+\]:)/.test(line)) return `\\${line}`;
  return line.replace(/^(\d{1,9})([.)](?: |$))/, '$1\\$2');
}

/** A URL as the target of a link. */
export function escapeUrl(url: string): string {
  if (!/[()\s\\<>&]/.test(url)) return url;
  const plain = url.replace(/[\s<>]/g, encodeURIComponent).replace(/\\|&(?=#?\w{1,32};)/g, '\\$&');
  return /^[^()]*(?:\([^()]*\)[^()]*)*$/.test(plain) ? plain : plain.replace(/[()]/g, '\\$&');
}

/** TeX between dollar signs. It takes no backslashes, but ignores the spaces that keep it from reading as markup. */
export function formula(tex: string, isBlock: boolean): string {
  const signs = isBlock ? '$$' : '$';
  return `${signs}${tex
    .replace(/^\{\\(?:display|text)style (.*)\}$/, '$1')
    .replace(/<(?=\S)|\](?=\()/g, '$& ')
    .trim()}${signs}`;
}

/** A run of backticks that the code does not hold. */
export function fenceFor(code: string, shortest: number): string {
  let longest = 0;
  if (code.includes('`')) for (const [run] of code.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

export function codeSpan(code: string): string {
  const fence = fenceFor(code, 1);
  const padding = code.startsWith('`') || code.endsWith('`') ? ' ' : '';
  return fence + padding + code + padding + fence;
}
