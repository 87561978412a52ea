import { domError, memo } from '../idl.js';
import { liveElements } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { insert, remove } from '../nodes/tree.js';
import { childElementsOf, closestTag, tagOf } from '../nodes/walk.js';
import { FIRST, HTML, NEXT, OWNER, PARENT } from '../slots.js';
import { behaviour } from './behaviour.js';
import { createElement } from './create.js';

const childrenTagged = (parent: Node | null, ...tags: string[]) =>
  parent ? childElementsOf(parent).filter((child) => tags.includes(tagOf(child))) : [];

const rowsIn = (section: Node | null) => childrenTagged(section, 'tr');
const cellsIn = (row: Node | null) => childrenTagged(row, 'td', 'th');

const rowsOf = (table: Node | null) =>
  [childrenTagged(table, 'thead'), childrenTagged(table, 'tbody', 'tr'), childrenTagged(table, 'tfoot')]
    .flat()
    .flatMap((part) => (tagOf(part) === 'tr' ? part : rowsIn(part)));

const live = (element: Element, name: string, list: (element: Element) => Element[]) =>
  memo(element, name, () => liveElements(element, () => list(element), []));

function add(parent: Node, tag: string, before: Node | null): Element {
  const element = createElement(parent[OWNER], HTML, tag, []);
  insert(parent, element, before);
  return element;
}

function checkIndex(index: number, last: number): void {
  if (index < -1 || index > last)
    throw domError('IndexSizeError', `The index provided (${index}) is outside the range [-1, ${last}].`);
}

function addAt(parent: Node, tag: string, siblings: Element[], index: number): Element {
  checkIndex(index, siblings.length);
  const before = siblings[index] ?? null;
  return add(before?.[PARENT] ?? parent, tag, before);
}

function removeAt(siblings: Element[], index: number): void {
  checkIndex(index, siblings.length - 1);
  const element = siblings.at(index);
  if (element) remove(element);
}

const partOf = (table: Element, tag: string) => childrenTagged(table, tag)[0] ?? null;

export const table = behaviour({
  get rows() {
    return live(this, 'rows', rowsOf);
  },
  get tBodies() {
    return live(this, 'tBodies', (element) => childrenTagged(element, 'tbody'));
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
    return partOf(this, 'thead') ?? add(this, 'thead', childrenTagged(this, 'tbody', 'tfoot', 'tr')[0] ?? null);
  },
  createTFoot() {
    return partOf(this, 'tfoot') ?? add(this, 'tfoot', null);
  },
  createTBody() {
    return add(this, 'tbody', childrenTagged(this, 'tbody').at(-1)?.[NEXT] ?? null);
  },
  deleteCaption() {
    removeAt(childrenTagged(this, 'caption').slice(0, 1), -1);
  },
  deleteTHead() {
    removeAt(childrenTagged(this, 'thead').slice(0, 1), -1);
  },
  deleteTFoot() {
    removeAt(childrenTagged(this, 'tfoot').slice(0, 1), -1);
  },
  deleteRow(index: number) {
    removeAt(rowsOf(this), index);
  },
  insertRow(index = -1) {
    const rows = rowsOf(this);
    return addAt(
      rows.at(-1)?.[PARENT] ?? childrenTagged(this, 'tbody').at(-1) ?? add(this, 'tbody', null),
      'tr',
      rows,
      index,
    );
  },
});

export const section = behaviour({
  get rows() {
    return live(this, 'rows', rowsIn);
  },
  insertRow(index = -1) {
    return addAt(this, 'tr', rowsIn(this), index);
  },
  deleteRow(index: number) {
    removeAt(rowsIn(this), index);
  },
});

export const row = behaviour({
  get cells() {
    return live(this, 'cells', cellsIn);
  },
  get rowIndex() {
    return rowsOf(closestTag(this, 'table')).indexOf(this);
  },
  get sectionRowIndex() {
    return rowsIn(this[PARENT]).indexOf(this);
  },
  insertCell(index = -1) {
    return addAt(this, 'td', cellsIn(this), index);
  },
  deleteCell(index: number) {
    removeAt(cellsIn(this), index);
  },
});

export const cell = behaviour({
  get cellIndex() {
    return cellsIn(this[PARENT]).indexOf(this);
  },
});
