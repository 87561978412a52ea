// The state of inputs and textareas, which the kernel keeps.
import type { File } from '../../apis/blob.js';
import { ask, parseJson, plainJson } from '../../bridge.js';
import { memo } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { settle } from '../nodes/reactions.js';
import { NUMBER } from '../slots.js';
import { typeOf } from './association.js';

export const fieldOf = (control: Element) => memo<{ files?: File[] }>(control, 'field', () => ({}));

export const hasCaret = (control: Element): boolean =>
  /^(textarea|text|search|tel|url|email|password|number)$/.test(typeOf(control));

export const fieldValue = (control: Element): string => ask('value', control[NUMBER]);
export const setFieldValue = (control: Element, text: string): void => settle(ask('setValue', control[NUMBER], text));
export const isChecked = (input: Element): boolean => ask('isChecked', input[NUMBER]);
export const setChecked = (input: Element, checked: boolean): void => settle(ask('setChecked', input[NUMBER], checked));

export function filesOf(input: Element): File[] {
  const field = fieldOf(input);
  // The kernel empties the list when the form is reset or the value is cleared.
  if (field.files?.length !== ask('fileCount', input[NUMBER])) field.files = [];
  return field.files ?? [];
}

export function setFiles(input: Element, files: File[]): void {
  fieldOf(input).files = files;
  settle(ask('setFileNames', input[NUMBER], plainJson(files.map(({ name }) => name))));
}

export const selectionOf = (control: Element): [start: number, end: number, direction: string] =>
  parseJson(ask('selection', control[NUMBER]));

export function setSelection(control: Element, start: number, end: number, direction = 'forward'): void {
  ask('setSelection', control[NUMBER], start >>> 0, end >>> 0, `${direction}`);
}
