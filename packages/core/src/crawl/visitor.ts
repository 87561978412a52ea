import { LpError, toLpError } from '@lp/base/errors';
import type { Limits } from '@lp/base/limits';
import { privateAddressError } from '@lp/net/address';
import { Lru } from '@lp/net/lru';
import { HttpNetwork } from '@lp/net/network';
import { NodeTransport } from '@lp/net/node/transport';
import { isWrite, type NetRequest, type NetworkOptions } from '@lp/net/types';
import { isHttp, parseUserUrl } from '@lp/net/url';
import type { FetchResult } from '../fetch/types.js';
import { nodeHost } from '../hosts/node.js';
import { openBrowser } from '../page/browser.js';
import type { Browser, BrowserOptions } from '../page/types.js';
import { keyOf } from './scope.js';
import type { Outcome, PageReading, Task } from './types.js';

const SITEMAP_TIMEOUT_MS = 120_000;

/** A crawl opens URLs that pages chose, so opening one says nothing about what the user trusts. */
class CrawlNetwork extends HttpNetwork {
  /** Pages that have sent a write. */
  readonly writers = new Lru<string, true>(1000);

  constructor(options: NetworkOptions, limits: Limits) {
    super(new NodeTransport(options, limits), options, limits);
  }

  protected override onRequest({ method, initiator }: NetRequest): void {
    if (initiator && isWrite(method)) this.writers.set(keyOf(initiator.url), true);
  }
}

export const emptyResult = (url: string): FetchResult => ({
  input: url,
  url,
  status: null,
  engine: 'static',
  escalations: [],
  warnings: [],
  ms: 0,
});

export function readingOf(options: PageReading): PageReading {
  const { dump, main, extract, links, waitSelector, waitScript, timeout } = options;
  return { dump, main, extract, links, waitSelector, waitScript, timeout };
}

/** Loads the tasks of one crawl in one browser. */
export class Visitor {
  readonly browser: Browser;
  readonly #read: PageReading;
  #network!: CrawlNetwork;

  constructor(options: BrowserOptions, read: PageReading) {
    const createNetwork = (settings: NetworkOptions, limits: Limits) => {
      this.#network = new CrawlNetwork(settings, limits);
      return this.#network;
    };
    const { obeyRobots = true, learn = true } = options;
    this.browser = openBrowser({ ...nodeHost, createNetwork }, { ...options, obeyRobots, learn });
    this.#read = read;
  }

  readonly visit = async (task: Task, signal: AbortSignal): Promise<Outcome> => {
    const network = this.#network;
    const result = emptyResult(task.url);
    try {
      const url = await this.#admit(task);
      const outcome = task.isSitemap ? await this.#sitemap(url, result, signal) : await this.#page(url, signal);
      if (network.options.obeyRobots && isHttp(url) && outcome.result.status !== null)
        outcome.crawlDelay = (await network.robots(url)).crawlDelayMs;
      return outcome;
    } catch (error) {
      return { result: { ...result, error: toLpError(error).toJSON() } };
    }
  };

  /** Only seeds get the user's credentials, and only a private seed may lead to a private address. */
  async #admit({ url: address, seed }: Task): Promise<URL> {
    const network = this.#network;
    const url = new URL(parseUserUrl(address));
    const start = seed ? new URL(seed) : url;
    network.trust(start);
    if (url.origin !== start.origin && (await network.isPrivate(url.href)) && !(await network.isPrivate(start.href)))
      throw privateAddressError(url);
    return url;
  }

  async #page(url: URL, signal: AbortSignal): Promise<Outcome> {
    const result = await this.browser.fetch(url.href, { ...this.#read, links: true, signal });
    return { result, wrote: [url.href, result.url].some((each) => this.#network.writers.get(keyOf(each))) };
  }

  async #sitemap(url: URL, result: FetchResult, signal: AbortSignal): Promise<Outcome> {
    const { loadSitemap } = await import('./sitemap.js');
    const deadline = AbortSignal.timeout(this.#read.timeout ?? SITEMAP_TIMEOUT_MS);
    const { pages, sitemaps } = await loadSitemap(
      this.#network,
      url,
      AbortSignal.any([signal, deadline]),
      (status, retryAfter) => Object.assign(result, { status, retryAfter }),
    ).catch((error) => {
      if (!deadline.aborted) throw error;
      throw new LpError('network_timeout', `The sitemap ${url.href} did not arrive in time.`, {
        hint: 'Raise the timeout.',
      });
    });
    return { result: { ...result, links: pages }, sitemaps };
  }
}
