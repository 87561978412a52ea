// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set
import {
  buttonKind,
  controlsOf,
  controlValue,
  inputType,
  isChecked,
  isDisabled,
  selectedOptionsOf,
} from '../read/controls.js';
import { directionOf } from '../read/direction.js';
import type { PageElement } from '../read/snapshot.js';
import { holdsText } from '../read/validity.js';
import { closest } from '../read/walk.js';

/** In place of a value, a file input or a custom element stands for what the engine keeps for it. */
export type Entry = [name: string, value: string | PageElement];

const SUBMITTABLE = new Set(['button', 'input', 'select', 'textarea']);

function valuesOf(control: PageElement, name: string, encoding: string): Entry[1][] {
  const type = inputType(control) ?? control.name;
  if (type === 'select')
    return selectedOptionsOf(control).flatMap((option) => (isDisabled(option) ? [] : controlValue(option)));
  if (type === 'checkbox' || type === 'radio') return isChecked(control) ? [controlValue(control)] : [];
  if (type === 'file') return [control];
  if (type === 'hidden' && name.toLowerCase() === '_charset_') return [encoding];
  return [type === 'submit' ? (control.attribs.value ?? 'Submit') : controlValue(control)];
}

function entriesOf(control: PageElement, encoding: string): Entry[] {
  const { name = '', dirname } = control.attribs;
  if (control.rare?.isFormAssociated) return [[name, control]];
  if (inputType(control) === 'image') {
    const [x, y] = control.rare?.clickedAt ?? [0, 0];
    const prefix = name && `${name}.`;
    return [
      [`${prefix}x`, `${x}`],
      [`${prefix}y`, `${y}`],
    ];
  }
  if (!name || !SUBMITTABLE.has(control.name)) return [];
  const entries = valuesOf(control, name, encoding).map((value): Entry => [name, value]);
  if (dirname && (holdsText(control) || inputType(control) === 'hidden')) entries.push([dirname, directionOf(control)]);
  return entries;
}

export function entryListOf(form: PageElement, submitter: PageElement | undefined, encoding: string): Entry[] {
  const isSent = (control: PageElement) =>
    !isDisabled(control) &&
    (control === submitter || !buttonKind(control)) &&
    !closest(control, ({ name }) => name === 'datalist');
  return controlsOf(form)
    .filter(isSent)
    .flatMap((control) => entriesOf(control, encoding));
}
