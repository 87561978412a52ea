// What a person reads on a page, and whether given words are among it.
import { controlValue, inputType, isListBox, optionsOf } from './controls.js';
import type { PageElement, PageRoot } from './snapshot.js';
import { visibleText } from './text.js';
import { isVisible } from './visibility.js';
import { isElement, walkFlat } from './walk.js';

type Scope = PageRoot | PageElement;

const CAPTIONED_INPUTS = new Set(['submit', 'button', 'reset']);

/** A letter or digit of a script that puts spaces between its words. */
const WORD_PART =
  '(?![\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Hangul}\\p{scx=Thai}\\p{scx=Lao}\\p{scx=Khmer}\\p{scx=Myanmar}])[\\p{L}\\p{M}\\p{N}_]';

/** What must not stand before or after a text that starts or ends in a certain way, as it would be part of the same word or number. */
const EDGES: readonly { edge: RegExp; side: 'before' | 'after'; neighbour: RegExp }[] = [
  { edge: new RegExp(`^${WORD_PART}`, 'u'), side: 'before', neighbour: new RegExp(`${WORD_PART}$`, 'u') },
  { edge: new RegExp(`${WORD_PART}$`, 'u'), side: 'after', neighbour: new RegExp(`^(?:${WORD_PART}|'t\\b)`, 'u') },
  { edge: /^\d/, side: 'before', neighbour: /\d[.,:]$/ },
  { edge: /^\p{Sc}?\d/u, side: 'before', neighbour: /(?:^|[\s(:])[-−]\p{Sc}?$/u },
  { edge: /\d$/, side: 'after', neighbour: /^[.,:]\d/ },
];
const NEIGHBOUR_LENGTH = 4;

/** Where the texts of two inline elements may have run together, as in "HomeAbout" or "Cart2". */
const SEAM = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu;

/** Text as it is compared: in one case, with one kind of space and of quotation mark. */
export const foldText = (text: string): string =>
  text
    .replace(/[\u00ad\u200b]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize('NFC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');

/** Whether `text` has `words` whole, in any case: "Unpaid" does not have "paid", nor "$12.50" "$12". */
export function hasWords(text: string, words: string): boolean {
  const [all, wanted] = [foldText(text), foldText(words)];
  if (!wanted) return false;
  const rules = EDGES.filter(({ edge }) => edge.test(wanted));
  for (let start = all.indexOf(wanted); start >= 0; start = all.indexOf(wanted, start + 1)) {
    const end = start + wanted.length;
    const around = {
      before: all.slice(Math.max(0, start - NEIGHBOUR_LENGTH), start),
      after: all.slice(end, end + NEIGHBOUR_LENGTH),
    };
    if (!rules.some(({ side, neighbour }) => neighbour.test(around[side]))) return true;
  }
  return false;
}

export const chosenLabelsOf = (select: PageElement): string[] =>
  optionsOf(select).flatMap(({ selected, text }) => (selected ? text : []));

/** `visibleText`, with the captions of `input` buttons, and of a closed dropdown only the chosen option. */
export function seenText(scope: Scope): string {
  let text = visibleText(scope);
  const captions: string[] = [];
  const visit = (element: PageElement): void => {
    if (element.name === 'select' && !isListBox(element) && isVisible(element))
      text = text.replace(visibleText(element), () => chosenLabelsOf(element).join('\n'));
    else if (CAPTIONED_INPUTS.has(inputType(element) ?? '') && isVisible(element)) captions.push(controlValue(element));
  };
  if (isElement(scope)) visit(scope);
  walkFlat(scope, visit);
  return [text, ...captions].join('\n');
}

/** Whether a person would find these whole words in `scope`. It needs a styled snapshot. */
export function showsWords(scope: Scope, words: string): boolean {
  const text = seenText(scope);
  if (hasWords(text, words)) return true;
  if (!hasWords(text.replace(SEAM, ' '), words.replace(SEAM, ' '))) return false;
  // "iPhone" has a seam too, so the words count only if an element shows them by itself.
  let isShown = false;
  walkFlat(scope, (element) => {
    const own = visibleText(element);
    isShown ||= hasWords(own, words);
    return !isShown && foldText(own).includes(foldText(words));
  });
  return isShown;
}
