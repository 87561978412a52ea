import type { Style as ReadStyle } from '../read/snapshot.js';
import type { Style } from './computed.js';
import { joinShorthand } from './shorthands.js';

/** What differs from the parent's style, or from the initial one. */
function summarize(style: Style): ReadStyle {
  const { parent, display, visibility, textTransform, cursor, whiteSpaceCollapse, textWrapMode } = style;
  const summary: ReadStyle = {};
  if (display !== 'inline') summary.display = display;
  if (visibility !== (parent?.visibility ?? 'visible')) summary.visibility = visibility;
  if (
    whiteSpaceCollapse !== (parent?.whiteSpaceCollapse ?? 'collapse') ||
    textWrapMode !== (parent?.textWrapMode ?? 'wrap')
  )
    summary.whiteSpace = joinShorthand('white-space', (longhand) => style.text(longhand));
  if (textTransform !== (parent?.textTransform ?? 'none')) summary.textTransform = textTransform;
  if (cursor !== (parent?.cursor ?? 'auto')) summary.cursor = cursor;
  if (style.contentVisibility === 'hidden') summary.contentHidden = true;
  return summary;
}

/** The part of a style that the readers need. */
export function summaryOf(style: Style): ReadStyle {
  style.summary ??= summarize(style);
  return style.summary;
}
