import { addTo, withoutBlanks } from './collections.js';
import { microdataOf } from './microdata.js';
import type { PageElement, Snapshot } from './snapshot.js';
import { textOf, titleOf } from './text.js';
import type { StructuredData } from './types.js';
import { baseUrlOf, resolveUrl } from './urls.js';
import { findElement, tokensOf } from './walk.js';

/** Relations that tell a browser what to load, and say nothing about the page. */
const RESOURCE_RELATIONS = new Set(
  tokensOf('stylesheet preload modulepreload prefetch preconnect dns-prefetch prerender shortcut'),
);
const OPEN_GRAPH_TYPES = /^(?:article|book|music|product|profile|video):/;
const STRING_OR_NOISE =
  /"(?:[^"\\]+|\\[\s\S])*"?|\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|<!\[CDATA\[|\]\]>|<!--|-->|,(?=\s*[\]}])/g;

/** Keys with one value or several. */
class Entries {
  private readonly values = new Map<string, string[]>();

  add(key: string, value: string): void {
    addTo(this.values, key, value);
  }

  toRecord(): Record<string, string | string[]> {
    return Object.fromEntries(
      Array.from(this.values, ([key, list]) => [key, list.length > 1 ? list : (list[0] ?? '')]),
    );
  }
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

const repairString = (literal: string) =>
  literal.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})|\\'|[\\\p{Cc}]/gu, (text) =>
    text === "\\'" ? "'" : text.length > 1 ? text : JSON.stringify(text).slice(1, -1),
  );

/** The block as valid JSON, with the slips that templates make put right. Undefined if it is beyond that. */
function validJson(block: string): string | undefined {
  if (isJson(block)) return block.trim();
  const repaired = block
    .replace(STRING_OR_NOISE, (text) => (text.startsWith('"') ? repairString(text) : ''))
    .trim()
    .replace(/;$/, '');
  return [repaired, `[${repaired}]`].find((text) => repaired !== '' && isJson(text));
}

function linkHeadersOf(header: string, base: string): { rel: string; href: string }[] {
  return [...header.matchAll(/<([^<>]*)>((?:[^",<]|"[^"]*")*)/g)].flatMap(([, target = '', parameters = '']) => {
    const [, quoted, bare] = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;]+))/i.exec(parameters) ?? [];
    const href = resolveUrl(target, base);
    const relations = tokensOf((quoted ?? bare)?.toLowerCase()).filter((rel) => !RESOURCE_RELATIONS.has(rel));
    return href ? relations.map((rel) => ({ rel, href })) : [];
  });
}

/** What the top document says about itself to machines. `headers` are its response's, by lower-case name. */
export function structuredDataOf(snapshot: Snapshot, headers: Record<string, string | undefined> = {}): StructuredData {
  const jsonLd: string[] = [];
  const alternate: NonNullable<StructuredData['alternate']> = [];
  const openGraph = new Entries();
  const twitterCard = new Entries();
  const meta = new Entries();
  const links = new Entries();

  function addMeta({ attribs: { property, name, content, value } }: PageElement): void {
    const text = content ?? value;
    if (text === undefined) return;
    for (const key of new Set([...tokensOf(property?.toLowerCase()), name?.trim().toLowerCase()])) {
      if (key?.startsWith('og:')) openGraph.add(key.slice('og:'.length), text);
      else if (key?.startsWith('twitter:')) twitterCard.add(key.slice('twitter:'.length), text);
      else if (key && !(key === 'title' && text === title))
        (OPEN_GRAPH_TYPES.test(key) ? openGraph : meta).add(key, text);
    }
  }

  function addLink(link: PageElement): void {
    const { rel, href: target, hreflang, type, title } = link.attribs;
    const href = target ? resolveUrl(target, baseUrlOf(link)) : undefined;
    const relations = tokensOf(rel?.toLowerCase());
    if (!href || relations.includes('stylesheet')) return;
    for (const relation of relations) {
      if (relation === 'alternate') alternate.push(withoutBlanks({ href, hreflang, type, title }));
      else if (!RESOURCE_RELATIONS.has(relation)) links.add(relation, href);
    }
  }

  const title = titleOf(snapshot);
  if (title) meta.add('title', title);
  findElement(snapshot.root, (element) => {
    if (element.name === 'meta') addMeta(element);
    else if (element.name === 'link') addLink(element);
    else if (element.name === 'script' && /^\s*application\/ld\+json\s*(?:;|$)/i.test(element.attribs.type ?? '')) {
      const json = validJson(textOf(element));
      if (json) jsonLd.push(json);
    }
  });
  const linkHeaders = linkHeadersOf(headers.link ?? '', snapshot.url);
  const microdata = microdataOf(snapshot.root);
  return {
    jsonLd,
    openGraph: openGraph.toRecord(),
    twitterCard: twitterCard.toRecord(),
    meta: meta.toRecord(),
    links: links.toRecord(),
    ...(alternate.length > 0 && { alternate }),
    ...(linkHeaders.length > 0 && { linkHeaders }),
    ...(microdata.length > 0 && { microdata }),
  };
}
