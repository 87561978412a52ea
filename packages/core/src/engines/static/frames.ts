// Fetching and parsing the document of a frame.

import type { NetRequest } from '@lp/net/types';
import type { DocumentSource } from '@lp/web/engine/contract';
import { forbidsFraming } from '@lp/web/html/framing';
import { parseHtml, parseIfInert } from '@lp/web/html/parse';
import { isDownload, toDocumentSource } from '@lp/web/html/source';
import { framesAround, sandboxAllows } from '@lp/web/input/page';
import type { PageElement, PageRoot } from '@lp/web/read/snapshot';
import type { Tab } from './tab.js';

export interface LoadedFrame {
  root: PageRoot;
  source: DocumentSource;
}

function parseFrame(tab: Tab, frame: PageElement, source: DocumentSource): LoadedFrame {
  const { html, url } = source;
  const { host } = tab;
  const base = url.startsWith('about:') ? tab.initiatorOf(frame).url : url;
  const mayRun = sandboxAllows([frame, ...framesAround(frame)], 'allow-scripts');
  const inert = mayRun ? parseIfInert(html, base, host.limits, (script) => host.skips(script)) : undefined;
  if (mayRun && !inert) tab.signal('a frame has scripts');
  return { root: inert ?? parseHtml(html, url, host.limits), source };
}

/** The document that a frame has without a request: its `srcdoc`, or an empty one. */
export function blankFrame(tab: Tab, frame: PageElement, srcdoc?: string): LoadedFrame {
  const url = srcdoc === undefined ? 'about:blank' : 'about:srcdoc';
  return parseFrame(tab, frame, { ...tab.sourceOf(frame), url, headers: {}, html: srcdoc ?? '' });
}

/** Undefined when the response leaves the frame as it is. */
export async function fetchFrame(
  tab: Tab,
  frame: PageElement,
  request: Omit<NetRequest, 'kind'>,
): Promise<LoadedFrame | undefined> {
  if (request.url.startsWith('about:')) return blankFrame(tab, frame);
  const response = await tab.host.fetch({ ...request, kind: 'frame' });
  const { status, headers, url } = response;
  const ancestors = [frame, ...framesAround(frame)].map((at) => tab.initiatorOf(at).url);
  const isRefused = forbidsFraming(headers, url, ancestors);
  if (isRefused || isDownload(headers) || status === 204 || status === 205) {
    response.cancel();
    return isRefused ? blankFrame(tab, frame) : undefined;
  }
  return parseFrame(tab, frame, await toDocumentSource(response, await response.bytes(), request.initiator?.url ?? ''));
}
