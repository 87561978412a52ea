import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomic } from '@lp/base/files/atomic';
import { stateDir } from '@lp/base/files/state';
import { decodeText, encodeText, readTextFile } from '@lp/base/files/text';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tempDir } from '../../../../test/support/index.js';
import { parseCookieFile, updateCookieFile } from './cookies.js';
import { readProfile, writeProfile } from './profiles.js';

const seeded = { seed: 7, numRuns: 200 };

test('text comes back the same from every format, with the format', () => {
  const format = fc.record({
    encoding: fc.constantFrom('utf-8', 'utf-16le', 'utf-16be'),
    bom: fc.boolean(),
    eol: fc.constantFrom('\n', '\r\n'),
  });
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'grapheme' })), format, (lines, chosen) => {
      const saved = { ...chosen, bom: chosen.bom || chosen.encoding !== 'utf-8' };
      const text = ['first', ...lines, ''].join('\n');
      expect(decodeText(encodeText(text, saved), 'a.lp')).toEqual({ text, format: saved });
    }),
    seeded,
  );
});

test('a byte that is not UTF-8 is refused, with its line', () => {
  const bytes = Buffer.concat([Buffer.from('Zürich\r\n# it'), Buffer.of(0x92), Buffer.from('s')]);
  expect(() => decodeText(bytes, 'a.lp')).toThrow('Line 2 of a.lp is not valid UTF-8.');
});

test('a file that cannot be used says why', async () => {
  const folder = tempDir({ big: 'x'.repeat(11), binary: 'PK\x03\x04\0\0' });
  const read = (name) => readTextFile(join(folder, name), { what: 'script', maxBytes: 10 });
  await expect(read('none')).rejects.toThrow('does not exist');
  await expect(read('big')).rejects.toMatchObject({ code: 'input_too_large' });
  await expect(read('binary')).rejects.toThrow('that UTF-8 text does not have');
});

test('an atomic write keeps the mode and a link, and leaves nothing behind when it fails', async () => {
  const folder = tempDir({ real: 'old' });
  chmodSync(join(folder, 'real'), 0o600);
  symlinkSync('real', join(folder, 'link'));
  await writeAtomic(join(folder, 'link'), 'new');
  await expect(writeAtomic(join(folder, 'link'), 5 as never)).rejects.toMatchObject({ code: 'io' });
  expect(readFileSync(join(folder, 'real'), 'utf8')).toBe('new');
  expect(statSync(join(folder, 'real')).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(['link', 'real']);
});

test('cookie files of every kind give the same cookie', () => {
  const word = fc.stringMatching(/^[a-z][\w=-]{0,10}$/);
  fc.assert(
    fc.property(word, word, fc.boolean(), fc.boolean(), (name, value, secure, httpOnly) => {
      const cookie = { name, value, domain: '.shop.test', path: '/', expires: 1_900_000_000, secure, httpOnly };
      const files = [
        JSON.stringify([cookie]),
        JSON.stringify({ cookies: [{ ...cookie, expires: undefined, expirationDate: cookie.expires }] }),
        JSON.stringify([{ ...cookie, expires: new Date(cookie.expires * 1000) }]),
        ['.shop.test', true, '/', secure, cookie.expires, name, value]
          .map((cell) => `"${cell}" `)
          .join('\t')
          .replace(/^"/, httpOnly ? '#HttpOnly_"' : '"'),
        `# comment\n\n${httpOnly ? '#HttpOnly_' : ''}shop.test\tTRUE\t/\t${secure}\t${cookie.expires}\t${name}\t${value}`,
      ];
      for (const text of files) expect(parseCookieFile(text, 'file')).toEqual([cookie]);
    }),
    seeded,
  );
});

test.each([
  [
    '# Mine\n.a.test\tTRUE\t/\tFALSE\t0\tkept\t1\na.test\tFALSE\t/\tFALSE\t0\tchanged\t1\na.test\tFALSE\t/\tFALSE\t0\tgone\t1\n',
    '# Mine\n.a.test\tTRUE',
  ],
  ...[(cookies) => cookies, (cookies) => ({ cookies, origins: [{ origin: 'Mine' }] })].map((wrap) => [
    JSON.stringify(
      wrap(['kept', 'changed', 'gone'].map((name) => ({ name, value: '1', domain: 'a.test', storeId: 'Mine' }))),
    ),
    '"storeId": "Mine"',
  ]),
])('a cookie jar takes the changes of a run, and keeps the rest: %#', (text, kept) => {
  const [first, changed, gone] = parseCookieFile(text, 'jar');
  const after = [
    { ...changed, value: '2' },
    { ...gone, name: 'new', httpOnly: true, expires: 1_900_000_000 },
  ];
  // Another run saved the first one meanwhile.
  const updated = updateCookieFile(text, 'jar', [changed, gone], after);
  expect(parseCookieFile(updated, 'jar')).toEqual([first, ...after]);
  expect([updated[0], updated.includes(kept), updated.includes('origins')]).toEqual([
    text[0],
    true,
    text.includes('origins'),
  ]);
});

test('a broken cookie file names the place, and quotes no value', () => {
  expect(() => parseCookieFile('[{"name":"a","value":"1"}]', 'c.json')).toThrow('Cookie 1 in c.json has no domain');
  expect(() => parseCookieFile('[\n{"value":"hidden",}]', 'c.json')).toThrow(/^c.json is not valid JSON at line 2.$/);
  expect(() => parseCookieFile('sid=7', 'c.txt')).toThrow('Line 1 of c.txt');
});

test('a profile is private, ignored by git, and refused when it is from a newer lp', async () => {
  const folder = tempDir();
  const profile = { cookies: [], origins: [], userAgent: 'Agent/1' };
  const path = await writeProfile('shop', profile, folder);
  expect(await readProfile('shop', folder)).toEqual(profile);
  expect(statSync(path).mode & 0o077).toBe(0);
  expect(readFileSync(join(stateDir(folder), '.gitignore'), 'utf8')).toBe('*\n');
  writeFileSync(path, '{"version":2}');
  await expect(readProfile('shop', folder)).rejects.toThrow('newer lp');
  await expect(readProfile('../shop', folder)).rejects.toMatchObject({ code: 'usage' });
});
