// RFC 6265bis, as Chromium applies it. `document.cookie` is synchronous, so this cannot be a library loaded on need.
import { isWithin, siteOf } from './site.js';
import type { Cookie } from './types.js';
import { isTrustworthy, tryUrl } from './url.js';

const MAX_BYTES = 4096;
const MAX_AGE_SECONDS = 400 * 24 * 3600;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const SAME_SITE = new Map<string, Cookie['sameSite']>([
  ['strict', 'Strict'],
  ['lax', 'Lax'],
  ['none', 'None'],
]);

/** Seconds since the epoch. Servers write dates in many forms, so the parts may come in any order. */
export function parseCookieDate(text: string): number | undefined {
  let time: number[] | undefined;
  let day: number | undefined;
  let month: number | undefined;
  let year: number | undefined;
  for (const token of text.toLowerCase().split(/[^\da-z:]+/)) {
    const clock = /^(\d\d?):(\d\d?):(\d\d?)(?!\d)/.exec(token);
    if (!time && clock) time = clock.slice(1).map(Number);
    else if (day === undefined && /^\d\d?(?!\d)/.test(token)) day = Number.parseInt(token, 10);
    else if (month === undefined && MONTHS.includes(token.slice(0, 3))) month = MONTHS.indexOf(token.slice(0, 3));
    else if (year === undefined && /^\d{2,4}(?!\d)/.test(token)) year = Number.parseInt(token, 10);
  }
  if (!time || !day || month === undefined || year === undefined) return undefined;
  const [hour = 0, minute = 0, second = 0] = time;
  if (hour > 23 || minute > 59 || second > 59) return undefined;
  const date = new Date(Date.UTC(year < 70 ? year + 2000 : year, month, day, hour, minute, second));
  return date.getUTCDate() === day ? date.getTime() / 1000 : undefined;
}

function splitPair(text: string): [string, string] | undefined {
  const at = text.indexOf('=');
  return at < 0 ? undefined : [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}

/** An expired cookie gets 0, since -1 marks a session cookie. */
function expiryOf(attributes: Map<string, string>, now: number): number {
  const maxAge = attributes.get('max-age') ?? '';
  const expires = /^[+-]?\d+$/.test(maxAge) ? now + Number(maxAge) : parseCookieDate(attributes.get('expires') ?? '');
  if (expires === undefined) return -1;
  return expires <= now ? 0 : Math.min(expires, now + MAX_AGE_SECONDS);
}

function domainOf(attribute: string | undefined, { hostname }: URL): string | undefined {
  if (!attribute) return hostname;
  const domain = tryUrl(`http://${attribute.replace(/^\./, '')}`)?.hostname;
  if (!domain || /[/:@]/.test(attribute) || !isWithin(hostname, domain)) return undefined;
  if (domain === hostname && (!domain.includes('.') || /^[\d.]+$/.test(domain))) return hostname;
  return isWithin(domain, siteOf(hostname)) ? `.${domain}` : undefined;
}

/** The cookie that `url` sets with this text, or undefined if a browser would ignore it. `top` is the page. */
export function parseSetCookie(text: string, url: URL, now: number, top = url): Cookie | undefined {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these make a cookie invalid
  if (/[\x00-\x08\x0a-\x1f\x7f]/.test(text)) return undefined;
  const [first = '', ...rest] = text.split(';');
  const [name, value] = splitPair(first) ?? ['', first.trim()];
  if (!(name || value) || name.length + value.length > MAX_BYTES) return undefined;

  const attributes = new Map<string, string>();
  for (const part of rest) {
    const [key, setting] = splitPair(part) ?? [part.trim(), ''];
    attributes.set(key.toLowerCase(), setting);
  }
  const domain = domainOf(attributes.get('domain'), url);
  const givenPath = attributes.get('path');
  const path = givenPath?.[0] === '/' ? givenPath : url.pathname.slice(0, url.pathname.lastIndexOf('/')) || '/';
  const secure = attributes.has('secure');
  const sameSite = SAME_SITE.get(attributes.get('samesite')?.toLowerCase() ?? '');

  if (!domain || (secure && !isTrustworthy(url))) return undefined;
  if (!secure && (sameSite === 'None' || /^__(secure|host)-/i.test(name))) return undefined;
  if (/^__host-/i.test(name) && (domain !== url.hostname || givenPath !== '/')) return undefined;
  if (!name && /^__(secure|host)-/i.test(value)) return undefined;
  const expires = expiryOf(attributes, now);
  return {
    name,
    value,
    domain,
    path,
    expires,
    httpOnly: attributes.has('httponly'),
    secure,
    ...(sameSite && { sameSite }),
    ...(secure && attributes.has('partitioned') && { partitionKey: `${top.protocol}//${siteOf(top.hostname)}` }),
  };
}
