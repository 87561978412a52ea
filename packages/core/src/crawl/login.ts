// How a crawl that was given a login notices that it no longer has it.

import { LpError } from '@lp/base/errors';
import { isOrdinaryHeader } from '@lp/net/headers';
import type { PageFacts } from '@lp/web/read/facts';
import type { BrowserOptions } from '../page/types.js';
import { keyOf } from './scope.js';
import type { Witness } from './types.js';
import type { UrlLogins } from './url-logins.js';

const LOGIN_IN_URL = /(log|sign)[-_]?(in|on)|auth|session|regist|sign[-_]?up/i;
const HINT = 'Log in again, and give the crawl the new cookies or profile. A crawl into a file goes on with --resume.';

/** The kinds of credentials in the options, in words for a message. */
export function credentialsIn({ headers = {}, storageState }: BrowserOptions, logins?: UrlLogins): string[] {
  const names = Object.keys(headers).filter((name) => !isOrdinaryHeader(name));
  const kinds = names.map((name) => (/^cookie$/i.test(name) ? 'cookies' : `the ${name.toLowerCase()} header`));
  if (storageState?.cookies?.length || storageState?.origins?.length) kinds.push('cookies');
  if (logins?.size) kinds.push('a password in a URL');
  return [...new Set(kinds)];
}

/** Other error pages look alike with a login and without. */
export const tellsOfLogin = (status: number | null): boolean =>
  status !== null && (status < 400 || status === 401 || status === 403);

/** Whether a page lacks a sign of the login that the witness had. */
export const looksLoggedOut = (facts: PageFacts, status: number | null, witness: Witness): boolean =>
  status === 401 || (!facts.offersLogout && (witness.offersLogout || facts.asksForLogin));

export const lostLoginError = (witness: Witness): LpError =>
  new LpError('logged_out', `The crawl has lost its login: ${witness.url} no longer shows it.`, { hint: HINT });

/** The error of a page that came as a login form, unless that form is what the link named. */
export function loginWallError(asked: string, final: string, facts: PageFacts, witness?: Witness): LpError | undefined {
  if (!facts.asksForLogin || facts.offersLogout || LOGIN_IN_URL.test(new URL(asked).pathname)) return undefined;
  // With no witness, every page of the site may have a login box.
  const ledToLogin = keyOf(asked) !== keyOf(final) && LOGIN_IN_URL.test(final);
  if (!ledToLogin && !witness) return undefined;
  return new LpError('logged_out', `${asked} asks for a login, although the crawl was given one.`, { hint: HINT });
}

/** Without its login, the rest of a crawl would read other pages than its start did. */
export function checkSameCredentials(before: readonly string[] = [], now: readonly string[]): void {
  const missing = before.filter((kind) => !now.includes(kind));
  if (missing.length > 0)
    throw new LpError('usage', `This crawl began with ${missing.join(' and ')}, which lp does not store.`, {
      hint: 'Give the same profile, cookies, headers or URL again.',
    });
}
