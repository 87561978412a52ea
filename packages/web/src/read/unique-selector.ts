import { inputType } from './controls.js';
import { LONGEST_SELECTOR, queryAll } from './query.js';
import { escapeIdentifier } from './selectors/syntax.js';
import type { PageElement, PageRoot, Snapshot } from './snapshot.js';
import { childElements, isRoot, isShadowRoot, parentElement, tokensOf } from './walk.js';

const TEST_ATTRIBUTES = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
const DESCRIBING_ATTRIBUTES = ['aria-label', 'placeholder', 'for', 'href', 'action', 'title', 'alt', 'data-action'];
const LONGEST_VALUE = 80;
/** A page that has just one of these today may well have two tomorrow. */
const COMMON_TAG = /^(?:div|span|p|a|b|i|li|tr|td|th|label|section)$/;

/** Counters, hashes and the prefixes of libraries that number their elements, which change with each build or load. */
const GENERATED = [
  /\d{4}|[:«»]|^_r_|^\d|^[a-z]\d+$/i,
  /^(?:css|sc|jsx|jss|svelte|astro|emotion|ember|ext|yui|gwt|mui|radix|headlessui|react-aria|react-select|rc|ng|mat|cdk|el-id|downshift|v)(?:[-_]|\d)/i,
  /(?:^|[-_])(?=[a-z]*\d+[a-z])[a-z\d]{5,}(?:$|[-_])/i,
  /__(?=[\w-]*[A-Z\d])[\w-]{5}$|^(?:[a-z]{0,2}[A-Z]){3,}[a-z]{0,2}$/,
];
/** Classes that come and go as the page is used, and utilities that only style. */
const PASSING_CLASS =
  /^(?:is|has)-|(?:^|-)(?:active|selected|current|open|opened|closed|show|shown|hidden|visible|focus|focused|hover|disabled|checked|expanded|collapsed|loading|loaded|valid|invalid|dirty|touched|completed|editing)$|[^\w-]|^-?(?:[mp][trblxyse]?|[wh]|gap|text|bg|col|border|rounded|font|flex|items|justify)-/;

const isGenerated = (name: string) => GENERATED.some((pattern) => pattern.test(name));

function attributeTest({ attribs }: PageElement, name: string): string[] {
  const value = attribs[name];
  if (!value || value.length > LONGEST_VALUE || /\p{Cc}/u.test(value)) return [];
  // A recorded script would read these as variables.
  if (/\{\{|\$\{?LP_/.test(value)) return [];
  return [`[${name}="${value.replace(/["\\]/g, '\\$&')}"]`];
}

/** Ways to describe the element without its surroundings, the most lasting first. */
function descriptionsOf(element: PageElement): string[] {
  const { id, name, href } = element.attribs;
  const tag = escapeIdentifier(element.name);
  const tagged = (attribute: string) => attributeTest(element, attribute).map((test) => tag + test);
  const isChoice = element.name === 'button' || /^(?:radio|checkbox|submit)$/.test(inputType(element) ?? '');
  const named = name && !/\d{4}|[\da-f]{12}/.test(name) ? tagged('name') : [];
  const classes = tokensOf(element.attribs.class)
    .filter((word) => !isGenerated(word) && !PASSING_CLASS.test(word))
    .slice(0, 4)
    .map((word) => `.${escapeIdentifier(word)}`);
  const isPassing = (attribute: string) =>
    attribute === 'href'
      ? /[\da-f]{16}|^#?$|^javascript:/i.test(href ?? '')
      : attribute === 'for' && isGenerated(element.attribs.for ?? '');
  return [
    ...(id && !isGenerated(id) ? [`#${escapeIdentifier(id)}`] : []),
    ...TEST_ATTRIBUTES.flatMap((attribute) => attributeTest(element, attribute)),
    ...named,
    ...(isChoice ? attributeTest(element, 'value').map((test) => (named[0] ?? tag) + test) : []),
    ...DESCRIBING_ATTRIBUTES.filter((attribute) => !isPassing(attribute)).flatMap(tagged),
    ...classes.map((test) => tag + test),
    ...(classes.length > 1 ? [tag + classes.join('')] : []),
    ...tagged('type'),
    ...tagged('role'),
    tag,
    ...(tag === 'html' ? [':root'] : []),
  ];
}

const outerElement = (element: PageElement) => parentElement(element) ?? (element.parent as PageRoot | null)?.host;

function positionOf(element: PageElement): string {
  const peers = element.parent ? childElements(element.parent).filter(({ name }) => name === element.name) : [];
  return escapeIdentifier(element.name) + (peers.length > 1 ? `:nth-of-type(${peers.indexOf(element) + 1})` : '');
}

/** A selector that matches this element alone, and is likely to match it again on another visit. */
export function uniqueSelector(element: PageElement, { root }: Pick<Snapshot, 'root'>): string {
  const picks = (target: PageElement) => (selector: string) => {
    const found = selector.length > LONGEST_SELECTOR ? [] : queryAll(root, selector, 2);
    return found.length === 1 && found[0] === target;
  };
  const anchorOf = (ancestor: PageElement) =>
    descriptionsOf(ancestor)
      .filter((description) => !COMMON_TAG.test(description))
      .find(picks(ancestor));
  const own = descriptionsOf(element);
  const alone = own.find(picks(element));
  if (alone) return alone;

  // Go up to the nearest ancestors that can be named, and spell out the way down from there if nothing shorter will do.
  let path = positionOf(element);
  let child = element;
  for (let ancestor = outerElement(child); ancestor; child = ancestor, ancestor = outerElement(child)) {
    // `:host` tells the top of a shadow root from the host's own children.
    const crosses = child.parent && isRoot(child.parent) && isShadowRoot(child.parent);
    const step = crosses && ancestor.children.length > 0 ? ':host > ' : ' > ';
    const anchor = anchorOf(ancestor);
    if (anchor) {
      const full = anchor + step + path;
      const found = [...own.map((description) => `${anchor} ${description}`), full].find(picks(element));
      if (found) return found;
    }
    path = positionOf(ancestor) + step + path;
    // In a row of a list, the row's place and a description of the element outlast changes within the row.
    const outer = outerElement(ancestor);
    const list = outer && positionOf(ancestor).includes(':') && anchorOf(outer);
    const row =
      list && own.map((description) => `${list} > ${positionOf(ancestor)} ${description}`).find(picks(element));
    if (row) return row;
  }
  return path;
}
