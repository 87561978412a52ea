// A message on the pipe: the lengths of its JSON and of its payload, then both.
const HEADER = 8;
const NO_PAYLOAD = 0xffff_ffff;

export type Payload = Uint8Array | string;

export function encodeMessage(message: object, payload?: Payload): Buffer {
  const json = JSON.stringify(message);
  const jsonLength = Buffer.byteLength(json);
  const payloadLength = payload === undefined ? 0 : Buffer.byteLength(payload);
  const frame = Buffer.allocUnsafe(HEADER + jsonLength + payloadLength);
  frame.writeUInt32LE(jsonLength, 0);
  frame.writeUInt32LE(payload === undefined ? NO_PAYLOAD : payloadLength, 4);
  frame.write(json, HEADER);
  if (typeof payload === 'string') frame.write(payload, HEADER + jsonLength);
  else if (payload) frame.set(payload, HEADER + jsonLength);
  return frame;
}

/** Cuts a stream of chunks into messages. It keeps the chunks, so they must not be reused. */
export class MessageReader<Message> {
  readonly #maxBytes: number;
  #chunks: Buffer[] = [];
  #length = 0;
  #needed = HEADER;

  constructor(maxBytes = Number.POSITIVE_INFINITY) {
    this.#maxBytes = maxBytes;
  }

  /** Throws on a message that is malformed or longer than `maxBytes`. */
  push(chunk: Buffer, onMessage: (message: Message, payload: Buffer | undefined) => void): void {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length < this.#needed) return;
    const bytes = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    let at = 0;
    for (;;) {
      this.#needed = HEADER;
      if (bytes.length - at < HEADER) break;
      const jsonEnd = at + HEADER + bytes.readUInt32LE(at);
      const payloadLength = bytes.readUInt32LE(at + 4);
      const end = jsonEnd + (payloadLength === NO_PAYLOAD ? 0 : payloadLength);
      this.#needed = end - at;
      if (this.#needed > this.#maxBytes) throw new RangeError(`A message of ${this.#needed} bytes is too long.`);
      if (end > bytes.length) break;
      const message = JSON.parse(bytes.toString('utf8', at + HEADER, jsonEnd));
      onMessage(message, payloadLength === NO_PAYLOAD ? undefined : bytes.subarray(jsonEnd, end));
      at = end;
    }
    this.#length = bytes.length - at;
    this.#chunks = this.#length ? [bytes.subarray(at)] : [];
  }
}
