// Constraint validation.
import type { Problems } from '@lp/web/tree/state';
import { ask, parseJson, plainJson } from '../../bridge.js';
import { asInterface, memo } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { settle } from '../nodes/reactions.js';
import { NUMBER, STATE } from '../slots.js';
import { perform } from '../steps.js';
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

const willValidate = (control: Element): boolean => ask('willValidate', control[NUMBER]);
const problemsOf = (control: Element): Problems => parseJson(ask('problems', control[NUMBER]));
export const setProblems = (control: Element, problems: Problems): void =>
  settle(ask('setProblems', control[NUMBER], plainJson(problems)));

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
    return perform('validate', this, false);
  },
  reportValidity() {
    return perform('validate', this, true);
  },
  setCustomValidity(message: string) {
    setProblems(this, `${message}` ? { customError: `${message}` } : {});
  },
};
