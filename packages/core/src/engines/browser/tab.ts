import { readFile } from 'node:fs/promises';
import { LpError, messageOf } from '@lp/base/errors';
import { limitError } from '@lp/base/limits';
import { sleep, within } from '@lp/base/time';
import type { Action, EvaluateResult, Settled } from '@lp/web/engine/contract';
import { snapshotFromWire } from '@lp/web/engine/from-wire';
import { READINESS } from '@lp/web/engine/readiness';
import type { Snapshot } from '@lp/web/read/snapshot';
import type { CDPSession, Download, Page } from 'playwright-core';
import { act } from './act.js';
import { Activity } from './activity.js';
import { actionError, crashError, firstLine, lostContext, navigationError, shortMessage } from './errors.js';
import { FrameNodes } from './frames.js';
import { AGENT, INSTALL_AGENT } from './in-page.js';
import type { Interceptor } from './interceptor.js';
import { Navigations } from './navigations.js';
import { report } from './report.js';
import type { StateSync } from './state-sync.js';
import { Traffic } from './traffic.js';
import type { ChromiumSettings, ChromiumTab, Commit, PlaywrightHandles, TabHost, Visit } from './types.js';
import { watchForSpin } from './watchdog.js';

const POLL_MS = 15;
const EMPTY_DOCUMENT = {
  status: 200,
  headers: { 'content-type': 'text/html' },
  bytes: new Uint8Array(),
  isPrivate: false,
};

/** What the tabs of one context share. */
export interface TabContext extends Omit<PlaywrightHandles, 'page'> {
  settings: ChromiumSettings;
  interceptor: Interceptor;
  sync: StateSync;
  /** Chromium runs on this machine, and connects without a proxy. */
  direct: boolean;
}

export interface TabParts {
  page: Page;
  session: CDPSession;
  frameId: string;
  /** It was open before lp attached, and stays open. */
  borrowed: boolean;
}

export class Tab implements ChromiumTab {
  readonly engine = 'browser';
  readonly playwright: PlaywrightHandles;
  readonly traffic: Traffic;
  readonly #page: Page;
  readonly #parts: TabParts;
  readonly #shared: TabContext;
  readonly #host: TabHost;
  readonly #activity: Activity;
  readonly #navigations: Navigations;
  readonly #nodes: FrameNodes;
  readonly #downloads = new Set<Promise<void>>();
  readonly #stopWatching: () => void;
  #seeding = false;
  #sessionSeeded = false;
  #gone = false;

  constructor(parts: TabParts, shared: TabContext, host: TabHost) {
    const { page, session, frameId } = parts;
    this.playwright = { page, context: shared.context, browser: shared.browser };
    this.#page = page;
    this.#parts = parts;
    this.#shared = shared;
    this.#host = host;
    this.traffic = new Traffic(shared.settings.network, host, frameId, shared.direct);
    this.#activity = new Activity(page, session, frameId);
    this.#navigations = new Navigations(page, this.traffic, (commit) => this.#commit(commit));
    this.#nodes = new FrameNodes(page);
    report(page, host, this.traffic, () => Boolean(shared.settings.headed) && !host.inCall());
    this.#watchFrames();
    page.on('download', (download) => this.#download(download));
    const { limits } = shared.settings;
    const watching = (): boolean => host.inCall() && !this.#activity.navigating;
    this.#stopWatching = watchForSpin(session, limits.scriptMs, watching, () =>
      this.#lost(limitError('scriptMs', limits, this.url)),
    );
    page.on('crash', () => this.#lost(crashError(this.url)));
    // A browser that dies closes its pages just before it is known to be gone.
    page.on('close', () =>
      setTimeout(() => this.#lost(shared.browser.isConnected() ? undefined : crashError(this.url))),
    );
  }

  get url(): string {
    return this.#navigations.url;
  }

  #watchFrames(): void {
    const { session, frameId } = this.#parts;
    const { frames } = this.#shared.interceptor;
    const own = new Set<string>();
    const add = (id: string): void => {
      frames.set(id, this.traffic.decide);
      own.add(id);
    };
    add(frameId);
    session.on('Page.frameAttached', (event) => add(event.frameId));
    session.on('Page.frameDetached', (event) => {
      // A frame that is swapped lives on in another process.
      if (event.reason === 'remove' && own.delete(event.frameId)) frames.delete(event.frameId);
    });
    this.#page.on('close', () => {
      for (const id of own) frames.delete(id);
    });
  }

  #commit(commit: Commit): void {
    this.#activity.committed();
    this.traffic.committed(commit.url);
    if (!this.#seeding) this.#host.committed(commit);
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
    this.#sessionSeeded = true;
    this.#commit({ url: this.url, status: status || 200, headers: {} });
  }

  #lost(error: LpError | undefined): void {
    if (this.#gone) return;
    this.#gone = true;
    this.#stopWatching();
    if (error) this.#host.emit({ type: 'crash', error });
    else this.#host.closed();
  }

  #download(download: Download): void {
    const saving = download
      .path()
      .then(async (path) => this.#host.downloaded(download.suggestedFilename(), download.url(), await readFile(path)))
      .catch((error) => this.#host.emit({ type: 'warning', text: `A download failed: ${shortMessage(error)}` }))
      .finally(() => this.#downloads.delete(saving));
    this.#downloads.add(saving);
  }

  takeState(): Promise<void> {
    return this.#shared.sync.pushCookies();
  }

  async goto(visit: Visit, signal: AbortSignal): Promise<void> {
    const { interceptor } = this.#shared;
    const { session } = this.#parts;
    const stop = (): void => void session.send('Page.stopLoading').catch(() => {});
    signal.addEventListener('abort', stop);
    try {
      await this.takeState();
      if (visit.document) await interceptor.enable();
      const seeded = await this.#seedStorage(visit.url);
      signal.throwIfAborted();
      await this.#navigations.go(visit);
      if (seeded) await session.send('Page.resetNavigationHistory').catch(() => {});
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  async #seedStorage(url: string): Promise<boolean> {
    const session = this.#sessionSeeded ? undefined : this.#host.sessionStorage;
    this.#sessionSeeded = true;
    this.#seeding = true;
    try {
      return await this.#shared.sync.pushStorage(this.#page, url, session, async (origin) => {
        await this.#shared.interceptor.enable();
        await this.#navigations.go({ url: `${origin}/.lp-storage`, document: EMPTY_DOCUMENT });
      });
    } finally {
      this.#seeding = false;
    }
  }

  async reached(state: 'domcontentloaded' | 'load'): Promise<void> {
    const wait = (until: typeof state) => this.#page.waitForLoadState(until, { timeout: 0 }).catch(() => {});
    while (this.#activity.navigating && !this.#gone) await sleep(POLL_MS);
    const parsed = wait('domcontentloaded').then(() => true);
    // After `document.open()` the event may never come, though the page was parsed once.
    const wasParsed = () => this.#page.evaluate<boolean>(`${AGENT}?.wasParsed()`).catch(() => false);
    while (!(await within(READINESS.shortTimerMs, parsed))) if (await wasParsed()) return;
    // An image that never arrives must not hold the page.
    if (state === 'load') await within(READINESS.taskMs, wait('load'));
  }

  async settle(): Promise<Settled> {
    const activity = this.#activity;
    await this.reached('load');
    // Observers and scroll handlers run with the next frame. A tab in the background may draw none.
    await within(
      100,
      this.#page.evaluate(`${AGENT}?.nextFrame()`).catch(() => {}),
    );
    let bound = Date.now() + READINESS.boundMs;
    for (let quiet = 0; quiet < 2 && !this.#gone && Date.now() < bound; ) {
      const { events } = activity;
      const work = await this.#pendingWork();
      if (activity.navigating || work === undefined) {
        await this.reached('load');
        if (work !== undefined) bound = Date.now() + READINESS.boundMs;
      }
      // Two quiet looks in a row leave time for a response to be handled, and for a request to be heard of.
      quiet = work === 0 && events === activity.events && !activity.hasYoungRequest ? quiet + 1 : 0;
      if (quiet < 2) await sleep(POLL_MS);
    }
    const left = { openRequests: activity.openRequests, isAtWork: Date.now() >= bound };
    const { sync } = this.#shared;
    const [hasTimer] = await Promise.all([
      this.#page.evaluate<boolean>(`${AGENT}?.hasTimer()`).catch(() => false),
      ...this.#downloads,
      sync.syncCookies(),
      sync.pullStorage(this.#page, this.#host.sessionStorage),
    ]);
    const failure = this.#navigations.takeFailure();
    if (failure) throw failure;
    return { ...left, hasTimer };
  }

  /** Undefined when the document went away meanwhile. */
  async #pendingWork(): Promise<number | undefined> {
    const [main, ...others] = this.#page
      .frames()
      .map((frame) => frame.evaluate<number>(`${AGENT}?.pendingWork() ?? 0`).catch(() => undefined));
    const inFrames = await Promise.all(others.map((work) => within(200, work)));
    const work = await main;
    return work === undefined ? work : inFrames.reduce((sum: number, each) => sum + (each ?? 0), work);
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

  async back(): Promise<boolean> {
    const { currentIndex, entries } = await this.#parts.session.send('Page.getNavigationHistory');
    if ((entries[currentIndex - 1]?.url ?? 'about:blank') === 'about:blank') return false;
    await this.#page.goBack({ waitUntil: 'commit', timeout: 0 }).catch((error) => {
      throw navigationError(entries[currentIndex - 1]?.url ?? '', messageOf(error));
    });
    return true;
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

  async close(): Promise<void> {
    this.#gone = true;
    this.#stopWatching();
    if (!this.#parts.borrowed)
      await within(
        5000,
        this.#page.close().catch(() => {}),
      );
  }
}
