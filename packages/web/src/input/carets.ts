// The caret and the selection in an editable element.
import { editableState } from '../read/controls.js';
import type { AnyNode, PageElement } from '../read/snapshot.js';
import { textOf } from '../read/text.js';
import { displayOf, isBlock as isBlockDisplay } from '../read/visibility.js';
import { closest, contains, documentOf, following, isElement, isText } from '../read/walk.js';
import { rareOf } from '../tree/nodes.js';
import { indexOf, LiveRange, type Point } from '../tree/range.js';
import { stateAround } from './page.js';
import { fireLater, type Steps } from './steps.js';

/** A click at the centre of a line this short lands past its end. */
const SHORT_LINE = 24;
const ATOMS = new Set(['br', 'img', 'hr', 'input']);

export const isBlock = (node: AnyNode): node is PageElement => isElement(node) && isBlockDisplay(displayOf(node));

/** The paragraph that holds a node, or the host itself. */
export const blockOf = (node: AnyNode, host: PageElement): PageElement =>
  closest(node, (element) => element === host || isBlock(element)) ?? host;

/** White space between blocks is not rendered, so no caret stands in it. */
function isRenderedText(node: AnyNode): boolean {
  if (!isText(node)) return false;
  const isBesideBlock = [node.prev, node.next].some((sibling) => sibling && isBlock(sibling));
  return /[^\t\n\f\r ]/.test(node.data) || (node.data !== '' && !isBesideBlock);
}

/** The texts, line breaks and other atoms below `root`, in order. What is not editable is one atom. */
export function leavesIn(root: PageElement): AnyNode[] {
  const leaves: AnyNode[] = [];
  for (let node = following(root, root); node; node = following(node, root)) {
    const isAtom = isElement(node) && (ATOMS.has(node.name) || editableState(node) === false);
    const last = leaves.at(-1);
    if ((isAtom || isRenderedText(node)) && !(last && contains(last, node))) leaves.push(node);
  }
  return leaves;
}

export const startOf = (leaf: AnyNode): Point =>
  isText(leaf) ? { node: leaf, offset: 0 } : { node: leaf.parent as AnyNode, offset: indexOf(leaf) };

export const endOf = (leaf: AnyNode): Point =>
  isText(leaf) ? { node: leaf, offset: leaf.data.length } : { node: leaf.parent as AnyNode, offset: indexOf(leaf) + 1 };

export const isBreak = (node: AnyNode | undefined): node is PageElement =>
  !!node && isElement(node) && node.name === 'br';

/** The first and last places in an element where a caret can stand. A line break at the end only holds its line open. */
export function extentOf(element: PageElement): [first: Point, last: Point] {
  const leaves = leavesIn(element);
  const [first, last] = [leaves[0], leaves.at(-1)];
  if (first && last) return [startOf(first), isBreak(last) ? startOf(last) : endOf(last)];
  let inner = element;
  while (inner.firstChild && isElement(inner.firstChild)) inner = inner.firstChild;
  return [
    { node: inner, offset: 0 },
    { node: inner, offset: 0 },
  ];
}

export function* select(start: Point, end = start): Steps {
  const state = stateAround(start.node);
  state.selection = { range: new LiveRange(start, end), isBackward: false };
  yield* fireLater(documentOf(start.node), 'selectionchange');
}

/** The selection, if it lies in the host. */
export function rangeIn(host: PageElement): LiveRange | undefined {
  const range = stateAround(host).selection?.range;
  return range && contains(host, range.start.node) && contains(host, range.end.node) ? range : undefined;
}

export function* enterEditor(host: PageElement): Steps {
  if (!rangeIn(host)) yield* select(extentOf(host)[0]);
}

export function* selectAllIn(host: PageElement): Steps {
  rareOf(host).isCaretUnsure = false;
  yield* select(...extentOf(host));
}

/** The caret goes to the end of what was clicked. Only glyphs' places would tell more, unless that is one short line. */
export function* placeCaretByPointer(host: PageElement, element: PageElement): Steps {
  const leaves = leavesIn(element);
  const isOneLine = new Set(leaves.map((leaf) => blockOf(leaf, host))).size <= 1 && !leaves.slice(0, -1).some(isBreak);
  const fillsLine = element === host || isBlock(element);
  rareOf(host).isCaretUnsure = !isOneLine || !fillsLine || textOf(element).trim().length > SHORT_LINE;
  yield* select(extentOf(element)[1]);
}
