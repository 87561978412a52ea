import { call, fromBinary, toBinary } from '../bridge.js';

/** The length of `bytes` without a last character that is cut short. */
function wholeLength(bytes: string, encoding: string): number {
  if (encoding.startsWith('utf-16')) return bytes.length & ~1;
  if (encoding !== 'utf-8') return bytes.length;
  const cut = /([\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/.exec(bytes.slice(-3));
  return bytes.length - (cut?.[0].length ?? 0);
}

export class TextEncoder {
  get encoding(): string {
    return 'utf-8';
  }

  encode(text: unknown = ''): Uint8Array {
    return fromBinary(call('encodeUtf8', `${text}`));
  }

  encodeInto(text: string, target: Uint8Array): TextEncoderEncodeIntoResult {
    const most = call('encodeUtf8', `${text}`.slice(0, target.length + 1)).slice(0, target.length);
    const bytes = most.slice(0, wholeLength(most, 'utf-8'));
    target.set(fromBinary(bytes));
    return { read: call('decode', bytes, 'utf-8', false, true)?.length ?? 0, written: bytes.length };
  }
}

export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  #pending = '';
  #isMidStream = false;

  constructor(label: unknown = 'utf-8', options?: TextDecoderOptions) {
    const encoding = call('encodingOf', `${label}`);
    if (encoding === undefined) throw new RangeError(`The encoding label provided ('${label}') is invalid.`);
    this.encoding = encoding;
    this.fatal = Boolean(options?.fatal);
    this.ignoreBOM = Boolean(options?.ignoreBOM);
  }

  decode(input: ArrayBuffer | ArrayBufferView = new ArrayBuffer(0), options?: TextDecodeOptions): string {
    const view = ArrayBuffer.isView(input)
      ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
      : new Uint8Array(input);
    const bytes = this.#pending + toBinary(view);
    const length = options?.stream ? wholeLength(bytes, this.encoding) : bytes.length;
    const text = call('decode', bytes.slice(0, length), this.encoding, this.fatal, this.ignoreBOM || this.#isMidStream);
    this.#pending = bytes.slice(length);
    this.#isMidStream = Boolean(options?.stream) && (this.#isMidStream || length > 0);
    if (text === undefined) throw new TypeError('The encoded data was not valid.');
    return text;
  }
}
