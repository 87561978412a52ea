/** localStorage or IndexedDB of one browser, or sessionStorage of one tab, by origin. Every engine reads and writes this copy. */
export class WebStorage {
  readonly #origins = new Map<string, Map<string, string>>();

  /** The origins that ever held an item, the last written last. */
  origins(): string[] {
    return [...this.#origins.keys()];
  }

  read(origin: string): Record<string, string> {
    return Object.fromEntries(this.#origins.get(origin) ?? []);
  }

  get(origin: string, key: string): string | null {
    return this.#origins.get(origin)?.get(key) ?? null;
  }

  replace(origin: string, items: Iterable<readonly [string, string]>): void {
    const map = new Map(items);
    if (this.#origins.delete(origin) || map.size) this.#origins.set(origin, map);
  }

  /** A null value removes the key, and a null key clears the origin. */
  write(origin: string, key: string | null, value: string | null): void {
    const items = this.#origins.get(origin) ?? new Map<string, string>();
    this.#origins.delete(origin);
    this.#origins.set(origin, items);
    if (key === null) items.clear();
    else if (value === null) items.delete(key);
    else items.set(key, value);
  }
}
