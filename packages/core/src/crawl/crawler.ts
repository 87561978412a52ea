import { throwIfAborted } from '@lp/base/abort';
import { LpError, toLpError } from '@lp/base/errors';
import { parseUserUrl } from '@lp/net/url';
import type { Counts } from './counts.js';
import { Findings } from './findings.js';
import { Frontier } from './frontier.js';
import { planRetry } from './retry.js';
import { keyOfTask } from './scope.js';
import { type CrawlPolicy, type Outcome, SCOPES, type Step, type Task, type Visit } from './types.js';
import { UrlLogins } from './url-logins.js';

export const DEFAULT_CONCURRENCY = 16;
const RETRIES = 2;
const MINIMUMS = { maxDepth: 0, maxPages: 1, concurrency: 1, hostConcurrency: 1, delay: 0, retries: 0 } as const;
const SITEMAP_NAME = /sitemap[^/?#]*\.xml(\.gz)?([?#]|$)/i;

function checkPolicy(policy: CrawlPolicy): void {
  for (const [name, least] of Object.entries(MINIMUMS)) {
    const value = policy[name as keyof typeof MINIMUMS];
    if (value !== undefined && !(typeof value === 'number' && value >= least))
      throw new LpError('usage', `${name} cannot be ${value}.`, { hint: `Give a number of ${least} or more.` });
  }
  if (policy.scope && !SCOPES.includes(policy.scope))
    throw new LpError('usage', `"${policy.scope}" is not a scope.`, { hint: `Give one of ${SCOPES.join(', ')}.` });
}

/** A seed that is no URL stays as it was typed, and gets a row with its error. */
function seedUrl(text: string): string {
  try {
    return parseUserUrl(text);
  } catch {
    return text;
  }
}

/** What an earlier run of a crawl did. */
export interface History {
  steps: Step[];
  /** The keys of the tasks that may have sent a write. */
  writers: Set<string>;
  counts: Counts;
}

/** Decides what is visited, and when. Who does the visiting, and where, is not its concern. */
export class Crawler {
  readonly logins = new UrlLogins();
  readonly #policy: CrawlPolicy;
  readonly #frontier: Frontier;
  readonly #findings: Findings;
  readonly #retriesMade = new WeakMap<Task, number>();

  constructor(policy: CrawlPolicy & { links?: boolean }) {
    checkPolicy(policy);
    this.#policy = policy;
    this.#frontier = new Frontier(policy);
    this.#findings = new Findings(policy, this.#frontier);
  }

  /** Tasks that have not ended. */
  get queued(): number {
    return this.#frontier.size;
  }

  /** Empties `steps`, which can be large. */
  restore({ steps, writers, counts }: History): void {
    for (const step of steps) {
      for (const key of step.done) this.#frontier.markDone(key);
      this.#findings.remember(step);
    }
    for (const task of steps.splice(0).flatMap(({ found }) => found))
      this.#frontier.add(writers.has(keyOfTask(task)) ? { ...task, mayHaveWritten: true } : task);
    this.#findings.rows = counts.rows ?? 0;
  }

  /** Adds URLs that the user gave, before the crawl or during it. */
  seed(urls: Iterable<string>, sitemaps: readonly string[] = []): Step {
    const taskOf = (text: string, isSitemap: boolean): Task => {
      const url = this.logins.take(seedUrl(text));
      return { url, depth: 0, ...((isSitemap || SITEMAP_NAME.test(url)) && { isSitemap: true }) };
    };
    const tasks = [...Array.from(urls, (url) => taskOf(url, false)), ...sitemaps.map((url) => taskOf(url, true))];
    const found = tasks.filter((task) => this.#frontier.add(task));
    this.#frontier.onReady();
    return { done: [], found };
  }

  /** Runs no further ahead of its reader than the concurrency. */
  async *run(visit: Visit, signal?: AbortSignal): AsyncGenerator<Step, void> {
    const { concurrency = DEFAULT_CONCURRENCY, maxPages = Number.POSITIVE_INFINITY } = this.#policy;
    const frontier = this.#frontier;
    /** Tasks that have started, until their step is made. */
    const running = new Map<Task, AbortController>();
    const ended: [Task, Outcome | LpError][] = [];
    let wake = () => {};
    const notify = () => wake();
    const start = (task: Task) => {
      const controller = new AbortController();
      running.set(task, controller);
      const witness = this.#findings.witnessFor(task.url);
      void visit({ ...task, url: this.logins.putBack(task.url), witness }, controller.signal)
        .catch(toLpError)
        .then((outcome) => {
          ended.push([task, outcome]);
          notify();
        });
    };

    frontier.onReady = notify;
    signal?.addEventListener('abort', notify);
    try {
      while (frontier.size > 0 && this.#findings.rows < maxPages) {
        throwIfAborted(signal);
        const hasRoom = running.size < concurrency && this.#findings.rows + running.size < maxPages;
        const next = hasRoom ? frontier.take() : undefined;
        if (next && frontier.isDone(keyOfTask(next)) && next.seed) frontier.release(next, {});
        else if (next) start(next);
        else if (ended.length === 0)
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        else {
          const [task, outcome] = ended.shift() as [Task, Outcome | LpError];
          running.delete(task);
          if (outcome instanceof LpError) throw outcome;
          const { error } = outcome.result;
          if (error && outcome.lostLogin) throw new LpError(error.code, error.message, error);
          const step = this.#conclude(task, outcome);
          if (step) yield step;
        }
      }
    } finally {
      signal?.removeEventListener('abort', notify);
      frontier.close();
      for (const controller of running.values()) controller.abort();
    }
  }

  /** Undefined when the task will be tried again. */
  #conclude(task: Task, outcome: Outcome): Step | undefined {
    const retriesMade = this.#retriesMade.get(task) ?? 0;
    const plan = planRetry(outcome, retriesMade, this.#policy.retries ?? RETRIES);
    this.#frontier.release(task, { ...plan, crawlDelay: outcome.crawlDelay });
    if (plan.again !== undefined) return void this.#retriesMade.set(task, retriesMade + 1);
    return this.#findings.conclude(task, outcome);
  }
}
