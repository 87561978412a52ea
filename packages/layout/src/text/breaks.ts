// Where a line may break between two characters that are not spaces. Chromium has a table of its own for pairs of
// ASCII characters, and follows Unicode's line breaking algorithm (UAX 14) for the rest.

const ASCII_END = 0x80;

const asciiSet = (characters: string): Uint8Array => {
  const set = new Uint8Array(ASCII_END);
  for (const character of characters) set[character.charCodeAt(0)] = 1;
  return set;
};

const OPENERS = asciiSet('(<[{');
const BREAKS_BEFORE_OPENER = asciiSet('!"#%&)*+,-.:;=>?\\]|}~');
const NEVER_FIRST = asciiSet('!),./:;?]}');
const DIGITS = asciiSet('0123456789');
const [HYPHEN, QUESTION_MARK, DOLLAR, QUOTE, APOSTROPHE] = [...'-?$"\''].map((mark) => mark.charCodeAt(0));

const ALPHANUMERIC = /[A-Za-z0-9]/;
const GLUE = /[\u00a0\u2007\u2011\u202f\u2060\ufeff\u200d]/;
const COMBINING = /[\p{M}\p{Emoji_Modifier}\u200b\u200c]/u;
const NO_BREAK_BEFORE =
  /[\p{Pe}\p{Pf}\p{Pi}"'!,./:;?|\-\u00ad‐–…、。，．：；？！・々〜゛゜ゝゞヽヾ\u2000-\u200a\u3000]/u;
const NO_BREAK_AFTER = /[\p{Ps}\p{Pi}\p{Pf}"']/u;
const BREAK_AFTER = /[-!?|/}\u00ad‐‒–—…\u2000-\u200a\u3000]/;
const IDEOGRAPHIC = /[\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\u{20000}-\u{3ffff}\p{Emoji_Presentation}]/u;
const LETTER = /[\p{L}\p{N}]/u;

function breaksInAscii(beforeLeft: number, left: number, right: number): boolean {
  if (left === HYPHEN) {
    // A hyphen before a digit may be a minus sign, unless it is inside something like `ABCD-1234`.
    if (DIGITS[right]) return ALPHANUMERIC.test(String.fromCharCode(beforeLeft));
    return !NEVER_FIRST[right] && right !== DOLLAR;
  }
  if (left === QUESTION_MARK) return !NEVER_FIRST[right] && right !== QUOTE && right !== APOSTROPHE;
  return OPENERS[right] === 1 && BREAKS_BEFORE_OPENER[left] === 1;
}

/** Takes code points, and the value of `word-break`. */
export function breaksBetween(beforeLeft: number, left: number, right: number, wordBreak: string): boolean {
  const ascii = left < ASCII_END && right < ASCII_END;
  if (ascii && breaksInAscii(beforeLeft, left, right)) return true;
  if (ascii && wordBreak !== 'break-all') return false;

  const [first, second] = [String.fromCodePoint(left), String.fromCodePoint(right)];
  if (first === '\u200b') return true;
  if (GLUE.test(first) || GLUE.test(second) || COMBINING.test(second)) return false;
  if (NO_BREAK_BEFORE.test(second) || NO_BREAK_AFTER.test(first)) return false;
  if (wordBreak === 'break-all') return true;
  if (second === '—') return first !== '—';
  if (BREAK_AFTER.test(first)) return true;
  if (wordBreak === 'keep-all' && LETTER.test(first) && LETTER.test(second)) return false;
  return IDEOGRAPHIC.test(first) || IDEOGRAPHIC.test(second);
}
