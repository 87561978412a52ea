// The newer built-ins that Chromium has and Node 20 lacks. Pages use these without a polyfill.
import { deferred, lookNative } from '../dom/idl.js';

type Visit = (value: unknown, index: number) => unknown;
type Values = Iterable<unknown>;
type SetLike = { has(value: unknown): boolean; keys(): Values };

function supply<Self>(target: object, members: Record<string, unknown> & ThisType<Self>): void {
  for (const name in members)
    if (!Reflect.has(target, name))
      Object.defineProperty(target, name, { value: lookNative(members[name]), writable: true, configurable: true });
}

function groups(items: Values, keyOf: Visit): Map<unknown, unknown[]> {
  const grouped = new Map<unknown, unknown[]>();
  for (const [index, item] of [...items].entries()) {
    const key = keyOf(item, index);
    if (!grouped.get(key)?.push(item)) grouped.set(key, [item]);
  }
  return grouped;
}

supply(Symbol, { dispose: Symbol.for('Symbol.dispose'), asyncDispose: Symbol.for('Symbol.asyncDispose') });
supply(Map, { groupBy: groups });
supply(Object, {
  groupBy: (items: Values, keyOf: Visit) =>
    Object.setPrototypeOf(
      Object.fromEntries(groups(items, (item, index) => String(keyOf(item, index))) as Map<string, unknown>),
      null,
    ),
});
supply(Promise, {
  withResolvers: deferred,
  try: async (run: (...values: unknown[]) => unknown, ...values: unknown[]) => run(...values),
});
supply(Array, {
  async fromAsync(items: AsyncIterable<unknown> | ArrayLike<unknown>, map: Visit = (item) => item) {
    const result: unknown[] = [];
    for await (const item of Symbol.asyncIterator in Object(items)
      ? (items as AsyncIterable<unknown>)
      : Array.from(items as ArrayLike<unknown>))
      result.push(await map(item, result.length));
    return result;
  },
});
supply<Set<unknown>>(Set.prototype, {
  union(other: SetLike) {
    return new Set([...this, ...other.keys()]);
  },
  intersection(other: SetLike) {
    return new Set([...this].filter((value) => other.has(value)));
  },
  difference(other: SetLike) {
    return new Set([...this].filter((value) => !other.has(value)));
  },
  symmetricDifference(other: SetLike) {
    return new Set([...this, ...other.keys()].filter((value) => this.has(value) !== other.has(value)));
  },
  isSubsetOf(other: SetLike) {
    return [...this].every((value) => other.has(value));
  },
  isSupersetOf(other: SetLike) {
    return [...other.keys()].every((value) => this.has(value));
  },
  isDisjointFrom(other: SetLike) {
    return ![...this].some((value) => other.has(value));
  },
});

const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

function Iterator() {}
Iterator.prototype = iterators;
supply(globalThis, { Iterator });
supply(Iterator, {
  *from(source: Values | globalThis.Iterator<unknown>) {
    yield* Symbol.iterator in Object(source)
      ? (source as Values)
      : { [Symbol.iterator]: () => source as globalThis.Iterator<unknown> };
  },
});

function* numbered(values: Values): Generator<[value: unknown, index: number]> {
  let index = 0;
  for (const value of values) yield [value, index++];
}

function firstWhere(values: Values, test: Visit): [unknown, number] | undefined {
  for (const pair of numbered(values)) if (test(...pair)) return pair;
}

supply<Values>(iterators, {
  *map(visit: Visit) {
    for (const pair of numbered(this)) yield visit(...pair);
  },
  *flatMap(visit: Visit) {
    for (const pair of numbered(this)) yield* visit(...pair) as Values;
  },
  *filter(test: Visit) {
    for (const pair of numbered(this)) if (test(...pair)) yield pair[0];
  },
  *drop(count: number) {
    for (const [value, index] of numbered(this)) if (index >= count) yield value;
  },
  *take(count: number) {
    for (const [value, index] of count > 0 ? numbered(this) : []) {
      yield value;
      if (index + 1 >= count) return;
    }
  },
  toArray() {
    return [...this];
  },
  forEach(visit: Visit) {
    for (const pair of numbered(this)) visit(...pair);
  },
  find(test: Visit) {
    return firstWhere(this, test)?.[0];
  },
  some(test: Visit) {
    return !!firstWhere(this, test);
  },
  every(test: Visit) {
    return !firstWhere(this, (value, index) => !test(value, index));
  },
  reduce(...how: Parameters<unknown[]['reduce']>) {
    return [...this].reduce(...how);
  },
});
