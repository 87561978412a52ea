// Splitting and joining text nodes, with the ranges that lie in them.
import { after, following, isText } from '../read/walk.js';
import { insert, remove, replaceData } from './mutate.js';
import { TEXT } from './node-types.js';
import { type AnyNode, createText, type PageData } from './nodes.js';
import { indexOf, moveBoundaries } from './range.js';

/** Returns the part after `at`. */
export function splitText(node: PageData, at: number): PageData {
  const rest = createText(node.data.slice(at));
  rest.owner = node.owner;
  const { parent } = node;
  if (parent) {
    insert(parent, rest, node.next);
    moveBoundaries(node, (offset) => (offset > at ? { node: rest, offset: offset - at } : undefined));
    moveBoundaries(parent, (offset) => (offset === indexOf(rest) ? { node: parent, offset: offset + 1 } : undefined));
  }
  replaceData(node, at, rest.data.length, '');
  return rest;
}

function joinNext(node: PageData, next: PageData): void {
  const { length } = node.data;
  replaceData(node, length, 0, next.data);
  moveBoundaries(next, (offset) => ({ node, offset: length + offset }));
  if (next.parent)
    moveBoundaries(next.parent, (offset) => (offset === indexOf(next) ? { node, offset: length } : undefined));
  remove(next);
}

export function normalize(root: AnyNode): void {
  for (let node = following(root, root); node; ) {
    if (!isText(node) || node.nodeType !== TEXT) {
      node = following(node, root);
      continue;
    }
    const text = node;
    while (text.data !== '' && text.next?.nodeType === TEXT) joinNext(text, text.next as PageData);
    node = after(text, root);
    if (text.data === '') remove(text);
  }
}
