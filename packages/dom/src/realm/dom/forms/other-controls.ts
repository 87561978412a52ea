// The members of `button`, `label`, `fieldset`, `output`, `progress` and `meter`.
import { behaviour } from '../elements/behaviour.js';
import { click, focusing, overlays } from '../elements/html-element.js';
import { isDisabled, isLink } from '../elements/states.js';
import { dispatch, dispatchAny } from '../events/dispatch.js';
import type { Event } from '../events/event.js';
import type { Activation } from '../events/event-target.js';
import { lazy, memo } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import { collectionOf } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { setText } from '../nodes/tree.js';
import { attr, hasAttr, isElement, tagOf, textOf } from '../nodes/walk.js';
import { ACTIVATE, STATE } from '../slots.js';
import { controlOf, formOf, isSubmitter, labelsOf, typeOf } from './association.js';
import { listed } from './validity.js';

export const submission = lazy(() => require('./submission.js') as typeof import('./submission.js'));

/** Undefined for an input that is no button, and for a button that does nothing, whose click goes to a link around it. */
export function activateButton(element: Element): Activation | undefined {
  if (!/^(submit|image|reset|button)$/.test(typeOf(element))) return undefined;
  const invokes = hasAttr(element, 'popovertarget') || hasAttr(element, 'commandfor');
  if (!invokes && (typeOf(element) === 'button' || !formOf(element))) return undefined;
  return (allowed) => {
    if (!allowed || isDisabled(element)) return;
    const form = formOf(element);
    if (form && isSubmitter(element)) submission().requestSubmit(form, element);
    else if (form && typeOf(element) === 'reset') submission().reset(form);
    else if (invokes) overlays().invoke(element);
  };
}

export const button = behaviour(listed, {
  get popoverTargetElement() {
    return overlays().referenced(this, 'popovertarget');
  },
  get commandForElement() {
    return overlays().referenced(this, 'commandfor');
  },
  [ACTIVATE]() {
    return activateButton(this);
  },
});

const isInteractive = (node: Node) =>
  isElement(node) && (isLink(node) || /^(button|input|select|textarea|details)$/.test(tagOf(node)));

export const label = behaviour({
  get control() {
    return controlOf(this);
  },
  get form() {
    const control = controlOf(this);
    return control && formOf(control);
  },
  [ACTIVATE]({ [STATE]: { path, trusted } }: Event): Activation | undefined {
    const control = controlOf(this);
    const inside = path.slice(0, path.indexOf(this)) as Node[];
    if (!control || inside.some((node) => node === control || isInteractive(node))) return undefined;
    return (allowed) => {
      if (!allowed) return;
      if (trusted) focusing().focus(control);
      click(control, trusted ? dispatch : dispatchAny);
    };
  },
});

export const fieldset = behaviour(listed, {
  get type() {
    return 'fieldset';
  },
  get elements() {
    return collectionOf(this, 'listed');
  },
});

/** The text that an output had before a script gave it a value. */
export const defaultOutput = (element: Element) => memo(element, 'default', () => ({ text: textOf(element) }));

export const output = behaviour(listed, {
  get type() {
    return 'output';
  },
  get defaultValue() {
    return defaultOutput(this).text;
  },
  set defaultValue(value) {
    defaultOutput(this).text = `${value}`;
  },
  get value() {
    return textOf(this);
  },
  set value(value) {
    defaultOutput(this);
    setText(this, `${value}`);
  },
});

function float(element: Element, name: string, fallback: number): number {
  const value = Number.parseFloat(attr(element, name) ?? '');
  return Number.isFinite(value) ? value : fallback;
}

const gauge: ThisType<Element> & object = {
  get labels() {
    return labelsOf(this);
  },
  get max() {
    return float(this, 'max', 1);
  },
  set max(value) {
    setAttr(this, 'max', `${Number(value)}`);
  },
  get value() {
    return Math.min(Math.max(float(this, 'value', 0), float(this, 'min', 0)), float(this, 'max', 1));
  },
  set value(value) {
    setAttr(this, 'value', `${Number(value)}`);
  },
};

export const progress = behaviour(gauge, {
  get position() {
    return hasAttr(this, 'value') ? Math.min(float(this, 'value', 0) / float(this, 'max', 1), 1) : -1;
  },
});

export const meter = behaviour(gauge, {
  get min() {
    return float(this, 'min', 0);
  },
  set min(value) {
    setAttr(this, 'min', `${Number(value)}`);
  },
});
