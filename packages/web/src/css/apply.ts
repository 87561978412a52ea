// The styles that the readers need, for the engines that compute none.
import type { PageElement, PageRoot, Snapshot } from '../read/snapshot.js';
import { documentOf, findElement, flatChildren, isElement } from '../read/walk.js';
import { sourcesOf } from './sources.js';
import { type Styled, Styles } from './styles.js';
import { fullSummaryOf } from './summary.js';
import type { Viewport } from './values/numbers.js';

/** Gives a stylesheet's text, or undefined if it cannot be had. */
export type LoadSheet = (url: string, documentUrl: string) => Promise<string | undefined>;

/** A frame's size needs layout, so only its attributes are heeded. */
function viewportIn({ attribs }: PageElement, outer: Viewport): Viewport {
  return { ...outer, width: Number(attribs.width) || outer.width, height: Number(attribs.height) || outer.height };
}

/** The text of every stylesheet of the page, by address. Each round of loading may reveal further imports. */
async function loadSheets(
  top: PageRoot,
  load: LoadSheet,
  viewport: Viewport,
): Promise<Map<string, string | undefined>> {
  let trees = [{ root: top, viewport }];
  for (const { root, viewport } of trees)
    findElement(root, (element) => {
      if (element.shadow) trees.push({ root: element.shadow, viewport });
      if (element.frame) trees.push({ root: element.frame, viewport: viewportIn(element, viewport) });
    });
  const texts = new Map<string, string | undefined>();
  while (trees.length > 0) {
    const wanted = new Map<string, string>();
    trees = trees.filter(({ root, viewport }) => {
      let waits = false;
      sourcesOf(root, viewport, (url) => {
        if (texts.has(url)) return texts.get(url);
        wanted.set(url, documentOf(root).url ?? url);
        waits = true;
        return undefined;
      });
      return waits;
    });
    await Promise.all([...wanted].map(async ([url, documentUrl]) => texts.set(url, await load(url, documentUrl))));
  }
  return texts;
}

/** Fills in `live.style`. What lies inside `display: none` is left as it was, since no reader looks at its style. */
function styleDocument(document: PageRoot, viewport: Viewport, sheets: Map<string, string | undefined>): boolean {
  let isExact = true;
  const styles = new Styles(document, { viewport, sheetAt: (url) => sheets.get(url), textOnly: true });
  const pending: [PageElement, Styled | undefined][] = document.children
    .filter(isElement)
    .map((top) => [top, undefined]);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [element] = next;
    const styled = styles.compute(element, next[1]);
    const style = fullSummaryOf(styled);
    if (element.live) element.live.style = style;
    else element.live = { style };
    if (style.display === 'none') continue;
    if (element.frame) isExact = styleDocument(element.frame, viewportIn(element, viewport), sheets) && isExact;
    else if (element.shadow || element.name === 'slot')
      for (const child of flatChildren(element).filter(isElement)) pending.push([child, styled]);
    else
      for (let child = element.lastChild; child; child = child.prev)
        if (isElement(child)) pending.push([child, styled]);
  }
  return isExact && !styles.needsLayout;
}

/**
 * Fills in `live.style` from the page's stylesheets. Call it again after a change.
 * False if what is shown depends on the size of a query container, for which the viewport's has stood in.
 */
export async function applyStyles(snapshot: Snapshot, load: LoadSheet, viewport: Viewport): Promise<boolean> {
  const isExact = styleDocument(snapshot.root, viewport, await loadSheets(snapshot.root, load, viewport));
  snapshot.styled = true;
  return isExact;
}
