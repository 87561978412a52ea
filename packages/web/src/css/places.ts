// Most selectors ask only about the names and attributes of an element and its ancestors. Elements that are alike in
// all of those that some selector names are in the same place, and those selectors are tested once for a place.

import { addTo } from '../read/collections.js';
import type { MatchContext } from '../read/selectors/context.js';
import type { PageElement } from '../read/snapshot.js';
import { detached } from '../read/text.js';
import { isHtml, tokensOf } from '../read/walk.js';
import { type Ancestor, hashOf } from './ancestor-filter.js';
import type { Plan } from './matching.js';
import { type RuleSelector, ruleSelectors } from './rule-selector.js';
import type { RuleSet } from './rule-set.js';
import { findOutside, unescapeCss } from './scan.js';
import { countShared } from './shared.js';

const MOST_KNOWN_CLASSES = 20_000;
const NAMED =
  /\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\[\s*(?:\*?\|)?((?:[\w-]|\\.)+)|([.#](?:[\w\u0080-\uffff-]|\\[\da-f]{1,6}\s?|\\.)+)/gi;

export class Place implements Ancestor {
  readonly parent: Place | undefined;
  readonly depth: number;
  /** The tag, id, classes and attribute names that selectors are indexed by. */
  readonly words: readonly string[];
  readonly hashes: readonly number[];
  plan: Plan | undefined;
  /** By tag, and then by what else the selectors can tell of an element. */
  children: Map<string, Map<string, Place>> | undefined;

  constructor(parent: Place | undefined, words: readonly string[]) {
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.words = words;
    this.hashes = words.map(hashOf);
    this.plan = undefined;
    this.children = undefined;
  }

  mayHave(hashes: readonly number[]): boolean {
    for (const hash of hashes) if (!this.hashes.includes(hash)) return false;
    return true;
  }
}

function wordsOf({ name, attribs }: PageElement): string[] {
  const words = ['', name, ...Object.keys(attribs), attribs.id ?? '', ...tokensOf(attribs.class)];
  return [...new Set(words.map((word) => word.toLowerCase()))];
}

/** The places under some rule sets. */
export class Places {
  readonly inDocument = new Place(undefined, []);
  readonly inShadowRoot = new Place(undefined, []);
  /** `.class` and `#id`, in lower case. */
  private readonly named = new Set<string>();
  /** By attribute name, each distinct test of it. */
  private readonly tests = new Map<string, RuleSelector[]>();
  private readonly classes = new Map<string, string>();

  constructor(ruleSets: RuleSet[]) {
    const known = new Set<string>();
    for (const { selectorTexts } of ruleSets)
      for (const text of selectorTexts)
        for (const { 1: attribute, 2: word, index } of text.matchAll(NAMED)) {
          if (word) this.named.add((word.includes('\\') ? unescapeCss(word) : word).toLowerCase());
          if (!attribute) continue;
          const name = unescapeCss(attribute).toLowerCase();
          const test = text.slice(index, findOutside(text, ']', index + 1) + 1);
          if (!known.has(test)) addTo(this.tests, name, ruleSelectors(test)[0] as RuleSelector);
          known.add(test);
        }
  }

  /** Which of the tests of an attribute the element passes. */
  private resultsOf(element: PageElement, attribute: string, context: MatchContext): string {
    const tests = this.tests.get(attribute) ?? (isHtml(element) ? undefined : this.tests.get(attribute.toLowerCase()));
    if (!tests) return '';
    let results = `[${attribute}`;
    for (let at = 0; at < tests.length; at++) if (tests[at]?.compiled()?.settled(element, context)) results += ` ${at}`;
    return results;
  }

  private classesOf(element: PageElement, value: string, context: MatchContext): string {
    let traits = this.classes.get(value);
    if (traits === undefined) {
      const named = tokensOf(value).filter((name) => this.named.has(`.${name.toLowerCase()}`));
      traits = [...named, this.resultsOf(element, 'class', context)].join(' ');
      if (this.classes.size > MOST_KNOWN_CLASSES) this.classes.clear();
      this.classes.set(detached(value), traits);
    }
    return traits;
  }

  placeOf(element: PageElement, parent: Place, context: MatchContext): Place {
    const { name, attribs } = element;
    let traits = isHtml(element) ? '' : `${element.namespace}\n`;
    for (const attribute in attribs) {
      const value = attribs[attribute] as string;
      if (attribute === 'id' && this.named.has(`#${value.toLowerCase()}`)) traits += `\n#${value}\n`;
      traits +=
        attribute === 'class' ? this.classesOf(element, value, context) : this.resultsOf(element, attribute, context);
    }
    const known = parent.children?.get(name)?.get(traits);
    if (known) return known;
    const place = new Place(parent, wordsOf(element).map(detached));
    parent.children ??= new Map();
    parent.children.set(detached(name), (parent.children.get(name) ?? new Map()).set(detached(traits), place));
    countShared();
    return place;
  }
}
