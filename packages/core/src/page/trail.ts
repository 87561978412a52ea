import type { AnyNode, PageElement, PageRoot } from '@lp/web/read/snapshot';
import { hasChildren, isElement, isText } from '@lp/web/read/walk';

/** One level of the way to a node: which of the siblings of its kind it is, and what it says. */
interface Turn {
  kind: string;
  index: number;
  count: number;
  text: string;
}

/** The way from the root to a node, which can be followed in another engine's copy of the page. */
export type Trail = Turn[];

const TEXT_LENGTH = 120;

function kindOf(node: AnyNode): string {
  if (!isElement(node)) return node.type;
  // Ids and names with digits are often made anew on each load.
  const { id = '', name = '', type = '' } = node.attribs;
  return `${node.name} ${type} ${/\d/.test(id) ? '' : id} ${/\d/.test(name) ? '' : name}`;
}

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
    const siblings = siblingsLike(parent, kind);
    trail.push({ kind, index: siblings.indexOf(child), count: siblings.length, text: openingText(child) });
    child = parent;
  }
}

/** Undefined where the page differs so much that the node could be mistaken for another. */
export function follow(root: PageRoot, trail: Trail): AnyNode | undefined {
  let node: AnyNode | undefined = root;
  for (const { kind, index, count, text } of trail) {
    const siblings: AnyNode[] = siblingsLike(node, kind);
    const inPlace = siblings.length === count ? siblings[index] : undefined;
    if (inPlace && (count === 1 || openingText(inPlace) === text)) node = inPlace;
    else {
      const alike = siblings.filter((sibling) => openingText(sibling) === text);
      if (alike.length === 1) node = alike[0];
      else node = alike.length ? undefined : inPlace;
    }
    if (!node) return undefined;
  }
  return node;
}
