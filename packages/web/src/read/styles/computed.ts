import type { PageElement, Style } from '../snapshot.js';
import { findOutside, unescapeCss } from './scan.js';
import { isAlwaysHidden, type Values } from './user-agent.js';

/** What an element's children need to know of its style. */
export interface Inherited {
  visibility: string;
  whiteSpace: string;
  textTransform: string;
  cursor: string;
  display: string;
  /** Whether they are flex or grid items, which makes blocks of them. */
  blockifies: boolean;
}

export const INITIAL: Inherited = {
  visibility: 'visible',
  whiteSpace: 'normal',
  textTransform: 'none',
  cursor: 'auto',
  display: 'inline',
  blockifies: true,
};

const INHERITED = [
  ['visibility', 'visibility'],
  ['white-space', 'whiteSpace'],
  ['text-transform', 'textTransform'],
  ['cursor', 'cursor'],
] as const;
const CONTENT_PART =
  /url\((?:"[^"]*"|[^)])*\)|counters?\([^)]*\)|attr\(\s*([^\s,)]+)[^)]*\)|"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'/gis;

function asBlock(display: string): string {
  if (display === 'inline' || display === 'inline-block' || display === 'ruby-text' || display.startsWith('table-'))
    return 'block';
  return display === 'math' || display === 'ruby' ? `block ${display}` : display.replace('inline-', '');
}

/** The text of `::before` or `::after`: its strings and attributes, or its alternative text if it has any. */
function generatedText(element: PageElement, values: Values, side: string): string {
  const content = values[`${side} content`];
  if (!content || values[`${side} display`] === 'none') return '';
  const slash = findOutside(content, '/');
  let text = '';
  for (const [, attribute, quoted, single] of content.slice(slash < content.length ? slash : 0).matchAll(CONTENT_PART))
    text += attribute ? (element.attribs[attribute.toLowerCase()] ?? '') : unescapeCss(quoted ?? single ?? '');
  return text;
}

/** Turns the values that won the cascade into the element's style, and what its children inherit. */
export function computeStyle(element: PageElement, values: Values, parent: Inherited): [Style, Inherited] {
  const style: Style = {};
  const own = { ...parent };
  for (const [property, field] of INHERITED) {
    const declared = values[property];
    const value =
      declared === 'initial' ? INITIAL[field] : declared === 'inherit' || declared === 'unset' ? undefined : declared;
    if (value !== undefined && value !== parent[field]) style[field] = own[field] = value;
  }

  let display = values.display === 'inherit' ? parent.display : (values.display ?? 'inline');
  if (display === 'initial' || display === 'unset') display = 'inline';
  if (isAlwaysHidden(element)) display = 'none';
  const leavesFlow = /left|right|inline-|absolute|fixed/.test((values.float ?? '') + (values.position ?? ''));
  if (parent.blockifies || leavesFlow) display = asBlock(display);
  if (display !== 'inline') style.display = display;
  own.display = display;
  own.blockifies = display === 'contents' ? parent.blockifies : display.endsWith('flex') || display.endsWith('grid');

  if (values['content-visibility'] === 'hidden') style.contentHidden = true;
  for (const side of ['before', 'after'] as const) {
    const text = generatedText(element, values, side);
    if (text) style[side] = text;
  }
  return [style, own];
}
