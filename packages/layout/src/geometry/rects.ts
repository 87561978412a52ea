// Points, rectangles and 2D matrices.
import type { Edges, Rect } from '../tree/box.js';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const ORIGIN: Point = { x: 0, y: 0 };
export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
export const EMPTY_RECT: Readonly<Rect> = { x: 0, y: 0, width: 0, height: 0 };

export const translation = (x: number, y: number): Matrix => [1, 0, 0, 1, x, y];

/** `inner` applies first. */
export const multiply = ([a, b, c, d, e, f]: Matrix, inner: Matrix): Matrix => [
  a * inner[0] + c * inner[1],
  b * inner[0] + d * inner[1],
  a * inner[2] + c * inner[3],
  b * inner[2] + d * inner[3],
  a * inner[4] + c * inner[5] + e,
  b * inner[4] + d * inner[5] + f,
];

/** Undefined for a matrix that flattens everything. */
export function invert([a, b, c, d, e, f]: Matrix): Matrix | undefined {
  const det = a * d - b * c;
  return det === 0 ? undefined : [d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det];
}

export const mapPoint = ([a, b, c, d, e, f]: Matrix, { x, y }: Point): Point => ({
  x: a * x + c * y + e,
  y: b * x + d * y + f,
});

/** The smallest upright rectangle around the result. */
export function mapRect(matrix: Matrix, rect: Rect): Rect {
  const [a, b, c, d] = matrix;
  const { width, height } = rect;
  const { x, y } = mapPoint(matrix, rect);
  return {
    x: x + Math.min(0, a * width) + Math.min(0, c * height),
    y: y + Math.min(0, b * width) + Math.min(0, d * height),
    width: Math.abs(a * width) + Math.abs(c * height),
    height: Math.abs(b * width) + Math.abs(d * height),
  };
}

export const shifted = ({ x, y, width, height }: Rect, dx: number, dy: number): Rect => ({
  x: x + dx,
  y: y + dy,
  width,
  height,
});

export const rectFrom = ({ left, top, right, bottom }: Edges): Rect => ({
  x: left,
  y: top,
  width: right - left,
  height: bottom - top,
});

export const inset = ({ x, y, width, height }: Rect, { top, right, bottom, left }: Edges): Rect => ({
  x: x + left,
  y: y + top,
  width: Math.max(0, width - left - right),
  height: Math.max(0, height - top - bottom),
});

export const outset = (rect: Rect, { top, right, bottom, left }: Edges): Rect =>
  inset(rect, { top: -top, right: -right, bottom: -bottom, left: -left });

/** A hit test takes the pixel that begins at the point, so an edge within that pixel is hit. */
export const touches = ({ x, y, width, height }: Rect, point: Point): boolean =>
  width > 0 && height > 0 && point.x + 1 > x && point.x < x + width && point.y + 1 > y && point.y < y + height;

export function union(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

/** Rectangles that only touch have an empty intersection. Those that are apart have none. */
export function intersection(a: Rect, b: Rect): Rect | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [width, height] = [Math.min(a.x + a.width, b.x + b.width) - x, Math.min(a.y + a.height, b.y + b.height) - y];
  return width < 0 || height < 0 ? undefined : { x, y, width, height };
}

/** As `getBoundingClientRect` has it: empty rectangles count only if there are no others. */
export function boundsOf(rects: readonly Rect[], counts = ({ width, height }: Rect) => width > 0 && height > 0): Rect {
  const filled = rects.filter(counts);
  return filled.length > 0 ? filled.reduce(union) : (rects.at(-1) ?? EMPTY_RECT);
}
