// What Chromium has and this engine lacks, as listed in missing.json. Each is present, so that a page's feature tests
// take Chromium's path. Calling one, or reading its value, moves the page up.
import { addListener, windowTarget } from '../dom/events/event-target.js';
import { lookNative, onEveryInterface } from '../dom/idl.js';
import { STATE } from '../dom/slots.js';
import { signal } from '../report.js';
import { isOptional, moveUpFor, noteLackOf } from './beyond.js';
import missing from './missing.json';

const lists: Record<string, string | undefined> = missing;

/** A line of a stack trace that is in this bundle. */
const OWN_FRAME = /[( ]lp:\d/;

/** A function or class whose use signals and throws. */
export function unsupported(name: string): () => never {
  function standIn(): never {
    moveUpFor(name);
    throw new TypeError(`${name} is not available on this engine.`);
  }
  return Object.defineProperty(lookNative(standIn), 'name', { value: name });
}

/** Each member that it does not have is `member`. */
const withAnyMember = <Target extends object>(target: Target, member: unknown, isMember: RegExp): Target =>
  new Proxy(target, {
    get: (own, key) =>
      typeof key === 'string' && !(key in own) && isMember.test(key) ? member : Reflect.get(own, key),
  });

/** An object whose methods are all unsupported. */
export const unsupportedObject = (name: string): object =>
  withAnyMember({}, unsupported(name), /^(?!then$|toJSON$|addEventListener$)[a-z]/);

const globals = new Map<string, object>();

export function unsupportedGlobal(name: string): object | undefined {
  if (!globals.has(name)) {
    const isCallable = missing.window.includes(` ${name}() `);
    const isBuiltIn = /^[A-Z]/.test(name) && missing.withoutStandIn.includes(` ${name} `);
    if (!isCallable && !isBuiltIn && !missing.window.includes(` ${name} `)) return undefined;
    if (isBuiltIn || isOptional(name)) {
      // Polyfills test for the other built-ins on nearly every page, and then bring their own.
      (name === 'Temporal' ? moveUpFor : noteLackOf)(name);
      return undefined;
    }
    globals.set(
      name,
      isCallable
        ? withAnyMember(unsupported(name), unsupported(name), /^(is[A-Z]|only$|\w*[bB]ound$|supports$)/)
        : unsupportedObject(name),
    );
  }
  return globals.get(name);
}

function addStandIns(target: object, list: string | undefined): void {
  for (const entry of list?.trim().split(' ') ?? []) {
    const name = entry.endsWith(')') ? entry.slice(0, -2) : entry;
    if (Reflect.has(target, name) || isOptional(name)) continue;
    Object.defineProperty(target, name, {
      configurable: true,
      get: () => (name === entry ? moveUpFor(name) : unsupported(name)),
      set(value) {
        noteLackOf(name);
        Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}

onEveryInterface((name, Class) => {
  addStandIns(Class.prototype, lists[name]);
  addStandIns(Class, lists[`${name}.`]);
});

/** Moves the page up if an uncaught exception may be this engine's doing and not the page's. */
function inspect({ message, stack }: Partial<Error>): void {
  const name = /(\w+) is not (?:a function|a constructor|defined)/.exec(`${message}`)?.[1];
  if (name && (isOptional(name) || missing.withoutStandIn.includes(` ${name} `))) moveUpFor(name);
  const isSlip = /^Cannot (read|set) propert|is not (a function|iterable)/.test(`${message}`);
  const isInEngine = OWN_FRAME.test(/^ +at .*/m.exec(`${stack}`)?.[0] ?? '');
  if (isSlip && (isInEngine || /'(baseVal|animVal)'/.test(`${message}`)))
    signal('certain', 'a script failed inside the dom engine');
}

// Polyfills test the language's built-ins by calling them, so those have no stand-ins. Their absence shows as an error.
for (const type of ['error', 'unhandledrejection'])
  addListener(windowTarget, type, {
    capture: false,
    callback({ [STATE]: { members } }) {
      inspect(Object(members.error ?? members.reason));
    },
  });
