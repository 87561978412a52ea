// One end of the line between a worker and its owner. Every port that crosses it is relayed under a number.
import { MessageChannel, MessagePort } from '../apis/messaging.js';
import { deserialize, serialize } from '../apis/structured-clone.js';
import { parseJson, plainJson } from '../bridge.js';
import { asBrowser, fire } from '../dom/events/dispatch.js';
import { signal } from '../report.js';

export type Transfer = readonly unknown[] | { transfer?: readonly unknown[] };

/** `to` is a port's number, or 0 for the other end itself. */
type Packet =
  | { type: 'message' | 'connect'; to: number; data: string; ports: number[] }
  | { type: 'error'; init?: { message: string; filename: string } };

export class Link {
  readonly #send: (text: string) => void;
  readonly #target: object;
  readonly #ports = new Map<number, MessagePort>();
  #lastPort: number;

  /** The owner numbers its ports evenly and the worker oddly, so that no two clash. */
  constructor(side: 'owner' | 'worker', target: object, send: (text: string) => void) {
    this.#send = send;
    this.#target = target;
    this.#lastPort = side === 'owner' ? 0 : 1;
  }

  post(type: 'message' | 'connect', message: unknown, options?: Transfer, to = 0): void {
    const transfer = (options && 'length' in options ? options : options?.transfer) ?? [];
    const ports = transfer.filter((item) => item instanceof MessagePort);
    const data = copyOrMove(message, ports);
    const numbers = ports.map((port) => {
      this.#lastPort += 2;
      this.#relay(this.#lastPort, port);
      return this.#lastPort;
    });
    this.#send(plainJson({ type, to, data, ports: numbers } satisfies Packet));
  }

  /** Without `init`, the worker's script could not be loaded. */
  postError(init?: { message: string; filename: string }): void {
    this.#send(plainJson({ type: 'error', init } satisfies Packet));
  }

  /** Gives the message of an error that no listener cancelled. */
  hear(text: string): string | undefined {
    const packet: Packet = parseJson(text);
    if (packet.type === 'error') {
      const { init } = packet;
      const isOpen = asBrowser(() => fire(this.#target, 'error', { ...init, cancelable: true }, init && 'ErrorEvent'));
      return isOpen ? init?.message : undefined;
    }
    const ports = packet.ports.map((number) => {
      const { port1, port2 } = new MessageChannel();
      this.#relay(number, port1);
      return port2;
    });
    const data = deserialize(packet.data, ports);
    const source = packet.type === 'connect' ? ports[0] : null;
    if (packet.to !== 0) this.#ports.get(packet.to)?.postMessage(data, ports);
    else asBrowser(() => fire(this.#target, packet.type, { data, ports, source }, 'MessageEvent'));
    return undefined;
  }

  #relay(number: number, port: MessagePort): void {
    this.#ports.set(number, port);
    Object.assign(port, { onmessage: ({ data, ports }: MessageEvent) => this.post('message', data, ports, number) });
  }
}

/** Chromium can copy more than this engine, such as a compiled WebAssembly module or a stream. */
function copyOrMove(message: unknown, ports: MessagePort[]): string {
  try {
    return serialize(message, ports);
  } catch (error) {
    signal('certain', 'the page gave a worker a value that only a browser can copy');
    throw error;
  }
}
