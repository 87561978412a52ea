import { addTo } from '../read/collections.js';
import { ancestorWords } from './dependencies.js';
import type { RuleSelector } from './rule-selector.js';
import { splitOutside, stripComments } from './scan.js';
import { shared } from './shared.js';
import type { Definition, Rule, Setting } from './sheet.js';
import { applies, type Source } from './sources.js';
import type { Viewport } from './values/numbers.js';

interface Layer {
  inner: Map<string, Layer>;
  /** Higher wins, unless the declaration is important. */
  rank: number;
}

export interface Entry {
  selector: RuleSelector;
  rule: Rule;
  layer: Layer;
  order: number;
}

/** What a `@property` says. */
export interface Registration {
  inherits: boolean;
  initial: string | undefined;
}

const SHAPES_TEXT =
  /(?:^|[;\s])(?:display|visibility|white-space[\w-]*|text-(?:transform|wrap[\w-]*)|cursor|(?:-webkit-)?user-select|content(?:-visibility)?|float|position|container[\w-]*|all|--[^:;]*)\s*:/i;

/** Whether a block has a property that decides what text is shown. */
export const shapesText = (block: string): boolean => SHAPES_TEXT.test(block);

function registration(body: string): Registration {
  const descriptors = splitOutside(stripComments(body), ';').map((text) => splitOutside(text, ':'));
  const textOf = (wanted: string) => descriptors.find(([name]) => name === wanted)?.[1];
  return { inherits: textOf('inherits') === 'true', initial: textOf('initial-value') };
}

/** The rules of one document or shadow root that apply at this viewport, indexed for look-up. */
export class RuleSet {
  /** By the key of their selector. */
  readonly byKey = new Map<string, Entry[]>();
  /** Those that may style the host, a slotted child or a part. */
  readonly crossing: Entry[] = [];
  readonly registrations = new Map<string, Registration>();
  /** The bodies of `@keyframes`, by name. */
  readonly keyframes = new Map<string, string>();
  readonly selectorTexts: string[] = [];
  hasContainerQueries = false;
  private readonly viewport: Viewport;
  private readonly textOnly: boolean;
  private words: Set<string> | undefined;
  private order = 0;

  /** With `textOnly`, it leaves out the rules that have no bearing on what text is shown. */
  constructor(sources: Source[], viewport: Viewport, textOnly: boolean) {
    this.viewport = viewport;
    this.textOnly = textOnly;
    const unlayered: Layer = { inner: new Map(), rank: 0 };
    for (const source of sources) this.add(source, unlayered);
    let rank = 0;
    const number = (layer: Layer) => {
      layer.inner.forEach(number);
      layer.rank = rank++;
    };
    number(unlayered);
  }

  /** Whether `.class`, `#id` or `[attribute`, in lower case, can matter to another element than the one that has it. */
  reachesBeyond(word: string): boolean {
    this.words ??= new Set(this.selectorTexts.flatMap(ancestorWords));
    return this.words.has(word);
  }

  /** The layer that a setting names, which is made on first mention. Undefined where its conditions do not hold. */
  private enter(setting: Setting, outer: Layer): Layer | undefined {
    if (!applies(setting, this.viewport)) return undefined;
    let layer = outer;
    for (const name of setting.layer) {
      const inner = layer.inner.get(name) ?? { inner: new Map(), rank: 0 };
      layer.inner.set(name, inner);
      layer = inner;
    }
    return layer;
  }

  private define({ kind, name, body, setting }: Definition): void {
    if (!applies(setting, this.viewport)) return;
    if (kind === 'property') this.registrations.set(name, registration(body));
    else this.keyframes.set(name, body);
  }

  private add({ sheet, imported }: Source, outer: Layer): void {
    sheet.imports.forEach(({ setting, layersBefore }, index) => {
      for (const earlier of sheet.layers.slice(0, layersBefore)) this.enter(earlier, outer);
      const layer = this.enter(setting, outer);
      const source = imported[index];
      if (layer && source) this.add(source, layer);
    });
    for (const mention of sheet.layers) this.enter(mention, outer);
    for (const definition of sheet.definitions) this.define(definition);
    const layers = new Map<Setting, Layer | undefined>();
    for (const rule of sheet.rules) {
      if (this.textOnly && !shapesText(rule.block.text)) continue;
      if (!layers.has(rule.setting)) layers.set(rule.setting, this.enter(rule.setting, outer));
      const layer = layers.get(rule.setting);
      if (!layer) continue;
      this.hasContainerQueries ||= rule.setting.containers.length > 0;
      const order = this.order++;
      for (const selector of rule.selectors) {
        this.selectorTexts.push(selector.text);
        const entry = { selector, rule, layer, order };
        if (selector.crosses) this.crossing.push(entry);
        for (const key of selector.keys) addTo(this.byKey, key, entry);
      }
    }
  }
}

const MOST_RULE_SETS = 200;
const MOST_CACHED_RULES = 100_000;

const newCache = () => ({ sets: new Map<string, { rules: RuleSet; size: number }>(), rules: 0 });

const nameOf = (source: Source | undefined): string =>
  source ? `${source.sheet.id}(${source.imported.map(nameOf)})` : '';
const sizeOf = (sources: (Source | undefined)[]): number =>
  sources.reduce((sum, source) => sum + (source ? source.sheet.rules.length + sizeOf(source.imported) : 0), 0);

/** The pages of a site, and the instances of a component, have the same sheets and so share one rule set. */
export function ruleSetOf(sources: Source[], viewport: Viewport, textOnly: boolean): RuleSet {
  const name = `${textOnly} ${JSON.stringify(viewport)} ${sources.map(nameOf)}`;
  const cache = shared(newCache, newCache);
  const known = cache.sets.get(name);
  if (known) return known.rules;
  const made = { rules: new RuleSet(sources, viewport, textOnly), size: sizeOf(sources) };
  for (const [oldest, { size }] of cache.sets) {
    if (cache.sets.size < MOST_RULE_SETS && cache.rules + made.size <= MOST_CACHED_RULES) break;
    cache.sets.delete(oldest);
    cache.rules -= size;
  }
  cache.sets.set(name, made);
  cache.rules += made.size;
  return made.rules;
}
