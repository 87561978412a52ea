// Old pages declare a `URL`, an `Event` or a `History` of their own. Where the bundle names one of these globals, the
// bundler makes it read `originals` instead.

export const KEPT_GLOBALS = [
  'AbortController',
  'DOMException',
  'ErrorEvent',
  'Event',
  'EventTarget',
  'HashChangeEvent',
  'History',
  'MessageEvent',
  'PopStateEvent',
  'TextDecoder',
  'TextEncoder',
  'URL',
  'URLSearchParams',
  'crypto',
  'structuredClone',
];

// `Date.now` reads this too, since the page's own is traced for a move.
const { now } = Date;

export const originals: object = Object.create(globalThis, { now: { value: now } });

/** Call it once all globals are defined. A lazy one stays lazy. */
export function keepOriginals(randomUUID: () => string): void {
  for (const name of KEPT_GLOBALS)
    Object.defineProperty(originals, name, Object.getOwnPropertyDescriptor(globalThis, name) as PropertyDescriptor);
  // What the page draws is traced for a move. What the bundle draws must not be, since Chromium would not ask for it.
  Object.defineProperty(originals, 'crypto', { value: { randomUUID } });
}
