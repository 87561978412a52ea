// What a document leaves to the next one in its tab.
import { createBrowser } from '@lp/core';
import { afterAll, describe, expect, test } from 'vitest';
import { html, needs, serve } from '../../../test/support/index.js';
import { domBrowser } from './support.js';

for (const engine of ['dom', 'browser'] as const)
  describe.skipIf(engine === 'browser' && !needs('chromium'))(engine, () => {
    const browser = createBrowser({ engine });
    afterAll(() => browser.close());

    test.each(['goto', 'click'])('unload handlers run at a %s, and the window keeps its name', async (how) => {
      const site = await serve({
        '/': html(`<a href="/next">next</a><script>name = 'kept'; sessionStorage.seen = '';
          for (const type of ['beforeunload', 'pagehide', 'visibilitychange'])
            addEventListener(type, () => { sessionStorage.seen += type + ' ' + document.hidden + ',' })</script>`),
        '/next': html('<script>var seen = [sessionStorage.seen, name, history.length]</script>'),
      });
      await using page = await browser.newPage();
      await page.goto(site.base);
      await (how === 'goto' ? page.goto(`${site.base}/next`) : page.click('a'));
      expect(await page.evaluate('seen')).toEqual([
        'beforeunload false,pagehide false,visibilitychange true,',
        'kept',
        3,
      ]);
    });

    test('pushed entries and their states are there after coming back', async () => {
      const site = await serve({ '/': html('<a href="/echo">away</a><script>1</script>') });
      await using page = await browser.newPage();
      await page.goto(site.base);
      await page.evaluate(`for (const n of [1, 2]) history.pushState({ n }, '', '?' + n)`);
      await page.click('a');
      for (const n of [2, 1]) {
        await page.back();
        expect(await page.evaluate('[location.search, history.state]')).toEqual([`?${n}`, { n }]);
      }
    });
  });

test.each([
  ['opened a window that may answer it', `open('/echo', 'login', 'width=400')`],
  ['prepared the window of a frame', `document.body.innerHTML = '<iframe src="/echo"></iframe>'; frames[0].config = 1`],
  ['newer than this runtime', 'using x = ('],
])('a page that %s asks for Chromium', async (reason, code) => {
  const site = await serve({ '/': html(`<p>text</p><script>${code}</script>`) });
  expect((await domBrowser().fetch(site.base)).warnings.join()).toContain(reason);
});
