import type { Initiator } from '@lp/net/types';
import type { DocumentHost, DocumentSource, UploadFile, WarningCode } from '@lp/web/engine/contract';
import type { AnyNode, PageElement, PageRoot, Snapshot } from '@lp/web/read/snapshot';
import { documentOf, isRoot } from '@lp/web/read/walk';
import { setUserState } from '@lp/web/tree/mutate';

/** The state of one static page and its frames. The tree is changed in place. */
export class Tab {
  readonly host: DocumentHost;
  readonly root: PageRoot;
  /** Each entry takes back one fragment or frame navigation, and makes it again when it is next called. */
  readonly history: (() => void)[] = [];
  readonly files = new WeakMap<PageElement, UploadFile[]>();
  /** The URL that each frame is loading. */
  readonly loading = new Map<PageElement, { url: string }>();
  /** Refreshes that are not yet due. */
  readonly timers = new Map<PageRoot, ReturnType<typeof setTimeout>>();
  closed = false;

  readonly #sources = new WeakMap<PageRoot, DocumentSource>();
  readonly #nodes: AnyNode[] = [];
  readonly #handles = new Map<AnyNode, number>();
  readonly #waiters = new Set<() => void>();
  #actedIn: PageRoot | undefined;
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

  /** The document that takes the keys, which is the one last acted in. */
  enter(document?: PageRoot): PageRoot {
    const previous = this.#actedIn && this.holds(this.#actedIn) ? this.#actedIn : this.root;
    this.#actedIn = document ?? previous;
    if (this.#actedIn !== previous)
      for (const name of ['focused', 'hovered'] as const) setUserState(previous, name, undefined);
    return this.#actedIn;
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

  refuseForm(reason: string): void {
    this.warn('form_not_sent', `The form was not sent: ${reason}.`);
  }

  warn(code: WarningCode, text: string): void {
    this.host.emit({ type: 'warning', code, text });
  }
}
