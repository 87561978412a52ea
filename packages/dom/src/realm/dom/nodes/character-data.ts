import { domError } from '../idl.js';
import {
  CDATA,
  COMMENT,
  COPY,
  DATA,
  DOCTYPE,
  INSTRUCTION,
  NEXT,
  NODE_NAME,
  NODE_VALUE,
  OWNER,
  PARENT,
  PREVIOUS,
  STATE,
  TEXT,
  TEXT_CONTENT,
  TYPE,
} from '../slots.js';
import type { Document } from './document.js';
import { Node, owned } from './node.js';
import { insert, setData } from './tree.js';
import { isText } from './walk.js';

function checkedOffset(node: CharacterData, offset: number): number {
  if (offset >>> 0 <= node[DATA].length) return offset >>> 0;
  throw domError('IndexSizeError', `The offset ${offset} is greater than the node's length (${node[DATA].length}).`);
}

function replaceData(node: CharacterData, offset: number, count: number, data: string): void {
  const start = checkedOffset(node, offset);
  setData(node, `${node[DATA].slice(0, start)}${data}${node[DATA].slice(start + (count >>> 0))}`);
}

export class CharacterData extends Node {
  declare [DATA]: string;

  constructor(data: unknown = '') {
    super();
    this[DATA] = `${data}`;
  }

  get data() {
    return this[DATA];
  }
  set data(value) {
    setData(this, value === null ? '' : `${value}`);
  }
  override get [NODE_VALUE]() {
    return this[DATA];
  }
  override set [NODE_VALUE](value) {
    setData(this, `${value ?? ''}`);
  }
  override get [TEXT_CONTENT]() {
    return this[DATA];
  }
  override set [TEXT_CONTENT](value) {
    setData(this, `${value ?? ''}`);
  }
  get length() {
    return this[DATA].length;
  }

  substringData(offset: number, count: number) {
    const start = checkedOffset(this, offset);
    return this[DATA].slice(start, start + (count >>> 0));
  }
  appendData(data: string) {
    setData(this, `${this[DATA]}${data}`);
  }
  insertData(offset: number, data: string) {
    replaceData(this, offset, 0, data);
  }
  deleteData(offset: number, count: number) {
    replaceData(this, offset, count, '');
  }
  replaceData(offset: number, count: number, data: string) {
    replaceData(this, offset, count, data);
  }
}

export class Text extends CharacterData {
  override [COPY](owner: Document): Node {
    return createText(owner, this[DATA]);
  }
  override get [NODE_NAME]() {
    return this[TYPE] === CDATA ? '#cdata-section' : '#text';
  }

  get wholeText() {
    let text = this[DATA];
    for (let node = this[PREVIOUS]; isText(node); node = node[PREVIOUS]) text = node[DATA] + text;
    for (let node = this[NEXT]; isText(node); node = node[NEXT]) text += node[DATA];
    return text;
  }

  splitText(offset: number) {
    const at = checkedOffset(this, offset);
    const rest = createText(this[OWNER], this[DATA].slice(at));
    if (this[PARENT]) insert(this[PARENT], rest, this[NEXT]);
    setData(this, this[DATA].slice(0, at));
    return rest;
  }
}
Text.prototype[TYPE] = TEXT;

export class CDATASection extends Text {
  override [COPY](owner: Document) {
    return owned(new CDATASection(this[DATA]), owner);
  }
}
CDATASection.prototype[TYPE] = CDATA;

export class Comment extends CharacterData {
  override [COPY](owner: Document): Node {
    return createComment(owner, this[DATA]);
  }
  override get [NODE_NAME]() {
    return '#comment';
  }
}
Comment.prototype[TYPE] = COMMENT;

export class ProcessingInstruction extends CharacterData {
  declare [STATE]: string;

  constructor(target: string, data: string) {
    super(data);
    this[STATE] = target;
  }

  override [COPY](owner: Document) {
    return owned(new ProcessingInstruction(this[STATE], this[DATA]), owner);
  }
  override get [NODE_NAME]() {
    return this[STATE];
  }
  get target() {
    return this[STATE];
  }
}
ProcessingInstruction.prototype[TYPE] = INSTRUCTION;

export class DocumentType extends Node {
  declare [STATE]: [name: string, publicId: string, systemId: string];

  override [COPY](owner: Document): Node {
    return createDoctype(owner, ...this[STATE]);
  }
  override get [NODE_NAME]() {
    return this[STATE][0];
  }
  get name() {
    return this[STATE][0];
  }
  get publicId() {
    return this[STATE][1];
  }
  get systemId() {
    return this[STATE][2];
  }
}
DocumentType.prototype[TYPE] = DOCTYPE;

export const createText = (owner: Document, data: string): Text => owned(new Text(data), owner);
export const createComment = (owner: Document, data: string): Comment => owned(new Comment(data), owner);
export const appendText = (text: CharacterData, more: string): void => setData(text, text[DATA] + more);

export function createDoctype(owner: Document, name: string, publicId: string, systemId: string): DocumentType {
  const doctype = owned(new DocumentType(), owner);
  doctype[STATE] = [name, publicId, systemId];
  return doctype;
}
