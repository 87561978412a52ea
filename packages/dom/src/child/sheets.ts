// One document's stylesheets. They are fetched when their rules are needed, or sooner where that is likely.
import type { Realm } from './realm.js';
import { type Arrival, sourceOf } from './requests.js';

let wereLastNeeded = false;

/** Tells whether the page that has just closed was measured or acted on, as the next one of its site then most likely is. */
export function expectSheets(areNeeded: boolean): void {
  wereLastNeeded = areNeeded;
}

export class Sheets {
  /** Those that have come, each with its text unless it failed. */
  readonly texts = new Map<string, string | undefined>();
  readonly areExpected = wereLastNeeded;
  readonly #realm: Realm;
  /** The number of each one's request. */
  readonly #requests = new Map<string, number>();

  constructor(realm: Realm) {
    this.#realm = realm;
  }

  #request(url: string): number | undefined {
    const realm = this.#realm;
    if (!this.#requests.has(url) && !realm.isClosed && !url.startsWith('blob:')) {
      const keep = (arrival: Arrival) => this.texts.set(url, sourceOf(arrival)?.source.text);
      this.#requests.set(url, realm.page.requests.start(realm, { url, kind: 'stylesheet' }, keep, undefined, 'css'));
    }
    return this.#requests.get(url);
  }

  preload(url: string): void {
    if (this.areExpected && !this.texts.has(url)) this.#request(url);
  }

  /** Fetches these at once, and waits for them all. */
  load(urls: string[]): void {
    for (const id of urls.flatMap((url) => this.#request(url) ?? [])) this.#realm.page.requests.waitFor(id);
    for (const url of urls) if (!this.texts.has(url)) this.texts.set(url, undefined);
  }
}
