import type { PageElement, PageRoot } from '../read/snapshot.js';
import { flatParent, parentElement, rootOf } from '../read/walk.js';
import { type Ancestor, AncestorFilter } from './ancestor-filter.js';
import { cachedByText } from './bounded-cache.js';
import { applied, ORIGINS } from './cascade.js';
import { type Environment, type FontUnits, Style } from './computed.js';
import { Block } from './declarations.js';
import { type Matched, RuleMatcher } from './matching.js';
import { type RuleSet, ruleSetOf } from './rule-set.js';
import { type SheetAt, sourcesOf } from './sources.js';
import type { ComputedStyle, PseudoElement, StyleSource } from './style.js';
import type { Viewport } from './values/numbers.js';
import { Vocabulary, type Word } from './words.js';

export interface StyleOptions {
  viewport: Viewport;
  sheetAt: SheetAt;
  fontUnits?: FontUnits;
  /** Makes it quicker, and right only for the properties that decide what text is shown. */
  textOnly?: boolean;
}

/** An element whose style has been worked out. Its ancestors' have been too. */
export interface Styled extends Ancestor {
  readonly element: PageElement;
  readonly tree: PageRoot;
  readonly parent: Styled | undefined;
  words: readonly Word[];
  matched: Matched;
  style: Style;
}

const anonymousBlock = cachedByText(10_000, (display) => applied(new Block(`display:${display}`), ORIGINS.userAgent));

/** The styles of a document that does not change, worked out on demand. A frame's document has its own. */
export class Styles implements StyleSource<PageElement> {
  protected readonly document: PageRoot;
  protected readonly environment: Environment;
  protected readonly filter = new AncestorFilter();
  protected readonly vocabulary = new Vocabulary();
  protected readonly matcher: RuleMatcher;
  protected readonly ruleSets = new Map<PageRoot, RuleSet>();
  protected readonly styled = new Map<PageElement, Styled>();
  private readonly options: StyleOptions;

  constructor(document: PageRoot, options: StyleOptions) {
    const { viewport, fontUnits, textOnly = false } = options;
    this.document = document;
    this.options = options;
    this.environment = { viewport, fontUnits, quirks: document.mode === 'quirks', registrations: new Map() };
    this.matcher = new RuleMatcher(this.environment, textOnly, this.filter, (tree) => this.rulesOf(tree));
  }

  get needsLayout(): boolean {
    return this.matcher.needsLayout;
  }

  rulesOf(tree: PageRoot): RuleSet {
    let rules = this.ruleSets.get(tree);
    if (!rules) {
      const [{ sheetAt, textOnly = false }, { viewport }] = [this.options, this.environment];
      rules = ruleSetOf(sourcesOf(tree, viewport, sheetAt), viewport, textOnly);
      this.ruleSets.set(tree, rules);
      if (tree === this.document) this.environment.registrations = rules.registrations;
    }
    return rules;
  }

  /** The element that it inherits from. A host's child that no slot takes is not shown, and inherits from the host. */
  protected parentOf(element: PageElement): PageElement | undefined {
    return element.parent === this.document ? undefined : (flatParent(element) ?? parentElement(element));
  }

  /** Works out an element's style, given its parent's, and does not keep it. */
  compute(element: PageElement, parent: Styled | undefined): Styled {
    const tree = parent && element.parent === parent.element ? parent.tree : rootOf(element);
    const words = this.vocabulary.wordsOf(element);
    this.filter.moveTo(parent);
    const matched = this.matcher.match(element, tree, words, parent?.style);
    const style = this.styleFrom(matched, element, parent);
    return { element, tree, parent, depth: parent ? parent.depth + 1 : 0, words, matched, style };
  }

  protected styleFrom({ cascade }: Matched, _element: PageElement, parent: Styled | undefined): Style {
    return parent ? parent.style.child(cascade) : new Style(cascade, undefined, this.environment);
  }

  protected keep(styled: Styled): void {
    this.styled.set(styled.element, styled);
  }

  styledOf(element: PageElement): Styled {
    let known = this.styled.get(element);
    if (known) return known;
    const missing: PageElement[] = [];
    for (let at: PageElement | undefined = element; at && !known; known = at && this.styled.get(at)) {
      missing.push(at);
      at = this.parentOf(at);
    }
    for (const at of missing.reverse()) {
      known = this.compute(at, known);
      this.keep(known);
    }
    return known as Styled;
  }

  styleOf(element: PageElement): Style {
    return this.styledOf(element).style;
  }

  /** The style that a pseudo-element would have, whether or not it exists. */
  styleOfAnyPseudo(element: PageElement, pseudo: string): Style {
    const { style, matched } = this.styledOf(element);
    return style.child(matched.pseudos?.get(pseudo) ?? this.matcher.empty);
  }

  pseudoStyleOf(element: PageElement, pseudo: PseudoElement): Style | undefined {
    return pseudo === 'marker' ? this.styleOfAnyPseudo(element, pseudo) : pseudoStyleIn(this.styledOf(element), pseudo);
  }

  anonymousStyle(parent: ComputedStyle, display: string): Style {
    return (parent as Style).child(this.matcher.empty.with(anonymousBlock(display)));
  }
}

/** Undefined if no rule styles it, or for a `::before` or `::after` without content. */
export function pseudoStyleIn({ style, matched }: Styled, pseudo: string): Style | undefined {
  const cascade = matched.pseudos?.get(pseudo);
  const own = cascade && style.child(cascade);
  const needsContent = pseudo === 'before' || pseudo === 'after';
  return needsContent && typeof own?.content !== 'object' ? undefined : own;
}
