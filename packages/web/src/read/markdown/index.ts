import { mainContentOf } from '../main-content.js';
import type { AnyNode, Snapshot } from '../snapshot.js';
import type { MarkdownOptions } from '../types.js';
import { isRendered, renderedChildren, textStyleAt } from '../visibility.js';
import { flatParent, isRoot } from '../walk.js';
import { Renderer } from './render.js';

/** What the page shows, as GitHub-flavoured Markdown. Needs a styled snapshot. */
export function toMarkdown(snapshot: Snapshot, options: MarkdownOptions & { scope?: AnyNode } = {}): string {
  const { scope = snapshot.root, main } = options;
  const { parts, omitted } = (main && mainContentOf(scope)) || { parts: [scope], omitted: new Set<AnyNode>() };
  const renderer = new Renderer(omitted);
  for (const part of parts.filter(isRendered))
    renderer.addNodes(isRoot(part) ? renderedChildren(part) : [part], textStyleAt(flatParent(part) ?? part));
  return renderer.writer.finish();
}
