import type { WebStorage } from '../storage.js';
import { type Channel, onceCommitted } from './channel.js';
import type { Interceptor } from './interceptor.js';
import type { Navigations } from './navigations.js';
import type { StateSync } from './state-sync.js';
import type { Visit } from './types.js';

const EMPTY_DOCUMENT = {
  status: 200,
  headers: { 'content-type': 'text/html' },
  bytes: new Uint8Array(),
  isPrivate: false,
};

type Undo = () => Promise<unknown>;

/** Takes a tab where lp wants it, with the cookies, storage and prelude that the document is to find there. */
export class Visits {
  /** The tab is on the empty documents through which it is given storage. */
  isSeeding = false;
  readonly #channel: Channel;
  readonly #navigations: Navigations;
  readonly #shared: { interceptor: Interceptor; sync: StateSync };
  /** The tab's sessionStorage, until Chromium has it. */
  #session: WebStorage | undefined;
  /** It is still on the page that its last borrower read. */
  #hasForeignHistory: boolean;
  #dropFramePrelude: Undo | undefined;

  constructor(
    channel: Channel,
    navigations: Navigations,
    shared: { interceptor: Interceptor; sync: StateSync },
    session: WebStorage,
  ) {
    this.#channel = channel;
    this.#navigations = navigations;
    this.#shared = shared;
    this.#session = session;
    this.#hasForeignHistory = channel.page.url() !== 'about:blank';
  }

  /** The tab has a history and a sessionStorage of its own, which stay as they are. */
  adopt(): void {
    this.#session = undefined;
    this.#hasForeignHistory = false;
  }

  async go(visit: Visit, signal: AbortSignal): Promise<void> {
    await this.#shared.sync.pushCookies();
    if (visit.document) await this.#shared.interceptor.enable();
    await this.#seedStorage(visit.url);
    const { top, frames } = visit.replay?.prelude ?? {};
    const dropTop = await this.#runInNewDocuments(top);
    this.#dropFramePrelude = await this.#runInNewDocuments(frames);
    try {
      signal.throwIfAborted();
      await this.#navigations.go(visit);
    } finally {
      void dropTop?.();
    }
    if (this.#hasForeignHistory) await this.#resetHistory();
  }

  async dropPrelude(): Promise<void> {
    await this.#dropFramePrelude?.();
    this.#dropFramePrelude = undefined;
  }

  async #resetHistory(): Promise<void> {
    this.#hasForeignHistory = false;
    await onceCommitted(() => this.#channel.session.send('Page.resetNavigationHistory'));
  }

  async #runInNewDocuments(source: string | undefined): Promise<Undo | undefined> {
    if (!source) return undefined;
    const { session } = this.#channel;
    const { identifier } = await session.send('Page.addScriptToEvaluateOnNewDocument', { source });
    return () => session.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }).catch(() => {});
  }

  async #seedStorage(url: string): Promise<void> {
    const { page } = this.#channel;
    const session = this.#session;
    this.#session = undefined;
    this.isSeeding = true;
    try {
      const hasSeeded = await this.#shared.sync.pushStorage(page, url, session, async (origin) => {
        await this.#shared.interceptor.enable();
        await this.#navigations.go({ url: `${origin}/.lp-storage`, document: EMPTY_DOCUMENT });
      });
      if (!hasSeeded) return;
      // This leaves the one blank entry that a new tab has.
      await page.goto('about:blank');
      await this.#resetHistory();
    } finally {
      this.isSeeding = false;
    }
  }
}
