import { type LpError, toLpError } from '@lp/base/errors';
import type { EngineEvent } from '@lp/web/engine/contract';
import type { ChromiumTab } from '../engines/browser/types.js';
import { History, type Placement } from './history.js';
import type { Fetched, Loaded } from './loaded.js';
import type { TabState } from './tab-state.js';

export interface TabHooks {
  nextNodeId(): number;
  /** Makes the page that stands for a popup, and returns its tab. */
  openPopup(): Tab;
  isPopup?: boolean;
  /** The page, or a person in Chromium, closed the tab. */
  closed(): void;
  /** Whether this document may stay on `static` although it has scripts. */
  skipsScripts?(fetched: Fetched): boolean;
  /** The browser's listener does not hear of this tab. */
  quiet?: boolean;
}

/** Where a tab stands: its document, and the one navigation or move that may be under way. */
export class Tab {
  readonly state: TabState;
  readonly hooks: TabHooks;
  readonly history = new History();
  current: Loaded | undefined;
  chromium: ChromiumTab | undefined;
  /** Someone holds Playwright's handles to the tab, or it was born in Chromium, so it stays there. */
  keepsChromium = false;
  /** A navigation or a move that is under way. It never rejects, and leaves its error in `failure`. */
  pending: Promise<void> | undefined;
  failure: LpError | undefined;
  /** Where the navigation that is under way leads. */
  destination: string | undefined;
  /** Set while the current document is rebuilt on another engine, to the one that it replaces. */
  moving: Pick<Loaded, 'ids' | 'replay'> | undefined;
  /** How many calls are running or waiting for their turn. */
  calls = 0;
  /** How many documents the tab has shown. */
  documents = 0;
  closed = false;
  readonly #waiting = new Set<() => void>();
  #navigation: AbortController | undefined;

  constructor(state: TabState, hooks: TabHooks) {
    this.state = state;
    this.hooks = hooks;
  }

  /** Gives the value of `work`, or undefined at the next navigation, certain signal, crash or close. */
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

  /** Starts work that replaces the document. It takes the place of a navigation that is under way. */
  begin(work: (signal: AbortSignal) => Promise<void>, destination?: string): void {
    this.#navigation?.abort();
    const controller = new AbortController();
    this.#navigation = controller;
    this.destination = destination;
    this.failure = undefined;
    const finish = (error?: unknown): void => {
      if (this.#navigation !== controller) return;
      this.#navigation = this.pending = this.destination = undefined;
      if (error) this.failure = toLpError(error);
      this.#announce();
    };
    this.pending = work(controller.signal).then(() => finish(), finish);
    this.#announce();
  }

  /** Gives up the navigation that is under way. */
  stop(): void {
    this.#navigation?.abort();
    this.#navigation = this.pending = this.destination = undefined;
    this.#announce();
  }

  /** Lets go of the current document for one at `url`. `fetched` is kept in history, for the answer to a write. */
  leave(placement: Placement, url: string, fetched?: Fetched): void {
    const old = this.current;
    this.history.place(
      placement,
      { url, fetched },
      old && { url: old.document.url, ownHistory: old.light?.host.ownHistory },
    );
    this.current = undefined;
    this.documents++;
    this.state.leftDocument();
    if (old?.light) void old.document.close();
  }

  dropChromium(): void {
    void this.chromium?.close();
    this.chromium = undefined;
  }

  /** Takes an event of the current document. */
  heard(event: EngineEvent, loaded: Loaded): void {
    if (event.type === 'crash') {
      loaded.crash ??= event.error;
      if (loaded.light) loaded.light.host.hold();
      else this.dropChromium();
      this.#announce();
    } else if (event.type === 'close') {
      if (this.hooks.isPopup) this.hooks.closed();
    } else if (event.type !== 'signal') {
      if (event.type === 'pageerror' && loaded.light) loaded.suspect ??= 'a script failed';
      this.state.heard(event);
    } else if (event.signal.strength === 'suspect') loaded.suspect ??= event.signal.reason;
    else if (loaded.stuck) this.state.cannotMove(event.signal.reason, loaded.stuck);
    else {
      loaded.certain ??= event.signal.reason;
      loaded.light?.host.hold();
      this.#announce();
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    this.state.abortRequests();
    this.stop();
    const documents = new Set([this.current?.document, this.chromium]);
    this.current = this.chromium = undefined;
    await Promise.allSettled([...documents].map((document) => document?.close()));
  }
}
