import { createBrowser } from '@lp/core';
import { afterAll, describe, test } from 'vitest';
import { html, json, needs, startSite } from '../../../test/support/index.js';

const OUT = { extract: { out: '#out' }, timeout: 50_000 };
const never = () => new Promise(() => {});
const priceFrom = (path, placeholder = '$0.00') =>
  html(
    `<p id=out>${placeholder}</p><script>fetch('${path}').then((r) => r.json()).then((price) => { out.textContent = price })</script>`,
  );

const site = await startSite({
  '/robots.txt': { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /api/' },
  '/slow': priceFrom('/price'),
  '/price': { ...json('$11.50'), delay: 4000 },
  '/busy': html(`<p id=out aria-busy=true>$0.00</p>
    <script>setTimeout(() => { out.textContent = '$11.50'; out.removeAttribute('aria-busy') }, 1500)</script>`),
  '/hidden-spinner': html(`<p id=out>Early</p><p hidden>Loading…</p>
    <script>setTimeout(() => { out.textContent = 'Late' }, 14_000)</script>`),
  '/polling': html(`<p id=out>$11.50</p><script>fetch('/news?at=' + Date.now())</script>`),
  '/router': html(`<a href=#b>Go</a><p id=out></p>
    <script>setInterval(() => { if (out.textContent !== location.hash) out.textContent = location.hash }, 300)</script>`),
  '/stalled': priceFrom('/never', 'Loading…'),
  '/news': never,
  '/never': never,
  '/styled': html('<link rel=stylesheet href=/late.css><p>In stock</p><p class=off>Sold out</p>'),
  '/late.css': { headers: { 'content-type': 'text/css' }, body: '.off { display: none }', delay: 5500 },
  '/forbidden': priceFrom('/api/price'),
  '/worker': html(`<p id=out>Ready</p><script>new SharedWorker('/worker.js')</script>`),
  '/worker.js': { headers: { 'content-type': 'text/javascript' }, body: 'onconnect = () => {}' },
});

afterAll(site.close);

describe.concurrent.each(needs('chromium') ? ['auto', 'browser'] : ['auto'])('on %s', (engine) => {
  const fetchRow = async (path, options = OUT, settings = {}) => {
    await using browser = createBrowser({ engine, ...settings });
    return await browser.fetch(site.base + path, options);
  };

  test('a long poll costs a site one wait', { timeout: 90_000 }, async ({ expect }) => {
    await using browser = createBrowser({ engine });
    const first = await browser.fetch(`${site.base}/polling`, OUT);
    expect(first).toMatchObject({ data: { out: '$11.50' }, warnings: [expect.stringContaining('long poll')] });
    expect(await browser.fetch(`${site.base}/polling`, OUT)).toMatchObject({ data: first.data, warnings: [] });
  });

  test('a page that stays on its word about loading fails', { timeout: 90_000 }, async ({ expect }) => {
    await using browser = createBrowser({ engine });
    const page = await browser.newPage();
    await expect(page.goto(`${site.base}/stalled`, { timeout: 19_000 })).rejects.toThrow(/waiting for .*\/never/);
  });

  test.for(['/slow', '/busy'])('%s is read once its content has come', async (path, { expect }) => {
    expect(await fetchRow(path)).toMatchObject({ data: { out: '$11.50' }, warnings: [] });
  });

  test('a poll, however old, gets a turn after a click and after a step back', async ({ expect }) => {
    await using browser = createBrowser({ engine });
    const page = await browser.newPage();
    await page.goto(`${site.base}/router#a`);
    await page.waitForScript('performance.now() > 4000');
    await page.click('a');
    expect(await page.extract({ out: '#out' })).toEqual({ out: '#b' });
    await page.back();
    expect(await page.extract({ out: '#out' })).toEqual({ out: '#a' });
  });

  test('a hidden spinner is not waited for', async ({ expect }) => {
    expect((await fetchRow('/hidden-spinner')).data).toEqual({ out: 'Early' });
  });

  test('a slow stylesheet still hides what it hides', async ({ expect }) => {
    expect((await fetchRow('/styled', {})).content.trim()).toBe('In stock');
  });

  test('data that robots.txt forbids fails the page, unless the user blocks it', async ({ expect }) => {
    expect((await fetchRow('/forbidden', OUT, { obeyRobots: true })).error.code).toBe('robots');
    expect((await fetchRow('/forbidden', OUT, { obeyRobots: true, blockUrls: ['*/api/*'] })).error).toBeUndefined();
  });

  test.skipIf(!needs('chromium'))('an idle shared worker is not an open request', async ({ expect }) => {
    expect(await fetchRow('/worker')).toMatchObject({ data: { out: 'Ready' }, warnings: [] });
  });
});
