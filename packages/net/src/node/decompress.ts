import { pipeline, Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { LpError, messageOf } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { bounded, concat } from '../body.js';
import type { Body } from '../transport.js';

interface Codec {
  whole(bytes: Uint8Array, maxOutputLength: number): Uint8Array;
  stream(): Transform;
}

// Browsers show what they could decompress of a stream that lacks its end.
const ZLIB = { finishFlush: zlib.constants.Z_SYNC_FLUSH, chunkSize: 64 * 1024 };
const BROTLI = { finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH, chunkSize: 64 * 1024 };
const MAX_CODINGS = 5;

const DEFLATE: Codec = {
  whole: (bytes, maxOutputLength) => zlib.inflateRawSync(bytes, { ...ZLIB, maxOutputLength }),
  stream: () => zlib.createInflateRaw(ZLIB),
};
const BR: Codec = {
  whole: (bytes, maxOutputLength) => zlib.brotliDecompressSync(bytes, { ...BROTLI, maxOutputLength }),
  stream: () => zlib.createBrotliDecompress(BROTLI),
};

/** The flags of RFC 1952 that each add a field to a gzip header. */
const GZIP_FLAGS = { checksum: 2, extra: 4, name: 8, comment: 16 };

/** Infinity while the header is not all there. */
function gzipHeaderLength(bytes: Uint8Array): number {
  const [first, second = 0x8b, , flags = 0] = bytes;
  if (first !== 0x1f || second !== 0x8b) throw new Error('it has no gzip header');
  let length = 10;
  if (flags & GZIP_FLAGS.extra) length += 2 + (bytes[10] ?? 0) + 256 * (bytes[11] ?? 0);
  for (const text of [GZIP_FLAGS.name, GZIP_FLAGS.comment])
    if (flags & text) length = bytes.indexOf(0, length) + 1 || Infinity;
  return flags & GZIP_FLAGS.checksum ? length + 2 : length;
}

/** Chromium skips the header and inflates the rest, so it never looks at the checksum, or at anything after that. */
function headerLength(coding: string, bytes: Uint8Array): number {
  if (coding === 'br') return 0;
  if (coding !== 'deflate') return gzipHeaderLength(bytes);
  // Some servers leave out the zlib header that `deflate` calls for.
  return ((bytes[0] ?? 0) & 0x0f) === 8 ? 2 : 0;
}

const codecFor = (coding: string): Codec => (coding === 'br' ? BR : DEFLATE);

async function* withoutHeader(coding: string, source: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let head: Uint8Array | undefined = new Uint8Array();
  for await (const chunk of source) {
    if (!head) {
      yield chunk;
      continue;
    }
    head = concat([head, chunk]);
    const length = headerLength(coding, head);
    if (length >= head.length) continue;
    yield head.subarray(length);
    head = undefined;
  }
}

const decodeStream = (coding: string, source: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> =>
  pipeline(Readable.from(withoutHeader(coding, source)), codecFor(coding).stream(), () => {});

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
    for (const coding of codings)
      bytes = codecFor(coding).whole(bytes.subarray(headerLength(coding, bytes)), limits.bodyBytes);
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
