import { LpError } from '@lp/base/errors';
import { DEFAULT_LIMITS, type Limits } from '@lp/base/limits';
import type { Network } from '@lp/net/types';
import { ENGINES, type EngineName, type LightEngine, VIEWPORT } from '@lp/web/engine/contract';
import type { ChromiumEngine } from '../engines/browser/types.js';
import { SiteData } from '../engines/site-data.js';
import type { WebStorage } from '../engines/storage.js';
import type { ReaderThreads } from '../fetch/thread-types.js';
import type { Host } from '../hosts/host.js';
import { EndlessWaits } from './endless-waits.js';
import { Movers } from './movers.js';
import type { BrowserOptions, StorageState } from './types.js';

export const closedError = (what: string): LpError =>
  new LpError('closed', `The ${what} is closed.`, { hint: `Open a new ${what}.` });

/** The page must move up for `reason`, and `obstacle` keeps it on `engine`. */
export function needsEngine(reason: string, obstacle: LpError, engine: EngineName): LpError {
  if (obstacle.code === 'closed') return obstacle;
  return new LpError('needs_engine', `The page needs another engine: ${reason}. ${obstacle.message}`, {
    hint: `${obstacle.hint} Or pin --engine ${engine} to accept that engine's answer.`,
    cause: obstacle,
  });
}

export function counter(): () => number {
  let last = 0;
  return () => ++last;
}

function modeOf({ engine, headed, cdpEndpoint }: BrowserOptions): EngineName | 'auto' {
  if (engine && engine !== 'auto' && !ENGINES.includes(engine))
    throw new LpError('usage', `There is no engine "${engine}".`, { hint: 'Use auto, static, dom or browser.' });
  if (!headed) return engine ?? (cdpEndpoint ? 'browser' : 'auto');
  if (engine === 'static' || engine === 'dom')
    throw new LpError('usage', `The ${engine} engine has no window.`, { hint: 'Leave out --headed or --engine.' });
  return 'browser';
}

/** What the tabs of one browser share. Each engine starts when a page first needs it. */
export class BrowserContext {
  readonly host: Host;
  readonly options: BrowserOptions;
  readonly mode: EngineName | 'auto';
  readonly limits: Limits;
  readonly network: Network;
  /** The kinds of image that have proved to set no cookie. */
  readonly plainImages = new Set<string>();
  readonly viewport: { width: number; height: number };
  readonly threads: ReaderThreads | undefined;
  readonly endlessWaits = new EndlessWaits();
  readonly movers = new Movers();
  readonly siteData: SiteData;
  /** Node ids count up across tabs and documents, so that an old one can never name another element. */
  readonly nextNodeId = counter();
  readonly nextRequestId = counter();
  closed = false;
  #dom: Promise<LightEngine> | undefined;
  #chromium: Promise<ChromiumEngine> | undefined;
  #interceptsAll = false;
  #running: ChromiumEngine | undefined;

  constructor(host: Host, options: BrowserOptions) {
    this.host = host;
    this.options = options;
    this.mode = modeOf(options);
    this.limits = { ...DEFAULT_LIMITS, ...options.limits };
    this.viewport = options.viewport ?? VIEWPORT;
    this.network = host.createNetwork(options, this.limits);
    this.threads = host.createReaderThreads?.();
    const { cookies = [], origins = [] } = options.storageState ?? {};
    if (cookies.length) this.network.cookies.add(cookies);
    this.siteData = new SiteData(origins);
  }

  /** Throws when `engine` may not or cannot be used, saying why. */
  #allow(engine: EngineName, supplied: unknown): void {
    if (this.closed) throw closedError('browser');
    if (this.mode !== 'auto' && this.mode !== engine)
      throw new LpError('needs_engine', `The engine is pinned to ${this.mode}.`, { hint: 'Use the auto engine.' });
    if (!supplied)
      throw new LpError('needs_engine', `This runtime cannot start the ${engine} engine.`, {
        hint: 'Run lp on Node or Deno, or forward such pages to lp serve.',
      });
  }

  async dom(): Promise<LightEngine> {
    this.#allow('dom', this.host.createDomEngine);
    this.#dom ??= this.host.createDomEngine?.(this.limits);
    return this.#dom as Promise<LightEngine>;
  }

  async chromium(): Promise<ChromiumEngine> {
    this.#allow('browser', this.host.createChromiumEngine);
    if (this.#running?.alive === false) {
      void this.#running.close().catch(() => {});
      this.#running = this.#chromium = undefined;
    }
    const { chrome, cdpEndpoint, headed, viewport, userAgent, storageState } = this.options;
    const { network, siteData, limits } = this;
    const ownContext = Boolean(viewport || userAgent || storageState?.cookies?.length || storageState?.origins?.length);
    const settings = { chrome, cdpEndpoint, headed, viewport, ownContext, network, siteData, limits };
    this.#chromium ??= this.host.createChromiumEngine?.(settings);
    try {
      this.#running = await (this.#chromium as Promise<ChromiumEngine>);
      if (this.#interceptsAll) await this.#running.interceptAll();
      return this.#running;
    } catch (error) {
      this.#chromium = undefined;
      throw error;
    }
  }

  /** Has every request of Chromium pass through lp, which those of an attached browser do only on demand. */
  async interceptAll(): Promise<void> {
    this.#interceptsAll = true;
    await this.#running?.interceptAll();
  }

  /** Brings the jar up to date with Chromium's tabs, if there are any. */
  pull(options?: { storage?: boolean }): Promise<void> | undefined {
    return this.#running?.pull(options);
  }

  /** Once Chromium has an origin's databases, lp's copy of them is out of date. */
  chromiumHasDatabases(origin: string): boolean {
    return this.#running?.alive === true && this.#running.hasDatabases(origin);
  }

  /** `sessions` are the sessionStorage of the open tabs, the latest last. */
  async storageState(sessions: readonly WebStorage[]): Promise<StorageState> {
    await this.pull({ storage: true });
    return { cookies: this.network.cookies.list(), origins: this.siteData.save(sessions) };
  }

  async close(): Promise<void> {
    this.closed = true;
    const engines = [this.#dom, this.#chromium].map(async (engine) => (await engine)?.close());
    await Promise.allSettled([...engines, this.threads?.close(), this.network.close()]);
  }
}
