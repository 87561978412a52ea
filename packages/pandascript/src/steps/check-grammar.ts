import type { Check, Comparison } from './clause.js';
import { firstMatch, parseElement, parseSource, type Rule, rule } from './phrases.js';
import type { Skeleton } from './quotes.js';

const SHOWN = '(?:visible|shown|displayed|present)';
const ON_PAGE = '(?: on the (?:page|screen))?';
const IS = "(?:is|becomes|to be|to become)( not| no longer)?|is(n't)";

const COMPARISONS: readonly (readonly [string, Comparison])[] = [
  ['(?:to )?(?:contains?|includes?)', 'contains'],
  ['(?:to )?shows?', 'shows'],
  ['(?:to )?(?:starts?|begins?) with', 'starts'],
  ['(?:to )?ends? with', 'ends'],
  ['is(?: exactly)?|to be|(?:to )?equals?|reads?|says?|(?:has|have) (?:the )?(?:value|text)', 'is'],
];

function presence(subject: string, negated: boolean, skeleton: Skeleton): Check | undefined {
  const bare = subject.replace(/^(?:the |a )?(?:text|message|words?) | (?:text|message)$|^the /gi, '');
  const text = skeleton.code(bare) === undefined ? skeleton.quoted(bare) : undefined;
  if (text?.trim()) return { test: 'text', text, negated };
  const element = parseElement(subject, skeleton);
  // "Logo" may be a description, and that nothing bears one as its name proves nothing.
  if (!element || (element.loose && (negated || !element.kind))) return undefined;
  return { test: 'visible', element, negated };
}

const having = (check: Check | undefined, more: object): Check | undefined => check && { ...check, ...more };

const CHECKS: readonly Rule<Check>[] = [
  rule(`(.+?) is no longer ${SHOWN}${ON_PAGE}`, ([subject = ''], s) =>
    having(presence(subject, true, s), { absence: 'gone' }),
  ),
  rule(`(.+?) (?:${IS}) ${SHOWN}${ON_PAGE}`, ([subject = '', ...not], s) => presence(subject, not.some(Boolean), s)),
  rule(`(.*Q.*?)( not)? visible${ON_PAGE}`, ([subject = '', not], s) => presence(subject, Boolean(not), s)),
  rule(`(.+?) (?:appears|to appear)${ON_PAGE}`, ([subject = ''], s) => presence(subject, false, s)),
  rule(`(.+?) (?:(?:is|to be) (?:hidden|gone)|disappears|to disappear)${ON_PAGE}`, ([subject = ''], s) =>
    having(presence(subject, true, s), { absence: 'gone' }),
  ),
  rule(`(.+?) does(?: not|n't) appear${ON_PAGE}`, ([subject = ''], s) =>
    having(presence(subject, true, s), { absence: 'never' }),
  ),
  rule("the page (does(?: not|n't) )?contains? (.+)", ([not, subject = ''], s) =>
    having(presence(subject, Boolean(not), s), { isPart: true }),
  ),
  rule(
    "(?:the page (does(?: not|n't) )?(?:shows?|says?|displays?|has|have)|(?:you|I) (?:can )?see) (.+)",
    ([not, subject = ''], s) => presence(subject, Boolean(not), s),
  ),
  rule(`(.+?) (?:${IS}) (checked|unchecked|disabled|enabled)`, ([subject = '', not, nt, word = ''], s) => {
    const element = parseElement(subject, s);
    const state = word.toLowerCase();
    const negated = Boolean(not || nt) !== (state === 'unchecked' || state === 'enabled');
    return element && { test: state.endsWith('checked') ? 'checked' : 'disabled', element, negated };
  }),
  rule('(?:exactly )?(\\d+|\\{\\{[\\w.-]+\\}\\}) elements? match(?:es)? (Q)', ([expected = '', selector = ''], s) => {
    const css = s.quoted(selector);
    return css
      ? { test: 'compare', source: { of: 'count', css }, comparison: 'is', expected, negated: false }
      : undefined;
  }),
  rule("(?:the )?url (does(?: not|n't) )?contains? ([\\w./?=&#%-]+)", ([not, expected = '']) => ({
    test: 'compare',
    source: { of: 'url' },
    comparison: 'contains',
    expected,
    negated: Boolean(not),
  })),
  ...COMPARISONS.map(([words, comparison]) =>
    rule<Check>(`(.+?) (does(?: not|n't) )?(?:${words})( not)? (Q|\\d+|(?=\\S*[/{])\\S+)`, (groups, s) => {
      const [subject = '', doesNot, not, value = ''] = groups;
      const source = parseSource(subject, s);
      const expected = s.quoted(value) ?? value;
      return source && { test: 'compare', source, comparison, expected, negated: Boolean(doesNot || not) };
    }),
  ),
];

/** What follows "Verify" or "Wait until". */
export const parseCheck = (phrase: string, skeleton: Skeleton): Check | undefined =>
  firstMatch(CHECKS, phrase, skeleton);
