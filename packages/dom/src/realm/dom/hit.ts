// What is at the centre of an element, where a pointer that aims at it lands.

import { ask } from '../bridge.js';
import { signal } from '../report.js';
import { displayOf, isVisible, specifiedValue } from './css/rendering.js';
import { listensFor } from './events/event-target.js';
import { typeOf } from './forms/association.js';
import type { Element } from './nodes/element.js';
import {
  childElementsOf,
  childrenOf,
  findFirst,
  flatParentOf,
  hasAttr,
  isElement,
  isText,
  precedes,
  tagOf,
} from './nodes/walk.js';
import { DATA, NAMESPACE, NUMBER, OWNER, SHADOW, SVG } from './slots.js';

const isLink = (element: Element) => /^(a|area)$/.test(element.localName) && hasAttr(element, 'href');

function flatAncestry(element: Element | null): Element[] {
  const chain: Element[] = [];
  for (let at = element; at; at = flatParentOf(at)) chain.push(at);
  return chain;
}

const reacts = (element: Element) =>
  isLink(element) ||
  /^(button|input|label|select|summary|textarea)$/.test(tagOf(element)) ||
  hasAttr(element, 'onclick') ||
  listensFor(element, 'click');

/** The child that is all its content, if that must cover the centre. */
function filling(element: Element): Element | undefined {
  if (element[NAMESPACE] === SVG || /^(select|textarea)$/.test(tagOf(element))) return undefined;
  const content = childrenOf(element[SHADOW] ?? element).filter((node) =>
    isElement(node) ? isVisible(node) : isText(node) && node[DATA].trim(),
  );
  const [only] = content;
  if (content.length !== 1 || !isElement(only) || displayOf(only) === 'contents' || !takesPointer(only))
    return undefined;
  const parent = flatParentOf(element);
  const wrapsTightly =
    displayOf(element).startsWith('inline') ||
    tagOf(element) === 'button' ||
    (parent && displayOf(parent).endsWith('flex'));
  return wrapsTightly || !displayOf(only).startsWith('inline') ? only : undefined;
}

const styleOf = (element: Element, property: string, initial: string) => specifiedValue(element, property) ?? initial;

/** How high it is painted: the `z-index` of its outermost ancestor that has one, and just below zero if none is positioned. */
function levelOf(element: Element): number {
  const positioned = flatAncestry(element).filter((ancestor) => styleOf(ancestor, 'position', 'static') !== 'static');
  const levels = positioned.map((ancestor) => Number(styleOf(ancestor, 'z-index', 'auto'))).filter(Number.isFinite);
  return levels.at(-1) ?? (positioned.length > 0 ? 0 : -0.5);
}

function fillsViewport(element: Element): boolean {
  const isZero = (side: string) => /^0(px|%)?$/.test(styleOf(element, side, 'auto'));
  const spans = (size: string, start: string, end: string) =>
    /^100(%|d?v[wh])$/.test(styleOf(element, size, 'auto')) || (isZero(start) && isZero(end));
  return (
    styleOf(element, 'position', 'static') === 'fixed' &&
    spans('width', 'left', 'right') &&
    spans('height', 'top', 'bottom')
  );
}

/** Consent walls and backdrops stand near the top of the tree, so the search stops a few levels down. */
function overlaysIn(parent: Element, depth: number): Element[] {
  return childElementsOf(parent[SHADOW] ?? parent)
    .filter((child) => displayOf(child) !== 'none')
    .flatMap((child) => (fillsViewport(child) ? [child] : depth > 1 ? overlaysIn(child, depth - 1) : []));
}

const takesPointer = (element: Element) => styleOf(element, 'pointer-events', 'auto') !== 'none';

function isOutOfReach(element: Element): boolean {
  if (ask('isInert', element[NUMBER]) || !takesPointer(element)) return true;
  const [ancestry, level, { body }] = [flatAncestry(element), levelOf(element), element[OWNER]];
  const covers = (overlay: Element) =>
    levelOf(overlay) > level || (levelOf(overlay) === level && precedes(element, overlay));
  return (
    !!body &&
    overlaysIn(body, 3).some(
      (overlay) => !ancestry.includes(overlay) && isVisible(overlay) && takesPointer(overlay) && covers(overlay),
    )
  );
}

export function landingOn(element: Element): Element {
  // A click on the page itself is meant for nothing in it.
  if (/^(html|body)$/.test(tagOf(element))) return element;
  // A styled checkbox is reached through its label.
  if (!/^(checkbox|radio)$/.test(typeOf(element)) && isOutOfReach(element))
    signal('certain', 'something may cover what was clicked');
  let [hit, isHandled] = [element, reacts(element)];
  for (let inner = filling(hit); inner; inner = filling(hit)) [hit, isHandled] = [inner, isHandled || reacts(inner)];
  if (!isHandled && findFirst(hit[SHADOW] ?? hit, (inner) => reacts(inner) && isVisible(inner)))
    signal('certain', 'layout decides what a click lands on');
  return hit;
}
