// Sites, by the public suffix list. The list is large, so it loads with the first host that needs it.
import { isIpLiteral } from './url.js';

let getDomain: typeof import('tldts').getDomain | undefined;
let loading: Promise<void> | undefined;

const hasSuffix = (hostname: string) => hostname.includes('.') && !isIpLiteral(hostname);

/** Undefined when `siteOf` can already answer for this host. */
export function loadSites(hostname: string): Promise<void> | undefined {
  if (getDomain || !hasSuffix(hostname)) return undefined;
  loading ??= import('tldts').then((tldts) => {
    getDomain = tldts.getDomain;
  });
  return loading;
}

/** The registrable domain. Before `loadSites` it is the host itself, which errs on the strict side. */
export function siteOf(hostname: string): string {
  if (!hasSuffix(hostname)) return hostname;
  return getDomain?.(hostname, { allowPrivateDomains: true, extractHostname: false }) ?? hostname;
}

export const isSameSite = (a: URL, b: URL): boolean =>
  a.protocol === b.protocol && (a.hostname === b.hostname || siteOf(a.hostname) === siteOf(b.hostname));

export const isWithin = (hostname: string, domain: string): boolean =>
  hostname === domain || (hostname.endsWith(`.${domain}`) && !isIpLiteral(hostname));
