import type { Style as ReadStyle } from '../read/snapshot.js';
import type { Style } from './computed.js';
import { joinShorthand } from './join-shorthand.js';
import { pseudoStyleIn, type Styled } from './styles.js';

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

/** The text of `::before` or `::after`: its strings and attributes, or its alternative text if it has any. */
function generatedText(styled: Styled, side: string): string {
  const { content, display, visibility } = pseudoStyleIn(styled, side) ?? {};
  if (typeof content !== 'object' || display === 'none' || visibility !== 'visible') return '';
  const { attribs } = styled.element;
  return (content.alt ?? content.items)
    .map((item) => (item.type === 'text' ? item.text : item.type === 'attr' ? attribs[item.name.toLowerCase()] : ''))
    .join('');
}

/** With the text that its pseudo-elements add. */
export function fullSummaryOf(styled: Styled): ReadStyle {
  let summary = summaryOf(styled.style);
  if (!styled.matched.pseudos) return summary;
  for (const side of ['before', 'after']) {
    const text = generatedText(styled, side);
    if (text) summary = { ...summary, [side]: text };
  }
  return summary;
}
