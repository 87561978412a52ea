// The bodies of requests and responses.
import { parseJson } from '../bridge.js';
import { lazy } from '../dom/idl.js';
import { BYTES, STATE } from '../dom/slots.js';
import type { Blob } from './blob.js';
import { type Bytes, concat, copyBytes, decode, encodeUtf8, kindOf, streamOf } from './bytes.js';
import type { FormData } from './form-data.js';
import type { Headers } from './headers.js';

const blobs = lazy(() => require('./blob.js') as typeof import('./blob.js'));
const multipart = lazy(() => require('./multipart.js') as typeof import('./multipart.js'));

/** A body that can be had whole. Reading it as text skips the bytes where it can. */
export interface Source {
  bytes(): Promise<Bytes>;
  text(): Promise<string>;
  stream(): ReadableStream<Uint8Array>;
  /** The whole body, if it is there already. */
  ready?: string | Bytes;
}

export function sourceOf(ready: string | Bytes): Source {
  const bytes = () => (typeof ready === 'string' ? encodeUtf8(ready) : ready.slice());
  return {
    ready,
    bytes: async () => bytes(),
    text: async () => (typeof ready === 'string' ? ready : decode(ready)),
    stream: () => streamOf(bytes()),
  };
}

function streamSource(stream: ReadableStream<Uint8Array>): Source {
  const bytes = async () => {
    const [reader, parts] = [stream.getReader(), [] as Uint8Array[]];
    for (let read = await reader.read(); !read.done; read = await reader.read()) parts.push(read.value);
    return concat(parts);
  };
  return { bytes, text: async () => decode(await bytes()), stream: () => stream };
}

/** What a script gave as a body, with the Content-Type that it implies. */
export function extractBody(value: unknown): [source: Source, type?: string] {
  const kind = kindOf(value);
  if (kind === 'ReadableStream') return [streamSource(value as ReadableStream<Uint8Array>)];
  if (kind === 'URLSearchParams') return [sourceOf(`${value}`), 'application/x-www-form-urlencoded;charset=UTF-8'];
  if (kind === 'Blob' || kind === 'File') return [sourceOf((value as Blob)[BYTES]), (value as Blob).type];
  if (kind === 'FormData') {
    const [type, bytes] = multipart().encodeMultipart(value as FormData);
    return [sourceOf(bytes), type];
  }
  const bytes = copyBytes(value);
  return bytes ? [sourceOf(bytes)] : [sourceOf(`${value}`), 'text/plain;charset=UTF-8'];
}

export interface BodyState {
  headers: Headers;
  source?: Source;
  /** Once the page has asked for it, the stream is the only way to the body. */
  stream?: ReadableStream<Uint8Array>;
  isUsed?: boolean;
}

export function setBody(state: BodyState, value: unknown): void {
  const [source, type] = extractBody(value);
  state.source = source;
  if (type && !state.headers.has('content-type')) state.headers.set('content-type', type);
}

export function consume(state: BodyState): Source {
  if (state.isUsed || state.stream?.locked) throw new TypeError('body stream already read');
  state.isUsed = !!state.source;
  return state.stream ? streamSource(state.stream) : (state.source ?? sourceOf(''));
}

/** Leaves `state` one branch of its body, and returns the other. */
export function split(state: BodyState): Source | undefined {
  if (state.isUsed) throw new TypeError('Body is already used');
  if (!state.source || (state.source.ready !== undefined && !state.stream)) return state.source;
  const [ours, theirs] = (state.stream ?? state.source.stream()).tee();
  state.stream = ours;
  return streamSource(theirs);
}

export class Body<State extends BodyState> {
  declare [STATE]: State;

  get headers() {
    return this[STATE].headers;
  }
  get bodyUsed() {
    return !!(this[STATE].isUsed || this[STATE].stream?.locked);
  }
  get body() {
    const state = this[STATE];
    state.stream ??= state.isUsed ? streamOf(new Uint8Array()) : state.source?.stream();
    return state.stream ?? null;
  }

  async text() {
    return await consume(this[STATE]).text();
  }
  async json() {
    return parseJson(await consume(this[STATE]).text());
  }
  async bytes() {
    return await consume(this[STATE]).bytes();
  }
  async arrayBuffer() {
    return (await consume(this[STATE]).bytes()).buffer;
  }
  async blob() {
    return new (blobs().Blob)([await consume(this[STATE]).bytes()], {
      type: this.headers.get('content-type')?.replace(/;\s+/g, ';'),
    });
  }
  async formData() {
    return multipart().decodeForm(await consume(this[STATE]).bytes(), this.headers.get('content-type') ?? '');
  }
}
