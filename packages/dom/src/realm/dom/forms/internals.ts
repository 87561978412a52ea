// ElementInternals, by which a custom element takes part in a form.
import { asInterface, memo, peek } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { SHADOW, STATE } from '../slots.js';
import { listed, type Problems, problemsOf } from './validity.js';

export class ElementInternals {
  declare [STATE]: { element: Element; value: unknown };
  readonly states = new Set<string>();

  get shadowRoot() {
    return this[STATE].element[SHADOW] ?? null;
  }
  setFormValue(value: unknown) {
    this[STATE].value = value;
  }

  setValidity(flags: Record<string, boolean> = {}, message = '') {
    const problems = problemsOf(this[STATE].element);
    for (const flag in problems) delete problems[flag as keyof Problems];
    for (const flag in flags) if (flags[flag] && flag !== 'valid') problems[flag as keyof Problems] = message;
  }
}

for (const [name, { get, value }] of Object.entries(Object.getOwnPropertyDescriptors(listed)))
  Object.defineProperty(ElementInternals.prototype, name, {
    configurable: true,
    get(this: ElementInternals) {
      return get ? get.call(this[STATE].element) : value.bind(this[STATE].element);
    },
  });
asInterface('ElementInternals', ElementInternals);

export const attachInternals = (element: Element): ElementInternals =>
  memo(element, 'internals', () => Object.assign(new ElementInternals(), { [STATE]: { element, value: null } }));

export const internalsOf = (element: Element): ElementInternals | undefined => peek(element, 'internals');
