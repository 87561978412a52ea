import { ask } from '../bridge.js';
import { callPage } from '../dom/events/dispatch.js';
import { interfaces, microtask } from '../dom/idl.js';
import { NodeList, staticList } from '../dom/nodes/collections.js';
import type { Mutation } from '../dom/nodes/mutations.js';
import type { Node } from '../dom/nodes/node.js';
import { assertNode } from '../dom/nodes/tree.js';
import { NUMBER, OBSERVERS, STATE } from '../dom/slots.js';

type Observed = Exclude<Mutation, { type: 'state' }>;
type Callback = (records: MutationRecord[], observer: MutationObserver) => void;

export class MutationRecord {
  readonly type: string;
  readonly target: Node;
  readonly addedNodes: NodeList;
  readonly removedNodes: NodeList;
  readonly previousSibling: Node | null;
  readonly nextSibling: Node | null;
  readonly attributeName: string | null;
  readonly attributeNamespace: string | null;
  oldValue: string | null = null;

  constructor(mutation: Observed) {
    const children = mutation.type === 'childList' ? mutation : undefined;
    const attribute = mutation.type === 'attributes' ? mutation : undefined;
    this.type = mutation.type;
    this.target = mutation.target;
    this.addedNodes = staticList(NodeList, children?.added ?? []);
    this.removedNodes = staticList(NodeList, children?.removed ?? []);
    this.previousSibling = children?.previous ?? null;
    this.nextSibling = children?.next ?? null;
    this.attributeName = attribute?.name ?? null;
    this.attributeNamespace = attribute?.namespace ?? null;
  }
}

const pending = new Set<MutationObserver>();
let made = 0;

function notify(): void {
  const observers = [...pending].sort((a, b) => a[STATE].order - b[STATE].order);
  pending.clear();
  for (const observer of observers) {
    const records = observer[STATE].records.splice(0);
    if (records.length > 0) callPage(() => observer[STATE].callback.call(observer, records, observer));
  }
}

export class MutationObserver {
  declare [STATE]: { callback: Callback; order: number; records: MutationRecord[]; targets: Set<Node> };

  constructor(callback: Callback) {
    if (typeof callback !== 'function')
      throw new TypeError("Failed to construct 'MutationObserver': parameter 1 is not of type 'Function'.");
    this[STATE] = { callback, order: made++, records: [], targets: new Set() };
  }

  observe(target: Node, options: MutationObserverInit = {}) {
    assertNode(target, 'observe');
    const { subtree, childList, attributeOldValue, characterDataOldValue, attributeFilter } = options;
    const {
      attributes = attributeOldValue !== undefined || !!attributeFilter,
      characterData = characterDataOldValue !== undefined,
    } = options;
    if (!childList && !attributes && !characterData)
      throw new TypeError(
        "The options object must set at least one of 'attributes', 'characterData', or 'childList' to true.",
      );
    const wanted = { childList, attributes, characterData, state: false };
    const { records, targets } = this[STATE];
    targets.add(target);
    ask('observe', target[NUMBER]);
    target[OBSERVERS] ??= new Map();
    target[OBSERVERS].set(this, (mutation, isTarget, taken) => {
      if (!wanted[mutation.type] || !(isTarget || subtree)) return;
      if (mutation.type === 'attributes' && attributeFilter && !attributeFilter.includes(mutation.name)) return;
      const record = (taken.get(this) as MutationRecord | undefined) ?? new MutationRecord(mutation as Observed);
      if ('oldValue' in mutation && (mutation.type === 'attributes' ? attributeOldValue : characterDataOldValue))
        record.oldValue = mutation.oldValue;
      if (taken.has(this)) return;
      taken.set(this, record);
      records.push(record);
      if (pending.size === 0) microtask(notify);
      pending.add(this);
    });
  }

  disconnect() {
    const { targets, records } = this[STATE];
    for (const target of targets) target[OBSERVERS]?.delete(this);
    targets.clear();
    records.length = 0;
  }

  takeRecords() {
    return this[STATE].records.splice(0);
  }
}
interfaces({ MutationObserver, MutationRecord });

export { MutationObserver as WebKitMutationObserver };
