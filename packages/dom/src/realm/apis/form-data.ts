import type { FormEntry } from '@lp/web/html/form-encoding';
import { ask, parseJson } from '../bridge.js';
import { fire } from '../dom/events/dispatch.js';
import { internalsOf } from '../dom/forms/internals.js';
import { filesOf } from '../dom/forms/values.js';
import { asInterface, makePairs } from '../dom/idl.js';
import type { Element } from '../dom/nodes/element.js';
import { tagOf } from '../dom/nodes/walk.js';
import { nodeAt, numberOf } from '../dom/nodes/wrappers.js';
import { BYTES, NUMBER, STATE } from '../dom/slots.js';
import { settings } from '../settings.js';
import { File, isBlob } from './blob.js';

type Entry = [name: string, value: string | File];

function entryOf(name: string, value: unknown, filename?: string): Entry {
  if (!isBlob(value)) return [`${name}`, `${value}`];
  const isKept = 'name' in value && filename === undefined;
  return [`${name}`, isKept ? (value as File) : new File([value], filename ?? 'blob', { type: value.type })];
}

/** The entries of a file input or a custom element, whose values the kernel does not have. */
function heldEntries(name: string, control: Element): Entry[] {
  if (tagOf(control) === 'input') {
    const files = filesOf(control);
    return (files.length > 0 ? files : [new File([], '', { type: 'application/octet-stream' })]).map((file) => [
      name,
      file,
    ]);
  }
  const value = internalsOf(control)?.[STATE].value ?? null;
  if (value instanceof FormData) return value[STATE];
  return value === null || !name ? [] : [entryOf(name, value)];
}

function entriesOf(form: Element, submitter: Element | null | undefined): Entry[] {
  const list: [string, string | number][] = parseJson(
    ask('entryList', form[NUMBER], numberOf(submitter), settings.encoding),
  );
  return list.flatMap(([name, value]) =>
    typeof value === 'string' ? [[name, value]] : heldEntries(name, nodeAt(value) as Element),
  );
}

export class FormData {
  [STATE]: Entry[] = [];

  constructor(form?: Element, submitter?: Element | null) {
    if (form === undefined) return;
    if (tagOf(form) !== 'form')
      throw new TypeError("Failed to construct 'FormData': parameter 1 is not of type 'HTMLFormElement'.");
    this[STATE] = entriesOf(form, submitter);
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
