// The members of `input` and `textarea`.

import { numericRules } from '@lp/web/read/numeric';
import type { LiveState } from '@lp/web/read/snapshot';
import { behaviour } from '../elements/behaviour.js';
import { asPageElement, isDisabled } from '../elements/states.js';
import { fire, inTask } from '../events/dispatch.js';
import type { Activation } from '../events/event-target.js';
import { domError, lazy, memo } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import type { Element } from '../nodes/element.js';
import { onElement } from '../nodes/hooks.js';
import { elementById } from '../nodes/ids.js';
import { setText } from '../nodes/mixins.js';
import { recordState } from '../nodes/mutations.js';
import { attr, rootOf, textOf } from '../nodes/walk.js';
import { ACTIVATE, CONNECTED, LIVE } from '../slots.js';
import { radioGroupOf, typeOf } from './association.js';
import { activateButton } from './other-controls.js';
import { listed } from './validity.js';
import {
  type Field,
  fieldOf,
  fieldValue,
  hasCaret,
  isChecked,
  mirrorsValue,
  peekField,
  selectionOf,
  setChecked,
  setFieldValue,
  setSelection,
  uncheckOthers,
} from './values.js';

const transfers = lazy(() => require('../../apis/data-transfer.js') as typeof import('../../apis/data-transfer.js'));

export function fireInputAndChange(control: Element): void {
  fire(control, 'input', { bubbles: true, composed: true });
  fire(control, 'change', { bubbles: true });
}

const isSelectable = (control: Element) => hasCaret(control) && !/^(email|number)$/.test(typeOf(control));

function selectRange(control: Element, start: number, end: number, direction?: string): void {
  if (!isSelectable(control))
    throw domError('InvalidStateError', `The input element's type ('${typeOf(control)}') does not support selection.`);
  setSelection(control, start, end, direction);
}

function liveState(control: Element): LiveState | undefined {
  const { value, checked, indeterminate, files } = peekField(control);
  const state: LiveState = {};
  if (value !== undefined && !mirrorsValue(control)) state.value = fieldValue(control);
  if (checked !== undefined) state.checked = checked;
  if (indeterminate) state.indeterminate = true;
  if (files?.length) state.files = files.map(({ name }) => name);
  return Object.keys(state).length > 0 ? state : undefined;
}

const textField: ThisType<Element> & object = {
  [LIVE]() {
    return liveState(this);
  },
  get value() {
    return fieldValue(this);
  },
  set value(value) {
    const text = value === null ? '' : `${value}`;
    if (mirrorsValue(this)) setAttr(this, 'value', text);
    else if (typeOf(this) !== 'file') setFieldValue(this, text);
    else if (text)
      throw domError(
        'InvalidStateError',
        'This input element accepts a filename, which may only be set to the empty string.',
      );
    else setFiles(this, []);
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

export function setFiles(control: Element, files: NonNullable<Field['files']>): void {
  fieldOf(control).files = files;
  recordState(control);
}

function activateBox(box: Element, isRadio: boolean): Activation {
  const [wasChecked, { indeterminate }] = [isChecked(box), peekField(box)];
  const chosen = isRadio ? radioGroupOf(box).find(isChecked) : undefined;
  setChecked(box, isRadio || !wasChecked);
  fieldOf(box).indeterminate = false;
  return (allowed) => {
    if (!allowed) {
      setChecked(chosen ?? box, !!chosen || wasChecked);
      fieldOf(box).indeterminate = indeterminate;
    } else if (box[CONNECTED] && isChecked(box) !== wasChecked) fireInputAndChange(box);
  };
}

/** Sliders are read as numbers. */
const rulesOf = (control: Element) => {
  const element = asPageElement(control);
  if (typeOf(control) === 'range') element.attribs.type = 'number';
  return numericRules(element);
};

function setNumber(control: Element, number: number): void {
  const type = typeOf(control);
  if (!rulesOf(control)) throw domError('InvalidStateError', 'This input element does not support Number values.');
  if (Number.isNaN(number) || type === 'number' || type === 'range') setFieldValue(control, `${number}`);
  else {
    const iso = new Date(type === 'month' ? Date.UTC(1970, number) : number).toISOString();
    const time = iso.slice(11, 23).replace(/(:00)?\.000$/, '');
    const forms: Record<string, string> = { date: iso.slice(0, 10), month: iso.slice(0, 7), time };
    setFieldValue(control, forms[type] ?? `${iso.slice(0, 11)}${time}`);
  }
}

export function stepBy(control: Element, count: number): void {
  const rules = rulesOf(control);
  if (!rules?.step) throw domError('InvalidStateError', 'This form element does not have an allowed value step.');
  const { step, base, min = -Infinity, max = Infinity } = rules;
  const steps = ((rules.parse(fieldValue(control)) ?? 0) - base) / step;
  const wanted = (count > 0 ? Math.floor(steps + 1e-7) : Math.ceil(steps - 1e-7)) + count;
  const allowed = Math.min(Math.max(wanted, Math.ceil((min - base) / step)), Math.floor((max - base) / step + 1e-7));
  setNumber(control, Number((base + allowed * step).toPrecision(15)));
}

export const input = behaviour(listed, textField, {
  get checked() {
    return isChecked(this);
  },
  set checked(value) {
    setChecked(this, !!value);
  },
  get indeterminate() {
    return !!peekField(this).indeterminate;
  },
  set indeterminate(value) {
    fieldOf(this).indeterminate = !!value;
    recordState(this);
  },
  get files() {
    if (typeOf(this) !== 'file') return null;
    const files = peekField(this).files ?? [];
    return memo(files, 'list', () => transfers().fileList(files));
  },
  set files(list) {
    if (list) setFiles(this, Array.from(list as unknown as NonNullable<Field['files']>));
  },
  get list() {
    return elementById(rootOf(this), attr(this, 'list') ?? '');
  },
  get valueAsNumber() {
    return rulesOf(this)?.parse(fieldValue(this)) ?? Number.NaN;
  },
  set valueAsNumber(number) {
    setNumber(this, Number(number));
  },
  get valueAsDate() {
    const number = /^(date|month|week|time)$/.test(typeOf(this)) ? rulesOf(this)?.parse(fieldValue(this)) : undefined;
    return number === undefined ? null : new Date(typeOf(this) === 'month' ? Date.UTC(1970, number) : number);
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
  showPicker() {},
  [ACTIVATE]() {
    const type = typeOf(this);
    if (isDisabled(this)) return () => {};
    return type === 'checkbox' || type === 'radio' ? activateBox(this, type === 'radio') : activateButton(this);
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

function cloned(copy: Element, control: Element): void {
  const { value, checked } = peekField(control);
  if (value !== undefined || checked !== undefined) Object.assign(fieldOf(copy), { value, checked });
}

onElement('textarea', { cloned });
onElement('input', {
  cloned,
  connected: uncheckOthers,
  attribute(control, name, value) {
    if (name === 'checked' && value !== null) uncheckOthers(control);
    const kept = name === 'type' && mirrorsValue(control) && peekField(control).value;
    if (!kept) return;
    fieldOf(control).value = undefined;
    setAttr(control, 'value', kept);
  },
});
