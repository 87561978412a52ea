// What a click does, with no script to hear it.
import { controlOf, formOwnerOf, inputType, isChecked, isDisabled, radioGroupOf } from '@lp/web/read/controls';
import type { PageElement } from '@lp/web/read/snapshot';
import { textOf } from '@lp/web/read/text';
import { linkTarget } from '@lp/web/read/urls';
import { isVisible, summaryOf } from '@lp/web/read/visibility';
import { childElements, findElement, flatParent, hasAttribute, parentElement } from '@lp/web/read/walk';
import { chooseOption, placeCaret } from './fields.js';
import { isFocusable } from './focus.js';
import { buttonKind, reset, submit } from './forms.js';
import { followLink } from './links.js';
import { commandTarget, dismissPopovers, runCommand, toggleDetails } from './overlays.js';
import type { Tab } from './tab.js';

const CONTROLS = new Set(['button', 'input', 'select', 'textarea']);

/** The element and its ancestors, as far as an event bubbles. */
function pathOf(element: PageElement): PageElement[] {
  const path: PageElement[] = [];
  for (let at: PageElement | undefined = element; at && !(at.frame && at !== element); at = flatParent(at))
    path.push(at);
  return path;
}

const respondsToClick = (element: PageElement) =>
  linkTarget(element) !== undefined ||
  CONTROLS.has(element.name) ||
  element.name === 'label' ||
  element.name === 'summary';

const displayOf = (element: PageElement) => element.live?.style?.display ?? 'inline';

/** A click lands on the centre of its target. That is surely on a child that is all it holds and fills its width. */
function elementHit(element: PageElement): PageElement {
  const [child, other] = childElements(element);
  if (
    !child ||
    other ||
    CONTROLS.has(element.name) ||
    element.name === 'body' ||
    textOf(child).trim() !== textOf(element).trim()
  )
    return element;
  const isBlock = /^(?:block|flex|grid)$/.test(displayOf(child)) && !CONTROLS.has(child.name);
  return displayOf(element) === 'inline' || isBlock ? elementHit(child) : element;
}

/** A click on the page's background is meant to hit nothing. */
const mayHitMore = (element: PageElement) =>
  hasAttribute(element, 'usemap') ||
  (element.name !== 'body' &&
    element.name !== 'html' &&
    findElement(element, (inner) => respondsToClick(inner) && isVisible(inner)));

export async function click(tab: Tab, target: PageElement): Promise<void> {
  const element = elementHit(target);
  const path = pathOf(element);
  const focused = path.find(isFocusable);
  tab.hover(element);
  dismissPopovers(tab, element, path.filter(buttonKind).map(commandTarget)[0]);
  tab.focus(focused);
  if (focused) placeCaret(tab, focused, 'end');
  if (!path.some(respondsToClick) && mayHitMore(element)) tab.signal('layout decides what a click lands on');
  await activate(tab, element);
}

/** Runs the default action of the first element on the click's way up that has one. */
export async function activate(tab: Tab, target: PageElement): Promise<void> {
  let inControl = false;
  for (const element of pathOf(target)) {
    const href = linkTarget(element);
    if (href !== undefined) return followLink(tab, element, href);
    if (element.name === 'option' && !isDisabled(element)) return chooseOption(tab, element);
    if (CONTROLS.has(element.name)) {
      if (isDisabled(element) || (await activateControl(tab, element))) return;
      inControl = true;
    }
    if (inControl) continue;
    const control = element.name === 'label' ? controlOf(element) : undefined;
    if (control) {
      if (isFocusable(control)) tab.focus(control);
      await (isDisabled(control) || activateControl(tab, control));
      return;
    }
    const parent = parentElement(element);
    if (parent?.name === 'details' && element === summaryOf(parent)) return toggleDetails(tab, parent);
  }
}

/** Says whether the control used the click. */
async function activateControl(tab: Tab, control: PageElement): Promise<boolean> {
  const type = inputType(control);
  const kind = buttonKind(control);
  const form = kind && formOwnerOf(control);
  const commanded = kind && commandTarget(control);
  if (type === 'checkbox') tab.set(control, { checked: !isChecked(control) });
  else if (type === 'radio') for (const radio of radioGroupOf(control)) tab.set(radio, { checked: radio === control });
  else if (form && kind === 'submit') await submit(tab, form, control);
  else if (form && kind === 'reset') reset(tab, form);
  else if (commanded) runCommand(tab, control, commanded);
  else return false;
  return true;
}
