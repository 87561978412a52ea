import { unlessAborted } from './abort.js';
import { type Deferred, deferred } from './time.js';

/** Lets a number of jobs in at once. The others wait in order. */
export class Gate {
  active = 0;
  readonly #width: number;
  readonly #waiting = new Set<Deferred<void>>();
  #idle: Deferred<void> | undefined;

  constructor(width: number) {
    this.#width = width;
  }

  get queued(): number {
    return this.#waiting.size;
  }

  /** Unless it rejects, it must be followed by `leave`. */
  async enter(signal: AbortSignal | undefined): Promise<void> {
    if (this.active < this.#width) return void this.active++;
    const turn = deferred();
    this.#waiting.add(turn);
    // A job that was handed its turn just before it was aborted must go on, to hand the turn back.
    await unlessAborted(turn.promise, signal).catch((error) => {
      if (this.#waiting.delete(turn)) throw error;
    });
  }

  leave(): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next.resolve();
    } else if (--this.active === 0) this.#idle?.resolve();
  }

  /** For a gate that no more jobs will come to. */
  async drained(): Promise<void> {
    if (this.active === 0) return;
    this.#idle ??= deferred();
    await this.#idle.promise;
  }
}
