// Fonts are never loaded, and never keep a page waiting.
import { EventTarget } from '../dom/events/event-target.js';
import { interfaces } from '../dom/idl.js';

export class FontFace {
  status = 'unloaded';

  constructor(public family: string) {}

  get loaded() {
    return this.load();
  }
  async load() {
    this.status = 'loaded';
    return this;
  }
}

class FontFaceSet extends EventTarget {
  readonly #faces = new Set<FontFace>();
  readonly status = 'loaded';

  get ready() {
    return Promise.resolve(this);
  }
  get size() {
    return this.#faces.size;
  }
  add(face: FontFace) {
    this.#faces.add(face);
  }
  delete(face: FontFace) {
    return this.#faces.delete(face);
  }
  forEach(visit: (face: FontFace) => void) {
    this.#faces.forEach(visit);
  }
  values() {
    return this.#faces.values();
  }
  [Symbol.iterator]() {
    return this.#faces.values();
  }
  check() {
    return true;
  }
  async load() {
    return [...this.#faces];
  }
}
interfaces({ FontFace, FontFaceSet });

export const fonts = new FontFaceSet();
