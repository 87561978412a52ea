// Reads and checks, on one view of a page.
import {
  baseUrlOf,
  controlValue,
  inputType,
  isChecked,
  isDisabled,
  isPassword,
  isTextField,
  isVisible,
  optionsOf,
  type PageElement,
  type PageRoot,
  queryAll,
  resolveUrl,
  type Snapshot,
  titleOf,
  visibleText,
} from '@lp/core/readers';
import { squash } from '../text.js';
import type { Check, Comparison, Source } from './clause.js';
import { folded } from './element-names.js';
import { describeElement, locate } from './locate.js';

/** What a person reads in an element. */
export function shownText(element: PageElement): string {
  if (element.name === 'select')
    return optionsOf(element)
      .flatMap(({ selected, text }) => (selected ? text : []))
      .join(', ');
  if (isPassword(element)) return controlValue(element) && '*****';
  return isTextField(element) || element.name === 'input' ? controlValue(element) : squash(visibleText(element));
}

/** All the text that the page shows, with the captions of its `input` buttons. */
export function pageText(root: PageRoot): string {
  const buttons = queryAll(root, 'input').filter((input) => /^(?:submit|button|reset)$/.test(inputType(input) ?? ''));
  return [visibleText(root), ...buttons.filter(isVisible).map(controlValue)].join('\n');
}

/** An empty variable must not make a check pass. */
const showsText = (root: PageRoot, text: string): boolean =>
  text.trim() !== '' && folded(pageText(root)).includes(folded(text));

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
  starts: { words: 'start with', holds: (actual, expected) => actual.startsWith(expected) },
  ends: { words: 'end with', holds: (actual, expected) => actual.endsWith(expected) },
};

function describeSource(source: Source): string {
  if (source.of === 'stored') return `stored '${source.name}'`;
  if (source.of === 'count') return `the count of \`${source.css}\``;
  if (source.of !== 'element') return source.of === 'url' ? 'the URL' : 'the title';
  return `${source.attribute ? `the ${source.attribute} of ` : ''}${describeElement(source.element)}`;
}

export function compare(
  values: string[],
  { source, comparison, expected, negated }: Check & { test: 'compare' },
): Observation {
  const { words, holds } = COMPARE[comparison];
  return {
    // What is not there neither has a text nor lacks it.
    passed: values.length > 0 && values.some((value) => holds(value, expected)) !== negated,
    expected: `${describeSource(source)} ${negated ? 'not ' : ''}to ${words} '${expected}'`,
    actual: values.length > 0 ? values.map((value) => `'${value}'`).join(', ') : NO_ELEMENT,
  };
}

const STATES = {
  checked: (element: PageElement) => isChecked(element) || element.attribs['aria-checked'] === 'true',
  disabled: (element: PageElement) => isDisabled(element) || element.attribs['aria-disabled'] === 'true',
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
  if (check.test === 'text') return result(showsText(snapshot.root, check.text), 'no such text');

  const found = locate(snapshot.root, check.element, check.test === 'checked' ? 'check' : 'see');
  if (check.test === 'visible') return result(found.length > 0, NO_ELEMENT);
  const states = new Set(found.map(STATES[check.test]));
  if (states.size === 1) return result(states.has(true), `it not ${word}`);
  return { passed: false, expected, actual: found.length > 0 ? `${found.length} matches that differ` : NO_ELEMENT };
}
