import { existsSync } from 'node:fs';
import { LpError } from '@lp/base/errors';
import { writeAtomic } from '@lp/base/files/atomic';
import { encodeText, PLAIN_FORMAT, readTextFile } from '@lp/base/files/text';
import { originsIn } from '@lp/base/secrets/sites';
import type { Cookie } from '@lp/net/types';
import { parseCookieFile, updateCookieFile } from '../files/cookies.js';
import { readProfile } from '../files/profiles.js';
import type { Browser, BrowserOptions } from '../page/types.js';
import type { CommonFlags } from './flags.js';
import { createLogger } from './logger.js';

const variable = (...names: string[]): string | undefined =>
  names.map((name) => process.env[name.toLowerCase()] || process.env[name]).find(Boolean);

/** As in curl, the URL's scheme picks the variable. As in browsers, a proxy from there is not used for this machine. */
export function proxyOptionsFrom({ httpProxy }: CommonFlags): Pick<BrowserOptions, 'proxy' | 'noProxy'> {
  const noProxy = variable('NO_PROXY');
  if (httpProxy) return { proxy: httpProxy, noProxy };
  const [http, https] = [variable('HTTP_PROXY', 'ALL_PROXY'), variable('HTTPS_PROXY', 'ALL_PROXY')];
  return http || https ? { proxy: { http, https }, noProxy: `${noProxy ?? ''},localhost,127.0.0.0/8,[::1]` } : {};
}

const readCookieFile = (path: string) => readTextFile(path, { what: 'cookie file' });
/** A jar that does not exist yet is an empty one. */
const readJar = async (path: string) => (existsSync(path) ? readCookieFile(path) : { text: '', format: PLAIN_FORMAT });

async function readCookies({ cookie, cookieJar, ...flags }: CommonFlags): Promise<Cookie[]> {
  const inJar = cookieJar ? parseCookieFile((await readJar(cookieJar)).text, cookieJar) : [];
  if (!cookie || cookie === cookieJar) return inJar;
  if (cookie.includes('=') && !existsSync(cookie))
    throw new LpError('usage', '--cookie takes a file.', {
      hint: 'To send one cookie, use --http-header "Cookie: name=value".',
    });
  const found = parseCookieFile((await readCookieFile(cookie)).text, cookie);
  if (!found.length) createLogger(flags).warn(`The cookie file ${cookie} holds no cookies.`);
  return [...found, ...inJar];
}

/** Reads the files and variables that the flags name. Page events are logged unless `onEvent` is replaced. */
export async function browserOptionsFrom(flags: CommonFlags): Promise<BrowserOptions> {
  const profile = flags.auth ? await readProfile(flags.auth, flags.workdir) : undefined;
  const { engine, chrome, cdpEndpoint, headed, viewport, learn, allowHosts, blockUrls, blockPrivateNetworks } = flags;
  const { obeyRobots, loadTrackers, allowFileUrls, readOnly } = flags;
  return {
    ...{ engine, chrome, cdpEndpoint, headed, viewport, learn, allowHosts, blockUrls, blockPrivateNetworks },
    ...{ obeyRobots, loadTrackers, allowFileUrls, readOnly },
    ...proxyOptionsFrom(flags),
    insecure: flags.insecure ?? flags.insecureDisableTlsHostVerification,
    headers: flags.httpHeader,
    headerOrigins: originsIn(process.env.LP_ORIGIN),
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
  const before = browser.storageState();
  const close = browser.close.bind(browser);
  browser.close = async () => {
    browser.close = close;
    try {
      const { cookies } = await browser.storageState();
      const { text, format } = await readJar(cookieJar);
      const updated = updateCookieFile(text, cookieJar, (await before).cookies, cookies);
      await writeAtomic(cookieJar, encodeText(updated, format), { mode: 0o600 });
    } finally {
      await close();
    }
  };
  return browser;
}
