// Phrases that name something with a text.
import type { ElementRef, Source } from '../clause.js';
import { element, labelled, name, noun, scope } from './elements.js';
import { grammar, type Parser } from './match.js';
import { isVariable, owner, quoted, subject, word } from './values.js';

const textOf = (element: ElementRef, attribute?: string): Source => ({
  of: 'element',
  element,
  ...(attribute && { attribute }),
});

/** What is counted: a kind of element, a selector, or a noun that the page's markup may use. */
export const counted: Parser<ElementRef> = (phrase, skeleton) => {
  const found = element(phrase, skeleton);
  const ref = found?.or ?? found;
  return ref && ref.nth === undefined && (ref.kind || ref.css || /^\p{Ll}+$/u.test(ref.name ?? '')) ? ref : undefined;
};

export const countOf = (element: ElementRef): Source =>
  element.css && !element.within ? { of: 'count', css: element.css } : { of: 'number', element };

export const source = grammar<Source>()({ counted, labelled, name, noun, owner, quoted, scope, subject, word }, [
  {
    pattern: "[the] [current|final] [page|page's|browser] (url|address bar) [of the page]",
    means: () => ({ of: 'url' }),
  },
  {
    pattern: "[the|its] [current] [page|page's|document|tab|browser|window] title [of the page]",
    means: () => ({ of: 'title' }),
  },
  { pattern: '[the] (stored|saved|remembered) [value] <word>', means: ({ word }) => ({ of: 'stored', name: word }) },
  {
    pattern: '<word>',
    means: (_, { phrase }) =>
      isVariable(phrase) && phrase.startsWith('{') ? { of: 'stored', name: phrase.slice(2, -2) } : undefined,
  },
  {
    pattern: '[the] (number|count) of [open|browser] tabs',
    means: (_, { phrase }) => (/open|browser/.test(phrase) ? { of: 'tabs' } : undefined),
  },
  {
    pattern: '[the] (number|count) of [elements matching] <counted> [elements]',
    means: ({ counted }) => countOf(counted),
  },
  {
    pattern: '[the] <counted> count',
    means: ({ counted }) => (counted.css || counted.kind === 'row' ? countOf(counted) : undefined),
  },
  { pattern: '[the] href of <labelled>', means: ({ labelled }) => textOf(labelled, 'href') },
  { pattern: '[the] src of <labelled>', means: ({ labelled }) => textOf(labelled, 'src') },
  { pattern: '[the] placeholder [text] of <labelled>', means: ({ labelled }) => textOf(labelled, 'placeholder') },
  { pattern: '[the] <quoted> attribute of <labelled>', means: ({ quoted, labelled }) => textOf(labelled, quoted) },
  {
    pattern: '[the] [selected] (text|value|contents?|option) (of|in|from) <labelled>',
    means: ({ labelled }) => textOf(labelled),
  },
  {
    pattern: '[the] <name> [column|cell] (of|for|in) (<scope>|<subject>)|<owner> <name>',
    means: ({ name, scope, subject, owner }, { phrase, skeleton }) => {
      // "The heading of the dialog" is an element, and "Date of Birth" may be one label.
      if (!name.name || noun(name.name, skeleton) || element(phrase, skeleton)?.kind) return undefined;
      const cell: ElementRef = { ...name, within: scope ?? { kind: 'item', name: subject ?? owner } };
      const whole = element(phrase, skeleton);
      return textOf(whole?.or ? { ...whole, or: cell } : cell);
    },
  },
  { pattern: '<scope>', means: ({ scope }) => textOf(scope) },
  { pattern: '<labelled> [text|value]', means: ({ labelled }) => textOf(labelled) },
]);
