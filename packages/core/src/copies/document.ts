import { copyPage } from '@lp/web/read/copy';
import type { Snapshot } from '@lp/web/read/snapshot';
import { type Document, type Element, type Node, Window } from 'happy-dom';
import WindowBrowserContext from 'happy-dom/lib/window/WindowBrowserContext.js';

/** The parser takes names that the DOM's methods refuse, such as `@click`. */
const VALID_NAME = /^[a-z_:][\w:.-]*$/i;

/** A copy of the page in a window of its own. */
export function toDocument({ root, url }: Snapshot): Document {
  const window = new Window({ url });
  // With no browser behind it, the window runs no script, loads nothing, and is collected without being closed.
  WindowBrowserContext.removeWindowBrowserFrameRelation(window);
  const { document } = window;
  document.replaceChildren();
  const open: Node[] = [document];
  const append = (node: Node) => open.at(-1)?.appendChild(node);
  copyPage(root, {
    onopentag(name, attribs, namespace) {
      const element: Element = document.createElementNS(namespace, name);
      for (const [key, value] of Object.entries(attribs)) if (VALID_NAME.test(key)) element.setAttribute(key, value);
      open.push(element);
    },
    onclosetag: () => append(open.pop() as Node),
    ontext: (data) => append(document.createTextNode(data)),
    oncomment: (data) => append(document.createComment(data)),
  });
  return document;
}
