// Audio and video are never loaded.
import { behaviour } from '../dom/elements/behaviour.js';
import { onListen } from '../dom/events/event-target.js';
import { memo } from '../dom/idl.js';
import type { Element } from '../dom/nodes/element.js';
import { attr, findFirst, hasAttr, tagOf } from '../dom/nodes/walk.js';
import { moveUpFor, noteLackOf } from './beyond.js';

const hasSource = (element: Element) =>
  hasAttr(element, 'src') || findFirst(element, (child) => tagOf(child) === 'source') !== null;

/** What an element says before it has loaded anything. That is the truth only if it has nothing to load yet. */
function unloaded<Value>(element: Element, value: Value): Value {
  if (hasSource(element) && attr(element, 'preload') !== 'none') moveUpFor('media.load');
  return value;
}

const members: ThisType<Element> & object = {
  get duration() {
    return unloaded(this, Number.NaN);
  },
  get readyState() {
    return unloaded(this, 0);
  },
  get networkState() {
    return unloaded(this, 0);
  },
  get videoWidth() {
    return unloaded(this, 0);
  },
  get videoHeight() {
    return unloaded(this, 0);
  },
  get currentSrc() {
    return unloaded(this, '');
  },
  get error() {
    return unloaded(this, null);
  },
  get buffered() {
    return unloaded(this, { length: 0 });
  },
  get textTracks() {
    return memo(this, 'tracks', () =>
      Object.assign(new EventTarget(), { length: 0, [Symbol.iterator]: () => [].values() }),
    );
  },
  paused: true,
  ended: false,
  muted: false,
  volume: 1,
  currentTime: 0,
  playbackRate: 1,
  defaultPlaybackRate: 1,
  seeking: false,
  srcObject: null,
  canPlayType: (type: string) =>
    /^(audio|video)\/(mp4|mpeg|ogg|webm|wav|aac|flac)/.test(type)
      ? type.includes('codecs')
        ? 'probably'
        : 'maybe'
      : '',
  load() {},
  pause() {
    Object.assign(this, { paused: true });
  },
  async play() {
    Object.assign(this, { paused: false });
    (awaited.has(this) ? moveUpFor : noteLackOf)('media.play');
  },
};

/** Elements whose page waits for their playback. */
const awaited = new WeakSet<object>();
onListen('play playing timeupdate ended', (target) => awaited.add(target));
onListen('loadedmetadata loadeddata canplay canplaythrough durationchange', (target) => {
  const isLoading = /^(audio|video)$/.test(tagOf(target as Element)) && hasSource(target as Element);
  (isLoading ? moveUpFor : noteLackOf)('media.load');
});

export const media = {
  ...behaviour(members),
  statics: { HAVE_NOTHING: 0, HAVE_METADATA: 1, HAVE_CURRENT_DATA: 2, HAVE_FUTURE_DATA: 3, HAVE_ENOUGH_DATA: 4 },
};
