import { readdirSync, readFileSync } from 'node:fs';
import { DEFAULT_LIMITS } from '@lp/base/limits';
import fc from 'fast-check';
import { Parser, parse, parseFragment } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { describe, expect, test } from 'vitest';
import { sharedData } from '../../../../test/support/index.js';
import { formOwnerOf, queryAll, queryFirst, textOf } from '../read/index.js';
import { FastParser } from './fast-parser.js';
import { parseHtml, parseIfInert } from './parse.js';

const PAGE_URL = 'http://shop.test/a/';
const PAGES = sharedData('data', 'pages');

/** What both lp's tree and domhandler's say of a node. */
function describeNode(node) {
  if (node.type === 'doctype' || node.type === 'directive') return ['doctype', node.names?.[0] ?? node['x-name']];
  const attributes = Object.entries(node.attribs ?? {}).map(([name, value]) => [
    name.replace(/^(xlink|xml|xmlns):/, ''),
    value,
  ]);
  return [node.attribs ? 'tag' : node.type, node.name, node.namespace, attributes, node.data];
}

/** One line for each node of a tree, with a check of its links to its neighbours. */
function outline(node, depth = 0, lines = []) {
  lines.push(JSON.stringify([depth, ...describeNode(node)]));
  if (node.content) outline(node.content, depth + 1, lines);
  node.children?.forEach((child, index, all) => {
    if (child.parent !== node || child.prev !== (all[index - 1] ?? null) || child.next !== (all[index + 1] ?? null))
      lines.push('broken link');
    outline(child, depth + 1, lines);
  });
  return lines;
}

const ours = (html, limits = {}) => parseHtml(html, PAGE_URL, { ...DEFAULT_LIMITS, ...limits });
const stock = (html) => parse(html, { treeAdapter: adapter });

const TAGS =
  `a b i p div li pre table tr td caption colgroup col form input textarea title script style noscript svg math desc
  template frameset frame body html head plaintext xmp iframe br nobr h1 DIV sCript my-el`.split(/\s+/);
const PIECES = [
  ...TAGS.flatMap((tag) => [`<${tag}>`, `</${tag}>`, `<${tag} `, `</${tag}`]),
  ...[
    '<',
    '>',
    '/',
    '/>',
    '</',
    '=',
    '"',
    "'",
    ' ',
    '\n',
    '\r',
    '\r\n',
    '\t',
    '\f',
    'x',
    'two words',
    'É',
    '😀',
    '\ud83d',
  ],
  ...['&', '&amp;', '&amp', '&notit;', '&#10;', '&#13;', '&#x20;', '&#0;', '&#', '&nbsp;', '&copy=', '&#x1F600;'],
  ...[
    '<!--',
    '-->',
    '--!>',
    '-',
    '--',
    '<!',
    '<?',
    '<![CDATA[',
    ']]>',
    '<!DOCTYPE html>',
    'a=1',
    'A="x &lt; y"',
    "b='",
  ],
  ...[' type=hidden', ' viewbox=1', ' __proto__=1', ' constructor'],
];
const soupOf = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));
const soup = soupOf(PIECES);
const seeded = { seed: 1, numRuns: Number(process.env.LP_PROPERTY_RUNS ?? 1500) };

describe('the tree is parse5’s', () => {
  test('on tag soup', () => {
    fc.assert(
      fc.property(soupOf([...PIECES, '\0']), (html) => void expect(outline(ours(html))).toEqual(outline(stock(html)))),
      seeded,
    );
  });

  test('when the input comes in chunks', () => {
    const property = fc.property(fc.array(soup, { minLength: 1, maxLength: 3 }), (chunks) => {
      const parser = new FastParser({ treeAdapter: adapter });
      for (const chunk of chunks) parser.tokenizer.write(chunk, false);
      parser.tokenizer.write('', true);
      expect(outline(parser.document)).toEqual(outline(stock(chunks.join(''))));
    });
    fc.assert(property, seeded);
  });

  test('in fragments', () => {
    const property = fc.property(fc.constantFrom(...TAGS), soup, (tag, html) => {
      const context = adapter.createElement(tag, `http://www.w3.org/${tag === 'svg' ? '2000/svg' : '1999/xhtml'}`, []);
      const parser = FastParser.getFragmentParser(context, { treeAdapter: adapter });
      parser.tokenizer.write(html, true);
      expect(outline(parser.getFragment())).toEqual(outline(parseFragment(context, html, { treeAdapter: adapter })));
    });
    fc.assert(property, seeded);
  });

  test('when a script pauses the parser and writes', () => {
    const run = (Kind, html, written) => {
      let writes = 0;
      const parser = new Kind({ treeAdapter: adapter }, undefined, null, () => parser.tokenizer.pause());
      let ended = false;
      parser.tokenizer.write(html, true, () => (ended = true));
      while (!ended) {
        if (writes++ < 2) parser.tokenizer.insertHtmlAtCurrentPos(written);
        parser.tokenizer.resume(() => (ended = true));
      }
      return outline(parser.document);
    };
    const withoutReturns = soupOf(PIECES.filter((piece) => piece !== '\r'));
    const property = fc.property(soup, withoutReturns, (rest, written) => {
      const html = `<p>a<script>1</script>${rest}`;
      expect(run(FastParser, html, written)).toEqual(run(Parser, html, written));
    });
    fc.assert(property, seeded);
  });

  test.skipIf(!PAGES)('on real pages', () => {
    for (const name of readdirSync(PAGES)) {
      const html = readFileSync(`${PAGES}/${name}`, 'utf8');
      expect(outline(ours(html)).join('\n') === outline(stock(html)).join('\n'), name).toBe(true);
    }
  });
});

describe('parseHtml', () => {
  test('a control belongs to the form that was open, though a table moved it out', () => {
    const root = ours('<table><form id=f><tr><td><input id=in></td></tr></form></table><input id=out>');
    expect(formOwnerOf(queryFirst(root, '#in'))).toBe(queryFirst(root, '#f'));
    expect(formOwnerOf(queryFirst(root, '#out'))).toBeUndefined();
  });

  test('an option that is never closed does not swallow the next select', () => {
    const root = ours('<select><option>a</select><select><option>b</select>');
    expect(queryAll(root, 'body > select').map(textOf)).toEqual(['a', 'b']);
  });

  test('declares one shadow root on an element that can have one', () => {
    const shadow = (text) => `<template shadowrootmode=open>${text}</template>`;
    const root = ours(`<div>${shadow('one')}${shadow('two')}light</div><ul>${shadow('three')}</ul>`);
    const host = queryFirst(root, 'div');
    expect(textOf(host.shadow)).toBe('one');
    expect(host.shadow.host).toBe(host);
    expect(queryAll(root, 'template')).toHaveLength(2);
  });

  test('flattens nesting past 512 levels, as Chromium does', () => {
    let depth = 0;
    for (let node = queryAll(ours('<div>'.repeat(600)), 'div').at(-1); node.parent; node = node.parent) depth++;
    expect(depth).toBe(513);
  });

  test.each([
    ['dom_too_deep', '<div>'.repeat(100_000), {}],
    ['dom_too_large', '<br>'.repeat(200), { domNodes: 100 }],
    ['dom_too_large', '<!---->'.repeat(200), { domNodes: 100 }],
  ])('refuses with %s', (code, html, limits) => {
    expect(() => ours(html, limits)).toThrow(expect.objectContaining({ code, url: PAGE_URL }));
  });
});

describe('parseIfInert', () => {
  const inert = (html) =>
    parseIfInert(html, PAGE_URL, DEFAULT_LIMITS, (url) => url.startsWith('http://ads.test/')) !== undefined;

  test.each([
    '<script>go()</script>',
    '<script src=app.js></script>',
    '<script type=" Module ">go()</script>',
    '<script type="">go()</script>',
    '<script language=JavaScript1.2>go()</script>',
    '<svg><script>go()</script></svg>',
    '<svg><script href=a.js /></svg>',
    '<p onClick="go()">',
    '<p>text<body onload="go()">',
    '<iframe src=" java\nscript:go()"></iframe>',

    '<iframe srcdoc="<script>go()</script>"></iframe>',
    '<div><template shadowrootmode=closed><script>go()</script></template></div>',
    '<template></template><script>go()</script>',
  ])('%s can run', (html) => expect(inert(html)).toBe(false));

  test.each([
    '<script type=application/ld+json>{}</script>',
    '<script type=importmap>{}</script>',
    '<script nomodule>go()</script>',
    '<script> </script>',
    '<a href="javascript:history.back()">',
    '<script src="//ads.test/t.js">go()</script>',
    '<base href="http://ads.test/"><script src=t.js></script>',
    '<template><script>go()</script><p onclick="go()"></template>',
    '<noscript><img onerror="go()"></noscript>',
    '<!-- <script>go()</script> --><textarea><script>go()</script></textarea>',
    '<iframe srcdoc="<p>text"></iframe>',
  ])('%s cannot', (html) => expect(inert(html)).toBe(true));
});
