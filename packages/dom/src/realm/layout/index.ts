// The members through which a page measures and scrolls. The kernel does the layout.
import type { Measure } from '../../kernel/geometry.js';
import { ask } from '../bridge.js';
import { HTMLElement } from '../dom/elements/create.js';
import { addListener, onListen, windowTarget } from '../dom/events/event-target.js';
import { exposeLazily, lazy } from '../dom/idl.js';
import { Document, pageDocument } from '../dom/nodes/document.js';
import { Element } from '../dom/nodes/element.js';
import { ShadowRoot } from '../dom/nodes/fragment.js';
import type { Node } from '../dom/nodes/node.js';
import { nodeAt, nodesAt } from '../dom/nodes/wrappers.js';
import { NUMBER } from '../dom/slots.js';
import { defineGlobal, defineGlobals, extend } from '../globals.js';
import { measure } from './measure.js';
import { type ScrollArguments, scrollIntoView, scrollPosition, scrollTo } from './scrolling.js';

export const rects = lazy(() => require('./rects.js') as typeof import('./rects.js'));
const renderingStep = () => require('./rendering-step.js') as typeof import('./rendering-step.js');

function defineMeasures(prototype: object, members: Measure[]): void {
  for (const member of members)
    Object.defineProperty(prototype, member, {
      configurable: true,
      get(this: Element) {
        return measure('measure', this[NUMBER], member);
      },
    });
}
defineMeasures(HTMLElement.prototype, ['offsetWidth', 'offsetHeight', 'offsetLeft', 'offsetTop']);
defineMeasures(Element.prototype, [
  'clientWidth',
  'clientHeight',
  'clientLeft',
  'clientTop',
  'scrollWidth',
  'scrollHeight',
]);

extend<Element>(HTMLElement.prototype, {
  get offsetParent() {
    return nodeAt(measure('offsetParent', this[NUMBER]));
  },
});

extend<Element>(Element.prototype, {
  get currentCSSZoom() {
    return 1;
  },
  getBoundingClientRect() {
    return rects().boundingRect(this);
  },
  getClientRects() {
    return rects().rectListOf(measure('clientRects', this[NUMBER]));
  },
  get scrollLeft() {
    return scrollPosition(this, 'x');
  },
  set scrollLeft(left) {
    scrollTo(this, [{ left }]);
  },
  get scrollTop() {
    return scrollPosition(this, 'y');
  },
  set scrollTop(top) {
    scrollTo(this, [{ top }]);
  },
  scroll(...to: ScrollArguments) {
    scrollTo(this, to);
  },
  scrollTo(...to: ScrollArguments) {
    scrollTo(this, to);
  },
  scrollBy(...by: ScrollArguments) {
    scrollTo(this, by, true);
  },
  scrollIntoView(options?: boolean | ScrollIntoViewOptions) {
    scrollIntoView(this, options);
  },
  scrollIntoViewIfNeeded(centres = true) {
    const alignment = centres ? 'if-needed' : 'nearest';
    measure('scrollIntoView', this[NUMBER], alignment, alignment);
  },
});

function elementsAt(root: Node, x: number, y: number): Node[] {
  if (!Number.isFinite(Number(x) + Number(y))) throw new TypeError('The provided double value is non-finite.');
  return nodesAt(measure('elementsAt', root[NUMBER], Number(x), Number(y)));
}

for (const { prototype } of [Document, ShadowRoot])
  extend<Node>(prototype, {
    elementFromPoint(x: number, y: number) {
      return elementsAt(this, x, y)[0] ?? null;
    },
    elementsFromPoint(x: number, y: number) {
      return elementsAt(this, x, y);
    },
  });

defineGlobals({
  scroll: (...to: ScrollArguments) => scrollTo(pageDocument, to),
  scrollTo: (...to: ScrollArguments) => scrollTo(pageDocument, to),
  scrollBy: (...by: ScrollArguments) => scrollTo(pageDocument, by, true),
});

const WINDOW_MEASURES = {
  scrollX: () => scrollPosition(pageDocument, 'x'),
  scrollY: () => scrollPosition(pageDocument, 'y'),
  pageXOffset: () => scrollPosition(pageDocument, 'x'),
  pageYOffset: () => scrollPosition(pageDocument, 'y'),
  innerWidth: () => measure('viewportSize', pageDocument[NUMBER], 'width'),
  innerHeight: () => measure('viewportSize', pageDocument[NUMBER], 'height'),
};
for (const [name, get] of Object.entries(WINDOW_MEASURES))
  Object.defineProperty(globalThis, name, {
    configurable: true,
    enumerable: true,
    get,
    set: (value) => defineGlobal(name, value),
  });

onListen('scroll scrollend', () => renderingStep().listenToScrolling());
addListener(windowTarget, 'DOMContentLoaded', {
  callback: () => ask('scrollToFragment', pageDocument[NUMBER], false),
  capture: true,
});

exposeLazily('IntersectionObserver IntersectionObserverEntry', () => require('./intersection-observer.js'));
exposeLazily('ResizeObserver ResizeObserverEntry ResizeObserverSize', () => require('./resize-observer.js'));
