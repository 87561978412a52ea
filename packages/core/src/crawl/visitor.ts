import { LpError, toLpError } from '@lp/base/errors';
import type { Limits } from '@lp/base/limits';
import { privateAddressError } from '@lp/net/address';
import { HttpNetwork } from '@lp/net/network';
import { NodeTransport } from '@lp/net/node/transport';
import type { NetworkOptions } from '@lp/net/types';
import { isHttp, parseUserUrl } from '@lp/net/url';
import type { Row } from '../fetch/types.js';
import { nodeHost } from '../hosts/node.js';
import { openBrowser } from '../page/browser.js';
import type { Browser, BrowserOptions } from '../page/types.js';
import { credentialsIn, loginWallError, looksLoggedOut, lostLoginError, tellsOfLogin } from './login.js';
import { failed, type Loaded, loadPage } from './page.js';
import type { Outcome, PageReading, Task, Witness } from './types.js';
import { withoutLogin } from './url-logins.js';

const SITEMAP_TIMEOUT_MS = 120_000;

/** A crawl opens URLs that pages chose, so opening one says nothing about what the user trusts. */
class CrawlNetwork extends HttpNetwork {
  constructor(options: NetworkOptions, limits: Limits) {
    super(new NodeTransport(options, limits), options, limits);
  }

  protected override onRequest(): void {}
}

export const emptyResult = (url: string): Row => ({
  input: url,
  url,
  status: null,
  engine: 'static',
  escalations: [],
  warnings: [],
  ms: 0,
});

export function readingOf(options: PageReading): PageReading {
  const { dump, main, select, omit, linkTargets, extract, links, waitSelector, waitScript, beforeRead, timeout } =
    options;
  return { dump, main, select, omit, linkTargets, extract, links, waitSelector, waitScript, beforeRead, timeout };
}

/** Loads the tasks of one crawl in one browser. */
export class Visitor {
  readonly browser: Browser;
  readonly #read: PageReading;
  readonly #hasCredentials: boolean;
  #network!: CrawlNetwork;

  constructor(options: BrowserOptions, read: PageReading) {
    const createNetwork = (settings: NetworkOptions, limits: Limits) => {
      this.#network = new CrawlNetwork(settings, limits);
      return this.#network;
    };
    const { obeyRobots = true } = options;
    this.browser = openBrowser({ ...nodeHost, createNetwork }, { ...options, obeyRobots });
    this.#hasCredentials = credentialsIn(options).length > 0;
    this.#read = read;
  }

  /** `beforeWrite` is called before a write of the page leaves. */
  readonly visit = async (task: Task, signal: AbortSignal, beforeWrite?: () => void): Promise<Outcome> => {
    const network = this.#network;
    const result = emptyResult(withoutLogin(task.url));
    const failure = (error: unknown): Outcome => ({ result: { ...result, error: toLpError(error).toJSON() } });
    try {
      const url = await this.#admit(task);
      const outcome = task.isSitemap
        ? await this.#sitemap(url, result, signal).catch(failure)
        : await this.#page(url, task, signal, beforeWrite);
      const { status, error } = outcome.result;
      if (!network.options.obeyRobots || !isHttp(url) || (status === null && error?.code !== 'robots')) return outcome;
      const robots = await network.robots(url);
      return { ...outcome, crawlDelay: robots.crawlDelayMs, robotsFailed: status === null && robots.isUnreachable };
    } catch (error) {
      return failure(error);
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

  async #page(url: URL, task: Task, signal: AbortSignal, beforeWrite?: () => void): Promise<Outcome> {
    const { mayHaveWritten, witness } = task;
    // A read-only browser refuses every write by itself.
    const writes = this.#network.options.readOnly ? {} : { mayHaveWritten, beforeWrite };
    const loaded = await loadPage(this.browser, url.href, { ...this.#read, signal }, writes);
    return this.#hasCredentials || url.username ? this.#checkLogin(loaded, witness, signal) : loaded.outcome;
  }

  async #checkLogin({ outcome, facts }: Loaded, witness: Witness | undefined, signal: AbortSignal): Promise<Outcome> {
    const { input, url, status, error } = outcome.result;
    if (!facts || !tellsOfLogin(status)) return outcome;
    if (witness && looksLoggedOut(facts, status, witness)) {
      const options = { extract: { title: 'title' }, timeout: this.#read.timeout, signal };
      const again = await loadPage(this.browser, witness.url, options, { mayHaveWritten: true });
      const { status } = again.outcome.result;
      if (again.facts && tellsOfLogin(status) && looksLoggedOut(again.facts, status, witness))
        return { result: failed(outcome.result, lostLoginError(witness)), lostLogin: true };
    }
    const wall = loginWallError(input, url, facts, witness);
    if (wall) return { ...outcome, result: failed(outcome.result, wall) };
    const { logoutLinks, offersLogout, asksForLogin } = facts;
    const canWitness = error?.code !== 'http_status' && (offersLogout || !asksForLogin);
    return {
      ...outcome,
      logoutLinks: logoutLinks.map(withoutLogin),
      ...(canWitness && { witness: { url, offersLogout } }),
    };
  }

  async #sitemap(url: URL, result: Row, signal: AbortSignal): Promise<Outcome> {
    const { loadSitemap } = await import('./sitemap.js');
    const deadline = AbortSignal.timeout(this.#read.timeout ?? SITEMAP_TIMEOUT_MS);
    const { pages, sitemaps } = await loadSitemap(
      this.#network,
      url,
      AbortSignal.any([signal, deadline]),
      (status, retryAfter) => Object.assign(result, { status, retryAfter }),
    ).catch((error) => {
      if (!deadline.aborted) throw error;
      throw new LpError('network_timeout', `The sitemap ${result.url} did not arrive in time.`, {
        hint: 'Raise the timeout.',
      });
    });
    return { result: { ...result, links: pages }, sitemaps };
  }
}
