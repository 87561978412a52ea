// CSS Grid Layout, sections 7 and 8: the explicit grid, and the area of each item.
import type { ComputedStyle, GridLine, Track, TrackList } from '@lp/web/css/style';
import type { Box } from '../tree/box.js';
import { clamp, isPercentage, pixels, sum } from './units.js';

export type Axis = 'column' | 'row';

/** Lines are counted from 0. `end` is the line after the last track. */
export interface Span {
  start: number;
  end: number;
}

export interface GridItem extends Record<Axis, Span> {
  readonly box: Box;
}

/** A line further out is taken as this one, which bounds the work that a page can ask for. */
const MAX_LINES = 10_000;
const AUTO_TRACK: Track = { min: 'auto', max: 'auto' };
const NO_TRACKS: TrackList = { tracks: [], names: [[]] };

/** The room in which `auto-fill` repeats. With `atLeast` it is a minimum to reach, and not a maximum. */
export interface RepeatRoom {
  readonly size: number;
  readonly gap: number;
  readonly atLeast?: boolean;
}

function repetitionsOf({ tracks, autoRepeat }: TrackList, { size, gap, atLeast }: RepeatRoom): number {
  if (!autoRepeat) return 0;
  const fixed = (breadth: Track['min']) =>
    typeof breadth === 'number' || (isPercentage(breadth) && !Object.hasOwn(breadth as object, 'fr'))
      ? pixels(breadth as number, size)
      : 0;
  const outer = ({ min, max }: Track) => Math.max(fixed(min), fixed(max)) + gap;
  const count = (size + gap - sum(tracks, outer)) / Math.max(1, sum(autoRepeat.tracks, outer));
  return clamp(atLeast ? Math.ceil(count) : Math.floor(count + 1e-6), 1, MAX_LINES / autoRepeat.tracks.length);
}

/** The explicit grid along one axis. */
export class Template {
  readonly tracks: Track[];
  /** The tracks that collapse when empty. */
  readonly fitted: Span = { start: 0, end: 0 };
  /** Areas may make it more than the tracks. */
  readonly size: number;
  private readonly lines = new Map<string, number[]>();
  private readonly implicit: readonly Track[];

  constructor(style: ComputedStyle, axis: Axis, room: RepeatRoom) {
    const given = axis === 'column' ? style.gridTemplateColumns : style.gridTemplateRows;
    const list = given === 'subgrid' ? NO_TRACKS : given;
    this.implicit = axis === 'column' ? style.gridAutoColumns : style.gridAutoRows;
    this.tracks = [...list.tracks];
    const { at = Number.POSITIVE_INFINITY, tracks: repeated = [], names = [], mode } = list.autoRepeat ?? {};
    const count = repetitionsOf(list, room);
    const added = count * repeated.length;
    for (const [line, each] of list.names.entries()) this.name(each, line > at ? line - 1 + added : line);
    for (let round = 0; round < count; round++) {
      this.tracks.splice(at, 0, ...repeated);
      for (const [line, each] of names.entries()) this.name(each, at + round * repeated.length + line);
    }
    if (mode === 'auto-fit') this.fitted = { start: at, end: at + added };

    const rows = style.gridTemplateAreas;
    for (const area of new Set(rows.flat())) {
      const cells =
        axis === 'row' ? rows.map((row) => (row.includes(area) ? area : '')) : rows.find((row) => row.includes(area));
      this.name([`${area}-start`], cells?.indexOf(area) ?? 0);
      this.name([`${area}-end`], (cells?.lastIndexOf(area) ?? 0) + 1);
    }
    this.size = Math.max(this.tracks.length, axis === 'row' ? rows.length : (rows[0]?.length ?? 0));
    for (const lines of this.lines.values()) lines.sort((a, b) => a - b);
  }

  private name(names: readonly string[], line: number): void {
    for (const name of names) {
      const lines = this.lines.get(name) ?? [];
      if (!lines.includes(line)) this.lines.set(name, [...lines, line]);
    }
  }

  trackAt(index: number): Track {
    const beyond = index < 0 ? index : index - this.tracks.length;
    return this.tracks[index] ?? this.implicit.at(beyond % this.implicit.length) ?? AUTO_TRACK;
  }

  /** The nth line of this name after `from`, or before it for a negative n. Implicit lines have every name. */
  private search(name: string | undefined, nth: number, from: number): number {
    if (name === undefined) return from + nth;
    const lines = (this.lines.get(name) ?? []).filter((line) => (nth > 0 ? line > from : line < from));
    const found = lines.at(nth > 0 ? nth - 1 : nth);
    return found ?? (nth > 0 ? Math.max(this.size, from) + nth - lines.length : Math.min(0, from) + nth + lines.length);
  }

  lineOf(line: GridLine, side: 'start' | 'end'): number | undefined {
    if (line === 'auto' || line.span) return undefined;
    const ofArea = line.index === undefined ? this.lines.get(`${line.name}-${side}`)?.[0] : undefined;
    const nth = clamp(line.index ?? 1, -MAX_LINES, MAX_LINES);
    return ofArea ?? this.search(line.name, nth, nth > 0 ? -1 : this.size + 1);
  }

  /** A number is the span of an item that is placed automatically. */
  resolve(from: GridLine, to: GridLine): Span | number {
    const [start, end] = [this.lineOf(from, 'start'), this.lineOf(to, 'end')];
    const count = (line: GridLine) => (line === 'auto' ? 1 : Math.min(line.index ?? 1, MAX_LINES));
    const nameOf = (line: GridLine) => (line === 'auto' ? undefined : line.name);
    if (start !== undefined && end !== undefined)
      return { start: Math.min(start, end), end: start === end ? end + 1 : Math.max(start, end) };
    if (start !== undefined) return { start, end: this.search(nameOf(to), count(to), start) };
    if (end !== undefined) return { start: this.search(nameOf(from), -count(from), end), end };
    const span = from === 'auto' ? to : from;
    return nameOf(span) === undefined ? count(span) : 1;
  }
}

/** Which cells are taken. `major` is the axis in which the grid grows. */
class Cells {
  private readonly taken = new Map<number, Span[]>();

  isFree(major: Span, minor: Span): boolean {
    for (let line = major.start; line < major.end; line++)
      if (this.taken.get(line)?.some(({ start, end }) => start < minor.end && end > minor.start)) return false;
    return true;
  }

  take(major: Span, minor: Span): void {
    for (let line = major.start; line < major.end; line++) {
      const spans = this.taken.get(line);
      if (spans) spans.push(minor);
      else this.taken.set(line, [minor]);
    }
  }
}

const spanFrom = (start: number, count: number): Span => ({ start, end: start + count });

/** Section 8.5. The spans count from the first explicit line, and `extent` holds them all. */
export function placeItems(style: ComputedStyle, boxes: Box[], templates: Record<Axis, Template>) {
  const [majorAxis, minorAxis]: [Axis, Axis] = style.gridAutoFlow.startsWith('column')
    ? ['column', 'row']
    : ['row', 'column'];
  const dense = style.gridAutoFlow.endsWith('dense');
  const extent = { column: spanFrom(0, templates.column.size), row: spanFrom(0, templates.row.size) };
  const widen = (axis: Axis, { start, end }: Span) => {
    extent[axis] = { start: Math.min(extent[axis].start, start), end: Math.max(extent[axis].end, end) };
  };
  const wanted = boxes.map((box) => ({
    box,
    column: templates.column.resolve(box.style.gridColumnStart, box.style.gridColumnEnd),
    row: templates.row.resolve(box.style.gridRowStart, box.style.gridRowEnd),
  }));
  const cells = new Cells();
  const put = (item: (typeof wanted)[number], major: Span, minor: Span) => {
    [item[majorAxis], item[minorAxis]] = [major, minor];
    cells.take(major, minor);
    widen(majorAxis, major);
    widen(minorAxis, minor);
  };

  for (const item of wanted) {
    const [major, minor] = [item[majorAxis], item[minorAxis]];
    if (typeof major !== 'number') widen(majorAxis, major);
    if (typeof minor !== 'number') widen(minorAxis, minor);
    if (typeof major !== 'number' && typeof minor !== 'number') cells.take(major, minor);
  }
  const first = extent[minorAxis].start;
  const cursors = new Map<number, number>();
  for (const item of wanted) {
    const [major, count] = [item[majorAxis], item[minorAxis]];
    if (typeof count !== 'number') continue;
    widen(minorAxis, spanFrom(first, count));
    if (typeof major === 'number') continue;
    let at = (dense ? undefined : cursors.get(major.start)) ?? first;
    while (!cells.isFree(major, spanFrom(at, count))) at++;
    cursors.set(major.start, at + count);
    put(item, major, spanFrom(at, count));
  }

  let [line, at] = [extent[majorAxis].start, first];
  for (const item of wanted) {
    const [count, minor] = [item[majorAxis], item[minorAxis]];
    if (typeof count !== 'number') continue;
    if (dense) [line, at] = [extent[majorAxis].start, first];
    const across = typeof minor === 'number' ? minor : minor.end - minor.start;
    if (typeof minor !== 'number') [line, at] = [minor.start < at ? line + 1 : line, minor.start];
    while (at + across > extent[minorAxis].end || !cells.isFree(spanFrom(line, count), spanFrom(at, across))) {
      if (typeof minor !== 'number') line++;
      else if (at + across >= extent[minorAxis].end) [line, at] = [line + 1, first];
      else at++;
    }
    put(item, spanFrom(line, count), spanFrom(at, across));
    at += across;
  }
  return { items: wanted as GridItem[], extent };
}
