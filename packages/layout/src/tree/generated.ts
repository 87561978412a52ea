// Boxes with no element of their own: `::before`, `::after`, list markers, and what a broken image shows.
import type { ComputedStyle, StyleSource } from '@lp/web/css/style';
import type { PageElement } from '@lp/web/read/snapshot';
import { transformText } from '@lp/web/read/text';
import { snap } from '../modes/units.js';
import { type Box, type Child, TextBox } from './box.js';
import { type Counters, contentText, formatCounter } from './counters.js';
import type { BoxMaker } from './make.js';
import { fontOf } from './traits.js';

const BROKEN_IMAGE_ICON = 16;

/** The room that a bullet or a triangle takes inside its item. Undefined for a marker that is text. */
function symbolWidth(style: ComputedStyle, type: string): number | undefined {
  if (type.startsWith('disclosure-')) return snap(style.fontSize * 0.66) + snap(style.fontSize * 0.4);
  if (type !== 'disc' && type !== 'circle' && type !== 'square') return undefined;
  return Math.floor((Math.floor((fontOf(style).ascent * 2) / 3) + 1) / 2) + 1 + snap(style.fontSize);
}

export class GeneratedContent {
  constructor(
    private readonly styles: StyleSource<PageElement>,
    private readonly maker: BoxMaker,
    private readonly counters: () => Counters,
  ) {}

  /** `earlier` is kept if it would be made the same. */
  pseudo(element: PageElement, pseudo: 'before' | 'after', earlier: readonly Child[]): Child | undefined {
    const style = this.styles.pseudoStyleOf(element, pseudo);
    if (!style || style.display === 'none' || typeof style.content === 'string') return undefined;
    const text = this.textOf(element, pseudo, style);
    if (style.display === 'contents') return new TextBox(undefined, text, style);
    const box = this.boxOf(element, pseudo, style, text, earlier);
    const isSized = !box.isInline && style.width !== 'auto' && style.height !== 'auto';
    if (!isSized && style.content.items.some(({ type }) => type === 'image'))
      this.maker.setLack(box, { feature: 'content: url()', affects: 'size' });
    return box;
  }

  /** A marker outside its item takes no room, and has no box. */
  marker(element: PageElement, item: ComputedStyle, earlier: readonly Child[]): Box | undefined {
    if (item.display !== 'list-item' || item.listStylePosition !== 'inside') return undefined;
    const style = this.styles.anonymousStyle(this.styles.pseudoStyleOf(element, 'marker') ?? item, 'inline');
    const own = this.styles.pseudoStyleOf(element, 'marker');
    const type = item.listStyleType;
    if (own && typeof own.content !== 'string')
      return this.boxOf(element, 'marker', style, this.textOf(element, 'marker', own), earlier);
    if (type === 'none' || own?.content === 'none') return undefined;
    const width = symbolWidth(style, type);
    if (width !== undefined) {
      const { line, lineHeight } = fontOf(style);
      return this.maker.make(style, {
        element,
        pseudo: 'marker',
        natural: { width, height: lineHeight, baseline: line.ascent },
      });
    }
    const number = () => formatCounter(this.counters().valuesAt(element, 'marker', 'list-item').at(-1) ?? 0, type);
    return this.boxOf(element, 'marker', style, type.startsWith('"') ? type.slice(1, -1) : `${number()}. `, earlier);
  }

  brokenImage({ attribs }: PageElement, style: ComputedStyle): Child[] {
    const text = attribs.alt ?? attribs.title;
    if (text === '' || (text === undefined && !attribs.src)) return [];
    const side = BROKEN_IMAGE_ICON;
    const icon = this.maker.anonymous(style, 'block', [], { width: side, height: side });
    icon.level = 'float';
    return [icon, new TextBox(undefined, text ?? '', style)];
  }

  private textOf(element: PageElement, pseudo: 'before' | 'after' | 'marker', style: ComputedStyle): string {
    const items = typeof style.content === 'string' ? [] : style.content.items;
    const valuesOf = (name: string) => this.counters().valuesAt(element, pseudo, name);
    return transformText(
      items.map((item) => contentText(item, element, style, valuesOf)).join(''),
      style.textTransform,
    );
  }

  private boxOf(
    element: PageElement,
    pseudo: string,
    style: ComputedStyle,
    text: string,
    earlier: readonly Child[],
  ): Box {
    const last = pseudo === 'after' ? earlier.slice(-1) : earlier.slice(0, 2);
    for (const box of last) {
      if (box instanceof TextBox || box.pseudo !== pseudo || box.element !== element || box.style !== style) continue;
      const [content] = box.children;
      if (content instanceof TextBox ? content.text === text : !content && !text) return box;
    }
    const box = this.maker.make(style, { element, pseudo });
    this.maker.adopt(box, this.maker.wrapped(box, text ? [new TextBox(undefined, text, style)] : []));
    return box;
  }
}
