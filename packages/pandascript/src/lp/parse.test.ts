import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callOf, stepOf } from './calls.js';
import { parseScript, scanScript } from './parse.js';
import { plainLineError } from './plain.js';
import { printComment, printStep } from './print.js';

const awkward = fc.constantFrom(
  "'",
  '"',
  "'''",
  '"""',
  '\n',
  '\r',
  '\r\n',
  ' ',
  '\t',
  '\\',
  '#',
  '‘',
  '”',
  'json"',
  '\0',
  '\ufeff',
  '\u2028',
  '\ud800',
  '\u00a0',
  'a',
  'é',
);
const text = fc.oneof(fc.string({ unit: awkward }), fc.string({ unit: 'binary' }), fc.string());
const filled = text.filter(Boolean);
const of = (commands, fields, optional = []) =>
  fc.record(
    { command: fc.constantFrom(...commands.split(' ')), ...fields },
    {
      requiredKeys: ['command', ...Object.keys(fields).filter((key) => !optional.includes(key))],
      noNullPrototype: true,
    },
  );
const anyStep = fc.oneof(
  of('GOTO', { url: filled }),
  of('DRAG', { selector: filled, to: filled }),
  of('RESIZE', { width: fc.nat(), height: fc.nat() }),
  of('ACCEPT_DIALOG', { text }, ['text']),
  of('CLOSE_TAB', { index: fc.nat() }, ['index']),
  of('WAIT_TEXT WAIT_TEXT_GONE', { text }),
  of('CLICK RIGHT_CLICK DOUBLE_CLICK HOVER WAIT', { selector: filled }),
  of('TYPE TYPE_KEYS SELECT', { selector: filled, value: text }),
  of('CHECK', { selector: filled, checked: fc.boolean() }),
  of('PRESS', { selector: filled, key: filled }, ['selector']),
  of('UPLOAD', { selector: filled, path: filled }),
  of('SCROLL', { x: fc.integer(), y: fc.integer() }),
  of('ASSERT', { selector: filled, text }, ['text']),
  of('EXTRACT', { schema: filled }),
  of('EVAL', { script: filled }),
  of('SCREENSHOT', { path: filled }),
  of('BACK FORWARD RELOAD NEW_TAB DISMISS_DIALOG', {}),
);
const stepsOf = (source) => parseScript(source).map(({ step }) => step);
const problemOf = (source) => scanScript(source, 'a.lp').problems[0];

describe('properties', () => {
  const options = { seed: 5, numRuns: 1500 };

  test('printing then parsing gives back any steps, also through UTF-8 and under any comment', () => {
    fc.assert(
      fc.property(fc.array(anyStep, { maxLength: 4 }), text, (steps, comment) => {
        const source = [printComment(comment), ...steps.map(printStep)].join('\n');
        expect(stepsOf(Buffer.from(source).toString())).toEqual(steps);
      }),
      options,
    );
  });

  test('indentation and CRLF change no step', () => {
    fc.assert(
      fc.property(anyStep, fc.constantFrom('  ', '\t'), (step, indent) => {
        expect(
          stepsOf(
            printStep(step)
              .split('\n')
              .map((line) => indent + line)
              .join('\r\n'),
          ),
        ).toEqual([step]);
      }),
      options,
    );
  });

  test('a step survives being a tool call', () => {
    fc.assert(
      fc.property(anyStep, (step) => void expect(stepOf(callOf(step))).toEqual(step)),
      options,
    );
  });

  test('any text gives entries or problems, never a crash', () => {
    const line = fc
      .tuple(fc.constantFrom('TYPE ', 'EVAL ', 'PRESS ', 'CHECK ', 'SCROLL ', 'ASSERT '), text)
      .map((parts) => parts.join(''));
    fc.assert(
      fc.property(line, (source) => {
        const { entries, problems } = scanScript(source);
        expect(entries.length + problems.length).toBeGreaterThan(0);
      }),
      options,
    );
  });
});

test.each([
  ['CLICK a.next > b', { command: 'CLICK', selector: 'a.next > b' }],
  [`CLICK 'a[title='x']'`, { command: 'CLICK', selector: `a[title='x']` }],
  [`TYPE "#a" it's \\n`, { command: 'TYPE', selector: '#a', value: "it's \\n" }],
  [`TYPE '#a' ''`, { command: 'TYPE', selector: '#a', value: '' }],
  [`TYPE '#a' '“quoted”'`, { command: 'TYPE', selector: '#a', value: '“quoted”' }],
  [`TYPE '#a' json"one\\ntwo"`, { command: 'TYPE', selector: '#a', value: 'one\ntwo' }],
  [`CHECK '#a' FALSE`, { command: 'CHECK', selector: '#a', checked: false }],
  ['SCROLL', { command: 'SCROLL', x: 0, y: 0 }],
  ['SCROLL 300', { command: 'SCROLL', x: 0, y: 300 }],
  ['PRESS Control+a', { command: 'PRESS', key: 'Control+a' }],
  [`GOTO 'http://a.test/x y'`, { command: 'GOTO', url: 'http://a.test/x y' }],
  ['EVAL """\n\n  one\n\ntwo\n  """', { command: 'EVAL', script: '  one\n\ntwo' }],
])('reads %j', (source, step) => {
  expect(stepsOf(source)).toEqual([step]);
});

test('prefers the quotes that Lightpanda records', () => {
  const printed = ['a', "a'b", `a'b"c`].map((selector) => printStep({ command: 'CLICK', selector }));
  expect(printed).toEqual([`CLICK 'a'`, `CLICK "a'b"`, `CLICK '''a'b"c'''`]);
});

test('an entry knows its lines, and the comment above it but not a heal header', () => {
  const entries = parseScript(`# one\n# two\n# [Auto-healed] Original: X\n\nEVAL '''\n1\n'''\nsay hello`);
  expect(entries).toMatchObject([
    { line: 5, endLine: 7, comment: 'two' },
    { line: 8, text: 'say hello', comment: undefined },
  ]);
});

test.each([
  ['CLICK ‘#a’', /Curly quotes/],
  ["TYPE '#a' “hello”", /Curly quotes/],
  ["TYPE '#a’ 'x'", /Curly quotes/],
  ["CLICK '#a' # the button", /line of its own/],
  ["TYPE '#a'", /missing/],
  ["TYPE #a 'x'", /needs quotes/],
  ["CLICK ''", /selector is empty/],
  ["EXTRACT '''\n{}", /never closed/],
  ['SCROLL down', /whole numbers/],
  ["CHECK '#a' maybe", /true or false/],
  ['BACK 2', /no arguments/],
])('refuses %j with its place, its cause and the usage', (source, cause) => {
  const problem = problemOf(`\n${source}`);
  expect(problem.message).toMatch(/^a\.lp:2: /);
  expect(problem.message).toMatch(cause);
  expect(problem).toMatchObject({ code: 'bad_script', hint: expect.stringMatching(/^Usage: [A-Z]/) });
});

test.each([
  ["click '#a'", /uppercase: write CLICK/],
  ["CLICK'#a'", /space must follow/],
  ["CLIKC '#a'", /Did you mean CLICK/],
  ['// note', /starts with #/],
  ['buy some milk', /no model/],
])('with no model, %j is explained', (line, cause) => {
  const { message, hint } = plainLineError(line);
  expect(`${message} ${hint}`).toMatch(cause);
});
