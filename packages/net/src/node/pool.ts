import { Gate } from '@lp/base/gate';
import type { Hop } from '../transport.js';
import { isWrite } from '../types.js';
import type { Connection } from './connection.js';

/** Requests to one origin at a time that each need a connection. All tabs share these. */
const MAX_PER_ORIGIN = 64;
/** And those of one tab, as in Chromium. */
const MAX_PER_TAB = 6;
/** Servers end a session after some number of requests, such as nginx's 1,000, and undici then drops the open ones. */
const MAX_HTTP2_USES = 500;

/** The connections to one origin. */
export class Pool {
  /** The requests that are using it or waiting for it. */
  users = 0;
  readonly connections = new Set<Connection>();
  readonly #gate = new Gate(MAX_PER_ORIGIN);
  readonly #tabGates = new WeakMap<object, Gate>();
  readonly #idle = new Set<Connection>();
  /** The HTTP/2 connection that all reads go over. A write gets one to itself, which no other request can end. */
  #shared: Connection | undefined;

  /** The connection that a read can join without waiting. */
  sharedFor(hop: Hop): Connection | undefined {
    const shared = this.#shared;
    return shared && !isWrite(hop.method) && shared.uses < MAX_HTTP2_USES && fits(shared, hop) ? shared : undefined;
  }

  /** Waits until the request may have a connection of its own. Returns what ends its turn. */
  async turn({ tab, signal }: Hop): Promise<() => void> {
    const own = tab && (this.#tabGates.get(tab) ?? new Gate(MAX_PER_TAB));
    if (own) {
      this.#tabGates.set(tab, own);
      await own.enter(signal);
    }
    await this.#gate.enter(signal).catch((error) => {
      own?.leave();
      throw error;
    });
    return () => {
      this.#gate.leave();
      own?.leave();
    };
  }

  takeIdle(hop: Hop): Connection | undefined {
    const connection = [...this.#idle].findLast((idle) => fits(idle, hop));
    if (connection) this.#idle.delete(connection);
    return connection;
  }

  /** Lets later reads join the connection of this one, if they can. */
  share(connection: Connection, hop: Hop): boolean {
    if (!connection.isHttp2 || isWrite(hop.method)) return false;
    if (!this.sharedFor(hop)) this.#shared = connection;
    return true;
  }

  /** Takes a connection back when one of its requests has ended. */
  release(connection: Connection, isWhole: boolean): void {
    if (!connection.isIdle) return;
    if (connection === this.#shared) return;
    if (isWhole && connection.uses < (connection.isHttp2 ? MAX_HTTP2_USES : Infinity)) this.#idle.add(connection);
    else connection.destroy();
  }

  forget(connection: Connection): void {
    this.connections.delete(connection);
    this.#idle.delete(connection);
  }
}

const fits = (connection: Connection, hop: Hop): boolean =>
  connection.isOpen && (hop.allowPrivate || !connection.isPrivate);
