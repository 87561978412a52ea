import { measure } from '../../layout/measure.js';
import type { Element } from '../nodes/element.js';
import { NUMBER } from '../slots.js';
import { askStyled } from './published.js';

export const isRendered = (element: Element): boolean => askStyled('isRendered', element[NUMBER]);
export const isVisible = (element: Element): boolean => askStyled('isVisible', element[NUMBER]);
export const computedValue = (element: Element, property: string, pseudo = ''): string =>
  measure('computedValue', element[NUMBER], property, pseudo);
