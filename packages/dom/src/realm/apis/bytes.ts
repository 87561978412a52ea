import { call, fromBinary, toBinary } from '../bridge.js';
import { lazy } from '../dom/idl.js';

export type Bytes = Uint8Array<ArrayBuffer>;

export const streams = lazy(() => require('./streams.js') as typeof import('./streams.js'));

export const encodeUtf8 = (text: string): Bytes => fromBinary(call('encodeUtf8', text));
export const decode = (bytes: Uint8Array, encoding = 'utf-8'): string =>
  call('decode', toBinary(bytes), encoding, false, false) ?? '';

/** The class of a platform or built-in object, also one from another frame. */
export const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

/** A copy of the bytes of a buffer or view. Undefined for anything else. */
export function copyBytes(source: unknown): Bytes | undefined {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  return kindOf(source) === 'ArrayBuffer' ? new Uint8Array(source as ArrayBuffer).slice() : undefined;
}

export function concat(parts: readonly Uint8Array[]): Bytes {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export const streamOf = (bytes: Uint8Array): ReadableStream<Uint8Array> =>
  new (streams().ReadableStream)<Uint8Array>({
    start(controller) {
      if (bytes.length > 0) controller.enqueue(bytes.slice());
      controller.close();
    },
  }) as unknown as ReadableStream<Uint8Array>;
