import type { DocumentSource } from '@lp/web/engine/contract';

/** 53 bits of two interleaved FNV-style hashes. */
function hash(text: string): string {
  let a = 0x811c9dc5;
  let b = 0x01000193;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    a = Math.imul(a ^ code, 0x01000193);
    b = Math.imul(b + code, 0x85ebca6b) ^ (b >>> 13);
  }
  return ((a >>> 0) * 2 ** 21 + (b >>> 11)).toString(36);
}

/**
 * A page's site and set of scripts, with the read that is asked of it. An inline script counts by the words of its
 * code alone, since its strings and numbers are the page's data.
 */
export function templateOf({ url, html }: DocumentSource, read = ''): string {
  const parts = new Set<string>();
  const tags = /<script\b([^<>]*)>|<\/script/gi;
  let start = -1;
  for (let tag = tags.exec(html); tag; tag = tags.exec(html)) {
    if (tag[1] === undefined) {
      const code = start < 0 ? '' : html.slice(start, tag.index).replace(/"[^"\n]*"|'[^'\n]*'/g, ' ');
      for (const word of code.match(/[a-z_$][\w$]*/gi) ?? [])
        if (!/^(true|false|null|n|u[\da-f]{4}\w*)$/.test(word)) parts.add(word);
      start = -1;
    } else if (start < 0) {
      const source = /\bsrc\s*=\s*["']?([^"'\s?#]*)/i.exec(tag[1])?.[1];
      if (source) parts.add(`<${source}>`);
      start = source || /json/i.test(tag[1]) ? -1 : tags.lastIndex;
    }
  }
  return `${new URL(url).origin} ${hash(`${read} ${[...parts].sort().join(' ')}`)}`;
}
