import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { LpError } from '@lp/base/errors';
import { limitError } from '@lp/base/limits';
import type { Client, Dispatcher } from 'undici';
import { addHeader } from '../headers.js';
import { type Hop, MalformedReplyError, type Reply } from '../transport.js';
import type { HeaderMap } from '../types.js';
import { bareUrl } from '../url.js';
import { clientOn, IDLE_MS } from './client.js';
import type { Line } from './dialer.js';
import { NotSentError, networkError, SocketClosedError } from './failures.js';
import { Inbox } from './inbox.js';
import { proxyHeaders } from './proxy.js';

/** Their values are never lists, so a repeat must not be joined on. */
const SINGLE = new Set(['location', 'content-length']);

const cancelled = () => new LpError('aborted', 'The response was dropped.', { hint: 'Request it again.' });

/** One socket, with what is known of its address. It carries one request at a time, or over HTTP/2 many. */
export class Connection {
  readonly isPrivate: boolean;
  readonly isHttp2: boolean;
  readonly socket: Socket;
  /** How many requests it has been given. */
  uses = 0;
  readonly #client: Client;
  readonly #proxy: URL | undefined;
  readonly #idleTimer: NodeJS.Timeout | undefined;
  /** What ends each open request. */
  readonly #open = new Set<(error?: unknown) => void>();

  constructor({ socket, isPrivate, endsAtProxy }: Line, origin: string) {
    this.isPrivate = isPrivate;
    this.isHttp2 = (socket as TLSSocket).alpnProtocol === 'h2';
    this.socket = socket;
    this.#client = clientOn(socket, origin);
    this.#proxy = endsAtProxy;
    if (!this.isHttp2) return;
    this.#client.pipelining = Number.POSITIVE_INFINITY;
    // undici closes only an idle HTTP/1.1 socket.
    this.#idleTimer = setTimeout(() => this.isIdle && this.destroy(), IDLE_MS).unref();
    // And it throws, where nothing can catch it, when the socket of a session closes without an error.
    socket.prependOnceListener('close', () => socket.emit('error', new SocketClosedError('it closed')));
  }

  get isOpen(): boolean {
    return this.socket.writable;
  }

  get isIdle(): boolean {
    return this.#open.size === 0;
  }

  destroy(reason?: Error): void {
    for (const end of this.#open) end(reason);
    this.socket.destroy();
  }

  /** Rejects with undici's own error. `done` is called once, when the response has ended either way. */
  send(hop: Hop, done: (isWhole: boolean) => void): Promise<Reply> {
    const { url, method, body, signal, limits } = hop;
    const limit = limits.transferBytes <= limits.bodyBytes ? 'transferBytes' : 'bodyBytes';
    this.uses++;
    return new Promise((resolve, reject) => {
      let controller: Dispatcher.DispatchController | undefined;
      let inbox: Inbox | undefined;
      let announced = 0;
      let received = 0;
      const end = (error?: unknown) => {
        if (!this.#open.delete(end)) return;
        signal?.removeEventListener('abort', onAbort);
        if (error) {
          reject(error);
          controller?.abort(cancelled());
        }
        inbox?.end(error ? networkError(error, url) : undefined);
        this.#idleTimer?.refresh();
        done(!error);
      };
      const onAbort = () => end(signal?.reason ?? cancelled());
      const checkSize = (bytes: number) => bytes > limits[limit] && end(limitError(limit, limits, bareUrl(url)));
      this.#open.add(end);
      if (signal?.aborted) return onAbort();
      signal?.addEventListener('abort', onAbort);

      const proxy = this.#proxy;
      const query = url.search || (/^[^#]*\?/.test(url.href) ? '?' : '');
      const path = (proxy ? url.origin : '') + url.pathname + query;
      const headers = proxy ? { ...hop.headers, ...proxyHeaders(proxy) } : hop.headers;
      this.#client.dispatch(
        { method, path, headers, body },
        {
          onRequestStart: (started) => {
            controller = started;
            if (!this.#open.has(end)) started.abort(cancelled());
          },
          onResponseStart: (started, status, _parsed, statusText = '') => {
            if (status < 200) return;
            const headers = this.#readHeaders(started.rawHeaders as Buffer[]);
            inbox = new Inbox(
              () => started.resume(),
              () => end(cancelled()),
            );
            resolve({ status, statusText, headers, isPrivate: this.isPrivate, body: inbox });
            if (method !== 'HEAD' && status !== 204 && status !== 304) announced = Number(headers['content-length']);
            checkSize(announced);
          },
          onResponseData: (started, chunk) => {
            received += chunk.length;
            checkSize(received);
            if (!inbox?.push(chunk)) started.pause();
          },
          // A stream that the server has cancelled ends like any other.
          onResponseEnd: () => end(received < announced ? new SocketClosedError('it ended early') : undefined),
          onResponseError: (_controller, error) => {
            if (!controller && !this.isOpen) end(new NotSentError());
            // Once it has seen Content-Length, undici blames the body for any mistake in the headers.
            else if (!inbox && error.name === 'ResponseContentLengthMismatchError')
              end(new MalformedReplyError(url, 'a header is malformed'));
            else end(error);
          },
        },
      );
    });
  }

  #readHeaders(raw: Buffer[]): HeaderMap {
    // Over HTTP/2, undici has encoded each byte of a value as UTF-8.
    const encoding = this.isHttp2 ? 'utf8' : 'latin1';
    const headers: HeaderMap = {};
    for (let at = 0; at < raw.length; at += 2) {
      const name = String(raw[at]).toLowerCase();
      if (!(SINGLE.has(name) && name in headers)) addHeader(headers, name, (raw[at + 1] as Buffer).toString(encoding));
    }
    return headers;
  }
}
