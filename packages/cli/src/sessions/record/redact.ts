// Credentials that no variable holds, told by the name that they travel under.

import { MASK, Secrets } from '@lp/core/base';
import type { HeaderMap, RequestRecord } from '@lp/core/net';

const SECRET_HEADER = /cookie|authorization|token|secret|api-?key|password|csrf|xsrf|session-?id/;
/** Tested on a name whose words are set apart by spaces. */
const SECRET_NAME =
  /(?:passw(?:or)?d|passphrase|secret|token|api ?key)\d?$|(?:^| )(?:pass|passcode|pwd?|authorization|otp|cv[cv])\d?$|^password /;
/** A field of a query, of JSON and of a multipart body: what leads up to the value, and in that the name. */
const FIELDS = [
  /((?:^|[?&#])([\w%[\].-]{1,80})=)[^&#\s"'<>]+/g,
  /("([\w.-]{1,80})"\s*:\s*")(?:[^"\\]|\\.){1,20000}/g,
  /(; name="([^"]{1,80})"\r\n\r\n)[^\r]+/g,
];
/** Shorter cookie values are settings such as `dark`, and masking them would garble bodies. */
const SHORTEST_TOKEN = 12;

const wordsOf = (name: string): string =>
  name
    .replace(/%5[BD]|[^a-z\d]/gi, ' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .trim()
    .toLowerCase();

const maskField = (field: string, lead: string, name: string): string =>
  SECRET_NAME.test(wordsOf(name)) ? lead + MASK : field;

function tokensIn(headers: HeaderMap = {}): string[] {
  return Object.entries(headers).flatMap(([name, value]) => {
    if (!SECRET_HEADER.test(name)) return [];
    if (name === 'cookie') return value.split(';').map((pair) => pair.slice(pair.indexOf('=') + 1));
    if (name === 'set-cookie') return value.split('\n').map((line) => /=([^;]*)/.exec(line)?.[1] ?? '');
    return [value.replace(/^\w+ /, '')];
  });
}

/** Masks the text of one exchange: by `mask`, by the names of fields, and wherever its own cookies and tokens recur. */
export function redactorFor(request: RequestRecord, cookies: readonly string[], mask: (text: string) => string) {
  const own = new Secrets({ env: {} });
  for (const token of [...cookies, ...tokensIn(request.requestHeaders), ...tokensIn(request.responseHeaders)])
    if (token.length >= SHORTEST_TOKEN) own.hide(token);
  const text = (raw: string): string =>
    FIELDS.reduce((masked, pattern) => masked.replace(pattern, maskField), own.mask(mask(raw))).replace(
      /^(\w+:\/\/[^/:@]*:)[^/@]*@/,
      `$1${MASK}@`,
    );
  const headers = (all: HeaderMap = {}): HeaderMap =>
    Object.fromEntries(
      Object.entries(all).map(([name, value]) => [name, SECRET_HEADER.test(name) ? MASK : text(value)]),
    );
  return { text, headers };
}
