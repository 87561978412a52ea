import { parseSetCookie } from './set-cookie.js';
import type { Cookie, CookieJar } from './types.js';
import { isHttp, isIpLiteral, isTrustworthy, tryUrl } from './url.js';

/** How a request stands to the site of the document that made it. `lax` is a top-level navigation from another site. */
export type SiteContext = 'same-site' | 'lax' | 'lax-write' | 'cross-site';

interface Stored {
  cookie: Cookie;
  order: number;
  createdAt: number;
}

// Chromium's limits.
const MAX_PER_DOMAIN = 180;
const MAX_COOKIES = 3300;
/** A cookie with no SameSite goes with a cross-site POST while it is this young, which single sign-on relies on. */
const LAX_WRITE_SECONDS = 120;

const seconds = () => Date.now() / 1000;
const isExpired = ({ expires }: Cookie, now: number) => expires !== -1 && expires <= now;
const keyOf = ({ name, path }: Pick<Cookie, 'name' | 'path'>) => `${name};${path}`;

const pathMatches = (path: string, prefix: string) =>
  path.startsWith(prefix) && (path.length === prefix.length || prefix.endsWith('/') || path[prefix.length] === '/');

function domainsOf(hostname: string): string[] {
  const domains = [hostname, `.${hostname}`];
  if (isIpLiteral(hostname)) return domains;
  for (let at = hostname.indexOf('.'); at >= 0; at = hostname.indexOf('.', at + 1)) domains.push(hostname.slice(at));
  return domains;
}

function allows({ cookie: { sameSite }, createdAt }: Stored, context: SiteContext, now: number): boolean {
  if (context === 'same-site' || sameSite === 'None') return true;
  if (context === 'lax') return sameSite !== 'Strict';
  return context === 'lax-write' && !sameSite && now - createdAt < LAX_WRITE_SECONDS;
}

const serialize = (cookies: Cookie[]) =>
  cookies.map(({ name, value }) => (name ? `${name}=${value}` : value)).join('; ');

export class Jar implements CookieJar {
  version = 0;
  /** By domain, then by name and path. The domain that was written last comes last. */
  readonly #domains = new Map<string, Map<string, Stored>>();
  #size = 0;

  list(url?: string): Cookie[] {
    const now = seconds();
    const cookies =
      url === undefined
        ? [...this.#domains.values()]
            .flatMap((stored) => [...stored.values()])
            .sort((a, b) => a.order - b.order)
            .map(({ cookie }) => cookie)
        : this.#matching(tryUrl(url), 'same-site');
    return cookies.filter((cookie) => !isExpired(cookie, now)).map((cookie) => ({ ...cookie }));
  }

  add(cookies: readonly Cookie[]): void {
    for (const cookie of cookies) this.#put({ ...cookie, domain: cookie.domain.toLowerCase() });
  }

  remove(cookie: Pick<Cookie, 'name' | 'domain' | 'path'>): void {
    const stored = this.#domains.get(cookie.domain);
    if (!stored?.delete(keyOf(cookie))) return;
    if (stored.size === 0) this.#domains.delete(cookie.domain);
    this.#size--;
    this.version++;
  }

  readForScript(url: string): string {
    if (this.#size === 0) return '';
    return serialize(this.#matching(tryUrl(url), 'same-site').filter((cookie) => !cookie.httpOnly));
  }

  writeFromScript(address: string, text: string): () => void {
    const url = tryUrl(address);
    const cookie = url && isHttp(url) ? this.#accept(text, url) : undefined;
    const before = cookie && this.#find(cookie)?.cookie;
    if (!cookie || cookie.httpOnly || before?.httpOnly) return () => {};
    this.#put(cookie);
    const written = this.#find(cookie)?.cookie;
    return () => {
      // What a server has set since then stays.
      if (this.#find(cookie)?.cookie !== written) return;
      if (before) this.#put(before);
      else this.remove(cookie);
    };
  }

  /** The Cookie header, which is empty when there is nothing to send. */
  header(url: URL, context: SiteContext): string {
    return this.#size === 0 ? '' : serialize(this.#matching(url, context));
  }

  /** Takes Set-Cookie headers, one a line. */
  receive(lines: string, url: URL, context: SiteContext, page?: URL): void {
    for (const line of lines.split('\n')) {
      const cookie = this.#accept(line, url, context === 'cross-site' ? page : url);
      if (cookie && (context !== 'cross-site' || cookie.sameSite === 'None')) this.#put(cookie);
    }
  }

  #accept(text: string, url: URL, top?: URL): Cookie | undefined {
    const cookie = parseSetCookie(text, url, seconds(), top);
    if (!cookie || isTrustworthy(url)) return cookie;
    const shadowsSecure = this.#candidates(url).some(
      ({ cookie: other }) => other.secure && other.name === cookie.name && pathMatches(cookie.path, other.path),
    );
    return shadowsSecure ? undefined : cookie;
  }

  #candidates({ hostname }: URL): Stored[] {
    const now = seconds();
    return domainsOf(hostname)
      .flatMap((domain) => [...(this.#domains.get(domain)?.values() ?? [])])
      .filter(({ cookie }) => !isExpired(cookie, now));
  }

  #matching(url: URL | undefined, context: SiteContext): Cookie[] {
    if (!url || !isHttp(url)) return [];
    const now = seconds();
    const secure = isTrustworthy(url);
    return this.#candidates(url)
      .filter((stored) => allows(stored, context, now))
      .filter(({ cookie }) => (secure || !cookie.secure) && pathMatches(url.pathname, cookie.path))
      .sort((a, b) => b.cookie.path.length - a.cookie.path.length || a.order - b.order)
      .map(({ cookie }) => cookie);
  }

  #find(cookie: Cookie): Stored | undefined {
    return this.#domains.get(cookie.domain)?.get(keyOf(cookie));
  }

  #put(cookie: Cookie): void {
    const now = seconds();
    const before = this.#find(cookie);
    this.remove(cookie);
    if (isExpired(cookie, now)) return;
    // In Chromium a cookie keeps its place in the header only while its value stays the same.
    const age = before?.cookie.value === cookie.value ? before : { order: this.version, createdAt: now };
    const stored = this.#domains.get(cookie.domain) ?? new Map<string, Stored>();
    stored.set(keyOf(cookie), { ...age, cookie });
    this.#domains.delete(cookie.domain);
    this.#domains.set(cookie.domain, stored);
    this.#size++;
    this.version++;
    if (stored.size > MAX_PER_DOMAIN) this.#evict(stored);
    if (this.#size > MAX_COOKIES) this.#evict(this.#domains.values().next().value);
  }

  #evict(from: Map<string, Stored> | undefined): void {
    const oldest = from?.values().next().value;
    if (oldest) this.remove(oldest.cookie);
  }
}
