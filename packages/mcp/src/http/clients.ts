import { randomUUID } from 'node:crypto';
import { Refusal } from '@lp/core/server';
import type { ServerOptions } from '../options.js';
import { Session } from '../session.js';

export interface Client {
  readonly id: string;
  readonly session: Session;
  /** Aborts when the client has ended. */
  readonly ended: AbortController;
  /** How many of its requests are open. */
  busy: number;
  /** No one has come back to it yet, so it may have served a single read, and gives way when the server is full. */
  isSpare: boolean;
  expiry?: NodeJS.Timeout;
}

export type ClientsOptions = ServerOptions & { maxClients: number; idleTimeout: number };

/** The HTTP clients, each with a browser of its own. */
export class Clients {
  readonly #all = new Map<string, Client>();
  readonly #closing = new Set<Promise<void>>();

  constructor(readonly options: ClientsOptions) {}

  open({ isSpare = false } = {}): Client {
    const { maxClients } = this.options;
    if (this.#all.size >= maxClients) {
      const spare = [...this.#all.values()].find((client) => client.isSpare && !client.busy);
      if (!spare)
        throw new Refusal(
          503,
          `The server has its most clients, ${maxClients}.`,
          'End a session, or raise --max-clients.',
          { 'retry-after': '5' },
        );
      void this.end(spare);
    }
    const client = {
      id: randomUUID(),
      session: new Session(this.options),
      ended: new AbortController(),
      busy: 0,
      isSpare,
    };
    this.#all.set(client.id, client);
    return client;
  }

  get(id: string): Client | undefined {
    return this.#all.get(id);
  }

  /** Keeps a client from expiring while work is done for it. */
  async hold<T>(client: Client, work: Promise<T>): Promise<T> {
    clearTimeout(client.expiry);
    client.busy++;
    try {
      return await work;
    } finally {
      if (--client.busy === 0 && this.#all.has(client.id))
        client.expiry = setTimeout(() => this.end(client), this.options.idleTimeout).unref();
    }
  }

  async end(client: Client): Promise<void> {
    if (!this.#all.delete(client.id)) return;
    clearTimeout(client.expiry);
    client.ended.abort();
    const closing = client.session.close();
    this.#closing.add(closing);
    await closing;
    this.#closing.delete(closing);
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.#closing, ...[...this.#all.values()].map((client) => this.end(client))]);
  }
}
