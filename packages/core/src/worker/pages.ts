import { LpError, messageOf } from '@lp/base/errors';
import { latin1 } from '@lp/net/body';
import { isOrdinaryHeader } from '@lp/net/headers';
import { isHttp, tryUrl } from '@lp/net/url';
import { VIEWPORT } from '@lp/web/engine/contract';
import type { FetchOptions, FetchResult } from '../fetch/types.js';
import type { Host } from '../hosts/host.js';
import { openBrowser } from '../page/browser.js';
import { LOAD_MS } from '../page/calls.js';
import type { BrowserOptions } from '../page/types.js';
import { type FetchRequest, fetchRow, type Row } from './schema.js';
import type { HandlerOptions } from './types.js';

/** Time for the other server's queue and for the way there and back. */
const FORWARD_MARGIN_MS = 10_000;

const toRow = ({ screenshot, pdf, ...rest }: FetchResult): Row => ({
  ...(rest as Row),
  ...(screenshot && { screenshot: btoa(latin1(screenshot)) }),
  ...(pdf && { pdf: btoa(latin1(pdf)) }),
});

/** Only a page that has run no script here is forwarded, so that none of its writes can happen twice. */
const needsMore = ({ error, engine, status }: Row) =>
  (engine === 'static' || status === null) && (error?.code === 'needs_engine' || error?.code === 'no_browser');

/** Reads each page in a browser of its own, so that callers share no cookie, storage or cache. */
export class Pages {
  readonly #host: Host;
  readonly #options: HandlerOptions;
  readonly #browser: BrowserOptions;
  readonly #forwardTo: URL | undefined;

  constructor(host: Host, options: HandlerOptions) {
    this.#host = host;
    this.#options = options;
    this.#browser = {
      ...options,
      // With a size of its own, a page on a remote browser gets a context of its own too.
      viewport: options.viewport ?? VIEWPORT,
      blockPrivateNetworks: !options.allowPrivateNetworks,
      allowFileUrls: false,
      headed: false,
      learn: false,
    };
    const credential = Object.keys(options.headers ?? {}).find((name) => !isOrdinaryHeader(name));
    if (credential && !options.allowHosts)
      throw new LpError('usage', `The header ${credential} would go to whichever URL a caller names.`, {
        hint: 'List the hosts that it is for in --allow-hosts (allowHosts in code).',
      });
    // A mistake in the options shows now, and not with the first request.
    void openBrowser(host, this.#browser).close();
    if (!options.forward) return;
    this.#forwardTo = tryUrl(String(options.forward.url).replace(/(\/fetch)?\/?$/, '/fetch'));
    if (!this.#forwardTo || !isHttp(this.#forwardTo))
      throw new LpError('usage', 'forward.url is not an HTTP URL.', { hint: 'Give the address of an lp serve.' });
  }

  /** The caller's timeout, within the server's. */
  timeoutOf({ timeout = Number.POSITIVE_INFINITY }: FetchRequest): number {
    return Math.min(timeout, this.#options.timeout ?? LOAD_MS);
  }

  async read(url: string, { url: _url, urls: _urls, ...asked }: FetchRequest, signal: AbortSignal): Promise<Row> {
    const { engine: pinned = 'auto' } = this.#options;
    // `auto` is named, since a remote browser would otherwise get every page.
    const engine = pinned === 'auto' ? (asked.engine ?? 'auto') : pinned;
    const timeout = this.timeoutOf(asked);
    const browser = openBrowser(this.#host, { ...this.#browser, engine });
    const result = await browser
      .fetch(url, { ...(asked as FetchOptions), timeout, signal })
      .finally(() => browser.close());
    const row = toRow(result);
    if (!this.#forwardTo || asked.engine === 'static' || !needsMore(row)) return row;
    try {
      return await this.#forward(
        this.#forwardTo,
        { ...asked, url, timeout },
        AbortSignal.any([signal, AbortSignal.timeout(timeout + FORWARD_MARGIN_MS)]),
      );
    } catch (error) {
      return { ...row, warnings: [...row.warnings, `Forwarding the page to lp serve failed: ${messageOf(error)}`] };
    }
  }

  async #forward(to: URL, request: FetchRequest, signal: AbortSignal): Promise<Row> {
    const token = this.#options.forward?.token;
    const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(to, {
      method: 'POST',
      headers,
      body: JSON.stringify(request),
      redirect: 'manual',
      signal,
    });
    const row = fetchRow.safeParse(await response.json().catch(() => undefined));
    if (!row.success) throw new Error(`it answered ${response.status}.`);
    return row.data;
  }
}
