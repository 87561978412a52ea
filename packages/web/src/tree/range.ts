// Live ranges: https://dom.spec.whatwg.org/#concept-live-range
import { eachShadowIncluding, hasChildren, precedes, rootOf } from '../read/walk.js';
import type { Mutation } from './mutate.js';
import type { AnyNode, ChildNode, PageData, ParentNode } from './nodes.js';

export interface Point {
  readonly node: AnyNode;
  readonly offset: number;
}

/** The boundaries that lie in each node. */
const boundariesIn = new WeakMap<AnyNode, Set<Boundary>>();

export const lengthOf = (node: AnyNode): number => (hasChildren(node) ? node.children.length : node.data.length);
export const indexOf = (node: AnyNode): number => node.parent?.children.lastIndexOf(node as ChildNode) ?? 0;

/** Negative when `a` is before `b`. Both are in one tree. */
export function comparePoints(a: Point, b: Point): number {
  if (a.node === b.node) return Math.sign(a.offset - b.offset);
  if (precedes(b.node, a.node)) return -comparePoints(b, a);
  let child = b.node;
  while (child.parent && child.parent !== a.node) child = child.parent;
  return child.parent && indexOf(child) < a.offset ? 1 : -1;
}

function followText(target: PageData, { offset, count, length }: Extract<Mutation, { type: 'characterData' }>['edit']) {
  for (const boundary of boundariesIn.get(target) ?? []) {
    if (boundary.offset > offset + count) boundary.offset += length - count;
    else boundary.offset = Math.min(boundary.offset, offset);
  }
}

function followChildren(target: ParentNode, { added, removed, previous }: Extract<Mutation, { type: 'childList' }>) {
  const inside: Boundary[] = [];
  for (const root of removed) eachShadowIncluding(root, (node) => inside.push(...(boundariesIn.get(node) ?? [])));
  const own = [...(boundariesIn.get(target) ?? [])];
  if (inside.length + own.length === 0) return;
  const index = previous ? indexOf(previous) + 1 : 0;
  for (const boundary of own) {
    if (boundary.offset > index + removed.length) boundary.offset += added.length - removed.length;
    else boundary.offset = Math.min(boundary.offset, index);
  }
  for (const boundary of inside) boundary.moveTo({ node: target, offset: index });
}

function follow(mutation: Mutation): void {
  if (mutation.type === 'characterData') followText(mutation.target, mutation.edit);
  else if (mutation.type === 'childList') followChildren(mutation.target, mutation);
}

class Boundary implements Point {
  node: AnyNode;
  offset = 0;

  constructor(point: Point) {
    this.node = point.node;
    this.moveTo(point);
  }

  moveTo({ node, offset }: Point): void {
    this.release();
    this.node = node;
    this.offset = offset;
    boundariesIn.set(node, (boundariesIn.get(node) ?? new Set<Boundary>()).add(this));
    const watchers = node.owner?.watchers;
    if (watchers && !watchers.includes(follow)) watchers.push(follow);
  }

  release(): void {
    boundariesIn.get(this.node)?.delete(this);
  }
}

/** Moves each boundary in `node` for which `place` gives a point, as splitting and joining texts do. */
export function moveBoundaries(node: AnyNode, place: (offset: number) => Point | undefined): void {
  for (const boundary of [...(boundariesIn.get(node) ?? [])]) {
    const point = place(boundary.offset);
    if (point) boundary.moveTo(point);
  }
}

export class LiveRange {
  readonly #start: Boundary;
  readonly #end: Boundary;

  constructor(start: Point, end = start) {
    this.#start = new Boundary(start);
    this.#end = new Boundary(end);
  }

  /** A copy, which later changes leave alone. So is `end`. */
  get start(): Point {
    return { node: this.#start.node, offset: this.#start.offset };
  }
  get end(): Point {
    return { node: this.#end.node, offset: this.#end.offset };
  }
  get isCollapsed(): boolean {
    return this.#start.node === this.#end.node && this.#start.offset === this.#end.offset;
  }

  setStart(point: Point): void {
    if (rootOf(point.node) !== rootOf(this.#end.node) || comparePoints(point, this.#end) > 0) this.#end.moveTo(point);
    this.#start.moveTo(point);
  }

  setEnd(point: Point): void {
    if (rootOf(point.node) !== rootOf(this.#start.node) || comparePoints(point, this.#start) < 0)
      this.#start.moveTo(point);
    this.#end.moveTo(point);
  }

  collapseTo(point: Point): void {
    this.#start.moveTo(point);
    this.#end.moveTo(point);
  }

  /** It follows the tree no longer. */
  release(): void {
    this.#start.release();
    this.#end.release();
  }
}
