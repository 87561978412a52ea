import type { Browser, Extractor } from '../page/types.js';
import type { FetchOptions, FetchResult } from './types.js';

/** Reads one page, and closes the browser. */
export const fetchOnce = <S extends Extractor | undefined>(
  browser: Browser,
  url: string,
  options: FetchOptions<S>,
): Promise<FetchResult<S>> => browser.fetch<S>(url, options).finally(() => browser.close());
