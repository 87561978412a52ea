// Small APIs that libraries take up whenever they find them.
import { EventTarget } from '../dom/events/event-target.js';
import { schedule } from '../tasks.js';
import type { AbortSignal } from './abort.js';

type Rules = Record<string, ((...values: unknown[]) => unknown) | undefined>;

/** No policy is enforced, so the values can stay plain strings. */
export const trustedTypes = {
  emptyHTML: '',
  emptyScript: '',
  defaultPolicy: null,
  isHTML: () => false,
  isScript: () => false,
  isScriptURL: () => false,
  getAttributeType: () => null,
  getPropertyType: () => null,
  createPolicy(name: string, rules: Rules = {}) {
    const create = (rule: string) => [rule, (...values: unknown[]) => `${rules[rule]?.(...values) ?? ''}`];
    return { name, ...Object.fromEntries(['createHTML', 'createScript', 'createScriptURL'].map(create)) };
  },
};

const later = (delay = 0) =>
  new Promise<void>((resolve) => schedule(() => resolve(), delay, delay > 0 ? 'timer' : 'task'));

export const scheduler = {
  yield: () => later(),
  async postTask(run: () => unknown, { delay, signal }: { delay?: number; signal?: AbortSignal } = {}) {
    await later(delay);
    signal?.throwIfAborted();
    return run();
  },
};

/** Nothing is animated, but the update runs later, as it does after the old view was captured. */
export function startViewTransition(options?: (() => unknown) | { update?: () => unknown }): object {
  const update = typeof options === 'function' ? options : options?.update;
  const done = later().then(async () => void (await update?.()));
  return { ready: done, updateCallbackDone: done, finished: done, types: new Set(), skipTransition() {} };
}

type CookieQuery = string | { name?: string } | undefined;
type CookieInit = { name: string; value?: string; path?: string; domain?: string; expires?: number; sameSite?: string };

function cookiesNamed(query: CookieQuery): { name: string; value: string }[] {
  const wanted = typeof query === 'string' ? query : query?.name;
  const cookies = document.cookie
    .split('; ')
    .filter(Boolean)
    .map((pair) => ({ name: pair.slice(0, Math.max(pair.indexOf('='), 0)), value: pair.slice(pair.indexOf('=') + 1) }));
  return cookies.filter(({ name }) => wanted === undefined || name === wanted);
}

function storeCookie({ name, value = '', path = '/', domain, expires, sameSite = 'strict' }: CookieInit): void {
  const parts = [
    `${name}=${value}`,
    `path=${path}`,
    `samesite=${sameSite}`,
    domain && `domain=${domain}`,
    expires && `expires=${new Date(expires).toUTCString()}`,
  ];
  Reflect.set(document, 'cookie', parts.filter(Boolean).join('; '));
}

export const cookieStore = Object.assign(new EventTarget(), {
  get: async (query: CookieQuery) => cookiesNamed(query)[0] ?? null,
  getAll: async (query: CookieQuery) => cookiesNamed(query),
  set: async (cookie: string | CookieInit, value?: string) =>
    storeCookie(typeof cookie === 'string' ? { name: cookie, value } : cookie),
  delete: async (cookie: string | CookieInit) =>
    storeCookie({ ...(typeof cookie === 'string' ? { name: cookie } : cookie), expires: 1 }),
});
