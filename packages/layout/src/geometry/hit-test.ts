// What lies under a point, from the front to the back (CSS 2, appendix E).
import { resolveLength } from '@lp/web/css/style';
import { inTallColumn } from '../modes/columns.js';
import { Box, type Child, type Rect, TextBox } from '../tree/box.js';
import { borderBox, clipOf, holdsFixed, positionedBy } from './containers.js';
import { fragmentsOf, type Geometry } from './geometry.js';
import { inset, invert, mapPoint, ORIGIN, type Point, rectFrom, shifted, touches } from './rects.js';

/** The order of painting within a stacking context. */
enum Phase {
  Behind,
  Blocks,
  Floats,
  Inlines,
  Positioned,
  TopLayer,
}

interface Step {
  readonly phase: Phase;
  readonly z: number;
  readonly child: Child;
}

const isItem = ({ parent }: Box): boolean => parent?.mode.name === 'flex' || parent?.mode.name === 'grid';

const zIndexOf = (box: Box): number | undefined =>
  box.style.zIndex !== 'auto' && (box.style.position !== 'static' || isItem(box)) ? box.style.zIndex : undefined;

function isStackingContext(box: Box): boolean {
  const { position, opacity, isolation, mixBlendMode, clipPath, willChange } = box.style;
  if (zIndexOf(box) !== undefined || position === 'fixed' || position === 'sticky' || box.topLayer) return true;
  if (opacity < 1 || isolation === 'isolate' || mixBlendMode !== 'normal' || clipPath !== 'none') return true;
  return willChange.includes('opacity') || holdsFixed(box) || box.is('html');
}

const isLayer = (child: Child): boolean =>
  child instanceof Box && (child.style.position !== 'static' || isStackingContext(child));

function phaseOf(child: Child): Phase {
  if (!(child instanceof Box)) return Phase.Inlines;
  if (child.topLayer) return Phase.TopLayer;
  if (isLayer(child)) return (zIndexOf(child) ?? 0) < 0 ? Phase.Behind : Phase.Positioned;
  if (child.level === 'float') return Phase.Floats;
  return child.level === 'inline' || isItem(child) || child.isReplaced ? Phase.Inlines : Phase.Blocks;
}

/** Its content is painted with it, as one thing. */
const isAtomic = (box: Box): boolean => isLayer(box) || (phaseOf(box) !== Phase.Blocks && !box.isInline);

/** The place of the child in each group that it is painted within, from the outermost. */
function stepsOf(child: Child): Step[] {
  const phase = phaseOf(child);
  const holds = isLayer(child) ? isStackingContext : isAtomic;
  let group = phase === Phase.TopLayer ? undefined : child.parent;
  while (group && !holds(group)) group = group.parent;
  const z = child instanceof Box ? child.topLayer || (zIndexOf(child) ?? 0) : 0;
  return [...(group?.parent ? stepsOf(group) : []), { phase, z, child }];
}

const pathOf = (child: Child): number[] =>
  child.parent
    ? [
        ...pathOf(child.parent),
        child instanceof Box && isItem(child) ? child.style.order : 0,
        child.parent.children.indexOf(child),
      ]
    : [];

function compareLists<Entry>(a: Entry[], b: Entry[], compare: (one: Entry, other: Entry) => number): number {
  for (let at = 0; at < Math.min(a.length, b.length); at++) {
    const order = compare(a[at] as Entry, b[at] as Entry);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

const compareSteps = (a: Step, b: Step): number =>
  a.child === b.child
    ? 0
    : a.phase - b.phase || a.z - b.z || compareLists(pathOf(a.child), pathOf(b.child), (x, y) => x - y);

/** What `clip` or `clip-path: inset()` leaves of the box and all inside it. */
export function cutoutOf(box: Box): Rect | undefined {
  const { clip, clipPath } = box.style;
  if (clip !== 'auto' && box.level === 'out-of-flow') {
    const [top = 0, right = box.width, bottom = box.height, left = 0] = clip.map((edge) =>
      edge === 'auto' ? undefined : edge,
    );
    return rectFrom({ top, left, right: Math.max(left, right), bottom: Math.max(top, bottom) });
  }
  const sides =
    clipPath === 'none' ? undefined : /^inset\(((?:-?[\d.]+(?:px|%)? ?){1,4})(?:round.*)?\)$/.exec(clipPath)?.[1];
  if (!sides) return undefined;
  const lengths = sides
    .trim()
    .split(' ')
    .map((side) => (side.endsWith('%') ? { px: 0, percent: Number.parseFloat(side) } : Number.parseFloat(side)));
  const [top = 0, right = top, bottom = top, left = right] = lengths;
  const [across, down] = [
    (side: typeof top) => resolveLength(side, box.width),
    (side: typeof top) => resolveLength(side, box.height),
  ];
  return inset(borderBox(box), { top: down(top), right: across(right), bottom: down(bottom), left: across(left) });
}

/** Rows and sections are hit only through their cells. */
export const takesPointer = (child: Child): boolean =>
  child.style.visibility === 'visible' &&
  child.style.pointerEvents !== 'none' &&
  !(child instanceof Box && child.mode.name === 'table-part');

class HitTest {
  readonly hits: Child[] = [];

  constructor(private readonly geometry: Geometry) {}

  /** `point` is from the box's own corner. */
  visit(box: Box, point: Point): void {
    const cutout = cutoutOf(box);
    if (cutout && !touches(cutout, point)) return;
    if (box.parent && !touches(this.geometry.extentOf(box), point)) return;
    // The shapes in a drawing may take the pointer where the drawing itself does not.
    if (box.parent && (takesPointer(box) || box.is('svg')) && touches(borderBox(box), point)) this.hits.push(box);
    const clip = clipOf(box);
    if (box.skipsContent || box.is('textarea') || (clip && !touches(clip, point))) return;
    const inContent = box.columns ? inTallColumn(box.columns, box.insetLeft, point) : point;
    if (inContent) this.visitChildren(box, box, inContent);
  }

  private visitChildren(parent: Box, container: Box, point: Point): void {
    const scroll = container.scrolls ? this.geometry.scrollOf(container) : ORIGIN;
    const inContent = { x: point.x + scroll.x, y: point.y + scroll.y };
    if (
      takesPointer(parent) &&
      parent.lines?.some((line) => touches(shifted(line, 0, parent.contentShift), inContent))
    ) {
      // A line is hit as its block, but among the inline content.
      const line = new TextBox(undefined, '', parent.style);
      line.parent = parent;
      this.hits.push(line);
    }
    for (const child of parent.children) {
      if (child instanceof Box && !child.isInline) {
        if (child.level !== 'out-of-flow') this.enter(child, container, point);
        continue;
      }
      if (child.fragments?.length && takesPointer(child) && fragmentsOf(child).some((rect) => touches(rect, inContent)))
        this.hits.push(child);
      if (child instanceof Box) this.visitChildren(child, container, point);
    }
    for (const child of positionedBy(parent)) this.enter(child, container, point);
  }

  private enter(child: Box, container: Box, point: Point): void {
    const matrix = invert(this.geometry.toContainer(child, container));
    if (matrix) this.visit(child, mapPoint(matrix, point));
  }
}

export function hitTest(viewport: Box, geometry: Geometry, point: Point): Child[] {
  const test = new HitTest(geometry);
  test.visit(viewport, point);
  const ranked = test.hits.map((child) => ({ child, steps: stepsOf(child) }));
  return ranked.sort((a, b) => compareLists(b.steps, a.steps, compareSteps)).map(({ child }) => child);
}
