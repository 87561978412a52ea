/// <reference path="./undici.d.ts" />
import type { Socket } from 'node:net';
import Client from 'undici/lib/dispatcher/client.js';
import { MAX_HEADER_BYTES } from '../headers.js';
import { SocketClosedError } from './failures.js';

/** An idle socket is closed before most servers would close it, since a write cannot be tried again. */
export const IDLE_MS = 4000;

/**
 * An undici client that speaks over this socket and no other. Left to reconnect, it would send the open requests of a
 * broken HTTP/2 session again, writes included, and to an address that no guard has seen.
 */
export function clientOn(socket: Socket, origin: string, options: Client.Options = {}): Client {
  let isUsed = false;
  return new Client(origin, {
    ...options,
    connect(_options, done) {
      const isFresh = !isUsed && !socket.destroyed;
      isUsed = true;
      // undici expects its answer later.
      queueMicrotask(() => (isFresh ? done(null, socket) : done(new SocketClosedError(), null)));
    },
    maxHeaderSize: MAX_HEADER_BYTES,
    keepAliveTimeout: IDLE_MS,
    keepAliveMaxTimeout: IDLE_MS,
    // Each request's signal bounds it.
    headersTimeout: 0,
    bodyTimeout: 0,
    pingInterval: 0,
  });
}
