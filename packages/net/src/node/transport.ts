import { throwIfAborted } from '@lp/base/abort';
import { Gate } from '@lp/base/gate';
import type { Limits } from '@lp/base/limits';
import type { Hop, Reply, Transport } from '../transport.js';
import { isWrite, type NetworkOptions } from '../types.js';
import { bareUrl } from '../url.js';
import { Connection, NotSentError } from './connection.js';
import { Dialer } from './dialer.js';
import { closedError, isHangUp, networkError } from './failures.js';
import { proxyError } from './proxy.js';

/** Requests to one origin at a time. All tabs share them, so there are more than a browser's six. */
const MAX_PER_ORIGIN = 64;

interface Pool {
  idle: Connection[];
  gate: Gate;
}

/** HTTP/1.1 with keep-alive. */
export class NodeTransport implements Transport {
  readonly encodings = 'gzip, deflate, br';
  readonly #dialer: Dialer;
  readonly #limits: Limits;
  readonly #pools = new Map<string, Pool>();
  readonly #connections = new Set<Connection>();
  readonly #dialling = new Set<AbortController>();
  #closed = false;

  constructor(options: NetworkOptions, limits: Limits) {
    this.#dialer = new Dialer(options);
    this.#limits = limits;
  }

  async send(hop: Hop): Promise<Reply> {
    const reply = await this.#send(hop, true);
    const proxy = reply.status === 407 && this.#dialer.proxyFor(hop.url);
    if (proxy) {
      reply.body.cancel();
      throw proxyError(proxy, 'it answered 407, and wants a user and password.');
    }
    const codings = reply.headers['content-encoding'];
    if (!codings) return reply;
    const { decompressed } = await import('./decompress.js');
    return { ...reply, body: decompressed(reply.body, codings, this.#limits, bareUrl(hop.url)) };
  }

  isPrivate(hostname: string): Promise<boolean> {
    return this.#dialer.isPrivate(hostname);
  }

  async readFile(url: URL): Promise<Reply> {
    return (await import('./file.js')).readFileUrl(url, this.#limits);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const dialling of this.#dialling) dialling.abort(closedError());
    for (const connection of this.#connections) connection.destroy(closedError());
  }

  async #send(hop: Hop, mayReuse: boolean): Promise<Reply> {
    const { origin } = hop.url;
    const pool = this.#pools.get(origin) ?? { idle: [], gate: new Gate(MAX_PER_ORIGIN) };
    this.#pools.set(origin, pool);
    await pool.gate.enter(hop.signal);

    const fits = (idle: Connection) => idle.isOpen && (hop.allowPrivate || !idle.isPrivate);
    const at = mayReuse ? pool.idle.findLastIndex(fits) : -1;
    const reused = at < 0 ? undefined : pool.idle.splice(at, 1)[0];
    const connection =
      reused ??
      (await this.#connect(hop, pool).catch((error) => {
        this.#release(origin, pool);
        throw networkError(error, hop.url);
      }));
    try {
      return await connection.send(hop, (reusable) => {
        if (reusable) pool.idle.push(connection);
        else connection.destroy();
        this.#release(origin, pool);
      });
    } catch (error) {
      throwIfAborted(hop.signal);
      // A server may close an idle socket just as it is used. A write may have arrived all the same, so it fails.
      const canRepeat = error instanceof NotSentError || (isHangUp(error) && !isWrite(hop.method));
      if (reused && canRepeat) return this.#send(hop, false);
      throw networkError(error, hop.url);
    }
  }

  #release(origin: string, pool: Pool): void {
    pool.gate.leave();
    if (pool.gate.active === 0) this.#prune(origin, pool);
  }

  #prune(origin: string, pool: Pool): void {
    pool.idle = pool.idle.filter((connection) => connection.isOpen);
    if (pool.gate.active === 0 && pool.idle.length === 0 && this.#pools.get(origin) === pool)
      this.#pools.delete(origin);
  }

  async #connect({ url, allowPrivate, signal }: Hop, pool: Pool): Promise<Connection> {
    if (this.#closed) throw closedError();
    throwIfAborted(signal);
    const dialling = new AbortController();
    const abort = () => dialling.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    this.#dialling.add(dialling);
    try {
      const line = await this.#dialer.open(url, allowPrivate, dialling.signal);
      const proxy = url.protocol === 'http:' ? this.#dialer.proxyFor(url) : undefined;
      const connection = new Connection(line, proxy, this.#limits);
      this.#connections.add(connection);
      connection.socket.once('close', () => {
        this.#connections.delete(connection);
        this.#prune(url.origin, pool);
      });
      return connection;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#dialling.delete(dialling);
    }
  }
}
