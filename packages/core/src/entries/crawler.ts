// `@lp/core/crawler`: the parts of a crawl, for the commands that resume one or spread it over machines.

export { addCounts, type Counts, countsOf } from '../crawl/counts.js';
export type { Past } from '../crawl/journal.js';
export type { Crawler, Visitor } from '../crawl/runtime.js';
export type * from '../crawl/types.js';

/** The URLs in a list as people save one. Its reader loads when a list is given. */
export const parseUrlList = async (text: string): Promise<string[]> =>
  (await import('../crawl/url-list.js')).parseUrlList(text);

export { checkFetchOptions } from '../fetch/job.js';
export type { SharedLessons } from '../fetch/lessons.js';
export { DUMPS, type Dump, type Row } from '../fetch/types.js';

export const loadCrawler = () => import('../crawl/runtime.js');
export type Crawling = Awaited<ReturnType<typeof loadCrawler>>;
