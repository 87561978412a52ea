// What Web IDL gives every interface.
import { classLoaded, defineGlobal, lazyGlobal, loosen } from '../globals.js';
import { MEMO } from './slots.js';

const { defineProperty, getOwnPropertyNames } = Object;

export type Interface = { prototype: object; name: string };

/** Calls `load` once, on first use. A `require` inside it delays a whole module. */
export function lazy<Value>(load: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= load());
}

const interfaceHooks: ((name: string, Class: Interface) => void)[] = [];
const known: [string, Interface][] = [];

/** Runs `hook` on each class that has been named, and on each that will be. */
export function onEveryInterface(hook: (typeof interfaceHooks)[number]): void {
  interfaceHooks.push(hook);
  for (const [name, Class] of known) hook(name, Class);
}

const natives = new WeakSet<object>();

/** Libraries such as jQuery, Vue and lodash use a function only if it prints as a native one. */
export function lookNative<Value>(member: Value): Value {
  if (typeof member === 'function') natives.add(member);
  return member;
}

const sourceOf = Function.prototype.toString;
const printing = {
  toString(this: { name: string }): string {
    return natives.has(this) ? `function ${this.name}() { [native code] }` : Reflect.apply(sourceOf, this, []);
  },
};
defineProperty(Function.prototype, 'toString', { value: lookNative(printing.toString) });

/** Names a class, whatever the minifier called it. */
export function named<Class extends Interface>(name: string, target: Class): Class {
  loosen(target.prototype);
  defineProperty(lookNative(target), 'name', { value: name });
  defineProperty(target.prototype, Symbol.toStringTag, { value: name, configurable: true });
  classLoaded(name, target);
  known.push([name, target]);
  for (const hook of interfaceHooks) hook(name, target);
  return target;
}

/** Also makes its members enumerable: zone.js and other wrappers find them with `for…in`. */
export function asInterface<Class extends Interface>(name: string, target: Class): Class {
  loosen(target.prototype);
  for (const key of getOwnPropertyNames(target.prototype))
    if (key !== 'constructor') defineProperty(target.prototype, key, { enumerable: true });
  return named(name, target);
}

/** Calls `asInterface` on each class, under its key. */
export function interfaces(classes: Record<string, Interface>): void {
  for (const name in classes) asInterface(name, classes[name] as Interface);
}

export function exposeNow(classes: Record<string, Interface>): void {
  for (const name in classes) defineGlobal(name, named(name, classes[name] as Interface));
}

/** Makes a global of each of `names`, which are exports of a module that is loaded when one is first used. */
export function exposeLazily(names: string, load: () => object): void {
  const make = (name: string) => {
    const value = (load() as Record<string, unknown>)[name];
    // The minifier has renamed it, unless `named` has been there.
    return typeof value === 'function' && !natives.has(value)
      ? defineProperty(lookNative(value), 'name', { value: name })
      : value;
  };
  for (const name of names.split(' ')) lazyGlobal(name, make);
}

/** Puts constants on a class and its instances. */
export function constants(target: Interface, values: Record<string, number>): void {
  Object.assign(target, values);
  Object.assign(target.prototype, values);
}

/** The same object on each read, as for `classList` or `childNodes`. */
export function memo<Value>(owner: object, key: string, make: () => Value): Value {
  const holder = owner as { [MEMO]?: Record<string, unknown> };
  holder[MEMO] ??= Object.create(null) as Record<string, unknown>;
  holder[MEMO][key] ??= make();
  return holder[MEMO][key] as Value;
}

/** What `memo` has made so far. */
export const peek = <Value>(owner: object, key: string): Value | undefined =>
  (owner as { [MEMO]?: Record<string, Value> })[MEMO]?.[key];

const exceptions = lazy(() => require('../apis/dom-exception.js') as typeof import('../apis/dom-exception.js'));

export const domError = (name: string, message: string): Error => new (exceptions().DOMException)(message, name);

export const isIndex = (key: string | symbol): key is string =>
  typeof key === 'string' && key.charCodeAt(0) <= 57 && String(Number(key) >>> 0) === key;

export const tokensOf = (text: string | null): string[] => text?.match(/[^\t\n\f\r ]+/g) ?? [];

/** Uses no global, since pages replace both `Promise` and `queueMicrotask`. */
export async function microtask(callback: () => void): Promise<void> {
  await undefined;
  callback();
}

/** Whether a list such as `class` holds this token. It allocates nothing, as selectors call it for every element. */
export function hasToken(list: string | null, token: string): boolean {
  if (list === null || token === '') return false;
  for (let at = list.indexOf(token); at >= 0; at = list.indexOf(token, at + 1))
    if (!(list.charCodeAt(at - 1) > 32) && !(list.charCodeAt(at + token.length) > 32)) return true;
  return false;
}

export interface Deferred<Value> {
  promise: Promise<Value>;
  resolve(value: Value): void;
  reject(reason: unknown): void;
}

export function deferred<Value>(): Deferred<Value> {
  const made = {} as Deferred<Value>;
  made.promise = new Promise((resolve, reject) => Object.assign(made, { resolve, reject }));
  return made;
}

/** Gives a class the iteration of a list of names and values. */
export function makePairs<Self>(
  { prototype }: { prototype: Self },
  pairsOf: (self: Self) => readonly (readonly [string, unknown])[],
): void {
  function entries(this: Self) {
    return pairsOf(this)
      .map((pair) => [...pair])
      .values();
  }
  Object.assign(prototype as object, {
    entries,
    [Symbol.iterator]: entries,
    keys(this: Self) {
      return pairsOf(this)
        .map(([name]) => name)
        .values();
    },
    values(this: Self) {
      return pairsOf(this)
        .map(([, value]) => value)
        .values();
    },
    forEach(this: Self, visit: (value: unknown, name: string, self: Self) => void, receiver?: unknown) {
      for (const [name, value] of pairsOf(this)) visit.call(receiver, value, name, this);
    },
  });
}
