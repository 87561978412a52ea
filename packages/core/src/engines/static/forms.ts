// Submitting and resetting a form.
import { type FormEntry, formEncodingOf, formRequest } from '@lp/web/html/form-encoding';
import {
  controlsOf,
  controlValue,
  formOwnerOf,
  inputType,
  isChecked,
  isDisabled,
  isTextField,
  optionsOf,
} from '@lp/web/read/controls';
import type { PageElement } from '@lp/web/read/snapshot';
import { holdsText, problemWith, willValidate } from '@lp/web/read/validity';
import { closest, documentOf, hasAttribute } from '@lp/web/read/walk';
import { follow, urlFrom } from './links.js';
import { closeDialog } from './overlays.js';
import { framesAround, sandboxAllows, type Tab } from './tab.js';

const SUBMITTABLE = new Set(['button', 'input', 'select', 'textarea']);
const NO_FILE = { name: '', type: '', bytes: new Uint8Array() };

const fieldsOf = (form: PageElement) => controlsOf(form).filter(({ name }) => SUBMITTABLE.has(name));

/** What a button does to its form. Undefined for anything but a button. */
export function buttonKind(element: PageElement): 'submit' | 'reset' | 'button' | undefined {
  const type = element.name === 'button' ? element.attribs.type?.toLowerCase() : inputType(element);
  if (type === 'submit' || type === 'reset' || type === 'button') return type;
  if (element.name !== 'button') return type === 'image' ? 'submit' : undefined;
  return hasAttribute(element, 'commandfor') || hasAttribute(element, 'command') ? 'button' : 'submit';
}

function directionOf(control: PageElement): string {
  const dir = closest(control, ({ attribs }) => /^(?:ltr|rtl|auto)$/i.test(attribs.dir ?? ''))?.attribs.dir ?? 'ltr';
  if (dir.toLowerCase() !== 'auto') return dir;
  return /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u.test(controlValue(control)) ? 'rtl' : 'ltr';
}

function entriesOf(tab: Tab, control: PageElement, encoding: string): FormEntry[] {
  const { name, dirname, value, width, height } = control.attribs;
  const type = inputType(control) ?? control.name;
  if (type === 'image') {
    // The pointer is at the centre, which without layout only the attributes tell. A key press is at the corner.
    const centre = (size = '') => String(tab.hovered === control ? Number.parseInt(size, 10) >> 1 : 0);
    const prefix = name ? `${name}.` : '';
    return [
      [`${prefix}x`, centre(width)],
      [`${prefix}y`, centre(height)],
    ];
  }
  if (!name) return [];
  if (type === 'select')
    return optionsOf(control).flatMap((at) => (at.selected && !at.disabled ? [[name, at.value]] : []));
  if (type === 'checkbox' || type === 'radio') return isChecked(control) ? [[name, controlValue(control)]] : [];
  if (type === 'file') {
    const files = tab.files.get(control) ?? [];
    return (files.length > 0 ? files : [NO_FILE]).map((file) => [name, file]);
  }
  if (type === 'hidden' && name.toLowerCase() === '_charset_') return [[name, encoding]];
  const entries: FormEntry[] = [[name, type === 'submit' ? (value ?? 'Submit') : controlValue(control)]];
  if (dirname && (holdsText(control) || type === 'hidden')) entries.push([dirname, directionOf(control)]);
  return entries;
}

function describe({ name, attribs }: PageElement): string {
  if (attribs.name) return `the field ${JSON.stringify(attribs.name)}`;
  return attribs.id ? `the field #${attribs.id}` : `an unnamed ${name}`;
}

export async function submit(tab: Tab, form: PageElement, submitter?: PageElement): Promise<void> {
  const setting = (name: string) => submitter?.attribs[`form${name}`] ?? form.attribs[name];
  const refuse = (reason: string) => tab.warn(`The form was not sent: ${reason}.`);
  if (!sandboxAllows(framesAround(form), 'allow-forms')) return refuse('its frame is sandboxed');
  const controls = fieldsOf(form);
  for (const control of setting('novalidate') === undefined ? controls : []) {
    const problem = tab.badInput.has(control) && willValidate(control) ? 'is not a number' : problemWith(control);
    if (!problem) continue;
    tab.focus(control);
    return refuse(`${describe(control)} ${problem}`);
  }
  const method = setting('method') ?? 'get';
  if (method.toLowerCase() === 'dialog') {
    const dialog = closest(form, ({ name }) => name === 'dialog');
    return dialog && closeDialog(tab, dialog);
  }
  const written = setting('action')?.trim();
  const action = written ? await urlFrom(tab, form, written) : documentOf(form).url;
  if (action === undefined) return refuse(`its action ${JSON.stringify(written)} is not a URL`);
  const encoding = await formEncodingOf(form.attribs['accept-charset'], tab.sourceOf(form).encoding);
  const entries = controls
    .filter((control) => !isDisabled(control) && (control === submitter || !buttonKind(control)))
    .flatMap((control) => entriesOf(tab, control, encoding));
  const request = await formRequest({ action, method, enctype: setting('enctype') ?? '', encoding, entries });
  follow(tab, form, request, setting('target'));
}

/** What Enter in a field does: gives the default button to click, or sends a form that has none and one text field. */
export async function submitImplicitly(tab: Tab, field: PageElement): Promise<PageElement | undefined> {
  const form = formOwnerOf(field);
  if (!form) return undefined;
  const controls = fieldsOf(form);
  const buttons = controls.filter((control) => buttonKind(control) === 'submit');
  const isTyped = (control: PageElement) => control.name === 'input' && isTextField(control);
  // From a checkbox or the like, Chromium passes over disabled buttons.
  const button = isTyped(field) ? buttons[0] : buttons.find((each) => !isDisabled(each));
  if (button && isDisabled(button)) tab.warn('The form was not sent: its first submit button is disabled.');
  else if (button) return button;
  else if (isTyped(field) && controls.filter(isTyped).length === 1) await submit(tab, form);
  else if (isTyped(field)) tab.warn('The form was not sent: it has several fields and no submit button.');
  return undefined;
}

export function reset(tab: Tab, form: PageElement): void {
  for (const control of fieldsOf(form)) {
    tab.set(control, { value: undefined, checked: undefined, files: undefined });
    tab.files.delete(control);
    tab.badInput.delete(control);
    if (control.name === 'select')
      for (const { element } of optionsOf(control)) tab.set(element, { selected: undefined });
  }
}
