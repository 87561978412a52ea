import { ask } from '../../bridge.js';
import { asInterface, domError } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { LISTENERS, LOCAL_NAME, NUMBER, STATE } from '../slots.js';
import { dispatchAny } from './dispatch.js';
import type { Event } from './event.js';

export type Callback = ((event: Event) => unknown) | { handleEvent(event: Event): unknown };
type Options = boolean | { capture?: boolean; once?: boolean; passive?: boolean; signal?: AbortSignal } | null;

export interface Listener {
  /** An `on…` handler holds the text of its attribute until it is first needed, and null after it is cleared. */
  callback: Callback | string | null;
  capture: boolean;
  once?: boolean;
  passive?: boolean;
  isHandler?: boolean;
  removed?: boolean;
}

const watchers = new Map<string, (target: EventTarget) => void>();

/** Tells `watcher` of each target that starts to listen for one of these types. */
export function onListen(types: string, watcher: (target: EventTarget) => void): void {
  for (const type of types.split(' ')) watchers.set(type, watcher);
}

const POINTER_AND_KEY_EVENTS = [
  'click',
  'dblclick',
  'mousedown',
  'mouseup',
  'pointerdown',
  'pointerup',
  'keydown',
  'keyup',
];

/** Tells the kernel what an element listens for, as readers list the elements that respond to a user. */
export function publishListeners(target: EventTarget, changedType: string): void {
  if (!POINTER_AND_KEY_EVENTS.includes(changedType) || !(LOCAL_NAME in target)) return;
  const types = POINTER_AND_KEY_EVENTS.filter((type) => listensFor(target, type));
  ask('setListeners', (target as Element)[NUMBER], types.join(' '));
}

/** Lists are replaced and never changed, so that a dispatch keeps the one it started with. */
export function addListener(target: EventTarget, type: string, listener: Listener, first = false): void {
  target[LISTENERS] ??= new Map();
  const others = target[LISTENERS].get(type) ?? [];
  target[LISTENERS].set(type, first ? [listener, ...others] : [...others, listener]);
  if (!listener.isHandler) publishListeners(target, type);
  watchers.get(type)?.(target);
}

export function removeListener(target: EventTarget, type: string, listener: Listener): void {
  listener.removed = true;
  target[LISTENERS]?.set(type, target[LISTENERS].get(type)?.filter((other) => other !== listener) ?? []);
  publishListeners(target, type);
}

export const listensFor = (target: EventTarget, type: string): boolean =>
  target[LISTENERS]?.get(type)?.some((listener) => listener.callback) ?? false;

const isCapture = (options?: Options) => !!(typeof options === 'object' ? options?.capture : options);

const find = (target: EventTarget, type: string, callback: Callback, capture: boolean) =>
  target[LISTENERS]?.get(type)?.find((one) => one.callback === callback && one.capture === capture && !one.isHandler);

export const windowTarget = globalThis as unknown as EventTarget;

/** Its constructor sets nothing, as the window inherits from it without having been constructed. */
export class EventTarget {
  declare [LISTENERS]?: Map<string, Listener[]>;

  addEventListener(type: string, callback: Callback | null, options?: Options): void {
    const target = this ?? windowTarget;
    const capture = isCapture(options);
    // Read before the callback is looked at: pages detect support by these getters.
    const { once, passive, signal } = (typeof options === 'object' && options) || {};
    if (!callback || signal?.aborted || find(target, `${type}`, callback, capture)) return;
    const listener = { callback, capture, once, passive };
    addListener(target, `${type}`, listener);
    if (signal)
      addListener(signal as unknown as EventTarget, 'abort', {
        callback: () => removeListener(target, `${type}`, listener),
        capture: false,
      });
  }

  removeEventListener(type: string, callback: Callback, options?: Options): void {
    const target = this ?? windowTarget;
    const listener = find(target, `${type}`, callback, isCapture(options));
    if (listener) removeListener(target, `${type}`, listener);
  }

  dispatchEvent(event: Event): boolean {
    const state = event?.[STATE];
    if (!state?.path)
      throw new TypeError("Failed to execute 'dispatchEvent' on 'EventTarget': parameter 1 is not of type 'Event'.");
    if (state.path.length > 0) throw domError('InvalidStateError', 'The event is already being dispatched.');
    state.trusted = false;
    return dispatchAny(this ?? windowTarget, event);
  }
}
asInterface('EventTarget', EventTarget);
