// lp's own reads, for the Playwright pages that it hands out.
import type { Browser, Extracted, ExtractSchema, Page } from '@lp/core';
import { LpError } from '@lp/core/base';
import type { Page as PlaywrightPage } from 'playwright-core';

const browsers = new Set<Browser>();

/** Lets `extract` and `ready` find this browser's pages. Returns a function that ends that. */
export function lendPages(browser: Browser): () => void {
  browsers.add(browser);
  return () => browsers.delete(browser);
}

async function pageBehind(handle: PlaywrightPage): Promise<Page> {
  const { playwrightOf } = await import('@lp/core/internal');
  // Playwright hears of a popup a moment before lp has made a page of it.
  for (let tries = browsers.size ? 50 : 0; tries > 0 && !handle.isClosed(); tries--) {
    for (const page of [...browsers].flatMap((browser) => browser.pages()))
      if (page.engine === 'browser' && (await playwrightOf(page)).page === handle) return page;
    await new Promise((done) => setTimeout(done, 100));
  }
  throw new LpError('usage', 'The page is closed, or was not opened by lp.', {
    hint: "Pass the workflow's own page, one of its popups, or the page from launchBrowser().",
  });
}

/** Waits until the page is loaded, with no short timer due and no young request open. */
export async function ready(page: PlaywrightPage): Promise<void> {
  await (await pageBehind(page)).waitForState('done', { timeout: 30_000 });
}

/** Reads data from the page by a schema of CSS selectors, once it is ready. */
export async function extract<const S extends ExtractSchema>(page: PlaywrightPage, schema: S): Promise<Extracted<S>> {
  await ready(page);
  return (await pageBehind(page)).extract<ExtractSchema>(schema) as Promise<Extracted<S>>;
}

/** Waits until the page shows these whole words, or with `gone` until it does not. */
export async function waitForText(
  page: PlaywrightPage,
  text: string,
  options?: { gone?: boolean; timeout?: number },
): Promise<void> {
  await (await pageBehind(page)).waitForText(text, options);
}
