// lp's side of one page process: the pipes, its clock, and the watch on its time and memory.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { LpError, messageOf } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { encodeMessage, MessageReader, type Payload } from './framing.js';
import { launch, supply } from './launch.js';
import { residentBytes } from './memory.js';
import type { FromChild, FromPage, ToChild } from './protocol.js';
import { SourceStore } from './source-store.js';

const WATCH_MS = 100;
/** The process stops a script that runs too long by itself. It is killed if it has not managed after this much more. */
const GRACE_MS = 3000;
/** The time that a process may take to start on a loaded machine. */
const START_MS = 30_000;
/** A task that runs for this long keeps new pages away, and ends the process if its own page has been closed. */
const STALLED_MS = 1000;
/** After this long, the other pages of the process start again elsewhere. */
const EVICTION_MS = 3000;
const TURN = encodeMessage({ type: 'turn' } satisfies ToChild);

export interface Tenant {
  readonly url: string;
  receive(message: FromPage, payload: Buffer | undefined): void;
  crash(error: LpError): void;
}

export class PageProcess {
  /** The site whose pages it holds or last held. */
  site: string | undefined;
  /** As it was last measured. */
  residentBytes = 0;
  readonly sources = new SourceStore((key) => this.send({ type: 'drop', key }));
  readonly exited: Promise<void>;

  readonly #child: ChildProcessWithoutNullStreams;
  readonly #limits: Limits;
  readonly #onVacancy: () => void;
  /** With how much the process has grown while each was running. */
  readonly #tenants = new Map<number, { tenant: Tenant; growth: number }>();
  #lastPage = 0;
  #running = 0;
  #outbox: Buffer[] = [];
  #isSupplied = false;
  #isFlushDue = false;
  #openTurns = 0;
  /** How long the process has been in one turn. It counts ticks, so that a stall or a sleep of lp's is not held against it. */
  #busyMs = -START_MS;
  #wake: NodeJS.Timeout | undefined;
  #watch: NodeJS.Timeout | undefined;
  #isMeasuring = false;
  #stderr = '';
  #isEnded = false;

  /** `onVacancy` is called when a page leaves, and when the process ends. */
  constructor(limits: Limits, onVacancy: () => void) {
    this.#limits = limits;
    this.#onVacancy = onVacancy;
    const child = launch(limits);
    this.#child = child;
    const reader = new MessageReader<FromChild>(limits.pageMemoryBytes);
    child.stdout.on('data', (chunk: Buffer) => {
      try {
        reader.push(chunk, (message, payload) => this.#receive(message, payload));
      } catch (error) {
        this.#end(`it sent a bad message (${messageOf(error)})`);
      }
    });
    child.stderr.on('data', (chunk: Buffer) => {
      this.#stderr = `${this.#stderr}${chunk}`.slice(0, 10_000);
    });
    // A write fails when the process has died, which `close` reports.
    child.stdin.on('error', () => {});
    this.exited = new Promise((resolve) => {
      child.on('error', (error) => resolve(this.#end(`it could not run (${error.message})`)));
      child.on('close', (code, signal) => {
        if (/out of memory|invalid (array|table) (length|size)|invalid size error/i.test(this.#stderr))
          this.#endOverMemory();
        const cause = /^\w*Error\b.*/m.exec(this.#stderr)?.[0];
        resolve(this.#end(`it ended with ${signal ?? `code ${code}`}${cause ? ` (${cause})` : ''}`));
      });
    });
    supply(child).then(
      () => {
        this.#outbox.unshift(encodeMessage({ type: 'boot', scriptMs: limits.scriptMs } satisfies ToChild));
        this.#isSupplied = true;
        this.#flush();
      },
      (error) => this.#end(`its program did not load (${messageOf(error)})`),
    );
    this.#hold(false);
  }

  get pageCount(): number {
    return this.#tenants.size;
  }

  get isEnded(): boolean {
    return this.#isEnded;
  }

  get isStarting(): boolean {
    return this.#busyMs < 0 && !this.#isEnded;
  }

  /** Whether one task has kept it from its other pages for a while. */
  get isStalled(): boolean {
    return this.#busyMs >= STALLED_MS;
  }

  /** Returns the page's number. */
  admit(tenant: Tenant): number {
    if (this.#tenants.size === 0) this.#hold(true);
    this.#tenants.set(++this.#lastPage, { tenant, growth: 0 });
    return this.#lastPage;
  }

  release(page: number): void {
    if (!this.#tenants.delete(page)) return;
    this.send({ type: 'close', page });
    if (this.#tenants.size === 0) this.#hold(false);

    this.#onVacancy();
  }

  /** A process with no page does not keep lp running. It ends by itself when its pipes close. */
  #hold(isHeld: boolean): void {
    const { stdin, stdout, stderr } = this.#child;
    for (const handle of [this.#child, stdin, stdout, stderr] as Partial<Socket>[])
      handle[isHeld ? 'ref' : 'unref']?.();
  }

  send(message: ToChild, payload?: Payload): void {
    if (this.#isEnded) return;
    this.#outbox.push(encodeMessage(message, payload));
    if (this.#isFlushDue) return;
    this.#isFlushDue = true;
    setImmediate(() => this.#flush());
  }

  #flush(): void {
    this.#isFlushDue = false;
    if (this.#isEnded || !this.#isSupplied) return;
    clearTimeout(this.#wake);
    this.#child.stdin.write(Buffer.concat([...this.#outbox, TURN]));
    this.#outbox = [];
    this.#openTurns++;
    this.#watch ??= setInterval(() => this.#check(), WATCH_MS).unref();
  }

  #receive(message: FromChild, payload: Buffer | undefined): void {
    if (this.#isEnded) return;
    if (message.type === 'running') {
      this.#running = message.page;
      this.#busyMs = Math.min(this.#busyMs, 0);
    } else if (message.type === 'idle') {
      this.#busyMs = 0;
      this.#openTurns -= message.turns;
      this.#measured(message.rss);
      if (this.#openTurns > 0 || message.wakeIn === null) return;
      if (message.wakeIn === 0) this.#flush();
      else this.#wake = setTimeout(() => this.#flush(), Math.min(Math.ceil(message.wakeIn), 2 ** 30)).unref();
    } else this.#tenants.get(message.page)?.tenant.receive(message, payload);
  }

  #check(): void {
    if (this.#openTurns === 0) {
      clearInterval(this.#watch);
      this.#watch = undefined;
      return;
    }
    this.#busyMs += WATCH_MS;
    if (this.#busyMs > this.#limits.scriptMs + GRACE_MS) this.#endOver('scriptMs', this.#running);
    else if (this.isStalled && this.#running && !this.#tenants.has(this.#running))
      this.#end('a closed page kept it busy');
    else if (this.#busyMs === EVICTION_MS) this.#evict('another page kept it busy', this.#running);
    else if (this.#busyMs !== WATCH_MS && !this.#isMeasuring && this.#child.pid) {
      this.#isMeasuring = true;
      residentBytes(this.#child.pid).then((bytes) => {
        this.#isMeasuring = false;
        if (bytes) this.#measured(bytes);
      });
    }
  }

  #measured(bytes: number): void {
    const running = this.#tenants.get(this.#running);
    if (running && this.residentBytes) running.growth += bytes - this.residentBytes;
    this.residentBytes = bytes;
    if (bytes > this.#limits.pageMemoryBytes) this.#endOverMemory();
  }

  /** Pages share a heap, so the blame goes to one that caused much of its growth, or else to one that is alone. */
  #endOverMemory(): void {
    const [page, most] = [...this.#tenants].sort(([, a], [, b]) => b.growth - a.growth)[0] ?? [];
    const isToBlame = this.#tenants.size === 1 || (most?.growth ?? 0) > this.#limits.pageMemoryBytes / 4;
    this.#endOver('pageMemoryBytes', isToBlame ? page : undefined);
  }

  #endOver(limit: 'scriptMs' | 'pageMemoryBytes', page: number | undefined): void {
    const guilty = this.#tenants.get(page ?? 0)?.tenant;
    this.#tenants.delete(page ?? 0);
    this.#end(`another page went over the limit of ${limit === 'scriptMs' ? 'script time' : 'memory'}`);
    guilty?.crash(limitError(limit, this.#limits, guilty.url));
  }

  #end(reason: string): void {
    if (this.#isEnded) return;
    this.#isEnded = true;
    clearTimeout(this.#wake);
    clearInterval(this.#watch);
    this.#child.kill('SIGKILL');
    this.#evict(reason);
    this.#onVacancy();
  }

  /** Each page is released as it crashes, and its tab rebuilds it in another process. */
  #evict(reason: string, spared?: number): void {
    for (const [page, { tenant }] of [...this.#tenants]) {
      if (page === spared) continue;
      const message = `The process that ran ${tenant.url} stopped: ${reason}.`;
      tenant.crash(new LpError('page_crashed', message, { hint: 'Load the page again.', url: tenant.url }));
    }
  }

  close(): Promise<void> {
    this.#hold(true);
    this.#end('it was closed');
    return this.exited;
  }
}
