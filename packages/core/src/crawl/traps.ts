// Sites that make up new URLs for ever.

import { withoutTokens } from '@lp/web/read/facts';

const LONGEST_URL = 4000;
const MOST_REPEATS = 3;
/** Numbers repeat in honest paths, such as /1/1/1/1 for a book's first verse. */
const MOST_REPEATS_OF_A_NUMBER = 8;

/** Whether a URL has grown past what a real page has: too long, or with a folder or a parameter over and over. */
export function hasGrown({ href, pathname, search }: URL): boolean {
  const counts = new Map<string, number>();
  for (const part of [...pathname.split('/'), ...search.slice(1).split('&')].filter(Boolean)) {
    const count = (counts.get(part) ?? 0) + 1;
    if (count > (/^\d+$/.test(part) ? MOST_REPEATS_OF_A_NUMBER : MOST_REPEATS)) return true;
    counts.set(part, count);
  }
  return href.length > LONGEST_URL;
}

/** Equal for pages with the same content, whose URLs differ only in what may be a session id. */
export const sessionlessKey = (digest: string, url: string): string => `${digest} ${withoutTokens(url)}`;

/** For a page with the content of an earlier one: whether the same relative link leads one folder deeper again. */
export function leadsDeeper(url: string, foundOn: string, links: readonly string[]): boolean {
  const folder = new URL('.', foundOn).href;
  const step = url.slice(folder.length);
  return url.startsWith(folder) && step.includes('/') && links.includes(new URL('.', url).href + step);
}
