// Which options of a select are chosen.
import { ask, plainJson } from '../../bridge.js';
import { integerAttribute } from '../elements/reflect.js';
import type { Element } from '../nodes/element.js';
import { settle } from '../nodes/reactions.js';
import { hasAttr, listOf } from '../nodes/walk.js';
import { NUMBER } from '../slots.js';

export const isDropDown = (select: Element): boolean =>
  !hasAttr(select, 'multiple') && integerAttribute(select, 'size', 1) <= 1;

export const optionsOf = (select: Element): Element[] => listOf(select, 'options');
export const selectedOf = (select: Element): Element[] => listOf(select, 'selectedOptions');
export const isSelected = (option: Element): boolean => ask('isSelected', option[NUMBER]);

export const chooseAt = (select: Element, indexes: readonly number[]): void =>
  settle(ask('chooseAt', select[NUMBER], plainJson(indexes)));
