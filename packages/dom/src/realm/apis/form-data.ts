import type { FormEntry } from '@lp/web/html/form-encoding';
import { isDisabled } from '../dom/elements/states.js';
import { fire } from '../dom/events/dispatch.js';
import { controlsOf, isSubmitter, typeOf } from '../dom/forms/association.js';
import { internalsOf } from '../dom/forms/internals.js';
import { optionValue, selectedOf } from '../dom/forms/options.js';
import { fieldValue, isChecked, peekField } from '../dom/forms/values.js';
import { asInterface, makePairs } from '../dom/idl.js';
import type { Element } from '../dom/nodes/element.js';
import { attr, closestTag, hasAttr, tagOf } from '../dom/nodes/walk.js';
import { BYTES, DEFINITION, STATE } from '../dom/slots.js';
import { settings } from '../settings.js';
import { File, isBlob } from './blob.js';

type Entry = [name: string, value: string | File];

function entryOf(name: string, value: unknown, filename?: string): Entry {
  if (!isBlob(value)) return [`${name}`, `${value}`];
  const isKept = 'name' in value && filename === undefined;
  return [`${name}`, isKept ? (value as File) : new File([value], filename ?? 'blob', { type: value.type })];
}

function valuesOf(control: Element, type: string, name: string): Entry[1][] {
  if (type === 'select')
    return selectedOf(control)
      .filter((option) => !isDisabled(option))
      .map(optionValue);
  if (type === 'checkbox' || type === 'radio') return isChecked(control) ? [fieldValue(control)] : [];
  if (type === 'file')
    return peekField(control).files?.length
      ? (peekField(control).files as File[])
      : [new File([], '', { type: 'application/octet-stream' })];
  if (type === 'hidden' && name.toLowerCase() === '_charset_') return [settings.encoding];
  if (type === 'submit' && tagOf(control) === 'input' && !hasAttr(control, 'value')) return ['Submit'];
  return /^(reset|button|fieldset|object|output)$/.test(type) ? [] : [fieldValue(control)];
}

function entriesOf(control: Element, submitter: Element | null | undefined): Entry[] {
  const [type, name] = [typeOf(control), attr(control, 'name') ?? ''];
  if (isDisabled(control) || closestTag(control, 'datalist') || (isSubmitter(control) && control !== submitter))
    return [];
  if (type === 'image') return ['x', 'y'].map((axis) => [name ? `${name}.${axis}` : axis, '0']);
  if (control[DEFINITION]?.isFormAssociated) {
    const value = internalsOf(control)?.[STATE].value ?? null;
    return value instanceof FormData ? value[STATE] : value === null || !name ? [] : [entryOf(name, value)];
  }
  const entries = name ? valuesOf(control, type, name).map((value): Entry => [name, value]) : [];
  const direction = attr(control, 'dirname');
  return direction && entries.length > 0
    ? [...entries, [direction, control.matches(':dir(rtl)') ? 'rtl' : 'ltr']]
    : entries;
}

export class FormData {
  [STATE]: Entry[] = [];

  constructor(form?: Element, submitter?: Element | null) {
    if (form === undefined) return;
    if (tagOf(form) !== 'form')
      throw new TypeError("Failed to construct 'FormData': parameter 1 is not of type 'HTMLFormElement'.");
    this[STATE] = controlsOf(form).flatMap((control) => entriesOf(control, submitter));
    fire(form, 'formdata', { bubbles: true, formData: this }, 'FormDataEvent');
  }

  append(name: string, value: unknown, filename?: string) {
    this[STATE].push(entryOf(name, value, filename));
  }
  delete(name: string) {
    this[STATE] = this[STATE].filter(([key]) => key !== `${name}`);
  }
  get(name: string) {
    return this.getAll(name)[0] ?? null;
  }
  getAll(name: string) {
    return this[STATE].filter(([key]) => key === `${name}`).map(([, value]) => value);
  }
  has(name: string) {
    return this[STATE].some(([key]) => key === `${name}`);
  }
  set(name: string, value: unknown, filename?: string) {
    const at = this[STATE].findIndex(([key]) => key === `${name}`);
    this.delete(name);
    this[STATE].splice(at < 0 ? this[STATE].length : at, 0, entryOf(name, value, filename));
  }
}

makePairs(FormData, (data) => data[STATE]);
asInterface('FormData', FormData);

export const uploadEntries = (data: FormData): FormEntry[] =>
  data[STATE].map(([name, value]) => [
    name,
    typeof value === 'string' ? value : { name: value.name, type: value.type, bytes: value[BYTES] },
  ]);
