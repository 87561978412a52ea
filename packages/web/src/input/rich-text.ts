// Typing into an editable element. Editors take Enter and most other keys themselves, and read the rest from the tree.
import type { AnyNode, ChildNode, PageData, PageElement, ParentNode } from '../read/snapshot.js';
import { textStyleAt } from '../read/visibility.js';
import { contains, isElement, isText, parentElement } from '../read/walk.js';
import { insert, remove, replaceData } from '../tree/mutate.js';
import { HTML } from '../tree/node-types.js';
import { createElement, createText } from '../tree/nodes.js';
import { comparePoints, indexOf, LiveRange, type Point } from '../tree/range.js';
import { removeContents } from '../tree/range-contents.js';
import { splitText } from '../tree/texts.js';
import { blockOf, endOf, isBlock, isBreak, leavesIn, rangeIn, select, startOf } from './carets.js';
import { type InputType, inputMembers, mayEdit, neighbour } from './editing.js';
import { fire, type Steps, signal } from './steps.js';

export const NEEDS_RICH_EDITOR = 'a rich text editor was used in a way that needs a browser';
const NO_BREAK_SPACE = '\u00a0';
const KEEPS_SPACES = new Set(['pre', 'pre-wrap', 'break-spaces']);
/** What is typed in place of the whole text of one of these is still inside it. */
const FORMATTING = new Set(['b', 'strong', 'i', 'em', 'u', 's', 'sub', 'sup']);
/** Enter makes another of the same kind in these, and does more in any other block. */
const PLAIN_BLOCKS = new Set(['div', 'p']);

/** An empty paragraph has a line break, to keep its height. */
function holdOpen(block: PageElement): void {
  if (leavesIn(block).length === 0) insert(block, createElement('br', HTML));
}

/** Removes a node, and the ancestors below `stop` that it leaves empty. */
function prune(node: ChildNode, stop: PageElement): void {
  const parent = parentElement(node);
  remove(node);
  if (parent && parent !== stop && !contains(parent, stop) && leavesIn(parent).length === 0) prune(parent, stop);
}

/** Deletes what lies between two carets, and joins their paragraphs. Returns the caret that is left. */
function deleteBetween(host: PageElement, start: Point, end: Point): Point {
  const [first, last] = [blockOf(start.node, host), blockOf(end.node, host)];
  const range = new LiveRange(start, end);
  const caret = new LiveRange(start);
  removeContents(range);
  if (isText(end.node) && end.node !== start.node && end.node.data === '') prune(end.node, last);
  if (first !== last && !contains(last, first)) {
    const rest = leavesIn(last);
    if (rest.length > 1 || !isBreak(rest[0]))
      for (const child of rest.length > 0 ? [...last.children] : []) insert(first, child);
    prune(last, host);
  }
  const isPlain = !FORMATTING.has(parentElement(start.node)?.name ?? '');
  if (isText(start.node) && start.node.data === '' && isPlain) prune(start.node, first);
  const point = caret.start;
  range.release();
  caret.release();
  return point;
}

/** Where spaces collapse, typed ones that would vanish become no-break spaces, and the others plain ones again. */
function balanceSpaces(text: PageData, host: PageElement): void {
  if (KEEPS_SPACES.has(textStyleAt(text).whiteSpace ?? 'normal')) return;
  const leaves = leavesIn(blockOf(text, host));
  const balanced = text.data.replace(/[ \u00a0]+/g, (run: string, at: number) => {
    const startsLine = at === 0 && leaves[0] === text;
    const endsText = at + run.length === text.data.length;
    const spaces = Array.from(run, (_, index) =>
      index % 2 === 0 && (startsLine || run.length > 1) ? NO_BREAK_SPACE : ' ',
    );
    if (endsText) spaces[run.length - 1] = NO_BREAK_SPACE;
    else if (run.length > 1 || !startsLine)
      spaces[run.length - 1] = spaces[run.length - 2] === ' ' ? NO_BREAK_SPACE : ' ';
    return spaces.join('');
  });
  if (balanced !== text.data) replaceData(text, 0, text.data.length, balanced);
}

function insertText(host: PageElement, { node, offset }: Point, data: string): Point {
  if (data === '') return { node, offset };
  const before = isElement(node) ? node.children[offset - 1] : undefined;
  if (before && isText(before)) return insertText(host, endOf(before), data);
  const [placeholder, other] = leavesIn(blockOf(node, host));
  const text = isText(node) ? node : createText(data);
  if (isText(node)) replaceData(node, offset, 0, data);
  else insert(node as ParentNode, text, (node as ParentNode).children[offset] ?? null);
  if (!other && isBreak(placeholder)) remove(placeholder);
  balanceSpaces(text, host);
  return { node: text, offset: (isText(node) ? offset : 0) + data.length };
}

/** Undefined where Chromium would do more than split a plain paragraph. */
function insertParagraph(host: PageElement, { node, offset }: Point): Point | undefined {
  const block = blockOf(node, host);
  const isPlain = block === host ? !host.children.some(isBlock) : PLAIN_BLOCKS.has(block.name);
  const holder = isText(node) ? node.parent : node;
  if (!isPlain || holder !== block || host.attribs.contenteditable === 'plaintext-only') return undefined;
  let index = offset;
  if (isText(node)) {
    if (offset > 0 && offset < node.data.length) splitText(node, offset);
    index = indexOf(node) + Math.sign(offset);
  }
  if (block === host && index === 0) return undefined;
  const next = createElement(block === host ? 'div' : block.name, HTML);
  for (const name in block.attribs)
    if (block !== host && name !== 'id') next.attribs[name] = block.attribs[name] as string;
  const moving = block.children.slice(index);
  insert(block === host ? host : (block.parent as ParentNode), next, block === host ? null : block.next);
  for (const child of moving) insert(next, child);
  holdOpen(block);
  holdOpen(next);
  return startOf(leavesIn(next)[0] as AnyNode);
}

/** The caret one character, or one paragraph's end, away. */
function beside(host: PageElement, caret: Point, step: -1 | 1): Point {
  const { node, offset } = caret;
  if (isText(node) && neighbour(node.data, offset, step) !== offset)
    return { node, offset: neighbour(node.data, offset, step) };
  const leaves = leavesIn(host);
  const leaf =
    step < 0
      ? leaves.findLast((each) => comparePoints(endOf(each), caret) <= 0 && each !== node)
      : leaves.find((each) => comparePoints(startOf(each), caret) >= 0 && each !== node);
  if (!leaf) return caret;
  const [near, far] = step < 0 ? [endOf(leaf), startOf(leaf)] : [startOf(leaf), endOf(leaf)];
  if (blockOf(leaf, host) !== blockOf(node, host)) return step < 0 && isBreak(leaf) ? far : near;
  return isText(leaf) ? beside(host, near, step) : far;
}

/** An emptied text goes, and its paragraph stays open. */
function tidy(host: PageElement, caret: Point): Point {
  const { node } = caret;
  const block = blockOf(node, host);
  let point = caret;
  if (isText(node) && node.data === '') {
    const marker = new LiveRange(caret);
    prune(node, block);
    point = marker.start;
    marker.release();
  } else if (isText(node)) balanceSpaces(node, host);
  holdOpen(block);
  return point;
}

/** What an edit replaces. With no selection, a deletion takes what is beside the caret. */
function targetOf(host: PageElement, type: InputType): [start: Point, end: Point] | undefined {
  const range = rangeIn(host);
  if (!range) return undefined;
  const { start, end, isCollapsed } = range;
  if (isCollapsed && type === 'deleteContentBackward') return [beside(host, start, -1), end];
  return [start, isCollapsed && type === 'deleteContentForward' ? beside(host, end, 1) : end];
}

/** Returns the caret after the edit, or undefined where only a browser knows the result. */
function apply(host: PageElement, [start, end]: [Point, Point], type: InputType, data: string): Point | undefined {
  let caret: Point | undefined = comparePoints(start, end) < 0 ? deleteBetween(host, start, end) : start;
  if (type === 'insertLineBreak') return undefined;
  if (type === 'insertParagraph') return insertParagraph(host, tidy(host, caret));
  if (type !== 'insertText') return tidy(host, caret);
  for (const [index, line] of data.split(/\r\n?|\n/).entries()) {
    if (caret && index > 0) caret = insertParagraph(host, tidy(host, caret));
    if (caret) caret = insertText(host, caret, line);
  }
  return caret;
}

export function* editRichText(host: PageElement, type: InputType, data = ''): Steps {
  if (host.rare?.isCaretUnsure) yield signal(NEEDS_RICH_EDITOR);
  // A listener may move the selection.
  const target = (yield* mayEdit(host, type, data, targetOf(host, type))) && targetOf(host, type);
  if (!target) return;
  const caret = apply(host, target, type, data);
  yield* caret ? select(caret) : [signal(NEEDS_RICH_EDITOR)];
  yield* fire(host, 'input', inputMembers(type, data), 'InputEvent');
}

/** Left and Right. The keys that go by lines need the places of glyphs. */
export function* moveRichCaret(host: PageElement, key: string, extending: boolean): Steps {
  const range = rangeIn(host);
  const step = key === 'ArrowLeft' ? -1 : 1;
  if (!range || extending || (key !== 'ArrowLeft' && key !== 'ArrowRight') || host.rare?.isCaretUnsure) {
    yield signal(NEEDS_RICH_EDITOR);
    return;
  }
  const edge = step < 0 ? range.start : range.end;
  yield* select(range.isCollapsed ? beside(host, edge, step) : edge);
}
