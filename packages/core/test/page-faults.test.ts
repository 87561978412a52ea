import { createBrowser } from '@lp/core';
import { expect, test } from 'vitest';
import { descendantsOf, html, isRunning, json, serve } from '../../../test/support/index.js';

const OUT = { extract: { out: '#out' } };
const FINE = html(
  `<p id=out></p><script>fetch('/price').then((r) => r.json()).then((price) => { out.textContent = price })</script>`,
);
/** So long that only lp's own watch can end a spin within a test's time. */
const limits = { scriptMs: 600_000 };

test('after a spinning page has timed out, the next page of its site loads', async () => {
  const { base } = await serve({ '/spin': html('<script>for (;;);</script>'), '/': FINE, '/price': json('$9') });
  await using browser = createBrowser({ limits });
  await browser.fetch(base);
  expect((await browser.fetch(`${base}/spin`, { timeout: 300 })).error.code).toBe('timeout');
  expect((await browser.fetch(base, OUT)).data).toEqual({ out: '$9' });
});

test('a page that shares its process with a spinning one goes on elsewhere', async () => {
  const { base } = await serve({
    '/spin': html('<script>for (;;);</script>'),
    '/': html(`<button onclick="out.textContent += '+' + made">Add</button><p id=out></p>
      <script>const made = out.textContent = crypto.randomUUID()</script>`),
  });
  await using browser = createBrowser({ limits });
  const page = await browser.newPage();
  await page.goto(base);
  const { out: id } = await page.extract(OUT.extract);
  await (await browser.newPage()).goto(`${base}/spin`, { timeout: 500 }).catch(() => {});
  await page.click('button');
  expect(await page.extract(OUT.extract)).toEqual({ out: `${id}+${id}` });
});

test.skipIf(process.platform !== 'linux')(
  'a process that is killed during a write costs neither the write nor its answer',
  async () => {
    const site = await serve({
      '/': FINE.replace("'/price'", "'/price', { method: 'POST' }"),
      '/price': () => {
        for (const pid of descendantsOf(process.pid)) if (isRunning(pid)) process.kill(pid, 'SIGKILL');
        return { ...json('$9'), delay: 500 };
      },
    });
    await using browser = createBrowser();
    expect(await browser.fetch(site.base, OUT)).toMatchObject({ engine: 'dom', data: { out: '$9' } });
    expect(site.writes()).toHaveLength(1);
  },
);
