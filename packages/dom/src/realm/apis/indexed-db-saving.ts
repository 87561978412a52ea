// Writes what a document has committed to IndexedDB back to lp, which keeps it for later documents and for Chromium.
import { type Item, pathOf, REVISION, recordItem, type StoredRecord, schemaItem } from '@lp/web/storage/databases';
import { encodeValue } from '@lp/web/storage/stored-values';
import { call, toBinary } from '../bridge.js';
import { BYTES } from '../dom/slots.js';
import { signal } from '../report.js';
import { isBlob } from './blob.js';
import { copyBytes } from './bytes.js';

// What fake-indexeddb holds. Its public interface reads only in later tasks, when the page may have gone.
type KeyPath = string | string[] | null;
interface RawRecord {
  key: unknown;
  value: unknown;
}
interface RawStore {
  name: string;
  keyPath: KeyPath;
  autoIncrement: boolean;
  keyGenerator: { num: number } | null;
  records: { values(): Iterable<RawRecord> };
  rawIndexes: Map<string, { name: string; keyPath: KeyPath; multiEntry: boolean; unique: boolean }>;
}
export interface RawDatabase {
  name: string;
  version: number;
  rawObjectStores: Map<string, RawStore>;
}

const base64Of = (binary: object): string =>
  call('toBase64', toBinary(isBlob(binary) ? binary[BYTES] : (copyBytes(binary) as Uint8Array))) as string;

const keyPathOf = ({ keyPath }: { keyPath: KeyPath }) =>
  Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };

const schemaOf = ({ name, version, rawObjectStores }: RawDatabase): Item =>
  schemaItem({
    name,
    version,
    stores: [...rawObjectStores.values()].map((store) => ({
      name: store.name,
      ...keyPathOf(store),
      autoIncrement: store.autoIncrement,
      lastKey: store.keyGenerator?.num,
      indexes: [...store.rawIndexes.values()].map((index) => ({
        name: index.name,
        ...keyPathOf(index),
        multiEntry: index.multiEntry,
        unique: index.unique,
      })),
      records: [],
    })),
  });

function itemOf(database: RawDatabase, store: RawStore, { key, value }: RawRecord): Item {
  const [keyEncoded, valueEncoded] = [encodeValue(key, base64Of), encodeValue(value, base64Of)];
  const record: StoredRecord = valueEncoded === undefined ? { value } : { valueEncoded };
  if (store.keyPath === null) Object.assign(record, keyEncoded === undefined ? { key } : { keyEncoded });
  return recordItem(database.name, store.name, keyEncoded ?? key, record);
}

export class SavedDatabases {
  /** lp's copy, with the database and store of each item. */
  readonly #items = new Map<string, { value: string; path: ReturnType<typeof pathOf> }>();
  /** A record is never changed, only replaced, so it is encoded once. A store is renamed only in an upgrade. */
  #encoded = new WeakMap<RawRecord, Item>();
  #revision: string | undefined;

  constructor(items: Item[]) {
    for (const [key, value] of items) this.#items.set(key, { value, path: pathOf(key) });
    this.#revision = this.#items.get(REVISION)?.value;
  }

  /** Each document has a copy of its own, which does not follow what another tab or frame commits. */
  checkRevision(): void {
    if (call('readStorage', 'indexed', REVISION) !== this.#revision)
      signal('certain', 'the page shares a database with another');
  }

  /** Without `storeNames`, it saves every store. */
  save(database: RawDatabase, storeNames?: string[]): void {
    if (!storeNames) this.#encoded = new WeakMap();
    const isSaved = (store: string | undefined): boolean =>
      store === undefined || (storeNames?.includes(store) ?? true);
    const items = [schemaOf(database)];
    try {
      for (const store of database.rawObjectStores.values())
        for (const record of isSaved(store.name) ? store.records.values() : []) {
          const item = this.#encoded.get(record) ?? itemOf(database, store, record);
          this.#encoded.set(record, item);
          items.push(item);
        }
    } catch {
      signal('certain', 'the page stored a value that only Chromium can keep');
      return;
    }
    this.#replace(([name, store]) => name === database.name && isSaved(store), new Map(items));
  }

  remove(database: string): void {
    this.#replace(([name]) => name === database, new Map());
  }

  #replace(isReplaced: (path: ReturnType<typeof pathOf>) => boolean, items: Map<string, string>): void {
    const gone = [...this.#items].filter(([key, { path }]) => isReplaced(path) && !items.has(key));
    const changed = [...items].filter(([key, value]) => this.#items.get(key)?.value !== value);
    if (gone.length + changed.length === 0) return;
    this.checkRevision();
    this.#revision = crypto.randomUUID();
    for (const [key] of gone) {
      this.#items.delete(key);
      call('writeStorage', 'indexed', key, null);
    }
    for (const [key, value] of [...changed, [REVISION, this.#revision] as const]) {
      this.#items.set(key, { value, path: pathOf(key) });
      if (!call('writeStorage', 'indexed', key, value)) signal('certain', 'the page has a large database');
    }
  }
}
