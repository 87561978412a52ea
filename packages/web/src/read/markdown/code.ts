// Code as its author wrote it, without what a highlighter put around it.
import type { AnyNode, PageElement } from '../snapshot.js';
import { textOf } from '../text.js';
import { displayOf, isBlock, isDisplayed, renderedChildren, type TextStyle, textStyleIn } from '../visibility.js';
import { childElements, closest, findElement, firstChildNamed, isElement, isText, parentElement } from '../walk.js';

const LANGUAGE_CLASS =
  /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+|mw-highlight-lang-)([\w+#.-]+)/;
const NO_LANGUAGE = /^(?:none|default|plain|plaintext|text|txt|nohighlight|undefined|auto)$/i;
const GUTTER_CLASS = /line-?(?:nos?|num(?:ber)?s?)(?![a-z])|gutter|(?:^|[\s-])(?:lnt?|ln-numbers?|blob-num)(?:$|\s)/i;
const COPY_NAME = /copy(?!right|left)|clipboard/i;
const COPY_LABEL = /^\W*(?:copy(?: code| to clipboard)?|copied)?\W*$/i;
/** How far above a listing its copy button may stand. */
const WRAPPER_LEVELS = 3;

/** The language of a code block, as highlighters mark it on the block, in it or around it. */
export function languageOf(block: PageElement): string {
  const wrapper = parentElement(block);
  const table = closest(block, ({ name }) => name === 'table');
  const around = [wrapper, wrapper && parentElement(wrapper), table && parentElement(table)];
  for (const element of [firstChildNamed(block, 'code'), block, ...around]) {
    if (!element || element.name === 'body' || element.name === 'html') continue;
    const { attribs } = element;
    const name = attribs['data-language'] ?? attribs['data-lang'] ?? LANGUAGE_CLASS.exec(attribs.class ?? '')?.[1];
    if (name && /^[\w+#.-]+$/.test(name)) return NO_LANGUAGE.test(name) ? '' : name;
  }
  return '';
}

const isPre = ({ name }: PageElement) => name === 'pre';
const isOnlyNumbers = (element: PageElement) => /^[\d\s.:|]*$/.test(textOf(element));

/** A line's number, or a column of them. */
function isGutter(element: PageElement): boolean {
  const { class: classes = '', style = '', 'aria-hidden': hidden } = element.attribs;
  const isMarked =
    GUTTER_CLASS.test(classes) || hidden === 'true' || /user-select:\s*none|select-none/.test(style + classes);
  // A class such as line-numbers also marks the listing that has them.
  return isMarked && isOnlyNumbers(element) && element.name !== 'code' && !isPre(element);
}

/** The cell with the code, in a table that has a listing's line numbers in one cell and the listing in the other. */
export function codeCellOf(table: PageElement): PageElement | undefined {
  const row = findElement(table, ({ name }) => name === 'tr');
  const [numbers, code, more] = row?.parent && childElements(row.parent).length === 1 ? childElements(row) : [];
  if (!numbers || !code || more || !findElement(code, isPre) || !isOnlyNumbers(numbers)) return undefined;
  return isGutter(numbers) || findElement(numbers, isPre) ? code : undefined;
}

export function isCopyButton(element: PageElement): boolean {
  const { class: classes = '', title = '', 'aria-label': label = '' } = element.attribs;
  const isNamed = COPY_NAME.test(classes + title + label);
  if ((element.name !== 'button' && !isNamed) || isPre(element) || element.name === 'code') return false;
  const text = textOf(element);
  if (!COPY_LABEL.test(text) || !(isNamed || COPY_NAME.test(text))) return false;
  let wrapper = parentElement(element);
  for (let level = 0; wrapper && wrapper.name !== 'body' && level < WRAPPER_LEVELS; level++) {
    if (isPre(wrapper) || firstChildNamed(wrapper, 'pre')) return true;
    wrapper = parentElement(wrapper);
  }
  return false;
}

/** The text of a listing with its spaces and lines, whatever `white-space` the page gives it. */
export function codeOf(listing: PageElement, style: TextStyle, omitted: ReadonlySet<AnyNode>): string {
  const pieces: string[] = [];
  const endLine = () => {
    if (pieces.length > 0 && !pieces.at(-1)?.endsWith('\n')) pieces.push('\n');
  };
  function add(parent: PageElement, outer: TextStyle): void {
    const display = displayOf(parent);
    const dropsSpace = /grid|table(?!-cell)/.test(display);
    // The children of a flex box are blocks, and yet stand side by side.
    const isRow = display.endsWith('flex') && parent !== listing && parent.name !== 'code';
    for (const node of renderedChildren(parent)) {
      if (isText(node) && outer.visible && node.data && !(dropsSpace && !node.data.trim())) pieces.push(node.data);
      if (!isElement(node) || !isDisplayed(node) || omitted.has(node)) continue;
      if (node.name === 'button' || isGutter(node) || isCopyButton(node)) continue;
      const isLine = !isRow && displayOf(node) !== 'table-cell' && isBlock(displayOf(node));
      if (node.name === 'br') pieces.push('\n');
      else if (isLine) endLine();
      const start = pieces.length;
      add(node, textStyleIn(node, outer));
      if (isLine && pieces.length === start) pieces.push('\n');
      else if (isLine) endLine();
    }
  }
  add(listing, style);
  return pieces
    .join('')
    .trimEnd()
    .replace(/^(?:[ \t]*\n)+/, '')
    .replaceAll('\u00a0', ' ');
}
