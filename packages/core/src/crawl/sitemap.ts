import { gunzipSync } from 'node:zlib';
import { LpError } from '@lp/base/errors';
import { limitError } from '@lp/base/limits';
import type { HttpNetwork } from '@lp/net/network';
import { tryUrl } from '@lp/net/url';
import { decodeResource } from '@lp/web/html/encoding';
import { xmlEncoding } from '@lp/web/html/meta-charset';

export interface Sitemap {
  pages: string[];
  sitemaps: string[];
}

/** The path that ends at each URL, by the root of the document. sitemaps.org allows RSS and Atom beside its own format. */
const ENTRIES: Record<string, string[]> = {
  urlset: ['loc'],
  sitemapindex: ['loc'],
  rss: ['item', 'link'],
  RDF: ['item', 'link'],
  feed: ['entry', 'link'],
};

/** Reads a sitemap, an index of sitemaps, a feed or a plain list of URLs. Undefined for anything else. */
export async function parseSitemap(text: string, base: string): Promise<Sitemap | undefined> {
  if (/^\s*https?:\/\//.test(text)) return { pages: text.trim().split(/\s*[\r\n]\s*/), sitemaps: [] };
  // Sitemaps are often not well-formed, with a bare `&` or text before the declaration, and this parser forgives that.
  const { Parser } = await import('htmlparser2');
  const open: string[] = [];
  const urls: string[] = [];
  let root = '';
  let wanted: string | undefined;
  let content = '';
  const isEntry = () => open.join('/').endsWith(`/${wanted}`);
  const parser = new Parser(
    {
      onopentag(name, { href, rel = 'alternate' }) {
        open.push(name);
        const [, prefix = '', local = ''] = /^(\w+:)?(.*)/.exec(name) ?? [];
        if (!wanted && Object.hasOwn(ENTRIES, local)) {
          root = local;
          // Other prefixes, as in `image:loc`, name files and not pages.
          wanted = ENTRIES[local]?.map((part) => (local === 'RDF' ? part : prefix + part)).join('/');
        }
        content = rel === 'alternate' ? (href ?? '') : '';
      },
      ontext(part) {
        content += part;
      },
      onclosetag() {
        const url = isEntry() && content.trim() && tryUrl(content.trim(), base);
        if (url) urls.push(url.href);
        open.pop();
      },
    },
    { xmlMode: true },
  );
  parser.end(text);
  if (!root) return undefined;
  return root === 'sitemapindex' ? { pages: [], sitemaps: urls } : { pages: urls, sitemaps: [] };
}

function unpack(bytes: Uint8Array, { limits }: HttpNetwork, url: string): Uint8Array {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: limits.bodyBytes });
  } catch (error) {
    throw error instanceof RangeError ? limitError('bodyBytes', limits, url) : notASitemap(url);
  }
}

const HINT = 'Give the URL of a sitemap in XML or plain text, or of a feed, or crawl the site by its links.';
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
  const bytes = unpack(await response.bytes(), network, url.href);
  const text = await decodeResource(bytes, response.headers['content-type'], (await xmlEncoding(bytes)) ?? 'UTF-8');
  const sitemap = await parseSitemap(text, response.url);
  if (!sitemap) throw notASitemap(url.href);
  return sitemap;
}
