// `@lp/core/crawler`: the parts of a crawl, for the commands that resume one or spread it over machines.

export type { History } from '../crawl/crawler.js';
export type { Crawler, Visitor } from '../crawl/runtime.js';
export type * from '../crawl/types.js';
export { parseUrlList } from '../crawl/url-list.js';
export { checkFetchOptions } from '../fetch/job.js';
export type { SharedLessons } from '../fetch/lessons.js';
export { DUMPS, type Dump } from '../fetch/types.js';

export const loadCrawler = () => import('../crawl/runtime.js');
export type Crawling = Awaited<ReturnType<typeof loadCrawler>>;
