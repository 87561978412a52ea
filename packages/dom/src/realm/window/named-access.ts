// The window's prototypes, and the elements that it and the document show under their id or name.

import { ask } from '../bridge.js';
import { EventTarget } from '../dom/events/event-target.js';
import { named } from '../dom/idl.js';
import { HTMLCollection, kernelList } from '../dom/nodes/collections.js';
import { pageDocument } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { onElement } from '../dom/nodes/hooks.js';
import { attr, elementById, listOf } from '../dom/nodes/walk.js';
import { CONNECTED, NUMBER, OWNER } from '../dom/slots.js';
import { defineGlobal } from '../globals.js';
import { frames } from '../loading/frames.js';
import { unsupportedGlobal } from '../signals/index.js';
import { windowOf } from './other-windows.js';

const NAMED = ['form', 'img', 'embed', 'object', 'iframe', 'frame'];

/** Every name that such an element has had in this document. */
const names = new Set<string>();

/** A frame's window, one element, or a collection of several. */
function pick(list: 'namedOnWindow' | 'namedOnDocument', name: string): unknown {
  const elements = listOf(pageDocument, list, name);
  const frame = elements.find((element) => frames.has(element) && attr(element, 'name') === name);
  if (frame) return windowOf(frames.get(frame)?.id as number);
  return elements.length > 1 ? kernelList(HTMLCollection, pageDocument, list, name) : elements[0];
}

function onWindow(name: string): unknown {
  const count = names.has(name) ? undefined : ask('countId', pageDocument[NUMBER], name);
  if (count === 0) return unsupportedGlobal(name);
  return count === 1 ? elementById(pageDocument, name) : pick('namedOnWindow', name);
}

function noteName(element: Element): void {
  const name = attr(element, 'name');
  if (!name || names.has(name) || element[OWNER] !== pageDocument || !element[CONNECTED]) return;
  names.add(name);
  // In a browser a name also hides the document's own members, which only ever breaks pages.
  if (name in pageDocument) return;
  Object.defineProperty(pageDocument, name, {
    configurable: true,
    get: () => pick('namedOnDocument', name),
    set: (value) => Object.defineProperty(pageDocument, name, { value, writable: true }),
  });
}

for (const tag of NAMED) onElement(tag, { onlyWith: 'name', connected: noteName, attribute: noteName });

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
