// One top-level document with its frames: runs their tasks, and answers lp's commands.
import type { Settled } from '@lp/web/engine/contract';
import { READINESS } from '@lp/web/engine/readiness';
import type { Payload } from '../framing.js';
import { snapshotStylesOf } from '../kernel/css.js';
import { Snapshots } from '../kernel/snapshot.js';
import { World } from '../kernel/world.js';
import type { Command, FromPage, PageInit, Question, ToPage } from '../protocol.js';
import { receiveUntil, send } from './channel.js';
import { Frame } from './frame.js';
import { compile, type Realm } from './realm.js';
import { Requests } from './requests.js';
import { freshChain, Scheduler } from './scheduler.js';
import { expectSheets } from './sheets.js';
import { PageStores } from './stores.js';
import { drainMicrotasks } from './utilities.js';

/** How often readiness is looked at while only the clock can change it. */
const POLL_MS = 50;
/** A task that changed no content may still have changed a class or a variable. A waiter hears of it this late. */
const QUIET_CHANGE_MS = 100;

/** The time that the process has spent running pages. */
let totalRunMs = 0;

type Waiter = { id: number; since: number } & ({ name: 'settle' } | { name: 'nextChange'; until: number });

export class Page {
  readonly id: number;
  readonly init: PageInit;
  readonly scheduler = new Scheduler<Realm>();
  readonly requests = new Requests(this);
  readonly stores = new PageStores(this);
  readonly frames = new Map<number, Frame>();
  readonly realms = new Set<Realm>();
  readonly top: Frame;
  /** Counts the frames and documents that it has had. */
  lastNumber = 0;
  isClosed = false;
  /** Whether the user has acted on it. */
  isActivated = false;
  /** When the top document was parsed. */
  parsedAt: number | undefined;
  /** Of the navigations that one task asks for, only the last happens. */
  pendingNavigation: (() => void) | undefined;
  /** Held until the task ends, so that lp hears first of what an action caused. */
  readonly replies: FromPage[] = [];

  readonly #snapshots = new Snapshots();
  #html: string | undefined;
  #commands: { id: number; command: Command }[] = [];
  #waiters: Waiter[] = [];
  #lookedAt = 0;
  #runMs = 0;
  #quantumBeganAt = 0;
  #answer: { value: unknown } | undefined;
  #snapshot: string | undefined;
  #isStale = true;
  #actedIn: Realm | undefined;
  /** What the page has done since lp last looked at it. */
  #activity: 'none' | 'ran' | 'changed' = 'none';

  constructor(id: number, init: PageInit, html: string) {
    this.id = id;
    this.init = init;
    this.#html = html;
    this.top = new Frame(this, 0);
  }

  /** Documents of one origin share their nodes. */
  worldOf(origin: string): World {
    for (const realm of this.realms) if (realm.origin === origin) return realm.world;
    return new World({ nodeLimit: this.init.limits.domNodes, exceedNodeLimit: () => this.fail('domNodes') });
  }

  send(message: FromPage, payload?: Payload): void {
    if (!this.isClosed) send({ ...message, page: this.id }, payload);
  }

  ask<Answer>(question: Question): Answer | undefined {
    this.#answer = undefined;
    this.send({ type: 'question', question });
    receiveUntil(() => this.#answer !== undefined || this.isClosed);
    return (this.#answer as { value: Answer } | undefined)?.value;
  }

  receive(message: Exclude<ToPage, { type: 'open' }>, payload: Buffer | undefined): void {
    if (message.type === 'close') this.#close();
    else if (message.type === 'answer') this.#answer = message;
    else if (message.type === 'command') this.#commands.push(message);
    else this.requests.receive(message, payload);
  }

  fail(limit: Extract<FromPage, { type: 'limit' }>['limit']): void {
    this.send({ type: 'limit', limit });
    this.#close();
  }

  #close(): void {
    if (!this.isClosed) expectSheets(this.isActivated || this.top.realm?.layout.isStarted === true);
    this.isClosed = true;
    const realms = [...this.realms];
    for (const realm of this.realms) realm.close();
    for (const { tether } of realms) tether.cut();
  }

  wakeAt(): number {
    if (this.isClosed) return Number.POSITIVE_INFINITY;
    if (this.#html !== undefined || this.#commands.length > 0) return 0;
    const next = this.scheduler.nextAt();
    return this.#waiters.length > 0 ? Math.min(next, this.#lookedAt + POLL_MS) : next;
  }

  /** It stands still while other pages run, so that they do not use up the time for which this one is awaited. */
  clock(): number {
    return performance.now() - totalRunMs + this.#runMs;
  }

  /** Whether it has run for this long since the last time that it had. */
  hasUsedUp(quantumMs: number): boolean {
    if (this.#runMs - this.#quantumBeganAt < quantumMs) return false;
    this.#quantumBeganAt = this.#runMs;
    return true;
  }

  runUntil(deadline: number): void {
    const start = performance.now();
    this.#runTasks(deadline);
    for (const { id, command } of this.#commands.splice(0)) if (!this.isClosed) this.#obey(id, command);
    this.requests.markSent(this.clock());
    if (!this.isClosed) this.#waiters = this.#waiters.filter((waiter) => !this.#release(waiter));
    this.#lookedAt = performance.now();
    this.#runMs += this.#lookedAt - start;
    totalRunMs += this.#lookedAt - start;
  }

  #runTasks(deadline: number): void {
    if (this.#html !== undefined) {
      this.top.commit(this.init.document, this.#html, 0);
      this.#html = undefined;
      const { realm } = this.top;
      const { prelude } = this.init;
      if (prelude) realm?.enter(() => realm.run(compile(prelude)));
    }
    for (let now = performance.now(); !this.isClosed; ) {
      const task = this.scheduler.take(now);
      if (!task) break;
      if (task.run) {
        const isChanged = this.#runTask(task.owner, task.run);
        this.#activity = isChanged || this.#activity === 'changed' ? 'changed' : 'ran';
      }
      now = performance.now();
      if (now > deadline) break;
    }
  }

  /** Says whether the task changed content. */
  #runTask(owner: Realm, run: () => void): boolean {
    if (!this.#isStale) this.send({ type: 'stale' });
    this.#isStale = true;
    owner.enter(run);
    drainMicrotasks();
    let isChanged = false;
    for (const realm of this.realms) isChanged = realm.endTask() || isChanged;
    drainMicrotasks();
    if (isChanged) this.scheduler.noteChange();
    this.stores.endTask();
    this.pendingNavigation?.();
    this.pendingNavigation = undefined;
    for (const reply of this.replies.splice(0)) this.send(reply);
    return isChanged;
  }

  #obey(id: number, command: Command): void {
    const since = this.clock();
    if (command.name === 'settle') this.#waiters.push({ id, since, name: 'settle' });
    else if (command.name === 'nextChange') this.#waiters.push({ id, since, ...command, until: since + command.ms });
    else if (command.name === 'snapshot') {
      this.#sendSnapshot();
      this.send({ type: 'reply', id });
    } else if (command.name === 'styles') {
      this.#sendSnapshot();
      this.send({ type: 'reply', id, value: this.top.realm && snapshotStylesOf(this.top.realm.document) });
    } else this.#runCommand(id, command);
  }

  #runCommand(id: number, command: Command): void {
    const handle = command.name === 'act' ? command.action.handle : undefined;
    const target = handle === undefined ? undefined : this.#snapshots.elementOf(handle);
    if (handle !== undefined) this.#actedIn = [...this.realms].find(({ document }) => document === target?.owner);
    // With no handle, a key goes to the frame that was last acted in.
    const isInFrame = command.name === 'act' && (handle !== undefined || this.#actedIn?.isClosed === false);
    const realm = isInFrame ? this.#actedIn : this.top.realm;
    if (!realm) {
      this.send({ type: 'reply', id, failure: { code: 'stale_node', message: '' } });
      return;
    }
    this.scheduler.chain = freshChain();
    if (command.name === 'act') this.isActivated = true;
    if (command.name === 'traverse') this.scheduler.wakePolls();
    this.stores.refresh();
    this.#activity = 'none';
    realm.commands.add(id);
    this.#runTask(realm, () => {
      if (command.name === 'act') realm.entry.act(id, JSON.stringify(command.action), realm.world.numberOf(target));
      else if (command.name === 'evaluate') realm.entry.evaluate(id, command.expression);
      else if (command.name === 'traverse') realm.reply(id, { value: realm.entry.traverse(command.delta) === true });
      else {
        realm.reply(id, {});
        realm.entry.leave();
      }
    });
  }

  #release(waiter: Waiter): boolean {
    const now = this.clock();
    const { id, since } = waiter;
    if (waiter.name === 'settle') {
      if (this.parsedAt === undefined) return false;
      const isOverdue = now - Math.max(since, this.parsedAt) > READINESS.boundMs;
      const hasWork = this.scheduler.isBusy(performance.now());
      if (!isOverdue && (hasWork || this.requests.isBusy(now))) return false;
      const hasTimer = this.scheduler.nextAt() - performance.now() < READINESS.patienceMs;
      const settled: Settled = { openRequests: this.requests.awaited(), isAtWork: hasWork, hasTimer };
      // A read nearly always follows.
      if (settled.openRequests.length === 0) this.#sendSnapshot();
      this.send({ type: 'reply', id, value: settled });
      return true;
    }
    const isOver = this.requests.size === 0 && this.scheduler.nextAt() === Number.POSITIVE_INFINITY;
    const hasRun = this.#activity !== 'none';
    const isWorthALook = this.#activity === 'changed' || (hasRun && now - since >= QUIET_CHANGE_MS);
    if (!isOver && !isWorthALook && now < waiter.until) return false;
    this.#activity = 'none';
    this.send({ type: 'reply', id, value: hasRun || !isOver });
    return true;
  }

  #sendSnapshot(): void {
    this.#activity = 'none';
    if (!this.#isStale) return;
    const wire = this.top.realm ? this.#snapshots.write(this.top.realm.document, this.init.limits.domNodes) : [];
    if (!wire) {
      this.fail('domNodes');
      return;
    }
    const snapshot = JSON.stringify(wire);
    const { realm } = this.top;
    const hasStyles = realm !== undefined && (realm.styles.hasBegun || realm.sheets.areExpected);
    this.send({ type: 'snapshot', hasStyles }, snapshot === this.#snapshot ? undefined : snapshot);
    this.#snapshot = snapshot;
    this.#isStale = false;
  }
}
