// Keys of the state that pages must not see or overwrite. They are registered symbols, as same-origin frames hand
// nodes to each other.
export const BYTES = Symbol.for('lp.bytes');
export const CONTENT = Symbol.for('lp.content');
export const DATA = Symbol.for('lp.data');
export const CONNECTED = Symbol.for('lp.connected');
export const LOCAL_NAME = Symbol.for('lp.localName');
export const NAMESPACE = Symbol.for('lp.namespace');
export const TYPE = Symbol.for('lp.type');
export const OWNER = Symbol.for('lp.owner');
export const PARENT = Symbol.for('lp.parent');
export const PREFIX = Symbol.for('lp.prefix');
export const SHADOW = Symbol.for('lp.shadow');
export const FIRST = Symbol.for('lp.first');
export const LAST = Symbol.for('lp.last');
export const NEXT = Symbol.for('lp.next');
export const PREVIOUS = Symbol.for('lp.previous');
/** The node's number in the kernel. */
export const NUMBER = Symbol.for('lp.number');
/** The wrappers that live as long as this one. */
export const GROUP = Symbol.for('lp.group');
export const NODE_NAME = Symbol.for('lp.nodeName');
export const NODE_VALUE = Symbol.for('lp.nodeValue');
export const TEXT_CONTENT = Symbol.for('lp.textContent');
export const ATTRS = Symbol.for('lp.attrs');
export const HOST = Symbol.for('lp.host');
export const QUIRKS = Symbol.for('lp.quirks');
export const STATE = Symbol.for('lp.state');
export const LISTENERS = Symbol.for('lp.listeners');
export const OBSERVERS = Symbol.for('lp.observers');
export const MEMO = Symbol.for('lp.memo');
export const ITEMS = Symbol.for('lp.items');
export const SOURCE = Symbol.for('lp.source');
export const DEFINITION = Symbol.for('lp.definition');

export * from '@lp/web/tree/node-types';
