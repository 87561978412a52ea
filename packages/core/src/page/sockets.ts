// A page's WebSockets outlive a move. The rebuilt page gets the same connection, hears again what it had heard, and
// sends nothing twice.
import type { LpError } from '@lp/base/errors';
import {
  type NetRequest,
  type NetSocket,
  SEND,
  type SocketData,
  type SocketEvent,
  type SocketRequest,
} from '@lp/net/types';
import { WriteLedger } from './writes.js';

/** A socket keeps its latest messages, up to this many characters or bytes. */
const KEPT_SIZE = 16 * 1024 * 1024;
const KEPT_COUNT = 10_000;

/** How far the page had got: the steps that it had begun, and the messages that it had sent on this socket. */
interface Progress {
  steps: number;
  sends: number;
}

const sizeOf = (event: SocketEvent): number => (event.type === 'message' ? event.data.length : 0);

/** A message in the form that writes are compared in. */
const asWrite = ({ url }: SocketRequest, data: SocketData): NetRequest => ({
  url: new URL('/', url).href,
  kind: 'websocket',
  method: SEND,
  body: typeof data === 'string' ? new TextEncoder().encode(data) : data,
});

/** What stands between a page on one engine and the connection. */
export interface SocketGate {
  /** Whether an event that came at this point may reach the page yet. */
  isDue(then: Progress, sends: number): boolean;
  /** Resolves to whether the message should go to the server. */
  admits(write: NetRequest): Promise<boolean>;
  /** A page that is being replaced leaves the connection to the next. */
  mayClose(): boolean;
  failed(error: LpError): void;
}

/** One connection, with what has passed over it. */
export class TapedSocket {
  readonly sent: NetRequest[] = [];
  readonly #heard: { event: SocketEvent; at: Progress }[] = [];
  #size = 0;
  /** The index of the first event that the current page has yet to get. */
  #next = 0;
  /** Gives the current page what is due. */
  deliver = (): void => {};

  constructor(
    readonly request: SocketRequest,
    private readonly live: Promise<NetSocket>,
    stepsSoFar: () => number,
  ) {
    live.then(
      (socket) => socket.listen((event) => this.#hear(event, { steps: stepsSoFar(), sends: this.sent.length })),
      () => {},
    );
  }

  #hear(event: SocketEvent, at: Progress): void {
    this.#heard.push({ event, at });
    this.#size += sizeOf(event);
    this.deliver();
    for (; this.#next > 0 && (this.#size > KEPT_SIZE || this.#heard.length > KEPT_COUNT); this.#next--)
      this.#size -= sizeOf((this.#heard.shift() as { event: SocketEvent }).event);
  }

  /** The socket as a page has it, from its first event. It takes the place of the one before. */
  async open(gate: SocketGate): Promise<NetSocket> {
    this.deliver = () => {};
    const live = await this.live;
    let sends = 0;
    let sending = Promise.resolve();
    const inOrder = (work: () => unknown): void => {
      sending = sending.then(async () => void (await work())).catch(gate.failed);
    };
    return {
      protocol: live.protocol,
      extensions: live.extensions,
      listen: (listener) => {
        this.#next = 0;
        this.deliver = () => {
          for (let due = this.#heard[this.#next]; due && gate.isDue(due.at, sends); due = this.#heard[this.#next]) {
            this.#next++;
            listener(due.event);
          }
        };
        this.deliver();
      },
      send: (data) =>
        inOrder(async () => {
          const write = asWrite(this.request, data);
          if (await gate.admits(write)) {
            live.send(data);
            this.sent.push(write);
          }
          sends++;
          this.deliver();
        }),
      close: (code, reason) => inOrder(() => gate.mayClose() && live.close(code, reason)),
    };
  }
}

/** Hands a journal's sockets to a rebuilt page. */
export class SocketReplay {
  readonly ledger: WriteLedger<{ request: NetRequest }>;
  readonly #all: readonly TapedSocket[];
  readonly #untaken: TapedSocket[];
  #steps = 0;
  #isPaced = true;

  constructor(
    sockets: readonly TapedSocket[],
    heldBack: NetRequest[],
    private readonly refused: (error: LpError) => void,
  ) {
    this.#all = [...sockets];
    this.#untaken = [...sockets];
    this.ledger = new WriteLedger(
      sockets.flatMap(({ sent }) => sent.map((request) => ({ request }))),
      heldBack,
    );
  }

  get isEmpty(): boolean {
    return this.#all.length === 0;
  }

  /** The journaled socket that this one stands for. Its query may differ, as that often holds a time or a nonce. */
  take(url: string): TapedSocket | undefined {
    const find = (shape: (url: string) => unknown) =>
      this.#untaken.findIndex(({ request }) => shape(request.url) === shape(url));
    const exact = find((same) => same);
    const index = exact < 0 ? find((address) => address.split('?')[0]) : exact;
    return index < 0 ? undefined : this.#untaken.splice(index, 1)[0];
  }

  readonly gate: SocketGate = {
    isDue: (then, sends) => !this.#isPaced || (then.steps <= this.#steps && then.sends <= sends),
    admits: async (write) => {
      if (this.ledger.match(write)) return false;
      await this.ledger.admit(write);
      return true;
    },
    mayClose: () => true,
    failed: (error) => this.refused(error),
  };

  stepBegins(): void {
    this.#steps++;
    for (const socket of this.#all) socket.deliver();
  }

  /** From here on events do not wait for their turn. */
  release(): void {
    this.#isPaced = false;
    for (const socket of this.#all) socket.deliver();
  }
}
