// What moves the page or one of its frames: a frame's source, a refresh, a fragment, a link or a form.
import { toLpError } from '@lp/base/errors';
import type { NetRequest } from '@lp/net/types';
import { withoutFragment } from '@lp/net/url';
import { parseRefresh, type Refresh } from '@lp/web/html/refresh';
import { revealFragment } from '@lp/web/input/overlays';
import { framesAround } from '@lp/web/input/page';
import type { PageElement, PageRoot } from '@lp/web/read/snapshot';
import { baseUrlOf, resolveUrl } from '@lp/web/read/urls';
import { closest, findElement, hasAttribute, isHtml } from '@lp/web/read/walk';
import { setUserState } from '@lp/web/tree/mutate';
import { blankFrame, fetchFrame, type LoadedFrame } from './frames.js';
import type { Tab } from './tab.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Frames nested deeper than this stay empty. */
const DEEPEST_FRAME = 10;

export type Request = Omit<NetRequest, 'kind'>;

/** Does what a browser does once a document is parsed: loads its frames, takes the focus and starts its refresh. */
export function startDocument(tab: Tab, document: PageRoot): void {
  const header = tab.sourceOf(document).headers.refresh;
  let refresh = header === undefined ? undefined : parseRefresh(header, document.url as string);
  const frames: PageElement[] = [];
  const trees = [document];
  for (const tree of trees)
    findElement(tree, (element) => {
      const { name, attribs, shadow } = element;
      if (shadow) trees.push(shadow);
      if ((name === 'iframe' || name === 'frame') && isHtml(element)) frames.push(element);
      else if (name === 'meta' && attribs['http-equiv']?.toLowerCase() === 'refresh') {
        const next = parseRefresh(attribs.content ?? '', baseUrlOf(element));
        if (next && next.seconds <= (refresh?.seconds ?? next.seconds)) refresh = next;
      } else if (attribs.autofocus !== undefined && !tab.enter().state?.focused && !closest(element, isShut))
        setUserState(tab.enter(document), 'focused', element);
    });
  revealFragment(document);
  for (const frame of frames) startFrame(tab, frame);
  if (refresh) scheduleRefresh(tab, document, refresh);
}

const isShut = (element: PageElement) =>
  ['hidden', 'popover', 'disabled'].some((name) => hasAttribute(element, name)) ||
  (element.name === 'dialog' && !hasAttribute(element, 'open'));

function startFrame(tab: Tab, frame: PageElement): void {
  const around = framesAround(frame);
  const { src = '', srcdoc, referrerpolicy } = frame.attribs;
  if (around.length >= DEEPEST_FRAME) return;
  showInFrame(tab, frame, blankFrame(tab, frame, srcdoc));
  const url = srcdoc === undefined && src.trim() ? resolveUrl(src, baseUrlOf(frame)) : undefined;
  if (!url || url.startsWith('about:') || tab.host.skips(url)) return;
  // Chromium lets a page frame itself once.
  const repeats = [frame, ...around].filter((at) => withoutFragment(tab.sourceOf(at).url) === withoutFragment(url));
  if (repeats.length > 1) return;
  void loadFrame(tab, frame, { url, initiator: tab.initiatorOf(frame), referrerPolicy: referrerpolicy }, true);
}

function showInFrame(tab: Tab, frame: PageElement, { root, source }: LoadedFrame): void {
  root.host = frame;
  frame.frame = root;
  tab.adopt(root, source);
  tab.changed();
  startDocument(tab, root);
}

async function loadFrame(tab: Tab, frame: PageElement, request: Request, replace: boolean): Promise<void> {
  const load = { url: request.url };
  const isWanted = () => tab.loading.get(frame) === load;
  tab.loading.set(frame, load);
  let loaded: LoadedFrame | undefined;
  try {
    loaded = await fetchFrame(tab, frame, request);
  } catch (thrown) {
    const { code, message } = toLpError(thrown);
    if (isWanted() && code !== 'blocked') tab.warn('frame_not_loaded', `A frame did not load: ${message}`);
    loaded = blankFrame(tab, frame);
  }
  if (!isWanted()) return;
  tab.loading.delete(frame);
  if (loaded && !replace) tab.history.push(swapping(frame, 'frame'));
  if (loaded) showInFrame(tab, frame, loaded);
  tab.wake();
}

/** A function that swaps a property with the value that it has now. */
function swapping<T>(owner: T, key: keyof T): () => void {
  let other = owner[key];
  return () => {
    [owner[key], other] = [other, owner[key]];
  };
}

function scheduleRefresh(tab: Tab, document: PageRoot, { seconds, url }: Refresh): void {
  const go = () => {
    tab.timers.delete(document);
    const request = {
      url: url ?? withoutFragment(document.url as string),
      initiator: tab.initiatorOf(document),
    };
    if (tab.holds(document) && /^(?:https?|file):/.test(request.url)) navigate(tab, document, request, seconds <= 1);
    tab.wake();
  };
  // A frame that reloads itself at once would never rest, and would show nothing new.
  if (seconds === 0 && document.host && (url ?? document.url) === document.url) return;
  if (seconds === 0) go();
  else tab.timers.set(document, setTimeout(go, Math.min(seconds * 1000, LONGEST_TIMER_MS)));
}

/** Sends the top document, or the frame that holds `document`, to another URL. */
export function navigate(tab: Tab, document: PageRoot, request: Request, replace = request.url === document.url): void {
  if (tab.closed) return;
  const from = document.url as string;
  if (
    request.method !== 'POST' &&
    request.url.includes('#') &&
    withoutFragment(request.url) === withoutFragment(from)
  ) {
    if (!replace) tab.history.push(swapping(document, 'url'));
    document.url = request.url;
    revealFragment(document);
    tab.changed();
  } else if (document.host) void loadFrame(tab, document.host, request, replace);
  else tab.host.navigate({ request: { ...request, kind: 'document' }, replace });
}
