/** An SVG image may have a ratio and no size, or neither. */
export interface NaturalSize {
  readonly width?: number;
  readonly height?: number;
  readonly ratio?: number;
}

const PIXELS_PER_UNIT: Record<string, number> = {
  '': 1,
  px: 1,
  pt: 4 / 3,
  pc: 16,
  in: 96,
  cm: 96 / 2.54,
  mm: 96 / 25.4,
  em: 16,
};

function absoluteLength(text = ''): number | undefined {
  const [, amount, unit = ''] = /^\s*([\d.]+(?:e[+-]?\d+)?)(px|pt|pc|in|cm|mm|em)?\s*$/.exec(text) ?? [];
  return Number(amount) >= 0 ? Number(amount) * (PIXELS_PER_UNIT[unit] as number) : undefined;
}

/** The numbers of an attribute such as `viewBox` or `points`. */
export const numbersIn = (text = ''): number[] =>
  (text.match(/[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/gi) ?? []).map(Number);

/** From the attributes of an `svg` element, in a page or at the root of a file. */
export function svgSize(attributes: Record<string, string | undefined>): NaturalSize {
  const [width, height] = [absoluteLength(attributes.width), absoluteLength(attributes.height)];
  const [, , across = 0, down = 0] = numbersIn(attributes.viewBox);
  const viewRatio = across > 0 && down > 0 ? across / down : undefined;
  return { width, height, ratio: width && height ? width / height : viewRatio };
}
