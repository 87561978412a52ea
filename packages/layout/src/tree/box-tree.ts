// Keeps the boxes of one document in step with its nodes and styles. A box's children are made when they are first
// needed, and after that only what is stale is made again.
import type { ComputedStyle, StyleSource } from '@lp/web/css/style';
import { controlValue } from '@lp/web/read/controls';
import type { ChildNode, PageElement, PageRoot, Text } from '@lp/web/read/snapshot';
import { transformText } from '@lp/web/read/text';
import { childElements, firstChildNamed, flatChildren, flatParent, isElement, isHtml, isText } from '@lp/web/read/walk';
import { BLOCK, replaceInFlow } from '../modes/block.js';
import { REPLACED } from '../modes/replaced.js';
import { Box, type Child, type Natural, TextBox } from './box.js';
import { Counters } from './counters.js';
import { GeneratedContent } from './generated.js';
import { BoxMaker, isBlank } from './make.js';
import { type ImageSize, isImage, naturalSizeOf } from './natural.js';
import { type Mark, Marks, Stale } from './stale.js';

/** Layout gives up on deeper boxes, before the stack runs out. */
const MAX_DEPTH = 300;
/** With fewer children than this, or more that have changed, going through them all is as quick as patching. */
const MANY_CHILDREN = 8;
/** Their boxes are not those of their children, in order. */
const REARRANGING = new Set(['details', 'fieldset', 'select', 'textarea']);

export interface TreeHost {
  readonly styles: StyleSource<PageElement>;
  imageSize(image: PageElement): ImageSize;
}

const sameNatural = (a: Natural | undefined, b: Natural | undefined): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b);

const isPlainBlock = (child: Child | undefined): child is Box =>
  child instanceof Box && child.level === 'block' && !child.style.display.startsWith('table-');

function depthOf(box: Box): number {
  let depth = 0;
  for (let at = box.parent; at; at = at.parent) depth++;
  return depth;
}

export class BoxTree {
  /** The box of the viewport, which holds that of the root element. */
  viewport: Box | undefined;
  readonly marks: Marks;
  /** The element whose `overflow` is the viewport's. */
  private overflowSource: PageElement | undefined;
  private readonly boxes = new WeakMap<PageElement, Box>();
  private readonly texts = new WeakMap<Text, TextBox>();
  private counters: Counters | undefined;
  private readonly maker: BoxMaker;
  private readonly generated: GeneratedContent;
  /** The boxes whose place or size in their parent may have changed in this update. */
  private readonly changed = new Set<Box>();

  constructor(
    private readonly document: PageRoot,
    private readonly host: TreeHost,
  ) {
    this.marks = new Marks(document);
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

  /** Returns whether anything was stale. */
  update(): boolean {
    if (!this.marks.hasAny) return false;
    const root = this.rootElement;
    this.counters = undefined;
    if (root) this.updateRoot(root);
    else this.viewport = undefined;
    this.changed.clear();
    this.marks.clear();
    return true;
  }

  /** Undefined if the element is not rendered. */
  boxOf(element: PageElement): Box | undefined {
    return (
      this.attached(this.boxes.get(element)) ??
      (this.buildAround(element) ? this.attached(this.boxes.get(element)) : undefined)
    );
  }

  textBoxOf(text: Text): TextBox | undefined {
    this.buildAround(text);
    return this.attached(this.texts.get(text));
  }

  /** Makes the children of each box around the node. Returns whether some had not been made. */
  private buildAround(node: ChildNode): boolean {
    const parent = node.parent === this.document ? undefined : flatParent(node);
    if (!parent) return false;
    const known = this.attached(this.boxes.get(parent));
    const didBuild = !known && this.buildAround(parent);
    return ((known ?? this.attached(this.boxes.get(parent)))?.build() ?? false) || didBuild;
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
    const level = inherited === Stale.All ? inherited : Math.max(inherited, this.marks.of(element)?.level ?? Stale.No);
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

  private boxFor(element: PageElement, style: ComputedStyle, earlier: Box | undefined, level: Stale): Box {
    const natural = naturalSizeOf(element, style, this.host);
    const topLayer = (this.document.state?.topLayer.indexOf(element) ?? -1) + 1;
    let box = earlier;
    if (!box || box.style !== style || box.topLayer !== topLayer || !sameNatural(box.natural, natural)) {
      box = this.maker.make(style, { element, natural, yieldsOverflow: element === this.overflowSource });
      box.topLayer = topLayer;
      this.boxes.set(element, box);
    }
    if (box.mode === REPLACED) return box;
    if (!earlier?.isBuilt || earlier.style.display !== style.display) box.builder = this.buildChildren;
    else if (box !== earlier || level !== Stale.Below || !this.patchChildren(box, element))
      this.updateChildren(box, element, level);
    // The spans of a cell are attributes, which leave no trace on its box.
    if (earlier && level >= Stale.Itself && style.display.startsWith('table-')) this.changed.add(box);
    return box;
  }

  private readonly buildChildren = (box: Box): void => {
    if (depthOf(box) > MAX_DEPTH) box.lack = { feature: `elements nested over ${MAX_DEPTH} deep`, affects: 'size' };
    else this.maker.adopt(box, this.maker.wrapped(box, this.childrenFor(box, box.element as PageElement, Stale.All)));
    for (let outer = box.parent; outer?.doubts; outer = outer.parent) outer.doubts = undefined;
  };

  private childrenFor(box: Box, element: PageElement, level: Stale): Child[] {
    if (isImage(element)) return this.generated.brokenImage(element, box.style);
    if (element.name === 'textarea') return [new TextBox(undefined, `${controlValue(element)}\n`, box.style)];
    const found: Child[] = [];
    this.addContent(element, box.style, level, found, box.children);
    return found;
  }

  private movesSiblings(child: Child): boolean {
    return child instanceof Box && child.level !== 'out-of-flow' && this.changed.has(child);
  }

  private updateChildren(box: Box, element: PageElement, level: Stale): void {
    const [earlier, found] = [box.children, this.childrenFor(box, element, level)];
    const isSame = found.length === earlier.length && found.every((child, at) => child === earlier[at]);
    if (isSame && found.length > 0 && !found.some((child) => this.movesSiblings(child))) {
      box.forgetDescendants();
      return;
    }
    for (const child of earlier) if (child.parent === box) child.parent = undefined;
    this.maker.adopt(box, this.maker.wrapped(box, found));
    this.changed.add(box);
  }

  /**
   * Updates a long list of blocks without going through it, so that a page which changes one and measures, over and
   * over, stays linear. False if the changes are not that simple, and nothing has been done.
   */
  private patchChildren(box: Box, element: PageElement): boolean {
    const mark = this.marks.of(element) as Mark;
    if (box.mode !== BLOCK || box.children.length < MANY_CHILDREN || REARRANGING.has(element.name)) return false;
    if (mark.children.length > MANY_CHILDREN) return false;
    const appended: ChildNode[] = [];
    for (let node: ChildNode | null | undefined = mark.appended; node; node = node.next) appended.push(node);
    const isSimple = (child: PageElement) =>
      this.maker.isPlainBlock(this.host.styles.styleOf(child)) && child.name !== 'br';
    const isSimpleNode = (node: ChildNode) =>
      isElement(node)
        ? isSimple(node)
        : !isText(node) || (!/\S/.test(node.data) && box.style.whiteSpaceCollapse === 'collapse');
    const isInPlace = (child: PageElement) =>
      this.boxes.get(child)?.parent === box && isPlainBlock(this.boxes.get(child));
    const last = box.children.findLast((child) => !isBlank(child));
    if (appended.length > 0 && (!isPlainBlock(last) || last.pseudo || element.shadow || element.name === 'slot'))
      return false;
    if (!appended.every(isSimpleNode) || !mark.children.every((child) => isInPlace(child) && isSimple(child)))
      return false;

    box.forgetDescendants();
    for (const child of [...mark.children, ...appended.filter(isElement)]) {
      const before = mark.children.includes(child) ? this.boxes.get(child) : undefined;
      const made: Child[] = [];
      this.addElement(child, Stale.No, made, []);
      const after = made[0] as Box | undefined;
      if (!after || (after === before && !this.changed.has(after))) continue;
      if (before) before.parent = undefined;
      after.parent = box;
      if (after !== before) box.children[before ? box.children.indexOf(before) : box.children.length] = after;
      replaceInFlow(box, before, after);
      this.changed.add(box);
    }
    return true;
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
