import type { Socket } from 'node:net';
import { throwIfAborted } from '@lp/base/abort';
import type { Limits } from '@lp/base/limits';
import type { Hop, Reply, Transport } from '../transport.js';
import { isWrite, type NetSocket, type NetworkOptions } from '../types.js';
import { bareUrl } from '../url.js';
import { Connection } from './connection.js';
import { Dialer, type DialOptions, type Line } from './dialer.js';
import { closedError, isHangUp, NotSentError, networkError } from './failures.js';
import { Pool } from './pool.js';
import { proxyError } from './proxy.js';

/** How a request gets its connection. Each is tried after the one before it, where that is safe and may help. */
type Attempt = 'any' | 'fresh' | 'http/1.1';

/** HTTP/1.1 and HTTP/2, on undici. */
export class NodeTransport implements Transport {
  readonly encodings = 'gzip, deflate, br';
  readonly #dialer: Dialer;
  readonly #limits: Limits;
  readonly #pools = new Map<string, Pool>();
  readonly #dialling = new Set<AbortController>();
  readonly #webSockets = new Set<Socket>();
  #closed = false;

  constructor(options: NetworkOptions, limits: Limits) {
    this.#dialer = new Dialer(options);
    this.#limits = limits;
  }

  async send(hop: Hop): Promise<Reply> {
    const { origin } = hop.url;
    const pool = this.#pools.get(origin) ?? new Pool();
    this.#pools.set(origin, pool);
    pool.users++;
    const reply = await this.#send(hop, pool, 'any').finally(() => {
      pool.users--;
      this.#prune(origin, pool);
    });
    const proxy = reply.status === 407 && this.#dialer.proxyFor(hop.url);
    if (proxy) {
      reply.body.cancel();
      throw proxyError(proxy, 'it answered 407, and wants a user and password.');
    }
    const codings = reply.headers['content-encoding'];
    if (!codings) return reply;
    const { decompressed } = await import('./decompress.js');
    return { ...reply, body: decompressed(reply.body, codings, hop.limits, bareUrl(hop.url)) };
  }

  async openSocket(hop: Hop, protocols: string[]): Promise<NetSocket> {
    const { url, allowPrivate, signal } = hop;
    const { openWebSocket } = await import('./websocket.js');
    const { socket } = await this.#dial(url, { allowPrivate, tunnel: true, signal }).catch((error) => {
      throw networkError(error, url);
    });
    const end = () => socket.destroy();
    this.#webSockets.add(socket);
    signal?.addEventListener('abort', end);
    socket.once('close', () => {
      this.#webSockets.delete(socket);
      signal?.removeEventListener('abort', end);
    });
    return openWebSocket(socket, hop, protocols);
  }

  hash(algorithm: string, bytes: Uint8Array): string {
    return process.getBuiltinModule('node:crypto').createHash(algorithm).update(bytes).digest('hex');
  }

  isPrivate(hostname: string): Promise<boolean> {
    return this.#dialer.isPrivate(hostname);
  }

  async readFile(url: URL): Promise<Reply> {
    return (await import('./file.js')).readFileUrl(url, this.#limits);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const socket of this.#webSockets) socket.destroy();
    for (const dialling of this.#dialling) dialling.abort(closedError());
    for (const { connections } of this.#pools.values())
      for (const connection of connections) connection.destroy(closedError());
  }

  async #send(hop: Hop, pool: Pool, attempt: Attempt): Promise<Reply> {
    const mayReuse = attempt === 'any';
    let connection = mayReuse ? pool.sharedFor(hop) : undefined;
    let endTurn: (() => void) | undefined;
    if (!connection) {
      endTurn = await pool.turn(hop);
      try {
        connection =
          (mayReuse && (pool.sharedFor(hop) ?? pool.takeIdle(hop))) || (await this.#connect(hop, pool, attempt));
      } catch (error) {
        endTurn();
        throw networkError(error, hop.url);
      }
      if (pool.share(connection, hop)) endTurn = void endTurn();
    }

    const used = connection;
    const isReused = used.uses > 0;
    try {
      return await used.send(hop, (isWhole) => {
        pool.release(used, isWhole);
        endTurn?.();
      });
    } catch (error) {
      throwIfAborted(hop.signal);
      // A server may close a socket just as it is used. A write may have arrived all the same, so it fails.
      const canRepeat = error instanceof NotSentError || (isHangUp(error) && !isWrite(hop.method));
      if (canRepeat && isReused) return this.#send(hop, pool, 'fresh');
      if (canRepeat && used.isHttp2) return this.#send(hop, pool, 'http/1.1');
      throw networkError(error, hop.url);
    }
  }

  #prune(origin: string, pool: Pool): void {
    if (pool.users === 0 && pool.connections.size === 0 && this.#pools.get(origin) === pool) this.#pools.delete(origin);
  }

  async #connect({ url, allowPrivate, signal }: Hop, pool: Pool, attempt: Attempt): Promise<Connection> {
    const line = await this.#dial(url, { allowPrivate, allowHttp2: attempt !== 'http/1.1', signal });
    const connection = new Connection(line, url.origin);
    pool.connections.add(connection);
    connection.socket.once('close', () => {
      pool.forget(connection);
      this.#prune(url.origin, pool);
    });
    return connection;
  }

  /** Closing the transport ends it. */
  async #dial(url: URL, { signal, ...options }: DialOptions): Promise<Line> {
    if (this.#closed) throw closedError();
    throwIfAborted(signal);
    const dialling = new AbortController();
    const abort = () => dialling.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    this.#dialling.add(dialling);
    try {
      return await this.#dialer.open(url, { ...options, signal: dialling.signal });
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#dialling.delete(dialling);
    }
  }
}
