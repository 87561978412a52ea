// What the bindings ask about sizes and positions. A rectangle crosses as JSON. After each of these services,
// `takeLack` tells whether the answer can be trusted.
import { boundsOf, EMPTY_RECT } from '@lp/layout/geometry/rects';
import { aspectOfUsedValue } from '@lp/layout/geometry/used-values';
import type { Aspect, Layout, Rect, ScrollAlignment, Scroller } from '@lp/layout/layout';
import { naturalSizeOfImage } from '@lp/layout/modes/replaced';
import { type ComputedStyle, resolveLength } from '@lp/web/css/style';
import { isTarget } from '@lp/web/read/selectors/states';
import { findElement, flatParent, isConnected, isElement, isText, rootOf } from '@lp/web/read/walk';
import type { AnyNode, PageElement } from '@lp/web/tree/nodes';
import { comparePoints, type LiveRange, lengthOf } from '@lp/web/tree/range';
import { commonAncestorOf } from '@lp/web/tree/range-contents';
import { sourceOf } from './images.js';
import { layoutOf, noteLack, takeLack } from './layout.js';
import type { World } from './world.js';

/** Undefined where the node has no layout, and every measure of it is zero. */
const shownLayoutOf = (node: AnyNode) => (isConnected(node) ? layoutOf(node) : undefined);
export const measured = (node: Scroller, ...aspects: Aspect[]) => shownLayoutOf(node)?.measured(node, ...aspects);

const scrollerAt = (world: World, number: number): Scroller => world.parent(number);

type Member = [aspect: Aspect, read: (layout: Layout, element: PageElement) => number];

const MEMBERS = {
  offsetLeft: ['position', (layout, element) => layout.offsetRect(element).x],
  offsetTop: ['position', (layout, element) => layout.offsetRect(element).y],
  offsetWidth: ['width', (layout, element) => layout.offsetRect(element).width],
  offsetHeight: ['size', (layout, element) => layout.offsetRect(element).height],
  clientLeft: ['width', (layout, element) => layout.clientRect(element).x],
  clientTop: ['width', (layout, element) => layout.clientRect(element).y],
  clientWidth: ['width', (layout, element) => layout.clientRect(element).width],
  clientHeight: ['size', (layout, element) => layout.clientRect(element).height],
  scrollWidth: ['content', (layout, element) => layout.scrollSize(element).width],
  scrollHeight: ['content', (layout, element) => layout.scrollSize(element).height],
} satisfies Record<string, Member>;

export type Measure = keyof typeof MEMBERS;

/** The element whose client size is the viewport's, which takes no layout. */
function standsForViewport(element: PageElement): boolean {
  const root = element.owner?.mode === 'quirks' ? element.name === 'body' && element.parent : element;
  return !!root && root.parent === element.owner;
}

/** CSSOM View: the elements that the range holds whole, but for those inside another, and its part of each text. */
function rangeRects({ start, end }: LiveRange): Rect[] {
  const rects: Rect[] = [];
  const visit = (node: AnyNode, isInWhole: boolean): void => {
    const [first, last] = [
      { node, offset: 0 },
      { node, offset: lengthOf(node) },
    ];
    if (comparePoints(last, start) < 0 || comparePoints(first, end) > 0) return;
    if (isText(node)) {
      const parent = flatParent(node);
      const [from, to] = [node === start.node ? start.offset : 0, node === end.node ? end.offset : last.offset];
      for (const rect of (parent && measured(parent, 'position', 'content')?.textRects(node, from, to)) ?? [])
        rects.push(rect);
    } else if ('children' in node) {
      const isWhole = isElement(node) && comparePoints(start, first) < 0 && comparePoints(last, end) < 0;
      if (isWhole && !isInWhole) rects.push(...(measured(node, 'position')?.clientRects(node) ?? []));
      for (const child of node.children) visit(child, isWhole);
    }
  };
  visit(commonAncestorOf(start.node, end.node), false);
  return rects;
}

/** What stands for the element in the tree of `viewer`: itself, or the host that hides it. */
function retargeted(element: PageElement, viewer: AnyNode): PageElement {
  const tree = rootOf(element);
  for (let seen: AnyNode | undefined = viewer; seen; seen = rootOf(seen).host)
    if (rootOf(seen) === tree) return element;
  return tree.host && tree.shadowInit ? retargeted(tree.host, viewer) : element;
}

/** Four lengths, each a number of pixels or a percentage. */
function marginsIn(text: string, { width, height }: { width: number; height: number }) {
  const [top = 0, right = 0, bottom = 0, left = 0] = text.split(' ').map((side, at) => {
    const amount = Number.parseFloat(side);
    return side.endsWith('%') ? resolveLength({ px: 0, percent: amount }, at % 2 ? width : height) : amount;
  });
  return { top, right, bottom, left };
}

/** Whether some of each frame around the node's document is in view. */
function isInShownFrame(node: AnyNode): boolean {
  const frame = node.owner?.host;
  if (!frame?.owner) return true;
  const seen = measured(frame, 'position')?.intersect(frame, frame.owner, (area) => marginsIn('', area));
  return seen?.visible !== undefined && isInShownFrame(frame);
}

/** What `getComputedStyle` takes from layout. Undefined where the computed value stands, which then costs no layout. */
export function usedValueOf(element: PageElement, style: ComputedStyle, property: string): string | undefined {
  const aspect = aspectOfUsedValue(style, property);
  return aspect && shownLayoutOf(element)?.read(element, aspect, (layout) => layout.usedValue(element, property));
}

export const geometry = {
  takeLack: (_world: World) => takeLack(),
  /** Rises whenever a box of the document may have moved. */
  geometryVersion: (world: World, document: number) => layoutOf(world.root(document))?.changes ?? 0,
  viewportSize: (world: World, document: number, side: 'width' | 'height') =>
    layoutOf(world.root(document))?.viewport[side === 'width' ? side : 'height'] ?? 0,

  measure(world: World, number: number, member: Measure): number {
    const element = world.element(number);
    if (standsForViewport(element) && (member === 'clientWidth' || member === 'clientHeight'))
      return layoutOf(element)?.viewport[member === 'clientWidth' ? 'width' : 'height'] ?? 0;
    const [aspect, read] = MEMBERS[member];
    return shownLayoutOf(element)?.read(element, aspect, (layout) => read(layout, element)) ?? 0;
  },
  offsetParent(world: World, number: number): number {
    const element = world.element(number);
    const layout = measured(element);
    let parent = layout?.offsetParent(element);
    while (parent && retargeted(parent, element) !== parent) parent = layout?.offsetParent(parent);
    return world.numberOf(parent);
  },
  clientRects(world: World, number: number): string {
    const element = world.element(number);
    return JSON.stringify(measured(element, 'position')?.clientRects(element) ?? []);
  },
  /** With the lack that only its position rests on, which counts if the page goes on to read that. */
  boundingRect(world: World, number: number): string {
    const element = world.element(number);
    const rect = measured(element, 'position')?.boundingRect(element) ?? EMPTY_RECT;
    const ofPosition = takeLack();
    if (ofPosition) measured(element, 'size', 'transform');
    return JSON.stringify([rect, ofPosition]);
  },
  rangeRects(world: World, id: number, bounds: boolean): string {
    const rects = rangeRects(world.ranges.get(id) as LiveRange);
    return JSON.stringify(bounds ? [boundsOf(rects)] : rects);
  },
  elementsAt(world: World, number: number, x: number, y: number): string {
    const [root, document] = [world.root(number), world.document(number)];
    const layout = measured(document);
    const elements = layout?.elementsAt({ x: Number(x), y: Number(y) }) ?? [];
    if (elements[0]) measured(elements[0], 'position');
    return world.list([...new Set(elements.map((element) => retargeted(element, root)))]);
  },

  scrollPosition(world: World, number: number, axis: 'x' | 'y'): number {
    const node = scrollerAt(world, number);
    return shownLayoutOf(node)?.scrollPosition(node)[axis === 'x' ? axis : 'y'] ?? 0;
  },
  scrollTo(world: World, number: number, x: number | undefined, y: number | undefined): void {
    const node = scrollerAt(world, number);
    const finite = (value: number | undefined) => (value === undefined || Number.isFinite(value) ? value : 0);
    shownLayoutOf(node)?.scrollTo(node, { x: finite(x), y: finite(y) });
  },
  scrollIntoView(world: World, number: number, block: ScrollAlignment, inline: ScrollAlignment): void {
    const element = world.element(number);
    const owner = shownLayoutOf(element);
    if (owner?.isStarted) owner.scrollIntoView(element, { block, inline });
    else owner?.scrollLater(element, { block, inline });
  },
  /** With `orTop`, an empty fragment or `#top` scrolls to the start. */
  scrollToFragment(world: World, number: number, orTop: boolean): void {
    const document = world.root(number);
    const fragment = /#(.*)/.exec(document.url ?? '')?.[1];
    const target = fragment ? findElement(document, isTarget) : undefined;
    if (target) layoutOf(document)?.scrollLater(target, { block: 'start', inline: 'nearest' });
    else if (orTop && /^(?:top)?$/i.test(fragment ?? '')) layoutOf(document)?.scrollTo(document, { x: 0, y: 0 });
  },
  forgetScrolled: (world: World, document: number) => layoutOf(world.root(document))?.scrolled.clear(),
  mayHaveScrolled: (world: World, document: number) => layoutOf(world.root(document))?.mayHaveScrolled ?? false,
  /** What has scrolled since the last call, with the scrolls that were put off. */
  takeScrolled(world: World, document: number): string {
    const owner = layoutOf(world.root(document));
    owner?.scrollPosition(world.root(document));
    const scrolled = world.list([...(owner?.scrolled ?? [])]);
    owner?.scrolled.clear();
    return scrolled;
  },

  /** For a ResizeObserver: the content box, the size of the border box, and the element's depth. */
  observedSizes(world: World, number: number): string {
    const element = world.element(number);
    let depth = 1;
    for (let at = flatParent(element); at; at = flatParent(at)) depth++;
    const sizes = measured(element, 'size')?.observedSizes(element) ?? { content: EMPTY_RECT, border: EMPTY_RECT };
    return JSON.stringify({ ...sizes, depth });
  },
  /** For an IntersectionObserver. A `root` of 0 is the viewport. */
  intersection(world: World, number: number, root: number, margins: string): string {
    const target = world.element(number);
    const layout = measured(target, 'position');
    const scroller = root ? scrollerAt(world, root) : world.document(number);
    const { rootBounds, visible } = layout?.intersect(target, scroller, (area) => marginsIn(`${margins}`, area)) ?? {};
    const bounds = rootBounds && layout?.boundingRect(target);
    return JSON.stringify({ bounds, rootBounds, visible: root || isInShownFrame(target) ? visible : undefined });
  },

  imageUrl(world: World, number: number): string {
    const image = world.element(number);
    const viewport = layoutOf(image)?.pageViewport;
    return (viewport && sourceOf(image, viewport)?.url) ?? '';
  },
  /** Fetches the image if it has not come. */
  naturalSize(world: World, number: number, side: 'width' | 'height'): number {
    const image = world.element(number);
    const owner = layoutOf(image);
    owner?.load([image]);
    const size = owner?.imageSize(image) ?? 'broken';
    if (size === 'pending') noteLack({ feature: 'the size of an image', affects: 'size' });
    return typeof size === 'string' ? 0 : Math.round(naturalSizeOfImage(size)[side === 'width' ? side : 'height']);
  },
};
