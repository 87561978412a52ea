import { LpError } from '@lp/base/errors';

const SCHEMES = new Set(['http:', 'https:', 'file:', 'data:', 'about:']);
const HINT = 'Give an address such as https://example.com/page.';

export function tryUrl(text: string, base?: string | URL): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

export const isHttp = (url: URL): boolean => url.protocol === 'http:' || url.protocol === 'https:';

/** For a hostname that the URL parser has normalised. */
export const isIpLiteral = (hostname: string): boolean => hostname[0] === '[' || /^\d+\.\d+\.\d+\.\d+$/.test(hostname);

export const isLocalhostName = (hostname: string): boolean => /(^|\.)localhost\.?$/.test(hostname);

/** Whether browsers treat the URL as secure: HTTPS, or HTTP that never leaves the machine. */
export const isTrustworthy = ({ protocol, hostname }: URL): boolean =>
  protocol === 'https:' || isLocalhostName(hostname) || hostname === '[::1]' || /^127(\.\d+){3}$/.test(hostname);

export const portOf = (url: URL): number => Number(url.port) || (url.protocol === 'https:' ? 443 : 80);

export const withoutFragment = (url: string): string => url.split('#', 1)[0] as string;

/** The URL as it may be sent or shown: no user, password or fragment. */
export const bareUrl = (url: URL): string =>
  isHttp(url) ? url.origin + url.pathname + url.search : withoutFragment(url.href);

export function badUrl(text: string, why = 'is not a valid URL', hint = HINT): LpError {
  return new LpError('bad_url', `${JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text)} ${why}.`, {
    hint,
  });
}

/** Reads a URL as a person types it. A missing scheme is `http` for localhost and IP addresses, else `https`. */
export function parseUserUrl(text: string): string {
  const typed = text.trim();
  if (/^(\.{1,2}[\\/]|~[\\/]|\/(?!\/)|\\|[a-z]:[\\/])/i.test(typed))
    throw badUrl(text, 'is a path, not a URL', 'To open a local file, give a file: URL and allow file URLs.');
  // In `localhost:3000`, the part before the colon is a host.
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(typed);
  const url = tryUrl(hasScheme ? typed : `http://${typed.replace(/^\/\//, '')}`);
  if (!url) throw badUrl(text);
  if (!SCHEMES.has(url.protocol)) throw badUrl(text, `has the scheme ${url.protocol}, which lp does not load`);
  if (hasScheme) return url.href;
  // The URL parser would read `42` as the address 0.0.0.42, and `ann@example.com` as a login.
  if (url.username || (/^[\d.]+$/.test(url.hostname) && !typed.includes(url.hostname))) throw badUrl(text);
  if (isIpLiteral(url.hostname) || isLocalhostName(url.hostname) || /^[^/?#]*:80([/?#]|$)/.test(typed)) return url.href;
  return new URL(url.href.replace('http:', 'https:')).href;
}

/** Undoes percent-encoding, to one character for each byte. */
export const percentDecode = (text: string): string =>
  text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
