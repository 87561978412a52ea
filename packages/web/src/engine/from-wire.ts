import { type Limits, limitError } from '@lp/base/limits';
import type { Snapshot } from '../read/snapshot.js';
import { documentOf } from '../read/walk.js';
import { HTML, MATHML, SVG } from '../tree/node-types.js';
import {
  type AnyNode,
  type ChildNode,
  createComment,
  createDoctype,
  createDocument,
  createElement,
  createFragment,
  createText,
  link,
  type PageElement,
  type PageRoot,
  stateOf,
} from '../tree/nodes.js';
import type { WireElement, WireNode, WireRoot } from './wire.js';

const NAMESPACES: Record<string, string> = { svg: SVG, math: MATHML, xml: '' };

function toElement([, , qualified, pairs, live]: WireElement): PageElement {
  const space = qualified.indexOf(' ');
  const element = createElement(
    qualified.slice(space + 1),
    space > 0 ? (NAMESPACES[qualified.slice(0, space)] ?? HTML) : HTML,
  );
  for (let i = 0; i < pairs.length; i += 2) element.attribs[pairs[i] as string] = pairs[i + 1] as string;
  if (live) element.live = live;
  return element;
}

function toRoot([, , name, about]: WireRoot, parent: PageElement | undefined): PageRoot {
  const root = name === '#document' ? createDocument() : createFragment();
  root.url = about.url;
  root.sheets = about.sheets;
  if (about.quirks) root.mode = 'quirks';
  if (name === '#shadow') root.shadowInit = { mode: 'open' };
  if (!parent) return root;
  if (name === '#content') parent.content = root;
  else {
    root.host = parent;
    parent[name === '#shadow' ? 'shadow' : 'frame'] = root;
  }
  return root;
}

function toNode(entry: WireNode, parent: PageElement | undefined): AnyNode {
  const name = entry[2];
  if (name === '#document' || name === '#shadow' || name === '#content') return toRoot(entry as WireRoot, parent);
  const data = entry[3] as string;
  let node: ChildNode;
  if (name === '#text') node = createText(data);
  else if (name === '#comment') node = createComment(data);
  else if (name === '#doctype') node = createDoctype(data);
  else node = toElement(entry as WireElement);
  if (parent) link(parent, node);
  return node;
}

/** Builds the tree that the readers use. With `limits`, a page that is too large or too deep is refused. */
export function snapshotFromWire(wire: readonly WireNode[], limits?: Limits): Snapshot {
  const url = (wire[0] as WireRoot)[3].url ?? 'about:blank';
  if (limits && wire.length > limits.domNodes) throw limitError('domNodes', limits, url);
  const nodes: AnyNode[] = [];
  const depths = new Uint32Array(wire.length);
  for (const entry of wire) {
    const parent = nodes[entry[0]] as PageElement | undefined;
    const depth = (depths[entry[0]] ?? -1) + 1;
    if (limits && depth > limits.domDepth) throw limitError('domDepth', limits, url);
    depths[nodes.length] = depth;
    const node = toNode(entry, parent);
    node.handle = entry[1];
    nodes.push(node);
  }

  // A page that is only read never needs it.
  let byHandle: Map<number, AnyNode> | undefined;
  const nodeOf = (handle: number) => {
    byHandle ??= new Map(nodes.map((node) => [node.handle, node]));
    return byHandle.get(handle);
  };
  for (const node of nodes) {
    if (node.type !== 'tag' || !node.live) continue;
    const { form, focused, hovered } = node.live;
    if (form !== undefined) node.parserForm = nodeOf(form) as PageElement | undefined;
    if (focused) stateOf(documentOf(node)).focused = node;
    if (hovered) stateOf(documentOf(node)).hovered = node;
  }
  const handleOf = (node: AnyNode) => (nodeOf(node.handle) === node ? node.handle : -1);
  return { url, root: nodes[0] as PageRoot, styled: false, handleOf, nodeOf };
}
