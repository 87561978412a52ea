import type { StorageArea } from '@lp/web/engine/contract';
import { pathOf, REVISION } from '@lp/web/storage/databases';
import type { WebStorage } from '../engines/storage.js';

/** One document's changes to one area of one origin, which a move takes back. What another tab has written since stays. */
export class StorageRewind {
  readonly #storage: WebStorage;
  readonly #origin: string;
  readonly #area: StorageArea;
  readonly #changes = new Map<string, { before: string | null; after: string | null }>();

  constructor(storage: WebStorage, origin: string, area: StorageArea) {
    this.#storage = storage;
    this.#origin = origin;
    this.#area = area;
  }

  /** A null value removes the key, and a null key clears the area. */
  write(key: string | null, value: string | null): void {
    for (const name of key === null ? Object.keys(this.#storage.read(this.#origin)) : [key]) {
      const { before } = this.#changes.get(name) ?? { before: this.#storage.get(this.#origin, name) };
      this.#changes.set(name, { before, after: key === null ? null : value });
    }
    this.#storage.write(this.#origin, key, value);
  }

  rewind(): void {
    const isOwn = (key: string): boolean => this.#storage.get(this.#origin, key) === this.#changes.get(key)?.after;
    // Another tab's records need the databases that this document made.
    const keepsSchemas = this.#area === 'indexed' && !isOwn(REVISION);
    for (const [key, { before }] of this.#changes)
      if (isOwn(key) && !(keepsSchemas && pathOf(key).length === 1)) this.#storage.write(this.#origin, key, before);
  }
}
