// Whatever a page's text looks like, a Markdown parser must read it back as that text, and find no markup of its making.
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { queryAll, textOf, toMarkdown } from '../src/read/index.js';
import { load } from './page.js';

const TEXT = [
  ...'ab1 *_`~[]()!#>-+=|.:\\',
  ' ',
  'word',
  '&lt;',
  '&amp;',
  'amp;',
  '1. ',
  '---',
  '```',
  '](x)',
  '&lt;b>',
];
const INLINE = ['b', 'i', 'del', 'code', 'span', 'a href=/to'];
const BLOCKS = ['p', 'div', 'h2', 'blockquote', 'pre', 'ul><li', 'ol><li', 'li', 'table><tr><th>h<th', 'td'];

const tags = (names) => names.flatMap((name) => [`<${name}>`, `</${/\w+/.exec(name)}>`]);
const letters = (root) => textOf(root).replace(/[\s;]+/g, '');

test.each([
  ['inline markup', [...TEXT, ...tags(INLINE), '<br>']],
  ['blocks', [...TEXT, ...tags(INLINE), ...tags(BLOCKS), '<br>', '<hr>']],
])('%s survives a round trip', async (_name, pieces) => {
  const parser = new MarkdownIt({ html: true });
  const page = fc.array(fc.constantFrom(...pieces), { maxLength: 16, size: 'max' }).map((parts) => parts.join(''));
  const property = fc.asyncProperty(page, async (html) => {
    const { snapshot, root } = await load(html);
    const markdown = toMarkdown(snapshot);
    const again = await load(parser.render(markdown));
    expect(letters(again.root), markdown).toBe(letters(root));
    for (const link of queryAll(again.root, 'a')) expect(link.attribs.href, markdown).toBe('http://shop.test/to');
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.LP_PROPERTY_RUNS ?? 1000) });
});
