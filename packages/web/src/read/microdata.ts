// https://html.spec.whatwg.org/multipage/microdata.html

import { elementById } from '../tree/ids.js';
import { addTo } from './collections.js';
import type { PageElement, PageRoot } from './snapshot.js';
import { normalizeSpaces, textOf } from './text.js';
import type { MicrodataItem } from './types.js';
import { baseUrlOf, resolveUrl } from './urls.js';
import { childElements, closest, filterElements, hasAttribute, parentElement, tokensOf } from './walk.js';

const VALUE_ATTRIBUTES = new Map(
  Object.entries({
    a: 'href',
    area: 'href',
    link: 'href',
    audio: 'src',
    embed: 'src',
    iframe: 'src',
    img: 'src',
    source: 'src',
    track: 'src',
    video: 'src',
    object: 'data',
    data: 'value',
    meter: 'value',
    time: 'datetime',
  }),
);
const DEEPEST_ITEM = 32;
/** With `itemref`, items can share other items, which would multiply at every level. */
const MOST_STEPS = 2_000_000;

function plainValue(element: PageElement): string {
  // The standard has `content` on `meta` alone, but search engines read it anywhere, and so pages put it anywhere.
  const attribute = hasAttribute(element, 'content') ? 'content' : VALUE_ATTRIBUTES.get(element.name);
  const value = attribute && element.attribs[attribute];
  if (value === undefined) return normalizeSpaces(textOf(element));
  return /^(?:href|src|data)$/.test(attribute ?? '') ? (resolveUrl(value, baseUrlOf(element)) ?? '') : value;
}

function propertyElements(item: PageElement, budget: { steps: number }): PageElement[] {
  const referred = tokensOf(item.attribs.itemref).flatMap((id) => elementById(item, id) ?? []);
  const pending = [...childElements(item), ...referred].toReversed();
  const seen = new Set([item]);
  const found: PageElement[] = [];
  for (let element = pending.pop(); element && budget.steps-- > 0; element = pending.pop()) {
    if (seen.has(element)) continue;
    seen.add(element);
    if (element.attribs.itemprop) found.push(element);
    if (!hasAttribute(element, 'itemscope'))
      for (const child of childElements(element).toReversed()) pending.push(child);
  }
  return found;
}

export function microdataOf(root: PageRoot): MicrodataItem[] {
  const budget = { steps: MOST_STEPS };
  function read(item: PageElement, outer: PageElement[]): MicrodataItem {
    const properties = new Map<string, (string | MicrodataItem)[]>();
    for (const element of propertyElements(item, budget)) {
      const isItem = hasAttribute(element, 'itemscope');
      if (isItem && (outer.includes(element) || outer.length >= DEEPEST_ITEM)) continue;
      for (const name of new Set(tokensOf(element.attribs.itemprop))) {
        if (budget.steps-- <= 0) break;
        const value = isItem ? read(element, [...outer, item]) : plainValue(element);
        addTo(properties, name, value);
      }
    }
    const type = tokensOf(item.attribs.itemtype);
    const id = item.attribs.itemid && resolveUrl(item.attribs.itemid, baseUrlOf(item));
    return { ...(type.length > 0 && { type }), ...(id && { id }), properties: Object.fromEntries(properties) };
  }
  // An item with `itemprop` and no item around it breaks the standard, yet is common, and is not to be lost.
  const isTop = (element: PageElement) => {
    if (!hasAttribute(element, 'itemscope')) return false;
    return (
      !hasAttribute(element, 'itemprop') ||
      !(closest(parentElement(element), (outer) => hasAttribute(outer, 'itemscope')) || element.attribs.id)
    );
  };
  return filterElements(root, isTop).map((item) => read(item, []));
}
