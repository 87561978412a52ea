// Keys of the state that pages must not see or overwrite. They are registered symbols, as same-origin frames hand
// nodes to each other. Those that happy-dom's remaining classes read are its own.
export {
  buffer as BYTES,
  content as CONTENT,
  data as DATA,
  isConnected as CONNECTED,
  localName as LOCAL_NAME,
  namespaceURI as NAMESPACE,
  nodeArray as CHILDREN,
  nodeType as TYPE,
  ownerDocument as OWNER,
  parentNode as PARENT,
  prefix as PREFIX,
  shadowRoot as SHADOW,
  window as WINDOW,
} from 'happy-dom/lib/PropertySymbol.js';

export const FIRST = Symbol.for('lp.first');
export const LAST = Symbol.for('lp.last');
export const NEXT = Symbol.for('lp.next');
export const PREVIOUS = Symbol.for('lp.previous');
export const CHILD_CACHE = Symbol.for('lp.childCache');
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
export const DEFINITION = Symbol.for('lp.definition');
export const PARSER_FORM = Symbol.for('lp.parserForm');
export const TOP_LAYER = Symbol.for('lp.topLayer');
export const ACTIVATE = Symbol.for('lp.activate');
export const COPY = Symbol.for('lp.copy');
export const LIVE = Symbol.for('lp.live');

export const ELEMENT = 1;
export const ATTRIBUTE = 2;
export const TEXT = 3;
export const CDATA = 4;
export const INSTRUCTION = 7;
export const COMMENT = 8;
export const DOCUMENT = 9;
export const DOCTYPE = 10;
export const FRAGMENT = 11;

export const HTML = 'http://www.w3.org/1999/xhtml';
export const SVG = 'http://www.w3.org/2000/svg';
export const MATHML = 'http://www.w3.org/1998/Math/MathML';
