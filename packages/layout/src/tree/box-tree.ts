// Keeps the boxes of one document in step with its nodes and styles. A box's children are made when they are first
// needed, and after that only what is stale is made again.
import type { ComputedStyle, StyleSource } from '@lp/web/css/style';
import { controlValue } from '@lp/web/read/controls';
import type { ChildNode, PageElement, PageRoot, Text } from '@lp/web/read/snapshot';
import { transformText } from '@lp/web/read/text';
import { childElements, firstChildNamed, flatChildren, flatParent, isElement, isHtml, isText } from '@lp/web/read/walk';
import { BLOCK, replaceInFlow } from '../modes/block.js';
import { REPLACED } from '../modes/replaced.js';
import { Box, type Child, type Lack, type Natural, TextBox } from './box.js';
import { Counters } from './counters.js';
import { GeneratedContent } from './generated.js';
import { BoxMaker, isBlank, levelOf } from './make.js';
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

/** It may no longer be in the tree. */
const lastBoxOf = (element: PageElement) => element.box as Box | undefined;

const sameNatural = (a: Natural | undefined, b: Natural | undefined): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b);

const isShown = ({ display }: ComputedStyle): boolean => display !== 'none' && display !== 'contents';

/** It stands in its parent's flow as a block, with no anonymous box around it. */
const isPlainBlock = (style: ComputedStyle): boolean =>
  isShown(style) && levelOf(style) === 'block' && !style.display.startsWith('table-');

/** It is out of flow, and its place owes nothing to where it would have been. */
function isPinned(style: ComputedStyle): boolean {
  const { top, right, bottom, left } = style;
  return (
    isShown(style) &&
    levelOf(style) === 'out-of-flow' &&
    (top !== 'auto' || bottom !== 'auto') &&
    (left !== 'auto' || right !== 'auto')
  );
}

function depthOf(box: Box): number {
  let depth = 0;
  for (let at = box.parent; at; at = at.parent) depth++;
  return depth;
}

export class BoxTree {
  /** The box of the viewport, which holds that of the root element. */
  viewport: Box | undefined;
  readonly marks: Marks;
  /** Set once some elements have been too deep to get boxes. */
  depthLack: Lack | undefined;
  /** The element whose `overflow` is the viewport's. */
  private overflowSource: PageElement | undefined;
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

  /** False for as long as no box has rested on anything that layout lacks. */
  get hasLacks(): boolean {
    return this.maker.hasLacks;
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
      this.attached(lastBoxOf(element)) ?? (this.buildAround(element) ? this.attached(lastBoxOf(element)) : undefined)
    );
  }

  textBoxOf(text: Text): TextBox | undefined {
    this.buildAround(text);
    return this.attached(text.box as TextBox | undefined);
  }

  /** Makes the children of each box around the node. Returns whether some had not been made. */
  private buildAround(node: ChildNode): boolean {
    const parent = node.parent === this.document ? undefined : flatParent(node);
    if (!parent) return false;
    const known = this.attached(lastBoxOf(parent));
    const didBuild = !known && this.buildAround(parent);
    return ((known ?? this.attached(lastBoxOf(parent)))?.build() ?? false) || didBuild;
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
    const earlier = level === Stale.All ? undefined : lastBoxOf(element);
    if (earlier?.parent && level === Stale.No) {
      into.push(earlier);
      return;
    }
    if (element.name === 'noscript') return;
    const style = this.host.styles.styleOf(element);
    if (style.display === 'none' || style.display === 'contents') element.box = undefined;
    if (style.display === 'contents') this.addContent(element, style, earlier ? Stale.All : level, into, siblings);
    else if (style.display !== 'none') into.push(this.boxFor(element, style, earlier?.parent && earlier, level));
  }

  private boxFor(element: PageElement, style: ComputedStyle, earlier: Box | undefined, level: Stale): Box {
    const natural = naturalSizeOf(element, style, this.host);
    const topLayer = element.live?.topLayer ? (this.document.state?.topLayer.indexOf(element) ?? 0) + 1 : 0;
    let box = earlier;
    if (!box || box.style !== style || box.topLayer !== topLayer || !sameNatural(box.natural, natural)) {
      box = this.maker.make(style, { element, natural, yieldsOverflow: element === this.overflowSource });
      box.topLayer = topLayer;
      element.box = box;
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
    if (depthOf(box) > MAX_DEPTH) {
      this.depthLack = { feature: `elements nested over ${MAX_DEPTH} deep`, affects: 'size' };
      this.maker.setLack(box, this.depthLack);
    } else this.maker.adopt(box, this.maker.wrapped(box, this.childrenFor(box, box.element as PageElement, Stale.All)));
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
   * Updates a long list of blocks or positioned boxes without going through it, so that a page which changes one and measures, over and
   * over, stays linear. False if the changes are not that simple, and nothing has been done.
   */
  private patchChildren(box: Box, element: PageElement): boolean {
    const { children: marked, appended: first } = this.marks.of(element) as Mark;
    const isLong = box.children.length >= MANY_CHILDREN && marked.length <= MANY_CHILDREN;
    if (box.mode !== BLOCK || !isLong || REARRANGING.has(element.name)) return false;
    const appended: ChildNode[] = [];
    for (let node: ChildNode | null | undefined = first; node; node = node.next) appended.push(node);
    if (!marked.every((child) => this.staysInPlace(child, box)) || !this.canAppend(box, element, appended))
      return false;

    box.forgetDescendants();
    for (const child of [...marked, ...appended.filter(isElement)]) {
      const before = marked.includes(child) ? lastBoxOf(child) : undefined;
      const made: Child[] = [];
      this.addElement(child, Stale.No, made, []);
      const after = made[0] as Box | undefined;
      if (!after || (after === before && !this.changed.has(after))) continue;
      if (before) before.parent = undefined;
      after.parent = box;
      if (after !== before) box.children[before ? box.children.indexOf(before) : box.children.length] = after;
      if (after.level === 'out-of-flow') continue;
      replaceInFlow(box, before, after);
      this.changed.add(box);
    }
    return true;
  }

  private staysInPlace(child: PageElement, parent: Box): boolean {
    const [before, style] = [lastBoxOf(child), this.host.styles.styleOf(child)];
    if (before?.parent !== parent || child.name === 'br') return false;
    return isPinned(style) ? before.level === 'out-of-flow' : isPlainBlock(style) && isPlainBlock(before.style);
  }

  private canAppend(box: Box, element: PageElement, nodes: ChildNode[]): boolean {
    if (nodes.length === 0) return true;
    const last = box.children.findLast((child) => !isBlank(child));
    if (!(last instanceof Box) || last.pseudo || element.shadow || element.name === 'slot') return false;
    const endsWithBlock = isPlainBlock(last.style) && last.element !== undefined && last.level === 'block';
    return nodes.every((node) => {
      if (!isElement(node))
        return !isText(node) || (endsWithBlock && !/\S/.test(node.data) && box.style.whiteSpaceCollapse === 'collapse');
      const style = this.host.styles.styleOf(node);
      return node.name !== 'br' && (isPinned(style) || (endsWithBlock && isPlainBlock(style)));
    });
  }

  private addContent(
    element: PageElement,
    style: ComputedStyle,
    stale: Stale,
    into: Child[],
    earlier: readonly Child[],
  ): void {
    const level = stale >= Stale.Subtree ? stale : Stale.No;
    const marker = this.generated.marker(element, style, earlier);
    if (marker) into.push(marker);
    const before = this.generated.pseudo(element, 'before', earlier);
    if (before) into.push(before);
    const summary = element.name === 'details' && isHtml(element) ? firstChildNamed(element, 'summary') : undefined;
    if (summary) this.addElement(summary, level, into, earlier);
    const content: Child[] = element.name === 'details' ? [] : into;
    for (const node of flatChildren(element)) {
      if (isText(node)) content.push(this.textFor(node, style, content[content.length - 1]));
      else if (isElement(node) && node !== summary) this.addElement(node, level, content, earlier);
    }
    if (content !== into) into.push(this.detailsContent(element, style, content));
    const after = this.generated.pseudo(element, 'after', earlier);
    if (after) into.push(after);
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
    let box = node.box as TextBox | undefined;
    if (box?.text !== text || box.style !== style) {
      box = new TextBox(node, text, style);
      node.box = box;
    }
    return box;
  }
}
