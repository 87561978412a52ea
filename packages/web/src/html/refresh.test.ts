import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRefresh } from './refresh.js';

const BASE = 'http://site.test/a/';

test.each([
  ['5', 5, undefined],
  [' 1.9 ; ', 1, undefined],
  ['0; URL=/b', 0, 'http://site.test/b'],
  ['0;url = b', 0, 'http://site.test/a/b'],
  ['.5, b', 0, 'http://site.test/a/b'],
  ['2 urls', 2, 'http://site.test/a/urls'],
  [`0; url='b?q=1' ignored`, 0, 'http://site.test/a/b?q=1'],
  ['0; url="b', 0, 'http://site.test/a/b'],
])('%j is a refresh', (content, seconds, url) => {
  expect(parseRefresh(content, BASE)).toEqual({ seconds, url });
});

test.each(['', 'url=/b', '-1; /b', '1x; /b', '0; http://', '0; javascript:go()'])('%j is ignored', (content) => {
  expect(parseRefresh(content, BASE)).toBeUndefined();
});

test('any content gives nothing, or a delay and an absolute URL', () => {
  const property = fc.property(fc.constantFrom('', '0;', '3, url='), fc.string(), (start, rest) => {
    const refresh = parseRefresh(start + rest, BASE);
    return !refresh || (refresh.seconds >= 0 && URL.canParse(refresh.url ?? BASE));
  });
  fc.assert(property, { seed: 1 });
});
