// What follows "Verify" or "Wait until".
import { amountIn } from '../amounts.js';
import { type Check, CONTAINERS, type Comparison, type ElementRef, type Polarity, type Source } from '../clause.js';
import { element, labelled, name, scope } from './elements.js';
import { grammar, oneOf, type Parser } from './match.js';
import { hasQuotation } from './quotes.js';
import { counted, countOf, source } from './sources.js';
import { count, isProperName, url, value } from './values.js';
import { BE, COMPARING_VERBS, DOES, RELATIONS, STATES } from './words.js';

type Thing = { test: 'text'; text: string } | { test: 'visible'; element: ElementRef };

const YES: Polarity = { negated: false };
const GONE: Polarity = { negated: true, absence: 'gone' };

/** A quotation that is no selector. */
const text: Parser<string> = (phrase, skeleton) =>
  skeleton.code(phrase) === undefined && skeleton.quoted(phrase)?.trim() ? skeleton.quoted(phrase) : undefined;

/** Something that can be on a page. */
const thing = grammar<Thing>()({ element, text }, [
  { pattern: '[{the}|any] [{message}] [{named}] <text> [{message}]', means: ({ text }) => ({ test: 'text', text }) },
  {
    pattern: '[any] <element>',
    means: ({ element }, { phrase }) =>
      /^\{\{[\w.-]+\}\}$/.test(phrase) ? { test: 'text', text: phrase } : { test: 'visible', element },
  },
]);

/** Lower-case words that may be the value itself only after a label such as these. Elsewhere they are a judgement. */
const HAS_A_WORD_AS_VALUE = /\b(?:status|state|role|priority|plan|tier|mode|colou?r|size|type|category)$/i;
const JUDGEMENT =
  /^(?:correct|incorrect|right|wrong|valid|invalid|updated|changed|unchanged|different|same|set|ok|fine|filled|editable|highlighted)$/;

/** What a text is compared with. A lower-case word that is not quoted is `bare`. */
const expected: Parser<{ text: string; isBare?: boolean }> = (phrase, skeleton) => {
  const [, stored] = /^(?:the )?(?:stored|saved|remembered) (?:value )?(\S+)$/i.exec(phrase) ?? [];
  if (stored) return { text: `{{${skeleton.quoted(stored) ?? stored}}}` };
  const given = count(phrase, skeleton) ?? value(phrase, skeleton);
  if (given === undefined) return undefined;
  return { text: given, isBare: !hasQuotation(phrase) && /^\p{Ll}[\p{L}_]*$/u.test(given) };
};

const elementOf = (source: Source): ElementRef | undefined => (source.of === 'element' ? source.element : undefined);

function compare(source: Source, how: Comparison | 'says', expected: string, polarity: Polarity = YES): Check {
  const { kind } = elementOf(source) ?? {};
  const says = kind && CONTAINERS.includes(kind) ? 'shows' : 'is';
  return { test: 'compare', source, comparison: how === 'says' ? says : how, expected, ...polarity };
}

/** A comparison with a word that has no quotes, where that word can only be a value or the name of a stored one. */
function compareWithWord(
  source: Source,
  how: Comparison | 'says',
  word: string,
  polarity: Polarity,
  isName: boolean,
): Check | undefined {
  if (isName) return compare(source, how, `{{${word}}}`, polarity);
  if (source.of === 'url') return how === 'is' ? undefined : compare(source, how, word, polarity);
  const { kind, name = '' } = elementOf(source) ?? {};
  const isValue = kind === 'field' || kind === 'select' || HAS_A_WORD_AS_VALUE.test(name);
  return isValue && !polarity.negated && !JUDGEMENT.test(word) ? compare(source, how, word, polarity) : undefined;
}

function presence(thing: Thing, polarity: Polarity = YES, within?: ElementRef): Check | undefined {
  if (thing.test === 'text')
    return within
      ? compare({ of: 'element', element: within }, 'shows', thing.text, polarity)
      : { ...thing, ...polarity };
  const { loose, kind, name, or } = thing.element;
  // "The results" may be a description, and that nothing bears one as its name proves nothing.
  if (loose && !or && (polarity.negated ? !name : !kind && !/^[\p{Lu}\p{N}$]/u.test(name ?? ''))) return undefined;
  if (loose && polarity.negated && !kind && !isProperName(name ?? '')) return undefined;
  return { test: 'visible', element: within ? { ...thing.element, within } : thing.element, ...polarity };
}

const flipped = (polarity: Polarity, flips: boolean): Polarity => (flips ? { negated: !polarity.negated } : polarity);

const relation = oneOf(RELATIONS);
const quantity = grammar<{ how: Comparison; amount: string }>()({ count, relation }, [
  { pattern: 'no', means: () => ({ how: 'is', amount: '0' }) },
  {
    pattern: '[only|just|<relation>] <count>',
    means: ({ relation = 'is', count }) => ({ how: relation, amount: count }),
  },
]);

const slots = {
  be: oneOf(BE),
  does: oneOf(DOES),
  state: oneOf(STATES),
  verb: oneOf(COMPARING_VERBS),
  ...{ counted, element, expected, labelled, name, quantity, relation, scope, source, thing, url, value },
};

export const check = grammar<Check>()(slots, [
  {
    example: 'a new tab opens',
    pattern: '{the} new (tab|window) ([<does>] opens?|<be> (open|opened))',
    means: ({ does, be = does ?? YES }) => compare({ of: 'tabs' }, 'at least', '2', be),
  },
  {
    pattern: '<quantity> [browser] tabs? <be> open',
    means: ({ quantity, be }) => compare({ of: 'tabs' }, quantity.how, quantity.amount, be),
  },
  {
    example: 'the user is redirected to /account',
    pattern:
      '({person}|{page}|the browser|it) (<be> (redirected to|taken to|sent to|on|at)|[<does>] (lands? on|ends? up on|redirects? to|navigates? to)) (<url>|[the] <name> page)',
    means({ does, be = does ?? YES, url, name }) {
      if (url) return compare({ of: 'url' }, 'is', url, be);
      return name.name && !be.negated ? compare({ of: 'page' }, 'is', name.name) : undefined;
    },
  },
  {
    example: '3 elements match `li`',
    pattern: '<quantity> elements? (match|matches) <name>',
    means({ quantity, name }) {
      const css = name.css ?? (name.loose ? undefined : name.name);
      return css ? compare({ of: 'count', css }, quantity.how, quantity.amount) : undefined;
    },
  },
  {
    example: "there are 3 'Edit' buttons",
    pattern:
      '(there <be>|({page}|{person}) [<does>] (has|have|shows?|displays?|lists?|contains?|sees?)) <quantity> <counted> [{shown}] [{onPage}]|<quantity> <counted> (<be> {shown}|[<does>] (appears?|exists?|remains?)) [{onPage}]',
    means({ does, be = does ?? YES, quantity, counted }) {
      // That lp finds none of something that it knows only by class names shows nothing.
      if (counted.loose && (!counted.name || !counted.kind) && quantity.amount === '0') return undefined;
      return compare(countOf(counted), quantity.how, quantity.amount, be);
    },
  },
  {
    example: 'the table has 3 rows',
    pattern: '<labelled> [<does>] (has|have|shows?|displays?|lists?|contains?) <quantity> <counted>',
    means({ labelled, does, quantity, counted }) {
      const within: ElementRef = labelled.kind || labelled.css ? labelled : { ...labelled, kind: 'section' };
      return compare({ of: 'number', element: { ...counted, within } }, quantity.how, quantity.amount, does);
    },
  },
  {
    example: "'Saved' is visible",
    pattern: '<thing> <be> {shown} [{onPage}|(in|inside|within|on|under) <scope>] [anymore|any more|again|now]',
    means: ({ thing, be, scope }) => presence(thing, be, scope),
  },
  {
    pattern: '<thing> <be> ({onPage}|(in|inside) <scope>) [anymore|any more]',
    means: ({ thing, be, scope }) => presence(thing, be, scope),
  },
  {
    example: "'Could not save' does not appear",
    pattern:
      '<thing> [<does>] (appears?|shows? up|pops? up|opens?) [{onPage}|(in|inside|within|on|under) <scope>] [anymore|any more]',
    means: ({ thing, does = YES, scope }, { phrase }) =>
      presence(thing, does.negated ? { absence: /more$/.test(phrase) ? 'gone' : 'never', ...does } : does, scope),
  },
  { pattern: '<thing> [<does>] (exists?|shows?)', means: ({ thing, does }) => presence(thing, does) },
  {
    example: 'the spinner disappears',
    pattern:
      '<thing> (<be> (hidden|gone|removed|closed)|[<does>] (disappears?|go away|goes away|go|goes|vanish|vanishes|closes?|finish|finishes|stops?)|(has|have) (disappeared|gone)) [{onPage}|from the page|from <scope>]',
    means: ({ thing, does, be = does ?? YES, scope }) => presence(thing, be.negated ? YES : GONE, scope),
  },
  {
    pattern: '<element> <be> (open|opened)',
    means: ({ element, be }) => (element.kind === 'dialog' ? presence({ test: 'visible', element }, be) : undefined),
  },
  {
    pattern: '<thing> (visible|not visible) [{onPage}]',
    means: ({ thing }, { phrase }) =>
      hasQuotation(phrase) ? presence(thing, { negated: / not visible/i.test(phrase) }) : undefined,
  },
  {
    pattern:
      '(there <be> no <thing> [{shown}]|no <thing> (<be> {shown}|appears)|{page} (has|shows) no <thing>) [{onPage}|in <scope>]',
    means: ({ thing, be = YES, scope }) => (be.negated ? undefined : presence(thing, { negated: true }, scope)),
  },
  {
    example: "the page contains 'paid'",
    pattern: '{page} [<does>] (contains?|includes?) <thing>',
    means({ thing, does }) {
      const found = presence(thing, does);
      return found?.test === 'text' ? { ...found, isPart: true } : found;
    },
  },
  {
    example: "the page shows 'Welcome'",
    pattern:
      '({page} [<does>] (shows?|says?|displays?|has|have|lists?)|[{person}] [<does>] (sees?|gets?)|there <be>) <thing> [{onPage}|(in|inside|within|on|under) <scope>] [anymore|any more]',
    means: ({ thing, does, be = does ?? YES, scope }) => presence(thing, be, scope),
  },
  {
    example: "'Germany' is selected in the Country dropdown",
    pattern:
      '[the] <value> [option] <be> (selected|chosen) (in|for|as) <labelled> [by default]|<labelled> [<does>] (has|have) <value> (selected|chosen) [by default]',
    means: ({ value, labelled, does, be = does ?? YES }) =>
      compare({ of: 'element', element: labelled }, 'is', value, be),
  },
  {
    example: "the 'Remember me' checkbox is checked",
    pattern: '<labelled> <be> <state> [by default|initially|again]',
    means: ({ labelled, be, state }) => ({ test: state.state, element: labelled, ...flipped(be, state.negated) }),
  },
  {
    pattern: '<labelled> [<does>] (has|have|gets?) [the] focus',
    means: ({ labelled, does = YES }) => ({ test: 'focused', element: labelled, ...does }),
  },
  {
    example: 'the Email field is empty',
    pattern: '<source> <be> (empty|blank|cleared) [by default|initially|again]',
    means({ source, be }) {
      const within = elementOf(source);
      if (within?.kind === 'table' || within?.kind === 'list')
        return compare(
          { of: 'number', element: { kind: within.kind === 'table' ? 'row' : 'item', within } },
          'is',
          '0',
          be,
        );
      // "The cart is empty" is about what is in it, and not about a text.
      if (within?.loose && !within.kind)
        return compare({ of: 'element', element: { ...within, kind: 'field' } }, 'is', '', be);
      return compare(source, 'is', '', be);
    },
  },
  {
    pattern: '<element> [<does>] (links?|points?|leads?|goes|go) to <url>',
    means: ({ element, does, url }) =>
      compare({ of: 'element', element: { kind: 'link', ...element }, attribute: 'href' }, 'is', url, does),
  },
  {
    example: "the heading says 'Checkout'",
    pattern: '<source> [<does>] <verb> [the text] <expected>',
    means: ({ source, does = YES, verb, expected }, { phrase }) =>
      expected.isBare
        ? compareWithWord(source, verb, expected.text, does, / equals? \S+$/i.test(phrase))
        : compare(source, verb, expected.text, does),
  },
  {
    example: 'the total is greater than $100',
    pattern: '<source> <be> <relation> <expected> [by default]',
    means({ source, be, relation, expected }, { phrase }) {
      const isName = relation !== 'is' || / (?:same as|equal to) \S+$/i.test(phrase);
      if (expected.isBare) return compareWithWord(source, relation, expected.text, be, isName);
      const isUsable = relation === 'is' || amountIn(expected.text) !== undefined || expected.text.startsWith('{{');
      return isUsable ? compare(source, relation, expected.text, be) : undefined;
    },
  },
  {
    pattern: '<source> (<be> different (from|to)|differs from) <expected>',
    means: ({ source, be = YES, expected }) =>
      compare(source, 'is', expected.isBare ? `{{${expected.text}}}` : expected.text, flipped(be, true)),
  },
  {
    example: "the status is 'Paid'",
    pattern: '<source> <be> <expected> [by default]',
    means: ({ source, be, expected }) =>
      expected.isBare
        ? compareWithWord(source, 'is', expected.text, be, false)
        : compare(source, 'is', expected.text, be),
  },
  {
    example: "the Bob row has an 'Edit' button",
    pattern: '<scope> [<does>] (has|have|shows?|contains?|lists?|includes?) <thing>',
    means: ({ scope, does, thing }) => presence(thing, does, scope),
  },
]);
