// Results that are kept on a node until something in its subtree changes. A WeakMap would do, but V8's young
// collections take its values to be alive, which would move every page's whole tree to the old heap.
import type { ParentNode } from './nodes.js';

/** As a cause: the live state of an element, such as its checkedness. Any other cause is an attribute's name. */
export const LIVE_STATE = '#live';

export type Memos = Map<unknown, { value: unknown; causes: readonly string[] }>;

/** The result is dropped when elements come or go below `node`, when its own children change, or by one of `causes`. */
export function remembered<Node extends ParentNode, Value>(
  node: Node,
  key: unknown,
  causes: readonly string[],
  compute: (node: Node) => Value,
): Value {
  const known = node.memos?.get(key);
  if (known) return known.value as Value;
  const value = compute(node);
  node.memos ??= new Map();
  node.memos.set(key, { value, causes });
  return value;
}

export function memoize<Node extends ParentNode, Value>(
  compute: (node: Node) => Value,
  causes: readonly string[] = [],
): (node: Node) => Value {
  return (node) => remembered(node, compute, causes, compute);
}

function drop(node: ParentNode, cause: string | undefined): void {
  const { memos } = node;
  if (!memos) return;
  if (cause === undefined) node.memos = undefined;
  else for (const [key, { causes }] of memos) if (causes.includes(cause)) memos.delete(key);
}

/** With no `cause`, drops all. A host's children fill the slots of its shadow root, so that forgets too. */
export function forgetOn(node: ParentNode, cause?: string): void {
  drop(node, cause);
  if (node.type === 'tag' && node.shadow) drop(node.shadow, cause);
}

export function forgetAbove(node: ParentNode, cause?: string): void {
  for (let at: ParentNode | null = node; at; at = at.parent) forgetOn(at, cause);
}
