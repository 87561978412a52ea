// Which changes to a document can alter what a selector matches.
import { COMBINATORS, findOutside, unescapeCss } from './scan.js';

/** A set of the kinds below. */
export type Changes = number;

/** An element came or went. */
export const ELEMENTS: Changes = 1;
export const ATTRIBUTES: Changes = 2;
export const TEXT: Changes = 4;
/** Focus, hover, a control's value, and whatever else is in `live`. */
export const STATE: Changes = 8;
const EVERYTHING = ELEMENTS | ATTRIBUTES | TEXT | STATE;

const LITERAL = /\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\[[^\]"']*/gs;
const PSEUDO_CLASSES: [RegExp, Changes][] = [
  [/^(?:not|is|where|root|host|host-context|visited|active|link|any-link|-webkit-any(?:-link)?)$/, 0],
  [/^(?:before|after|first-line|first-letter)$/, 0],
  [/^(?:hover|focus|focus-visible|focus-within|defined)$/, STATE],
  [/-(?:child|of-type)$/, ELEMENTS],
  [/^has$/, ELEMENTS | ATTRIBUTES],
  [/^empty$/, ELEMENTS | TEXT],
];

/** Leaves out the attributes of the element and of its ancestors, which `ancestorWords` covers. */
export function changesThatAffect(selector: string): Changes {
  const bare = selector.replace(LITERAL, '').toLowerCase();
  let changes = /[+~]|\sof\s/.test(bare.replace(/n\s*\+\s*\d/g, '')) ? ELEMENTS | ATTRIBUTES : 0;
  for (const [name] of bare.matchAll(/(?<=(?<!:):)[\w-]+/g))
    changes |= PSEUDO_CLASSES.find(([names]) => names.test(name))?.[1] ?? EVERYTHING;
  return changes;
}

const WORD = /(?:[.#]|\[\s*)((?:[\w\u0080-\uffff-]|\\[\da-f]{1,6}\s?|\\.)+)/gi;

/** The classes, ids and attribute names that a selector may test on another element than the one it styles. */
export function ancestorWords(selector: string): string[] {
  // Outside of brackets, the words after the last combinator are tests of the element itself.
  let subject = 0;
  for (
    let end = findOutside(selector, COMBINATORS);
    end < selector.length;
    end = findOutside(selector, COMBINATORS, subject)
  )
    subject = end + 1;
  const beyond = selector.includes('(', subject) ? selector : selector.slice(0, subject);
  const words = Array.from(beyond.matchAll(WORD), ([whole, name = '']) => whole[0] + unescapeCss(name).toLowerCase());
  return /link\b/i.test(beyond) ? [...words, '[href'] : words;
}
