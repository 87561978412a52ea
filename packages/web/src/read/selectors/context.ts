import { remembered } from '../../tree/memos.js';
import type { PageElement, PageRoot, ParentNode } from '../snapshot.js';
import { childElements, documentOf } from '../walk.js';

export type Matcher = (element: PageElement, context: MatchContext) => boolean;

export interface Position {
  /** From 1. */
  index: number;
  among: { count: number };
}

type Grouping = (element: PageElement) => unknown;

/** The place of each child among those of its group. A child whose group is false is not counted. */
function positionsIn(parent: ParentNode, groupOf: Grouping): Map<PageElement, Position> {
  const positions = new Map<PageElement, Position>();
  const groups = new Map<unknown, { count: number }>();
  for (const child of childElements(parent)) {
    const group = groupOf(child);
    const among = groups.get(group) ?? { count: 0 };
    groups.set(group, among);
    if (group !== false) positions.set(child, { index: ++among.count, among });
  }
  return positions;
}

const ALONE: Position = { index: 1, among: { count: 1 } };

/** For a grouping that depends on nothing but an element's name. */
export function positionOf(element: PageElement, groupOf: Grouping): Position | undefined {
  if (!element.parent) return ALONE;
  return remembered(element.parent, groupOf, [], (parent) => positionsIn(parent, groupOf)).get(element);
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
  /** In an XML document, the case of names counts. */
  isXml = false;
  /** Whether combinators go on from a shadow root or frame to its host, as they do in queries but not in styles. */
  readonly pierces: boolean;
  private memos: Map<unknown, Map<unknown, unknown>> | undefined;

  constructor(pierces: boolean) {
    this.pierces = pierces;
  }

  /** Makes `tree` the one that is being matched. */
  enter(tree: PageRoot): void {
    const { mode, contentType = 'text/html' } = documentOf(tree);
    this.tree = tree;
    this.quirks = mode === 'quirks';
    this.isXml = contentType !== 'text/html';
  }

  /** A table of results that lasts as long as this context. */
  memo<K, V>(topic: unknown): Map<K, V> {
    this.memos ??= new Map();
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

  /** An element's place among those of its siblings that match. */
  positionAmong(element: PageElement, matches: Matcher): Position | undefined {
    if (!element.parent) return matches(element, this) ? ALONE : undefined;
    const count = (parent: ParentNode) => positionsIn(parent, (sibling) => matches(sibling, this));
    return this.remember(matches, element.parent, count).get(element);
  }
}
