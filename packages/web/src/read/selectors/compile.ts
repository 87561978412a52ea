// Selectors as functions. Libraries for this take jQuery's extensions, know nothing of live state or shadow roots, and
// need quadratic time on long lists.
import { isTraversal, type PseudoSelector, type Selector } from 'css-what';
import { directionOf, nearest } from '../direction.js';
import type { PageElement, PageRoot } from '../snapshot.js';
import { childElements, findElement, isElement, isShadowRoot, rootOf } from '../walk.js';
import { type MatchContext, type Matcher, positionOf } from './context.js';
import { compileName } from './names.js';
import { byType, STATES, siblingElement } from './states.js';
import { checkPseudoElement, parseNth, parseSelectors } from './syntax.js';

const anyOf = (matchers: Matcher[]): Matcher =>
  matchers.length === 1
    ? (matchers[0] as Matcher)
    : (element, context) => matchers.some((test) => test(element, context));

export const compileList = (list: Selector[][]): Matcher => anyOf(list.map((tokens) => compileComplex(tokens)));

/** `:is()` and `:where()` drop the selectors that they do not understand. */
function compileForgiving(list: Selector[][]): Matcher {
  return anyOf(
    list.flatMap((tokens) => {
      try {
        return compileComplex(tokens);
      } catch {
        return [];
      }
    }),
  );
}

const isAnchor: Matcher = (element, { anchor }) => element === anchor;

function compileRelative(tokens: Selector[]): Matcher {
  const steps = isTraversal(tokens[0] as Selector) ? tokens : [{ type: 'descendant' } as Selector, ...tokens];
  const matches = compileComplex(steps, isAnchor);
  const [first, ...others] = steps.filter(isTraversal).map(({ type }): string => type);
  const goesDown = others.some((type) => type === 'child' || type === 'descendant');
  return (element, context) => {
    const test = (candidate: PageElement) => matches(candidate, context);
    if (first === 'child' && !goesDown) return childElements(element).some(test);
    if (first === 'child' || first === 'descendant') return findElement(element, test) !== undefined;
    let reach = first === 'sibling' || others.includes('sibling') ? Number.POSITIVE_INFINITY : others.length + 1;
    for (let next = siblingElement(element, 'next'); next && reach-- > 0; next = siblingElement(next, 'next'))
      if (goesDown ? findElement(next, test) : test(next)) return true;
    return false;
  };
}

function compileHas(list: Selector[][]): Matcher {
  const matches = anyOf(list.map(compileRelative));
  return (element, context) =>
    context.remember(matches, element, () => {
      const outer = context.anchor;
      context.anchor = element;
      const found = matches(element, context);
      context.anchor = outer;
      return found;
    });
}

const everyElement = () => true;

function compileNth(name: string, argument: string): Matcher {
  const [, formula = argument, filter] = name.endsWith('child') ? (/^(.*?)\sof\s(.*)$/is.exec(argument) ?? []) : [];
  const test = parseNth(formula);
  const among = filter ? compileList(parseSelectors(filter)) : undefined;
  const groupOf = name.endsWith('type') ? byType : everyElement;
  const fromEnd = name.includes('last');
  return (element, context) => {
    const position = among ? context.positionAmong(element, among) : positionOf(element, groupOf);
    return position !== undefined && test(fromEnd ? position.among.count - position.index + 1 : position.index);
  };
}

/** Whether it hosts the tree being matched or, in a query, a tree around that one. */
const isHost: Matcher = (element, { tree, pierces }) => {
  for (let root = tree; root?.host; root = pierces ? rootOf(root.host) : undefined)
    if (root.host === element) return isShadowRoot(root);
  return false;
};

function compileFunction(name: string, data: Selector[][] | string): Matcher | undefined {
  if (typeof data === 'string') {
    const argument = data.trim().toLowerCase();
    if (/^nth-(?:last-)?(?:child|of-type)$/.test(name)) return compileNth(name, data);
    if (name === 'dir') return (element) => directionOf(element) === argument;
    if (name === '-webkit-any') return compileList(parseSelectors(data));
    if (name === 'state') return (element) => element.live?.states?.includes(data.trim()) === true;
    if (name === 'active-view-transition-type') return () => false;
    if (name !== 'lang') return undefined;
    return (element) =>
      `${nearest(element, ({ attribs }) => attribs.lang !== undefined)?.attribs.lang ?? ''}-`
        .toLowerCase()
        .startsWith(`${argument}-`);
  }
  if (name === 'is' || name === 'where') return compileForgiving(data);
  if (name === 'has') return compileHas(data);
  const inner = compileList(data);
  if (name === 'not') return (element, context) => !inner(element, context);
  if (name === 'host') return (element, context) => isHost(element, context) && inner(element, context);
  if (name !== 'host-context') return undefined;
  return (element, context) => isHost(element, context) && nearest(element, (at) => inner(at, context)) !== undefined;
}

function compilePseudo({ name, data }: PseudoSelector): Matcher {
  const matcher = data !== null ? compileFunction(name, data) : name === 'host' ? isHost : STATES.get(name);
  if (!matcher) throw new Error(`:${name}${data === null ? '' : '()'} is not a CSS pseudo-class`);
  return matcher;
}

const namesHost = (token: Selector): boolean =>
  token.type === 'pseudo' &&
  (token.name.startsWith('host') ||
    (token.name !== 'not' && Array.isArray(token.data) && token.data.flat().some(namesHost)));

function compileCompound(tokens: Selector[]): Matcher {
  if (tokens.length === 0) throw new Error('a combinator needs a selector on both sides');
  const names: Matcher[] = [];
  const tests: Matcher[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.type === 'pseudo') tests.push(compilePseudo(token as PseudoSelector));
    else if (token.type === 'pseudo-element') {
      checkPseudoElement(token.name);
      tests.push(() => false);
    } else if (index > 0 && token.type !== 'attribute') throw new Error('a tag name must come first');
    else names.push(compileName(token) ?? everyElement);
  }
  tests.unshift(...names);
  // To the styles of its shadow tree, a host has no features but `:host`.
  const reachesHost = tokens.some(namesHost);
  return (element, context) => {
    if (!context.pierces && !reachesHost && element === context.tree?.host) return false;
    for (const test of tests) if (!test(element, context)) return false;
    return true;
  };
}

// How far a failure reaches, which spares the searches that cannot succeed.
const MATCHED = 0;
const FAILED_HERE = 1;
const FAILED_FOR_SIBLINGS = 2;
const FAILED_FOR_ANCESTORS = 3;
type Step = (element: PageElement, context: MatchContext) => number;

function parentOf(element: PageElement, { pierces, tree }: MatchContext): PageElement | undefined {
  const { parent } = element;
  if (!parent || (!pierces && element === tree?.host)) return undefined;
  if (isElement(parent)) return parent;
  return pierces || isShadowRoot(parent as PageRoot) ? (parent as PageRoot).host : undefined;
}

/** Tests the part of a selector to the left of a combinator, from the element to its right. */
function across(combinator: string, left: Step): Step {
  switch (combinator) {
    case 'child':
      return (element, context) => {
        const parent = parentOf(element, context);
        const result = parent ? left(parent, context) : FAILED_FOR_ANCESTORS;
        return result === FAILED_HERE ? FAILED_FOR_SIBLINGS : result;
      };
    case 'descendant':
      return (element, context) => {
        for (let at = parentOf(element, context); at; at = parentOf(at, context)) {
          const result = left(at, context);
          if (result === MATCHED || result === FAILED_FOR_ANCESTORS) return result;
        }
        return FAILED_FOR_ANCESTORS;
      };
    case 'adjacent':
      return (element, context) => {
        const previous = siblingElement(element, 'prev');
        return previous ? left(previous, context) : FAILED_FOR_SIBLINGS;
      };
    case 'sibling':
      return (element, context) => {
        // Inside `:has()` a result holds for one anchor only.
        const known = context.anchor ? undefined : context.memo<PageElement, number>(left);
        let result = FAILED_HERE;
        for (let at = siblingElement(element, 'prev'); result === FAILED_HERE; at = siblingElement(at, 'prev')) {
          if (!at) {
            result = FAILED_FOR_SIBLINGS;
            break;
          }
          result = left(at, context);
          if (result === FAILED_HERE) result = known?.get(at) ?? FAILED_HERE;
        }
        known?.set(element, result);
        return result;
      };
    default:
      throw new Error('it has a combinator that CSS does not');
  }
}

/** Compiles one selector. With `start`, the selector begins with a combinator that leads to that test. */
export function compileComplex(tokens: Selector[], start?: Matcher): Matcher {
  let step: Step | undefined;
  let from = 0;
  for (let at = 0; at <= tokens.length; at++) {
    const combinator = tokens[at];
    if (combinator && !isTraversal(combinator)) continue;
    const compound = at === 0 && start ? start : compileCompound(tokens.slice(from, at));
    if (!combinator && !step) return compound;
    const left = step;
    const here: Step = (element, context) =>
      !compound(element, context) ? FAILED_HERE : left ? left(element, context) : MATCHED;
    step = combinator ? across(combinator.type, here) : here;
    from = at + 1;
  }
  const whole = step as Step;
  return (element, context) => whole(element, context) === MATCHED;
}
