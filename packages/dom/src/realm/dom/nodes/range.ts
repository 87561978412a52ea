import { ask } from '../../bridge.js';
import { rects } from '../../layout/index.js';
import { measure } from '../../layout/measure.js';
import { settings } from '../../settings.js';
import { constants, domError, interfaces } from '../idl.js';
import { NUMBER, OWNER, PARENT, STATE } from '../slots.js';
import type { DocumentFragment } from './fragment.js';
import type { Node } from './node.js';
import { react, settle } from './reactions.js';
import { assertNode, insert, replaceAll } from './tree.js';
import { isText } from './walk.js';
import { nodeAt } from './wrappers.js';

export type Side = 'start' | 'end';
export type Point = [node: Node, offset: number];

/** How many ranges are made between two searches for those that the page has let go, at the least. */
const SWEEP_AFTER = 1000;

const made = new Map<number, WeakRef<Range>>();
let sweepAt = SWEEP_AFTER;

function own(range: Range, id: number): Range {
  range[STATE] = id;
  made.set(id, new WeakRef(range));
  if (made.size < sweepAt) return range;
  for (const [other, held] of made) if (!held.deref() && made.delete(other)) ask('releaseRange', other);
  sweepAt = Math.max(SWEEP_AFTER, made.size * 2);
  ask('loosenWeakRefs');
  return range;
}

export const wrapRange = (id: number): Range => own(Object.create(Range.prototype), id);

export const pointOf = (range: Range, side: Side): Point => [
  nodeAt(ask('boundaryNode', range[STATE], side)) as Node,
  ask('boundaryOffset', range[STATE], side),
];

function setBoundary(range: Range, side: Side, [node, offset]: Point): void {
  assertNode(node, side === 'start' ? 'setStart' : 'setEnd');
  settle(ask('setBoundary', range[STATE], side, node[NUMBER], Number(offset)));
}

/** The point before a node, or with a `step` of 1 the point after it. */
function beside(node: Node, step: number): Point {
  const parent = node[PARENT];
  if (!parent) throw domError('InvalidNodeTypeError', 'The given node has no parent.');
  return [parent, ask('nodeIndex', node[NUMBER]) + step];
}

/** Negative before that side of the range, and undefined in another tree. */
export const compareTo = (range: Range, side: Side, [node, offset]: Point): number | undefined =>
  ask('compareToBoundary', range[STATE], side, node[NUMBER], Number(offset));

function inSameTree(order: number | undefined): number {
  if (order === undefined) throw domError('WrongDocumentError', 'The two points are not in the same tree.');
  return order;
}

function takeContents(range: Range, removes: boolean, keeps: boolean): DocumentFragment {
  const fragment = nodeAt(ask('takeContents', range[STATE], removes, keeps)) as DocumentFragment;
  react();
  if (keeps) fragment[OWNER][STATE].registry?.upgradeAll(fragment);
  return fragment;
}

/** By the values of `START_TO_START` and its kind: this range's side, and the other's. */
const COMPARED_SIDES: [Side, Side][] = [
  ['start', 'start'],
  ['end', 'start'],
  ['end', 'end'],
  ['start', 'end'],
];

export class Range {
  declare [STATE]: number;

  constructor() {
    own(this, ask('createRange', settings.document));
  }

  get startContainer() {
    return pointOf(this, 'start')[0];
  }
  get startOffset() {
    return pointOf(this, 'start')[1];
  }
  get endContainer() {
    return pointOf(this, 'end')[0];
  }
  get endOffset() {
    return pointOf(this, 'end')[1];
  }
  get collapsed() {
    return compareTo(this, 'start', pointOf(this, 'end')) === 0;
  }
  get commonAncestorContainer() {
    return nodeAt(ask('commonAncestor', this[STATE]));
  }

  setStart(node: Node, offset: number) {
    setBoundary(this, 'start', [node, offset]);
  }
  setEnd(node: Node, offset: number) {
    setBoundary(this, 'end', [node, offset]);
  }
  setStartBefore(node: Node) {
    setBoundary(this, 'start', beside(node, 0));
  }
  setStartAfter(node: Node) {
    setBoundary(this, 'start', beside(node, 1));
  }
  setEndBefore(node: Node) {
    setBoundary(this, 'end', beside(node, 0));
  }
  setEndAfter(node: Node) {
    setBoundary(this, 'end', beside(node, 1));
  }
  collapse(toStart = false) {
    setBoundary(this, toStart ? 'end' : 'start', pointOf(this, toStart ? 'start' : 'end'));
  }
  selectNode(node: Node) {
    setBoundary(this, 'start', beside(node, 0));
    setBoundary(this, 'end', beside(node, 1));
  }
  selectNodeContents(node: Node) {
    setBoundary(this, 'start', [node, 0]);
    setBoundary(this, 'end', [node, ask('nodeLength', node[NUMBER])]);
  }
  cloneRange() {
    return rangeBetween(pointOf(this, 'start'), pointOf(this, 'end'));
  }
  detach() {}

  compareBoundaryPoints(how: number, other: Range) {
    const sides = COMPARED_SIDES[how];
    if (!sides) throw domError('NotSupportedError', 'The comparison method is not one of the four.');
    return inSameTree(compareTo(other, sides[1], pointOf(this, sides[0])));
  }
  comparePoint(node: Node, offset: number) {
    if (inSameTree(compareTo(this, 'start', [node, offset])) < 0) return -1;
    return Math.max(0, inSameTree(compareTo(this, 'end', [node, offset])));
  }
  isPointInRange(node: Node, offset: number) {
    return (compareTo(this, 'start', [node, offset]) ?? -1) >= 0 && (compareTo(this, 'end', [node, offset]) ?? 1) <= 0;
  }
  intersectsNode(node: Node) {
    if (!node[PARENT]) return compareTo(this, 'start', [node, 0]) !== undefined;
    return (compareTo(this, 'end', beside(node, 0)) ?? 1) < 0 && (compareTo(this, 'start', beside(node, 1)) ?? -1) > 0;
  }

  toString() {
    return ask('rangeText', this[STATE]);
  }
  cloneContents() {
    return takeContents(this, false, true);
  }
  extractContents() {
    return takeContents(this, true, true);
  }
  deleteContents() {
    takeContents(this, true, false);
  }
  insertNode(node: Node) {
    assertNode(node, 'insertNode');
    settle(ask('insertInRange', this[STATE], node[NUMBER]), 'insertNode');
  }
  surroundContents(parent: Node) {
    const [start, end] = [this.startContainer, this.endContainer].map((node) => (isText(node) ? node[PARENT] : node));
    if (start !== end) throw domError('InvalidStateError', 'The Range has partially selected a non-Text node.');
    const fragment = takeContents(this, true, true);
    replaceAll(parent, null);
    this.insertNode(parent);
    insert(parent, fragment, null);
    this.selectNode(parent);
  }

  getBoundingClientRect() {
    return rects().rectListOf(measure('rangeRects', this[STATE], true))[0];
  }
  getClientRects() {
    return rects().rectListOf(measure('rangeRects', this[STATE], false));
  }
}
constants(Range, { START_TO_START: 0, START_TO_END: 1, END_TO_END: 2, END_TO_START: 3 });
interfaces({ Range });

export function rangeBetween(start: Point, end: Point): Range {
  const range = new Range();
  setBoundary(range, 'start', start);
  setBoundary(range, 'end', end);
  return range;
}
