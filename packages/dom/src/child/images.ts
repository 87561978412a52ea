// The sizes of the images that a document has asked for.
import type { NaturalSize } from '@lp/layout/tree/svg-size';
import type { ImageHost } from '../kernel/images.js';
import type { ImagePurpose } from '../protocol.js';
import type { Realm } from './realm.js';
import type { Arrival } from './requests.js';
import type { Chain } from './scheduler.js';

export class Images implements ImageHost {
  readonly images = new Map<string, NaturalSize | undefined>();
  readonly #realm: Realm;

  constructor(realm: Realm) {
    this.#realm = realm;
  }

  #start(url: string, purpose: ImagePurpose, done?: (chain: Chain) => void): number {
    const keep = (arrival: Arrival, _payload: unknown, chain: Chain) => {
      this.images.set(url, arrival.type === 'image' ? arrival.size : undefined);
      done?.(chain);
    };
    return this.#realm.page.requests.start(this.#realm, { url, kind: 'other' }, keep, undefined, purpose);
  }

  loadImages(urls: string[]): void {
    if (this.#realm.isClosed) return;
    const started = urls.filter((url) => !url.startsWith('blob:')).map((url) => this.#start(url, 'measured image'));
    for (const id of started) this.#realm.page.requests.waitFor(id);
  }

  /** Runs the page's callback `id` with `load` or `error`. */
  load(id: number, url: string): void {
    const realm = this.#realm;
    const finish = () => {
      realm.layout.imagesArrived();
      realm.entry.run(id, this.images.get(url) ? 'load' : 'error');
    };
    if (this.images.get(url)) realm.queue(finish);
    else if (!realm.isClosed) this.#start(url, 'image', (chain) => realm.queue(finish, chain));
  }
}
