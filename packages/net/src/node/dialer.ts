import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { unlessAborted } from '@lp/base/abort';
import { LpError, messageOf } from '@lp/base/errors';
import { LRUCache } from 'lru-cache';
import { fixedAddresses, isPrivateAddress, privateAddressError, unbracket } from '../address.js';
import type { NetworkOptions } from '../types.js';
import { bareUrl, isHttp, isIpLiteral, portOf } from '../url.js';
import { networkError, tlsError } from './failures.js';
import { openTunnel, proxyChooser, proxyError } from './proxy.js';

const DNS_TTL_MS = 60_000;
const CONNECT_TIMEOUT_MS = 20_000;
/** How long one address is tried while others are left. */
const ATTEMPT_TIMEOUT_MS = 3000;
/** lp's HTTP/2 is tested on Node alone. */
const SPEAKS_HTTP2 = !('Deno' in globalThis);

export interface Line {
  socket: Socket;
  isPrivate: boolean;
  /** Set where the line does not go on to the origin, so that each request has to name it. */
  endsAtProxy?: URL;
}

export interface DialOptions {
  allowPrivate: boolean;
  allowHttp2?: boolean;
  /** Has a proxy carry the line through to the host. */
  tunnel?: boolean;
  signal?: AbortSignal;
}

/** Waits for a step in opening a socket, which is destroyed on any failure. */
function opened(socket: Socket, step: Promise<unknown>, timeout: number, signal?: AbortSignal): Promise<Socket> {
  let timer: NodeJS.Timeout;
  const ready = new Promise<Socket>((resolve, reject) => {
    timer = setTimeout(() => reject(Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' })), timeout);
    socket.on('error', reject);
    step.then(() => resolve(socket), reject);
  });
  return unlessAborted(ready, signal)
    .catch((error) => {
      socket.destroy();
      throw error;
    })
    .finally(() => clearTimeout(timer));
}

async function systemLookup(hostname: string): Promise<string[]> {
  const { lookup } = await import('node:dns/promises');
  // IPv4 goes first, since a broken IPv6 route is common and fails slowly.
  return (await lookup(hostname, { all: true })).sort((a, b) => a.family - b.family).map(({ address }) => address);
}

/** Opens sockets. It connects to the very address that it checked, so a name cannot change its answer in between. */
export class Dialer {
  /** The proxy that requests to a URL go through, if any. */
  readonly proxyFor: (url: URL) => URL | undefined;
  readonly #options: NetworkOptions;
  readonly #names = new LRUCache<string, { addresses: Promise<string[]>; expiresAt: number }>({ max: 1000 });
  readonly #sessions = new LRUCache<string, Buffer>({ max: 100 });

  constructor(options: NetworkOptions) {
    this.#options = options;
    this.proxyFor = proxyChooser(options);
  }

  async isPrivate(hostname: string): Promise<boolean> {
    return (await this.#resolve(hostname).catch(() => [])).some(isPrivateAddress);
  }

  /** A line that is ready for HTTP. For plain HTTP behind an HTTP proxy, it ends at the proxy. */
  async open(url: URL, options: DialOptions): Promise<Line> {
    const isSecure = url.protocol === 'https:';
    const line = await this.dial(url, { ...options, tunnel: isSecure || options.tunnel });
    return isSecure ? { ...line, socket: await this.#secure(line.socket, url, options) } : line;
  }

  /** A line without TLS. */
  async dial(url: URL, { allowPrivate, signal, tunnel }: DialOptions): Promise<Line> {
    const proxy = this.proxyFor(url);
    if (!proxy) return this.#direct(url, allowPrivate, signal);
    // The proxy makes its own look-up, so this check is the best that can be done from here.
    const isPrivate = await unlessAborted(this.isPrivate(url.hostname), signal);
    if (isPrivate && !allowPrivate) throw privateAddressError(url);
    try {
      let { socket } = await this.#direct(proxy, true, signal);
      if (proxy.protocol === 'https:') socket = await this.#secure(socket, proxy, { allowPrivate: true, signal });
      if (!tunnel && isHttp(proxy)) return { socket, isPrivate, endsAtProxy: proxy };
      await opened(socket, openTunnel(socket, proxy, url), CONNECT_TIMEOUT_MS, signal);
      return { socket, isPrivate };
    } catch (error) {
      throw signal?.aborted ? error : proxyError(proxy, messageOf(error));
    }
  }

  async #direct(url: URL, allowPrivate: boolean, signal?: AbortSignal): Promise<Line> {
    const all = await unlessAborted(this.#resolve(url.hostname), signal).catch((cause) => {
      if (signal?.aborted) throw cause;
      throw new LpError('dns', `The host ${url.hostname} was not found.`, {
        hint: 'Check its spelling and your network. Behind a proxy, set HTTPS_PROXY.',
        url: bareUrl(url),
        cause,
      });
    });
    const addresses = allowPrivate ? all : all.filter((address) => !isPrivateAddress(address));
    let failure: LpError | undefined;
    for (const host of addresses) {
      const timeout = host === addresses.at(-1) ? CONNECT_TIMEOUT_MS : ATTEMPT_TIMEOUT_MS;
      try {
        const socket = connect({ host, port: portOf(url) });
        await opened(socket, once(socket, 'connect'), timeout, signal);
        return { socket: socket.setNoDelay(true), isPrivate: isPrivateAddress(host) };
      } catch (error) {
        if (signal?.aborted) throw error;
        failure ??= networkError(error, url);
      }
    }
    throw failure ?? privateAddressError(url);
  }

  async #secure(socket: Socket, url: URL, { allowHttp2, signal }: DialOptions): Promise<Socket> {
    const tls = await import('node:tls');
    const secure = tls.connect({
      socket,
      host: unbracket(url.hostname),
      servername: isIpLiteral(url.hostname) ? undefined : url.hostname.replace(/\.$/, ''),
      ALPNProtocols: allowHttp2 && SPEAKS_HTTP2 ? ['h2', 'http/1.1'] : ['http/1.1'],
      session: this.#sessions.get(url.host),
      ...(this.#options.insecure && { rejectUnauthorized: false }),
    });
    // A resumed session skips the check of the name, so only a session that passed it is kept.
    secure.once('secureConnect', () => secure.on('session', (session) => this.#sessions.set(url.host, session)));
    return opened(secure, once(secure, 'secureConnect'), CONNECT_TIMEOUT_MS, signal).catch((error) => {
      throw error instanceof LpError || error.code === 'ETIMEDOUT' ? networkError(error, url) : tlsError(error, url);
    });
  }

  async #resolve(hostname: string): Promise<string[]> {
    const fixed = fixedAddresses(hostname);
    if (fixed) return fixed;
    const known = this.#names.get(hostname);
    if (known && known.expiresAt > Date.now()) return known.addresses;
    const entry = { addresses: this.#lookUp(hostname), expiresAt: Date.now() + DNS_TTL_MS };
    this.#names.set(hostname, entry);
    // Behind a proxy, names often cannot be resolved here at all, and each try can be slow.
    if (!this.#options.proxy) entry.addresses.catch(() => this.#names.delete(hostname));
    return entry.addresses;
  }

  async #lookUp(hostname: string): Promise<string[]> {
    const addresses = await (this.#options.resolveHost ?? systemLookup)(hostname);
    if (addresses.length === 0) throw new Error('The name has no address.');
    return addresses;
  }
}
