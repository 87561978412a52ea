// IntersectionObserver and ResizeObserver. Each reports its first observation, as if all that is shown were in view.
// If the page then changes content, it has shown that content depends on layout.
import { DOMRect } from '../apis/geometry.js';
import { isRendered } from '../dom/css/rendering.js';
import { callPage, inTask } from '../dom/events/dispatch.js';
import { interfaces } from '../dom/idl.js';
import type { Element } from '../dom/nodes/element.js';
import { isElement } from '../dom/nodes/walk.js';
import { STATE } from '../dom/slots.js';
import { settings } from '../settings.js';
import { afterTask, changeCount } from '../tasks.js';
import { doubt, WATCH } from './guesses.js';
import { boundingRect, LAYOUT } from './layout.js';

const VISIBILITY = 'the page waits for elements to come into view';

type Callback = (entries: object[], observer: Observer) => void;

interface Watch {
  observer: Observer;
  callback: Callback;
  /** Whether each target was shown when it was last reported. */
  targets: Map<Element, boolean | undefined>;
  entryFor(target: Element, isShown: boolean, isFirst: boolean): object | undefined;
}

const watches = new Set<Watch>();
let [isQueued, checkedAt] = [false, 0];

export const isObserving = (): boolean => [...watches].some(({ observer }) => observer instanceof IntersectionObserver);

function deliver(): void {
  isQueued = false;
  for (const { observer, callback, targets, entryFor } of [...watches]) {
    const entries = [...targets].flatMap(([target, wasShown]) => {
      const isShown = isRendered(target);
      targets.set(target, isShown);
      return (isShown !== wasShown && entryFor(target, isShown, wasShown === undefined)) || [];
    });
    if (entries.length > 0) callPage(() => callback.call(observer, entries, observer));
  }
  checkedAt = changeCount();
}

function queueDelivery(): void {
  if (!isQueued) inTask(deliver);
  isQueued = true;
}

afterTask(() => {
  if (watches.size > 0 && checkedAt !== changeCount()) queueDelivery();
});

class Observer {
  declare [STATE]: Watch;

  constructor(callback: Callback, entryFor: Watch['entryFor']) {
    if (typeof callback !== 'function')
      throw new TypeError("Failed to construct the observer: parameter 1 is not of type 'Function'.");
    this[STATE] = { observer: this, callback, targets: new Map(), entryFor };
  }

  observe(target: Element) {
    if (!isElement(target)) throw new TypeError("Failed to execute 'observe': parameter 1 is not of type 'Element'.");
    if (!this[STATE].targets.has(target)) this[STATE].targets.set(target, undefined);
    watches.add(this[STATE]);
    queueDelivery();
  }
  unobserve(target: Element) {
    this[STATE].targets.delete(target);
    if (this[STATE].targets.size === 0) watches.delete(this[STATE]);
  }
  disconnect() {
    this[STATE].targets.clear();
    watches.delete(this[STATE]);
  }
}

export class IntersectionObserverEntry {
  declare [STATE]: [target: Element, isShown: boolean];
  readonly time = performance.now();

  get target() {
    return this[STATE][0];
  }
  get isIntersecting() {
    return this[STATE][1];
  }
  get intersectionRatio() {
    return Number(this[STATE][1]);
  }
  get boundingClientRect() {
    return boundingRect(this.target);
  }
  get intersectionRect() {
    return boundingRect(this.target);
  }
  get rootBounds() {
    return new DOMRect(0, 0, settings.viewport.width, settings.viewport.height);
  }
}

export class IntersectionObserver extends Observer {
  readonly root: unknown;
  readonly rootMargin: string;
  readonly thresholds: number[];

  constructor(callback: Callback, options?: IntersectionObserverInit) {
    super(callback, (target, isShown) => {
      if (isShown) doubt(VISIBILITY, WATCH.visibility);
      return Object.assign(new IntersectionObserverEntry(), { [STATE]: [target, isShown] });
    });
    this.root = options?.root ?? null;
    this.rootMargin = options?.rootMargin ?? '0px 0px 0px 0px';
    this.thresholds = [options?.threshold ?? 0].flat();
  }

  takeRecords() {
    return [];
  }
}

export class ResizeObserverEntry {
  constructor(readonly target: Element) {}

  get contentRect() {
    return boundingRect(this.target);
  }
  get borderBoxSize() {
    return [{ inlineSize: this.contentRect.width, blockSize: this.contentRect.height }];
  }
  get contentBoxSize() {
    return this.borderBoxSize;
  }
}

export class ResizeObserver extends Observer {
  constructor(callback: Callback) {
    super(callback, (target, isShown, isFirst) => {
      if (isFirst && !isShown) return undefined;
      doubt(LAYOUT);
      return new ResizeObserverEntry(target);
    });
  }
}
interfaces({ Observer, IntersectionObserver, IntersectionObserverEntry, ResizeObserver, ResizeObserverEntry });
