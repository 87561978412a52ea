import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeMessage, MessageReader } from './framing.js';

test('messages come out as they went in, however the pipe cuts them', () => {
  const message = fc.record({
    text: fc.string({ unit: 'binary' }),
    payload: fc.option(fc.uint8Array(), { nil: undefined }),
  });
  const property = fc.property(fc.array(message), fc.integer({ min: 1, max: 40 }), (messages, size) => {
    const bytes = Buffer.concat(messages.map(({ text, payload }) => encodeMessage({ text }, payload)));
    const reader = new MessageReader();
    const read = [];
    for (let at = 0; at < bytes.length; at += size)
      reader.push(bytes.subarray(at, at + size), ({ text }, payload) =>
        read.push({ text, payload: payload && new Uint8Array(payload) }),
      );
    expect(read).toEqual(messages);
  });
  fc.assert(property, { seed: 1 });
});

test('a message that is too long is refused by its header', () => {
  const header = encodeMessage({}, 'x'.repeat(100)).subarray(0, 8);
  expect(() => new MessageReader(50).push(header, () => {})).toThrow('too long');
});
