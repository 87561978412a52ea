// Decides which process gets a page. A process holds the pages of one site at a time.
import { availableParallelism } from 'node:os';
import { LpError } from '@lp/base/errors';
import type { Limits } from '@lp/base/limits';
import { PageProcess } from './page-process.js';

/** A page costs lp itself a quarter of what it costs its process, which is too little to keep a core for. */
const WORKERS = availableParallelism();
/** A site gets another process, where there are cores for it, once each of its own has this many pages. */
const PAGES_PER_PROCESS = 2;
/** Beyond this many processes, a page of a new site first waits a moment for one to come free. */
const EAGER_PROCESSES = Math.max(2, WORKERS);
/** About what starting a process and warming it up costs. */
const PATIENCE_MS = 250;
const IDLE_MS = 30_000;

const closedError = () => new LpError('closed', 'The browser is closed.', { hint: 'Create a new one.' });

export class Pool {
  readonly #limits: Limits;
  readonly #processes = new Set<PageProcess>();
  readonly #waiting: { site: string; take(process: PageProcess): void; refuse(error: LpError): void }[] = [];
  #patience: NodeJS.Timeout | undefined;
  #sweep: NodeJS.Timeout | undefined;
  /** How often a process has changed sites while pages were waiting. */
  #handovers = 0;
  #isClosed = false;

  constructor(limits: Limits) {
    this.#limits = limits;
    this.#spawn();
  }

  /** Calls `use` with a process for the site. It must admit its page at once. */
  place<Result>(site: string, use: (process: PageProcess) => Result): Promise<Result> {
    return new Promise((resolve, refuse) => {
      if (this.#isClosed) throw closedError();
      this.#waiting.push({ site, take: (process) => resolve(use(process)), refuse });
      this.#assign();
    });
  }

  #assign(): void {
    for (const waiter of [...this.#waiting]) {
      const process = this.#find(waiter.site);
      if (!process) continue;
      this.#waiting.splice(this.#waiting.indexOf(waiter), 1);
      // Every page has a context of its own, so an empty process holds nothing of its last site but compiled scripts.
      if (process.site !== waiter.site) {
        process.sources.clear();
        process.send({ type: 'forget' });
        this.#handovers++;
      }
      process.site = waiter.site;
      waiter.take(process);
    }
    if (this.#waiting.length === 0 || this.#patience) return;
    this.#handovers = 0;
    this.#patience = setTimeout(() => this.#losePatience(), PATIENCE_MS);
  }

  /** Processes that change sites quickly are busy, and one more would only compete with them. Slow ones are waiting. */
  #losePatience(): void {
    this.#patience = undefined;
    const processes = [...this.#processes];
    const isSlow = this.#handovers * 2 < processes.length && processes.every((each) => !each.isStarting);
    if (this.#waiting.length > 0 && isSlow) this.#spawn();
    this.#assign();
  }

  /** V8 seldom gives memory back, so a process that has grown takes no more pages. */
  #isWorn(process: PageProcess): boolean {
    return process.site !== undefined && process.residentBytes > this.#limits.pageMemoryBytes / 2;
  }

  #find(site: string): PageProcess | undefined {
    const usable = [...this.#processes].filter((each) => !each.isEnded && !each.isStalled && !this.#isWorn(each));
    const own = usable.filter((each) => each.site === site).sort((a, b) => a.pageCount - b.pageCount);
    const [lightest] = own;
    if (lightest && (lightest.pageCount < PAGES_PER_PROCESS || own.length >= WORKERS)) return lightest;
    const empty = usable.find((each) => each.pageCount === 0);
    return empty ?? (usable.length < EAGER_PROCESSES ? this.#spawn() : lightest);
  }

  #spawn(): PageProcess {
    const process: PageProcess = new PageProcess(this.#limits, () => {
      if (process.pageCount === 0 && !process.isEnded && this.#isWorn(process)) void process.close();
      // Not at once: the caller may be going through the pages of a process that has died.
      queueMicrotask(() => this.#assign());
    });
    this.#processes.add(process);
    void process.exited.then(() => this.#processes.delete(process));
    this.#sweep ??= setInterval(() => this.#closeSpare(), IDLE_MS).unref();
    return process;
  }

  /** Keeps one empty process warm. */
  #closeSpare(): void {
    for (const process of [...this.#processes].filter((each) => each.pageCount === 0).slice(1)) void process.close();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#sweep);
    clearTimeout(this.#patience);
    for (const { refuse } of this.#waiting.splice(0)) refuse(closedError());
    await Promise.all([...this.#processes].map((process) => process.close()));
  }
}
