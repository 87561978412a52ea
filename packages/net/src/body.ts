import type { Body } from './transport.js';

export function concat(chunks: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

export async function collect(source: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of source) chunks.push(chunk);
  return concat(chunks);
}

/** Passes chunks on until they add up to more than `limit` bytes. */
export async function* bounded(source: AsyncIterable<Uint8Array>, limit: number, tooLarge: () => Error) {
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > limit) throw tooLarge();
    yield chunk;
  }
}

export const bodyOf = (bytes: Uint8Array | Promise<Uint8Array>): Body => ({
  bytes: async () => bytes,
  async *chunks() {
    const whole = await bytes;
    if (whole.length > 0) yield whole;
  },
  cancel() {},
});

export const NO_BODY = bodyOf(new Uint8Array());

/** Bytes as a string of one character each, which is how HTTP headers and ASCII markup are read. */
export function latin1(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += 8192)
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 8192));
  return text;
}

export const fromLatin1 = (text: string): Uint8Array => Uint8Array.from(text, (char) => char.charCodeAt(0));
