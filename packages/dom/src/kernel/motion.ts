// Finds the transitions and animations that start, in the parts of a document where a page listens for them.
import { animationsOf, type Timing, transitionsBetween } from '@lp/web/css/animations';
import type { Style } from '@lp/web/css/computed';
import { isRendered } from '@lp/web/read/visibility';
import { flatChildren, flatParent, isElement } from '@lp/web/read/walk';
import type { Mutation } from '@lp/web/tree/mutate';
import type { PageElement, ParentNode } from '@lp/web/tree/nodes';
import type { DocumentStyles } from './styles.js';

export interface Started extends Timing {
  kind: 'transition' | 'animation';
}

/** What started on an element, and the names of the animations that it no longer has. */
export type Movement = [element: PageElement, started: Started[], stopped: string[]];

const MOST_RECENT_CHANGES = 200;
const STYLING_ATTRIBUTE = /^(?:class|style|hidden|open|data-.*|aria-.*)$/;

export class Motion {
  readonly #owner: DocumentStyles;
  readonly #watched = new WeakSet<ParentNode>();
  /** The attributes that this task has changed, in order. A page often listens only after it has made its change. */
  #recent: (Mutation & { type: 'attributes' })[] = [];
  #restyled: [PageElement, before: Style, after: Style][] = [];
  /** Subtrees that may have come into view. */
  readonly #appeared = new Set<ParentNode>();
  readonly #running = new WeakMap<PageElement, string[]>();
  #isWatching = false;

  constructor(owner: DocumentStyles) {
    this.#owner = owner;
  }

  mutated(mutation: Mutation): void {
    if (mutation.type === 'attributes') {
      if (this.#recent.length < MOST_RECENT_CHANGES && STYLING_ATTRIBUTE.test(mutation.name))
        this.#recent.push(mutation);
    } else if (this.#isWatching && mutation.type === 'childList')
      for (const node of mutation.added) if (isElement(node)) this.#appeared.add(node);
  }

  endTask(): void {
    if (this.#recent.length > 0) this.#recent = [];
  }

  /** From now on, and as of the start of this task, what moves in this subtree is told. */
  watch(root: ParentNode): void {
    if (this.#watched.has(root)) return;
    if (!this.#isWatching) this.#owner.restyleListeners.push((...change) => this.#restyled.push(change));
    this.#isWatching = true;
    const isNew = !isElement(root) || !this.#isInWatched(root);
    this.#watched.add(root);
    if (!isNew) return;
    this.#appeared.add(root);
    if (this.#recent.length > 0 && this.#isShown(root)) this.#styleAsBefore(root);
  }

  /** Gives the elements the styles that they had before this task, so that their next ones are a change. */
  #styleAsBefore(root: ParentNode): void {
    const { styles } = this.#owner;
    const swap = (changes: readonly (Mutation & { type: 'attributes' })[]) =>
      changes.map((change) => {
        const { target, name, oldValue } = change;
        const undone = { ...change, oldValue: target.attribs[name] };
        if (oldValue === undefined) delete target.attribs[name];
        else target.attribs[name] = oldValue;
        styles.watch(undone);
        return undone;
      });
    const known = this.#restyled.length;
    const undone = swap(this.#recent.toReversed());
    styles.update();
    if (this.#isShown(root)) this.#eachShown(root, () => {});
    this.#restyled.length = known;
    swap(undone.reverse());
  }

  #isInWatched(element: PageElement): boolean {
    for (let at: PageElement | undefined = element; at && at.owner === element.owner; at = flatParent(at))
      if (this.#watched.has(at) || (at.parent && this.#watched.has(at.parent))) return true;
    return false;
  }

  #isShown(root: ParentNode): boolean {
    const element = isElement(root) ? root : root.shadowInit && root.host;
    return !element || this.#owner.has(element);
  }

  #eachShown(root: ParentNode, visit: (element: PageElement, style: Style | undefined) => void): void {
    const pending = isElement(root) ? [root] : root.children.filter(isElement);
    for (const element of pending) {
      const style = this.#owner.styles.styleOf(element);
      visit(element, style.display === 'none' ? undefined : style);
      if (style.display !== 'none' && !element.frame)
        for (const child of flatChildren(element)) if (isElement(child)) pending.push(child);
    }
  }

  #animate(element: PageElement, style: Style | undefined, isFresh: boolean): Movement {
    const keyframes = (name: string) => this.#owner.styles.keyframes(element, name);
    const animations = style ? animationsOf(style, keyframes) : [];
    const [names, running = []] = [animations.map(({ name }) => name), this.#running.get(element)];
    if (names.length + running.length > 0) this.#running.set(element, names);
    const started = animations.filter(({ name }) => isFresh || !running.includes(name));
    const stopped = running.filter((name) => !names.includes(name));
    return [element, started.map((timing) => ({ ...timing, kind: 'animation' })), stopped];
  }

  /** What has started and stopped since the last call. */
  take(): Movement[] {
    if (!this.#isWatching) return [];
    this.#owner.styles.update();
    const movements: Movement[] = [];
    const isHeard = (element: PageElement) => this.#owner.has(element) && this.#isInWatched(element);
    for (const [element, before, after] of this.#restyled.splice(0)) {
      if (before.display === 'none' && after.display !== 'none') this.#appeared.add(element);
      else if (before === after || !(this.#running.has(element) || moves(after)) || !isHeard(element)) continue;
      else if (!isRendered(element)) movements.push(this.#animate(element, undefined, false));
      else {
        const transitions = transitionsBetween(before, after).map(
          (timing): Started => ({ ...timing, kind: 'transition' }),
        );
        movements.push([element, transitions, []], this.#animate(element, after, false));
      }
    }
    const seen = new Set<PageElement>();
    for (const root of this.#appeared)
      if (!isElement(root) ? this.#isShown(root) : !seen.has(root) && isHeard(root) && isRendered(root))
        this.#eachShown(root, (element, style) => {
          if (!seen.has(element) && style && moves(style))
            movements.push(this.#animate(element, style, !this.#watched.has(root)));
          seen.add(element);
        });
    this.#appeared.clear();
    return movements.filter(([, started, stopped]) => started.length + stopped.length > 0);
  }
}

const moves = (style: Style) => style.isAuthored('transition-duration') || style.isAuthored('animation-name');
