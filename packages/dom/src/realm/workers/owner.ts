// `Worker` and `SharedWorker`, as the document that starts one sees them.
import type { WorkerStart } from '../../services.js';
import { MessageChannel, type MessagePort } from '../apis/messaging.js';
import { textOfUrl } from '../blobs.js';
import { call, plainJson } from '../bridge.js';
import { fire, inTask } from '../dom/events/dispatch.js';
import { EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { domError, interfaces } from '../dom/idl.js';
import { reportError, signal } from '../report.js';
import { settings } from '../settings.js';
import { forget, remember } from '../tasks.js';
import { partsOf, resolveUrl } from '../urls.js';
import { Link, type Transfer } from './link.js';

type Options = { type?: string; name?: string };

function urlOf(address: unknown): string {
  const url = resolveUrl(`${address}`);
  if (url === undefined) throw domError('SyntaxError', `'${address}' is not a valid URL.`);
  if (url.startsWith('data:') || partsOf(url).origin === settings.origin) return url;
  throw domError('SecurityError', `Script at '${url}' cannot be accessed from origin '${settings.origin}'.`);
}

function start(target: EventTarget, worker: WorkerStart): { link: Link; stop(): void } {
  const link = new Link('owner', target, (text) => typeof id === 'number' && call('tellWorker', id, text));
  const callback = remember((text) => {
    const uncaught = link.hear(text);
    if (uncaught) reportError(uncaught.replace(/^Uncaught /, ''));
  });
  // The page may revoke a blob's URL as soon as this returns.
  const code = worker.url.startsWith('blob:') ? textOfUrl(worker.url) : '';
  const id = code === undefined ? 'refused' : call('openWorker', callback, plainJson(worker), code);
  if (id === 'refused') inTask(() => fire(target, 'error'));
  if (id === 'too many') signal('certain', 'the page started many workers');
  return {
    link,
    stop() {
      forget(callback);
      if (typeof id === 'number') call('closeFrame', id);
    },
  };
}

export class Worker extends EventTarget {
  readonly #running: ReturnType<typeof start>;

  constructor(address: unknown, { type, name = '' }: Options = {}) {
    super();
    this.#running = start(this, { url: urlOf(address), name, isModule: type === 'module', isShared: false });
  }

  postMessage(message: unknown, options?: Transfer) {
    this.#running.link.post('message', message, options);
  }

  terminate() {
    this.#running.stop();
  }
}

/** By name and URL. */
const shared = new Map<string, Link>();

export class SharedWorker extends EventTarget {
  readonly port: MessagePort;

  constructor(address: unknown, options: Options | string = {}) {
    super();
    const { type, name = '' }: Options = typeof options === 'string' ? { name: options } : options;
    const url = urlOf(address);
    const key = `${name} ${url}`;
    signal('suspect', 'the page started a shared worker, which this engine does not share with other documents');
    const link = shared.get(key) ?? start(this, { url, name, isModule: type === 'module', isShared: true }).link;
    shared.set(key, link);
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    link.post('connect', '', [port2]);
  }
}

defineHandlers(Worker.prototype, ['message', 'messageerror', 'error']);
defineHandlers(SharedWorker.prototype, ['error']);
interfaces({ Worker, SharedWorker });
