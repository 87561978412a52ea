import { deferred } from '@lp/base/time';
import { concat } from '@lp/net/body';
import type { NetResponse } from '@lp/net/types';

/** The same response with other body methods. Its fields are copied one by one, as some may be getters. */
function withBody(response: NetResponse, body: Pick<NetResponse, 'bytes' | 'chunks' | 'cancel'>): NetResponse {
  return Object.assign(Object.create(null), {
    url: response.url,
    method: response.method,
    status: response.status,
    statusText: response.statusText,
    headers: response.headers,
    exposedHeaders: response.exposedHeaders,
    type: response.type,
    redirected: response.redirected,
    isPrivate: response.isPrivate,
    fromCache: response.fromCache,
    ...body,
  });
}

/** A response whose body has arrived, and can be read any number of times. */
export function stored(response: NetResponse, body: Uint8Array): NetResponse {
  return withBody(response, {
    bytes: async () => body,
    async *chunks() {
      yield body;
    },
    cancel() {},
  });
}

/** Tells `ended` once the reader has the whole body, has failed, or has given up. */
export function watched(response: NetResponse, ended: (body?: Uint8Array, error?: unknown) => void): NetResponse {
  return withBody(response, {
    async bytes() {
      try {
        const body = await response.bytes();
        ended(body);
        return body;
      } catch (error) {
        ended(undefined, error);
        throw error;
      }
    },
    async *chunks() {
      const seen: Uint8Array[] = [];
      try {
        for await (const chunk of response.chunks()) {
          seen.push(chunk);
          yield chunk;
        }
        ended(concat(seen));
      } catch (error) {
        ended(undefined, error);
        throw error;
      }
    },
    cancel() {
      response.cancel();
      ended();
    },
  });
}

/** Reads a response to its end whoever listens. Any number of readers can follow it while it arrives. */
export function taped(response: NetResponse): NetResponse {
  const seen: Uint8Array[] = [];
  let more = deferred();
  let ended = false;
  const whole = (async () => {
    try {
      for await (const chunk of response.chunks()) {
        seen.push(chunk);
        more.resolve();
        more = deferred();
      }
      return concat(seen);
    } finally {
      ended = true;
      more.resolve();
    }
  })();
  whole.catch(() => {});
  return withBody(response, {
    bytes: () => whole,
    async *chunks() {
      for (let next = 0; next < seen.length || !ended; ) {
        if (next < seen.length) yield seen[next++] as Uint8Array;
        else await more.promise;
      }
      await whole;
    },
    cancel() {},
  });
}
