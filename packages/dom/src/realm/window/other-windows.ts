// Frames as scripts see them, and messages between them.
import type { FrameFamily } from '../../services.js';
import { call, parseJson } from '../bridge.js';
import { dispatch } from '../dom/events/dispatch.js';
import { navigateFrame } from '../navigation.js';
import { signal } from '../report.js';
import { settings } from '../settings.js';
import { queueTask } from '../tasks.js';
import { partsOf, resolveUrl } from '../urls.js';

type Inside = Record<PropertyKey, unknown>;
type Cloning = typeof import('../apis/structured-clone.js');

/** How documents of one origin reach each other's bundle. */
export const PEER = Symbol.for('lp.peer');

export interface Peer {
  deliver(message: unknown, transfer: Transferable[], frame: number): void;
  elementOf(frame: number): object | undefined;
  runScriptUrl(url: string): void;
}

const proxies = new Map<number, Window>();

const familyOf = (frame: number): FrameFamily => parseJson(call('familyOf', frame) ?? '{"children":[]}');

export const peerOf = (frame: number): Peer | undefined =>
  (call('windowOf', frame) as Inside | undefined)?.[PEER] as Peer;

/** The frame that a link's or form's target names. Undefined for a new tab. */
export function findFrame(target: string): number | undefined {
  const keyword = target.toLowerCase();
  if (keyword === '' || keyword === '_self' || target === window.name) return settings.frame;
  if (keyword === '_parent') return settings.parentFrame ?? 0;
  if (keyword === '_top') return 0;
  const waiting = keyword === '_blank' ? [] : [settings.frame, 0];
  for (const frame of waiting)
    for (const { id, name } of familyOf(frame).children) {
      if (name === target) return id;
      waiting.push(id);
    }
  return undefined;
}

function dispatchMessage(data: unknown, origin: string, frame: number, ports: unknown[] = []): void {
  const event = new MessageEvent('message', { data, origin, source: windowOf(frame), ports: ports as MessagePort[] });
  dispatch(window, event);
}

export function receiveMessage(text: string, origin: string, frame: number): void {
  dispatchMessage((require('../apis/structured-clone.js') as Cloning).deserialize(text), origin, frame);
}

/** Ports are handed over as they are, since both documents live in one process. */
export function deliver(message: unknown, transfer: Transferable[], frame: number): void {
  const ports = transfer.filter((item) => 'postMessage' in item);
  const data = typeof message === 'object' && ports.length === 0 ? structuredClone(message) : message;
  queueTask(() => dispatchMessage(data, settings.origin, frame, ports));
}

export function postMessage(
  frame: number,
  message: unknown,
  options?: string | WindowPostMessageOptions,
  list?: Transferable[],
): void {
  const { targetOrigin = '/', transfer = [] } =
    typeof options === 'object' ? (options ?? {}) : { targetOrigin: options, transfer: list };
  let origin = targetOrigin === '/' ? settings.origin : targetOrigin;
  if (targetOrigin !== '/' && targetOrigin !== '*') {
    const url = call('resolveUrl', `${targetOrigin}`, undefined);
    if (url === undefined) throw new DOMException(`Invalid target origin '${targetOrigin}'.`, 'SyntaxError');
    origin = partsOf(url).origin;
  }
  const peer = peerOf(frame);
  if (peer) {
    if (origin === '*' || origin === settings.origin) peer.deliver(message, [...transfer], settings.frame);
    return;
  }
  if ([...transfer].some((item) => 'postMessage' in item)) signal('suspect', 'the page sent a port to another origin');
  call('postMessage', frame, (require('../apis/structured-clone.js') as Cloning).serialize(message), origin);
}

function refuse(key: PropertyKey): never {
  const message = `Failed to read '${String(key)}': blocked a frame with origin "${settings.origin}" from accessing a cross-origin frame.`;
  throw new DOMException(message, 'SecurityError');
}

function sendFrameTo(frame: number, address: unknown): void {
  const url = resolveUrl(`${address}`);
  if (url !== undefined) navigateFrame(frame, { url });
}

const foreignLocation = (frame: number) =>
  new Proxy(Object.create(null), {
    get: (_, key) =>
      key === 'replace' ? (url: unknown) => sendFrameTo(frame, url) : key === 'then' ? undefined : refuse(key),
    set(_, key, url) {
      if (key !== 'href') refuse(key);
      sendFrameTo(frame, url);
      return true;
    },
  });

/** What may be read of a window whatever its origin. */
function foreignMember(frame: number, key: PropertyKey): unknown {
  const { parent, children } = familyOf(frame);
  if (key === 'parent') return windowOf(parent ?? 0);
  if (key === 'top') return windowOf(0);
  if (key === 'length') return children.length;
  if (key === 'location') return foreignLocation(frame);
  if (key === 'opener') return null;
  if (key === 'close' || key === 'focus' || key === 'blur') return () => {};
  if (key === 'then' || typeof key === 'symbol') return undefined;
  const child = children.find(({ name }, index) => name === key || `${index}` === key);
  return child ? windowOf(child.id) : refuse(key);
}

/** A browser hands a frame's first window on to the document that loads in it. Here that one gets a new context. */
function prepareEarly(frame: number): void {
  if (familyOf(frame).isLoading) signal('certain', 'the page prepared the window of a frame that was still loading');
}

/** Methods that would take the proxy for the event target. */
const BOUND = new Set<PropertyKey>(['addEventListener', 'removeEventListener', 'dispatchEvent']);

/** A frame's window keeps its identity while its documents, and their origins, change. */
export function windowOf(frame: number): Window {
  if (frame === settings.frame) return window;
  let proxy = proxies.get(frame);
  if (proxy) return proxy;
  const inside = () => call('windowOf', frame) as Inside | undefined;
  const post = (message: unknown, options?: string, list?: Transferable[]) =>
    postMessage(frame, message, options, list);
  proxy = new Proxy(Object.create(null), {
    get(_, key) {
      if (key === 'postMessage') return post;
      if (key === 'window' || key === 'self' || key === 'frames') return proxy;
      if (key === 'closed') return call('familyOf', frame) === undefined;
      const own = key === 'parent' || key === 'top' ? undefined : inside();
      if (!own) return foreignMember(frame, key);
      if (key === 'addEventListener') prepareEarly(frame);
      return BOUND.has(key) ? (own[key] as () => void).bind(own) : own[key];
    },
    set(_, key, value) {
      if (key === 'location') {
        sendFrameTo(frame, value);
        return true;
      }
      prepareEarly(frame);
      return Reflect.set(inside() ?? refuse(key), key, value);
    },
    has: (_, key) => key === 'postMessage' || key in (inside() ?? refuse(key)),
    deleteProperty: (_, key) => Reflect.deleteProperty(inside() ?? refuse(key), key),
    defineProperty: (_, key, about) => Reflect.defineProperty(inside() ?? refuse(key), key, about),
    ownKeys: () => Reflect.ownKeys(inside() ?? {}),
    getOwnPropertyDescriptor(_, key) {
      const about = Reflect.getOwnPropertyDescriptor(inside() ?? {}, key);
      return about && { ...about, configurable: true };
    },
    getPrototypeOf: () => Object.getPrototypeOf(inside() ?? Object.prototype),
  }) as Window;
  proxies.set(frame, proxy);
  return proxy;
}
