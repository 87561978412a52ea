// The document as `WireNode`s. It reads only slots and writes the JSON by hand, which no page can redefine.
import { call, plainJson, toJson } from './bridge.js';

import { adoptedSheetsOf, liveStateOf } from './dom/live-state.js';
import type { CharacterData, DocumentType } from './dom/nodes/character-data.js';
import { pageDocument } from './dom/nodes/document.js';
import type { Element } from './dom/nodes/element.js';
import type { ShadowRoot } from './dom/nodes/fragment.js';
import type { Node } from './dom/nodes/node.js';
import {
  ATTRS,
  CDATA,
  CONNECTED,
  CONTENT,
  DATA,
  DOCTYPE,
  ELEMENT,
  FIRST,
  HTML,
  LOCAL_NAME,
  NAMESPACE,
  NEXT,
  PARSER_FORM,
  PREFIX,
  QUIRKS,
  SHADOW,
  STATE,
  SVG,
  TEXT,
  TYPE,
} from './dom/slots.js';
import { frames } from './loading/frames.js';
import { currentUrl } from './window/history.js';

const handles = new WeakMap<Node, number>();
const handleOf = handles.get.bind(handles);
const setHandle = handles.set.bind(handles);
let lastHandle = 0;
/** The nodes of the last snapshot, where every handle that lp acts on comes from. */
let shown: Node[] = [];

export function elementOfHandle(handle: number): Element | undefined {
  for (let index = 0; index < shown.length; index++) {
    const node = shown[index] as Node;
    if (handleOf(node) === handle) return node[CONNECTED] && node[TYPE] === ELEMENT ? (node as Element) : undefined;
  }
  return undefined;
}

function describeElement(element: Element): string {
  const namespace = element[NAMESPACE];
  const space = namespace === HTML ? '' : namespace === SVG ? 'svg ' : namespace?.endsWith('MathML') ? 'math ' : '';
  const prefix = element[PREFIX];
  const attributes = element[ATTRS];
  let json = `${toJson(space + (prefix ? `${prefix}:` : '') + element[LOCAL_NAME])},[`;
  for (let index = 0; index < attributes.length; index++) {
    const { name, value } = attributes[index] as { name: string; value: string };
    json += `${index ? ',' : ''}${toJson(name)},${toJson(value)}`;
  }
  const form = element[PARSER_FORM];
  const live = form?.[CONNECTED] ? { ...liveStateOf(element), form: handleOf(form) } : liveStateOf(element);
  return live ? `${json}],${plainJson(live)}` : `${json}]`;
}

function sheetsOf(root: typeof pageDocument | ShadowRoot): string[] | undefined {
  const sheets = adoptedSheetsOf(root);
  return sheets.length > 0 ? sheets : undefined;
}

export function snapshot(first: number, topParent: number, firstHandle: number): string {
  const nodes: Node[] = [];
  let json = '';

  function add(node: Node, parent: number, description: string): number {
    let handle = handleOf(node);
    if (handle === undefined) {
      handle = firstHandle + ++lastHandle;
      setHandle(node, handle);
    }
    json += `${nodes.length ? ',' : ''}[${parent},${handle},${description}]`;
    nodes[nodes.length] = node;
    return first + nodes.length - 1;
  }

  // The next node to write at each open level, with the index of its parent. A deep tree would overflow a recursion.
  const about = { url: currentUrl(), sheets: sheetsOf(pageDocument), quirks: pageDocument[QUIRKS] };
  const parents = [add(pageDocument, topParent, `"#document",${plainJson(about)}`)];
  const next = [pageDocument[FIRST]];
  let level = 0;

  function descend(holder: Node, index: number): void {
    parents[++level] = index;
    next[level] = holder[FIRST];
  }

  while (level >= 0) {
    const node = next[level];
    if (!node) {
      level--;
      continue;
    }
    next[level] = node[NEXT];
    const parent = parents[level] as number;
    const type = node[TYPE];
    if (type === ELEMENT) {
      const element = node as Element;
      const index = add(element, parent, describeElement(element));
      const { [CONTENT]: content, [SHADOW]: shadow } = element;
      if (content) descend(content, add(content, index, '"#content",{}'));
      else descend(element, index);
      if (shadow?.[STATE].mode === 'open')
        descend(shadow, add(shadow, index, `"#shadow",${plainJson({ sheets: sheetsOf(shadow) })}`));
      const frame = frames.size > 0 && frames.get(element);
      if (frame) call('markSnapshot', frame.id, index);
    } else if (type === DOCTYPE) add(node, parent, `"#doctype",${toJson((node as DocumentType).name)}`);
    else
      add(
        node,
        parent,
        `"${type === TEXT || type === CDATA ? '#text' : '#comment'}",${toJson((node as CharacterData)[DATA])}`,
      );
  }
  shown = nodes;
  call('markSnapshot', -1, first + nodes.length);
  return json;
}
