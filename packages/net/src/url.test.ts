import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseUserUrl } from './url.js';

test.each([
  ['example.com', 'https://example.com/'],
  [' example.com:8443/a b?q#h ', 'https://example.com:8443/a%20b?q#h'],
  ['example.com:80', 'http://example.com/'],
  ['example.com:443', 'https://example.com/'],
  ['//example.com', 'https://example.com/'],
  ['localhost:3000/x', 'http://localhost:3000/x'],
  ['127.0.0.1:8080', 'http://127.0.0.1:8080/'],
  ['[::1]:80', 'http://[::1]/'],
  ['HTTP://Example.com', 'http://example.com/'],
  ['data:text/html,hi', 'data:text/html,hi'],
])('%s is %s', (text, url) => expect(parseUserUrl(text)).toBe(url));

test.each([
  '',
  'not a url',
  'http://',
  'ftp://a.test',
  'javascript:alert(1)',
  './page.html',
  'C:\\page.html',
  '42',
  'ann@a.test',
])('%j is refused', (text) => expect(() => parseUserUrl(text)).toThrow(expect.objectContaining({ code: 'bad_url' })));

test('a URL that it gives is read back the same', () => {
  fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true }), fc.boolean(), (url, bare) => {
      const parsed = parseUserUrl(bare ? url.replace(/^https?:\/\//, '') : url);
      return parseUserUrl(parsed) === parsed;
    }),
    { seed: 1 },
  );
});
