// Boxes whose size is not that of their children: replaced elements and form controls.
import { Box, type Mode, type Natural } from '../tree/box.js';
import { BLOCK } from './block.js';
import { layOut } from './lay-out.js';
import { contribution, resolveEdges, usedWidth } from './sizing.js';
import { clamp, snap } from './units.js';

/** The size of replaced content that has none of its own. */
const DEFAULT_WIDTH = 300;
const DEFAULT_HEIGHT = 150;

/** The size that an image has with no styles, where its file may give only some of it. */
export function naturalSizeOfImage({ width, height, ratio }: Natural): { width: number; height: number } {
  if (!ratio) return { width: width ?? DEFAULT_WIDTH, height: height ?? DEFAULT_HEIGHT };
  const across = width ?? (height === undefined ? Math.min(DEFAULT_WIDTH, DEFAULT_HEIGHT * ratio) : height * ratio);
  return { width: across, height: height ?? across / ratio };
}

export const REPLACED: Mode = {
  name: 'replaced',
  layOut(box, inner) {
    const { height = DEFAULT_HEIGHT, baseline, above = 0.5 } = box.natural ?? {};
    const used = inner.height ?? clamp(height, inner.minHeight, inner.maxHeight);
    if (baseline !== undefined) box.firstBaseline = box.insetTop + snap((used - height) * above) + baseline;
    return height;
  },
  contentWidths({ natural = {} }) {
    const { width } = naturalSizeOfImage(natural);
    return { min: width, max: width };
  },
};

/** A text area or a list box. It has a size of its own, and its content is laid out to scroll in that. */
export const SCROLLING_CONTROL: Mode = {
  name: 'replaced',
  layOut(box, inner) {
    const content = BLOCK.layOut(box, inner);
    box.firstBaseline = box.lastBaseline = undefined;
    return box.natural?.height ?? content;
  },
  contentWidths: (box, height) => (box.natural?.width === undefined ? BLOCK : REPLACED).contentWidths(box, height),
};

const legendOf = ({ children }: Box) =>
  children.find((child): child is Box => child instanceof Box && child.level === 'legend');

/** The mode of a fieldset: its legend stands in the top border, and `content` lays out the rest. */
export const withLegend = (content: Mode): Mode => ({
  name: content.name,
  layOut(box, inner) {
    const legend = legendOf(box);
    if (!legend) return content.layOut(box, inner);
    resolveEdges(legend, inner.width);
    const room = { baseWidth: inner.width, baseHeight: inner.baseHeight, available: inner.width };
    layOut(legend, { width: usedWidth(legend, room), baseHeight: inner.baseHeight });
    const { border } = box;
    legend.x = box.insetLeft + legend.margin.left;
    legend.y = Math.max(0, snap((border.top - legend.height) / 2));
    const extra = Math.max(0, legend.y + legend.height + legend.margin.bottom - border.top);
    const height = inner.height === undefined ? undefined : Math.max(0, inner.height - extra);
    box.border = { ...border, top: border.top + extra };
    try {
      return content.layOut(box, { ...inner, height, baseHeight: height }) + extra;
    } finally {
      box.border = border;
    }
  },
  contentWidths(box, height) {
    const legend = legendOf(box);
    const { min, max } = content.contentWidths(box, height);
    const own = legend ? contribution(legend, height) : { min: 0, max: 0 };
    return { min: Math.max(min, own.min), max: Math.max(max, own.max) };
  },
});
