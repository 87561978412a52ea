import { ask } from '../../bridge.js';
import { OWNER, STATE } from '../slots.js';
import type { Element } from './element.js';
import { tagOf } from './walk.js';

/** What an HTML element of one name does when it changes. */
export interface ElementHooks<Self = Element> {
  /** Spares the elements that lack this attribute a wrapper. They may then not be told of. */
  onlyWith?: string;
  /** Runs once the whole inserted subtree is in the document. */
  connected?(element: Self): void;
  disconnected?(element: Self): void;
  attribute?(element: Self, name: string, value: string | null, old: string | null): void;
  /** These two are for scripts alone. */
  children?(element: Self): void;
  cloned?(copy: Self, element: Self): void;
}

export const elementHooks = new Map<string, ElementHooks[]>();

export function onElement<Self = Element>(localName: string, hooks: ElementHooks<Self>): void {
  elementHooks.set(localName, [...(elementHooks.get(localName) ?? []), hooks as ElementHooks]);
  ask('hook', localName, hooks.onlyWith ?? '');
}

/** They come from the element's document, which may be another frame's than the one that made the element. */
export const hooksOf = (element: Element, document = element[OWNER]): ElementHooks[] =>
  document[STATE].hooks.get(tagOf(element)) ?? [];
