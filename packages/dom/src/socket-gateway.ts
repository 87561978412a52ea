// A page's WebSockets, between its process and its host.
import { fromLatin1, latin1 } from '@lp/net/body';
import type { NetSocket } from '@lp/net/types';
import type { SocketOrder, ToPage } from './protocol.js';

export class SocketGateway {
  readonly #open = new Map<number, NetSocket>();

  constructor(private readonly send: (message: ToPage) => void) {}

  add(id: number, socket: NetSocket): void {
    this.#open.set(id, socket);
    this.send({ type: 'opened', id, protocol: socket.protocol, extensions: socket.extensions });
    socket.listen((event) => {
      if (!this.#open.has(id)) return;
      if (event.type === 'close') {
        this.#open.delete(id);
        return this.send({ ...event, type: 'closed', id });
      }
      const { data } = event;
      const isBinary = typeof data !== 'string';
      this.send({ type: 'message', id, data: isBinary ? latin1(data) : data, isBinary });
    });
  }

  order(id: number, order: SocketOrder): void {
    const socket = this.#open.get(id);
    if (order.type === 'close') socket?.close(order.code, order.reason);
    else socket?.send(order.isBinary ? fromLatin1(String(order.data)) : String(order.data));
  }

  /** The document that had it has gone. */
  drop(id: number): void {
    this.#open.get(id)?.close();
    this.#open.delete(id);
  }
}
