import { LpError } from '@lp/base/errors';
import type { AnyNode, Snapshot, View } from '@lp/web/read/snapshot';
import { follow, trailTo } from './trail.js';

/** The ids that users see for the nodes of one document. They map to the handles of whichever engine has it. */
export class NodeIds {
  readonly #next: () => number;
  #handles = new Map<number, number>();
  #ids = new Map<number, number>();

  constructor(next: () => number) {
    this.#next = next;
  }

  get used(): boolean {
    return this.#ids.size > 0;
  }

  find(id: number, snapshot: Snapshot): AnyNode | undefined {
    const handle = this.#handles.get(id);
    return handle === undefined ? undefined : snapshot.nodeOf(handle);
  }

  view(snapshot: Snapshot): View {
    return {
      snapshot,
      idOf: (node) => {
        const handle = snapshot.handleOf(node);
        return this.#ids.get(handle) ?? this.#link(this.#next(), handle);
      },
      nodeOf: (id) => {
        const node = this.find(id, snapshot);
        if (node) return node;
        throw new LpError('stale_node', `Node ${id} is not in the page now.`, {
          hint: 'Read the tree again, and use an id from it.',
          url: snapshot.url,
        });
      },
    };
  }

  /** Carries the ids over to another engine's copy of the page. Those without a sure counterpart go stale. */
  move(from: Snapshot | undefined, to: Snapshot | undefined): void {
    const handles = this.#handles;
    this.#handles = new Map();
    this.#ids = new Map();
    if (!from || !to) return;
    for (const [id, handle] of handles) {
      const node = from.nodeOf(handle);
      const counterpart = node && follow(to.root, trailTo(node));
      if (counterpart && !this.#ids.has(to.handleOf(counterpart))) this.#link(id, to.handleOf(counterpart));
    }
  }

  #link(id: number, handle: number): number {
    this.#ids.set(handle, id);
    this.#handles.set(id, handle);
    return id;
  }
}
