import { DEFAULT_LIMITS } from '@lp/base/limits';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { detailsOf, linksOf, queryAll, toHtml, toMarkdown, toTree, visibleText } from '../src/read/index.js';
import { createDocument, createElement, createText, link } from '../src/tree/nodes.js';
import { load } from './page.js';

test.each(['div', 'a', 'li', 'blockquote'])(
  'every reader reaches the bottom of %s nested to the limit',
  async (tag) => {
    const view = await load('');
    view.snapshot.root = createDocument();
    let parent = view.snapshot.root;
    for (let depth = 1; depth < DEFAULT_LIMITS.domDepth; depth++) {
      const element = createElement(tag, 'http://www.w3.org/1999/xhtml');
      element.attribs.href = 'http://shop.test/';
      link(parent, element);
      parent = element;
    }
    link(parent, createText('bottom'));
    await view.restyle();
    const { snapshot } = view;
    const outputs = [
      toMarkdown(snapshot),
      toMarkdown(snapshot, { main: true }),
      toTree(view),
      toHtml(snapshot),
      visibleText(snapshot.root),
    ];
    expect(outputs.map((output) => output.includes('bottom'))).not.toContain(false);
    expect(linksOf(view)).toHaveLength(tag === 'a' ? 1 : 0);
    expect(detailsOf(view, parent).tagName).toBe(tag);
  },
);

test('a selector that could backtrack for ever does not', async () => {
  const { root } = await load('<div>'.repeat(500));
  expect(queryAll(root, `p ${'div '.repeat(12)}`)).toEqual([]);
});

test('styles that multiply stay bounded', async () => {
  const doubling = Array.from({ length: 30 }, (_, level) => `--v${level + 1}:var(--v${level}) var(--v${level})`).join(
    ';',
  );
  const nested = `${'&,&,&{'.repeat(30)}display:none`;
  const sheets = Object.fromEntries(
    Array.from({ length: 30 }, (_, level) => [`/${level}`, `@import "/${level + 1}";`.repeat(2)]),
  );
  const { snapshot } = await load(
    `<style>@import "/0"; p{--v0:a;${doubling};display:var(--v30)} i{${nested}</style><p>text`,
    { sheets },
  );
  expect(toMarkdown(snapshot)).toBe('text\n');
});

test('spans cannot blow a table up', async () => {
  const { snapshot } = await load(`<table>${'<tr><th colspan=1000 rowspan=0>a<td>b'.repeat(300)}</table>`);
  expect(toMarkdown(snapshot).length).toBeLessThan(200_000);
});

test('a broken stylesheet throws nothing and spoils no other', async () => {
  const pieces = [
    ...'{}()[];:,"\'\\&*>@. \n',
    '/*',
    '*/',
    'a',
    '#b',
    '@media ',
    '@layer ',
    '@import ',
    '@supports ',
    '@scope ',
    'url(',
    'var(--x',
    '--x:',
    'display:none',
    'content:',
    '::part(',
    ':is(',
    ':nth-child(',
    '!important',
    'not ',
    'width>',
    '\\110000',
  ];
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: 'max' }),
    async (parts) => {
      const css = parts.join('');
      const { snapshot } = await load(
        `<style>#gone{display:none!important}</style><style>${css}</style><a id=b style='${css.replaceAll("'", '')}'></a><p id=gone>gone`,
      );
      expect(toMarkdown(snapshot)).toBe('');
    },
  );
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.LP_PROPERTY_RUNS ?? 1000) });
});

test('styles can be applied again after a change', async () => {
  const { snapshot, $, restyle } = await load(
    '<style>:not(:checked) + p{display:none}</style><input type=radio><p>More',
  );
  expect(toMarkdown(snapshot)).toBe('');
  $('input').live.checked = true;
  await restyle();
  expect(toMarkdown(snapshot)).toBe('More\n');
});
