import type { Page } from '@lp/core';
import type { Secrets } from '@lp/core/base';
import { viewOf } from '@lp/core/internal';
import { type PageElement, queryAll, roleOf, uniqueSelector } from '@lp/core/readers';
import { isPresent } from '../elements/names.js';
import { editDistance } from '../text.js';
import { candidatesFor, namesOf } from './guess.js';
import { compoundsOf } from './selector.js';
import { Survey } from './survey.js';
import { wordsOf } from './words.js';

const MOST_SHOWN = 3;
const LOOK_MS = 3000;

const isAlike = (a: string, b: string): boolean =>
  a === b ||
  (Math.min(a.length, b.length) > 3 &&
    Math.abs(a.length - b.length) < 5 &&
    (a.includes(b) || b.includes(a) || editDistance(a, b) <= 1));

/** For a selector with no match, the elements that come nearest to it: a selector and a description of each. */
export async function nearestElements(page: Page, tool: string, typed: string, secrets: Secrets): Promise<string[]> {
  const { root } = (await viewOf(page, { timeout: LOOK_MS })).snapshot;
  const selector = secrets.expand(typed);
  const compounds = compoundsOf(selector);
  const target = compounds.at(-1);
  if (!target || queryAll(root, selector, 1).length > 0) return [];
  const survey = new Survey(root, secrets);
  const holding = compounds.slice(0, -1).findLast(({ upTo }) => queryAll(root, upTo, 1).length > 0);
  const boxes = holding ? queryAll(root, holding.upTo, 50) : [];
  const controls = new Set(candidatesFor(tool, survey));
  const isAction = tool !== 'waitForSelector' && tool !== 'assert';
  const alone = new Set(compounds.length > 1 ? queryAll(root, target.own, 50) : []);

  function likeness(element: PageElement): number {
    const words = [...namesOf(element).flat(), ...(controls.has(element) ? wordsOf(survey.titleOf(element)) : [])];
    const shared = target?.words.filter((word) => words.some((other) => isAlike(word, other))).length ?? 0;
    const fits = isAction && controls.has(element);
    if (isAction && !fits && survey.countTexts(element) > 1) return 0;
    if (!shared && !alone.has(element) && !(fits && (boxes.length > 0 || controls.size <= 5))) return 0;
    const inScope = boxes.some((box) => survey.contains(box, element));
    return (
      3 * shared +
      2 * Number(alone.has(element)) +
      2 * Number(fits) +
      2 * Number(inScope) +
      Number(element.name === target?.tag)
    );
  }

  return survey.elements
    .map((element) => ({ element, score: likeness(element) }))
    .filter(({ element, score }) => score > 0 && isPresent(element))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_SHOWN)
    .map(({ element }) => {
      const [role, title] = [roleOf(element), survey.titleOf(element)];
      return `${uniqueSelector(element, { root })} (${role === 'generic' ? element.name : role}${title && ` ${JSON.stringify(title)}`})`;
    });
}
