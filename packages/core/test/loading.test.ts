// What a browser does with replies that are not plain HTML over plain HTTP.
import { createBrowser, fetchPage } from '@lp/core';
import { deferred } from '@lp/core/base';
import { describe, expect, onTestFinished, test } from 'vitest';
import { html, js, needs, serve } from '../../../test/support/index.js';

const typed = (type, body, headers = {}) => ({ headers: { 'content-type': type, ...headers }, body });
const LIGHT = ['static', 'dom'];

async function open(routes, engine = 'auto') {
  const site = await serve(routes);
  const browser = createBrowser({ engine });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.base);
  const times = (path) => site.seen.filter((request) => request.path === path).length;
  return { site, browser, page, times, out: async () => (await page.extract({ out: '#out' })).out };
}

test.each(LIGHT)('on %s, XML has its elements and still reads as text, and SVG has its elements', async (engine) => {
  const feed =
    '<?xml version="1.0"?><rss><item><link>/a?b&amp;c</link><pubDate><![CDATA[<May>]]></pubDate><p/></item></rss>';
  const svg =
    '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/><text id="out">Owl</text></svg>';
  const { page, site, out } = await open(
    { '/': typed('application/rss+xml', feed), '/svg': typed('image/svg+xml', svg) },
    engine,
  );
  expect(await page.extract({ link: 'item > link', date: 'pubDate' })).toEqual({ link: '/a?b&c', date: '<May>' });
  expect(await page.markdown()).toContain(feed);
  await page.goto(`${site.base}/svg`);
  expect(await out()).toBe('Owl');
});

test('a link to a CSV file downloads it, though the user can still open one', async () => {
  const { page, site, out } = await open({
    '/': html('<a id="out" href="/a.csv">Export</a>'),
    '/a.csv': typed('text/csv', 'id\n1'),
  });
  const names = [];
  page.on((event) => event.type === 'download' && names.push(event.download.name));
  await page.click('a');
  expect([names, await out()]).toEqual([['a.csv'], 'Export']);
  await page.goto(`${site.base}/a.csv`);
  expect(await page.markdown()).toContain('id\n1');
});

test.each(LIGHT)(
  "on %s, an image's cookie is there for the next step, and a folder of plain images costs one request",
  async (engine) => {
    const images = '<img src="/visit.gif"><img src="/img/a.png"><img src="/img/b.png">';
    const { page, site, times, out } = await open(
      {
        '/visit.gif': typed('image/gif', '', { 'set-cookie': 'visit=1' }),
        '*': ({ headers }) => html(`${images}<a href="/next">Next</a><p id="out">${headers.cookie}</p>`),
      },
      engine,
    );
    expect(site.seen).toHaveLength(1);
    await page.click('a');
    expect(await out()).toBe('visit=1');
    await page.click('a');
    // Layout fetches an image too, when a click needs its size.
    if (engine === 'static') expect(times('/img/a.png') + times('/img/b.png')).toBe(1);
  },
);

test('preloaded scripts and modules are fetched once, before anything asks for them', async () => {
  const preloads = deferred();
  let asked = 0;
  const { out, times } = await open({
    '/': html(
      `<p id="out"></p><script type="module" src="/a.js"></script>`,
      '<link rel="modulepreload" href="/b.js"><link rel="preload" as="script" href="/c.js">',
    ),
    '/a.js': () =>
      preloads.promise.then(() =>
        js(`import './b.js'; document.head.append(Object.assign(document.createElement('script'), { src: '/c.js' }))`),
      ),
    '*': ({ path }) => {
      if (++asked === 2) preloads.resolve();
      return js(`out.textContent += '${path[1]}'`);
    },
  });
  expect([await out(), times('/b.js'), times('/c.js')]).toEqual(['bc', 1, 1]);
});

describe.skipIf(!needs('chromium'))('with Chromium', () => {
  const twice = (body, type = 'text/html') => typed(type, body, { 'content-length': Array(2).fill(`${body.length}`) });

  test('XML with a stylesheet is transformed', async () => {
    const sheet = `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"><xsl:template match="/">
      <html><p id="out"><xsl:value-of select="tide"/> m</p></html></xsl:template></xsl:stylesheet>`;
    const tide = '<?xml version="1.0"?>\n<?xml-stylesheet type="text/xsl" href="/a.xsl"?><tide>4.2</tide>';
    expect(await (await open({ '/': typed('text/xml', tide), '/a.xsl': typed('text/xsl', sheet) })).out()).toBe(
      '4.2 m',
    );
  });

  test('a page in malformed HTTP moves up, unless the engine is pinned', async () => {
    const { site, browser, out } = await open({ '/': twice('<p id="out">Open</p>') });
    expect(await out()).toBe('Open');
    expect(await browser.fetch(site.base)).toMatchObject({
      engine: 'browser',
      content: expect.stringContaining('Open'),
    });
    await expect(open({ '/': twice('x') }, 'static')).rejects.toMatchObject({ code: 'bad_response' });
  });

  test("a malformed reply to a script's read moves the page up, and one to its write fails it", async () => {
    const asks = (method) =>
      html(
        `<p id="out"></p><script>fetch('/price', { method: '${method}' }).then((r) => r.text()).then((t) => (out.textContent = t))</script>`,
      );
    const { page, site, out } = await open({ '/': asks('GET'), '/write': asks('POST'), '/price': twice('$9') });
    expect([await out(), page.engine]).toEqual(['$9', 'browser']);
    const row = await fetchPage(`${site.base}/write`);
    expect([row.error.code, site.writes().length]).toEqual(['bad_response', 1]);
  });

  test('a malformed stylesheet moves the page up', async () => {
    const { page } = await open({
      '/': html('<p>Shown</p><h1>Gone</h1>', '<link rel="stylesheet" href="/a.css">'),
      '/a.css': twice('h1 { display: none }', 'text/css'),
    });
    expect((await page.markdown()).trim()).toBe('Shown');
  });
});
