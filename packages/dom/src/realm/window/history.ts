// The document's URL, with `location` and `history`. Entries of other documents are kept by lp.
import { withoutFragment } from '@lp/net/url';
import type { UrlParts } from '../../services.js';
import { ask, call, parseJson, plainJson } from '../bridge.js';
import { dispatch } from '../dom/events/dispatch.js';
import { named } from '../dom/idl.js';
import { defineGlobal, lazyGlobals } from '../globals.js';
import { navigateFrame } from '../navigation.js';
import { settings } from '../settings.js';
import { noteChange, queueTask } from '../tasks.js';
import { partsOf, resolveUrl, URL_PARTS } from '../urls.js';

/** Chromium keeps no more. */
const MAX_ENTRIES = 50;

export interface Entry {
  url: string;
  /** The state as it was serialized, and the copy that the page has been given. */
  stored?: string | null;
  state?: unknown;
  /** The state that the Navigation API gave it, serialized. */
  routerState?: string;
}

/** A navigation that is about to happen. */
export interface Departure {
  type: 'push' | 'replace' | 'reload' | 'traverse';
  url: string;
  /** Where a traversal leads. */
  target?: Entry;
  stored?: string | null;
  isSameDocument?: boolean;
  isHashChange?: boolean;
  isByUser?: boolean;
  source?: object;
  formData?: object;
  download?: string;
}

/** The Navigation API puts its own here, once a page uses it. */
export const router: { mayGo(departure: Departure): boolean; went(type: Departure['type'], before: Entry): void } = {
  mayGo: () => true,
  went() {},
};

type Cloning = typeof import('../apis/structured-clone.js');
type Kept = [index: number, ...entries: [url: string, stored: string | null, routerState: string | null][]];

const cloning = () => require('../apis/structured-clone.js') as Cloning;

/** The entries that the document had when it was left or reloaded. Their states are decoded when they are read. */
function restore(): [index: number, entries: Entry[]] {
  const [index, ...kept]: Kept = parseJson(settings.tab.ownHistory ?? '[0]');
  const restored = kept.map(
    ([url, stored, routerState]): Entry => ({ url, stored, routerState: routerState ?? undefined }),
  );
  return restored[index]?.url === settings.url ? [index, restored] : [0, [{ url: settings.url }]];
}

const [firstIndex, restored] = restore();
export const entries = restored;
let entry = entries[firstIndex] as Entry;
let parts: UrlParts | undefined;

export const currentEntry = (): Entry => entry;
export const currentUrl = (): string => entry.url;

function show(next: Entry): void {
  if (next.url !== entry.url) {
    parts = undefined;
    noteChange();
    call('setUrl', next.url);
  }
  entry = next;
  call(
    'keep',
    'ownHistory',
    plainJson([
      entries.indexOf(entry),
      ...entries.map(({ url, stored, routerState }) => [url, stored ?? null, routerState ?? null]),
    ]),
  );
}

export function keep(routerState: string): void {
  entry.routerState = routerState;
  show(entry);
}

function stateNow(): unknown {
  if (entry.stored) entry.state ??= cloning().deserialize(entry.stored);
  return entry.state ?? null;
}

function add(next: Entry, replace: boolean): void {
  const index = entries.indexOf(entry);
  if (replace) entries[index] = next;
  else entries.splice(index + 1, entries.length, next);
  if (entries.length > MAX_ENTRIES) entries.shift();
  show(next);
}

function announceMove(oldURL: string): void {
  const newURL = entry.url;
  dispatch(window, new PopStateEvent('popstate', { state: stateNow() }));
  if (oldURL !== newURL && withoutFragment(oldURL) === withoutFragment(newURL))
    queueTask(() => dispatch(window, new HashChangeEvent('hashchange', { oldURL, newURL })));
}

/** Makes a navigation within the document, which may be one that a router has intercepted. */
export function commit({ type, url, target, stored }: Departure): void {
  const before = entry;
  if (target) show(target);
  else if (type !== 'reload') add({ url, stored }, type === 'replace');
  router.went(type, before);
  if (target) announceMove(before.url);
}

export function goToFragment(url: string, replace: boolean, cause?: Partial<Departure>): void {
  const before = entry.url;
  const type = replace || url === before ? 'replace' : 'push';
  const departure: Departure = { ...cause, type, url, isSameDocument: true, isHashChange: url !== before };
  if (!router.mayGo(departure)) return;
  commit(departure);
  ask('scrollToFragment', settings.document, true);
  announceMove(before);
}

/** Says whether the entry is one of this document's. */
export function traverseWithin(delta: number): boolean {
  const target = entries[entries.indexOf(entry) + delta];
  if (!target || delta === 0) return false;
  const { url } = target;
  const isHashChange = url !== entry.url && withoutFragment(url) === withoutFragment(entry.url);
  const departure: Departure = { type: 'traverse', url, target, isSameDocument: true, isHashChange };
  if (router.mayGo(departure)) commit(departure);
  return true;
}

function reload(): void {
  if (settings.frame !== 0) navigateFrame(settings.frame, { url: withoutFragment(entry.url), replace: true });
  else if (router.mayGo({ type: 'reload', url: entry.url })) call('traverse', 0);
}

export function go(delta: number): void {
  if (delta === 0) {
    reload();
    return;
  }
  queueTask(() => {
    if (traverseWithin(delta)) return;
    const index = entries.indexOf(entry) + delta;
    call('traverse', index < 0 ? index : index - entries.length + 1);
  });
}

function assign(address: unknown, replace = false): void {
  const url = resolveUrl(`${address}`);
  if (url === undefined) throw new DOMException(`'${address}' is not a valid URL.`, 'SyntaxError');
  // A document that leaves before it has loaded gets no entry of its own.
  const isLeavingEarly = document.readyState !== 'complete' && withoutFragment(url) !== withoutFragment(entry.url);
  navigateFrame(settings.frame, { url, replace: replace || isLeavingEarly });
}

const partsNow = (): UrlParts => {
  parts ??= partsOf(entry.url);
  return parts;
};

class Location {
  get [Symbol.toStringTag]() {
    return 'Location';
  }
}

/** Its members are its own and enumerable, and pages copy them with `{...location}`. */
export const location = Object.setPrototypeOf(
  {
    get href() {
      return entry.url;
    },
    set href(url) {
      assign(url);
    },
    get origin() {
      return partsNow().origin;
    },
    ancestorOrigins: [],
    assign: (url: unknown) => assign(url),
    replace: (url: unknown) => assign(url, true),
    reload,
    toString: () => entry.url,
  },
  Location.prototype,
);

for (const part of URL_PARTS)
  Object.defineProperty(location, part, {
    enumerable: true,
    get: () => partsNow()[part],
    set(value) {
      const text = part === 'hash' && `${value}` === '' ? '#' : `${value}`;
      const next = partsOf(entry.url, part, text);
      if (part !== 'hash' || next.hash !== partsNow().hash) assign(next.href);
    },
  });

Object.defineProperty(globalThis, 'location', {
  enumerable: true,
  configurable: settings.worker !== undefined,
  get: () => location,
  set: (url) => assign(url),
});
defineGlobal('Location', Location);

/** Whether the document may take this URL without being loaded again. */
export const canRewriteTo = (url: string): boolean =>
  withoutFragment(url) === withoutFragment(entry.url) ||
  (/^https?:/.test(url) && partsOf(url).origin === partsNow().origin);

function changeState(state: unknown, address: unknown, replace: boolean): void {
  const url = address === undefined || address === null || address === '' ? entry.url : resolveUrl(`${address}`);
  if (url === undefined || !canRewriteTo(url))
    throw new DOMException(`A history state object with URL '${address}' cannot be created here.`, 'SecurityError');
  const stored = state === null || state === undefined ? null : cloning().serialize(state);
  const departure: Departure = { type: replace ? 'replace' : 'push', url, stored, isSameDocument: true };
  if (router.mayGo(departure)) commit(departure);
}

lazyGlobals({
  History: () =>
    named(
      'History',
      class {
        scrollRestoration = 'auto';

        get length() {
          return entries.length + settings.tab.entriesBefore;
        }
        get state() {
          return stateNow();
        }
        pushState(state: unknown, _title: string, url?: unknown) {
          changeState(state, url, false);
        }
        replaceState(state: unknown, _title: string, url?: unknown) {
          changeState(state, url, true);
        }
        go(delta = 0) {
          go(Math.trunc(Number(delta)) || 0);
        }
        back() {
          go(-1);
        }
        forward() {
          go(1);
        }
      },
    ),
  history: () => new History(),
});
