// The members of `form`, and its lists of controls.
import { behaviour } from '../elements/behaviour.js';
import { domError, interfaces, isIndex, memo } from '../idl.js';
import { HTMLCollection, kernelList, NodeList } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import { listOf } from '../nodes/walk.js';
import { numberOf } from '../nodes/wrappers.js';
import { ITEMS, SOURCE } from '../slots.js';
import { perform } from '../steps.js';
import { formOf, isSubmitter, typeOf } from './association.js';
import { fieldValue, isChecked, setChecked } from './values.js';

export class RadioNodeList extends NodeList {
  declare [ITEMS]: () => Element[];

  get value() {
    const checked = this[ITEMS]().find((control) => typeOf(control) === 'radio' && isChecked(control));
    return checked ? fieldValue(checked) : '';
  }
  set value(value) {
    const radio = this[ITEMS]().find((control) => typeOf(control) === 'radio' && fieldValue(control) === `${value}`);
    if (radio) setChecked(radio, true);
  }
}

function namedControl(form: Element, name: string): Element | RadioNodeList | undefined {
  const found = listOf(form, 'namedControls', name);
  return found.length > 1 ? kernelList(RadioNodeList, form, 'namedControls', name) : found[0];
}

export class HTMLFormControlsCollection extends HTMLCollection {
  declare [SOURCE]: { root: Element };

  override namedItem(name: string) {
    return namedControl(this[SOURCE].root, `${name}`) ?? null;
  }
}
interfaces({ RadioNodeList, HTMLFormControlsCollection });

const elementsOf = (element: Element) => listOf(element, 'formElements');

/** A control hides the member of the same name. Only these are looked up, so that using a form as a node stays cheap. */
const OFTEN_HIDDEN =
  /^(action|dir|encoding|hidden|id|lang|length|method|name|reset|role|style|submit|target|title|prefix|part|slot|remove)$/;

/** The control that a key of the form stands for. `target` is the form inside its proxy. */
function memberOf(target: object, key: string | symbol): unknown {
  if (typeof key === 'symbol' || (key in target ? !OFTEN_HIDDEN.test(key) : key.startsWith('__'))) return undefined;
  const form = target as Element;
  return namedControl(form, key) ?? (isIndex(key) ? elementsOf(form)[Number(key)] : undefined);
}

export const form = {
  ...behaviour({
    get elements() {
      return memo(this, 'elements', () => kernelList(HTMLFormControlsCollection, this, 'formElements'));
    },
    get length() {
      return elementsOf(this).length;
    },
    submit() {
      perform('submit', this);
    },
    reset() {
      perform('reset', this);
    },
    requestSubmit(submitter: Element | null = null) {
      if (submitter && !isSubmitter(submitter)) throw new TypeError('The specified element is not a submit button.');
      if (submitter && formOf(submitter) !== this)
        throw domError('NotFoundError', 'The specified element is not owned by this form element.');
      perform('requestSubmit', this, numberOf(submitter));
    },
    checkValidity() {
      return perform('validate', this, false);
    },
    reportValidity() {
      return perform('validate', this, true);
    },
    [Symbol.iterator]() {
      return elementsOf(this).values();
    },
  }),
  access: {
    has: (target, key) => key in target || memberOf(target, key) !== undefined,
    get: (target, key, receiver) => memberOf(target, key) ?? Reflect.get(target, key, receiver),
  } satisfies ProxyHandler<Element>,
};
