import { throwIfAborted } from '@lp/base/abort';
import { LpError, toLpError } from '@lp/base/errors';
import { parseUserUrl, tryUrl } from '@lp/net/url';
import { Frontier } from './frontier.js';
import { planRetry, robotsFailed } from './retry.js';
import { keyOf, keyOfTask, linkFilter } from './scope.js';
import { type CrawlPolicy, type Outcome, SCOPES, type SkipReason, type Step, type Task, type Visit } from './types.js';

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
function seedTask(text: string, isSitemap: boolean): Task {
  let url = text;
  try {
    url = parseUserUrl(text);
  } catch {}
  return { url, depth: 0, ...((isSitemap || SITEMAP_NAME.test(url)) && { isSitemap: true }) };
}

/** Decides what is visited, when, and what is reported. Who does the visiting, and where, is not its concern. */
export class Crawler {
  readonly #policy: CrawlPolicy & { links?: boolean };
  readonly #frontier: Frontier;
  readonly #filter: ReturnType<typeof linkFilter>;
  readonly #retriesMade = new WeakMap<Task, number>();
  #rows = 0;

  constructor(policy: CrawlPolicy & { links?: boolean }) {
    checkPolicy(policy);
    this.#policy = policy;
    this.#frontier = new Frontier(policy);
    this.#filter = linkFilter(policy);
  }

  /** Tasks that have not ended. */
  get queued(): number {
    return this.#frontier.size;
  }

  /** Takes up an earlier crawl, from the keys that its steps ended, the tasks they found and their count of rows. */
  restore(done: Iterable<string>, found: Iterable<Task>, rows: number): void {
    for (const key of done) this.#frontier.markDone(key);
    for (const task of found) this.#frontier.add(task);
    this.#rows = rows;
  }

  seed(urls: Iterable<string>, sitemaps: readonly string[] = []): Step {
    const tasks = [...Array.from(urls, (url) => seedTask(url, false)), ...sitemaps.map((url) => seedTask(url, true))];
    return { done: [], found: tasks.filter((task) => this.#frontier.add(task)) };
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
      void visit(task, controller.signal)
        .catch(toLpError)
        .then((outcome) => {
          ended.push([task, outcome]);
          notify();
        });
    };

    frontier.onReady = notify;
    signal?.addEventListener('abort', notify);
    try {
      while (frontier.size > 0 && this.#rows < maxPages) {
        throwIfAborted(signal);
        const hasRoom = running.size < concurrency && this.#rows + running.size < maxPages;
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

    const { links, ...result } = outcome.result;
    const key = keyOfTask(task);
    const finalKey = task.isSitemap ? key : keyOf(result.url);
    const skipped = task.seed ? this.#skipReason(task, outcome, finalKey) : undefined;
    const done = key === finalKey ? [key] : [key, finalKey];
    for (const each of done) this.#frontier.markDone(each);
    const found = skipped ? [] : this.#discover(task, outcome).filter((each) => this.#frontier.add(each));
    if (skipped || (task.isSitemap && !result.error)) return { done, found, skipped };
    this.#rows++;
    const { depth, foundOn } = task;
    return {
      done,
      found,
      row: { ...result, ...(this.#policy.links && { links }), depth, ...(foundOn && { foundOn }) },
    };
  }

  /** A URL that the user gave always gets a row. One that lp found gets none for these reasons. */
  #skipReason(task: Task, outcome: Outcome, finalKey: string): SkipReason | undefined {
    const { error } = outcome.result;
    if (task.isSitemap) return undefined;
    if (error?.code === 'robots' && !robotsFailed(outcome)) return 'robots';
    if (error?.code === 'unsupported_type') return 'not_a_page';
    return this.#frontier.isDone(finalKey) ? 'duplicate' : undefined;
  }

  #discover(task: Task, { result, sitemaps = [] }: Outcome): Task[] {
    const { url: foundOn, links = [], status } = result;
    const seed = task.seed ?? task.url;
    const follow = (root: URL | undefined) => links.flatMap((link) => this.#filter(link, root) ?? []);
    if (task.isSitemap) {
      const nested = sitemaps.filter((url) => /^https?:/.test(url));
      return [
        ...nested.map((url): Task => ({ url, depth: 0, isSitemap: true, foundOn, seed })),
        ...follow(undefined).map((url) => ({ url, depth: 0, foundOn, seed })),
      ];
    }
    // Error pages with relative links would lead on for ever.
    if (task.depth >= (this.#policy.maxDepth ?? Number.POSITIVE_INFINITY) || (status ?? 0) >= 400) return [];
    const root = task.root ?? foundOn;
    return follow(tryUrl(root)).map((url) => ({ url, depth: task.depth + 1, foundOn, seed, root }));
  }
}
