import type { PageElement } from '../snapshot.js';
import { childElements, hasAttribute, parentElement } from '../walk.js';
import type { Writer } from './writer.js';

interface List {
  element: PageElement | undefined;
  /** The number of the next item. Undefined in a list of bullets. */
  next: number | undefined;
  step: number;
  hasItems: boolean;
  /** The spaces under the last item's marker. */
  indent: string;
}

const HIGHEST_NUMBER = 999_999_999;

function listOf(element?: PageElement): List {
  const list: List = { element, next: undefined, step: 1, hasItems: false, indent: '' };
  if (element?.name !== 'ol') return list;
  const isReversed = hasAttribute(element, 'reversed');
  const start = Number.parseInt(element.attribs.start ?? '', 10);
  const next = start >= 0 ? start : isReversed ? childElements(element).length : 1;
  return { ...list, next, step: isReversed ? -1 : 1 };
}

/** Numbers and indents the items of lists. */
export class Lists {
  private readonly writer: Writer;
  private current: List | undefined;
  private hasTerm = false;

  constructor(writer: Writer) {
    this.writer = writer;
  }

  addList(element: PageElement, addContent: () => void): void {
    const { writer, current: outer } = this;
    // A list written straight inside another belongs to the item before it.
    const isStray = outer?.hasItems && !writer.isSingleLine && parentElement(element) === outer.element;
    if (isStray) writer.enter(outer.indent, outer.indent);
    if (outer) writer.endLine();
    else writer.endParagraph();
    this.current = listOf(element);
    addContent();
    this.current = outer;
    if (isStray) writer.leave();
    writer.endParagraph();
  }

  /** A term of a definition list is an item, and its definitions stand under it. */
  addTerm(addContent: () => void): void {
    const { writer } = this;
    if (writer.isSingleLine) writer.line.addSeparator();
    else writer.enter('- ', '  ');
    addContent();
    if (!writer.isSingleLine) this.hasTerm = writer.leave();
  }

  addDefinition(addContent: () => void): void {
    const { writer, hasTerm } = this;
    const isIndented = hasTerm && !writer.isSingleLine;
    if (isIndented) writer.enter('  ', '  ');
    this.hasTerm = false;
    addContent();
    this.hasTerm = hasTerm;
    if (isIndented) writer.leave();
  }

  addDefinitions(addContent: () => void): void {
    const { hasTerm } = this;
    this.writer.endParagraph();
    this.hasTerm = false;
    addContent();
    this.hasTerm = hasTerm;
    this.writer.endParagraph();
  }

  addItem(item: PageElement, addContent: () => void): void {
    const { writer } = this;
    if (writer.isSingleLine) {
      writer.line.addSeparator();
      addContent();
      writer.line.addSpace();
      return;
    }
    const list = this.current ?? listOf();
    const value = Number.parseInt(item.attribs.value ?? '', 10);
    const number = list.next !== undefined && value >= 0 ? value : list.next;
    const marker = number === undefined ? '- ' : `${Math.min(Math.max(number, 0), HIGHEST_NUMBER)}. `;
    if (number !== undefined) list.next = number + list.step;
    list.indent = ' '.repeat(marker.length);
    const followsItem = list.hasItems && (item.parent === list.element || number === undefined);
    // Only a list that starts at 1 may follow a line of text directly.
    if (!followsItem && (number ?? 1) !== 1) writer.endParagraph();
    writer.enter(marker, list.indent, followsItem);
    addContent();
    if (writer.leave()) list.hasItems = true;
  }
}
