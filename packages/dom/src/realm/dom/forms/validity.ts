// Constraint validation.
import type { Problems } from '@lp/web/tree/state';
import { ask, parseJson, plainJson } from '../../bridge.js';
import { fire } from '../events/dispatch.js';
import { asInterface, memo } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { settle } from '../nodes/reactions.js';
import { NUMBER, STATE } from '../slots.js';
import { formOf, labelsOf } from './association.js';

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

export const willValidate = (control: Element): boolean => ask('willValidate', control[NUMBER]);
export const problemsOf = (control: Element): Problems => parseJson(ask('problems', control[NUMBER]));
export const setProblems = (control: Element, problems: Problems): void =>
  settle(ask('setProblems', control[NUMBER], plainJson(problems)));

export const isInvalid = (control: Element): boolean =>
  willValidate(control) && Object.keys(problemsOf(control)).length > 0;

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
    return ask('validationMessage', this[NUMBER]);
  },
  checkValidity() {
    return validate([this]).length === 0;
  },
  reportValidity() {
    return validate([this]).length === 0;
  },
  setCustomValidity(message: string) {
    setProblems(this, `${message}` ? { customError: `${message}` } : {});
  },
};
