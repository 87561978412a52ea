import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import type { Worker } from 'node:worker_threads';
import type { FromThread, LoadSheet, ReaderThreads, ReadJob, ReadResult, ToThread } from '../fetch/thread-types.js';

/** A thread costs about as much to start and warm up as this much HTML costs to read. */
const CHARACTERS_PER_THREAD = 2_000_000;
/** A smaller page is read faster than it is sent. */
const SMALLEST_PAGE = 8000;
/** Enough that a thread does not run dry while the main one parses a large page. */
const QUEUE_DEPTH = 4;
/** Beyond this the main thread cannot fetch fast enough to feed them. */
const MOST_THREADS = 7;

interface Thread {
  worker: Worker;
  ready: boolean;
  jobs: Map<number, { loadSheet: LoadSheet; done(result: ReadResult | undefined): void }>;
}

/** Starts threads as the work grows, up to one for each core but the main thread's. */
export class NodeReaderThreads implements ReaderThreads {
  readonly #threads = new Set<Thread>();
  #allowed = Math.min(availableParallelism() - 1, MOST_THREADS);
  #characters = 0;
  #lastId = 0;

  async read(job: ReadJob, loadSheet: LoadSheet): Promise<ReadResult | undefined> {
    const { length } = job.source.html;
    if (length < SMALLEST_PAGE) return undefined;
    let idlest: Thread | undefined;
    for (const thread of this.#threads)
      if (thread.ready && thread.jobs.size < (idlest?.jobs.size ?? QUEUE_DEPTH)) idlest = thread;
    if (!idlest) {
      this.#characters += length;
      if (this.#characters > CHARACTERS_PER_THREAD && this.#allowed > 0) this.#start();
      return undefined;
    }
    const { worker, jobs } = idlest;
    const id = ++this.#lastId;
    worker.ref();
    worker.postMessage({ id, job } satisfies ToThread);
    return new Promise((done) => jobs.set(id, { loadSheet, done }));
  }

  #start(): void {
    this.#allowed--;
    this.#characters = 0;
    let worker: Worker;
    try {
      const require = createRequire(import.meta.url);
      // With none of this process's Node flags, some of which a thread refuses.
      worker = new (require('node:worker_threads').Worker)(require.resolve('#dist/reader-thread.js'), { execArgv: [] });
    } catch {
      // Threads are forbidden here, or lp was bundled without that file. The main thread reads every page.
      this.#allowed = 0;
      return;
    }
    const thread: Thread = { worker, ready: false, jobs: new Map() };
    this.#threads.add(thread);
    worker.on('message', (message: FromThread) => this.#hear(thread, message));
    const lost = (): void => {
      this.#threads.delete(thread);
      for (const { done } of thread.jobs.values()) done(undefined);
    };
    worker.on('error', lost).on('exit', lost).unref();
  }

  async #hear(thread: Thread, message: FromThread): Promise<void> {
    if (message === 'ready') {
      thread.ready = true;
      return;
    }
    const job = thread.jobs.get(message.id);
    if ('sheetId' in message) {
      const text = await job?.loadSheet(message.url, message.documentUrl);
      return thread.worker.postMessage({ sheetId: message.sheetId, text } satisfies ToThread);
    }
    thread.jobs.delete(message.id);
    if (!thread.jobs.size) thread.worker.unref();
    job?.done(message.result);
  }

  async close(): Promise<void> {
    this.#allowed = 0;
    await Promise.all([...this.#threads].map(({ worker }) => worker.terminate()));
  }
}
