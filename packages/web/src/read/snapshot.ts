import type { AnyNode, PageRoot } from '../tree/nodes.js';

export type { AnyNode, ChildNode, PageData, PageElement, PageRoot, ParentNode, Text } from '../tree/nodes.js';
export type { LiveState, Style } from '../tree/state.js';

/** A page at one moment, in the same form from every engine. All readers work on this. */
export interface Snapshot {
  readonly url: string;
  readonly root: PageRoot;
  /** Whether `live.style` is filled in. */
  styled: boolean;
  /** The engine's number for a node. It stays the same while the node lives, and is never reused in that document. */
  handleOf(node: AnyNode): number;
  nodeOf(handle: number): AnyNode | undefined;
}

/** A snapshot with the node ids that users see, which outlast a change of engine. */
export interface View {
  readonly snapshot: Snapshot;
  /** Hands out an id on first sight. */
  idOf(node: AnyNode): number;
  /** Throws `stale_node` when the node is gone. */
  nodeOf(id: number): AnyNode;
}
