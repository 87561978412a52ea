// Ways into a page that lp's other packages need, and users do not.

import type { Network } from '@lp/net/types';
import type { View } from '@lp/web/read/snapshot';
import type { PlaywrightHandles } from '../engines/browser/types.js';
import type { Lessons } from '../fetch/lessons.js';
import { Browser } from './browser.js';
import { adopt, visit } from './in-chromium.js';
import { Page } from './page.js';
import { styledSnapshot } from './styles.js';
import type * as Api from './types.js';

/** The page once it is ready, with what is hidden known. */
export const viewOf = (page: Api.Page, options?: Api.CallOptions): Promise<View> =>
  Page.partsOf(page).calls.run(options, (driver) => driver.view({ styled: true }));

/** The wait behind `waitForSelector`, with a test of the caller's. Undefined when it never passed. */
export function waitInView<T>(
  page: Api.Page,
  probe: (view: View) => T | undefined,
  options?: Api.CallOptions,
): Promise<T | undefined> {
  const { calls, tab } = Page.partsOf(page);
  return calls.waiting(options, (driver, ms) =>
    driver.waitFor(async (loaded) => probe(loaded.ids.view(await styledSnapshot(loaded, tab.state))), ms),
  );
}

/** Moves the live page to Chromium for good, and gives Playwright's own objects. A page with no document gets a blank one. */
export function playwrightOf(page: Api.Page, options?: Api.CallOptions): Promise<PlaywrightHandles> {
  const { calls, tab } = Page.partsOf(page);
  return calls.run({ timeout: 90_000, ...options }, async (driver) => {
    await tab.pending;
    if (!tab.chromium && !tab.current?.light) {
      await tab.state.context.chromium();
      if (tab.state.engine !== 'browser') tab.state.escalated('browser', 'Playwright code was asked for');
      tab.navigate((signal) => visit(tab, { url: 'about:blank' }, signal, 'push'));
    }
    const chromium = tab.chromium && !tab.current?.light ? tab.chromium : await driver.chromium('Playwright code');
    tab.keepsChromium = true;
    tab.unsettle();
    await chromium.takeState();
    return chromium.playwright;
  });
}

/** Takes over the tabs that an attached browser already has. Closing them leaves them open there. */
export async function adoptOpenTabs(browser: Api.Browser): Promise<Api.Page[]> {
  const chromium = await Browser.partsOf(browser).context.chromium();
  const pages: Api.Page[] = [];
  for (const unbound of chromium.existingTabs()) {
    const page = await browser.newPage();
    const { tab } = Page.partsOf(page);
    adopt(tab, unbound);
    await tab.pending;
    pages.push(page);
  }
  return pages;
}

export const lessonsOf = (browser: Api.Browser): Lessons => Browser.partsOf(browser).lessons;

/** The network of a browser's light engines, with its guards and proxy. */
export const networkOf = (browser: Api.Browser): Network => Browser.partsOf(browser).context.network;

/** The cookies and stored values of a site as this tab sees them, by a name such as `cookie sid`. */
export async function storedValuesOf(page: Api.Page, url: string): Promise<Map<string, string>> {
  const { sessionStorage, context } = Page.partsOf(page).tab.state;
  const { origin } = new URL(url);
  const cookies = /^https?:/.test(url) ? await page.getCookies({ url }) : [];
  const areas = {
    cookie: Object.fromEntries(cookies.map(({ name, value }) => [name, value])),
    localStorage: context.siteData.local.read(origin),
    sessionStorage: sessionStorage.read(origin),
  };
  return new Map(
    Object.entries(areas).flatMap(([area, values]) =>
      Object.entries(values).map(([name, value]) => [`${area} ${name}`, value] as const),
    ),
  );
}

/** Starts the page process ahead of need. Where it cannot start, the first page that needs it says so. */
export function warmUp(browser: Api.Browser): void {
  Browser.partsOf(browser)
    .context.dom()
    .catch(() => {});
}
