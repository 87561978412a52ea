// IndexedDB, from fake-indexeddb. The document starts from lp's copy of its origin's databases, and writes each commit back.
import { fromItems, type Item, restoreDatabases } from '@lp/web/storage/databases';
import { decodeValue } from '@lp/web/storage/stored-values';
import * as fake from 'fake-indexeddb';
import { call } from '../bridge.js';
import { domError, named } from '../dom/idl.js';
import { extend } from '../globals.js';
import { signal } from '../report.js';
import { settings } from '../settings.js';
import { type RawDatabase, SavedDatabases } from './indexed-db-saving.js';

type Listener = { type: string; callback: unknown; capture: boolean };
type Target = EventTarget & { listeners: Listener[] };

for (const [name, Class] of Object.entries(fake))
  if (name.startsWith('IDB')) named(name, Class as typeof fake.IDBFactory);

let saved: SavedDatabases | undefined;
let restored: Promise<unknown> | undefined;

function load(): void {
  if (settings.origin === 'null') throw domError('SecurityError', 'Access to IndexedDB is denied in this context.');
  saved?.checkRevision();
  if (saved) return;
  const items = Array.from({ length: call('storageLength', 'indexed') }, (_, index): Item => {
    const key = call('storageKey', 'indexed', index) as string;
    return [key, call('readStorage', 'indexed', key) as string];
  });
  saved = new SavedDatabases(items);
  restored = restoreDatabases(
    { open: open.bind(fake.indexedDB) } as IDBFactory,
    fromItems(items),
    decodeValue,
    (upgrade) => restoring.add(upgrade),
  ).catch(() => signal('certain', 'a saved database could not be opened'));
}

const restoring = new WeakSet<IDBTransaction>();
const { open, deleteDatabase, databases } = fake.IDBFactory.prototype;
extend<IDBFactory>(fake.IDBFactory.prototype, {
  open(...args: Parameters<typeof open>) {
    load();
    return open.apply(this, args);
  },
  deleteDatabase(name: string) {
    load();
    const request = deleteDatabase.call(this, name);
    request.addEventListener('success', () => saved?.remove(`${name}`));
    return request;
  },
  async databases() {
    load();
    await restored;
    return databases.call(this);
  },
});

const { transaction } = fake.IDBDatabase.prototype;
extend<IDBDatabase>(fake.IDBDatabase.prototype, {
  transaction(...args: Parameters<typeof transaction>) {
    saved?.checkRevision();
    return transaction.apply(this, args);
  },
});

const targets: Target = Object.getPrototypeOf(fake.IDBRequest.prototype);
const { dispatchEvent } = targets;
extend<IDBTransaction>(fake.IDBTransaction.prototype, {
  dispatchEvent(event: Event) {
    if (event.type === 'complete' && this.mode !== 'readonly' && !restoring.has(this)) {
      const { _rawDatabase: database } = this.db as unknown as { _rawDatabase: RawDatabase };
      saved?.save(database, this.mode === 'versionchange' ? undefined : [...this.objectStoreNames]);
    }
    return dispatchEvent.call(this, event);
  },
});

// The library adds a listener twice, knows no `once`, and removes the last listener in place of one that it does not find.
const isCapturing = (options?: boolean | EventListenerOptions) =>
  Boolean(typeof options === 'object' ? options?.capture : options);
extend<Target>(targets, {
  addEventListener(type: string, callback: EventListener | null, options?: AddEventListenerOptions) {
    this.removeEventListener(type, callback, options);
    const capture = isCapturing(options);
    if (callback) this.listeners.push({ type, callback, capture });
    if (!options?.once) return;
    const forget = (): void => {
      for (const each of [callback, forget]) this.removeEventListener(type, each, capture);
    };
    this.listeners.push({ type, callback: forget, capture });
  },
  removeEventListener(type: string, callback: unknown, options?: EventListenerOptions) {
    const capture = isCapturing(options);
    this.listeners = this.listeners.filter(
      (each) => each.type !== type || each.callback !== callback || each.capture !== capture,
    );
  },
});

export const indexedDbGlobals: object = fake;
