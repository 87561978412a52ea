import { isTextField } from '../controls.js';
import type { AnyNode, PageElement } from '../snapshot.js';
import { textOf } from '../text.js';
import { isDisplayed, renderedChildren } from '../visibility.js';
import { isElement, isText, walkFlat } from '../walk.js';

export interface Table {
  caption: PageElement | undefined;
  rows: PageElement[][];
}

const LONGEST_PLAIN_CELL = 500;
const LONGEST_REPEATED_CELL = 200;
/** A table with more empty places than this for each cell is not worth its bars. */
const MOST_PLACES_PER_CELL = 20;

export const isTable = ({ name, attribs: { role } }: PageElement): boolean =>
  name === 'table' || role === 'table' || role === 'grid' || role === 'treegrid';

const isHeader = ({ name, attribs: { role } }: PageElement) =>
  name === 'th' || role === 'columnheader' || role === 'rowheader';
const isCell = (element: PageElement) =>
  element.name === 'td' || isHeader(element) || /^(?:grid)?cell$/.test(element.attribs.role ?? '');

/** The visible rows and cells. Undefined if there is text outside them, which a grid would lose. */
function readTable(table: PageElement, omitted: ReadonlySet<AnyNode>): Table | undefined {
  const head: PageElement[][] = [];
  const body: PageElement[][] = [];
  const foot: PageElement[][] = [];
  let caption: PageElement | undefined;
  let isWhole = true;
  function visit(parent: AnyNode, section: PageElement[][], row?: PageElement[]): void {
    for (const node of renderedChildren(parent)) {
      if (isText(node) && node.data.trim()) isWhole = false;
      if (!isElement(node) || !isDisplayed(node) || omitted.has(node)) continue;
      if (row && isCell(node)) row.push(node);
      else if (node.name === 'caption' && !caption) caption = node;
      else if (node.name === 'tr' || node.attribs.role === 'row') visit(node, section, section[section.push([]) - 1]);
      else visit(node, node.name === 'thead' ? head : node.name === 'tfoot' ? foot : section, row);
    }
  }
  visit(table, body);
  return isWhole ? { caption, rows: [...head, ...body, ...foot].filter((row) => row.length > 0) } : undefined;
}

/** Whether a cell holds what one line cannot: code, a title or, where no header vouches for the table, prose or a form. */
function holdsDocument(cell: PageElement, hasHeaders: boolean): boolean {
  let found = false;
  let breaks = 0;
  let length = 0;
  const childrenOf = (node: AnyNode) => {
    const children = found ? [] : renderedChildren(node);
    for (const child of children) if (isText(child)) length += child.data.trim().length;
    return children;
  };
  const visit = (element: PageElement) => {
    const { name } = element;
    if (!isDisplayed(element)) return false;
    if (name === 'p' || name === 'br' || name === 'li' || name === 'div') breaks++;
    if (name === 'h1' || (name === 'pre' && textOf(element).trim().includes('\n'))) found = true;
    else if (!hasHeaders && (isTable(element) || isTextField(element) || /^(?:h[2-6]|form|hr|blockquote)$/.test(name)))
      found = true;
    return !found;
  };
  walkFlat(cell, visit, childrenOf);
  return found || (breaks > 1 && length > LONGEST_PLAIN_CELL * (hasHeaders ? 10 : 1));
}

/** The table's cells, unless it only lays the page out. */
export function dataTableOf(element: PageElement, omitted: ReadonlySet<AnyNode>): Table | undefined {
  const table = /^(?:presentation|none)$/.test(element.attribs.role ?? '') ? undefined : readTable(element, omitted);
  if (!table) return undefined;
  const cells = table.rows.flat();
  const hasHeaders = table.caption !== undefined || cells.some(isHeader);
  const width = widthOf(table.rows);
  if (width < (hasHeaders ? 1 : 2) || width * table.rows.length > cells.length * MOST_PLACES_PER_CELL) return undefined;
  return cells.some((cell) => holdsDocument(cell, hasHeaders)) ? undefined : table;
}

const widthOf = (rows: unknown[][]) => rows.reduce((most, row) => Math.max(most, row.length), 0);

const spanOf = (written: string | undefined, most: number) =>
  Math.min(Math.max(Number.parseInt(written ?? '', 10) || 1, 1), most);

const groupOf = (row: PageElement[] | undefined) => row?.[0]?.parent?.parent;

function isInHead(row: PageElement[]): boolean {
  const group = groupOf(row);
  return Boolean(group && isElement(group) && group.name === 'thead');
}

/** For each row, where its `thead`, `tbody` or `tfoot` ends. No cell spans past that. */
function groupEnds(rows: PageElement[][]): number[] {
  const ends: number[] = [];
  for (let at = rows.length - 1; at >= 0; at--)
    ends[at] = groupOf(rows[at]) === groupOf(rows[at + 1]) ? (ends[at + 1] ?? at + 1) : at + 1;
  return ends;
}

/** How many rows name the columns. There are several when a heading spans the headings below it. */
function headingRows(rows: PageElement[][]): number {
  const isHeading = (row: PageElement[]) =>
    isInHead(row) || row.every((cell) => isHeader(cell) || !textOf(cell).trim());
  const spans = (row: PageElement[]) => row.length > 1 && row.some(({ attribs }) => Number(attribs.colspan) > 1);
  let count = 1;
  while (rows.slice(count - 1, count + 1).every(isHeading) && count < rows.length - 1 && spans(rows[count - 1] ?? []))
    count++;
  return count;
}

/**
 * Places the cells. One that spans is repeated, so that every line and column can be read alone. A label that spans
 * the first columns of a line, as "Total" does, stands once.
 */
function toGrid(rows: PageElement[][], texts: string[][], headings: number): string[][] {
  const grid: string[][] = rows.map(() => []);
  const widest = Math.min(widthOf(rows) * 4, 1000);
  const ends = groupEnds(rows);
  let spare = rows.flat().length * MOST_PLACES_PER_CELL;
  rows.forEach((row, top) => {
    let left = 0;
    row.forEach(({ attribs }, index) => {
      while (grid[top]?.[left] !== undefined) left++;
      const text = texts[top]?.[index] ?? '';
      const across = spare > 0 ? spanOf(attribs.colspan ?? attribs['aria-colspan'], widest) : 1;
      const down =
        spare > 0 ? spanOf(attribs.rowspan === '0' ? '65534' : attribs.rowspan, (ends[top] as number) - top) : 1;
      spare -= across * down - 1;
      const isShort = text.length <= LONGEST_REPEATED_CELL;
      const fillsColumns = left > 0 || (headings > 1 && top < headings);
      for (let y = 0; y < down; y++)
        for (let x = 0; x < across; x++)
          (grid[top + y] as string[])[left + x] = x + y === 0 || (isShort && (x === 0 || fillsColumns)) ? text : '';
      left += across;
    });
  });
  return grid;
}

/** The lines of a GFM table, without its empty rows and columns. `texts` has the Markdown of each cell. */
export function tableLines({ rows }: Table, texts: string[][]): string[] {
  const headings = headingRows(rows);
  const grid = toGrid(rows, texts, headings);
  if (headings > 1) {
    const head = grid.splice(0, headings);
    const nameOf = (column: number) => [...new Set(head.flatMap((row) => row[column] || []))].join(' ');
    grid.unshift(Array.from({ length: widthOf(head) }, (_, column) => nameOf(column)));
  }
  const columns = Array.from({ length: widthOf(grid) }, (_, column) => column).filter((column) =>
    grid.some((row) => row[column]),
  );
  const lineOf = (row: string[]) =>
    `|${columns.map((column) => (row[column] ? ` ${row[column].replaceAll('|', '\\|')} |` : ' |')).join('')}`;
  const first = grid.findIndex((row) => row.some(Boolean));
  if (first < 0) return [];
  const lines = grid.filter((row) => row.some(Boolean)).map(lineOf);
  // A first row such as "Born | 1815" names no columns, and GFM needs a heading row all the same.
  const top = (rows[first] ?? []).filter((_, index) => texts[first]?.[index]);
  if (!isInHead(top) && top.some(isHeader) && !top.every(isHeader)) lines.unshift(lineOf([]));
  lines.splice(1, 0, `|${'---|'.repeat(columns.length)}`);
  return lines;
}
