// `CSS` and `matchMedia`.
import { escapeIdentifier } from '@lp/web/read/selectors/syntax';
import { ask } from '../../bridge.js';
import { settings } from '../../settings.js';
import { type Callback, EventTarget } from '../events/event-target.js';
import { defineHandlers } from '../events/handlers.js';
import { asInterface } from '../idl.js';

export const CSS = {
  escape: (name: string) => escapeIdentifier(`${name}`),
  supports(condition: string, value?: string) {
    return value === undefined
      ? ask('supports', `${condition}`) || ask('supports', `(${condition})`)
      : ask('supports', `(${condition}: ${value})`);
  },
  registerProperty() {},
};

/** The viewport never changes, so it never fires. */
export class MediaQueryList extends EventTarget {
  readonly #media: string;

  constructor(media: string) {
    super();
    this.#media = media;
  }

  get media() {
    return this.#media;
  }
  get matches() {
    return ask('matchesMedia', settings.document, this.#media);
  }
  addListener(callback: Callback) {
    this.addEventListener('change', callback);
  }
  removeListener(callback: Callback) {
    this.removeEventListener('change', callback);
  }
}
defineHandlers(asInterface('MediaQueryList', MediaQueryList).prototype, ['change']);

export const matchMedia = (media: string): MediaQueryList => new MediaQueryList(`${media}`.replace(/:\s*/g, ': '));
