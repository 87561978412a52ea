// A page and its frames as `WireNode`s.
import type { WireNode, WireRoot } from '@lp/web/engine/wire';
import { isConnected, isElement } from '@lp/web/read/walk';
import { HTML, MATHML, SVG } from '@lp/web/tree/node-types';
import { type AnyNode, type PageElement, type PageRoot, type ParentNode, qualifiedNameOf } from '@lp/web/tree/nodes';
import type { LiveState } from '@lp/web/tree/state';

const SPACES: Record<string, string> = { [SVG]: 'svg ', [MATHML]: 'math ' };
const POINTER_OR_KEY_HANDLER = /^on(click|dblclick|(mouse|pointer|key)(down|up))$/;

/** Writes the snapshots of one page, and remembers which node each handle of the last one stands for. */
export class Snapshots {
  #lastHandle = 0;
  #shown: AnyNode[] = [];

  #handleOf(node: AnyNode): number {
    node.handle ||= ++this.#lastHandle;
    return node.handle;
  }

  /** Undefined once it has left its document. */
  elementOf(handle: number): PageElement | undefined {
    const node = this.#shown.find((each) => each.handle === handle);
    return node && isElement(node) && isConnected(node) ? node : undefined;
  }

  #element(element: PageElement, parent: number): WireNode {
    const { attribs, namespace, parserForm } = element;
    let live: LiveState | undefined = element.live;
    const pairs: string[] = [];
    for (const name in attribs) {
      pairs.push(name, attribs[name] as string);
      if (name.startsWith('on') && POINTER_OR_KEY_HANDLER.test(name))
        live = { ...live, listeners: [...new Set(live?.listeners).add(name.slice('on'.length))] };
    }
    if (parserForm && isConnected(parserForm)) live = { ...live, form: this.#handleOf(parserForm) };
    const name = (namespace === HTML ? '' : (SPACES[namespace] ?? 'xml ')) + qualifiedNameOf(element);
    const handle = this.#handleOf(element);
    return live ? [parent, handle, name, pairs, live] : [parent, handle, name, pairs];
  }

  #root(root: PageRoot, name: WireRoot[2], parent: number): WireNode {
    return [
      parent,
      this.#handleOf(root),
      name,
      { url: root.url, sheets: root.sheets, quirks: root.mode === 'quirks' || undefined },
    ];
  }

  /** Undefined when the page has more than `most` nodes. */
  write(top: PageRoot, most: number): WireNode[] | undefined {
    const wire: WireNode[] = [];
    const shown: AnyNode[] = [];
    // The next node to write at each open level, with the index of its parent. A deep tree would overflow a recursion.
    const levels: { next: ParentNode['firstChild']; parent: number }[] = [];
    const open = (node: ParentNode, entry: WireNode) => {
      if (node.firstChild) levels.push({ next: node.firstChild, parent: wire.length });
      wire.push(entry);
      shown.push(node);
    };
    open(top, this.#root(top, '#document', -1));
    for (let level = levels.at(-1); level; level = levels[levels.length - 1]) {
      const { next: node, parent } = level;
      if (wire.length > most) return undefined;
      if (!node) {
        levels.pop();
        continue;
      }
      level.next = node.next;
      if (!isElement(node)) {
        wire.push([
          parent,
          this.#handleOf(node),
          `#${node.type}`,
          node.type === 'doctype' ? (node.names?.[0] ?? '') : node.data,
        ]);
        shown.push(node);
        continue;
      }
      const index = wire.length;
      const { content, shadow, frame } = node;
      open(node, this.#element(node, parent));
      if (content) open(content, this.#root(content, '#content', index));
      if (shadow?.shadowInit?.mode === 'open') open(shadow, this.#root(shadow, '#shadow', index));
      if (frame) open(frame, this.#root(frame, '#document', index));
    }
    this.#shown = shown;
    return wire;
  }
}
