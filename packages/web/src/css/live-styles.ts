import type { PageElement, PageRoot, ParentNode } from '../read/snapshot.js';
import { assignedNodes, findElement, isElement, isRoot, rootOf, tokensOf } from '../read/walk.js';
import type { Watcher } from '../tree/mutate.js';
import { filledBy } from './animations.js';
import { cachedByText } from './bounded-cache.js';
import { applied, type Cascade, ORIGINS } from './cascade.js';
import { Style } from './computed.js';
import { Block } from './declarations.js';
import { ATTRIBUTES, type Changes, ELEMENTS, STATE, TEXT } from './dependencies.js';
import { CELL_HINTS } from './hints.js';
import type { Matched } from './matching.js';
import { LONGHANDS } from './properties.js';
import { type Styled, Styles } from './styles.js';
import type { Viewport } from './values/numbers.js';

/** How much has to be matched again. */
const [NOTHING, ITSELF, SUBTREE] = [0, 1, 2];

/** Attributes that matter to descendants whatever the page's selectors say. `open` is in Chromium's. */
const REACH_DESCENDANTS = new Set([...CELL_HINTS, 'open']);
/** Properties that matter to children, though they are not inherited. */
const SHAPES_CHILDREN = /^(?:--|display$|container-)/;

const animationBlock = cachedByText(200_000, (css) => applied(new Block(css), ORIGINS.animation));

const holdsSheet = ({ name }: PageElement) => name === 'style' || name === 'link';

function samePseudos({ pseudos: a }: Matched, { pseudos: b }: Matched): boolean {
  return a?.size === b?.size && [...(a ?? [])].every(([pseudo, cascade]) => b?.get(pseudo) === cascade);
}

/**
 * The styles of a document that changes. It is told of each change, and before the next read it works out again the
 * styles that the change can reach, of those that anyone has asked for.
 */
export class LiveStyles extends Styles {
  /** Called for each element whose style, or a pseudo-element's, is now another object. It must not read styles. */
  onRestyle: ((element: PageElement, before: Style, after: Style) => void) | undefined;
  private readonly dirty = new Map<Styled, number>();
  private readonly watched = new Set<Styled>();
  /** The query containers, each with its size once that is known. */
  private readonly containers = new Map<PageElement, Viewport | undefined>();
  private animated: WeakMap<PageElement, string> | undefined;
  /** Trees whose stylesheets may have changed. */
  private readonly staleTrees = new Set<PageRoot>();
  private changes: Changes = 0;
  private isStale = false;

  private mark(element: PageElement | undefined, reach: number): void {
    const styled = element && this.styled.get(element);
    if (styled) this.dirty.set(styled, Math.max(reach, this.dirty.get(styled) ?? NOTHING));
    this.isStale = true;
  }

  private note(changes: Changes): void {
    this.changes |= changes;
    this.isStale = true;
  }

  /** Hears of each change to the document's nodes. */
  readonly watch: Watcher = (mutation) => {
    const tree = rootOf(mutation.target);
    // No element of this tree has a style yet, and no rule of it has been read.
    if (!this.ruleSets.has(tree)) return;
    if (mutation.type === 'attributes') this.attributeChanged(mutation.target, mutation.name, mutation.oldValue);
    else if (mutation.type === 'characterData') this.textChanged(mutation.target.parent as ParentNode);
    else if (mutation.type === 'state') this.stateChanged(mutation.target);
    else {
      const elements = [...mutation.removed, ...mutation.added].filter(isElement);
      for (const element of elements) this.drop(element);
      const hasAny = (test: typeof holdsSheet) =>
        elements.some((element) => test(element) || findElement(element, test));
      if (hasAny(holdsSheet)) this.sheetsChanged(tree);
      if (tree.host && hasAny(({ name }) => name === 'slot')) this.slottingChanged(tree);
      if (elements.length > 0) this.note(ELEMENTS);
      this.textChanged(mutation.target);
    }
  };

  private attributeChanged(element: PageElement, name: string, before: string | undefined): void {
    if (holdsSheet(element)) this.sheetsChanged(rootOf(element));
    if (name === 'slot' && element.parent) this.slottingChanged(element.parent);
    if (name === 'name' && element.name === 'slot') this.slottingChanged(rootOf(element));
    const now = element.attribs[name];
    const words = [`[${name.toLowerCase()}`];
    if (name === 'id') words.push(`#${before}`, `#${now}`);
    if (name === 'class') {
      const [old, fresh] = [new Set(tokensOf(before)), new Set(tokensOf(now))];
      for (const token of [...old, ...fresh]) if (old.has(token) !== fresh.has(token)) words.push(`.${token}`);
    }
    const isNamed = [...new Set(this.ruleSets.values())].some((rules) =>
      words.some((word) => rules.reachesBeyond(word.toLowerCase())),
    );
    // Any other attribute may be behind a pseudo-class, as `disabled` is.
    if (isNamed || (name !== 'class' && name !== 'style')) this.note(ATTRIBUTES);
    this.mark(element, isNamed || REACH_DESCENDANTS.has(name) ? SUBTREE : ITSELF);
  }

  private textChanged(parent: ParentNode): void {
    if (isElement(parent) && parent.name === 'style') this.sheetsChanged(rootOf(parent));
    this.note(TEXT);
  }

  private stateChanged(element: PageElement): void {
    if (holdsSheet(element)) this.sheetsChanged(rootOf(element));
    // It may have got its shadow root, or its slots other nodes.
    if (element.shadow) this.mark(element, ITSELF);
    this.slottingChanged(element.name === 'slot' ? rootOf(element) : element);
    this.note(STATE);
  }

  /** Call it after the document's address has changed, for `:target`. */
  addressChanged(): void {
    this.note(STATE);
  }

  /** Call it after a sheet of this tree was edited, adopted or loaded. */
  sheetsChanged(tree: PageRoot): void {
    if (this.ruleSets.has(tree)) this.staleTrees.add(tree);
    this.isStale = true;
  }

  /** The children of a host may now inherit from other slots. */
  private slottingChanged(hostOrShadow: ParentNode): void {
    const host = isRoot(hostOrShadow) ? hostOrShadow.host : hostOrShadow;
    if (host?.shadow) for (const child of host.children) if (isElement(child)) this.mark(child, ITSELF);
  }

  /** Asks for the size of each query container. True if one has changed, so that layout has to run again. */
  resizeContainers(sizeOf: (container: PageElement) => Viewport | undefined): boolean {
    let hasChanged = false;
    for (const [element, known] of this.containers) {
      const size = sizeOf(element);
      const heedsHeight = !this.styled.get(element)?.style.containerType.includes('inline-size');
      if (!size || (size.width === known?.width && (!heedsHeight || size.height === known.height))) continue;
      this.containers.set(element, size);
      this.mark(element, SUBTREE);
      hasChanged = true;
    }
    return hasChanged;
  }

  /** A frame's viewport follows its element. */
  resize(viewport: Viewport): void {
    const known = this.viewport;
    if (viewport.width === known.width && viewport.height === known.height) return;
    this.viewport = { ...known, ...viewport };
    for (const tree of this.ruleSets.keys()) this.sheetsChanged(tree);
  }

  /** The body of the `@keyframes` that this name means to the element. */
  keyframes(element: PageElement, name: string): string | undefined {
    const trees = [element.shadow, rootOf(element), this.document];
    return trees.map((tree) => tree && this.rulesOf(tree).keyframes.get(name)).find((body) => body !== undefined);
  }

  /** Sets the declarations that the animations of a script hold on an element. */
  animate(element: PageElement, css: string): void {
    this.animated ??= new WeakMap();
    this.animated.set(element, css);
    const styled = this.styled.get(element);
    // No rematch gives this cascade, so the style is made anew.
    if (styled) styled.matched = { ...styled.matched, cascade: this.matcher.empty.with(animationBlock('')) };
    this.mark(element, ITSELF);
  }

  /** Whether layout may have a say in the styles. */
  get hasContainers(): boolean {
    return this.containers.size > 0 || this.rulesOf(this.document).hasContainerQueries;
  }

  /** Whether anyone has asked for its style since it was put into the document. */
  knows(element: PageElement): boolean {
    return this.styled.has(element);
  }

  protected override styleFrom(cascade: Cascade, element: PageElement, parent: Styled | undefined): Style {
    let style = super.styleFrom(cascade, element, parent);
    if (style.isAuthored('animation-name') || this.animated?.has(element)) {
      const filled = filledBy(style, (name) => this.keyframes(element, name)) + (this.animated?.get(element) ?? '');
      if (filled) style = super.styleFrom(cascade.with(animationBlock(filled)), element, parent);
    }
    if (!style.containerType.includes('size')) {
      if (this.containers.size > 0) this.containers.delete(element);
      return style;
    }
    const size = this.containers.get(element);
    this.containers.set(element, size);
    return size ? new Style(style.cascade, parent?.style, style.environment, size) : style;
  }

  protected override keep(styled: Styled): void {
    super.keep(styled);
    if (styled.matched.dependsOn !== 0) this.watched.add(styled);
  }

  override styledOf(element: PageElement): Styled {
    if (this.isStale) this.update();
    return super.styledOf(element);
  }

  private childrenOf(parent: Styled): Styled[] {
    const { element } = parent;
    const others = element.shadow?.children ?? (element.name === 'slot' ? assignedNodes(element) : undefined);
    const children: Styled[] = [];
    for (const child of others ? [...element.children, ...others] : element.children) {
      const styled = this.styled.get(child as PageElement);
      if (styled?.parent === parent) children.push(styled);
    }
    return children;
  }

  private drop(top: PageElement): void {
    const pending = [top];
    for (const element of pending) {
      const styled = this.styled.get(element);
      if (!styled) continue;
      this.styled.delete(element);
      this.dirty.delete(styled);
      this.watched.delete(styled);
      this.containers.delete(element);
      if (element.shadow) this.ruleSets.delete(element.shadow);
      for (const child of element.children) pending.push(child as PageElement);
      for (const child of this.childrenOf(styled)) if (child.element.parent !== element) pending.push(child.element);
    }
  }

  private updateSheets(): void {
    for (const tree of this.staleTrees) {
      const before = this.ruleSets.get(tree);
      this.ruleSets.delete(tree);
      if (!before || this.rulesOf(tree) === before) continue;
      const top = tree === this.document ? tree.children.find(isElement) : tree.host;
      this.mark(top, SUBTREE);
    }
    this.staleTrees.clear();
  }

  /** Brings every style that has been asked for up to date. */
  update(): void {
    if (!this.isStale) return;
    this.updateSheets();
    this.matcher.forget();
    if (this.changes !== 0)
      for (const { element, tree, matched } of this.watched) {
        if ((matched.dependsOn & this.changes) === 0) continue;
        const hasChanged = matched.watches.some(
          ({ selector, via, matched }) =>
            (selector.dependsOn & this.changes) !== 0 &&
            this.matcher.test(selector, via?.tree ?? tree, via?.subject ?? element, element) !== matched,
        );
        if (hasChanged) this.mark(element, ITSELF);
      }
    this.changes = 0;
    this.isStale = false;
    for (const styled of [...this.dirty.keys()].sort((a, b) => a.depth - b.depth))
      if (this.dirty.has(styled)) this.restyle(styled);
  }

  /** Works down from an element for as long as anything changes. */
  private restyle(top: Styled): void {
    const pending = [{ styled: top, outerReach: NOTHING, mustInherit: false }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { styled, outerReach, mustInherit } = next;
      const { element, parent, style: before, matched: matchedBefore } = styled;
      const reach = Math.max(outerReach, this.dirty.get(styled) ?? NOTHING);
      this.dirty.delete(styled);
      if (reach > NOTHING && this.parentOf(element) !== parent?.element) {
        this.drop(element);
        this.onRestyle?.(element, before, super.styledOf(element).style);
        continue;
      }
      if (reach > NOTHING) this.rematch(styled);
      const isSame =
        !mustInherit &&
        parent !== undefined &&
        styled.matched.cascade === matchedBefore.cascade &&
        before.containerSize === this.containers.get(element);
      if (!isSame) styled.style = this.styleFrom(styled.matched.cascade, element, parent);
      const after = styled.style;
      if (after !== before || !samePseudos(styled.matched, matchedBefore)) this.onRestyle?.(element, before, after);
      if (after === before && reach < SUBTREE) continue;

      const changed = after === before ? [] : [...after.cascade.differences(before.cascade)];
      const affectsAll =
        after !== before &&
        (mustInherit ||
          after.environment !== before.environment ||
          after.containerSize !== before.containerSize ||
          changed.some((name) => SHAPES_CHILDREN.test(name) || LONGHANDS.get(name)?.inherited));
      // Container queries ask about an ancestor's name, type and custom properties.
      const asksContainers = after !== before && this.rulesOf(styled.tree).hasContainerQueries && affectsAll;
      const childReach = reach === SUBTREE || asksContainers ? SUBTREE : NOTHING;
      for (const child of this.childrenOf(styled).reverse()) {
        const inherits = affectsAll || changed.some((name) => child.style.inherits(name));
        if (inherits || childReach === SUBTREE)
          pending.push({ styled: child, outerReach: childReach, mustInherit: inherits });
      }
    }
  }

  private rematch(styled: Styled): void {
    const { element, tree, parent } = styled;
    styled.place = this.placeOf(element, tree, parent);
    styled.matched = this.matcher.match(element, tree, styled.place, parent?.style);
    this.keep(styled);
  }
}
