// `iframe` and `frame` elements. Each document in one has a context of its own, which the page process makes.
import { withoutFragment } from '@lp/net/url';
import { textOfUrl } from '../blobs.js';
import { call } from '../bridge.js';
import { fire } from '../dom/events/dispatch.js';
import { pageDocument } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { onElement } from '../dom/nodes/hooks.js';
import { attr } from '../dom/nodes/walk.js';
import { NUMBER, OWNER } from '../dom/slots.js';
import { defineGlobal, extend, onClass } from '../globals.js';
import { navigateFrame } from '../navigation.js';
import { settings } from '../settings.js';
import { forget, noteChange, remember } from '../tasks.js';
import { resolveUrl } from '../urls.js';
import { currentUrl } from '../window/history.js';
import { windowOf } from '../window/other-windows.js';
import { holdLoad } from './load-event.js';

interface Held {
  id: number;
  callback: number;
  release?: () => void;
}

export const frames = new Map<Element, Held>();

export const elementOf = (frame: number): Element | undefined => [...frames].find(([, { id }]) => id === frame)?.[0];

/** Sets `window.length`, `window[0]` and so on. */
function listFrames(): void {
  Reflect.deleteProperty(globalThis, frames.size);
  for (const [index, { id }] of [...frames.values()].entries()) defineGlobal(`${index}`, windowOf(id));
  defineGlobal('length', frames.size);
}

function loadFrame(element: Element, held: Held, isFirst: boolean): void {
  const srcdoc = attr(element, 'srcdoc');
  const source = attr(element, 'src');
  const url = srcdoc === null ? (source && resolveUrl(source)) || 'about:blank' : 'about:srcdoc';
  const isScript = url.startsWith('javascript:');
  const isFetched = /^(https?|file|data):/.test(url);
  // A document that frames itself would never end.
  if (settings.frame !== 0 && isFetched && withoutFragment(url) === withoutFragment(currentUrl())) return;
  if (isScript) navigateFrame(held.id, { url });
  if (isScript || (isFirst && srcdoc === null && !isFetched && !url.startsWith('blob:'))) {
    if (isFirst) fire(element, 'load');
    return;
  }
  held.release ??= holdLoad();
  if (isFetched) navigateFrame(held.id, { url, referrerPolicy: attr(element, 'referrerpolicy') ?? undefined });
  else if (url.startsWith('blob:')) call('fillFrame', held.id, url, textOfUrl(url) ?? '');
  else call('fillFrame', held.id, srcdoc === null ? 'about:blank' : url, srcdoc ?? '');
}

function connected(element: Element): void {
  if (element[OWNER] !== pageDocument || frames.has(element)) return;
  const callback = remember(() => {
    held.release?.();
    held.release = undefined;
    noteChange();
    fire(element, 'load');
  });
  const id = call('openFrame', callback, element[NUMBER]);
  const held: Held = { id, callback };
  if (id < 0) return;
  frames.set(element, held);
  listFrames();
  loadFrame(element, held, true);
}

function disconnected(element: Element): void {
  const held = frames.get(element);
  if (!held) return;
  frames.delete(element);
  listFrames();
  held.release?.();
  forget(held.callback);
  call('closeFrame', held.id);
}

function attribute(element: Element, name: string): void {
  const held = frames.get(element);
  if (held && (name === 'srcdoc' || (name === 'src' && attr(element, 'srcdoc') === null)))
    loadFrame(element, held, false);
}

const addMembers = ({ prototype }: { prototype: object }) =>
  extend<Element>(prototype, {
    get contentWindow() {
      const held = frames.get(this);
      return held ? windowOf(held.id) : null;
    },
    get contentDocument() {
      const held = frames.get(this);
      return (held && (call('windowOf', held.id) as Window | undefined)?.document) ?? null;
    },
  });

onElement('iframe', { connected, disconnected, attribute });
onElement('frame', { connected, disconnected, attribute });
onClass('HTMLIFrameElement', addMembers);
onClass('HTMLFrameElement', addMembers);
