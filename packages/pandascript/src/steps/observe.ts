// Reads and checks, on one view of a page.
import {
  baseUrlOf,
  closest,
  foldText,
  hasWords,
  isChecked,
  isDisabled,
  type PageElement,
  queryAll,
  resolveUrl,
  type Snapshot,
  seenText,
  showsWords,
  titleOf,
} from '@lp/core/readers';
import { actorOf, kindOf, shownText } from '../elements/names.js';
import type { Check, Comparison, Source } from './clause.js';
import { describeElement, locate } from './locate.js';

export function attributeOf(element: PageElement, name: string): string | undefined {
  const value = element.attribs[name];
  return value !== undefined && (name === 'href' || name === 'src')
    ? (resolveUrl(value, baseUrlOf(element)) ?? value)
    : value;
}

/** The text of a source. An element source has one for each match. */
export function readSource(source: Exclude<Source, { of: 'stored' }>, snapshot: Snapshot): string[] {
  if (source.of === 'count') return [String(queryAll(snapshot.root, source.css).length)];
  if (source.of !== 'element') return [source.of === 'url' ? snapshot.url : titleOf(snapshot)];
  const { element, attribute } = source;
  const found = locate(snapshot.root, element, 'read').slice(0, element.css ? 1 : undefined);
  return found.flatMap((each) => (attribute ? (attributeOf(each, attribute) ?? []) : shownText(each)));
}

/** The part of `text` between two others, or undefined when either is missing. */
export function between(text: string, after = '', before = ''): string | undefined {
  const start = text.indexOf(after);
  const end = before ? text.indexOf(before, start + after.length) : text.length;
  return start < 0 || end < 0 ? undefined : text.slice(start + after.length, end).trim();
}

/** It reads as "Expected …, but found …". */
export interface Observation {
  passed: boolean;
  expected: string;
  actual: string;
}

export const NO_ELEMENT = 'no such element';

const COMPARE: Record<Comparison, { words: string; holds(actual: string, expected: string): boolean }> = {
  is: { words: 'be', holds: (actual, expected) => actual === expected },
  contains: { words: 'contain', holds: (actual, expected) => actual.includes(expected) },
  shows: { words: 'show', holds: hasWords },
  starts: { words: 'start with', holds: (actual, expected) => actual.startsWith(expected) },
  ends: { words: 'end with', holds: (actual, expected) => actual.endsWith(expected) },
};

function describeSource(source: Source): string {
  if (source.of === 'stored') return `stored '${source.name}'`;
  if (source.of === 'count') return `the count of \`${source.css}\``;
  if (source.of !== 'element') return source.of === 'url' ? 'the URL' : 'the title';
  return `${source.attribute ? `the ${source.attribute} of ` : ''}${describeElement(source.element)}`;
}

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

export function compare(
  values: string[],
  { source, comparison, expected, negated }: Check & { test: 'compare' },
): Observation {
  const { words, holds } = COMPARE[comparison];
  const isAddress =
    source.of === 'url' && (comparison === 'is' || (comparison === 'starts' && expected.startsWith('/')));
  const fits = (value: string) => (isAddress ? spellingsOf(value) : [value]).some((each) => holds(each, expected));
  // What is not there neither has a text nor lacks it, and every text holds an empty one.
  const canTell = values.length > 0 && (expected !== '' || comparison === 'is');
  return {
    passed: canTell && values.some(fits) !== negated,
    expected: `${describeSource(source)} ${negated ? 'not ' : ''}to ${words} '${expected}'`,
    actual: values.length > 0 ? values.map((value) => `'${value}'`).join(', ') : NO_ELEMENT,
  };
}

const STATES = {
  checked: (element: PageElement) => isChecked(element) || element.attribs['aria-checked'] === 'true',
  disabled: (element: PageElement) =>
    isDisabled(actorOf(element)) || !!closest(element, ({ attribs }) => attribs['aria-disabled'] === 'true'),
};

export function observe(check: Check, snapshot: Snapshot): Observation {
  if (check.test === 'compare')
    return compare(check.source.of === 'stored' ? [] : readSource(check.source, snapshot), check);
  const word = check.test === 'text' ? 'visible' : check.test;
  const subject = check.test === 'text' ? `'${check.text}'` : describeElement(check.element);
  const expected = `${subject} ${check.negated ? 'not ' : ''}to be ${word}`;
  const result = (holds: boolean, lack: string) => ({
    passed: holds !== check.negated,
    expected,
    actual: holds ? `it ${word}` : lack,
  });
  if (check.test === 'text') {
    const { text, isPart } = check;
    if (!text.trim()) return { passed: false, expected, actual: 'that the text to look for is empty' };
    const { root } = snapshot;
    return result(isPart ? foldText(seenText(root)).includes(foldText(text)) : showsWords(root, text), 'no such text');
  }

  const found = locate(snapshot.root, check.element, check.test === 'checked' ? 'check' : 'see');
  if (check.test === 'visible') return result(found.length > 0, NO_ELEMENT);
  // Plain text is neither enabled nor disabled.
  const controls = found.filter((each) => check.element.css || kindOf(actorOf(each)) !== 'other');
  const states = new Set(controls.map(STATES[check.test]));
  if (states.size === 1) return result(states.has(true), `it not ${word}`);
  return { passed: false, expected, actual: states.size > 0 ? `${found.length} matches that differ` : NO_ELEMENT };
}
