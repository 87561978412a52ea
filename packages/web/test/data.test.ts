import { DEFAULT_LIMITS } from '@lp/base/limits';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  extract,
  formsOf,
  linksOf,
  linkUrls,
  parseSchema,
  resolveUrl,
  structuredDataOf,
  toHtml,
} from '../src/read/index.js';
import { load } from './page.js';

describe('extract', () => {
  const html = `<h1> Shop </h1><ul><li data-id=1><a href=a>One</a><ul><li>Inner</ul><li data-id=2><a href="/b">Two</a></ul>
    <input type=password value=hunter2>`;
  const run = async (schema) => extract((await load(html)).snapshot, parseSchema(schema, DEFAULT_LIMITS));

  test('every kind of field', async () => {
    const { data, warnings } = await run({
      title: 'h1',
      none: 'h2',
      names: ['a'],
      first: [{ selector: 'a', attr: 'HREF', raw: true, limit: 1 }],
      items: [
        {
          selector: '[data-id]',
          fields: { id: { attr: 'data-id' }, url: { selector: ':scope > a', attr: 'href' }, all: '' },
        },
      ],
      password: { selector: 'input', attr: 'value' },
      missing: { selector: 'h1', attr: 'constructor' },
    });
    expect(warnings).toEqual([]);
    expect(data).toEqual({
      title: 'Shop',
      none: null,
      names: ['One', 'Two'],
      first: ['a'],
      items: [
        { id: '1', url: 'http://shop.test/a/a', all: 'OneInner' },
        { id: '2', url: 'http://shop.test/b', all: 'Two' },
      ],
      password: '*****',
      missing: null,
    });
  });

  test('takes JSON text as editors save it, with any names', async () => {
    expect(JSON.stringify((await run('\ufeff{"__proto__": "h1"}\r\n')).data)).toBe('{"__proto__":"Shop"}');
  });

  test('warns when nothing matched', async () => {
    expect(await run({ a: 'h2', b: ['h3'] })).toEqual({
      data: { a: null, b: [] },
      warnings: [expect.stringContaining('No selector')],
    });
  });

  test('names the required field that is missing', async () => {
    await expect(
      run({ rows: [{ selector: '[data-id]', fields: { sub: { selector: 'ul', required: true } } }] }),
    ).rejects.toMatchObject({
      code: 'required_missing',
      message: expect.stringContaining('"rows[1].sub"'),
    });
  });

  const endless = { selector: 'a' };
  Object.assign(endless, { fields: { again: endless } });
  test.each([
    ['{title: "h1"}', 'bad_schema', 'not valid JSON'],
    ['["h1"]', 'bad_schema', 'not a list'],
    [{}, 'bad_schema', 'names nothing'],
    [{ a: 3 }, 'bad_schema', '"a" is a number'],
    [{ a: ['h1', 'h2'] }, 'bad_schema', 'has 2 items'],
    [{ a: [['h1']] }, 'bad_schema', 'is a list'],
    [{ a: { name: 'h1' } }, 'bad_schema', 'unknown option "name"'],
    [{ a: [{ selector: 'a', limit: -1 }] }, 'bad_schema', '"limit"'],
    [{ a: endless }, 'bad_schema', 'deep'],
    [{ a: { fields: { b: 'p[' } } }, 'bad_selector', '"a.b"'],
    [' '.repeat(2 ** 21), 'input_too_large', 'schema'],
  ])('refuses schema %#', (schema, code, message) => {
    expect(() => parseSchema(schema, DEFAULT_LIMITS)).toThrow(
      expect.objectContaining({ code, message: expect.stringContaining(message) }),
    );
  });

  test('any JSON is either refused clearly or can be read', async () => {
    const { snapshot } = await load(html);
    const { spec } = fc.letrec((tie) => ({
      spec: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom('a', '', 'li >', 1, null, true),
        fc.array(tie('spec'), { maxLength: 2 }),
        fc.dictionary(fc.constantFrom('selector', 'attr', 'fields', 'limit', 'raw', 'x'), tie('spec'), { maxKeys: 2 }),
      ),
    }));
    const property = fc.property(spec, (value) => {
      try {
        expect(extract(snapshot, parseSchema({ value }, DEFAULT_LIMITS)).data).toHaveProperty('value');
      } catch (error) {
        expect(error.code).toMatch(/^bad_(schema|selector)$/);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('links', () => {
  test('follow the base element, come once, and outlive one that cannot be parsed', async () => {
    const view =
      await load(`<base href=/docs/><a href=intro hidden>Hidden</a><a href="http://">Bad</a><a href=intro>Intro</a>
      <a href="javascript:go()">No</a><a href="mailto:a@b.test?subject='x'"></a><iframe srcdoc="<a href=inner>In</a>"></iframe>`);
    const urls = ['http://shop.test/docs/intro', 'mailto:a@b.test?subject=%27x%27', 'http://shop.test/docs/inner'];
    expect(linkUrls(view.snapshot)).toEqual(urls);
    expect(linksOf(view).map(({ text }) => text)).toEqual(['Intro', undefined, 'In']);
  });

  test('the short cut for plain URLs gives what the URL parser does', () => {
    const url = fc
      .array(fc.constantFrom(...'//..a%#?:@ ~_(é\\', '%2e', '%2E'), { maxLength: 8 })
      .map((parts) => parts.join(''));
    const base = fc.constantFrom('http://a/b/c?d#e', 'https://u:p@shop.test:8443/', 'http://shop.test', 'about:blank');
    const property = fc.property(url, base, (url, base) => resolveUrl(url, base) === URL.parse(url, base)?.href);
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

test('forms list what a person fills in', async () => {
  const view =
    await load(`<form id=f action=login method=POST><input type=hidden name=t value=1><input name=pw type=password value=x required>
    <fieldset disabled><textarea name=note placeholder=Say></textarea></fieldset><button>Go</button></form>
    <select form=f name=size><option>S<option selected value=l>Large</select>`);
  expect(formsOf(view)).toEqual([
    {
      backendNodeId: 1,
      action: 'login',
      method: 'post',
      fields: [
        {
          backendNodeId: 2,
          tagName: 'input',
          name: 'pw',
          inputType: 'password',
          required: true,
          disabled: false,
          value: '*****',
        },
        { backendNodeId: 3, tagName: 'textarea', name: 'note', required: false, disabled: true, placeholder: 'Say' },
        {
          backendNodeId: 4,
          tagName: 'select',
          name: 'size',
          required: false,
          disabled: false,
          value: 'l',
          options: [
            { value: 'S', text: 'S' },
            { value: 'l', text: 'Large', selected: true },
          ],
        },
      ],
    },
  ]);
});

test('HTML is written as Chromium writes it, with passwords masked', async () => {
  const body = '<p title="&lt;&quot;">a&nbsp;&amp;<br><!--c--></p><template><i></i></template><script>a<b</script>';
  const { snapshot, $ } = await load(`${body}<input type=password value=hunter2>`);
  expect(toHtml(snapshot)).toBe(
    `<!DOCTYPE html><html><head></head><body>${body}<input type="password" value="*****"></body></html>`,
  );
  expect(toHtml(snapshot, $('template'))).toBe('<template><i></i></template>');
});

describe('structured data', () => {
  const read = async (html, headers) => structuredDataOf((await load(html)).snapshot, headers);

  test('recovers slightly invalid JSON-LD, and skips the rest', async () => {
    const blocks = [
      '{"a":"x\ny"}',
      '{"a":1};',
      '//<![CDATA[\n{"a":"http://b"}\n//]]>',
      '{broken',
      '/*<![CDATA[*/[1,]/*]]>*/',
      '{"a":"it\\\'s"}',
      '',
    ];
    const { jsonLd } = await read(
      blocks.map((block) => `<script type="application/ld+json">${block}</script>`).join(''),
    );
    expect(jsonLd.map((text) => JSON.parse(text))).toEqual([
      { a: 'x\ny' },
      { a: 1 },
      { a: 'http://b' },
      [1],
      { a: "it's" },
    ]);
  });

  test('reads meta tags, links and Link headers', async () => {
    const data = await read(
      `<title>T</title><meta property=og:image content=a><meta property=og:image content=b><meta name=twitter:card content=summary>
       <meta name=Description content=D><link rel=canonical href=/c><link rel=alternate hreflang=de href=/de><link rel=stylesheet href=s>`,
      { link: '</a,2>; title="x, y"; rel="next", </s>; rel=preload' },
    );
    expect(data).toEqual({
      jsonLd: [],
      openGraph: { image: ['a', 'b'] },
      twitterCard: { card: 'summary' },
      meta: { title: 'T', description: 'D' },
      links: { canonical: 'http://shop.test/c' },
      alternate: [{ href: 'http://shop.test/de', hreflang: 'de' }],
      linkHeaders: [{ rel: 'next', href: 'http://shop.test/a,2' }],
    });
  });

  test('reads microdata, with references that loop', async () => {
    const { microdata } =
      await read(`<div itemscope itemtype=https://schema.org/Product itemref=offer><img itemprop=image src=/i.png></div>
      <div id=offer itemprop=offers itemscope><b itemprop=price content=5>$5</b><i itemprop=again itemscope itemref=offer></i></div>`);
    expect(microdata).toEqual([
      {
        type: ['https://schema.org/Product'],
        properties: {
          image: ['http://shop.test/i.png'],
          offers: [{ properties: { price: ['5'], again: [{ properties: {} }] } }],
        },
      },
    ]);
  });
});
