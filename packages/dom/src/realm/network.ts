import type { RequestInit, ResponseHead } from '../protocol.js';
import type { RequestProgress } from '../services.js';
import { call, fromBinary, parseJson, plainJson, toBinary } from './bridge.js';
import { forget, remember } from './tasks.js';

/** `url` is absolute: http, https or data. A string body is sent as UTF-8. */
export interface PageRequest extends RequestInit {
  kind: 'fetch' | 'xhr' | 'eventsource' | 'beacon' | 'other';
  body?: Uint8Array | string;
}

/** Each runs in a task of its own. `end` or `error` is the last, and none runs after `abort`. */
export interface RequestListener {
  /** Has only the headers that the page may see. An opaque response has status 0, and no body follows. */
  head(head: ResponseHead): void;
  /** More of the body can be taken. */
  data?(): void;
  end(): void;
  error(message: string): void;
}

/** The body waits outside the page until it is taken. */
export interface ResponseBody {
  /** What has arrived since the last take. */
  takeBytes(): Uint8Array<ArrayBuffer>;
  /** The same as text, without a byte order mark. Much faster than decoding bytes; use it after `end`. */
  takeText(encoding?: string): string;
}

export interface OpenRequest extends ResponseBody {
  abort(): void;
}

const bodyOf = (id: number): ResponseBody => ({
  takeBytes: () => fromBinary(call('takeBytes', id)),
  takeText: (encoding = 'utf-8') => call('takeText', id, encoding),
});

export const binaryBody = (body: Uint8Array | string | undefined): string | undefined =>
  typeof body === 'string' ? call('encodeUtf8', body) : body && toBinary(body);

export function request({ body, ...init }: PageRequest, listener: RequestListener): OpenRequest {
  const id = remember((detail) => {
    const progress: RequestProgress = parseJson(detail);
    if (progress.type === 'head') return listener.head(progress.head);
    if (progress.type === 'data') return listener.data?.();
    forget(id);
    if (progress.type === 'end') listener.end();
    else listener.error(progress.message);
  });
  call('request', id, plainJson(init), binaryBody(body));
  return {
    ...bodyOf(id),
    abort() {
      forget(id);
      call('abort', id);
    },
  };
}

/** Blocks until the whole response is there. Undefined after a network error. */
export function requestSync({ body, ...init }: PageRequest): (ResponseHead & ResponseBody) | undefined {
  const id = remember(() => {});
  forget(id);
  const head = call('requestSync', id, plainJson(init), binaryBody(body));
  return head === undefined ? undefined : { ...(parseJson(head) as ResponseHead), ...bodyOf(id) };
}
