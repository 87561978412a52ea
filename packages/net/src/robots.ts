// robots.txt by RFC 9309.

import { LpError } from '@lp/base/errors';
import { concat } from './body.js';
import { globMatches } from './patterns.js';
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
  /** The file itself could not be read, so a refusal holds only for now. */
  isUnreachable?: true;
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

interface Rule {
  allows: boolean;
  /** The text between its wildcards. */
  parts: string[];
  length: number;
}

interface Group {
  agents: string[];
  rules: Rule[];
  crawlDelay?: number;
  /** A rule has followed its agents, so that the next agent starts another group. */
  isClosed?: boolean;
}

/** One spelling for rules and URLs alike (section 2.2.2). An escaped delimiter stays distinct from a plain one. */
const normalised = (text: string): string =>
  text.replace(/%([\da-f]{2})|[^\w.~!&'()+,;=:@/?-]/giu, (found, hex?: string) => {
    if (!hex) return found === '*' ? '%2A' : encodeURIComponent(found);
    const char = String.fromCharCode(Number.parseInt(hex, 16));
    return /[\w.~-]/.test(char) ? char : found.toUpperCase();
  });

function ruleOf(allows: boolean, pattern: string): Rule {
  const parts = (pattern.endsWith('$') ? pattern.slice(0, -1) : `${pattern}*`).split('*').map(normalised);
  return { allows, parts, length: parts.join('*').length + (pattern.endsWith('$') ? 1 : -1) };
}

function readGroups(text: string): { groups: Group[]; sitemaps: string[] } {
  const groups: Group[] = [];
  const sitemaps: string[] = [];
  // What is left of a broken byte order mark is skipped.
  for (const line of text.replace(/^[\ufeff\ufffd]/, '').split(/\r\n?|\n/)) {
    const [, name = '', rest = ''] = /^[ \t]*([\w-]+)[ \t]*:([^#]*)/.exec(line) ?? [];
    const [key, value] = [name.toLowerCase(), rest.trim()];
    const group = groups.at(-1);
    if (key === 'sitemap' && value) sitemaps.push(value);
    else if (key === 'user-agent') {
      const agent = /^(?:\*(?!\S)|[\w-]+)/.exec(value)?.[0].toLowerCase() ?? '';
      if (group && !group.isClosed) group.agents.push(agent);
      else groups.push({ agents: [agent], rules: [] });
    } else if (group && key === 'crawl-delay') group.crawlDelay ??= Number(value) || 0;
    else if (group && (key === 'allow' || key === 'disallow')) {
      group.isClosed = true;
      if (value) group.rules.push(ruleOf(key === 'allow', value));
    }
  }
  return { groups, sitemaps };
}

export function parseRobots(origin: string, text: string, token: string): Robots {
  const { groups, sitemaps } = readGroups(text);
  const groupsOf = (agent: string) => groups.filter(({ agents }) => agents.includes(agent));
  const named = groupsOf(token.toLowerCase());
  const own = named.length > 0 ? named : groupsOf('*');
  // The longest match wins, and of two as long, the one that allows.
  const rules = own.flatMap((group) => group.rules).sort((a, b) => b.length - a.length || +b.allows - +a.allows);
  return {
    refusal(url) {
      const path = normalised(url.href.replace(/^\w+:\/\/[^/]*|#.*/g, ''));
      const matches = ({ parts }: Rule) => (parts.length === 1 ? parts[0] === path : globMatches(parts, path));
      if (url.pathname === '/robots.txt' || rules.find(matches)?.allows !== false) return undefined;
      return new LpError('robots', `${origin}/robots.txt forbids ${url.pathname}${url.search}.`, {
        hint: HINT,
        url: bareUrl(url),
      });
    },
    crawlDelayMs: Math.max(0, ...own.map(({ crawlDelay = 0 }) => crawlDelay)) * 1000,
    sitemaps,
    expiresAt: Date.now() + DAY_MS,
  };
}

const unreachable = (error: LpError): Robots => ({
  refusal: () => error,
  isUnreachable: true,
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

/** A missing file (4xx) allows everything, and one that cannot be had now (429, 5xx, no answer) forbids everything. */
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
    return response.status >= 500 || response.status === 429
      ? forbidAll(`answered ${response.status}`)
      : parseRobots(origin, '', token);
  } catch (error) {
    if (!(error instanceof LpError)) throw error;
    if (error.code === 'too_many_redirects') return parseRobots(origin, '', token);
    // For a dead host, the network's own error says more than a refusal would.
    return error.code === 'timeout' ? forbidAll('did not answer') : unreachable(error);
  }
}
