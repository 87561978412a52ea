// The parts of a page that `select` and `omit` leave.
import { LpError } from '@lp/base/errors';
import { queryAll } from './query.js';
import type { AnyNode, PageElement, PageRoot } from './snapshot.js';
import type { PartOptions } from './types.js';
import { flatParent } from './walk.js';

export interface Parts {
  parts: AnyNode[];
  /** What to leave out of them. */
  omitted: Set<AnyNode>;
}

/** Whether a node is one of these, or lies inside one. */
export function isWithin(node: AnyNode | undefined, nodes: ReadonlySet<AnyNode>): boolean {
  for (let at = node; at; at = flatParent(at)) if (nodes.has(at)) return true;
  return false;
}

/** Throws `not_found` when `select` matches nothing. */
export function partsOf(scope: AnyNode, { select, omit }: PartOptions): Parts {
  const find = (selector: string) => ('children' in scope ? queryAll(scope as PageRoot | PageElement, selector) : []);
  const omitted = new Set<AnyNode>(omit === undefined ? [] : find(omit));
  if (select === undefined) return { parts: [scope], omitted };
  const selected = new Set<AnyNode>(find(select));
  if (selected.size === 0)
    throw new LpError('not_found', `Nothing matches the selector ${JSON.stringify(select)}.`, {
      hint: 'Check it against the page with --dump html, or wait for it with --wait-selector.',
    });
  const parts = [...selected].filter((node) => !isWithin(flatParent(node), selected) && !isWithin(node, omitted));
  return { parts, omitted };
}
