// The layout of one document, and all that a page can ask of it. Nothing is laid out until it is asked.

import { isInert, isModal } from '@lp/web/input/page';
import type { PageElement, PageRoot, Text } from '@lp/web/read/snapshot';
import { closest, flatParent, isConnected, isElement } from '@lp/web/read/walk';
import type { Mutation } from '@lp/web/tree/mutate';
import { borderBox, clipOf, containerOf, contentBox, holdsFixed, paddingBox } from './geometry/containers.js';
import { type Aspect, doubtOf } from './geometry/doubts.js';
import { fragmentsOf, Geometry } from './geometry/geometry.js';
import { cutoutOf, hitTest, takesPointer } from './geometry/hit-test.js';
import { probe } from './geometry/probe.js';
import {
  boundsOf,
  EMPTY_RECT,
  IDENTITY,
  intersection,
  invert,
  type Matrix,
  mapPoint,
  mapRect,
  multiply,
  ORIGIN,
  outset,
  type Point,
  shifted,
  touches,
} from './geometry/rects.js';
import { type ScrollAlignments, scrollIntoView } from './geometry/scroll-into-view.js';
import { usedValueOf } from './geometry/used-values.js';
import { layOut } from './modes/lay-out.js';
import { Drawing, outerSvgOf } from './svg/drawing.js';
import { Box, type Edges, type Lack, NO_EDGES, originOf, type Rect, TextBox } from './tree/box.js';
import { BoxTree, type TreeHost } from './tree/box-tree.js';
import { Stale } from './tree/stale.js';
import { fontOf } from './tree/traits.js';

export type { Aspect } from './geometry/doubts.js';
export type { Point } from './geometry/rects.js';
export type { ScrollAlignment, ScrollAlignments } from './geometry/scroll-into-view.js';
export type { Edges, Lack, Rect } from './tree/box.js';
export type { ImageSize } from './tree/natural.js';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** An element, or the document for its viewport. */
export type Scroller = PageElement | PageRoot;

export interface LayoutHost extends TreeHost {
  viewport(): Size;
  /** Called before each read. It brings the styles up to date, and calls `restyled` for those that changed. */
  updateStyles?(): void;
  /** Gives the styles the size of each query container. True if one has changed. */
  resizeContainers?(sizeOf: (container: PageElement) => Size | undefined): boolean;
  hasContainers?(): boolean;
  /** With a `lack`, it may not end where a browser's would. */
  onScroll?(scroller: Scroller, lack: Lack | undefined): void;
}

/** Each round settles one more level of nested query containers. */
const MAX_CONTAINER_ROUNDS = 16;
/** A page that asks more often than this is better served by one layout of it all. */
const MAX_PROBES = 50;
const OFFSET_PARENTS = new Set(['td', 'th', 'table']);

export class Layout {
  private readonly tree: BoxTree;
  private readonly geometry = new Geometry();
  private probesLeft = MAX_PROBES;
  /** While it is set, only what this element's size needs has been laid out. */
  private probed: PageElement | undefined;

  constructor(
    private readonly document: PageRoot,
    private readonly host: LayoutHost,
  ) {
    this.tree = new BoxTree(document, host);
  }

  /** Call it for every mutation of the document. */
  mutated(mutation: Mutation): void {
    this.tree.marks.mutated(mutation);
  }

  /** Call it when an element's style is another object, or its image has come. */
  restyled(element: PageElement): void {
    this.tree.marks.add(element, Stale.Itself);
  }

  /** Runs `read`, which asks nothing but this aspect of this element. That may spare the layout of the document. */
  reading<Result>(element: PageElement, aspect: Aspect, read: () => Result): Result {
    if ((aspect !== 'width' && aspect !== 'size') || this.probesLeft <= 0) return read();
    this.probesLeft--;
    this.host.updateStyles?.();
    this.tree.update();
    this.geometry.pass++;
    const [box, { viewport }] = [this.tree.boxOf(element), this.tree];
    const { width, height } = this.host.viewport();
    const suffices =
      !box || (viewport && probe(box, viewport, { width, height, baseHeight: height }, aspect === 'width'));
    if (!suffices || this.host.hasContainers?.()) return read();
    this.probed = element;
    try {
      return read();
    } finally {
      this.probed = undefined;
    }
  }

  private update(): Box | undefined {
    this.probesLeft = 0;
    const sizeOf = (container: PageElement) => {
      const box = this.settled(container);
      return box && contentBox(box);
    };
    for (let round = 0; round < MAX_CONTAINER_ROUNDS; round++) {
      this.host.updateStyles?.();
      const hasChanged = this.tree.update();
      const { viewport } = this.tree;
      const { width, height } = this.host.viewport();
      if (!viewport || (!hasChanged && viewport.space?.width === width && viewport.height === height)) break;
      layOut(viewport, { width, height, baseHeight: height });
      this.geometry.pass++;
      if (!this.host.resizeContainers?.(sizeOf)) break;
    }
    return this.tree.viewport;
  }

  private settled(element: PageElement): Box | undefined {
    const box = this.tree.boxOf(element);
    if (box) this.geometry.settle(box);
    return box;
  }

  private boxOf(node: Scroller): Box | undefined {
    if (this.probed && node === this.probed) return this.settled(this.probed);
    const viewport = this.update();
    return isElement(node) ? this.settled(node) : viewport;
  }

  isRendered(element: PageElement): boolean {
    return this.boxOf(element) !== undefined;
  }

  /** What layout lacks to measure this. While there is something, the answers about it may be wrong. */
  lackIn(node: Scroller, aspect: Aspect): Lack | undefined {
    const box = this.boxOf(node);
    if (box) return doubtOf(box, aspect, this.tree.hasLacks);
    if (this.tree.depthLack) return this.tree.depthLack;
    const foreign = isElement(node)
      ? closest(node, ({ name }) => name === 'foreignObject' || name === 'textPath')
      : undefined;
    const svg = isElement(node) ? outerSvgOf(foreign ?? node) : undefined;
    const svgBox = svg && this.settled(svg);
    if (svgBox && foreign && (foreign !== node || foreign.name === 'textPath'))
      return { feature: `SVG's ${foreign.name}`, affects: 'size' };
    return svgBox && doubtOf(svgBox, aspect, this.tree.hasLacks);
  }

  /** The drawing that an SVG element is part of, and the matrix from the corner of that to the viewport. */
  drawingOf(element: PageElement): { drawing: Drawing; toViewport: Matrix } | undefined {
    const svg = outerSvgOf(element);
    const box = svg && this.boxOf(svg);
    if (!box) return undefined;
    return {
      drawing: new Drawing(svg, contentBox(box), (each) => this.host.styles.styleOf(each)),
      toViewport: this.geometry.toViewport(box),
    };
  }

  clientRects(element: PageElement): Rect[] {
    const box = this.boxOf(element);
    if (box) return this.geometry.clientRects(box);
    const { drawing, toViewport = IDENTITY } = this.drawingOf(element) ?? {};
    if (!drawing?.shows(element)) return [];
    return [mapRect(multiply(toViewport, drawing.toRoot(element)), drawing.boundingBox(element) ?? EMPTY_RECT)];
  }

  boundingRect(element: PageElement): Rect {
    return boundsOf(this.clientRects(element));
  }

  /** The client rects of the characters from `start` to `end`. */
  textRects(text: Text, start = 0, end = text.data.length): Rect[] {
    this.update();
    const box = this.tree.textBoxOf(text);
    if (!box) return [];
    this.geometry.settle(box);
    const font = fontOf(box.style);
    const isCollapsed = box.style.whiteSpaceCollapse === 'collapse';
    const rects = fragmentsOf(box).flatMap((rect, at) => {
      const fragment = box.fragments[at] as TextBox['fragments'][number];
      const [from, to] = [Math.max(start, fragment.start), Math.min(end, fragment.end)];
      if (from > to || (from === to && start < end)) return [];
      const offsetAt = (index: number) => {
        const before = box.text.slice(fragment.start, index);
        const shown = isCollapsed ? before.replace(/[ \t\n\r\f]+/g, ' ') : before;
        return index === fragment.end ? rect.width : Math.min(rect.width, font.measure(shown));
      };
      return [{ ...rect, x: rect.x + offsetAt(from), width: offsetAt(to) - offsetAt(from) }];
    });
    return this.geometry.clientRects(box, rects);
  }

  offsetParent(element: PageElement): PageElement | undefined {
    const box = this.boxOf(element);
    return box && this.offsetParentOf(box)?.element;
  }

  private offsetParentOf(box: Box): Box | undefined {
    if (box.is('body') || box.topLayer) return undefined;
    const { position } = box.style;
    for (let parent = box.parent; parent; parent = parent.parent) {
      if (!parent.element) continue;
      if (holdsFixed(parent)) return parent;
      if (position === 'fixed') continue;
      if (parent.style.position !== 'static' || parent.is('body')) return parent;
      if (position === 'static' && OFFSET_PARENTS.has(parent.element.name)) return parent;
    }
    return undefined;
  }

  /** `offsetLeft`, `offsetTop`, `offsetWidth` and `offsetHeight`. */
  offsetRect(element: PageElement): Rect {
    const box = this.boxOf(element);
    if (!box || box.is('br')) return EMPTY_RECT;
    const { width, height } = box.isInline
      ? boundsOf(fragmentsOf(box), ({ width, height }) => width + height > 0)
      : box;
    const parent = this.offsetParentOf(box);
    if (isInColumns(box)) return rounded(this.offsetInColumns(box, parent));
    let { x, y } = box.is('body') ? ORIGIN : this.cornerInDocument(box);
    if (parent && (!parent.is('body') || parent.style.position !== 'static')) {
      const corner = this.cornerInDocument(parent);
      const border = parent.isInline || parent.is('body') ? { left: 0, top: 0 } : parent.border;
      x -= corner.x + border.left;
      y -= corner.y + border.top;
    }
    return rounded({ x, y, width, height });
  }

  /** Columns move and split boxes, so their offsets are taken from where they are shown. */
  private offsetInColumns(box: Box, parent: Box | undefined): Rect {
    const rects = this.geometry.clientRects(box);
    const isDocument = !parent || (parent.is('body') && parent.style.position === 'static');
    const scroll = this.geometry.scrollOf(isDocument ? (this.tree.viewport as Box) : parent);
    const [corner = EMPTY_RECT] = isDocument ? [] : this.geometry.clientRects(parent);
    const { left, top } = isDocument ? NO_EDGES : parent.border;
    const { x, y } = rects[0] ?? EMPTY_RECT;
    return { ...boundsOf(rects), x: x - corner.x - left + scroll.x, y: y - corner.y - top + scroll.y };
  }

  private cornerInDocument(box: Box): Point {
    if (!box.isInline) return this.geometry.cornerOf(box);
    const { x, y } = this.geometry.cornerOf(originOf(box) as Box);
    return shifted(fragmentsOf(box)[0] ?? EMPTY_RECT, x, y);
  }

  /** The element whose client and scroll members are the viewport's. */
  get scrollingElement(): PageElement | undefined {
    return this.document.mode === 'quirks' ? this.tree.body : this.tree.rootElement;
  }

  private scrollBoxOf(node: Scroller): Box | undefined {
    const box = this.boxOf(node === this.scrollingElement ? this.document : node);
    return box?.isInline ? undefined : box;
  }

  /** `clientLeft`, `clientTop`, `clientWidth` and `clientHeight`. */
  clientRect(node: Scroller): Rect {
    const box = this.scrollBoxOf(node);
    if (!box) return EMPTY_RECT;
    return rounded(
      box.mode.name === 'table' ? { ...borderBox(box), x: box.border.left, y: box.border.top } : paddingBox(box),
    );
  }

  /** What a ResizeObserver sees: the content box from the corner of the padding box, and the size of the border box. */
  observedSizes(element: PageElement): { content: Rect; border: Size } {
    const box = this.boxOf(element);
    if (!box || box.isInline) return { content: EMPTY_RECT, border: EMPTY_RECT };
    return { content: shifted(contentBox(box), -box.border.left, -box.border.top), border: borderBox(box) };
  }

  scrollSize(node: Scroller): Size {
    const box = this.scrollBoxOf(node);
    return box ? rounded(this.geometry.scrollArea(box)) : EMPTY_RECT;
  }

  get hasScrolled(): boolean {
    return this.geometry.hasScrolled;
  }

  scrollPosition(node: Scroller): Point {
    const box = this.scrollBoxOf(node);
    return box ? this.geometry.scrollOf(box) : ORIGIN;
  }

  scrollTo(node: Scroller, position: Point): void {
    const box = this.scrollBoxOf(node);
    if (box?.scrolls) this.scrollBox(box, position);
  }

  private scrollBox(box: Box, position: Point): Point {
    const from = this.geometry.scrollOf(box);
    const to = this.geometry.scrollTo(box, position);
    if (to.x === from.x && to.y === from.y) return to;
    const { scrollSnapType } = (box.parent ? box : (box.children[0] as Box)).style;
    const lack: Lack | undefined =
      scrollSnapType === 'none' ? undefined : { feature: `scroll-snap-type: ${scrollSnapType}`, affects: 'content' };
    this.host.onScroll?.(box.element ?? this.document, lack);
    return to;
  }

  /** With `within`, scrolls to that part of a frame's viewport. Returns where the target then is. */
  scrollIntoView(element: PageElement, alignments: ScrollAlignments, within?: Rect): Rect | undefined {
    const box = this.boxOf(outerSvgOf(element) ?? element);
    if (!box) return undefined;
    const {
      scrollMarginTop: top,
      scrollMarginRight: right,
      scrollMarginBottom: bottom,
      scrollMarginLeft: left,
    } = box.style;
    const target = within
      ? mapRect(this.geometry.toViewport(box), shifted(within, box.insetLeft, box.insetTop))
      : outset(this.boundingRect(element), { top, right, bottom, left });
    return scrollIntoView(this.geometry, box, target, alignments, (scroller, to) => this.scrollBox(scroller, to));
  }

  /** From the front to the back. Behind a modal dialog there is nothing but the root. */
  elementsAt(point: Point): PageElement[] {
    const viewport = this.update();
    const root = this.tree.rootElement;
    if (!viewport || !root || !touches(borderBox(viewport), point)) return [];
    const modal = this.document.state?.topLayer.findLast((overlay) => isModal(overlay) && isConnected(overlay));
    const elements = hitTest(viewport, this.geometry, point).flatMap((hit) => {
      let box = hit instanceof Box ? hit : hit.parent;
      while (box && !box.element) box = box.parent;
      const element = (hit instanceof TextBox && hit.node && flatParent(hit.node)) || box?.element;
      return element && !isInert(element)
        ? [...this.shapesAt(element, point), ...(takesPointer(hit) ? [element] : [])]
        : [];
    });
    return [...new Set([...elements.filter((element) => element !== root), modal ?? root, root])];
  }

  private shapesAt(element: PageElement, point: Point): PageElement[] {
    const { drawing, toViewport = IDENTITY } = (element.name === 'svg' && this.drawingOf(element)) || {};
    const inverse = drawing && invert(toViewport);
    return inverse ? drawing.hits(element, mapPoint(inverse, point)) : [];
  }

  /** For an IntersectionObserver: the root's area with its margin, and the part of the target that shows in it. */
  intersect(
    target: PageElement,
    root: Scroller,
    marginOf: (area: Size) => Edges,
  ): { rootBounds?: Rect; visible?: Rect } {
    const [box, rootBox] = [this.boxOf(outerSvgOf(target) ?? target), this.boxOf(root)];
    if (!box || !rootBox) return {};
    const { geometry } = this;
    const area = clipOf(rootBox) ?? borderBox(rootBox);
    const rootBounds = mapRect(geometry.toViewport(rootBox), outset(area, marginOf(area)));
    let visible: Rect | undefined = this.boundingRect(target);
    for (let at = containerOf(box); at !== rootBox; at = containerOf(at)) {
      if (!at) return {};
      if (at.skipsContent) visible = undefined;
      for (const clip of [clipOf(at), cutoutOf(at)])
        if (clip && visible) visible = intersection(visible, mapRect(geometry.toViewport(at), clip));
    }
    return { rootBounds, visible: visible && intersection(visible, rootBounds) };
  }

  /** What `getComputedStyle` gives for a property. Undefined where that is the computed value. */
  usedValue(element: PageElement, property: string): string | undefined {
    const box = this.boxOf(element);
    return box && usedValueOf(box, property, this.geometry);
  }
}

const isInColumns = ({ parent }: Box): boolean =>
  parent !== undefined && (parent.columns !== undefined || isInColumns(parent));

const rounded = ({ x, y, width, height }: Rect): Rect => ({
  x: Math.round(x) + 0,
  y: Math.round(y) + 0,
  width: Math.round(width),
  height: Math.round(height),
});
