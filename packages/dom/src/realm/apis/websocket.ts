import type { SocketNews, SocketOrder } from '../../protocol.js';
import { call, fromBinary, parseJson, plainJson, toBinary } from '../bridge.js';
import { asBrowser, fire } from '../dom/events/dispatch.js';
import { EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { asInterface, constants, domError } from '../dom/idl.js';
import { BYTES } from '../dom/slots.js';
import { settings } from '../settings.js';
import { forget, queueTask, remember } from '../tasks.js';
import { resolveUrl } from '../urls.js';
import { Blob } from './blob.js';

const [CONNECTING, OPEN, CLOSING, CLOSED] = [0, 1, 2, 3];
const ABNORMAL = { code: 1006, reason: '', wasClean: false };
const MAX_REASON_BYTES = 123;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const LOOPBACK = /^ws:\/\/(?:(?:[^/]*\.)?localhost|127(?:\.\d+){3}|\[::1\])[:/]/;

function bytesOf(data: unknown): Uint8Array | undefined {
  if (data instanceof Blob) return data[BYTES];
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return data instanceof ArrayBuffer ? new Uint8Array(data) : undefined;
}

export class WebSocket extends EventTarget {
  readonly url: string;
  readyState = CONNECTING;
  protocol = '';
  extensions = '';
  binaryType = 'blob';
  bufferedAmount = 0;
  readonly #id: number;

  constructor(address: string, given: string | Iterable<string> = []) {
    super();
    const url = resolveUrl(`${address}`)?.replace(/^http/, 'ws');
    if (!url || !/^wss?:[^#]*$/.test(url)) throw domError('SyntaxError', `The URL '${address}' is invalid.`);
    if (settings.origin.startsWith('https:') && url.startsWith('ws:') && !LOOPBACK.test(url))
      throw domError(
        'SecurityError',
        'An insecure WebSocket connection may not be initiated from a page loaded over HTTPS.',
      );
    const protocols = typeof given === 'object' && given ? Array.from(given, String) : [`${given}`];
    if (!protocols.every((name) => TOKEN.test(name)) || new Set(protocols).size < protocols.length)
      throw domError('SyntaxError', 'A subprotocol is invalid or repeated.');
    this.url = url;
    this.#id = remember((news) => asBrowser(() => this.#hear(parseJson(news))));
    call('request', this.#id, plainJson({ url, kind: 'websocket', protocols }), undefined);
  }

  send(data: unknown): void {
    if (this.readyState === CONNECTING) throw domError('InvalidStateError', 'Still in CONNECTING state.');
    if (this.readyState !== OPEN) return;
    const bytes = bytesOf(data);
    this.#order({ type: 'send', data: bytes ? toBinary(bytes) : `${data}`, isBinary: bytes !== undefined });
  }

  close(code?: number, reason?: string): void {
    if (code !== undefined && code !== 1000 && !(code >= 3000 && code <= 4999))
      throw domError(
        'InvalidAccessError',
        `The close code must be either 1000, or between 3000 and 4999. ${code} is neither.`,
      );
    if (reason !== undefined && call('encodeUtf8', `${reason}`).length > MAX_REASON_BYTES)
      throw domError('SyntaxError', `The close reason must not be greater than ${MAX_REASON_BYTES} UTF-8 bytes.`);
    if (this.readyState === OPEN) this.#order({ type: 'close', code, reason: reason && `${reason}` });
    else if (this.readyState === CONNECTING) {
      forget(this.#id);
      call('abort', this.#id);
      queueTask(() => this.#hear({ type: 'error' }));
    } else return;
    this.readyState = CLOSING;
  }

  #order(order: SocketOrder): void {
    call('orderSocket', this.#id, plainJson(order));
  }

  #hear(news: SocketNews | { type: 'error' }): void {
    if (news.type === 'opened') {
      Object.assign(this, { readyState: OPEN, protocol: news.protocol, extensions: news.extensions });
      fire(this, 'open');
    } else if (news.type === 'message') {
      if (this.readyState !== OPEN) return;
      const bytes = news.isBinary ? fromBinary(news.data) : undefined;
      const data = bytes ? (this.binaryType === 'arraybuffer' ? bytes.buffer : new Blob([bytes])) : news.data;
      fire(this, 'message', { data, origin: new URL(this.url).origin }, 'MessageEvent');
    } else {
      const { code, reason, wasClean } = news.type === 'closed' ? news : ABNORMAL;
      forget(this.#id);
      this.readyState = CLOSED;
      if (news.type === 'error') fire(this, 'error');
      fire(this, 'close', { code, reason, wasClean }, 'CloseEvent');
    }
  }
}
defineHandlers(WebSocket.prototype, ['open', 'message', 'error', 'close']);
constants(asInterface('WebSocket', WebSocket), { CONNECTING, OPEN, CLOSING, CLOSED });
