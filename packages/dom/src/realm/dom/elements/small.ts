// Elements with only a few members of their own.

import { ask, plainJson } from '../../bridge.js';
import { signal } from '../../report.js';
import { BODY_EVENTS, defineHandlers } from '../events/handlers.js';
import { lazy } from '../idl.js';
import type { Element } from '../nodes/element.js';
import type { ShadowRoot } from '../nodes/fragment.js';
import type { Node } from '../nodes/node.js';
import { setText } from '../nodes/tree.js';
import { assignedNodesOf, childrenOf, isElement, rootOf, tagOf, textOf } from '../nodes/walk.js';
import { numberOf } from '../nodes/wrappers.js';
import { CONTENT, HOST, NUMBER } from '../slots.js';
import { type Behaviour, behaviour } from './behaviour.js';

const sheets = lazy(() => require('../css/sheets.js') as typeof import('../css/sheets.js'));

export function body(): Behaviour {
  const members = Object.create(null);
  defineHandlers(members, BODY_EVENTS);
  return { members };
}

export const title = behaviour({
  get text() {
    return textOf(this);
  },
  set text(value) {
    setText(this, value);
  },
});

export const script = title;

export const template = behaviour({
  get content() {
    return this[CONTENT];
  },
});

export const sheetOwner = behaviour({
  get sheet() {
    return sheets().sheetOf(this);
  },
});

export const style = behaviour(sheetOwner.members, {
  get disabled() {
    return sheets().sheetOf(this)?.disabled ?? false;
  },
  set disabled(value) {
    const sheet = sheets().sheetOf(this);
    if (sheet) sheet.disabled = value;
  },
});

function slotted(slot: Element, flatten?: boolean): Node[] {
  const assigned = assignedNodesOf(slot);
  if (!flatten) return assigned;
  const isSlot = (node: Node): node is Element => tagOf(node) === 'slot' && !!rootOf(node)[HOST];
  return (assigned.length > 0 ? assigned : childrenOf(slot)).flatMap((node) =>
    isSlot(node) ? slotted(node, true) : node,
  );
}

export const slot = behaviour({
  assignedNodes(options?: { flatten?: boolean }) {
    return slotted(this, options?.flatten);
  },
  assignedElements(options?: { flatten?: boolean }) {
    return slotted(this, options?.flatten).filter(isElement);
  },
  assign(...nodes: Node[]) {
    const root = rootOf(this) as ShadowRoot;
    if (!root[HOST]) return;
    ask('assignSlot', root[NUMBER], this[NUMBER], plainJson(nodes.map(numberOf)));
    // A snapshot assigns slots by name.
    signal('certain', 'the page assigned slots by script');
  },
});
