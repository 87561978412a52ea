import type { Browser } from '@lp/core';
import { LpError, messageOf } from '@lp/core/base';
import { type CommonFlags, createLogger, startBrowser } from '@lp/core/frontend';
import { playwrightOf } from '@lp/core/internal';
import { untilAborted } from '../sessions/abort.js';
import type { GridSession, SendCommand } from './grid.js';
import type { RunBrowser, RunBrowserOptions } from './index.js';
import { GRIDS } from './vendors.js';

const COMMAND_TIMEOUT_MS = 5000;
/** The longest reason that both dashboards take. */
const MAX_REASON_LENGTH = 255;

/**
 * A vendor's proxy picks its commands out of the CDP stream. They are sent as Puppeteer's `evaluate` sends them,
 * as the one argument of an empty function, since that is the form that the vendors document.
 */
function commandChannel(browser: Browser): SendCommand {
  const send: SendCommand = async (prefix, command) => {
    const { page, context } = await playwrightOf(browser.pages()[0] ?? (await browser.newPage()));
    const cdp = await context.newCDPSession(page);
    const { result: global } = await cdp.send('Runtime.evaluate', { expression: 'globalThis' });
    const { result } = await cdp.send('Runtime.callFunctionOn', {
      functionDeclaration: '_ => {}',
      objectId: global.objectId,
      arguments: [{ value: `${prefix}: ${JSON.stringify(command)}` }],
      returnByValue: true,
      awaitPromise: true,
    });
    return typeof result.value === 'string' && result.value.startsWith('{') ? JSON.parse(result.value) : result.value;
  };
  return (prefix, command) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error('it did not answer')), COMMAND_TIMEOUT_MS);
      send(prefix, command)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
}

export async function startGridBrowser(
  provider: keyof typeof GRIDS,
  flags: CommonFlags,
  { name, mask, hide, overrides, signal }: RunBrowserOptions,
): Promise<RunBrowser> {
  const grid: GridSession = await GRIDS[provider]({
    name: mask(name).slice(0, MAX_REASON_LENGTH),
    headless: Boolean(flags.headless),
    viewport: flags.viewport,
    env: process.env,
  });
  grid.secrets.forEach(hide);
  const log = createLogger(flags, mask);
  const warn = (what: string) => (error: unknown) =>
    void log.warn(`Could not ${what} ${provider}: ${messageOf(error)}`);
  let browser: Browser | undefined;
  const close = async () => {
    try {
      await browser?.close();
    } finally {
      await grid.release?.().catch(warn('release the session on'));
    }
  };

  try {
    const connected = await startBrowser(flags, { ...overrides, engine: 'browser', cdpEndpoint: grid.endpoint });
    browser = connected;
    const send = commandChannel(connected);
    // Connecting now tells a refused key from a failing step.
    await untilAborted(connected.newPage().then(playwrightOf), signal);
    const testUrl = await grid.link(send).catch(warn("get the run's link from"));
    return {
      browser: connected,
      provider,
      async finish(status, summary) {
        const reason = mask(summary).slice(0, MAX_REASON_LENGTH);
        await grid
          .report?.(send, status === 'passed' ? 'passed' : 'failed', reason)
          .catch(warn('report the verdict to'));
        await close();
        return { testUrl };
      },
    };
  } catch (error) {
    await close();
    signal?.throwIfAborted();
    if (error instanceof LpError && error.code !== 'no_browser') throw error;
    throw new LpError('no_browser', `Cannot get a browser from ${provider}: ${mask(messageOf(error))}`, {
      hint: "Check the user name and access key, and the plan's limit on parallel sessions.",
    });
  }
}
