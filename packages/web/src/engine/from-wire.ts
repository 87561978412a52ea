import { type Limits, limitError } from '@lp/base/limits';
import type { AnyNode, ChildNode } from 'domhandler';
import {
  appendChild,
  createComment,
  createDoctype,
  createElement,
  createRoot,
  createText,
  type ParsedElement,
} from '../html/nodes.js';
import type { PageElement, PageRoot, Snapshot } from '../read/snapshot.js';
import type { WireElement, WireNode, WireRoot } from './wire.js';

const HTML = 'http://www.w3.org/1999/xhtml';
const NAMESPACES: Record<string, string> = {
  svg: 'http://www.w3.org/2000/svg',
  math: 'http://www.w3.org/1998/Math/MathML',
};

function toElement([, , qualified, pairs, live]: WireElement): PageElement {
  const space = qualified.indexOf(' ');
  const element = createElement(
    qualified.slice(space + 1),
    (space > 0 && NAMESPACES[qualified.slice(0, space)]) || HTML,
  );
  for (let i = 0; i < pairs.length; i += 2) element.attribs[pairs[i] as string] = pairs[i + 1] as string;
  if (live) element.live = live;
  return element;
}

function toRoot([, , name, about]: WireRoot, parent: PageElement | undefined): PageRoot {
  const root: PageRoot = createRoot();
  if (about.url !== undefined) root.url = about.url;
  if (about.sheets) root.sheets = about.sheets;
  if (name === '#document') root['x-mode'] = about.quirks ? 'quirks' : 'no-quirks';
  if (!parent) return root;
  if (name === '#content') {
    appendChild(parent, root);
    return root;
  }
  root.host = parent;
  parent[name === '#shadow' ? 'shadow' : 'frame'] = root;
  return root;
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
    const name = entry[2];
    if (name === '#document' || name === '#shadow' || name === '#content') {
      nodes.push(toRoot(entry as WireRoot, parent));
      continue;
    }
    const data = entry[3] as string;
    let node: ChildNode;
    if (name === '#text') node = createText(data);
    else if (name === '#comment') node = createComment(data);
    else if (name === '#doctype') node = createDoctype(`!DOCTYPE ${data}`);
    else node = toElement(entry as WireElement);
    if (parent) appendChild(parent, node);
    nodes.push(node);
  }

  // A page that is only read never needs these.
  let handles: Map<AnyNode, number> | undefined;
  let byHandle: Map<number, AnyNode> | undefined;
  const handleAt = (index: number): number => (wire[index] as WireNode)[1];
  const snapshot: Snapshot = {
    url,
    root: nodes[0] as PageRoot,
    styled: false,
    handleOf(node) {
      handles ??= new Map(nodes.map((each, index) => [each, handleAt(index)]));
      return handles.get(node) ?? -1;
    },
    nodeOf(handle) {
      byHandle ??= new Map(nodes.map((each, index) => [handleAt(index), each]));
      return byHandle.get(handle);
    },
  };
  for (const node of nodes as ParsedElement[])
    if (node.live?.form !== undefined) node.parserForm = snapshot.nodeOf(node.live.form) as PageElement | undefined;
  return snapshot;
}
