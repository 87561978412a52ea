import { escapeLineStart } from './escape.js';
import { Line } from './line.js';

/** A list item or a quote. */
interface Container {
  /** What stands before its first line, and before the others. */
  first: string;
  rest: string;
  isTight: boolean;
  started: boolean;
}

/** Deeper lists and quotes are written at this level, so that the output grows in step with the page. */
const DEEPEST_INDENT = 16;

/** Lays lines out in blocks. Breaks and containers are written only when text follows them. */
export class Writer {
  readonly line = new Line();
  private readonly lines: string[] = [];
  private readonly containers: Container[] = [];
  private wantsBlankLine = false;
  /** Above zero inside a heading or a table cell, where breaks become spaces. */
  private singleLine = 0;

  get isSingleLine(): boolean {
    return this.singleLine > 0;
  }

  get isNested(): boolean {
    return this.containers.length > 0;
  }

  endLine(): void {
    if (this.isSingleLine) this.line.addSpace();
    else if (!this.line.isEmpty) this.addLine(escapeLineStart(this.line.take()));
  }

  endParagraph(): void {
    this.endLine();
    if (!this.isSingleLine && this.containers.at(-1)?.started !== false) this.wantsBlankLine = true;
  }

  /** `<br>`. A second one in a row ends the paragraph. */
  breakLine(): void {
    if (this.line.isEmpty) this.endParagraph();
    else this.endLine();
  }

  /** Adds a finished line of Markdown. */
  addLine(text: string): void {
    const containers =
      this.containers.length > DEEPEST_INDENT
        ? [...this.containers.slice(0, DEEPEST_INDENT - 1), ...this.containers.slice(-1)]
        : this.containers;
    let prefix = '';
    let blank = '';
    for (const container of containers) {
      prefix += container.started ? container.rest : container.first;
      if (container.started) blank += container.rest;
      else if (container.isTight) this.wantsBlankLine = false;
      container.started = true;
    }
    if (this.wantsBlankLine && this.lines.length > 0) this.lines.push(blank.trimEnd());
    this.wantsBlankLine = false;
    this.lines.push(text ? prefix + text : prefix.trimEnd());
  }

  /** `isTight` keeps its first line right under the last, as between the items of a list. */
  enter(first: string, rest: string, isTight = false): void {
    this.endLine();
    this.containers.push({ first, rest, isTight, started: false });
  }

  /** Says whether the container held anything. */
  leave(): boolean {
    this.endLine();
    return this.containers.pop()?.started === true;
  }

  beginSingleLine(): void {
    this.endLine();
    this.singleLine++;
  }

  /** Gives what was written since `beginSingleLine`. */
  takeSingleLine(): string {
    this.singleLine--;
    return this.line.take();
  }

  finish(): string {
    this.endLine();
    return this.lines.length > 0 ? `${this.lines.join('\n')}\n` : '';
  }
}
