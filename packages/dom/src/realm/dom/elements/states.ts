// Facts about an element that selectors, focus and forms all need.
import { ask } from '../../bridge.js';
import type { Document } from '../nodes/document.js';
import type { Element } from '../nodes/element.js';
import { childElementsOf, elementById, hasAttr, tagOf } from '../nodes/walk.js';
import { nodeAt } from '../nodes/wrappers.js';
import { DEFINITION, LOCAL_NAME, NUMBER, PARENT } from '../slots.js';

export const canBeDisabled = (element: Element): boolean =>
  /^(button|fieldset|input|optgroup|option|select|textarea)$/.test(tagOf(element)) ||
  !!element[DEFINITION]?.isFormAssociated;

export const isDisabled = (element: Element): boolean => ask('isDisabled', element[NUMBER]);

/** The `contenteditable` element that makes this one editable. */
export const editingHostOf = (element: Element): Element | null => nodeAt(ask('editingHost', element[NUMBER]));

/** The first summary of a `details`, which opens it. */
export function isOpeningSummary(element: Element): boolean {
  const details = element[PARENT];
  return (
    !!details &&
    tagOf(details) === 'details' &&
    childElementsOf(details).find((child) => tagOf(child) === 'summary') === element
  );
}

/** The element that the URL's fragment names. */
export function fragmentTarget(document: Document): Element | null {
  const id = location.hash.slice(1);
  return (
    elementById(document, id) ??
    (id.includes('%')
      ? elementById(document, new URLSearchParams(`id=${id.replace(/[+&]/g, encodeURIComponent)}`).get('id') ?? '')
      : null)
  );
}

export const isLink = (element: Element): boolean => /^(a|area)$/.test(element[LOCAL_NAME]) && hasAttr(element, 'href');
