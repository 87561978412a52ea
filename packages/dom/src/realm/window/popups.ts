// `window.open`. A new tab is another page, perhaps in another process, so the opener gets only a handle.
import { listensFor, windowTarget } from '../dom/events/event-target.js';
import { navigateFrame } from '../navigation.js';
import { signal } from '../report.js';
import { queueTask } from '../tasks.js';
import { resolveUrl } from '../urls.js';
import { findFrame, windowOf } from './other-windows.js';

function popupHandle(isBlank: boolean): object {
  let isUnused = isBlank;
  const steer = () => signal('certain', 'the page used a window that it had opened');
  // Pages open a blank tab at the click and send it somewhere later, to get past popup blockers.
  const send = (address: unknown) => {
    const url = resolveUrl(`${address}`);
    if (!isUnused) steer();
    else if (url !== undefined) navigateFrame('popup', { url });
    isUnused = false;
  };
  const location = Object.defineProperty({ assign: send, replace: send }, 'href', { get: steer, set: send });
  // Pages look at `closed` at once to detect a popup blocker. A later look waits for the user to finish there.
  let isNew = true;
  queueTask(() => {
    isNew = false;
  });
  const closed = () => {
    if (!isNew) steer();
    return false;
  };
  const handle = {
    opener: window,
    focus() {},
    blur() {},
    close: () => isUnused || steer(),
    postMessage: steer,
    addEventListener: steer,
  };
  return Object.defineProperties(handle, {
    location: { get: () => location, set: send },
    document: { get: steer },
    closed: { get: closed },
  });
}

export function open(address: unknown = '', target: unknown = '_blank', features: unknown = ''): object | null {
  const text = `${address}`;
  const url = text === '' || text === 'about:blank' ? undefined : resolveUrl(text);
  if (url === undefined && text !== '' && text !== 'about:blank')
    throw new DOMException(`Unable to open a window with invalid URL '${text}'.`, 'SyntaxError');
  const frame = findFrame(`${target ?? ''}` || '_blank');
  const hasOpener = !/\bno(opener|referrer)\b/.test(`${features}`);
  // A sign-in window reports back through `opener`. The signal comes first, so that the tab opens once, in Chromium.
  if (
    frame === undefined &&
    hasOpener &&
    (/\b(width|popup)\b/.test(`${features}`) || listensFor(windowTarget, 'message'))
  )
    signal('certain', 'the page opened a window that may answer it');
  if (url !== undefined) navigateFrame(frame ?? 'popup', { url, opener: hasOpener });
  if (frame !== undefined) return windowOf(frame);
  if (!hasOpener) return null;

  return popupHandle(url === undefined);
}

/** The opener is another page, so anything that is asked of it needs Chromium. */
export const openerHandle = (): object =>
  new Proxy(Object.create(null), {
    get: () => signal('certain', 'the page used the window that opened it'),
    set() {
      signal('certain', 'the page used the window that opened it');
      return true;
    },
  });
