import { LpError } from '@lp/base/errors';
import { DEFAULT_LIMITS } from '@lp/base/limits';
import { checkFetchOptions } from '../fetch/job.js';
import { checkArgument, checkOptions } from '../page/arguments.js';
import type { Extractor } from '../page/types.js';
import type { Crawl, CrawlOptions, CrawlResult, Visit } from './types.js';

/** What a `Crawl` shares with its running generator. */
interface Handle {
  add(urls: string[]): void;
  skipped: Crawl['skipped'];
}

function listOf(urls: string | Iterable<string>): string[] {
  const list = typeof urls !== 'string' && Symbol.iterator in Object(urls) ? [...urls] : [urls];
  for (const url of list) checkArgument('A seed', url, 'a string');
  return list as string[];
}

async function* run(seeds: string[], options: CrawlOptions, handle: Handle): AsyncGenerator<CrawlResult, void> {
  const { checkSameCredentials, Crawler, credentialsIn, Journal, keyOfTask, readingOf, Visitor } = await import(
    './runtime.js'
  );
  checkFetchOptions(options, { limits: { ...DEFAULT_LIMITS, ...options.limits } });
  const crawler = new Crawler(options);
  const visitor = new Visitor(options, readingOf(options));
  const journal = options.journal === undefined ? undefined : new Journal<{ credentials: string[] }>(options.journal);
  try {
    const past = await journal?.read();
    if (past) crawler.restore(past);
    const first = crawler.seed(seeds, options.sitemaps);
    const credentials = credentialsIn(options, crawler.logins);
    checkSameCredentials(past?.settings.credentials, credentials);
    journal?.open({ credentials }, first);
    handle.add = (urls) => {
      const step = crawler.seed(urls);
      journal?.record(step);
    };
    const visit: Visit = (task, signal) => visitor.visit(task, signal, () => journal?.recordWriter(keyOfTask(task)));
    for await (const step of crawler.run(visit, options.signal)) {
      for (const skip of step.skipped ?? []) {
        handle.skipped[skip.reason] = (handle.skipped[skip.reason] ?? 0) + 1;
        options.onSkip?.(skip);
      }
      if (step.row) yield step.row;
      // Only a row that its reader has finished with counts as done.
      journal?.record(step);
    }
  } finally {
    handle.add = () => {
      throw new LpError('closed', 'The crawl has ended.', { hint: 'Add URLs inside the loop that reads its rows.' });
    };
    await visitor.browser.close();
    journal?.close(false);
  }
}

/**
 * Reads the seeds and the pages they lead to, and yields a row for each as it finishes. A page that fails is a row
 * with `error`. The crawl waits for its reader, and leaving the loop ends it.
 *
 * @example
 * for await (const { url, data } of crawl('https://example.com', { extract: { title: 'h1' }, maxPages: 100 }))
 *   console.log(url, data?.title);
 */
export function crawl<const S extends Extractor | undefined = undefined>(
  seeds: string | Iterable<string>,
  options: CrawlOptions<S> = {},
): Crawl<S> {
  checkOptions(options);
  const waiting = listOf(seeds);
  const handle: Handle = { add: (urls) => urls.forEach((url) => void waiting.push(url)), skipped: {} };
  const rows = run(waiting, options as CrawlOptions, handle) as AsyncGenerator<CrawlResult<S>, void>;
  return Object.assign(rows, {
    add: (urls: string | Iterable<string>) => handle.add(listOf(urls)),
    skipped: handle.skipped,
  });
}
