// Multi-column layout. The content is laid out as one tall column, which is then cut between lines and blocks.
// Boxes keep their place in that column, and `Columns` maps it to where it is shown.
import type { Box, Columns, Inner, Mode, Rect } from '../tree/box.js';
import { traitsOf } from '../tree/traits.js';
import { BLOCK } from './block.js';
import { flowOf, Run } from './pieces.js';
import { largest, pixels, snap, snapUp, UNIT } from './units.js';

/** A stretch of the tall column that cannot be cut. */
interface Unit {
  top: number;
  bottom: number;
}

/** The initial `orphans` and `widows`. */
const LINES_TOGETHER = 2;
const MAX_COLUMNS = 1000;

const gapOf = ({ style }: Box, width: number): number =>
  style.columnGap === 'normal' ? snap(style.fontSize) : pixels(style.columnGap, width);

function countOf(box: Box, width: number): number {
  const { columnCount, columnWidth } = box.style;
  const gap = gapOf(box, width);
  const fitting = columnWidth === 'auto' ? MAX_COLUMNS : Math.floor((width + gap) / (Math.max(1, columnWidth) + gap));
  return Math.max(1, Math.min(columnCount === 'auto' ? MAX_COLUMNS : columnCount, fitting, MAX_COLUMNS));
}

const isWhole = (box: Box): boolean =>
  box.scrolls || box.mode.name === 'replaced' || box.style.text('break-inside').startsWith('avoid');

class Cutter {
  readonly units: Unit[] = [];
  /** What in the content this cannot cut as Chromium does. */
  obstacle: string | undefined;

  /** `top` is where the block's border box begins in the tall column. */
  addContent(block: Box, top: number): void {
    const own: Unit[] = (block.lines ?? []).map(({ y, height }) => ({ top: top + y, bottom: top + y + height }));
    if (own.length > 0) this.addLines(own);
    for (const segment of flowOf(block).segments) {
      if (!(segment instanceof Run)) this.addBlock(segment, top + segment.y);
      else if (segment.pieces.some(({ kind }) => kind === 'float')) this.obstacle = 'a float';
    }
  }

  private addLines(lines: Unit[]): void {
    for (const [at, line] of lines.entries()) {
      const follows = lines[at - 1]?.bottom === line.top;
      const isBound = at < LINES_TOGETHER || (lines.length - at < LINES_TOGETHER && lines.length >= 2 * LINES_TOGETHER);
      if (follows && isBound) (this.units.at(-1) as Unit).bottom = line.bottom;
      else this.units.push(line);
    }
  }

  private addBlock(box: Box, top: number): void {
    for (const property of ['column-span', 'break-before', 'break-after'])
      if (box.style.isAuthored(property)) this.obstacle = property;
    const first = this.units.length;
    if (!isWhole(box)) {
      if (box.mode === BLOCK && box.style.height === 'auto') this.addContent(box, top);
      else this.obstacle = 'a box that may be split';
    }
    const inside = this.units.splice(first).sort((a, b) => a.top - b.top);
    if (inside.length === 0) inside.push({ top, bottom: top });
    (inside[0] as Unit).top = top;
    (inside.at(-1) as Unit).bottom = top + box.height;
    for (const unit of inside) this.units.push(unit);
  }
}

/** Where each column of this height begins, and the least extra height that would move a cut. */
function cut(units: Unit[], start: number, height: number): { starts: number[]; shortage: number } {
  const starts = [start];
  let shortage = Number.POSITIVE_INFINITY;
  for (const [at, { top, bottom }] of units.entries()) {
    const excess = bottom - (starts.at(-1) as number) - height;
    if (excess <= 0 || (at === 0 && top === start) || top === starts.at(-1)) continue;
    shortage = Math.min(shortage, excess);
    starts.push(top);
  }
  return { starts, shortage };
}

function layOutColumns(box: Box, inner: Inner): number {
  const [count, gap] = [countOf(box, inner.width), gapOf(box, inner.width)];
  const width = Math.max(0, snap((inner.width - gap * (count - 1)) / count));
  const total = BLOCK.layOut(box, { ...inner, width, height: undefined });
  const cutter = new Cutter();
  cutter.addContent(box, 0);
  const units = cutter.units.sort((a, b) => a.top - b.top);
  const limit = inner.height ?? inner.maxHeight;
  let height = Math.min(
    limit,
    Math.max(
      snapUp(total / count),
      largest(units, ({ top, bottom }) => bottom - top),
    ),
  );
  let { starts, shortage } = cut(units, box.insetTop, height);
  while (starts.length > count && height < limit) {
    height = Math.min(limit, height + Math.max(shortage, UNIT));
    ({ starts, shortage } = cut(units, box.insetTop, height));
  }
  const obstacle = box.style.isAuthored('column-fill') ? 'column-fill' : cutter.obstacle;
  box.lack =
    obstacle && count > 1 ? { feature: `${obstacle} in columns`, affects: 'height' } : traitsOf(box.style).lack;
  box.columns = count > 1 ? { starts, stride: width + gap, width, height } : undefined;
  return count > 1 ? height : total;
}

export const COLUMNS: Mode = {
  name: 'block',
  layOut: layOutColumns,
  contentWidths(box, height) {
    const { min, max } = BLOCK.contentWidths(box, height);
    const { columnCount, columnWidth } = box.style;
    const count = columnCount === 'auto' ? 1 : columnCount;
    const across = (width: number) => width * count + gapOf(box, 0) * (count - 1);
    return columnWidth === 'auto'
      ? { min: across(min), max: across(max) }
      : { min: Math.min(min, columnWidth), max: across(Math.max(max, columnWidth)) };
  },
};

/** The parts of a rectangle of the tall column, as they are shown. A part that is cut off reaches the bottom. */
export function shownParts({ starts, stride, height }: Columns, rect: Rect, isBlock: boolean): Rect[] {
  const [top = 0] = starts;
  const columnOf = (y: number) =>
    Math.max(
      0,
      starts.findLastIndex((start) => start <= y),
    );
  const first = columnOf(isBlock ? rect.y : rect.y + rect.height / 2);
  const last = isBlock ? Math.max(first, columnOf(rect.y + rect.height - UNIT)) : first;
  return starts.slice(first, last + 1).map((start, at) => {
    const from = at === 0 ? rect.y - start : 0;
    const to = first + at === last ? rect.y + rect.height - start : height;
    return { x: rect.x + (first + at) * stride, y: top + from, width: rect.width, height: to - from };
  });
}

/** The point of the tall column that is shown at this point of the box. */
export function inTallColumn({ starts, stride }: Columns, left: number, { x, y }: { x: number; y: number }) {
  const column = Math.max(0, Math.min(starts.length - 1, Math.floor((x - left) / stride)));
  const down = y - (starts[0] as number) + (starts[column] as number);
  return down < (starts[column + 1] ?? Number.POSITIVE_INFINITY) ? { x: x - column * stride, y: down } : undefined;
}
