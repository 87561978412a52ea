// Cookies as other tools write them.
import { LpError } from '@lp/base/errors';
import type { Cookie } from './types.js';

export const COOKIE_HINT =
  'Use a JSON array of {name, value, domain}, a Playwright storage state, or a Netscape cookies.txt.';
const SAME_SITE: Record<string, Cookie['sameSite']> = {
  strict: 'Strict',
  lax: 'Lax',
  none: 'None',
  no_restriction: 'None',
};

export const isTrue = (value: unknown): boolean => String(value).toLowerCase() === 'true';

/** Seconds since the epoch from a number of seconds or milliseconds or a date, or NaN. */
function expiryOf(value: unknown): number {
  if (value === undefined || value === null || value === '') return -1;
  const number = Number(value);
  // Date.parse finds a date in almost any text, so only the forms that cookie tools write are taken.
  if (Number.isNaN(number))
    return /^\d{4}-\d\d-\d\d|GMT/.test(String(value)) ? Date.parse(String(value)) / 1000 : number;
  if (number <= 0) return -1;
  return number > 1e12 ? number / 1000 : number;
}

/** Takes the field names of Playwright, Lightpanda, Selenium and the cookie-export extensions. */
export function toCookie(entry: unknown, where: string): Cookie {
  const fields = Object(entry) as Record<string, unknown>;
  const { name, value, path, url } = fields;
  const domain = fields.domain ?? (typeof url === 'string' && URL.canParse(url) ? new URL(url).hostname : undefined);
  const expires = expiryOf(fields.expires ?? fields.expirationDate ?? fields.expiry);
  const refuse = (problem: string): LpError => new LpError('bad_file', `${where} ${problem}.`, { hint: COOKIE_HINT });
  if (typeof name !== 'string') throw refuse('has no name');
  if (typeof value !== 'string' && typeof value !== 'number') throw refuse('has no value');
  if (/[\p{Cc};]/u.test(name + value)) throw refuse('has a semicolon or a control character in it');
  if (typeof domain !== 'string' || !/^[\p{L}\p{N}_.:[\]-]+$/u.test(domain.trim())) throw refuse('has no domain');
  if (Number.isNaN(expires)) throw refuse('has an expiry that is neither seconds nor a date');
  const sameSite = SAME_SITE[String(fields.sameSite).toLowerCase()];
  return {
    name: name.trim(),
    value: String(value).trim(),
    domain: domain.trim().toLowerCase(),
    path: typeof path === 'string' && path ? path : '/',
    expires,
    httpOnly: isTrue(fields.httpOnly),
    secure: isTrue(fields.secure),
    ...(sameSite && { sameSite }),
    ...(typeof fields.partitionKey === 'string' && { partitionKey: fields.partitionKey }),
  };
}
