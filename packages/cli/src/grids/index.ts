import type { Browser, BrowserOptions } from '@lp/core';
import { LpError } from '@lp/core/base';
import { type CommonFlags, startBrowser } from '@lp/core/frontend';
import { type BrowserProvider, browserProviderOf } from './names.js';

export { browserProviderOf } from './names.js';

export interface RunBrowserOptions {
  /** What a grid's dashboard calls the run. */
  name: string;
  mask(text: string): string;
  /** Adds a grid's access key to what `mask` hides. */
  hide(secret: string): void;
  overrides?: BrowserOptions;
  /** Gives up on a grid that is slow to connect, and frees its session. */
  signal?: AbortSignal;
}

export interface RunBrowser {
  browser: Browser;
  provider: BrowserProvider;
  /** Tells a grid the verdict, and closes the browser. */
  finish(status: string, summary: string): Promise<{ testUrl?: string }>;
}

/** The browser of one run: local, attached over CDP, or rented from a grid. */
export async function startRunBrowser(
  flags: CommonFlags & { provider?: string[] },
  options: RunBrowserOptions,
): Promise<RunBrowser> {
  const provider = browserProviderOf(flags);
  if (provider === 'cdp' && !flags.cdpEndpoint)
    throw new LpError('usage', '--provider cdp needs the address of a browser.', {
      hint: 'Add --cdp-endpoint, such as http://localhost:9222.',
    });
  if (provider !== 'local' && (flags.engine === 'static' || flags.engine === 'dom'))
    throw new LpError('usage', `A remote browser (${provider}) cannot run the ${flags.engine} engine.`, {
      hint: 'Leave out --engine.',
    });
  if (provider !== 'local' && provider !== 'cdp')
    return (await import('./remote.js')).startGridBrowser(provider, flags, options);

  const browser = await startBrowser(flags, { ...options.overrides, ...(provider === 'cdp' && { engine: 'browser' }) });
  return { browser, provider, finish: () => browser.close().then(() => ({})) };
}
