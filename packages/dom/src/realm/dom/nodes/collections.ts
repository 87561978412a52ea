// NodeList and HTMLCollection.

import type { ListName } from '../../../kernel/lists.js';
import { ask } from '../../bridge.js';
import { isIndex, memo } from '../idl.js';
import { ITEMS, NUMBER, SOURCE } from '../slots.js';
import type { Element } from './element.js';
import type { Node } from './node.js';
import { attr, listOf } from './walk.js';
import { nodeAt } from './wrappers.js';

export interface List<Item> {
  [ITEMS]: () => readonly Item[];
  /** On a list of the kernel's, whose length and items need no wrappers for the others. */
  [SOURCE]?: { root: Node; length(): number; item(index: number): Item | undefined };
}

const lengthOf = (list: List<unknown>): number => list[SOURCE]?.length() ?? list[ITEMS]().length;

function itemOf(list: List<unknown>, index: number): unknown {
  const source = list[SOURCE];
  return source ? source.item(index) : list[ITEMS]()[index];
}

/** Gives a class `length`, `item` and the iteration of an array, over its `ITEMS`. */
export function makeList(target: { prototype: object }, iterable = false): void {
  const members = {
    get length() {
      return lengthOf(this as unknown as List<unknown>);
    },
    item(index: number) {
      return itemOf(this as unknown as List<unknown>, index >>> 0) ?? null;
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
  if (isIndex(key)) return itemOf(list, Number(key));
  return typeof key === 'symbol' || key in list
    ? undefined
    : ((list.namedItem ?? list.getNamedItem)?.call(list, key) ?? undefined);
}

export const indexedAccess: ProxyHandler<Indexed> = {
  get: (list, key) => lookUp(list, key) ?? list[key as never],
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

/** An instance of `kind` that follows one of the kernel's lists. */
export function kernelList<Made extends object>(
  kind: { prototype: Made },
  root: Node,
  name: ListName,
  argument = '',
  handler = indexedAccess,
): Made {
  const list = Object.create(kind.prototype);
  list[ITEMS] = () => listOf(root, name, argument);
  list[SOURCE] = {
    root,
    length: () => ask('listLength', root[NUMBER], name, argument),
    item: (index: number) => nodeAt(ask('listItem', root[NUMBER], name, argument, index)) ?? undefined,
  };
  return new Proxy(list, handler) as Made;
}

/** The same HTMLCollection at each call. */
export const collectionOf = (root: Node, name: ListName, argument = ''): HTMLCollection =>
  memo(root, `${name} ${argument}`, () => kernelList(HTMLCollection, root, name, argument));
