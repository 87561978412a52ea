// Makes one box from its style, and wraps children in the anonymous boxes that CSS asks for.
import type { ComputedStyle, StyleSource } from '@lp/web/css/style';
import type { PageElement } from '@lp/web/read/snapshot';
import { BLOCK, INLINE } from '../modes/block.js';
import { COLUMNS } from '../modes/columns.js';
import { FLEX } from '../modes/flex.js';
import { GRID } from '../modes/grid.js';
import { REPLACED, SCROLLING_CONTROL, withLegend } from '../modes/replaced.js';
import { hasScrollingOverflow } from '../modes/sizing.js';
import { TABLE, TABLE_PART } from '../modes/table.js';
import { collapseBorders } from '../modes/table-grid.js';
import { Box, type Child, type DocumentMode, type Lack, type Mode, type Natural, TextBox } from './box.js';
import { lackInElement, lackInFirstLine, RIGHT_TO_LEFT_TEXT } from './support.js';
import { hasLayoutContainment, isTransformed, traitsOf } from './traits.js';

const isRowGroup = (display: string): boolean => /^table-(?:row|header|footer)-group$/.test(display);

function modeOf(style: ComputedStyle, isAtomic: boolean): Mode {
  const { display } = style;
  const hasColumns =
    !isAtomic &&
    (display === 'block' ||
      display === 'inline-block' ||
      display === 'flow-root' ||
      display === 'list-item' ||
      display === 'table-cell') &&
    (style.columnCount !== 'auto' || style.columnWidth !== 'auto');
  if (display === 'block' || hasColumns) return hasColumns ? COLUMNS : BLOCK;
  if (display === 'inline' || display.startsWith('ruby')) return isAtomic ? BLOCK : INLINE;
  if (display.endsWith('flex')) return FLEX;
  if (display.endsWith('grid')) return GRID;
  if (isAtomic) return BLOCK;
  if (display.endsWith('table')) return TABLE;
  return display === 'table-row' || display.startsWith('table-column') || isRowGroup(display) ? TABLE_PART : BLOCK;
}

export function levelOf({ position, float, display }: ComputedStyle): Box['level'] {
  if (position === 'absolute' || position === 'fixed') return 'out-of-flow';
  if (float !== 'none') return 'float';
  if (display === 'block' || display === 'inline') return display;
  return display.includes('inline') || display.startsWith('ruby') || display === 'math' ? 'inline' : 'block';
}

const startsFormattingContext = (style: ComputedStyle): boolean =>
  (style.display !== 'block' && style.display !== 'list-item') ||
  style.containerType !== 'normal' ||
  style.alignContent !== 'normal' ||
  hasLayoutContainment(style);

const UNSIZED: Partial<ComputedStyle> = { width: 'auto', height: 'auto', aspectRatio: { auto: true } };

const withoutSize = (style: ComputedStyle): ComputedStyle =>
  Object.create(style, Object.getOwnPropertyDescriptors(UNSIZED));

export interface Origin {
  readonly element?: PageElement;
  readonly pseudo?: string;
  readonly natural?: Natural;
  /** The viewport scrolls in its place. */
  readonly yieldsOverflow?: boolean;
}

const displayOf = (child: Child): string =>
  child instanceof Box && child.level === 'block' && child.mode.name !== 'replaced' ? child.style.display : '';
const isCell = (child: Child): boolean => displayOf(child) === 'table-cell';
const isRow = (child: Child): boolean => displayOf(child) === 'table-row';
const isInTable = (child: Child): boolean => displayOf(child).startsWith('table-');
const isSection = (child: Child): boolean => isInTable(child) && !isCell(child) && !isRow(child);
const isOutOfFlow = (child: Child): boolean => child instanceof Box && child.level === 'out-of-flow';
export const isBlank = (child: Child): boolean => child instanceof TextBox && !/[^ \t\n\r\f]/.test(child.text);
const isLoose = (child: Child): boolean => child instanceof TextBox || child.is('br') || child.level === 'inline';

export class BoxMaker {
  hasLacks = false;

  constructor(
    private readonly styles: StyleSource<PageElement>,
    private readonly documentMode: DocumentMode,
  ) {}

  make(style: ComputedStyle, { element, pseudo, natural, yieldsOverflow }: Origin = {}): Box {
    const name = pseudo ? undefined : element?.name;
    const isAtomic = name === 'button' || name === 'fieldset' || name === 'img' || name === 'input';
    let mode = name === 'br' ? INLINE : modeOf(style, isAtomic);
    if (natural)
      mode = name === 'textarea' || (name === 'select' && natural.width === undefined) ? SCROLLING_CONTROL : REPLACED;
    const used =
      name === 'img' && !natural && this.isSizedByText(element as PageElement, style) ? withoutSize(style) : style;
    const box = new Box(element, used, name === 'fieldset' ? withLegend(mode) : mode, this.documentMode);
    box.pseudo = pseudo;
    box.natural = natural;
    box.level = name === 'br' ? 'inline' : levelOf(style);
    const canScroll = mode !== INLINE && mode !== TABLE && mode !== TABLE_PART && !box.isReplaced && !yieldsOverflow;
    box.scrolls = canScroll && hasScrollingOverflow(style);
    box.shrinks = natural !== undefined || mode === TABLE || (isAtomic && name !== 'fieldset');
    box.independent =
      mode !== BLOCK ||
      box.level !== 'block' ||
      box.scrolls ||
      isAtomic ||
      name === 'html' ||
      startsFormattingContext(style);
    box.skipsContent = mode !== INLINE && style.contentVisibility === 'hidden';
    box.isMoved = style.position !== 'static' || (mode !== INLINE && isTransformed(style));
    const ofFirstLine = mode === BLOCK && element && name ? lackInFirstLine(element, style, this.styles) : undefined;
    this.setLack(box, lackInElement(box) ?? traitsOf(style).lack ?? ofFirstLine);
    // Columns find out what they lack as they are laid out.
    this.hasLacks ||= mode === COLUMNS;
    return box;
  }

  /** Whether a broken image takes the size of its `alt` text, whatever size it is given. */
  private isSizedByText({ attribs }: PageElement, { display, width, height }: ComputedStyle): boolean {
    const keepsSize = width !== 'auto' && height !== 'auto' && (this.documentMode === 'quirks' || !attribs.alt);
    return display === 'inline' && !keepsSize;
  }

  setLack(box: Box, lack: Lack | undefined): void {
    box.lack = lack;
    this.hasLacks ||= lack !== undefined;
  }

  anonymous(parent: ComputedStyle, display: string, children: Child[], natural?: Natural): Box {
    const box = this.make(this.styles.anonymousStyle(parent, display), { natural });
    this.adopt(box, this.wrapped(box, children));
    return box;
  }

  /** Makes these the children of the box, whose layout is then to be done anew. */
  adopt(box: Box, children: Child[]): void {
    box.children = children;
    box.forget();
    const hasItems = box.mode.name === 'flex' || box.mode.name === 'grid';
    for (const child of children) {
      child.parent = box;
      if (!hasItems || !(child instanceof Box)) continue;
      child.independent = true;
      if (child.level === 'float') child.level = 'block';
    }
    const hasLines = () =>
      children.some((child) => !isBlank(child) && (child instanceof TextBox || child.level === 'inline'));
    if (box.style.direction === 'rtl' && !box.lack && hasLines()) this.setLack(box, RIGHT_TO_LEFT_TEXT);
    if (box.is('fieldset')) markLegend(children);
    if (box.mode === TABLE) collapseBorders(box);
  }

  /** The children as the box's mode needs them. */
  wrapped(box: Box, children: Child[]): Child[] {
    const { display } = box.style;
    if (box.mode.name === 'flex' || box.mode.name === 'grid') return this.wrapRuns(box, children, 'block', isLoose);
    const unless = (fits: (child: Child) => boolean) => (child: Child) => !fits(child) && !isOutOfFlow(child);
    if (box.mode === TABLE) return this.wrapRuns(box, children, 'table-row-group', unless(isSection));
    if (box.mode === TABLE_PART) {
      if (display === 'table-row') return this.wrapRuns(box, children, 'table-cell', unless(isCell));
      if (isRowGroup(display)) return this.wrapRuns(box, children, 'table-row', unless(isRow));
      return children.filter((child) => display === 'table-column-group' && displayOf(child) === 'table-column');
    }
    if (!children.some(isInTable)) return children;
    const between = (at: number) => [children[at - 1], children[at + 1]].every((other) => other && isInTable(other));
    const kept = children.filter((child, at) => !(isBlank(child) && between(at)));
    return this.wrapRuns(box, kept, box.isInline ? 'inline-table' : 'table', isInTable);
  }

  /** Puts each run of the chosen children into an anonymous box. A run of white space is dropped. */
  private wrapRuns(box: Box, children: Child[], display: string, chosen: (child: Child) => boolean): Child[] {
    const result: Child[] = [];
    let run: Child[] = [];
    const endRun = () => {
      if (!run.every(isBlank)) result.push(this.anonymous(box.style, display, run));
      if (run.length > 0) run = [];
    };
    for (const child of children) {
      if (chosen(child)) run.push(child);
      else {
        endRun();
        result.push(child);
      }
    }
    endRun();
    return result;
  }
}

function markLegend(children: Child[]): void {
  const legends = children.filter(
    (child): child is Box =>
      child instanceof Box && child.is('legend') && child.level !== 'float' && !isOutOfFlow(child),
  );
  for (const [at, legend] of legends.entries()) {
    legend.level = at === 0 ? 'legend' : 'block';
    legend.independent = true;
  }
}
