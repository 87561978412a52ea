// What layout makes of a style. Many boxes share one style, so this is worked out once and kept on it.
import type { ComputedStyle, Offset } from '@lp/web/css/style';
import { isPercentage, pixelsOr0 } from '../modes/units.js';
import { Font } from '../text/fonts.js';
import { type Edges, type Lack, NO_EDGES } from './box.js';
import { lackInStyle } from './support.js';

const edges = (top: number, right: number, bottom: number, left: number): Edges =>
  top || right || bottom || left ? { top, right, bottom, left } : NO_EDGES;

export const marginsAt = (style: ComputedStyle, base: number): Edges =>
  edges(
    pixelsOr0(style.marginTop, base),
    pixelsOr0(style.marginRight, base),
    pixelsOr0(style.marginBottom, base),
    pixelsOr0(style.marginLeft, base),
  );

export function paddingAt(style: ComputedStyle, base: number): Edges {
  const side = (length: Offset) => Math.max(0, pixelsOr0(length, base));
  return edges(side(style.paddingTop), side(style.paddingRight), side(style.paddingBottom), side(style.paddingLeft));
}

export const hasLayoutContainment = ({ contain, contentVisibility }: ComputedStyle): boolean =>
  contentVisibility !== 'visible' || (contain !== 'none' && /layout|paint|content|strict/.test(contain));

export const isTransformed = ({ transform, translate, rotate, scale }: ComputedStyle): boolean =>
  transform.length + translate.length + rotate.length + scale.length > 0;

export class Traits {
  /** With percentages as 0. */
  readonly margin: Edges;
  readonly border: Edges;
  readonly padding: Edges;
  readonly hasPercentageEdges: boolean;
  readonly hasLeftEdge: boolean;
  readonly hasRightEdge: boolean;
  readonly lack: Lack | undefined;
  private knownFont: Font | undefined = undefined;

  constructor(private readonly style: ComputedStyle) {
    const { marginLeft, marginRight, paddingLeft, paddingRight } = style;
    this.margin = marginsAt(style, 0);
    this.padding = paddingAt(style, 0);
    this.border = edges(style.borderTopWidth, style.borderRightWidth, style.borderBottomWidth, style.borderLeftWidth);
    const [left, right] = [
      isPercentage(marginLeft) || isPercentage(paddingLeft),
      isPercentage(marginRight) || isPercentage(paddingRight),
    ];
    this.hasPercentageEdges =
      left || right || [style.marginTop, style.marginBottom, style.paddingTop, style.paddingBottom].some(isPercentage);
    this.hasLeftEdge = left || this.margin.left !== 0 || this.border.left + this.padding.left > 0;
    this.hasRightEdge = right || this.margin.right !== 0 || this.border.right + this.padding.right > 0;
    this.lack = lackInStyle(style);
  }

  get font(): Font {
    this.knownFont ??= new Font(this.style);
    return this.knownFont;
  }
}

export function traitsOf(style: ComputedStyle): Traits {
  style.traits ??= new Traits(style);
  return style.traits as Traits;
}

export const fontOf = (style: ComputedStyle): Font => traitsOf(style).font;
