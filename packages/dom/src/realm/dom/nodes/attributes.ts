// An element's attributes are a plain list of names and values. An Attr node is made only if a page asks for one.
import { noteRestyle } from '../css/restyling.js';
import { handlerAttributeChanged } from '../events/handlers.js';
import { domError } from '../idl.js';
import { ATTRS, CONNECTED, DEFINITION, HTML, NAMESPACE, OWNER, STATE } from '../slots.js';
import type { Element } from './element.js';
import { hooksOf } from './hooks.js';
import { addId, removeId } from './ids.js';
import { recordMutation } from './mutations.js';

export interface Attribute {
  /** With its prefix, if it has one. */
  name: string;
  value: string;
  namespace?: string;
}

export const localNameOf = ({ name, namespace }: Attribute): string =>
  namespace ? name.slice(name.indexOf(':') + 1) : name;

/** A name that a script gave, as it is stored on this element. */
export const storedName = (element: Element, name: string): string =>
  element[NAMESPACE] === HTML && element[OWNER][STATE].isHtml ? `${name}`.toLowerCase() : `${name}`;

export function validName(name: string): string {
  if (/^[^\t\n\f\r />=\0]+$/.test(name)) return name;
  throw domError('InvalidCharacterError', `'${name}' is not a valid attribute name.`);
}

export const findAttribute = (element: Element, name: string): Attribute | undefined =>
  element[ATTRS].find((attribute) => attribute.name === name);

export const findAttributeNS = (element: Element, namespace: string | null, localName: string): Attribute | undefined =>
  element[ATTRS].find((one) => (one.namespace ?? '') === (namespace ?? '') && localNameOf(one) === localName);

function changed(element: Element, attribute: Attribute, value: string | null, oldValue: string | null): void {
  const { name, namespace } = attribute;
  if (name === 'id' && element[CONNECTED]) {
    removeId(element, oldValue);
    addId(element, value);
  } else if (name.startsWith('on')) handlerAttributeChanged(element, name.slice(2), value);
  recordMutation({ type: 'attributes', target: element, name: localNameOf(attribute), namespace, oldValue });
  const hooks = hooksOf(element);
  if (hooks) for (const hook of hooks) hook.attribute?.(element, name, value, oldValue);
  element[DEFINITION]?.attributeChanged(element, attribute, oldValue, value);
}

export function changeAttribute(element: Element, attribute: Attribute, value: string): void {
  const oldValue = attribute.value;
  noteRestyle(element);
  attribute.value = value;
  changed(element, attribute, value, oldValue);
}

export function addAttribute(element: Element, attribute: Attribute): void {
  noteRestyle(element);
  element[ATTRS].push(attribute);
  changed(element, attribute, attribute.value, null);
}

export function removeAttribute(element: Element, attribute: Attribute | undefined): void {
  if (!attribute) return;
  noteRestyle(element);
  element[ATTRS].splice(element[ATTRS].indexOf(attribute), 1);
  changed(element, attribute, null, attribute.value);
}

/** A null value removes it. */
export function setAttr(element: Element, name: string, value: string | null): void {
  const attribute = findAttribute(element, name);
  if (value === null) removeAttribute(element, attribute);
  else if (attribute) changeAttribute(element, attribute, value);
  else addAttribute(element, { name, value });
}
