import { concat } from '../body.js';
import type { Body } from '../transport.js';

/** How much of a body is taken in ahead of its reader. */
const HIGH_WATER_BYTES = 1024 * 1024;

/** The body of a response as it arrives. It costs less than a stream, which matters for many small responses. */
export class Inbox implements Body {
  #chunks: Uint8Array[] = [];
  #waiting = 0;
  #wantsAll = false;
  #ended = false;
  #error: Error | undefined;
  #wake: (() => void) | undefined;
  #whole: Promise<Uint8Array> | undefined;
  readonly #resume: () => void;
  readonly #stop: () => void;

  constructor(resume: () => void, stop: () => void) {
    this.#resume = resume;
    this.#stop = stop;
  }

  /** False asks the sender to pause until `resume`. */
  push(chunk: Uint8Array): boolean {
    this.#chunks.push(chunk);
    this.#waiting += chunk.length;
    if (!this.#wantsAll) this.#wake?.();
    return !this.#isFull();
  }

  end(error?: Error): void {
    this.#ended = true;
    this.#error = error;
    this.#wake?.();
  }

  bytes(): Promise<Uint8Array> {
    this.#whole ??= this.#readAll();
    return this.#whole;
  }

  async *chunks(): AsyncIterable<Uint8Array> {
    try {
      for (;;) {
        if (this.#chunks.length > 0) yield this.#take();
        else if (this.#error) throw this.#error;
        else if (this.#ended) return;
        else await this.#news();
      }
    } finally {
      this.cancel();
    }
  }

  cancel(): void {
    this.#chunks = [];
    if (!this.#ended) this.#stop();
  }

  async #readAll(): Promise<Uint8Array> {
    const paused = this.#isFull();
    this.#wantsAll = true;
    if (paused && !this.#ended) this.#resume();
    while (!this.#ended) await this.#news();
    if (this.#error) throw this.#error;
    return this.#take();
  }

  #isFull(): boolean {
    return !this.#wantsAll && this.#waiting >= HIGH_WATER_BYTES;
  }

  /** A copy, since a chunk from the socket shares its memory with other data. */
  #take(): Uint8Array {
    const paused = this.#isFull();
    const bytes = concat(this.#chunks);
    this.#chunks = [];
    this.#waiting = 0;
    if (paused && !this.#ended) this.#resume();
    return bytes;
  }

  #news(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }
}
