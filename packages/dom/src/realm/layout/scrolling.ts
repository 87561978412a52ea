import type { ScrollAlignment } from '@lp/layout/layout';
import { pageDocument } from '../dom/nodes/document.js';
import type { Node } from '../dom/nodes/node.js';
import { NUMBER } from '../dom/slots.js';
import { measure } from './measure.js';

export type ScrollArguments = [left?: number | ScrollToOptions, top?: number];

export const scrollPosition = (scroller: Node, axis: 'x' | 'y'): number =>
  measure('scrollPosition', scroller[NUMBER], axis);

/** It arrives at once, also where a browser would glide. */
export function scrollTo(scroller: Node, [first, second]: ScrollArguments, isRelative = false): void {
  const { left, top } = typeof first === 'object' ? (first ?? {}) : { left: first, top: second };
  const along = (amount: unknown, axis: 'x' | 'y') =>
    amount === undefined ? undefined : Number(amount) + (isRelative ? scrollPosition(scroller, axis) : 0);
  measure('scrollTo', scroller[NUMBER], along(left, 'x'), along(top, 'y'));
}

/** What a page key scrolls of the viewport's height. */
const PAGE_STEP = 0.875;

export function scrollByPages(pages: number): void {
  const top = pages * PAGE_STEP * measure('viewportSize', pageDocument[NUMBER], 'height');
  scrollTo(pageDocument, [{ top }], true);
}

export function scrollIntoView(element: Node, options: boolean | ScrollIntoViewOptions = true): void {
  const given = typeof options === 'object' ? (options ?? {}) : { block: options ? 'start' : 'end' };
  const { block = 'start', inline = 'nearest' } = given as ScrollIntoViewOptions;
  measure('scrollIntoView', element[NUMBER], `${block}` as ScrollAlignment, `${inline}` as ScrollAlignment);
}
