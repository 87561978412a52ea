// Credentials that no variable holds, told by the name that they travel under.

import { MASK, Secrets } from './secrets.js';

type HeaderMap = Record<string, string>;

const SECRET_HEADER = /cookie|authorization|token|secret|api-?key|password|csrf|xsrf|session-?id/;
/** Tested on a name whose words are set apart by spaces. */
const SECRET_NAME =
  /(?:passw(?:or)?d|passphrase|secret|token|api ?key)\d?$|(?:^| )(?:pass|passcode|pwd?|authorization|otp|cv[cv]|jwt|bearer|sid|session ?id|(?:access|private|secret|session) key)\d?$|^password /;
/** A field of a query, of JSON and of a multipart body: what leads up to the value, and in that the name. */
const FIELDS = [
  /((?:^|[?&#])([\w%[\].-]{1,80})=)[^&#\s"'<>]+/g,
  /("([\w.-]{1,80})"\s*:\s*")(?:[^"\\]|\\.){1,20000}/g,
  /(; name="([^"]{1,80})"\r\n\r\n)[^\r]+/g,
];
const CREDENTIAL_COOKIE = /sess|sid|auth|token|secret|key|jwt|csrf|xsrf|login|remember/i;
/** A JSON Web Token is a credential under any name. */
const JWT = /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;
/** Shorter cookie values are settings such as `dark`, and masking them would garble bodies. */
const SHORTEST_TOKEN = 12;

/** The lower-case words of a name in any style, set apart by spaces. */
export const wordsOf = (name: string): string =>
  name
    .replace(/%5[BD]|[^a-z\d]/gi, ' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .trim()
    .toLowerCase();

const maskField = (field: string, lead: string, name: string): string =>
  SECRET_NAME.test(wordsOf(name)) ? lead + MASK : field;

/** Whether a cookie may be a login, rather than a setting such as `theme=dark`. */
export const isCredentialCookie = ({
  name,
  value,
  httpOnly,
}: {
  name: string;
  value: string;
  httpOnly: boolean;
}): boolean =>
  httpOnly || CREDENTIAL_COOKIE.test(name) || (value.length >= SHORTEST_TOKEN && /\d|[a-z][A-Z]/.test(value));

function tokensIn(headers: HeaderMap = {}): string[] {
  return Object.entries(headers).flatMap(([name, value]) => {
    if (!SECRET_HEADER.test(name)) return [];
    if (name === 'cookie') return value.split(';').map((pair) => pair.slice(pair.indexOf('=') + 1));
    if (name === 'set-cookie') return value.split('\n').map((line) => /=([^;]*)/.exec(line)?.[1] ?? '');
    return [value.replace(/^\w+ /, '')];
  });
}

/** Masks the text of one exchange: by `mask`, by the names of fields, and wherever its own cookies and tokens recur. */
export function redactorFor(
  request: { requestHeaders?: HeaderMap; responseHeaders?: HeaderMap },
  cookies: readonly string[],
  mask: (text: string) => string,
) {
  const own = new Secrets({ env: {} });
  for (const token of [...cookies, ...tokensIn(request.requestHeaders), ...tokensIn(request.responseHeaders)])
    if (token.length >= SHORTEST_TOKEN) own.hide(token);
  const text = (raw: string): string =>
    FIELDS.reduce(
      (masked, pattern) => masked.replace(pattern, maskField),
      own.mask(mask(raw)).replace(JWT, MASK),
    ).replace(/^(\w+:\/\/[^/:@]*:)[^/@]*@/, `$1${MASK}@`);
  const headers = (all: HeaderMap = {}): HeaderMap =>
    Object.fromEntries(
      Object.entries(all).map(([name, value]) => [name, SECRET_HEADER.test(name) ? MASK : text(value)]),
    );
  return { text, headers };
}
