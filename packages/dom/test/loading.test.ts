import { createBrowser } from '@lp/core';
import { afterAll, describe, expect, test } from 'vitest';
import { needs, serve } from '../../../test/support/index.js';
import { cases } from './loading-cases.js';

const LOG = `<!doctype html><script>var lines = []; function log(...values) { lines.push(values.map(String).join(' ')) }</script>`;

for (const engine of ['dom', 'browser'] as const)
  describe.skipIf(engine === 'browser' && !needs('chromium'))(engine, () => {
    const browser = createBrowser({ engine });
    afterAll(() => browser.close());

    for (const { id, page: markup, routes = {}, log } of cases)
      test(id, async () => {
        const other = await serve(routes);
        const site = await serve({ ...routes, '/': LOG + markup.replaceAll('OTHER', other.base) });
        await using page = await browser.newPage();
        await page.goto(site.base);
        // Chromium's readiness does not cover messages and traversals that are on their way.
        if (engine === 'browser') await page.waitForScript(`lines.length >= ${log.length}`).catch(() => {});
        expect(await page.evaluate('lines')).toEqual(log);
      });
  });

test('stylesheets are fetched unasked only after a page of the site was acted on', async () => {
  const linking = (sheet) =>
    `<!doctype html><link rel="stylesheet" href="${sheet}"><a href="/next">Next</a><script>1</script>`;
  const hiding = { headers: { 'content-type': 'text/css' }, body: 'b { display: none }' };
  const site = await serve({ '/': linking('/a.css'), '/next': `${linking('/b.css')}<b>Hidden</b>`, '*': hiding });
  const sheets = () => site.seen.map(({ path }) => path).filter((path) => path.endsWith('.css'));
  await using browser = createBrowser({ engine: 'dom' });
  const page = await browser.newPage();
  await page.goto(site.base);
  expect(sheets()).toEqual([]);
  await page.click('a');
  expect(sheets().at(-1)).toBe('/b.css');
  expect(await page.markdown()).not.toContain('Hidden');
  expect(sheets().filter((path) => path === '/b.css')).toHaveLength(1);
});
