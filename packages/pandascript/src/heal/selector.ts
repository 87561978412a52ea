// Reads what a selector says about its element, and writes one for the element's new form.
import { type PageElement, type PageRoot, queryAll, uniqueSelector } from '@lp/core/readers';
import { isTraversal, parse, type Selector, stringify } from 'css-what';
import { wordsOf } from './words.js';

export interface Compound {
  /** The selector up to and including this part. */
  upTo: string;
  /** This part alone. */
  own: string;
  tag?: string;
  type?: string;
  /** The words of its id, classes and attribute values. */
  words: string[];
  /** Whether it counts siblings or tests a state, which no word can stand in for. */
  isConditional: boolean;
}

const STATE_ATTRIBUTE = /^(?:disabled|checked|selected|open|aria-(?!label|controls).*|data-(?:state|status))$/;

function compoundOf(tokens: Selector[], before: Selector[]): Compound {
  const attributes = tokens.flatMap((token) => (token.type === 'attribute' ? [token] : []));
  const named = attributes.filter(({ name }) => name !== 'type' && name !== 'role' && name !== 'method');
  return {
    upTo: stringify([[...before, ...tokens]]),
    own: stringify([tokens]),
    tag: tokens.flatMap((token) => (token.type === 'tag' ? [token.name.toLowerCase()] : []))[0],
    type: attributes.find(({ name }) => name === 'type')?.value.toLowerCase(),
    words: wordsOf(named.map(({ name, value }) => value || name.replace(/^data-/, '')).join(' , ')),
    isConditional:
      tokens.some(({ type }) => type === 'pseudo') || attributes.some(({ name }) => STATE_ATTRIBUTE.test(name)),
  };
}

/** The parts between a selector's combinators. A list of selectors has none. */
export function compoundsOf(selector: string): Compound[] {
  const [tokens = [], ...others] = parse(selector);
  const compounds: Compound[] = [];
  let start = 0;
  for (let index = 0; index <= tokens.length && others.length === 0; index += 1) {
    const token = tokens[index];
    if (token && !isTraversal(token)) continue;
    const compound = compoundOf(tokens.slice(start, index), tokens.slice(0, start));
    compounds.push({
      ...compound,
      isConditional: compound.isConditional || /adjacent|sibling/.test(tokens[start - 1]?.type ?? ''),
    });
    start = index + 1;
  }
  return compounds;
}

/** Whether a selector picks by position, and so can come to match another element when the page is reordered. */
export const countsSiblings = (selector: string): boolean =>
  /:(?:nth|first|last)-|[+~]/.test(selector.replace(/\\.|\[[^\]]*\]/g, ''));

/** A selector for the element that keeps as much of the old one's scope as still holds. */
export function repairedSelector(old: string, element: PageElement, root: PageRoot): string {
  const fresh = uniqueSelector(element, { root });
  const own = compoundsOf(fresh).at(-1)?.own ?? fresh;
  const scopes = compoundsOf(old)
    .slice(0, -1)
    .map(({ upTo }) => upTo)
    .filter((scope) => !scope.includes(':'));
  const picks = (selector: string) => {
    const [first, second] = queryAll(root, selector, 2);
    return first === element && !second;
  };
  if (own.startsWith('#') || own.includes(':')) return fresh;
  return scopes.map((scope) => `${scope} ${own}`).findLast(picks) ?? fresh;
}
