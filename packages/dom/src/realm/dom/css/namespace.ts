// `CSS` and `matchMedia`.
import { escapeIdentifier } from '@lp/web/read/selectors/syntax';
import { isSupported, matchesMedia } from '@lp/web/read/styles/conditions';
import { settings } from '../../settings.js';
import { type Callback, EventTarget } from '../events/event-target.js';
import { defineHandlers } from '../events/handlers.js';
import { asInterface } from '../idl.js';
import { isProperty } from './declaration.js';

export const CSS = {
  escape: (name: string) => escapeIdentifier(`${name}`),
  supports(condition: string, value?: string) {
    const test = value === undefined ? `${condition}` : `${condition}: ${value}`;
    const property = /^\(?\s*([\w-]+)\s*:[^:]*$/.exec(test)?.[1];
    return (!property || isProperty(property)) && isSupported(/^[\w-]+\s*:/.test(test) ? `(${test})` : test);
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
    return matchesMedia(this.#media, settings.viewport);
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
