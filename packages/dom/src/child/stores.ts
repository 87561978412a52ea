// Copies of a page's cookies and storage. lp holds the real ones, and asking it blocks the process.
import type { StorageArea } from '@lp/web/engine/contract';
import type { DocumentServices } from '../services.js';
import type { Page } from './page.js';
import type { Realm } from './realm.js';

/** Chromium's quota for one area of one origin, in UTF-16 code units. */
const QUOTA = 5 * 1024 * 1024;
/** A page with more in its databases moves up. */
const QUOTAS: Record<StorageArea, number> = { local: QUOTA, session: QUOTA, indexed: 32 * 1024 * 1024 };

interface Area {
  items: Map<string, string>;
  size: number;
  keys?: string[];
}

export class PageStores {
  readonly #page: Page;
  readonly #cookies = new Map<Realm, string>();
  readonly #areas = new Map<string, Area>();

  constructor(page: Page) {
    this.#page = page;
  }

  /** A response may set a cookie between two tasks. */
  endTask(): void {
    if (this.#cookies.size > 0) this.#cookies.clear();
  }

  /** Another tab may have written since the last action. */
  refresh(): void {
    this.#areas.clear();
  }

  #area(realm: Realm, area: StorageArea): Area {
    const name = `${area} ${realm.origin}`;
    let found = this.#areas.get(name);
    if (!found) {
      const items = Object.entries(
        this.#page.ask<Record<string, string>>({ about: 'storage', from: realm.claim(), area }) ?? {},
      );
      found = { items: new Map(items), size: items.reduce((sum, [key, value]) => sum + key.length + value.length, 0) };
      this.#areas.set(name, found);
    }
    return found;
  }

  #write(realm: Realm, name: StorageArea, key: string | null, value: string | null): boolean {
    const area = this.#area(realm, name);
    const sizeWith = (text: string | null | undefined) => (typeof text === 'string' ? `${key}${text}`.length : 0);
    const size = key === null ? 0 : area.size - sizeWith(area.items.get(key)) + sizeWith(value);
    if (size > QUOTAS[name] && size > area.size) return false;
    area.size = size;
    area.keys = undefined;
    if (key === null) area.items.clear();
    else if (value === null) area.items.delete(key);
    else area.items.set(key, value);
    this.#page.send({ type: 'storage', from: realm.claim(), area: name, key, value });
    return true;
  }

  servicesFor(realm: Realm) {
    return {
      readCookies: () => {
        const text =
          this.#cookies.get(realm) ?? this.#page.ask<string>({ about: 'cookies', from: realm.claim() }) ?? '';
        this.#cookies.set(realm, text);
        return text;
      },
      writeCookie: (text) => {
        this.#cookies.clear();
        this.#page.send({ type: 'cookie', from: realm.claim(), text });
      },
      storageKey: (name, index) => {
        const area = this.#area(realm, name);
        area.keys ??= [...area.items.keys()];
        return area.keys[Number(index)];
      },
      storageLength: (area) => this.#area(realm, area).items.size,
      readStorage: (area, key) => this.#area(realm, area).items.get(key),
      writeStorage: (area, key, value) => this.#write(realm, area, key, value),
    } satisfies Partial<DocumentServices>;
  }
}
