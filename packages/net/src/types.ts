import type { Limits } from '@lp/base/limits';

/** Playwright's storage-state shape. A leading dot on `domain` means that subdomains get the cookie too. */
export interface Cookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  /** Seconds since the epoch, or -1 for a session cookie. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  /** Absent when the server did not say. */
  sameSite?: 'Strict' | 'Lax' | 'None';
  /** For a `Partitioned` cookie, the top-level site that it was set under, such as `https://example.com`. */
  partitionKey?: string;
}

export interface CookieJar {
  /** Rises with each change. */
  readonly version: number;
  /** Every cookie, or those that a navigation to `url` would carry. */
  list(url?: string): Cookie[];
  add(cookies: readonly Cookie[]): void;
  remove(cookie: Pick<Cookie, 'name' | 'domain' | 'path'>): void;
  /** Reads `document.cookie`, which hides HttpOnly cookies. */
  readForScript(url: string): string;
  /** Assigns to `document.cookie`, and returns a function that takes the change back. */
  writeFromScript(url: string, text: string): () => void;
}

export type RequestKind =
  'document' | 'frame' | 'script' | 'stylesheet' | 'fetch' | 'xhr' | 'eventsource' | 'websocket' | 'beacon' | 'other';

/** The document that makes a request. lp fills it in; a page never does. */
export interface Initiator {
  url: string;
  /** Whether it came from a loopback or private address, and so may call one. */
  isPrivate: boolean;
}

/** Lower-case names. Repeated headers are joined with `, `, but Set-Cookie with a line feed. */
export type HeaderMap = Record<string, string>;

export interface NetRequest {
  url: string;
  kind: RequestKind;
  /** Upper case. GET by default. */
  method?: string;
  headers?: HeaderMap;
  body?: Uint8Array;
  /** Absent when the user asked for the URL. It decides Referer, Origin, SameSite, CORS and the guards. */
  initiator?: Initiator;
  /** As in the Fetch standard. The default follows `kind`. */
  mode?: 'navigate' | 'cors' | 'no-cors' | 'same-origin';
  credentials?: 'omit' | 'same-origin' | 'include';
  redirect?: 'follow' | 'manual' | 'error';
  cache?: 'default' | 'no-store' | 'reload' | 'no-cache' | 'force-cache';
  referrerPolicy?: string;
  /** The page can do nothing until it is answered. */
  isSync?: boolean;
  signal?: AbortSignal;
  /** Lifts the limits on the size of the body, for a reader that takes it with `chunks`. */
  unbounded?: boolean;
  /** Stands for the tab that asks, which gets six HTTP/1.1 connections to a host. */
  tab?: object;
}

/** Arrives with the headers. Read the body once, with `bytes` or `chunks`, or drop it with `cancel`. */
export interface NetResponse {
  /** After redirects, with the fragment that a browser would keep. */
  url: string;
  /** The method of the last hop: GET for a POST that was answered with 303. */
  method: string;
  status: number;
  statusText: string;
  /** As the server sent them. A page's script sees only `exposedHeaders`. */
  headers: HeaderMap;
  /** Without Set-Cookie, and without what CORS does not expose. */
  exposedHeaders: HeaderMap;
  /** An opaque body may be run as a script or applied as a stylesheet, never shown to the page. */
  type: 'basic' | 'cors' | 'opaque' | 'opaqueredirect';
  redirected: boolean;
  isPrivate: boolean;
  fromCache: boolean;
  /** The decompressed body. A cached response returns the same array each time, so it can key a WeakMap. */
  bytes(): Promise<Uint8Array>;
  chunks(): AsyncIterable<Uint8Array>;
  cancel(): void;
}

export interface SocketRequest extends Pick<NetRequest, 'url' | 'initiator'> {
  protocols: string[];
  /** Closes the socket, also after it has opened. */
  signal?: AbortSignal;
}

export type SocketData = string | Uint8Array;

export type SocketEvent =
  { type: 'message'; data: SocketData } | { type: 'close'; code: number; reason: string; wasClean: boolean };

/** A WebSocket that has opened. */
export interface NetSocket {
  protocol: string;
  extensions: string;
  /** The one listener also gets what has come so far. */
  listen(listener: (event: SocketEvent) => void): void;
  /** A message is a write, so this throws in a read-only browser. */
  send(data: SocketData): void;
  close(code?: number, reason?: string): void;
}

/** A request that has ended, as a page's log shows it. */
export interface RequestRecord {
  /** Counts up within a browser. */
  id: number;
  /** Milliseconds since the epoch. */
  startedAt: number;
  ms: number;
  engine: 'static' | 'dom' | 'browser';
  kind: RequestKind;
  method: string;
  url: string;
  requestHeaders: HeaderMap;
  requestBody?: Uint8Array;
  status?: number;
  statusText?: string;
  responseHeaders?: HeaderMap;
  error?: string;
  /** Undefined when the body is no longer held. */
  responseBody(): Promise<Uint8Array | undefined>;
}

export interface NetworkOptions {
  userAgent?: string;
  /** Ordinary ones, such as Accept-Language, go with each request. All others go only to origins that the user opened. */
  headers?: Record<string, string>;
  /** Further origins that get all of `headers`, such as that of a site's API. */
  headerOrigins?: readonly string[];
  /** The URL of an HTTP or SOCKS5 proxy, with user and password if it needs them. Or one for each scheme. */
  proxy?: string | { http?: string; https?: string };
  /** Hosts that skip the proxy, in the form of NO_PROXY. */
  noProxy?: string;
  /** When given, every other host is blocked. `*.example.com` covers subdomains. */
  allowHosts?: readonly string[];
  /** URL patterns, where `*` matches anything. */
  blockUrls?: readonly string[];
  blockPrivateNetworks?: boolean;
  obeyRobots?: boolean;
  /** Well-known trackers are skipped unless this is set. */
  loadTrackers?: boolean;
  /** Lets the user open `file:` URLs. A web page never can. */
  allowFileUrls?: boolean;
  /** Refuses every request but GET, HEAD and OPTIONS. */
  readOnly?: boolean;
  /** Accepts any TLS certificate. */
  insecure?: boolean;
  /** Replaces DNS. */
  resolveHost?: (hostname: string) => Promise<string[]>;
}

/** One browser's way to the web: its cookies, cache, connections and guards. */
export interface Network {
  readonly cookies: CookieJar;
  readonly userAgent: string;
  readonly options: Readonly<NetworkOptions>;
  readonly limits: Limits;
  /** Follows redirects, and applies cookies, cache, CORS and every guard on each hop. Rejects with an LpError. */
  fetch(request: NetRequest): Promise<NetResponse>;
  /** Opens a WebSocket, with the cookies and guards of a request to the same host. Rejects with an LpError. */
  connect(request: SocketRequest): Promise<NetSocket>;
  /** Whether a subresource is left out by its URL alone: allowed hosts, blocked patterns, trackers. */
  skips(url: string, pageUrl: string): boolean;
  /** The guards alone, for one hop that Chromium is about to send. Rejects as `fetch` would. */
  check(request: NetRequest): Promise<void>;
  /** Notes that the user asked for a URL, so that its origin gets all of the user's headers. */
  trust(url: URL): void;
  /** Notes that someone else chose a URL that is about to be opened, such as a model. */
  distrust(url: URL, options: { isPublicOnly: boolean }): void;
  /** The user's extra headers that may go to `url`. */
  headersFor(url: string): HeaderMap;
  /** The user name and password that the user gave in a URL of this origin. */
  loginFor(url: string): { username: string; password: string } | undefined;
  /** Whether the host of `url` is, or resolves to, a loopback or private address. */
  isPrivate(url: string): Promise<boolean>;
  close(): Promise<void>;
}

export const isWrite = (method = 'GET'): boolean => method !== 'GET' && method !== 'HEAD' && method !== 'OPTIONS';

/** Stands for the method where a WebSocket's message is taken as a request, which makes it a write. */
export const SEND = 'SEND';
