// Finds elements as a person would name them: by role, text or label.
import { labelsOf } from './controls.js';
import { nameWhenShown } from './names.js';
import { canonicalRole, roleOf } from './roles.js';
import type { PageElement, PageRoot } from './snapshot.js';
import { textOf, visibleText } from './text.js';
import type { ElementQuery } from './types.js';
import { isVisible } from './visibility.js';
import { findDeep, flatParent, hasAttribute } from './walk.js';

const NO_TEXT = /^(?:html|head|title|script|style|noscript|template)$/;
const LETTER = '[\\p{L}\\p{N}]';
/** Scripts that are written without spaces have no word boundaries to hold a match to. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

const tidy = (text: string) => text.replace(/\s+/g, ' ').trim();
const squeeze = (text: string) => text.replace(/\s+/g, '').toLowerCase();

function wordsPattern(wanted: string): RegExp {
  const source = tidy(wanted).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(UNSPACED.test(wanted) ? source : `(?<!${LETTER})${source}(?!${LETTER})`, 'iu');
}

/** Those whose words are `wanted`, and after them, unless `exact`, those that hold it as whole words in any case. */
function byWords(
  elements: PageElement[],
  wordsOf: (element: PageElement) => string,
  wanted: string | RegExp,
  exact = false,
): PageElement[] {
  const worded = elements.map((element) => ({ element, words: tidy(wordsOf(element)) }));
  const pattern = typeof wanted === 'string' ? wordsPattern(wanted) : wanted;
  const equal = worded.filter(({ words }) => typeof wanted === 'string' && words === tidy(wanted));
  const isSettled = typeof wanted === 'string' && (exact || equal.some(({ element }) => isVisible(element)));
  const found = isSettled ? equal : new Set([...equal, ...worded.filter(({ words }) => words.search(pattern) >= 0)]);
  return Array.from(found, ({ element }) => element);
}

function all(root: PageRoot, test: (element: PageElement) => boolean): PageElement[] {
  const found: PageElement[] = [];
  findDeep(root, (element) => {
    if (test(element)) found.push(element);
  });
  return found;
}

const isInputButton = ({ name, attribs }: PageElement) =>
  name === 'input' && /^(?:submit|button|reset)$/i.test(attribs.type ?? '');
const shownText = (element: PageElement) =>
  isInputButton(element) ? (element.attribs.value ?? '') : isVisible(element) ? visibleText(element) : textOf(element);

/** The innermost elements that show the text. */
function byText(root: PageRoot, text: string | RegExp, exact: boolean | undefined): PageElement[] {
  // `textContent` is far cheaper than the text as it is shown, and rules out nearly every element.
  const mayShow = (element: PageElement) =>
    typeof text !== 'string' || isInputButton(element) || squeeze(textOf(element)).includes(squeeze(text));
  const found = byWords(
    all(root, (element) => !NO_TEXT.test(element.name) && mayShow(element)),
    shownText,
    text,
    exact,
  );
  const outer = new Set<PageElement>();
  for (const element of found.filter(isVisible))
    for (let at = flatParent(element); at && !outer.has(at); at = flatParent(at)) outer.add(at);
  return found.filter((element) => !outer.has(element));
}

const isLabelled = (element: PageElement) =>
  hasAttribute(element, 'aria-label') || hasAttribute(element, 'aria-labelledby') || labelsOf(element).length > 0;

/** The matches, best first. Needs a styled snapshot. */
export function findByQuery(root: PageRoot, query: ElementQuery): PageElement[] {
  const nameOf = (element: PageElement) => nameWhenShown(element, true);
  if ('text' in query) return byText(root, query.text, query.exact);
  if ('label' in query)
    return byWords(all(root, isLabelled), (element) => nameWhenShown(element, false), query.label, query.exact);
  const role = canonicalRole(query.role.trim());
  const elements = all(root, (element) => roleOf(element).toLowerCase() === role);
  return query.name === undefined ? elements : byWords(elements, nameOf, query.name, query.exact);
}
