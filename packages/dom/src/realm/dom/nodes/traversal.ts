// TreeWalker and NodeIterator, by the DOM standard.
import { constants, interfaces } from '../idl.js';
import { FIRST, LAST, NEXT, OWNER, PARENT, PREVIOUS, TYPE } from '../slots.js';
import { addWitness, type Mutation } from './mutations.js';
import type { Node } from './node.js';
import { assertNode } from './tree.js';
import { after, contains, following } from './walk.js';

const [ACCEPT, REJECT, SKIP] = [1, 2, 3];
type Filter = ((node: Node) => number) | { acceptNode(node: Node): number } | null;
type Down = typeof FIRST | typeof LAST;

export class NodeFilter {}
constants(NodeFilter, {
  FILTER_ACCEPT: ACCEPT,
  FILTER_REJECT: REJECT,
  FILTER_SKIP: SKIP,
  SHOW_ALL: 0xffffffff,
  SHOW_ELEMENT: 1,
  SHOW_ATTRIBUTE: 2,
  SHOW_TEXT: 4,
  SHOW_CDATA_SECTION: 8,
  SHOW_ENTITY_REFERENCE: 16,
  SHOW_ENTITY: 32,
  SHOW_PROCESSING_INSTRUCTION: 64,
  SHOW_COMMENT: 128,
  SHOW_DOCUMENT: 256,
  SHOW_DOCUMENT_TYPE: 512,
  SHOW_DOCUMENT_FRAGMENT: 1024,
  SHOW_NOTATION: 2048,
});

class Traversal {
  readonly root: Node;
  readonly whatToShow: number;
  readonly filter: Filter;

  constructor(root: Node, whatToShow = 0xffffffff, filter: Filter = null) {
    assertNode(root, 'createTreeWalker');
    this.root = root;
    this.whatToShow = whatToShow >>> 0;
    this.filter = filter;
  }
}

function verdict({ whatToShow, filter }: Traversal, node: Node): number {
  if (!(whatToShow & (1 << (node[TYPE] - 1)))) return SKIP;
  if (!filter) return ACCEPT;
  return Number(typeof filter === 'function' ? filter(node) : filter.acceptNode(node));
}

function lastInside(node: Node): Node {
  let last = node;
  while (last[LAST]) last = last[LAST];
  return last;
}

function moveTo(walker: TreeWalker, node: Node): Node {
  walker.currentNode = node;
  return node;
}

/** The first accepted node among `start` and its siblings, looking inside those that are skipped. */
function scan(walker: TreeWalker, start: Node | null, down: Down): Node | null {
  for (let node = start; node; node = node[down === FIRST ? NEXT : PREVIOUS]) {
    const result = verdict(walker, node);
    const found = result === ACCEPT ? moveTo(walker, node) : result !== REJECT && scan(walker, node[down], down);
    if (found) return found;
  }
  return null;
}

function sibling(walker: TreeWalker, down: Down): Node | null {
  for (let node: Node | null = walker.currentNode; node && node !== walker.root; ) {
    const found = scan(walker, node[down === FIRST ? NEXT : PREVIOUS], down);
    node = node[PARENT];
    if (found || !node || verdict(walker, node) === ACCEPT) return found;
  }
  return null;
}

export class TreeWalker extends Traversal {
  currentNode = this.root;

  firstChild() {
    return scan(this, this.currentNode[FIRST], FIRST);
  }
  lastChild() {
    return scan(this, this.currentNode[LAST], LAST);
  }
  nextSibling() {
    return sibling(this, FIRST);
  }
  previousSibling() {
    return sibling(this, LAST);
  }

  parentNode() {
    for (let node = this.currentNode; node !== this.root && node[PARENT]; ) {
      node = node[PARENT];
      if (verdict(this, node) === ACCEPT) return moveTo(this, node);
    }
    return null;
  }

  nextNode() {
    for (let node = following(this.currentNode, this.root); node; ) {
      const result = verdict(this, node);
      if (result === ACCEPT) return moveTo(this, node);
      node = result === REJECT ? after(node, this.root) : following(node, this.root);
    }
    return null;
  }

  previousNode() {
    for (let node: Node | null = this.currentNode; node && node !== this.root; ) {
      const previous: Node | null = node[PREVIOUS];
      node = previous ?? node[PARENT];
      let result = node ? verdict(this, node) : REJECT;
      while (previous && result !== REJECT && node?.[LAST]) {
        node = node[LAST];
        result = verdict(this, node);
      }
      if (node && result === ACCEPT) return moveTo(this, node);
    }
    return null;
  }
}

/** The latest iterator of each document follows removals. Sanitizers remove the node they stand on, and keep no other. */
const latest = new WeakMap<object, NodeIterator>();

function followRemoval(mutation: Mutation): void {
  const iterator = latest.get(mutation.target[OWNER]);
  if (!iterator || mutation.type !== 'childList') return;
  if (!mutation.removed.some((node) => contains(node, iterator.referenceNode) && !contains(node, iterator.root)))
    return;
  iterator.referenceNode = mutation.previous ? lastInside(mutation.previous) : mutation.target;
  iterator.pointerBeforeReferenceNode = false;
}

function step(iterator: NodeIterator, backwards: boolean): Node | null {
  const { root } = iterator;
  const preceding = (node: Node) => (node === root ? null : node[PREVIOUS] ? lastInside(node[PREVIOUS]) : node[PARENT]);
  const move = (node: Node) => (backwards ? preceding(node) : following(node, root));
  let node = iterator.pointerBeforeReferenceNode === backwards ? move(iterator.referenceNode) : iterator.referenceNode;
  while (node && verdict(iterator, node) !== ACCEPT) node = move(node);
  if (node) Object.assign(iterator, { referenceNode: node, pointerBeforeReferenceNode: backwards });
  return node;
}

export class NodeIterator extends Traversal {
  referenceNode = this.root;
  pointerBeforeReferenceNode = true;

  nextNode() {
    addWitness(this.root, followRemoval);
    latest.set(this.root[OWNER], this);
    return step(this, false);
  }
  previousNode() {
    return step(this, true);
  }
  detach() {}
}
interfaces({ NodeFilter, TreeWalker, NodeIterator });
