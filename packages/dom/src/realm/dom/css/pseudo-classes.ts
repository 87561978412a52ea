// The pseudo-classes that take no selector. Any other, such as jQuery's `:visible`, is an error as in a browser.
import { canBeDisabled, editingHostOf, fragmentTarget, isDisabled, isLink } from '../elements/states.js';
import { controlsOf, formOf, isListed, isSubmitter, typeOf } from '../forms/association.js';
import { lazy } from '../idl.js';
import type { Element } from '../nodes/element.js';
import {
  attr,
  childrenOf,
  closest,
  elementFrom,
  findFirst,
  hasAttr,
  isElement,
  isShadowIncludingAncestor,
  isText,
  tagOf,
} from '../nodes/walk.js';
import {
  DATA,
  DEFINITION,
  DOCUMENT,
  LIVE,
  LOCAL_NAME,
  NEXT,
  OWNER,
  PARENT,
  PREVIOUS,
  SHADOW,
  STATE,
  TOP_LAYER,
  TYPE,
} from '../slots.js';
import type { Matcher } from './query.js';

const values = lazy(() => require('../forms/values.js') as typeof import('../forms/values.js'));
const options = lazy(() => require('../forms/options.js') as typeof import('../forms/options.js'));
const validity = lazy(() => require('../forms/validity.js') as typeof import('../forms/validity.js'));
const internals = lazy(() => require('../forms/internals.js') as typeof import('../forms/internals.js'));

export const NEVER: Matcher = () => false;

const isRoot = (element: Element) => element[PARENT]?.[TYPE] === DOCUMENT;
const isFirst = (element: Element) => !elementFrom(element[PREVIOUS], PREVIOUS);
const isLast = (element: Element) => !elementFrom(element[NEXT], NEXT);
const isBox = (element: Element) => /^(checkbox|radio)$/.test(typeOf(element));
const isField = (element: Element) => /^(input|select|textarea)$/.test(tagOf(element));
const isGroup = (element: Element) => /^(form|fieldset)$/.test(tagOf(element));
const focusOf = (element: Element) => element[OWNER][STATE].focused;
const hasFocus = (element: Element) =>
  focusOf(element) === element || (!!element[SHADOW] && isShadowIncludingAncestor(element[SHADOW], focusOf(element)));

function isOuterOfType(element: Element, direction: typeof NEXT | typeof PREVIOUS): boolean {
  for (let other = elementFrom(element[direction], direction); other; other = elementFrom(other[direction], direction))
    if (other[LOCAL_NAME] === element[LOCAL_NAME]) return false;
  return true;
}

const isInvalid = (element: Element): boolean =>
  isGroup(element) ? findFirst(element, validity().isInvalid) !== null : validity().isInvalid(element);

const isWritable = (element: Element) =>
  values().hasCaret(element) ? !hasAttr(element, 'readonly') && !isDisabled(element) : editingHostOf(element) !== null;

function isOutOfRange(element: Element): boolean {
  const { rangeOverflow, rangeUnderflow } = validity().problemsOf(element);
  return !!(rangeOverflow || rangeUnderflow);
}

const hasRange = (element: Element) =>
  tagOf(element) === 'input' && (hasAttr(element, 'min') || hasAttr(element, 'max'));

function isDefault(element: Element): boolean {
  const form = isSubmitter(element) && formOf(element);
  return form
    ? controlsOf(form).find(isSubmitter) === element
    : hasAttr(element, isBox(element) ? 'checked' : 'selected');
}

const TESTS: Record<string, Matcher> = {
  root: isRoot,
  scope: (element, scope) => (isElement(scope) ? element === scope : isRoot(element)),
  empty: (element) => !childrenOf(element).some((child) => isElement(child) || (isText(child) && child[DATA])),
  'first-child': isFirst,
  'last-child': isLast,
  'only-child': (element) => isFirst(element) && isLast(element),
  'first-of-type': (element) => isOuterOfType(element, PREVIOUS),
  'last-of-type': (element) => isOuterOfType(element, NEXT),
  'only-of-type': (element) => isOuterOfType(element, PREVIOUS) && isOuterOfType(element, NEXT),
  link: isLink,
  'any-link': isLink,
  '-webkit-any-link': isLink,
  target: (element) => hasAttr(element, 'id') && fragmentTarget(element[OWNER]) === element,
  hover: (element) => isShadowIncludingAncestor(element, element[OWNER][STATE].hovered),
  focus: hasFocus,
  'focus-visible': (element) =>
    focusOf(element) === element && (!element[OWNER][STATE].hovered || values().hasCaret(element)),
  'focus-within': (element) => isShadowIncludingAncestor(element, focusOf(element)),
  defined: (element) => !!element[DEFINITION] || !tagOf(element).includes('-'),
  open: (element) => /^(details|dialog)$/.test(tagOf(element)) && hasAttr(element, 'open'),
  modal: (element) => element[TOP_LAYER] === 'modal',
  'popover-open': (element) => element[TOP_LAYER] === 'popover',
  disabled: isDisabled,
  enabled: (element) => canBeDisabled(element) && !isDisabled(element),
  checked: (element) =>
    tagOf(element) === 'option' ? options().isSelected(element) : isBox(element) && values().isChecked(element),
  indeterminate: (element) =>
    tagOf(element) === 'progress' ? !hasAttr(element, 'value') : !!element[LIVE]?.()?.indeterminate,
  default: isDefault,
  required: (element) => isField(element) && hasAttr(element, 'required'),
  optional: (element) => isField(element) && !hasAttr(element, 'required'),
  'read-write': isWritable,
  'read-only': (element) => !isWritable(element),
  'placeholder-shown': (element) =>
    hasAttr(element, 'placeholder') && values().hasCaret(element) && values().fieldValue(element) === '',
  invalid: (element) => (isGroup(element) || isListed(element)) && isInvalid(element),
  valid: (element) =>
    (isGroup(element) || (isListed(element) && validity().willValidate(element))) && !isInvalid(element),
  'user-invalid': (element) =>
    isField(element) && values().peekField(element).typed !== undefined && isInvalid(element),
  'user-valid': (element) => isField(element) && values().peekField(element).typed !== undefined && !isInvalid(element),
  'in-range': (element) => hasRange(element) && !isOutOfRange(element),
  'out-of-range': (element) => hasRange(element) && isOutOfRange(element),
};

const NEVER_TRUE =
  /^(active|visited|(-webkit-)?autofill|fullscreen|-webkit-full-screen|picture-in-picture|past|future|active-view-transition)$/;

const inherited = (element: Element, name: string) => {
  const holder = closest(element, (ancestor) => hasAttr(ancestor, name));
  return (holder && attr(holder, name)?.toLowerCase()) ?? '';
};

export function pseudoClass(name: string, argument: string | null): Matcher {
  const wanted = argument?.trim().replace(/["']/g, '').toLowerCase();
  if (name === 'lang' && wanted) return (element) => `${inherited(element, 'lang')}-`.startsWith(`${wanted}-`);
  if (name === 'dir' && wanted) return (element) => (inherited(element, 'dir') === 'rtl' ? 'rtl' : 'ltr') === wanted;
  if (name === 'state' && argument) return (element) => !!internals().internalsOf(element)?.states.has(argument);
  if (NEVER_TRUE.test(name)) return NEVER;
  if (argument !== null || !Object.hasOwn(TESTS, name)) throw new Error('unknown pseudo-class');
  return TESTS[name] as Matcher;
}
