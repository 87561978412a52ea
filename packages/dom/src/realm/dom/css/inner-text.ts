// `innerText`, by the HTML standard's rendered text collection.

import { ask } from '../../bridge.js';
import { isOpeningSummary } from '../elements/states.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { childrenOf, flatParentOf, hasAttr, isElement, isText, tagOf, textOf } from '../nodes/walk.js';
import { DATA, NUMBER, PARENT } from '../slots.js';
import { displayOf, isRendered, specifiedValue } from './rendering.js';

/** Text that is final, a number of line breaks, or text whose spaces still collapse with its neighbours'. */
type Piece = string | number | { loose: string };

const HAS_NO_TEXT = /^(audio|canvas|iframe|img|input|noscript|object|textarea|video)$/;

function textPieces(text: string, parent: Element): Piece[] {
  if ((specifiedValue(parent, 'visibility') ?? 'visible') !== 'visible') return [];
  const transforms: Record<string, () => string> = {
    uppercase: () => text.toUpperCase(),
    lowercase: () => text.toLowerCase(),
    capitalize: () => text.replace(/(?<![\p{L}\d'’])\p{L}/gu, (letter) => letter.toUpperCase()),
  };
  const shown = transforms[specifiedValue(parent, 'text-transform') ?? '']?.() ?? text;
  const spacing = specifiedValue(parent, 'white-space') ?? 'normal';
  if (/^(pre|pre-wrap|break-spaces)$/.test(spacing) && tagOf(parent) !== 'select') return [shown];
  const lines = spacing === 'pre-line' ? shown.split('\n') : [shown];
  return lines.flatMap((line, index) => [...(index > 0 ? ['\n'] : []), { loose: line.replace(/[\t\n\f\r ]+/g, ' ') }]);
}

function hasLaterRow(row: Element): boolean {
  const section = row[PARENT] as Element;
  return !!ask('nextElement', row[NUMBER]) || (tagOf(section) !== 'table' && !!ask('nextElement', section[NUMBER]));
}

function collect(parent: Element, pieces: Piece[]): Piece[] {
  const isClosed = tagOf(parent) === 'details' && !hasAttr(parent, 'open');
  const isShown = (node: Node) => flatParentOf(node) && (!isClosed || (isElement(node) && isOpeningSummary(node)));
  for (const node of childrenOf(parent).filter(isShown)) {
    if (isText(node) && !/^table(-(row|header|footer).*)?$/.test(displayOf(parent)))
      pieces.push(...textPieces(node[DATA], parent));
    if (!isElement(node) || displayOf(node) === 'none') continue;
    const [tag, display] = [tagOf(node), displayOf(node)];
    const breaks =
      tag === 'p' ? 2 : Number(/^(block|flex|grid|list-item|table|table-caption|flow-root)$/.test(display));
    if (breaks) pieces.push(breaks);
    if (tag === 'br') pieces.push('\n');
    else if (display === 'table-cell' || display.startsWith('inline-'))
      pieces.push(...(HAS_NO_TEXT.test(tag) ? [''] : trimmed(collect(node, []))));
    else if (!HAS_NO_TEXT.test(tag)) collect(node, pieces);
    else if (tag !== 'noscript') pieces.push('');
    if (display === 'table-cell' && ask('nextElement', node[NUMBER])) pieces.push('\t');
    if (display === 'table-row' && hasLaterRow(node)) pieces.push('\n');
    if (breaks) pieces.push(breaks);
  }
  return pieces;
}

/** Collapses spaces, and drops those at the ends of lines. */
function trimmed(pieces: Piece[]): (string | number)[] {
  const result: (string | number)[] = [];
  let [isLineStart, owesSpace] = [true, false];
  for (const piece of pieces) {
    const text = typeof piece === 'object' ? piece.loose.replace(/^ | $/g, '') : piece;
    if (typeof piece === 'object' && piece.loose.startsWith(' ')) owesSpace = true;
    if (typeof piece === 'object' && text === '') continue;
    const endsLine = typeof text === 'number' || text === '\n' || text === '\t';
    if (owesSpace && !isLineStart && !endsLine) result.push(' ');
    result.push(text);
    [isLineStart, owesSpace] = [endsLine, typeof piece === 'object' && piece.loose.endsWith(' ')];
  }
  return result;
}

export function innerTextOf(element: Element): string {
  if (!isRendered(element)) return textOf(element);
  let [text, breaks] = ['', 0];
  for (const piece of HAS_NO_TEXT.test(tagOf(element)) ? [] : trimmed(collect(element, []))) {
    if (typeof piece === 'number') breaks = Math.max(breaks, piece);
    else if (piece) [text, breaks] = [text + (text ? '\n'.repeat(breaks) : '') + piece, 0];
  }
  return text;
}
