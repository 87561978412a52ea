// The members of `input` and `textarea`.

import type { File } from '../../apis/blob.js';
import { ask } from '../../bridge.js';
import { behaviour } from '../elements/behaviour.js';
import { fire, inTask } from '../events/dispatch.js';
import { domError, lazy, memo } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { settle } from '../nodes/reactions.js';
import { setText } from '../nodes/tree.js';
import { attr, elementById, textOf } from '../nodes/walk.js';
import { NUMBER } from '../slots.js';
import { chooser } from '../steps.js';
import { typeOf } from './association.js';
import { listed } from './validity.js';
import {
  fieldValue,
  filesOf,
  hasCaret,
  isChecked,
  selectionOf,
  setChecked,
  setFieldValue,
  setFiles,
  setSelection,
} from './values.js';

const transfers = lazy(() => require('../../apis/data-transfer.js') as typeof import('../../apis/data-transfer.js'));

const isSelectable = (control: Element) => hasCaret(control) && !/^(email|number)$/.test(typeOf(control));

function selectRange(control: Element, start: number, end: number, direction?: string): void {
  if (!isSelectable(control))
    throw domError('InvalidStateError', `The input element's type ('${typeOf(control)}') does not support selection.`);
  setSelection(control, start, end, direction);
}

const textField: ThisType<Element> & object = {
  get value() {
    return fieldValue(this);
  },
  set value(value) {
    setFieldValue(this, value === null ? '' : `${value}`);
  },
  get selectionStart() {
    return isSelectable(this) ? selectionOf(this)[0] : null;
  },
  set selectionStart(start) {
    selectRange(this, Number(start), Math.max(Number(start), selectionOf(this)[1]));
  },
  get selectionEnd() {
    return isSelectable(this) ? selectionOf(this)[1] : null;
  },
  set selectionEnd(end) {
    selectRange(this, selectionOf(this)[0], Number(end));
  },
  get selectionDirection() {
    return isSelectable(this) ? selectionOf(this)[2] : null;
  },
  set selectionDirection(direction) {
    selectRange(this, selectionOf(this)[0], selectionOf(this)[1], `${direction}`);
  },
  setSelectionRange(start: number, end: number, direction?: string) {
    selectRange(this, start, end, direction);
  },
  select() {
    setSelection(this, 0, fieldValue(this).length);
    if (fieldValue(this)) inTask(() => fire(this, 'select', { bubbles: true }));
  },
  setRangeText(text: string, from?: number, to?: number, mode = 'preserve') {
    const [value, [first, last]] = [fieldValue(this), selectionOf(this)];
    const [start, end] = [from ?? first, to ?? last];
    const after = start + `${text}`.length;
    setFieldValue(this, value.slice(0, start) + text + value.slice(end));
    const shift = (at: number, inside: number) => (at > end ? at + after - end : at > start ? inside : at);
    const ranges: Record<string, [number, number]> = {
      select: [start, after],
      start: [start, start],
      end: [after, after],
    };
    selectRange(this, ...(ranges[mode] ?? [shift(first, start), shift(last, after)]));
  },
};

const setIndeterminate = (box: Element, value: boolean) => settle(ask('setIndeterminate', box[NUMBER], value));

const numberOf = (control: Element) => ask('valueAsNumber', control[NUMBER]);
const setNumber = (control: Element, number: number) => settle(ask('setValueAsNumber', control[NUMBER], number));
const stepBy = (control: Element, count: number): void => settle(ask('stepBy', control[NUMBER], Number(count)));

export const input = behaviour(listed, textField, {
  get checked() {
    return isChecked(this);
  },
  set checked(value) {
    setChecked(this, !!value);
  },
  get indeterminate() {
    return ask('isIndeterminate', this[NUMBER]);
  },
  set indeterminate(value) {
    setIndeterminate(this, !!value);
  },
  get files() {
    if (typeOf(this) !== 'file') return null;
    const files = filesOf(this);
    return memo(files, 'list', () => transfers().fileList(files));
  },
  set files(list) {
    if (list) setFiles(this, Array.from(list as unknown as File[]));
  },
  get list() {
    return elementById(this, attr(this, 'list') ?? '');
  },
  get valueAsNumber() {
    return numberOf(this);
  },
  set valueAsNumber(number) {
    setNumber(this, Number(number));
  },
  get valueAsDate() {
    const number = /^(date|month|week|time)$/.test(typeOf(this)) ? numberOf(this) : Number.NaN;
    return Number.isNaN(number) ? null : new Date(typeOf(this) === 'month' ? Date.UTC(1970, number) : number);
  },
  set valueAsDate(date) {
    const months = date && (date.getUTCFullYear() - 1970) * 12 + date.getUTCMonth();
    setNumber(this, (typeOf(this) === 'month' ? months : date?.getTime()) ?? Number.NaN);
  },
  stepUp(count = 1) {
    stepBy(this, count);
  },
  stepDown(count = 1) {
    stepBy(this, -count);
  },
  showPicker(this: Element) {
    if (typeOf(this) === 'file') chooser.input = this;
  },
});

export const textarea = behaviour(listed, textField, {
  get type() {
    return 'textarea';
  },
  get textLength() {
    return fieldValue(this).length;
  },
  get defaultValue() {
    return textOf(this);
  },
  set defaultValue(value) {
    setText(this, value);
  },
});
