import { asBrowser, fire } from '../dom/events/dispatch.js';
import { EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { asInterface, constants, domError } from '../dom/idl.js';
import type { OpenRequest } from '../network.js';
import { schedule } from '../tasks.js';
import { resolveUrl } from '../urls.js';
import { send } from './send.js';

const [CONNECTING, OPEN, CLOSED] = [0, 1, 2];

export class EventSource extends EventTarget {
  readonly url: string;
  readonly withCredentials: boolean;
  readyState = CONNECTING;
  #open: OpenRequest | undefined;
  #lastEventId = '';
  #retryMs = 3000;

  constructor(url: string, init?: { withCredentials?: boolean }) {
    super();
    const resolved = resolveUrl(`${url}`);
    if (!resolved) throw domError('SyntaxError', `Cannot open an EventSource to '${url}'.`);
    this.url = resolved;
    this.withCredentials = !!init?.withCredentials;
    this.#connect();
  }

  close() {
    this.readyState = CLOSED;
    this.#open?.abort();
  }

  #connect(): void {
    if (this.readyState === CLOSED) return;
    const decoder = new TextDecoder();
    let pending = '';
    const headers = { accept: 'text/event-stream', ...(this.#lastEventId && { 'last-event-id': this.#lastEventId }) };
    const reconnect = () => {
      this.readyState = CONNECTING;
      fire(this, 'error');
      schedule(() => this.#connect(), this.#retryMs, 'timer');
    };
    const open = send(
      {
        url: this.url,
        kind: 'eventsource',
        mode: 'cors',
        cache: 'no-store',
        headers,
        credentials: this.withCredentials ? 'include' : 'same-origin',
      },
      {
        head: ({ status, headers: answer }) => {
          if (status === 200 && answer['content-type']?.startsWith('text/event-stream')) this.readyState = OPEN;
          else this.close();
          fire(this, this.readyState === OPEN ? 'open' : 'error');
        },
        data: () => {
          const blocks = (pending + decoder.decode(open.takeBytes(), { stream: true })).split(/\r\n\r\n|\n\n|\r\r/);
          pending = blocks.pop() ?? '';
          for (const block of blocks) if (this.readyState === OPEN) asBrowser(() => this.#deliver(block));
        },
        end: reconnect,
        error: reconnect,
      },
    );
    this.#open = open;
  }

  #deliver(block: string): void {
    let type = 'message';
    const data: string[] = [];
    for (const line of block.split(/\r\n?|\n/)) {
      const [, field, value = ''] = /^([^:]*):? ?(.*)$/s.exec(line) ?? [];
      if (field === 'data') data.push(value);
      else if (field === 'event') type = value || 'message';
      else if (field === 'id') this.#lastEventId = value;
      else if (field === 'retry' && /^\d+$/.test(value)) this.#retryMs = Number(value);
    }
    if (data.length > 0)
      fire(
        this,
        type,
        { data: data.join('\n'), lastEventId: this.#lastEventId, origin: new URL(this.url).origin },
        'MessageEvent',
      );
  }
}
defineHandlers(EventSource.prototype, ['open', 'message', 'error']);
constants(asInterface('EventSource', EventSource), { CONNECTING, OPEN, CLOSED });
