// Finds the blocks that apply to an element.
import { MatchContext } from '../read/selectors/context.js';
import type { PageElement, PageRoot } from '../read/snapshot.js';
import { flatParent, isHtml, isShadowRoot, parentElement, rootOf, tokensOf } from '../read/walk.js';
import { AncestorFilter } from './ancestor-filter.js';
import { cachedByText } from './bounded-cache.js';
import { type Applied, applied, Cascade, ORIGINS, type Origin } from './cascade.js';
import type { Style } from './computed.js';
import { matchesContainer } from './conditions.js';
import { Block } from './declarations.js';
import type { Changes } from './dependencies.js';
import { hintsOf } from './hints.js';
import { type Place, Places } from './places.js';
import type { CompiledSelector } from './rule-selector.js';
import { type Entry, RuleSet, shapesText } from './rule-set.js';
import { stripComments } from './scan.js';
import { countShared, shared } from './shared.js';
import { parseSheet, type Rule } from './sheet.js';
import { FOREIGN_SHEET, HTML_SHEET, QUIRKS_SHEET } from './user-agent.js';

/** A selector whose result may change while the attributes of the element and its ancestors do not. */
export interface Watch {
  selector: CompiledSelector;
  matched: boolean;
  /** For a rule of another tree: that tree, and the slot or host through which it reaches the element. */
  via?: { tree: PageRoot; subject: PageElement };
}

export interface Matched {
  readonly cascade: Cascade;
  readonly pseudos: ReadonlyMap<string, Cascade> | undefined;
  readonly watches: readonly Watch[];
  readonly dependsOn: Changes;
}

interface Match {
  applied: Applied;
  specificity: number;
  order: number;
  pseudo: string | undefined;
}

interface Candidate extends Match {
  selector: CompiledSelector;
  rule: Rule;
}

/** What applies in a place. */
export interface Plan {
  certain: Match[];
  /** These depend on more than the place, so each element is tested. */
  possible: Candidate[];
  /** By the results of those tests, followed by the element's hints. */
  outcomes: Map<string, Matched>;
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

const noCascade = () => new Cascade();

/** The results of a test. */
const [FAILS, APPLIES, OUTSIDE_CONTAINER] = ['0', '1', '2'];

export class RuleMatcher {
  /** The cascade of an element that nothing applies to. */
  readonly empty = shared(noCascade, noCascade);
  /** Whether a rule that shows or hides has asked for the size of a container, and that was not known. */
  needsLayout = false;
  private readonly textOnly: boolean;
  private readonly rulesOf: (tree: PageRoot) => RuleSet;
  private readonly htmlRules: RuleSet;
  private readonly foreignRules: RuleSet;
  private filter: AncestorFilter | undefined;
  private context = new MatchContext(false);
  private current: { tree: PageRoot; rules: RuleSet; places: Places } | undefined;

  constructor(quirks: boolean, textOnly: boolean, rulesOf: (tree: PageRoot) => RuleSet) {
    this.textOnly = textOnly;
    this.rulesOf = rulesOf;
    this.htmlRules = userAgentRules(quirks ? 'quirks' : 'html', textOnly);
    this.foreignRules = userAgentRules('foreign', textOnly);
  }

  /** Drops what it has worked out about the tree. Call it after a change. */
  forget(): void {
    this.context = new MatchContext(false);
    this.current = undefined;
  }

  private enter(tree: PageRoot): { rules: RuleSet; places: Places } {
    if (this.context.tree !== tree) this.context.enter(tree);
    if (this.current?.tree !== tree) {
      const rules = this.rulesOf(tree);
      const byMode = shared(rules, () => new Map<string, Places>());
      const mode = `${this.context.quirks} ${this.context.isXml}`;
      const places = byMode.get(mode) ?? new Places([this.htmlRules, this.foreignRules, rules]);
      byMode.set(mode, places);
      this.current = { tree, rules, places };
    }
    return this.current;
  }

  /** `parent` is the place of its parent element, if it has one. */
  placeOf(element: PageElement, tree: PageRoot, parent: Place | undefined): Place {
    const { places } = this.enter(tree);
    return places.placeOf(
      element,
      parent ?? (isShadowRoot(tree) ? places.inShadowRoot : places.inDocument),
      this.context,
    );
  }

  test(selector: CompiledSelector, tree: PageRoot, subject: PageElement, element: PageElement): boolean {
    const { context } = this;
    if (context.tree !== tree) context.enter(tree);
    return selector.matches(subject, context) && (!selector.inner || selector.inner(element, context));
  }

  /** Undefined if the selector is invalid, or styles something else than `via` says. */
  private candidate(
    { selector: written, rule, layer, order }: Entry,
    origin: Origin,
    via?: string,
  ): Candidate | undefined {
    const selector = written.compiled();
    if (!selector || (selector.inner ? selector.pseudo : undefined) !== via) return undefined;
    const pseudo = via ? undefined : selector.pseudo;
    if (this.textOnly && pseudo !== undefined && pseudo !== 'before' && pseudo !== 'after') return undefined;
    return { applied: rule.from(origin, layer.rank), specificity: selector.specificity, order, pseudo, selector, rule };
  }

  private plan(element: PageElement, tree: PageRoot, place: Place): Plan {
    const plan: Plan = { certain: [], possible: [], outcomes: new Map() };
    this.filter ??= new AncestorFilter();
    this.filter.moveTo(place.parent);
    const sources = [
      [isHtml(element) ? this.htmlRules : this.foreignRules, ORIGINS.userAgent],
      [this.enter(tree).rules, ORIGINS.ownTree],
    ] as const;
    for (const [{ byKey }, origin] of sources)
      for (const word of place.words)
        for (const entry of byKey.get(word) ?? []) {
          if (!this.filter.mayHave(entry.selector.ancestorHashes) || !place.mayHave(entry.selector.ownHashes)) continue;
          const candidate = this.candidate(entry, origin);
          if (!candidate?.selector.settled(element, this.context)) continue;
          const { selector, rule } = candidate;
          const isCertain = selector.dependsOn === 0 && !entry.selector.crosses && rule.setting.containers.length === 0;
          (isCertain ? plan.certain : plan.possible).push(candidate);
        }
    return plan;
  }

  private resultOf({ rule }: Candidate, isMatch: boolean, parent: Style | undefined): string {
    if (!isMatch) return FAILS;
    return rule.setting.containers.every((query) => this.isInContainer(query, rule.block, parent))
      ? APPLIES
      : OUTSIDE_CONTAINER;
  }

  match(element: PageElement, tree: PageRoot, place: Place, parent: Style | undefined): Matched {
    place.plan ??= this.plan(element, tree, place);
    const { certain, possible, outcomes } = place.plan;
    let results = '';
    for (const candidate of possible)
      results += this.resultOf(candidate, this.test(candidate.selector, tree, element, element), parent);
    const hints = hintsOf(element);
    const crosses = element.shadow || element.attribs.part || parentElement(element)?.shadow;
    let matched = crosses ? undefined : outcomes.get(results + hints);
    if (!matched) {
      const matches = [...certain, ...possible.filter((_, at) => results[at] === APPLIES)];
      const watches: Watch[] = possible.map(({ selector }, at) => ({ selector, matched: results[at] !== FAILS }));
      const hinted = this.blockFrom(hints, hintBlock);
      if (hinted) matches.push({ applied: hinted, specificity: 0, order: 0, pseudo: undefined });
      if (crosses) this.addOtherTrees(element, tree, parent, matches, watches);
      matched = this.combine(matches, watches);
      if (!crosses) outcomes.set(results + hints, matched);
      countShared();
    }
    const inline = this.blockFrom(element.attribs.style, attributeBlock);
    return inline ? { ...matched, cascade: this.withInline(matched.cascade, inline) } : matched;
  }

  /** Only the rules of an outer tree are stronger than the `style` attribute. */
  private withInline(cascade: Cascade, inline: Applied): Cascade {
    if (cascade.blocks[0]?.origin !== ORIGINS.outerTree) return cascade.with(inline);
    const blocks = [...cascade.blocks.toReversed(), inline].sort((a, b) => a.rank - b.rank);
    return blocks.reduce((weaker, block) => weaker.with(block), this.empty);
  }

  private blockFrom(css: string | undefined, blockOf: typeof hintBlock): Applied | undefined {
    const block = css ? blockOf(css) : undefined;
    return block && (block.shapesText || !this.textOnly) ? block.applied : undefined;
  }

  private combine(matches: Match[], all: Watch[]): Matched {
    let cascade = this.empty;
    let pseudos: Map<string, Cascade> | undefined;
    for (const { applied, pseudo } of matches.sort(byStrength)) {
      if (pseudo === undefined) cascade = cascade.with(applied);
      else {
        pseudos ??= new Map();
        pseudos.set(pseudo, (pseudos.get(pseudo) ?? this.empty).with(applied));
      }
    }
    const watches = all.filter(({ selector }) => selector.dependsOn !== 0);
    return {
      cascade,
      pseudos,
      watches,
      dependsOn: watches.reduce((changes, { selector }) => changes | selector.dependsOn, 0),
    };
  }

  /** Adds the rules for `:host`, `::slotted()` and `::part()`. */
  private addOtherTrees(
    element: PageElement,
    own: PageRoot,
    parent: Style | undefined,
    matches: Match[],
    watches: Watch[],
  ): void {
    const add = (tree: PageRoot, origin: Origin, subject: PageElement, via?: string) => {
      for (const entry of this.rulesOf(tree).crossing) {
        const candidate = this.candidate(entry, origin, via);
        if (!candidate) continue;
        const matched = this.test(candidate.selector, tree, subject, element);
        watches.push({ selector: candidate.selector, matched, via: { tree, subject } });
        if (this.resultOf(candidate, matched, parent) === APPLIES) matches.push(candidate);
      }
    };
    if (element.shadow) add(element.shadow, ORIGINS.innerTree, element);
    for (let child = element; parentElement(child)?.shadow; ) {
      const slot = flatParent(child);
      if (!slot) break;
      add(rootOf(slot), ORIGINS.innerTree, slot, 'slotted');
      child = slot;
    }
    if (own.host && element.attribs.part && isShadowRoot(own))
      add(rootOf(own.host), ORIGINS.outerTree, own.host, 'part');
  }

  /** Until layout has told a container's size, the viewport's stands in for it. */
  private isInContainer(prelude: string, block: Block, parent: Style | undefined): boolean {
    const [, name, query = ''] = /^(?:(?!not\s)([^\s(]+)(?:\s+|$))?(.*)$/s.exec(prelude) ?? [];
    const asksSize = /(?<!style)\(\s*(?!style|\()/.test(query);
    const container = parent?.container(
      ({ containerType, containerName }) =>
        (!asksSize || containerType.includes('size')) && (!name || tokensOf(containerName).includes(name)),
    );
    if (!container || !query) return container !== undefined;
    this.needsLayout ||= asksSize && !container.containerSize && SHOWS_OR_HIDES.test(block.text);
    return matchesContainer(query, container.containerSize ?? container.environment.viewport, (name) =>
      container.text(name),
    );
  }
}
