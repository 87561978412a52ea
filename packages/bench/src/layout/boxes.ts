// Every rendered box of a page, read in the same way from `dom` and from Chromium.

export interface PageBox {
  /** Its place in the tree, such as `html>body:1>p:0`. */
  path: string;
  /** The path of its nearest rendered ancestor. */
  parent: string;
  /** Its name and `display`, and its parent's `display`. */
  kind: string;
  /** From its parent's corner. */
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Runs in the page. It leaves out the shapes of SVG, which are no boxes. */
export function readBoxes(): PageBox[] {
  const boxes: PageBox[] = [];
  const visit = (element: Element, path: string, outer: { path: string; display: string; x: number; y: number }) => {
    const { display } = getComputedStyle(element);
    if (display === 'none') return;
    let own = outer;
    if (element.getClientRects().length > 0 && element.checkVisibility()) {
      const { x, y, width, height } = element.getBoundingClientRect();
      const kind = `${element.localName} (${display} in ${outer.display})`;
      boxes.push({ path, parent: outer.path, kind, x: x - outer.x, y: y - outer.y, width, height });
      own = { path, display, x, y };
    }
    const children = element.localName === 'svg' ? [] : [...(element.shadowRoot?.children ?? []), ...element.children];
    for (const [at, child] of children.entries()) visit(child, `${path}>${child.localName}:${at}`, own);
  };
  visit(document.documentElement, 'html', { path: '', display: 'the viewport', x: 0, y: 0 });
  return boxes;
}
