import type { BrowserOptions } from '@lp/core';
import { EXIT_CODES, LpError, type Secrets } from '@lp/core/base';
import {
  type Counts,
  type Crawler,
  type Crawling,
  loadCrawler,
  type Step,
  type Task,
  type Visit,
} from '@lp/core/crawler';
import {
  browserOptionsFrom,
  commandSecrets,
  createLogger,
  interruption,
  keepCookieJar,
  type Logger,
} from '@lp/core/frontend';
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

async function startVisiting({ flags, options, settings, crawling, log }: Job, output: Output): Promise<Visiting> {
  const browser = { ...options, ...settings.browser };
  const mayWrite = (task: Task) => output.recordWriter(crawling.keyOfTask(task));
  if (flags.queue !== undefined) {
    const queue = await (await import('./queue/crawl.js')).visitThroughQueue(flags, browser, settings, crawling, log);
    // A worker goes on with its page when this process is killed, so any page that is handed out may write.
    const visit: Visit = (task, signal) => {
      mayWrite(task);
      return queue.visit(task, signal);
    };
    return { ...queue, visit };
  }
  const visitor = new crawling.Visitor(browser, settings.reading);
  return {
    visit: (task, signal) => visitor.visit(task, signal, () => mayWrite(task)),
    close: () =>
      keepCookieJar(visitor.browser, flags)
        .close()
        .then(() => []),
  };
}

async function crawlInto(output: Output, crawler: Crawler, first: Step, job: Job, secrets: Secrets): Promise<Counts> {
  const { flags, settings, log } = job;
  const format = createFormat(settings, flags.output);
  const visiting = await startVisiting(job, output);
  const tally = new Tally(output.past?.counts ?? {}, () => crawler.queued, flags);
  let opened = false;
  try {
    output.open(settings, first, format.head);
    opened = true;
    for await (const step of crawler.run(visiting.visit, interruption)) {
      const row = step.row && masked(step.row, secrets);
      if (row && (!flags.output || row.error)) tally.clearLine();
      await output.record(step, row ? format.line(row) : '');
      tally.add(step);
      if (row?.error) log.error(`${row.error.message} ${row.error.hint}`);
      for (const { url, reason } of step.skipped ?? []) log.info('skipped', { url, reason });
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
  return tally.counts;
}

export async function runCrawl(given: string[], flags: CrawlFlags): Promise<void> {
  if (!flags.work && flags.queue === undefined)
    throw new LpError('usage', '--no-work needs --queue.', {
      hint: 'Without a queue there is nobody else to load the pages.',
    });
  const secrets = commandSecrets();
  const log = createLogger(flags, (text) => secrets.mask(text));
  const [crawling, options] = await Promise.all([loadCrawler(), browserOptionsFrom(flags)]);
  // A row brings its own warnings.
  options.onEvent = (event) => event.type === 'warning' || log.pageEvent(event);
  const asked = await settingsOf(flags, options, crawling);
  const output = await openOutput(flags, asked, crawling, log);
  const { past } = output;
  let counts: Counts | undefined;
  try {
    if (
      given.length === 0 &&
      flags.input === undefined &&
      !flags.sitemap &&
      !past?.steps.some(({ found }) => found.length > 0)
    )
      throw new LpError('usage', 'No URL was given.', { hint: 'Try: lp crawl https://example.com' });
    const seeds = flags.input === undefined ? given : await urlsOf(given, flags);
    const settings = past ? resumed(past.settings, asked, flags) : asked;
    const concurrency = settings.policy.concurrency ?? (flags.queue === undefined ? undefined : QUEUE_CONCURRENCY);
    const crawler = new crawling.Crawler({ ...settings.policy, concurrency, links: settings.reading.links });
    if (past) crawler.restore(past);
    const first = crawler.seed(seeds, flags.sitemap);
    settings.credentials = crawling.credentialsIn(options, crawler.logins);
    crawling.checkSameCredentials(past?.settings.credentials, settings.credentials);
    counts = await crawlInto(output, crawler, first, { flags, options, settings, crawling, log }, secrets);
  } finally {
    output.close(counts);
  }
}
