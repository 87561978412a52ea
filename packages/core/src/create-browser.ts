import { fetchOnce } from './fetch/fetch-once.js';
import type { FetchOptions, FetchResult } from './fetch/types.js';
import { nodeHost } from './hosts/node.js';
import { openBrowser } from './page/browser.js';
import type { Browser, BrowserOptions, Extractor } from './page/types.js';

/** A browser with one cookie jar. Nothing starts until a page needs it. Close it when done. */
export function createBrowser(options: BrowserOptions = {}): Browser {
  return openBrowser(nodeHost, options);
}

/**
 * Loads and reads one page in a browser of its own. A failure is in the result's `error`.
 * For many pages, `createBrowser().fetch` is faster, as it keeps connections, the cache and page processes.
 */
export async function fetchPage<const S extends Extractor | undefined = undefined>(
  url: string,
  options: FetchOptions<S> & BrowserOptions = {},
): Promise<FetchResult<S>> {
  return fetchOnce<S>(createBrowser(options), url, options);
}
