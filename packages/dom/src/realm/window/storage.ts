// localStorage and sessionStorage. The items are kept outside the document.
import type { StorageArea } from '@lp/web/engine/contract';
import { call } from '../bridge.js';
import { named } from '../dom/idl.js';
import { settings } from '../settings.js';

const areas = new WeakMap<object, StorageArea>();

function areaOf(storage: object): StorageArea {
  const area = areas.get(storage);
  if (!area) throw new TypeError('Illegal invocation');
  return area;
}

function write(area: StorageArea, key: string, value: unknown): void {
  if (!call('writeStorage', area, key, `${value}`))
    throw new DOMException(`Setting the value of '${key}' exceeded the quota.`, 'QuotaExceededError');
}

export class Storage {
  get length(): number {
    return call('storageLength', areaOf(this));
  }

  key(index: number): string | null {
    return call('storageKey', areaOf(this), index >>> 0) ?? null;
  }

  getItem(key: unknown): string | null {
    return call('readStorage', areaOf(this), `${key}`) ?? null;
  }

  setItem(key: unknown, value: unknown): void {
    write(areaOf(this), `${key}`, value);
  }

  removeItem(key: unknown): void {
    call('writeStorage', areaOf(this), `${key}`, null);
  }

  clear(): void {
    call('writeStorage', areaOf(this), null, null);
  }
}
named('Storage', Storage);

export function createStorage(area: StorageArea): Storage {
  if (settings.origin === 'null' && !settings.url.startsWith('file:'))
    throw new DOMException('Access is denied for this document.', 'SecurityError');
  const item = (key: string | symbol) => (typeof key === 'string' ? call('readStorage', area, key) : undefined);
  const storage = new Proxy(new Storage(), {
    get: (target, key, receiver) => (key in target ? Reflect.get(target, key, receiver) : item(key)),
    has: (target, key) => key in target || item(key) !== undefined,
    set(target, key, value) {
      // Pages wrap `localStorage.setItem` by assigning to it.
      if (typeof key === 'symbol' || (key in target && typeof value === 'function'))
        return Reflect.set(target, key, value);
      write(area, key, value);
      return true;
    },
    deleteProperty: (_, key) => typeof key === 'symbol' || call('writeStorage', area, key, null),
    ownKeys: () =>
      Array.from({ length: call('storageLength', area) }, (_, at) => call('storageKey', area, at) as string),
    getOwnPropertyDescriptor(_, key) {
      const value = item(key);
      return value === undefined ? undefined : { value, writable: true, enumerable: true, configurable: true };
    },
  });
  areas.set(storage, area);
  return storage;
}
