import { type LpError, toLpError } from '@lp/base/errors';
import { deferred } from '@lp/base/time';
import type { EngineEvent } from '@lp/web/engine/contract';
import type { ChromiumTab } from '../engines/browser/types.js';
import type { BrowserContext } from './context.js';
import { History, type Placement } from './history.js';
import type { Fetched, Loaded } from './loaded.js';
import { type Carried, NOTHING, type Phase, type Showing, type Work } from './phase.js';
import { TabState } from './tab-state.js';

export interface TabHooks {
  nextNodeId(): number;
  /** Makes the page that stands for a popup, and returns its tab. */
  openPopup(): Tab;
  isPopup?: boolean;
  /** It is opened for one read, so Chromium's tab can serve another page afterwards. */
  isBrief?: boolean;
  /** Why its documents may as well start on Chromium. */
  needsChromium?: string;
  /** The page, or a person in Chromium, closed the tab. */
  closed(): void;
  /** The page asks for the document before those that Chromium has. */
  goBack(): void;
  /** Whether this document may stay on `static` although it has scripts. */
  skipsScripts?(fetched: Fetched): boolean;
  /** The browser's listener does not hear of this tab. */
  quiet?: boolean;
}

type Task = (signal: AbortSignal) => Promise<void>;

/** The one owner of a tab's `Phase`. */
export class Tab {
  readonly state: TabState;
  readonly hooks: TabHooks;
  readonly history = new History();
  chromium: ChromiumTab | undefined;
  /** Someone holds Playwright's handles to the tab, or it was born in Chromium, so it stays there. */
  keepsChromium = false;
  /** How many calls are running or waiting for their turn. */
  calls = 0;
  /** How many documents the tab has shown. */
  documents = 0;
  #phase: Phase = { is: 'resting', showing: NOTHING };
  readonly #waiting = new Set<() => void>();

  constructor(context: BrowserContext, hooks: TabHooks) {
    this.state = new TabState(context, (error) => this.breakDown(error));
    this.hooks = hooks;
  }

  get phase(): Phase {
    return this.#phase;
  }

  get current(): Loaded | undefined {
    const { showing } = this.#phase;
    return showing.is === 'nothing' ? undefined : showing.loaded;
  }

  get closed(): boolean {
    return this.#phase.is === 'closed';
  }

  get #work(): Work | undefined {
    return 'work' in this.#phase ? this.#phase.work : undefined;
  }

  /** The end of the navigation or move that is under way. */
  get pending(): Promise<void> | undefined {
    return this.#work?.done;
  }

  /** Whether the tab shows this document, and it can be read and acted on where it is. */
  isSound(loaded: Loaded): boolean {
    const { showing } = this.#phase;
    return (showing.is === 'working' || showing.is === 'ready') && showing.loaded === loaded;
  }

  /** Gives the value of `work`, or undefined when the tab next changes its phase, outgrows its engine or breaks down. */
  untilNews<T>(work?: Promise<T>): Promise<{ value: T } | undefined> {
    return new Promise((resolve, reject) => {
      const wake = (): void => resolve(undefined);
      this.#waiting.add(wake);
      work?.then((value) => resolve({ value }), reject).finally(() => this.#waiting.delete(wake));
    });
  }

  #announce(): void {
    for (const wake of this.#waiting) wake();
    this.#waiting.clear();
  }

  #enter(phase: Phase): void {
    if (this.closed) return;
    this.#phase = phase;
    this.#announce();
  }

  #show(showing: Showing): void {
    if (this.#phase.is !== 'closed') this.#phase = { ...this.#phase, showing };
  }

  /** Work takes the place of any that is under way. */
  #begin(task: Task, phaseOf: (work: Work) => Phase): Promise<void> {
    if (this.closed) return Promise.resolve();
    this.#work?.controller.abort();
    const done = deferred();
    const work = { controller: new AbortController(), done: done.promise };
    const finish = (error?: unknown): void => {
      const { showing } = this.#phase;
      if (this.#work === work)
        this.#enter(error ? { is: 'failed', showing, error: toLpError(error) } : { is: 'resting', showing });
      done.resolve();
    };
    this.#enter(phaseOf(work));
    task(work.controller.signal).then(() => finish(), finish);
    return work.done;
  }

  /** Any phase → navigating → resting or failed. */
  navigate(task: Task, url?: string): void {
    void this.#begin(task, (work) => ({ is: 'navigating', showing: this.#phase.showing, work, url }));
  }

  /** Resting → moving → resting or failed. */
  move(task: Task): Promise<void> {
    return this.#begin(task, (work) => ({ is: 'moving', showing: this.#phase.showing, work }));
  }

  /** Navigating or failed → resting. A move goes on, since stopping halfway would lose the page. */
  rest(): void {
    const { is, showing } = this.#phase;
    if (is !== 'navigating' && is !== 'failed') return;
    this.#work?.controller.abort();
    this.#enter({ is: 'resting', showing });
  }

  /** Any document → nothing, for one at `url`. `fetched` is kept in history, for the answer to a write. */
  leave(placement: Placement, url: string, fetched?: Fetched): void {
    const old = this.current;
    this.history.place(
      placement,
      { url, fetched },
      old && { url: old.document.url, ownHistory: old.light?.host.ownHistory },
    );
    this.#show(NOTHING);
    this.documents++;
    this.state.leftDocument();
    if (old?.light) void old.document.close();
  }

  /** Any document → nothing, in a move. The same document comes next, on its new engine. */
  handOver(carried: Carried): void {
    if (this.#phase.is === 'moving') this.#phase = { ...this.#phase, showing: NOTHING, carried };
  }

  /** Nothing → working. */
  arrive(loaded: Loaded): void {
    this.#show({ is: 'working', loaded });
  }

  /** Working → ready. */
  settle(loaded: Loaded): void {
    if (this.isSound(loaded)) this.#show({ is: 'ready', loaded });
  }

  /** Ready → working. */
  unsettle(): void {
    const { showing } = this.#phase;
    if (showing.is === 'ready') this.#show({ ...showing, is: 'working' });
  }

  /** Working or ready → outgrown. On a pinned engine the document stays as it is. */
  outgrow(reason: string): void {
    const loaded = this.current;
    if (this.state.isPinned) this.state.mayDiffer(reason);
    else if (loaded && this.isSound(loaded)) {
      loaded.light?.host.hold();
      this.#show({ is: 'outgrown', loaded, reason });
      this.#announce();
    }
  }

  /** Any document → broken. */
  breakDown(error: LpError): void {
    const { showing } = this.#phase;
    if (showing.is === 'nothing' || showing.is === 'broken') return;
    showing.loaded.light?.host.hold();
    this.#show({ is: 'broken', loaded: showing.loaded, error });
    this.#announce();
  }

  dropChromium(): void {
    void this.chromium?.close();
    this.chromium = undefined;
  }

  /** Takes an event of the current document. */
  heard(event: EngineEvent, loaded: Loaded): void {
    if (event.type === 'crash') {
      if (!loaded.light) this.dropChromium();
      this.breakDown(event.error);
    } else if (event.type === 'close') {
      if (this.hooks.isPopup) this.hooks.closed();
    } else if (event.type !== 'signal') {
      if (event.type === 'pageerror' && loaded.light) loaded.suspect ??= 'a script failed';
      this.state.heard(event);
    } else if (event.signal.strength === 'suspect') loaded.suspect ??= event.signal.reason;
    else this.outgrow(event.signal.reason);
  }

  /** Any phase → closed. */
  async close(): Promise<void> {
    const documents = new Set([this.current?.document, this.chromium]);
    this.#work?.controller.abort();
    this.#enter({ is: 'closed', showing: NOTHING });
    this.chromium = undefined;
    this.state.abortRequests();
    await Promise.allSettled([...documents].map((document) => document?.close()));
  }
}
