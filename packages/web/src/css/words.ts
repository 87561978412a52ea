// The tags, ids, classes and attribute names that selectors are indexed by.
import type { PageElement } from '../read/snapshot.js';
import { tokensOf } from '../read/walk.js';
import { hashOf } from './ancestor-filter.js';
import type { Entry, RuleSet } from './rule-set.js';

/** A page that makes up ids without end must not fill the memory. */
const MOST_WORDS = 50_000;

/** A word, with the selectors that it had in the rule sets where it was last looked up. */
export class Word {
  readonly hash: number;
  builtIn: Entry[] | undefined;
  authored: Entry[] | undefined;
  private readonly text: string;
  private builtInRules: RuleSet | undefined;
  private authoredRules: RuleSet | undefined;

  constructor(text: string) {
    this.text = text;
    this.hash = hashOf(text);
  }

  lookUp(builtInRules: RuleSet, authoredRules: RuleSet): void {
    if (builtInRules === this.builtInRules && authoredRules === this.authoredRules) return;
    this.builtInRules = builtInRules;
    this.authoredRules = authoredRules;
    this.builtIn = builtInRules.byKey.get(this.text);
    this.authored = authoredRules.byKey.get(this.text);
  }
}

/** The words of one document. */
export class Vocabulary {
  /** Every element has it. It is the key of the selectors that have none. */
  private readonly any = new Word('');
  private readonly words = new Map<string, Word>();
  private readonly classes = new Map<string, Word[]>();

  private word(text: string): Word {
    let word = this.words.get(text);
    if (!word) {
      if (this.words.size > MOST_WORDS) this.words.clear();
      word = new Word(text.toLowerCase());
      this.words.set(text, word);
    }
    return word;
  }

  private classesIn(attribute: string): Word[] {
    let classes = this.classes.get(attribute);
    if (!classes) {
      if (this.classes.size > MOST_WORDS) this.classes.clear();
      classes = tokensOf(attribute).map((name) => this.word(name));
      this.classes.set(attribute, classes);
    }
    return classes;
  }

  wordsOf({ name, attribs }: PageElement): Word[] {
    const words = [this.any, this.word(name)];
    for (const attribute in attribs) {
      words.push(this.word(attribute));
      if (attribute === 'id' && attribs.id) words.push(this.word(attribs.id));
      else if (attribute === 'class') for (const word of this.classesIn(attribs.class as string)) words.push(word);
    }
    return words;
  }
}
