// What is rendered. These need a styled snapshot.

import { memoize } from '../tree/memos.js';
import type { AnyNode, ChildNode, PageElement, Style } from './snapshot.js';
import { assignedNodes, firstChildNamed, flatChildren, flatParent, hasAttribute, isElement, isRoot } from './walk.js';

const PLAIN: Style = {};
const NO_NODES: readonly ChildNode[] = [];

/** Elements that draw something else in place of their children. */
const REPLACED = new Set([
  'audio',
  'video',
  'canvas',
  'iframe',
  'frame',
  'img',
  'input',
  'textarea',
  'meter',
  'progress',
]);

/** Never drawn, although their computed `display` does not say so. */
const NEVER_RENDERED = new Set([
  ...['noscript', 'script', 'style', 'template', 'title', 'desc', 'metadata', 'defs', 'symbol', 'clipPath', 'mask'],
  ...['marker', 'pattern', 'linearGradient', 'radialGradient', 'filter', 'annotation', 'annotation-xml'],
]);

export const styleOf = (element: PageElement): Style =>
  element.live?.style ?? element.owner?.styleOf?.(element) ?? PLAIN;

export const displayOf = (element: PageElement): string => styleOf(element).display ?? 'inline';

/** Whether it takes a line of its own. */
export function isBlock(display: string): boolean {
  return !(
    display.startsWith('inline') ||
    display === 'contents' ||
    display.startsWith('ruby') ||
    display === 'math' ||
    display === '-webkit-inline-box'
  );
}

/** Whether it is drawn, given that its parent shows its children. The links of an image map are, by their image. */
export const isDisplayed = (element: PageElement): boolean =>
  (styleOf(element).display !== 'none' || element.name === 'area') && !NEVER_RENDERED.has(element.name);

/** `content-visibility: hidden`, which needs a box that can contain its content. */
const hidesContent = (element: PageElement): boolean =>
  styleOf(element).contentHidden === true &&
  !/^(?:inline|contents|ruby.*|(?:inline-)?table(?!-cell).*)$/.test(displayOf(element));

export const summaryOf = memoize((details: PageElement) => firstChildNamed(details, 'summary'));

/** The flat children that a displayed node shows. Each may still hide itself: see `isDisplayed`. */
export function renderedChildren(node: AnyNode): readonly ChildNode[] {
  if (!isElement(node)) return flatChildren(node);
  if (hidesContent(node) || (REPLACED.has(node.name) && !node.frame)) return NO_NODES;
  if (node.name !== 'details' || hasAttribute(node, 'open')) return flatChildren(node);
  const summary = summaryOf(node);
  return summary ? [summary] : NO_NODES;
}

/** Only scripts nest deeper than the parser's 512 levels. */
const DEEPEST_STRUCTURE = 600;

/** For walks that would overflow the stack: past a depth, the text and innermost elements stand in for the nodes. */
export function withinDepth(nodes: readonly AnyNode[], depth: number): readonly AnyNode[] {
  if (depth !== DEEPEST_STRUCTURE) return nodes;
  const leaves: AnyNode[] = [];
  const pending = nodes.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!isElement(node) || !renderedChildren(node).some(isElement)) leaves.push(node);
    else if (isDisplayed(node)) for (const child of renderedChildren(node).toReversed()) pending.push(child);
  }
  return leaves;
}

function shows(parent: PageElement, child: AnyNode): boolean {
  if (hidesContent(parent)) return false;
  if (child.parent !== parent) return true;
  if (parent.name === 'details') return hasAttribute(parent, 'open') || child === summaryOf(parent);
  return parent.name === 'slot' ? !assignedNodes(parent) : !REPLACED.has(parent.name);
}

/** The value of an inherited property at a node. Undefined stands for the initial one. */
export function inheritedStyle(
  node: AnyNode,
  name: 'visibility' | 'whiteSpace' | 'textTransform' | 'cursor',
): string | undefined {
  for (let at = isElement(node) ? node : flatParent(node); at; at = flatParent(at)) {
    const value = styleOf(at)[name];
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Whether the node has a place in the layout, even if `visibility` hides it. */
export function isRendered(node: AnyNode): boolean {
  for (let at = node; ; ) {
    if (isElement(at) && !isDisplayed(at)) return false;
    const parent = flatParent(at);
    if (!parent) return isRoot(at) || (at.parent !== null && isRoot(at.parent) && !at.parent.parent);
    if (!shows(parent, at)) return false;
    at = parent;
  }
}

/** Whether a person could see it, as far as styles tell. Size, position and opacity do not count. */
export const isVisible = (node: AnyNode): boolean =>
  isRendered(node) && (inheritedStyle(node, 'visibility') ?? 'visible') === 'visible';

/** The inherited styles that shape text. */
export interface TextStyle {
  visible: boolean;
  whiteSpace: string;
  textTransform: string;
}

export const textStyleAt = (node: AnyNode): TextStyle => ({
  visible: (inheritedStyle(node, 'visibility') ?? 'visible') === 'visible',
  whiteSpace: inheritedStyle(node, 'whiteSpace') ?? 'normal',
  textTransform: inheritedStyle(node, 'textTransform') ?? 'none',
});

/** The text style inside an element, from the one around it. */
export function textStyleIn(element: PageElement, outer: TextStyle): TextStyle {
  const { visibility, whiteSpace, textTransform } = styleOf(element);
  if (visibility === undefined && whiteSpace === undefined && textTransform === undefined) return outer;
  return {
    visible: visibility === undefined ? outer.visible : visibility === 'visible',
    whiteSpace: whiteSpace ?? outer.whiteSpace,
    textTransform: textTransform ?? outer.textTransform,
  };
}
