import { mainContentOf } from '../main-content/index.js';
import { partsOf } from '../parts.js';
import type { AnyNode, Snapshot } from '../snapshot.js';
import type { MarkdownOptions } from '../types.js';
import { isRendered, renderedChildren, textStyleAt } from '../visibility.js';
import { flatParent, isRoot } from '../walk.js';
import { Renderer } from './render.js';

/** What the page shows, as GitHub-flavoured Markdown. Needs a styled snapshot. */
export function toMarkdown(snapshot: Snapshot, options: MarkdownOptions & { scope?: AnyNode } = {}): string {
  const { scope = snapshot.root, main, linkTargets = true } = options;
  const { parts: selected, omitted } = partsOf(scope, options);
  const parts = main ? selected.flatMap((part) => mainContentOf(part, omitted)) : selected;
  const renderer = new Renderer(omitted, linkTargets);
  for (const part of parts.filter(isRendered)) {
    renderer.addNodes(isRoot(part) ? renderedChildren(part) : [part], textStyleAt(flatParent(part) ?? part));
    renderer.writer.endParagraph();
  }
  return renderer.writer.finish();
}
