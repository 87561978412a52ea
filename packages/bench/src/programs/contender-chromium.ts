// Chromium as an expert would run it, or whatever answers at a CDP endpoint.
import { type Browser, chromium } from 'playwright-core';
import { CHROMIUM_FLAGS, LEAN_FLAGS } from '../throughput/chromium-flags.js';
import { readAll, readDom, readJob } from '../throughput/job.js';

const TABS = 4;
const BLOCKED = ['*.css', '*.css?*', '*only=styles*', '*.woff*', '*.png*', '*.jpg*', '*.gif*', '*.svg*', '*.webp*'];

const { urls, schema, ready, source, chrome, cdpEndpoint } = readJob();
const browsers: Browser[] = [];
const args = source === 'web' ? LEAN_FLAGS : CHROMIUM_FLAGS;
const launched = cdpEndpoint ? undefined : await chromium.launch({ executablePath: chrome, args });
const shared = await launched?.newContext({ ignoreHTTPSErrors: source === 'far' });

await readAll(urls, TABS, async () => {
  // Some CDP servers, such as Lightpanda, allow one tab for each connection.
  const browser = launched ?? (await chromium.connectOverCDP(cdpEndpoint ?? ''));
  browsers.push(browser);
  const context = shared ?? (await browser.newContext({ ignoreHTTPSErrors: source === 'far' }));
  const page = await context.newPage();
  // A real site's scripts may depend on its stylesheets.
  if (launched && source === 'own') {
    // `page.route` would turn the cache off, and cost a round trip for each request.
    const session = await context.newCDPSession(page);
    await session.send('Network.enable');
    await session.send('Network.setBlockedURLs', { urls: BLOCKED });
  }
  return async (url) => {
    await page.goto(url, { waitUntil: source === 'own' ? 'domcontentloaded' : 'load' });
    return page.evaluate(readDom, { schema, ready, afterTimers: source !== 'own' });
  };
});
for (const browser of new Set(browsers)) await browser.close();
