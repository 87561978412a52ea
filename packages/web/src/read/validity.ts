// Constraint validation: why a browser would refuse to send a control's value.
import { controlValue, inputType, isChecked, isDisabled, isListBox, optionsOf, radioGroupOf } from './controls.js';
import { numericRules } from './numeric.js';
import type { PageElement } from './snapshot.js';
import { closest, documentOf, hasAttribute } from './walk.js';

const NEVER_CHECKED = new Set(['hidden', 'submit', 'image', 'reset', 'button', 'range', 'color']);
const TEXT_TYPES = new Set(['text', 'search', 'tel', 'url', 'email', 'password']);
const LABEL = '[a-z\\d](?:[a-z\\d-]{0,61}[a-z\\d])?';
const EMAIL = new RegExp(`^[\\w.!#$%&'*+/=?^\`{|}~-]+@${LABEL}(?:\\.${LABEL})*$`, 'i');
/** The time that the slow patterns of one document get in all, and what counts as slow. */
const PATTERN_BUDGET_MS = 2000;
const SLOW_PATTERN_MS = 200;

const spentOnPatterns = new WeakMap<object, number>();

/** A control whose length `maxlength` and `minlength` limit. */
export const holdsText = (control: PageElement): boolean =>
  control.name === 'textarea' || TEXT_TYPES.has(inputType(control) ?? '');

/** `willValidate`, for the controls that can be invalid. */
export function willValidate(control: PageElement): boolean {
  const { name } = control;
  const isField = name === 'textarea' || (name === 'input' && !NEVER_CHECKED.has(inputType(control) ?? ''));
  if (name !== 'select' && (!isField || hasAttribute(control, 'readonly'))) return false;
  return !isDisabled(control) && !closest(control, (ancestor) => ancestor.name === 'datalist');
}

/** The end of a sentence that starts with the control's name. Undefined when it is valid. It never quotes the value. */
export function problemWith(control: PageElement): string | undefined {
  if (!willValidate(control)) return;
  const type = inputType(control) ?? control.name;
  if (isMissing(control, type)) return 'is required';
  const value = controlValue(control);
  if (value === '') return;
  return holdsText(control) ? textProblem(control, type, value) : (rangeProblem(control) ?? stepProblem(control));
}

function isMissing(control: PageElement, type: string): boolean {
  if (type === 'radio') {
    const group = radioGroupOf(control);
    return group.some((radio) => hasAttribute(radio, 'required')) && !group.some(isChecked);
  }
  if (!hasAttribute(control, 'required')) return false;
  if (type === 'checkbox') return !isChecked(control);
  if (type !== 'select') return controlValue(control) === '';
  const options = optionsOf(control);
  const [first] = options;
  const placeholder =
    !isListBox(control) && first?.value === '' && first.element.parent === control ? first : undefined;
  return !options.some((option) => option.selected && option !== placeholder);
}

function textProblem(control: PageElement, type: string, value: string): string | undefined {
  const { pattern, minlength = '', maxlength = '' } = control.attribs;
  const values = type === 'email' && hasAttribute(control, 'multiple') ? value.split(',') : [value];
  if (type === 'email' && !values.every((address) => EMAIL.test(address))) return 'is not an email address';
  if (type === 'url' && !URL.canParse(value)) return 'is not a URL';
  if (type !== 'textarea' && pattern !== undefined && !matchesPattern(control, pattern, values))
    return `does not match the pattern ${pattern}`;
  // Lengths bind only what the user typed.
  if (control.live?.value === undefined) return;
  if (value.length < Number.parseInt(minlength, 10)) return `needs at least ${minlength} characters`;
  if (/^\d/.test(maxlength) && value.length > Number.parseInt(maxlength, 10))
    return `takes at most ${maxlength} characters`;
}

function matchesPattern(control: PageElement, pattern: string, values: string[]): boolean {
  let regex: RegExp;
  try {
    regex = new RegExp(`^(?:${new RegExp(pattern, 'v').source})$`, 'v');
  } catch {
    return true;
  }
  const test = () => values.every((value) => regex.test(value));
  // The page wrote the pattern, and it may backtrack for ever. Chromium gives up on such a match too, and fails it.
  const vm = globalThis.process?.getBuiltinModule?.('node:vm');
  const spent = spentOnPatterns.get(documentOf(control)) ?? 0;
  const timeout = Math.max(PATTERN_BUDGET_MS - spent, SLOW_PATTERN_MS);
  const startedAt = Date.now();
  try {
    return vm ? vm.runInNewContext('test()', { test }, { timeout }) : test();
  } catch (thrown) {
    return (thrown as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT' && test();
  } finally {
    const took = Date.now() - startedAt;
    if (took > SLOW_PATTERN_MS) spentOnPatterns.set(documentOf(control), spent + took);
  }
}

function rangeProblem(control: PageElement): string | undefined {
  const rules = numericRules(control);
  const value = rules?.parse(controlValue(control));
  if (!rules || value === undefined) return;
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = rules;
  // A range of times may run past midnight.
  const isWrapped = inputType(control) === 'time' && max < min;
  if (value < min && !(isWrapped && value <= max)) return `must be ${control.attribs.min} or more`;
  if (value > max && !isWrapped) return `must be ${control.attribs.max} or less`;
}

/** Undefined for a control that has no range. */
export function isOutOfRange(control: PageElement): boolean | undefined {
  const rules = numericRules(control);
  return (rules?.min ?? rules?.max) === undefined ? undefined : rangeProblem(control) !== undefined;
}

function stepProblem(control: PageElement): string | undefined {
  const rules = numericRules(control);
  const value = rules?.parse(controlValue(control));
  const steps = rules?.step && value !== undefined ? (value - rules.base) / rules.step : 0;
  if (Math.abs(steps - Math.round(steps)) > 1e-7) return 'is not one of the allowed steps';
}
