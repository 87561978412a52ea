import { LpError } from '@lp/base/errors';
import { siteOf } from '@lp/net/site';
import type { Cookie, CookieJar } from '@lp/net/types';
import { restoreDatabases, toItems } from '@lp/web/storage/databases';
import { decodeValue } from '@lp/web/storage/stored-values';
import type { BrowserContext, Page } from 'playwright-core';
import { type OriginState, pairsOf, type SiteData } from '../site-data.js';
import type { WebStorage } from '../storage.js';
import type { FrameNodes } from './frames.js';

/** Each origin costs a navigation, so a tab gets the storage of its target and of the last written others. */
const SEEDED_ORIGINS = 20;

const READ_STORAGE = `indexedDB.databases().then((databases) =>
  [location.origin, Object.entries(localStorage), Object.entries(sessionStorage), databases.length > 0])`;

type Items = [string, string][];
type CookieMap = Map<string, Cookie>;

const mapOf = (cookies: Cookie[]): CookieMap =>
  new Map(cookies.map((cookie) => [`${cookie.domain} ${cookie.path} ${cookie.name}`, cookie]));

/** Chromium's key for a partition also says whether a frame of another site is on the way to the top. */
function forChromium(cookie: Cookie): Cookie & { _crHasCrossSiteAncestor?: boolean } {
  const top = cookie.partitionKey && URL.parse(cookie.partitionKey)?.hostname;
  return top ? { ...cookie, _crHasCrossSiteAncestor: siteOf(cookie.domain.replace(/^\./, '')) !== top } : cookie;
}

const fromChromium = ({ _crHasCrossSiteAncestor: _, ...cookie }: ReturnType<typeof forChromium>): Cookie => cookie;

function difference(before: CookieMap, after: CookieMap): { changed: Cookie[]; removed: Cookie[] } {
  return {
    changed: [...after]
      .filter(([key, now]) => JSON.stringify(before.get(key)) !== JSON.stringify(now))
      .map(([, c]) => c),
    removed: [...before].filter(([key]) => !after.has(key)).map(([, cookie]) => cookie),
  };
}

/** Keeps a Chromium context and the light engines on the same cookies and storage. Only changes cross over. */
export class StateSync {
  /** The origins whose IndexedDB is Chromium's now. It is copied there once, and back only for a saved login. */
  readonly withDatabases = new Set<string>();
  readonly #context: BrowserContext;
  readonly #jar: CookieJar;
  readonly #data: SiteData;
  readonly #local: WebStorage;
  /** Each side's cookies at the last sync. They are kept apart because the two sides spell a cookie differently. */
  #inJar: CookieMap = new Map();
  #inChromium: CookieMap = new Map();
  /** Each origin's localStorage at the last sync, as JSON. */
  readonly #items = new Map<string, string>();
  #turn: Promise<unknown> = Promise.resolve();
  #jarVersion = -1;

  constructor(context: BrowserContext, jar: CookieJar, data: SiteData) {
    this.#context = context;
    this.#jar = jar;
    this.#data = data;
    this.#local = data.local;
  }

  /** Syncs cookies only if the jar has changed. */
  async pushCookies(): Promise<void> {
    await (this.#jar.version === this.#jarVersion ? this.#turn : this.syncCookies());
  }

  syncCookies(): Promise<unknown> {
    this.#turn = this.#turn.then(() => this.#syncCookies()).catch(() => {});
    return this.#turn;
  }

  async #syncCookies(): Promise<void> {
    const inJar = mapOf(this.#jar.list());
    const version = this.#jar.version;
    const outgoing = difference(this.#inJar, inJar);
    for (const { name, domain, path } of outgoing.removed) await this.#context.clearCookies({ name, domain, path });
    // One cookie that Chromium refuses must not take the others with it.
    await Promise.allSettled(outgoing.changed.map((cookie) => this.#context.addCookies([forChromium(cookie)])));
    const inChromium = mapOf((await this.#context.cookies()).map(fromChromium));
    const incoming = difference(this.#inChromium, inChromium);
    const untouched = this.#jar.version === version;
    const pushed = mapOf(outgoing.changed);
    const news = [...mapOf(incoming.changed)].filter(([key, { value }]) => pushed.get(key)?.value !== value);
    for (const cookie of incoming.removed) this.#jar.remove(cookie);
    this.#jar.add(news.map(([, cookie]) => cookie));
    this.#inChromium = inChromium;
    this.#inJar = untouched ? mapOf(this.#jar.list()) : inJar;
    this.#jarVersion = untouched ? this.#jar.version : -1;
  }

  /** Writes changed storage into Chromium. `visit` puts the page on an empty document of an origin. */
  async pushStorage(
    page: Page,
    url: string,
    session: WebStorage | undefined,
    visit: (origin: string) => Promise<unknown>,
  ): Promise<boolean> {
    const stale = (origin: string): boolean =>
      JSON.stringify(this.#local.read(origin)) !== (this.#items.get(origin) ?? '{}');
    const target = [new URL(url).origin].filter(stale);
    const all = [
      ...this.#local.origins().filter(stale).slice(-SEEDED_ORIGINS),
      ...target,
      ...this.#data.indexed
        .origins()
        .filter((origin) => !this.withDatabases.has(origin) && this.#data.databasesOf(origin).length > 0)
        .slice(-SEEDED_ORIGINS),
      ...(session?.origins() ?? []),
    ];
    const origins = new Set(all.filter((origin) => origin.startsWith('http')));
    for (const origin of origins) {
      const local = stale(origin) ? this.#local.read(origin) : undefined;
      await visit(origin);
      await this.#pushDatabases(page, origin);
      await page.evaluate(
        ([localItems, sessionItems]) => {
          if (localItems) localStorage.clear();
          for (const [key, value] of localItems ?? []) localStorage.setItem(key, value);
          for (const [key, value] of sessionItems) sessionStorage.setItem(key, value);
        },
        [local && Object.entries(local), Object.entries(session?.read(origin) ?? {})] as [Items | undefined, Items],
      );
      if (local) this.#items.set(origin, JSON.stringify(local));
    }
    return origins.size > 0;
  }

  async #pushDatabases(page: Page, origin: string): Promise<void> {
    const databases = this.withDatabases.has(origin) ? [] : this.#data.databasesOf(origin);
    if (databases.length === 0) return;
    const json = JSON.stringify(JSON.stringify(databases));
    await page.evaluate(`(${restoreDatabases})(indexedDB, JSON.parse(${json}), ${decodeValue})`).catch((cause) => {
      const hint = 'Save the login again, or leave out --auth.';
      throw new LpError('bad_file', `The IndexedDB of ${origin} could not be given to Chromium.`, { hint, cause });
    });
    this.withDatabases.add(origin);
  }

  /** Reads the storage of the page's own origin. */
  async pullStorage(frames: FrameNodes, session: WebStorage): Promise<void> {
    const found = await frames.inTop<[string, Items, Items, boolean]>(READ_STORAGE).catch(() => undefined);
    if (!found) return;
    const [origin, localItems, sessionItems, hasDatabases] = found;
    this.#take(origin, localItems);
    session.replace(origin, sessionItems);
    if (hasDatabases) this.withDatabases.add(origin);
  }

  async pullAllStorage(): Promise<void> {
    const state = await this.#context.storageState({ indexedDB: this.withDatabases.size > 0 });
    const origins: OriginState[] = state.origins;
    for (const { origin, localStorage } of origins) this.#take(origin, pairsOf(localStorage));
    for (const origin of this.withDatabases)
      this.#data.indexed.replace(origin, toItems(origins.find((each) => each.origin === origin)?.indexedDB ?? []));
  }

  #take(origin: string, items: Items): void {
    const text = JSON.stringify(Object.fromEntries(items));
    if (text === (this.#items.get(origin) ?? '{}')) return;
    this.#items.set(origin, text);
    this.#local.replace(origin, items);
  }
}
