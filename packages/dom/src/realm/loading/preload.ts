// Looks ahead for scripts while the parser waits for one, so that they are fetched side by side.
import { scriptKind } from '@lp/web/html/scripts';
import { resolveUrl } from '../urls.js';
import { allowsScript } from './policy.js';
import { preloadScript } from './scripts.js';

/** What it passes over, a `base` that would change what later URLs mean, or a script's attributes. */
const MARKUP =
  /<!--.*?(?:-->|$)|<(noscript|template|textarea|style|xmp|iframe)\b.*?(?:<\/\1|$)|(<base\b)|<script\b([^<>]*)>.*?(?:<\/script|$)/gis;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;

export function preloadScripts(html: string): void {
  for (const [, , base, tag] of html.matchAll(MARKUP)) {
    if (base) return;
    if (!tag) continue;
    const attributes: Record<string, string> = Object.create(null);
    for (const [, name = '', double, single, bare] of tag.matchAll(ATTRIBUTE))
      attributes[name.toLowerCase()] ??= double ?? single ?? bare ?? '';
    const { src, nonce, integrity, crossorigin = null } = attributes;
    // Any other character reference would need the parser's tables.
    if (!src || /&(?!amp;)#?\w+;/.test(src) || scriptKind(attributes) !== 'classic') continue;
    const url = resolveUrl(src.replaceAll('&amp;', '&'));
    if (url && allowsScript({ use: 'element', url, nonce, integrity, isFromParser: true }))
      preloadScript(url, crossorigin, integrity);
  }
}
