// Fingerprints for the selectors of EXTRACT. Data changes from run to run, so these describe where it stands too.
import {
  filterElements,
  isElement,
  isText,
  type PageElement,
  type PageRoot,
  parentElement,
  queryAll,
  textOf,
  tokensOf,
} from '@lp/core/readers';
import { ancestorsOf } from '../elements/names.js';
import type { Field } from './schema.js';
import type { Survey } from './survey.js';
import { digest, sameWords, wordsOf } from './words.js';

export type Scope = PageElement | PageRoot;

/** The data itself is kept only as digests. */
export interface DataFingerprint {
  tag: string;
  /** The words of its id, classes and other naming attributes. */
  names: string[][];
  /** The text before it, where that is a label such as "Price:". */
  caption?: string;
  /** A digest of the text before it, whatever that is. */
  before: string;
  /** Its parent's tag and its place among that parent's children. */
  place: string;
  /** For a row, the tags that hold its texts. */
  outline: string;
  /** Whether its value had letters, digits or neither. */
  shape: string;
  /** Whether it was the only element of its tag in its row. */
  isAlone: boolean;
  /** Whether an element of the same tag, or of another, showed the same value. */
  sharedWith?: 'tag' | 'other';
  samples: string[];
  /** Digests of the markup and values of look-alikes, which it must never be taken for. */
  others: string[];
}

const MOST_SCOPES = 20;
const MOST_SAMPLES = 8;
const MOST_OTHERS = 60;

/** What a field reads: every match in each scope for a list, and else the first. */
export const matchesOf = (field: Pick<Field, 'selector' | 'isList'>, scopes: Scope[]): PageElement[] =>
  scopes.slice(0, MOST_SCOPES).flatMap((scope) => queryAll(scope, field.selector, field.isList ? undefined : 1));

/** The texts are sorted, so that a row is the same row when its parts change places. */
export function valueIn(element: PageElement, { attr }: Field, survey: Survey): string {
  if (attr) return element.attribs[attr] ?? '';
  return survey.textsIn(element, 30).sort().join(' ') || survey.tidy(textOf(element));
}

export const shapeOf = (value: string): string =>
  /\p{L}{4}/u.test(value) ? 'words' : /\d/.test(value) ? 'number' : 'other';
export const markupOf = ({ name, attribs }: PageElement): string | undefined =>
  attribs.id || attribs.class ? digest(`<${name}#${attribs.id}.${attribs.class}`) : undefined;
export const ownNames = (element: PageElement): string[][] =>
  [element.attribs.id, element.attribs.itemprop, element.attribs['data-testid'], ...tokensOf(element.attribs.class)]
    .map((name) => wordsOf(name ?? ''))
    .filter((words) => words.length > 0);

export function placeOf(element: PageElement): string {
  const parent = parentElement(element);
  let index = 1;
  for (let node = element.prev; node && index < 20; node = node.prev) if (isElement(node)) index += 1;
  return `${parent?.name} ${index}`;
}

/** The words right before an element. They are a label if a colon, their tag or the element's own name says so. */
export function textBefore(element: PageElement, survey: Survey): { text: string; isLabel: boolean } {
  for (const at of [element, ...ancestorsOf(element)].slice(0, 4))
    for (let node = at.prev, steps = 0; node && steps < 10; node = node.prev, steps += 1) {
      const text = isText(node) ? survey.tidy(node.data) : isElement(node) ? survey.textsIn(node, 5).join(' ') : '';
      if (!/\p{L}/u.test(text)) continue;
      const isMarked = text.endsWith(':') || (isElement(node) && /^(?:dt|th|label)$/.test(node.name));
      return {
        text,
        isLabel: text.length <= 40 && (isMarked || ownNames(element).some((name) => sameWords(name, wordsOf(text)))),
      };
    }
  return { text: '', isLabel: false };
}

export function outlineOf(row: PageElement, survey: Survey): string {
  const count = survey.countTexts(row);
  const holders =
    count < 2 || count > 30
      ? []
      : queryAll(row, '*').filter(({ children }) => children.some((child) => isText(child) && child.data.trim()));
  return holders.length < 2
    ? ''
    : holders
        .map(({ name }) => name)
        .sort()
        .join(' ');
}

export function isAloneInRow(element: PageElement, scopes: Scope[], survey: Survey): boolean {
  const row = scopes.find((scope) => isElement(scope) && survey.contains(scope, element));
  return !!row && filterElements(row, ({ name }) => name === element.name).length === 1;
}

export const elementsIn = (scopes: Scope[], survey: Survey): PageElement[] =>
  scopes[0] === survey.root ? queryAll(survey.root, '*') : scopes.slice(0, 3).flatMap((scope) => queryAll(scope, '*'));

export function dataFingerprintOf(field: Field, scopes: Scope[], survey: Survey): DataFingerprint | undefined {
  const found = matchesOf(field, scopes);
  const [first] = found;
  if (!first) return undefined;
  const value = (element: PageElement) => digest(valueIn(element, field, survey));
  const mine = new Set(found.flatMap((element) => [value(element), markupOf(element)]));
  const distance = (element: PageElement) => Math.abs(survey.positionOf(element) - survey.positionOf(first));
  const sample = found.slice(0, 200);
  const lookAlikes = elementsIn(scopes, survey)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, 2000)
    .filter((element) => !sample.some((each) => survey.contains(each, element) || survey.contains(element, each)))
    .filter(
      (element) => element.name === first.name || (element.children.length === 1 && value(element) === value(first)),
    );
  const others = lookAlikes
    .slice(0, MOST_OTHERS)
    .flatMap((element) => [value(element), markupOf(element) ?? []].flat());
  const sharers = lookAlikes.filter((element) => value(element) === value(first));
  const before = textBefore(first, survey);
  return {
    tag: first.name,
    names: ownNames(first),
    caption: before.isLabel ? before.text : undefined,
    before: digest(before.text),
    place: placeOf(first),
    outline: outlineOf(first, survey),
    shape: shapeOf(valueIn(first, field, survey)),
    isAlone: isAloneInRow(first, scopes, survey),
    sharedWith: sharers[0] && (sharers.some(({ name }) => name === first.name) ? 'tag' : 'other'),
    samples: found.slice(0, MOST_SAMPLES).map(value),
    others: [...new Set(others)].filter((other) => !mine.has(other)).slice(0, MOST_OTHERS),
  };
}
