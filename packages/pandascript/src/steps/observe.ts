// Whether a check holds, on one look at the browser.
import {
  closest,
  foldText,
  hasWords,
  isChecked,
  isDisabled,
  optionsOf,
  type PageElement,
  seenText,
  showsWords,
} from '@lp/core/readers';
import { actorOf, kindOf } from '../elements/names.js';
import { nearestText } from '../text.js';
import { amountIn, isSameAmount } from './amounts.js';
import { type Check, CONTAINERS, type Comparison, elementOf, type State } from './clause.js';
import { describeElement, locate, scopesOf } from './locate.js';
import { nameTests } from './name-tests.js';
import { describeSource, mayBeNative, readSource, type Scene } from './sources.js';

/** It reads as "Expected …, but found …". */
export interface Observation {
  passed: boolean;
  expected: string;
  actual: string;
  /** The page has nothing of what the check is about. */
  isMissing?: boolean;
}

const NO_ELEMENT = 'no such element';
const MOST_SHOWN = 5;

/** Undefined where the two cannot be compared, which makes neither the check nor its negation hold. */
type Test = (actual: string, expected: string) => boolean | undefined;

const byAmount =
  (holds: (actual: number, expected: number) => boolean): Test =>
  (...texts) => {
    const [actual, expected] = texts.map(amountIn);
    return actual === undefined || expected === undefined ? undefined : holds(actual, expected);
  };

const COMPARE: Record<Comparison, { words: string; holds: Test }> = {
  is: { words: 'be', holds: (actual, expected) => actual === expected },
  contains: { words: 'contain', holds: (actual, expected) => actual.includes(expected) },
  shows: { words: 'show', holds: hasWords },
  starts: { words: 'start with', holds: (actual, expected) => actual.startsWith(expected) },
  ends: { words: 'end with', holds: (actual, expected) => actual.endsWith(expected) },
  'greater than': { words: 'be greater than', holds: byAmount((actual, expected) => actual > expected) },
  'less than': { words: 'be less than', holds: byAmount((actual, expected) => actual < expected) },
  'at least': { words: 'be at least', holds: byAmount((actual, expected) => actual >= expected) },
  'at most': { words: 'be at most', holds: byAmount((actual, expected) => actual <= expected) },
};

/** The ways in which a person writes the address of one page: whole, without its scheme, or as a path. */
function spellingsOf(address: string): string[] {
  if (!URL.canParse(address)) return [address];
  const { origin, host, pathname, search, hash } = new URL(address);
  const paths = [pathname, pathname.endsWith('/') ? pathname.slice(0, -1) : `${pathname}/`];
  const ends = paths.flatMap((path) => [path + search + hash, path + search, path]);
  // In an app that routes by fragment, the path alone names no page.
  const usable = hash.startsWith('#/') ? ends.filter((end) => end.endsWith(hash)) : ends;
  return [address, ...usable.flatMap((end) => [origin + end, host + end, end].filter(Boolean))];
}

function testFor(check: Check & { test: 'compare' }): Test {
  const { source, comparison, expected } = check;
  const { holds } = COMPARE[comparison];
  const isAddress = source.of === 'url' || (source.of === 'element' && source.attribute === 'href');
  const isOfPath = comparison === 'is' || (/^(?:starts|ends)$/.test(comparison) && expected.startsWith('/'));
  if (isAddress && isOfPath) return (actual) => spellingsOf(actual).some((each) => holds(each, expected));
  if (source.of === 'page') return nameTests(expected).same;
  const { loose, kind } = elementOf(check) ?? {};
  // A value that is only known by its label is read as a person would: in any case, and $12 as $12.00.
  if (comparison === 'is' && loose && !kind)
    return (actual) => foldText(actual) === foldText(expected) || isSameAmount(actual, expected);
  return holds;
}

export function compare(values: string[], check: Check & { test: 'compare' }): Observation {
  const { source, comparison, expected, negated } = check;
  const test = testFor(check);
  const results = values.map((value) => test(value, expected));
  const { kind, css } = elementOf(check) ?? {};
  // Of several headings or alerts one will do. Of several values with one label, lp cannot know which is meant.
  const isAnyOf = source.of !== 'element' || css || kind === 'heading' || (kind && CONTAINERS.includes(kind));
  const holds = isAnyOf && !negated ? results.includes(true) : results.every((result) => result === !negated);
  // What is not there neither has a text nor lacks it, and every text holds an empty one.
  const canTell = values.length > 0 && (expected !== '' || comparison === 'is');
  const shown = values.slice(0, MOST_SHOWN).map((value) => `'${value}'`);
  return {
    passed: canTell && holds,
    expected: `${describeSource(source)} ${negated ? 'not ' : ''}to ${COMPARE[comparison].words} '${expected}'`,
    actual: shown.join(', ') || NO_ELEMENT,
    isMissing: values.length === 0,
  };
}

function isChosen(element: PageElement): boolean | undefined {
  const { attribs } = element;
  const select = element.name === 'option' && closest(element, ({ name }) => name === 'select');
  if (select) return optionsOf(select).some((option) => option.element === element && option.selected);
  const aria = attribs['aria-checked'] ?? attribs['aria-selected'] ?? attribs['aria-pressed'];
  return element.name === 'input' ? Boolean(isChecked(element)) : aria === undefined ? undefined : aria === 'true';
}

/** Undefined for an element that cannot have the state, as plain text is neither enabled nor disabled. */
const STATES: Record<State, (element: PageElement) => boolean | undefined> = {
  checked: isChosen,
  disabled: (element) =>
    isDisabled(element) ||
    !!closest(element, ({ attribs }) => attribs['aria-disabled'] === 'true') ||
    (kindOf(element) === 'other' ? undefined : false),
  focused: ({ live }) => Boolean(live?.focused),
  required: ({ attribs }) => 'required' in attribs || attribs['aria-required'] === 'true',
  'read-only': ({ attribs }) => 'readonly' in attribs || attribs['aria-readonly'] === 'true',
  expanded(element) {
    const details = element.name === 'summary' && closest(element, ({ name }) => name === 'details');
    const aria = element.attribs['aria-expanded'];
    return details ? 'open' in details.attribs : aria === undefined ? undefined : aria === 'true';
  },
};

export function observe(check: Check, scene: Scene): Observation {
  if (check.test === 'compare')
    return compare(check.source.of === 'stored' ? [] : readSource(check.source, scene), check);
  const { root } = scene.snapshot;
  const word = check.test === 'text' ? 'visible' : check.test;
  const subject = check.test === 'text' ? `'${check.text}'` : describeElement(check.element);
  const expected = `${subject} ${check.negated ? 'not ' : ''}to be ${word}`;
  const result = (holds: boolean, lack: string) => ({
    passed: holds !== check.negated,
    expected,
    actual: holds ? `it ${word}` : lack,
  });
  const unknown = (actual: string) => ({ passed: false, expected, actual, isMissing: actual === NO_ELEMENT });

  if (check.test === 'text') {
    const { text, isPart } = check;
    if (!text.trim()) return unknown('that the text to look for is empty');
    return result(isPart ? foldText(seenText(root)).includes(foldText(text)) : showsWords(root, text), 'no such text');
  }
  const { element } = check;
  // Nothing is in a row that is not there, but that is not what was asked.
  if (check.absence !== 'gone' && scopesOf(root, element).length === 0) return unknown(NO_ELEMENT);
  if (check.test === 'visible') {
    const isNative = mayBeNative(element) && check.absence !== 'gone' && scene.dialogs.length > 0;
    const isText =
      element.loose && !element.kind && scopesOf(root, element).some((scope) => showsWords(scope, element.name ?? ''));
    const isThere = isNative || isText || locate(root, element, 'see').length > 0;
    return { ...result(isThere, NO_ELEMENT), isMissing: !isThere };
  }
  const named = check.test === 'checked' ? locate(root, element, 'choose') : [];
  const found =
    named.length > 0 ? named : locate(root, element, check.test === 'checked' && !element.kind ? 'check' : 'see');
  const states = new Set(found.flatMap((each) => STATES[check.test as State](actorOf(each)) ?? []));
  if (states.size === 1) return result(states.has(true), `it not ${word}`);
  return unknown(states.size > 0 ? `${found.length} matches that differ` : NO_ELEMENT);
}

/** For a check that found nothing, the line of the page that comes nearest to what it looked for. */
export function nearestOnPage(check: Check, text: string): string | undefined {
  const { name } = elementOf(check) ?? {};
  const wanted = check.test === 'text' ? check.text : (name ?? (check.test === 'compare' ? check.expected : ''));
  return nearestText(
    text.split('\n').map((line) => line.replace(/\s+/g, ' ').trim()),
    wanted,
  );
}
