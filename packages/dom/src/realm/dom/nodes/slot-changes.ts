// `slotchange`, which fires in a microtask on each slot whose assigned nodes are no longer the same.

import { fire } from '../events/dispatch.js';
import { microtask } from '../idl.js';
import { HOST, PARENT, SHADOW } from '../slots.js';
import type { Element } from './element.js';
import type { ShadowRoot } from './fragment.js';
import { addWitness, type Mutation } from './mutations.js';
import type { Node } from './node.js';
import { assignedNodesOf, listOf, rootOf, tagOf } from './walk.js';

const changed = new Set<Node>();
const known = new WeakMap<Element, Node[]>();

function flush(): void {
  const shadows = [...changed];
  changed.clear();
  const slots = shadows
    .flatMap((shadow) => listOf(shadow, 'tag', 'slot'))
    .map((slot) => ({ slot, before: known.get(slot) ?? [], now: assignedNodesOf(slot) }));
  // A node leaves its old slot before it enters the new one.
  const gains = ({ before, now }: (typeof slots)[number]) => Number(now.length >= before.length);
  for (const { slot, before, now } of slots.sort((a, b) => gains(a) - gains(b))) {
    known.set(slot, now);
    if (before.length !== now.length || now.some((node, index) => node !== before[index]))
      fire(slot, 'slotchange', { bubbles: true });
  }
}

function checkSlots(shadow: Node | null | undefined): void {
  if (!shadow?.[HOST]) return;
  if (changed.size === 0) microtask(flush);
  changed.add(shadow);
}

function witness(mutation: Mutation): void {
  const { target } = mutation;
  if (mutation.type === 'childList') {
    checkSlots((target as Element)[SHADOW]);
    checkSlots(rootOf(target));
  } else if (mutation.type === 'attributes') {
    if (mutation.name === 'slot') checkSlots((target[PARENT] as Element | null)?.[SHADOW]);
    if (mutation.name === 'name' && tagOf(target) === 'slot') checkSlots(rootOf(target));
  }
}

export function watchSlots(shadow: ShadowRoot): void {
  addWitness(shadow, witness);
  addWitness(shadow[HOST], witness);
}
