import type { ListName } from '../../../kernel/lists.js';
import { ask } from '../../bridge.js';
import { queryFirst } from '../css/query.js';
import { domError } from '../idl.js';
import { collectionOf } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { insert, remove } from '../nodes/tree.js';
import { closestTag, listOf, tagOf } from '../nodes/walk.js';
import { nodeAt } from '../nodes/wrappers.js';
import { FIRST, HTML, NEXT, NUMBER, OWNER, PARENT } from '../slots.js';
import { behaviour } from './behaviour.js';
import { createElement } from './create.js';

type List = [name: ListName, argument: string];

const TABLE_ROWS: List = ['tableRows', ''];
const ROWS: List = ['childrenNamed', 'tr'];
const CELLS: List = ['childrenNamed', 'td th'];

const childrenTagged = (parent: Node, tags: string) => listOf(parent, 'childrenNamed', tags);
const lengthOf = (parent: Node, list: List) => ask('listLength', parent[NUMBER], ...list);
const itemOf = (parent: Node, list: List, index: number) => nodeAt(ask('listItem', parent[NUMBER], ...list, index));
const indexIn = (parent: Node | null, list: List, item: Node) =>
  parent ? ask('listIndex', parent[NUMBER], ...list, item[NUMBER]) : -1;

function add(parent: Node, tag: string, before: Node | null): Element {
  const element = createElement(parent[OWNER], HTML, tag);
  insert(parent, element, before);
  return element;
}

function checkIndex(index: number, last: number): void {
  if (index < -1 || index > last)
    throw domError('IndexSizeError', `The index provided (${index}) is outside the range [-1, ${last}].`);
}

/** The item that one at `index` goes before. Null at the end, where -1 needs no list. */
function itemAfter(parent: Node, list: List, index: number): Node | null {
  if (index === -1) return null;
  checkIndex(index, lengthOf(parent, list));
  return itemOf(parent, list, index);
}

function removeAt(parent: Node, list: List, index: number): void {
  const last = lengthOf(parent, list) - 1;
  checkIndex(index, last);
  const item = itemOf(parent, list, index === -1 ? last : index);
  if (item) remove(item);
}

const partOf = (table: Element, tag: string) => childrenTagged(table, tag)[0] ?? null;

function removePart(table: Element, tag: string): void {
  const part = partOf(table, tag);
  if (part) remove(part);
}

/** The parent of the table's last row, or else its last body. */
function lastSection(table: Element): Node {
  const parts = ['thead', 'tbody tr', 'tfoot'].flatMap((tags) => childrenTagged(table, tags));
  const last = parts.findLast((part) => tagOf(part) === 'tr' || queryFirst(part, ':scope > tr'));
  if (last) return tagOf(last) === 'tr' ? table : last;
  return childrenTagged(table, 'tbody').at(-1) ?? add(table, 'tbody', null);
}

export const table = behaviour({
  get rows() {
    return collectionOf(this, ...TABLE_ROWS);
  },
  get tBodies() {
    return collectionOf(this, 'childrenNamed', 'tbody');
  },
  get caption() {
    return partOf(this, 'caption');
  },
  get tHead() {
    return partOf(this, 'thead');
  },
  get tFoot() {
    return partOf(this, 'tfoot');
  },
  createCaption() {
    return partOf(this, 'caption') ?? add(this, 'caption', this[FIRST]);
  },
  createTHead() {
    return partOf(this, 'thead') ?? add(this, 'thead', partOf(this, 'tbody tfoot tr'));
  },
  createTFoot() {
    return partOf(this, 'tfoot') ?? add(this, 'tfoot', null);
  },
  createTBody() {
    return add(this, 'tbody', childrenTagged(this, 'tbody').at(-1)?.[NEXT] ?? null);
  },
  deleteCaption() {
    removePart(this, 'caption');
  },
  deleteTHead() {
    removePart(this, 'thead');
  },
  deleteTFoot() {
    removePart(this, 'tfoot');
  },
  deleteRow(index: number) {
    removeAt(this, TABLE_ROWS, Number(index));
  },
  insertRow(index = -1) {
    const before = itemAfter(this, TABLE_ROWS, Number(index));
    return add(before?.[PARENT] ?? lastSection(this), 'tr', before);
  },
});

export const section = behaviour({
  get rows() {
    return collectionOf(this, ...ROWS);
  },
  insertRow(index = -1) {
    return add(this, 'tr', itemAfter(this, ROWS, Number(index)));
  },
  deleteRow(index: number) {
    removeAt(this, ROWS, Number(index));
  },
});

export const row = behaviour({
  get cells() {
    return collectionOf(this, ...CELLS);
  },
  get rowIndex() {
    return indexIn(closestTag(this, 'table'), TABLE_ROWS, this);
  },
  get sectionRowIndex() {
    return indexIn(this[PARENT], ROWS, this);
  },
  insertCell(index = -1) {
    return add(this, 'td', itemAfter(this, CELLS, Number(index)));
  },
  deleteCell(index: number) {
    removeAt(this, CELLS, Number(index));
  },
});

export const cell = behaviour({
  get cellIndex() {
    return indexIn(this[PARENT], CELLS, this);
  },
});
