import type { PageElement, PageRoot } from '../read/snapshot.js';
import { flatParent, parentElement, rootOf } from '../read/walk.js';
import { cachedByText } from './bounded-cache.js';
import { applied, type Cascade, ORIGINS } from './cascade.js';
import { type FontUnits, Style } from './computed.js';
import { Block } from './declarations.js';
import { type Matched, RuleMatcher } from './matching.js';
import type { Place } from './places.js';
import { type RuleSet, ruleSetOf } from './rule-set.js';
import { countShared, shared } from './shared.js';
import { type SheetAt, sourcesOf } from './sources.js';
import type { ComputedStyle, PseudoElement, StyleSource } from './style.js';
import type { Viewport } from './values/numbers.js';

export interface StyleOptions {
  viewport: Viewport;
  sheetAt: SheetAt;
  fontUnits?: FontUnits;
  /** Makes it quicker, and right only for the properties that decide what text is shown. */
  textOnly?: boolean;
}

/** An element whose style has been worked out. Its ancestors' have been too. */
export interface Styled {
  readonly element: PageElement;
  readonly tree: PageRoot;
  readonly parent: Styled | undefined;
  readonly depth: number;
  place: Place;
  matched: Matched;
  style: Style;
}

const noRootStyles = () => new Map<string, WeakMap<Cascade, Style>>();

const anonymousBlock = cachedByText(10_000, (display) => applied(new Block(`display:${display}`), ORIGINS.userAgent));

/** The styles of a document that does not change, worked out on demand. A frame's document has its own. */
export class Styles implements StyleSource<PageElement> {
  protected readonly document: PageRoot;
  viewport: Viewport;
  protected readonly matcher: RuleMatcher;
  protected readonly ruleSets = new Map<PageRoot, RuleSet>();
  protected readonly styled = new Map<PageElement, Styled>();
  private readonly options: StyleOptions;

  constructor(document: PageRoot, options: StyleOptions) {
    this.document = document;
    this.options = options;
    this.viewport = options.viewport;
    this.matcher = new RuleMatcher(document.mode === 'quirks', options.textOnly ?? false, (tree) => this.rulesOf(tree));
  }

  get needsLayout(): boolean {
    return this.matcher.needsLayout;
  }

  rulesOf(tree: PageRoot): RuleSet {
    let rules = this.ruleSets.get(tree);
    if (!rules) {
      const [{ sheetAt, textOnly = false }, { viewport }] = [this.options, this];
      rules = ruleSetOf(sourcesOf(tree, viewport, sheetAt), viewport, textOnly);
      this.ruleSets.set(tree, rules);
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
    const place = this.placeOf(element, tree, parent);
    const matched = this.matcher.match(element, tree, place, parent?.style);
    const style = this.styleFrom(matched.cascade, element, parent);
    return { element, tree, parent, depth: parent ? parent.depth + 1 : 0, place, matched, style };
  }

  /** A place follows the tree that selectors see, and not the flat one. */
  protected placeOf(element: PageElement, tree: PageRoot, parent: Styled | undefined): Place {
    let above = element.parent === tree ? undefined : parent;
    while (above && above.element !== element.parent) above = above.parent;
    return this.matcher.placeOf(element, tree, above?.place);
  }

  protected styleFrom(cascade: Cascade, _element: PageElement, parent: Styled | undefined): Style {
    return parent ? parent.style.child(cascade) : this.rootStyle(cascade);
  }

  /** Documents with the same root style go on to share the styles below it. */
  private rootStyle(cascade: Cascade): Style {
    const { viewport, document, options } = this;
    const [{ registrations }, { fontUnits }, quirks] = [this.rulesOf(document), options, document.mode === 'quirks'];
    const name = JSON.stringify([viewport, quirks, !fontUnits, ...registrations]);
    const byEnvironment = shared(noRootStyles, noRootStyles);
    const roots = byEnvironment.get(name) ?? new WeakMap();
    const style = roots.get(cascade) ?? new Style(cascade, undefined, { viewport, quirks, fontUnits, registrations });
    if (!roots.has(cascade)) countShared();
    byEnvironment.set(name, roots.set(cascade, style));
    return style;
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
