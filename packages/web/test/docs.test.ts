import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { extract, toMarkdown, toTree } from '../src/read/index.js';
import { load } from './page.js';

function examplesIn(page) {
  const text = readFileSync(new URL(`../../../apps/docs/reference/${page}.md`, import.meta.url), 'utf8');
  return Array.from(text.replaceAll('\r\n', '\n').matchAll(/^```\w+\n(.*?)^```/gms), ([, code]) => code);
}

test('the example of a schema is true', async () => {
  const [html, schema, data] = examplesIn('extract');
  expect(extract((await load(html)).snapshot, JSON.parse(schema)).data).toEqual(JSON.parse(data));
});

test('the examples of Markdown and the tree are true', async () => {
  const [html, markdown, tree] = examplesIn('readers');
  const view = await load(html);
  expect([toMarkdown(view.snapshot), toTree(view)]).toEqual([markdown, tree]);
});
