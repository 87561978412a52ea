import { extend } from '../../globals.js';
import type { Element } from '../nodes/element.js';

/** What a kind of element has beyond reflection. A form or select is wrapped in a proxy with `access`. */
export interface Behaviour {
  members: object;
  access?: ProxyHandler<never>;
  statics?: Record<string, number>;
}

export function behaviour(...parts: (ThisType<Element> & object)[]): Behaviour {
  const members = Object.create(null);
  for (const part of parts) extend(members, part);
  return { members };
}
