import { HTML, LOCAL_NAME, NAMESPACE, OWNER, STATE } from '../slots.js';
import type { Element } from './element.js';

/** What an HTML element of one name does when it changes. */
export interface ElementHooks<Self = Element> {
  /** Runs once the whole inserted subtree is in the document. */
  connected?(element: Self): void;
  disconnected?(element: Self): void;
  attribute?(element: Self, name: string, value: string | null, old: string | null): void;
  /** Its children, or the text of one, changed. */
  children?(element: Self): void;
  cloned?(copy: Self, element: Self): void;
}

export const elementHooks = new Map<string, ElementHooks[]>();

export function onElement<Self = Element>(localName: string, hooks: ElementHooks<Self>): void {
  elementHooks.set(localName, [...(elementHooks.get(localName) ?? []), hooks as ElementHooks]);
}

/** They come from the element's document, which may be another frame's than the one that made the element. */
export const hooksOf = (element: Element): ElementHooks[] | undefined =>
  element[NAMESPACE] === HTML ? element[OWNER][STATE].hooks.get(element[LOCAL_NAME]) : undefined;
