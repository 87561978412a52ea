import { resolve } from 'node:path';
import { startBrowser } from '@lp/core/frontend';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { lendPages } from './pages.js';

export interface LaunchOptions {
  /** Accepted for Libretto's sake. The browser is not a named session. */
  sessionName?: string;
  /** True by default. */
  headless?: boolean;
  viewport?: { width: number; height: number };
  /** A profile's file, or any Playwright storage state. */
  storageStatePath?: string;
}

export interface LaunchedBrowser {
  page: Page;
  context: BrowserContext;
  browser: Browser;
  close(): Promise<void>;
}

/** Starts Chromium, to call `workflow.run({ session, page }, input)` from your own code. */
export async function launchBrowser(options: LaunchOptions = {}): Promise<LaunchedBrowser> {
  const { headless = true, viewport, storageStatePath } = options;
  const { playwrightOf } = await import('@lp/core/internal');
  const auth = storageStatePath && resolve(storageStatePath);
  const browser = await startBrowser({ engine: 'browser', headed: !headless, viewport, auth }, { onEvent: undefined });
  const forget = lendPages(browser);
  const close = () => browser.close().finally(forget);
  try {
    return { ...(await playwrightOf(await browser.newPage())), close };
  } catch (error) {
    await close();
    throw error;
  }
}
