import { inputType, isChecked, isDisabled, radioGroupOf } from '@lp/web/read/controls';
import { tabIndexOf } from '@lp/web/read/roles';
import type { PageElement } from '@lp/web/read/snapshot';
import { isVisible } from '@lp/web/read/visibility';
import { hasAttribute, walkFlat } from '@lp/web/read/walk';
import type { Tab } from './tab.js';

export const isFocusable = (element: PageElement): boolean =>
  (tabIndexOf(element) >= 0 || hasAttribute(element, 'tabindex')) &&
  !isDisabled(element) &&
  !['option', 'iframe', 'frame'].includes(element.name) &&
  inputType(element) !== 'hidden';

/** A group of radio buttons is one stop: its checked button, or else whichever the focus meets first. */
function isRadioStop(radio: PageElement, from: PageElement | undefined): boolean {
  const group = radioGroupOf(radio);
  return !(from && group.includes(from)) && (group.find(isChecked) ?? radio) === radio;
}

/** Where Tab, or Shift+Tab, takes the focus. Undefined when it leaves the page. */
export function nextStop(tab: Tab, backwards: boolean): PageElement | undefined {
  const from = tab.focused;
  const modal = [...tab.topLayer].findLast((overlay) => !hasAttribute(overlay, 'popover'));
  const stops: PageElement[] = [];
  walkFlat(modal ?? tab.root, (element) => {
    if (hasAttribute(element, 'inert')) return false;
    const isStop = () => isVisible(element) && (inputType(element) !== 'radio' || isRadioStop(element, from));
    if (element === from || (tabIndexOf(element) >= 0 && isFocusable(element) && isStop())) stops.push(element);
    return true;
  });
  const rank = (element: PageElement) => (tabIndexOf(element) > 0 ? tabIndexOf(element) : Number.MAX_SAFE_INTEGER);
  stops.sort((a, b) => rank(a) - rank(b));
  if (backwards) stops.reverse();
  return stops[from ? stops.indexOf(from) + 1 : 0];
}
