import { codeSpan, escapeText } from './escape.js';

/** Emphasis or a link around some text. It is written only once there is text, and anew on each line. */
export interface Mark {
  readonly open: string;
  readonly close: string;
  /** Where its opening stands in the current line, or -1. */
  at: number;
  /** The most that has been written inside it. */
  content: 'nothing' | 'images' | 'words';
  /** A link that has had its line of words. Around a card, one link is enough. */
  spent: boolean;
}

export const newMark = (open: string, close = open): Mark => ({
  open,
  close,
  at: -1,
  content: 'nothing',
  spent: false,
});

/** Text and code are as the page has them until the line is complete, since what needs escaping depends on neighbours. */
interface Part {
  kind: 'text' | 'code' | 'markup' | 'link' | 'open' | 'close';
  /** Empty for emphasis that has been dropped. */
  text: string;
  /** For a `close`, the place of its `open`. */
  opener: number;
}

const isPunctuation = (character: string) => /[\p{P}\p{S}]/u.test(character);
const isWordy = (character: string) => /[^\s\p{P}\p{S}]/u.test(character);

/** The character beside a run of emphasis markers, on one side. */
function beside(parts: Part[], at: number, step: 1 | -1): string {
  const marker = parts[at]?.text[0];
  for (let index = at + step; index >= 0 && index < parts.length; index += step) {
    const { kind, text } = parts[index] as Part;
    if (text === '' || ((kind === 'open' || kind === 'close') && text[0] === marker)) continue;
    return kind === 'code' ? '`' : (text.at(step === 1 ? 0 : -1) as string);
  }
  return '';
}

/** Markdown cannot open or close emphasis between a letter and punctuation, nor open it against another's end. */
function isValidEmphasis(parts: Part[], open: number, close: number): boolean {
  let previous = open - 1;
  while (parts[previous]?.text === '') previous--;
  const before = parts[previous];
  if (before?.kind === 'close' && before.text[0] === parts[open]?.text[0]) return false;
  if (isWordy(beside(parts, open, -1)) && isPunctuation(beside(parts, open, 1))) return false;
  return !(isWordy(beside(parts, close, 1)) && isPunctuation(beside(parts, close, -1)));
}

function dropInvalidEmphasis(parts: Part[]): void {
  // Dropping one pair gives new neighbours to those around and inside it.
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    parts.forEach((part, at) => {
      if (part.kind !== 'close' || part.text === '' || isValidEmphasis(parts, part.opener, at)) return;
      part.text = (parts[part.opener] as Part).text = '';
      hasChanged = true;
    });
  }
}

function print(parts: Part[]): string {
  let line = '';
  let inLink = false;
  let followsBracket = false;
  for (let at = 0; at < parts.length; ) {
    let { kind, text } = parts[at++] as Part;
    if (text === '') continue;
    if (kind === 'text' || kind === 'code') {
      for (; at < parts.length && (parts[at]?.kind === kind || parts[at]?.text === ''); at++) text += parts[at]?.text;
      text = kind === 'code' ? codeSpan(text) : escapeText(text, inLink);
      if (followsBracket && text.startsWith('(')) text = `\\${text}`;
      if (text.endsWith('!') && parts[at]?.text.startsWith('[')) text = `${text.slice(0, -1)}\\!`;
    } else if (kind === 'link') inLink = !inLink;
    followsBracket = kind === 'markup' && text.endsWith(']');
    line += text;
  }
  return line;
}

/** Builds one line of inline Markdown at a time. */
export class Line {
  private parts: Part[] = [];
  private readonly marks: Mark[] = [];
  /** What is to stand before the next text, if any comes. */
  private gap: '' | ' ' | '; ' = '';
  private hasEmphasis = false;
  private codeHasEnded = false;

  get isEmpty(): boolean {
    return this.parts.length === 0;
  }

  /** The last character of the page's own text. */
  get lastCharacter(): string {
    return this.parts.findLast(({ kind }) => kind !== 'open' && kind !== 'close')?.text.slice(-1) ?? '';
  }

  has(open: string): boolean {
    return this.marks.length > 0 && this.marks.some((mark) => mark.open === open);
  }

  begin(mark: Mark): void {
    this.marks.push(mark);
  }

  end(): void {
    this.close(this.marks.pop() as Mark);
  }

  addSpace(): void {
    if (!this.isEmpty) this.gap ||= ' ';
  }

  /** Keeps the next text apart from the last, where a list has to fit on one line. */
  addSeparator(): void {
    if (!this.isEmpty) this.gap = /[,;:.]/.test(this.lastCharacter) ? ' ' : '; ';
  }

  /** Text with no space at either end. */
  addText(text: string): void {
    this.add('text', text, 'words');
  }

  addCode(code: string): void {
    this.add('code', code, 'words');
    this.codeHasEnded = false;
  }

  /** A space after this lies between two code spans, and not inside one. */
  endCode(): void {
    this.codeHasEnded = true;
  }

  addMarkup(markup: string, content: Mark['content'] = 'words'): void {
    this.add('markup', markup, content);
  }

  private push(kind: Part['kind'], text: string, opener = -1): number {
    return this.parts.push({ kind, text, opener }) - 1;
  }

  private add(kind: Part['kind'], text: string, content: Mark['content']): void {
    if (this.gap) {
      const isInCode = kind === 'code' && !this.codeHasEnded && this.parts.at(-1)?.kind === 'code';
      this.push(isInCode && this.marks.every(({ at, spent }) => at >= 0 || spent) ? 'code' : 'text', this.gap);
      this.gap = '';
    }
    for (const mark of this.marks) {
      if (mark.content !== 'words') mark.content = content;
      if (mark.at < 0 && !mark.spent) this.open(mark);
    }
    this.push(kind, text);
  }

  private open(mark: Mark): void {
    const last = this.parts.at(-1);
    if (mark.open === '[') {
      // Links side by side are usually kept apart by margins.
      if (last?.kind === 'link') this.push('text', ' ');
      mark.at = this.push('link', mark.open);
    } else if (last?.kind === 'close' && last.text === mark.open) {
      this.parts.pop();
      mark.at = last.opener;
    } else mark.at = this.push('open', mark.open);
  }

  private close(mark: Mark): void {
    if (mark.at < 0) return;
    const isLink = mark.open === '[';
    this.push(isLink ? 'link' : 'close', mark.close, mark.at);
    this.hasEmphasis ||= !isLink;
    mark.at = -1;
    mark.spent = isLink && mark.content === 'words';
  }

  /** Gives the line, with its marks closed, and starts the next. */
  take(): string {
    for (let index = this.marks.length - 1; index >= 0; index--) this.close(this.marks[index] as Mark);
    const { parts } = this;
    if (this.hasEmphasis) dropInvalidEmphasis(parts);
    this.parts = [];
    this.gap = '';
    this.hasEmphasis = false;
    return print(parts);
  }
}
