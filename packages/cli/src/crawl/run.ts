import type { BrowserOptions } from '@lp/core';
import { EXIT_CODES, LpError, Secrets } from '@lp/core/base';
import { type Crawler, type Crawling, type CrawlResult, loadCrawler, type Visit } from '@lp/core/crawler';
import { browserOptionsFrom, createLogger, interruption, keepCookieJar, type Logger } from '@lp/core/frontend';
import { masked, urlsOf } from '../fetch/job.js';
import type { CrawlFlags } from './flags.js';
import { createFormat } from './formats.js';
import { type Output, openOutput } from './output.js';
import { resumed, type Settings, settingsOf } from './settings.js';
import { Tally } from './tally.js';

/** With workers, this bounds the pages of the whole fleet. Each worker has its own bound too. */
const QUEUE_CONCURRENCY = 256;

/** Whoever loads the pages: this process, or the workers of a queue. */
export interface Visiting {
  visit: Visit;
  /** Gives the learned rows that came into doubt too late for any row to name them. */
  close(): Promise<string[]>;
}

interface Job {
  flags: CrawlFlags;
  options: BrowserOptions;
  settings: Settings;
  crawling: Crawling;
  log: Logger;
}

async function startVisiting({ flags, options, settings, crawling, log }: Job): Promise<Visiting> {
  const browser = { ...options, ...settings.browser };
  if (flags.queue !== undefined)
    return (await import('./queue/crawl.js')).visitThroughQueue(flags, browser, settings, crawling, log);
  const visitor = new crawling.Visitor(browser, settings.reading);
  return {
    visit: visitor.visit,
    close: () =>
      keepCookieJar(visitor.browser, flags)
        .close()
        .then(() => []),
  };
}

function report({ url, status, error }: CrawlResult, log: Logger): void {
  if (error) log.error(`${error.message} ${error.hint}`);
  else if ((status ?? 0) >= 400) log.warn(`The server answered with HTTP status ${status}.`, { url });
}

async function crawlInto(output: Output, crawler: Crawler, seeds: string[], job: Job, secrets: Secrets): Promise<void> {
  const { flags, settings, log } = job;
  const format = createFormat(settings.format, settings.reading, flags.output);
  const first = crawler.seed(seeds, flags.sitemap);
  const visiting = await startVisiting(job);
  const tally = new Tally(output.past?.counts ?? {}, () => crawler.queued, flags);
  let opened = false;
  try {
    output.open(settings, first, format.head);
    opened = true;
    for await (const step of crawler.run(visiting.visit, interruption)) {
      const row = step.row && masked(step.row, secrets);
      if (row && (!flags.output || row.error || (row.status ?? 0) >= 400)) tally.clearLine();
      await output.record(step, row ? format.line(row) : '');
      tally.add(step);
      if (row) report(row, log);
    }
  } finally {
    tally.clearLine();
    const doubts = await visiting.close();
    if (doubts.length > 0)
      log.warn(`These rows were read without their scripts, and may be wrong: ${doubts.join(' ')}`);
    if (opened) tally.end(doubts.length);
    if (interruption.aborted && flags.output) log.warn('The crawl was stopped. Add --resume to go on with it.');
  }
  const { rows = 0, failed = 0, unread = 0 } = tally.counts;
  if (failed > 0) process.exitCode = unread === rows ? EXIT_CODES.error : EXIT_CODES.failed;
}

export async function runCrawl(given: string[], flags: CrawlFlags): Promise<void> {
  if (!flags.work && flags.queue === undefined)
    throw new LpError('usage', '--no-work needs --queue.', {
      hint: 'Without a queue there is nobody else to load the pages.',
    });
  const secrets = new Secrets();
  const log = createLogger(flags, (text) => secrets.mask(text));
  const [crawling, options] = await Promise.all([loadCrawler(), browserOptionsFrom(flags)]);
  // A row brings its own warnings.
  options.onEvent = (event) => event.type === 'warning' || log.pageEvent(event);
  const asked = await settingsOf(flags, options, crawling);
  const output = await openOutput(flags, asked);
  const { past } = output;
  let finished = false;
  try {
    if (given.length === 0 && flags.input === undefined && !flags.sitemap && !past?.found.length)
      throw new LpError('usage', 'No URL was given.', { hint: 'Try: lp crawl https://example.com' });
    const seeds = flags.input === undefined ? given : await urlsOf(given, flags);
    const settings = past ? resumed(past.settings, asked, flags) : asked;
    const concurrency = settings.policy.concurrency ?? (flags.queue === undefined ? undefined : QUEUE_CONCURRENCY);
    const crawler = new crawling.Crawler({ ...settings.policy, concurrency, links: settings.reading.links });
    if (past) crawler.restore(past.done.splice(0), past.found.splice(0), past.counts.rows ?? 0);
    await crawlInto(output, crawler, seeds, { flags, options, settings, crawling, log }, secrets);
    finished = true;
  } finally {
    output.close(finished);
  }
}
