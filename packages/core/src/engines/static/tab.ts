import type { Initiator } from '@lp/net/types';
import type { DocumentHost, DocumentSource, UploadFile } from '@lp/web/engine/contract';
import type { AnyNode, LiveState, PageElement, PageRoot, Snapshot } from '@lp/web/read/snapshot';
import { documentOf, isRoot, tokensOf } from '@lp/web/read/walk';
import { setAttribute, setLive, setUserState } from '@lp/web/tree/mutate';

/** The text of the focused field as typed, before its type's rules apply, and the selected part of it. */
export interface Editor {
  text: string;
  anchor: number;
  caret: number;
}

/** The state of one static page and its frames. The tree is changed in place. */
export class Tab {
  readonly host: DocumentHost;
  readonly root: PageRoot;
  /** Each entry takes back one fragment or frame navigation. */
  readonly history: (() => void)[] = [];
  readonly files = new WeakMap<PageElement, UploadFile[]>();
  /** Number fields whose typed text is not a number. */
  readonly badInput = new WeakSet<PageElement>();
  /** Open popovers and modal dialogs, oldest first. */
  readonly topLayer = new Set<PageElement>();
  /** The URL that each frame is loading. */
  readonly loading = new Map<PageElement, { url: string }>();
  /** Refreshes that are not yet due. */
  readonly timers = new Map<PageRoot, ReturnType<typeof setTimeout>>();
  focused: PageElement | undefined;
  hovered: PageElement | undefined;
  editor: Editor | undefined;
  closed = false;

  readonly #sources = new WeakMap<PageRoot, DocumentSource>();
  readonly #nodes: AnyNode[] = [];
  readonly #handles = new Map<AnyNode, number>();
  readonly #waiters = new Set<() => void>();
  #snapshot: Snapshot | undefined;

  constructor(host: DocumentHost, root: PageRoot, source: DocumentSource) {
    this.host = host;
    this.root = root;
    this.adopt(root, source);
  }

  adopt(document: PageRoot, source: DocumentSource): void {
    document.url = source.url;
    // The markup is parsed, and need not be kept.
    this.#sources.set(document, { ...source, html: '' });
  }

  sourceOf(node: AnyNode): DocumentSource {
    return this.#sources.get(documentOf(node)) as DocumentSource;
  }

  /** A `srcdoc` frame asks in the name of the document around it. */
  initiatorOf(node: AnyNode): Initiator {
    const { url = '', host } = documentOf(node);
    return host && url.startsWith('about:')
      ? this.initiatorOf(host)
      : { url, isPrivate: this.sourceOf(node).isPrivate };
  }

  snapshot(): Snapshot {
    this.#snapshot ??= {
      url: this.root.url as string,
      root: this.root,
      styled: false,
      handleOf: (node) => {
        if (!this.#handles.has(node)) this.#handles.set(node, this.#nodes.push(node));
        return this.#handles.get(node) as number;
      },
      nodeOf: (handle) => {
        const node = this.#nodes[handle - 1];
        return node && this.holds(node) ? node : undefined;
      },
    };
    return this.#snapshot;
  }

  /** False once the node was removed, or its frame has moved on. */
  holds(node: AnyNode): boolean {
    if (node.parent) return this.holds(node.parent);
    if (node === this.root || !isRoot(node) || !node.host) return node === this.root;
    return (node.host.frame === node || node.host.shadow === node) && this.holds(node.host);
  }

  set(element: PageElement, state: LiveState): void {
    setLive(element, state);
    this.changed();
  }

  setOpen(element: PageElement, open: boolean): void {
    setAttribute(element, 'open', open ? '' : undefined);
    this.changed();
  }

  focus(element: PageElement | undefined): void {
    if (element === this.focused) return;
    if (this.focused) setUserState(documentOf(this.focused), 'focused', undefined);
    if (element) setUserState(documentOf(element), 'focused', element);
    this.changed();
    this.focused = element;
    this.editor = undefined;
  }

  hover(element: PageElement): void {
    if (this.hovered) setUserState(documentOf(this.hovered), 'hovered', undefined);
    setUserState(documentOf(element), 'hovered', element);
    this.changed();
    this.hovered = element;
  }

  changed(): void {
    this.#snapshot = undefined;
    this.wake();
  }

  /** Ends every `untilWoken`. */
  wake(): void {
    for (const waiter of this.#waiters) waiter();
  }

  untilWoken(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const done = () => {
        clearTimeout(timer);
        this.#waiters.delete(done);
        resolve();
      };
      const timer = setTimeout(done, ms);
      this.#waiters.add(done);
    });
  }

  signal(reason: string): void {
    this.host.emit({ type: 'signal', signal: { strength: 'certain', reason } });
  }

  warn(text: string): void {
    this.host.emit({ type: 'warning', text });
  }
}

/** The frames around a node, innermost first. */
export function framesAround(node: AnyNode): PageElement[] {
  const frame = documentOf(node).host;
  return frame ? [frame, ...framesAround(frame)] : [];
}

/** Whether every one of these frames that is sandboxed has one of the tokens. */
export const sandboxAllows = (frames: readonly PageElement[], ...tokens: string[]): boolean =>
  frames.every(
    ({ attribs: { sandbox } }) =>
      sandbox === undefined || tokensOf(sandbox.toLowerCase()).some((token) => tokens.includes(token)),
  );
