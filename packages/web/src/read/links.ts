import { addTo } from './collections.js';
import { nameWhenShown } from './names.js';
import { isWithin, partsOf } from './parts.js';
import type { PageElement, PageRoot, Snapshot, View } from './snapshot.js';
import { detached } from './text.js';
import type { Link, PartOptions } from './types.js';
import { hrefOf } from './urls.js';
import { isVisible } from './visibility.js';
import { findDeep } from './walk.js';

/** The elements that link to each URL. Hidden links count, since menus that open on demand lead somewhere too. */
function linksByUrl(root: PageRoot): Map<string, PageElement[]> {
  const links = new Map<string, PageElement[]>();
  findDeep(root, (element) => {
    const href = hrefOf(element);
    if (href === undefined || href.startsWith('javascript:')) return;
    addTo(links, href, element);
  });
  return links;
}

/** Each URL that the page links to, once. */
export function linkUrls({ root }: Snapshot, options: PartOptions = {}): string[] {
  const links = linksByUrl(root);
  if (options.select === undefined && options.omit === undefined) return Array.from(links.keys(), detached);
  const { parts, omitted } = partsOf(root, options);
  const selected = new Set(parts);
  const isKept = (link: PageElement) => (selected.has(root) || isWithin(link, selected)) && !isWithin(link, omitted);
  return [...links].flatMap(([href, elements]) => (elements.some(isKept) ? detached(href) : []));
}

/** Each URL once, with the best of its links: one that is visible, and has a name. Needs a styled snapshot. */
export function linksOf(view: View): Link[] {
  return Array.from(linksByUrl(view.snapshot.root), ([href, elements]) => {
    const visible = elements.length > 1 ? elements.filter(isVisible) : elements;
    const choices = visible.length > 0 ? visible : elements;
    let text = '';
    const named = choices.find((element) => {
      text = nameWhenShown(element, true);
      return text;
    });
    return { backendNodeId: view.idOf(named ?? (choices[0] as PageElement)), ...(text && { text }), href };
  });
}
