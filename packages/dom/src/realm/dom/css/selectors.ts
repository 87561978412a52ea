// Compiles selectors to tests of live elements. The readers' matchers rely on a tree that does not change.

import { parseNth, parseSelectors } from '@lp/web/read/selectors/syntax';
import type { AttributeSelector, PseudoSelector, Selector } from 'css-what';
import { hasToken } from '../idl.js';
import { localNameOf } from '../nodes/attributes.js';
import { pageDocument } from '../nodes/document.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { attr, childElementsOf, findFirst, parentElementOf, tagOf } from '../nodes/walk.js';
import { ATTRS, HOST, LOCAL_NAME, OWNER, PARENT, QUIRKS, STATE } from '../slots.js';
import { styleVersion } from './published.js';
import { matches } from './query.js';

export const NEVER = () => false;
export type Matcher = (element: Element, scope: Node) => boolean;

/** HTML compares the values of these attributes without regard to case. */
const CASELESS =
  /^(accept|align|charset|checked|dir|disabled|enctype|hreflang|http-equiv|lang|media|method|multiple|readonly|rel|scope|selected|shape|target|type|valign)$/;

const OPERATORS: Record<string, (value: string, wanted: string) => boolean> = {
  exists: () => true,
  equals: (value, wanted) => value === wanted,
  element: hasToken,
  start: (value, wanted) => wanted !== '' && value.startsWith(wanted),
  end: (value, wanted) => wanted !== '' && value.endsWith(wanted),
  any: (value, wanted) => wanted !== '' && value.includes(wanted),
  hyphen: (value, wanted) => value === wanted || value.startsWith(`${wanted}-`),
};

function attributeTest({ name, action, value: wanted, ignoreCase, namespace }: AttributeSelector): Matcher {
  const compare = OPERATORS[action];
  if (!compare) throw new Error('unknown operator');
  const [lowerName, lowerWanted] = [name.toLowerCase(), wanted.toLowerCase()];
  const isCaseless = ignoreCase === true || (ignoreCase === null && CASELESS.test(lowerName));
  return (element) => {
    const value =
      namespace === '*'
        ? (element[ATTRS].find((one) => localNameOf(one) === name)?.value ?? null)
        : (attr(element, name) ?? (lowerName === name ? null : attr(element, lowerName)));
    if (value === null) return false;
    return isCaseless || (ignoreCase === 'quirks' && element[OWNER][QUIRKS])
      ? compare(value.toLowerCase(), lowerWanted)
      : compare(value, wanted);
  };
}

const anyOf = (matchers: Matcher[]): Matcher =>
  matchers.length === 1
    ? (matchers[0] as Matcher)
    : (element, scope) => matchers.some((matcher) => matcher(element, scope));

/** The positions among its siblings of the elements last asked about, so that a long list is counted once. */
function positions(fromEnd: boolean, counts: (sibling: Element, element: Element, scope: Node) => boolean) {
  let known = { version: -1, places: new WeakMap<Element, number>() };
  return (element: Element, scope: Node): number => {
    const version = styleVersion.now();
    if (known.version !== version) known = { version, places: new WeakMap() };
    if (!known.places.has(element)) {
      const siblings = (element[PARENT] ? childElementsOf(element[PARENT]) : [element]).filter((sibling) =>
        counts(sibling, element, scope),
      );
      for (const [index, sibling] of siblings.entries())
        known.places.set(sibling, fromEnd ? siblings.length - index : index + 1);
    }
    return known.places.get(element) ?? 0;
  };
}

function nthTest(name: string, argument: string): Matcher {
  const [formula = '', list] = argument.split(/\sof\s(.*)/s);
  const [isAt, filter] = [parseNth(formula), list ? compileList(parseSelectors(list)) : () => true];
  const positionOf = positions(name.includes('last'), (sibling, element, scope) =>
    name.endsWith('type') ? sibling[LOCAL_NAME] === element[LOCAL_NAME] : filter(sibling, scope),
  );
  return (element, scope) => filter(element, scope) && isAt(positionOf(element, scope));
}

function hasTest(list: Selector[][]): Matcher {
  let anchor: Element;
  const isAnchor: Matcher = (element) => element === anchor;
  const tests = list.map((tokens) => {
    const first = tokens[0]?.type ?? '';
    const looksSideways = first === 'adjacent' || first === 'sibling';
    const steps = looksSideways || first === 'child' ? tokens : [{ type: 'descendant' } as Selector, ...tokens];
    return { looksSideways, matcher: compileComplex(steps, isAnchor) };
  });
  return (element, scope) =>
    tests.some(({ looksSideways, matcher }) => {
      anchor = element;
      return (
        findFirst((looksSideways && element[PARENT]) || element, (candidate) => matcher(candidate, scope)) !== null
      );
    });
}

function pseudoTest({ name, data }: PseudoSelector): Matcher {
  if (typeof data === 'string' && /^nth-(last-)?(child|of-type)$/.test(name)) return nthTest(name, data);
  if (name === 'host' || name === 'host-context') {
    const inner = Array.isArray(data) ? compileList(data) : () => true;
    return (element, scope) => element === scope[HOST] && inner(element, scope);
  }
  if (!Array.isArray(data)) {
    const text = data === null ? `:${name}` : `:${name}(${data})`;
    matches(pageDocument.createElement('p'), text);
    return (element) => matches(element, text);
  }
  if (name === 'has') return hasTest(data);
  if (name === 'not') {
    const inner = compileList(data);
    return (element, scope) => !inner(element, scope);
  }
  if (name !== 'is' && name !== 'where') throw new Error('unknown pseudo-class');
  return anyOf(
    data.map((tokens) => {
      try {
        return compileComplex(tokens);
      } catch {
        return NEVER;
      }
    }),
  );
}

function simpleTest(token: Selector): Matcher {
  if (token.type === 'attribute') return attributeTest(token);
  if (token.type === 'pseudo') return pseudoTest(token);
  if (token.type === 'pseudo-element') return NEVER;
  if (token.type === 'universal') return () => true;
  if (token.type !== 'tag' || (token.namespace && token.namespace !== '*'))
    throw new Error('unknown combinator or namespace');
  const [{ name }, lower] = [token, token.name.toLowerCase()];
  return (element) => element[LOCAL_NAME] === name || (tagOf(element) === lower && element[OWNER][STATE].isHtml);
}

/** Inside a shadow tree the host stands above the top elements, where only `:host` matches it. */
const above = (element: Element, scope: Node) =>
  element === scope[HOST] ? null : element[PARENT] === scope && scope[HOST] ? scope[HOST] : parentElementOf(element);
const before = (element: Element) =>
  (element as unknown as { previousElementSibling: Element | null }).previousElementSibling;

const COMBINATORS: Record<string, [step: typeof above, repeats: boolean] | undefined> = {
  child: [above, false],
  descendant: [above, true],
  adjacent: [before, false],
  sibling: [before, true],
};

/** `start` is the test to the left of a leading combinator. */
export function compileComplex(tokens: Selector[], start?: Matcher): Matcher {
  let [matcher, endsInCombinator, namesHost] = [start, false, false];
  for (const token of tokens) {
    const [left, combinator] = [matcher, COMBINATORS[token.type]];
    endsInCombinator = !!combinator;
    if (combinator) {
      if (!left) throw new Error('a combinator comes first');
      const [[step, repeats], allowsHost] = [combinator, namesHost];
      namesHost = false;
      matcher = (element, scope) => {
        for (let other = step(element, scope); other; other = repeats ? step(other, scope) : null)
          if ((allowsHost || other !== scope[HOST]) && left(other, scope)) return true;
        return false;
      };
    } else {
      namesHost ||= token.type === 'pseudo' && token.name.startsWith('host');
      const test = simpleTest(token);
      matcher = left ? (element, scope) => test(element, scope) && left(element, scope) : test;
    }
  }
  if (!matcher || endsInCombinator) throw new Error('it is incomplete');
  return matcher;
}

const compileList = (list: Selector[][]): Matcher => anyOf(list.map((tokens) => compileComplex(tokens)));
