const HOST =
  /(?<![\w@.-])(?:localhost|(?:[a-z\d-]+\.)+[a-z\d-]+)(?::\d+)?|\[[\da-f:]+\](?::\d+)?|(?<=\/\/)[a-z\d-]+(?::\d+)?(?![\w.:@-])/gi;
const LOGIN = /\/\/[^\s/@]*@/g;
const LOCAL_PORT = /\bport (\d{2,5})\b/gi;

export const isLoopback = (hostname: string): boolean => /(^|\.)localhost\.?$|^127(\.\d+){3}$|^\[::1\]$/.test(hostname);

/** The origins in the value of a setting such as `LP_SHOP_ORIGIN`. One with no scheme is HTTPS. */
export const originsIn = (setting = ''): string[] =>
  setting
    .split(/[\s,]+/)
    .map((site) => (site.includes('://') ? site : `https://${site}`))
    .flatMap((site) => (URL.canParse(site) ? new URL(site).origin : []))
    .filter((origin) => origin !== 'null');

/** All names of this machine count as one, and `www.` as nothing. */
const siteName = (hostname: string): string => (isLoopback(hostname) ? 'localhost' : hostname.replace(/^www\./, ''));

/** The sites that a person has named, as opposed to those that a model or a page has chosen. */
export class NamedSites {
  /** A name, with `:port` where the person gave one. */
  readonly #sites = new Set<string>();

  /** Takes each host in the person's own words. "Port 3000" is one of this machine's. */
  addText(text: string): void {
    for (const [host] of text.replace(LOGIN, '//').matchAll(HOST))
      if (!/^[\d.]+$/.test(host) || host.split('.').length === 4) this.addUrl(`http://${host}`);
    for (const [, port] of text.matchAll(LOCAL_PORT)) this.addUrl(`http://localhost:${port}`);
  }

  addUrl(url: string): void {
    if (!/^https?:/.test(url) || !URL.canParse(url)) return;
    const { hostname, port } = new URL(url);
    this.#sites.add(siteName(hostname) + (port && `:${port}`));
  }

  /** Whether the URL is on a named site, or on a subdomain of one. */
  has({ hostname, port }: URL): boolean {
    const name = siteName(hostname);
    const host = name + (port && `:${port}`);
    return [...this.#sites].some(
      (site) => site === name || site === host || (site.includes('.') && host.endsWith(`.${site}`)),
    );
  }
}
