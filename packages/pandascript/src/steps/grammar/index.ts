import { editDistance } from '../../text.js';
import type { Meaning } from '../clause.js';
import { check } from './checks.js';
import { clause } from './clauses.js';
import { hasQuotation, Skeleton } from './quotes.js';
import { url } from './values.js';
import { SYNONYMS } from './words.js';

/** No clause of the grammar is longer, outside its quotations and addresses. */
const MAX_WORDS = 30;
const FILLER = /^(?:(?:and|then|now|next|finally|please|also|first(?! name)|(?:given|when)(?= I | the user )),? )+/i;
/** "I click" and "the user clicks" are "click". */
const ACTOR = /^(?:(?:I|we) (\S+)|(?:the )?user (\S+?)(?:(?<=ss|sh|ch|go)es|s))(?= |$)/i;

/** A body is JSON, whose quotation marks are its own, so this form is read before the others. */
function parseRequest(text: string): Meaning | undefined {
  const [, method, address, body] =
    /^(GET|POST|PUT|PATCH|DELETE)\s+(.+?)(?:\s+with\s+body\s+(.+))?$/is.exec(text) ?? [];
  if (!method || !address) return undefined;
  const skeleton = new Skeleton(address);
  const target = url(skeleton.text, skeleton);
  // "Delete notes.txt" is not a request.
  if (!target || (method !== method.toUpperCase() && !/^https?:|^\{\{.+\}\}\//.test(target))) return undefined;
  return { verb: 'request', method: method.toUpperCase(), url: target, body: body?.replace(/^`(.*)`$/s, '$1') };
}

/** The meaning of one clause, if the grammar covers every word of it. */
export function parseClause(text: string): Meaning | undefined {
  const request = parseRequest(text.trim());
  if (request) return request;
  const skeleton = new Skeleton(text);
  const phrase = skeleton.text.replace(FILLER, '');
  if (phrase.split(' ').length > MAX_WORDS) return undefined;
  const meaning = clause(phrase, skeleton) ?? clause(phrase.replace(ACTOR, '$1$2'), skeleton);
  // A mark that is left in a value was a quotation glued to other text.
  return hasQuotation(JSON.stringify(meaning ?? '')) ? undefined : meaning;
}

/** One sentence of each kind that the grammar has. */
export const EXAMPLES = [...clause.examples, ...check.examples.map((example) => `Verify ${example}`)];

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];
const LITTLE_WORDS = new Set(['the', 'a', 'an', 'is', 'that']);

/** The example that comes nearest to a clause that the grammar does not cover. */
export function nearestWording(text: string): string {
  const words = wordsOf(text).slice(0, MAX_WORDS);
  const [first = ''] = words;
  const isCheck = words.includes('should') || wordsOf(SYNONYMS.verify).includes(first);
  const synonyms = Object.values(SYNONYMS).flatMap((each) => (each.split('|').includes(first) ? wordsOf(each) : []));
  const isNear = (a: string, b: string) => a === b || (Math.min(a.length, b.length) > 3 && editDistance(a, b) <= 1);
  const scoreOf = (example: string): number => {
    const [verb = '', ...rest] = wordsOf(example);
    const hasVerb = isCheck ? verb === 'verify' : isNear(verb, first) || synonyms.includes(verb);
    const shared = rest.filter((each) => !LITTLE_WORDS.has(each) && words.some((other) => isNear(each, other)));
    return (hasVerb ? 3 : 0) + shared.length;
  };
  // Whatever else a sentence asks for is done by clicking something, or shown by some text.
  const plainest = isCheck ? "Verify 'Saved' is visible" : "Click 'Save'";
  return EXAMPLES.reduce((best, example) => (scoreOf(example) > scoreOf(best) ? example : best), plainest);
}
