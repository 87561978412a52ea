// The window's prototypes, and the elements that it and the document show under their id or name.
import { EventTarget } from '../dom/events/event-target.js';
import { named } from '../dom/idl.js';
import { liveElements } from '../dom/nodes/collections.js';
import { pageDocument } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { onElement } from '../dom/nodes/hooks.js';
import { attr, findAll, rootOf, tagOf } from '../dom/nodes/walk.js';
import { CONNECTED, OWNER, STATE } from '../dom/slots.js';
import { defineGlobal } from '../globals.js';
import { frames } from '../loading/frames.js';
import { unsupportedGlobal } from '../signals/index.js';
import { windowOf } from './other-windows.js';

const NAMED = ['form', 'img', 'embed', 'object', 'iframe', 'frame'];

/** Every name that such an element has had in this document. */
const names = new Set<string>();

const hasName = (element: Element, name: string) => attr(element, 'name') === name && NAMED.includes(tagOf(element));

/** A frame's window, one element, or a collection of several. */
function pick(elements: Element[], name: string, query: () => Element[]): unknown {
  const frame = elements.find((element) => frames.has(element) && hasName(element, name));
  if (frame) return windowOf(frames.get(frame)?.id as number);
  return elements.length > 1 ? liveElements(pageDocument, query) : elements[0];
}

function onWindow(name: string): unknown {
  const withId = pageDocument[STATE].ids.get(name);
  if (!withId && !names.has(name)) return unsupportedGlobal(name);
  const query = () => findAll(pageDocument, (element) => attr(element, 'id') === name || hasName(element, name));
  const isSimple = withId?.size === 1 && !names.has(name);
  return pick(isSimple ? [...withId].filter((element) => rootOf(element) === pageDocument) : query(), name, query);
}

function noteName(element: Element): void {
  const name = attr(element, 'name');
  if (!name || names.has(name) || element[OWNER] !== pageDocument || !element[CONNECTED]) return;
  names.add(name);
  // In a browser a name also hides the document's own members, which only ever breaks pages.
  if (name in pageDocument) return;
  const query = () => findAll(pageDocument, (each) => hasName(each, name));
  Object.defineProperty(pageDocument, name, {
    configurable: true,
    get: () => pick(query(), name, query),
    set: (value) => Object.defineProperty(pageDocument, name, { value, writable: true }),
  });
}

for (const tag of NAMED) onElement(tag, { connected: noteName, attribute: noteName });

const namedProperties = new Proxy(Object.create(EventTarget.prototype), {
  has: (target, key) => key in target || (typeof key === 'string' && onWindow(key) !== undefined),
  get: (target, key, receiver) =>
    typeof key !== 'string' || key in target ? Reflect.get(target, key, receiver) : onWindow(key),
});

class Window extends EventTarget {}
named('Window', Window);
Object.setPrototypeOf(Window.prototype, namedProperties);
Object.setPrototypeOf(globalThis, Window.prototype);
defineGlobal('Window', Window);
