// The guards that need no more than a request's URL. The transport checks the address that it connects to.
import { LpError } from '@lp/base/errors';
import { LRUCache } from 'lru-cache';
import { hostMatcher, type UrlTest, urlMatcher } from './patterns.js';
import { isTracker } from './trackers.js';
import { isWrite, type NetworkOptions, type RequestKind } from './types.js';
import { bareUrl, isHttp, isTrustworthy } from './url.js';

/** The Fetch standard's bad ports: mail, shell and other services that could take an HTTP request for a command. */
const BAD_PORTS = new Set(
  `0 1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117 119 123 135
  137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636 989 990 993 995 1719
  1720 1723 2049 3659 4045 5060 5061 6000 6566 6665 6666 6667 6668 6669 6697 10080`.split(/\s+/),
);

/** Who opened an origin. A `task` is a model that may not reach private addresses. */
export type Opener = 'user' | 'model' | 'task';

export interface Attempt {
  url: URL;
  method: string;
  kind: RequestKind;
  /** The document that asks. Undefined for the user. */
  page: URL | undefined;
}

const blocked = (url: URL, why: string, hint: string) =>
  new LpError('blocked', `${bareUrl(url)} is blocked: ${why}.`, { hint, url: bareUrl(url) });

export class Guards {
  readonly allowsHost: UrlTest;
  readonly #options: NetworkOptions;
  readonly #isBlocked: UrlTest;
  readonly #opened = new LRUCache<string, Opener>({ max: 10_000 });

  constructor(options: NetworkOptions) {
    this.#options = options;
    this.allowsHost = options.allowHosts ? hostMatcher(options.allowHosts) : () => true;
    this.#isBlocked = urlMatcher(options.blockUrls ?? []);
  }

  /** Once the user has opened an origin, that stands. */
  noteOpened(url: URL, opener: Opener): void {
    if (isHttp(url) && this.openerOf(url) !== 'user') this.#opened.set(url.origin, opener);
  }

  openerOf(url: URL): Opener | undefined {
    return this.#opened.get(url.origin);
  }

  /** Whether the user's credentials may go to a URL. They follow a site from HTTP up to HTTPS. */
  trusts(url: URL): boolean {
    const origins = [url.origin, url.origin.replace(/^https:/, 'http:')];
    return origins.some(
      (origin) => this.#opened.get(origin) === 'user' || this.#options.headerOrigins?.includes(origin),
    );
  }

  /** A public page may still send the tab back to a private site that the user opened, as a sign-in service does. */
  allowsPrivate({ url, kind, page, askerIsPrivate }: Attempt & { askerIsPrivate: boolean }): boolean {
    const opener = this.openerOf(url);
    if (this.#options.blockPrivateNetworks || (opener === 'task' && !page)) return false;
    return askerIsPrivate || (kind === 'document' && (opener === 'user' || opener === 'model'));
  }

  skips(url: URL, page: URL | undefined): boolean {
    return isHttp(url) && (!this.allowsHost(url) || this.#isBlocked(url) || this.#isTracker(url, page));
  }

  check({ url, method, kind, page }: Attempt): void {
    if (this.#options.readOnly && isWrite(method))
      throw new LpError('read_only', `${method} ${bareUrl(url)} was not sent, because this browser is read-only.`, {
        hint: 'Turn read-only mode off to let pages write.',
        url: bareUrl(url),
      });
    if (url.protocol === 'file:') this.#checkFile(url, page);
    if (!isHttp(url)) return;
    if (!this.allowsHost(url))
      throw blocked(url, `${url.hostname} is not an allowed host`, 'Add it to --allow-hosts (allowHosts in code).');
    if (this.#isBlocked(url))
      throw blocked(url, 'it matches a blocked pattern', 'Change --block-urls (blockUrls in code).');
    if (!page) return;
    if (BAD_PORTS.has(url.port))
      throw blocked(url, `browsers keep pages away from port ${url.port}`, 'Serve it on another port.');
    if (kind === 'document') return;
    if (this.#isTracker(url, page))
      throw blocked(url, 'it is a tracker', 'Pass --load-trackers (loadTrackers in code).');
    if (page.protocol === 'https:' && !isTrustworthy(url))
      throw blocked(url, 'an HTTPS page cannot load plain HTTP', 'Serve it over HTTPS.');
  }

  #checkFile(url: URL, page: URL | undefined): void {
    if (page && page.protocol !== 'file:')
      throw blocked(url, 'a web page cannot load a local file', 'Open the file yourself, with --allow-file-urls.');
    if (!this.#options.allowFileUrls)
      throw blocked(url, 'file: URLs are off', 'Pass --allow-file-urls (allowFileUrls in code).');
    // On Windows a host in a file URL is a network share.
    if (url.hostname) throw blocked(url, 'it names another machine', 'Copy the file to this one.');
  }

  #isTracker(url: URL, page: URL | undefined): boolean {
    return !this.#options.loadTrackers && isTracker(url.hostname, page?.hostname ?? '');
  }
}
