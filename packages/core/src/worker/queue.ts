import { LpError } from '@lp/base/errors';
import { Gate } from '@lp/base/gate';
import type { Row } from './schema.js';

export interface Batch {
  urls: readonly string[];
  /** For each page, from now, in milliseconds. A caller that leaves a row untaken for as long is dropped. */
  timeout: number;
  signal: AbortSignal;
  read(url: string, timeout: number, signal: AbortSignal): Promise<Row>;
}

function timedOut(url: string, ms: number): Row {
  const error = new LpError('timeout', `${url} was still in the queue after ${ms / 1000} s.`, {
    hint: 'Send fewer URLs at once, or raise the timeout or the concurrency.',
  });
  return { input: url, url, status: null, engine: 'static', escalations: [], warnings: [], ms, error: error.toJSON() };
}

const enters = async (gate: Gate, signal: AbortSignal): Promise<boolean> =>
  !signal.aborted &&
  gate.enter(signal).then(
    () => true,
    () => false,
  );

/** The pages that a server has accepted. Each keeps its place until its caller takes its row, which bounds memory. */
export class Queue {
  readonly #running: Gate;
  readonly #places: Gate;

  constructor(
    private readonly concurrency: number,
    private readonly capacity: number,
  ) {
    this.#running = new Gate(concurrency);
    this.#places = new Gate(capacity);
  }

  get active(): number {
    return this.#running.active;
  }

  get queued(): number {
    return this.#places.active - this.#running.active;
  }

  drained(): Promise<void> {
    return this.#places.drained();
  }

  /** The rows as they finish. Pages start only as fast as the stream is read. */
  accept({ urls, timeout, signal, read }: Batch): ReadableStream<Row> {
    if (urls.length > this.capacity)
      throw new LpError('input_too_large', `This server takes ${this.capacity} URLs at most.`, { hint: 'Send fewer.' });
    if (this.#places.active + urls.length > this.capacity)
      throw new LpError('busy', 'The queue is full.', { hint: 'Try again in a moment.' });

    const deadline = Date.now() + timeout;
    const unread = new Gate(this.concurrency);
    const stops = urls.map(() => new AbortController());
    let drop = (): void => {};
    const { readable, writable } = new TransformStream<Row, Row>({
      start(stream) {
        drop = () => {
          for (const stop of stops) stop.abort();
          stream.error(new LpError('aborted', 'The caller has gone.', { hint: 'Read the rows as they come.' }));
        };
      },
    });
    const writer = writable.getWriter();
    writer.closed.catch(drop);
    signal.addEventListener('abort', drop);
    if (signal.aborted) drop();

    const serve = async (url: string, stop: AbortController): Promise<void> => {
      const held: Gate[] = [];
      const late = setTimeout(() => stop.abort(), timeout);
      let stalled: ReturnType<typeof setTimeout> | undefined;
      try {
        for (const gate of [this.#places, unread, this.#running]) if (await enters(gate, stop.signal)) held.push(gate);
        clearTimeout(late);
        const isRunning = held.includes(this.#running);
        const row = isRunning
          ? await read(url, Math.max(1, deadline - Date.now()), stop.signal).finally(() => held.pop()?.leave())
          : timedOut(url, timeout);
        stalled = setTimeout(drop, timeout);
        await writer.write(row);
      } finally {
        clearTimeout(stalled);
        for (const gate of held) gate.leave();
      }
    };
    Promise.all(urls.map((url, index) => serve(url, stops[index] as AbortController)))
      .then(() => writer.close())
      .catch((error) => writer.abort(error));
    return readable;
  }
}
