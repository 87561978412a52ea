// IndexedDB as data. At rest it is in the form of Playwright's storage states, and in use it is a storage area's items.
// `restoreDatabases` is also sent to Chromium as source text, so it may use nothing outside itself.

interface HasKeyPath {
  keyPath?: string;
  keyPathArray?: string[];
}

/** A key or value that JSON cannot hold is encoded. The key is absent where the store finds it in the value. */
export interface StoredRecord {
  key?: unknown;
  keyEncoded?: unknown;
  value?: unknown;
  valueEncoded?: unknown;
}

export interface StoredStore extends HasKeyPath {
  name: string;
  autoIncrement: boolean;
  /** The last key that it generated, which a deleted record may have had. */
  lastKey?: number;
  indexes: (HasKeyPath & { name: string; multiEntry: boolean; unique: boolean })[];
  records: StoredRecord[];
}

export interface StoredDatabase {
  name: string;
  version: number;
  stores: StoredStore[];
}

export type Item = [key: string, value: string];

/** The item whose value is new after each change to an origin's databases. */
export const REVISION = 'revision';

export const schemaItem = (database: StoredDatabase): Item => [
  JSON.stringify([database.name]),
  JSON.stringify({ ...database, stores: database.stores.map((store) => ({ ...store, records: [] })) }),
];

/** `id` tells the record from the others in its store. */
export const recordItem = (database: string, store: string, id: unknown, record: StoredRecord): Item => [
  JSON.stringify([database, store, id]),
  JSON.stringify(record),
];

export const toItems = (databases: readonly StoredDatabase[]): Item[] =>
  databases.flatMap((database) => [
    schemaItem(database),
    ...database.stores.flatMap(({ name, records }) =>
      records.map((record, index) => recordItem(database.name, name, { index }, record)),
    ),
  ]);

/** The database that an item belongs to, and for a record its store. */
export const pathOf = (key: string): [database?: string, store?: string] => (key === REVISION ? [] : JSON.parse(key));

export function fromItems(items: readonly Item[]): StoredDatabase[] {
  const parsed = items.map(([key, value]) => ({ path: pathOf(key), value }));
  const databases = parsed.flatMap(({ path, value }): StoredDatabase[] =>
    path.length === 1 ? [JSON.parse(value)] : [],
  );
  for (const { path, value } of parsed) {
    const database = databases.find(({ name }) => name === path[0]);
    database?.stores.find(({ name }) => name === path[1])?.records.push(JSON.parse(value));
  }
  return databases;
}

/** Makes the databases that do not exist yet. It opens them all at once, so a page's own requests queue behind it. */
export function restoreDatabases(
  factory: IDBFactory,
  databases: StoredDatabase[],
  decode: (encoded: unknown) => unknown,
  onUpgrade?: (transaction: IDBTransaction) => void,
): Promise<unknown> {
  function fill(database: IDBDatabase, { name, autoIncrement, lastKey, indexes, records, ...path }: StoredStore): void {
    const store = database.createObjectStore(name, { autoIncrement, keyPath: path.keyPathArray ?? path.keyPath });
    if (lastKey) {
      // Only a record can advance the key generator.
      const holder = path.keyPath?.split('.').reduceRight<unknown>((inner, member) => ({ [member]: inner }), lastKey);
      store.put(holder, holder ? undefined : lastKey);
      store.delete(lastKey);
    }
    for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
    for (const record of records) {
      const key = (record.key ?? decode(record.keyEncoded)) as IDBValidKey | undefined;
      store.put('value' in record ? record.value : decode(record.valueEncoded), key);
    }
  }
  const restore = ({ name, version, stores }: StoredDatabase): Promise<void> =>
    new Promise((resolve, reject) => {
      const request = factory.open(name, version);
      request.onupgradeneeded = ({ oldVersion }) => {
        onUpgrade?.(request.transaction as IDBTransaction);
        if (oldVersion === 0) for (const store of stores) fill(request.result, store);
      };
      request.onsuccess = () => resolve(request.result.close());
      request.onerror = request.onblocked = () => reject(new Error(`The database ${name} could not be restored.`));
    });
  return Promise.all(databases.map(restore));
}
