import type { ParentNode } from 'domhandler';

/**
 * Remembers a function's result on the node that it was given. A WeakMap would do, but V8's young collections take its
 * values to be alive, which would move every page's whole tree to the old heap.
 */
export function memoize<K extends ParentNode, V>(compute: (node: K) => V): (node: K) => V {
  return (node: K & { memos?: Map<unknown, unknown> }) => {
    node.memos ??= new Map();
    if (!node.memos.has(compute)) node.memos.set(compute, compute(node));
    return node.memos.get(compute) as V;
  };
}

/** Adds a value to the list under a key. */
export function addTo<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Leaves out the optional fields that have nothing to say. */
export const withoutBlanks = <T extends object>(record: T): T =>
  Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined && value !== '')) as T;
