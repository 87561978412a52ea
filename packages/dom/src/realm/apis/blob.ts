import { call, toBinary } from '../bridge.js';
import { fire, inTask } from '../dom/events/dispatch.js';
import { EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { constants, interfaces } from '../dom/idl.js';
import { BYTES, STATE } from '../dom/slots.js';
import { type Bytes, concat, copyBytes, decode, encodeUtf8, streamOf } from './bytes.js';

export const isBlob = (value: unknown): value is Blob => !!(value as Blob | null)?.[BYTES];

export class Blob {
  declare [BYTES]: Bytes;
  declare [STATE]: { type: string; name?: string; lastModified?: number };

  constructor(parts: Iterable<unknown> = [], options?: { type?: string }) {
    this[BYTES] = concat(
      Array.from(parts, (part) => (isBlob(part) ? part[BYTES] : (copyBytes(part) ?? encodeUtf8(`${part}`)))),
    );
    this[STATE] = { type: `${options?.type ?? ''}`.toLowerCase() };
  }

  get size() {
    return this[BYTES].length;
  }
  get type() {
    return this[STATE].type;
  }
  slice(start?: number, end?: number, type = '') {
    return new Blob([this[BYTES].subarray(start, end)], { type });
  }
  stream() {
    return streamOf(this[BYTES]);
  }
  async text() {
    return decode(this[BYTES]);
  }
  async bytes() {
    return this[BYTES].slice();
  }
  async arrayBuffer() {
    return this[BYTES].slice().buffer;
  }
}

export class File extends Blob {
  constructor(parts: Iterable<unknown>, name: string, options?: { type?: string; lastModified?: number }) {
    super(parts, options);
    Object.assign(this[STATE], { name: `${name}`, lastModified: Number(options?.lastModified ?? Date.now()) });
  }

  get name() {
    return this[STATE].name as string;
  }
  get lastModified() {
    return this[STATE].lastModified as number;
  }
  get lastModifiedDate() {
    return new Date(this.lastModified);
  }
  get webkitRelativePath() {
    return '';
  }
}

function read(reader: FileReader, blob: Blob, convert: (bytes: Bytes) => string | ArrayBuffer): void {
  if (!isBlob(blob)) throw new TypeError("Failed to execute on 'FileReader': parameter 1 is not of type 'Blob'.");
  const state = { readyState: 1, result: null as string | ArrayBuffer | null };
  reader[STATE] = state;
  inTask(() => {
    for (const type of ['loadstart', 'progress', 'load', 'loadend']) {
      if (reader[STATE] !== state) return;
      if (type === 'load') Object.assign(state, { readyState: 2, result: convert(blob[BYTES]) });
      fire(
        reader,
        type,
        { lengthComputable: true, loaded: type === 'loadstart' ? 0 : blob.size, total: blob.size },
        'ProgressEvent',
      );
    }
  });
}

export class FileReader extends EventTarget {
  [STATE]: { readyState: number; result: string | ArrayBuffer | null } = { readyState: 0, result: null };

  get readyState() {
    return this[STATE].readyState;
  }
  get result() {
    return this[STATE].result;
  }
  get error() {
    return null;
  }
  readAsText(blob: Blob, encoding?: string) {
    read(this, blob, (bytes) => decode(bytes, encoding));
  }
  readAsArrayBuffer(blob: Blob) {
    read(this, blob, (bytes) => bytes.slice().buffer);
  }
  readAsBinaryString(blob: Blob) {
    read(this, blob, toBinary);
  }
  readAsDataURL(blob: Blob) {
    read(
      this,
      blob,
      (bytes) => `data:${blob.type || 'application/octet-stream'};base64,${call('toBase64', toBinary(bytes))}`,
    );
  }
  abort() {
    if (this[STATE].readyState !== 1) return;
    this[STATE] = { readyState: 2, result: null };
    for (const type of ['abort', 'loadend']) fire(this, type, {}, 'ProgressEvent');
  }
}
defineHandlers(FileReader.prototype, ['loadstart', 'progress', 'load', 'abort', 'error', 'loadend']);
interfaces({ Blob, File, FileReader });
constants(FileReader, { EMPTY: 0, LOADING: 1, DONE: 2 });
