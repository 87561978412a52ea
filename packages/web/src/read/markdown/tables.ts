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
function readTable(table: PageElement): Table | undefined {
  const head: PageElement[][] = [];
  const body: PageElement[][] = [];
  const foot: PageElement[][] = [];
  let caption: PageElement | undefined;
  let isWhole = true;
  function visit(parent: AnyNode, section: PageElement[][], row?: PageElement[]): void {
    for (const node of renderedChildren(parent)) {
      if (isText(node) && node.data.trim()) isWhole = false;
      if (!isElement(node) || !isDisplayed(node)) continue;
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
export function dataTableOf(element: PageElement): Table | undefined {
  const table = /^(?:presentation|none)$/.test(element.attribs.role ?? '') ? undefined : readTable(element);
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

/** Places the cells. One that spans rows is repeated in each, so that every line can be read alone. */
function toGrid(rows: PageElement[][], texts: string[][]): string[][] {
  const grid: string[][] = rows.map(() => []);
  const widest = Math.min(widthOf(rows) * 4, 1000);
  let spare = rows.flat().length * MOST_PLACES_PER_CELL;
  rows.forEach((row, top) => {
    let left = 0;
    row.forEach(({ attribs }, index) => {
      while (grid[top]?.[left] !== undefined) left++;
      const text = texts[top]?.[index] ?? '';
      const across = spare > 0 ? spanOf(attribs.colspan ?? attribs['aria-colspan'], widest) : 1;
      const down = spare > 0 ? spanOf(attribs.rowspan === '0' ? '65534' : attribs.rowspan, rows.length - top) : 1;
      spare -= across * down - 1;
      for (let y = 0; y < down; y++)
        for (let x = 0; x < across; x++)
          (grid[top + y] as string[])[left + x] =
            x === 0 && (y === 0 || text.length <= LONGEST_REPEATED_CELL) ? text : '';
      left += across;
    });
  });
  return grid;
}

/** The lines of a GFM table, without its empty rows and columns. `texts` has the Markdown of each cell. */
export function tableLines({ rows }: Table, texts: string[][]): string[] {
  const grid = toGrid(rows, texts);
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
  const inHead = top.some(
    (cell) => cell.parent?.parent && isElement(cell.parent.parent) && cell.parent.parent.name === 'thead',
  );
  if (!inHead && top.some(isHeader) && !top.every(isHeader)) lines.unshift(lineOf([]));
  lines.splice(1, 0, `|${'---|'.repeat(columns.length)}`);
  return lines;
}
