// The rows, columns and cells of a table, and its collapsed borders.
import { Box, type Edges, NO_EDGES } from '../tree/box.js';
import { sameEdges } from './sizing.js';
import { clamp, largest } from './units.js';

const MAX_COLUMN_SPAN = 1000;

export interface Cell {
  readonly box: Box;
  readonly row: number;
  readonly column: number;
  readonly rows: number;
  readonly columns: number;
}

export interface Row {
  readonly box: Box;
  /** Those that begin in it. */
  readonly cells: Cell[];
}

export interface Section {
  readonly box: Box;
  readonly start: number;
  readonly end: number;
}

/** A `col` or `colgroup`, and the columns that it covers. */
export interface ColumnBox {
  readonly box: Box;
  readonly start: number;
  readonly end: number;
}

const partsOf = (box: Box): Box[] =>
  box.children.filter((child): child is Box => child instanceof Box && child.level === 'block');

function spanOf(box: Box, attribute: string): number {
  const counts = attribute === 'span' ? box.is('col') || box.is('colgroup') : box.is('td') || box.is('th');
  const span = counts ? Number.parseInt(box.element?.attribs[attribute] ?? '', 10) : 1;
  return span >= 0 ? span : 1;
}

export class TableGrid {
  readonly captions: Box[] = [];
  readonly sections: Section[] = [];
  readonly rows: Row[] = [];
  readonly cells: Cell[] = [];
  /** Each group comes before its columns. */
  readonly columnBoxes: ColumnBox[] = [];
  columnCount = 0;
  /** Without those at the end that cells only span into. */
  readonly realColumnCount: number;

  constructor(readonly table: Box) {
    const groups: Box[] = [];
    let declared = 0;
    for (const part of partsOf(table)) {
      if (part.style.display === 'table-caption') this.captions.push(part);
      else if (part.style.display.startsWith('table-column')) declared = this.addColumns(part, declared);
      else groups.push(part);
    }
    const [head, foot] = ['header', 'footer'].map((kind) =>
      groups.find(({ style }) => style.display === `table-${kind}-group`),
    );
    for (const group of [head, ...groups.filter((each) => each !== head && each !== foot), foot])
      if (group) this.addSection(group);
    const sized = largest(this.columnBoxes, ({ box, end }) => (box.style.width !== 'auto' || this.isFixed ? end : 0));
    const begun = largest(this.cells, ({ column }) => column + 1);
    this.columnCount = Math.max(this.columnCount, sized);
    this.realColumnCount = this.isFixed ? this.columnCount : Math.max(sized, begun);
  }

  get isFixed(): boolean {
    const { tableLayout, width } = this.table.style;
    return tableLayout === 'fixed' && width !== 'auto' && width !== 'max-content';
  }

  private addColumns(box: Box, start: number): number {
    const at = this.columnBoxes.length;
    let end = start;
    for (const column of partsOf(box)) end = this.addColumns(column, end);
    if (end === start) end += clamp(spanOf(box, 'span'), 1, MAX_COLUMN_SPAN);
    this.columnBoxes.splice(at, 0, { box, start, end });
    return end;
  }

  private addSection(section: Box): void {
    const rows = partsOf(section);
    const [start, end] = [this.rows.length, this.rows.length + rows.length];
    /** For each column, the row in which it is free again. */
    const freeFrom: number[] = [];
    for (const rowBox of rows) {
      const row = this.rows.length;
      let column = 0;
      const cells = partsOf(rowBox).map((box) => {
        while ((freeFrom[column] ?? 0) > row) column++;
        const columns = clamp(spanOf(box, 'colspan'), 1, MAX_COLUMN_SPAN);
        const cell = { box, row, column, columns, rows: Math.min(spanOf(box, 'rowspan') || end, end - row) };
        for (; column < cell.column + columns; column++)
          freeFrom[column] = Math.max(freeFrom[column] ?? 0, row + cell.rows);
        this.cells.push(cell);
        return cell;
      });
      this.columnCount = Math.max(this.columnCount, column);
      this.rows.push({ box: rowBox, cells });
    }
    this.sections.push({ box: section, start, end });
  }
}

export function tableGridOf(table: Box): TableGrid {
  table.prepared ??= new TableGrid(table);
  return table.prepared as TableGrid;
}

/** The widths of the borders between cells. A hidden border wins over all others, and else the widest does. */
class BorderLines {
  private static readonly HIDDEN = Number.POSITIVE_INFINITY;
  private readonly widths = new Map<number, number>();

  constructor(private readonly length: number) {}

  offer(line: number, from: number, to: number, width: number, style: string): void {
    const weight = style === 'hidden' ? BorderLines.HIDDEN : width;
    for (let at = line * this.length + from; weight > 0 && at < line * this.length + to; at++)
      this.widths.set(at, Math.max(weight, this.widths.get(at) ?? 0));
  }

  /** Half of the widest along a stretch, which is the part on one side of the line. */
  half(line: number, from: number, to: number): number {
    let widest = 0;
    for (let at = line * this.length + from; at < line * this.length + to; at++) {
      const width = this.widths.get(at) ?? 0;
      if (width !== BorderLines.HIDDEN) widest = Math.max(widest, width);
    }
    return widest / 2;
  }
}

function setCollapsedBorder(box: Box, border: Edges | undefined): void {
  if (border && box.collapsedBorder ? sameEdges(border, box.collapsedBorder) : border === box.collapsedBorder) return;
  box.collapsedBorder = border;
  box.edgesBase = Number.NaN;
  box.space = box.measures = undefined;
}

/** Gives the table and its cells their share of each border. Call when its parts have changed. */
export function collapseBorders(table: Box): void {
  if (table.style.borderCollapse !== 'collapse') return;
  const { cells, rows, sections, columnBoxes, realColumnCount: columnCount } = tableGridOf(table);
  const rightOf = ({ column, columns }: Cell) => Math.min(column + columns, columnCount);
  const [across, down] = [new BorderLines(columnCount), new BorderLines(rows.length)];
  const offer = ({ style }: Box, top: number, bottom: number, left: number, right: number) => {
    across.offer(top, left, right, style.borderTopWidth, style.borderTopStyle);
    across.offer(bottom, left, right, style.borderBottomWidth, style.borderBottomStyle);
    down.offer(left, top, bottom, style.borderLeftWidth, style.borderLeftStyle);
    down.offer(right, top, bottom, style.borderRightWidth, style.borderRightStyle);
  };
  const halves = (top: number, bottom: number, left: number, right: number): Edges => ({
    top: across.half(top, left, right),
    right: down.half(right, top, bottom),
    bottom: across.half(bottom, left, right),
    left: down.half(left, top, bottom),
  });
  offer(table, 0, rows.length, 0, columnCount);
  for (const { box, start, end } of columnBoxes) if (end <= columnCount) offer(box, 0, rows.length, start, end);
  for (const { box, start, end } of sections) if (end > start) offer(box, start, end, 0, columnCount);
  for (const [row, { box }] of rows.entries()) offer(box, row, row + 1, 0, columnCount);
  for (const cell of cells) offer(cell.box, cell.row, cell.row + cell.rows, cell.column, rightOf(cell));

  for (const cell of cells)
    setCollapsedBorder(cell.box, halves(cell.row, cell.row + cell.rows, cell.column, rightOf(cell)));
  setCollapsedBorder(table, cells.length > 0 ? halves(0, rows.length, 0, columnCount) : NO_EDGES);
}
