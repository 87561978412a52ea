import { TransformStream } from 'web-streams-polyfill';
import { interfaces } from '../dom/idl.js';
import { encodeUtf8 } from './bytes.js';

export * from 'web-streams-polyfill';

export class TextEncoderStream extends TransformStream<string, Uint8Array> {
  readonly encoding = 'utf-8';

  constructor() {
    super({ transform: (text, controller) => controller.enqueue(encodeUtf8(`${text}`)) });
  }
}

export class TextDecoderStream extends TransformStream<Uint8Array, string> {
  readonly encoding: string;

  constructor(label?: string, options?: TextDecoderOptions) {
    const decoder = new TextDecoder(label, options);
    const pass = (text: string, controller: { enqueue(text: string): void }) => void (text && controller.enqueue(text));
    super({
      transform: (bytes, controller) => pass(decoder.decode(bytes, { stream: true }), controller),
      flush: (controller) => pass(decoder.decode(), controller),
    });
    this.encoding = decoder.encoding;
  }
}
interfaces({ TextEncoderStream, TextDecoderStream });
