// What a range holds: its text, and taking it out or copying it.
import { contains, following, hasChildren, isText } from '../read/walk.js';
import { insert, remove, replaceData, setData } from './mutate.js';
import { FRAGMENT } from './node-types.js';
import type { AnyNode, ChildNode, PageData, ParentNode } from './nodes.js';
import { indexOf, type LiveRange, lengthOf, type Point } from './range.js';
import { splitText } from './texts.js';

/** Where the contents go, and how a node is copied. Without it, they are only removed. */
export interface Keeping {
  into: ParentNode;
  copy(node: AnyNode, isDeep: boolean): AnyNode;
}

export function commonAncestorOf(start: AnyNode, end: AnyNode): AnyNode {
  let ancestor = start;
  while (!contains(ancestor, end)) ancestor = ancestor.parent as ParentNode;
  return ancestor;
}

/** The child of `ancestor` that holds `node`. Undefined if they are the same. */
function branchTo(node: AnyNode, ancestor: AnyNode): ChildNode | undefined {
  let branch = node;
  while (branch !== ancestor && branch.parent !== ancestor) branch = branch.parent as ParentNode;
  return branch === ancestor ? undefined : (branch as ChildNode);
}

function takePart(node: AnyNode, start: Point, end: Point, removes: boolean, keeping?: Keeping): void {
  const copy = keeping?.copy(node, false);
  if (keeping && copy) insert(keeping.into, copy);
  if (hasChildren(node)) takeBetween(start, end, removes, keeping && { ...keeping, into: copy as ParentNode });
  else {
    if (copy) setData(copy as PageData, node.data.slice(start.offset, end.offset));
    if (removes) replaceData(node, start.offset, end.offset - start.offset, '');
  }
}

function takeBetween(start: Point, end: Point, removes: boolean, keeping?: Keeping): void {
  const ancestor = commonAncestorOf(start.node, end.node);
  if (!hasChildren(ancestor)) {
    if (start.offset < end.offset) takePart(ancestor, start, end, removes, keeping);
    return;
  }
  const first = branchTo(start.node, ancestor);
  const last = branchTo(end.node, ancestor);
  const whole = ancestor.children.slice(first ? indexOf(first) + 1 : start.offset, last ? indexOf(last) : end.offset);
  if (first) takePart(first, start, { node: first, offset: lengthOf(first) }, removes, keeping);
  for (const child of whole) {
    if (keeping) insert(keeping.into, removes ? child : keeping.copy(child, true));
    else remove(child);
  }
  if (last) takePart(last, { node: last, offset: 0 }, end, removes, keeping);
}

export const cloneContents = ({ start, end }: LiveRange, keeping: Keeping): void =>
  takeBetween(start, end, false, keeping);

/** `extractContents`, or without `keeping`, `deleteContents`. */
export function removeContents(range: LiveRange, keeping?: Keeping): void {
  const { start, end } = range;
  const first = branchTo(start.node, commonAncestorOf(start.node, end.node));
  const gap = first ? { node: first.parent as ParentNode, offset: indexOf(first) + 1 } : start;
  takeBetween(start, end, true, keeping);
  range.collapseTo(gap);
}

/** The node that `insertNode` puts another into. */
export const insertionParentOf = ({ node }: Point): AnyNode => (isText(node) && node.parent) || node;

export function insertAtStart(range: LiveRange, node: AnyNode): void {
  const { start, isCollapsed } = range;
  const parent = insertionParentOf(start) as ParentNode;
  const last = node.nodeType === FRAGMENT ? (node as ParentNode).lastChild : node;
  insert(
    parent,
    node,
    isText(start.node) ? splitText(start.node, start.offset) : (parent.children[start.offset] ?? null),
  );
  if (isCollapsed && last) range.setEnd({ node: parent, offset: indexOf(last) + 1 });
}

/** The first node that starts at or after a point. */
function nodeAfter({ node, offset }: Point): AnyNode | null {
  const child = hasChildren(node) && node.children[offset];
  if (child) return child;
  let at: AnyNode | null = node;
  while (at && !at.next) at = at.parent;
  return at?.next ?? null;
}

export function textIn({ start, end }: LiveRange): string {
  if (start.node === end.node && !hasChildren(start.node))
    return isText(start.node) ? start.node.data.slice(start.offset, end.offset) : '';
  let text = isText(start.node) ? start.node.data.slice(start.offset) : '';
  const stop = hasChildren(end.node) ? nodeAfter(end) : end.node;
  for (let node = nodeAfter(start); node && node !== stop; node = following(node)) if (isText(node)) text += node.data;
  return isText(end.node) ? text + end.node.data.slice(0, end.offset) : text;
}
