import { fromItems, type StoredDatabase, toItems } from '@lp/web/storage/databases';
import { WebStorage } from './storage.js';

export type NamedValues = { name: string; value: string }[];

/** What one origin has stored, in Playwright's format, with sessionStorage added. */
export interface OriginState {
  origin: string;
  localStorage: NamedValues;
  sessionStorage?: NamedValues;
  indexedDB?: StoredDatabase[];
}

export const pairsOf = (values: NamedValues = []): [string, string][] => values.map(({ name, value }) => [name, value]);
const valuesOf = (items: Record<string, string>): NamedValues =>
  Object.entries(items).map(([name, value]) => ({ name, value }));

/** What the sites of one browser have stored, beside cookies. */
export class SiteData {
  readonly local = new WebStorage();
  readonly indexed = new WebStorage();
  /** The sessionStorage that each new tab starts with. */
  readonly #session = new WebStorage();

  constructor(origins: readonly OriginState[] = []) {
    for (const { origin, localStorage, sessionStorage, indexedDB = [] } of origins) {
      this.local.replace(origin, pairsOf(localStorage));
      this.#session.replace(origin, pairsOf(sessionStorage));
      this.indexed.replace(origin, toItems(indexedDB));
    }
  }

  newSession(): WebStorage {
    const session = new WebStorage();
    for (const origin of this.#session.origins()) session.replace(origin, Object.entries(this.#session.read(origin)));
    return session;
  }

  databasesOf(origin: string): StoredDatabase[] {
    return fromItems(Object.entries(this.indexed.read(origin)));
  }

  /** An origin's sessionStorage is that of the last of `sessions` that has changed it. */
  save(sessions: readonly WebStorage[]): OriginState[] {
    const origins = new Set([this.local, this.indexed, this.#session, ...sessions].flatMap((area) => area.origins()));
    return [...origins].flatMap((origin) => {
      const atStart = this.#session.read(origin);
      const changed = sessions
        .map((each) => each.read(origin))
        .findLast((items) => JSON.stringify(items) !== JSON.stringify(atStart));
      const [localStorage, sessionStorage] = [valuesOf(this.local.read(origin)), valuesOf(changed ?? atStart)];
      const indexedDB = this.databasesOf(origin);
      if (localStorage.length + sessionStorage.length + indexedDB.length === 0) return [];
      return {
        origin,
        localStorage,
        ...(sessionStorage.length > 0 && { sessionStorage }),
        ...(indexedDB.length > 0 && { indexedDB }),
      };
    });
  }
}
