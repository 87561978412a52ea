import { tryUrl } from '@lp/net/url';
import { keyOfTask } from './scope.js';
import type { CrawlPolicy, Task } from './types.js';

const HOST_CONCURRENCY = 6;

/** `Array.shift` copies a long array on each call. */
class Fifo<T> {
  #next: T[] = [];
  #rest: T[] = [];

  get size(): number {
    return this.#next.length + this.#rest.length;
  }

  push(item: T): void {
    this.#rest.push(item);
  }

  pushFront(item: T): void {
    this.#next.push(item);
  }

  shift(): T | undefined {
    if (this.#next.length === 0) [this.#next, this.#rest] = [this.#rest.reverse(), []];
    return this.#next.pop();
  }
}

interface Host {
  tasks: Fifo<Task>;
  active: number;
  /** Undefined until a first page has brought its robots.txt. */
  delay: number | undefined;
  pauses: number;
  inTurn: boolean;
}

/** The URLs that a crawl knows, and which of them may start now. Hosts take turns. */
export class Frontier {
  /** Called when a wait is over. */
  onReady = () => {};
  readonly #policy: CrawlPolicy;
  /** By key: whether it is done. */
  readonly #known = new Map<string, boolean>();
  readonly #hosts = new Map<string, Host>();
  readonly #turns = new Fifo<Host>();
  readonly #timers = new Set<ReturnType<typeof setTimeout>>();
  /**
   * Under a depth limit a level starts only when the one before it has ended. Otherwise a page that was first found
   * by a long way round would count as too deep.
   */
  #deeper: Task[] = [];
  #level: number;
  #open = 0;

  constructor(policy: CrawlPolicy) {
    this.#policy = policy;
    this.#level = policy.maxDepth === undefined ? Number.POSITIVE_INFINITY : 0;
  }

  /** Tasks that have not ended. */
  get size(): number {
    return this.#open + this.#deeper.length;
  }

  /** False when it was known already. */
  add(task: Task): boolean {
    const key = keyOfTask(task);
    if (this.#known.has(key)) return false;
    this.#known.set(key, false);
    this.#queue(task);
    return true;
  }

  has(key: string): boolean {
    return this.#known.has(key);
  }

  isDone(key: string): boolean {
    return this.#known.get(key) === true;
  }

  markDone(key: string): void {
    this.#known.set(key, true);
  }

  /** The next task that the limits of its host allow. It must come back through `release`. */
  take(): Task | undefined {
    while (this.#open === 0 && this.#deeper.length > 0) {
      const tasks = this.#deeper;
      this.#deeper = [];
      this.#level++;
      for (const task of tasks) this.#queue(task);
    }
    for (let host = this.#turns.shift(); host; host = this.#turns.shift()) {
      host.inTurn = false;
      if (!this.#mayStart(host)) continue;
      const task = host.tasks.shift() as Task;
      host.active++;
      this.#offer(host);
      return task;
    }
    return undefined;
  }

  /** Ends a try. With `again`, the task returns after that many milliseconds; `pause` holds back its whole host. */
  release(
    task: Task,
    { crawlDelay = 0, again, pause = 0 }: { crawlDelay?: number; again?: number; pause?: number },
  ): void {
    const host = this.#hostOf(task);
    host.active--;
    host.delay = Math.max(crawlDelay, host.delay ?? this.#policy.delay ?? 0);
    const rest = Math.max(pause, host.delay);
    if (rest > 0) {
      host.pauses++;
      this.#after(rest, host, () => host.pauses--);
    }
    if (again === undefined) this.#open--;
    else this.#after(again, host, () => host.tasks.pushFront(task));
    this.#offer(host);
  }

  close(): void {
    for (const timer of this.#timers) clearTimeout(timer);
  }

  #queue(task: Task): void {
    if (task.depth > this.#level) {
      this.#deeper.push(task);
      return;
    }
    const host = this.#hostOf(task);
    host.tasks.push(task);
    this.#open++;
    this.#offer(host);
  }

  #hostOf({ url }: Task): Host {
    const name = tryUrl(url)?.host ?? '';
    const host = this.#hosts.get(name) ?? { tasks: new Fifo(), active: 0, delay: undefined, pauses: 0, inTurn: false };
    this.#hosts.set(name, host);
    return host;
  }

  #mayStart({ tasks, pauses, active, delay }: Host): boolean {
    return (
      tasks.size > 0 && pauses === 0 && active < (delay === 0 ? (this.#policy.hostConcurrency ?? HOST_CONCURRENCY) : 1)
    );
  }

  #offer(host: Host): void {
    if (host.inTurn || !this.#mayStart(host)) return;
    host.inTurn = true;
    this.#turns.push(host);
  }

  #after(ms: number, host: Host, change: () => void): void {
    // A timer overflows at 2^31 milliseconds, and then fires at once.
    const timer = setTimeout(
      () => {
        this.#timers.delete(timer);
        change();
        this.#offer(host);
        this.onReady();
      },
      Math.min(ms, 2 ** 31 - 1),
    );
    this.#timers.add(timer);
  }
}
