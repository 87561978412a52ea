// An image is fetched only if the page waits for it, and is never decoded.

import type { ResponseHead } from '../../protocol.js';
import { behaviour } from '../dom/elements/behaviour.js';
import { integerAttribute, urlAttribute } from '../dom/elements/reflect.js';
import { asBrowser, fire, inTask } from '../dom/events/dispatch.js';
import { listensFor, onListen } from '../dom/events/event-target.js';
import { memo } from '../dom/idl.js';
import { setAttr } from '../dom/nodes/attributes.js';
import type { Element } from '../dom/nodes/element.js';
import { onElement } from '../dom/nodes/hooks.js';
import { attr, hasAttr, tagOf } from '../dom/nodes/walk.js';
import { LISTENERS, OWNER, PARENT } from '../dom/slots.js';
import { request, requestSync } from '../network.js';
import { guesses } from './index.js';

const IMAGE = 'the page looked at an image';

const loadOf = (element: Element) => memo<{ url?: string; outcome?: 'load' | 'error' }>(element, 'load', () => ({}));
/** Error trackers listen on the window, and change nothing. */
function isAwaited(element: Element): boolean {
  for (let node = element[PARENT]; node; node = node[PARENT]) {
    const listeners = node[LISTENERS];
    // React listens for every type on its root, and on each image that has a handler.
    if (listeners && listeners.size < 20 && listeners.get('error')?.some(({ capture }) => capture)) return true;
  }
  return ['load', 'error'].some((type) => hasAttr(element, `on${type}`) || listensFor(element, type));
}

const IMAGE_REQUEST = {
  kind: 'other',
  mode: 'no-cors',
  credentials: 'include',
  headers: { accept: 'image/*,*/*;q=0.8' },
} as const;

const isImage = ({ status, headers }: ResponseHead) =>
  status < 400 && !/^(text\/|application\/json)/.test(headers['content-type'] ?? '');

function load(element: Element): void {
  const [state, url] = [loadOf(element), attr(element, 'src') && urlAttribute(element, 'src')];
  if (!url || state.url === url || !element[OWNER].defaultView || !isAwaited(element)) return;
  Object.assign(state, { url, outcome: undefined });
  const finish = (outcome: 'load' | 'error', isKnown: boolean) => {
    if (state.url !== url) return;
    state.outcome = outcome;
    if (!isKnown) guesses().doubt(IMAGE, guesses().WATCH.visibility);
    asBrowser(() => fire(element, outcome));
  };
  // Whether a lazy image loads at all depends on where it is.
  const isEager = attr(element, 'loading') !== 'lazy';
  if (!/^https?:/.test(url)) {
    inTask(() => finish(/^(data:image|blob:)/.test(url) ? 'load' : 'error', isEager));
    return;
  }
  const open = request(
    { url, ...IMAGE_REQUEST },
    {
      head(head) {
        open.abort();
        finish(isImage(head) ? 'load' : 'error', isEager && head.type !== 'opaque');
      },
      end() {},
      error: () => finish('error', isEager),
    },
  );
}

onElement('img', { connected: load, attribute: (element, name) => name === 'src' && load(element) });
onListen('load error', (target) => tagOf(target as Element) === 'img' && load(target as Element));

/** Pages find broken images by a size of zero, so an image that nothing waited for is fetched now. */
function isBroken(element: Element): boolean {
  const [state, url] = [loadOf(element), urlAttribute(element, 'src')];
  if (state.url === url || !/^https?:/.test(url)) return state.outcome === 'error';
  return memo(element, url, () => {
    const head = requestSync({ url, ...IMAGE_REQUEST });
    return !head || !isImage(head);
  });
}

const natural = (element: Element, size: number) =>
  attr(element, 'src') && !isBroken(element) ? guesses().guess(IMAGE, size, { tracer: `${size}` }) : 0;
const shown = (element: Element, name: string, size: number) =>
  hasAttr(element, name) ? integerAttribute(element, name, 0) : natural(element, size);

export const image = behaviour({
  get complete() {
    return loadOf(this).url ? !!loadOf(this).outcome : true;
  },
  get currentSrc() {
    return urlAttribute(this, 'src');
  },
  get naturalWidth() {
    return natural(this, 419);
  },
  get naturalHeight() {
    return natural(this, 283);
  },
  get width() {
    return shown(this, 'width', 419);
  },
  set width(value) {
    setAttr(this, 'width', `${value >>> 0}`);
  },
  get height() {
    return shown(this, 'height', 283);
  },
  set height(value) {
    setAttr(this, 'height', `${value >>> 0}`);
  },
  async decode() {
    guesses().doubt(IMAGE);
  },
});
