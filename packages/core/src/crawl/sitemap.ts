import { gunzipSync } from 'node:zlib';
import { LpError } from '@lp/base/errors';
import { decodeText } from '@lp/base/files/text';
import { limitError } from '@lp/base/limits';
import type { HttpNetwork } from '@lp/net/network';
import { tryUrl } from '@lp/net/url';
import { decodeXML } from 'entities/decode';

export interface Sitemap {
  pages: string[];
  sitemaps: string[];
}

/** Other prefixes, such as `image:loc`, name files and not pages, so the prefix must be that of the root. */
function locations(xml: string, prefix: string): string[] {
  const location = new RegExp(
    `<!--[\\s\\S]*?(?:-->|$)|<${prefix}loc(?:\\s[^<>]*)?>\\s*(?:<!\\[CDATA\\[([^<>]*)\\]\\]>|([^<]*))`,
    'g',
  );
  return [...xml.matchAll(location)].flatMap(([, raw, escaped]) => (raw ?? decodeXML(escaped ?? '')).trim() || []);
}

/** Reads a sitemap, an index of sitemaps or a plain list of URLs. Undefined for anything else. */
export function parseSitemap(text: string, base: string): Sitemap | undefined {
  const [, prefix = '', root] = /<(\w+:)?(urlset|sitemapindex)[\s/>]/.exec(text) ?? [];
  if (!root) return /^\s*https?:\/\//.test(text) ? { pages: text.trim().split(/\s*\n\s*/), sitemaps: [] } : undefined;
  const urls = locations(text, prefix).flatMap((location) => tryUrl(location, base)?.href ?? []);
  return root === 'urlset' ? { pages: urls, sitemaps: [] } : { pages: [], sitemaps: urls };
}

function unpack(bytes: Uint8Array, { limits }: HttpNetwork, url: string): Uint8Array {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: limits.bodyBytes });
  } catch (error) {
    throw error instanceof RangeError ? limitError('bodyBytes', limits, url) : notASitemap(url);
  }
}

const HINT = 'Give the URL of a sitemap in XML or plain text, or crawl the site by its links.';
const notASitemap = (url: string) => new LpError('bad_response', `${url} is not a sitemap.`, { hint: HINT, url });

/** `onResponse` hears of the status first, which a failure needs for its retry. */
export async function loadSitemap(
  network: HttpNetwork,
  url: URL,
  signal: AbortSignal,
  onResponse: (status: number, retryAfter: string | undefined) => void,
): Promise<Sitemap> {
  if (url.href === `${url.origin}/`) {
    const listed = (await network.robots(url)).sitemaps.flatMap((text) => tryUrl(text, url)?.href ?? []);
    return { pages: [], sitemaps: listed.length > 0 ? listed : [`${url.origin}/sitemap.xml`] };
  }
  const response = await network.fetch({ url: url.href, kind: 'document', signal });
  onResponse(response.status, response.headers['retry-after']);
  if (response.status >= 400) {
    response.cancel();
    throw new LpError('http_status', `The sitemap ${url.href} answered ${response.status}.`, {
      hint: HINT,
      url: url.href,
    });
  }
  const sitemap = parseSitemap(decodeText(unpack(await response.bytes(), network, url.href)).text, response.url);
  if (!sitemap) throw notASitemap(url.href);
  return sitemap;
}
