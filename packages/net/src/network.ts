import { throwIfAborted, unlessAborted } from '@lp/base/abort';
import { LpError } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { LRUCache } from 'lru-cache';
import { privateAddressError } from './address.js';
import { HttpCache } from './cache.js';
import { Jar } from './cookies.js';
import { corsRefusal, hasWrongType, isSimpleHeader, isSimpleMethod, preflightRefusal } from './cors.js';
import { localReply, readDataUrl } from './data-url.js';
import { Exchange } from './exchange.js';
import { Guards } from './guards.js';
import { cleanHeaders, DEFAULT_USER_AGENT, fromWire, isOrdinaryHeader, toWire } from './headers.js';
import { Logins } from './logins.js';
import type { Robots } from './robots.js';
import { loadSites } from './site.js';
import type { Hop, Reply, Transport } from './transport.js';
import {
  type HeaderMap,
  type NetRequest,
  type NetResponse,
  type NetSocket,
  type Network,
  type NetworkOptions,
  SEND,
  type SocketRequest,
} from './types.js';
import { badUrl, bareUrl, isHttp, tryUrl } from './url.js';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const NOT_IN_HANDSHAKE = /^(?:accept|referer|sec-fetch-.*)$/;
/** Chromium's default and its cap for Access-Control-Max-Age, in seconds. */
const PREFLIGHT_AGE = { usual: 5, most: 7200 };

function refuse(reply: Reply, error: LpError): never {
  reply.body.cancel();
  throw error;
}

/** The network layer of every runtime. */
export class HttpNetwork implements Network {
  readonly cookies = new Jar();
  readonly userAgent: string;
  readonly options: Readonly<NetworkOptions>;
  readonly limits: Limits;
  readonly #transport: Transport;
  readonly #cache: HttpCache;
  readonly #guards: Guards;
  readonly #fixedHeaders: HeaderMap;
  readonly #userHeaders: { trusted: HeaderMap; other: HeaderMap };
  readonly #logins: Logins;
  /** When each preflight that passed runs out. */
  readonly #preflights = new LRUCache<string, number>({ max: 1000 });
  readonly #robots = new LRUCache<string, Promise<Robots>>({ max: 1000 });

  constructor(transport: Transport, options: NetworkOptions, limits: Limits) {
    const { 'user-agent': agentHeader, ...trusted } = cleanHeaders(options.headers ?? {});
    const other = Object.fromEntries(Object.entries(trusted).filter(([name]) => isOrdinaryHeader(name)));
    this.userAgent = options.userAgent ?? agentHeader ?? DEFAULT_USER_AGENT;
    this.options = options;
    this.limits = limits;
    this.#transport = transport;
    this.#logins = new Logins(transport);
    this.#cache = new HttpCache(transport);
    this.#guards = new Guards(options);
    this.#userHeaders = { trusted, other };
    this.#fixedHeaders = cleanHeaders({ 'user-agent': this.userAgent });
    if (transport.encodings) this.#fixedHeaders['accept-encoding'] = transport.encodings;
  }

  async fetch(request: NetRequest): Promise<NetResponse> {
    return this.#run(this.#begin(request), this.options.obeyRobots === true);
  }

  async connect({ protocols, ...asked }: SocketRequest): Promise<NetSocket> {
    const request = { ...asked, url: asked.url.replace(/^ws/, 'http'), kind: 'websocket' } as const;
    const exchange = this.#begin(request);
    const { url, page } = exchange;
    if (!isHttp(url) || !this.#transport.openSocket)
      throw badUrl(asked.url, 'is not a WebSocket that lp can open here');
    this.#guards.check(exchange);
    await loadSites(url.hostname);
    const headers = Object.entries(this.#headersOf(exchange)).filter(([name]) => !NOT_IN_HANDSHAKE.test(name));
    const hop = this.#hop(exchange, { ...Object.fromEntries(headers), origin: page?.origin ?? 'null' });
    const socket = await this.#transport.openSocket(hop, protocols);
    return {
      ...socket,
      send: (data) => {
        this.#guards.check({ url, page, kind: 'websocket', method: SEND });
        this.onRequest({ ...request, method: SEND }, url);
        socket.send(data);
      },
    };
  }

  skips(address: string, pageUrl: string): boolean {
    const url = tryUrl(address);
    return url !== undefined && this.#guards.skips(url, tryUrl(pageUrl));
  }

  async check(request: NetRequest): Promise<void> {
    const exchange = this.#begin(request);
    const { url } = exchange;
    this.#guards.check(exchange);
    if (!isHttp(url)) return;
    if (!this.#guards.allowsPrivate(exchange) && (await this.#transport.isPrivate(url.hostname)))
      throw privateAddressError(url);
    if (this.options.obeyRobots) await this.#obeyRobots(exchange);
  }

  headersFor(address: string): HeaderMap {
    const url = tryUrl(address);
    return url ? { ...this.#headersFor(url) } : {};
  }

  async isPrivate(address: string): Promise<boolean> {
    const url = tryUrl(address);
    if (url && isHttp(url)) return this.#transport.isPrivate(url.hostname);
    return url?.protocol === 'file:';
  }

  /** The robots.txt that governs a URL. Each origin's is fetched once a day. */
  async robots({ origin }: URL): Promise<Robots> {
    const known = this.#robots.get(origin);
    if (known && (await known).expiresAt > Date.now()) return known;
    const latest = this.#robots.get(origin);
    if (latest && latest !== known) return latest;
    const loading = import('./robots.js').then(({ loadRobots, productToken }) =>
      loadRobots(origin, productToken(this.userAgent), (url, signal) =>
        this.#run(new Exchange({ url, kind: 'other', signal }), false),
      ),
    );
    this.#robots.set(origin, loading);
    return loading;
  }

  trust(url: URL): void {
    this.#guards.noteOpened(url, 'user');
  }

  distrust(url: URL, { isPublicOnly }: { isPublicOnly: boolean }): void {
    this.#guards.noteOpened(url, isPublicOnly ? 'task' : 'model');
  }

  close(): Promise<void> {
    return this.#transport.close();
  }

  protected onRequest({ initiator }: NetRequest, url: URL): void {
    if (!initiator && !this.#guards.openerOf(url)) this.trust(url);
  }

  loginFor(url: string): { username: string; password: string } | undefined {
    return this.#logins.get(new URL(url));
  }

  #begin(request: NetRequest): Exchange {
    const exchange = new Exchange(request);
    const { url } = exchange;
    this.onRequest(request, url);
    if (url.username && exchange.kind === 'document') this.#logins.add(url);
    return exchange;
  }

  async #run(exchange: Exchange, obeyRobots: boolean): Promise<NetResponse> {
    const { request, page } = exchange;
    let challenged: URL | undefined;
    for (;;) {
      const { url } = exchange;
      throwIfAborted(request.signal);
      this.#guards.check(exchange);
      // The list of sites loads while the user's request is on the wire, since only its cookies need it.
      const sites = loadSites(url.hostname);
      if (sites && page) await sites;
      exchange.enter();
      if (!isHttp(url)) return exchange.respond(await this.#readLocal(exchange));
      if (obeyRobots) await this.#obeyRobots(exchange);
      if (exchange.type === 'cors') await this.#preflight(exchange);

      const reply = await this.#send(exchange);
      if (sites) await sites;
      const cookies = reply.headers['set-cookie'];
      if (cookies && exchange.hasCredentials)
        this.cookies.receive(fromWire(cookies), url, exchange.siteContext, exchange.page);
      // The server has turned this request down, so even a write may go again. One more try is enough for any nonce.
      const mayAnswer = reply.status === 401 && exchange.hasCredentials && url !== challenged;
      if (mayAnswer && this.#logins.challenged(url, reply.headers['www-authenticate'])) {
        reply.body.cancel();
        challenged = url;
        continue;
      }
      const refusal = exchange.type === 'cors' && corsRefusal(exchange.cors, reply.headers);
      if (refusal) refuse(reply, refusal);

      const location = REDIRECTS.has(reply.status) ? reply.headers.location : undefined;
      if (!location) return this.#finish(exchange, reply);
      if (request.redirect === 'manual') {
        if (page && exchange.mode !== 'navigate') exchange.type = 'opaqueredirect';
        return exchange.respond(reply);
      }
      reply.body.cancel();
      if (request.redirect === 'error')
        throw new LpError('blocked', `${bareUrl(url)} redirects, and the request forbids that.`, {
          hint: 'Request the URL that it leads to.',
          url: bareUrl(url),
        });
      if (exchange.redirects >= this.limits.redirects) throw limitError('redirects', this.limits, bareUrl(url));
      exchange.follow(reply, location);
    }
  }

  #finish(exchange: Exchange, reply: Reply): NetResponse {
    const { kind, url } = exchange;
    if (reply.status < 300 && hasWrongType(kind, reply.headers)) {
      const message = `${bareUrl(url)} came as ${reply.headers['content-type'] ?? 'no type'}, which is not a ${kind}.`;
      refuse(
        reply,
        new LpError('unsupported_type', message, { hint: 'A browser refuses it too. Fix its Content-Type.' }),
      );
    }
    return exchange.respond(reply);
  }

  async #readLocal({ url, page, askerIsPrivate }: Exchange): Promise<Reply> {
    if (url.protocol === 'data:') return { ...readDataUrl(url), isPrivate: page !== undefined && askerIsPrivate };
    if (bareUrl(url) === 'about:blank') return localReply('text/html;charset=utf-8', new Uint8Array());
    if (url.protocol === 'file:' && this.#transport.readFile) return this.#transport.readFile(url);
    throw badUrl(url.href, `has the scheme ${url.protocol}, which lp does not load`);
  }

  #headersOf(exchange: Exchange): HeaderMap {
    const { url } = exchange;
    const headers = {
      ...this.#fixedHeaders,
      ...exchange.browserHeaders(),
      ...this.#headersFor(url),
      ...exchange.headers,
    };
    if (exchange.hasCredentials) {
      const cookie = toWire(this.cookies.header(url, exchange.siteContext));
      if (cookie) headers.cookie = headers.cookie ? `${headers.cookie}; ${cookie}` : cookie;
      const login = this.#logins.authorize(url, exchange.method);
      if (login) headers.authorization ??= login;
    }
    return headers;
  }

  #send(exchange: Exchange): Promise<Reply> {
    const { kind, request } = exchange;
    // A page is always asked for anew: a crawl reads each once, and a person who asks again wants the latest.
    const mode = kind === 'document' || kind === 'eventsource' ? 'no-store' : (request.cache ?? 'default');
    return this.#cache.send(
      this.#hop(exchange, this.#headersOf(exchange)),
      mode,
      kind === 'script' || kind === 'stylesheet',
    );
  }

  async #preflight(exchange: Exchange): Promise<void> {
    const { url, method, cors } = exchange;
    const names = Object.entries(exchange.headers)
      .filter(([name, value]) => !isSimpleHeader(name, value))
      .map(([name]) => name)
      .sort();
    if (isSimpleMethod(method) && names.length === 0) return;
    const key = [cors.origin, cors.withCredentials, method, names, bareUrl(url)].join(' ');
    if ((this.#preflights.get(key) ?? 0) > Date.now()) return;

    const headers: HeaderMap = { ...this.#fixedHeaders, ...exchange.browserHeaders(), accept: '*/*' };
    headers['access-control-request-method'] = method;
    if (names.length > 0) headers['access-control-request-headers'] = names.join(',');
    const reply = await this.#transport.send({ ...this.#hop(exchange, headers), method: 'OPTIONS', body: undefined });
    reply.body.cancel();
    const refusal = preflightRefusal(cors, method, names, reply);
    if (refusal) throw refusal;
    const age = Number(reply.headers['access-control-max-age'] ?? PREFLIGHT_AGE.usual) || 0;
    this.#preflights.set(key, Date.now() + Math.min(age, PREFLIGHT_AGE.most) * 1000);
  }

  async #obeyRobots(exchange: Exchange): Promise<void> {
    const { url, request } = exchange;
    // Fetching robots.txt must not become a way for a public page to reach a private host.
    if (!this.#guards.allowsPrivate(exchange) && (await this.#transport.isPrivate(url.hostname)))
      throw privateAddressError(url);
    const refusal = (await unlessAborted(this.robots(url), request.signal)).refusal(url);
    if (refusal) throw refusal;
  }

  #hop(exchange: Exchange, headers: HeaderMap): Hop {
    const { url, method, body, request } = exchange;
    const limits = request.unbounded ? { ...this.limits, transferBytes: Infinity, bodyBytes: Infinity } : this.limits;
    return {
      url,
      method,
      headers,
      body,
      signal: request.signal,
      tab: request.tab,
      limits,
      allowPrivate: this.#guards.allowsPrivate(exchange),
    };
  }

  #headersFor(url: URL): HeaderMap {
    return this.#guards.trusts(url) ? this.#userHeaders.trusted : this.#userHeaders.other;
  }
}
