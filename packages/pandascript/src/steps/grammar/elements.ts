// Phrases that name an element.
import { CONTAINERS, type ElementKind, type ElementRef } from '../clause.js';
import { type Grammar, grammar, oneOf, type Parser } from './match.js';
import { hasQuotation } from './quotes.js';
import { ordinal, owner, subject } from './values.js';
import { LANDMARKS, NOUNS, ORDINALS } from './words.js';

/** Lower-case words that make a phrase describe an element, not name it. */
const DESCRIBES = new RegExp(
  `^(?:a|an|the|my|your|its|their|to|in|on|no|all|there)\\b|\\b(?:${ORDINALS.join('|')}|last)\\b(?! name)|\\b(?:and|or) [a-z]|[,;()]|^\\$[.[]|` +
    '\\b(?:it|them|this|that|these|those|which|whose|whatever|whichever|where|each|every|any|some|another|other|' +
    'same|random|something|anything|everything|if|unless|until|when|while|then|twice|times|again|next to|near|beside|' +
    'under|above|below|top|bottom|left|right|best|most|least|correct|appropriate|relevant|matching|is|are|was|has|not|should|' +
    'red|green|blue|orange|yellow|grey|gray|big|small|(?:cheap|new|lat|old|high|low|bigg|larg|small|earli)est)\\b|(?<!^\\p{Lu}\\p{Ll}*) one\\b|^one\\b',
  'u',
);
const BARE_SELECTOR = /^(?:[#.][A-Za-z_][\w-]*|h[1-6])$/;
const MOST_WORDS = 5;
/** A label that reads as a sentence, such as "I agree to the Terms and Conditions", may be longer. */
const MOST_WORDS_OF_A_SENTENCE = 9;

function bareName(phrase: string): ElementRef | undefined {
  const most = /^I /.test(phrase) ? MOST_WORDS_OF_A_SENTENCE : MOST_WORDS;
  if (hasQuotation(phrase) || DESCRIBES.test(phrase) || phrase.split(' ').length > most) return undefined;
  return / (?:in|on|of|for|from|with|at|inside) (?:the|a|an) /.test(phrase) ? undefined : { name: phrase, loose: true };
}

/** A selector, a quotation, or a few words that describe nothing. */
export const name: Parser<ElementRef> = (phrase, skeleton) => {
  const css = skeleton.code(phrase) ?? (BARE_SELECTOR.test(phrase) ? phrase : undefined);
  if (css) return { css };
  const text = skeleton.quoted(phrase);
  if (text === undefined) return bareName(phrase);
  return text.trim() ? { name: text } : undefined;
};

export const noun = oneOf(NOUNS);

const ofKind = (element: ElementRef, kind: ElementKind | 'any'): ElementRef =>
  kind === 'any' || element.css ? element : { ...element, kind };

/** lp knows these by the usual class names alone, and so may miss one that a model would see. */
const UNMARKED: readonly ElementKind[] = ['error', 'notice', 'item', 'menu', 'section'];

/** "Apply for Credit" may be one name, so that is looked for first. */
function unlessOneName(phrase: string, parted: ElementRef): ElementRef {
  const whole = /^\p{Lu}/u.test(phrase) ? bareName(phrase) : undefined;
  return whole ? { ...whole, or: parted } : parted;
}

/** Adds to each reading of an element. */
const narrowed = (element: ElementRef, more: ElementRef): ElementRef => ({
  ...element,
  ...more,
  ...(element.or && { or: narrowed(element.or, more) }),
});

const isPlaced = (element: ElementRef): boolean => Boolean(element.within ?? element.or?.within);

const landmark = oneOf(LANDMARKS);

/** An element that others are in. */
export const scope: Parser<ElementRef> = (phrase, skeleton) => {
  const css = landmark(phrase.replace(/^the /i, ''), skeleton);
  const found = css ? { css } : element(phrase, skeleton);
  return found?.css || (found?.kind && CONTAINERS.includes(found.kind)) ? found : undefined;
};

export const element: Grammar<ElementRef> = grammar<ElementRef>()(
  {
    element: (phrase, skeleton): ElementRef | undefined => element(phrase, skeleton),
    scope,
    name,
    noun,
    ordinal,
    owner,
    subject,
  },
  [
    {
      pattern: '<element> (in|inside|within|on|of|from|under) <scope>',
      means: ({ element, scope }, { phrase }) =>
        isPlaced(element) ? undefined : unlessOneName(phrase, narrowed(element, { within: scope })),
    },
    {
      pattern: '[{the}] <noun> (for|of|with|containing|that contains) <subject>',
      means: ({ noun, subject }) =>
        noun !== 'any' && CONTAINERS.includes(noun) ? { kind: noun, name: subject } : undefined,
    },
    {
      pattern: '<element> (next to|beside|near|for|of|on) <subject>',
      means({ element, subject }, { phrase }) {
        if (isPlaced(element)) return undefined;
        const beside = narrowed(element, { within: { kind: 'item', name: subject } });
        // "The checkbox for Ann" may have Ann as its label.
        return element.name || element.css ? unlessOneName(phrase, beside) : { ...element, name: subject, or: beside };
      },
    },
    {
      pattern: '[the] <ordinal> <element>',
      means({ ordinal, element }, { phrase }) {
        // "The first product link" is a description, and "the first name field" a name.
        const isDescribed = element.loose && /^\p{Ll}/u.test(element.name ?? '');
        return isDescribed || / name\b/.test(phrase) ? undefined : narrowed(element, { nth: ordinal });
      },
    },
    { pattern: '[the] (main|page|h1) (heading|headline)', means: () => ({ css: 'h1' }) },
    { pattern: '[{the}] <noun> <name>', means: ({ noun, name }) => (name.loose ? undefined : ofKind(name, noun)) },
    { pattern: '[{the}] <noun> {named} <name>', means: ({ noun, name }) => ofKind(name, noun) },
    {
      pattern: '<owner> <element>',
      means({ owner, element }) {
        if (!element.kind) return undefined;
        const isContainer = CONTAINERS.includes(element.kind) && !element.name;
        return isContainer
          ? { kind: element.kind, name: owner }
          : { ...element, within: { kind: 'item', name: owner } };
      },
    },
    {
      pattern: '[{the}] <noun>',
      means({ noun }, { phrase }) {
        // With a capital, as in "click Select", the word is a name.
        if (noun === 'any' || /\p{Lu}/u.test(phrase.replace(/^(?:The|An?) /, ''))) return undefined;
        return UNMARKED.includes(noun) ? { kind: noun, loose: true } : { kind: noun };
      },
    },
    {
      pattern: '[{the}] <name> <noun>',
      means({ name, noun }, { phrase }) {
        if (/^an? \p{Ll}/iu.test(phrase) && /^\p{Ll}/u.test(name.name ?? '') && name.loose) return undefined;
        // "Add item" and "New tab" are names too.
        const endsInName = name.loose && !/^(?:the|an?) /i.test(phrase) && noun !== 'any';
        return endsInName ? unlessOneName(phrase, ofKind(name, noun)) : ofKind(name, noun);
      },
    },
    {
      pattern: '[the] [text] <name>',
      means({ name }, { phrase }) {
        // "The results" describes, where "the Results" and "log in" name.
        const needsCapital = /^the /i.test(phrase) || phrase.split(' ').length > 3;
        const isDescribed =
          name.loose && ((needsCapital && /^\p{Ll}/u.test(name.name ?? '')) || /^(?:the )?text /.test(phrase));
        return isDescribed ? undefined : name;
      },
    },
  ],
);

/** The same where only a field or a value can be meant, so that "the email" needs no noun. */
export const labelled: Parser<ElementRef> = (phrase, skeleton) => {
  const label = phrase.replace(/^(?:the|your|my) /i, '');
  if (/^(?:page|screen|user|site|I|we|you|app|text|value)$/i.test(label)) return undefined;
  return element(phrase, skeleton) ?? name(label, skeleton);
};
