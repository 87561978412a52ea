// An image is fetched only if the page waits for it or a measurement depends on it, and only its size is read.
import { ask, call, parseJson } from '../bridge.js';
import { isRendered } from '../dom/css/rendering.js';
import { behaviour } from '../dom/elements/behaviour.js';
import { integerAttribute } from '../dom/elements/reflect.js';
import { asBrowser, fire } from '../dom/events/dispatch.js';
import { listensFor, onListen } from '../dom/events/event-target.js';
import { domError, memo } from '../dom/idl.js';
import { setAttr } from '../dom/nodes/attributes.js';
import type { Element } from '../dom/nodes/element.js';
import { onElement } from '../dom/nodes/hooks.js';
import { attr, hasAttr, tagOf } from '../dom/nodes/walk.js';
import { LISTENERS, NUMBER, PARENT } from '../dom/slots.js';
import { queueTask, rememberOnce } from '../tasks.js';
import { blobOfUrl } from '../urls.js';
import { measure } from './measure.js';

type Outcome = 'load' | 'error';
type Side = 'width' | 'height';

const loadOf = (element: Element) => memo<{ url?: string; outcome?: Outcome }>(element, 'load', () => ({}));

/** Error trackers listen on the window, and change nothing. */
function isAwaited(element: Element): boolean {
  for (let node = element[PARENT]; node; node = node[PARENT]) {
    const listeners = node[LISTENERS];
    // React listens for every type on its root, and on each image that has a handler.
    if (listeners && listeners.size < 20 && listeners.get('error')?.some(({ capture }) => capture)) return true;
  }
  return ['load', 'error'].some((type) => hasAttr(element, `on${type}`) || listensFor(element, type));
}

/** Chromium loads a lazy image once it is this near the viewport. */
const LAZY_MARGIN = '1250px';

const urlOf = (element: Element): string => ask('imageUrl', element[NUMBER]);

function whenNear(element: Element, start: () => void): void {
  const { IntersectionObserver } = require('./intersection-observer.js') as typeof import('./intersection-observer.js');
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      start();
    },
    { rootMargin: LAZY_MARGIN },
  );
  observer.observe(element);
}

function fetchImage(url: string, done: (outcome: Outcome) => void): void {
  if (url.startsWith('blob:')) queueTask(() => done(blobOfUrl(url) ? 'load' : 'error'));
  else
    call(
      'loadImage',
      rememberOnce((outcome) => done(outcome as Outcome)),
      url,
    );
}

function load(element: Element): void {
  if (!isAwaited(element)) return;
  const [state, url] = [loadOf(element), urlOf(element)];
  if (!url || state.url === url) return;
  Object.assign(state, { url, outcome: undefined });
  const start = () =>
    fetchImage(url, (outcome) => {
      if (state.url !== url) return;
      state.outcome = outcome;
      asBrowser(() => fire(element, outcome));
    });
  if (attr(element, 'loading') === 'lazy') whenNear(element, start);
  else start();
}

onElement('img', { connected: load, attribute: (element, name) => /^src(?:set)?$/.test(name) && load(element) });
onListen('load error', (target) => tagOf(target as Element) === 'img' && load(target as Element));

const isComplete = (element: Element): boolean => !loadOf(element).url || !!loadOf(element).outcome;

/** An image that nothing waited for is fetched now. */
const natural = (element: Element, side: Side): number =>
  isComplete(element) ? measure('naturalSize', element[NUMBER], side) : 0;

function shown(element: Element, side: Side): number {
  if (isRendered(element)) return Math.round(parseJson(measure('observedSizes', element[NUMBER])).content[side]);
  return hasAttr(element, side) ? integerAttribute(element, side, 0) : natural(element, side);
}

export const image = behaviour({
  get complete() {
    return isComplete(this);
  },
  get currentSrc() {
    return urlOf(this);
  },
  get naturalWidth() {
    return natural(this, 'width');
  },
  get naturalHeight() {
    return natural(this, 'height');
  },
  get width() {
    return shown(this, 'width');
  },
  set width(value) {
    setAttr(this, 'width', `${value >>> 0}`);
  },
  get height() {
    return shown(this, 'height');
  },
  set height(value) {
    setAttr(this, 'height', `${value >>> 0}`);
  },
  async decode() {
    const url = urlOf(this);
    const outcome = url ? await new Promise<Outcome>((done) => fetchImage(url, done)) : 'error';
    if (outcome === 'error') throw domError('EncodingError', 'The source image cannot be decoded.');
  },
});
