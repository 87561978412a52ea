// A second line of defence. Node 20.18 gives a page's `import()` a promise of the process, and in any version an
// `import()` at the very end of the stack fails with an error of the process. Such an object leads only to the
// language's built-ins. Frozen, and with no code made from strings, they let a page neither run nor observe anything.

/** What code assigns on its own objects. A frozen prototype would refuse that too, so these become accessors. */
const OVERRIDDEN = ['name', 'message', 'toString', 'valueOf'];

/** Returns the values that are now behind accessors. */
function allowOverriding(prototype: object): unknown[] {
  const hidden: unknown[] = [];
  for (const key of OVERRIDDEN) {
    const about = Object.getOwnPropertyDescriptor(prototype, key);
    if (!about?.writable) continue;
    hidden.push(about.value);
    Object.defineProperty(prototype, key, {
      get: () => about.value,
      set(value) {
        Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
  return hidden;
}

function freezeAll(roots: unknown[]): void {
  const found = new Set(roots);
  for (const value of found) {
    if (Object(value) !== value) continue;
    Object.freeze(value);
    found.add(Object.getPrototypeOf(value));
    for (const key of Reflect.ownKeys(value as object)) {
      const about = Object.getOwnPropertyDescriptor(value, key);
      found.add(about?.value).add(about?.get).add(about?.set);
    }
  }
}

export function freezeBuiltIns(): void {
  const errors = [Error, TypeError, RangeError, SyntaxError, EvalError, ReferenceError, AggregateError];
  const hidden = [Object, Function, ...errors].flatMap(({ prototype }) => allowOverriding(prototype));
  const iterators = [[].values(), ''[Symbol.iterator](), ''.matchAll(/./g)];
  freezeAll([
    Object,
    Function,
    Promise,
    Array,
    String,
    Number,
    Boolean,
    Symbol,
    BigInt,
    ...errors,
    ...iterators,
    ...hidden,
  ]);
}

/** Deno gives an `import()` that has no script of a page behind it to its own loader, which would hand out `node:fs`. */
export function closeModuleLoader(): void {
  const loader = process.getBuiltinModule('node:module') as { registerHooks?(hooks: { resolve(): never }): void };
  loader.registerHooks?.({
    resolve() {
      throw new TypeError('Failed to fetch dynamically imported module.');
    },
  });
}
