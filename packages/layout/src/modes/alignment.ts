// CSS Box Alignment, as flex, grid and positioned boxes share it.
import type { Offset } from '@lp/web/css/style';
import { Box } from '../tree/box.js';
import { snap } from './units.js';

/** The value without `safe`, `unsafe`, `first` or `legacy`. */
export const keywordOf = (value: string): string => value.slice(value.lastIndexOf(' ') + 1);

/** An item's `align-self` or `justify-self`, with `auto` replaced by the container's value for its items. */
export const selfAlignment = (own: string, ofItems: string): string =>
  own !== 'auto' ? own : ofItems.startsWith('legacy') ? 'normal' : ofItems;

export const isRightToLeft = ({ style }: Box): boolean => style.direction === 'rtl';

export const stretches = (value: string): boolean => value === 'normal' || value === 'stretch';

/** The share of the spare room that goes before. `reversed` says that the flex start is the far side. */
export function shareOf(value: string, reversed = false): number {
  switch (keywordOf(value)) {
    case 'center':
    case 'anchor-center':
    case 'space-around':
    case 'space-evenly':
      return 0.5;
    case 'start':
    case 'self-start':
    case 'left':
      return 0;
    case 'end':
    case 'self-end':
    case 'right':
      return 1;
    case 'flex-end':
      return reversed ? 0 : 1;
    default:
      return reversed ? 1 : 0;
  }
}

export const alignedOffset = (value: string, spare: number, reversed = false): number =>
  spare < 0 && value.startsWith('safe') ? 0 : snap(spare * shareOf(value, reversed));

/** Undefined if neither margin is automatic. */
export function autoMarginOffset(before: Offset, after: Offset, spare: number): number | undefined {
  if (before !== 'auto') return after === 'auto' ? 0 : undefined;
  return Math.max(0, after === 'auto' ? snap(spare / 2) : spare);
}

/** What `justify-content` or `align-content` puts before the first of `count` things, and between each two. */
export function distribute(value: string, spare: number, count: number, reversed = false) {
  if (!value.startsWith('space-')) return { start: alignedOffset(value, spare, reversed), between: 0 };
  if (value === 'space-between')
    return spare > 0 && count > 1
      ? { start: 0, between: spare / (count - 1) }
      : { start: reversed ? spare : 0, between: 0 };
  if (spare <= 0) return { start: 0, between: 0 };
  const between = spare / (value === 'space-around' ? count : count + 1);
  return { start: value === 'space-around' ? between / 2 : between, between };
}

/** The items of a flex or grid container, by `order`. */
export function itemsOf(box: Box): Box[] {
  const items = box.children.filter((child): child is Box => child instanceof Box && child.level === 'block');
  return items.some(({ style }) => style.order !== 0) ? items.sort((a, b) => a.style.order - b.style.order) : items;
}
