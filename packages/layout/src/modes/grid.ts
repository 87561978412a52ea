// CSS Grid Layout: sizes the columns, then the rows, then aligns each item in its area.
import type { ComputedStyle, GridLine, TrackBreadth } from '@lp/web/css/style';
import type { Box, Inner, Mode, Rect, Widths } from '../tree/box.js';
import {
  alignedOffset,
  autoMarginOffset,
  distribute,
  itemsOf,
  keywordOf,
  selfAlignment,
  stretches,
} from './alignment.js';
import { type Axis, type GridItem, placeItems, type RepeatRoom, type Span, Template } from './grid-placement.js';
import { type Demand, SizedTrack, type Sizing, sizeTracks } from './grid-tracks.js';
import { layOut, measure } from './lay-out.js';
import {
  clampHeight,
  contribution,
  holdsContent,
  maxWidthOf,
  minHeightOf,
  minWidthOf,
  type Room,
  ratioOf,
  resolveEdges,
  usedWidth,
  widthFrom,
  withoutPercentages,
} from './sizing.js';
import { clamp, isContentSize, isPercentage, pixelsOr0, snap, sum } from './units.js';

const NO_ROOM: Room = { baseWidth: undefined, baseHeight: undefined, available: 0 };

const isFlexible = (breadth: TrackBreadth): boolean => typeof breadth === 'object' && 'fr' in breadth;
const isPercent = (breadth: TrackBreadth): boolean => typeof breadth === 'object' && !isFlexible(breadth);

/** The tracks of one axis. Those that `auto-fit` collapses are left out. */
export class GridAxis {
  private readonly indexes: number[] = [];
  private tracks: SizedTrack[] = [];
  private starts: number[] = [];
  private gap = 0;
  /** For each line of the grid, how many tracks come before it. */
  private readonly tracksBefore: number[] = [0];

  constructor(
    readonly template: Template,
    readonly extent: Span,
    spans: Span[],
  ) {
    const { fitted } = template;
    for (let index = extent.start; index < extent.end; index++) {
      const collapses = index >= fitted.start && index < fitted.end;
      if (!collapses || spans.some(({ start, end }) => start <= index && index < end)) this.indexes.push(index);
      this.tracksBefore.push(this.indexes.length);
    }
  }

  get total(): number {
    return sum(this.tracks, ({ base }) => base) + this.gap * Math.max(0, this.tracks.length - 1);
  }

  get sizes(): number[] {
    return this.tracks.map(({ base }) => snap(base));
  }

  has(test: (breadth: TrackBreadth) => boolean): boolean {
    return this.indexes.map((index) => this.template.trackAt(index)).some(({ min, max }) => test(min) || test(max));
  }

  tracksIn({ start, end }: Span): Span {
    const before = (line: number) => this.tracksBefore[line - this.extent.start] as number;
    return { start: before(start), end: before(end) };
  }

  size(demands: Demand[], sizing: Sizing): void {
    const size = typeof sizing.room === 'number' ? sizing.room : undefined;
    this.tracks = this.indexes.map((index) => new SizedTrack(this.template.trackAt(index), size));
    this.gap = sizing.gap;
    sizeTracks(this.tracks, demands, sizing);
  }

  align(value: string, size: number, from: number): void {
    const { start, between } = distribute(value, size - this.total, this.tracks.length);
    let offset = from + start;
    this.starts = this.tracks.map(({ base }) => {
      const at = offset;
      offset += base + this.gap + between;
      return at;
    });
  }

  /** Where a span begins and ends, from the corner of the container. */
  rangeOf(span: Span): [from: number, to: number] {
    const { start, end } = this.tracksIn(span);
    const to = (this.starts[end - 1] ?? this.starts[0] ?? 0) + (this.tracks[end - 1]?.base ?? 0);
    return [snap(this.starts[start] ?? to), snap(to)];
  }

  edgesAt(from: GridLine, to: GridLine): [from: number | undefined, to: number | undefined] {
    const span = this.template.resolve(from, to);
    if (typeof span === 'number') return [undefined, undefined];
    const exists = (line: number) => line >= this.extent.start && line <= this.extent.end;
    const edge = (line: number, side: 0 | 1) => this.rangeOf({ start: line, end: line })[side];
    return [
      from !== 'auto' && exists(span.start) ? edge(span.start, 0) : undefined,
      to !== 'auto' && exists(span.end) ? edge(span.end, 1) : undefined,
    ];
  }

  /** The size of a span whose tracks are all fixed. */
  fixedSize(span: Span, size: number | undefined, gap: number): number | undefined {
    let total = -gap;
    for (let index = span.start; index < span.end; index++) {
      const { max } = new SizedTrack(this.template.trackAt(index), size);
      if (typeof max !== 'number') return undefined;
      total += max + gap;
    }
    return total;
  }
}

export class Grid implements Record<Axis, GridAxis> {
  readonly column: GridAxis;
  readonly row: GridAxis;
  private readonly items: GridItem[];
  /** How far baseline alignment moves an item down. */
  private readonly shims = new Map<Box, number>();

  constructor(
    private readonly box: Box,
    columnRoom: RepeatRoom,
    private readonly height: number | undefined,
    rowRoom: RepeatRoom = { size: height ?? 0, gap: pixelsOr0(box.style.rowGap, height ?? 0) },
  ) {
    const templates = {
      column: new Template(box.style, 'column', columnRoom),
      row: new Template(box.style, 'row', rowRoom),
    };
    const { items, extent } = placeItems(box.style, itemsOf(box), templates);
    this.items = items;
    this.column = new GridAxis(
      templates.column,
      extent.column,
      items.map((item) => item.column),
    );
    this.row = new GridAxis(
      templates.row,
      extent.row,
      items.map((item) => item.row),
    );
  }

  sizeColumns(room: Sizing['room']): number {
    const { columnGap, rowGap, justifyContent } = this.box.style;
    const demands = this.items.map((item): Demand => {
      const { box } = item;
      const areaHeight = this.row.fixedSize(item.row, this.height, pixelsOr0(rowGap, this.height ?? 0));
      let known: Widths | undefined;
      const widths = () => (known ??= contribution(box, areaHeight));
      const least = () => withoutPercentages(box, () => minWidthOf(box, NO_ROOM) + box.marginWidth);
      return {
        span: this.column.tracksIn(item.column),
        minContent: () => widths().min,
        maxContent: () => widths().max,
        minimum: (automatic) =>
          minimumOf(box, box.style.width, box.style.minWidth, least, () => widths().min, automatic),
      };
    });
    const gap = pixelsOr0(columnGap, typeof room === 'number' ? room : 0);
    this.column.size(demands, {
      room,
      gap,
      stretches: stretches(justifyContent),
    });
    return this.column.total;
  }

  layOut(inner: Inner): number {
    const { box } = this;
    const { justifyContent, alignContent, rowGap } = box.style;
    this.sizeColumns(inner.width);
    this.column.align(justifyContent, inner.width, box.insetLeft);

    const demands = this.rowDemands();
    const sizeRows = (room: Sizing['room'], fills: boolean) =>
      this.row.size(demands, { room, gap: pixelsOr0(rowGap, typeof room === 'number' ? room : 0), stretches: fills });
    sizeRows(inner.height ?? 'max-content', false);
    const content = snap(this.row.total);
    const height = inner.height ?? clamp(content, inner.minHeight, inner.maxHeight);
    const isCutShort = height < content && this.row.has(isFlexible);
    if (height > content || isCutShort || this.row.has(isPercent) || isPercentage(rowGap))
      sizeRows(height, stretches(alignContent));
    this.row.align(alignContent, height, box.insetTop);

    for (const item of this.items) this.place(item);
    const firstRow = this.items.reduce((least, { row }) => Math.min(least, row.start), this.row.extent.end);
    const inOrder = this.items
      .filter(({ row }) => row.start === firstRow)
      .sort((a, b) => a.column.start - b.column.start);
    const first = (inOrder.find((item) => this.shims.has(item.box)) ?? inOrder[0])?.box;
    if (first) box.firstBaseline = first.y + (first.firstBaseline ?? first.height);
    return content;
  }

  /** The area that the lines of an out-of-flow box enclose. A side with no line is that of `whole`. */
  areaOf(style: ComputedStyle, whole: Rect): Rect {
    const [left = whole.x, right = whole.x + whole.width] = this.column.edgesAt(
      style.gridColumnStart,
      style.gridColumnEnd,
    );
    const [top = whole.y, bottom = whole.y + whole.height] = this.row.edgesAt(style.gridRowStart, style.gridRowEnd);
    return { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
  }

  private alignmentOf({ style }: Box, axis: Axis): string {
    const { justifyItems, alignItems } = this.box.style;
    return axis === 'column'
      ? selfAlignment(style.justifySelf, justifyItems)
      : selfAlignment(style.alignSelf, alignItems);
  }

  private fills(box: Box, axis: Axis): boolean {
    const { style } = box;
    const automatic =
      axis === 'column'
        ? style.width === 'auto' && style.marginLeft !== 'auto' && style.marginRight !== 'auto'
        : style.height === 'auto' && style.marginTop !== 'auto' && style.marginBottom !== 'auto';
    const align = this.alignmentOf(box, axis);
    const keepsSize = box.isReplaced || (axis === 'row' && ratioOf(box) !== undefined);
    return automatic && (align === 'stretch' || (align === 'normal' && !keepsSize));
  }

  private widthOf({ box, column }: GridItem, baseHeight?: number, height?: number): number {
    const [from, to] = this.column.rangeOf(column);
    resolveEdges(box, to - from);
    const room = { baseWidth: to - from, baseHeight, available: to - from, fills: this.fills(box, 'column'), height };
    if (room.fills && this.alignmentOf(box, 'column') === 'stretch')
      return clamp(to - from - box.marginWidth, minWidthOf(box, room), maxWidthOf(box, room));
    return usedWidth(box, room);
  }

  private rowDemands(): Demand[] {
    const measureOf = (item: GridItem) => measure(item.box, { width: this.widthOf(item), baseHeight: undefined });
    const baselines = new Map<number, number>();
    const aligned = this.items
      .filter(({ box }) => keywordOf(this.alignmentOf(box, 'row')) === 'baseline')
      .map((item) => {
        const { height, firstBaseline } = measureOf(item);
        const baseline = item.box.margin.top + (firstBaseline ?? height);
        baselines.set(item.row.start, Math.max(baseline, baselines.get(item.row.start) ?? 0));
        return { item, baseline };
      });
    for (const { item, baseline } of aligned) this.shims.set(item.box, (baselines.get(item.row.start) ?? 0) - baseline);

    return this.items.map((item) => {
      const { box } = item;
      const content = () => measureOf(item).height + box.marginHeight + (this.shims.get(box) ?? 0);
      const least = () => {
        this.widthOf(item);
        return minHeightOf(box, 0) + box.marginHeight;
      };
      return {
        span: this.row.tracksIn(item.row),
        minContent: content,
        maxContent: content,
        minimum: (automatic) => minimumOf(box, box.style.height, box.style.minHeight, least, content, automatic),
      };
    });
  }

  private place(item: GridItem): void {
    const { box } = item;
    const { style } = box;
    const [[left, right], [top, bottom]] = [this.column.rangeOf(item.column), this.row.rangeOf(item.row)];
    const baseHeight = bottom - top;
    resolveEdges(box, right - left);
    const height = this.fills(box, 'row') ? clampHeight(box, baseHeight - box.marginHeight, baseHeight) : undefined;
    layOut(box, { width: this.widthOf(item, baseHeight, height), baseHeight, height });
    const [spareX, spareY] = [right - left - box.width - box.marginWidth, baseHeight - box.height - box.marginHeight];
    const x =
      autoMarginOffset(style.marginLeft, style.marginRight, spareX) ??
      alignedOffset(this.alignmentOf(box, 'column'), spareX);
    const y =
      autoMarginOffset(style.marginTop, style.marginBottom, spareY) ??
      this.shims.get(box) ??
      alignedOffset(this.alignmentOf(box, 'row'), spareY);
    box.x = left + box.margin.left + x;
    box.y = top + box.margin.top + y;
    box.area = { x: left, y: top, width: right - left, height: baseHeight };
  }
}

/** An item's minimum contribution (section 6.6). */
function minimumOf(
  box: Box,
  size: unknown,
  minSize: unknown,
  least: () => number,
  content: () => number,
  automatic: number,
) {
  const isAuto = size === 'auto' || size === 'stretch' || isPercentage(size);
  if (!isAuto || isContentSize(minSize)) return content();
  if (minSize !== 'auto' || !holdsContent(box) || automatic === 0) return least();
  return Math.max(least(), Math.min(content(), automatic));
}

/** The tracks of a grid container as they were last laid out. */
export const gridOf = (box: Box): Grid | undefined => (box.prepared instanceof Grid ? box.prepared : undefined);

export const GRID: Mode = {
  name: 'grid',
  layOut(box, inner) {
    const { columnGap, rowGap } = box.style;
    const limit = inner.height ?? (Number.isFinite(inner.maxHeight) ? inner.maxHeight : undefined);
    const rowRoom = {
      size: limit ?? inner.minHeight,
      gap: pixelsOr0(rowGap, limit ?? 0),
      atLeast: limit === undefined,
    };
    const grid = new Grid(box, { size: inner.width, gap: pixelsOr0(columnGap, inner.width) }, inner.height, rowRoom);
    box.prepared = grid;
    return grid.layOut(inner);
  },
  contentWidths(box, height) {
    const { minWidth, maxWidth, columnGap } = box.style;
    const atLeast = typeof maxWidth !== 'number';
    const limit = atLeast ? minWidth : maxWidth;
    const size = typeof limit === 'number' ? (widthFrom(box, limit, NO_ROOM) as number) - box.insetWidth : 0;
    const grid = new Grid(box, { size, gap: pixelsOr0(columnGap, 0), atLeast }, height);
    return { min: snap(grid.sizeColumns('min-content')), max: snap(grid.sizeColumns('max-content')) };
  },
};
