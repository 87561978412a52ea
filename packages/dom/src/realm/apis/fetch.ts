import type { NetRequest } from '@lp/net/types';
import type { ResponseHead } from '../../protocol.js';
import { toJson } from '../bridge.js';
import { deferred, interfaces } from '../dom/idl.js';
import { STATE } from '../dom/slots.js';
import { resolveUrl } from '../urls.js';
import { AbortSignal, onAbort } from './abort.js';
import { Body, type BodyState, consume, type Source, setBody, split } from './body.js';
import { streams } from './bytes.js';
import { Headers, type HeadersInit, received, sendable } from './headers.js';
import { methodOf, send } from './send.js';

type Options = Required<Pick<NetRequest, 'mode' | 'credentials' | 'redirect' | 'cache' | 'referrerPolicy'>> & {
  referrer: string;
  integrity: string;
  keepalive: boolean;
};
type RequestInit = Partial<Options> & {
  method?: string;
  headers?: HeadersInit;
  body?: unknown;
  signal?: AbortSignal | null;
};
type ResponseInit = { status?: number; statusText?: string; headers?: HeadersInit };

const DEFAULTS: Options = {
  mode: 'cors',
  credentials: 'same-origin',
  redirect: 'follow',
  cache: 'default',
  referrerPolicy: '',
  referrer: 'about:client',
  integrity: '',
  keepalive: false,
};

function absolute(url: unknown): string {
  const resolved = resolveUrl(`${url}`);
  if (resolved === undefined) throw new TypeError(`Failed to parse URL from ${url}`);
  return resolved;
}

export class Request extends Body<
  BodyState & { url: string; method: string; options: Options; signal?: AbortSignal | null }
> {
  constructor(input: Request | string | URL, given?: RequestInit | null) {
    super();
    const [base, init] = [input instanceof Request ? input[STATE] : undefined, given ?? {}];
    const options = { ...(base?.options ?? DEFAULTS) };
    for (const name of Object.keys(DEFAULTS) as (keyof Options)[])
      Object.assign(options, { [name]: init[name] ?? options[name] });
    const method = methodOf(init.method ?? base?.method ?? 'GET');
    const headers = new Headers(init.headers ?? base?.headers[STATE]);
    this[STATE] = {
      url: base?.url ?? absolute(input),
      method,
      options,
      headers,
      signal: init.signal === undefined ? base?.signal : init.signal,
    };
    if (init.body !== undefined && init.body !== null) setBody(this[STATE], init.body);
    else if (base?.source) this[STATE].source = consume(base);
    if (this[STATE].source && /^(GET|HEAD)$/.test(method))
      throw new TypeError('Request with GET/HEAD method cannot have body.');
  }

  get url() {
    return this[STATE].url;
  }
  get method() {
    return this[STATE].method;
  }
  get destination() {
    return '';
  }
  get signal() {
    this[STATE].signal ??= new AbortSignal();
    return this[STATE].signal;
  }
  clone() {
    const copy = new Request(this.url);
    copy[STATE] = {
      ...this[STATE],
      headers: new Headers(this.headers[STATE]),
      source: split(this[STATE]),
      stream: undefined,
    };
    return copy;
  }
}
for (const name of Object.keys(DEFAULTS) as (keyof Options)[])
  Object.defineProperty(Request.prototype, name, {
    configurable: true,
    get(this: Request) {
      return this[STATE].options[name];
    },
  });

type Head = Omit<ResponseHead, 'headers' | 'type'> & { type: string };

function responseOf(head: Partial<Head>, headers: Headers, source?: Source): Response {
  const response = new Response();
  response[STATE] = { head: { ...response[STATE].head, ...head }, headers, source };
  return response;
}

export class Response extends Body<BodyState & { head: Head }> {
  constructor(body: unknown = null, init?: ResponseInit | null) {
    super();
    const status = Number(init?.status ?? 200);
    if (!(status >= 200 && status <= 599))
      throw new RangeError(`The status provided (${status}) is outside the range [200, 599].`);
    this[STATE] = {
      head: { url: '', status, statusText: init?.statusText ?? '', type: 'default', redirected: false },
      headers: new Headers(init?.headers),
    };
    if (body !== null) setBody(this[STATE], body);
  }

  static error() {
    return responseOf({ status: 0, type: 'error' }, new Headers());
  }
  static redirect(url: string, status = 302) {
    return new Response(null, { status, headers: { location: absolute(url) } });
  }
  static json(value: unknown, init?: ResponseInit) {
    const headers = new Headers(init?.headers);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return new Response(toJson(value), { ...init, headers: headers[STATE] });
  }

  get url() {
    return this[STATE].head.url.split('#')[0];
  }
  get status() {
    return this[STATE].head.status;
  }
  get statusText() {
    return this[STATE].head.statusText;
  }
  get type() {
    return this[STATE].head.type;
  }
  get redirected() {
    return this[STATE].head.redirected;
  }
  get ok() {
    return this.status >= 200 && this.status < 300;
  }
  clone() {
    return responseOf(this[STATE].head, new Headers(this.headers[STATE]), split(this[STATE]));
  }
}
interfaces({ Body, Request, Response });

function start(
  { url, method, headers, options, signal }: Request[typeof STATE],
  body: Source['ready'],
): Promise<Response> {
  const answer = deferred<Response>();
  /** Says, whenever it is asked, how the body ended. */
  let ending: { error?: unknown } | undefined;
  let wake = () => {};
  const finish = (how: { error?: unknown }) => {
    ending ??= how;
    if ('error' in how) answer.reject(how.error);
    wake();
  };
  const whole = async <Value>(take: () => Value) => {
    while (!ending)
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    if ('error' in ending) throw ending.error;
    return take();
  };
  const stream = () =>
    new (streams().ReadableStream)<Uint8Array>({
      start(controller) {
        wake = () => {
          const bytes = open.takeBytes();
          if (bytes.length > 0) controller.enqueue(bytes);
          if (ending && 'error' in ending) controller.error(ending.error);
          else if (ending) controller.close();
          if (ending) wake = () => {};
        };
        wake();
      },
      cancel() {
        wake = () => {};
        open.abort();
      },
    }) as unknown as ReadableStream<Uint8Array>;

  const { mode, credentials, redirect, cache, referrerPolicy } = options;
  const init = {
    url,
    method,
    headers: sendable(headers),
    body,
    mode,
    credentials,
    redirect,
    cache,
    referrerPolicy: referrerPolicy || undefined,
  };
  const open = send(
    { ...init, kind: 'fetch' },
    {
      head(head) {
        const isEmpty = method === 'HEAD' || [0, 204, 205, 304].includes(head.status);
        const source = { bytes: () => whole(open.takeBytes), text: () => whole(open.takeText), stream };
        answer.resolve(responseOf(head, received(head.headers), isEmpty ? undefined : source));
      },
      data: () => wake(),
      end: () => finish({}),
      error: () => finish({ error: new TypeError('Failed to fetch') }),
    },
  );
  if (signal)
    onAbort(signal, () => {
      open.abort();
      ending = { error: signal.reason };
      finish(ending);
    });
  return answer.promise;
}

export async function fetch(input: Request | string | URL, init?: RequestInit): Promise<Response> {
  const { [STATE]: state } = new Request(input, init);
  const body = state.source && (state.source.ready ?? (await state.source.bytes()));
  state.signal?.throwIfAborted();
  return await start(state, body);
}
