// `onclick` and its kind, as properties and as attributes.
import { call, plainJson } from '../../bridge.js';
import { settings } from '../../settings.js';
import type { Element } from '../nodes/element.js';
import { attr } from '../nodes/walk.js';
import { ATTRS, LISTENERS, LOCAL_NAME, OWNER, STATE } from '../slots.js';
import { cancel, type Event } from './event.js';
import {
  addListener,
  type Callback,
  type EventTarget,
  type Listener,
  publishListeners,
  windowTarget,
} from './event-target.js';

export const GLOBAL_EVENTS = (
  'abort animationend animationiteration animationstart auxclick beforeinput beforetoggle blur cancel canplay ' +
  'canplaythrough change click close command contextmenu copy cut dblclick drag dragend dragenter dragleave dragover ' +
  'dragstart drop durationchange ended error focus formdata input invalid keydown keypress keyup load loadeddata ' +
  'loadedmetadata loadstart mousedown mouseenter mouseleave mousemove mouseout mouseover mouseup mousewheel paste ' +
  'pause play playing pointercancel pointerdown pointerenter pointerleave pointermove pointerout pointerover ' +
  'pointerup progress reset resize scroll scrollend search seeked select selectionchange selectstart slotchange ' +
  'submit timeupdate toggle transitioncancel transitionend transitionrun transitionstart volumechange waiting wheel'
).split(' ');

export const WINDOW_EVENTS = (
  'afterprint beforeprint beforeunload hashchange languagechange message messageerror offline online pagehide ' +
  'pageshow popstate rejectionhandled storage unhandledrejection unload'
).split(' ');

/** The handlers of `body` that are really the window's. */
export const BODY_EVENTS = [...WINDOW_EVENTS, 'blur', 'error', 'focus', 'load', 'resize', 'scroll'];

const OwnFunction = Function;

const isBody = (target: EventTarget) => /^(body|frameset)$/.test((target as Element)[LOCAL_NAME]);

const holderOf = (target: EventTarget, type: string): EventTarget =>
  (isBody(target) && BODY_EVENTS.includes(type) && (target as Element)[OWNER].defaultView) || target;

const handlerOf = (target: EventTarget, type: string) => target[LISTENERS]?.get(type)?.find((one) => one.isHandler);

const isHandlerType = (type: string) => GLOBAL_EVENTS.includes(type) || /^(focus(in|out)|touch\w+)$/.test(type);

/** `value` is a function, or the text of an attribute. */
function setHandler(target: EventTarget, type: string, value: Listener['callback']): void {
  const holder = holderOf(target, type);
  const handler = handlerOf(holder, type);
  if (handler) handler.callback = value;
  else addListener(holder, type, { callback: value, capture: false, isHandler: true });
  publishListeners(holder, type);
}

export function handlerAttributeChanged(element: Element, type: string, text: string | null): void {
  if (isHandlerType(type) || holderOf(element, type) !== element) setHandler(element, type, text);
}

/** The parser and `cloneNode` leave handler attributes as text. One becomes a listener when its event first comes. */
export function adoptHandlerAttribute(target: EventTarget, type: string): void {
  const element = target as Element;
  const text = attr(element, `on${type}`);
  if (text === null || !isHandlerType(type) || holderOf(element, type) !== element || handlerOf(element, type)) return;
  addListener(element, type, { callback: text, capture: false, isHandler: true }, true);
}

function compiled(target: EventTarget, type: string, handler: Listener): Callback | null {
  const text = handler.callback;
  if (typeof text !== 'string') return text;
  const element = ATTRS in target ? (target as Element & { form?: object }) : undefined;
  if (!settings.scripting || (element && !element[OWNER].defaultView)) return null;
  handler.callback = null;
  if (!call('allowsScript', plainJson({ use: 'handler', code: text }))) return null;
  const parameters = type === 'error' && !element ? 'event, source, lineno, colno, error' : 'event';
  const scoped = `with (this[0]) with (this[1]) with (this[2]) return function on${type}(${parameters}) {\n${text}\n}`;
  handler.callback = OwnFunction(scoped).call([element?.[OWNER] ?? {}, element?.form ?? {}, element ?? {}]);
  return handler.callback as Callback;
}

export function runHandler(target: EventTarget, handler: Listener, event: Event): void {
  const { type, members } = event[STATE];
  const callback = compiled(target, type, handler);
  if (typeof callback !== 'function') return;
  if (type === 'error' && target === windowTarget && 'lineno' in members) {
    const { message, filename, lineno, colno, error } = members;
    if (Reflect.apply(callback, target, [message, filename, lineno, colno, error]) === true) cancel(event);
  } else if (callback.call(target, event) === false) cancel(event);
}

const accessors = new Map<string, PropertyDescriptor>();

function accessorFor(type: string): PropertyDescriptor {
  const accessor = {
    configurable: true,
    enumerable: true,
    get(this: EventTarget | undefined) {
      const holder = holderOf(this ?? windowTarget, type);
      if (ATTRS in holder) adoptHandlerAttribute(holder, type);
      const handler = handlerOf(holder, type);
      return handler ? compiled(holder, type, handler) : null;
    },
    set(this: EventTarget | undefined, value: unknown) {
      setHandler(this ?? windowTarget, type, Object(value) === value ? (value as Callback) : null);
    },
  };
  accessors.set(type, accessor);
  return accessor;
}

export function defineHandlers(target: object, types: readonly string[]): void {
  for (const type of types) Object.defineProperty(target, `on${type}`, accessors.get(type) ?? accessorFor(type));
}
