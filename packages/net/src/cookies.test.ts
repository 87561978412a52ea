import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Jar } from './cookies.js';
import { parseCookieDate } from './set-cookie.js';

const PAGE = 'https://www.shop.test/a/b';

function jarWith(...lines) {
  const jar = new Jar();
  jar.receive(lines.join('\n'), new URL(PAGE), 'same-site');
  return jar;
}

test.each([
  [['a=1', 'b=2; Path=/', 'c=3; Path=/a/b'], 'c=3; a=1; b=2'],
  [['a=1', 'b=2', 'a=3'], 'b=2; a=3'],
  [[' a = "x y" ; unknown', 'bare', 'e='], 'a="x y"; bare; e='],
  [['a=1', 'a=; Max-Age=0'], ''],
  [['a=1', 'a=; expires=Thu, 01 Jan 1970 00:00:00 GMT'], ''],
  [['a=1; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT', 'b=2; Expires=soon'], 'a=1; b=2'],
  [['a=1; Path=/a/bc', 'b=2; Path=/ab', 'c=3; Domain=other.test'], ''],
  [['a=1; SameSite=None', '__Secure-b=2', '__Host-c=3; Secure', '__Host-d=4; Secure; Path=/'], '__Host-d=4'],
  [[`a=${'x'.repeat(4096)}`, 'b=2; HttpOnly'], ''],
])('after %j a script reads %j', (lines, expected) => {
  expect(jarWith(...lines).readForScript(PAGE)).toBe(expected);
});

test('a script can neither set nor replace an HttpOnly cookie', () => {
  const jar = jarWith('sid=1; HttpOnly');
  jar.writeFromScript(PAGE, 'sid=2');
  jar.writeFromScript(PAGE, 'new=3; HttpOnly');
  expect(jar.header(new URL(PAGE), 'same-site')).toBe('sid=1');
});

test('plain HTTP neither gets nor replaces a Secure cookie', () => {
  const jar = jarWith('a=1; Secure');
  const plain = new URL(PAGE.replace('https', 'http'));
  jar.receive('a=2', plain, 'same-site');
  expect([jar.header(plain, 'same-site'), jar.readForScript(PAGE)]).toEqual(['', 'a=1']);
});

test("a script's write can be taken back, unless a server has set the cookie since", () => {
  const jar = jarWith('a=1', 'b=1');
  const undo = ['a=2', 'b=2', 'c=2'].map((text) => jar.writeFromScript(PAGE, text));
  jar.receive('b=3', new URL(PAGE), 'same-site');
  for (const each of undo.reverse()) each();
  expect(jar.readForScript(PAGE)).toBe('b=3; a=1');
});

test('the oldest cookies make way', () => {
  const cookies = jarWith(...Array.from({ length: 500 }, (_, index) => `c${index}=1`)).list();
  expect([cookies.length, cookies.at(-1).name]).toEqual([180, 'c499']);
});

test.each(['Sunday, 06-Nov-94 08:49:37 GMT', 'Sun Nov  6 08:49:37 1994', 'Sun Nov 06 1994 08:49:37 GMT+0100 (CET)'])(
  'the date %s',
  (text) => {
    expect(parseCookieDate(text)).toBe(784111777);
  },
);

test('any HTTP date is read back', () => {
  const dates = fc.date({ min: new Date('1970'), max: new Date('9999'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, (date) => parseCookieDate(date.toUTCString()) === Math.floor(date / 1000)),
    { seed: 1 },
  );
});

test('no text from a script reaches another site, or breaks the header', () => {
  const parts = fc.constantFrom(
    'a',
    '=',
    ';',
    ' ',
    '\r\n',
    '.',
    'Domain=',
    'test',
    'shop.test',
    'other.test',
    'Path=/',
  );
  fc.assert(
    fc.property(fc.string({ unit: parts }), (text) => {
      const jar = new Jar();
      jar.writeFromScript(PAGE, text);
      expect(jar.list('https://other.test/a/b')).toEqual([]);
      expect(jar.header(new URL(PAGE), 'same-site')).not.toMatch(/[\r\n;]/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
