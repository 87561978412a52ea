// Table layout. The table's box takes in its captions, and each part stands from the corner of its parent.
import { Box, type Inner, type Mode, type Space, type Widths } from '../tree/box.js';
import { autoMarginOffset } from './alignment.js';
import { layOut, measure } from './lay-out.js';
import { contribution, heightFrom, resolveEdges, usedWidth } from './sizing.js';
import { type Column, columnsOf, distributeAuto, distributeFixed, totalWidths } from './table-columns.js';
import { type Cell, type Row, type TableGrid, tableGridOf } from './table-grid.js';
import { isPercentage, largest, pixels, snap, sum } from './units.js';

const spacingOf = ({ style }: Box): readonly [number, number] =>
  style.borderCollapse === 'collapse'
    ? [0, 0]
    : [Math.floor(style.borderSpacing[0]), Math.floor(style.borderSpacing[1])];

function spacingAround(columns: Column[], spacing: number): number {
  const count = columns.filter(({ merges }) => !merges).length;
  return count > 0 ? (count + 1) * spacing : 0;
}

const NOT_BY_BASELINE = new Set<unknown>(['top', 'middle', 'bottom']);
const isByBaseline = ({ style }: Box): boolean => !NOT_BY_BASELINE.has(style.verticalAlign);

interface RowSize {
  height: number;
  /** From its top. */
  baseline: number | undefined;
  /** Its height is given as a length. */
  constrained: boolean;
  y: number;
}

/** Gives extra height to the rows whose height is automatic, or else to all, in proportion to what they have. */
function growRows(rows: RowSize[], amount: number): void {
  if (amount <= 0) return;
  const automatic = rows.filter(({ constrained }) => !constrained);
  const filled = automatic.filter(({ height }) => height > 0);
  const chosen = [filled, automatic, rows].find((group) => group.length > 0) ?? [];
  const total = sum(chosen, ({ height }) => height);
  for (const row of chosen) row.height += snap(amount * (total > 0 ? row.height / total : 1 / chosen.length));
}

class TableLayout {
  private readonly grid: TableGrid;
  private readonly gapX: number;
  private readonly gapY: number;
  /** Where each column begins and ends, from the left of a row. */
  private readonly lefts: number[] = [];
  private readonly rights: number[] = [];
  private readonly rowWidth: number;
  private readonly rowLeft: number;

  constructor(
    private readonly box: Box,
    private readonly inner: Inner,
  ) {
    this.grid = tableGridOf(box);
    [this.gapX, this.gapY] = this.grid.columnCount > 0 ? spacingOf(box) : [0, 0];
    const columns = columnsOf(this.grid, this.gapX);
    const room = Math.max(0, inner.width - spacingAround(columns, this.gapX));
    const widths = this.grid.isFixed ? distributeFixed(columns, room) : distributeAuto(columns, room, true);
    let x = -this.gapX;
    for (const [at, width] of widths.entries()) {
      if (!columns[at]?.merges) x += this.gapX;
      this.lefts.push(Math.round(x * 64) / 64);
      x += width;
      this.rights.push(Math.round(x * 64) / 64);
    }
    this.rowWidth = this.rights.at(-1) ?? inner.width;
    this.rowLeft = box.insetLeft + (columns.length > 0 ? this.gapX : 0);
  }

  layOut(): number {
    const { box, grid, gapY } = this;
    const top = this.placeCaptions('top', 0);
    const rows = this.sizeRows();
    let y = top + box.insetTop + (rows.length > 0 ? gapY : 0);
    const rowsTop = y;
    for (const section of grid.sections) {
      const sectionTop = y;
      for (const row of rows.slice(section.start, section.end)) {
        row.y = y;
        y += row.height + gapY;
      }
      setRect(section.box, this.rowLeft, sectionTop, this.rowWidth, Math.max(0, y - gapY - sectionTop));
    }
    for (const [at, row] of grid.rows.entries()) this.placeRow(row, at, rows);
    this.placeColumns(rowsTop, Math.max(0, y - gapY - rowsTop));
    const [first] = rows;
    if (first) box.firstBaseline = first.y + (first.baseline ?? first.height);
    const height = Math.max(y - top - box.insetTop, this.wantedHeight);
    return this.placeCaptions('bottom', top + height + box.insetHeight) - box.insetHeight;
  }

  private get wantedHeight(): number {
    return this.inner.height ?? this.inner.minHeight;
  }

  private placeCaptions(side: string, top: number): number {
    const { width } = this.box;
    let y = top;
    for (const caption of this.grid.captions.filter(({ style }) => style.captionSide === side)) {
      resolveEdges(caption, width);
      const room = { baseWidth: width, baseHeight: undefined, available: width, fills: true };
      layOut(caption, { width: usedWidth(caption, room), baseHeight: undefined });
      const { marginLeft, marginRight } = caption.style;
      caption.x =
        caption.margin.left +
        (autoMarginOffset(marginLeft, marginRight, width - caption.width - caption.marginWidth) ?? 0);
      caption.y = y + caption.margin.top;
      y += caption.height + caption.marginHeight;
    }
    return y;
  }

  private spaceOf({ box, column, columns }: Cell): Space {
    resolveEdges(box, this.rowWidth);
    const width = (this.rights[column + columns - 1] as number) - (this.lefts[column] as number);
    return { width, baseHeight: undefined, height: 'content' };
  }

  /** The height that a cell needs, and its baseline if it is aligned by that. */
  private measureCell(cell: Cell): { height: number; content: number; baseline: number | undefined } {
    const { box } = cell;
    const { autoHeight: content, firstBaseline } = measure(box, this.spaceOf(cell));
    const { height: size } = box.style;
    const given = box.documentMode === 'quirks' && typeof size === 'number' ? size : heightFrom(box, size, undefined);
    const hasBaseline = isByBaseline(box) && box.children.length > 0;
    const baseline = hasBaseline ? (firstBaseline ?? content - (box.insetHeight - box.insetTop)) : undefined;
    return { height: Math.max(content, given ?? 0), content, baseline };
  }

  private sizeRow({ box, cells }: Row): RowSize {
    const given = box.style.height;
    const size: RowSize = {
      height: typeof given === 'number' ? snap(given) : 0,
      baseline: undefined,
      constrained: typeof given === 'number',
      y: 0,
    };
    let descent = 0;
    for (const cell of cells) {
      const { height, content, baseline } = this.measureCell(cell);
      if (baseline !== undefined) size.baseline = Math.max(size.baseline ?? 0, baseline);
      if (cell.rows > 1) continue;
      if (baseline !== undefined) descent = Math.max(descent, content - baseline);
      size.height = Math.max(size.height, height);
      size.constrained ||= typeof cell.box.style.height === 'number';
    }
    size.height = Math.max(size.height, (size.baseline ?? 0) + descent);
    return size;
  }

  private sizeRows(): RowSize[] {
    const { grid, gapY } = this;
    const rows = grid.rows.map((row) => this.sizeRow(row));
    const heightOf = (some: RowSize[]) => sum(some, ({ height }) => height) + gapY * (some.length - 1);
    for (const cell of grid.cells
      .filter((each) => each.rows > 1)
      .sort((a, b) => a.row + a.rows - (b.row + b.rows) || b.row - a.row)) {
      const spanned = rows.slice(cell.row, cell.row + cell.rows);
      const starting = spanned.filter(
        (_, at) => at > 0 && grid.rows[cell.row + at]?.cells.some((each) => each.rows > 1),
      );
      const takers =
        starting.length > 0 ? starting : heightOf(spanned) > gapY * (cell.rows - 1) ? spanned : spanned.slice(-1);
      growRows(takers, this.measureCell(cell).height - heightOf(spanned));
    }
    for (const { box, start, end } of grid.sections)
      if (typeof box.style.height === 'number')
        growRows(rows.slice(start, end), box.style.height - heightOf(rows.slice(start, end)));

    const spare = () => this.wantedHeight - heightOf(rows) - 2 * gapY;
    for (const [at, { box, cells }] of grid.rows.entries()) {
      const size = [box, ...cells.map((cell) => cell.box)].map(({ style }) => style.height).find(isPercentage);
      const row = rows[at] as RowSize;
      if (typeof size !== 'object') continue;
      row.height += Math.max(0, Math.min(spare(), pixels(size, this.wantedHeight) - row.height));
      row.constrained = true;
    }
    const bodies = grid.sections.filter(({ box }) => box.style.display === 'table-row-group');
    const bodyRows = bodies.flatMap(({ start, end }) => rows.slice(start, end));
    growRows(bodyRows.length > 0 ? bodyRows : rows, spare());
    return rows;
  }

  private placeRow({ box: rowBox, cells }: Row, index: number, rows: RowSize[]): void {
    const row = rows[index] as RowSize;
    setRect(rowBox, 0, row.y - (rowBox.parent?.y ?? 0), this.rowWidth, row.height);
    for (const cell of cells) {
      const { box } = cell;
      const last = rows[index + cell.rows - 1] as RowSize;
      const height = last.y + last.height - row.y;
      const { baseline } = this.measureCell(cell);
      const isBase =
        (typeof box.style.height === 'number' || this.inner.height !== undefined) && hasPercentageHeights(box);
      layOut(box, isBase ? { ...this.spaceOf(cell), height } : this.spaceOf(cell));
      setRect(box, this.lefts[cell.column] as number, 0, box.width, height);
      const spare = Math.max(0, height - box.autoHeight);
      if (isByBaseline(box)) box.contentShift = baseline === undefined ? 0 : (row.baseline ?? 0) - baseline;
      else
        box.contentShift =
          box.style.verticalAlign === 'top' ? 0 : snap(box.style.verticalAlign === 'middle' ? spare / 2 : spare);
    }
    if (cells.length > 0)
      row.baseline ??= row.height - Math.min(...cells.map(({ box }) => box.insetHeight - box.insetTop));
  }

  private placeColumns(top: number, height: number): void {
    for (const { box, start, end } of this.grid.columnBoxes) {
      const left = this.lefts[start] ?? 0;
      const group = box.parent === this.box ? undefined : box.parent;
      const width = start < this.lefts.length ? (this.rights[end - 1] ?? this.rowWidth) - left : 0;
      setRect(
        box,
        this.rowLeft + left - (group?.x ?? 0),
        group ? 0 : top,
        width,
        start < this.lefts.length ? height : 0,
      );
    }
  }
}

const hasPercentageHeights = ({ children }: Box): boolean =>
  children.some(
    (child) =>
      child instanceof Box && [child.style.height, child.style.minHeight, child.style.maxHeight].some(isPercentage),
  );

function setRect(box: Box, x: number, y: number, width: number, height: number): void {
  box.x = x;
  box.y = y;
  box.width = width;
  box.height = height;
  box.reach = undefined;
}

/** Inside a cell or an item, percentages of columns do not widen the table's parent. */
function isInsideTracks(table: Box): boolean {
  for (let box = table.parent; box; box = box.parent)
    if (box.style.display === 'table-cell' || box.mode.name === 'flex' || box.mode.name === 'grid') return true;
  return false;
}

function tableWidths(table: Box): Widths {
  const grid = tableGridOf(table);
  const [gap] = spacingOf(table);
  const columns = columnsOf(grid, gap);
  const { min, max, byPercentages } = totalWidths(columns, grid.isFixed);
  const around = spacingAround(columns, gap);
  const captions = largest(grid.captions, (caption) => contribution(caption, undefined).min) - table.insetWidth;
  return {
    min: Math.max(min + around, captions),
    max: (isInsideTracks(table) ? max : byPercentages) + around,
    fitted: byPercentages + around,
  };
}

export const TABLE: Mode = {
  name: 'table',
  layOut: (box, inner) => new TableLayout(box, inner).layOut(),
  contentWidths: tableWidths,
};

/** The table places its sections, rows and columns. */
export const TABLE_PART: Mode = { name: 'table-part', layOut: () => 0, contentWidths: () => ({ min: 0, max: 0 }) };
