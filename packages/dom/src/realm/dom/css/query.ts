// `querySelector` and its kind. The commonest selectors need no parser.
import { hasToken, lazy } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { elementById } from '../nodes/ids.js';
import type { Node } from '../nodes/node.js';
import { attr, findAll, findFirst } from '../nodes/walk.js';
import { ELEMENT, LOCAL_NAME, OWNER, QUIRKS, TYPE } from '../slots.js';

/** `scope` is what `:scope` means. */
export type Matcher = (element: Element, scope: Node) => boolean;

const MOST_CACHED = 2000;
const compiler = lazy(() => require('./selectors.js') as typeof import('./selectors.js'));
const cache = new Map<string, Matcher>();

function matcherFor(selector: string, scope: Node): Matcher {
  if (/^[a-z][a-z\d-]*$/.test(selector)) return (element) => element[LOCAL_NAME] === selector;
  if (/^\.[a-z_][\w-]*$/i.test(selector) && !scope[OWNER][QUIRKS]) {
    const name = selector.slice(1);
    return (element) => hasToken(attr(element, 'class'), name);
  }
  let matcher = cache.get(selector);
  if (!matcher) {
    if (cache.size >= MOST_CACHED) cache.clear();
    matcher = compiler().compileSelector(selector);
    cache.set(selector, matcher);
  }
  return matcher;
}

export const matches = (element: Element, selector: string, scope: Node): boolean =>
  matcherFor(`${selector}`, scope)(element, scope);

export function queryFirst(scope: Node, selector: string): Element | null {
  if (/^#[a-z_][\w-]*$/i.test(selector) && scope[TYPE] !== ELEMENT) {
    const found = elementById(scope, `${selector}`.slice(1));
    if (found || !scope[OWNER][QUIRKS]) return found;
  }
  const matcher = matcherFor(`${selector}`, scope);
  return findFirst(scope, (element) => matcher(element, scope));
}

export function queryAll(scope: Node, selector: string): Element[] {
  const matcher = matcherFor(`${selector}`, scope);
  return findAll(scope, (element) => matcher(element, scope));
}
