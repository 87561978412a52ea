// Constraint validation: why a browser would refuse to send a control's value.
import type { Problems } from '../tree/state.js';
import {
  buttonKind,
  controlValue,
  inputType,
  isChecked,
  isDisabled,
  isListBox,
  isListed,
  optionElementsOf,
  radioGroupOf,
  selectedOptionsOf,
} from './controls.js';
import { numericRules } from './numeric.js';
import { matchesPattern } from './pattern.js';
import type { PageElement } from './snapshot.js';
import { closest, hasAttribute } from './walk.js';

const TEXT_TYPES = new Set(['text', 'search', 'tel', 'url', 'email', 'password']);
const BARRED = new Set(['hidden', 'reset', 'button', 'image', 'fieldset', 'object', 'output']);
const ALWAYS_FILLED = new Set(['submit', 'range', 'color']);
const LABEL = '[a-z\\d](?:[a-z\\d-]{0,61}[a-z\\d])?';
const EMAIL = new RegExp(`^[\\w.!#$%&'*+/=?^\`{|}~-]+@${LABEL}(?:\\.${LABEL})*$`, 'i');
/** The rounding error that a count of steps may have. */
export const STEP_TOLERANCE = 1e-7;

const MISSING: Record<string, string> = {
  checkbox: 'Please check this box if you want to proceed.',
  radio: 'Please select one of these options.',
  select: 'Please select an item in the list.',
  file: 'Please select a file.',
};

/** Each flag in the order that Chromium reports them, as the end of a sentence that never quotes the value. */
const EXPLANATIONS: Record<keyof Problems, (control: PageElement) => string> = {
  customError: () => 'was refused by the page',
  badInput: () => 'is not a number',
  valueMissing: () => 'is required',
  typeMismatch: (control) => (inputType(control) === 'url' ? 'is not a URL' : 'is not an email address'),
  patternMismatch: ({ attribs }) => `does not match the pattern ${attribs.pattern}`,
  tooLong: ({ attribs }) => `takes at most ${attribs.maxlength} characters`,
  tooShort: ({ attribs }) => `needs at least ${attribs.minlength} characters`,
  rangeUnderflow: ({ attribs }) => `must be ${attribs.min} or more`,
  rangeOverflow: ({ attribs }) => `must be ${attribs.max} or less`,
  stepMismatch: () => 'is not one of the allowed steps',
};
const FLAGS = Object.keys(EXPLANATIONS) as (keyof Problems)[];

/** The type of an input or button, and the name of anything else. */
const typeOf = (control: PageElement): string => inputType(control) ?? buttonKind(control) ?? control.name;

/** A control whose length `maxlength` and `minlength` limit. */
export const holdsText = (control: PageElement): boolean =>
  control.name === 'textarea' || TEXT_TYPES.has(inputType(control) ?? '');

export function willValidate(control: PageElement): boolean {
  if (!isListed(control) || BARRED.has(typeOf(control)) || isDisabled(control)) return false;
  if (control.name !== 'select' && hasAttribute(control, 'readonly')) return false;
  return !closest(control, ({ name }) => name === 'datalist');
}

function isMissing(control: PageElement, type: string): boolean {
  if (type === 'radio') {
    const group = radioGroupOf(control);
    return group.some((radio) => hasAttribute(radio, 'required')) && !group.some(isChecked);
  }
  if (!hasAttribute(control, 'required') || ALWAYS_FILLED.has(type) || !willValidate(control)) return false;
  if (type === 'checkbox') return !isChecked(control);
  if (type !== 'select') return controlValue(control) === '';
  const [first] = optionElementsOf(control);
  const hasPlaceholder = !isListBox(control) && first?.parent === control && controlValue(first) === '';
  return selectedOptionsOf(control).every((option) => hasPlaceholder && option === first);
}

function emailMessage(address: string): string {
  const [local, domain] = address.split('@');
  if (domain === undefined) return `Please include an '@' in the email address. '${address}' is missing an '@'.`;
  if (!local) return `Please enter a part followed by '@'. '${address}' is incomplete.`;
  return domain ? 'Please enter an email address.' : `Please enter a part following '@'. '${address}' is incomplete.`;
}

function textProblems(control: PageElement, type: string, value: string): Problems {
  const problems: Problems = {};
  const { pattern, minlength = '', maxlength = '' } = control.attribs;
  const values = type === 'email' && hasAttribute(control, 'multiple') ? value.split(',') : [value];
  const badAddress = type === 'email' ? values.find((address) => !EMAIL.test(address)) : undefined;
  if (badAddress !== undefined) problems.typeMismatch = emailMessage(badAddress);
  if (type === 'url' && !URL.canParse(value)) problems.typeMismatch = 'Please enter a URL.';
  if (type !== 'textarea' && pattern !== undefined && !matchesPattern(control, pattern, values))
    problems.patternMismatch = 'Please match the requested format.';
  // Lengths bind only what the user typed. A copy of a page does not tell who set a value.
  const isTyped = control.owner ? control.rare?.typed !== undefined : control.live?.value !== undefined;
  if (!isTyped) return problems;
  const least = Number.parseInt(minlength, 10);
  const most = Number.parseInt(maxlength, 10);
  const using = `(you are currently using ${value.length} character${value.length === 1 ? '' : 's'}).`;
  if (value.length < least) problems.tooShort = `Please lengthen this text to ${least} characters or more ${using}`;
  if (most >= 0 && value.length > most)
    problems.tooLong = `Please shorten this text to ${most} characters or less ${using}`;
  return problems;
}

function rangeProblems(control: PageElement, type: string, text: string): Problems {
  const rules = numericRules(control);
  const value = rules?.parse(text);
  if (!rules || value === undefined) return {};
  const problems: Problems = {};
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY, step, base } = rules;
  const { min: low, max: high } = control.attribs;
  // A range of times may run past midnight.
  const isInWrappedRange = type === 'time' && max < min && (value >= min || value <= max);
  if (value < min && !isInWrappedRange)
    problems.rangeUnderflow =
      type === 'number' ? `Value must be greater than or equal to ${low}.` : `Value must be ${low} or later.`;
  if (value > max && !isInWrappedRange)
    problems.rangeOverflow =
      type === 'number' ? `Value must be less than or equal to ${high}.` : `Value must be ${high} or earlier.`;
  const steps = step ? (value - base) / step : 0;
  if (step && Math.abs(steps - Math.round(steps)) > STEP_TOLERANCE) {
    const [below, above] = [Math.floor(steps), Math.ceil(steps)].map((count) =>
      Number((base + count * step).toPrecision(15)),
    );
    problems.stepMismatch = `Please enter a valid value. The two nearest valid values are ${below} and ${above}.`;
  }
  return problems;
}

/** The flags of `ValidityState`, which are set even where `willValidate` is false. */
export function problemsOf(control: PageElement): Problems {
  const { rare } = control;
  if (rare?.isFormAssociated) return rare.problems ?? {};
  const type = typeOf(control);
  const value = control.name === 'input' || control.name === 'textarea' ? controlValue(control) : '';
  const problems = { ...rare?.problems };
  if (value) Object.assign(problems, (holdsText(control) ? textProblems : rangeProblems)(control, type, value));
  else if (type === 'number' && rare?.typed) problems.badInput = 'Please enter a number.';
  if (isMissing(control, type)) problems.valueMissing = MISSING[type] ?? 'Please fill out this field.';
  return problems;
}

function firstProblem(control: PageElement): [flag: keyof Problems, message: string] | undefined {
  const problems = willValidate(control) ? problemsOf(control) : {};
  const flag = FLAGS.find((each) => each in problems);
  return flag && [flag, problems[flag] ?? ''];
}

export const isInvalid = (control: PageElement): boolean => firstProblem(control) !== undefined;

export const validationMessageOf = (control: PageElement): string => firstProblem(control)?.[1] ?? '';

/** The end of a sentence that starts with the control's name. Undefined when it is valid. It never quotes the value. */
export function problemWith(control: PageElement): string | undefined {
  const flag = firstProblem(control)?.[0];
  return flag && EXPLANATIONS[flag](control);
}

/** Undefined for a control that has no range. */
export function isOutOfRange(control: PageElement): boolean | undefined {
  const rules = numericRules(control);
  if (!rules || (rules.min ?? rules.max) === undefined) return undefined;
  const { rangeUnderflow, rangeOverflow } = problemsOf(control);
  return (rangeUnderflow ?? rangeOverflow) !== undefined;
}
