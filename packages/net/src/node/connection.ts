import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { LpError } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { addHeader, MAX_HEADER_BYTES } from '../headers.js';
import type { Hop, Reply } from '../transport.js';
import type { HeaderMap } from '../types.js';
import { bareUrl } from '../url.js';
import type { Line } from './dialer.js';
import { networkError } from './failures.js';
import { Inbox } from './inbox.js';
import { proxyHeaders } from './proxy.js';

// An `import` would also start the WebSocket getters of newer versions, which load all of Node's fetch.
const http = process.getBuiltinModule('node:http');

/** An idle socket is closed before most servers would close it, since a write cannot be tried again. */
const IDLE_MS = 4000;
/** Their values are never lists, so a repeat must not be joined on. */
const SINGLE = new Set(['location', 'content-length']);

class ClosedSocketError extends Error {
  readonly code = 'ECONNRESET';
}

/** The socket had closed before a byte of the request was written, so even a write can go on another. */
export class NotSentError extends ClosedSocketError {}

const cancelled = () => new LpError('aborted', 'The response was dropped.', { hint: 'Request it again.' });

function readHeaders(raw: string[]): HeaderMap {
  const headers: HeaderMap = {};
  for (let at = 0; at < raw.length; at += 2) {
    const name = (raw[at] as string).trim().toLowerCase();
    if (!(SINGLE.has(name) && name in headers)) addHeader(headers, name, raw[at + 1] as string);
  }
  return headers;
}

/** One socket that carries one request at a time. It never reconnects, so what is known of its address stays true. */
export class Connection {
  readonly isPrivate: boolean;
  readonly socket: Socket;
  readonly #agent = new http.Agent({ keepAlive: true, maxSockets: 1, timeout: IDLE_MS });
  readonly #limits: Limits;
  readonly #proxy: URL | undefined;
  /** Whether the latest request was given the socket. */
  #hasSent = false;
  /** Ends the request that is open. */
  #end: ((error?: unknown) => void) | undefined;

  /** `proxy` is given when the line ends at a proxy and not at the origin. */
  constructor({ socket, isPrivate }: Line, proxy: URL | undefined, limits: Limits) {
    this.isPrivate = isPrivate;
    this.socket = socket;
    this.#limits = limits;
    this.#proxy = proxy;
    let used = false;
    Object.assign(this.#agent, {
      // Deno's client asks for a second socket by itself, to repeat any request whose kept-alive socket broke.
      createConnection: (_options: unknown, fail: (error: Error) => void) => {
        if (used || socket.destroyed) return fail(this.#hasSent ? new ClosedSocketError() : new NotSentError());
        used = true;
        return socket;
      },
    });
  }

  get isOpen(): boolean {
    return this.socket.writable;
  }

  destroy(reason?: Error): void {
    this.#end?.(reason);
    this.socket.destroy();
  }

  /** Rejects with Node's own error. `done` is called once, when the response has ended either way. */
  send(hop: Hop, done: (reusable: boolean) => void): Promise<Reply> {
    const { url, signal } = hop;
    return new Promise((resolve, reject) => {
      let response: IncomingMessage | undefined;
      let inbox: Inbox | undefined;
      const end = (error?: unknown) => {
        if (this.#end !== end) return;
        this.#end = undefined;
        signal?.removeEventListener('abort', onAbort);
        if (error) reject(error);
        inbox?.end(error ? networkError(error, url) : undefined);
        done(!error);
      };
      const onAbort = () => end(signal?.reason ?? cancelled());
      this.#end = end;
      this.#hasSent = false;
      if (signal?.aborted) return onAbort();
      signal?.addEventListener('abort', onAbort);
      try {
        this.#request(hop)
          .on('socket', () => {
            this.#hasSent = true;
          })
          .on('response', (incoming) => {
            response = incoming;
            const { statusCode: status = 0, statusMessage: statusText = '', rawHeaders } = incoming;
            const headers = readHeaders(rawHeaders);
            const announced = hop.method === 'HEAD' || status === 304 ? 0 : Number(headers['content-length']);
            inbox = this.#receive(url, incoming, announced, end);
            resolve({ status, statusText, headers, isPrivate: this.isPrivate, body: inbox });
          })
          // Bytes after the end of a response spoil the socket, but not that response.
          .on('error', (error) => response?.complete || end(error))
          .on('upgrade', () => end(new Error('it switched to another protocol')))
          .end(hop.body);
      } catch (error) {
        end(error);
      }
    });
  }

  #request({ url, method, headers, body }: Hop) {
    const proxy = this.#proxy;
    const query = url.search || (/^[^#]*\?/.test(url.href) ? '?' : '');
    return http.request({
      agent: this.#agent,
      method,
      path: (proxy ? url.origin : '') + url.pathname + query,
      headers: {
        host: url.host,
        ...headers,
        ...(proxy && proxyHeaders(proxy)),
        ...(body && { 'content-length': body.length }),
      },
      maxHeaderSize: MAX_HEADER_BYTES,
      // Browsers forgive malformed headers, and real servers send them.
      insecureHTTPParser: true,
    });
  }

  #receive(url: URL, response: IncomingMessage, announced: number, end: (error?: unknown) => void): Inbox {
    const limits = this.#limits;
    const limit = limits.transferBytes <= limits.bodyBytes ? 'transferBytes' : 'bodyBytes';
    const refuse = () => end(limitError(limit, limits, bareUrl(url)));
    const inbox = new Inbox(
      () => response.resume(),
      () => end(cancelled()),
    );
    if (announced > limits[limit]) queueMicrotask(refuse);
    let received = 0;
    response
      .on('end', end)
      .on('error', end)
      .on('data', (chunk: Buffer) => {
        received += chunk.length;
        if (received > limits[limit]) refuse();
        else if (!inbox.push(chunk)) response.pause();
      });
    return inbox;
  }
}
