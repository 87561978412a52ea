// The one wrapper of each node that a script has met. Same-origin frames share the table, as they share nodes.
//
// The table would keep every node for ever. So now and then the wrappers of each tree that no window shows are set
// aside as a group that only they hold. If the page has none of them, the group is collected, and the nodes are freed.
import { ask, parseJson, sharedWrappers, toJson } from '../../bridge.js';
import { GROUP, NUMBER, OWNER, STATE } from '../slots.js';
import type { Node } from './node.js';

/** How many wrappers are made between two sweeps, at the least. */
const SWEEP_AFTER = 50_000;

type Group = (Node | undefined)[];

interface Resting {
  numbers: number[];
  group: WeakRef<Group>;
}

interface Table {
  nodes: (Node | undefined)[];
  resting: Map<number, Resting>;
  untilSweep: number;
  isShared: boolean;
}

export const table: Table = (sharedWrappers as Table | undefined) ?? {
  nodes: [],
  resting: new Map(),
  untilSweep: SWEEP_AFTER,
  isShared: false,
};
table.isShared = sharedWrappers !== undefined;

const { nodes } = table;

/** Makes a wrapper with this document's classes. It is set once they exist. */
export const wrapping = { wrap: undefined as unknown as (number: number) => Node };

/** Says whether the group was still there. */
function wake({ numbers, group }: Resting): boolean {
  const wrappers = group.deref();
  for (const [index, number] of numbers.entries()) {
    table.resting.delete(number);
    const wrapper = wrappers?.[index];
    if (!wrapper) continue;
    nodes[number] = wrapper;
    wrapper[GROUP] = undefined;
  }
  return wrappers !== undefined;
}

function setAside(numbers: number[]): void {
  const group = numbers.map((number) => nodes[number]);
  const resting = { numbers, group: new WeakRef(group) };
  for (const wrapper of group) if (wrapper) wrapper[GROUP] = group;
  for (const number of numbers) {
    nodes[number] = undefined;
    table.resting.set(number, resting);
  }
}

function sweep(): void {
  const dead = [...new Set(table.resting.values())].flatMap((resting) => (wake(resting) ? [] : resting.numbers));
  const trees: number[][] = parseJson(ask('sweep', toJson(dead)));
  for (const numbers of trees) setAside(numbers);
  table.untilSweep = Math.max(SWEEP_AFTER, table.resting.size / 2);
  ask('loosenWeakRefs');
}

/** Makes `wrapper` stand for a node that has none yet. */
export function bind<Wrapper extends Node>(wrapper: Wrapper, number: number): Wrapper {
  wrapper[NUMBER] = number;
  nodes[number] = wrapper;
  table.untilSweep--;
  return wrapper;
}

/** Call it before making a node, when no other number is in hand. */
export function sweepIfDue(): void {
  if (table.untilSweep <= 0) sweep();
}

function missing(number: number): Node {
  const resting = table.resting.get(number);
  if (resting) wake(resting);
  if (nodes[number]) return nodes[number];
  // A node has the classes of its own document, whoever asks for it first.
  const owner = table.isShared ? ask('owner', number) : number;
  return (owner === number ? wrapping.wrap : (nodeAt(owner) as Node)[OWNER][STATE].wrap)(number);
}

export const nodeAt = <Kind extends Node = Node>(number: number): Kind | null =>
  number === 0 ? null : ((nodes[number] ?? missing(number)) as Kind);

export function nodesAt<Kind extends Node = Node>(list: string | number[]): Kind[] {
  const found: unknown[] = typeof list === 'string' ? parseJson(list) : list;
  for (let index = 0; index < found.length; index++) found[index] = nodeAt(found[index] as number);
  return found as Kind[];
}

/** 0 for null. */
export const numberOf = (node: Node | null | undefined): number => (node ? node[NUMBER] : 0);
