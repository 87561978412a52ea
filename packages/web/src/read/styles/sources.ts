// Which stylesheets a document or shadow root has, with their imports.
import type { PageElement, PageRoot } from '../snapshot.js';
import { textOf } from '../text.js';
import { baseUrlOf, resolveUrl } from '../urls.js';
import { documentOf, hasAttribute, tokensOf } from '../walk.js';
import { matchesMedia, type Viewport } from './conditions.js';
import { parseSheet, type Setting, type Sheet } from './sheet.js';

/** Gives a stylesheet's text, or undefined if it cannot be had. */
export type LoadSheet = (url: string, documentUrl: string) => Promise<string | undefined>;

export interface Source {
  sheet: Sheet;
  /** What each of `sheet.imports` brought. */
  imported: (Source | undefined)[];
}

/** Sheets that import each other twice over would otherwise multiply without end. */
const MOST_IMPORTS = 500;

export const applies = ({ media }: Setting, viewport: Viewport): boolean =>
  media.every((query) => matchesMedia(query, viewport));

function isActive({ name, attribs }: PageElement, viewport: Viewport): boolean {
  if (attribs.type && !/^\s*text\/css\s*(?:;|$)/i.test(attribs.type)) return false;
  if (name === 'link') {
    const relations = tokensOf(attribs.rel?.toLowerCase());
    if (!relations.includes('stylesheet') || relations.includes('alternate') || !attribs.href?.trim()) return false;
  }
  return matchesMedia(attribs.media ?? '', viewport);
}

/** Loads the sheets of a root's `style` and `link` elements, and its adopted ones, in the order of the cascade. */
export async function loadSources(
  root: PageRoot,
  owners: PageElement[],
  load: LoadSheet,
  viewport: Viewport,
): Promise<Source[]> {
  const base = baseUrlOf(root);
  const documentUrl = documentOf(root).url ?? base;
  let imports = 0;

  async function fromText(text: string, url: string, importers: string[]): Promise<Source> {
    const sheet = parseSheet(text);
    const wanted = sheet.imports.map((rule) =>
      applies(rule, viewport) && imports++ < MOST_IMPORTS ? fromUrl(resolveUrl(rule.url, url), importers) : undefined,
    );
    return { sheet, imported: await Promise.all(wanted) };
  }

  async function fromUrl(url: string | undefined, importers: string[]): Promise<Source | undefined> {
    if (url === undefined || importers.includes(url)) return undefined;
    const text = await load(url, documentUrl);
    return text === undefined ? undefined : fromText(text, url, [...importers, url]);
  }

  const active = owners.filter(
    (owner) => isActive(owner, viewport) && !(owner.name === 'link' && hasAttribute(owner, 'disabled')),
  );
  // Of the sheets that have a title, only those with the first one apply.
  const preferred = active.find(({ attribs }) => attribs.title)?.attribs.title;
  const owned = active.map((owner) => {
    if (owner.attribs.title && owner.attribs.title !== preferred) return undefined;
    const url = owner.name === 'link' ? resolveUrl(owner.attribs.href ?? '', base) : base;
    const text = owner.live?.sheet ?? (owner.name === 'style' ? textOf(owner) : undefined);
    return text === undefined ? fromUrl(url, []) : fromText(text, url ?? base, []);
  });
  const adopted = (root.sheets ?? []).map((text) => fromText(text, base, []));
  return (await Promise.all([...owned, ...adopted])).filter((source) => source !== undefined);
}
