// What the bindings ask about styles.
import { fontOf } from '@lp/layout/tree/traits';
import { cachedByText } from '@lp/web/css/bounded-cache';
import { applied, Cascade, ORIGINS } from '@lp/web/css/cascade';
import { Style } from '@lp/web/css/computed';
import { isSupported, matchesMedia } from '@lp/web/css/conditions';
import { declarationsIn } from '@lp/web/css/declaration-list';
import { Block } from '@lp/web/css/declarations';
import { joinShorthand } from '@lp/web/css/join-shorthand';
import type { LiveStyles } from '@lp/web/css/live-styles';
import { isShorthand, LONGHANDS, propertyNamed, propertyNames } from '@lp/web/css/properties';
import { sheetOwnersIn } from '@lp/web/css/sources';
import { fullSummaryOf } from '@lp/web/css/summary';
import { addTo } from '@lp/web/read/collections';
import { innerTextOf, textOf } from '@lp/web/read/text';
import { isRendered, isVisible } from '@lp/web/read/visibility';
import { flatChildren, isElement, rootOf } from '@lp/web/read/walk';
import type { PageElement, PageRoot } from '@lp/web/tree/nodes';
import type { SnapshotStyles } from '../protocol.js';
import { usedValueOf } from './geometry.js';
import { layoutOf } from './layout.js';
import { stylesOf } from './styles.js';
import type { World } from './world.js';

/** Brings in what styles take from layout: the size of a frame and of each query container. */
function settledStyles(element: PageElement): LiveStyles | undefined {
  const [owner, layout] = [stylesOf(element), layoutOf(element)];
  if (!owner?.has(element) || !layout) return undefined;
  const { styles } = owner;
  styles.resize(layout.viewport);
  styles.styleOf(element);
  if (styles.hasContainers) layout.layout.isRendered(element);
  return styles;
}

/** Undefined unless it is in a document that a window shows. */
function styleOf(element: PageElement, pseudo = ''): Style | undefined {
  const styles = settledStyles(element);
  return pseudo ? styles?.styleOfAnyPseudo(element, pseudo) : styles?.styleOf(element);
}

/** What the readers need of the styles of a page and its frames. The last snapshot has given each element its handle. */
export function snapshotStylesOf(top: PageRoot): SnapshotStyles {
  const handles = new Map<SnapshotStyles[number][0], number[]>();
  const documents = [top];
  for (const document of documents) {
    const pending = document.children.filter(isElement);
    const styles = pending[0] && settledStyles(pending[0]);
    for (let element = pending.pop(); element && styles; element = pending.pop()) {
      const summary = fullSummaryOf(styles.styledOf(element));
      addTo(handles, summary, element.handle);
      if (summary.display === 'none') continue;
      if (element.frame) documents.push(element.frame);
      else for (const child of flatChildren(element)) if (isElement(child)) pending.push(child);
    }
  }
  return [...handles];
}

/** What `getComputedStyle` gives for a longhand or a custom property. */
function resolvedValue(style: Style, longhand: string, pseudo: string): string {
  const value = style.text(longhand);
  if (longhand === 'content') return value === 'normal' && (pseudo === 'before' || pseudo === 'after') ? 'none' : value;
  const isItem = () => /flex|grid/.test(style.parent?.display ?? '');
  return /^min-(?:width|height)$/.test(longhand) && value === 'auto' && !isItem() ? '0px' : value;
}

const NO_DOCUMENT = {
  viewport: { width: 0, height: 0 },
  quirks: false,
  fontUnits: undefined,
  registrations: new Map(),
};
const styleWithFont = cachedByText(20_000, (font) => {
  const block = new Block(`font: 10px sans-serif; font: ${font}`);
  return new Style(new Cascade([applied(block, ORIGINS.attribute)]), undefined, NO_DOCUMENT);
});

const inlineDeclarations = (element: PageElement) =>
  declarationsIn(element.attribs.style ?? '', element.owner?.mode === 'quirks');

/** A declaration block is the number of the element whose `style` attribute it is, or else its text. */
const declarationsOf = (world: World, block: number | string) =>
  typeof block === 'number' ? inlineDeclarations(world.element(block)) : declarationsIn(block);

export const css = {
  propertyNamed: (_world: World, name: string) => propertyNamed(name),
  propertyNames: (_world: World) => propertyNames().join(' '),
  longhandNames: (_world: World) => [...LONGHANDS.keys()].sort().join(' '),
  supports: (_world: World, condition: string) => isSupported(condition),
  matchesMedia(world: World, document: number, queries: string): boolean {
    const layout = layoutOf(world.root(document));
    return layout !== undefined && matchesMedia(queries, { ...layout.pageViewport, ...layout.viewport });
  },

  declaredText: (world: World, block: number | string) => declarationsOf(world, block).text,
  declaredNames: (world: World, block: number | string) => JSON.stringify(declarationsOf(world, block).longhands),
  declaredValue: (world: World, block: number | string, name: string) => declarationsOf(world, block).value(name),
  isImportant: (world: World, block: number | string, name: string) => declarationsOf(world, block).isImportant(name),
  /** The block's text with one property set, or removed by an empty value. Undefined if that changes nothing. */
  declaredWith: (world: World, block: number | string, name: string, value: string, important: boolean) =>
    declarationsOf(world, block).textWith(name, value, important),

  computedValue(world: World, number: number, name: string, pseudo: string): string {
    const [style, property] = [styleOf(world.element(number), pseudo), propertyNamed(name)];
    if (!style || !property) return '';
    const resolved = (longhand: string) =>
      (pseudo ? undefined : usedValueOf(world.element(number), style, longhand)) ??
      resolvedValue(style, longhand, pseudo);
    return isShorthand(property) ? joinShorthand(property, resolved) : resolved(property);
  },
  isRendered: (world: World, element: number) =>
    !!styleOf(world.element(element)) && isRendered(world.element(element)),
  isVisible: (world: World, element: number) => !!styleOf(world.element(element)) && isVisible(world.element(element)),
  innerText(world: World, number: number): string {
    const element = world.element(number);
    return styleOf(element) ? innerTextOf(element) : textOf(element);
  },

  /** The width of a text in a font such as `bold 12px serif`, with that font's ascent and descent, as JSON. */
  measureText(_world: World, font: string, text: string): string {
    const measurer = fontOf(styleWithFont(font));
    return JSON.stringify([measurer.measure(text.replace(/[\t\n\f\r]/g, ' ')), measurer.ascent, measurer.descent]);
  },

  sheetOwners: (world: World, root: number) => world.list(sheetOwnersIn(world.root(root))),
  /** With no `sheet`, its rules are again those of its text or its address. */
  setSheetText(world: World, number: number, sheet: string | undefined): void {
    const element = world.element(number);
    element.live = { ...element.live, sheet: sheet === undefined ? undefined : `${sheet}` };
    stylesOf(element)?.sheetsChanged(rootOf(element));
  },
  setAdoptedSheets(world: World, number: number, texts: string): void {
    const [root, sheets] = [world.root(number), (JSON.parse(texts) as unknown[]).map(String)];
    root.sheets = sheets.length > 0 ? sheets : undefined;
    stylesOf(root)?.sheetsChanged(root);
  },

  watchMotion: (world: World, root: number) => stylesOf(world.node(root))?.motion.watch(world.parent(root)),
  /** Each `Movement` since the last call, as JSON, where an endless animation has `null` iterations. */
  takeMotion(world: World, document: number): string {
    const movements = stylesOf(world.root(document))?.motion.take() ?? [];
    return JSON.stringify(movements.map(([element, ...rest]) => [world.numberOf(element), ...rest]));
  },
  /** Sets the declarations that a script's animations hold on an element. */
  holdStyles: (world: World, element: number, declarations: string) =>
    stylesOf(world.element(element))?.styles.animate(world.element(element), `${declarations}`),
};
