// What opens and closes without a script: details, popovers and dialogs.
import type { PageElement } from '@lp/web/read/snapshot';
import { closest, filterElements, findElement, hasAttribute, rootOf } from '@lp/web/read/walk';
import { elementById } from '@lp/web/tree/ids';
import { isFocusable } from './focus.js';
import type { Tab } from './tab.js';

/** The button that opened a popover or dialog. */
const invokers = new WeakMap<PageElement, PageElement>();

export function toggleDetails(tab: Tab, details: PageElement): void {
  const opening = !hasAttribute(details, 'open');
  const group = details.attribs.name;
  if (opening && group)
    for (const other of filterElements(rootOf(details), (at) => at.name === 'details' && at.attribs.name === group))
      tab.setOpen(other, false);
  tab.setOpen(details, opening);
}

function raise(tab: Tab, overlay: PageElement, invoker: PageElement): void {
  invokers.set(overlay, invoker);
  tab.topLayer.add(overlay);
  tab.set(overlay, { topLayer: true });
  // Styles are from before it opened, so they cannot tell what is visible in it.
  const first = findElement(overlay, (element) => hasAttribute(element, 'autofocus') && isFocusable(element));
  if (first || overlay.name === 'dialog') tab.focus(first ?? findElement(overlay, isFocusable) ?? overlay);
}

function lower(tab: Tab, overlay: PageElement): void {
  if (!tab.topLayer.delete(overlay)) return;
  tab.set(overlay, { topLayer: undefined });
  if (closest(tab.focused, (element) => element === overlay)) tab.focus(invokers.get(overlay));
}

export function closeDialog(tab: Tab, dialog: PageElement): void {
  tab.setOpen(dialog, false);
  lower(tab, dialog);
}

const closesItself = ({ attribs: { popover } }: PageElement) =>
  popover !== undefined && /^(?:auto|hint|)$/i.test(popover);

/** Closes the popovers that `element` is not in, nor in one that was opened from them. */
export function dismissPopovers(tab: Tab, element: PageElement | undefined, keep?: PageElement): void {
  const kept = new Set<PageElement>();
  const keepAround = (start: PageElement | undefined) =>
    closest(start, (ancestor) => {
      if (!tab.topLayer.has(ancestor) || kept.has(ancestor)) return false;
      kept.add(ancestor);
      keepAround(invokers.get(ancestor));
      return false;
    });
  keepAround(element);
  keepAround(keep);
  for (const overlay of tab.topLayer) if (closesItself(overlay) && !kept.has(overlay)) lower(tab, overlay);
}

/** Escape closes the newest popover or modal dialog. */
export function closeTopmost(tab: Tab): void {
  const overlay = [...tab.topLayer].findLast((each) => closesItself(each) || !hasAttribute(each, 'popover'));
  if (overlay && closesItself(overlay)) lower(tab, overlay);
  else if (overlay && overlay.attribs.closedby?.toLowerCase() !== 'none') closeDialog(tab, overlay);
}

/** The element that a button's `commandfor` or `popovertarget` names. */
export function commandTarget(button: PageElement): PageElement | undefined {
  const id = button.attribs.commandfor ?? button.attribs.popovertarget;
  return id === undefined ? undefined : elementById(button, id);
}

export function runCommand(tab: Tab, button: PageElement, target: PageElement): void {
  const { commandfor, command = '', popovertargetaction = '' } = button.attribs;
  const popoverCommand = `${/^(?:show|hide)$/i.test(popovertargetaction) ? popovertargetaction : 'toggle'}-popover`;
  const name = (commandfor === undefined ? popoverCommand : command).toLowerCase();
  const isShown = tab.topLayer.has(target);
  if (
    hasAttribute(target, 'popover') &&
    (name === 'toggle-popover' || name === `${isShown ? 'hide' : 'show'}-popover`)
  ) {
    if (isShown) lower(tab, target);
    else raise(tab, target, button);
    if (closesItself(target)) dismissPopovers(tab, button, target);
  } else if (target.name === 'dialog' && name === 'show-modal' && !hasAttribute(target, 'open')) {
    dismissPopovers(tab, target);
    tab.setOpen(target, true);
    raise(tab, target, button);
  } else if (target.name === 'dialog' && (name === 'close' || name === 'request-close')) closeDialog(tab, target);
}
