import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formRequest } from './form-encoding.js';

const send = (entries, rest = {}) =>
  formRequest({ action: 'http://site.test/s?old=1#top', method: '', enctype: '', encoding: 'UTF-8', entries, ...rest });
const text = (bytes) => new TextDecoder().decode(bytes);
const file = { name: 'a"b.txt', type: 'text/plain', bytes: new TextEncoder().encode('one\ntwo') };

test('GET replaces the query and keeps the fragment', async () => {
  expect(await send([['t', 'a\nb c']])).toEqual({ url: 'http://site.test/s?t=a%0D%0Ab+c#top', method: 'GET' });
  expect((await send([])).url).toBe('http://site.test/s?#top');
});

test('a legacy encoding sends its own bytes, and references for what it lacks', async () => {
  const { body } = await send([['q', 'é漢']], { method: 'POST', encoding: 'windows-1252' });
  expect(text(body)).toBe('q=%E9%26%2328450%3B');
});

test('text/plain sends a line for each entry, and a file by its name', async () => {
  const entries = [
    ['a', '1 &\r2'],
    ['f', file],
  ];
  const { headers, body } = await send(entries, { method: 'post', enctype: 'TEXT/plain' });
  expect([headers['content-type'], text(body)]).toEqual(['text/plain', 'a=1 &\r\n2\r\nf=a"b.txt\r\n']);
});

test('multipart escapes names and leaves the bytes of a file alone', async () => {
  const entries = [
    ['a"\n', 'x\ny'],
    ['f', file],
  ];
  const { headers, body } = await send(entries, { method: 'post', enctype: 'multipart/form-data' });
  const boundary = headers['content-type'].split('boundary=')[1];
  expect(text(body).replaceAll(boundary, 'B')).toBe(
    '--B\r\nContent-Disposition: form-data; name="a%22%0D%0A"\r\n\r\nx\r\ny\r\n' +
      '--B\r\nContent-Disposition: form-data; name="f"; filename="a%22b.txt"\r\nContent-Type: text/plain\r\n\r\n' +
      'one\ntwo\r\n--B--\r\n',
  );
});

test('a urlencoded body is what URLSearchParams writes', async () => {
  const word = fc.string({ unit: 'grapheme' });
  const property = fc.asyncProperty(fc.array(fc.tuple(word, word)), async (entries) => {
    expect(text((await send(entries, { method: 'post' })).body)).toBe(String(new URLSearchParams(entries)));
  });
  await fc.assert(property, { seed: 1 });
});
