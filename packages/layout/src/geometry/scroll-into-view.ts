// CSSOM View: "scroll a target into view", through every scroller around it.
import { pixelsOr0 } from '../modes/units.js';
import type { Box, Rect } from '../tree/box.js';
import { containerOf, isFixedToViewport, paddingBox } from './containers.js';
import type { Geometry } from './geometry.js';
import { inset, intersection, invert, mapRect, type Point, shifted } from './rects.js';

/** `if-needed` centres what is not wholly in view, as focusing does. */
export type ScrollAlignment = 'start' | 'center' | 'end' | 'nearest' | 'if-needed';

export interface ScrollAlignments {
  readonly block: ScrollAlignment;
  readonly inline: ScrollAlignment;
}

function distance(align: ScrollAlignment, start: number, size: number, viewStart: number, viewSize: number): number {
  const [toStart, toEnd] = [start - viewStart, start + size - viewStart - viewSize];
  if (align === 'start') return toStart;
  if (align === 'end') return toEnd;
  const isInView = toStart * toEnd <= 0;
  if (align !== 'center' && isInView) return 0;
  const isPartlyInView = toStart < viewSize && toEnd > -viewSize;
  if (align === 'center' || (align === 'if-needed' && !isPartlyInView)) return (toStart + toEnd) / 2;
  return Math.abs(toStart) < Math.abs(toEnd) ? toStart : toEnd;
}

function viewOf(scroller: Box, { style }: Box): Rect {
  const port = paddingBox(scroller);
  return inset(port, {
    top: pixelsOr0(style.scrollPaddingTop, port.height),
    right: pixelsOr0(style.scrollPaddingRight, port.width),
    bottom: pixelsOr0(style.scrollPaddingBottom, port.height),
    left: pixelsOr0(style.scrollPaddingLeft, port.width),
  });
}

/** `target` is in the viewport's coordinates. Returns where it then is. */
export function scrollIntoView(
  geometry: Geometry,
  box: Box,
  target: Rect,
  { block, inline }: ScrollAlignments,
  scrollTo: (scroller: Box, position: Point) => Point,
): Rect {
  let rect = target;
  for (let child = box, scroller = containerOf(box); scroller; child = scroller, scroller = containerOf(scroller)) {
    if (!scroller.scrolls || isFixedToViewport(child)) continue;
    const matrix = geometry.toViewport(scroller);
    const inverse = invert(matrix);
    if (!inverse) break;
    const local = mapRect(inverse, rect);
    // The viewport's scroll padding is that of the root element.
    const view = viewOf(scroller, scroller.parent ? scroller : (scroller.children[0] as Box));
    const from = geometry.scrollOf(scroller);
    const to = scrollTo(scroller, {
      x: from.x + distance(inline, local.x, local.width, view.x, view.width),
      y: from.y + distance(block, local.y, local.height, view.y, view.height),
    });
    const moved = shifted(local, from.x - to.x, from.y - to.y);
    rect = mapRect(matrix, intersection(moved, paddingBox(scroller)) ?? moved);
  }
  return rect;
}
