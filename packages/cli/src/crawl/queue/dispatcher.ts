import { randomUUID } from 'node:crypto';
import { LpError, messageOf, sleep, within } from '@lp/core/base';
import type { Crawling, Outcome, SharedLessons, Task } from '@lp/core/crawler';
import type { Logger } from '@lp/core/frontend';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import {
  type Answer,
  CRAWL_TTL_SECONDS,
  CRAWLS,
  type CrawlRecord,
  forgetCrawl,
  keysOf,
  LESSONS_EVERY_MS,
  PREFIX,
} from './redis.js';

const CHECK_EVERY_MS = 10_000;
const CLOSE_WITHIN_MS = 2000;

interface Pending {
  task: Task;
  resolve(outcome: Outcome): void;
  /** Checks that it has outlived. */
  age: number;
  wasMissing?: boolean;
}

/** Has workers visit a crawl's pages. Each visit resolves once, however often its job is run. */
export class Dispatcher {
  readonly crawl = randomUUID();
  readonly #keys = keysOf(this.crawl);
  readonly #redis: Redis;
  readonly #reader: Redis;
  readonly #queue: Queue<Task>;
  readonly #record: CrawlRecord;
  readonly #log: Logger;
  readonly #emptyResult: Crawling['emptyResult'];
  readonly #pending = new Map<string, Pending>();
  readonly #timer: NodeJS.Timeout;
  /** Learned rows that a worker doubts, until a row can name them. */
  readonly #doubts: string[] = [];
  #jobs = 0;
  #learned = false;
  #closed = false;

  constructor(redis: Redis, record: CrawlRecord, { emptyResult }: Crawling, log: Logger) {
    this.#redis = redis;
    this.#reader = redis.duplicate({ lazyConnect: false }).on('error', () => {});
    this.#queue = new Queue<Task>(this.crawl, {
      connection: redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 100 } },
    }).on('error', () => {});
    this.#record = record;
    this.#log = log;
    this.#emptyResult = emptyResult;
    this.#timer = setInterval(() => this.#check().catch(this.#report), CHECK_EVERY_MS);
    this.#announce().catch(this.#report);
    void this.#listen();
  }

  readonly visit = (task: Task): Promise<Outcome> =>
    new Promise((resolve, reject) => {
      const job = `page-${++this.#jobs}`;
      this.#pending.set(job, { task, resolve, age: 0 });
      this.#add(job, task).catch((error) =>
        reject(
          new LpError('io', `Redis refused a job: ${messageOf(error)}`, {
            hint: 'Check its memory and rights, then use --resume.',
          }),
        ),
      );
    });

  /** When a lesson was refuted, the other workers need a moment to hear of it and name the rows that rested on it. */
  async lateDoubts(): Promise<string[]> {
    const texts = (await within(CLOSE_WITHIN_MS, this.#redis.hvals(this.#keys.lessons))) ?? [];
    const isRefuted = (text: string) =>
      Object.values((JSON.parse(text) as SharedLessons).lessons).some(({ refuted }) => refuted);
    if (this.#learned && texts.some(isRefuted)) await sleep(2 * LESSONS_EVERY_MS);
    return this.#doubts;
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#timer);
    this.#reader.disconnect();
    await within(
      CLOSE_WITHIN_MS,
      forgetCrawl(this.#redis, this.crawl).catch(() => {}),
    );
  }

  readonly #report = (error: unknown): void => {
    if (!this.#closed) this.#log.warn(`Redis: ${messageOf(error)}`);
  };

  #add(jobId: string, task: Task): Promise<unknown> {
    const options = { jobId, removeOnComplete: true, removeOnFail: { age: CRAWL_TTL_SECONDS } };
    return this.#queue.add('page', task, options);
  }

  #announce(): Promise<unknown> {
    const { record, lessons } = this.#keys;
    return this.#redis
      .multi()
      .sadd(CRAWLS, this.crawl)
      .set(record, JSON.stringify(this.#record), 'EX', CRAWL_TTL_SECONDS)
      .expire(lessons, CRAWL_TTL_SECONDS)
      .exec();
  }

  #settle(answer: Answer): void {
    if ('doubts' in answer) return void this.#doubts.push(...answer.doubts);
    const { job, outcome } = answer;
    const pending = this.#pending.get(job);
    if (!pending) return;
    this.#pending.delete(job);
    this.#learned ||= outcome.result.learned === true;
    if (this.#doubts.length > 0) outcome.result.doubts = [...(outcome.result.doubts ?? []), ...this.#doubts.splice(0)];
    pending.resolve(outcome);
  }

  async #listen(): Promise<void> {
    const { answers } = this.#keys;
    while (!this.#closed) {
      try {
        // Read answers are deleted, so each read starts from the beginning, even on a Redis that has lost its data.
        const entries = (await this.#reader.xread('COUNT', 100, 'BLOCK', 5000, 'STREAMS', answers, 0))?.[0]?.[1] ?? [];
        for (const [, [, text]] of entries) this.#settle(JSON.parse(text as string));
        if (entries.length > 0) await this.#reader.xdel(answers, ...entries.map(([id]) => id));
      } catch (error) {
        this.#report(error);
        await sleep(1000);
      }
    }
  }

  /** Finds the jobs that no worker will answer: those that BullMQ gave up on, and those that Redis lost. */
  async #check(): Promise<void> {
    await this.#announce();
    const old = [...this.#pending].filter(([, pending]) => pending.age++ > 0);
    if (old.length > 0 && (await this.#queue.getWorkersCount()) === 0)
      this.#log.warn('No worker is connected. Start one with: lp worker --queue URL');
    for (const [job, pending] of old) {
      const state = await this.#queue.getJobState(job);
      // The answer to a job that has just ended may still be on its way.
      if (state === 'unknown' && pending.wasMissing && this.#pending.has(job))
        await this.#add(job, { ...pending.task, mayHaveWritten: true });
      pending.wasMissing = state === 'unknown';
      if (state !== 'failed') continue;
      const reason = (await this.#queue.getJob(job))?.failedReason;
      const error = {
        code: 'internal',
        message: `No worker could finish this page: ${reason}`,
        hint: 'Read the logs of the workers.',
      } as const;
      this.#settle({ job, outcome: { result: { ...this.#emptyResult(pending.task.url), error } } });
    }
  }
}
