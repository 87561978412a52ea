import { urlMatcher } from '@lp/net/patterns';
import { siteOf } from '@lp/net/site';
import { isHttp, tryUrl } from '@lp/net/url';
import { hasGrown } from './traps.js';
import type { CrawlPolicy, SkipReason, Task } from './types.js';
import { withoutLogin } from './url-logins.js';

const CAMPAIGN_PARAMETER = /^(utm_\w+|gclid|fbclid|msclkid|mc_cid|mc_eid)=/i;
const SESSION_PARAMETER = /^(jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)=/i;
/** As Java's and ASP.NET's servers write it. */
const SESSION_IN_PATH = /;jsessionid=[^/;]*|\/\(S\(\w+\)\)/gi;
/** In a wiki, /File:Heron.jpg is the page about a file. */
const WIKI_NAMESPACE = /\/\p{L}+:[^/]*$/u;
const NOT_A_PAGE =
  /\.(7z|apk|avi|avif|bmp|bz2|dmg|docx?|epub|exe|flac|gif|gz|ico|iso|jpe?g|m4[av]|mkv|mov|mp[34]|msi|ogg|otf|pdf|png|pptx?|rar|svg|tar|tgz|tiff?|ttf|wav|web[mp]|woff2?|xlsx?|xz|zip)$/i;

/** Single-page apps keep their routes in fragments such as `#/cart` and `#!cart`. */
const routeOf = ({ hash }: URL) => (/^#[/!]./.test(hash) ? hash : '');

const normalizeEscapes = (text: string) =>
  text.replace(/%[\da-f]{2}/gi, (code) => {
    const char = String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return /[\w.~-]/.test(char) ? char : code.toUpperCase();
  });

/** The same for URLs that differ only in an anchor, a session id, campaign parameters, the order of parameters or escapes. */
export function keyOf(address: string): string {
  const url = tryUrl(address);
  if (!url || !isHttp(url)) return address;
  const nameOf = (pair: string) => pair.split('=', 1)[0] as string;
  const query = normalizeEscapes(url.search.slice(1))
    .split('&')
    .filter((pair) => pair && !CAMPAIGN_PARAMETER.test(pair) && !SESSION_PARAMETER.test(pair))
    .sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)))
    .join('&');
  return (
    url.origin + normalizeEscapes(url.pathname.replace(SESSION_IN_PATH, '')) + (query && `?${query}`) + routeOf(url)
  );
}

export const keyOfTask = ({ url, isSitemap }: Task): string =>
  isSitemap ? `sitemap ${withoutLogin(url)}` : keyOf(url);

const hostOf = ({ host }: URL) => host.replace(/^www\./, '');

/** `/docs/intro.html` stands for `/docs/`, and so does `/docs`. */
const folderOf = ({ pathname }: URL) => `${pathname.replace(/\/([^/]*\.[a-z][^/]*)?$/i, '')}/`;

const WITHIN = {
  path: (url: URL, root: URL) => hostOf(url) === hostOf(root) && `${url.pathname}/`.startsWith(folderOf(root)),
  host: (url: URL, root: URL) => hostOf(url) === hostOf(root),
  site: (url: URL, root: URL) => siteOf(url.hostname) === siteOf(root.hostname),
  any: () => true,
};

/** Says which of the links that a crawl finds it follows. Without a `root`, the scope does not apply. */
export class LinkRules {
  readonly #isWithin: (url: URL, root: URL) => boolean;
  readonly #isIncluded: (url: URL) => boolean;
  readonly #isExcluded: (url: URL) => boolean;
  /** A PDF is read when a pattern asks for PDFs by name. */
  readonly #isWantedPdf: (url: URL) => boolean;

  constructor({ scope = 'host', include = [], exclude = [] }: CrawlPolicy) {
    this.#isWithin = WITHIN[scope];
    this.#isIncluded = include.length > 0 ? urlMatcher(include) : () => true;
    this.#isExcluded = urlMatcher(exclude);
    this.#isWantedPdf = urlMatcher(include.filter((pattern) => /\.pdf\*?$/i.test(pattern)));
  }

  /** A link without its anchor. Undefined unless it is HTTP. */
  pageOf(link: string): URL | undefined {
    const url = tryUrl(link);
    if (!url || !isHttp(url)) return undefined;
    url.hash = routeOf(url);
    return url;
  }

  /** Why the crawl must not be at this URL, even by a redirect. */
  outside(url: URL, root: URL | undefined): SkipReason | undefined {
    if (root && !this.#isWithin(url, root)) return 'out_of_scope';
    return this.#isExcluded(url) ? 'excluded' : undefined;
  }

  /** Why a link is not followed. */
  refusal(url: URL, root: URL | undefined): SkipReason | undefined {
    const outside = this.outside(url, root);
    if (outside) return outside;
    if (!this.#isIncluded(url)) return 'excluded';
    const isFile = NOT_A_PAGE.test(url.pathname) && !WIKI_NAMESPACE.test(url.pathname);
    if (isFile && !this.#isWantedPdf(url)) return 'not_a_page';
    return hasGrown(url) ? 'trap' : undefined;
  }
}
