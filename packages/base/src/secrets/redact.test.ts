import { expect, test } from 'vitest';
import { redactorFor } from './redact.js';

const request = {
  requestHeaders: { authorization: 'Bearer abcdefghijklmnop', accept: '*/*' },
  responseHeaders: { 'set-cookie': 'sid=0123456789abcdef; Path=/\ntheme=dark' },
};
const redact = redactorFor(request, [], (text) => text.replaceAll('known', '*****'));

test.each([
  [
    'user=known&password=a%26b&user%5Bpw%5D=c&passenger=d&bypass=e',
    'user=*****&password=*****&user%5Bpw%5D=*****&passenger=d&bypass=e',
  ],
  [
    'https://ada:pw@site.test/?access_token=a#id_token=b',
    'https://ada:*****@site.test/?access_token=*****#id_token=*****',
  ],
  [
    '{"accessToken": "a\\"b", "tokens": "2", "newPassword":"c\\\\","x":"y"}',
    '{"accessToken": "*****", "tokens": "2", "newPassword":"*****","x":"y"}',
  ],
  ['; name="password"\r\n\r\nabc\r\n--', '; name="password"\r\n\r\n*****\r\n--'],
  ['abcdefghijklmnop 0123456789abcdef dark', '***** ***** dark'],
])('%j is masked', (text, masked) => {
  expect(redact.text(text)).toBe(masked);
});

test('headers that carry credentials lose their values', () => {
  expect(redact.headers(request.requestHeaders)).toEqual({ authorization: '*****', accept: '*/*' });
});
