// CSS Flexible Box Layout, section 9. Sizes are those of the border box.
import { type Box, type Inner, type Mode, NO_FLOATS, type Space, type Widths } from '../tree/box.js';
import {
  alignedOffset,
  autoMarginOffset,
  distribute,
  isRightToLeft,
  itemsOf,
  keywordOf,
  selfAlignment,
  stretches,
} from './alignment.js';
import { layOut, measure } from './lay-out.js';
import {
  clampHeight,
  contentWidths,
  contribution,
  heightFrom,
  holdsContent,
  intrinsicWidths,
  maxHeightOf,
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
import { clamp, isContentSize, largest, pixelsOr0, snap, sum, UNIT } from './units.js';

interface Item {
  readonly box: Box;
  readonly align: string;
  readonly stretches: boolean;
  /** Along the main axis. */
  readonly margins: number;
  readonly inset: number;
  readonly base: number;
  readonly min: number;
  readonly max: number;
  /** Whether its flex basis does not depend on its content. */
  readonly definite: boolean;
  main: number;
  cross: number;
  /** From the top of the margin box, if it is aligned by its baseline. */
  baseline: number | undefined;
}

interface Line {
  readonly items: Item[];
  cross: number;
  /** How far the items that are aligned by their baselines reach before it and after it. */
  baseline: number;
  below: number;
}

const hasAutoMargins = ({ style }: Box, vertical: boolean): boolean =>
  (vertical ? [style.marginTop, style.marginBottom] : [style.marginLeft, style.marginRight]).includes('auto');

const wrapsColumns = ({ mode, style }: Box): boolean =>
  mode.name === 'flex' && style.flexDirection.startsWith('column') && style.flexWrap !== 'nowrap';

const outerMain = (item: Item): number => item.main + item.margins;

/** Section 9.7. Each item's `main` goes from its hypothetical size to its flexed size. */
function resolveFlexibleLengths(items: Item[], room: number): void {
  const grows = sum(items, outerMain) < room;
  const factorOf = ({ box }: Item) => (grows ? box.style.flexGrow : box.style.flexShrink);
  const weightOf = (item: Item) => factorOf(item) * (grows ? 1 : item.base - item.inset);
  let flexible = items.filter(
    (item) => factorOf(item) > 0 && (grows ? item.base <= item.main : item.base >= item.main),
  );
  let initialFree: number | undefined;
  while (flexible.length > 0) {
    for (const item of flexible) item.main = item.base;
    let free = room - sum(items, outerMain);
    initialFree ??= free;
    const fraction = initialFree * sum(flexible, factorOf);
    if (sum(flexible, factorOf) < 1 && Math.abs(fraction) < Math.abs(free)) free = fraction;
    const weights = sum(flexible, weightOf);
    const violations = flexible.map((item) => {
      const target = item.base + (weights > 0 && free > 0 === grows ? (free * weightOf(item)) / weights : 0);
      item.main = clamp(target, item.min, item.max);
      return item.main - target;
    });
    const direction = Math.sign(sum(violations, (amount) => amount));
    flexible = direction === 0 ? [] : flexible.filter((_, at) => Math.sign(violations[at] as number) !== direction);
  }
  for (const item of items) item.main = Math.round(item.main * 64) / 64;
}

class FlexLayout {
  private readonly isRow: boolean;
  private readonly isSingleLine: boolean;
  private readonly mainGap: number;
  private readonly crossGap: number;

  constructor(
    private readonly box: Box,
    private readonly inner: Inner,
  ) {
    const { flexDirection, flexWrap, columnGap, rowGap } = box.style;
    this.isRow = flexDirection.startsWith('row');
    this.isSingleLine = flexWrap === 'nowrap';
    const gaps = [pixelsOr0(columnGap, inner.width), pixelsOr0(rowGap, inner.height ?? 0)] as const;
    [this.mainGap, this.crossGap] = this.isRow ? gaps : [gaps[1], gaps[0]];
  }

  layOut(): number {
    const { box, inner, isRow } = this;
    const linesOf = (mayShrink: boolean) =>
      this.collectLines(itemsOf(box).map((child) => this.itemFor(child, mayShrink)));
    let lines = linesOf(false);
    const longest = largest(lines, ({ items }) => sum(items, outerMain) + this.mainGap * (items.length - 1));
    if (isRow && longest > inner.width) lines = linesOf(true);
    const main = isRow ? inner.width : (inner.height ?? clamp(longest, inner.minHeight, inner.maxHeight));
    for (const line of lines) {
      resolveFlexibleLengths(line.items, main - this.mainGap * (line.items.length - 1));
      this.sizeCross(line);
    }
    const content = sum(lines, (line) => line.cross) + this.crossGap * Math.max(0, lines.length - 1);
    const cross = isRow ? (inner.height ?? clamp(content, inner.minHeight, inner.maxHeight)) : inner.width;
    this.placeLines(lines, main, cross, cross - content);
    if (isRightToLeft(box)) for (const { items } of lines) for (const item of items) this.mirror(item.box);
    this.takeBaseline(lines);
    return isRow ? content : longest;
  }

  /** From right to left, items are placed as in a mirror. */
  private mirror(item: Box): void {
    const fromStart = item.x - item.margin.left - this.box.insetLeft;
    item.x = this.box.insetLeft + this.inner.width - fromStart - item.width - item.margin.right;
  }

  private get inlineMargins() {
    return isRightToLeft(this.box)
      ? (['marginRight', 'marginLeft'] as const)
      : (['marginLeft', 'marginRight'] as const);
  }

  private roomFor(child: Box, stretched: boolean): Room {
    const { width, height, baseHeight } = this.inner;
    const room = { baseWidth: width, baseHeight, available: width };
    if (!stretched || !this.isSingleLine) return room;
    if (!this.isRow) return { ...room, fills: true };
    return height === undefined
      ? room
      : { ...room, height: clampHeight(child, height - child.marginHeight, baseHeight) };
  }

  private itemFor(box: Box, mayShrink = true): Item {
    resolveEdges(box, this.inner.width);
    const { style } = box;
    const align = selfAlignment(style.alignSelf, this.box.style.alignItems);
    const across = (this.isRow ? style.height : style.width) === 'auto' && !hasAutoMargins(box, this.isRow);
    const stretched = stretches(align) && across;
    const room = this.roomFor(box, stretched);
    const cross = this.isRow ? 0 : usedWidth(box, room);
    const { base, min, max, definite } = this.isRow
      ? widthLimits(box, room, mayShrink)
      : heightLimits(box, cross, room.baseHeight);
    const [margins, inset] = this.isRow ? [box.marginWidth, box.insetWidth] : [box.marginHeight, box.insetHeight];
    const main = clamp(base, min, max);
    return {
      box,
      align,
      stretches: stretched,
      margins,
      inset,
      base,
      min,
      max,
      definite,
      main,
      cross,
      baseline: undefined,
    };
  }

  /** Columns wrap at it even while a parent asks how high the content is. */
  private get specifiedHeight(): number {
    const { box } = this;
    return (heightFrom(box, box.style.height, box.baseHeight) ?? Number.POSITIVE_INFINITY) - box.insetHeight;
  }

  private collectLines(items: Item[]): Line[] {
    const { width, height, maxHeight } = this.inner;
    const room = this.isRow ? width : (height ?? Math.min(maxHeight, this.specifiedHeight));
    const lines: Line[] = [];
    let used = 0;
    for (const item of items) {
      if (lines.length === 0 || (!this.isSingleLine && used + outerMain(item) > room + UNIT / 2)) {
        lines.push({ items: [], cross: 0, baseline: 0, below: 0 });
        used = 0;
      }
      lines.at(-1)?.items.push(item);
      used += outerMain(item) + this.mainGap;
    }
    return lines;
  }

  private sizeCross(line: Line): void {
    let below = 0;
    for (const item of line.items) {
      const { box } = item;
      // In a column it is the left edge, which a mirror has on the far side.
      let baseline = isRightToLeft(this.box) ? box.margin.right + item.cross : box.margin.left;
      if (this.isRow) {
        const { height, firstBaseline } = measure(box, { width: item.main, baseHeight: this.inner.baseHeight });
        item.cross = height;
        baseline = box.margin.top + (firstBaseline ?? height);
      } else if (ratioOf(box) || wrapsColumns(box))
        item.cross = usedWidth(box, { ...this.roomFor(box, false), height: item.main });
      const outer = item.cross + (this.isRow ? box.marginHeight : box.marginWidth);
      line.cross = Math.max(line.cross, outer);
      if (keywordOf(item.align) !== 'baseline' || hasAutoMargins(box, this.isRow)) continue;
      item.baseline = baseline;
      line.baseline = Math.max(line.baseline, baseline);
      below = Math.max(below, outer - baseline);
      line.cross = Math.max(line.cross, line.baseline + below);
    }
    line.below = below;
  }

  /** The width of all the columns of a container that wraps. */
  columnsWidth(): number {
    const lines = this.collectLines(itemsOf(this.box).map((child) => this.itemFor(child)));
    const widthOf = ({ items }: Line) => largest(items, ({ box, cross }) => cross + box.marginWidth);
    return sum(lines, widthOf) + this.crossGap * Math.max(0, lines.length - 1);
  }

  private placeLines(lines: Line[], main: number, cross: number, spare: number): void {
    const { alignContent, flexWrap } = this.box.style;
    const fills = this.isSingleLine || (stretches(alignContent) && spare > 0);
    for (const line of lines)
      if (fills) line.cross = this.isSingleLine ? cross : line.cross + snap(spare / lines.length);
    const reversed = flexWrap === 'wrap-reverse';
    const { start, between } = distribute(alignContent, fills ? 0 : spare, lines.length, reversed);
    let offset = start;
    for (const line of reversed ? lines.toReversed() : lines) {
      for (const item of line.items) this.placeAcross(item, line, snap(offset));
      this.placeAlong(line.items, main);
      offset += line.cross + this.crossGap + between;
    }
  }

  private finalSpace(item: Item, line: Line): Space {
    const { box, main } = item;
    const { baseHeight } = this.inner;
    if (this.isRow) {
      const height = item.stretches ? clampHeight(box, line.cross - box.marginHeight, baseHeight) : undefined;
      return { width: main, baseHeight, height };
    }
    const room = { ...this.roomFor(box, false), available: line.cross };
    const stretched = () => clamp(line.cross - box.marginWidth, minWidthOf(box, room), maxWidthOf(box, room));
    const indefinite = baseHeight === undefined && !item.definite;
    const fitted = this.isSingleLine || ratioOf(box) ? item.cross : usedWidth(box, room);
    return { width: item.stretches ? stretched() : fitted, baseHeight, height: main, indefinite };
  }

  private placeAcross(item: Item, line: Line, offset: number): void {
    const { box } = item;
    const { style } = box;
    layOut(box, this.finalSpace(item, line));
    const spare = line.cross - (this.isRow ? box.height + box.marginHeight : box.width + box.marginWidth);
    const byMargins = this.isRow
      ? autoMarginOffset(style.marginTop, style.marginBottom, spare)
      : autoMarginOffset(style[this.inlineMargins[0]], style[this.inlineMargins[1]], spare);
    const reversed = this.box.style.flexWrap === 'wrap-reverse';
    const baseline = reversed ? line.cross - line.below : line.baseline;
    const aligned =
      item.baseline === undefined
        ? (byMargins ?? alignedOffset(item.align, spare, reversed))
        : baseline - item.baseline;
    if (this.isRow) box.y = this.box.insetTop + offset + aligned + box.margin.top;
    else box.x = this.box.insetLeft + offset + aligned + box.margin.left;
  }

  private placeAlong(items: Item[], main: number): void {
    const { flexDirection, justifyContent } = this.box.style;
    const [before, after] = this.isRow ? this.inlineMargins : (['marginTop', 'marginBottom'] as const);
    const spare = main - sum(items, outerMain) - this.mainGap * (items.length - 1);
    const autoMargins = sum(
      items,
      ({ box }) => Number(box.style[before] === 'auto') + Number(box.style[after] === 'auto'),
    );
    const autoMargin = autoMargins > 0 && spare > 0 ? spare / autoMargins : 0;
    const reversed = flexDirection.endsWith('reverse');
    const justify = !this.isRow && justifyContent === 'right' ? 'start' : justifyContent;
    const { start, between } = distribute(justify, autoMargin > 0 ? 0 : spare, items.length, reversed);
    let offset = start;
    for (const item of reversed ? items.toReversed() : items) {
      const { box } = item;
      if (box.style[before] === 'auto') offset += autoMargin;
      if (this.isRow) box.x = this.box.insetLeft + snap(offset) + box.margin.left;
      else box.y = this.box.insetTop + snap(offset) + box.margin.top;
      offset += outerMain(item) + this.mainGap + between + (box.style[after] === 'auto' ? autoMargin : 0);
    }
  }

  private takeBaseline(lines: Line[]): void {
    const { flexWrap, flexDirection } = this.box.style;
    const items = lines.at(flexWrap === 'wrap-reverse' ? -1 : 0)?.items ?? [];
    const first =
      items.find(({ baseline }) => baseline !== undefined) ?? items.at(flexDirection.endsWith('reverse') ? -1 : 0);
    if (first) this.box.firstBaseline = first.box.y + (first.box.firstBaseline ?? first.box.height);
  }
}

type Limits = Pick<Item, 'base' | 'min' | 'max' | 'definite'>;

/** Unless the item `mayShrink`, a minimum that cannot be above its basis is not worked out, which takes all its text. */
function widthLimits(box: Box, room: Room, mayShrink = true): Limits {
  const { flexBasis, width, minWidth } = box.style;
  const specified = widthFrom(box, width, room);
  const basis =
    flexBasis === 'auto' ? specified : flexBasis === 'content' ? undefined : widthFrom(box, flexBasis, room);
  const max = maxWidthOf(box, room);
  let min = minWidthOf(box, room);
  const isMoot = specified !== undefined && basis === specified && (!mayShrink || box.style.flexShrink === 0);
  if (minWidth === 'auto' && holdsContent(box) && !isMoot) {
    const content = ratioOf(box) ? intrinsicWidths(box, room).min : contentWidths(box, room.height).min;
    min = Math.max(min, Math.min(content, specified ?? content, max));
  }
  return { base: basis ?? intrinsicWidths(box, room).max, min, max, definite: basis !== undefined };
}

function heightLimits(box: Box, width: number, baseHeight: number | undefined): Limits {
  const { flexBasis, height, minHeight } = box.style;
  const content = () => measure(box, { width, baseHeight, height: 'content' }).autoHeight;
  const specified = heightFrom(box, height, baseHeight);
  const basis =
    flexBasis === 'auto' ? specified : flexBasis === 'content' ? undefined : heightFrom(box, flexBasis, baseHeight);
  const max = maxHeightOf(box, baseHeight);
  let min = minHeightOf(box, baseHeight);
  if (minHeight === 'auto' && holdsContent(box)) min = Math.max(min, Math.min(content(), specified ?? max, max));
  else if (box.mode.name === 'table' || isContentSize(minHeight)) min = Math.max(min, content());
  return { base: basis ?? content(), min, max, definite: basis !== undefined };
}

/** In a row, an item that cannot flex towards the size of its content counts at its own size. */
function rowContribution(item: Box, container: Box, height: number | undefined): Widths {
  const { alignSelf, flexBasis, flexGrow, flexShrink } = item.style;
  const { flexWrap, alignItems } = container.style;
  const stretched =
    flexWrap === 'nowrap' && item.style.height === 'auto' && stretches(selfAlignment(alignSelf, alignItems));
  const widths = contribution(item, height, stretched && ratioOf(item) ? height : undefined);
  if (typeof flexBasis !== 'number') return widths;
  return withoutPercentages(item, () => {
    const { base, min, max } = widthLimits(item, { baseWidth: undefined, baseHeight: height, available: 0 });
    const reachable = (outer: number) => {
      const isStuck = base + item.marginWidth < outer ? flexGrow === 0 : flexShrink === 0;
      return isStuck ? clamp(base, min, max) + item.marginWidth : outer;
    };
    return { min: flexWrap === 'nowrap' ? reachable(widths.min) : widths.min, max: reachable(widths.max) };
  });
}

function flexWidths(box: Box, height: number | undefined): Widths {
  const { flexDirection, flexWrap, columnGap } = box.style;
  const isRow = flexDirection.startsWith('row');
  const widths = itemsOf(box).map((item) => (isRow ? rowContribution(item, box, height) : contribution(item, height)));
  const [min, max] = [largest(widths, (each) => each.min), largest(widths, (each) => each.max)];
  if (isRow) {
    const gaps = pixelsOr0(columnGap, 0) * Math.max(0, widths.length - 1);
    return {
      min: flexWrap === 'nowrap' ? sum(widths, (each) => each.min) + gaps : min,
      max: sum(widths, (each) => each.max) + gaps,
    };
  }
  const maxHeight = height ?? maxHeightOf(box, undefined) - box.insetHeight;
  if (flexWrap === 'nowrap' || !Number.isFinite(maxHeight)) return { min, max };
  // This lays the items out, so the container's last layout no longer holds.
  box.space = undefined;
  const inner = { width: max, height, baseHeight: height, minHeight: 0, maxHeight, floats: NO_FLOATS };
  return { min, max: new FlexLayout(box, inner).columnsWidth() };
}

export const FLEX: Mode = {
  name: 'flex',
  layOut: (box, inner) => new FlexLayout(box, inner).layOut(),
  contentWidths: flexWidths,
};
