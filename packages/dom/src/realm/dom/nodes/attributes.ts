import { ask } from '../../bridge.js';
import { domError } from '../idl.js';
import { ATTRS, NUMBER } from '../slots.js';
import type { Element } from './element.js';
import { settle } from './reactions.js';

export interface AttributeName {
  /** With its prefix, if it has one. */
  name: string;
  namespace?: string;
}

export interface Attribute extends AttributeName {
  value: string;
}

export const localNameOf = ({ name, namespace }: AttributeName): string =>
  namespace ? name.slice(name.indexOf(':') + 1) : name;

export function validName(name: string): string {
  if (/^[^\t\n\f\r />=\0]+$/.test(name)) return name;
  throw domError('InvalidCharacterError', `'${name}' is not a valid attribute name.`);
}

export const findAttributeNS = (element: Element, namespace: string | null, localName: string): Attribute | undefined =>
  element[ATTRS].find((one) => (one.namespace ?? '') === (namespace ?? '') && localNameOf(one) === localName);

/** A null value removes it. With a `namespace`, even an empty one, the name keeps its case. */
export function setAttr(element: Element, name: string, value: string | null, namespace?: string): void {
  settle(ask('setAttribute', element[NUMBER], name, value, namespace));
}
