// The value that a property takes on an element before layout, and so whether the element is shown.
import type { PageElement } from '@lp/web/read/snapshot';
import { readValue } from '@lp/web/read/styles/declarations';
import { findOutside } from '@lp/web/read/styles/scan';
import { defaultsOf, isAlwaysHidden } from '@lp/web/read/styles/user-agent';
import { isOpeningSummary } from '../elements/states.js';
import type { Element } from '../nodes/element.js';
import { flatParentOf, hasAttr, tagOf } from '../nodes/walk.js';
import { ATTRS, CONNECTED, DOCUMENT, LOCAL_NAME, NAMESPACE, OWNER, PARENT, TOP_LAYER, TYPE } from '../slots.js';
import { cascadedValue, untilChange } from './cascade.js';

const INHERITED =
  /^(--|font|color$|cursor|direction|line-height|list-style|visibility|white-space|letter-spacing|word-|text-(align|indent|transform)|pointer-events|writing-mode)/;
const DEEPEST_VARIABLE = 16;

function withVariables(element: Element, value: string, depth: number): string {
  const start = value.indexOf('var(');
  if (start < 0 || depth > DEEPEST_VARIABLE) return value;
  const end = findOutside(value, ')', start + 4);
  const comma = Math.min(findOutside(value, ',', start + 4), end);
  const own = specifiedValue(element, value.slice(start + 4, comma).trim(), undefined, depth + 1);
  return withVariables(
    element,
    value.slice(0, start) + (own ?? value.slice(comma + 1, end).trim()) + value.slice(end + 1),
    depth + 1,
  );
}

/** After inheritance, variables and the browser's own sheet. Undefined stands for the property's initial value. */
export function specifiedValue(element: Element, property: string, pseudo?: string, depth = 0): string | undefined {
  return untilChange(element, `${pseudo} ${property}`, () => {
    const written = cascadedValue(element, property, pseudo);
    let value = written && withVariables(element, written, depth);
    if (!value || value.startsWith('revert')) value = pseudo ? undefined : defaultsOf(asPageElement(element))[property];
    if (value === 'initial') return undefined;
    if (value !== 'inherit' && value !== 'unset' && value !== undefined) return value;
    const parent = pseudo ? element : flatParentOf(element);
    return parent && (value === 'inherit' || INHERITED.test(property))
      ? specifiedValue(parent, property, undefined, depth)
      : undefined;
  });
}

export function displayOf(element: Element): string {
  return untilChange(element, 'display', () => {
    if (isAlwaysHidden(asPageElement(element))) return 'none';
    const display =
      readValue('display', specifiedValue(element, 'display') ?? 'inline') ??
      defaultsOf(asPageElement(element)).display ??
      'inline';
    if (!display.startsWith('inline') && !display.startsWith('table-')) return display;
    const parent = flatParentOf(element);
    const isBlockified =
      /absolute|fixed/.test(specifiedValue(element, 'position') ?? '') ||
      (specifiedValue(element, 'float') ?? 'none') !== 'none' ||
      (!!parent && /flex|grid/.test(displayOf(parent)));
    return isBlockified ? (/^inline-(flex|grid|table)$/.exec(display)?.[1] ?? 'block') : display;
  });
}

/** Whether it takes part in layout: neither it nor an ancestor has `display: none`. */
export function isRendered(element: Element): boolean {
  if (!element[CONNECTED] || !element[OWNER].defaultView) return false;
  for (let at = element; displayOf(at) !== 'none'; ) {
    const parent = flatParentOf(at);
    if (!parent) return at[PARENT]?.[TYPE] === DOCUMENT;
    if (tagOf(parent) === 'details' && !hasAttr(parent, 'open') && !isOpeningSummary(at)) return false;
    at = parent;
  }
  return false;
}

export const isVisible = (element: Element): boolean =>
  isRendered(element) && (specifiedValue(element, 'visibility') ?? 'visible') === 'visible';

/** The element, without its relatives, in the form that the readers' rules take. */
const asPageElement = (element: Element): PageElement =>
  ({
    type: 'tag',
    name: element[LOCAL_NAME],
    namespace: element[NAMESPACE],
    attribs: Object.fromEntries(element[ATTRS].map(({ name, value }) => [name, value])),
    live: { topLayer: !!element[TOP_LAYER] },
  }) as PageElement;
