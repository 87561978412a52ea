// The state of form controls, from their attributes and live values.

import { elementById } from '../tree/ids.js';
import { LIVE_STATE, memoize } from '../tree/memos.js';
import { addTo } from './collections.js';
import { SINGLE_LINE_TYPES, sanitizeAs } from './sanitize.js';
import type { PageElement, PageRoot } from './snapshot.js';
import { normalizeSpaces, textOf } from './text.js';
import {
  closest,
  filterElements,
  findElement,
  firstChildNamed,
  hasAttribute,
  isConnected,
  isHtml,
  parentElement,
  rootOf,
} from './walk.js';

const INPUT_TYPES = new Set([
  ...['hidden', 'text', 'search', 'tel', 'url', 'email', 'password', 'date', 'month', 'week', 'time', 'datetime-local'],
  ...['number', 'range', 'color', 'checkbox', 'radio', 'file', 'submit', 'image', 'reset', 'button'],
]);
const TYPED_IN = new Set([...SINGLE_LINE_TYPES, 'number', 'date', 'month', 'week', 'time', 'datetime-local']);
const MIRRORING = new Set(['hidden', 'submit', 'image', 'reset', 'button', 'checkbox', 'radio']);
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

/** What a button does to its form. Undefined for anything but a button. */
export function buttonKind(element: PageElement): 'submit' | 'reset' | 'button' | undefined {
  const type = element.name === 'button' ? element.attribs.type?.toLowerCase() : inputType(element);
  if (type === 'submit' || type === 'reset' || type === 'button') return type;
  if (element.name !== 'button') return type === 'image' ? 'submit' : undefined;
  return hasAttribute(element, 'commandfor') || hasAttribute(element, 'command') ? 'button' : 'submit';
}

/** Whether it has one of these names, or is a custom element that takes part in forms. */
const isControl = (element: PageElement, names: Set<string>): boolean =>
  (names.has(element.name) && isHtml(element)) || element.rare?.isFormAssociated === true;

export const canBeDisabled = (element: PageElement): boolean => isControl(element, CAN_BE_DISABLED);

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

/** The `contenteditable` element that makes this one editable. */
export function editingHostOf(element: PageElement): PageElement | undefined {
  const decider = closest(element, (ancestor) => editableState(ancestor) !== undefined);
  return decider && editableState(decider) ? decider : undefined;
}

export const isContentEditable = (element: PageElement): boolean => editingHostOf(element) !== undefined;

/** Whether it is of a kind that can belong to a form. */
export const isListed = (element: PageElement): boolean => isControl(element, LISTED);

/** The form that a control belongs to. */
export function formOwnerOf(control: PageElement): PageElement | undefined {
  const id = control.attribs.form;
  if (id !== undefined && isConnected(control)) {
    const form = elementById(control, id);
    return form?.name === 'form' ? form : undefined;
  }
  const { parserForm } = control;
  if (parserForm && rootOf(parserForm) === rootOf(control)) return parserForm;
  return closest(parentElement(control), ({ name }) => name === 'form');
}

const controlsByForm = memoize(
  (root: PageRoot) => {
    const controls = new Map<PageElement, PageElement[]>();
    for (const control of filterElements(root, isListed)) {
      const form = formOwnerOf(control);
      if (form) addTo(controls, form, control);
    }
    return controls;
  },
  ['form', 'id'],
);

/** `form.elements`, and its image buttons too. */
export const controlsOf = (form: PageElement): readonly PageElement[] => controlsByForm(rootOf(form)).get(form) ?? [];

const radioGroups = memoize(
  (root: PageRoot) => {
    const byForm = new Map<PageElement | undefined, Map<string, PageElement[]>>();
    for (const radio of filterElements(root, (element) => inputType(element) === 'radio')) {
      const { name } = radio.attribs;
      const form = formOwnerOf(radio);
      const byName = byForm.get(form) ?? new Map<string, PageElement[]>();
      byForm.set(form, byName);
      if (name) addTo(byName, name, radio);
    }
    return byForm;
  },
  ['form', 'id', 'name', 'type'],
);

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

export const selectOf = (option: PageElement): PageElement | undefined =>
  closest(option, ({ name }) => name === 'select');

export const optionElementsOf = memoize((parent: PageElement): readonly PageElement[] =>
  filterElements(parent, ({ name }) => name === 'option'),
);

/** Whether an option asks to be chosen. */
export const isMarked = (option: PageElement): boolean => option.live?.selected ?? hasAttribute(option, 'selected');

/** By HTML's rules: a drop-down has its last marked option, or else its first. */
export const selectedOptionsOf = memoize(
  (select: PageElement): readonly PageElement[] => {
    const options = optionElementsOf(select);
    if (hasAttribute(select, 'multiple')) return options.filter(isMarked);
    const chosen =
      options.findLast(({ live }) => live?.selected) ??
      options.findLast(isMarked) ??
      (isListBox(select) ? undefined : options.find((option) => !isDisabled(option)));
    // A script can leave a drop-down with nothing chosen.
    return chosen && chosen.live?.selected !== false ? [chosen] : [];
  },
  [LIVE_STATE, 'selected', 'multiple', 'size', 'disabled'],
);

export function isSelected(option: PageElement): boolean {
  const select = selectOf(option);
  return select && !hasAttribute(select, 'multiple') ? selectedOptionsOf(select)[0] === option : isMarked(option);
}

export const optionsOf = (select: PageElement): OptionState[] =>
  optionElementsOf(select).map((element) => ({
    element,
    value: controlValue(element),
    text: optionLabel(element),
    selected: isSelected(element),
    disabled: isDisabled(element),
  }));

/** What the `value` of an input or textarea becomes when it is set to this text. */
export const sanitizeValue = (field: PageElement, written: string): string =>
  field.name === 'textarea' ? written.replace(/\r\n?/g, '\n') : sanitizeAs(inputType(field) ?? '', field, written);

/** Whether `value` is the attribute itself, as on buttons and checkboxes. */
export const mirrorsValue = (input: PageElement): boolean => MIRRORING.has(inputType(input) ?? '');

/** The `value` property, with a password in the clear. Output uses `shownValue`. */
export function controlValue(element: PageElement): string {
  const { name, attribs, live } = element;
  if (name === 'select') return selectedOptionsOf(element).slice(0, 1).map(controlValue).join('');
  if (name === 'option') return attribs.value ?? normalizeSpaces(textOf(element));
  const type = inputType(element);
  if (type === 'file') return live?.files?.[0] ? `C:\\fakepath\\${live.files[0]}` : '';
  if (type === 'checkbox' || type === 'radio') return attribs.value ?? 'on';
  if (mirrorsValue(element)) return attribs.value ?? '';
  // A slider follows its bounds as they change.
  if (live?.value !== undefined) return type === 'range' ? sanitizeValue(element, live.value) : live.value;
  return sanitizeValue(element, name === 'textarea' || name === 'output' ? textOf(element) : (attribs.value ?? ''));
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

const isLabelable = (element: PageElement) => isControl(element, LABELABLE) && inputType(element) !== 'hidden';

/** The control that a label stands for. */
export function controlOf(label: PageElement): PageElement | undefined {
  const id = label.attribs.for;
  if (id === undefined) return findElement(label, isLabelable);
  const control = elementById(label, id);
  return control && isLabelable(control) ? control : undefined;
}

const labelsByControl = memoize(
  (root: PageRoot) => {
    const labels = new Map<PageElement, PageElement[]>();
    for (const label of filterElements(root, ({ name }) => name === 'label')) {
      const control = controlOf(label);
      if (control) addTo(labels, control, label);
    }
    return labels;
  },
  ['for', 'id', 'type'],
);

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
