import type { ResponseHead } from '../../protocol.js';
import { parseJson } from '../bridge.js';
import { asBrowser, fire } from '../dom/events/dispatch.js';
import { EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { constants, domError, interfaces, lazy } from '../dom/idl.js';
import { LISTENERS, STATE } from '../dom/slots.js';
import { type OpenRequest, type PageRequest, requestSync } from '../network.js';
import { schedule, unschedule } from '../tasks.js';
import { resolveUrl } from '../urls.js';
import { extractBody } from './body.js';
import { type Bytes, concat, decode } from './bytes.js';
import { Headers, received, sendable, sortedPairs } from './headers.js';
import { methodOf, send } from './send.js';

const markup = lazy(() => require('../markup/index.js') as typeof import('../markup/index.js'));
const blobs = lazy(() => require('./blob.js') as typeof import('./blob.js'));

const [UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE] = [0, 1, 2, 3, 4];

/** One use of an XMLHttpRequest, from `open` on. */
interface Exchange {
  readyState: number;
  method: string;
  url: string;
  isAsync: boolean;
  headers: Headers;
  isSent?: boolean;
  open?: Omit<OpenRequest, 'abort'> & Partial<OpenRequest>;
  timer?: number;
  head?: ResponseHead;
  /** The bytes taken so far. A text body that is first read at its end never becomes bytes. */
  parts: Bytes[];
  text?: string;
  response?: unknown;
}

const fresh = (method = 'GET', url = '', isAsync = true, readyState = UNSENT): Exchange => ({
  readyState,
  method,
  url,
  isAsync,
  headers: new Headers(),
  parts: [],
});

export class XMLHttpRequestEventTarget extends EventTarget {}
defineHandlers(XMLHttpRequestEventTarget.prototype, [
  'loadstart',
  'progress',
  'abort',
  'error',
  'load',
  'timeout',
  'loadend',
]);

export class XMLHttpRequestUpload extends XMLHttpRequestEventTarget {}

function progress(target: EventTarget, types: string[], loaded = 0, total = 0): void {
  for (const type of types)
    if (target[LISTENERS]?.has(type))
      fire(target, type, { lengthComputable: total > 0, loaded, total }, 'ProgressEvent');
}

/** False when a listener has aborted or reopened the request. */
function advance(xhr: XMLHttpRequest, exchange: Exchange, readyState: number): boolean {
  exchange.readyState = readyState;
  fire(xhr, 'readystatechange');
  return xhr[STATE].exchange === exchange && exchange.readyState === readyState;
}

function stop({ open, timer }: Exchange): void {
  open?.abort?.();
  if (timer) unschedule(timer);
}

function fail(xhr: XMLHttpRequest, type: string): void {
  stop(xhr[STATE].exchange);
  xhr[STATE].exchange = fresh();
  advance(xhr, xhr[STATE].exchange, DONE);
  progress(xhr, [type, 'loadend']);
}

function finish(xhr: XMLHttpRequest, exchange: Exchange): void {
  if (exchange.timer) unschedule(exchange.timer);
  const size = Number(exchange.head?.headers['content-length'] ?? 0);
  advance(xhr, exchange, DONE);
  progress(xhr, ['load', 'loadend'], size, size);
}

const typeOf = ({ [STATE]: { mimeType, exchange } }: XMLHttpRequest) =>
  mimeType ?? exchange.head?.headers['content-type'] ?? '';

function bytesOf(exchange: Exchange): Bytes {
  exchange.parts = [concat([...exchange.parts, exchange.open?.takeBytes() ?? new Uint8Array()])];
  return exchange.parts[0] as Bytes;
}

function textOf(xhr: XMLHttpRequest): string {
  const { exchange } = xhr[STATE];
  if (exchange.readyState < LOADING) return '';
  const encoding = xhr.responseType === 'json' ? undefined : /charset="?([^\s";]+)/i.exec(typeOf(xhr))?.[1];
  if (exchange.readyState === LOADING) return decode(bytesOf(exchange), encoding).replace(/\ufffd$/, '');
  exchange.text ??=
    exchange.parts.length > 0 ? decode(bytesOf(exchange), encoding) : (exchange.open?.takeText(encoding) ?? '');
  return exchange.text;
}

function convert(xhr: XMLHttpRequest, kind: string): unknown {
  const type = typeOf(xhr).split(';')[0]?.trim().toLowerCase() || 'text/xml';
  if (kind === 'arraybuffer') return bytesOf(xhr[STATE].exchange).buffer;
  if (kind === 'blob') return new (blobs().Blob)([bytesOf(xhr[STATE].exchange)], { type });
  if (kind === 'document' && type === 'text/html') return markup().parseDocument(textOf(xhr));
  try {
    if (kind === 'json') return parseJson(textOf(xhr));
    const document = /[/+]xml$/.test(type) ? markup().parseXml(textOf(xhr), type) : null;
    return document?.getElementById && !document.documentElement?.matches('parsererror, :has(parsererror)')
      ? document
      : null;
  } catch {
    return null;
  }
}

function responseOf(xhr: XMLHttpRequest): unknown {
  const { exchange } = xhr[STATE];
  if (exchange.readyState !== DONE || !exchange.head) return null;
  exchange.response ??= convert(xhr, xhr.responseType);
  return exchange.response;
}

function sendAsync(xhr: XMLHttpRequest, exchange: Exchange, init: PageRequest): void {
  const size = init.body?.length ?? 0;
  progress(xhr, ['loadstart']);
  if (init.body !== undefined) progress(xhr.upload, ['loadstart'], 0, size);
  if (xhr[STATE].exchange !== exchange) return;
  exchange.open = send(init, {
    head: (head) =>
      asBrowser(() => {
        if (init.body !== undefined) progress(xhr.upload, ['progress', 'load', 'loadend'], size, size);
        advance(xhr, Object.assign(exchange, { head }), HEADERS_RECEIVED);
      }),
    data: () =>
      asBrowser(() => {
        if (advance(xhr, exchange, LOADING) && xhr[LISTENERS]?.has('progress'))
          progress(xhr, ['progress'], bytesOf(exchange).length, Number(exchange.head?.headers['content-length'] ?? 0));
      }),
    end: () => asBrowser(() => finish(xhr, exchange)),
    error: () => asBrowser(() => fail(xhr, 'error')),
  });
  if (xhr.timeout > 0) exchange.timer = schedule(() => asBrowser(() => fail(xhr, 'timeout')), xhr.timeout, 'timer');
}

function assertOpened({ readyState, isSent }: Exchange): void {
  if (readyState !== OPENED || isSent) throw domError('InvalidStateError', "The object's state must be OPENED.");
}

export class XMLHttpRequest extends XMLHttpRequestEventTarget {
  readonly [STATE] = {
    exchange: fresh(),
    mimeType: undefined as string | undefined,
    upload: new XMLHttpRequestUpload(),
    responseType: '',
    timeout: 0,
    withCredentials: false,
  };

  get upload() {
    return this[STATE].upload;
  }
  get responseType() {
    return this[STATE].responseType;
  }
  set responseType(type) {
    if (/^(|text|json|blob|arraybuffer|document)$/.test(type)) this[STATE].responseType = type;
  }
  get timeout() {
    return this[STATE].timeout;
  }
  set timeout(ms) {
    this[STATE].timeout = ms >>> 0;
  }
  get withCredentials() {
    return this[STATE].withCredentials;
  }
  set withCredentials(value) {
    this[STATE].withCredentials = !!value;
  }
  get readyState() {
    return this[STATE].exchange.readyState;
  }
  get status() {
    return this[STATE].exchange.head?.status ?? 0;
  }
  get statusText() {
    return this[STATE].exchange.head?.statusText ?? '';
  }
  get responseURL() {
    return this[STATE].exchange.head?.url.split('#')[0] ?? '';
  }
  get response() {
    return /^(|text)$/.test(this.responseType) ? textOf(this) : responseOf(this);
  }
  get responseXML() {
    return /^(|document)$/.test(this.responseType) ? responseOf(this) : null;
  }
  get responseText() {
    if (!/^(|text)$/.test(this.responseType))
      throw domError(
        'InvalidStateError',
        "The value is only accessible if the object's 'responseType' is '' or 'text'.",
      );
    return textOf(this);
  }

  open(method: string, given: string, ...[isAsync = true, user, password]: [boolean?, string?, string?]) {
    const url = resolveUrl(`${given}`);
    if (url === undefined) throw domError('SyntaxError', "Failed to execute 'open' on 'XMLHttpRequest': Invalid URL");
    stop(this[STATE].exchange);
    this[STATE].exchange = fresh(
      methodOf(method),
      user ? Object.assign(new URL(url), { username: user, password: password ?? '' }).href : url,
      !!isAsync,
    );
    advance(this, this[STATE].exchange, OPENED);
  }

  setRequestHeader(name: string, value: string) {
    assertOpened(this[STATE].exchange);
    this[STATE].exchange.headers.append(name, value);
  }
  overrideMimeType(type: string) {
    this[STATE].mimeType = `${type}`;
  }
  getResponseHeader(name: string) {
    return received(this[STATE].exchange.head?.headers ?? {})[STATE].get(`${name}`.toLowerCase()) ?? null;
  }
  getAllResponseHeaders() {
    return sortedPairs(received(this[STATE].exchange.head?.headers ?? {}))
      .map(([name, value]) => `${name}: ${value}\r\n`)
      .join('');
  }

  send(value: unknown = null) {
    const { exchange } = this[STATE];
    const { method, url, headers } = exchange;
    assertOpened(exchange);
    exchange.isSent = true;
    const [source, type] = value === null || /^(GET|HEAD)$/.test(method) ? [] : extractBody(value);
    if (type && !headers.has('content-type')) headers.set('content-type', type);
    const init: PageRequest = {
      url,
      method,
      kind: 'xhr',
      mode: 'cors',
      headers: sendable(headers),
      body: source?.ready,
      credentials: this.withCredentials ? 'include' : 'same-origin',
    };
    if (exchange.isAsync) return sendAsync(this, exchange, init);
    const answer = requestSync(init);
    if (answer) return finish(this, Object.assign(exchange, { head: answer, open: answer }));
    exchange.readyState = DONE;
    throw domError('NetworkError', `Failed to execute 'send' on 'XMLHttpRequest': Failed to load '${url}'.`);
  }

  abort() {
    const { isSent, readyState } = this[STATE].exchange;
    if (isSent && readyState !== DONE) fail(this, 'abort');
    if (this[STATE].exchange.readyState === DONE) this[STATE].exchange = fresh();
  }
}
defineHandlers(XMLHttpRequest.prototype, ['readystatechange']);
interfaces({ XMLHttpRequestEventTarget, XMLHttpRequestUpload, XMLHttpRequest });
constants(XMLHttpRequest, { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE });
