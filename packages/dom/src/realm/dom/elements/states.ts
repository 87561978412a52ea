// Facts about an element that selectors, focus and forms all need.
import type { PageElement } from '@lp/web/read/snapshot';
import type { Document } from '../nodes/document.js';
import type { Element } from '../nodes/element.js';
import { elementById } from '../nodes/ids.js';
import { attr, childElementsOf, closest, contains, hasAttr, parentElementOf, tagOf } from '../nodes/walk.js';
import { ATTRS, DEFINITION, LOCAL_NAME, NAMESPACE, PARENT, TOP_LAYER } from '../slots.js';

export const canBeDisabled = (element: Element): boolean =>
  /^(button|fieldset|input|optgroup|option|select|textarea)$/.test(tagOf(element)) ||
  !!element[DEFINITION]?.isFormAssociated;

export function isDisabled(element: Element): boolean {
  if (!canBeDisabled(element)) return false;
  if (hasAttr(element, 'disabled')) return true;
  const parent = parentElementOf(element);
  if (tagOf(element).startsWith('opt')) return !!parent && tagOf(parent) === 'optgroup' && hasAttr(parent, 'disabled');
  const disables = (fieldset: Element) => {
    if (tagOf(fieldset) !== 'fieldset' || !hasAttr(fieldset, 'disabled')) return false;
    const legend = childElementsOf(fieldset).find((child) => tagOf(child) === 'legend');
    return !legend || !contains(legend, element);
  };
  return closest(parent, disables) !== null;
}

/** The `contenteditable` element that makes this one editable. */
export function editingHostOf(element: Element): Element | null {
  const host = closest(element, (one) =>
    /^(|true|false|plaintext-only)$/i.test(attr(one, 'contenteditable') ?? 'inherit'),
  );
  return host && attr(host, 'contenteditable')?.toLowerCase() !== 'false' ? host : null;
}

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

/** The element, without its relatives, in the form that the readers' rules take. */
export const asPageElement = (element: Element): PageElement =>
  ({
    type: 'tag',
    name: element[LOCAL_NAME],
    namespace: element[NAMESPACE],
    attribs: Object.fromEntries(element[ATTRS].map(({ name, value }) => [name, value])),
    live: { topLayer: !!element[TOP_LAYER] },
  }) as PageElement;
