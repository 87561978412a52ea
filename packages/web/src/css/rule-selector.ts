import type { Selector } from 'css-what';
import { compileComplex } from '../read/selectors/compile.js';
import type { Matcher } from '../read/selectors/context.js';
import { checkPseudoElement, parseSelectors } from '../read/selectors/syntax.js';
import { hashOf } from './ancestor-filter.js';
import { type Changes, changesThatAffect } from './dependencies.js';
import { findOutside, splitOutside, unescapeCss } from './scan.js';

export interface CompiledSelector {
  /** For `::slotted()` and `::part()`, this tests the slot or the host. */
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
export interface RuleSelector {
  text: string;
  /** Ids, classes, tags or attribute names, in lower case, of which the element must have one. Empty text stands for any. */
  keys: string[];
  /** The hashes of such words that its ancestors must have. */
  ancestorHashes: number[];
  /** Whether it may style an element of another tree than its own. */
  crosses: boolean;
  /** Undefined if any selector of the rule is invalid, which voids them all. */
  compiled(): CompiledSelector | undefined;
}

const ID = 1 << 12;
const CLASS = 1 << 6;
const NAME = String.raw`((?:[\w\u0080-\uffff-]|\\[\da-f]{1,6} ?|\\.)+)`;
const KEY_PATTERNS = [`#${NAME}`, `\\.${NAME}`, `^${NAME}(?![^#.:[])`, `\\[${NAME}\\]`].map(
  (source) => new RegExp(`(?<!\\\\)${source}`, 'i'),
);
const DEEPEST_KEY = 8;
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

function compile(tokens: Selector[]): Omit<CompiledSelector, 'dependsOn'> {
  const specificity = specificityOf(tokens);
  const at = tokens.findIndex(({ type }) => type === 'pseudo-element');
  const pseudo = tokens[at];
  if (pseudo?.type !== 'pseudo-element') return { matches: compileComplex(tokens), specificity };
  checkPseudoElement(pseudo.name);
  const origin = tokens.slice(0, at);
  const last = origin.at(-1);
  if (!last || !('name' in last || last.type === 'universal'))
    origin.push({ type: 'universal', namespace: null } as Selector);
  const matches = compileComplex(origin);
  const rest = tokens.slice(at + 1);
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

type Keys = Pick<RuleSelector, 'keys' | 'ancestorHashes'>;

/** What the alternatives in an `:is()` ask for. Nesting writes its outer selector so. */
function keysOfAlternatives(list: string, depth: number): Keys {
  const alternatives = splitOutside(list, ',').map((selector) => keysOf(selector, depth + 1));
  const keys = [...new Set(alternatives.flatMap(({ keys }) => keys))];
  const [first, ...others] = alternatives.map(({ ancestorHashes }) => ancestorHashes);
  return {
    keys: keys.includes('') ? [''] : keys,
    ancestorHashes: first?.filter((hash) => others.every((hashes) => hashes.includes(hash))) ?? [],
  };
}

function keysOfCompound(compound: string, depth: number): Keys {
  // Only what stands outside brackets is required of the element itself.
  let bare = '';
  const found: Keys = { keys: [''], ancestorHashes: [] };
  for (let from = 0; from < compound.length; ) {
    const open = findOutside(compound, '([', from);
    const name =
      compound[open] === '[' ? /^\[\s*([\w-]+)\s*(?:[\]=]|[~|^$*]=)/.exec(compound.slice(open))?.[1] : undefined;
    bare += compound.slice(from, open) + (name ? `[${name}]` : open < compound.length ? '[]' : '');
    const close = findOutside(compound, ')]', open + 1);
    if (compound[open] === '(' && depth < DEEPEST_KEY && /:(?:is|where)$/i.test(compound.slice(from, open))) {
      const inner = keysOfAlternatives(compound.slice(open + 1, close), depth);
      if (found.keys[0] === '') found.keys = inner.keys;
      found.ancestorHashes.push(...inner.ancestorHashes);
    }
    from = close + 1;
  }
  for (const pattern of KEY_PATTERNS) {
    const name = pattern.exec(bare)?.[1];
    if (name) return { ...found, keys: [(name.includes('\\') ? unescapeCss(name) : name).toLowerCase()] };
  }
  return /:root(?![\w-])/i.test(bare) ? { ...found, keys: ['html', 'svg'] } : found;
}

function keysOf(selector: string, depth = 0): Keys {
  if (/^[.#]?[a-z][\w-]*$/i.test(selector))
    return { keys: [selector.replace(/^[.#]/, '').toLowerCase()], ancestorHashes: [] };
  // Six digits need no space to end an escape, so every space that is left is a combinator.
  const text = selector.replace(/\\(?:([\da-f]{1,6})\s?|.)/gi, (all, hex) => (hex ? `\\${hex.padStart(6, '0')}` : all));
  const ancestorHashes: number[] = [];
  for (let from = 0; ; ) {
    const end = findOutside(text, ' \t\n\f\r>+~', from);
    const compound = keysOfCompound(text.slice(from, end), depth);
    const [key, other] = compound.keys;
    ancestorHashes.push(...compound.ancestorHashes);
    if (end >= text.length) return { keys: compound.keys, ancestorHashes };
    const combinator = /^[\s>+~]+/.exec(text.slice(end))?.[0] ?? ' ';
    if (key && !other && !/[+~]/.test(combinator)) ancestorHashes.push(hashOf(key));
    from = end + combinator.length;
  }
}

const isTagName = (selector: string) => /^[a-z][a-z\d-]*$/.test(selector);

function compileText(selector: string): CompiledSelector {
  if (isTagName(selector))
    return {
      matches: ({ name }) => name === selector,
      specificity: 1,
      pseudo: undefined,
      inner: undefined,
      dependsOn: 0,
    };
  const [tokens = []] = parseSelectors(selector);
  const { matches, specificity, pseudo, inner } = compile(tokens);
  return { matches, specificity, pseudo, inner, dependsOn: changesThatAffect(selector) };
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
    const { keys, ancestorHashes } = keysOf(selector);
    return {
      text: selector,
      keys,
      ancestorHashes,
      crosses: /:host|::slotted|::part/i.test(selector),
      compiled() {
        all ??= compileAll();
        return all[index];
      },
    };
  });
}
