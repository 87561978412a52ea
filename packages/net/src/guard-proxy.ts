// Request interception misses WebSockets, some workers and out-of-process frames. A proxy sees every connection.
import { randomUUID, timingSafeEqual } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { type ErrorJson, toLpError } from '@lp/base/errors';
import { LRUCache } from 'lru-cache';
import { Guards } from './guards.js';
import { MAX_HEADER_BYTES } from './headers.js';
import { Dialer, type Line } from './node/dialer.js';
import { proxyHeaders } from './node/proxy.js';
import type { Network } from './types.js';
import { tryUrl } from './url.js';

export interface GuardProxy {
  /** The proxy's URL. Chromium must be told not to bypass it for loopback (`<-loopback>`). */
  server: string;
  username: string;
  password: string;
  /** A URL that the proxy itself answers, with no content, once it has been given the login. */
  greeting: string;
  /** Why the last connection to the host of this URL failed. Chromium itself sees only a broken connection. */
  failureOf(url: string): ErrorJson | undefined;
  close(): Promise<void>;
}

const CHALLENGE = 'Basic realm="lp"';
const GREETING = 'http://proxy.invalid/';
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*)$/i;

const endToEnd = (raw: string[]) => raw.filter((_, at) => !HOP_BY_HOP.test(raw[at - (at % 2)] as string));

/** Starts a loopback proxy that holds a local Chromium to the network's hosts, addresses, resolver and proxy. */
export async function startGuardProxy({ options }: Pick<Network, 'options'>): Promise<GuardProxy> {
  const guards = new Guards(options);
  const dialer = new Dialer(options);
  const [username, password] = ['lp', randomUUID()];
  const expected = Buffer.from(`Basic ${btoa(`${username}:${password}`)}`);
  const sockets = new Set<Duplex>();
  const failures = new LRUCache<string, ErrorJson>({ max: 100 });
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  const track = (socket: Duplex) => {
    sockets.add(socket.on('error', () => {}).once('close', () => sockets.delete(socket)));
  };

  function isAuthorized({ headers }: IncomingMessage): boolean {
    const given = Buffer.from(headers['proxy-authorization'] ?? '');
    return given.length === expected.length && timingSafeEqual(given, expected);
  }

  async function dial(url: URL, tunnel: boolean): Promise<Line> {
    try {
      if (!guards.allowsHost(url)) guards.check({ url, method: 'GET', kind: 'other', page: undefined });
      const line = await dialer.dial(url, {
        allowPrivate: !options.blockPrivateNetworks,
        tunnel,
        signal: closing.signal,
      });
      failures.delete(url.host);
      track(line.socket);
      return line;
    } catch (error) {
      failures.set(url.host, toLpError(error).toJSON());
      throw error;
    }
  }

  async function forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isAuthorized(request)) return void response.writeHead(407, { 'proxy-authenticate': CHALLENGE }).end();
    if (request.url === GREETING) return void response.writeHead(204).end();
    const url = tryUrl(request.url ?? '');
    if (url?.protocol !== 'http:') return void response.writeHead(400).end();
    const { socket, endsAtProxy: proxy } = await dial(url, false);
    const upstream = httpRequest({
      createConnection: () => socket,
      method: request.method,
      path: proxy ? request.url : request.url?.replace(/^http:\/\/[^/]*/, ''),
      headers: [
        ...endToEnd(request.rawHeaders),
        ...Object.entries(proxy ? proxyHeaders(proxy) : {}).flat(),
        'Connection',
        'close',
      ],
      // Chromium is the judge of what it accepts, and this socket carries one response.
      insecureHTTPParser: true,
      maxHeaderSize: MAX_HEADER_BYTES,
    });
    response.once('close', () => socket.destroy());
    request.pipe(upstream.on('error', () => response.destroy()));
    const [reply] = (await once(upstream, 'response')) as [IncomingMessage];
    response.sendDate = false;
    // Chromium repeats a request, even a write, when a reused connection breaks. So none is reused.
    response.writeHead(reply.statusCode ?? 502, reply.statusMessage, [
      ...endToEnd(reply.rawHeaders),
      'Connection',
      'close',
    ]);
    response.flushHeaders();
    pipeline(reply, response, () => {});
  }

  async function tunnel(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    if (!isAuthorized(request))
      return void client.end(
        `HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: ${CHALLENGE}\r\nConnection: close\r\n\r\n`,
      );
    const { socket: upstream } = await dial(new URL(`https://${request.url}`), true);
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    upstream.write(head);
    pipeline(client, upstream, () => upstream.destroy());
    pipeline(upstream, client, () => client.destroy());
  }

  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0 })
    .on('connection', (socket) => track(socket.unref()))
    // An error status would reach the page as if the site had sent it.
    .on('request', (request, response) => forward(request, response).catch(() => response.destroy()))
    .on('connect', (request, client, head) =>
      tunnel(request, client, head).catch(() => client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n')),
    );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');

  return {
    server: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    username,
    password,
    greeting: GREETING,
    failureOf: (url) => failures.get(tryUrl(url)?.host ?? ''),
    async close() {
      closing.abort();
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
