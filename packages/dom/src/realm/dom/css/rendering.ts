import { measure } from '../../layout/measure.js';
import type { Element } from '../nodes/element.js';
import { NUMBER } from '../slots.js';
import { askStyled } from './published.js';

export const isRendered = (element: Element): boolean => askStyled('isRendered', element[NUMBER]);
export const isVisible = (element: Element): boolean => askStyled('isVisible', element[NUMBER]);
export const computedValue = (element: Element, property: string, pseudo = ''): string =>
  measure('computedValue', element[NUMBER], property, pseudo);
export const displayOf = (element: Element): string => computedValue(element, 'display');

/** Undefined for `auto` and `static`. */
export function specifiedValue(element: Element, property: string): string | undefined {
  const value = computedValue(element, property);
  return /^(?:auto|static)$/.test(value) ? undefined : value;
}
