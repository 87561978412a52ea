import type { AnyNode, ChildNode, PageElement, Snapshot } from './snapshot.js';
import {
  displayOf,
  isBlock,
  isDisplayed,
  isRendered,
  renderedChildren,
  type TextStyle,
  textStyleAt,
  textStyleIn,
} from './visibility.js';
import { filterElements, findElement, isElement, isHtml, isRoot, isText } from './walk.js';

/** Inline elements that take up room though they have no text, so the spaces on both sides of them stay. */
const ATOMIC = new Set([
  'img',
  'input',
  'textarea',
  'video',
  'canvas',
  'iframe',
  'svg',
  'object',
  'embed',
  'meter',
  'progress',
]);

/** `textContent`. */
export function textOf(node: AnyNode): string {
  if (!isElement(node) && !isRoot(node)) return 'data' in node ? node.data : '';
  let text = '';
  for (const child of node.children) {
    if (isText(child)) text += child.data;
    else if (isElement(child)) text += textOf(child);
  }
  return text;
}

/** Turns each run of HTML's white space into one space. No-break spaces stay. */
export const collapseSpaces = (text: string): string => text.replace(/[\t\n\f\r ]{2,}|[\t\n\f\r]/g, ' ');

/** `collapseSpaces`, with none left at either end. */
export function normalizeSpaces(text: string): string {
  const collapsed = collapseSpaces(text);
  return collapsed.slice(collapsed.startsWith(' ') ? 1 : 0, collapsed.endsWith(' ') ? -1 : undefined);
}

/** A copy that does not keep the page's whole source alive, as a slice of it would. */
export const detached = (text: string): string => (text.length < 13 ? text : ` ${text}`.slice(1));

export const keepsSpaces = (whiteSpace: string): boolean =>
  whiteSpace === 'pre' ||
  whiteSpace === 'pre-wrap' ||
  whiteSpace === 'break-spaces' ||
  whiteSpace === 'preserve nowrap';

export const keepsLines = (whiteSpace: string): boolean => whiteSpace !== 'normal' && whiteSpace !== 'nowrap';

/** Applies `text-transform`. `inWord` says that the text goes on from a letter. */
export function transformText(text: string, transform: string, inWord = false): string {
  if (transform === 'uppercase') return text.toUpperCase();
  if (transform === 'lowercase') return text.toLowerCase();
  if (transform !== 'capitalize') return text;
  return text.replace(/(?<![\p{L}\p{N}\p{M}_]|\p{L}['’])\p{Ll}/gu, (letter, at) =>
    at === 0 && inWord ? letter : letter.toUpperCase(),
  );
}

/** Collects text by the rules of `innerText`: breaks and spaces count only between two pieces of text. */
class InnerText {
  text = '';
  private breaks = 0;
  private space = false;
  private atLineStart = true;
  private inWord = false;
  private sawRow = false;
  private readonly childrenOf: typeof renderedChildren;

  constructor(childrenOf = renderedChildren) {
    this.childrenOf = childrenOf;
  }

  private write(text: string): void {
    if (this.breaks > 0 && text) {
      if (this.text) this.text += '\n'.repeat(this.breaks);
      this.breaks = 0;
    }
    this.text += text;
  }

  private writeInline(text: string): void {
    this.write(this.space ? ` ${text}` : text);
    this.space = this.atLineStart = false;
    this.inWord = text !== '';
  }

  private endLine(breaks = 0): void {
    this.breaks = Math.max(this.breaks, breaks);
    this.space = this.inWord = false;
    this.atLineStart = true;
  }

  private addWords(data: string, { visible, textTransform }: TextStyle): void {
    const text = collapseSpaces(data);
    if (text.startsWith(' ') && !this.atLineStart) this.space ||= visible;
    const words = normalizeSpaces(text);
    if (!words) return;
    this.writeInline(visible ? transformText(words, textTransform, this.inWord && !this.space) : '');
    this.space = visible && text.endsWith(' ');
  }

  private addText(data: string, style: TextStyle): void {
    if (!keepsLines(style.whiteSpace)) this.addWords(data, style);
    else if (!style.visible) return;
    else if (keepsSpaces(style.whiteSpace)) {
      this.writeInline(transformText(data, style.textTransform));
      if (data.endsWith('\n')) this.endLine();
    } else
      data.split('\n').forEach((line, index) => {
        if (index > 0) this.addSeparator('\n');
        this.addWords(line, style);
      });
  }

  private addSeparator(separator: string): void {
    this.write(separator);
    this.endLine();
  }

  addChildren(node: AnyNode, style: TextStyle): void {
    let sawCell = false;
    const isSelect = isElement(node) && node.name === 'select';
    for (const child of isSelect ? filterElements(node, ({ name }) => name === 'option') : this.childrenOf(node)) {
      if (isText(child)) this.addText(child.data, style);
      if (!isElement(child) || !isDisplayed(child)) continue;
      const inner = textStyleIn(child, style);
      const display = displayOf(child);
      if (child.name === 'br') this.addSeparator(inner.visible ? '\n' : '');
      else if (isSelect) {
        this.endLine(1);
        this.addWords(textOf(child), style);
        this.endLine(1);
      } else if (display === 'table-row') {
        this.addSeparator(this.sawRow && inner.visible ? '\n' : '');
        this.addChildren(child, inner);
        this.sawRow = true;
        this.endLine();
      } else if (display.endsWith('-group') || display === 'table-column') this.addChildren(child, inner);
      else if (display === 'table-cell') {
        this.addSeparator(sawCell && inner.visible ? '\t' : '');
        sawCell = true;
        this.addChildren(child, inner);
        this.endLine();
      } else if (isBlock(display) || child.frame) {
        const breaks = !inner.visible ? 0 : child.name === 'p' ? 2 : 1;
        this.endLine(breaks);
        this.sawRow &&= display !== 'table';
        this.addChildren(child, inner);
        this.endLine(breaks);
      } else if (display.startsWith('inline-') || ATOMIC.has(child.name)) {
        this.writeInline('');
        this.endLine();
        this.sawRow &&= display !== 'inline-table';
        this.addChildren(child, inner);
        this.space = this.atLineStart = false;
      } else this.addChildren(child, inner);
    }
  }
}

/** `innerText`, through shadow roots and frames too. A node that is not rendered has none. Needs a styled snapshot. */
export function visibleText(node: AnyNode): string {
  if (!isRendered(node)) return '';
  const style = textStyleAt(node);
  if (isText(node)) return style.visible ? normalizeSpaces(node.data) : '';
  const collector = new InnerText();
  collector.addChildren(node, style);
  return collector.text;
}

/** The rendered children that are a node's own, and not those of its shadow root, its frame or its host. */
function ownRenderedChildren(node: AnyNode): readonly ChildNode[] {
  const shown = renderedChildren(node);
  if (isElement(node) && node.shadow) return shown.length > 0 ? node.children.filter(isRendered) : shown;
  return shown[0]?.parent === node ? shown : [];
}

/** `innerText` as a page's script gets it. */
export function innerTextOf(element: PageElement): string {
  if (!isRendered(element)) return textOf(element);
  const collector = new InnerText(ownRenderedChildren);
  collector.addChildren(element, textStyleAt(element));
  return collector.text;
}

/** `document.title`. */
export function titleOf({ root }: Pick<Snapshot, 'root'>): string {
  const title = findElement(root, (element: PageElement) => element.name === 'title' && isHtml(element));
  return title ? detached(normalizeSpaces(textOf(title))) : '';
}
