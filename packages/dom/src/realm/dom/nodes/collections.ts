// NodeList and HTMLCollection.
import { isIndex } from '../idl.js';
import { ITEMS, OWNER, STATE } from '../slots.js';
import type { Element } from './element.js';
import type { Node } from './node.js';
import { attr } from './walk.js';

export interface List<Item> {
  [ITEMS]: () => readonly Item[];
}

/** Gives a class `length`, `item` and the iteration of an array, over its `ITEMS`. */
export function makeList(target: { prototype: object }, iterable = false): void {
  const members = {
    get length() {
      return (this as unknown as List<unknown>)[ITEMS]().length;
    },
    item(index: number) {
      return (this as unknown as List<unknown>)[ITEMS]()[index >>> 0] ?? null;
    },
  };
  const { forEach, entries, keys, values } = Array.prototype;
  Object.defineProperties(target.prototype, Object.getOwnPropertyDescriptors(members));
  Object.defineProperty(target.prototype, Symbol.iterator, { value: values, writable: true, configurable: true });
  if (iterable) Object.assign(target.prototype, { forEach, entries, keys, values });
}

export class NodeList {
  declare [ITEMS]: () => readonly Node[];
}
makeList(NodeList, true);

export class HTMLCollection {
  declare [ITEMS]: () => readonly Element[];

  namedItem(name: string): unknown {
    return this[ITEMS]().find((element) => isNamed(element, `${name}`)) ?? null;
  }
}
makeList(HTMLCollection);

export const isNamed = (element: Element, name: string): boolean =>
  name !== '' && (attr(element, 'id') === name || attr(element, 'name') === name);

type Indexed = List<unknown> & { namedItem?(name: string): unknown; getNamedItem?(name: string): unknown };

function lookUp(list: Indexed, key: string | symbol): unknown {
  if (isIndex(key)) return list[ITEMS]()[Number(key)];
  return typeof key === 'symbol' || key in list
    ? undefined
    : ((list.namedItem ?? list.getNamedItem)?.call(list, key) ?? undefined);
}

export const indexedAccess: ProxyHandler<Indexed> = {
  get: (list, key, receiver) => lookUp(list, key) ?? Reflect.get(list, key, receiver),
  has: (list, key) => key in list || lookUp(list, key) !== undefined,
  ownKeys: (list) => [...Object.keys(list[ITEMS]()), ...Reflect.ownKeys(list).filter((key) => !isIndex(key))],
  getOwnPropertyDescriptor(list, key) {
    const value = lookUp(list, key);
    if (value === undefined) return Reflect.getOwnPropertyDescriptor(list, key);
    return { value, configurable: true, enumerable: isIndex(key) };
  },
};

/** An instance of `kind` whose indexes follow `items`. */
export function liveList<Made extends object>(
  kind: { prototype: Made },
  items: () => readonly unknown[],
  handler = indexedAccess,
): Made {
  const list = Object.create(kind.prototype);
  list[ITEMS] = items;
  return new Proxy(list, handler) as Made;
}

/** An instance of `kind` that holds `items` for good. It needs no proxy, and so is faster to read. */
export function staticList<Made extends object>(kind: { prototype: Made }, items: readonly unknown[]): Made {
  const list = Object.create(kind.prototype);
  list[ITEMS] = () => items;
  for (let index = 0; index < items.length; index++) list[index] = items[index];
  return list;
}

/**
 * Runs `query` again only after the document of `root` has changed. If it depends on nothing but the elements and
 * some `attributes`, other changes do not count, so that a loop that edits each item stays linear.
 */
export function cachedQuery<Result>(root: Node, query: () => Result, attributes?: readonly string[]): () => Result {
  const causes = attributes && ['', ...attributes];
  let [ranAt, result] = [-1, undefined as Result];
  return () => {
    const { version, changedAt } = root[OWNER][STATE];
    if (ranAt !== version && (causes?.some((cause) => (changedAt.get(cause) ?? 0) > ranAt) ?? true)) result = query();
    ranAt = version;
    return result;
  };
}

export const liveNodeList = (items: () => readonly Node[]): NodeList => liveList(NodeList, items);

export const liveElements = (root: Node, query: () => Element[], attributes?: readonly string[]): HTMLCollection =>
  liveList(HTMLCollection, cachedQuery(root, query, attributes));
