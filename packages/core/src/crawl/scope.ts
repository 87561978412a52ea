import { urlMatcher } from '@lp/net/patterns';
import { siteOf } from '@lp/net/site';
import { isHttp, tryUrl } from '@lp/net/url';
import type { CrawlPolicy, Task } from './types.js';

const CAMPAIGN_PARAMETER = /^(utm_\w+|gclid|fbclid|msclkid|mc_cid|mc_eid)=/i;
const NOT_A_PAGE =
  /\.(7z|apk|avi|avif|bmp|bz2|dmg|docx?|epub|exe|flac|gif|gz|ico|iso|jpe?g|m4[av]|mkv|mov|mp[34]|msi|ogg|otf|pdf|png|pptx?|rar|svg|tar|tgz|tiff?|ttf|wav|web[mp]|woff2?|xlsx?|xz|zip)$/i;

/** Single-page apps keep their routes in fragments such as `#/cart` and `#!cart`. */
const routeOf = ({ hash }: URL) => (/^#[/!]./.test(hash) ? hash : '');

const normalizeEscapes = (text: string) =>
  text.replace(/%[\da-f]{2}/gi, (code) => {
    const char = String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return /[\w.~-]/.test(char) ? char : code.toUpperCase();
  });

/** The same for URLs that differ only in an anchor, campaign parameters, the order of parameters or escapes. */
export function keyOf(address: string): string {
  const url = tryUrl(address);
  if (!url || !isHttp(url)) return address;
  const nameOf = (pair: string) => pair.split('=', 1)[0] as string;
  const query = normalizeEscapes(url.search.slice(1))
    .split('&')
    .filter((pair) => pair && !CAMPAIGN_PARAMETER.test(pair))
    .sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)))
    .join('&');
  return url.origin + normalizeEscapes(url.pathname) + (query && `?${query}`) + routeOf(url);
}

export const keyOfTask = ({ url, isSitemap }: Task): string => (isSitemap ? `sitemap ${url}` : keyOf(url));

const hostOf = ({ host }: URL) => host.replace(/^www\./, '');

/** `/docs/intro.html` stands for `/docs/`, and so does `/docs`. */
const folderOf = ({ pathname }: URL) => `${pathname.replace(/\/([^/]*\.[a-z][^/]*)?$/i, '')}/`;

const WITHIN = {
  path: (url: URL, root: URL) => hostOf(url) === hostOf(root) && `${url.pathname}/`.startsWith(folderOf(root)),
  host: (url: URL, root: URL) => hostOf(url) === hostOf(root),
  site: (url: URL, root: URL) => siteOf(url.hostname) === siteOf(root.hostname),
  any: () => true,
};

/** Gives the URL to queue for a found link, or undefined to leave it. Without `root` the scope does not apply. */
export function linkFilter({ scope = 'host', include = [], exclude = [] }: CrawlPolicy) {
  const isIncluded = include.length > 0 ? urlMatcher(include) : () => true;
  const isExcluded = urlMatcher(exclude);
  return (link: string, root: URL | undefined): string | undefined => {
    const url = tryUrl(link);
    if (!url || !isHttp(url) || NOT_A_PAGE.test(url.pathname)) return undefined;
    if ((root && !WITHIN[scope](url, root)) || !isIncluded(url) || isExcluded(url)) return undefined;
    url.hash = routeOf(url);
    return url.href;
  };
}
