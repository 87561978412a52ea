import { withoutFragment } from '@lp/net/url';
import { memoize } from '../tree/memos.js';
import type { AnyNode, PageElement, PageRoot } from './snapshot.js';
import { documentOf, findElement, hasAttribute, isHtml } from './walk.js';

/** A path from the root, or a fragment, that the URL parser would leave as it is. Most links are one. */
const PLAIN_URL = /^(?:\/(?![/.]|%2e)[\w.~%:@!$&()*+,;=-]*)*(?:#[\w.~%:/?@!$&()*+,;=-]*)?$/i;

let last = { base: '', origin: '', document: '' };

function resolvePlain(url: string, base: string): string {
  if (last.base !== base) {
    const { href } = new URL(base);
    last = { base, origin: href.slice(0, href.indexOf('/', 'https://'.length)), document: withoutFragment(href) };
  }
  return (url.startsWith('/') ? last.origin : last.document) + url;
}

/** Chromium escapes a little more than the standard: `|` and `^` in a path, and `'` in the query of any scheme. */
function escapeLikeChromium(href: string): string {
  if (/^(?:data|javascript):/.test(href)) return href;
  return href.replace(
    /^([^?#]*)([^#]*)/,
    (_all, path: string, query: string) =>
      (/^[^:]*:\//.test(path) ? path.replace(/[|^]/g, encodeURIComponent) : path) + query.replaceAll("'", '%27'),
  );
}

/** The absolute URL as Chromium writes it, or undefined if there is none. */
export function resolveUrl(url: string, base?: string): string | undefined {
  try {
    if (base && url.length < 1000 && PLAIN_URL.test(url) && /^https?:/.test(base)) return resolvePlain(url, base);
    const { href } = new URL(url, base);
    return /['|^]/.test(href) ? escapeLikeChromium(href) : href;
  } catch {
    return undefined;
  }
}

const baseElementOf = memoize(
  (document: PageRoot) =>
    findElement(document, (element) => element.name === 'base' && hasAttribute(element, 'href') && isHtml(element)),
  ['href'],
);

/** What relative URLs at this node are resolved against. */
export function baseUrlOf(node: AnyNode): string {
  const document = documentOf(node);
  const own = document.url ?? 'about:blank';
  const fallback = document.host && own.startsWith('about:') ? baseUrlOf(document.host) : own;
  const href = baseElementOf(document)?.attribs.href;
  const base = href === undefined ? undefined : resolveUrl(href, fallback);
  return base === undefined || /^(?:data|javascript):/.test(base) ? fallback : base;
}

/** The `href` of a hyperlink as written. Undefined for any other element. */
export function linkTarget(element: PageElement): string | undefined {
  if (element.name !== 'a' && element.name !== 'area') return undefined;
  return element.attribs.href ?? (isHtml(element) ? undefined : element.attribs['xlink:href']);
}

/** The absolute URL of a hyperlink. */
export function hrefOf(element: PageElement): string | undefined {
  const target = linkTarget(element);
  return target === undefined ? undefined : resolveUrl(target, baseUrlOf(element));
}
