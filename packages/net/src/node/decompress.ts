import { pipeline, Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { LpError, messageOf } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { bounded } from '../body.js';
import type { Body } from '../transport.js';

interface Codec {
  whole(bytes: Uint8Array, maxOutputLength: number): Uint8Array;
  stream(): Transform;
}

// Browsers show what they could decompress of a stream that lacks its end.
const ZLIB = { finishFlush: zlib.constants.Z_SYNC_FLUSH, chunkSize: 64 * 1024 };
const BROTLI = { finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH, chunkSize: 64 * 1024 };
const MAX_CODINGS = 5;

const GZIP: Codec = {
  whole: (bytes, maxOutputLength) => zlib.gunzipSync(bytes, { ...ZLIB, maxOutputLength }),
  stream: () => zlib.createGunzip(ZLIB),
};
const DEFLATE: Codec = {
  whole: (bytes, maxOutputLength) => zlib.inflateSync(bytes, { ...ZLIB, maxOutputLength }),
  stream: () => zlib.createInflate(ZLIB),
};
const RAW_DEFLATE: Codec = {
  whole: (bytes, maxOutputLength) => zlib.inflateRawSync(bytes, { ...ZLIB, maxOutputLength }),
  stream: () => zlib.createInflateRaw(ZLIB),
};
const BR: Codec = {
  whole: (bytes, maxOutputLength) => zlib.brotliDecompressSync(bytes, { ...BROTLI, maxOutputLength }),
  stream: () => zlib.createBrotliDecompress(BROTLI),
};

function codecFor(coding: string, start: Uint8Array): Codec {
  if (coding === 'br') return BR;
  if (coding !== 'deflate') return GZIP;
  // Some servers leave out the zlib header that `deflate` calls for.
  return ((start[0] ?? 0) & 0x0f) === 8 ? DEFLATE : RAW_DEFLATE;
}

async function* decodeStream(coding: string, source: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const rest = source[Symbol.asyncIterator]();
  const first = await rest.next();
  if (first.done) return;
  const input = async function* () {
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => rest };
  };
  yield* pipeline(Readable.from(input()), codecFor(coding, first.value).stream(), () => {});
}

/** Undoes Content-Encoding. As in Chromium, a body with a coding that is not known stays as it is. */
export function decompressed(body: Body, header: string, limits: Limits, url: string): Body {
  const codings = header
    .toLowerCase()
    .split(/\s*,\s*/)
    .reverse();
  const tooLarge = () => limitError('bodyBytes', limits, url);
  const undecodable = (why: string) =>
    new LpError('bad_response', `The ${header} body of ${url} cannot be decompressed: ${why}.`, {
      hint: 'Check the Content-Encoding that the server sends.',
      url,
    });
  const explain = (error: unknown) => {
    if (error instanceof LpError) return error;
    return error instanceof RangeError ? tooLarge() : undecodable(messageOf(error));
  };
  const check = () => {
    if (codings.includes('zstd')) throw undecodable('lp did not ask for zstd');
    if (codings.length > MAX_CODINGS) throw undecodable('it has too many codings');
  };
  if (!codings.every((coding) => /^(gzip|x-gzip|deflate|br|zstd)$/.test(coding))) return body;
  let whole: Promise<Uint8Array> | undefined;
  const readAll = async () => {
    let bytes = await body.bytes();
    if (bytes.length === 0) return bytes;
    check();
    for (const coding of codings) bytes = codecFor(coding, bytes).whole(bytes, limits.bodyBytes);
    return new Uint8Array(bytes);
  };
  return {
    bytes() {
      whole ??= readAll().catch((error) => Promise.reject(explain(error)));
      return whole;
    },
    async *chunks() {
      try {
        check();
        yield* codings.reduce(
          (source, coding) => bounded(decodeStream(coding, source), limits.bodyBytes, tooLarge),
          body.chunks(),
        );
      } catch (error) {
        throw explain(error);
      } finally {
        body.cancel();
      }
    },
    cancel: () => body.cancel(),
  };
}
