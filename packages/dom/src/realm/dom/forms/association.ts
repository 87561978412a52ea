// Which form and which labels a control belongs to.
import { memo } from '../idl.js';
import { cachedQuery, liveNodeList } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import { elementById } from '../nodes/ids.js';
import { attr, closestTag, findAll, findFirst, rootOf, tagOf } from '../nodes/walk.js';
import { CONNECTED, DEFINITION, PARENT, PARSER_FORM } from '../slots.js';

const KNOWN_TYPES =
  /^(hidden|search|tel|url|email|password|date|month|week|time|datetime-local|number|range|color|checkbox|radio|file|submit|image|reset|button)$/;

/** The type of an input or button, and the tag of anything else. */
export function typeOf(element: Element): string {
  const [tag, type] = [tagOf(element), attr(element, 'type')?.toLowerCase() ?? ''];
  if (tag === 'input') return KNOWN_TYPES.test(type) ? type : 'text';
  if (tag === 'button') return type === 'reset' || type === 'button' ? type : 'submit';
  return tag;
}

export const isSubmitter = (element: Element): boolean => /^(submit|image)$/.test(typeOf(element));

export const isListed = (element: Element): boolean =>
  /^(button|fieldset|input|object|output|select|textarea)$/.test(tagOf(element)) ||
  !!element[DEFINITION]?.isFormAssociated;

export function formOf(control: Element): Element | null {
  const id = attr(control, 'form');
  if (id !== null && control[CONNECTED]) {
    const form = elementById(rootOf(control), id);
    return tagOf(form) === 'form' ? form : null;
  }
  const parsed = control[PARSER_FORM];
  return closestTag(control[PARENT], 'form') ?? (parsed && rootOf(parsed) === rootOf(control) ? parsed : null);
}

export const controlsOf = (form: Element): Element[] =>
  memo(form, 'controls', () =>
    cachedQuery(form, () => findAll(rootOf(form), (element) => isListed(element) && formOf(element) === form), [
      'form',
      'id',
    ]),
  )();

const isLabelable = (element: Element) =>
  /^(button|input|meter|output|progress|select|textarea)$/.test(tagOf(element))
    ? typeOf(element) !== 'hidden'
    : !!element[DEFINITION]?.isFormAssociated;

export function controlOf(label: Element): Element | null {
  const id = attr(label, 'for');
  const control = id === null ? findFirst(label, isLabelable) : elementById(rootOf(label), id);
  return control && isLabelable(control) ? control : null;
}

export const labelsOf = (control: Element) =>
  memo(control, 'labels', () =>
    liveNodeList(
      cachedQuery(control, () =>
        findAll(rootOf(control), (label) => tagOf(label) === 'label' && controlOf(label) === control),
      ),
    ),
  );

/** With the radio button itself. */
export function radioGroupOf(radio: Element): Element[] {
  const [name, form] = [attr(radio, 'name'), formOf(radio)];
  if (!name || !radio[PARENT]) return [radio];
  return findAll(
    rootOf(radio),
    (other) => attr(other, 'name') === name && typeOf(other) === 'radio' && formOf(other) === form,
  );
}
