import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sharedData } from '../../../../test/support/index.js';
import { decodeResource, encoderFor } from './encoding.js';
import { isPageType, toDocumentSource } from './source.js';

const load = (type, bytes, more = {}) =>
  toDocumentSource(
    {
      url: 'http://a.test/',
      status: 200,
      headers: { ...(type && { 'content-type': type }), ...more },
      isPrivate: false,
    },
    Buffer.from(bytes),
    '',
  );
const encoded = async (encoding, text) => (await encoderFor(encoding))(text);

describe('the encoding that Chromium picks', () => {
  test.each([
    ['text/html; charset=gb2312', '<meta charset=utf-8>', 'GBK'],
    ['text/html; charset="bogus"', '<meta charset=koi8-r>', 'KOI8-R'],
    ['text/html; charset=gbk', '\ufeff<p>', 'UTF-8'],
    ['text/html', '<meta http-equiv=Content-Type content="text/html; charset=euc-jp">', 'EUC-JP'],
    ['text/html', '<meta charset=utf-16>', 'UTF-8'],
    ['text/html', '<script>"<meta charset=koi8-r>"</script><!-- <meta charset=gbk> -->', 'windows-1252'],
    ['text/html', `<head><style>${' '.repeat(20_000)}</style><meta charset=koi8-r>`, 'KOI8-R'],
    ['text/html', `<body><p>${' '.repeat(2000)}</p><meta charset=koi8-r>`, 'windows-1252'],
    ['text/html', '<?xml version="1.0" encoding="koi8-r"?><p>', 'KOI8-R'],
    ['text/html', '<p>é in undeclared UTF-8', 'windows-1252'],
    ['application/json', '"é"', 'UTF-8'],
    ['text/xml', '<a>é</a>', 'UTF-8'],
  ])('%s, case %#', async (type, text, encoding) => expect((await load(type, text)).encoding).toBe(encoding));

  test.each([
    ['Shift_JIS', '今日は天気が良いので、公園まで散歩に行きました。'],
    ['EUC-JP', '今日は天気が良いので、公園まで散歩に行きました。'],
    ['GBK', '今天天气很好，我们一起去公园散步，然后在家里吃了晚饭。'],
    ['EUC-KR', '오늘은 날씨가 좋아서 공원에 산책을 하러 갔습니다.'],
    ['windows-1251', 'Сегодня была хорошая погода, и мы пошли гулять в парк после работы.'],
    ['windows-1252', 'Café crème à 3 €'],
    ['windows-1252', 'Größe'],
    ['windows-1252', '© 2001 Señor Müller – “déjà vu”'],
  ])('undeclared %s is recognised', async (encoding, text) => {
    expect((await load('text/html', await encoded(encoding, `<h1>${text}</h1>`))).html).toBe(`<h1>${text}</h1>`);
  });

  const folder = sharedData('data/encoding');
  test.skipIf(!folder)("html5lib's cases", async () => {
    const cases = readdirSync(folder).flatMap((file) =>
      readFileSync(join(folder, file), 'latin1').split('#data\n').slice(1),
    );
    const wrong = [];
    for (const [data, expected] of cases.map((each) => each.split('\n#encoding\n')))
      if (
        (await load('text/html', Buffer.from(data, 'latin1'))).encoding.toLowerCase() !== expected.trim().toLowerCase()
      )
        wrong.push(data);
    // Chromium misses the same three, where the meta tag is the text of a script or a style.
    expect(wrong).toEqual(Array(3).fill(expect.stringMatching(/<(script|style)[^>]*>.*<meta/)));
  });

  test('any markup gets an encoding', async () => {
    const unit = fc.constantFrom(
      '<meta ',
      'charset',
      '=',
      '"',
      "'",
      '>',
      '<!--',
      '-->',
      '<script>',
      'gbk',
      ' ',
      '\xe9',
    );
    await fc.assert(
      fc.asyncProperty(
        fc.string({ unit }),
        async (text) => (await load('text/html', Buffer.from(text, 'latin1'))).encoding !== '',
      ),
      { seed: 1 },
    );
  });
});

describe('types', () => {
  test.each([
    ['application/ld+json', '{"a":"<b>&"}', '{"a":"&lt;b>&amp;"}</pre>'],
    ['application/rss+xml', '<rss/>', '&lt;rss/></pre>'],
    ['text/plain', '\n<html>', '>\n\n&lt;html></pre>'],
    ['application/xhtml+xml', '<script src="a.js"/><br/><p>x</p>', '<script src="a.js"></script><br/><p>x</p>'],
    [undefined, ' <P>hi', ' <P>hi'],
    [undefined, '<span>hi', '&lt;span>hi</pre>'],
  ])('%s %j', async (type, text, html) => expect((await load(type, text)).html).toContain(html));

  test('nosniff keeps markup without a type as text', async () => {
    expect((await load(undefined, '<p>', { 'x-content-type-options': 'nosniff' })).html).toContain('&lt;p>');
  });

  test.each([
    ['image/png', 'x', 'image/png'],
    [undefined, 'GIF89a', 'image/gif'],
  ])('%s %j is refused by name', async (type, text, name) => {
    await expect(load(type, text)).rejects.toMatchObject({
      code: 'unsupported_type',
      message: expect.stringContaining(name),
    });
    expect(isPageType({ 'content-type': name })).toBe(false);
  });
});

test('a script or stylesheet is decoded by its header, its @charset, or its page', async () => {
  const decoded = (text, type) => decodeResource(Buffer.from(text, 'latin1'), type, 'windows-1252');
  expect(await decoded('\xc3\xa9', 'text/javascript;charset=UTF-8')).toBe('é');
  expect(await decoded('@charset "utf-8";\xc3\xa9', 'text/css')).toBe('@charset "utf-8";é');
  expect(await decoded('\xe9\x80', 'text/javascript')).toBe('é€');
});

test.each([
  ['windows-1252', 'é 100%41 😀', '\xe9 100%41 &#128512;'],
  ['gb2312', '中', '\xd6\xd0'],
  ['utf-16le', 'é', '\xc3\xa9'],
])('a form in %s sends %s', async (encoding, text, bytes) => {
  expect(Buffer.from(await encoded(encoding, text)).toString('latin1')).toBe(bytes);
});
