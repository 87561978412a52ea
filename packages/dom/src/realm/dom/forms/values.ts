// The state of inputs and textareas that their attributes do not hold.
import { sanitizeValue } from '@lp/web/read/controls';
import type { File } from '../../apis/blob.js';
import { asPageElement } from '../elements/states.js';
import { memo, peek } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { recordState } from '../nodes/mutations.js';
import { attr, hasAttr, tagOf, textOf } from '../nodes/walk.js';
import { radioGroupOf, typeOf } from './association.js';

export interface Field {
  /** Undefined while it follows the markup, like `checked`. */
  value?: string;
  checked?: boolean;
  indeterminate?: boolean;
  files?: File[];
  customError?: string;
  /** What the user typed, which in a number field may be no number yet. Undefined after a script set the value. */
  typed?: string;
  /** The value before the user's edits that no `change` event has told of. */
  committed?: string;
  selection?: [start: number, end: number, direction: string];
}

export const fieldOf = (control: Element): Field => memo<Field>(control, 'field', () => ({}));
export const peekField = (control: Element): Field => peek<Field>(control, 'field') ?? {};

/** Whether `value` is the attribute itself, as on buttons and checkboxes. */
export const mirrorsValue = (control: Element): boolean =>
  /^(hidden|submit|image|reset|button|checkbox|radio)$/.test(typeOf(control));

export const hasCaret = (control: Element): boolean =>
  /^(textarea|text|search|tel|url|email|password|number)$/.test(typeOf(control));

export const sanitized = (control: Element, text: string): string =>
  tagOf(control) === 'textarea' ? text.replace(/\r\n?/g, '\n') : sanitizeValue(asPageElement(control), text);

export function fieldValue(control: Element): string {
  const [type, { value, files }] = [typeOf(control), peekField(control)];
  if (type === 'file') return files?.[0] ? `C:\\fakepath\\${files[0].name}` : '';
  if (mirrorsValue(control)) return attr(control, 'value') ?? (type === 'checkbox' || type === 'radio' ? 'on' : '');
  return sanitized(control, value ?? (type === 'textarea' ? textOf(control) : (attr(control, 'value') ?? '')));
}

export function setFieldValue(control: Element, text: string): void {
  const [field, before] = [fieldOf(control), fieldValue(control)];
  field.value = sanitized(control, text);
  field.typed = undefined;
  if (field.value === before) return;
  field.selection = [field.value.length, field.value.length, 'forward'];
  recordState(control);
}

export const isChecked = (input: Element): boolean => peekField(input).checked ?? hasAttr(input, 'checked');

export function uncheckOthers(input: Element): void {
  if (typeOf(input) !== 'radio' || !isChecked(input)) return;
  for (const other of radioGroupOf(input)) if (other !== input && isChecked(other)) fieldOf(other).checked = false;
}

export function setChecked(input: Element, checked: boolean): void {
  const before = isChecked(input);
  fieldOf(input).checked = checked;
  uncheckOthers(input);
  if (checked !== before) recordState(input);
}

export function selectionOf(control: Element): NonNullable<Field['selection']> {
  const [start, end, direction] = peekField(control).selection ?? [0, 0, 'forward'];
  const { length } = peekField(control).typed ?? fieldValue(control);
  return [Math.min(start, length), Math.min(end, length), direction];
}

export function setSelection(control: Element, start: number, end: number, direction = 'forward'): void {
  fieldOf(control).selection = [
    Math.min(start >>> 0, end >>> 0),
    end >>> 0,
    direction === 'backward' ? direction : 'forward',
  ];
}
