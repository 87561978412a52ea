// One page's tasks and timers, across its frames, and which of them it must be waited for.
import { READINESS } from '@lp/web/engine/readiness';

/** Tasks that queue each other and change nothing stop counting at this depth. React yields through such tasks. */
const IDLE_TASKS = 2000;
/** HTML slows down timers that are nested deeper than this. */
const FAST_NESTING = 5;
const NESTED_DELAY_MS = 4;

/**
 * Timers that change nothing still count until their delays add up to this. jQuery takes one for each `then`, and in
 * Chromium those have long run when a read arrives.
 */
const IDLE_DELAY_MS = 100;

/**
 * The line of tasks that led to a task. It tells work that is on its way from a clock, a poll or an animation.
 * Its times are sums of the delays asked for, so that a loaded machine gives the same answer.
 */
export interface Chain {
  /** Timers in a row that changed no content, and their delays. */
  idleTimers: number;
  idleMs: number;
  idleTasks: number;
  nesting: number;
  /** The delays of all its timers but the first. */
  ms: number | undefined;
  /** The requests that it has made. */
  requests: readonly string[];
  /** It began with a request from a chain that no longer counted. */
  isBackground: boolean;
}

export const freshChain = (requests: readonly string[] = [], isBackground = false): Chain => ({
  idleTimers: 0,
  idleMs: 0,
  idleTasks: 0,
  nesting: 0,
  ms: undefined,
  requests,
  isBackground,
});

/** The chain one timer, or one poll, later. */
export const afterDelay = (chain: Chain, delay: number): Chain => ({
  ...chain,
  idleTimers: chain.idleTimers + 1,
  idleMs: chain.idleMs + delay,
  nesting: chain.nesting + 1,
  ms: chain.ms === undefined ? 0 : chain.ms + delay,
});

export const isAlive = (chain: Chain): boolean =>
  (chain.idleTimers < READINESS.idleChain || chain.idleMs < IDLE_DELAY_MS) &&
  chain.idleTasks < IDLE_TASKS &&
  (chain.ms ?? 0) < READINESS.busyChainMs;

export interface Task<Owner> {
  owner: Owner;
  /** Undefined once it is cancelled. */
  run: (() => void) | undefined;
  chain: Chain;
  /** When a timer is due, and the delay that it asked for. */
  due?: number;
  delay?: number;
  /** The round in which a timer was set. */
  round?: number;
}

type Timer<Owner> = Task<Owner> & { due: number };

export class Scheduler<Owner> {
  /** Of the task that is running. What it queues shares the object, and so learns how the task ended. */
  chain = freshChain();
  #queue: Task<Owner>[] = [];
  #head = 0;
  #round = 0;
  /** Soonest first. */
  #timers: Timer<Owner>[] = [];

  queue(owner: Owner, run: () => void, chain = this.chain): Task<Owner> {
    const task = { owner, run, chain };
    this.#queue.push(task);
    return task;
  }

  /** `due` fixes the time, for frame callbacks that must run together. */
  setTimer(owner: Owner, run: () => void, asked: number, due?: number): Task<Owner> {
    const delay = this.chain.nesting > FAST_NESTING ? Math.max(asked, NESTED_DELAY_MS) : asked;
    const timer = { owner, run, chain: this.chain, due: due ?? performance.now() + delay, delay, round: this.#round };
    this.#timers.splice(this.#countDueBy(timer.due), 0, timer);
    return timer;
  }

  cancel(task: Task<Owner>): void {
    task.run = undefined;
    if (task.due === undefined) return;
    const index = this.#timers.lastIndexOf(task as Timer<Owner>, this.#countDueBy(task.due) - 1);
    if (index >= 0) this.#timers.splice(index, 1);
  }

  cancelAll(owner: Owner): void {
    for (const task of this.#queue) if (task.owner === owner) task.run = undefined;
    this.#timers = this.#timers.filter((timer) => timer.owner !== owner);
  }

  #countDueBy(time: number): number {
    let low = 0;
    for (let high = this.#timers.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((this.#timers[middle] as Timer<Owner>).due <= time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Infinite when nothing is left. */
  nextAt(): number {
    return this.#head < this.#queue.length ? 0 : (this.#timers[0]?.due ?? Number.POSITIVE_INFINITY);
  }

  /** Takes the next task that is due, and makes `chain` its own. */
  take(now: number): Task<Owner> | undefined {
    if (this.#head * 2 >= this.#queue.length) {
      this.#queue = this.#queue.slice(this.#head).concat(this.#timers.splice(0, this.#countDueBy(now)));
      this.#head = 0;
    }
    const task = this.#queue[this.#head];
    if (!task) return undefined;
    this.#head++;
    const { chain, delay } = task;
    this.chain =
      delay === undefined
        ? { ...chain, idleTasks: chain.idleTasks + 1, nesting: 0 }
        : afterDelay(chain, Math.max(delay, 1));
    if (delay !== undefined && chain.ms === undefined && !chain.isBackground) this.wakePolls();
    return task;
  }

  /** The task that was taken last has changed content. */
  noteChange(): void {
    this.chain.idleTimers = 0;
    this.chain.idleMs = 0;
    this.chain.idleTasks = 0;
  }

  /** What the running task starts is new work, whatever led to the task. */
  beginAction(): void {
    this.chain = freshChain();
    this.wakePolls();
  }

  /** Work has ended that a poll may be waiting for, so each timer that is set now counts, whatever its chain. */
  wakePolls(): void {
    this.#round++;
  }

  #counts({ chain, round = this.#round }: Task<Owner>): boolean {
    return round < this.#round || isAlive(chain);
  }

  /** Whether something is due that the page must be waited for. */
  isBusy(now: number): boolean {
    for (let index = this.#head; index < this.#queue.length; index++) {
      const task = this.#queue[index] as Task<Owner>;
      if (task.run && this.#counts(task)) return true;
    }
    for (const timer of this.#timers) {
      if (timer.due - now > READINESS.shortTimerMs) return false;
      if (this.#counts(timer)) return true;
    }
    return false;
  }
}
