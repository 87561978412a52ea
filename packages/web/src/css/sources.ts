// Which stylesheets a document or shadow root has, with their imports.
import type { PageElement, PageRoot } from '../read/snapshot.js';
import { textOf } from '../read/text.js';
import { baseUrlOf, resolveUrl } from '../read/urls.js';
import { filterElements, hasAttribute, tokensOf } from '../read/walk.js';
import { memoize } from '../tree/memos.js';
import { isSupported, matchesMedia } from './conditions.js';
import { RULE_BREAK } from './scan.js';
import { parseSheet, type Setting, type Sheet } from './sheet.js';
import type { Viewport } from './values/numbers.js';

/** The text of a stylesheet, or undefined if it has not come. */
export type SheetAt = (url: string) => string | undefined;

export interface Source {
  sheet: Sheet;
  /** What each of `sheet.imports` brought. */
  imported: (Source | undefined)[];
}

/** Sheets that import each other twice over would otherwise multiply without end. */
const MOST_IMPORTS = 500;

export const applies = ({ media, supports }: Setting, viewport: Viewport): boolean =>
  media.every((query) => matchesMedia(query, viewport)) && supports.every(isSupported);

/** Whether it is a `style` or a `link` that has a stylesheet. */
export function ownsSheet(element: PageElement): boolean {
  const { name, attribs } = element;
  if (name !== 'style' && name !== 'link') return false;
  if (attribs.type && !/^\s*text\/css\s*(?:;|$)/i.test(attribs.type)) return false;
  if (name === 'style') return true;
  const isStylesheet = tokensOf(attribs.rel?.toLowerCase()).includes('stylesheet');
  return isStylesheet && Boolean(attribs.href?.trim()) && !hasAttribute(element, 'disabled');
}

const candidatesIn = memoize((root: PageRoot) =>
  filterElements(root, ({ name }) => name === 'style' || name === 'link'),
);

export const sheetOwnersIn = (root: PageRoot): PageElement[] => candidatesIn(root).filter(ownsSheet);

/** The sheets of a root's `style` and `link` elements, and its adopted ones, in the order of the cascade. */
export function sourcesOf(root: PageRoot, viewport: Viewport, sheetAt: SheetAt): Source[] {
  let imports = 0;

  function fromText(text: string | undefined, url?: string, importers: string[] = []): Source | undefined {
    if (text === undefined) return undefined;
    const sheet = parseSheet(text);
    const imported = sheet.imports.map((rule) => {
      const address = resolveUrl(rule.url, url ?? baseUrlOf(root));
      if (!address || importers.includes(address) || !applies(rule.setting, viewport) || imports++ >= MOST_IMPORTS)
        return undefined;
      return fromText(sheetAt(address), address, [...importers, address]);
    });
    return { sheet, imported };
  }

  const fromRules = (text: string) => text.split(RULE_BREAK).map((rule) => fromText(rule));

  const active = sheetOwnersIn(root).filter(
    ({ attribs }) => !/\balternate\b/i.test(attribs.rel ?? '') && matchesMedia(attribs.media ?? '', viewport),
  );
  // Of the sheets that have a title, only those with the first one apply.
  const preferred = active.find(({ attribs }) => attribs.title)?.attribs.title;
  const owned = active.flatMap((owner) => {
    if (owner.attribs.title && owner.attribs.title !== preferred) return undefined;
    if (owner.name === 'style')
      return owner.live?.sheet === undefined ? fromText(textOf(owner)) : fromRules(owner.live.sheet);
    const url = resolveUrl(owner.attribs.href ?? '', baseUrlOf(root));
    return url === undefined ? undefined : fromText(owner.live?.sheet ?? sheetAt(url), url, [url]);
  });
  const adopted = (root.sheets ?? []).flatMap(fromRules);
  return [...owned, ...adopted].filter((source) => source !== undefined);
}
