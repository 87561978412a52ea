// ElementInternals, by which a custom element takes part in a form.

import type { Problems } from '@lp/web/tree/state';
import { ask, plainJson } from '../../bridge.js';
import { asInterface, memo, peek } from '../idl.js';
import type { Element } from '../nodes/element.js';
import { NUMBER, SHADOW, STATE } from '../slots.js';
import { listed, setProblems } from './validity.js';

/** The states that `:state()` matches. */
function customStatesOf(element: Element): Set<string> {
  const states = new Set<string>();
  for (const name of ['add', 'delete', 'clear'] as const)
    Object.defineProperty(states, name, {
      value(state: string) {
        const result = Reflect.apply(Set.prototype[name], states, [state]);
        ask('setStates', element[NUMBER], plainJson([...states]));
        return result;
      },
    });
  return states;
}

export class ElementInternals {
  declare [STATE]: { element: Element; value: unknown };

  get states() {
    return memo(this, 'states', () => customStatesOf(this[STATE].element));
  }
  get shadowRoot() {
    return this[STATE].element[SHADOW] ?? null;
  }
  setFormValue(value: unknown) {
    this[STATE].value = value;
  }

  setValidity(flags: Record<string, boolean> = {}, message = '') {
    const problems: Problems = {};
    for (const flag in flags) if (flags[flag] && flag !== 'valid') problems[flag as keyof Problems] = `${message}`;
    setProblems(this[STATE].element, problems);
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
