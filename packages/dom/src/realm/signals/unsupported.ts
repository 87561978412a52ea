// What Chromium has and this engine lacks, as listed in missing.json. Each is present, so that a page's feature tests
// take Chromium's path. Calling one raises a certain signal, and reading one is a guess.
import { addListener, windowTarget } from '../dom/events/event-target.js';
import { lazy, lookNative, onEveryInterface } from '../dom/idl.js';
import { STATE } from '../dom/slots.js';
import { signal } from '../report.js';
import missing from './missing.json';

const guesses = lazy(() => require('./guesses.js') as typeof import('./guesses.js'));
const lists: Record<string, string | undefined> = missing;

/** A line of a stack trace that is in this bundle. */
const OWN_FRAME = /[( ]lp:\d/;

const REASONS: [names: RegExp, reason: string][] = [
  [/^(Shared)?Worker$/, 'the page started a worker'],
  [/^WebSocket/, 'the page opened a WebSocket'],
  [/^(indexedDB|IDB)/, 'the page used IndexedDB'],
  [/ImageBitmap/, 'the page read a canvas'],
  [/Audio|^Media/, 'the page used audio or video'],
];

/**
 * Libraries take these up wherever they find them, and have another way to the same content.
 * They stay absent, since a stand-in would send every such page to Chromium.
 */
const OPTIONAL =
  /^(navigation|Navigat(e|ion)\w*|CloseWatcher|Observable|OffscreenCanvas|ReportingObserver|Sanitizer|(Scroll|View)Timeline|Task(Controller|Signal)|URLPattern|CompressionStream|fetchLater|when|setHTML|computedStyleMap|attributeStyleMap|getBattery|highlights|paintWorklet|all|featurePolicy|gpu|memory)$/;

const reasonFor = (name: string) => REASONS.find(([names]) => names.test(name))?.[1] ?? `the page used ${name}`;

/** A function or class whose use signals and throws. */
export function unsupported(name: string): () => never {
  function standIn(): never {
    signal('certain', reasonFor(name));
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
    if (isBuiltIn || OPTIONAL.test(name))
      return guesses().guess(`the page tested for ${name}`, undefined, { isMinor: true });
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
    if (Reflect.has(target, name) || OPTIONAL.test(name)) continue;
    Object.defineProperty(target, name, {
      configurable: true,
      get: () => (name === entry ? guesses().guess(reasonFor(name), undefined, { isMinor: true }) : unsupported(name)),
      set(value) {
        signal('suspect', reasonFor(name));
        Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}

onEveryInterface((name, Class) => {
  addStandIns(Class.prototype, lists[name]);
  addStandIns(Class, lists[`${name}.`]);
});

/** Why an uncaught exception may be this engine's doing and not the page's. */
function faultBehind({ message, stack }: Partial<Error>): string | undefined {
  const name = /(\w+) is not (?:a function|a constructor|defined)/.exec(`${message}`)?.[1];
  if (name && (OPTIONAL.test(name) || missing.withoutStandIn.includes(` ${name} `))) return reasonFor(name);
  const isSlip = /^Cannot (read|set) propert|is not (a function|iterable)/.test(`${message}`);
  const isInEngine = OWN_FRAME.test(/^ +at .*/m.exec(`${stack}`)?.[0] ?? '');
  return isSlip && (isInEngine || /'(baseVal|animVal)'/.test(`${message}`))
    ? 'a script failed inside the dom engine'
    : undefined;
}

// Polyfills test the language's built-ins by calling them, so those have no stand-ins. Their absence shows as an error.
for (const type of ['error', 'unhandledrejection'])
  addListener(windowTarget, type, {
    capture: false,
    callback({ [STATE]: { members } }) {
      const reason = faultBehind(Object(members.error ?? members.reason));
      if (reason) signal('certain', reason);
    },
  });
