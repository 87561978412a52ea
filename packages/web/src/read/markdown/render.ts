import { inputType, isChecked, optionsOf } from '../controls.js';
import { nameWhenShown } from '../names.js';
import type { AnyNode, PageElement } from '../snapshot.js';
import { collapseSpaces, keepsLines, normalizeSpaces, textOf, visibleText } from '../text.js';
import { hrefOf } from '../urls.js';
import {
  displayOf,
  isBlock,
  isDisplayed,
  renderedChildren,
  styleOf,
  type TextStyle,
  textStyleAt,
  textStyleIn,
  withinDepth,
} from '../visibility.js';
import { findElement, isElement, isText } from '../walk.js';
import { codeCellOf, codeOf, isCopyButton, languageOf } from './code.js';
import { generatedText, imageUrlOf, isPicture } from './embedded.js';
import { escapeText, escapeUrl, fenceFor, formula } from './escape.js';
import { type Mark, newMark } from './line.js';
import { Lists } from './lists.js';
import { type Formula, formulaOf, isTexScript } from './math.js';
import { dataTableOf, isTable, type Table, tableLines } from './tables.js';
import { Writer } from './writer.js';

const EMPHASIS = new Map(Object.entries({ b: '**', strong: '**', i: '*', em: '*', s: '~~', del: '~~', strike: '~~' }));

function headingLevel({ name, attribs }: PageElement): number {
  if (attribs.role === 'heading')
    return Math.min(Math.max(Number.parseInt(attribs['aria-level'] ?? '', 10) || 2, 1), 6);
  return name.length === 2 && name[0] === 'h' ? Number(name[1]) || 0 : 0;
}

const isTitle = (element: PageElement) => headingLevel(element) > 0 && visibleText(element).trim() !== '';

/** The "¶" or "#" that documentation puts beside a heading. */
const isPermalink = (link: PageElement) =>
  /^[\s¶#§🔗\u200b\ue000-\uf8ff]*$/u.test(textOf(link)) && !findElement(link, ({ name }) => name === 'img');

/** Walks the rendered tree and tells a `Writer` what it finds. */
export class Renderer {
  readonly writer = new Writer();
  private readonly line = this.writer.line;
  private readonly omitted: ReadonlySet<AnyNode>;
  private readonly linkTargets: boolean;
  private readonly lists = new Lists(this.writer);
  private inCode = false;
  private depth = 0;
  /** A link around a card, which waits for the card's heading. */
  private cardLink: Mark | undefined;

  constructor(omitted: ReadonlySet<AnyNode>, linkTargets: boolean) {
    this.omitted = omitted;
    this.linkTargets = linkTargets;
  }

  addNodes(nodes: readonly AnyNode[], style: TextStyle): void {
    this.depth++;
    for (const node of withinDepth(nodes, this.depth)) {
      if (isText(node)) {
        if (style.visible) this.addText(node.data, style);
      } else if (isElement(node) && this.isShown(node)) {
        const display = isTexScript(node) ? 'inline' : displayOf(node);
        const isCell = display === 'table-cell';
        const standsAlone = !isCell && display !== 'inline' && isBlock(display) && display !== 'block math';
        if (standsAlone) this.writer.endLine();
        else if (isCell) this.line.addSpace();
        this.addElement(node, textStyleIn(node, style));
        if (standsAlone) this.writer.endLine();
        else if (isCell) this.line.addSpace();
      }
    }
    this.depth--;
  }

  private isShown(element: PageElement): boolean {
    return (isDisplayed(element) || isTexScript(element)) && !this.omitted.has(element) && !isCopyButton(element);
  }

  private addContent(element: PageElement, style: TextStyle): void {
    const { before, after } = style.visible && !this.inCode ? styleOf(element) : {};
    if (before) this.addWords(generatedText(before) ?? '');
    this.addNodes(renderedChildren(element), style);
    if (after) this.addWords(generatedText(after) ?? '');
  }

  private addText(data: string, { whiteSpace }: TextStyle): void {
    if (!keepsLines(whiteSpace)) this.addWords(data);
    else
      data.split('\n').forEach((text, index) => {
        if (index > 0) this.writer.breakLine();
        this.addWords(text);
      });
  }

  private addWords(data: string): void {
    const words = data.trim();
    if (words === '' ? data !== '' : data.charCodeAt(0) !== words.charCodeAt(0)) this.line.addSpace();
    if (words === '') return;
    const text = /\s\s|[^\S ]/.test(words) ? words.replace(/[^\S\u3000]+/g, ' ') : words;
    if (this.inCode) this.line.addCode(text);
    else this.line.addText(text);
    if (data.charCodeAt(data.length - 1) !== words.charCodeAt(words.length - 1)) this.line.addSpace();
  }

  private addElement(element: PageElement, style: TextStyle): void {
    const { writer, line } = this;
    const { name } = element;
    const level = headingLevel(element);
    const codeCell = name === 'table' && codeCellOf(element);
    const table = !writer.isSingleLine && !codeCell && isTable(element) && dataTableOf(element, this.omitted);
    const math = formulaOf(element);
    if (codeCell) this.addContent(codeCell, style);
    else if (table) this.addTable(table);
    else if (math) this.addFormula(math, style);
    else if (level && !writer.isSingleLine) this.addHeading(element, level, style);
    else
      switch (name) {
        case 'a':
        case 'area':
          this.addLink(element, style);
          break;
        case 'ul':
        case 'ol':
        case 'menu':
          this.lists.addList(element, () => this.addContent(element, style));
          break;
        case 'li':
          this.lists.addItem(element, () => this.addContent(element, style));
          break;
        case 'dl':
          this.lists.addDefinitions(() => this.addContent(element, style));
          break;
        case 'dt':
          this.lists.addTerm(() => this.addContent(element, style));
          break;
        case 'dd':
          this.lists.addDefinition(() => this.addContent(element, style));
          break;
        case 'pre':
        case 'code':
        case 'kbd':
        case 'samp':
        case 'tt':
        case 'xmp':
          this.addCode(element, style);
          break;
        case 'p':
        case 'figure':
        case 'table':
        case 'blockquote': {
          const isQuote = name === 'blockquote' && !writer.isSingleLine;
          const isApart = isQuote || displayOf(element) !== 'inline';
          if (isApart) writer.endParagraph();
          if (isQuote) writer.enter('> ', '> ');
          this.addContent(element, style);
          if (isQuote) writer.leave();
          if (isApart) writer.endParagraph();
          break;
        }
        default: {
          if (this.addReplaced(element, style)) break;
          const marker = EMPHASIS.get(name);
          const isMarked = marker !== undefined && !this.inCode && !line.has(marker);
          if (isMarked) line.begin(newMark(marker));
          if (name === 'button' || element.frame) line.addSpace();
          this.addContent(element, style);
          if (name === 'button' || element.frame) line.addSpace();
          if (isMarked) line.end();
        }
      }
  }

  /** Writes an element that is more or less than its children, and says whether it was one. */
  private addReplaced(element: PageElement, { visible }: TextStyle): boolean {
    const { writer, line } = this;
    switch (element.name) {
      case 'br':
        writer.breakLine();
        return true;
      case 'hr':
        writer.endParagraph();
        if (!writer.isSingleLine && visible) writer.addLine(writer.isNested ? '___' : '---');
        writer.endParagraph();
        return true;

      case 'input':
      case 'select':
        if (visible) this.addControl(element);
        return true;
      case 'img':
        if (visible) this.addImage(element);
        return true;
      case 'sup':
        // Without a sign, 10<sup>6</sup> would read as 106.
        if (visible && /\d/.test(line.lastCharacter) && /^[-−+]?\d+$/.test(textOf(element))) line.addMarkup('^');
        return false;
      case 'rt':
        if (visible) this.addWords(`(${normalizeSpaces(textOf(element))})`);
        return true;
      default:
        return element.name === 'svg';
    }
  }

  private addFormula({ tex, isBlock }: Formula, { visible }: TextStyle): void {
    if (!tex || !visible) return;
    if (isBlock) this.writer.endParagraph();
    this.line.addMarkup(formula(tex, isBlock && !this.writer.isSingleLine));
    if (isBlock) this.writer.endParagraph();
  }

  private addControl(control: PageElement): void {
    const type = inputType(control);
    this.line.addSpace();
    if (type === 'checkbox') this.line.addMarkup(isChecked(control) ? '[x]' : '[ ]', 'images');
    else if (type === 'submit' || type === 'button') this.addWords(control.attribs.value ?? '');
    else if (!type)
      this.addWords(
        optionsOf(control)
          .flatMap(({ selected, text }) => (selected ? text : []))
          .join(', '),
      );
    this.line.addSpace();
  }

  private addImage(image: PageElement): void {
    const alt = collapseSpaces(image.attribs.alt ?? '').trim();
    const url = this.linkTargets && (alt || isPicture(image)) ? imageUrlOf(image) : undefined;
    if (url) this.line.addMarkup(`![${escapeText(alt, true)}](${escapeUrl(url)})`, 'images');
    else this.addWords(alt);
  }

  private addHeading(heading: PageElement, level: number, style: TextStyle): void {
    const { writer, line, cardLink } = this;
    writer.endParagraph();
    writer.beginSingleLine();
    this.cardLink = undefined;
    if (cardLink) line.begin(cardLink);
    this.addContent(heading, style);
    if (cardLink) line.end();
    const text = writer.takeSingleLine();
    if (text) writer.addLine(`${'#'.repeat(level)} ${text.replace(/(?<=^| )#+$/, '\\$&')}`);
    writer.endParagraph();
  }

  private addLink(link: PageElement, style: TextStyle): void {
    const { line } = this;
    if (link.attribs.href?.startsWith('#') && link.attribs.href.length > 1 && isPermalink(link)) return;
    const href = line.has('[') || !this.linkTargets ? undefined : hrefOf(link);
    if (href === undefined || /^(?:javascript|data):/.test(href)) {
      this.addContent(link, style);
      return;
    }
    const mark = newMark('[', `](${escapeUrl(href)})`);
    const isCard = !this.writer.isSingleLine && findElement(link, isTitle) !== undefined;
    if (isCard) this.cardLink = mark;
    else line.begin(mark);
    this.addContent(link, style);
    if (isCard) {
      this.cardLink = undefined;
      line.begin(mark);
    }
    if (mark.content === 'nothing' && style.visible && visibleText(link).trim() === '')
      this.addWords(nameWhenShown(link, true));
    line.end();
  }

  private addCode(element: PageElement, style: TextStyle): void {
    const { writer } = this;
    const isListing =
      element.name === 'pre' || element.name === 'xmp' || (keepsLines(style.whiteSpace) && isBlock(displayOf(element)));
    if (!isListing || writer.isSingleLine) {
      const outer = this.inCode;
      this.inCode = true;
      this.addContent(element, style);
      this.inCode = outer;
      if (!outer) this.line.endCode();
      return;
    }
    const code = codeOf(element, style, this.omitted);
    if (!code) return;
    const fence = fenceFor(code, 3);
    writer.endParagraph();
    for (const text of [fence + languageOf(element), ...code.split(/\r\n?|\n/), fence]) writer.addLine(text);
    writer.endParagraph();
  }

  private addTable(table: Table): void {
    const { writer } = this;
    const singleLine = (element: PageElement) => {
      writer.beginSingleLine();
      this.addContent(element, textStyleAt(element));
      return writer.takeSingleLine();
    };
    writer.endParagraph();
    if (table.caption) this.addContent(table.caption, textStyleAt(table.caption));
    writer.endParagraph();
    for (const text of tableLines(
      table,
      table.rows.map((row) => row.map(singleLine)),
    ))
      writer.addLine(text);
    writer.endParagraph();
  }
}
