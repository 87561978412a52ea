// Where laid-out boxes are: offsets, out-of-flow placement, scrollable overflow, scrolling and stickiness.
import type { Offset } from '@lp/web/css/style';
import type { PageElement } from '@lp/web/read/snapshot';
import { shownParts } from '../modes/columns.js';
import { gridOf } from '../modes/grid.js';
import { layOutPositioned, type StaticPosition, staticShares } from '../modes/positioned.js';
import { clamp, isPercentage, pixels } from '../modes/units.js';
import { Box, type Child, type Edges, originOf, type Rect } from '../tree/box.js';
import { hasLayoutContainment } from '../tree/traits.js';
import {
  borderBox,
  clipOf,
  containerOf,
  containingBlockOf,
  contentBox,
  isFixedToViewport,
  paddingBox,
  positionedBy,
  transformOf,
} from './containers.js';
import {
  EMPTY_RECT,
  IDENTITY,
  inset,
  intersection,
  type Matrix,
  mapRect,
  multiply,
  ORIGIN,
  outset,
  type Point,
  rectFrom,
  shifted,
  translation,
  union,
} from './rects.js';

function relativeShift(before: Offset, after: Offset, base: number | undefined): number {
  const usable = (offset: Offset) => offset !== 'auto' && (base !== undefined || !isPercentage(offset));
  if (before !== 'auto' && usable(before)) return pixels(before, base ?? 0);
  return after !== 'auto' && usable(after) ? -pixels(after, base ?? 0) : 0;
}

/** How far `position: relative` moves the child, with the inline boxes around it. */
export function relativeOffset(child: Child): Point {
  let [x, y] = [0, 0];
  for (
    let box = child instanceof Box ? child : child.parent;
    box && (box === child || box.isInline);
    box = box.parent
  ) {
    const { style } = box;
    if (style.position !== 'relative') continue;
    x +=
      box.parent?.style.direction === 'rtl'
        ? -relativeShift(style.right, style.left, box.baseWidth)
        : relativeShift(style.left, style.right, box.baseWidth);
    y += relativeShift(style.top, style.bottom, box.baseHeight);
  }
  return x === 0 && y === 0 ? ORIGIN : { x, y };
}

/** The fragments of a text or an inline box, from the corner of the block that holds them. */
export function fragmentsOf(child: Child): Rect[] {
  const { x, y } = relativeOffset(child);
  const down = y + (originOf(child)?.contentShift ?? 0);
  return (child.fragments ?? []).map((fragment) => shifted(fragment, x, down));
}

/** Whether the content of a scroller starts at its right, and at its bottom. */
function scrollsBackwards({ scrolls, mode, style }: Box): [x: boolean, y: boolean] {
  const isMirrored = style.direction === 'rtl';
  if (!scrolls || mode.name !== 'flex') return [isMirrored, false];
  const [main, cross] = [style.flexDirection.endsWith('reverse'), style.flexWrap === 'wrap-reverse'];
  return style.flexDirection.startsWith('row') ? [main !== isMirrored, cross] : [cross !== isMirrored, main];
}

export class Geometry {
  /** Goes up with each layout, after which out-of-flow boxes are placed anew. */
  pass = 0;
  hasScrolled = false;
  private readonly scrolled = new WeakMap<PageElement, Point>();
  private viewportScrolled = ORIGIN;

  /** Lays out the out-of-flow boxes among the child and its ancestors. Call before reading its size. */
  settle(child: Child): void {
    let box = child instanceof Box ? child : child.parent;
    while (box && box.level !== 'out-of-flow') box = box.parent;
    if (!box || box.placed?.pass === this.pass) return;
    this.settle(box.parent as Box);
    const area = this.containingRect(box);
    const [x, y] = this.staticPosition(box, area);
    const corner = layOutPositioned(box, area, x, y, containingBlockOf(box).style.direction === 'rtl');
    box.placed = { x: area.x + corner.x, y: area.y + corner.y, pass: this.pass };
  }

  /** The containing block of an out-of-flow box, from the corner of its container. */
  containingRect(box: Box): Rect {
    const block = containingBlockOf(box);
    if (!block.isInline) return gridOf(block)?.areaOf(box.style, paddingBox(block)) ?? paddingBox(block);
    const fragments = fragmentsOf(block);
    const [first = EMPTY_RECT, last = EMPTY_RECT] = [fragments[0], fragments.at(-1)];
    const span = rectFrom({ left: first.x, top: first.y, right: last.x + last.width, bottom: last.y + last.height });
    return inset(span, block.border);
  }

  private staticPosition(box: Box, area: Rect): [x: StaticPosition, y: StaticPosition] {
    const origin = originOf(box) as Box;
    const { left, right, top, bottom } = box.style;
    const isNeeded = (left === 'auto' && right === 'auto') || (top === 'auto' && bottom === 'auto');
    if (!isNeeded || box.topLayer)
      return [
        { at: 0, share: 0 },
        { at: 0, share: 0 },
      ];
    const container = containerOf(box) as Box;
    const inFlow = origin.mode.name === 'block';
    const [shareX, shareY] =
      origin.mode.name === 'flex' || origin.mode.name === 'grid' ? staticShares(box, origin) : [0, 0];
    let room = origin.mode.name === 'grid' && origin === container ? area : contentBox(origin);
    if (inFlow) {
      const moved = box.parent?.isInline ? relativeOffset(box.parent) : ORIGIN;
      room = { x: box.x + moved.x, y: box.y + moved.y + origin.contentShift, width: 0, height: 0 };
    }
    const from = this.cornerOf(origin, container, false);
    const isMirrored = origin.style.direction === 'rtl';
    if (isMirrored && inFlow) room = { ...room, x: origin.insetLeft, width: origin.width - origin.insetWidth };
    const across = isMirrored ? 1 - shareX : shareX;
    return [
      { at: from.x + room.x + room.width * across - area.x, share: across },
      { at: from.y + room.y + room.height * shareY - area.y, share: shareY },
    ];
  }

  /** The corner of the border box from that of its container, before scrolling, stickiness and transforms. */
  private flowOffset(box: Box): Point {
    if (box.level === 'out-of-flow') {
      this.settle(box);
      return box.placed ?? ORIGIN;
    }
    const { x, y } = relativeOffset(box);
    return { x: box.x + x, y: box.y + y + (originOf(box)?.contentShift ?? 0) };
  }

  /** The same with stickiness. */
  offsetOf(box: Box): Point {
    const offset = this.flowOffset(box);
    if (box.style.position !== 'sticky') return offset;
    const { x, y } = this.stickyShift(box, offset);
    return { x: offset.x + x, y: offset.y + y };
  }

  /** The sum of the offsets up to `ancestor`, or up to the viewport if that is not among its containers. */
  cornerOf(box: Box, ancestor?: Box, sticks = true): Point {
    let [x, y] = [0, 0];
    for (let at = box; at.parent && at !== ancestor; at = containerOf(at) as Box) {
      const offset = sticks ? this.offsetOf(at) : this.flowOffset(at);
      x += offset.x;
      y += offset.y;
    }
    return { x, y };
  }

  private stickyShift(box: Box, offset: Point): Point {
    const parent = originOf(box) as Box;
    let scroller = parent;
    while (!scroller.scrolls) scroller = containerOf(scroller) as Box;
    let block = parent;
    while (block.mode.name === 'table-part' || (!block.element && block !== scroller)) block = originOf(block) as Box;
    const scroll = this.scrollOf(scroller);
    const view = shifted(contentBox(scroller), scroll.x, scroll.y);
    const [corner, blockCorner] = [this.cornerOf(parent, scroller), this.cornerOf(block, scroller)];
    const own = shifted(borderBox(box), corner.x + offset.x, corner.y + offset.y);
    const room = block === scroller ? inset(this.scrollArea(block), block.padding) : contentBox(block);
    const limits = inset(shifted(room, blockCorner.x, blockCorner.y), box.margin);
    const along = (start: 'x' | 'y', size: 'width' | 'height', before: Offset, after: Offset) => {
      const end = (rect: Rect) => rect[start] + rect[size];
      let shift = 0;
      if (after !== 'auto')
        shift = clamp(end(view) - pixels(after, view[size]) - end(own), Math.min(0, limits[start] - own[start]), 0);
      if (before !== 'auto')
        shift += clamp(
          view[start] + pixels(before, view[size]) - own[start] - shift,
          0,
          Math.max(0, end(limits) - end(own) - shift),
        );
      return shift;
    };
    const { left, right, top, bottom } = box.style;
    return { x: along('x', 'width', left, right), y: along('y', 'height', top, bottom) };
  }

  /** From the box's corner to that of its container, as it is scrolled now. */
  toContainer(box: Box, container: Box): Matrix {
    const { x, y } = this.offsetOf(box);
    const scroll = container.scrolls && !isFixedToViewport(box) ? this.scrollOf(container) : ORIGIN;
    const moved = translation(x - scroll.x, y - scroll.y);
    const transform = transformOf(box);
    return transform ? multiply(moved, transform) : moved;
  }

  toViewport(box: Box): Matrix {
    const container = containerOf(box);
    return container ? multiply(this.toViewport(container), this.toContainer(box, container)) : IDENTITY;
  }

  /** The rectangles of a box or a text, and the box from whose corner they count. */
  localRects(child: Child, fragments?: Rect[]): { rects: Rect[]; box: Box } {
    this.settle(child);
    if (child instanceof Box && !child.isInline) return { rects: [borderBox(child)], box: child };
    const box = originOf(child) as Box;
    const { x, y } = box.scrolls ? this.scrollOf(box) : ORIGIN;
    return { rects: (fragments ?? fragmentsOf(child)).map((rect) => shifted(rect, -x, -y)), box };
  }

  clientRects(child: Child, fragments?: Rect[]): Rect[] {
    const { rects, box } = this.localRects(child, fragments);
    const isBlock = child instanceof Box && child === box && child.level === 'block';
    let [shown, matrix] = [rects, IDENTITY];
    for (let at: Box | undefined = box; at; ) {
      const { columns } = at;
      if (columns && at !== child) {
        shown = shown.flatMap((rect) => shownParts(columns, mapRect(matrix, rect), isBlock));
        matrix = IDENTITY;
      }
      const container = containerOf(at);
      if (container) matrix = multiply(this.toContainer(at, container), matrix);
      at = container;
    }
    return shown.map((rect) => mapRect(matrix, rect));
  }

  /** The border box and what overflows it and is not clipped, from its own corner. */
  extentOf(box: Box): Rect {
    if (box.children.length === 0 || box.scrolls) return borderBox(box);
    const [reach, clip] = [rectFrom(this.reachOf(box)), clipOf(box)];
    return union(borderBox(box), (clip ? intersection(reach, clip) : reach) ?? borderBox(box));
  }

  private reachOf(box: Box): Edges {
    if (box.reach) return box.reach;
    const reach = {
      left: box.border.left,
      top: box.border.top,
      right: box.width - box.border.right,
      bottom: box.height - box.border.bottom,
    };
    const add = ({ x, y, width, height }: Rect) => {
      reach.left = Math.min(reach.left, x);
      reach.top = Math.min(reach.top, y);
      reach.right = Math.max(reach.right, x + width);
      reach.bottom = Math.max(reach.bottom, y + height);
    };
    // The content of a scroller ends with its padding.
    const addPadded = (rect: Rect) => box.scrolls && add(outset(rect, { ...box.padding, left: 0, top: 0 }));
    const addBox = (child: Box) => {
      if (child.level !== 'out-of-flow' && child.parent === box && !child.isMoved) {
        // The same as below, for the many children that are where the flow put them and have no overflow.
        const { x, width, height, margin, reach: inner = this.reachOf(child) } = child;
        const y = child.y + box.contentShift;
        if (
          inner.left >= 0 &&
          inner.top >= 0 &&
          inner.right <= width &&
          inner.bottom <= height &&
          !child.area &&
          x >= 0 &&
          y >= 0 &&
          width * height > 0
        ) {
          reach.right = Math.max(
            reach.right,
            x + width + (box.scrolls ? Math.max(0, margin.right + box.padding.right) : 0),
          );
          reach.bottom = Math.max(
            reach.bottom,
            y + height + (box.scrolls ? Math.max(0, margin.bottom + box.padding.bottom) : 0),
          );
          return;
        }
      }
      const { x, y } = this.flowOffset(child);
      const extent = hasLayoutContainment(child.style) ? borderBox(child) : this.extentOf(child);
      if (extent.width > 0 && extent.height > 0) add(shifted(mapRect(transformOf(child) ?? IDENTITY, extent), x, y));
      if (child.level !== 'out-of-flow')
        addPadded(child.area ?? outset(shifted(borderBox(child), child.x, child.y), child.margin));
    };
    const addChildren = (parent: Box, isMoved: boolean) => {
      for (const child of parent.children) {
        if (child instanceof Box && !child.isInline) {
          if (child.level !== 'out-of-flow') addBox(child);
          continue;
        }
        // Spaces that hang past the end of a line are no overflow.
        const mayHang = child.style.whiteSpaceCollapse === 'preserve' && child.style.textWrapMode === 'wrap';
        const moves = isMoved || box.contentShift !== 0 || (child instanceof Box && child.isMoved);
        if (child.fragments && !mayHang)
          for (const rect of moves ? fragmentsOf(child) : child.fragments) if (rect.width > 0) add(rect);
        if (child instanceof Box) addChildren(child, moves);
      }
      for (const child of positionedBy(parent)) if (!isFixedToViewport(child)) addBox(child);
    };
    if (box.columns) {
      const { starts, stride, width, height } = box.columns;
      add({ x: box.insetLeft, y: box.insetTop, width: stride * (starts.length - 1) + width, height });
      box.reach = reach;
      return reach;
    }
    addChildren(box, false);
    for (const line of box.lines ?? []) (box.scrolls ? addPadded : add)(shifted(line, 0, box.contentShift));
    addPadded({ x: box.insetLeft, y: box.insetTop, width: box.natural?.textWidth ?? 0, height: 0 });
    box.reach = reach;
    return reach;
  }

  /** What can be scrolled into view, from the box's corner. Nothing before the start of its content can. */
  scrollArea(box: Box): Rect {
    const { left, top, right, bottom } = this.reachOf(box);
    const port = paddingBox(box);
    const [fromRight, fromBottom] = scrollsBackwards(box);
    return rectFrom({
      left: fromRight ? left : port.x,
      top: fromBottom ? top : port.y,
      right: fromRight ? port.x + port.width : right,
      bottom: fromBottom ? port.y + port.height : bottom,
    });
  }

  private withinRange(box: Box, { x, y }: Point): Point {
    if (x === 0 && y === 0) return ORIGIN;
    const [area, port] = [this.scrollArea(box), paddingBox(box)];
    const limit = (wanted: number, start: 'x' | 'y', size: 'width' | 'height') => {
      const min = Math.round(area[start] - port[start]);
      return clamp(Math.round(wanted), min, min + Math.round(area[size]) - Math.round(port[size])) + 0;
    };
    return { x: limit(x, 'x', 'width'), y: limit(y, 'y', 'height') };
  }

  /** A position that content has shrunk away from is lost, as in a browser. */
  scrollOf(box: Box): Point {
    const last = box.parent ? box.element && this.scrolled.get(box.element) : this.viewportScrolled;
    return !box.scrolls || !last || last === ORIGIN || box.pseudo ? ORIGIN : this.scrollTo(box, last);
  }

  scrollTo(box: Box, wanted: Point): Point {
    const position = this.withinRange(box, wanted);
    this.hasScrolled ||= position !== ORIGIN;
    if (!box.parent) this.viewportScrolled = position;
    else if (box.element) this.scrolled.set(box.element, position);
    return position;
  }
}
