import { randomUUID } from 'node:crypto';
import type { BrowserOptions } from '@lp/core';
import { messageOf } from '@lp/core/base';
import type { Crawling, Task, Visitor } from '@lp/core/crawler';
import type { Logger } from '@lp/core/frontend';
import { lessonsOf } from '@lp/core/internal';
import { type Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { type Answer, CRAWL_TTL_SECONDS, type CrawlRecord, keysOf, LESSONS_EVERY_MS, PREFIX } from './redis.js';

export const WORKER_CONCURRENCY = 16;
const LEASE_SECONDS = 20;

export interface WorkerSettings {
  browser: BrowserOptions;
  concurrency?: number;
  /** A job goes to another worker when this one has given no sign of life for so long. */
  leaseSeconds?: number;
}

/** Loads pages of one crawl, in one browser. */
export class PageWorker {
  readonly #id = randomUUID();
  readonly #redis: Redis;
  readonly #keys: ReturnType<typeof keysOf>;
  readonly #log: Logger;
  readonly #visitor: Visitor;
  readonly #worker: Worker<Task>;
  readonly #timer: NodeJS.Timeout;
  #published = '';
  #dropped = false;

  constructor(
    redis: Redis,
    crawl: string,
    reading: CrawlRecord['reading'],
    settings: WorkerSettings,
    { Visitor, readingOf }: Crawling,
    log: Logger,
  ) {
    const { browser, concurrency = WORKER_CONCURRENCY, leaseSeconds = LEASE_SECONDS } = settings;
    const report = (error: unknown) => log.debug(`Redis: ${messageOf(error)}`);
    this.#redis = redis;
    this.#keys = keysOf(crawl);
    this.#log = log;
    this.#visitor = new Visitor(browser, readingOf(reading));
    this.#timer = setInterval(() => redis.status === 'ready' && this.#learn().catch(report), LESSONS_EVERY_MS);
    this.#learn().catch(report);
    this.#worker = new Worker<Task>(crawl, (job) => this.#process(job), {
      connection: redis,
      prefix: PREFIX,
      concurrency,
      lockDuration: Math.ceil(leaseSeconds * 1000),
      stalledInterval: Math.ceil(leaseSeconds * 250),
      maxStalledCount: 3,
    }).on('error', report);
  }

  /** Finishes the pages that it has begun, unless their crawl is over. */
  async close({ drain }: { drain: boolean }): Promise<void> {
    clearInterval(this.#timer);
    this.#dropped = !drain || this.#redis.status !== 'ready';
    await this.#worker.close(this.#dropped);
    await this.#visitor.browser.close();
  }

  async #process({ id, data, attemptsStarted }: Job<Task>): Promise<void> {
    const task: Task = attemptsStarted > 1 ? { ...data, mayHaveWritten: true } : data;
    const outcome = await this.#visitor.visit(task, new AbortController().signal);
    if (this.#dropped) throw new Error('The worker stopped.');
    const { url, status, engine } = outcome.result;
    this.#log.info('page', { url, status: status ?? undefined, engine });
    if (engine !== 'static') await this.#teach();
    await this.#send({ job: id as string, outcome });
  }

  #send(answer: Answer): Promise<unknown> {
    const { answers } = this.#keys;
    return this.#redis
      .multi()
      .xadd(answers, '*', 'answer', JSON.stringify(answer))
      .expire(answers, CRAWL_TTL_SECONDS)
      .exec();
  }

  /** Each worker writes only its own field, so that none can overwrite what another has refuted. */
  async #teach(): Promise<void> {
    const text = JSON.stringify(lessonsOf(this.#visitor.browser).export());
    if (text === this.#published) return;
    this.#published = text;
    await this.#redis
      .multi()
      .hset(this.#keys.lessons, this.#id, text)
      .expire(this.#keys.lessons, CRAWL_TTL_SECONDS)
      .exec();
  }

  async #learn(): Promise<void> {
    const lessons = lessonsOf(this.#visitor.browser);
    const doubts = (await this.#redis.hvals(this.#keys.lessons)).flatMap((text) => lessons.import(JSON.parse(text)));
    if (doubts.length > 0) await this.#send({ doubts });
  }
}
