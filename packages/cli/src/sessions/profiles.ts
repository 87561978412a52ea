import type { Browser } from '@lp/core';
import { LpError } from '@lp/core/base';
import { writeProfile } from '@lp/core/frontend';
import { playwrightOf } from '@lp/core/internal';

const isUnder = (host: string, site: string) => host === site || host.endsWith(`.${site}`);

/** Keeps a browser's cookies and storage, all of them or those that `sites` and their subdomains get. */
export async function saveProfile(browser: Browser, name: string, workdir?: string, sites?: readonly string[]) {
  const hosts = sites?.map((site) => {
    const url = site.includes('://') ? site : `http://${site}`;
    if (URL.canParse(url)) return new URL(url).hostname;
    throw new LpError('usage', `"${site}" is not a site.`, {
      hint: 'Give --sites a list such as example.com,example.org.',
    });
  });
  const state = await browser.storageState();
  const isWanted = (host: string, isShared = false) =>
    hosts?.some((site) => isUnder(host, site) || (isShared && isUnder(site, host))) ?? true;
  const cookies = state.cookies.filter(({ domain }) => isWanted(domain.replace(/^\./, ''), domain.startsWith('.')));
  const origins = state.origins.filter(({ origin }) => URL.canParse(origin) && isWanted(new URL(origin).hostname));
  if (cookies.length + origins.length === 0)
    throw new LpError(
      'session',
      `There are no cookies or stored values${sites ? ` for ${sites.join(', ')}` : ''} to save.`,
      {
        hint: 'Log in first. An existing profile was left as it is.',
      },
    );
  // Some sites tie a login to the User-Agent, and an attached browser has its own.
  const tab = browser.pages().find(({ engine }) => engine === 'browser');
  const userAgent = tab && (await (await playwrightOf(tab)).page.evaluate(() => navigator.userAgent));
  const path = await writeProfile(name, { cookies, origins, userAgent }, workdir);
  return { profile: name, path, cookies: cookies.length, origins: origins.length };
}
