// lp's record of the scripts and stylesheets that one page process holds, so that each is sent and compiled once.
const MAX_BYTES = 24 << 20;
/** What an entry costs beside its text. */
const OVERHEAD = 2048;

interface Held {
  key: number;
  bytes: Uint8Array;
  /** All that decides how the bytes are decoded. */
  charset: string;
}

export class SourceStore {
  readonly #held = new Map<string, Held>();
  readonly #drop: (key: number) => void;
  #bytes = 0;
  #lastKey = 0;

  constructor(drop: (key: number) => void) {
    this.#drop = drop;
  }

  /** The key under which the process holds just these bytes from this URL. */
  find(url: string, bytes: Uint8Array, charset: string): number | undefined {
    const held = this.#held.get(url);
    if (held?.charset !== charset || (held.bytes !== bytes && Buffer.compare(held.bytes, bytes) !== 0))
      return undefined;
    this.#held.delete(url);
    this.#held.set(url, held);
    return held.key;
  }

  add(url: string, bytes: Uint8Array, charset: string): number {
    this.#remove(url);
    for (const oldest of this.#held.keys()) {
      if (this.#bytes + bytes.length <= MAX_BYTES) break;
      this.#remove(oldest);
    }
    this.#held.set(url, { key: ++this.#lastKey, bytes, charset });
    this.#bytes += bytes.length + OVERHEAD;
    return this.#lastKey;
  }

  clear(): void {
    for (const url of this.#held.keys()) this.#remove(url);
  }

  #remove(url: string): void {
    const held = this.#held.get(url);
    if (!held) return;
    this.#held.delete(url);
    this.#bytes -= held.bytes.length + OVERHEAD;
    this.#drop(held.key);
  }
}
