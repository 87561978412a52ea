import type { Rect } from '@lp/layout/layout';
import { DOMRectReadOnly } from '../apis/geometry.js';
import { call, parseJson } from '../bridge.js';
import { callPage, inTask } from '../dom/events/dispatch.js';
import { domError, interfaces } from '../dom/idl.js';
import type { Element } from '../dom/nodes/element.js';
import { isElement } from '../dom/nodes/walk.js';
import { numberOf } from '../dom/nodes/wrappers.js';
import { NUMBER, STATE } from '../dom/slots.js';
import { measure } from './measure.js';
import { renderingSteps, requestRendering } from './rendering-step.js';

interface Seen {
  bounds?: Rect;
  rootBounds?: Rect;
  /** Absent where the target does not so much as touch the root. */
  visible?: Rect;
}

const observers = new Set<IntersectionObserver>();

const readOnly = (rect?: Rect) => new DOMRectReadOnly(rect?.x, rect?.y, rect?.width, rect?.height);
const areaOf = (rect?: Rect) => (rect ? rect.width * rect.height : 0);

export class IntersectionObserverEntry {
  declare [STATE]: Seen & { target: Element; time: number; ratio: number; isIntersecting: boolean };

  get target() {
    return this[STATE].target;
  }
  get time() {
    return this[STATE].time;
  }
  get isIntersecting() {
    return this[STATE].isIntersecting;
  }
  get isVisible() {
    return false;
  }
  get intersectionRatio() {
    return this[STATE].ratio;
  }
  get boundingClientRect() {
    return readOnly(this[STATE].bounds);
  }
  get intersectionRect() {
    return readOnly(this[STATE].visible);
  }
  get rootBounds() {
    return readOnly(this[STATE].rootBounds);
  }
}

/** Queues an entry for each target that has crossed a threshold. */
function update(observer: IntersectionObserver): void {
  const { root, rootMargin, thresholds, targets, queued } = observer[STATE];
  for (const [target, lastPassed] of targets) {
    const seen: Seen = parseJson(measure('intersection', target[NUMBER], numberOf(root), rootMargin));
    const whole = areaOf(seen.bounds);
    const ratio = whole > 0 ? Math.min(1, Math.fround(areaOf(seen.visible) / whole)) : Number(!!seen.visible);
    const passed = seen.visible ? thresholds.filter((threshold) => Math.fround(threshold) <= ratio).length : 0;
    if (passed === lastPassed) continue;
    targets.set(target, passed);
    const state = { ...seen, target, time: call('now'), ratio, isIntersecting: passed > 0 };
    queued.push(Object.assign(new IntersectionObserverEntry(), { [STATE]: state }));
  }
}

function deliver(): void {
  for (const observer of observers) {
    update(observer);
    if (observer[STATE].queued.length === 0) continue;
    inTask(() => {
      const entries = observer[STATE].queued.splice(0);
      if (entries.length > 0) callPage(() => observer[STATE].callback.call(observer, entries, observer));
    });
  }
}

function parseMargin(text: string): string {
  const sides = text.trim().split(/\s+/).filter(Boolean);
  if (
    sides.length > 4 ||
    !sides.every((side) => /^[+-]?(?:\d*\.)?\d+(?:e[+-]?\d+)?(?:px|%)$/i.test(side) || side === '0')
  )
    throw domError(
      'SyntaxError',
      "Failed to construct 'IntersectionObserver': rootMargin must be specified in pixels or percent.",
    );
  const [top = '0px', right = top, bottom = top, left = right] = sides.map((side) =>
    side.endsWith('%') ? `${Number.parseFloat(side)}%` : `${Math.floor(Number.parseFloat(side))}px`,
  );
  return [top, right, bottom, left].join(' ');
}

function parseThresholds(given: number | number[]): readonly number[] {
  const thresholds = (typeof given === 'object' ? [...given] : [given]).map(Number);
  if (!thresholds.every((threshold) => threshold >= 0 && threshold <= 1))
    throw new RangeError(
      "Failed to construct 'IntersectionObserver': Threshold values must be numbers between 0 and 1",
    );
  return Object.freeze(thresholds.length > 0 ? thresholds.sort((a, b) => a - b) : [0]);
}

function retire(observer: IntersectionObserver): void {
  observers.delete(observer);
  if (observers.size === 0) renderingSteps.delete('intersection');
}

export class IntersectionObserver {
  declare [STATE]: {
    callback(entries: IntersectionObserverEntry[], observer: IntersectionObserver): void;
    root: Element | null;
    rootMargin: string;
    thresholds: readonly number[];
    /** Each with how many thresholds it had passed at the last report. */
    targets: Map<Element, number | undefined>;
    queued: IntersectionObserverEntry[];
  };

  constructor(callback: IntersectionObserver[typeof STATE]['callback'], options?: IntersectionObserverInit) {
    if (typeof callback !== 'function')
      throw new TypeError("Failed to construct 'IntersectionObserver': parameter 1 is not of type 'Function'.");
    this[STATE] = {
      callback,
      root: (options?.root ?? null) as Element | null,
      rootMargin: parseMargin(`${options?.rootMargin ?? ''}`),
      thresholds: parseThresholds(options?.threshold ?? 0),
      targets: new Map(),
      queued: [],
    };
  }

  get root() {
    return this[STATE].root;
  }
  get rootMargin() {
    return this[STATE].rootMargin;
  }
  get thresholds() {
    return this[STATE].thresholds;
  }

  observe(target: Element) {
    if (!isElement(target))
      throw new TypeError(
        "Failed to execute 'observe' on 'IntersectionObserver': parameter 1 is not of type 'Element'.",
      );
    if (this[STATE].targets.has(target)) return;
    this[STATE].targets.set(target, undefined);
    observers.add(this);
    renderingSteps.set('intersection', deliver);
    requestRendering();
  }
  unobserve(target: Element) {
    this[STATE].targets.delete(target);
    if (this[STATE].targets.size === 0) retire(this);
  }
  disconnect() {
    this[STATE].targets.clear();
    this[STATE].queued.length = 0;
    retire(this);
  }
  takeRecords() {
    return this[STATE].queued.splice(0);
  }
}
interfaces({ IntersectionObserver, IntersectionObserverEntry });
