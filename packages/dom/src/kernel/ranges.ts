// Ranges and the selection, for the bindings. A range crosses as a number of its own.
import { rootOf } from '@lp/web/read/walk';
import { DOCTYPE } from '@lp/web/tree/node-types';
import { createFragment, stateOf } from '@lp/web/tree/nodes';
import { comparePoints, indexOf, LiveRange, lengthOf, type Point } from '@lp/web/tree/range';
import {
  cloneContents,
  commonAncestorOf,
  insertAtStart,
  insertionParentOf,
  removeContents,
  textIn,
} from '@lp/web/tree/range-contents';
import { refusalOf } from './changing.js';
import { DONE, REFUSED } from './contract.js';
import { copyOf } from './copying.js';
import type { World } from './world.js';

type Side = 'start' | 'end';

const rangeOf = (world: World, id: number): LiveRange => world.ranges.get(id) as LiveRange;
const sideOf = (world: World, id: number, side: Side): Point => rangeOf(world, id)[side === 'start' ? side : 'end'];

function register(world: World, range: LiveRange): number {
  const id = world.nextId();
  world.ranges.set(id, range);
  return id;
}

function refusalAt({ node, offset }: Point): number | undefined {
  if (node.nodeType === DOCTYPE) return REFUSED.noBoundary;
  return offset > lengthOf(node) ? REFUSED.noSuchOffset : undefined;
}

export const ranges = {
  createRange: (world: World, document: number) =>
    register(world, new LiveRange({ node: world.root(document), offset: 0 })),
  releaseRange(world: World, id: number): void {
    const range = rangeOf(world, id);
    if (range !== range.start.node.owner?.state?.selection?.range) range.release();
    world.ranges.delete(id);
  },
  boundaryNode: (world: World, id: number, side: Side) => world.numberOf(sideOf(world, id, side).node),
  boundaryOffset: (world: World, id: number, side: Side) => sideOf(world, id, side).offset,
  commonAncestor: (world: World, id: number) =>
    world.numberOf(commonAncestorOf(sideOf(world, id, 'start').node, sideOf(world, id, 'end').node)),
  nodeLength: (world: World, node: number) => lengthOf(world.node(node)),
  nodeIndex: (world: World, node: number) => indexOf(world.node(node)),
  setBoundary(world: World, id: number, side: Side, node: number, offset: number): number {
    const point = { node: world.node(node), offset: offset >>> 0 };
    const refusal = refusalAt(point);
    if (refusal === undefined) rangeOf(world, id)[side === 'start' ? 'setStart' : 'setEnd'](point);
    return refusal ?? DONE;
  },
  /** Where a point is from one side of a range: -1 before it, 0 at it, 1 after it. Undefined in another tree. */
  compareToBoundary(world: World, id: number, side: Side, node: number, offset: number): number | undefined {
    const [point, boundary] = [{ node: world.node(node), offset: offset >>> 0 }, sideOf(world, id, side)];
    return rootOf(point.node) === rootOf(boundary.node) ? comparePoints(point, boundary) : undefined;
  },

  rangeText: (world: World, id: number) => textIn(rangeOf(world, id)),
  /** Returns the fragment, if one is kept. The bindings take the reactions afterwards. */
  takeContents(world: World, id: number, removes: boolean, keeps: boolean): number {
    const range = rangeOf(world, id);
    const owner = world.document(world.numberOf(range.start.node));
    const into = Object.assign(createFragment(), { owner });
    const keeping = { into, copy: (node: Point['node'], isDeep: boolean) => copyOf(world, node, owner, isDeep) };
    if (removes) removeContents(range, keeps ? keeping : undefined);
    else cloneContents(range, keeping);
    return keeps ? world.numberOf(into) : 0;
  },
  insertInRange(world: World, id: number, number: number): number {
    const [range, node] = [rangeOf(world, id), world.node(number)];
    const refusal = node === range.start.node ? REFUSED.cycle : refusalOf(insertionParentOf(range.start), node, null);
    if (refusal === undefined) insertAtStart(range, node);
    return refusal ?? world.reactions.outcome;
  },

  /** The number of the selection's range, negated if its focus comes first. 0 if there is none. */
  selectedRange(world: World, document: number, known: number): number {
    const selection = world.root(document).state?.selection;
    if (!selection) return 0;
    const id = world.ranges.get(known) === selection.range ? known : register(world, selection.range);
    return selection.isBackward ? -id : id;
  },
  select(world: World, document: number, id: number, isBackward: boolean): void {
    stateOf(world.root(document)).selection = id === 0 ? undefined : { range: rangeOf(world, id), isBackward };
  },
};
