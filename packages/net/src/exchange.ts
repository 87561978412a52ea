import { LpError } from '@lp/base/errors';
import { NO_BODY } from './body.js';
import type { SiteContext } from './cookies.js';
import {
  type CorsRequest,
  corsError,
  exposedHeaders,
  isForbiddenHeader,
  isSimpleHeader,
  isSimpleMethod,
} from './cors.js';
import { ACCEPT, DESTINATION, parseReferrerPolicy, referrerFor } from './headers.js';
import { isSameSite } from './site.js';
import type { Reply } from './transport.js';
import { type HeaderMap, isWrite, type NetRequest, type NetResponse, type RequestKind } from './types.js';
import { badUrl, bareUrl, isHttp, isTrustworthy, tryUrl } from './url.js';

type Mode = NonNullable<NetRequest['mode']>;

const MODES: Partial<Record<RequestKind, Mode>> = {
  document: 'navigate',
  frame: 'navigate',
  fetch: 'cors',
  xhr: 'cors',
  eventsource: 'cors',
};
const BODY_HEADERS = ['content-encoding', 'content-language', 'content-location', 'content-type'];
const RELATIONS = ['same-origin', 'same-site', 'cross-site'] as const;

/** One request as it changes from redirect to redirect, by the Fetch standard. It sends nothing itself. */
export class Exchange {
  readonly request: NetRequest;
  readonly kind: RequestKind;
  readonly mode: Mode;
  /** The document that asks. Undefined for the user. */
  readonly page: URL | undefined;
  /** The caller's own headers, less those that a page may not set. */
  readonly headers: HeaderMap = {};
  url: URL;
  method: string;
  body: Uint8Array | undefined;
  type: NetResponse['type'] = 'basic';
  redirects = 0;
  /** Whether everyone who has had a say in the URL so far is the user or at a private address. */
  askerIsPrivate: boolean;
  readonly #credentials: NonNullable<NetRequest['credentials']>;
  #origin: string;
  #referrer: URL | undefined;
  #policy: string | undefined;
  #relation = 0;

  constructor(request: NetRequest) {
    const url = tryUrl(request.url);
    if (!url) throw badUrl(request.url);
    const { initiator } = request;
    this.request = request;
    this.url = url;
    this.kind = request.kind;
    this.method = request.method ?? 'GET';
    this.body = request.body;
    this.mode = request.mode ?? MODES[request.kind] ?? 'no-cors';
    this.page = initiator && (tryUrl(initiator.url.replace(/^blob:/, '')) ?? new URL('about:blank'));
    this.askerIsPrivate = initiator?.isPrivate ?? true;
    this.#credentials = request.credentials ?? (this.mode === 'cors' ? 'same-origin' : 'include');
    this.#origin = this.page?.origin ?? 'null';
    this.#referrer = this.page;
    this.#policy = parseReferrerPolicy(request.referrerPolicy);
    for (const [given, value] of Object.entries(request.headers ?? {})) {
      const name = given.toLowerCase();
      if (initiator && (isForbiddenHeader(name) || (this.mode === 'no-cors' && !isSimpleHeader(name, value)))) continue;
      this.headers[name] = value;
    }
  }

  /** Works out what the page may see of the current URL. Once a hop has left its origin, that holds for the rest. */
  enter(): void {
    const { page, url } = this;
    if (!page || url.protocol === 'data:' || url.protocol === 'about:') return;
    const sameOrigin = isHttp(url) && url.origin === page.origin;
    if (!sameOrigin) this.#relation = Math.max(this.#relation, isSameSite(page, url) ? 1 : 2);
    if (sameOrigin || this.mode === 'navigate') return;
    if (this.mode === 'same-origin') throw corsError(url, 'the request is limited to its own origin');
    if (this.mode === 'cors' && !isHttp(url)) throw corsError(url, 'scripts cannot read local files');
    if (this.mode === 'no-cors' && !isSimpleMethod(this.method)) throw corsError(url, `${this.method} needs CORS`);
    this.type = this.mode === 'cors' ? 'cors' : 'opaque';
  }

  get cors(): CorsRequest {
    return { url: this.url, origin: this.#origin, withCredentials: this.#credentials === 'include' };
  }

  get hasCredentials(): boolean {
    return this.#credentials === 'include' || (this.#credentials === 'same-origin' && this.type === 'basic');
  }

  get siteContext(): SiteContext {
    if (!this.page || isSameSite(this.page, this.url)) return 'same-site';
    if (this.kind !== 'document') return 'cross-site';
    return isWrite(this.method) ? 'lax-write' : 'lax';
  }

  /** The headers that a browser adds of its own accord, but for cookies. */
  browserHeaders(): HeaderMap {
    const { url, page, kind, mode } = this;
    const headers: HeaderMap = { accept: ACCEPT[kind] ?? '*/*', 'accept-language': 'en-US,en;q=0.9' };
    if (mode === 'navigate') headers['upgrade-insecure-requests'] = '1';
    if (isTrustworthy(url)) {
      headers['sec-fetch-site'] = page ? (RELATIONS[this.#relation] as string) : 'none';
      headers['sec-fetch-mode'] = mode;
      if (!page && kind === 'document') headers['sec-fetch-user'] = '?1';
      headers['sec-fetch-dest'] = DESTINATION[kind] ?? 'empty';
    }
    const referrer = this.#referrer && referrerFor(this.#referrer, url, this.#policy);
    if (referrer) headers.referer = referrer;
    if (this.type === 'cors' || (page && mode === 'cors' && kind === 'script')) headers.origin = this.#origin;
    else if (page && this.method !== 'GET' && this.method !== 'HEAD')
      headers.origin = referrer || mode === 'cors' ? this.#origin : 'null';
    const { cache } = this.request;
    if (cache === 'no-cache') headers['cache-control'] = 'max-age=0';
    if (cache === 'no-store' || cache === 'reload') headers['cache-control'] = headers.pragma = 'no-cache';
    return headers;
  }

  /** Becomes the next hop. */
  follow({ status, headers, isPrivate }: Reply, location: string): void {
    const from = this.url;
    // Browsers keep the bytes of a Location as they came, whatever their encoding.
    const to = tryUrl(
      location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`),
      from,
    );
    if (!to || !isHttp(to))
      throw new LpError(
        to ? 'blocked' : 'bad_response',
        `${bareUrl(from)} redirects to ${JSON.stringify(location.slice(0, 200))}, which is not an HTTP URL.`,
        {
          hint: 'A browser stops here too. Check the Location header that the server sends.',
          url: bareUrl(from),
        },
      );
    if (!location.includes('#')) to.hash = from.hash;
    if (status === 303 ? this.method !== 'HEAD' : status < 303 && this.method === 'POST') {
      this.method = 'GET';
      this.body = undefined;
      for (const name of BODY_HEADERS) delete this.headers[name];
    }
    if (to.origin !== from.origin) {
      delete this.headers.authorization;
      delete this.headers.cookie;
      if (this.mode === 'navigate' || from.origin !== this.page?.origin) this.#origin = 'null';
    }
    this.#referrer = this.#referrer && tryUrl(referrerFor(this.#referrer, from, this.#policy) ?? '');
    this.#policy = parseReferrerPolicy(headers['referrer-policy']) ?? this.#policy;
    this.askerIsPrivate &&= isPrivate;
    this.url = to;
    this.redirects++;
  }

  respond(reply: Reply): NetResponse {
    const { type, kind } = this;
    const hidden = type === 'opaqueredirect' || (type === 'opaque' && kind !== 'script' && kind !== 'stylesheet');
    if (hidden) reply.body.cancel();
    const body = hidden ? NO_BODY : reply.body;
    this.url.username = this.url.password = '';
    return {
      url: this.url.href,
      method: this.method,
      status: reply.status,
      statusText: reply.statusText,
      headers: reply.headers,
      exposedHeaders: exposedHeaders(reply.headers, type, this.#credentials === 'include'),
      type,
      redirected: this.redirects > 0,
      isPrivate: reply.isPrivate,
      fromCache: reply.fromCache ?? false,
      bytes: () => body.bytes(),
      chunks: () => body.chunks(),
      cancel: () => body.cancel(),
    };
  }
}
