import { behaviour } from '../elements/behaviour.js';
import { memo } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import { collectionOf } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import { setText } from '../nodes/tree.js';
import { attr, elementById, hasAttr, textOf } from '../nodes/walk.js';
import { controlOf, formOf, labelsOf } from './association.js';
import { listed } from './validity.js';

export const button = behaviour(listed, {
  get popoverTargetElement() {
    return elementById(this, attr(this, 'popovertarget') ?? '');
  },
  get commandForElement() {
    return elementById(this, attr(this, 'commandfor') ?? '');
  },
});

export const label = behaviour({
  get control() {
    return controlOf(this);
  },
  get form() {
    const control = controlOf(this);
    return control && formOf(control);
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
