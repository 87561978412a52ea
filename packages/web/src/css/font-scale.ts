// A font size that goes back to a keyword, through any number of `em` and percentages, is smaller in `monospace`.
import { DEFAULT_FONT_SIZE } from './values/numbers.js';
import { FONT_SIZES } from './values/types.js';

export interface FontScale {
  /** In a proportional font. */
  size: number;
  /** In `monospace`. */
  fixed: number;
}

const MONOSPACE_SCALE = 13 / 16;
const RELATIVE_SIZE = /^(?:larger|smaller|[\d.]+(?:%|e[mx]|ch))$/;

export const INITIAL_SCALE: FontScale = { size: DEFAULT_FONT_SIZE, fixed: DEFAULT_FONT_SIZE * MONOSPACE_SCALE };

/** `size` is what the declared text comes to in the parent's font. */
export function fontScaleOf(text: string, size: number, parent: FontScale, isParentMonospace: boolean): FontScale {
  const [keyword, keywordFixed] = FONT_SIZES.get(text) ?? [];
  if (keyword && keywordFixed) return { size: keyword, fixed: keywordFixed };
  if (parent.size === parent.fixed || !RELATIVE_SIZE.test(text)) return { size, fixed: size };
  return isParentMonospace ? { size: size / MONOSPACE_SCALE, fixed: size } : { size, fixed: size * MONOSPACE_SCALE };
}
