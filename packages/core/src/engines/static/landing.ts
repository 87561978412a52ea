// Where a click lands, as far as that can be told without layout.
import { flatAncestry } from '@lp/web/input/page';
import type { Landing } from '@lp/web/input/pointer';
import type { PageElement } from '@lp/web/read/snapshot';
import { textOf } from '@lp/web/read/text';
import { linkTarget } from '@lp/web/read/urls';
import { displayOf, isVisible } from '@lp/web/read/visibility';
import { childElements, findElement, hasAttribute } from '@lp/web/read/walk';
import type { Tab } from './tab.js';

const CONTROLS = new Set(['button', 'input', 'select', 'textarea']);

const respondsToClick = (element: PageElement) =>
  linkTarget(element) !== undefined ||
  CONTROLS.has(element.name) ||
  element.name === 'label' ||
  element.name === 'summary';

/** A click lands on the centre of its target. That is surely on a child that is all it holds and fills its width. */
function elementHit(element: PageElement): PageElement {
  const [child, other] = childElements(element);
  if (!child || other || CONTROLS.has(element.name) || element.name === 'body') return element;
  if (textOf(child).trim() !== textOf(element).trim()) return element;
  const isBlock = /^(?:block|flex|grid)$/.test(displayOf(child)) && !CONTROLS.has(child.name);
  return displayOf(element) === 'inline' || isBlock ? elementHit(child) : element;
}

/** A click on the page's background is meant to hit nothing. */
const mayHitMore = (element: PageElement) =>
  hasAttribute(element, 'usemap') ||
  (element.name !== 'body' &&
    element.name !== 'html' &&
    findElement(element, (inner) => respondsToClick(inner) && isVisible(inner)));

export function landingOn(tab: Tab, target: PageElement): Landing {
  const element = elementHit(target);
  if (!flatAncestry(element).some(respondsToClick) && mayHitMore(element))
    tab.signal('layout decides what a click lands on');
  // Only an image button tells where it was hit, and only its attributes tell where its centre is.
  const half = (size = '') => Number.parseInt(size, 10) / 2 || 0;
  return { element, x: 0, y: 0, offsetX: half(element.attribs.width), offsetY: half(element.attribs.height) };
}
