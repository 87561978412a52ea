// The geometry of what is inside an `svg` element. Nothing is kept: each answer comes from the attributes.
import type { ComputedStyle } from '@lp/web/css/style';
import { matrixOf } from '@lp/web/css/values/transforms';
import type { PageElement } from '@lp/web/read/snapshot';
import { childElements, closest, isHtml, parentElement } from '@lp/web/read/walk';
import { elementById } from '@lp/web/tree/ids';
import svgPath from 'svgpath';
import {
  IDENTITY,
  invert,
  type Matrix,
  mapPoint,
  mapRect,
  multiply,
  type Point,
  touches,
  translation,
  union,
} from '../geometry/rects.js';
import type { Rect } from '../tree/box.js';
import { numbersIn } from '../tree/svg-size.js';
import { boundsOfPoints, isInside, isNear, type Outline, outlineOf } from './outline.js';
import { type TextRun, textRunsOf } from './text.js';

const GROUPS = new Set(['svg', 'g', 'a', 'switch']);
const ALIGNMENTS: Record<string, number | undefined> = { Min: 0, Max: 1 };
/** A `use` may lead back to itself. */
const DEEPEST_USE = 4;

/** The outermost `svg` element around an SVG element, or the element itself. */
export function outerSvgOf(element: PageElement): PageElement | undefined {
  const parent = parentElement(element);
  if (isHtml(element)) return undefined;
  return parent && !isHtml(parent) && parent.name !== 'foreignObject'
    ? outerSvgOf(parent)
    : element.name === 'svg'
      ? element
      : undefined;
}

function parseTransform(list: string): Matrix {
  const points = svgPath('M0 0L1 0L0 1')
    .transform(list)
    .iterate(() => {}).segments;
  const [[, x = 0, y = 0] = [], [, ax = 1, ay = 0] = [], [, bx = 0, by = 1] = []] = points;
  return [ax - x, ay - y, bx - x, by - y, x, y];
}

/** Fits the element's `viewBox` into a viewport. */
function viewBoxMatrix({ attribs }: PageElement, { x, y, width, height }: Rect): Matrix {
  const [left = 0, top = 0, across = 0, down = 0] = numbersIn(attribs.viewBox);
  if (across <= 0 || down <= 0) return translation(x, y);
  const fit = attribs.preserveAspectRatio ?? '';
  const uniform = (fit.includes('slice') ? Math.max : Math.min)(width / across, height / down);
  const [scaleX, scaleY] = fit.includes('none') ? [width / across, height / down] : [uniform, uniform];
  const share = (axis: string) => ALIGNMENTS[new RegExp(`${axis}(M..)`).exec(fit)?.[1] ?? ''] ?? 0.5;
  return [
    scaleX,
    0,
    0,
    scaleY,
    x + (width - across * scaleX) * share('x') - left * scaleX,
    y + (height - down * scaleY) * share('Y') - top * scaleY,
  ];
}

export class Drawing {
  constructor(
    private readonly root: PageElement,
    /** The content box of the root, from the corner of its border box. */
    private readonly viewport: Rect,
    private readonly styleOf: (element: PageElement) => ComputedStyle,
  ) {}

  private viewportOf(svg: PageElement): Rect {
    if (svg === this.root) return this.viewport;
    const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((name) =>
      this.length(svg, name, name.length > 1 ? '100%' : '0'),
    );
    return { x, y, width, height } as Rect;
  }

  private length(element: PageElement, attribute: string, initial = '0'): number {
    const [, amount = '0', unit] =
      /^\s*([+-]?[\d.]+(?:e[+-]?\d+)?)(%|em)?/.exec(element.attribs[attribute] ?? initial) ?? [];
    if (unit !== '%') return (Number(amount) || 0) * (unit ? this.styleOf(element).fontSize : 1);
    const svg = closest(parentElement(element), ({ name }) => name === 'svg') ?? this.root;
    const { width, height } = this.viewportOf(svg);
    const [, , across = width, down = height] = numbersIn(svg.attribs.viewBox);
    const base = attribute === 'r' ? Math.hypot(across, down) / Math.SQRT2 : /x|width/.test(attribute) ? across : down;
    return ((Number(amount) || 0) * base) / 100;
  }

  /** From the element's user space to its parent's. For the root, to the corner of its border box. */
  private toParent(element: PageElement): Matrix {
    if (element.name === 'svg') return viewBoxMatrix(element, this.viewportOf(element));
    const { transform } = this.styleOf(element);
    if (transform !== '3d' && transform.length > 0)
      return matrixOf(transform, this.viewport.width, this.viewport.height);
    return element.attribs.transform ? parseTransform(element.attribs.transform) : IDENTITY;
  }

  toRoot(element: PageElement): Matrix {
    const own = this.toParent(element);
    return element === this.root ? own : multiply(this.toRoot(parentElement(element) as PageElement), own);
  }

  /** False inside `defs` and the like, and under `display: none`. */
  shows(element: PageElement): boolean {
    const parent = parentElement(element) as PageElement;
    if (element === this.root) return true;
    const isInText = parent.name === 'text' || parent.name === 'tspan';
    return (isInText || GROUPS.has(parent.name)) && this.styleOf(element).display !== 'none' && this.shows(parent);
  }

  outline(element: PageElement): Outline | undefined {
    return outlineOf(element, (attribute) => this.length(element, attribute));
  }

  /** Undefined for an element that is not text or a part of one. */
  textRuns(element: PageElement): TextRun[] | undefined {
    const text = closest(element, ({ name }) => name === 'text');
    const runs = text && textRunsOf(text, this.styleOf, (owner, attribute) => this.length(owner, attribute));
    return runs?.filter(({ owner }) => closest(owner, (each) => each === element));
  }

  /** In its own user space, without its stroke. Undefined if it draws nothing. */
  boundingBox(element: PageElement, uses = 0): Rect | undefined {
    if (element.name === 'use') return uses < DEEPEST_USE ? this.usedBox(element, uses + 1) : undefined;
    const outline = this.outline(element);
    if (outline) return boundsOfPoints(outline.flat());
    const parts: Rect[] =
      this.textRuns(element) ??
      (GROUPS.has(element.name) || element.name === 'symbol' ? childElements(element) : []).flatMap((child) => {
        const box = child.name !== 'symbol' && this.styleOf(child).display !== 'none' && this.boundingBox(child, uses);
        return box && box.width + box.height > 0 ? mapRect(this.toParent(child), box) : [];
      });
    return parts.length > 0 ? parts.reduce(union, parts[0] as Rect) : undefined;
  }

  private usedBox(use: PageElement, uses: number): Rect | undefined {
    const href = use.attribs.href ?? use.attribs['xlink:href'] ?? '';
    const used = href.startsWith('#') ? elementById(use, href.slice(1)) : undefined;
    const box = used && !isHtml(used) ? this.boundingBox(used, uses) : undefined;
    if (!used || !box) return undefined;
    const viewport = this.viewportOf(use);
    const isViewport = used.name === 'symbol' || used.name === 'svg';
    return mapRect(
      isViewport ? viewBoxMatrix(used, viewport) : multiply(translation(viewport.x, viewport.y), this.toParent(used)),
      box,
    );
  }

  /** The shapes under a point of the parent's user space, from the front to the back. */
  hits(element: PageElement, outer: Point): PageElement[] {
    const style = this.styleOf(element);
    const inverse = style.display === 'none' ? undefined : invert(this.toParent(element));
    if (!inverse) return [];
    const point = mapPoint(inverse, outer);
    if (GROUPS.has(element.name))
      return childElements(element)
        .flatMap((child) => this.hits(child, point).reverse())
        .reverse();
    if (style.pointerEvents === 'none' || (style.visibility !== 'visible' && style.pointerEvents !== 'all')) return [];
    const outline = this.outline(element);
    if (outline) return this.isOnShape(element, style, outline, point) ? [element] : [];
    const areas =
      this.textRuns(element) ??
      (element.name === 'use' ? [{ ...this.boundingBox(element), owner: element } as TextRun] : []);
    return areas.filter((area) => touches(area, point)).map(({ owner }) => owner);
  }

  private isOnShape({ name }: PageElement, style: ComputedStyle, outline: Outline, point: Point): boolean {
    const takes = (paint: string) =>
      style.text(paint) !== 'none' ||
      /all|^visible$/i.test(style.pointerEvents) ||
      style.pointerEvents.toLowerCase().endsWith(paint);
    const isBox = name === 'image' || name === 'foreignObject';
    if ((isBox || takes('fill')) && isInside(outline, point)) return true;
    return takes('stroke') && isNear(outline, point, Number.parseFloat(style.text('stroke-width')) / 2);
  }
}
