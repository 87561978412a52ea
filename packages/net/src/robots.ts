// robots.txt by RFC 9309.

import { LpError } from '@lp/base/errors';
import robotsParser from 'robots-parser';
import { concat } from './body.js';
import type { NetResponse } from './types.js';
import { bareUrl } from './url.js';

/** The RFC asks crawlers to read at least 500 KiB. */
const MAX_BYTES = 512 * 1024;
const DAY_MS = 24 * 3600 * 1000;
/** Shorter than the wait before a crawl's first retry, which must not meet the same failure in memory. */
const RETRY_MS = 400;
const TIMEOUT_MS = 10_000;

export interface Robots {
  /** Undefined when the URL may be fetched. */
  refusal(url: URL): LpError | undefined;
  crawlDelayMs: number;
  sitemaps: string[];
  expiresAt: number;
}

const HINT = 'Ask the owner of the site, or run without obeying robots.txt.';

/** The name to look for in robots.txt: `lp`, unless the user's own User-Agent names another product. */
export function productToken(userAgent: string): string {
  const named = /compatible; *([\w-]+)/i.exec(userAgent) ?? /^(?!Mozilla\b)([\w-]+)/.exec(userAgent);
  return named?.[1] ?? 'lp';
}

export function parseRobots(origin: string, text: string, token: string): Robots {
  // What is left of a broken byte order mark is skipped. Further down, a mark spoils its line and is no white space.
  const rules = robotsParser(
    `${origin}/robots.txt`,
    text.replace(/^[\ufeff\ufffd]/, '').replaceAll('\ufeff', '\ufffd'),
  );
  return {
    refusal(url) {
      if (url.pathname === '/robots.txt' || rules.isAllowed(bareUrl(url), token) !== false) return undefined;
      return new LpError('robots', `${origin}/robots.txt forbids ${url.pathname}${url.search}.`, {
        hint: HINT,
        url: bareUrl(url),
      });
    },
    crawlDelayMs: Math.max(0, rules.getCrawlDelay(token) ?? 0) * 1000,
    sitemaps: rules.getSitemaps(),
    expiresAt: Date.now() + DAY_MS,
  };
}

const unreachable = (error: LpError): Robots => ({
  refusal: () => error,
  crawlDelayMs: 0,
  sitemaps: [],
  expiresAt: Date.now() + RETRY_MS,
});

async function readStart(response: NetResponse): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.chunks()) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) break;
  }
  const text = new TextDecoder().decode(concat(chunks).subarray(0, MAX_BYTES));
  // Half a rule would forbid or allow more than the whole one.
  return size > MAX_BYTES ? text.slice(0, text.lastIndexOf('\n') + 1) : text;
}

/** A missing file (4xx) allows everything, and one that cannot be reached (5xx, no answer) forbids everything. */
export async function loadRobots(
  origin: string,
  token: string,
  get: (url: string, signal: AbortSignal) => Promise<NetResponse>,
): Promise<Robots> {
  const url = `${origin}/robots.txt`;
  const forbidAll = (why: string) =>
    unreachable(
      new LpError('robots', `${url} ${why}, which forbids the whole site for now.`, {
        hint: `Try again later. ${HINT}`,
        url,
      }),
    );
  try {
    const response = await get(url, AbortSignal.timeout(TIMEOUT_MS));
    if (response.status < 300) return parseRobots(origin, await readStart(response), token);
    response.cancel();
    return response.status >= 500 ? forbidAll(`answered ${response.status}`) : parseRobots(origin, '', token);
  } catch (error) {
    if (!(error instanceof LpError)) throw error;
    if (error.code === 'too_many_redirects') return parseRobots(origin, '', token);
    // For a dead host, the network's own error says more than a refusal would.
    return error.code === 'timeout' ? forbidAll('did not answer') : unreachable(error);
  }
}
