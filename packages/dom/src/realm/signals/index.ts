// The members through which a page meets what this engine cannot do. Each loads its work on first use.
import { HTMLElement } from '../dom/elements/create.js';
import { exposeLazily, lazy } from '../dom/idl.js';
import { Document, pageDocument } from '../dom/nodes/document.js';
import { Element } from '../dom/nodes/element.js';
import { ShadowRoot } from '../dom/nodes/fragment.js';
import { defineGlobal, defineGlobals, extend } from '../globals.js';
import { signal } from '../report.js';
import type { ScrollArguments } from './scrolling.js';

export const layout = lazy(() => require('./layout.js') as typeof import('./layout.js'));
export const guesses = lazy(() => require('./guesses.js') as typeof import('./guesses.js'));
const scrolling = lazy(() => require('./scrolling.js') as typeof import('./scrolling.js'));
const rendering = lazy(() => require('../dom/css/rendering.js') as typeof import('../dom/css/rendering.js'));

export { unsupportedGlobal } from './unsupported.js';

/** The left and top of each element, or document, that has been scrolled. */
export const scrolled = new Map<object, number[]>();

const position = (element: Element | undefined, axis: 0 | 1) =>
  scrolled.size > 0 ? scrolling().scrollPosition(element, axis) : 0;

function defineMeasures(prototype: object, names: (keyof ReturnType<typeof layout>['MEASURES'])[]): void {
  for (const name of names)
    Object.defineProperty(prototype, name, {
      configurable: true,
      get(this: Element) {
        return layout().MEASURES[name](this);
      },
    });
}
defineMeasures(HTMLElement.prototype, ['offsetWidth', 'offsetHeight', 'offsetLeft', 'offsetTop', 'offsetParent']);
defineMeasures(Element.prototype, [
  'clientWidth',
  'clientHeight',
  'clientLeft',
  'clientTop',
  'scrollWidth',
  'scrollHeight',
]);

extend<Element>(Element.prototype, {
  getBoundingClientRect() {
    return layout().boundingRect(this);
  },
  getClientRects() {
    return rendering().isRendered(this) ? [layout().boundingRect(this)] : [];
  },
  checkVisibility(options?: CheckVisibilityOptions) {
    return options?.visibilityProperty || options?.checkVisibilityCSS
      ? rendering().isVisible(this)
      : rendering().isRendered(this);
  },
  get scrollLeft() {
    return position(this, 0);
  },
  set scrollLeft(left) {
    if (left || scrolled.size > 0) scrolling().scrollTo(this, [{ left }]);
  },
  get scrollTop() {
    return position(this, 1);
  },
  set scrollTop(top) {
    if (top || scrolled.size > 0) scrolling().scrollTo(this, [{ top }]);
  },
  scroll(...to: ScrollArguments) {
    scrolling().scrollTo(this, to);
  },
  scrollTo(...to: ScrollArguments) {
    scrolling().scrollTo(this, to);
  },
  scrollBy(...by: ScrollArguments) {
    scrolling().scrollTo(this, by, true);
  },
  scrollIntoView() {
    scrolling().scrollTo(undefined, [{ top: 1 }]);
  },
  scrollIntoViewIfNeeded() {},
  async requestFullscreen() {
    signal('certain', 'the page went full screen');
  },
});

for (const { prototype } of [Document, ShadowRoot])
  extend(prototype, {
    elementFromPoint: () => guesses().guess(layout().LAYOUT, pageDocument.body),
    elementsFromPoint: () => guesses().guess(layout().LAYOUT, [pageDocument.body]),
    fullscreenElement: null,
    pointerLockElement: null,
    pictureInPictureElement: null,
  });

extend(Document.prototype, {
  execCommand(command: string) {
    if (!/^(copy|BackgroundImageCache)$/i.test(command)) signal('certain', 'the page used document.execCommand');
    return command === 'copy';
  },
  queryCommandSupported: () => true,
  get designMode() {
    return 'off';
  },
  set designMode(mode) {
    if (mode === 'on') signal('certain', 'the page used a rich text editor');
  },
  queryCommandEnabled: () => guesses().guess('the page used document.execCommand', false),
  queryCommandState: () => guesses().guess('the page used document.execCommand', false),
});

const scrollWindow = (...to: ScrollArguments) => {
  if (scrolled.size > 0 || to.some(Boolean)) scrolling().scrollTo(undefined, to);
};
defineGlobals({
  scroll: scrollWindow,
  scrollTo: scrollWindow,
  scrollBy: (...by: ScrollArguments) => scrolling().scrollTo(undefined, by, true),
});

for (const [name, axis] of [
  ['scrollX', 0],
  ['scrollY', 1],
  ['pageXOffset', 0],
  ['pageYOffset', 1],
] as const)
  Object.defineProperty(globalThis, name, {
    configurable: true,
    get: () => position(undefined, axis),
    set: (value) => defineGlobal(name, value),
  });

exposeLazily('IntersectionObserver IntersectionObserverEntry ResizeObserver ResizeObserverEntry', () =>
  require('./observers.js'),
);
exposeLazily('CanvasRenderingContext2D ImageData Path2D', () => require('./canvas.js'));
