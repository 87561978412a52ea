import type { BrowserOptions } from '@lp/core';
import type { Crawling } from '@lp/core/crawler';
import type { Logger } from '@lp/core/frontend';
import type { CrawlFlags } from '../flags.js';
import type { Visiting } from '../run.js';
import type { Settings } from '../settings.js';
import { Dispatcher } from './dispatcher.js';
import { connectRedis, PROTOCOL } from './redis.js';
import { PageWorker } from './worker.js';

const LOCAL_FLAGS = {
  httpHeader: '--http-header',
  cookie: '--cookie',
  cookieJar: '--cookie-jar',
  auth: '--auth',
  httpProxy: '--http-proxy',
};

export async function visitThroughQueue(
  flags: CrawlFlags,
  options: BrowserOptions,
  { browser, reading }: Settings,
  crawling: Crawling,
  log: Logger,
): Promise<Visiting> {
  const local = Object.entries(LOCAL_FLAGS).flatMap(([key, name]) => (flags[key as keyof CrawlFlags] ? name : []));
  if (local.length > 0)
    log.warn(`Credentials are never sent through Redis. Give ${local.join(' and ')} to each lp worker too.`);
  const redis = await connectRedis(flags.queue as string, log);
  const dispatcher = new Dispatcher(redis, { version: PROTOCOL, browser, reading }, crawling, log);
  const worker = flags.work
    ? new PageWorker(redis, dispatcher.crawl, reading, { browser: options }, crawling, log)
    : undefined;
  return {
    visit: dispatcher.visit,
    async close() {
      const doubts = await dispatcher.lateDoubts();
      await worker?.close({ drain: false });
      await dispatcher.close();
      redis.disconnect();
      return doubts;
    },
  };
}
