import type { AnyNode, PageElement, PageRoot } from '@lp/web/read/snapshot';
import { hasChildren, isElement, isText } from '@lp/web/read/walk';

/** Which of some siblings a node is. */
interface Rank {
  index: number;
  count: number;
}

/** One level of the way to a node: its kind and id, its rank among the siblings that share both or the kind, and what it says. */
interface Turn {
  kind: string;
  id: string;
  rank: Rank;
  rankInKind: Rank;
  text: string;
}

/** The way from the root to a node, which can be followed in another engine's copy of the page. */
export type Trail = Turn[];

const TEXT_LENGTH = 120;

/** Ids and names with digits are often made anew on each load. */
const lasting = (name = ''): string => (/\d/.test(name) ? '' : name);
const idOf = (node: AnyNode): string => (isElement(node) ? lasting(node.attribs.id) : '');
const kindOf = (node: AnyNode): string =>
  isElement(node) ? `${node.name} ${node.attribs.type ?? ''} ${lasting(node.attribs.name)}` : node.type;
const rankOf = (node: AnyNode, siblings: AnyNode[]): Rank => ({
  index: siblings.indexOf(node),
  count: siblings.length,
});
const atRank = (siblings: AnyNode[], { index, count }: Rank) =>
  siblings.length === count ? siblings[index] : undefined;

function childrenOf(node: AnyNode): readonly AnyNode[] {
  const { shadow, frame } = node as PageElement;
  const children = hasChildren(node) ? node.children : [];
  return shadow || frame ? [(shadow ?? frame) as PageRoot, ...children] : children;
}

function openingText(node: AnyNode): string {
  let text = isElement(node) ? `${node.attribs.href ?? ''} ` : '';
  const stack = [node];
  for (let next = stack.pop(); next && text.length < TEXT_LENGTH; next = stack.pop()) {
    if (isText(next)) text += next.data.trim();
    else if (hasChildren(next)) stack.push(...next.children.slice(0, TEXT_LENGTH).reverse());
  }
  return text.slice(0, TEXT_LENGTH);
}

const siblingsLike = (parent: AnyNode, kind: string): AnyNode[] => childrenOf(parent).filter((c) => kindOf(c) === kind);

export function trailTo(node: AnyNode): Trail {
  const trail: Trail = [];
  for (let child = node; ; ) {
    const parent = child.parent ?? (child as PageRoot).host;
    if (!parent) return trail.reverse();
    const kind = kindOf(child);
    const id = idOf(child);
    const ofKind = siblingsLike(parent, kind);
    const rank = rankOf(
      child,
      ofKind.filter((sibling) => idOf(sibling) === id),
    );
    trail.push({ kind, id, rank, rankInKind: rankOf(child, ofKind), text: openingText(child) });
    child = parent;
  }
}

function take(parent: AnyNode, { kind, id, rank, rankInKind, text }: Turn): AnyNode | undefined {
  const ofKind = siblingsLike(parent, kind);
  const siblings = ofKind.filter((sibling) => idOf(sibling) === id);
  if (siblings.length === 0) {
    // An id of letters alone may be made anew too.
    const renamed = atRank(ofKind, rankInKind);
    return renamed && openingText(renamed) === text ? renamed : undefined;
  }
  const inPlace = atRank(siblings, rank);
  if (inPlace && (rank.count === 1 || openingText(inPlace) === text)) return inPlace;
  const alike = siblings.filter((sibling) => openingText(sibling) === text);
  if (alike.length === 0) return inPlace;
  return alike.length === 1 ? alike[0] : undefined;
}

/** Undefined where the page differs so much that the node could be mistaken for another. */
export function follow(root: PageRoot, trail: Trail): AnyNode | undefined {
  return trail.reduce<AnyNode | undefined>((node, turn) => node && take(node, turn), root);
}
