// Puts the DOM's classes on the window. Only those that every page needs are loaded now.
import './nodes/node.js';
import './nodes/mixins.js';
import './nodes/wrap.js';
import './elements/html-element.js';
import { defineGlobal, extend, lazyGlobals } from '../globals.js';
import { settings } from '../settings.js';
import './css/listening.js';
import { ask } from '../bridge.js';
import { classOfTag, createElement, HTMLElement } from './elements/create.js';
import { eventInFlight, inTask } from './events/dispatch.js';
import { Event } from './events/event.js';
import { addListener, EventTarget, windowTarget } from './events/event-target.js';
import {
  BODY_EVENTS,
  defineHandlers,
  GLOBAL_EVENTS,
  handlerAttributeChanged,
  WINDOW_EVENTS,
} from './events/handlers.js';
import { exposeLazily, exposeNow, lazy, lookNative } from './idl.js';
import { setAttr } from './nodes/attributes.js';
import {
  CDATASection,
  CharacterData,
  Comment,
  DocumentType,
  ProcessingInstruction,
  Text,
} from './nodes/character-data.js';
import { HTMLCollection, liveList, NodeList } from './nodes/collections.js';
import { Document, HTMLDocument, pageDocument, XMLDocument } from './nodes/document.js';
import { Element } from './nodes/element.js';
import { DocumentFragment, ShadowRoot } from './nodes/fragment.js';
import { onElement } from './nodes/hooks.js';
import { Node } from './nodes/node.js';
import { settle, steps } from './nodes/reactions.js';
import { setText } from './nodes/tree.js';
import { attr } from './nodes/walk.js';
import { HTML, NUMBER, OWNER, STATE } from './slots.js';

const sheets = lazy(() => require('./css/sheets.js') as typeof import('./css/sheets.js'));
const foreign = lazy(() => require('./elements/foreign.js') as typeof import('./elements/foreign.js'));
const ranges = lazy(() => require('./nodes/range.js') as typeof import('./nodes/range.js'));
const selection = lazy(() => require('./nodes/selection.js') as typeof import('./nodes/selection.js'));

exposeNow({
  Node,
  Element,
  HTMLElement,
  CharacterData,
  Text,
  Comment,
  CDATASection,
  ProcessingInstruction,
  DocumentType,
});
exposeNow({
  Document,
  HTMLDocument,
  XMLDocument,
  DocumentFragment,
  ShadowRoot,
  NodeList,
  HTMLCollection,
  Event,
  EventTarget,
});
exposeLazily('Attr NamedNodeMap', () => require('./nodes/attr.js'));
exposeLazily('DOMTokenList DOMStringMap', () => require('./nodes/token-list.js'));
exposeLazily('DOMImplementation', () => require('./nodes/implementation.js'));
exposeLazily('NodeFilter TreeWalker NodeIterator', () => require('./nodes/traversal.js'));
exposeLazily('customElements CustomElementRegistry', () => require('./custom-elements.js'));
exposeLazily('Range', ranges);
exposeLazily('Selection getSelection', selection);
exposeLazily('SVGElement MathMLElement', foreign);
exposeLazily('ValidityState', () => require('./forms/validity.js'));
exposeLazily('ElementInternals', () => require('./forms/internals.js'));
exposeLazily('HTMLOptionsCollection', () => require('./forms/select.js'));
exposeLazily('RadioNodeList HTMLFormControlsCollection', () => require('./forms/form.js'));
exposeLazily('CSS MediaQueryList matchMedia', () => require('./css/namespace.js'));
exposeLazily('CSSStyleDeclaration', () => require('./css/declaration.js'));
exposeLazily('CSSTransition CSSAnimation', () => require('./css/motion.js'));
exposeLazily('getComputedStyle', () => require('./css/computed.js'));
exposeLazily(
  'StyleSheet CSSStyleSheet CSSRule CSSStyleRule CSSGroupingRule CSSMediaRule CSSSupportsRule CSSKeyframesRule CSSFontFaceRule CSSRuleList StyleSheetList',
  sheets,
);

/** `new Image()` and its kind. `fill` takes the constructor's arguments. */
function legacyConstructor(tag: string, fill: (element: Element, ...values: unknown[]) => void): unknown {
  function construct(...values: unknown[]): Element {
    const element = createElement(pageDocument, HTML, tag);
    fill(element, ...values);
    return element;
  }
  construct.prototype = classOfTag(tag).prototype;
  return construct;
}

const setIfGiven = (element: Element, name: string, value: unknown) =>
  value !== undefined && setAttr(element, name, `${value}`);

lazyGlobals({
  ...Object.fromEntries(
    'A SVG G Graphics Geometry Path Use Circle Ellipse Line Polygon Polyline Rect Text TSpan Image ForeignObject'
      .split(' ')
      .map((name) => [`SVG${name}Element`, () => foreign().svgClassNamed(name)]),
  ),
  Audio: () => legacyConstructor('audio', (audio, src) => setIfGiven(audio, 'src', src)),
  Image: () =>
    legacyConstructor('img', (image, width, height) => {
      setIfGiven(image, 'width', width);
      setIfGiven(image, 'height', height);
    }),
  Option: () =>
    legacyConstructor('option', (option, text, value, isDefault, selected) => {
      setText(option, text);
      setIfGiven(option, 'value', value);
      if (isDefault) setAttr(option, 'selected', '');
      if (isDefault || selected) Object.assign(option, { selected });
    }),
});

for (const { prototype } of [Document, ShadowRoot])
  extend<Node>(prototype, {
    get styleSheets() {
      return liveList(sheets().StyleSheetList, () => sheets().sheetsIn(this));
    },
    get adoptedStyleSheets() {
      return sheets().adoptedBy(this);
    },
    set adoptedStyleSheets(list) {
      sheets()
        .adoptedBy(this)
        .splice(0, Infinity, ...list);
    },
    getSelection() {
      return selection().getSelection();
    },
  });

extend<Document>(Document.prototype, {
  prerendering: false,
  wasDiscarded: false,
  fullscreenEnabled: true,
  webkitHidden: false,
  clear() {},
  captureEvents() {},
  releaseEvents() {},
  hasStorageAccess: async () => true,
  createRange() {
    return new (ranges().Range)();
  },
});

for (const { prototype } of [Element, Document])
  for (const name of [
    'querySelectorAll',
    'matches',
    'getElementsByClassName',
    'getElementsByName',
    'contains',
    'compareDocumentPosition',
    'addEventListener',
    'appendChild',
    'attachShadow',
    'createElement',
  ])
    lookNative(Reflect.get(prototype, name));

defineHandlers(Document.prototype, [...GLOBAL_EVENTS, 'readystatechange', 'visibilitychange']);
defineHandlers(globalThis, [...GLOBAL_EVENTS, ...WINDOW_EVENTS]);
Object.defineProperty(globalThis, 'event', {
  get: eventInFlight,
  set: (value) => defineGlobal('event', value),
  configurable: true,
});
Object.defineProperty(globalThis, 'document', {
  value: pageDocument,
  enumerable: true,
  configurable: settings.worker !== undefined,
});

for (const tag of ['body', 'frameset'])
  onElement(tag, {
    connected(body) {
      for (const type of BODY_EVENTS)
        if (attr(body, `on${type}`) !== null) handlerAttributeChanged(body, type, attr(body, `on${type}`));
    },
  });

let hasAutofocused = false;

function autofocus(element: Element): void {
  if (hasAutofocused || attr(element, 'autofocus') === null || element[OWNER] !== pageDocument) return;
  inTask(() => {
    if (!hasAutofocused && !pageDocument[STATE].focused) steps().perform('focus', element);
    hasAutofocused ||= pageDocument[STATE].focused !== null;
  });
}
for (const tag of ['input', 'textarea', 'select', 'button'])
  onElement(tag, { onlyWith: 'autofocus', connected: autofocus });

// The class adds its own hooks as it loads, which a wrapper makes it do.
onElement('img', {});

const revealFragment = () => settle(ask('revealFragment', pageDocument[NUMBER]));
for (const type of ['DOMContentLoaded', 'hashchange'])
  addListener(windowTarget, type, { callback: revealFragment, capture: true });
