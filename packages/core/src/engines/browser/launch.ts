import { setMaxListeners } from 'node:events';
import { createRequire } from 'node:module';
import { LpError, messageOf } from '@lp/base/errors';
import type { Browser } from 'playwright-core';
import { crashError, firstLine } from './errors.js';
import { findChrome } from './find.js';
import { Interceptor } from './interceptor.js';
import type { ChromiumSettings } from './types.js';

export interface Connection {
  browser: Browser;
  interceptor: Interceptor;
  attached: boolean;
  /** Aborted when Chromium has gone. Playwright leaves some calls to a dead browser waiting. */
  gone: AbortSignal;
  release(): Promise<void>;
}

interface Running {
  started: Promise<Pick<Connection, 'browser' | 'interceptor' | 'gone'>>;
  users: number;
}

/** Browsers in one process share a Chromium, each in a context of its own. */
const running = new Map<string, Running>();

/**
 * Chromium then keeps a frame's compositor from one page of a site to the next, which saves a twelfth of its CPU.
 * This replaces Playwright's own list of features, so it repeats the one that screenshots use.
 */
const REUSE_FRAMES = '--enable-features=CDPScreenshotNewSurface,RenderDocument:level/crashed-frame';

/** `import` would first scan its megabytes of source for their exports. */
const loadPlaywright = (): typeof import('playwright-core') => createRequire(import.meta.url)('playwright-core');

function launchError(path: string, error: unknown): LpError {
  const log = messageOf(error);
  const refuse = (problem: string, hint: string): LpError =>
    new LpError('no_browser', `${path} did not start: ${problem}.`, { hint, cause: error });
  if (/XServer|X server|\$DISPLAY/.test(log))
    return refuse('there is no display for its window', 'Leave out --headed, or run under xvfb-run.');
  if (/No usable sandbox|sandboxing failed|move to new namespace|SUID sandbox/i.test(log))
    return refuse(
      'this system does not let it set up its sandbox',
      'Allow user namespaces or install chromium-sandbox, or start a browser yourself and give lp its --cdp-endpoint.',
    );
  return refuse(firstLine(error), 'Check that it is a working Chrome, Chromium or Edge. "lp doctor" tests it.');
}

function goneSignal(browser: Browser): AbortSignal {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  browser.on('disconnected', () => controller.abort(crashError('about:blank')));
  return controller.signal;
}

async function launch(executablePath: string, headed: boolean): Running['started'] {
  const { chromium } = loadPlaywright();
  const browser = await chromium
    .launch({
      executablePath,
      headless: !headed,
      args: [REUSE_FRAMES],
      // Playwright turns the sandbox off unless told. Chromium will not start with it as root.
      chromiumSandbox: process.getuid?.() !== 0,
      // Signals are the program's to handle. Chromium exits when its pipe to this process closes.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: 60_000,
    })
    .catch((error) => {
      throw launchError(executablePath, error);
    });
  return {
    browser,
    interceptor: new Interceptor(browser, { shared: false, hasViewer: !/headless[-_]shell/.test(executablePath) }),
    gone: goneSignal(browser),
  };
}

async function attach(endpoint: string): Promise<Connection> {
  if (!/^(wss?|https?):\/\//.test(endpoint) || !URL.canParse(endpoint))
    throw new LpError('usage', 'The CDP endpoint is not a ws, wss, http or https URL.', {
      hint: 'Give one such as http://127.0.0.1:9222.',
    });
  const { chromium } = loadPlaywright();
  const browser = await chromium.connectOverCDP(endpoint, { timeout: 60_000 }).catch((error) => {
    // The URL of a grid holds its access key, so neither it nor the cause is passed on.
    const problem = firstLine(error).replace(/\w+:\/\/\S+/g, 'the endpoint');
    throw new LpError('no_browser', `Cannot attach to the browser at ${new URL(endpoint).host}: ${problem}`, {
      hint: 'Check the endpoint and its credentials. A local Chrome needs --remote-debugging-port.',
    });
  });
  const interceptor = new Interceptor(browser, { shared: true });
  // On an attached browser, `close` only disconnects.
  return { browser, interceptor, attached: true, gone: goneSignal(browser), release: () => browser.close() };
}

export async function connect(settings: ChromiumSettings): Promise<Connection> {
  if (settings.cdpEndpoint) return attach(settings.cdpEndpoint);
  const path = findChrome(settings);
  if (!path) {
    const named = settings.chrome || process.env.CHROME_PATH;
    throw new LpError(
      'no_browser',
      named ? `There is no browser at ${named}.` : 'No Chrome, Chromium or Edge was found.',
      {
        hint: 'Install one (on Debian: apt-get install chromium), or name it with --chrome PATH or CHROME_PATH.',
      },
    );
  }
  const key = `${path} ${Boolean(settings.headed)}`;
  const entry = running.get(key) ?? { started: launch(path, Boolean(settings.headed)), users: 0 };
  const forget = (): void => void (running.get(key) === entry && running.delete(key));
  if (!running.has(key)) entry.started.then(({ browser }) => browser.on('disconnected', forget), forget);
  running.set(key, entry);
  entry.users += 1;
  const started = await entry.started;
  return {
    ...started,
    attached: false,
    async release() {
      entry.users -= 1;
      if (entry.users > 0) return;
      forget();
      await started.browser.close();
    },
  };
}
