import { LpError, messageOf } from '@lp/base/errors';
import { compileList } from './selectors/compile.js';
import { MatchContext, type Matcher } from './selectors/context.js';
import { parseSelectors } from './selectors/syntax.js';
import type { PageElement, ParentNode } from './snapshot.js';
import { findDeep, isElement, rootOf } from './walk.js';

const MOST_COMPILED = 500;
export const LONGEST_SELECTOR = 20_000;
const compiled = new Map<string, Matcher>();

function hintFor(selector: string): string {
  if (/^\s*(?:\(?\.?\/|xpath=)/.test(selector)) return 'Use a CSS selector; XPath is not supported.';
  if (/:(?:contains|has-text|text|text-is)\(|^\s*(?:text|role)=/.test(selector))
    return 'CSS cannot match text. Find the element with findElement or tree, and use its node id.';
  if (/^\s*[>+~]/.test(selector)) return 'Start with :scope, as in ":scope > li".';
  if (/:(?:eq\(|first(?!-)|last(?!-))/.test(selector)) return 'Use :nth-child(), :first-child or :last-child.';
  if (/#-?\d/.test(selector)) return 'Write such an id as [id="1"].';
  return 'Use a selector that document.querySelector takes, such as a.next or input[name="q"].';
}

/** Throws `bad_selector` unless Chromium would take it. */
export function matcherOf(selector: string): Matcher {
  let matcher = compiled.get(selector);
  if (matcher) return matcher;
  try {
    if (selector.length > LONGEST_SELECTOR) throw new Error(`it is longer than ${LONGEST_SELECTOR} characters`);
    matcher = compileList(parseSelectors(selector));
  } catch (cause) {
    const shown = selector.length > 200 ? `${selector.slice(0, 200)}…` : selector;
    const reason = messageOf(cause)
      .replace(/^[A-Z]/, (letter) => letter.toLowerCase())
      .replace(/, found\s*$/, ' at its end')
      .slice(0, 200);
    throw new LpError(
      'bad_selector',
      `${JSON.stringify(shown)} is not a valid CSS selector: ${reason.replace(/[\s.]*$/, '')}.`,
      {
        hint: hintFor(selector),
        cause,
      },
    );
  }
  if (compiled.size >= MOST_COMPILED) compiled.clear();
  compiled.set(selector, matcher);
  return matcher;
}

/** Throws `bad_selector` unless Chromium would take it. */
export function checkSelector(selector: string): void {
  matcherOf(selector);
}

/**
 * `querySelectorAll`, followed by the matches in open shadow roots and frames. To combinators, the top of a shadow
 * root or frame is a child of its host. Many queries of a tree that does not change between them can share a context.
 */
export function queryAll(
  scope: ParentNode,
  selector: string,
  limit = Number.POSITIVE_INFINITY,
  shared?: MatchContext,
): PageElement[] {
  const matcher = matcherOf(selector);
  // What a context has worked out for one `:scope` does not hold for the next.
  const context = shared && !/:scope/i.test(selector) ? shared : new MatchContext(true);
  context.scope = isElement(scope) ? scope : undefined;
  const found: PageElement[] = [];
  let current: ParentNode | undefined;
  if (limit > 0)
    findDeep(scope, (element, tree) => {
      if (tree !== current) context.enter(rootOf(tree));
      current = tree;
      return matcher(element, context) && found.push(element) >= limit;
    });
  return found;
}

export const queryFirst = (scope: ParentNode, selector: string): PageElement | undefined =>
  queryAll(scope, selector, 1)[0];

export function matches(element: PageElement, selector: string): boolean {
  const context = new MatchContext(true);
  context.scope = element;
  context.enter(rootOf(element));
  return matcherOf(selector)(element, context);
}
