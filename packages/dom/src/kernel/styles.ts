// The styles of each document that a window shows. Nothing is fetched or worked out until something asks.
import type { FontUnits, Style } from '@lp/web/css/computed';
import { LiveStyles } from '@lp/web/css/live-styles';
import { sourcesOf } from '@lp/web/css/sources';
import { summaryOf } from '@lp/web/css/summary';
import type { Viewport } from '@lp/web/css/values/numbers';
import { isConnected, isElement } from '@lp/web/read/walk';
import type { Mutation } from '@lp/web/tree/mutate';
import type { AnyNode, PageElement, PageRoot } from '@lp/web/tree/nodes';
import { Motion } from './motion.js';

export interface StyleHost {
  readonly viewport: Viewport;
  readonly fontUnits?: FontUnits;
  /** The stylesheets that have been asked for, each with its text unless it failed. */
  readonly sheets: ReadonlyMap<string, string | undefined>;
  /** Fetches these at once, and waits for them all. */
  loadSheets(urls: string[]): void;
}

export type RestyleListener = (element: PageElement, before: Style, after: Style) => void;

const SHEET_ATTRIBUTES = new Set(['href', 'rel']);

/** Rules that a script has edited go with the text or the address that they came from. */
function dropEditedRules(mutation: Mutation): void {
  const owner = mutation.type === 'characterData' ? mutation.target.parent : mutation.target;
  if (!owner || !isElement(owner) || owner.live?.sheet === undefined || mutation.type === 'state') return;
  if (mutation.type !== 'attributes' || SHEET_ATTRIBUTES.has(mutation.name))
    owner.live = { ...owner.live, sheet: undefined };
}

export class DocumentStyles {
  /** They must not read styles. */
  readonly restyleListeners: RestyleListener[] = [];
  readonly host: StyleHost;
  readonly motion: Motion;
  /** Rises with each change to a stylesheet that is no mutation. */
  sheetChanges = 0;
  readonly #document: PageRoot;
  #styles: LiveStyles | undefined;

  constructor(document: PageRoot, host: StyleHost) {
    this.host = host;
    this.#document = document;
    this.motion = new Motion(this);
    document.styleOf = (element) => (this.has(element) ? summaryOf(this.styles.styleOf(element)) : {});
    document.watchers?.push((mutation) => {
      dropEditedRules(mutation);
      this.#styles?.watch(mutation);
      this.motion.mutated(mutation);
    });
  }

  get styles(): LiveStyles {
    if (!this.#styles) {
      const { viewport, fontUnits } = this.host;
      this.#styles = new LiveStyles(this.#document, { viewport, fontUnits, sheetAt: (url) => this.sheetAt(url) });
      this.#styles.onRestyle = (element, before, after) => {
        for (const listener of this.restyleListeners) listener(element, before, after);
      };
    }
    return this.#styles;
  }

  get hasBegun(): boolean {
    return this.#styles !== undefined;
  }

  /** Whether the element is in this document, without which it has no style. */
  has(element: PageElement): boolean {
    return this.#styles?.knows(element) || (element.owner === this.#document && isConnected(element));
  }

  addressChanged(): void {
    this.#styles?.addressChanged();
  }

  sheetsChanged(tree: PageRoot): void {
    this.sheetChanges++;
    this.#styles?.sheetsChanged(tree);
  }

  /** What needs one sheet goes on to need them all, and each wait blocks the process. */
  sheetAt(url: string): string | undefined {
    const { sheets, viewport } = this.host;
    if (sheets.has(url)) return sheets.get(url);
    const missing = new Set([url]);
    sourcesOf(this.#document, viewport, (other) => {
      if (!sheets.has(other)) missing.add(other);
      return sheets.get(other);
    });
    this.host.loadSheets([...missing]);
    return sheets.get(url);
  }
}

const byDocument = new WeakMap<PageRoot, DocumentStyles>();

export function showStyles(document: PageRoot, host: StyleHost): DocumentStyles {
  const styles = new DocumentStyles(document, host);
  byDocument.set(document, styles);
  return styles;
}

/** Undefined for a node whose document no window shows. */
export const stylesOf = (node: AnyNode): DocumentStyles | undefined => node.owner && byDocument.get(node.owner);
