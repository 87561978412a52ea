// `@lp/core` for runtimes without Node's modules, which select it through the package's export conditions.
import { LpError } from '@lp/base/errors';
import { fetchOnce } from './fetch/fetch-once.js';
import { webHost } from './hosts/web.js';
import type * as Node from './index.js';
import { openBrowser } from './page/browser.js';

export { LpError };

export const createBrowser: typeof Node.createBrowser = (options = {}) => openBrowser(webHost, options);

export const fetchPage = async <const S extends Node.Extractor | undefined>(
  url: string,
  options: Node.FetchOptions<S> & Node.BrowserOptions = {},
) => fetchOnce<S>(createBrowser(options), url, options);

export const crawl: typeof Node.crawl = () => {
  throw new LpError('needs_engine', 'A crawl cannot run on this runtime.', { hint: 'Run it on Node or Deno.' });
};
