import { referrerFor } from '@lp/net/headers';
import type { NetResponse } from '@lp/net/types';
import type { Navigation } from '@lp/web/engine/contract';
import { isDownload, isPageType, mayBePdf, toDocumentSource } from '@lp/web/html/source';
import type { Fetched } from './loaded.js';
import type { TabState } from './tab-state.js';

function fileNameOf({ url, headers }: NetResponse): string {
  const disposition = headers['content-disposition'] ?? '';
  const [, encoded, quoted, bare] =
    /filename\*=utf-8'[^']*'([^;]+)/i.exec(disposition) ?? /()filename=(?:"([^"]*)"|([^;]*))/i.exec(disposition) ?? [];
  const name = encoded || quoted || bare || new URL(url).pathname.split('/').at(-1) || 'download';
  try {
    return decodeURIComponent(name.trim());
  } catch {
    return name;
  }
}

/** Turns the response to a navigation into a document. A download, or a 204 to a page's own request, gives none. */
export async function receive(
  tab: TabState,
  { request, download }: Navigation,
  response: NetResponse,
): Promise<Fetched | undefined> {
  const byPage = request.initiator !== undefined;
  if (!byPage && !isPageType(response.headers) && !mayBePdf(response)) {
    // The type alone decides the error, so the body, which may be huge, is not fetched.
    response.cancel();
    await toDocumentSource(response, new Uint8Array(), '');
  }
  const bytes = await response.bytes();
  if (byPage && (response.status === 204 || response.status === 205)) return undefined;
  if (byPage && (download !== undefined || isDownload(response.headers))) {
    const name = response.headers['content-disposition']?.includes('filename') ? '' : download;
    tab.downloaded((name || fileNameOf(response)).replace(/[/\\]/g, '_'), response.url, bytes);
    return undefined;
  }
  const from = request.initiator?.url;
  const referrer = from && referrerFor(new URL(from), new URL(response.url), request.referrerPolicy);
  return { source: await toDocumentSource(response, bytes, referrer ?? ''), bytes, method: response.method };
}
