// Whole clauses. To add a kind of sentence, add a rule here or in checks.ts, with an example.
import type { ElementRef, Meaning } from '../clause.js';
import { check } from './checks.js';
import { element, labelled, name } from './elements.js';
import { grammar, oneOf, type Parser } from './match.js';
import { QUOTED } from './quotes.js';
import { source } from './sources.js';
import { count, isVariable, key, ordinal, quoted, url, value, word } from './values.js';

const STORE_PATH = new RegExp(`,? (?:and )?store (\\$\\S*) as (${QUOTED}|[\\w.-]+)`, 'gi');
const MOST_REPEATS = 50;

/** A status, and the paths to store from the body, as in "201, store $.id as 'id'". */
const response: Parser<Meaning> = (phrase, skeleton) => {
  const [, status, rest = ''] = /^(\d{3})(.*)$/.exec(phrase) ?? [];
  if (!status || rest.replace(STORE_PATH, '')) return undefined;
  const stores = Array.from(rest.matchAll(STORE_PATH), ([, path = '', as = '']) => ({
    path,
    name: skeleton.quoted(as) ?? as,
  }));
  return { verb: 'expect', status: Number(status), stores };
};

const duration: Parser<number> = (phrase) => {
  const [, amount, ms] = /^(\d+(?:\.\d+)?|a|one) ?(?:(ms|milliseconds?)|s|secs?|seconds?)$/i.exec(phrase) ?? [];
  return amount ? (/\d/.test(amount) ? Number(amount) : 1) * (ms ? 1 : 1000) : undefined;
};

const size: Parser<{ width: number; height: number }> = (phrase) => {
  const [, width, height] = /^(\d{2,5})(?: ?px)? ?(?:x|×|by) ?(\d{2,5})(?: ?px| pixels)?$/i.exec(phrase) ?? [];
  return width ? { width: Number(width), height: Number(height) } : undefined;
};

const times = grammar<number>()({ count }, [
  { pattern: 'once', means: () => 1 },
  { pattern: 'twice', means: () => 2 },
  {
    pattern: '<count> times',
    means: ({ count }) => (Number(count) > 0 && Number(count) <= MOST_REPEATS ? Number(count) : undefined),
  },
]);

const given: Parser<string> = (phrase, skeleton) =>
  skeleton.quoted(phrase) ?? (isVariable(phrase) ? phrase : undefined);
const file: Parser<string> = (phrase, skeleton) =>
  skeleton.quoted(phrase) ?? (/^\S+\.\w+$/.test(phrase) ? phrase : undefined);
const storeName: Parser<string> = (phrase, skeleton) =>
  skeleton.quoted(phrase) ?? /^(?:\{\{)?([\w.-]+)(?:\}\})?$/.exec(phrase)?.[1];
const user: Parser<string> = (phrase, skeleton) => word(phrase.replace(/,$/, ''), skeleton);

const tick = oneOf([
  ['check|tick', true],
  ['uncheck|untick|deselect|unselect', false],
]);
const turn = oneOf([
  ['(turn|switch|toggle) on|enable', true],
  ['(turn|switch|toggle) off|disable', false],
]);
const answer = oneOf([
  ['accept|confirm|ok|approve|(click|press) (ok|yes) (in|on)', true],
  ['dismiss|cancel|reject|decline|close|(click|press) (cancel|no) (in|on)', false],
]);

const isOfKind = (element: ElementRef, ...kinds: ElementRef['kind'][]): boolean =>
  kinds.includes((element.or ?? element).kind);
/** After "tick", a box is a checkbox. */
const asCheckbox = (element: ElementRef): ElementRef => ({
  ...element,
  ...(element.kind === 'field' && { kind: 'checkbox' }),
  ...(element.or && { or: asCheckbox(element.or) }),
});
const repeated = (times: number | undefined) => (times && times > 1 ? { times } : {});

const slots = {
  ...{ answer, check, duration, element, file, given, key, labelled, name, ordinal, quoted, response, size, source },
  ...{ storeName, tick, times, turn, url, user, value, word },
  ...{ target: element, secret: given, after: quoted, before: quoted },
};

export const clause = grammar<Meaning>()(slots, [
  {
    example: 'Open example.com/login',
    pattern: '{open} [the (url|page|site) [at]] <url> [page]',
    means: ({ url }) => ({ verb: 'open', url }),
  },
  {
    example: 'Go back',
    pattern:
      "(go|navigate) back [to the (previous|last) page|one page]|return to the previous page|(click|press) the (browser|browser's) back button",
    means: () => ({ verb: 'back' }),
  },
  { example: 'Go forward', pattern: '(go|navigate) forwards? [again|one page]', means: () => ({ verb: 'forward' }) },
  { example: 'Reload the page', pattern: '(reload|refresh) [{page}|the browser]', means: () => ({ verb: 'reload' }) },
  {
    example: 'Scroll to the bottom',
    pattern: 'scroll [down] to the (bottom|end) [of the page]',
    means: () => ({ verb: 'scroll', to: 'bottom' }),
  },
  { pattern: 'scroll [back] [up] to the top [of the page]', means: () => ({ verb: 'scroll', to: 'top' }) },
  {
    example: 'Resize the window to 390x700',
    pattern: '(resize|set|change) [the] [browser] (window|viewport|browser|screen) [size] to <size>',
    means: ({ size }) => ({ verb: 'resize', ...size }),
  },
  {
    example: "Take a screenshot as 'page.png'",
    pattern: '(take|save|capture) a screenshot (as|to|named|called) <file>',
    means: ({ file }) => ({ verb: 'screenshot', path: file }),
  },
  {
    example: 'Accept cookies',
    pattern: 'accept [all|the] cookies|accept the cookie (banner|notice|consent|pop-?up)',
    means: () => ({ verb: 'acceptCookies' }),
  },

  {
    example: 'Switch to the new tab',
    pattern: '(switch|go|move) to the (new|newly opened) [browser] (tab|window)',
    means: () => ({ verb: 'tab', to: 'newest' }),
  },
  {
    pattern: '(switch|go|move|return) [back] to the (original|main) [browser] (tab|window)',
    means: () => ({ verb: 'tab', to: 0 }),
  },
  {
    pattern: '(switch|go|move|return) [back] to the previous [browser] (tab|window)',
    means: () => ({ verb: 'tab', to: 'previous' }),
  },
  {
    example: 'Switch back to the first tab',
    pattern: '(switch|go|move|return) [back] to the <ordinal> [browser] (tab|window)',
    means: ({ ordinal }) => ({ verb: 'tab', to: ordinal < 0 ? 'newest' : ordinal }),
  },
  {
    example: 'Close the tab',
    pattern: 'close (the|this) [current|new] [browser] tab',
    means: () => ({ verb: 'tab', to: 'close' }),
  },
  { pattern: 'open a new [browser] tab', means: () => ({ verb: 'tab', to: 'new' }) },
  { pattern: '{open} <url> in a new tab', means: ({ url }) => ({ verb: 'tab', to: 'new', url }) },

  {
    example: 'Dismiss the confirmation dialog',
    pattern: '<answer> [the] {dialog}',
    means: ({ answer }, { phrase }) => ({
      verb: 'dialog',
      accept: answer,
      ...(/^close /i.test(phrase) && { closes: true }),
    }),
  },
  {
    example: "Answer the prompt with 'Ann'",
    pattern: '(answer|accept) the prompt with <value>|{type} <value> (in|into) the prompt [dialog]',
    means: ({ value }) => ({ verb: 'dialog', accept: true, answer: value }),
  },

  {
    example: 'Log in as ada with password {{password}}',
    pattern:
      '{logIn} (as|with|using) [the] [username|user name|user|e-?mail] <user> (with|and|using) [the] password <word>',
    means: ({ user, word }) => ({ verb: 'login', username: user, password: word }),
  },
  {
    pattern: '{logIn} (as|with|using) <given> (with|and|/) <secret>',
    means: ({ given, secret }) => ({ verb: 'login', username: given, password: secret }),
  },
  {
    example: 'Log out',
    pattern: 'log-?out|log out|sign-?out|sign out',
    means: () => ({ verb: 'click', element: { name: 'Log out', loose: true, or: { name: 'Sign out' } } }),
  },

  {
    example: 'Press Enter',
    pattern: '(press|hit) [the] <key> [key] [<times>] [(in|on) <element>]',
    means: ({ key, element, times }) => ({ verb: 'press', key, ...(element && { element }), ...repeated(times) }),
  },
  {
    example: "Double-click 'report.txt'",
    pattern: '(double-?click|double click|double-tap) [on] <element>',
    means: ({ element }) => ({ verb: 'dblclick', element }),
  },
  {
    example: "Right-click 'report.txt'",
    pattern: '(right-?click|right click|open the context menu (of|for)) [on] <element>',
    means: ({ element }) => ({ verb: 'rightClick', element }),
  },
  {
    example: "Click 'Save'",
    pattern: '{click} [on] <element> [again|<times>]',
    means: ({ element, times }) => ({ verb: 'click', element, ...repeated(times) }),
  },
  {
    example: "Click 'Remove' in the 'Blue Mug' row",
    pattern: '(press|hit|push|follow|use) <element>',
    means: ({ element }, { phrase }) => {
      const isNamed =
        /^(?:press|hit|push) /i.test(phrase) && !element.kind && /^\p{Lu}\p{L}{2}/u.test(element.name ?? '');
      return isNamed || isOfKind(element, 'button', 'link') ? { verb: 'click', element } : undefined;
    },
  },
  {
    example: "Open the 'Billing' tab",
    pattern: '({open}|switch to|select|expand) <element>',
    means: ({ element }) =>
      isOfKind(element, 'tab', 'menu', 'menuitem', 'link') ? { verb: 'click', element } : undefined,
  },
  {
    pattern: '{open} the <name> page',
    means: ({ name }) =>
      name.css || /^\p{Ll}/u.test(name.name ?? '') ? undefined : { verb: 'click', element: { ...name, kind: 'link' } },
  },
  {
    example: "Hover over 'Account'",
    pattern: '(hover [over|on]|mouse over|move the (mouse|pointer|cursor) (over|to|onto)) <element>',
    means: ({ element }) => ({ verb: 'hover', element }),
  },
  {
    example: "Drag 'Write docs' to the 'Done' column",
    pattern: 'drag [and drop] <element> (to|onto|into|on|over|and drop it (on|onto|in|into)) <target>',
    means: ({ element, target }) => ({ verb: 'drag', element, target }),
  },

  {
    example: "Search for 'kettle'",
    pattern: 'search for <value>|search <quoted>',
    means: ({ quoted, value = quoted }) => ({ verb: 'search', value }),
  },
  {
    example: 'Submit the form',
    pattern: '(submit|send) <element>',
    means: ({ element }) =>
      isOfKind(element, 'form') ? { verb: 'submit', element: element.or ?? element } : undefined,
  },
  {
    example: "Upload 'cv.pdf' to the Resume field",
    pattern: '(upload|attach) [the file] <file> [(to|into|in|as|using|with|via|through) <labelled>]',
    means: ({ file, labelled = {} }) => ({ verb: 'upload', element: labelled, path: file }),
  },
  {
    example: "Type 'ber' slowly into the City field",
    pattern:
      '({slowly} {type} <value>|{type} <value> {slowly}) (into|in) <labelled>|{type} <value> (into|in) <labelled> {slowly}',
    means: ({ value, labelled }) => ({ verb: 'type', element: labelled, value, isKeyByKey: true }),
  },
  {
    example: "Type 'Ann' into the Name field",
    pattern:
      '{type} <value> (into|in|as|for) <labelled>|fill [in|out] <labelled> with <value>|{type} <labelled> as <value>',
    means: ({ value, labelled }) => ({ verb: 'type', element: labelled, value }),
  },
  {
    pattern: '{type} <labelled> <given>',
    means: ({ labelled, given }) => (labelled.loose ? { verb: 'type', element: labelled, value: given } : undefined),
  },
  {
    example: 'Set Quantity to 5',
    pattern: '(set|change|update) <labelled> to <value>',
    means: ({ labelled, value }) => ({ verb: 'set', element: labelled, value }),
  },
  {
    example: 'Clear the Name field',
    pattern: '(clear|empty) <element>',
    means: ({ element }) =>
      isOfKind(element, 'field') || !element.loose ? { verb: 'type', element, value: '' } : undefined,
  },
  {
    example: "Select 'Large' from the Size dropdown",
    pattern: '{choose} [the] [option] <value> [option] (from|in|as|for) <labelled>',
    means: ({ value, labelled }) => ({ verb: 'select', element: labelled, value }),
  },
  {
    example: 'Choose Express shipping',
    pattern: '{choose} <element>',
    means: ({ element }) =>
      isOfKind(element, 'radio', 'checkbox', 'option') ||
      (!element.kind && (!element.loose || /^\p{Lu}/u.test(element.name ?? '')))
        ? { verb: 'choose', element }
        : undefined,
  },

  {
    example: 'Expect status 200',
    pattern: 'expect [the] [response] status [code] <response>',
    means: ({ response }) => response,
  },
  { pattern: '{verify} [that] <check>', means: ({ check }) => ({ verb: 'verify', check }) },
  {
    example: "Check 'I agree'",
    pattern: '<tick> <element>',
    means({ tick, element }, { phrase }) {
      // "Check out" and "check the Orders page" are not about a checkbox.
      const { loose, kind, name = '' } = element;
      const isUnsure =
        loose && !kind && /^check /i.test(phrase) && (/^\p{Ll}/u.test(name) || /^check the /i.test(phrase));
      const box = asCheckbox(element);
      return isUnsure || !isOfKind(box, undefined, 'checkbox', 'radio', 'option')
        ? undefined
        : { verb: 'check', element: box, checked: tick };
    },
  },
  {
    example: "Turn on 'Dark mode'",
    pattern: '<turn> <element>',
    means: ({ turn, element }) =>
      isOfKind(element, undefined, 'checkbox')
        ? { verb: 'check', element: { ...element, loose: true }, checked: turn }
        : undefined,
  },
  {
    pattern: 'toggle <element>',
    means: ({ element }) => ({ verb: 'click', element: { kind: 'checkbox', ...element } }),
  },

  {
    pattern: 'wait (for|until) the page (to load|loads|to finish loading|(is|has) [fully|finished] (loaded|loading))',
    means: () => ({ verb: 'settle' }),
  },
  {
    pattern: 'wait (for|until) loading (to finish|finishes|is done|has finished|to complete)',
    means: () => ({
      verb: 'wait',
      check: { test: 'visible', element: { kind: 'spinner' }, negated: true, absence: 'gone' },
    }),
  },
  {
    example: 'Wait 2 seconds',
    pattern: '(wait|pause|sleep) [for] <duration>',
    means: ({ duration }) => ({ verb: 'pause', ms: duration }),
  },
  {
    example: 'Wait for the spinner to disappear',
    pattern: 'wait (for|until|till) <check>',
    means: ({ check }) => ({ verb: 'wait', check }),
  },
  {
    example: "Wait for 'Saved'",
    pattern: 'wait for <element>',
    means(_, { phrase, skeleton }) {
      const appearing = check(`${phrase.replace(/^wait for /i, '')} appears`, skeleton);
      return appearing && { verb: 'wait', check: appearing };
    },
  },
  {
    example: "Store the total as 'total'",
    pattern: '{store} <source> [after <after>] [before <before>] as <storeName>',
    means: ({ source, storeName, after, before }) => ({ verb: 'store', source, name: storeName, after, before }),
  },
  {
    example: "I should see 'Welcome'",
    pattern: '<check>',
    means: ({ check }, { phrase }) =>
      /\b(?:should|shouldn['’]t|must)\b|^I (?:can |do not |don['’]t )?see /i.test(phrase)
        ? { verb: 'verify', check }
        : undefined,
  },
]);
