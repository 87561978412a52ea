import { join } from 'node:path';
import { crawl, createBrowser, fetchPage } from '@lp/core';
import { expect, onTestFinished, test } from 'vitest';
import { html, pdf, serve, tempDir } from '../../../test/support/index.js';

async function newPage() {
  const browser = createBrowser();
  onTestFinished(() => browser.close());
  return browser.newPage();
}

test('a PDF reads as its text, and one without text says so', async () => {
  const report = pdf([20, 700, 'Owls'], [10, 660, 'Barn owls <b>hunt'], [10, 648, 'at night.'], [10, 600, 'The end.']);
  const site = await serve({
    '/a': report,
    '/b.pdf': { ...report, headers: { 'content-type': 'application/octet-stream' } },
    '/scan': pdf(),
    '/torn': { ...report, body: '%PDF-' },
  });
  for (const path of ['/a', '/b.pdf'])
    expect((await fetchPage(site.base + path)).content).toBe('## Owls\n\nBarn owls \\<b>hunt\nat night.\n\nThe end.\n');
  expect((await fetchPage(`${site.base}/scan`)).error.message).toContain('holds no text');
  expect((await fetchPage(`${site.base}/torn`)).error.message).toContain('cannot be read');
});

test('extract may be a function, and what it throws is the failure of its page', async () => {
  const site = await serve({ '/': html('<p></p><script>document.querySelector("p").append(11)</script>') });
  expect(await fetchPage(site.base, { extract: async ($) => Number($('p').text()) })).toMatchObject({
    data: 11,
    engine: 'dom',
  });
  const { error } = await fetchPage(site.base, { extract: ($) => $('b')[0].name });
  expect(error).toMatchObject({ code: 'script_failed', message: expect.stringContaining('extract threw') });
});

test.each([
  ['goto', [undefined]],
  ['goto', ['http://a.test', { timeout: '5s' }]],
  ['click', [{ name: 'Save' }]],
  ['click', [undefined]],
  ['fill', ['#q', undefined]],
  ['evaluate', [42]],
  ['route', ['*', undefined]],
  ['markdown', [{ target: null }]],
])('%s refuses %j, with this line in the stack', async (method, args) => {
  const error = await (await newPage())[method](...args).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'LpError', code: 'usage', stack: expect.stringContaining('library.test.ts') });
});

test("a failure on the page has the caller's line too, and a bad option stops the browser from being made", async () => {
  const page = await newPage();
  await page.goto((await serve({ '/': html('') })).base);
  await expect(page.click('b')).rejects.toMatchObject({
    code: 'not_found',
    stack: expect.stringContaining('library.test.ts'),
  });
  expect(() => createBrowser({ allowHosts: 'a.test' })).toThrow('allowHosts must be a list of strings');
});

test('a route that throws fails the read', async () => {
  const site = await serve({ '/': html('<script>fetch("/api")</script>') });
  const page = await newPage();
  await page.route('*/api', () => ({ price: 1 }));
  await expect(page.goto(site.base).then(() => page.markdown())).rejects.toThrow('must return a Response');
});

test("a request obeys the browser's guards", async () => {
  const site = await serve({});
  const browser = createBrowser({ readOnly: true });
  onTestFinished(() => browser.close());
  await expect(browser.request(site.base, { method: 'DELETE' })).rejects.toMatchObject({ code: 'read_only' });
  await expect(browser.request(site.base, { body: 'x' })).rejects.toMatchObject({ code: 'usage' });
  expect(site.seen).toEqual([]);
});

test('a download is streamed, past the limits of a page', async () => {
  let finish = () => {};
  const site = await serve({
    '/': (_, response) => {
      response.write('first');
      finish = () => response.end('x'.repeat(5000));
    },
  });
  const browser = createBrowser({ limits: { transferBytes: 1000, bodyBytes: 1000 } });
  onTestFinished(() => browser.close());
  let size = 0;
  for await (const chunk of (await browser.request(site.base)).body) {
    if (size === 0) finish();
    size += chunk.length;
  }
  expect(size).toBe(5005);
});

test('a crawl acts on a page before the read, takes more URLs, and counts what it skips', async () => {
  const site = await serve({
    '/': html('<button onclick="this.outerHTML = `<h1>More</h1><a href=/a>a</a><a href=/b.png>b</a>`">Show</button>'),
    '*': ({ path }) => html(`<h1>${path}</h1>`),
  });
  const beforeRead = (page) => page.url.endsWith('/') && page.click('button');
  const run = crawl(site.base, { beforeRead, extract: ($) => $('h1').text() });
  const titles = [];
  for await (const { data } of run) {
    titles.push(data);
    run.add(`${site.base}/hidden`);
  }
  expect([titles.sort(), run.skipped]).toEqual([['/a', '/hidden', 'More'], { not_a_page: 1 }]);
  expect(() => run.add(site.base)).toThrow('has ended');
});

test('a crawl goes on from a page that lacks what was asked for', async () => {
  const site = await serve({ '/': html('<a href=/owl>Owl</a>'), '/owl': html('<main>$11</main>') });
  const rows = [];
  for await (const row of crawl(site.base, { select: 'main' })) rows.push(row.error?.code ?? row.content);
  expect(rows).toEqual(['not_found', '$11\n']);
});

test('with a journal, a crawl goes on from the row that its reader had not finished with', async () => {
  const site = await serve({
    '/robots.txt': '',
    '*': ({ path }) => html(`<a href=/${Math.min(Number(path.slice(1)) + 1, 4)}>${path}</a>`),
  });
  const cwd = tempDir({ 'notes.txt': 'mine\n' });
  async function read(journal, stopAt) {
    const texts = [];
    for await (const { data } of crawl(`${site.base}/1`, { journal: join(cwd, journal), extract: { at: 'a' } })) {
      if (data.at === stopAt) break;
      texts.push(data.at);
    }
    return texts;
  }
  expect([await read('journal', '/3'), await read('journal'), await read('journal')]).toEqual([
    ['/1', '/2'],
    ['/3', '/4'],
    [],
  ]);
  await expect(read('notes.txt')).rejects.toThrow('is not the journal of a crawl');
});
