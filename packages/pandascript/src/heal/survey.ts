import type { Secrets } from '@lp/core/base';
import { flatChildren, isElement, isText, isVisible, type PageElement, type PageRoot } from '@lp/core/readers';
import { ancestorsOf, isPresent, type Kind, kindOf, titleOf } from '../elements/names.js';
import { squash } from '../text.js';

const LONGEST_TEXT = 80;
/** How many texts or headings away from an element its surroundings end. It keeps the work in step with the page. */
const HORIZON = 30;
const UNREAD = new Set(['head', 'script', 'style', 'template', 'noscript', 'select', 'textarea', 'svg']);
const HEADING = /^(?:h[1-6]|legend|caption)$/;
const ITEM = /^(?:tr|li|article|row|listitem)$/;

/** Ages, prices and counts, which change by the hour and move from one row to another. */
const VOLATILE = /\bago\b|^\W*\d[\d.,:]*\W*(?:\p{L}+\W*){0,2}$|[$€£¥]\s?\d/u;

const isLasting = (text: string): boolean => /^#?\d{3,}$/.test(text) || (/\p{L}/u.test(text) && !VOLATILE.test(text));

interface Text {
  text: string;
  /** With its tag, so that a name in a row is not a repeat of that name in the page's header. */
  key: string;
  parent: PageElement;
  /** Not the label of a button, which says what can be done and not what to. */
  isProse: boolean;
}

/** Where an element lies among the page's elements and texts, both in reading order. */
interface Extent {
  first: number;
  last: number;
  textStart: number;
  textEnd: number;
  /** How many headings start before it. */
  headings: number;
}

/** One pass over a page, from which the surroundings of any element can be read cheaply. */
export class Survey {
  readonly root: PageRoot;
  readonly elements: PageElement[] = [];
  readonly #texts: Text[] = [];
  readonly #shown = new Set<string>();
  readonly #counts = new Map<string, number>();
  readonly #extents = new Map<PageElement, Extent>();
  readonly #titles = new Map<PageElement, string>();
  readonly #headings: PageElement[] = [];
  readonly #secrets: Secrets;

  constructor(root: PageRoot, secrets: Secrets) {
    this.root = root;
    this.#secrets = secrets;
    for (const child of flatChildren(root)) if (isElement(child)) this.#visit(child, true);
  }

  #visit(element: PageElement, inProse: boolean): void {
    const extent = {
      first: this.elements.length,
      last: 0,
      textStart: this.#texts.length,
      textEnd: 0,
      headings: this.#headings.length,
    };
    this.elements.push(element);
    this.#extents.set(element, extent);
    if (HEADING.test(element.name) || element.attribs.role === 'heading') this.#headings.push(element);
    const isProse = inProse && element.name !== 'button' && element.attribs.role !== 'button';
    for (const child of UNREAD.has(element.name) ? [] : flatChildren(element)) {
      if (isElement(child)) this.#visit(child, isProse);
      else if (isText(child) && child.data.trim() && isVisible(child)) {
        const text = this.tidy(child.data);
        const key = `${element.name} ${text}`;
        this.#texts.push({ text, key, parent: element, isProse });
        this.#shown.add(text);
        this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
      }
    }
    Object.assign(extent, { last: this.elements.length - 1, textEnd: this.#texts.length });
  }

  /** A text as fingerprints hold it: short, and masked first so that no cut secret is left. */
  tidy(text: string): string {
    return this.#secrets.mask(squash(text.slice(0, 2000))).slice(0, LONGEST_TEXT);
  }

  titleOf(element: PageElement): string {
    const title = this.#titles.get(element) ?? this.tidy(titleOf(element));
    this.#titles.set(element, title);
    return title;
  }

  positionOf(element: PageElement): number {
    return this.#extents.get(element)?.first ?? -1;
  }

  contains(outer: PageElement, inner: PageElement): boolean {
    const { first = 0, last = -1 } = this.#extents.get(outer) ?? {};
    return first <= this.positionOf(inner) && this.positionOf(inner) <= last;
  }

  /** The elements that could stand in for one of this kind. Of plain wrappers around one text, the innermost counts. */
  peers(kind: Kind, tag: string): PageElement[] {
    const peers = this.elements.filter(
      (each) => (kind !== 'other' || each.name === tag) && kindOf(each) === kind && isPresent(each),
    );
    if (kind !== 'other') return peers;
    return peers.filter((outer, index) => {
      const next = peers[index + 1];
      return !(next && this.contains(outer, next) && this.countTexts(outer) === this.countTexts(next));
    });
  }

  textsIn(element: PageElement, most = Number.POSITIVE_INFINITY): string[] {
    const { textStart = 0, textEnd = 0 } = this.#extents.get(element) ?? {};
    return this.#texts.slice(textStart, Math.min(textEnd, textStart + most)).map(({ text }) => text);
  }

  countTexts(element: PageElement): number {
    const { textStart = 0, textEnd = 0 } = this.#extents.get(element) ?? {};
    return textEnd - textStart;
  }

  shows(text: string): boolean {
    return this.#shown.has(text);
  }

  /** The lasting texts in `scope` that occur once on the page, other than the element's own. Those near it come first. */
  landmarks(scope: PageElement, element: PageElement): string[] {
    const own = this.titleOf(element);
    const [outer, inner] = [this.#extents.get(scope), this.#extents.get(element)];
    if (!outer || !inner) return [];
    const all = [
      ...this.#texts.slice(Math.max(outer.textStart, inner.textStart - HORIZON), inner.textStart),
      ...this.#texts.slice(inner.textEnd, Math.min(outer.textEnd, inner.textEnd + HORIZON)),
    ].filter(
      ({ text, key, isProse }) => isProse && this.#counts.get(key) === 1 && isLasting(text) && !own.includes(text),
    );
    // A row or a card is known by its first text. In a larger scope the nearest one says more.
    const distance = ({ parent }: Text) => Math.abs(this.positionOf(parent) - this.positionOf(element));
    return (all.length > 8 ? all.sort((a, b) => distance(a) - distance(b)) : all).map(({ text }) => text);
  }

  /** The smallest ancestor with a landmark, not counting `ignored` ones. */
  scopeOf(element: PageElement, ignored: readonly string[] = []): PageElement | undefined {
    return [...ancestorsOf(element)].find((scope) =>
      this.landmarks(scope, element).some((text) => !ignored.includes(text)),
    );
  }

  /** The smallest ancestor that shows `text`, if it holds not many more texts than `reach`. */
  scopeWith(element: PageElement, text: string, reach: number): PageElement | undefined {
    return [...ancestorsOf(element)].find(
      (scope) => this.countTexts(scope) <= reach * 1.5 + 3 && this.textsIn(scope).includes(text),
    );
  }

  /** The table row or list item around an element, unless it is so large that it only lays out the page. */
  rowOf(element: PageElement): PageElement | undefined {
    const row = [...ancestorsOf(element)].find(({ name, attribs }) => ITEM.test(attribs.role ?? name));
    return row && this.countTexts(row) <= 20 ? row : undefined;
  }

  /** What that row is about: its first landmark. */
  itemOf(element: PageElement): string | undefined {
    const row = this.rowOf(element);
    return row && this.landmarks(row, element)[0];
  }

  /** The heading that an element stands under. One inside an earlier section, among that one's controls, is not it. */
  headingOf(element: PageElement): string | undefined {
    const before = this.#extents.get(element)?.headings ?? 0;
    const heading = this.#headings.slice(Math.max(0, before - HORIZON), before).findLast((each) => {
      if (this.contains(each, element) || !isVisible(each)) return false;
      const block = [each, ...ancestorsOf(each)].findLast((at) => !this.contains(at, element)) ?? each;
      const { first = 0, last = 0 } = this.#extents.get(block) ?? {};
      return (
        block === each ||
        (last - first < 8 &&
          this.elements
            .slice(first, last + 1)
            .every((inner) => kindOf(inner) === 'other' || this.contains(each, inner)))
      );
    });
    return heading && this.textsIn(heading).join(' ').slice(0, LONGEST_TEXT);
  }
}
