// The window's own properties. The bundle is evaluated anew for each document, so all that can wait is lazy.
const { defineProperty, getOwnPropertyDescriptor } = Object;

/** Interfaces are not enumerable; attributes and functions are. */
const isEnumerable = (name: string): boolean => name.charCodeAt(0) > 90;

export function defineGlobal(name: string, value: unknown): void {
  defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: isEnumerable(name) });
}

export function defineGlobals(values: Record<string, unknown>): void {
  for (const name in values) defineGlobal(name, values[name]);
}

/** The value is made on first use. `require` of a module inside `make` delays the whole module. */
export function lazyGlobal(name: string, make: (name: string) => unknown): void {
  let made: { value: unknown } | undefined;
  const get = () => {
    made ??= { value: make(name) };
    // The page may have put something else there, such as a wrapper of this getter.
    if (getOwnPropertyDescriptor(globalThis, name)?.get === get) defineGlobal(name, made.value);
    return made.value;
  };
  const set = (value: unknown) => defineGlobal(name, value);
  defineProperty(globalThis, name, { configurable: true, enumerable: isEnumerable(name), get, set });
}

export function lazyGlobals(makers: Record<string, () => unknown>): void {
  for (const name in makers) lazyGlobal(name, makers[name] as () => unknown);
}

const [PADDING, MORE_PADDING] = [Symbol(), Symbol()];

/**
 * Call it before giving a prototype many members. V8 copies the whole shape of a class's prototype for each, unless a
 * deletion has made it a dictionary. That works only until an instance is used.
 */
export function loosen(target: object): void {
  const holder = target as Record<symbol, unknown>;
  defineProperty(holder, PADDING, { configurable: true });
  defineProperty(holder, MORE_PADDING, { configurable: true });
  delete holder[PADDING];
  delete holder[MORE_PADDING];
}

/** Copies methods and accessors to a prototype. */
export function extend<Self>(target: object, members: object & ThisType<Self>): void {
  for (const key of Reflect.ownKeys(members))
    defineProperty(target, key, getOwnPropertyDescriptor(members, key) as PropertyDescriptor);
}

type Patch = (loaded: never) => void;
const classes = new Map<string, unknown>();
const patches = new Map<string, Patch[]>();

/** Runs `patch` on the class of that name, as soon as it exists. */
export function onClass<Class>(name: string, patch: (loaded: Class) => void): void {
  if (classes.has(name)) patch(classes.get(name) as Class);
  else patches.set(name, [...(patches.get(name) ?? []), patch]);
}

export function classLoaded(name: string, loaded: unknown): void {
  classes.set(name, loaded);
  const waiting = patches.get(name);
  if (waiting) for (const patch of waiting) patch(loaded as never);
}
