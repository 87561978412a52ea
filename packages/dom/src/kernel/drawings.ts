// What the bindings ask about the shapes and text of SVG. Each answer is JSON.
import { EMPTY_RECT, IDENTITY, multiply } from '@lp/layout/geometry/rects';
import { sum } from '@lp/layout/modes/units';
import { Drawing, outerSvgOf } from '@lp/layout/svg/drawing';
import { walk } from '@lp/layout/svg/outline';
import type { PageElement } from '@lp/web/tree/nodes';
import { measured } from './geometry.js';
import { stylesOf } from './styles.js';
import type { World } from './world.js';

const laidOut = (element: PageElement) => measured(element, 'size')?.drawingOf(element)?.drawing;

/** A shape has an outline even where it is not shown. */
function outlineOf(element: PageElement) {
  const owner = stylesOf(element);
  const unshown = () =>
    owner && new Drawing(outerSvgOf(element) ?? element, EMPTY_RECT, (each) => owner.styles.styleOf(each));
  return (laidOut(element) ?? unshown())?.outline(element) ?? [];
}

export const drawings = {
  svgBox(world: World, number: number): string {
    const element = world.element(number);
    const { x, y, width, height } = laidOut(element)?.boundingBox(element) ?? EMPTY_RECT;
    return JSON.stringify({ x, y, width, height });
  },
  svgMatrix(world: World, number: number, toScreen: boolean): string {
    const element = world.element(number);
    const { drawing, toViewport = IDENTITY } =
      measured(element, toScreen ? 'position' : 'size')?.drawingOf(element) ?? {};
    return JSON.stringify(multiply(toScreen ? toViewport : IDENTITY, drawing?.toRoot(element) ?? IDENTITY));
  },
  svgTextLength(world: World, number: number): string {
    const element = world.element(number);
    return JSON.stringify(sum(laidOut(element)?.textRuns(element) ?? [], ({ width }) => width));
  },
  /** The point so far along the outline, with the `distance` to it. */
  svgPointAt: (world: World, number: number, distance: number) =>
    JSON.stringify(walk(outlineOf(world.element(number)), Number(distance))),
};
