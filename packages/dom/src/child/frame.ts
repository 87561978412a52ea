// A place that holds one document after another. The process, not the page, decides which origin each has.
import type { PageElement } from '@lp/web/tree/nodes';
import type { DocumentInit, RequestInit } from '../protocol.js';
import type { DocumentServices, FrameFamily, WorkerStart } from '../services.js';
import type { Page } from './page.js';
import { Realm } from './realm.js';
import { freshChain } from './scheduler.js';

/** Chromium's bound on the frames of one page. */
const MAX_FRAMES = 1000;
const MAX_DEPTH = 10;

interface Embedding {
  owner: Realm;
  /** A worker has none. */
  element?: PageElement;
  worker?: WorkerStart;
  /** The owner's callback for the `load` event, or for a worker's messages. */
  callback: number;
  name: string;
  /** The tokens of the `sandbox` attribute, if it has one. */
  sandbox: string[] | undefined;
}

export class Frame {
  readonly page: Page;
  readonly id: number;
  /** Undefined in a blank frame until a script looks into it. */
  realm: Realm | undefined;
  readonly #embedding: Embedding | undefined;
  #request: number | undefined;
  /** Rises with each navigation, so that one that was overtaken does not commit. */
  #navigation = 0;
  #hasCommitted = false;

  constructor(page: Page, id: number, embedding?: Embedding) {
    this.page = page;
    this.id = id;
    this.#embedding = embedding;
    page.frames.set(id, this);
  }

  get owner(): Realm | undefined {
    return this.#embedding?.owner;
  }

  get worker(): WorkerStart | undefined {
    return this.#embedding?.worker;
  }

  get name(): string {
    return this.#embedding?.name ?? '';
  }

  get depth(): number {
    return this.owner ? this.owner.frame.depth + 1 : 0;
  }

  /** Whether neither its `sandbox` attribute nor that of a frame around it forbids this. */
  allows(token: string): boolean {
    return (this.#embedding?.sandbox?.includes(token) ?? true) && (this.owner?.frame.allows(token) ?? true);
  }

  /** Without `scope`, the document was not fetched, and has the origin of the one around it unless it is `data:`. */
  #createRealm({ url, ...init }: DocumentInit, scope?: number): Realm {
    const { owner, page } = this;
    const heir = scope === undefined ? owner : undefined;
    const shown = url.startsWith('data:') ? 'null' : (heir?.settings.origin ?? new URL(url).origin);
    const origin = this.allows('allow-same-origin') ? shown : 'null';
    const isOpaque = origin === 'null';
    const inherits = heir && !url.startsWith('data:') && this.allows('allow-same-origin');
    const baseUrl = url.startsWith('about:') ? owner?.entry.baseUrl() : undefined;
    this.realm?.close();
    this.realm = new Realm(
      this,
      {
        ...init,
        url,
        origin,
        baseUrl: typeof baseUrl === 'string' ? baseUrl : undefined,

        tab: owner ? { hasOpener: false, name: this.name, entriesBefore: page.init.tab.entriesBefore } : page.init.tab,
        userAgent: page.init.userAgent,
        viewport: page.init.viewport,
        frame: this.id,
        parentFrame: owner?.frame.id,
        worker: this.worker,
        scripting: this.allows('allow-scripts'),
      },
      inherits ? heir.scope : isOpaque && owner ? -1 : (scope ?? -1),
      inherits ? heir.origin : isOpaque ? `null ${++page.lastNumber}` : origin,
    );
    const element = this.#embedding?.element;
    this.realm.document.host = element;
    if (element) element.frame = this.realm.document;
    return this.realm;
  }

  commit(init: DocumentInit, html: string, scope?: number): void {
    this.#hasCommitted = true;
    const realm = this.#createRealm(init, scope);
    realm.queue(() => realm.entry.start(html, false), freshChain());
  }

  get isAwaitingFirst(): boolean {
    return this.#navigation > 0 && !this.#hasCommitted;
  }

  #localInit(url: string): DocumentInit {
    return { url, encoding: 'UTF-8', referrer: this.owner?.url ?? '' };
  }

  document(): Realm {
    if (this.realm) return this.realm;
    const realm = this.#createRealm(this.#localInit('about:blank'));
    realm.entry.start('', true);
    return realm;
  }

  #beginNavigation(): () => boolean {
    if (this.#request !== undefined) this.page.requests.abort(this.#request);
    const navigation = ++this.#navigation;
    return () => navigation === this.#navigation;
  }

  fill(url: string, html: string): void {
    const isLatest = this.#beginNavigation();
    this.owner?.queue(() => isLatest() && this.commit(this.#localInit(url), html));
  }

  navigate(from: Realm, init: RequestInit, body: Buffer | undefined): void {
    const isLatest = this.#beginNavigation();
    this.#request = this.page.requests.start(
      from,
      { ...init, kind: 'frame' },
      (arrival, payload) =>
        this.owner?.queue(() => {
          if (!isLatest()) return;
          if (arrival.type === 'document') this.commit(arrival.init, String(payload), arrival.id);
          // A browser shows an error page, and fires `load` for it.
          else this.loaded();
        }),
      body,
    );
  }

  loaded(): void {
    this.callOwner('');
  }

  callOwner(detail: string): void {
    const { owner, callback } = this.#embedding ?? {};
    owner?.queue(() => owner.entry.run(callback as number, detail));
  }

  close(): void {
    this.#beginNavigation();
    this.page.frames.delete(this.id);
    if (this.#embedding?.element) this.#embedding.element.frame = undefined;
    this.realm?.close();
  }
}

export function frameServices(realm: Realm) {
  const { page } = realm;
  const own = (id: number) => (page.frames.get(id)?.owner === realm ? page.frames.get(id) : undefined);
  return {
    openFrame(callback, number) {
      if (realm.isClosed || page.frames.size > MAX_FRAMES || realm.frame.depth >= MAX_DEPTH) return -1;
      const element = realm.world.element(number);
      const { name = '', sandbox } = element.attribs;
      const embedding = { owner: realm, element, callback, name, sandbox: sandbox?.toLowerCase().split(/\s+/) };
      return new Frame(page, ++page.lastNumber, embedding).id;
    },
    fillFrame(id, url, html) {
      if (/^(about|data|blob):/.test(url)) own(id)?.fill(url, html);
    },
    closeFrame: (id) => own(id)?.close(),
    familyOf(id) {
      const frame = page.frames.get(id);
      if (!frame) return undefined;
      const children = [...page.frames.values()].filter(({ owner, worker }) => !worker && owner?.frame === frame);
      const family: FrameFamily = {
        parent: frame.owner?.frame.id,
        isLoading: frame.isAwaitingFirst,
        children: children.map(({ id, name }) => ({ id, name })),
      };
      return JSON.stringify(family);
    },
    windowOf(id) {
      const other = page.frames.get(id)?.document();
      return other?.origin === realm.origin && !other.frame.worker ? other.context : undefined;
    },
    postMessage(id, data, targetOrigin) {
      const target = page.frames.get(id)?.realm;
      if (!target || (targetOrigin !== '*' && targetOrigin !== target.origin)) return;
      target.queue(() => target.entry.receiveMessage(data, realm.settings.origin, realm.frame.id));
    },
  } satisfies Partial<DocumentServices>;
}
