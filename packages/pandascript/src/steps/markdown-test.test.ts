import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../../../../test/support/index.js';
import { readMarkdownTest } from './markdown-test.js';

const read = (files: Record<string, string | Uint8Array>) => readMarkdownTest(join(tempDir(files), 'a_test.md'));
const stepsOf = async (files) => (await read(files)).steps.map(({ text }) => text);

const FILE = '---\nversion: 2\nauth: "admin" # saved\n---\n# Café\n\nProse.\n\n- One\n  * Two\n3. Three\n';

test.each([
  ['plain', FILE],
  ['BOM and CRLF', `\ufeff${FILE.replaceAll('\n', '\r\n')}`],
  ['pasted', FILE.replace('- One', '\u200b– One').replace('3. Three', '\x1b[32m3. Three\x1b[0m')],
  ['UTF-16', Buffer.from(`\ufeff${FILE}`, 'utf16le')],
  ['trailing spaces, no final newline', FILE.replaceAll('\n', '  \n').trimEnd()],
])('reads front matter, the title and steps: %s', async (_, content) => {
  expect(await read({ 'a_test.md': content })).toMatchObject({
    version: 2,
    auth: 'admin',
    title: 'Café',
    steps: [
      { text: 'One', line: 9 },
      { text: 'Two', line: 10 },
      { text: 'Three', line: 11 },
    ],
  });
});

test('is version 1 by default, and titled by its file', async () => {
  expect(await read({ 'a_test.md': '- One' })).toMatchObject({ version: 1, title: 'a' });
});

test('skips code, comments and rulers, and joins a wrapped step', async () => {
  const text = '---\n- [ ] One <!-- why -->\n  goes on\n```\n- no\n```\n<!--\n- no\n-->\n* * *\n<!-- - no -->\n- Two';
  expect(await stepsOf({ 'a_test.md': text })).toEqual(['One goes on', 'Two']);
});

test('a check that is no list item is noted, and does not run', async () => {
  const { steps, strays } = await read({ 'a_test.md': "Verify this by hand.\n- One\n\nVerify 'x' is visible" });
  expect([steps.length, strays]).toMatchObject([1, [{ line: 4 }]]);
});

test('imports are relative and recursive, and one helper can be used twice', async () => {
  const files = {
    'a_test.md': '@import ./h/login.md\n- Mid\n@import h\\login.md',
    'h/login.md': '# Helper\n@import open.md\n- Login',
    'h/open.md': '- Open',
  };
  expect(await stepsOf(files)).toEqual(['Open', 'Login', 'Mid', 'Open', 'Login']);
});

test.each([
  [{ 'a_test.md': '- x\n@import b.md', 'b.md': '@import a_test.md' }, /b\.md:1: importing 'a_test.md' makes a cycle/],
  [{ 'a_test.md': '- x\n@import gone.md' }, /a_test\.md:2: cannot find 'gone.md'/],
  [{ 'a_test.md': '# Nothing' }, /there are no steps/],
  [{ 'a_test.md': '---\nversion: 3\n---\n- x' }, /a_test\.md:2: version '3'/],
  [{ 'a_test.md': '---\nversion: 2\nauth:admin\n---\n- x' }, /a_test\.md:3: .*not valid YAML/],
  [{ 'a_test.md': '---\nversion: 2\n- x' }, /never closed/],
  [{ 'a_test.md': '- x\n```\n- y' }, /a_test\.md:2: this block is never closed/],
])('refuses %j', (files, message) => expect(read(files)).rejects.toThrow(message));

test('imports that multiply are refused at the limit', async () => {
  const files = { 'a_test.md': '@import b.md\n'.repeat(80), 'b.md': '- x\n'.repeat(80) };
  await expect(read(files)).rejects.toMatchObject({ code: 'input_too_large' });
});
