import { describe, expect, test } from 'vitest';
import { toMarkdown } from '../src/read/index.js';
import { load, shadow } from './page.js';

const markdown = async (html, options = {}) => toMarkdown((await load(html)).snapshot, options).trimEnd();
const cases = (rows) =>
  test.each(rows)('%s', async (_name, html, expected) => expect(await markdown(html)).toBe(expected));

describe('blocks', () => {
  cases([
    ['headings and paragraphs', '<h1>A</h1><p>b\n  c</p><div role=heading aria-level=3>D</div>', '# A\n\nb c\n\n### D'],
    ['neighbouring blocks do not run together', '<div>red</div><div>green</div>', 'red\ngreen'],
    ['nor do flex items', '<div style="display:flex"><span>red</span><span>green</span></div>', 'red\ngreen'],
    ['two line breaks end a paragraph', 'a<br>b<br><br>c<hr>d', 'a\nb\n\nc\n\n---\n\nd'],
    ['nested lists', '<ol><li>a<ul><li>b<li>c</ul><li><p>d<p>e</ol>f', '1. a\n   - b\n   - c\n2. d\n\n   e\n\nf'],
    ['a list straight inside a list', '<ul><li>a</li><ul><li>b</ul><li>c</ul>', '- a\n  - b\n- c'],
    [
      'numbering',
      '<ol start=9><li>a<li>b<li value=20>c</ol><hr><ol reversed><li>d<li>e</ol>',
      '9. a\n10. b\n20. c\n\n---\n\n2. d\n1. e',
    ],
    ['empty items', '<ul><li><li>a<li> </ul>', '- a'],
    ['tasks', '<ul><li><input type=checkbox checked>a<li><input type=checkbox> b</ul>', '- [x] a\n- [ ] b'],
    ['quotes', '<blockquote><p>a<p>b<blockquote>c</blockquote></blockquote>', '> a\n>\n> b\n>\n> > c'],
    [
      'code keeps its spaces and language',
      '<pre><code class="language-js">if (a)\n  b(`*`)\n</code></pre>',
      '```js\nif (a)\n  b(`*`)\n```',
    ],
    [
      'code in lines of markup',
      '<div class="highlight-py"><pre><div>a</div><div>  b</div></pre></div>',
      '```py\na\n  b\n```',
    ],
    ['code that holds a fence', '<ul><li>a<pre>```\n\nb</pre></ul>', '- a\n\n  ````\n  ```\n\n  b\n  ````'],
    ['text that keeps its lines', '<div style="white-space:pre-line">a\nb</div>', 'a\nb'],
  ]);
});

describe('inline', () => {
  cases([
    ['emphasis leaves its spaces outside', 'a<b> b </b>c <i></i><em><i>d</i></em> <del>e</del>', 'a **b** c *d* ~~e~~'],
    ['emphasis side by side is joined', '<b>a</b><b>b</b>', '**ab**'],
    ['emphasis that Markdown cannot close is dropped', '<b>Price:</b>5 <b>Tax:</b> 1', 'Price:5 **Tax:** 1'],
    ['emphasis around blocks', '<b><p>a<p>b</b>', '**a**\n\n**b**'],
    ['code spans are not escaped', '<code>a_*<b>b</b></code> <code>`c</code>', '`a_*b` `` `c ``'],
    [
      'links are absolute',
      '<base href=/docs/><a href="intro (1">a [1]</a>',
      '[a [1]](http://shop.test/docs/intro%20\\(1)',
    ],
    [
      'a card is linked by its heading',
      '<a href=/c><p>New</p><h3>Title</h3><p>Text</p></a>',
      'New\n\n### [Title](http://shop.test/c)\n\nText',
    ],
    [
      'or else by its first line',
      '<a href=/c><div>Title</div><div>Text</div></a>',
      '[Title](http://shop.test/c)\nText',
    ],
    [
      'an icon link takes its name',
      '<a href=/c aria-label=Cart><svg></svg></a><a href=/d></a>',
      '[Cart](http://shop.test/c)',
    ],
    ['links that lead nowhere are text', '<a href="javascript:go()">a</a> <a href="http://">b</a>', 'a b'],
    ['a heading loses its permalink', '<h2>A <a href=#a>¶</a></h2>', '## A'],
    [
      'images',
      '<img src=/a.png alt=A><img src=/dot.gif width=1><img src=/b.png alt="">',
      '![A](http://shop.test/a.png)',
    ],
    ['lazy images', '<img src="data:image/gif;base64,AA" data-src=/a.png alt=A>', '![A](http://shop.test/a.png)'],
    ['formulas', '10<sup>6</sup> <math alttext="a_1<b"><mi>a</mi></math>', '10^6 $a_1< b$'],
    [
      'fields show no value',
      '<input value=a><input type=password value=b><textarea>c</textarea><button>Go</button>',
      'Go',
    ],
  ]);
});

describe('escapes', () => {
  test.each(['snake_case_name', '2 * 3 (or 4) - 1 + x! {a} #1', '[1] a < b & c | d', 'C:\\Users ~5', '3.14'])(
    'leaves %s alone',
    async (text) => expect(await markdown(text.replace('<', '&lt;'))).toBe(text),
  );
  cases([
    ['emphasis and code', '*a* _b_ `c` ~~d~~', '\\*a\\* \\_b\\_ \\`c\\` \\~\\~d\\~\\~'],
    ['links, tags and entities', '[a](b) &lt;i> &amp;lt;', '[a\\](b) \\<i> \\&lt;'],
    [
      'the start of a line',
      '<p># a<p>- b<p><span>1</span>. c<p>> d<p>---',
      '\\# a\n\n\\- b\n\n1\\. c\n\n\\> d\n\n\\---',
    ],
  ]);
});

describe('tables', () => {
  cases([
    [
      'a block in a cell stays on its row',
      '<table><tr><th>A<th>B<tr><td><p>1<p>2<td>x|y<br>z</table>',
      '| A | B |\n|---|---|\n| 1 2 | x\\|y z |',
    ],
    ['only data cells', '<table><tr><td>1<td>2<tr><td>3<td>4</table>', '| 1 | 2 |\n|---|---|\n| 3 | 4 |'],
    ['only row headers', '<table><tr><th>A<td>1<tr><th>B<td>2</table>', '| | |\n|---|---|\n| A | 1 |\n| B | 2 |'],
    [
      'spans keep the columns in line',
      '<table><caption>C</caption><tr><th colspan=2>A<th>B<tr><td rowspan=2>1<td>2<td>3<tr><td>4<td>5</table>',
      'C\n\n| A | | B |\n|---|---|---|\n| 1 | 2 | 3 |\n| 1 | 4 | 5 |',
    ],
    ['a list in a cell', '<table><tr><th>A<tr><td><ul><li>1<li>2</ul></table>', '| A |\n|---|\n| 1; 2 |'],
    [
      'a layout table is flattened',
      '<table><tr><td><h2>Menu</h2><td><table><tr><th>A<tr><td>1</table></table>',
      '## Menu\n\n| A |\n|---|\n| 1 |',
    ],
    [
      'an ARIA table',
      '<div role=table><div role=row><i role=columnheader>A</i></div><div role=row><i role=cell>1</i></div></div>',
      '| A |\n|---|\n| 1 |',
    ],
  ]);
});

describe('what is shown', () => {
  cases([
    [
      'hidden content is left out',
      `<style>.gone{display:none}</style><p hidden>a<p class=gone>b</p><details><summary>More</summary>c</details><dialog>d</dialog>
       <div style="visibility:hidden">e <b style="visibility:visible">Shown</b></div>`,
      'More\n**Shown**',
    ],
    [
      'scripts and noscript do not leak',
      '<p>Words</p><script>x()</script><noscript><img src=a alt=b></noscript>',
      'Words',
    ],
    [
      'a shadow root in rendered order',
      `<div>${shadow('<h2>Head</h2><slot name=a></slot>')}<p>unslotted<p slot=a>slotted</div>`,
      '## Head\n\nslotted',
    ],
    ['frames', '<p>a</p><iframe srcdoc="<h2>Inner</h2>">fallback</iframe>', 'a\n\n## Inner'],
  ]);

  test('a scope limits it', async () => {
    const { snapshot, $ } = await load('<p>a<ul><li>b</ul><p hidden><b>c</b>');
    expect(toMarkdown(snapshot, { scope: $('ul') })).toBe('- b\n');
    expect(toMarkdown(snapshot, { scope: $('b') })).toBe('');
  });
});

describe('documentation', () => {
  const fenced = (code) => `\`\`\`\n${code}\n\`\`\``;
  const square = '<math><msup><mi>k</mi><mn>2</mn></msup></math>';

  test.each([
    [
      'MathML',
      '<math><mfrac><mn>1</mn><msqrt><mi>x</mi><mo>+</mo><mn>2</mn></msqrt></mfrac></math>',
      '$\\frac{1}{\\sqrt{x+2}}$',
    ],
    ['a formula of its own', 'So <math display=block><msub><mi>a</mi><mn>10</mn></msub></math>', 'So\n\n$$a_{10}$$'],
    ['MathJax 2', `A <span class=MathJax>k2${square}</span><script type=math/tex>k^{2}</script>.`, 'A $k^{2}$.'],
    ['MathJax 3', `<mjx-container class=MathJax><mjx-c>k2</mjx-c>${square}</mjx-container>`, '$k^2$'],
    ['TeX that was not typeset', '<span class=math>\\(a_1\\)</span>', '$a_1$'],
    [
      'line numbers',
      '<pre><span class=linenos>1</span>x = 5\n<span class=linenos>2</span><b>6</b></pre>',
      fenced('x = 5\n6'),
    ],
    ['a column of line numbers', '<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>', fenced('a\nb')],
    [
      'a row for each line',
      '<pre><table><tr><td class=hljs-ln-numbers>1<td>a<tr><td class=hljs-ln-numbers>2<td> b</table></pre>',
      fenced('a\n b'),
    ],
    ['a listing of numbers', '<pre class=line-numbers><code>1\n2</code></pre>', fenced('1\n2')],
    ['copy buttons', '<div><button>Copy</button><pre><button>Run</button>make</pre></div>', fenced('make')],
    ['a copy button with no listing', '<p><button>Copy</button></p>', 'Copy'],
    [
      'definitions',
      '<dl><dt>a<dt>b<dd>One<dd>Two<dl><dt>c<dd>Three</dl></dl>',
      '- a\n- b\n  One\n  Two\n\n  - c\n    Three',
    ],
    [
      'a span that ends with its group',
      '<table><tbody><tr><td rowspan=0>a<td>1<tr><td>2<tbody><tr><td>b<td>3</table>',
      '| a | 1 |\n|---|---|\n| a | 2 |\n| b | 3 |',
    ],
    [
      'headings over headings',
      '<table><tr><th rowspan=2>Bird<th colspan=2>2020<tr><th>May<th>June<tr><td>Owl<td colspan=2>4</table>',
      '| Bird | 2020 May | 2020 June |\n|---|---|---|\n| Owl | 4 | 4 |',
    ],
    [
      'generated text, but no ornament',
      '<style>b::after{content:"12"}b::before{content:"•"}</style><p>Left: <b></b>',
      'Left: **12**',
    ],
  ])('%s', async (_, page, expected) => expect(await markdown(page)).toBe(expected));

  test('select and omit choose the parts, and link targets can be left out', async () => {
    const page = '<p>No</p><div>A <a href=/b>b</a><div>c <i>ad</i></div></div><div><img src=d.png alt=d></div>';
    expect(await markdown(page, { select: 'div', omit: 'i', linkTargets: false })).toBe('A b\nc\n\nd');
    await expect(markdown(page, { select: 'main' })).rejects.toMatchObject({ code: 'not_found' });
  });
});

describe('main', () => {
  const prose = (word) => `<p>${`${word} is a word in a sentence. `.repeat(8)}</p>`;

  test('keeps the article and its title', async () => {
    const text = await markdown(
      `<title>Owls - Site</title><nav><a href=/>Home</a></nav><div><h1>Owls</h1></div>
       <div class="page has-sidebar"><div class=post>${prose('Barn')}<div class=share-bar>Share</div>${prose('Snowy')}</div>
       <div class=sidebar>${prose('Side')}</div><div id=comments>${prose('Comment').repeat(5)}</div></div><footer>Legal</footer>`,
      { main: true },
    );
    expect(text.match(/^\S+ \S+/gm)).toEqual(['# Owls', 'Barn is', 'Snowy is']);
  });

  test('keeps every section, whatever its heading is called', async () => {
    const section = (id, body) => `<div class=section id=${id}><h2><a class=toc-backref>${id}</a></h2>${body}</div>`;
    const text = await markdown(section('intro', prose('A').repeat(9)) + section('related-work', prose('B')), {
      main: true,
    });
    expect(text.match(/^## .*/gm)).toEqual(['## intro', '## related-work']);
  });

  test.each([
    ['a section about comments', `<section id=comments><h2>Comments</h2>${prose('Own')}</section>`],
    [
      'a section with a long id',
      `<div class=sect2 id=share-subscription><div><h2>Slots</h2></div>${prose('Own')}</div>`,
    ],
    ['a warning', '<aside class="admonition warning"><p>Own risk</p></aside>'],
    ['a note at the side', `<aside class=sidebar>${prose('Own')}</aside>`],
    ['a footnote', '<aside role=doc-footnote><a href=#r>1</a> Own</aside>'],
    ['an example', '<div id=login-example><pre>Own()</pre></div>'],
    ['a definition', '<dl><dt id=http.cookies.Morsel>Own<dd>Text</dl>'],
    ['its contents', '<div class=toc><a href=/one>Own chapter</a></div>'],
  ])('keeps %s', async (_, part) => {
    expect(await markdown(`<main><h1>Guide</h1>${prose('A').repeat(5)}${part}</main>`, { main: true })).toContain(
      'Own',
    );
  });

  test.each([
    ['a thread', `<section id=comments><h2>2 replies</h2><div class=comment>${prose('Other')}</div></section>`],
    ['teasers', `<div class=related-posts>${prose('Other')}</div>`],
    ['a pager', '<nav><a href=/2>Other page</a></nav>'],
  ])('drops %s from inside main', async (_, part) => {
    expect(await markdown(`<main><h1>Guide</h1>${prose('A').repeat(5)}${part}</main>`, { main: true })).not.toContain(
      'Other',
    );
  });

  test.each([
    ['footnotes', '<div class=footnotes>1 Own</div>'],
    ['long contents', `<div class=toc>${'<div><a href=/a>Own chapter</a></div>'.repeat(60)}</div>`],
  ])('keeps %s that follow the prose', async (_, part) => {
    expect(await markdown(`<div><div><h1>Guide</h1>${prose('A')}</div>${part}</div>`, { main: true })).toContain('Own');
  });

  test.each(['main', 'div'])('prefers a short %s to a long footer', async (name) => {
    const page = `<${name}><h1>Modules</h1><a href=/a>winreg</a></${name}><div class=footer>${prose('Legal')}</div>`;
    expect(await markdown(page, { main: true, linkTargets: false })).toBe('# Modules\n\nwinreg');
  });

  test('gives the main element of a page with no prose', async () => {
    expect(await markdown('<div>Sale</div><main><a href=/a>Boots</a></main>', { main: true })).toBe(
      '[Boots](http://shop.test/a)',
    );
  });
});
