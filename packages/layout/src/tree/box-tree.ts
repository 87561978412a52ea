// Keeps the boxes of one document in step with its nodes and styles, redoing only what was invalidated.
import type { ComputedStyle, StyleSource } from '@lp/web/css/style';
import { controlValue } from '@lp/web/read/controls';
import type { AnyNode, PageElement, PageRoot, Text } from '@lp/web/read/snapshot';
import { transformText } from '@lp/web/read/text';
import {
  childElements,
  findElement,
  firstChildNamed,
  flatChildren,
  flatParent,
  isElement,
  isHtml,
  isShadowRoot,
  isText,
  parentElement,
  rootOf,
} from '@lp/web/read/walk';
import type { Mutation } from '@lp/web/tree/mutate';
import { REPLACED } from '../modes/replaced.js';
import { Box, type Child, type Natural, TextBox } from './box.js';
import { Counters } from './counters.js';
import { GeneratedContent } from './generated.js';
import { BoxMaker } from './make.js';
import { type ImageSize, isImage, naturalSizeOf } from './natural.js';

/** What has to be looked at again. Each takes in those before it. */
enum Stale {
  No,
  /** Something further down. */
  Below,
  /** The element, and the list of its children. */
  Itself,
  Subtree,
  /** Nothing below is to be kept. */
  All,
}

/** Chromium's parser nests no deeper. A script can, and layout then gives up before the stack runs out. */
const MAX_DEPTH = 400;

export interface TreeHost {
  readonly styles: StyleSource<PageElement>;
  imageSize(image: PageElement): ImageSize;
}

const sameNatural = (a: Natural | undefined, b: Natural | undefined): boolean =>
  JSON.stringify(a) === JSON.stringify(b);

const hasSlot = (node: AnyNode): boolean =>
  isElement(node) && (node.name === 'slot' || findElement(node, ({ name }) => name === 'slot') !== undefined);

/** The shadow host whose slots the mutation may have filled differently. */
function slottingHost(mutation: Mutation): PageElement | undefined {
  const { target } = mutation;
  if (mutation.type === 'attributes' && mutation.name === 'slot') return parentElement(target);
  if (mutation.type === 'childList' && isElement(target) && target.shadow) return target;
  const movesSlots =
    mutation.type === 'childList'
      ? undefined
      : mutation.type === 'attributes' && mutation.name === 'name' && hasSlot(target);
  const root = movesSlots === false ? undefined : rootOf(target);
  if (!root || !isShadowRoot(root)) return undefined;
  return mutation.type !== 'childList' || [...mutation.added, ...mutation.removed].some(hasSlot)
    ? root.host
    : undefined;
}

export class BoxTree {
  /** The box of the viewport, which holds that of the root element. */
  viewport: Box | undefined;
  /** The element whose `overflow` is the viewport's. */
  overflowSource: PageElement | undefined;
  private readonly boxes = new WeakMap<PageElement, Box>();
  private readonly texts = new WeakMap<Text, TextBox>();
  private stale = new WeakMap<AnyNode, Stale>();
  private isCurrent = false;
  private counters: Counters | undefined;
  private readonly maker: BoxMaker;
  private readonly generated: GeneratedContent;
  /** The boxes whose place or size in their parent may have changed in this update. */
  private readonly changed = new Set<Box>();
  private depth = 0;

  constructor(
    private readonly document: PageRoot,
    private readonly host: TreeHost,
  ) {
    this.maker = new BoxMaker(host.styles, document.mode);
    this.generated = new GeneratedContent(host.styles, this.maker, () => {
      this.counters ??= new Counters(this.rootElement as PageElement, host.styles);
      return this.counters;
    });
  }

  get rootElement(): PageElement | undefined {
    return childElements(this.document)[0];
  }

  get body(): PageElement | undefined {
    const root = this.rootElement;
    return root && firstChildNamed(root, 'body');
  }

  restyled(element: PageElement): void {
    this.mark(element, Stale.Itself);
  }

  mutated(mutation: Mutation): void {
    const { target } = mutation;
    const element = isElement(target) ? target : flatParent(target);
    if (mutation.type === 'childList') {
      if (target === this.document) this.isCurrent = false;
      for (const node of mutation.added) if (isElement(node)) this.stale.set(node, Stale.All);
    }
    if (!element || target === this.document) return;
    const host = slottingHost(mutation);
    if (host) this.mark(host, Stale.Subtree);
    this.mark(element, Stale.Itself);
  }

  private mark(element: PageElement, stale: Stale): void {
    let level = stale;
    for (let at: PageElement | undefined = element; at; at = flatParent(at)) {
      const before = this.stale.get(at) ?? Stale.No;
      if (level > before) this.stale.set(at, level);
      if (before !== Stale.No) return;
      if (at.parent === this.document) {
        this.isCurrent = false;
        return;
      }
      level = Stale.Below;
    }
  }

  /** Returns whether anything had been invalidated. */
  update(): boolean {
    if (this.isCurrent) return false;
    const root = this.rootElement;
    this.counters = undefined;
    this.depth = 0;
    this.changed.clear();
    if (root) this.updateRoot(root);
    else this.viewport = undefined;
    this.changed.clear();
    this.stale = new WeakMap();
    this.isCurrent = true;
    return true;
  }

  /** Undefined if the node is not rendered. */
  boxOf(element: PageElement): Box | undefined {
    return this.attached(this.boxes.get(element));
  }

  textBoxOf(text: Text): TextBox | undefined {
    return this.attached(this.texts.get(text));
  }

  private attached<Found extends Child>(child: Found | undefined): Found | undefined {
    let top: Child | undefined = child;
    while (top?.parent) top = top.parent;
    return top && top === this.viewport ? child : undefined;
  }

  private updateRoot(root: PageElement): void {
    const style = this.host.styles.styleOf(root);
    const source = style.overflowX === 'visible' && style.overflowY === 'visible' ? (this.body ?? root) : root;
    const level = source === this.overflowSource ? Stale.No : Stale.All;
    this.overflowSource = source;
    const children: Child[] = [];
    this.addElement(root, level, children, this.viewport?.children ?? []);
    const viewport = this.maker.make(this.host.styles.anonymousStyle(style, 'flow-root'));
    this.maker.adopt(viewport, children);
    viewport.scrolls = true;
    this.viewport = viewport;
  }

  private addElement(element: PageElement, inherited: Stale, into: Child[], siblings: readonly Child[]): void {
    const level = Math.max(inherited, this.stale.get(element) ?? Stale.No);
    const earlier = level === Stale.All ? undefined : this.boxes.get(element);
    if (earlier?.parent && level === Stale.No) {
      into.push(earlier);
      return;
    }
    if (element.name === 'noscript') return;
    const style = this.host.styles.styleOf(element);
    if (style.display === 'none' || style.display === 'contents') this.boxes.delete(element);
    if (style.display === 'contents') this.addContent(element, style, earlier ? Stale.All : level, into, siblings);
    else if (style.display !== 'none') into.push(this.boxFor(element, style, earlier?.parent && earlier, level));
  }

  private boxFor(element: PageElement, style: ComputedStyle, earlier: Box | undefined, stale: Stale): Box {
    const natural = naturalSizeOf(element, style, (image) => this.host.imageSize(image));
    const topLayer = (this.document.state?.topLayer.indexOf(element) ?? -1) + 1;
    let box = earlier;
    let level = stale;
    if (!box || box.style !== style || box.topLayer !== topLayer || !sameNatural(box.natural, natural)) {
      box = this.maker.make(style, { element, natural, yieldsOverflow: element === this.overflowSource });
      box.topLayer = topLayer;
      this.boxes.set(element, box);
      if (earlier?.style.display !== style.display) level = Stale.All;
    }
    if (box.mode === REPLACED) return box;
    if (this.depth >= MAX_DEPTH) box.lack = { feature: `elements nested over ${MAX_DEPTH} deep`, affects: 'size' };
    else {
      this.depth++;
      this.updateChildren(box, element, level);
      this.depth--;
    }
    // The spans of a cell are attributes, which leave no trace on its box.
    if (level >= Stale.Itself && style.display.startsWith('table-')) this.changed.add(box);
    return box;
  }

  private updateChildren(box: Box, element: PageElement, level: Stale): void {
    const found: Child[] = [];
    if (isImage(element)) found.push(...this.generated.brokenImage(element, box.style));
    else if (element.name === 'textarea') found.push(new TextBox(undefined, `${controlValue(element)}\n`, box.style));
    else this.addContent(element, box.style, level, found, box.children);

    const earlier = box.children;
    const isSame = found.length === earlier.length && found.every((child, at) => child === earlier[at]);
    if (
      isSame &&
      !found.some((child) => child instanceof Box && child.level !== 'out-of-flow' && this.changed.has(child))
    ) {
      box.forgetDescendants();
      return;
    }
    for (const child of earlier) if (child.parent === box) child.parent = undefined;
    this.maker.adopt(box, this.maker.wrapped(box, found));
    this.changed.add(box);
  }

  private addContent(
    element: PageElement,
    style: ComputedStyle,
    stale: Stale,
    into: Child[],
    earlier: readonly Child[],
  ): void {
    const level = stale >= Stale.Subtree ? stale : Stale.No;
    const add = (child: Child | undefined) => child && into.push(child);
    add(this.generated.marker(element, style, earlier));
    add(this.generated.pseudo(element, 'before', earlier));
    const summary = element.name === 'details' && isHtml(element) ? firstChildNamed(element, 'summary') : undefined;
    if (summary) this.addElement(summary, level, into, earlier);
    const content: Child[] = element.name === 'details' ? [] : into;
    for (const node of flatChildren(element)) {
      if (isText(node)) content.push(this.textFor(node, style, content.at(-1)));
      else if (isElement(node) && node !== summary) this.addElement(node, level, content, earlier);
    }
    if (content !== into) into.push(this.detailsContent(element, style, content));
    add(this.generated.pseudo(element, 'after', earlier));
  }

  /** What a closed `details` holds is laid out, and takes no room. */
  private detailsContent(details: PageElement, style: ComputedStyle, content: Child[]): Box {
    const box = this.maker.anonymous(style, 'block', content);
    if (details.attribs.open === undefined) box.skipsContent = box.independent = true;
    return box;
  }

  private textFor(node: Text, style: ComputedStyle, before: Child | undefined): TextBox {
    const { textTransform } = style;
    const inWord = textTransform === 'capitalize' && before instanceof TextBox && /\S$/.test(before.text);
    const text = transformText(node.data, textTransform, inWord);
    let box = this.texts.get(node);
    if (box?.text !== text || box.style !== style) {
      box = new TextBox(node, text, style);
      this.texts.set(node, box);
    }
    return box;
  }
}
