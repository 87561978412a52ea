// Finds the data of an EXTRACT selector on a changed page. Data that is gone must stay gone.
import { type PageElement, parentElement, queryAll, tokensOf, uniqueSelector } from '@lp/core/readers';
import { ancestorsOf } from '../elements/names.js';
import {
  type DataFingerprint,
  elementsIn,
  isAloneInRow,
  markupOf,
  matchesOf,
  outlineOf,
  ownNames,
  placeOf,
  type Scope,
  shapeOf,
  textBefore,
  valueIn,
} from './data.js';
import type { Field } from './schema.js';
import { compoundsOf } from './selector.js';
import type { Survey } from './survey.js';
import { agree, covers, digest, sameWords } from './words.js';

const MOST_CANDIDATES = 300;
const ACCEPTED = 4;
const MARGIN = 2;

/** Words that make a value a relative of the one that was wanted, as `old-price` is of `price`. */
const QUALIFIER =
  /^(?:old|was|previous|prev|original|regular|list|compare|strike|shipping|tax|discount|related|similar|recommended|suggested|sponsored|ad|empty|placeholder|skeleton|loading)$/;

interface Search {
  field: Field;
  scopes: Scope[];
  survey: Survey;
}

/** Selectors that may pick this element and its like, the most lasting first. */
function selectorsFor(element: PageElement, isSingle: boolean, survey: Survey): string[] {
  const plain = (name: string) => /^[A-Za-z_][\w-]*$/.test(name);
  const marks = ({ attribs }: PageElement) => [
    ...['itemprop', 'data-testid', 'data-test'].flatMap((name) =>
      plain(attribs[name] ?? '') ? [`[${name}=${attribs[name]}]`] : [],
    ),
    ...tokensOf(attribs.class)
      .filter(plain)
      .slice(0, 4)
      .map((name) => `.${name}`),
  ];
  if (isSingle) return [uniqueSelector(element, survey)];
  const tag = plain(element.name) ? element.name : '*';
  const own = [...marks(element), tag];
  const outer = [...ancestorsOf(element)]
    .slice(0, 3)
    .flatMap((each) =>
      [...(plain(each.attribs.id ?? '') ? [`#${each.attribs.id}`] : []), ...marks(each), each.name].filter(
        (mark) => mark !== 'body' && mark !== 'html',
      ),
    );
  return [...own, ...outer.flatMap((mark) => own.flatMap((inner) => [`${mark} > ${inner}`, `${mark} ${inner}`]))];
}

/** What the names in an element's markup are worth: the same, with words added, neither, or a warning. */
function weighNames(element: PageElement, { names }: DataFingerprint): number {
  const now = ownNames(element);
  if (now.flat().some((word) => QUALIFIER.test(word) && !names.flat().includes(word))) return Number.NEGATIVE_INFINITY;
  if (now.some((name) => names.some((old) => agree(old, name)))) return 3;
  return now.some((name) => names.some((old) => covers(name, old))) ? 2 : 0;
}

/** What it is worth that the old values are there. A short number, or a value that the page showed twice, may be chance. */
function weighValues(values: string[], tag: string, print: DataFingerprint): number {
  const digests = values.map(digest);
  const kept = print.samples.filter((sample) => digests.includes(sample)).length / print.samples.length;
  if (print.sharedWith === 'tag' || (print.sharedWith && tag !== print.tag)) return kept;
  return kept * (new Set(print.samples).size > 1 ? 4 : (values[0] ?? '').length > 2 ? 3 : 2);
}

/** Whether elements are of one sort: one tag, a class in common or else one kind of parent, and none inside another. */
function isUniform(found: PageElement[], survey: Survey): boolean {
  const marksOf = (element: PageElement) =>
    element.attribs.class ? tokensOf(element.attribs.class) : [`<${parentElement(element)?.name}`];
  const [first, ...others] = found.slice(0, 500);
  if (!first) return false;
  const isApart = others.every(
    (element, index) => element.name === first.name && !survey.contains(found[index] ?? first, element),
  );
  return isApart && marksOf(first).some((mark) => others.every((element) => marksOf(element).includes(mark)));
}

function scoreOf(found: PageElement[], print: DataFingerprint, { field, scopes, survey }: Search): number {
  const [first] = found;
  if (!first || !isUniform(found, survey) || print.others.includes(markupOf(first) ?? '')) return 0;
  const values = found.slice(0, 500).map((element) => valueIn(element, field, survey));
  const before = textBefore(first, survey);
  const hasCaption = before.text === print.caption;
  const isAnother = (print.caption && before.isLabel) || values.some((value) => print.others.includes(digest(value)));
  const byValue = weighValues(values, first.name, print);
  if (
    !values.some(Boolean) ||
    (isAnother && !hasCaption) ||
    (byValue === 0 && shapeOf(values[0] ?? '') !== print.shape)
  )
    return 0;

  const inner = field.fields.filter(({ selector }) => selector);
  const keepsFields =
    inner.length > 1 && found.every((row) => inner.every(({ selector }) => queryAll(row, selector).length === 1));
  const keepsOutline = field.isList && !!print.outline && outlineOf(first, survey) === print.outline;
  const hasTag = first.name === print.tag;
  const hasPlace = placeOf(first) === print.place;
  const followsSameText = digest(before.text) === print.before;
  return (
    byValue +
    weighNames(first, print) +
    (hasCaption ? 3 : Number(followsSameText)) +
    (keepsFields ? 3 : 2 * Number(keepsOutline && followsSameText)) +
    (hasTag && print.isAlone && isAloneInRow(first, scopes, survey) ? 3 : Number(hasTag)) +
    Number(hasPlace)
  );
}

/** With no fingerprint, only a name that is spelled anew counts: `.product-title` as `.productTitle`. */
function scoreByName([first]: PageElement[], field: Field): number {
  const [target, ...scopes] = compoundsOf(field.selector).reverse();
  if (!first || !target || target.isConditional || (target.tag && target.tag !== first.name)) return 0;
  const containers = [...ancestorsOf(first)];
  const isAround = ({ words, tag, isConditional }: (typeof scopes)[number]) =>
    !isConditional &&
    containers.some((each) =>
      words.length ? ownNames(each).some((name) => sameWords(words, name)) : each.name === tag,
    );
  const isNamed = target.words.length
    ? ownNames(first).some((name) => sameWords(target.words, name))
    : scopes.some(({ words }) => words.length);
  return isNamed && scopes.every(isAround) ? ACCEPTED : 0;
}

/** A selector for what the field read before, if one set of elements clearly is that. */
export function matchData(
  field: Field,
  scopes: Scope[],
  print: DataFingerprint | undefined,
  survey: Survey,
): string | undefined {
  const isSingle = !field.isList && scopes[0] === survey.root;
  const rate = (found: PageElement[]) =>
    print ? scoreOf(found, print, { field, scopes, survey }) : scoreByName(found, field);
  const seeds = elementsIn(scopes, survey)
    .filter(
      (element) =>
        (!field.attr || field.attr in element.attribs) &&
        (field.isList || field.fields.length > 0 || survey.countTexts(element) <= 30),
    )
    .map((element) => ({ element, score: rate([element]) }))
    .filter(({ score }) => score > (isSingle ? ACCEPTED - MARGIN : 0))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_CANDIDATES);
  const selectors = new Set(seeds.flatMap(({ element }) => selectorsFor(element, isSingle, survey)));
  const scored = [...selectors].slice(0, MOST_CANDIDATES).map((selector) => {
    const found = matchesOf({ selector, isList: field.isList }, scopes);
    return { selector, found, score: print || found.every((each) => rate([each]) > 0) ? rate(found) : 0 };
  });
  const [best, ...rest] = scored.sort((a, b) => b.score - a.score || b.found.length - a.found.length);
  if (!best || best.score < ACCEPTED) return undefined;
  // A wrapper around the winner, or a part of it, is no rival.
  const overlaps = (element: PageElement) =>
    best.found.some((own) => survey.contains(own, element) || survey.contains(element, own));
  // A list that leaves out some of the old data, though that is still on the page, is only part of the list.
  const isLeftOut = ({ element }: { element: PageElement }) =>
    element.name === best.found[0]?.name &&
    !!print?.samples.includes(digest(valueIn(element, field, survey))) &&
    !overlaps(element);
  if (field.isList && scopes.length === 1 && print?.sharedWith !== 'tag' && seeds.some(isLeftOut)) return undefined;
  return rest.some(({ score, found }) => best.score - score < MARGIN && !found.slice(0, 200).some(overlaps))
    ? undefined
    : best.selector;
}
