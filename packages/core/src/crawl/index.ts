import { DEFAULT_LIMITS } from '@lp/base/limits';
import type { ExtractSchema } from '@lp/web/read/types';
import { checkFetchOptions } from '../fetch/job.js';
import type { CrawlOptions, CrawlResult } from './types.js';

export type { CrawlOptions, CrawlResult } from './types.js';

/**
 * Reads the seeds and the pages they lead to, and yields a row for each as it finishes. A page that fails is a row
 * with `error`. The crawl waits for its reader, and leaving the loop ends it.
 *
 * @example
 * for await (const { url, data } of crawl('https://example.com', { extract: { title: 'h1' }, maxPages: 100 }))
 *   console.log(url, data?.title);
 */
export async function* crawl<const S extends ExtractSchema | string = ExtractSchema>(
  seeds: string | Iterable<string>,
  options: CrawlOptions<S> = {},
): AsyncGenerator<CrawlResult<S>, void> {
  const { Crawler, Visitor, readingOf } = await import('./runtime.js');
  checkFetchOptions(options, { limits: { ...DEFAULT_LIMITS, ...options.limits } });
  const crawler = new Crawler(options);
  crawler.seed(typeof seeds === 'string' ? [seeds] : seeds, options.sitemaps);
  const visitor = new Visitor(options, readingOf(options));
  try {
    for await (const { row } of crawler.run(visitor.visit, options.signal)) if (row) yield row as CrawlResult<S>;
  } finally {
    await visitor.browser.close();
  }
}
