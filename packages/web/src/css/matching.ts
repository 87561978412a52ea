// Finds the blocks that apply to an element.
import { MatchContext } from '../read/selectors/context.js';
import type { PageElement, PageRoot } from '../read/snapshot.js';
import { flatParent, isHtml, isShadowRoot, parentElement, rootOf, tokensOf } from '../read/walk.js';
import type { AncestorFilter } from './ancestor-filter.js';
import { cachedByText } from './bounded-cache.js';
import { type Applied, applied, Cascade, ORIGINS, type Origin } from './cascade.js';
import type { Environment, Style } from './computed.js';
import { matchesContainer } from './conditions.js';
import { Block } from './declarations.js';
import type { Changes } from './dependencies.js';
import { hintsOf } from './hints.js';
import type { CompiledSelector } from './rule-selector.js';
import { type Entry, RuleSet, shapesText } from './rule-set.js';
import { stripComments } from './scan.js';
import { parseSheet } from './sheet.js';
import { FOREIGN_SHEET, HTML_SHEET, QUIRKS_SHEET } from './user-agent.js';
import type { Word } from './words.js';

/** A selector whose result may change while the attributes of the element and its ancestors do not. */
export interface Watch {
  selector: CompiledSelector;
  /** The tree of its rule. */
  tree: PageRoot;
  /** The element, or the slot or host that it is reached through. */
  subject: PageElement;
  matched: boolean;
}

export interface Matched {
  cascade: Cascade;
  pseudos: Map<string, Cascade> | undefined;
  watches: Watch[] | undefined;
  dependsOn: Changes;
}

interface Match {
  applied: Applied;
  specificity: number;
  order: number;
  pseudo: string | undefined;
}

const CACHED_CHARACTERS = 1_000_000;
const SHOWS_OR_HIDES = /(?<![\w-])(?:display|visibility|content)\s*:/i;
const NO_VIEWPORT = { width: 0, height: 0 };

const blockFrom = (origin: Origin) =>
  cachedByText(CACHED_CHARACTERS, (css) => ({
    applied: applied(new Block(stripComments(css)), origin),
    shapesText: shapesText(stripComments(css)),
  }));
const [hintBlock, attributeBlock] = [blockFrom(ORIGINS.hint), blockFrom(ORIGINS.attribute)];

const userAgentSets = new Map<string, RuleSet>();

function userAgentRules(mode: 'html' | 'quirks' | 'foreign', textOnly: boolean): RuleSet {
  const texts = { html: [HTML_SHEET], quirks: [HTML_SHEET, QUIRKS_SHEET], foreign: [FOREIGN_SHEET] }[mode];
  const rules =
    userAgentSets.get(mode + textOnly) ??
    new RuleSet(
      texts.map((text) => ({ sheet: parseSheet(text), imported: [] })),
      NO_VIEWPORT,
      textOnly,
    );
  userAgentSets.set(mode + textOnly, rules);
  return rules;
}

const byStrength = (a: Match, b: Match) =>
  a.applied.rank - b.applied.rank || a.specificity - b.specificity || a.order - b.order;

export class RuleMatcher {
  /** The cascade of an element that nothing applies to. */
  readonly empty = new Cascade();
  /** Whether a rule that shows or hides has asked for the size of a container, and that was not known. */
  needsLayout = false;
  private readonly environment: Environment;
  private readonly textOnly: boolean;
  private readonly filter: AncestorFilter;
  private readonly rulesOf: (tree: PageRoot) => RuleSet;
  private readonly htmlRules: RuleSet;
  private foreignRules: RuleSet | undefined;
  private context = new MatchContext(false);
  // The element that is being matched, and what has been found for it.
  private element!: PageElement;
  private parentStyle: Style | undefined;
  private matches: Match[] = [];
  private watches: Watch[] | undefined;

  constructor(
    environment: Environment,
    textOnly: boolean,
    filter: AncestorFilter,
    rulesOf: (tree: PageRoot) => RuleSet,
  ) {
    this.environment = environment;
    this.textOnly = textOnly;
    this.filter = filter;
    this.rulesOf = rulesOf;
    this.htmlRules = userAgentRules(environment.quirks ? 'quirks' : 'html', textOnly);
  }

  /** Drops what it has worked out about the tree. Call it after a change. */
  forget(): void {
    this.context = new MatchContext(false);
  }

  test(selector: CompiledSelector, tree: PageRoot, subject: PageElement, element: PageElement): boolean {
    const { context } = this;
    if (context.tree !== tree) context.enter(tree);
    return selector.matches(subject, context) && (!selector.inner || selector.inner(element, context));
  }

  /** The ancestor filter must be at the element's parent. */
  match(element: PageElement, tree: PageRoot, words: readonly Word[], parentStyle: Style | undefined): Matched {
    this.element = element;
    this.parentStyle = parentStyle;
    this.matches = [];
    this.watches = undefined;
    if (!isHtml(element)) this.foreignRules ??= userAgentRules('foreign', this.textOnly);
    const [builtIn, authored] = [(!isHtml(element) && this.foreignRules) || this.htmlRules, this.rulesOf(tree)];
    for (const word of words) {
      word.lookUp(builtIn, authored);
      if (word.builtIn) this.offerAll(word.builtIn, ORIGINS.userAgent, tree);
      if (word.authored) this.offerAll(word.authored, ORIGINS.ownTree, tree);
    }
    this.offerOtherTrees(tree);
    this.offerAttribute(hintsOf(element), hintBlock);
    this.offerAttribute(element.attribs.style, attributeBlock);
    return this.result();
  }

  private result(): Matched {
    const { matches, watches } = this;
    let [cascade, dependsOn] = [this.empty, 0];
    let pseudos: Map<string, Cascade> | undefined;
    if (matches.length > 1) matches.sort(byStrength);
    for (const { applied, pseudo } of matches) {
      if (pseudo === undefined) cascade = cascade.with(applied);
      else {
        pseudos ??= new Map();
        pseudos.set(pseudo, (pseudos.get(pseudo) ?? this.empty).with(applied));
      }
    }
    if (watches) for (const { selector } of watches) dependsOn |= selector.dependsOn;
    return { cascade, pseudos, watches, dependsOn };
  }

  private offerAttribute(css: string | undefined, blockOf: typeof hintBlock): void {
    const block = css ? blockOf(css) : undefined;
    if (block && (block.shapesText || !this.textOnly))
      this.matches.push({ applied: block.applied, specificity: 0, order: 0, pseudo: undefined });
  }

  private offerAll(entries: readonly Entry[], origin: Origin, tree: PageRoot): void {
    for (const entry of entries)
      if (this.filter.mayHave(entry.selector.ancestorHashes)) this.offer(entry, origin, tree, this.element);
  }

  /** Offers the rules for `:host`, `::slotted()` and `::part()`. */
  private offerOtherTrees(tree: PageRoot): void {
    const { element } = this;
    if (element.shadow) this.offerCrossing(element.shadow, ORIGINS.innerTree, element);
    for (let child = element; parentElement(child)?.shadow; ) {
      const slot = flatParent(child);
      if (!slot) break;
      this.offerCrossing(rootOf(slot), ORIGINS.innerTree, slot, 'slotted');
      child = slot;
    }
    if (tree.host && element.attribs.part && isShadowRoot(tree))
      this.offerCrossing(rootOf(tree.host), ORIGINS.outerTree, tree.host, 'part');
  }

  private offerCrossing(tree: PageRoot, origin: Origin, subject: PageElement, via?: string): void {
    for (const entry of this.rulesOf(tree).crossing) this.offer(entry, origin, tree, subject, via);
  }

  private offer(
    { selector: written, rule, layer, order }: Entry,
    origin: Origin,
    tree: PageRoot,
    subject: PageElement,
    via?: string,
  ): void {
    const selector = written.compiled();
    if (!selector || (selector.inner ? selector.pseudo : undefined) !== via) return;
    const pseudo = via ? undefined : selector.pseudo;
    if (this.textOnly && pseudo !== undefined && pseudo !== 'before' && pseudo !== 'after') return;
    const matched = this.test(selector, tree, subject, this.element);
    if (selector.dependsOn !== 0 && !this.textOnly) {
      this.watches ??= [];
      this.watches.push({ selector, tree, subject, matched });
    }
    if (
      matched &&
      (rule.setting.containers.length === 0 ||
        rule.setting.containers.every((query) => this.isInContainer(query, rule.block)))
    )
      this.matches.push({ applied: rule.from(origin, layer.rank), specificity: selector.specificity, order, pseudo });
  }

  /** Until layout has told a container's size, the viewport's stands in for it. */
  private isInContainer(prelude: string, block: Block): boolean {
    const [, name, query = ''] = /^(?:(?!not\s)([^\s(]+)(?:\s+|$))?(.*)$/s.exec(prelude) ?? [];
    const asksSize = /(?<!style)\(\s*(?!style|\()/.test(query);
    const container = this.parentStyle?.container(
      ({ containerType, containerName }) =>
        (!asksSize || containerType.includes('size')) && (!name || tokensOf(containerName).includes(name)),
    );
    if (!container || !query) return container !== undefined;
    this.needsLayout ||= asksSize && !container.containerSize && SHOWS_OR_HIDES.test(block.text);
    return matchesContainer(query, container.containerSize ?? this.environment.viewport, (name) =>
      container.text(name),
    );
  }
}
