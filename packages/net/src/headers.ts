// The headers that Chromium adds to a request.
import { LpError } from '@lp/base/errors';
import { VERSION } from '@lp/base/version';
import { fromLatin1, latin1 } from './body.js';
import type { HeaderMap, RequestKind } from './types.js';
import { bareUrl, isHttp, isTrustworthy, percentDecode } from './url.js';

export const DEFAULT_USER_AGENT = `Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36 lp/${VERSION}`;

/** Chromium's limit on the headers of one response. */
export const MAX_HEADER_BYTES = 256 * 1024;

const PAGE_TYPES =
  'text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7';

export const ACCEPT: Partial<Record<RequestKind, string>> = {
  document: PAGE_TYPES,
  frame: PAGE_TYPES,
  stylesheet: 'text/css,*/*;q=0.1',
  eventsource: 'text/event-stream',
};

export const DESTINATION: Partial<Record<RequestKind, string>> = {
  document: 'document',
  frame: 'iframe',
  script: 'script',
  stylesheet: 'style',
};

const NOT_ASCII = /[\u0080-\uffff]/;

/** Text as the UTF-8 bytes of a header value. */
export const toWire = (text: string): string => (NOT_ASCII.test(text) ? latin1(new TextEncoder().encode(text)) : text);

export function fromWire(value: string): string {
  if (!NOT_ASCII.test(value)) return value;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(fromLatin1(value));
  } catch {
    return value;
  }
}

export function addHeader(headers: HeaderMap, name: string, value: string): void {
  headers[name] = Object.hasOwn(headers, name) ? headers[name] + (name === 'set-cookie' ? '\n' : ', ') + value : value;
}

/** Checks the user's headers once, and gives them lower-case names. */
export function cleanHeaders(headers: Record<string, string>): HeaderMap {
  const clean: HeaderMap = {};
  for (const [name, value] of Object.entries(headers)) {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these would end the header
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[\x00-\x08\x0a-\x1f\x7f]/.test(value))
      throw new LpError('usage', `The header ${JSON.stringify(name)} is not valid.`, {
        hint: 'A name has no spaces or colons, and a value has no line breaks.',
      });
    if (/^(connection|content-length|expect|keep-alive|transfer-encoding|upgrade)$/i.test(name))
      throw new LpError('usage', `The header ${name} belongs to the connection.`, {
        hint: 'Leave it out: lp sets it.',
      });
    clean[name.toLowerCase()] = toWire(value.trim());
  }
  return clean;
}

/** Headers that say what a client is or prefers. Any other that the user gives may be a credential. */
export const isOrdinaryHeader = (name: string): boolean =>
  /^(?:accept(?:-.*)?|user-agent|referer|from|dnt|sec-gpc|sec-ch-.*|save-data|cache-control|pragma|priority|x-requested-with)$/i.test(
    name,
  );

export const basicAuthorization = ({ username, password }: URL): string =>
  `Basic ${btoa(percentDecode(`${username}:${password}`))}`;

const POLICY =
  /^(no-referrer(-when-downgrade)?|(same|strict)-origin|(strict-)?origin-when-cross-origin|origin|unsafe-url)$/;

/** The last policy in a Referrer-Policy header that browsers know. */
export const parseReferrerPolicy = (header: string | undefined): string | undefined =>
  header
    ?.toLowerCase()
    .split(/\s*,\s*/)
    .findLast((name) => POLICY.test(name));

/** The Referer of a request from `from` to `to`, which is also `document.referrer`. */
export function referrerFor(from: URL, to: URL, policy?: string): string | undefined {
  if (!isHttp(from)) return undefined;
  const origin = `${from.origin}/`;
  const full = from.href.length > 4096 ? origin : bareUrl(from);
  const sameOrigin = from.origin === to.origin;
  const downgrade = from.protocol === 'https:' && !isTrustworthy(to);
  switch (policy) {
    case 'no-referrer':
      return undefined;
    case 'unsafe-url':
      return full;
    case 'origin':
      return origin;
    case 'same-origin':
      return sameOrigin ? full : undefined;
    case 'origin-when-cross-origin':
      return sameOrigin ? full : origin;
    case 'no-referrer-when-downgrade':
      return downgrade ? undefined : full;
    case 'strict-origin':
      return downgrade ? undefined : origin;
    default:
      if (sameOrigin) return full;
      return downgrade ? undefined : origin;
  }
}
