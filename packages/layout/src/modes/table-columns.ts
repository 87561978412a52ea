// The widths of a table's columns, by CSS Tables Level 3 as Chromium has it.
import type { Size } from '@lp/web/css/style';
import type { Box, Widths } from '../tree/box.js';
import { contentWidths, type Room, widthFrom, withoutPercentages } from './sizing.js';
import type { TableGrid } from './table-grid.js';
import { clamp, largest, snap, sum } from './units.js';

/** What Chromium takes as the widest table. */
const UNBOUNDED = 1_000_000;
const NO_ROOM: Room = { baseWidth: undefined, baseHeight: undefined, available: 0 };

export interface Column extends Widths {
  percent: number | undefined;
  /** What a cell's padding adds to its percentage, in a fixed table. */
  inset: number;
  /** Its width is given as a length. */
  constrained: boolean;
  /** No cell begins in it, so it has no spacing of its own. */
  merges: boolean;
}

const percentOf = (size: Size): number | undefined =>
  typeof size === 'object' && !size.of && size.px === 0 && size.percent > 0 ? size.percent : undefined;

function demandOf(cell: Box, isFixed: boolean): Column {
  return withoutPercentages(cell, () => {
    const { width, minWidth, maxWidth, boxSizing } = cell.style;
    const length = (size: unknown) => (typeof size === 'number' ? widthFrom(cell, size, NO_ROOM) : undefined);
    const given = width === 0 ? undefined : length(width);
    const content = isFixed ? { min: 0, max: 0 } : contentWidths(cell, undefined);
    const holdsWidth = cell.documentMode === 'quirks' && cell.element?.attribs.nowrap !== undefined;
    const limit = (size: number) => clamp(size, length(minWidth) ?? 0, length(maxWidth) ?? size);
    const min = limit(Math.max(content.min, holdsWidth ? (given ?? 0) : 0));
    return {
      min,
      max: Math.max(min, limit(given ?? content.max)),
      percent: percentOf(width),
      inset: isFixed && boxSizing === 'content-box' ? cell.insetWidth : 0,
      constrained: given !== undefined,
      merges: false,
    };
  });
}

function include(column: Column, cell: Column): void {
  const min = Math.max(column.min, cell.min);
  if (column.constrained === cell.constrained) column.max = Math.max(column.max, cell.max);
  else column.max = Math.max(min, column.constrained ? column.max : cell.max);
  column.min = min;
  column.constrained ||= cell.constrained;
  if ((cell.percent ?? 0) > (column.percent ?? 0)) [column.percent, column.inset] = [cell.percent, cell.inset];
}

function includeSpanning(columns: Column[], cell: Column, spacing: number, isFixed: boolean): void {
  const real = columns.filter(({ merges }) => !merges);
  const [min, max] = [cell.min, cell.max].map((width) => Math.max(0, width - spacing * (real.length - 1))) as [
    number,
    number,
  ];
  if (isFixed) {
    for (const column of real.filter(({ constrained, percent }) => !constrained && percent === undefined))
      Object.assign(column, {
        max: max / real.length,
        constrained: cell.constrained,
        percent: cell.percent && cell.percent / real.length,
      });
    return;
  }
  const surplus = (cell.percent ?? 0) - sum(real, ({ percent }) => percent ?? 0);
  const others = real.filter(({ percent }) => percent === undefined);
  const total = sum(others, (column) => column.max);
  if (surplus > 0)
    for (const column of others) column.percent = surplus * (total > 0 ? column.max / total : 1 / others.length);
  for (const [at, width] of distributeAuto(real, min, true).entries()) {
    const column = real[at] as Column;
    column.min = Math.max(column.min, width);
    column.max = Math.max(column.max, column.min);
  }
  for (const [at, width] of distributeAuto(real, max, cell.constrained).entries())
    (real[at] as Column).max = Math.max((real[at] as Column).max, width);
}

export function columnsOf(grid: TableGrid, spacing: number): Column[] {
  const { isFixed, cells } = grid;
  const columns = Array.from(
    { length: grid.columnCount },
    (): Column => ({ min: 0, max: 0, percent: undefined, inset: 0, constrained: false, merges: !isFixed }),
  );
  for (const { box, start, end } of grid.columnBoxes) {
    const { width, minWidth } = box.style;
    const length = typeof width === 'number' && width > 0 ? width : undefined;
    if (length === undefined && percentOf(width) === undefined) continue;
    const min = typeof minWidth === 'number' ? minWidth : 0;
    for (const column of columns.slice(start, end))
      Object.assign(column, {
        min,
        max: Math.max(min, length ?? 0),
        percent: percentOf(width),
        constrained: length !== undefined,
        merges: false,
      });
  }
  for (const cell of cells) (columns[cell.column] as Column).merges = false;
  const counted = isFixed ? (grid.rows[0]?.cells ?? []) : cells;
  for (const cell of counted) {
    const column = columns[cell.column] as Column;
    const isSettled = isFixed && (column.constrained || column.percent !== undefined);
    if (cell.columns === 1 && !isSettled) include(column, demandOf(cell.box, isFixed));
  }
  for (const { box, column, columns: count } of counted
    .filter((cell) => cell.columns > 1)
    .sort((a, b) => a.columns - b.columns))
    includeSpanning(columns.slice(column, column + count), demandOf(box, isFixed), spacing, isFixed);
  let percentLeft = 100;
  for (const column of columns) {
    if (column.percent === undefined || isFixed) continue;
    column.percent = Math.min(column.percent, percentLeft);
    percentLeft -= column.percent;
  }
  return columns;
}

/** The least and the most that the columns ask for together. */
export function totalWidths(columns: Column[], isFixed: boolean): Widths & { byPercentages: number } {
  const min = sum(columns, (column) =>
    isFixed && column.constrained && column.percent === undefined ? column.max : column.min,
  );
  const percent = Math.min(
    100,
    sum(columns, (column) => column.percent ?? 0),
  );
  const rest = sum(columns, (column) => (column.percent ? 0 : column.max));
  const forRest = percent < 100 ? (rest * 100) / (100 - percent) : rest && UNBOUNDED;
  const forEach = largest(columns, (column) => (column.percent ? (column.max * 100) / column.percent : 0));
  const max = Math.max(
    min,
    sum(columns, (column) => column.max),
  );
  return { min, max, byPercentages: snap(Math.max(max, Math.min(UNBOUNDED, Math.max(forRest, forEach)))) };
}

/** Adds `amount` to the widths by weight, or evenly among the chosen if none has any. */
function grow(
  widths: number[],
  columns: Column[],
  amount: number,
  chosen: (column: Column) => boolean,
  weightOf: (column: Column) => number,
) {
  const group = columns.filter(chosen);
  const total = sum(group, weightOf);
  return widths.map((width, at) => {
    const column = columns[at] as Column;
    return chosen(column) ? width + amount * (total > 0 ? weightOf(column) / total : 1 / group.length) : width;
  });
}

const isPercent = ({ percent }: Column): boolean => percent !== undefined;
const isLength = (column: Column): boolean => column.constrained && !isPercent(column);
const isAuto = (column: Column): boolean => !column.constrained && !column.merges && !isPercent(column);
const total = (widths: number[]): number => sum(widths, (width) => width);
const percentWidth = ({ percent = 0, inset, min }: Column, target: number): number =>
  Math.max(min, snap((percent * target) / 100) + inset);

/** Each guess lets one more kind of column have what it asks for. The result lies between two of them. */
export function distributeAuto(columns: Column[], target: number, growsLengths: boolean): number[] {
  const wanted = (column: Column) => (isPercent(column) ? percentWidth(column, target) : column.max);
  let widths = columns.map(({ min }) => min);
  if (target <= total(widths)) return widths;
  for (const kind of [isPercent, isLength, isAuto]) {
    const next = columns.map((column, at) => (kind(column) ? wanted(column) : (widths[at] as number)));
    if (total(next) >= target)
      return grow(widths, columns, target - total(widths), kind, (column) => wanted(column) - column.min);
    widths = next;
  }
  const excess = target - total(widths);
  if (columns.some(isAuto)) return grow(widths, columns, excess, isAuto, ({ max }) => max);
  if (columns.some(isLength) && growsLengths) return grow(widths, columns, excess, isLength, ({ max }) => max);
  return grow(widths, columns, excess, isPercent, ({ percent = 0 }) => percent);
}

export function distributeFixed(columns: Column[], target: number): number[] {
  const lengths = sum(columns.filter(isLength), ({ max }) => max);
  const percents = sum(columns.filter(isPercent), (column) => percentWidth(column, target));
  const hasAuto = columns.some(isAuto);
  const lengthScale = !hasAuto && lengths > 0 ? Math.max(1, (target - percents) / lengths) : 1;
  const left = Math.max(0, target - lengths * lengthScale);
  const percentScale = percents > 0 && (!hasAuto || percents > left) ? left / percents : 1;
  const widths = columns.map((column) => {
    if (isPercent(column)) return percentWidth(column, target) * percentScale;
    return isLength(column) ? column.max * lengthScale : 0;
  });
  return grow(widths, columns, Math.max(0, target - total(widths)), isAuto, () => 1);
}
