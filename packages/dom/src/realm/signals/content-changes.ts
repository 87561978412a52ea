// Whether a run of mutations, taken together, changed what a reader would see.
import { ask } from '../bridge.js';
import { isVisible } from '../dom/css/rendering.js';
import type { Mutation } from '../dom/nodes/mutations.js';
import type { Node } from '../dom/nodes/node.js';
import { after, attr, closest, following, isElement, isText, tagOf } from '../dom/nodes/walk.js';
import { CONNECTED, DATA, LOCAL_NAME, NUMBER, SHADOW } from '../dom/slots.js';

const CONTENT_ATTRIBUTES = /^(href|src|value|alt|title|open|disabled|checked|selected|placeholder|aria-label|action)$/;
const NO_CONTENT = /^(script|style|link|meta|noscript|template)$/;
const SHORT = 200;

const isSilent = (node: Node) => closest(node, (element) => NO_CONTENT.test(element[LOCAL_NAME])) !== null;

/** The text, links and controls in some nodes, as one string to compare. */
function contentOf(roots: Iterable<Node>): string {
  let content = '';
  for (const root of roots)
    for (
      let node: Node | null = root;
      node;
      node = NO_CONTENT.test(tagOf(node)) ? after(node, root) : following(node, root)
    ) {
      if (isText(node)) content += node[DATA].trim();
      else if (isElement(node)) {
        if (/^(a|img|input|select|textarea|button)$/.test(tagOf(node)))
          content += `<${attr(node, 'href') ?? attr(node, 'src') ?? ''}>`;
        if (node[SHADOW]) content += contentOf([node[SHADOW]]);
      }
    }
  return content;
}

const hides = (style: string | null) => /display:\s*none|visibility:\s*hidden/.test(style ?? '');

/** The text that a mutation wrote, if it is short enough to be a measurement. */
export function shortTextOf(mutation: Mutation): string {
  const { target } = mutation;
  let text: string | null | undefined;
  if (mutation.type === 'childList')
    text = mutation.added.length === 1 && isText(mutation.added[0] ?? null) ? contentOf(mutation.added) : '';
  else if (mutation.type === 'attributes')
    text =
      /^data-/.test(mutation.name) || CONTENT_ATTRIBUTES.test(mutation.name)
        ? attr(mutation.target, mutation.name)
        : '';
  else if (mutation.type !== 'state') text = contentOf([target]);
  else if (/^(input|textarea)$/.test(tagOf(target))) text = ask('value', target[NUMBER]);
  return text && text.length < SHORT && !isSilent(target) ? text : '';
}

export class ContentChanges {
  /** For each parent, the children that it gained and those that it lost. */
  readonly #children = new Map<Node, { added: Set<Node>; removed: Set<Node> }>();
  /** Each says whether something is no longer as it was. Only the first for a thing is kept. */
  readonly #checks = new Map<Node, Map<string, () => boolean>>();

  add(mutation: Mutation): void {
    const { target } = mutation;
    if (!target[CONNECTED] || isSilent(target)) return;
    if (mutation.type === 'childList') this.#moved(target, mutation.added, mutation.removed);
    else if (mutation.type === 'characterData')
      this.#check(target, '', () => contentOf([target]) !== mutation.oldValue.trim());
    else if (mutation.type === 'state')
      this.#check(target, '', () => /^(input|textarea|select|option)$/.test(tagOf(target)));
    else {
      const { target: element, name, oldValue } = mutation;
      if (CONTENT_ATTRIBUTES.test(name)) this.#check(element, name, () => attr(element, name) !== oldValue);
      else if (name === 'hidden')
        this.#check(element, name, () => (attr(element, name) === null) !== (oldValue === null));
      else if (name === 'class')
        this.#check(element, name, () => attr(element, name) !== oldValue && contentOf([element]) !== '');
      else if (name === 'style')
        this.#check(element, name, () => hides(attr(element, name)) !== hides(oldValue) && contentOf([element]) !== '');
    }
  }

  #check(node: Node, key: string, hasChanged: () => boolean): void {
    const checks = this.#checks.get(node) ?? new Map();
    if (!checks.has(key)) this.#checks.set(node, checks.set(key, hasChanged));
  }

  #moved(parent: Node, added: Node[], removed: Node[]): void {
    const net = this.#children.get(parent) ?? { added: new Set(), removed: new Set() };
    this.#children.set(parent, net);
    for (const node of removed) if (!net.added.delete(node)) net.removed.add(node);
    for (const node of added) net.added.add(node);
  }

  /** Probes that were added and taken out again, hidden helpers and text that was written back the same do not count. */
  matter(countsVisibility: boolean): boolean {
    for (const [node, checks] of this.#checks)
      if (
        node[CONNECTED] &&
        [...checks].some(
          ([key, hasChanged]) => (countsVisibility || !/^(hidden|style|class)$/.test(key)) && hasChanged(),
        )
      )
        return true;
    const isShown = (node: Node) => node[CONNECTED] && (!isElement(node) || isVisible(node));
    for (const [parent, { added, removed }] of this.#children)
      if (parent[CONNECTED] && contentOf([...added].filter(isShown)) !== contentOf(removed)) return true;
    return false;
  }
}
