/// <reference path="./undici.d.ts" />
import type { Socket } from 'node:net';
import { LpError } from '@lp/base/errors';
import undici from 'undici/lib/web/websocket/websocket.js';
import type { Hop } from '../transport.js';
import type { NetSocket, SocketEvent } from '../types.js';
import { bareUrl } from '../url.js';
import { clientOn } from './client.js';

/** Shakes hands over a socket that is ready for HTTP/1.1. */
export function openWebSocket(socket: Socket, { url, headers, limits }: Hop, protocols: string[]): Promise<NetSocket> {
  const address = bareUrl(url).replace(/^http/, 'ws');
  const dispatcher = clientOn(socket, url.origin, { webSocket: { maxPayloadSize: limits.bodyBytes } });
  const peer = new undici.WebSocket(address, { protocols, headers, dispatcher });
  peer.binaryType = 'arraybuffer';
  // A message may come in the same packet as the handshake, before anyone can have been given the socket.
  const early: SocketEvent[] = [];
  let listener = (event: SocketEvent): void => void early.push(event);
  return new Promise((resolve, reject) => {
    peer.onmessage = ({ data }) =>
      listener({ type: 'message', data: typeof data === 'string' ? data : new Uint8Array(data) });
    peer.onclose = ({ code, reason, wasClean }) => {
      socket.destroy();
      reject(
        new LpError('connection', `The WebSocket to ${address} did not open.`, {
          hint: 'Check that the server takes one at that URL.',
          url: address,
        }),
      );
      listener({ type: 'close', code, reason, wasClean });
    };
    peer.onopen = () =>
      resolve({
        protocol: peer.protocol,
        extensions: peer.extensions,
        listen(given) {
          listener = given;
          early.splice(0).forEach(given);
        },
        send: (data) => peer.send(data),
        close: (code, reason) => peer.close(code, reason),
      });
  });
}
