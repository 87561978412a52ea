import { interfaces } from '../dom/idl.js';
import { STATE } from '../dom/slots.js';

type Bounds = { x: number; y: number; width: number; height: number };

/** It reads its bounds on each use, so that a measured rectangle can work them out late. */
export class DOMRectReadOnly {
  declare [STATE]: Bounds;

  constructor(x = 0, y = 0, width = 0, height = 0) {
    this[STATE] = { x, y, width, height };
  }

  static fromRect({ x, y, width, height }: Partial<Bounds> = {}) {
    return new DOMRect(x, y, width, height);
  }
  get x() {
    return this[STATE].x;
  }
  get y() {
    return this[STATE].y;
  }
  get width() {
    return this[STATE].width;
  }
  get height() {
    return this[STATE].height;
  }
  get left() {
    return this.x;
  }
  get top() {
    return this.y;
  }
  get right() {
    return this.x + this.width;
  }
  get bottom() {
    return this.y + this.height;
  }
  toJSON() {
    const { x, y, width, height, top, right, bottom, left } = this;
    return { x, y, width, height, top, right, bottom, left };
  }
}

export class DOMRect extends DOMRectReadOnly {}
for (const name of ['x', 'y', 'width', 'height'] as const)
  Object.defineProperty(DOMRect.prototype, name, {
    configurable: true,
    get(this: DOMRect) {
      return this[STATE][name];
    },
    set(this: DOMRect, value: number) {
      this[STATE] = { ...this[STATE], [name]: Number(value) };
    },
  });

export class DOMRectList {
  [index: number]: DOMRect;
  declare [STATE]: DOMRect[];

  constructor(rects: DOMRect[]) {
    Object.assign(this, rects);
    this[STATE] = rects;
  }

  get length() {
    return this[STATE].length;
  }
  item(index: number) {
    return this[STATE][index] ?? null;
  }
  [Symbol.iterator]() {
    return this[STATE].values();
  }
}
interfaces({ DOMRectReadOnly, DOMRect, DOMRectList });
