// The layout of each document that a window shows. It is made when something first measures.
import {
  type Aspect,
  type Lack,
  Layout,
  type Point,
  type Rect,
  type ScrollAlignments,
  type Scroller,
  type Size,
} from '@lp/layout/layout';
import type { AnyNode, PageElement, PageRoot } from '@lp/web/tree/nodes';
import { type ImageHost, imageSizeOf, sourceOf } from './images.js';
import type { DocumentStyles } from './styles.js';

/** Scrolls that nobody has looked at are worked out when someone does. Older ones than this many are dropped. */
const MOST_DEFERRED_SCROLLS = 32;

let unreported: string | undefined;

/** The feature that layout lacked for the answers since the last call, if any. */
export function takeLack(): string | undefined {
  const feature = unreported;
  unreported = undefined;
  return feature;
}

export function noteLack(lack: Lack | undefined): void {
  unreported ??= lack?.feature;
}

export class DocumentLayout {
  /** What has scrolled since the bindings last fired its events. */
  readonly scrolled = new Set<Scroller>();
  readonly #document: PageRoot;
  readonly #styles: DocumentStyles;
  readonly #host: ImageHost;
  #layout: Layout | undefined;
  /** The images that layout has asked for before their files came. */
  readonly #pending = new Set<PageElement>();
  #deferred: [element: PageElement, alignments: ScrollAlignments][] = [];
  /** What a scroll position rests on, and with it every client rect. */
  #scrollLack: Lack | undefined;
  #changes = 0;

  constructor(document: PageRoot, styles: DocumentStyles, host: ImageHost) {
    this.#document = document;
    this.#styles = styles;
    this.#host = host;
  }

  /** Once there is a layout, rises with each change that can move a box. */
  get changes(): number {
    return this.#changes + this.#styles.sheetChanges;
  }

  get pageViewport(): Size {
    return this.#styles.host.viewport;
  }

  /** A frame's is the content box of its element. */
  get viewport(): Size {
    const frame = this.#document.host;
    const outer = frame && layoutOf(frame);
    if (!outer) return this.pageViewport;
    const { width, height } = outer.measured(frame, 'size').observedSizes(frame).content;
    return { width: Math.round(width), height: Math.round(height) };
  }

  /** Whether every scroll position is known to be zero without any layout. */
  get isAtRest(): boolean {
    return this.#deferred.length === 0 && !this.#layout?.hasScrolled;
  }

  get mayHaveScrolled(): boolean {
    return this.#deferred.length + this.scrolled.size > 0;
  }

  get layout(): Layout {
    this.#layout ??= this.#start();
    for (const [element, alignments] of this.#deferred.splice(0)) this.scrollIntoView(element, alignments);
    return this.#layout;
  }

  #start(): Layout {
    const { styles } = this.#styles;
    const layout = new Layout(this.#document, {
      styles,
      viewport: () => this.viewport,
      updateStyles: () => {
        styles.resize(this.viewport);
        styles.update();
      },
      hasContainers: () => styles.hasContainers,
      resizeContainers: (sizeOf) => styles.resizeContainers(sizeOf),
      imageSize: (image) => {
        const size = this.imageSize(image);
        if (size === 'pending') this.#pending.add(image);
        return size;
      },
      onScroll: (scroller, lack) => {
        this.#scrollLack ??= lack;
        this.scrolled.add(scroller);
        this.#changes++;
      },
    });
    this.#styles.restyleListeners.push((element) => layout.restyled(element));
    this.#document.watchers?.push((mutation) => {
      this.#changes++;
      layout.mutated(mutation);
    });
    return layout;
  }

  /** What a measurement rests on, once the images that it needs have been fetched. */
  #lackIn(node: Scroller, aspect: Aspect): Lack | undefined {
    const { layout } = this;
    let lack = layout.lackIn(node, aspect);
    if (lack?.image) {
      this.load([lack.image]);
      lack = layout.lackIn(node, aspect);
    }
    // Where one image was not enough, the rest are fetched together, since each wait blocks the process.
    if (lack?.image) {
      this.load([...this.#pending].filter((image) => layout.lackIn(image, 'content')?.image));
      lack = layout.lackIn(node, aspect);
    }
    return lack;
  }

  /** The layout, for a read of this node. Notes what it lacks to answer that. */
  measured(node: Scroller, ...aspects: Aspect[]): Layout {
    for (const aspect of aspects) noteLack(this.#lackIn(node, aspect));
    if (aspects.includes('position')) noteLack(this.#scrollLack);
    return this.layout;
  }

  /** Like `measured`, for one read of one aspect, which may take less than a whole layout. */
  read<Result>(element: PageElement, aspect: Aspect, read: (layout: Layout) => Result): Result {
    this.#layout ??= this.#start();
    const layout = this.#layout;
    const quick = layout.reading(element, aspect, () =>
      layout.lackIn(element, aspect) ? undefined : { result: read(layout) },
    );
    const isOfScrolling = aspect === 'position' && !this.isAtRest;
    return quick && !isOfScrolling ? quick.result : read(this.measured(element, aspect));
  }

  load(images: PageElement[]): void {
    const urls = images.flatMap((image) => sourceOf(image, this.pageViewport)?.url ?? []);
    this.#host.loadImages([...new Set(urls)].filter((url) => !this.#host.images.has(url)));
    this.imagesArrived();
  }

  imagesArrived(): void {
    for (const image of this.#pending) {
      if (this.imageSize(image) === 'pending') continue;
      this.#pending.delete(image);
      this.#layout?.restyled(image);
      this.#changes++;
    }
  }

  imageSize(image: PageElement) {
    return imageSizeOf(image, this.pageViewport, this.#host);
  }

  scrollPosition(node: Scroller): Point {
    if (this.isAtRest) return { x: 0, y: 0 };
    const position = this.layout.scrollPosition(node);
    noteLack(this.#scrollLack);
    return position;
  }

  /** A scroll that rests on something that layout lacks matters only once the page reads a position. */
  scrollTo(node: Scroller, { x, y }: Partial<Point>): void {
    if (this.isAtRest && !x && !y) return;
    const { layout } = this;
    if (x || y) this.#scrollLack ??= this.#lackIn(node, 'content');
    const from = layout.scrollPosition(node);
    layout.scrollTo(node, { x: x ?? from.x, y: y ?? from.y });
  }

  /** Goes on through the frames around the document. */
  scrollIntoView(element: PageElement, alignments: ScrollAlignments, within?: Rect): void {
    const lack = this.#lackIn(element, 'position');
    this.#scrollLack ??= lack;
    const rect = this.layout.scrollIntoView(element, alignments, within);
    const frame = this.#document.host;
    if (rect && frame) layoutOf(frame)?.scrollIntoView(frame, alignments, rect);
  }

  get isStarted(): boolean {
    return this.#layout !== undefined;
  }

  /** A scroll that costs no layout until something looks, as to a fragment or a field in focus. */
  scrollLater(element: PageElement, alignments: ScrollAlignments): void {
    this.#deferred = [...this.#deferred.slice(1 - MOST_DEFERRED_SCROLLS), [element, alignments]];
    this.#changes++;
  }
}

const byDocument = new WeakMap<PageRoot, DocumentLayout>();

export function showLayout(document: PageRoot, styles: DocumentStyles, host: ImageHost): DocumentLayout {
  const layout = new DocumentLayout(document, styles, host);
  byDocument.set(document, layout);
  return layout;
}

/** Undefined for a node whose document no window shows. */
export const layoutOf = (node: AnyNode): DocumentLayout | undefined => node.owner && byDocument.get(node.owner);
