import type { BrowserOptions } from '@lp/core';
import { sleep, toLpError, unlessAborted } from '@lp/core/base';
import { type Crawling, loadCrawler } from '@lp/core/crawler';
import {
  browserOptionsFrom,
  type CommonFlags,
  commandSecrets,
  createLogger,
  interruption,
  setGracePeriod,
} from '@lp/core/frontend';
import { type SharedOptions, sharedOptions } from '../settings.js';
import { CRAWLS, type CrawlRecord, connectRedis, forgetCrawl, keysOf, PROTOCOL } from './redis.js';
import { PageWorker } from './worker.js';

const LOOK_EVERY_MS = 250;
const DRAIN_MS = 60_000;

export interface WorkerFlags extends CommonFlags {
  queue: string;
  concurrency?: number;
  /** In seconds. */
  lease?: number;
}

/** The worker's own options win, but a guard that either side sets stays on. */
export function mergeOptions(own: BrowserOptions, asked: SharedOptions, { commonHosts }: Crawling): BrowserOptions {
  const merged: BrowserOptions = { ...own, ...sharedOptions(asked), ...sharedOptions(own) };
  if (own.blockUrls && asked.blockUrls) merged.blockUrls = [...own.blockUrls, ...asked.blockUrls];
  if (own.allowHosts && asked.allowHosts) merged.allowHosts = commonHosts(own.allowHosts, asked.allowHosts);
  return merged;
}

/** Works for every crawl on one Redis, until it is stopped. */
export async function serveCrawls(flags: WorkerFlags): Promise<void> {
  const secrets = commandSecrets();
  const log = createLogger(flags, (text) => secrets.mask(text));
  const [crawling, own] = await Promise.all([loadCrawler(), browserOptionsFrom(flags)]);
  own.onEvent = (event) => event.type === 'warning' || log.pageEvent(event);
  // A mistake in the flags must show now, and not when the first crawl comes.
  await new crawling.Visitor(own, {}).browser.close();
  const redis = await connectRedis(flags.queue, log);
  /** Undefined for a crawl that this worker cannot serve. */
  const workers = new Map<string, PageWorker | undefined>();

  function join(crawl: string, text: string): PageWorker | undefined {
    try {
      const { version, browser, reading }: CrawlRecord = JSON.parse(text);
      if (version > PROTOCOL)
        return void log.error('A crawl on this queue runs a newer lp. Upgrade this worker to serve it.');
      const timeout = flags.timeout ? flags.timeout * 1000 : reading.timeout;
      const settings = {
        browser: mergeOptions(own, browser, crawling),
        concurrency: flags.concurrency,
        leaseSeconds: flags.lease,
      };
      log.info('joined', { crawl });
      return new PageWorker(redis, crawl, { ...reading, timeout }, settings, crawling, log);
    } catch (error) {
      return void log.error(`Cannot serve a crawl: ${toLpError(error).message}`);
    }
  }

  async function look(): Promise<void> {
    const running = new Set<string>();
    for (const crawl of await redis.smembers(CRAWLS)) {
      const record = await redis.get(keysOf(crawl).record);
      if (record) running.add(crawl);
      else await forgetCrawl(redis, crawl);
      if (record && !workers.has(crawl) && !interruption.aborted) workers.set(crawl, join(crawl, record));
    }
    for (const [crawl, worker] of workers) {
      if (running.has(crawl)) continue;
      workers.delete(crawl);
      await worker?.close({ drain: false });
      // A worker that was still looking for jobs has put some keys back.
      if (!(await redis.exists(keysOf(crawl).record))) await forgetCrawl(redis, crawl);
    }
  }

  setGracePeriod(DRAIN_MS);
  process.stderr.write(`Waiting for crawls on ${redis.options.host}:${redis.options.port}.\n`);
  while (!interruption.aborted) {
    const round = look().catch((error) => log.warn(`Redis: ${toLpError(error).message}`));
    await unlessAborted(
      round.then(() => sleep(LOOK_EVERY_MS)),
      interruption,
    ).catch(() => {});
  }
  await Promise.all([...workers.values()].map((worker) => worker?.close({ drain: true })));
  redis.disconnect();
}
