import type { Rect, Size } from '@lp/layout/layout';
import { DOMRectReadOnly } from '../apis/geometry.js';
import { parseJson } from '../bridge.js';
import { callPage } from '../dom/events/dispatch.js';
import { interfaces } from '../dom/idl.js';
import type { Element } from '../dom/nodes/element.js';
import { isElement } from '../dom/nodes/walk.js';
import { NUMBER, STATE } from '../dom/slots.js';
import { measure } from './measure.js';
import { renderingSteps, requestRendering } from './rendering-step.js';

interface Sizes {
  content: Rect;
  border: Size;
  depth: number;
}

interface Observation {
  readonly box: 'content' | 'border';
  /** Undefined until the first report. */
  last?: Size;
}

const observers = new Set<ResizeObserver>();

export class ResizeObserverSize {
  declare [STATE]: Size;

  get inlineSize() {
    return this[STATE].width;
  }
  get blockSize() {
    return this[STATE].height;
  }
}

const sizeList = (size: Size) => Object.freeze([Object.assign(new ResizeObserverSize(), { [STATE]: size })]);

export class ResizeObserverEntry {
  declare [STATE]: Sizes & { target: Element };

  get target() {
    return this[STATE].target;
  }
  get contentRect() {
    const { x, y, width, height } = this[STATE].content;
    return new DOMRectReadOnly(x, y, width, height);
  }
  get contentBoxSize() {
    return sizeList(this[STATE].content);
  }
  get borderBoxSize() {
    return sizeList(this[STATE].border);
  }
  get devicePixelContentBoxSize() {
    const { width, height } = this[STATE].content;
    return sizeList({ width: Math.round(width), height: Math.round(height) });
  }
}

/** The entries for the targets that have changed size and lie deeper than `depth`. */
function gather(observer: ResizeObserver, depth: number): ResizeObserverEntry[] {
  return [...observer[STATE].targets].flatMap(([target, observation]) => {
    const sizes: Sizes = parseJson(measure('observedSizes', target[NUMBER]));
    const [size, { last }] = [sizes[observation.box], observation];
    if (sizes.depth <= depth || (size.width === last?.width && size.height === last.height)) return [];
    observation.last = size;
    return Object.assign(new ResizeObserverEntry(), { [STATE]: { ...sizes, target } });
  });
}

/** A callback may resize more. Each further round takes only deeper targets, so the loop ends. */
function deliver(): void {
  for (let depth = 0; Number.isFinite(depth); ) {
    const active = [...observers].map((observer) => ({ observer, entries: gather(observer, depth) }));
    depth = Number.POSITIVE_INFINITY;
    for (const { observer, entries } of active) {
      for (const entry of entries) depth = Math.min(depth, entry[STATE].depth);
      if (entries.length > 0 && observers.has(observer))
        callPage(() => observer[STATE].callback.call(observer, entries, observer));
    }
  }
}

function retire(observer: ResizeObserver): void {
  observers.delete(observer);
  if (observers.size === 0) renderingSteps.delete('resize');
}

export class ResizeObserver {
  declare [STATE]: {
    callback(entries: ResizeObserverEntry[], observer: ResizeObserver): void;
    targets: Map<Element, Observation>;
  };

  constructor(callback: ResizeObserver[typeof STATE]['callback']) {
    if (typeof callback !== 'function')
      throw new TypeError("Failed to construct 'ResizeObserver': parameter 1 is not of type 'Function'.");
    this[STATE] = { callback, targets: new Map() };
  }

  observe(target: Element, options?: ResizeObserverOptions) {
    if (!isElement(target))
      throw new TypeError("Failed to execute 'observe' on 'ResizeObserver': parameter 1 is not of type 'Element'.");
    const box = options?.box === 'border-box' ? 'border' : 'content';
    if (this[STATE].targets.get(target)?.box === box) return;
    this[STATE].targets.set(target, { box });
    observers.add(this);
    renderingSteps.set('resize', deliver);
    requestRendering();
  }
  unobserve(target: Element) {
    this[STATE].targets.delete(target);
    if (this[STATE].targets.size === 0) retire(this);
  }
  disconnect() {
    this[STATE].targets.clear();
    retire(this);
  }
}
interfaces({ ResizeObserver, ResizeObserverEntry, ResizeObserverSize });
