// The document's selection: at most one range, and a direction. The kernel holds both.
import { ask } from '../../bridge.js';
import { settings } from '../../settings.js';
import { fire, inTask } from '../events/dispatch.js';
import { domError, interfaces } from '../idl.js';
import { CONNECTED, NUMBER, OWNER, STATE } from '../slots.js';
import { pageDocument } from './document.js';
import type { Node } from './node.js';
import { compareTo, type Point, pointOf, type Range, rangeBetween, wrapRange } from './range.js';

let wrapper: Range | undefined;
let isChangeQueued = false;

function current(): { range: Range; anchor: Point; focus: Point; isBackward: boolean } | undefined {
  const id = ask('selectedRange', settings.document, wrapper?.[STATE] ?? 0);
  if (id === 0) return undefined;
  const range = wrapper?.[STATE] === Math.abs(id) ? wrapper : wrapRange(Math.abs(id));
  const [start, end, isBackward] = [pointOf(range, 'start'), pointOf(range, 'end'), id < 0];
  wrapper = range;
  return { range, anchor: isBackward ? end : start, focus: isBackward ? start : end, isBackward };
}

function required(): NonNullable<ReturnType<typeof current>> {
  const selected = current();
  if (!selected) throw domError('InvalidStateError', 'There is no selection.');
  return selected;
}

function select(range: Range | undefined, isBackward = false): void {
  wrapper = range;
  ask('select', settings.document, range?.[STATE] ?? 0, isBackward);
  if (isChangeQueued) return;
  isChangeQueued = true;
  inTask(() => {
    isChangeQueued = false;
    fire(pageDocument, 'selectionchange');
  });
}

const isInPage = (node: Node): boolean => node[CONNECTED] && node[OWNER] === pageDocument;

function selectBetween(anchor: Point, focus: Point): void {
  if (!isInPage(anchor[0]) || !isInPage(focus[0])) return;
  const isBackward = (compareTo(rangeBetween(anchor, anchor), 'start', focus) ?? 0) < 0;
  select(isBackward ? rangeBetween(focus, anchor) : rangeBetween(anchor, focus), isBackward);
}

const collapseTo = (point: Point): void => selectBetween(point, point);

export class Selection {
  get anchorNode() {
    return current()?.anchor[0] ?? null;
  }
  get anchorOffset() {
    return current()?.anchor[1] ?? 0;
  }
  get focusNode() {
    return current()?.focus[0] ?? null;
  }
  get focusOffset() {
    return current()?.focus[1] ?? 0;
  }
  get isCollapsed() {
    return current()?.range.collapsed ?? true;
  }
  get rangeCount() {
    return current() ? 1 : 0;
  }
  get type() {
    if (!current()) return 'None';
    return this.isCollapsed ? 'Caret' : 'Range';
  }
  get direction() {
    if (this.isCollapsed) return 'none';
    return current()?.isBackward ? 'backward' : 'forward';
  }

  getRangeAt(index: number) {
    const range = Number(index) === 0 && current()?.range;
    if (!range) throw domError('IndexSizeError', `${index} is not a valid index.`);
    return range;
  }
  addRange(range: Range) {
    if (!current() && isInPage(range.startContainer)) select(range);
  }
  removeRange(range: Range) {
    if (current()?.range === range) select(undefined);
  }
  removeAllRanges() {
    if (current()) select(undefined);
  }
  collapse(node: Node | null, offset = 0) {
    if (node) collapseTo([node, offset]);
    else select(undefined);
  }
  collapseToStart() {
    collapseTo(pointOf(required().range, 'start'));
  }
  collapseToEnd() {
    collapseTo(pointOf(required().range, 'end'));
  }
  extend(node: Node, offset = 0) {
    selectBetween(required().anchor, [node, offset]);
  }
  setBaseAndExtent(anchor: Node, anchorOffset: number, focus: Node, focusOffset: number) {
    selectBetween([anchor, anchorOffset], [focus, focusOffset]);
  }
  selectAllChildren(node: Node) {
    selectBetween([node, 0], [node, ask('listLength', node[NUMBER], 'childNodes')]);
  }
  containsNode(node: Node, allowsPart = false) {
    const range = current()?.range;
    if (!range || allowsPart) return range?.intersectsNode(node) ?? false;
    return range.isPointInRange(node, 0) && range.isPointInRange(node, ask('nodeLength', node[NUMBER]));
  }
  deleteFromDocument() {
    current()?.range.deleteContents();
  }
  toString() {
    return current()?.range.toString() ?? '';
  }
}

const ALIASES = {
  baseNode: 'anchorNode',
  baseOffset: 'anchorOffset',
  extentNode: 'focusNode',
  extentOffset: 'focusOffset',
  empty: 'removeAllRanges',
  setPosition: 'collapse',
};
for (const [alias, name] of Object.entries(ALIASES))
  Object.defineProperty(Selection.prototype, alias, Object.getOwnPropertyDescriptor(Selection.prototype, name) ?? {});
interfaces({ Selection });

const selection = new Selection();

export const getSelection = (): Selection => selection;
