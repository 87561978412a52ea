// The computed values that depend on other properties.
import type { ComputedStyle, Overflow, TypedValues } from './style.js';

type Adjustments = {
  [Name in keyof TypedValues]?: (
    value: TypedValues[Name],
    style: ComputedStyle,
    parent: ComputedStyle | undefined,
  ) => TypedValues[Name];
};

export const isOutOfFlow = ({ position }: ComputedStyle): boolean => position === 'absolute' || position === 'fixed';

export function asBlock(display: string): string {
  if (display === 'inline' || display === 'inline-block' || display === 'ruby-text' || display.startsWith('table-'))
    return 'block';
  return display === 'math' || display === 'ruby' ? `block ${display}` : display.replace(/inline[- ]/, '');
}

const isDrawn = (lineStyle: string) => lineStyle !== 'none' && lineStyle !== 'hidden';

/** A box cannot scroll on one axis alone. */
function beside(own: Overflow, other: Overflow): Overflow {
  if (other === 'visible' || other === 'clip') return own;
  return own === 'visible' ? 'auto' : own === 'clip' ? 'hidden' : own;
}

export function adjustOverflow(x: Overflow, y: Overflow): [Overflow, Overflow] {
  return [beside(x, y), beside(y, x)];
}

function relativeWeight(weight: number, inherited: number): number {
  if (Number.isFinite(weight)) return weight;
  if (weight > 0) return inherited < 350 ? 400 : inherited < 550 ? 700 : Math.max(inherited, 900);
  return inherited < 550 ? Math.min(inherited, 100) : inherited < 750 ? 400 : 700;
}

function alignment(value: string, parent: ComputedStyle | undefined): string {
  const inherited = parent?.textAlign ?? 'start';
  // A header cell is centred unless its row says otherwise.
  if (value === '-internal-center') return inherited === 'start' ? 'center' : inherited;
  if (value !== 'match-parent') return value;
  if (inherited !== 'start' && inherited !== 'end') return inherited;
  return (inherited === 'start') === (parent?.direction !== 'rtl') ? 'left' : 'right';
}

export const ADJUSTMENTS: Adjustments = {
  float: (value, style) => (isOutOfFlow(style) ? 'none' : value),
  borderTopWidth: (width, style) => (isDrawn(style.borderTopStyle) ? width : 0),
  borderRightWidth: (width, style) => (isDrawn(style.borderRightStyle) ? width : 0),
  borderBottomWidth: (width, style) => (isDrawn(style.borderBottomStyle) ? width : 0),
  borderLeftWidth: (width, style) => (isDrawn(style.borderLeftStyle) ? width : 0),
  fontWeight: (weight, _style, parent) => relativeWeight(weight, parent?.fontWeight ?? 400),
  // A table stops the alignment of `center` and of the `align` attribute.
  textAlign: (value, style, parent) =>
    value.startsWith('-webkit-') && style.display.endsWith('table') ? 'start' : alignment(value, parent),
};
