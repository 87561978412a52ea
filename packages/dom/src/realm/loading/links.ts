// `link` elements. A stylesheet is fetched only when a script waits for it or its rules are wanted.
import { textOfUrl } from '../blobs.js';
import { ask, call } from '../bridge.js';
import { fire } from '../dom/events/dispatch.js';
import { listensFor } from '../dom/events/event-target.js';
import { tokensOf } from '../dom/idl.js';
import { pageDocument } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { onElement } from '../dom/nodes/hooks.js';
import { attr, hasAttr } from '../dom/nodes/walk.js';
import { CONNECTED, NUMBER, OWNER } from '../dom/slots.js';
import { queueTask } from '../tasks.js';
import { resolveUrl } from '../urls.js';
import { holdLoad } from './load-event.js';
import { allowsScript } from './policy.js';
import { fetchSource, preloadScript } from './scripts.js';

const urlOf = (link: Element): string | undefined => {
  const href = attr(link, 'href');
  return href ? resolveUrl(href) : undefined;
};

/** The text of a `link` element's stylesheet, fetched now if it has not been. Undefined when it cannot be loaded. */
export function stylesheetText(link: object): string | undefined {
  const url = urlOf(link as Element);
  return url && (url.startsWith('blob:') ? textOfUrl(url) : call('stylesheetText', url));
}

const relOf = (link: Element): string[] => tokensOf(attr(link, 'rel')?.toLowerCase() ?? null);

const isWatched = (link: Element): boolean =>
  hasAttr(link, 'onload') || hasAttr(link, 'onerror') || listensFor(link, 'load') || listensFor(link, 'error');

function loadLink(link: Element, release: () => void): void {
  const rel = relOf(link);
  const url = link[CONNECTED] && isWatched(link) ? urlOf(link) : undefined;
  const isSheet = rel.includes('stylesheet') || (rel.includes('preload') && attr(link, 'as') === 'style');
  if (url && isSheet && !url.startsWith('blob:')) {
    const fetched = fetchSource(url, 'css', attr(link, 'crossorigin'));
    fetched.onDone = () => {
      release();
      fire(link, fetched.isLoaded ? 'load' : 'error');
    };
    return;
  }
  release();
  // What these would fetch is fetched when it is used.
  if (url && (isSheet || rel.some((token) => /^(preload|prefetch|modulepreload)$/.test(token)))) fire(link, 'load');
}

/** Starts on a script that the page says it will need, so that a chain of imports does not load one by one. */
function preload(link: Element): void {
  const rel = relOf(link);
  const isModule = rel.includes('modulepreload');
  const url = isModule || (rel.includes('preload') && attr(link, 'as') === 'script') ? urlOf(link) : undefined;
  const [nonce, integrity] = [attr(link, 'nonce') ?? undefined, attr(link, 'integrity') ?? undefined];
  if (!url?.startsWith('http') || !allowsScript({ use: 'element', url, nonce, integrity, isFromParser: true })) return;
  if (isModule) call('preloadModule', url);
  else preloadScript(url, attr(link, 'crossorigin'), integrity);
}

/** One that a script listens to is fetched by `loadLink`. */
function preloadSheet(link: Element): void {
  const [rel, media, url] = [relOf(link), attr(link, 'media'), urlOf(link)];
  const applies = rel.includes('stylesheet') && !rel.includes('alternate') && media !== 'print';
  if (applies && url?.startsWith('http') && !isWatched(link)) call('preloadStylesheet', url);
}

const changedLinks = new Set<Element>();

/** It waits for the task to end, since listeners are often added after the element. */
function linkChanged(link: Element): void {
  if (link[OWNER] !== pageDocument || !link[CONNECTED] || changedLinks.has(link)) return;
  changedLinks.add(link);
  preload(link);
  preloadSheet(link);
  // The kernel cannot fetch what only this document holds.
  if (urlOf(link)?.startsWith('blob:')) ask('setSheetText', link[NUMBER], stylesheetText(link));
  const release = holdLoad();
  queueTask(() => {
    changedLinks.delete(link);
    loadLink(link, release);
  });
}

onElement('link', {
  connected: linkChanged,
  attribute: (link, name, value, old) => (name === 'href' || name === 'rel') && value !== old && linkChanged(link),
});
