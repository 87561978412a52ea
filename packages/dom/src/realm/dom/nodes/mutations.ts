// Hands the mutations that the kernel reports to those who asked for them.
import { ask } from '../../bridge.js';
import { NUMBER, OBSERVERS, OWNER, PARENT, STATE } from '../slots.js';
import type { Element } from './element.js';
import type { Node } from './node.js';

export type Mutation =
  | { type: 'childList'; target: Node; added: Node[]; removed: Node[]; previous: Node | null; next: Node | null }
  | { type: 'attributes'; target: Element; name: string; namespace?: string; oldValue: string | null }
  | { type: 'characterData'; target: Node; oldValue: string }
  /** The value or checkedness of a control. */
  | { type: 'state'; target: Element };

/** One `observe` call. It keeps its observer's record in `taken`, so that no observer takes a mutation twice. */
export type Registration = (
  mutation: Mutation,
  isTarget: boolean,
  taken: Map<object, { oldValue: string | null }>,
) => void;

/** `witness` hears of each mutation at or below `node`, and of any other that is observed in its document. */
export function addWitness(node: Node, witness: (mutation: Mutation) => void): void {
  const { witnesses } = node[OWNER][STATE];
  if (!witnesses.includes(witness)) witnesses.push(witness);
  ask('observe', node[NUMBER]);
}

export function recordMutation(mutation: Mutation): void {
  const { target } = mutation;
  for (const witness of target[OWNER][STATE].witnesses) witness(mutation);
  if (mutation.type === 'state') return;
  const taken = new Map();
  for (let node: Node | null = target; node; node = node[PARENT]) {
    const registrations = node[OBSERVERS];
    if (registrations)
      for (const registration of registrations.values()) registration(mutation, node === target, taken);
  }
}
