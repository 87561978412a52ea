import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import {
  InsertionMode,
  type Parser,
  html as spec,
  Token,
  Tokenizer,
  TokenizerMode,
  type TreeAdapterTypeMap,
} from 'parse5';

const { CHARACTER, WHITESPACE_CHARACTER, START_TAG, END_TAG, COMMENT } = Token.TokenType;
const { DATA, RAWTEXT, SCRIPT_DATA } = TokenizerMode;
const { IN_BODY, IN_CELL, TEXT } = InsertionMode;

const BANG = 0x21;
const DOUBLE_QUOTE = 0x22;
const SINGLE_QUOTE = 0x27;
const SLASH = 0x2f;
const LESS_THAN = 0x3c;
const EQUALS = 0x3d;
const GREATER_THAN = 0x3e;

/** Beyond this, the search for a repeated attribute is left to parse5, which keeps a set. */
const MANY_ATTRIBUTES = 64;
const SPACE_OR_WORD = /[\t\n\f\r ]+|[^\t\n\f\r ]+/g;
const COMMENT_END = /--!?>/g;

const isSpace = (code: number) => code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c || code === 0x0d;
const isLetter = (code: number) => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
const endsName = (code: number) => code === GREATER_THAN || code === SLASH || isSpace(code);

function isBlank(text: string): boolean {
  for (let at = 0; at < text.length; at++) if (!isSpace(text.charCodeAt(at))) return false;
  return true;
}

interface Name {
  written: string;
  name: string;
  id: spec.TAG_ID;
}

const recentNames = new Array<Name | undefined>(2048).fill(undefined);

/** V8 keeps one copy of each property name, compares such strings by address, and lets go of the page they came from. */
const intern = (text: string) => Object.keys({ [text]: 0 })[0] as string;

/** The tag or attribute name between two positions, in lower case. */
function nameAt(html: string, start: number, end: number, hash: number): Name {
  const slot = hash & (recentNames.length - 1);
  const known = recentNames[slot];
  if (known !== undefined && known.written.length === end - start) {
    let at = start;
    while (at < end && html.charCodeAt(at) === known.written.charCodeAt(at - start)) at++;
    if (at === end) return known;
  }
  const written = intern(html.slice(start, end));
  const name = intern(written.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()));
  const entry = { written, name, id: spec.getTagID(name) };
  if (written.length < 64) recentNames[slot] = entry;
  return entry;
}

/**
 * Takes a whole tag, comment or run of text in one step where it is complete and well formed, and leaves all else to
 * parse5's state machine, which goes a character at a time. It reports no source locations or parse errors.
 */
export class FastTokenizer<T extends TreeAdapterTypeMap> extends Tokenizer {
  private readonly parser: Parser<T>;
  /** Each state treats NUL in its own way, so input that has one takes no short cuts. */
  private sawNull = false;
  private endedInReturn = false;
  /** Where the last look ahead gave up. Trying again before that point would make time quadratic. */
  private slowUntil = 0;

  constructor(parser: Parser<T>) {
    super(parser.options, parser);
    this.parser = parser;
    this.preprocessor.bufferWaterline = Number.POSITIVE_INFINITY;
  }

  override write(chunk: string, isLastChunk: boolean, done?: () => void): void {
    const rest = this.endedInReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk;
    if (chunk) this.endedInReturn = chunk.endsWith('\r');
    super.write(this.normalize(rest), isLastChunk, done);
  }

  override insertHtmlAtCurrentPos(chunk: string): void {
    super.insertHtmlAtCurrentPos(this.normalize(chunk));
  }

  private normalize(chunk: string): string {
    this.sawNull ||= chunk.includes('\0');
    return chunk.includes('\r') ? chunk.replace(/\r\n?/g, '\n') : chunk;
  }

  protected override _runParsingLoop(): void {
    if (this.inLoop) return;
    this.inLoop = true;
    while (this.active && !this.paused) {
      if (!this.sawNull && this.takeWhole()) continue;
      this.consumedAfterSnapshot = 0;
      const code = this._consume();
      if (!this._ensureHibernation()) this._callState(code);
    }
    this.inLoop = false;
  }

  private takeWhole(): boolean {
    const { state } = this;
    if (state !== DATA && state !== SCRIPT_DATA && state !== RAWTEXT) return false;
    const { html, pos } = this.preprocessor;
    const start = pos + 1;
    if (start >= html.length || start < this.slowUntil) return false;
    if (this.currentCharacterToken !== null) this._emitCurrentCharacterToken(null);
    if (state !== DATA) return this.takeRawText(html, start);
    if (html.charCodeAt(start) !== LESS_THAN) return this.takeText(html, start);
    const second = html.charCodeAt(start + 1);
    if (isLetter(second)) return this.takeTag(html, start + 1, START_TAG);
    if (second === SLASH) return isLetter(html.charCodeAt(start + 2)) && this.takeTag(html, start + 2, END_TAG);
    return second === BANG && html.startsWith('--', start + 2) && this.takeComment(html, start + 4);
  }

  private giveUp(until: number): false {
    this.slowUntil = until;
    return false;
  }

  private takeText(html: string, start: number): boolean {
    const end = html.indexOf('<', start);
    if (end < 0) return this.giveUp(html.length);
    const text = html.slice(start, end);
    this.preprocessor.pos = end - 1;
    this.emitText(text.includes('&') ? decodeHTML(text) : text);
    return true;
  }

  /** The text of a script or style, up to the next thing that could end it or start an escape. */
  private takeRawText(html: string, start: number): boolean {
    const initial = this.lastStartTagName.charCodeAt(0);
    let end = html.indexOf('<', start);
    for (; end >= 0 && end + 2 < html.length; end = html.indexOf('<', end + 1)) {
      const next = html.charCodeAt(end + 1);
      if (next === BANG || (next === SLASH && (html.charCodeAt(end + 2) | 0x20) === initial)) break;
    }
    if (end < 0) end = html.length;
    if (end === start) return false;
    this.preprocessor.pos = end - 1;
    this.emitText(html.slice(start, end));
    return true;
  }

  private emitText(chars: string): void {
    const { parser } = this;
    const mode = parser.insertionMode;
    if (isBlank(chars)) parser.onWhitespaceCharacter({ type: WHITESPACE_CHARACTER, chars, location: null });
    else if (!parser.skipNextNewLine && (mode === IN_BODY || mode === IN_CELL || mode === TEXT))
      parser.onCharacter({ type: CHARACTER, chars, location: null });
    else {
      // Other modes put spaces and words in different places.
      for (const [run] of chars.matchAll(SPACE_OR_WORD)) {
        if (isSpace(run.charCodeAt(0)))
          parser.onWhitespaceCharacter({ type: WHITESPACE_CHARACTER, chars: run, location: null });
        else parser.onCharacter({ type: CHARACTER, chars: run, location: null });
      }
    }
  }

  private takeComment(html: string, start: number): boolean {
    if (html.startsWith('>', start) || html.startsWith('->', start)) return false;
    COMMENT_END.lastIndex = start;
    const end = COMMENT_END.exec(html);
    if (!end) return false;
    this.preprocessor.pos = COMMENT_END.lastIndex - 1;
    this.parser.onComment({ type: COMMENT, data: html.slice(start, end.index), location: null });
    return true;
  }

  private takeTag(html: string, start: number, type: Token.TagToken['type']): boolean {
    const { length } = html;
    let at = start;
    let hash = 0;
    let code = html.charCodeAt(at);
    do {
      hash = (hash * 31 + code) | 0;
      if (++at === length) return false;
      code = html.charCodeAt(at);
    } while (!endsName(code));
    const tag = nameAt(html, start, at, hash);
    const attrs: Token.Attribute[] = [];
    let selfClosing = false;

    while (code !== GREATER_THAN) {
      if (code === SLASH || isSpace(code)) {
        selfClosing = code === SLASH;
        at++;
      } else {
        selfClosing = false;
        at = readAttribute(html, at, attrs);
      }
      if (at >= length || attrs.length > MANY_ATTRIBUTES) return false;
      code = html.charCodeAt(at);
    }

    this.preprocessor.pos = at;
    const token = { type, tagName: tag.name, tagID: tag.id, selfClosing, ackSelfClosing: false, attrs, location: null };
    if (type === START_TAG) {
      this.lastStartTagName = tag.name;
      this.parser.onStartTag(token);
    } else this.parser.onEndTag(token);
    return true;
  }
}

/** Adds the attribute at `start` to `attrs`. Returns the position after it, or the input's length if it is cut off. */
function readAttribute(html: string, start: number, attrs: Token.Attribute[]): number {
  const { length } = html;
  let at = start;
  let hash = 0;
  let code = html.charCodeAt(at);
  do {
    hash = (hash * 31 + code) | 0;
    if (++at === length) return length;
    code = html.charCodeAt(at);
  } while (code !== EQUALS && !endsName(code));
  const { name } = nameAt(html, start, at, hash);

  let value = '';
  while (isSpace(code)) code = html.charCodeAt(++at);
  if (code === EQUALS) {
    do code = html.charCodeAt(++at);
    while (isSpace(code));
    if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) {
      const end = html.indexOf(code === DOUBLE_QUOTE ? '"' : "'", at + 1);
      if (end < 0) return length;
      value = html.slice(at + 1, end);
      at = end + 1;
    } else {
      const from = at;
      while (at < length && code !== GREATER_THAN && !isSpace(code)) code = html.charCodeAt(++at);
      value = html.slice(from, at);
    }
    if (value.includes('&')) value = decodeHTMLAttribute(value);
  }
  for (const earlier of attrs) if (earlier.name === name) return at;
  attrs.push({ name, value });
  return at;
}
