// The state of form controls, from their attributes and live values.

import type { ParsedElement } from '../html/nodes.js';
import { addTo, memoize } from './collections.js';
import { SINGLE_LINE_TYPES, sanitizeAs } from './sanitize.js';
import type { PageElement, PageRoot } from './snapshot.js';
import { normalizeSpaces, textOf } from './text.js';
import {
  closest,
  elementById,
  filterElements,
  findElement,
  firstChildNamed,
  hasAttribute,
  isHtml,
  parentElement,
  rootOf,
} from './walk.js';

const INPUT_TYPES = new Set([
  ...['hidden', 'text', 'search', 'tel', 'url', 'email', 'password', 'date', 'month', 'week', 'time', 'datetime-local'],
  ...['number', 'range', 'color', 'checkbox', 'radio', 'file', 'submit', 'image', 'reset', 'button'],
]);
const TYPED_IN = new Set([...SINGLE_LINE_TYPES, 'number', 'date', 'month', 'week', 'time', 'datetime-local']);
const LABELABLE = new Set(['button', 'input', 'meter', 'output', 'progress', 'select', 'textarea']);
const LISTED = new Set(['button', 'fieldset', 'input', 'object', 'output', 'select', 'textarea']);
const CAN_BE_DISABLED = new Set(['button', 'input', 'select', 'textarea', 'fieldset', 'optgroup', 'option']);

export const PASSWORD_MASK = '*****';

/** The `type` property of an `input`. Undefined for any other element. */
export function inputType(element: PageElement): string | undefined {
  if (element.name !== 'input') return undefined;
  const type = element.attribs.type?.toLowerCase() ?? 'text';
  return INPUT_TYPES.has(type) ? type : 'text';
}

export const canBeDisabled = (element: PageElement): boolean => CAN_BE_DISABLED.has(element.name) && isHtml(element);

/** `:disabled`, which a disabled fieldset passes on. `aria-disabled` does not count. */
export function isDisabled(element: PageElement): boolean {
  if (!canBeDisabled(element)) return false;
  if (hasAttribute(element, 'disabled')) return true;
  if (element.name === 'option' || element.name === 'optgroup') {
    const parent = parentElement(element);
    return parent?.name === 'optgroup' && hasAttribute(parent, 'disabled');
  }
  for (let child = element, parent = parentElement(child); parent; child = parent, parent = parentElement(child))
    if (
      parent.name === 'fieldset' &&
      hasAttribute(parent, 'disabled') &&
      (child.name !== 'legend' || child !== firstChildNamed(parent, 'legend'))
    )
      return true;
  return false;
}

/** A textarea, or an input whose value is typed. */
export const isTextField = (element: PageElement): boolean =>
  element.name === 'textarea' || TYPED_IN.has(inputType(element) ?? '');

/** Whether `contenteditable` is on at this very element. Undefined where it is inherited. */
export function editableState({ attribs }: PageElement): boolean | undefined {
  const value = attribs.contenteditable?.toLowerCase();
  if (value === 'false') return false;
  return value === '' || value === 'true' || value === 'plaintext-only' ? true : undefined;
}

/** `isContentEditable`. */
export function isContentEditable(element: PageElement): boolean {
  const decider = closest(element, (ancestor) => editableState(ancestor) !== undefined);
  return decider !== undefined && editableState(decider) === true;
}

/** Whether it is of a kind that can belong to a form. */
export const isListed = (element: PageElement): boolean => LISTED.has(element.name) && isHtml(element);

/** The form that a control belongs to. */
export function formOwnerOf(control: PageElement): PageElement | undefined {
  const id = control.attribs.form;
  if (id === undefined)
    return (control as ParsedElement).parserForm ?? closest(parentElement(control), ({ name }) => name === 'form');
  const form = elementById(control, id);
  return form?.name === 'form' ? form : undefined;
}

const controlsByForm = memoize((root: PageRoot) => {
  const controls = new Map<PageElement, PageElement[]>();
  for (const control of filterElements(root, isListed)) {
    const form = formOwnerOf(control);
    if (form) addTo(controls, form, control);
  }
  return controls;
});

/** `form.elements`, and its image buttons too. */
export const controlsOf = (form: PageElement): readonly PageElement[] => controlsByForm(rootOf(form)).get(form) ?? [];

const radioGroups = memoize((root: PageRoot) => {
  const byForm = new Map<PageElement | undefined, Map<string, PageElement[]>>();
  for (const radio of filterElements(root, (element) => inputType(element) === 'radio')) {
    const { name } = radio.attribs;
    const form = formOwnerOf(radio);
    const byName = byForm.get(form) ?? new Map<string, PageElement[]>();
    byForm.set(form, byName);
    if (name) addTo(byName, name, radio);
  }
  return byForm;
});

/** The radio buttons of which only one can be checked, this one among them. */
export function radioGroupOf(radio: PageElement): readonly PageElement[] {
  return (
    radioGroups(rootOf(radio))
      .get(formOwnerOf(radio))
      ?.get(radio.attribs.name ?? '') ?? [radio]
  );
}

/** The `checked` property of a checkbox or radio button. */
export function isChecked(element: PageElement): boolean {
  const type = inputType(element);
  if (type !== 'checkbox' && type !== 'radio') return false;
  if (element.live?.checked !== undefined) return element.live.checked;
  if (!hasAttribute(element, 'checked')) return false;
  if (type === 'checkbox') return true;
  const group = radioGroupOf(element);
  if (group.some(({ live }) => live?.checked)) return false;
  return group.findLast((radio) => radio.live?.checked ?? hasAttribute(radio, 'checked')) === element;
}

export interface OptionState {
  element: PageElement;
  value: string;
  /** The label that the list shows. */
  text: string;
  selected: boolean;
  disabled: boolean;
}

export const optionLabel = (option: PageElement): string => option.attribs.label || normalizeSpaces(textOf(option));

/** Whether a select shows several rows, in place of a drop-down. */
export const isListBox = (select: PageElement): boolean =>
  hasAttribute(select, 'multiple') || Number.parseInt(select.attribs.size ?? '', 10) > 1;

/** The options of a select, chosen by HTML's rules: a drop-down has its last marked option, or else its first. */
export function optionsOf(select: PageElement): OptionState[] {
  const options = filterElements(select, ({ name }) => name === 'option').map((element) => ({
    element,
    value: controlValue(element),
    text: optionLabel(element),
    selected: element.live?.selected ?? hasAttribute(element, 'selected'),
    disabled: isDisabled(element),
  }));
  if (hasAttribute(select, 'multiple')) return options;
  const chosen =
    options.findLast(({ element }) => element.live?.selected) ??
    options.findLast(({ selected }) => selected) ??
    // A script can leave a drop-down with nothing chosen.
    (isListBox(select) ? undefined : options.find(({ disabled }) => !disabled));
  for (const option of options) option.selected = option === chosen && option.element.live?.selected !== false;
  return options;
}

/** What an input's `value` becomes when it is set to this text. */
export const sanitizeValue = (input: PageElement, written: string): string =>
  sanitizeAs(inputType(input) ?? '', input, written);

/** The `value` property, with a password in the clear. Output uses `shownValue`. */
export function controlValue(element: PageElement): string {
  const { name, attribs, live } = element;
  if (name === 'select') return optionsOf(element).find(({ selected }) => selected)?.value ?? '';
  if (name === 'option') return attribs.value ?? normalizeSpaces(textOf(element));
  const type = inputType(element);
  if (type === 'file') return live?.files?.[0] ? `C:\\fakepath\\${live.files[0]}` : '';
  if (live?.value !== undefined) return live.value;
  if (name === 'textarea' || name === 'output') return textOf(element);
  if (type === 'checkbox' || type === 'radio') return attribs.value ?? 'on';
  return sanitizeValue(element, attribs.value ?? '');
}

/** A field that holds a password, also while a "show password" button has made it plain text. */
export const isPassword = (element: PageElement): boolean =>
  inputType(element) === 'password' ||
  (element.name === 'input' && /\b(?:current|new)-password\b/i.test(element.attribs.autocomplete ?? ''));

/** The value as readers print it: a password is masked, and a file input names its files. */
export function shownValue(element: PageElement): string {
  if (inputType(element) === 'file') return element.live?.files?.join(', ') ?? '';
  const value = controlValue(element);
  return value && isPassword(element) ? PASSWORD_MASK : value;
}

const isLabelable = (element: PageElement) => LABELABLE.has(element.name) && inputType(element) !== 'hidden';

/** The control that a label stands for. */
export function controlOf(label: PageElement): PageElement | undefined {
  const id = label.attribs.for;
  if (id === undefined) return findElement(label, isLabelable);
  const control = elementById(label, id);
  return control && isLabelable(control) ? control : undefined;
}

const labelsByControl = memoize((root: PageRoot) => {
  const labels = new Map<PageElement, PageElement[]>();
  for (const label of filterElements(root, ({ name }) => name === 'label')) {
    const control = controlOf(label);
    if (control) addTo(labels, control, label);
  }
  return labels;
});

export const labelsOf = (control: PageElement): readonly PageElement[] =>
  (isLabelable(control) ? labelsByControl(rootOf(control)).get(control) : undefined) ?? [];

/** An attribute as readers print it. Frameworks copy what is typed into `value`, so a password's is masked. */
export function shownAttribute(element: PageElement, name: string): string | undefined {
  const value = element.attribs[name];
  return value && name === 'value' && isPassword(element) ? PASSWORD_MASK : value;
}

/** Chromium holds the domain of an address in its ASCII form. */
export const withAsciiDomains = (addresses: string): string =>
  addresses.replace(/(?<=@)[^,@/\s]+(?=,|$)/g, (domain) =>
    /[^\0-\x7f]/.test(domain) && URL.canParse(`http://${domain}`) ? new URL(`http://${domain}`).hostname : domain,
  );
