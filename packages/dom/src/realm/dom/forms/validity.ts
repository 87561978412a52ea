// Constraint validation.
import { numericRules } from '@lp/web/read/numeric';
import { resolveUrl } from '../../urls.js';
import { integerAttribute } from '../elements/reflect.js';
import { asPageElement, isDisabled } from '../elements/states.js';
import { fire } from '../events/dispatch.js';
import { asInterface, memo } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { recordState } from '../nodes/mutations.js';
import { attr, closestTag, hasAttr } from '../nodes/walk.js';
import { DEFINITION, PARENT, STATE } from '../slots.js';
import { formOf, isListed, labelsOf, radioGroupOf, typeOf } from './association.js';
import { isDropDown, optionsOf, optionValue, selectedOf } from './options.js';
import { fieldOf, fieldValue, hasCaret, isChecked, peekField } from './values.js';

const FLAGS = [
  'customError',
  'badInput',
  'valueMissing',
  'typeMismatch',
  'patternMismatch',
  'tooLong',
  'tooShort',
  'rangeUnderflow',
  'rangeOverflow',
  'stepMismatch',
] as const;

/** The flags that are set, each with Chromium's message. */
export type Problems = Partial<Record<(typeof FLAGS)[number], string>>;

const EMAIL = /^[\w.!#$%&'*+/=?^`{|}~-]+@[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?)*$/i;

const MISSING: Record<string, string> = {
  checkbox: 'Please check this box if you want to proceed.',
  radio: 'Please select one of these options.',
  select: 'Please select an item in the list.',
  file: 'Please select a file.',
};

export function willValidate(control: Element): boolean {
  const type = typeOf(control);
  if (!isListed(control) || /^(hidden|reset|button|image|fieldset|object|output)$/.test(type)) return false;
  return (
    !isDisabled(control) && (type === 'select' || !hasAttr(control, 'readonly')) && !closestTag(control, 'datalist')
  );
}

function isMissing(control: Element, type: string): boolean {
  if (type === 'radio')
    return radioGroupOf(control).some((radio) => hasAttr(radio, 'required')) && !radioGroupOf(control).some(isChecked);
  if (!hasAttr(control, 'required') || !willValidate(control) || /^(submit|range|color)$/.test(type)) return false;
  if (type === 'checkbox') return !isChecked(control);
  if (type !== 'select') return fieldValue(control) === '';
  const [first] = optionsOf(control);
  return selectedOf(control).every(
    (option) => isDropDown(control) && option === first && first[PARENT] === control && optionValue(first) === '',
  );
}

function emailMessage(value: string): string {
  const [local, domain] = value.split('@');
  if (domain === undefined) return `Please include an '@' in the email address. '${value}' is missing an '@'.`;
  if (!local) return `Please enter a part followed by '@'. '${value}' is incomplete.`;
  return domain ? 'Please enter an email address.' : `Please enter a part following '@'. '${value}' is incomplete.`;
}

function matchesPattern(pattern: string, value: string): boolean {
  try {
    return new RegExp(`^(?:${new RegExp(pattern, 'v').source})$`, 'v').test(value);
  } catch {
    return true;
  }
}

function textProblems(control: Element, type: string, value: string): Problems {
  const problems: Problems = {};
  const values = type === 'email' && hasAttr(control, 'multiple') ? value.split(',') : [value];
  const pattern = type === 'textarea' ? null : attr(control, 'pattern');
  const badEmail = type === 'email' ? values.find((address) => !EMAIL.test(address)) : undefined;
  if (badEmail !== undefined) problems.typeMismatch = emailMessage(badEmail);
  if (type === 'url' && !resolveUrl(value, 'about:blank')?.replace(/^about:blank.*/, ''))
    problems.typeMismatch = 'Please enter a URL.';
  if (pattern !== null && !values.every((one) => matchesPattern(pattern, one)))
    problems.patternMismatch = 'Please match the requested format.';
  // Lengths bind only what the user typed.
  if (peekField(control).typed === undefined) return problems;
  const [min, max] = [integerAttribute(control, 'minlength', 0), integerAttribute(control, 'maxlength', -1)];
  const using = `(you are currently using ${value.length} character${value.length === 1 ? '' : 's'}).`;
  if (value.length < min) problems.tooShort = `Please lengthen this text to ${min} characters or more ${using}`;
  if (max >= 0 && value.length > max)
    problems.tooLong = `Please shorten this text to ${max} characters or less ${using}`;
  return problems;
}

function rangeProblems(control: Element, type: string, text: string): Problems {
  const rules = numericRules(asPageElement(control));
  const value = rules?.parse(text);
  if (!rules || value === undefined) return {};
  const { min = -Infinity, max = Infinity, step, base } = rules;
  const problems: Problems = {};
  const [low, high] = [attr(control, 'min'), attr(control, 'max')];
  const isInWrappedRange = type === 'time' && max < min && (value >= min || value <= max);
  if (value < min && !isInWrappedRange)
    problems.rangeUnderflow =
      type === 'number' ? `Value must be greater than or equal to ${low}.` : `Value must be ${low} or later.`;
  if (value > max && !isInWrappedRange)
    problems.rangeOverflow =
      type === 'number' ? `Value must be less than or equal to ${high}.` : `Value must be ${high} or earlier.`;
  const steps = step ? (value - base) / step : 0;
  if (step && Math.abs(steps - Math.round(steps)) > 1e-7) {
    const [below, above] = [Math.floor(steps), Math.ceil(steps)].map((count) =>
      Number((base + count * step).toPrecision(15)),
    );
    problems.stepMismatch = `Please enter a valid value. The two nearest valid values are ${below} and ${above}.`;
  }
  return problems;
}

export function problemsOf(control: Element): Problems {
  if (control[DEFINITION]?.isFormAssociated) return memo<Problems>(control, 'problems', () => ({}));
  const [type, { customError, typed }] = [typeOf(control), peekField(control)];
  const value = /^(select|fieldset|output)$/.test(type) ? '' : fieldValue(control);
  const problems: Problems = !value
    ? {}
    : hasCaret(control) && type !== 'number'
      ? textProblems(control, type, value)
      : rangeProblems(control, type, value);
  if (customError) problems.customError = customError;
  if (type === 'number' && typed && !value) problems.badInput = 'Please enter a number.';
  if (isMissing(control, type)) problems.valueMissing = MISSING[type] ?? 'Please fill out this field.';
  return problems;
}

export const isInvalid = (control: Element): boolean =>
  willValidate(control) && Object.keys(problemsOf(control)).length > 0;

function validationMessageOf(control: Element): string {
  const problems = willValidate(control) ? problemsOf(control) : {};
  return FLAGS.map((flag) => problems[flag]).find(Boolean) ?? '';
}

/** Fires `invalid` on those that are, and returns them, each with whether the page left it to the browser to tell the user. */
export const validate = (controls: Element[]): [control: Element, isUnhandled: boolean][] =>
  controls.filter(isInvalid).map((control) => [control, fire(control, 'invalid', { cancelable: true })]);

export class ValidityState {
  declare [STATE]: Element;

  get valid() {
    return Object.keys(problemsOf(this[STATE])).length === 0;
  }
}
for (const flag of FLAGS)
  Object.defineProperty(ValidityState.prototype, flag, {
    configurable: true,
    get(this: ValidityState) {
      return flag in problemsOf(this[STATE]);
    },
  });
asInterface('ValidityState', ValidityState);

/** The members of every control that a form lists. */
export const listed: ThisType<Element> & object = {
  get form() {
    return formOf(this);
  },
  get labels() {
    return labelsOf(this);
  },
  get willValidate() {
    return willValidate(this);
  },
  get validity() {
    return memo(this, 'validity', () => Object.assign(new ValidityState(), { [STATE]: this }));
  },
  get validationMessage() {
    return validationMessageOf(this);
  },
  checkValidity() {
    return validate([this]).length === 0;
  },
  reportValidity() {
    return validate([this]).length === 0;
  },
  setCustomValidity(message: string) {
    fieldOf(this).customError = `${message}`;
    recordState(this);
  },
};
