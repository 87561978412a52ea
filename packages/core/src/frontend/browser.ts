import { existsSync } from 'node:fs';
import { writeAtomic } from '@lp/base/files/atomic';
import { readTextFile } from '@lp/base/files/text';
import type { Cookie } from '@lp/net/types';
import { parseCookieFile } from '../files/cookies.js';
import { readProfile } from '../files/profiles.js';
import type { Browser, BrowserOptions } from '../page/types.js';
import type { CommonFlags } from './flags.js';
import { createLogger } from './logger.js';

const variable = (...names: string[]): string | undefined =>
  names.map((name) => process.env[name.toLowerCase()] || process.env[name]).find(Boolean);

async function readCookies(flags: CommonFlags): Promise<Cookie[]> {
  const cookies: Cookie[] = [];
  for (const path of new Set([flags.cookie, flags.cookieJar])) {
    if (!path) continue;
    const text = existsSync(path) ? (await readTextFile(path, { what: 'cookie file' })).text : '';
    const found = parseCookieFile(text, path);
    cookies.push(...found);
    if (!found.length && path !== flags.cookieJar)
      createLogger(flags).warn(
        path.includes('=')
          ? '--cookie takes a file, so no cookie was loaded. To send one, use --http-header "Cookie: name=value".'
          : `The cookie file ${path} is missing or empty, so no cookies were loaded from it.`,
      );
  }
  return cookies;
}

/** Reads the files and variables that the flags name. Page events are logged unless `onEvent` is replaced. */
export async function browserOptionsFrom(flags: CommonFlags): Promise<BrowserOptions> {
  const profile = flags.auth ? await readProfile(flags.auth, flags.workdir) : undefined;
  const proxy = flags.httpProxy ?? variable('HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY');
  const { engine, chrome, cdpEndpoint, headed, viewport, learn, allowHosts, blockUrls, blockPrivateNetworks } = flags;
  const { obeyRobots, loadTrackers, allowFileUrls, readOnly } = flags;
  return {
    ...{ engine, chrome, cdpEndpoint, headed, viewport, learn, allowHosts, blockUrls, blockPrivateNetworks },
    ...{ obeyRobots, loadTrackers, allowFileUrls, readOnly, proxy },
    // As in browsers, a proxy from the environment is not used for this machine.
    noProxy: [variable('NO_PROXY'), !flags.httpProxy && 'localhost,127.0.0.1,[::1]'].filter(Boolean).join(),
    insecure: flags.insecure ?? flags.insecureDisableTlsHostVerification,
    headers: flags.httpHeader,
    userAgent: flags.userAgent ?? profile?.userAgent,
    limits: flags.limit,
    storageState: { cookies: [...(profile?.cookies ?? []), ...(await readCookies(flags))], origins: profile?.origins },
    onEvent: createLogger(flags).pageEvent,
  };
}

/** The browser that the flags describe. Closing it writes `--cookie-jar`. */
export async function startBrowser(flags: CommonFlags, overrides: BrowserOptions = {}): Promise<Browser> {
  const [{ createBrowser }, options] = await Promise.all([import('../create-browser.js'), browserOptionsFrom(flags)]);
  return keepCookieJar(createBrowser({ ...options, ...overrides }), flags);
}

/** Makes closing the browser write `--cookie-jar`. */
export function keepCookieJar(browser: Browser, { cookieJar }: CommonFlags): Browser {
  if (!cookieJar) return browser;
  const close = browser.close.bind(browser);
  browser.close = async () => {
    browser.close = close;
    try {
      const { cookies } = await browser.storageState();
      await writeAtomic(cookieJar, `${JSON.stringify(cookies, null, 2)}\n`, { mode: 0o600 });
    } finally {
      await close();
    }
  };
  return browser;
}
