import { readFile } from 'node:fs/promises';
import { unlessAborted } from '@lp/base/abort';
import { LpError, messageOf } from '@lp/base/errors';
import { limitError } from '@lp/base/limits';
import { onAbort, sleep, within } from '@lp/base/time';
import type { Action, EvaluateResult, Settled } from '@lp/web/engine/contract';
import { snapshotFromWire } from '@lp/web/engine/from-wire';
import type { Snapshot } from '@lp/web/read/snapshot';
import type { Download, Page } from 'playwright-core';
import { act } from './act.js';
import { Activity } from './activity.js';
import { type Channel, listenersFromNow } from './channel.js';
import { actionError, crashError, firstLine, lostContext, navigationError, shortMessage } from './errors.js';
import { FrameNodes } from './frames.js';
import { AGENT, INSTALL_AGENT } from './in-page.js';
import type { Interceptor } from './interceptor.js';
import { Navigations } from './navigations.js';
import { report } from './report.js';
import { Settling } from './settling.js';
import { carrySockets } from './sockets.js';
import type { StateSync } from './state-sync.js';
import type { TabPool } from './tab-pool.js';
import { type Egress, Traffic } from './traffic.js';
import type { ChromiumSettings, ChromiumTab, Commit, PlaywrightHandles, TabHost, Visit } from './types.js';
import { Visits } from './visits.js';
import { watchForSpin } from './watchdog.js';

const CLOSE_MS = 5000;
const CLOSE_GRACE_MS = 20;
/** A page that takes longer to stop is spinning, and its tab is closed. */
const RETIRE_MS = 1000;

/** What the tabs of one context share. */
export interface TabContext extends Omit<PlaywrightHandles, 'page'> {
  settings: ChromiumSettings;
  interceptor: Interceptor;
  sync: StateSync;
  egress: Egress;
  gone: AbortSignal;
}

/** What becomes of Chromium's tab when lp is done with it. One that lp `found` open stays open. */
export type Tenure = { is: 'own' | 'found' } | { is: 'lent'; pool: TabPool };

export class Tab implements ChromiumTab {
  readonly engine = 'browser';
  readonly playwright: PlaywrightHandles;
  readonly traffic: Traffic;
  readonly #page: Page;
  readonly #channel: Channel;
  readonly #shared: TabContext;
  readonly #host: TabHost;
  readonly #tenure: Tenure;
  readonly #activity: Activity;
  readonly #navigations: Navigations;
  readonly #nodes: FrameNodes;
  readonly #visits: Visits;
  readonly #settling: Settling;
  readonly #downloads = new Set<Promise<void>>();
  /** Aborted when the tab is lost or closed. */
  readonly #life = new AbortController();
  readonly #stopListening: () => void;
  #documents = 0;
  /** That cannot be undone, so the tab is not lent again. */
  #routesSockets = false;
  #closing: Promise<void> | undefined;

  constructor(channel: Channel, shared: TabContext, host: TabHost, tenure: Tenure) {
    const { page, session } = channel;
    const { signal } = this.#life;
    this.#stopListening = listenersFromNow(channel);
    this.playwright = { page, context: shared.context, browser: shared.browser };
    this.#page = page;
    this.#channel = channel;
    this.#shared = shared;
    this.#host = host;
    this.#tenure = tenure;
    this.traffic = new Traffic(shared.egress, host, channel, this);
    this.#activity = new Activity(channel, (url) => this.traffic.replay?.holds(url) ?? false);
    this.#navigations = new Navigations(page, this.traffic, (commit) => this.#commit(commit));
    this.#visits = new Visits(channel, this.#navigations, shared, host.sessionStorage);
    this.#nodes = new FrameNodes(channel);
    this.#settling = new Settling(page, this.#activity, this.#nodes, () => signal.aborted);
    report(page, host, this.traffic, () => Boolean(shared.settings.headed) && !host.inCall());
    this.#watchFrames();
    page.on('download', (download) => this.#download(download));
    const { limits } = shared.settings;
    const watching = (): boolean => host.inCall() && !this.#activity.navigating;
    const spins = (): void => this.#lost(limitError('scriptMs', limits, this.url));
    const crashed = (): void => this.#lost(crashError(this.url));
    onAbort(signal, watchForSpin(session, limits.scriptMs, watching, spins));
    onAbort(signal, onAbort(shared.gone, crashed));
    page.on('crash', crashed);
    // A browser that dies closes its pages just before it is known to be gone.
    page.on('close', () => setTimeout(() => this.#lost(undefined), CLOSE_GRACE_MS));
  }

  get url(): string {
    return this.#navigations.url;
  }

  #watchFrames(): void {
    const { session, frameId } = this.#channel;
    const { frames } = this.#shared.interceptor;
    const own = new Set<string>();
    const add = (id: string): void => {
      frames.set(id, this.traffic);
      own.add(id);
    };
    add(frameId);
    session.on('Page.frameAttached', (event) => add(event.frameId));
    session.on('Page.frameDetached', (event) => {
      // A frame that is swapped lives on in another process.
      if (event.reason === 'remove' && own.delete(event.frameId)) frames.delete(event.frameId);
    });
    onAbort(this.#life.signal, () => {
      for (const id of own) frames.delete(id);
    });
  }

  #commit(commit: Commit): void {
    this.#activity.committed();
    this.traffic.committed(commit.url);
    if (this.#visits.isSeeding) return;
    this.#documents++;
    this.#host.committed(commit);
  }

  /** For a tab that already shows a page. */
  async adopt(): Promise<void> {
    await Promise.all(
      this.#page.frames().map((frame) =>
        within(
          2000,
          frame.evaluate(INSTALL_AGENT).catch(() => {}),
        ),
      ),
    );
    const status = await this.#page
      .evaluate<number>("performance.getEntriesByType('navigation')[0].responseStatus")
      .catch(() => 0);
    this.#visits.adopt();
    this.#commit({ url: this.url, status: status || 200, headers: {} });
  }

  #lost(error: LpError | undefined): void {
    if (this.#life.signal.aborted) return;
    this.#life.abort(error ?? crashError(this.url));
    if (error) this.#host.emit({ type: 'crash', error });
    else this.#host.closed();
  }

  #download(download: Download): void {
    const saving = download
      .path()
      .then(async (path) => this.#host.downloaded(download.suggestedFilename(), download.url(), await readFile(path)))
      .catch((error) =>
        this.#host.emit({
          type: 'warning',
          code: 'download_failed',
          text: `A download failed: ${shortMessage(error)}`,
        }),
      )
      .finally(() => this.#downloads.delete(saving));
    this.#downloads.add(saving);
  }

  takeState(): Promise<void> {
    return this.#shared.sync.pushCookies();
  }

  async goto(visit: Visit, signal: AbortSignal): Promise<void> {
    const stop = (): void => void this.#channel.session.send('Page.stopLoading').catch(() => {});
    signal.addEventListener('abort', stop);
    try {
      if (visit.replay?.hasSockets) {
        this.#routesSockets = true;
        const carrying = carrySockets(this.#page, this.#activity, (url) => this.traffic.replay?.socket(url));
        await unlessAborted(carrying, this.#life.signal);
      }
      await unlessAborted(this.#visits.go(visit, signal), this.#life.signal);
      if (visit.document?.answersWrite) await this.traffic.keep(visit);
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  dropPrelude(): Promise<void> {
    return this.#visits.dropPrelude();
  }

  reached(state: 'domcontentloaded' | 'load'): Promise<void> {
    return this.#settling.reached(state);
  }

  async settle(): Promise<Settled> {
    const settled = await this.#settling.settle();
    const { sync } = this.#shared;
    const syncing = [sync.syncCookies(), sync.pullStorage(this.#nodes, this.#host.sessionStorage)];
    await unlessAborted(Promise.all([...this.#downloads, ...syncing]), this.#life.signal);
    const failure = this.#navigations.takeFailure();
    if (failure) throw failure;
    return settled;
  }

  takeAnswers(): Promise<void> {
    return this.#settling.takeAnswers();
  }

  inEveryFrame(expression: string): Promise<void> {
    return this.#nodes.inEveryFrame(expression);
  }

  snapshot(): Promise<Snapshot> {
    return this.#snapshot(false);
  }

  styledSnapshot(): Promise<Snapshot> {
    return this.#snapshot(true);
  }

  async #snapshot(styled: boolean, tries = 5): Promise<Snapshot> {
    if (this.#navigations.showsFailure)
      throw new LpError('no_page', `${this.url} did not load, so there is no page to read.`, {
        hint: 'Go to a URL first.',
      });
    try {
      const snapshot = snapshotFromWire(await this.#nodes.serialize(styled), this.#shared.settings.limits);
      snapshot.styled = styled;
      return snapshot;
    } catch (error) {
      if (error instanceof LpError) throw error;
      if (!lostContext(error) || !tries) throw this.#broken(error);
      await this.reached('load');
      return this.#snapshot(styled, tries - 1);
    }
  }

  #broken(error: unknown): unknown {
    return /has been closed|crashed/.test(messageOf(error)) ? crashError(this.url) : error;
  }

  async nextChange(ms: number): Promise<boolean> {
    await sleep(Math.min(ms, 100));
    return true;
  }

  async act(action: Action): Promise<void> {
    await this.takeState();
    this.#activity.acted();
    const element = action.handle === undefined ? undefined : await this.#nodes.element(action.handle);
    try {
      await act(this.#page, action, element);
    } catch (error) {
      if (error instanceof LpError) throw error;
      // The action itself may have closed the page, or led away from it.
      if (this.#page.isClosed() && this.playwright.browser.isConnected()) return;
      if (this.#broken(error) !== error) throw this.#broken(error);
      if (!/context was destroyed/.test(messageOf(error))) throw actionError(error, this.url);
    } finally {
      void element?.dispose().catch(() => {});
    }
  }

  async evaluate(expression: string): Promise<EvaluateResult> {
    await this.takeState();
    this.#activity.wasActedOn = true;
    try {
      const text = await this.#page.evaluate<string | undefined>(
        `Promise.resolve(${expression}).then(${AGENT}.stringify)`,
      );
      return { value: text === undefined ? undefined : JSON.parse(text) };
    } catch (error) {
      if (/context was destroyed/.test(messageOf(error))) return { value: undefined };
      if (this.#broken(error) !== error) throw this.#broken(error);
      throw new LpError('evaluate_failed', `The script threw ${firstLine(error)}`, {
        hint: 'Fix the script.',
        url: this.url,
      });
    }
  }

  async traverse(delta: -1 | 1): Promise<boolean> {
    const { currentIndex, entries } = await this.#channel.session.send('Page.getNavigationHistory');
    const { url = 'about:blank' } = entries[currentIndex + delta] ?? {};
    if (url === 'about:blank') return false;
    await this.#page[delta < 0 ? 'goBack' : 'goForward']({ waitUntil: 'commit', timeout: 0 }).catch((error) => {
      throw navigationError(url, messageOf(error));
    });
    return true;
  }

  get answersWrite(): boolean {
    return this.#navigations.answersWrite;
  }

  async reload(): Promise<void> {
    await this.takeState();
    await this.#page.reload({ waitUntil: 'commit', timeout: 0 }).catch((error) => {
      throw navigationError(this.url, messageOf(error));
    });
  }

  async screenshot({ handle, fullPage }: { handle?: number; fullPage?: boolean }): Promise<Uint8Array> {
    if (handle === undefined) return this.#page.screenshot({ fullPage, timeout: 0 });
    return (await this.#nodes.element(handle)).screenshot().catch((error) => {
      throw actionError(error, this.url);
    });
  }

  pdf(): Promise<Uint8Array> {
    return this.#page.pdf({ printBackground: true });
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    const tenure = this.#tenure;
    const isReusable = tenure.is === 'lent' && (await this.#retire());
    this.#life.abort(crashError(this.url));
    if (isReusable) this.#stopListening();
    if (tenure.is === 'lent') tenure.pool.giveBack(isReusable ? this.#channel : undefined);
    if (!isReusable && tenure.is !== 'found')
      await within(
        CLOSE_MS,
        this.#page.close().catch(() => {}),
      );
  }

  /** Stops the document and wipes what it left in the tab. Says whether the tab is as good as new. */
  async #retire(): Promise<boolean> {
    // Earlier documents may have left session storage that this one cannot reach.
    if (this.#life.signal.aborted || this.#documents !== 1 || this.#activity.navigating || this.#routesSockets)
      return false;
    const retiring = Promise.all([this.dropPrelude(), this.#nodes.retire()]);
    return (
      (await within(
        RETIRE_MS,
        retiring.catch(() => undefined),
      )) !== undefined
    );
  }
}
