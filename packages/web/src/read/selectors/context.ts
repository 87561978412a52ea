import type { ParentNode } from 'domhandler';
import { optionsOf } from '../controls.js';
import type { PageElement, PageRoot } from '../snapshot.js';
import { closest, findDeep, flatParent, isElement, rootOf } from '../walk.js';

export type Matcher = (element: PageElement, context: MatchContext) => boolean;

export interface Position {
  /** From 1. */
  index: number;
  among: { count: number };
}

/** The setting of one query or one pass of the cascade, and what it has worked out so far. */
export class MatchContext {
  /** What `:scope` matches. */
  scope: PageElement | undefined;
  /** The element that a `:has()` is being tested on. */
  anchor: PageElement | undefined;
  /** The document or shadow root whose elements or rules are being matched. */
  tree: PageRoot | undefined;
  quirks = false;
  /** Whether combinators go on from a shadow root or frame to its host, as they do in queries but not in styles. */
  readonly pierces: boolean;
  private readonly memos = new Map<unknown, Map<unknown, unknown>>();

  constructor(pierces: boolean) {
    this.pierces = pierces;
  }

  /** A table of results that lasts as long as this context. */
  memo<K, V>(topic: unknown): Map<K, V> {
    let table = this.memos.get(topic);
    if (!table) {
      table = new Map();
      this.memos.set(topic, table);
    }
    return table as Map<K, V>;
  }

  remember<K, V>(topic: unknown, key: K, compute: (key: K) => V): V {
    const table = this.memo<K, V>(topic);
    if (!table.has(key)) table.set(key, compute(key));
    return table.get(key) as V;
  }

  /** An element's place among its siblings of the same group. Those whose group is false are not counted. */
  position(
    element: PageElement,
    groupOf: (element: PageElement, context: MatchContext) => unknown,
  ): Position | undefined {
    const positions = this.memo<PageElement, Position | undefined>(groupOf);
    if (!positions.has(element)) {
      const groups = new Map<unknown, { count: number }>();
      for (const sibling of (element.parent as ParentNode).children) {
        if (!isElement(sibling)) continue;
        const group = groupOf(sibling, this);
        const among = groups.get(group) ?? { count: 0 };
        groups.set(group, among);
        positions.set(sibling, group === false ? undefined : { index: ++among.count, among });
      }
    }
    return positions.get(element);
  }

  /** Whether the element, or one inside it, has the focus or the pointer. */
  contains(state: 'focused' | 'hovered', element: PageElement): boolean {
    const chain = this.remember('chain', state, () => {
      let top = rootOf(element);
      while (top.host) top = rootOf(top.host);
      const holders = new Set<PageElement>();
      findDeep(top, (candidate) => {
        if (!candidate.live?.[state]) return;
        for (let at: PageElement | undefined = candidate; at; at = flatParent(at)) holders.add(at);
      });
      return holders;
    });
    return chain.has(element);
  }

  isSelected(option: PageElement): boolean {
    const select = closest(option, ({ name }) => name === 'select');
    if (!select) return option.live?.selected ?? option.attribs.selected !== undefined;
    const chosen = this.remember(
      'selected',
      select,
      () => new Set(optionsOf(select).flatMap(({ selected, element }) => (selected ? element : []))),
    );
    return chosen.has(option);
  }
}
