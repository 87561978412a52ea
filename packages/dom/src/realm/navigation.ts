// Leaving the document, or moving within it.
import { withoutFragment } from '@lp/net/url';
import type { FrameNavigation } from '../services.js';
import { bytesOfUrl, textOfUrl } from './blobs.js';
import { call, plainJson, toBinary } from './bridge.js';
import { stopParser } from './loading/load-event.js';
import { allowsScript, globalEval } from './loading/policy.js';
import { mayLeave } from './loading/unload.js';
import { binaryBody } from './network.js';
import { reportError, signal } from './report.js';
import { settings } from './settings.js';
import { queueTask } from './tasks.js';
import { currentUrl, type Departure, goToFragment, router } from './window/history.js';
import { findFrame, PEER, type Peer } from './window/other-windows.js';

export interface PageNavigation {
  /** Absolute. Fragments and `javascript:` URLs are handled too. */
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: Uint8Array | string;
  /** As in the attribute: `_blank`, `_top`, a frame's name and so on. */
  target?: string;
  replace?: boolean;
  /** The new tab gets a `window.opener`. */
  opener?: boolean;
  /** The value of a link's `download` attribute. */
  download?: string;
  referrerPolicy?: string;
  cause?: Pick<Departure, 'source' | 'formData' | 'isByUser'>;
}

/** Hands the user a file that the page made. */
export function download(name: string, bytes: Uint8Array): void {
  call('download', name, toBinary(bytes));
}

export const scriptOfUrl = (url: string): string =>
  url.slice('javascript:'.length).replace(/(%[\da-f]{2})+/gi, (escaped) => {
    return call('decode', unescape(escaped), 'utf-8', false, true) as string;
  });

/** A script that gives a string replaces the document with it. */
export function runScriptUrl(url: string): void {
  if (!allowsScript({ use: 'url', code: url })) return;
  try {
    const result: unknown = globalEval(scriptOfUrl(url));
    if (typeof result !== 'string') return;
    document.open();
    document.write(result);
    document.close();
  } catch (error) {
    reportError(error);
  }
}

export function navigateFrame(target: FrameNavigation['target'], navigation: PageNavigation): void {
  const { url, method = 'GET', headers, body, replace, referrerPolicy, cause } = navigation;
  const isOwn = target === settings.frame;
  if (url.startsWith('javascript:')) {
    const inside = target !== 'popup' && settings.scripting && call('windowOf', target);
    if (inside) queueTask(() => (inside as Record<symbol, Peer>)[PEER]?.runScriptUrl(url));
  } else if (isOwn && method === 'GET' && url.includes('#') && withoutFragment(url) === withoutFragment(currentUrl())) {
    goToFragment(url, replace === true, cause);
  } else if (url.startsWith('blob:')) {
    const bytes = bytesOfUrl(url);
    if (navigation.download !== undefined) download(navigation.download, bytes ?? new Uint8Array());
    else if (target !== 'popup' && target !== 0) call('fillFrame', target, url, textOfUrl(url) ?? '');
    else signal('certain', 'the page opened a file that it had made');
  } else if (/^(https?|file|data|about):/.test(url)) {
    // A page may not send a tab to a data: URL. Other schemes, such as mailto:, are for other programs.
    if (url.startsWith('data:') && (target === 0 || target === 'popup') && navigation.download === undefined) return;
    const type = replace || url === currentUrl() ? 'replace' : 'push';
    if (isOwn && !router.mayGo({ ...cause, type, url, download: navigation.download })) return;
    if (isOwn && navigation.download === undefined && !mayLeave()) return;
    const init = { url, kind: 'document', method: method.toUpperCase(), headers, referrerPolicy } as const;
    const request: FrameNavigation = {
      init,
      target,
      replace,
      opener: navigation.opener,
      download: navigation.download,
    };
    call('navigate', plainJson(request), binaryBody(body));
    if (isOwn && navigation.download === undefined) stopParser();
  }
}

export function navigate(navigation: PageNavigation): void {
  navigateFrame(findFrame(navigation.target ?? '') ?? 'popup', navigation);
}
