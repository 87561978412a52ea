// What `lp crawl --queue` and `lp worker` agree on. The crawl owns the frontier, and hands out one job for each page.
// Each crawl has a queue of its own, so that its process loads no other crawl's pages with its credentials.
import { LpError, messageOf } from '@lp/core/base';
import type { Outcome, PageReading } from '@lp/core/crawler';
import type { Logger } from '@lp/core/frontend';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import type { SharedOptions } from '../settings.js';

export const PROTOCOL = 2;
/** Every key starts with this, BullMQ's too. */
export const PREFIX = 'lp';
/** The set of running crawls. */
export const CRAWLS = 'lp:crawls';
/** A crawl counts as dead this long after its last sign of life, and workers then clear its keys away. */
export const CRAWL_TTL_SECONDS = 60;
export const LESSONS_EVERY_MS = 1000;

export interface CrawlRecord {
  version: number;
  browser: SharedOptions;
  reading: PageReading;
}

/** A page's outcome, or the learned rows that a worker has come to doubt. */
export type Answer = { job: string; outcome: Outcome } | { doubts: string[] };

export const keysOf = (crawl: string) => ({
  record: `lp:${crawl}:record`,
  /** A stream, which a reader can take up again after a lost connection. */
  answers: `lp:${crawl}:answers`,
  lessons: `lp:${crawl}:lessons`,
});

/** Fails at once if Redis is not there. After that it reconnects for as long as it takes. */
export async function connectRedis(address: string, log: Logger): Promise<Redis> {
  // The URL may hold a password, so only its host is ever shown.
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^rediss?:$/.test(url.protocol))
    throw new LpError('usage', '--queue is not a Redis URL.', { hint: 'Give one such as redis://127.0.0.1:6379.' });
  const redis = new Redis(address, { lazyConnect: true, maxRetriesPerRequest: null });
  let failure: unknown;
  redis.on('error', (error) => {
    failure ??= error;
  });
  try {
    await redis.connect();
    if (failure) throw failure;
  } catch (error) {
    redis.disconnect();
    throw new LpError(
      'connection',
      `Cannot use Redis at ${url.host}: ${messageOf(failure ?? error) || 'no connection'}.`,
      {
        hint: 'Start redis-server, or check the host, port and password in --queue.',
      },
    );
  }
  // Some hosted servers do not allow INFO.
  if ((await redis.info('cluster').catch(() => '')).includes('cluster_enabled:1')) {
    redis.disconnect();
    throw new LpError('usage', `Redis at ${url.host} is a cluster, which lp cannot use as a queue.`, {
      hint: 'Give --queue a single Redis server, or turn its cluster mode off.',
    });
  }
  let isDown = false;
  redis.on('reconnecting', () => {
    if (!isDown) log.warn(`Lost the connection to Redis at ${url.host}. Trying again.`);
    isDown = true;
  });
  return redis.on('ready', () => {
    isDown = false;
  });
}

/** Deletes every key of a crawl. */
export async function forgetCrawl(redis: Redis, crawl: string): Promise<void> {
  const queue = new Queue(crawl, { connection: redis, prefix: PREFIX }).on('error', () => {});
  await redis
    .multi()
    .srem(CRAWLS, crawl)
    .del(Object.values(keysOf(crawl)))
    .exec();
  await queue.obliterate({ force: true }).finally(() => queue.close());
}
