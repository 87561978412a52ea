// The pseudo-classes that take no argument.

import { elementById } from '../../tree/ids.js';
import { DOCUMENT } from '../../tree/node-types.js';
import {
  buttonKind,
  canBeDisabled,
  controlsOf,
  controlValue,
  formOwnerOf,
  inputType,
  isChecked,
  isContentEditable,
  isDisabled,
  isSelected,
  isTextField,
  radioGroupOf,
} from '../controls.js';
import type { AnyNode, PageElement, PageRoot } from '../snapshot.js';
import { linkTarget } from '../urls.js';
import { isInvalid, isOutOfRange, willValidate } from '../validity.js';
import {
  documentOf,
  findElement,
  flatParent,
  hasAttribute,
  isElement,
  isHtml,
  isShadowIncludingAncestor,
  isText,
  rootOf,
} from '../walk.js';
import { type MatchContext, type Matcher, positionOf } from './context.js';

export function siblingElement(node: AnyNode, side: 'prev' | 'next'): PageElement | undefined {
  let sibling = node[side];
  while (sibling && !isElement(sibling)) sibling = sibling[side];
  return sibling ?? undefined;
}

export const byType = ({ name }: PageElement): string => name;

const isFirst = (element: PageElement) => !siblingElement(element, 'prev');
const isLast = (element: PageElement) => !siblingElement(element, 'next');
const isLink = (element: PageElement) => linkTarget(element) !== undefined;
const isField = ({ name }: PageElement) => name === 'input' || name === 'select' || name === 'textarea';
/** A query sees a page and its frames as one tree, with one root. */
const isDocumentElement: Matcher = ({ parent }, { pierces }) =>
  parent?.nodeType === DOCUMENT && !(pierces && (parent as PageRoot).host);

const isRequired = (element: PageElement) =>
  isField(element) &&
  hasAttribute(element, 'required') &&
  !/^(?:hidden|range|color|submit|image|reset|button)$/.test(inputType(element) ?? '');

const isWritable = (element: PageElement) =>
  element.name === 'input' || element.name === 'textarea'
    ? isTextField(element) && !hasAttribute(element, 'readonly') && !isDisabled(element)
    : isContentEditable(element);

/** Whether the element, or one inside it, has the focus or the pointer. */
function holds(element: PageElement, state: 'focused' | 'hovered'): boolean {
  for (let at = documentOf(element).state?.[state]; at; at = flatParent(at)) if (at === element) return true;
  return false;
}

const isFocused = (element: PageElement): boolean =>
  element.live?.focused === true ||
  (element.shadow !== undefined && isShadowIncludingAncestor(element.shadow, documentOf(element).state?.focused));

const isSubmitButton = (element: PageElement): boolean => buttonKind(element) === 'submit';

function isDefault(element: PageElement, context: MatchContext): boolean {
  if (element.name === 'option') return hasAttribute(element, 'selected');
  if (!isSubmitButton(element))
    return /^(?:checkbox|radio)$/.test(inputType(element) ?? '') && hasAttribute(element, 'checked');
  const form = formOwnerOf(element);
  const firstButton = () =>
    findElement(rootOf(element), (other) => isSubmitButton(other) && formOwnerOf(other) === form);
  return form !== undefined && context.remember(isDefault, form, firstButton) === element;
}

function isIndeterminate(element: PageElement, context: MatchContext): boolean {
  if (element.name === 'progress') return !hasAttribute(element, 'value');
  const type = inputType(element);
  return type === 'radio'
    ? context.remember(isIndeterminate, radioGroupOf(element), (group) => !group.some(isChecked))
    : type === 'checkbox' && element.live?.indeterminate === true;
}

export function isTarget(element: PageElement): boolean {
  const name = element.attribs.id ?? (element.name === 'a' ? element.attribs.name : undefined);
  if (!name) return false;
  const document = documentOf(element);
  const fragment = /#(.*)/.exec(document.url ?? '')?.[1];
  if (fragment !== name && fragment !== encodeURI(name.replace(/\p{Cs}/gu, ''))) return false;
  return (elementById(document, name) ?? element) === element;
}

/** Undefined for an element that is neither `:valid` nor `:invalid`. */
function isValid(element: PageElement, context: MatchContext): boolean | undefined {
  return context.remember(isValid, element, () => {
    if (element.name === 'form') return !controlsOf(element).some(isInvalid);
    if (element.name === 'fieldset') return !findElement(element, isInvalid);
    return willValidate(element) ? !isInvalid(element) : undefined;
  });
}

const rangeState = (element: PageElement) =>
  inputType(element) === 'range'
    ? false
    : element.name === 'input' && willValidate(element)
      ? isOutOfRange(element)
      : undefined;

const never = () => false;

/** States that only a person at a real window brings about, and Chromium's own. */
const NEVER = [
  ...['visited', 'active', 'autofill', '-webkit-autofill', 'fullscreen', '-webkit-full-screen', 'picture-in-picture'],
  ...['user-valid', 'user-invalid', 'past', 'current', 'future', 'window-inactive', 'xr-overlay', '-webkit-drag'],
  ...['active-view-transition', 'target-current', '-webkit-full-page-media', '-webkit-full-screen-ancestor'],
];

export const STATES = new Map<string, Matcher>([
  ...NEVER.map((name) => [name, never] as const),
  ...Object.entries<Matcher>({
    root: isDocumentElement,
    scope: (element, context) => (context.scope ? element === context.scope : isDocumentElement(element, context)),
    empty: ({ children }) => !children.some((child) => isElement(child) || (isText(child) && child.data !== '')),
    'first-child': isFirst,
    'last-child': isLast,
    'only-child': (element) => isFirst(element) && isLast(element),
    'first-of-type': (element) => positionOf(element, byType)?.index === 1,
    'only-of-type': (element) => positionOf(element, byType)?.among.count === 1,
    'last-of-type': (element) => {
      const position = positionOf(element, byType);
      return position?.index === position?.among.count;
    },
    link: isLink,
    'any-link': isLink,
    '-webkit-any-link': isLink,
    target: isTarget,
    hover: (element) => holds(element, 'hovered'),
    focus: isFocused,
    'focus-visible': (element) =>
      element.live?.focused === true && (isTextField(element) || !holds(element, 'hovered')),
    'focus-within': (element) => holds(element, 'focused'),
    checked: (element) => (element.name === 'option' ? isSelected(element) : isChecked(element)),
    default: isDefault,
    indeterminate: isIndeterminate,
    disabled: isDisabled,
    enabled: (element) => canBeDisabled(element) && !isDisabled(element),
    required: isRequired,
    valid: (element, context) => isValid(element, context) === true,
    invalid: (element, context) => isValid(element, context) === false,
    'in-range': (element) => rangeState(element) === false,
    'out-of-range': (element) => rangeState(element) === true,
    optional: (element) => (isField(element) || element.name === 'button') && !isRequired(element),
    'read-write': isWritable,
    'read-only': (element) => isHtml(element) && !isWritable(element),
    'placeholder-shown': (element) =>
      hasAttribute(element, 'placeholder') && isTextField(element) && controlValue(element) === '',
    defined: (element) => !element.name.includes('-') || !isHtml(element) || element.live?.defined === true,
    open: (element) => (element.name === 'details' || element.name === 'dialog') && hasAttribute(element, 'open'),
    modal: (element) => element.name === 'dialog' && element.live?.topLayer === true && hasAttribute(element, 'open'),
    'popover-open': (element) => hasAttribute(element, 'popover') && element.live?.topLayer === true,
  }),
]);
