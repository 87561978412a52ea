import { ask, toJson } from '../../bridge.js';
import { settings } from '../../settings.js';
import { domError } from '../idl.js';
import {
  CDATA,
  COMMENT,
  DATA,
  DOCTYPE,
  INSTRUCTION,
  NEXT,
  NODE_NAME,
  NODE_VALUE,
  NUMBER,
  PREVIOUS,
  TEXT,
  TEXT_CONTENT,
  TYPE,
} from '../slots.js';
import type { Document } from './document.js';
import { Node } from './node.js';
import { react, settle } from './reactions.js';
import { setText } from './tree.js';
import { isText } from './walk.js';
import { bind, nodeAt, sweepIfDue } from './wrappers.js';

function checkedOffset(node: CharacterData, offset: number): number {
  if (offset >>> 0 <= node[DATA].length) return offset >>> 0;
  throw domError('IndexSizeError', `The offset ${offset} is greater than the node's length (${node[DATA].length}).`);
}

const replaceData = (node: CharacterData, offset: number, count: number, data: string): void =>
  settle(ask('replaceData', node[NUMBER], offset >>> 0, count >>> 0, `${data}`));

export class CharacterData extends Node {
  get [DATA](): string {
    return ask('text', this[NUMBER]);
  }

  get data() {
    return this[DATA];
  }
  set data(value) {
    setText(this, value === null ? '' : `${value}`);
  }
  override get [NODE_VALUE]() {
    return this[DATA];
  }
  override set [NODE_VALUE](value) {
    setText(this, value);
  }
  override get [TEXT_CONTENT]() {
    return this[DATA];
  }
  override set [TEXT_CONTENT](value) {
    setText(this, value);
  }
  get length() {
    return this[DATA].length;
  }

  substringData(offset: number, count: number) {
    const start = checkedOffset(this, offset);
    return this[DATA].slice(start, start + (count >>> 0));
  }
  appendData(data: string) {
    replaceData(this, this[DATA].length, 0, data);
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
  constructor(data: unknown = '') {
    super();
    bind(this, ask('createData', settings.document, TEXT, `${data}`));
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
    const rest = nodeAt(ask('splitText', this[NUMBER], checkedOffset(this, offset)));
    react();
    return rest;
  }
}
Text.prototype[TYPE] = TEXT;

export class CDATASection extends Text {}
CDATASection.prototype[TYPE] = CDATA;

export class Comment extends CharacterData {
  constructor(data: unknown = '') {
    super();
    bind(this, ask('createData', settings.document, COMMENT, `${data}`));
  }

  override get [NODE_NAME]() {
    return '#comment';
  }
}
Comment.prototype[TYPE] = COMMENT;

const nameAt = (node: Node, index: number): string => ask('nameAt', node[NUMBER], index);

export class ProcessingInstruction extends CharacterData {
  override get [NODE_NAME](): string {
    return nameAt(this, 0);
  }
  get target() {
    return nameAt(this, 0);
  }
}
ProcessingInstruction.prototype[TYPE] = INSTRUCTION;

export class DocumentType extends Node {
  override get [NODE_NAME](): string {
    return nameAt(this, 0);
  }
  get name() {
    return nameAt(this, 0);
  }
  get publicId() {
    return nameAt(this, 1);
  }
  get systemId() {
    return nameAt(this, 2);
  }
}
DocumentType.prototype[TYPE] = DOCTYPE;

/** Makes a node that has no children. `names` are a doctype's name and ids, or an instruction's target. */
export function createData<Made extends Node>(
  { prototype }: { prototype: Made },
  owner: Document,
  data: string,
  names?: string[],
): Made {
  sweepIfDue();
  const number = ask('createData', owner[NUMBER], prototype[TYPE], data, names && toJson(names));
  return bind(Object.create(prototype), number);
}

export const createText = (owner: Document, data: string): Text => createData(Text, owner, data);
export const createComment = (owner: Document, data: string): Comment => createData(Comment, owner, data);
export const createDoctype = (owner: Document, ...names: [name: string, publicId: string, systemId: string]) =>
  createData(DocumentType, owner, '', names);
