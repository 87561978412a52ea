import { type Box, type Float, NO_FLOATS } from '../tree/box.js';

/** The room between floats. */
export interface Band {
  readonly left: number;
  readonly right: number;
  /** The next height at which it may widen. Undefined if no float narrows it. */
  readonly next: number | undefined;
}

/** `left`, `right`, `both` or `none`, from a value of `float` or `clear`. */
function physicalSide(box: Box, value: string): string {
  if (!value.startsWith('inline-')) return value;
  return (value === 'inline-start') === (box.parent?.style.direction !== 'rtl') ? 'left' : 'right';
}

export const floatSide = (box: Box): 'left' | 'right' =>
  physicalSide(box, box.style.float) === 'right' ? 'right' : 'left';

export const clearSide = (box: Box): string => physicalSide(box, box.style.clear);

export const moved = ({ side, left, right, top, bottom }: Float, x: number, y: number): Float => ({
  side,
  left: left + x,
  right: right + x,
  top: top + y,
  bottom: bottom + y,
});

/** The floats that the content of one block flows around, from the corner of its border box. */
export class Floats {
  /** Those from inside the block. */
  readonly own: Float[] = [];
  /** Those that a later box may still meet. */
  private active: readonly Float[];
  private lastTop = Number.NEGATIVE_INFINITY;

  constructor(
    intruding: readonly Float[],
    private readonly left: number,
    private readonly right: number,
  ) {
    this.active = intruding;
    for (const { top } of intruding) this.lastTop = Math.max(this.lastTop, top);
  }

  get isEmpty(): boolean {
    return this.active.length === 0;
  }

  someBeginBelow(y: number): boolean {
    return this.lastTop > y;
  }

  add(float: Float): void {
    this.own.push(float);
    this.lastTop = Math.max(this.lastTop, float.top);
    this.active = [...this.active, float];
  }

  /** Forgets the floats that end above the flow, which keeps a long run of them linear. */
  passed(y: number): void {
    if (this.active.some(({ bottom }) => bottom <= y)) this.active = this.active.filter(({ bottom }) => bottom > y);
  }

  /** Those that reach into a child with its corner at this point. */
  intruding(x: number, y: number): readonly Float[] {
    if (this.isEmpty) return NO_FLOATS;
    return this.active.filter(({ bottom }) => bottom > y).map((float) => moved(float, -x, -y));
  }

  band(y: number, height: number): Band {
    let { left, right } = this;
    let next: number | undefined;
    for (const float of this.active) {
      if (float.bottom <= y || (float.top > y && float.top >= y + height)) continue;
      if (float.side === 'left' ? float.right <= this.left : float.left >= this.right) continue;
      if (float.side === 'left') left = Math.max(left, float.right);
      else right = Math.min(right, float.left);
      next = Math.min(next ?? float.bottom, float.bottom);
    }
    return { left, right, next };
  }

  /** Where the floats that the box clears end. */
  clearance(box: Box): number {
    let y = Number.NEGATIVE_INFINITY;
    if (this.isEmpty || box.style.clear === 'none') return y;
    const clear = clearSide(box);
    for (const { side, bottom } of this.active) if (clear === 'both' || clear === side) y = Math.max(y, bottom);
    return y;
  }

  /** The highest that a float may stand, when the flow has come to `y`. */
  highest(box: Box, y: number): number {
    return Math.max(y, this.lastTop, this.clearance(box));
  }

  /** Puts a float that is laid out at `y`, or as far below as it takes to fit. */
  place(box: Box, y: number): void {
    const [width, height] = [box.width + box.marginWidth, Math.max(0, box.height + box.marginHeight)];
    let top = this.highest(box, y);
    let band = this.band(top, height);
    while (band.next !== undefined && band.right - band.left < width) {
      top = band.next;
      band = this.band(top, height);
    }
    const side = floatSide(box);
    const left = side === 'left' ? band.left : band.right - width;
    box.x = left + box.margin.left;
    box.y = top + box.margin.top;
    // No later float stands higher, and of those that end above, only the lowest on each side matters to the flow.
    if (this.active.length > CROWD) this.active = thinned(this.active, top);
    this.add({ side, left, right: left + width, top, bottom: top + height });
  }
}

const CROWD = 64;

/** Merges the floats of each side that end above `y` into one. */
function thinned(floats: readonly Float[], y: number): Float[] {
  const merged = new Map<string, Float>();
  for (const float of floats.filter(({ bottom }) => bottom <= y)) {
    const other = merged.get(float.side) ?? float;
    merged.set(float.side, {
      side: float.side,
      left: Math.min(float.left, other.left),
      right: Math.max(float.right, other.right),
      top: Math.min(float.top, other.top),
      bottom: Math.max(float.bottom, other.bottom),
    });
  }
  return [...merged.values(), ...floats.filter(({ bottom }) => bottom > y)];
}
