import { MatchContext } from '../selectors/context.js';
import type { PageElement, PageRoot } from '../snapshot.js';
import { documentOf, flatParent, isShadowRoot, parentElement, rootOf, tokensOf } from '../walk.js';
import { type Declaration, parseDeclarations } from './declarations.js';
import type { Counter, Entry, RuleSet } from './rule-set.js';
import { findOutside } from './scan.js';

/** The winning declarations of an element, by property. A pseudo-element's have its name in front. */
export type Winners = Map<string, { value: string; priority: number }>;

// Where a declaration comes from, weakest first. Important ones rank above these, in reverse but for `style`.
const INNER_TREE = 0;
const OWN_TREE = 1;
const STYLE_ATTRIBUTE = 2;
const OUTER_TREE = 3;
const IMPORTANT_ORIGINS = [7, 5, 6, 4];

// A priority is one number, with these places from the least significant: order, specificity, layer, origin.
const SPECIFICITY = 2 ** 20;
const LAYER = SPECIFICITY * 2 ** 18;
const LAYERS = 2 ** 10;
const ORIGIN = LAYER * LAYERS;

const LONGEST_VARIABLE = 10_000;
const DEEPEST_VARIABLE = 32;
const NO_ENTRIES: Entry[] = [];

/** Picks the winning declarations for elements that are visited from the top down. */
export class Cascade {
  private readonly ruleSets: Map<PageRoot, RuleSet>;
  private readonly context = new MatchContext(false);
  /** How many of the current element's ancestors have each word. */
  private readonly counters: Map<string, Counter>;
  private readonly classes = new Map<string, string[]>();
  private readonly inline = new Map<string, Declaration[]>();
  private readonly hasRules: boolean;
  private winners: Winners | undefined;

  constructor(ruleSets: Map<PageRoot, RuleSet>, counters: Map<string, Counter>) {
    this.counters = counters;
    this.ruleSets = ruleSets;
    this.hasRules = [...ruleSets.values()].some(({ byKey }) => byKey.size > 0);
  }

  /** The tag, id, classes and attribute names that selectors are indexed by. */
  wordsOf({ name, attribs }: PageElement): string[] {
    if (!this.hasRules) return [];
    const words = [name.toLowerCase()];
    for (const attribute in attribs) {
      words.push(attribute.toLowerCase());
      const value = attribs[attribute] as string;
      if (attribute === 'id') words.push(value.toLowerCase());
      if (attribute !== 'class') continue;
      let classes = this.classes.get(value);
      if (!classes) {
        classes = tokensOf(value.toLowerCase());
        this.classes.set(value, classes);
      }
      for (const word of classes) words.push(word);
    }
    return words;
  }

  /** Call with 1 before visiting an element's children, and with -1 after. */
  countAncestor(words: string[], change: 1 | -1): void {
    for (const word of words) {
      const counter = this.counters.get(word);
      if (counter) counter.count += change;
    }
  }

  winnersOf(element: PageElement, tree: PageRoot, words: string[]): Winners | undefined {
    this.winners = undefined;
    const byKey = this.ruleSets.get(tree)?.byKey;
    if (byKey?.size) {
      this.enter(tree);
      this.offerPossible(byKey.get('') ?? NO_ENTRIES, element);
      for (const word of words) this.offerPossible(byKey.get(word) ?? NO_ENTRIES, element);
    }
    this.offerOthers(element, tree, ({ crossing }) => crossing);
    return this.winners;
  }

  private enter(tree: PageRoot): void {
    if (this.context.tree === tree) return;
    this.context.tree = tree;
    this.context.quirks = documentOf(tree).mode === 'quirks';
  }

  private offerPossible(entries: Entry[], element: PageElement): void {
    for (const entry of entries) if (entry.ancestors?.count !== 0) this.offerRule(entry, element, OWN_TREE);
  }

  /** Offers what does not come from the rules of the element's own tree. */
  private offerOthers(element: PageElement, tree: PageRoot, pick: (rules: RuleSet) => Entry[]): void {
    const from = (other: PageRoot, origin: number, subject: PageElement, via?: 'slotted' | 'part') => {
      const rules = this.ruleSets.get(other);
      this.enter(other);
      for (const entry of rules ? pick(rules) : NO_ENTRIES) this.offerRule(entry, subject, origin, via, element);
    };
    const { style, part } = element.attribs;
    if (element.shadow) from(element.shadow, INNER_TREE, element);
    for (let child = element; parentElement(child)?.shadow; ) {
      const slot = flatParent(child);
      if (!slot) break;
      from(rootOf(slot), INNER_TREE, slot, 'slotted');
      child = slot;
    }
    if (part && tree.host && isShadowRoot(tree)) from(rootOf(tree.host), OUTER_TREE, tree.host, 'part');
    if (!style) return;
    if (!this.inline.has(style)) this.inline.set(style, parseDeclarations(style));
    this.offer(this.inline.get(style) ?? [], '', STYLE_ATTRIBUTE, 0, 0);
  }

  /** With `via`, the selector is tested on a slot or host, and its brackets on `target`. */
  private offerRule(entry: Entry, subject: PageElement, origin: number, via?: string, target = subject): void {
    const selector = entry.selector.compiled();
    if (!selector) return;
    const { pseudo, inner } = selector;
    const isGenerated = pseudo === 'before' || pseudo === 'after';
    if (via ? pseudo !== via : pseudo !== undefined && !isGenerated) return;
    if (!selector.matches(subject, this.context) || (inner && !inner(target, this.context))) return;
    const standing = selector.specificity * SPECIFICITY + Math.min(entry.order, SPECIFICITY - 1);
    this.offer(
      entry.declarations,
      isGenerated ? `${pseudo} ` : '',
      origin,
      Math.min(entry.layer.rank, LAYERS - 1),
      standing,
    );
  }

  private offer(declarations: Declaration[], prefix: string, origin: number, layer: number, standing: number): void {
    for (const { property, value, important } of declarations) {
      const priority = important
        ? (IMPORTANT_ORIGINS[origin] as number) * ORIGIN + (LAYERS - 1 - layer) * LAYER + standing
        : origin * ORIGIN + layer * LAYER + standing;
      const name = prefix + property;
      this.winners ??= new Map();
      if (priority >= (this.winners.get(name)?.priority ?? 0)) this.winners.set(name, { value, priority });
    }
  }

  /** What an element itself declares for a custom property. These are looked up only when a `var()` asks. */
  private declared(element: PageElement, name: string): Winners | undefined {
    return this.context.remember(name, element, () => {
      const tree = rootOf(element);
      const pick = (rules: RuleSet | undefined) => rules?.byVariable.get(name) ?? NO_ENTRIES;
      this.winners = undefined;
      this.enter(tree);
      for (const entry of pick(this.ruleSets.get(tree))) this.offerRule(entry, element, OWN_TREE);
      this.offerOthers(element, tree, pick);
      return this.winners;
    });
  }

  private variable(element: PageElement, prefix: string, name: string, depth: number): string | undefined {
    const results = this.context.memo<PageElement, string | undefined>(`value of ${prefix}${name}`);
    if (results.has(element)) return results.get(element);
    // A variable that needs itself finds this and is invalid.
    results.set(element, undefined);
    for (let at: PageElement | undefined = element; at && (at === element || !at.frame); at = flatParent(at)) {
      const winners = this.declared(at, name);
      const value = ((at === element && winners?.get(prefix + name)) || winners?.get(name))?.value;
      if (value === undefined || value === 'inherit' || value === 'unset') continue;
      if (value !== 'initial')
        results.set(element, this.substitute(value, at, at === element ? prefix : '', depth + 1));
      break;
    }
    return results.get(element);
  }

  /** Replaces each `var()`. Undefined if one has no value. */
  substitute(value: string, element: PageElement, prefix: string, depth = 0): string | undefined {
    let done = '';
    let rest = value;
    for (let start = rest.search(/var\(/i); start >= 0; start = rest.search(/var\(/i)) {
      if (depth > DEEPEST_VARIABLE || done.length > LONGEST_VARIABLE) return undefined;
      const end = findOutside(rest, ')', start + 4);
      const inside = rest.slice(start + 4, end);
      const comma = findOutside(inside, ',');
      const replacement =
        this.variable(element, prefix, inside.slice(0, comma).trim(), depth) ??
        (comma < inside.length ? this.substitute(inside.slice(comma + 1), element, prefix, depth + 1) : undefined);
      if (replacement === undefined) return undefined;
      done += rest.slice(0, start) + replacement;
      rest = rest.slice(end + 1);
    }
    return done + rest;
  }
}
