// The text of generated content: strings, attributes, quotes and counters.
import type { ComputedStyle, ContentItem, StyleSource } from '@lp/web/css/style';
import type { PageElement } from '@lp/web/read/snapshot';
import { flatChildren, isElement } from '@lp/web/read/walk';

const LIST_ITEM = 'list-item';
const LISTS = new Set(['ol', 'ul', 'menu']);
const DEFAULT_QUOTES = ['“', '”', '‘', '’'];
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const MAX_ROMAN = 3999;

function roman(value: number): string {
  const [letters, amount] = ROMAN.find(([, each]) => each <= value) ?? [];
  return letters && amount ? letters + roman(value - amount) : '';
}

const alphabetic = (value: number): string =>
  value > 0 ? alphabetic(Math.floor((value - 1) / 26)) + String.fromCharCode(97 + ((value - 1) % 26)) : '';

export function formatCounter(value: number, style: string): string {
  if (style === 'none') return '';
  let text = String(value).padStart(style === 'decimal-leading-zero' ? 2 : 1, '0');
  if (value > 0 && /-(alpha|latin)$/.test(style)) text = alphabetic(value);
  if (value > 0 && value <= MAX_ROMAN && style.endsWith('-roman')) text = roman(value);
  return style.startsWith('upper-') ? text.toUpperCase() : text;
}

interface Counter {
  readonly name: string;
  readonly value: number;
  /** That of the box which made it. It lasts until the parent of that box ends. */
  readonly depth: number;
  readonly outer: Counter | undefined;
}

type Pseudo = 'marker' | 'before' | 'after';

/** The counters at each generated box of a document, from one walk through it. */
export class Counters {
  private readonly seen = new Map<PageElement, Partial<Record<Pseudo, ReadonlyMap<string, Counter>>>>();
  private readonly current = new Map<string, Counter>();

  constructor(
    root: PageElement,
    private readonly styles: StyleSource<PageElement>,
  ) {
    this.visit(root, 0);
  }

  /** The values of the nested counters of this name, outermost first. */
  valuesAt(element: PageElement, pseudo: Pseudo, name: string): number[] {
    const values: number[] = [];
    for (let counter = this.seen.get(element)?.[pseudo]?.get(name); counter; counter = counter.outer)
      values.unshift(counter.value);
    return values.length > 0 ? values : [0];
  }

  private visit(element: PageElement, depth: number): void {
    const style = this.styles.styleOf(element);
    if (style.display === 'none') return;
    const given = Number.parseInt(element.attribs[element.name === 'ol' ? 'start' : 'value'] ?? '', 10);
    if (LISTS.has(element.name)) this.reset(LIST_ITEM, Number.isNaN(given) ? 0 : given - 1, depth);
    this.apply(style, depth);
    if (style.display === LIST_ITEM) {
      this.change(LIST_ITEM, depth, (value) => (Number.isNaN(given) ? value + 1 : given));
      this.note(element, 'marker');
    }
    this.visitPseudo(element, 'before', depth + 1);
    for (const child of flatChildren(element)) if (isElement(child)) this.visit(child, depth + 1);
    this.visitPseudo(element, 'after', depth + 1);
    for (const [name, counter] of this.current) {
      if (counter.depth <= depth) continue;
      if (counter.outer) this.current.set(name, counter.outer);
      else this.current.delete(name);
    }
  }

  private visitPseudo(element: PageElement, pseudo: Pseudo, depth: number): void {
    const style = this.styles.pseudoStyleOf(element, pseudo);
    if (!style || style.display === 'none') return;
    this.apply(style, depth);
    this.note(element, pseudo);
  }

  private note(element: PageElement, pseudo: Pseudo): void {
    this.seen.set(element, { ...this.seen.get(element), [pseudo]: new Map(this.current) });
  }

  private apply(style: ComputedStyle, depth: number): void {
    for (const [name, value] of style.counterReset) this.reset(name, value, depth);
    for (const [name, step] of style.counterIncrement) this.change(name, depth, (value) => value + step);
    for (const [name, value] of style.counterSet) this.change(name, depth, () => value);
  }

  private reset(name: string, value: number, depth: number): void {
    const last = this.current.get(name);
    this.current.set(name, { name, value, depth, outer: last?.depth === depth ? last.outer : last });
  }

  private change(name: string, depth: number, next: (value: number) => number): void {
    const counter = this.current.get(name) ?? { name, value: 0, depth, outer: undefined };
    this.current.set(name, { ...counter, value: next(counter.value) });
  }
}

export function contentText(
  item: ContentItem,
  element: PageElement,
  style: ComputedStyle,
  valuesOf: (name: string) => number[],
): string {
  switch (item.type) {
    case 'text':
      return item.text;
    case 'attr':
      return element.attribs[item.name] ?? '';
    case 'quote':
      if (item.keyword.startsWith('no-')) return '';
      return (style.quotes === 'auto' ? DEFAULT_QUOTES : style.quotes)[item.keyword === 'open-quote' ? 0 : 1] ?? '';
    case 'counter': {
      const values = valuesOf(item.name).slice(item.separator === undefined ? -1 : 0);
      return values.map((value) => formatCounter(value, item.style)).join(item.separator);
    }
    default:
      return '';
  }
}
