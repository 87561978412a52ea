import { addTo } from '../collections.js';
import { matchesMedia, type Viewport } from './conditions.js';
import type { Declaration } from './declarations.js';
import type { RuleSelector } from './rule-selector.js';
import type { Setting } from './sheet.js';
import type { Source } from './sources.js';

export interface Layer {
  inner: Map<string, Layer>;
  /** Higher wins, unless the declaration is important. */
  rank: number;
}

export interface Entry {
  selector: RuleSelector;
  declarations: Declaration[];
  layer: Layer;
  order: number;
  /** Counts the ancestors that have the word which the selector needs of one. */
  ancestors: Counter | undefined;
}

export interface Counter {
  count: number;
}

/** The rules of one document or shadow root that apply at this viewport, indexed for look-up. */
export class RuleSet {
  /** By the key of their selector. */
  readonly byKey = new Map<string, Entry[]>();
  /** Those that may style the host, a slotted child or a part. */
  readonly crossing: Entry[] = [];
  /** By the custom properties that they set. */
  readonly byVariable = new Map<string, Entry[]>();
  private readonly viewport: Viewport;
  private readonly counters: Map<string, Counter>;
  private readonly verdicts = new Map<string, boolean>();
  private order = 0;

  /** `counters` is shared by all the rule sets of a page, and gains the words that this one needs counted. */
  constructor(sources: Source[], viewport: Viewport, counters: Map<string, Counter>) {
    this.viewport = viewport;
    this.counters = counters;
    const unlayered: Layer = { inner: new Map(), rank: 0 };
    for (const source of sources) this.add(source, unlayered);
    let rank = 0;
    const number = (layer: Layer) => {
      layer.inner.forEach(number);
      layer.rank = rank++;
    };
    number(unlayered);
  }

  /** The layer that a setting names, which is made on first mention. Undefined where its media do not match. */
  private enter({ media, layer: path }: Setting, outer: Layer): Layer | undefined {
    for (const query of media) {
      if (!this.verdicts.has(query)) this.verdicts.set(query, matchesMedia(query, this.viewport));
      if (!this.verdicts.get(query)) return undefined;
    }
    let layer = outer;
    for (const name of path) {
      const inner = layer.inner.get(name) ?? { inner: new Map(), rank: 0 };
      layer.inner.set(name, inner);
      layer = inner;
    }
    return layer;
  }

  private add({ sheet, imported }: Source, outer: Layer): void {
    sheet.imports.forEach((rule, index) => {
      for (const earlier of sheet.layers.slice(0, rule.layersBefore)) this.enter(earlier, outer);
      const layer = this.enter(rule, outer);
      const source = imported[index];
      if (layer && source) this.add(source, layer);
    });
    for (const mention of sheet.layers) this.enter(mention, outer);
    for (const rule of sheet.rules) {
      const layer = this.enter(rule, outer);
      if (!layer) continue;
      const { declarations } = rule;
      const order = this.order++;
      for (const selector of rule.selectors) {
        const { ancestorKey } = selector;
        if (ancestorKey && !this.counters.has(ancestorKey)) this.counters.set(ancestorKey, { count: 0 });
        const entry = { selector, declarations, layer, order, ancestors: this.counters.get(ancestorKey) };
        let setsProperty = false;
        for (const { property } of declarations) {
          if (property.startsWith('--')) addTo(this.byVariable, property, entry);
          else setsProperty = true;
        }
        if (!setsProperty) continue;
        if (selector.crosses) this.crossing.push(entry);
        addTo(this.byKey, selector.key, entry);
      }
    }
  }
}
