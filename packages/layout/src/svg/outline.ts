// The outline of an SVG shape, as straight segments.
import type { PageElement } from '@lp/web/read/snapshot';
import svgPath from 'svgpath';
import type { Point } from '../geometry/rects.js';
import type { Rect } from '../tree/box.js';
import { numbersIn } from '../tree/svg-size.js';

/** The points of each subpath. */
export type Outline = Point[][];

/** A length attribute of the element, in user units. */
export type LengthOf = (attribute: string) => number;

/** Enough to keep a curve across a whole screen within a tenth of a pixel. */
const SEGMENTS_PER_CURVE = 48;

function pathOf({ name, attribs }: PageElement, length: LengthOf): string | undefined {
  switch (name) {
    case 'path':
      return attribs.d ?? '';
    case 'line':
      return `M${length('x1')} ${length('y1')}L${length('x2')} ${length('y2')}`;
    case 'rect':
    case 'image':
    case 'foreignObject':
      return `M${length('x')} ${length('y')}h${length('width')}v${length('height')}h${-length('width')}z`;
    case 'polyline':
    case 'polygon':
      return `M${numbersIn(attribs.points).join(' ')}${name === 'polygon' ? 'z' : ''}`;
    case 'circle':
    case 'ellipse': {
      const [rx, ry] = name === 'circle' ? [length('r'), length('r')] : [length('rx'), length('ry')];
      return `M${length('cx') + rx} ${length('cy')}a${rx} ${ry} 0 0 1 ${-2 * rx} 0a${rx} ${ry} 0 0 1 ${2 * rx} 0z`;
    }
    default:
      return undefined;
  }
}

/** De Casteljau's algorithm, along one axis. */
const bezierAt = (controls: number[], t: number): number =>
  controls.length === 1
    ? (controls[0] as number)
    : bezierAt(
        controls.slice(1).map((next, at) => (controls[at] as number) * (1 - t) + next * t),
        t,
      );

/** Undefined for an element that is no shape. */
export function outlineOf(element: PageElement, length: LengthOf): Outline | undefined {
  const path = pathOf(element, length);
  if (path === undefined) return undefined;
  const outline: Outline = [];
  svgPath(path)
    .abs()
    .unarc()
    .unshort()
    .iterate(([command, ...values], _index, x, y) => {
      const points = outline.at(-1) ?? [];
      const [first = 0, second = 0] = values;
      if (command === 'M') outline.push([{ x: first, y: second }]);
      else if (command === 'H' || command === 'V') points.push(command === 'H' ? { x: first, y } : { x, y: first });
      else if (values.length === 0) points.push(points[0] as Point);
      else {
        const [xs, ys] = [x, y].map((start, axis) => [start, ...values.filter((_, at) => at % 2 === axis)]) as [
          number[],
          number[],
        ];
        const steps = command === 'L' ? 1 : SEGMENTS_PER_CURVE;
        for (let step = 1; step <= steps; step++)
          points.push({ x: bezierAt(xs, step / steps), y: bezierAt(ys, step / steps) });
      }
    });
  return outline;
}

export function boundsOfPoints(points: Point[]): Rect | undefined {
  const [first] = points;
  if (!first) return undefined;
  let [left, top, right, bottom] = [first.x, first.y, first.x, first.y];
  for (const { x, y } of points)
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  return { x: left, y: top, width: right - left, height: bottom - top };
}

const segmentsOf = (points: Point[]): [Point, Point][] => points.slice(1).map((to, at) => [points[at] as Point, to]);

/** Goes `distance` along the outline, or to its end. Returns the point there, and how far that was. */
export function walk(outline: Outline, distance: number): Point & { distance: number } {
  let end = { ...(outline[0]?.[0] ?? { x: 0, y: 0 }), distance: 0 };
  for (const [from, to] of outline.flatMap(segmentsOf)) {
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const share = length > 0 ? Math.min(1, Math.max(0, distance - end.distance) / length) : 1;
    end = {
      x: from.x + (to.x - from.x) * share,
      y: from.y + (to.y - from.y) * share,
      distance: end.distance + length * share,
    };
    if (share < 1) break;
  }
  return end;
}

/** By the nonzero winding rule. */
export function isInside(outline: Outline, { x, y }: Point): boolean {
  let winding = 0;
  for (const [from, to] of outline.flatMap((points) => segmentsOf([...points, points[0] as Point]))) {
    const side = (to.x - from.x) * (y - from.y) - (x - from.x) * (to.y - from.y);
    if (from.y <= y && to.y > y && side > 0) winding++;
    else if (from.y > y && to.y <= y && side < 0) winding--;
  }
  return winding !== 0;
}

export const isNear = (outline: Outline, { x, y }: Point, reach: number): boolean =>
  outline.flatMap(segmentsOf).some(([from, to]) => {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const share = Math.min(1, Math.max(0, ((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1)));
    return Math.hypot(from.x + dx * share - x, from.y + dy * share - y) <= reach;
  });
