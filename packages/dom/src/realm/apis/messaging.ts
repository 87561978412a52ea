// Channels inside one document.
import { fire, inTask } from '../dom/events/dispatch.js';
import { EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { interfaces, lazy } from '../dom/idl.js';
import { STATE } from '../dom/slots.js';
import { settings } from '../settings.js';

const cloning = lazy(() => require('./structured-clone.js') as typeof import('./structured-clone.js'));

/** Schedulers post empty messages by the thousand, which need no copy. */
const copyOf = (data: unknown, transfer?: unknown[]) =>
  Object(data) === data ? cloning().structuredClone(data, { transfer }) : data;

export class MessagePort extends EventTarget {
  /** `waiting` holds the messages that came before `start`. */
  readonly [STATE]: { other?: MessagePort; waiting?: (() => void)[] } = { waiting: [] };

  postMessage(message: unknown, options?: unknown[] | { transfer?: unknown[] }) {
    const transfer = (Array.isArray(options) ? options : options?.transfer) ?? [];
    const init = { data: copyOf(message, transfer), ports: transfer.filter((item) => item instanceof MessagePort) };
    const { other } = this[STATE];
    if (!other) return;
    const deliver = () => inTask(() => fire(other, 'message', init, 'MessageEvent'));
    if (!other[STATE].waiting?.push(deliver)) deliver();
  }

  start() {
    for (const deliver of this[STATE].waiting ?? []) deliver();
    this[STATE].waiting = undefined;
  }

  close() {
    const { other } = this[STATE];
    this[STATE].other = undefined;
    if (other) other[STATE].other = undefined;
  }
}
defineHandlers(MessagePort.prototype, ['message', 'messageerror']);

const handler = Object.getOwnPropertyDescriptor(MessagePort.prototype, 'onmessage');
Object.defineProperty(MessagePort.prototype, 'onmessage', {
  set(this: MessagePort, callback: unknown) {
    handler?.set?.call(this, callback);
    this.start();
  },
});

export class MessageChannel {
  readonly port1 = new MessagePort();
  readonly port2 = new MessagePort();

  constructor() {
    this.port1[STATE].other = this.port2;
    this.port2[STATE].other = this.port1;
  }
}

const channels = new Set<BroadcastChannel>();

export class BroadcastChannel extends EventTarget {
  readonly name: string;

  constructor(name: string) {
    super();
    this.name = `${name}`;
    channels.add(this);
  }

  postMessage(message: unknown) {
    for (const channel of channels) {
      if (channel === this || channel.name !== this.name) continue;
      const init = { data: copyOf(message), origin: settings.origin };
      inTask(() => channels.has(channel) && fire(channel, 'message', init, 'MessageEvent'));
    }
  }

  close() {
    channels.delete(this);
  }
}
defineHandlers(BroadcastChannel.prototype, ['message', 'messageerror']);
interfaces({ MessagePort, MessageChannel, BroadcastChannel });
