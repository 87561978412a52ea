import { isTraversal, type Selector, stringify } from 'css-what';
import { compileComplex } from '../read/selectors/compile.js';
import type { Matcher } from '../read/selectors/context.js';
import { checkPseudoElement, parseSelectors } from '../read/selectors/syntax.js';
import { type Changes, changesThatAffect } from './dependencies.js';
import { splitOutside } from './scan.js';
import { type Keys, keysOf } from './selector-keys.js';

export interface CompiledSelector {
  /** The part that has the same result for all the elements in one place. */
  settled: Matcher;
  /** The rest. For `::slotted()` and `::part()`, this tests the slot or the host. */
  matches: Matcher;
  specificity: number;
  /** The pseudo-element that it styles. */
  pseudo?: string;
  /** The test in the brackets of `::slotted()` or `::part()`. */
  inner?: Matcher;
  /** What can alter the result, other than the attributes of the element and its ancestors. */
  dependsOn: Changes;
}

/** One selector of a rule. It is compiled only once an element has the words that it asks for. */
export interface RuleSelector extends Keys {
  text: string;
  /** Whether it may style an element of another tree than its own. */
  crosses: boolean;
  /** Undefined if any selector of the rule is invalid, which voids them all. */
  compiled(): CompiledSelector | undefined;
}

const ID = 1 << 12;
const CLASS = 1 << 6;
const CROSSES = /:host|::slotted|::part/i;
const UNIVERSAL = { type: 'universal', namespace: null } as Selector;
const always: Matcher = () => true;
const STATE_AFTER_PSEUDO = /^(?:hover|active|focus|focus-visible|focus-within)$/;

export function specificityOf(tokens: Selector[]): number {
  const highest = (list: Selector[][]) => list.reduce((most, each) => Math.max(most, specificityOf(each)), 0);
  let sum = 0;
  for (const token of tokens) {
    if (token.type === 'attribute') sum += token.name === 'id' && token.ignoreCase === 'quirks' ? ID : CLASS;
    else if (token.type === 'tag' || token.type === 'pseudo-element') sum += 1;
    else if (token.type === 'pseudo' && token.name !== 'where') {
      if (!/^(?:is|not|has)$/.test(token.name)) sum += CLASS;
      const filter = typeof token.data === 'string' ? /\sof\s(.*)/s.exec(token.data)?.[1] : undefined;
      sum += highest(filter ? parseSelectors(filter) : Array.isArray(token.data) ? token.data : []);
    }
  }
  return Math.min(sum, 64 * ID - 1);
}

/** What selects the element, and the pseudo-element with what follows it. */
function splitAtPseudoElement(tokens: Selector[]): [Selector[], Selector[]] {
  const at = tokens.findIndex(({ type }) => type === 'pseudo-element');
  if (at < 0) return [tokens, []];
  const origin = tokens.slice(0, at);
  const last = origin.at(-1);
  return [!last || isTraversal(last) ? [...origin, UNIVERSAL] : origin, tokens.slice(at)];
}

function compile(tokens: Selector[]): Omit<CompiledSelector, 'dependsOn' | 'settled'> {
  const specificity = specificityOf(tokens);
  const [origin, [pseudo, ...rest]] = splitAtPseudoElement(tokens);
  const matches = compileComplex(origin);
  if (pseudo?.type !== 'pseudo-element') return { matches, specificity };
  checkPseudoElement(pseudo.name);
  // What follows a pseudo-element is a state or a further pseudo-element, neither of which shows text at rest.
  if (rest.some((token) => token.type !== 'pseudo' || STATE_AFTER_PSEUDO.test(token.name)))
    return { matches: () => false, specificity };
  if (pseudo.name === 'slotted') {
    const [inner = []] = parseSelectors(pseudo.data ?? '');
    return {
      matches,
      specificity: specificity + specificityOf(inner),
      pseudo: 'slotted',
      inner: compileComplex(inner),
    };
  }
  if (pseudo.name !== 'part') return { matches, specificity, pseudo: pseudo.name };
  const [parts = []] = parseSelectors((pseudo.data ?? '').replace(/\s*(\S+)\s*/g, '[part~="$1"]'));
  return { matches, specificity, pseudo: 'part', inner: compileComplex([...parts, ...rest]) };
}

const isTagName = (selector: string) => /^[a-z][a-z\d-]*$/.test(selector);

const isSiblingStep = ({ type }: Selector) => type === 'adjacent' || type === 'sibling';
const isChangeable = (token: Selector) => token.type === 'pseudo' && changesThatAffect(stringify([[token]])) !== 0;

/** Parts a selector into what a place settles and what is left to test of each element, which is then often little. */
function divide(tokens: Selector[], whole: Matcher): Pick<CompiledSelector, 'settled' | 'matches'> {
  const [own] = splitAtPseudoElement(tokens);
  const tail = own.slice(own.findLastIndex(isSiblingStep) + 1);
  const settled = compileComplex(
    tail.flatMap((token, at) => {
      if (!isChangeable(token)) return token;
      return at === 0 || isTraversal(tail[at - 1] as Selector) ? UNIVERSAL : [];
    }),
  );
  const subject = own.findLastIndex(isTraversal) + 1;
  const isOnSubject = tail.length === own.length && !own.slice(0, subject).some(isChangeable);
  const rest = own.filter(isChangeable);
  return {
    settled,
    matches: isOnSubject && rest.length > 0 && own.length === tokens.length ? compileComplex(rest) : whole,
  };
}

function compileText(selector: string): CompiledSelector {
  if (isTagName(selector))
    return {
      settled: ({ name }) => name === selector,
      matches: always,
      specificity: 1,
      pseudo: undefined,
      inner: undefined,
      dependsOn: 0,
    };
  const [tokens = []] = parseSelectors(selector);
  const { matches: whole, specificity, pseudo, inner } = compile(tokens);
  const dependsOn = changesThatAffect(selector);
  const { settled, matches } = CROSSES.test(selector)
    ? { settled: always, matches: whole }
    : dependsOn === 0
      ? { settled: whole, matches: always }
      : divide(tokens, whole);
  return { settled, matches, specificity, pseudo, inner, dependsOn };
}

export function ruleSelectors(list: string): RuleSelector[] {
  const selectors = splitOutside(list, ',');
  let all: CompiledSelector[] | undefined;
  const compileAll = () => {
    try {
      return selectors.map(compileText);
    } catch {
      return [];
    }
  };
  return selectors.map((selector, index) => {
    const { keys, ownHashes, ancestorHashes } = keysOf(selector);
    return {
      text: selector,
      keys,
      ownHashes,
      ancestorHashes,
      crosses: CROSSES.test(selector),
      compiled() {
        all ??= compileAll();
        return all[index];
      },
    };
  });
}
