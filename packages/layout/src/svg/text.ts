// Where the text of an SVG `text` element stands. Each `x`, `y`, `dx` and `dy` counts by its first value.
import type { ComputedStyle } from '@lp/web/css/style';
import type { PageElement } from '@lp/web/read/snapshot';
import { isElement, isText } from '@lp/web/read/walk';
import type { Font } from '../text/fonts.js';
import type { Rect } from '../tree/box.js';
import { fontOf } from '../tree/traits.js';

export interface TextRun extends Rect {
  readonly owner: PageElement;
}

const PARTS = new Set(['tspan', 'a', 'textPath']);
const ANCHORS: Record<string, number | undefined> = { middle: 0.5, end: 1 };
const HANGING_HEIGHT = 0.8;

/** How far `dominant-baseline` moves the text down. */
function baselineShift(value: string, { ascent, descent, xHeight }: Font): number {
  if (value === 'middle') return xHeight / 2;
  if (value === 'central') return (ascent - descent) / 2;
  if (value === 'hanging') return ascent * HANGING_HEIGHT;
  if (value === 'text-before-edge') return ascent;
  return value === 'text-after-edge' || value === 'ideographic' ? -descent : 0;
}

export function textRunsOf(
  text: PageElement,
  styleOf: (element: PageElement) => ComputedStyle,
  lengthOf: (element: PageElement, attribute: string) => number,
): TextRun[] {
  /** Each begins at a position of its own, and is anchored by itself. */
  const chunks: { anchor: number; runs: TextRun[] }[] = [];
  let [x, y, spaceWidth] = [0, 0, 0];
  const visit = (element: PageElement) => {
    const style = styleOf(element);
    if (style.display === 'none') return;
    const font = fontOf(style);
    const { attribs } = element;
    if (element === text || attribs.x !== undefined || attribs.y !== undefined)
      chunks.push({ anchor: ANCHORS[style.text('text-anchor')] ?? 0, runs: [] });
    x = (attribs.x === undefined ? x : lengthOf(element, 'x')) + lengthOf(element, 'dx');
    y = (attribs.y === undefined ? y : lengthOf(element, 'y')) + lengthOf(element, 'dy');
    for (const child of element.children) {
      if (isElement(child) && PARTS.has(child.name)) visit(child);
      if (!isText(child)) continue;
      const runs = chunks.at(-1)?.runs ?? [];
      const words = child.data.replace(/[ \t\n\r]+/g, ' ');
      if (words.startsWith(' ')) spaceWidth = font.measure(' ');
      if (!words.trim()) continue;
      x += runs.length > 0 ? spaceWidth : 0;
      const width = font.measure(words.trim());
      const top = y + baselineShift(style.text('dominant-baseline'), font) - font.ascent;
      runs.push({ owner: element, x, y: top, width, height: font.ascent + font.descent });
      x += width;
      spaceWidth = words.endsWith(' ') ? font.measure(' ') : 0;
    }
  };
  visit(text);
  return chunks.flatMap(({ anchor, runs }) => {
    const [first, last] = [runs[0], runs.at(-1)];
    const shift = first && last ? (last.x + last.width - first.x) * anchor : 0;
    return runs.map((run) => ({ ...run, x: run.x - shift }));
  });
}
