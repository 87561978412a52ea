// Everything that hears of a change: caches, readiness, the signals, slots and mutation observers.

import { noteChange } from '../../tasks.js';
import { CONNECTED, DEFINITION, OBSERVERS, OWNER, PARENT, STATE } from '../slots.js';
import type { Element } from './element.js';
import type { Node } from './node.js';
import { attr, isElement } from './walk.js';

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

/** Set while the network parser adds to the document, which owes nothing to what a script has measured. */
export const parser = { isAdding: false };

/** A step of a scripted fade or slide counts too: it ends with the element shown or hidden, which a read must wait for. */
function changesContent(mutation: Mutation): boolean {
  if (mutation.type !== 'attributes') return true;
  if (mutation.name !== 'style') return mutation.name !== 'class';
  return /opacity: 0\.|overflow: hidden/.test(attr(mutation.target, 'style') ?? '');
}

export function recordMutation(mutation: Mutation): void {
  const { target } = mutation;
  const state = target[OWNER][STATE];
  state.version++;
  if (mutation.type === 'attributes') state.changedAt.set(mutation.name, state.version);
  else if (
    mutation.type === 'childList'
      ? mutation.added.some(isElement) || mutation.removed.some(isElement)
      : mutation.type === 'state' && mutation.target[DEFINITION]
  )
    state.changedAt.set('', state.version);
  if (target[CONNECTED] && changesContent(mutation)) noteChange();
  if (state.witnesses.length > 0) for (const witness of state.witnesses) witness(mutation);
  if (!state.isObserved || mutation.type === 'state') return;
  const taken = new Map();
  for (let node: Node | null = target; node; node = node[PARENT]) {
    const registrations = node[OBSERVERS];
    if (registrations)
      for (const registration of registrations.values()) registration(mutation, node === target, taken);
  }
}

export const recordState = (target: Element): void => recordMutation({ type: 'state', target });
