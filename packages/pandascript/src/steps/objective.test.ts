import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EXAMPLES } from './grammar/index.js';
import { quote } from './grammar/quotes.js';
import { MAX_OBJECTIVE_LENGTH, parseObjective, wordingsFor } from './objective.js';

const meanings = (text: string) => parseObjective(text).map(({ text: _, said: __, ...meaning }) => meaning);
const outline = (text: string) => parseObjective(text).map(({ verb, text }) => `${verb}: ${text}`);

const loose = (name: string, kind?: string) => ({ name, loose: true, ...(kind && { kind }) });
const verify = (check: object) => ({ verb: 'verify', check: { negated: false, ...check } });
const compare = (source: object, comparison: string, expected: string, negated = false) =>
  verify({ test: 'compare', source, comparison, expected, negated });

describe('clauses that need no model', () => {
  test.each([
    ['Open {{ base_url }}/login', { verb: 'open', url: '{{base_url}}/login' }],
    ['go to example.com/a,b?q=1.', { verb: 'open', url: 'example.com/a,b?q=1' }],
    ['Navigate to <http://127.0.0.1:8080>', { verb: 'open', url: 'http://127.0.0.1:8080' }],
    ["Visit '/cart'", { verb: 'open', url: '/cart' }],
    ['Scroll to the bottom of the page', { verb: 'scroll', to: 'bottom' }],
    ['Click `Save`', { verb: 'click', element: { name: 'Save' } }],
    ['Log in with {{u}} and $LP_PASSWORD', { verb: 'login', username: '{{u}}', password: '$LP_PASSWORD' }],
    ["Check the box labelled 'Keep'", { verb: 'check', checked: true, element: { name: 'Keep', kind: 'checkbox' } }],
    ['Verify: "Hi" text visible', verify({ test: 'text', text: 'Hi' })],
    ['Verify URL contains orders', compare({ of: 'url' }, 'contains', 'orders')],
    ['Go back', { verb: 'back' }],
    ["Click 'Terms, and then some.'", { verb: 'click', element: { name: 'Terms, and then some.' } }],
    ['Click the “Don’t save” button', { verb: 'click', element: { name: 'Don’t save', kind: 'button' } }],
    ["click 'Bob's page'", { verb: 'click', element: { name: "Bob's page" } }],
    ['Click on Add to cart', { verb: 'click', element: loose('Add to cart') }],
    ['Click Save and Continue', { verb: 'click', element: loose('Save and Continue') }],
    ['click the login button', { verb: 'click', element: loose('login', 'button') }],
    ["Click the link named 'Docs'", { verb: 'click', element: { name: 'Docs', kind: 'link' } }],
    ['Click `a[href="/x"]`', { verb: 'click', element: { css: 'a[href="/x"]' } }],
    ["Click the second 'Add' button", { verb: 'click', element: { name: 'Add', kind: 'button', nth: 1 } }],
    ["Click the last 'Add'", { verb: 'click', element: { name: 'Add', nth: -1 } }],
    [
      "Click 'Delete' in the 'Bob' row",
      { verb: 'click', element: { name: 'Delete', within: { name: 'Bob', kind: 'row' } } },
    ],
    ['Press Enter', { verb: 'press', key: 'Enter' }],
    ['Press the Delete button', { verb: 'click', element: loose('Delete', 'button') }],
    ['Type Ann into the first name field', { verb: 'type', value: 'Ann', element: loose('first name', 'field') }],
    ["Enter 'in and out' in the search box", { verb: 'type', value: 'in and out', element: loose('search', 'field') }],
    ["Fill in 'Email' with {{email}}", { verb: 'type', value: '{{email}}', element: { name: 'Email' } }],
    ["Type '' into #q", { verb: 'type', value: '', element: { css: '#q' } }],
    ["Select 'Large' from the Size dropdown", { verb: 'select', value: 'Large', element: loose('Size', 'select') }],
    ["Check 'I agree'", { verb: 'check', checked: true, element: { name: 'I agree' } }],
    ['Uncheck the newsletter checkbox', { verb: 'check', checked: false, element: loose('newsletter', 'checkbox') }],
    [
      'log in as {{username}} with password {{password}}',
      { verb: 'login', username: '{{username}}', password: '{{password}}' },
    ],
    ["Sign in with username 'q t' and password s3cret!", { verb: 'login', username: 'q t', password: 's3cret!' }],
    ["Wait for 'Saved'", { verb: 'wait', check: { test: 'text', text: 'Saved', negated: false } }],
    [
      "Wait for the text 'Loading' to disappear",
      { verb: 'wait', check: { test: 'text', text: 'Loading', negated: true, absence: 'gone' } },
    ],
    ['Wait 1.5 seconds', { verb: 'pause', ms: 1500 }],
    ["store the page title as 'title'", { verb: 'store', source: { of: 'title' }, name: 'title' }],
    [
      "Store the main heading text as 'h'",
      { verb: 'store', source: { of: 'element', element: { css: 'h1' } }, name: 'h' },
    ],
    [
      "Store the text of `#who` after 'Hi, ' before '!' as 'who'",
      { verb: 'store', source: { of: 'element', element: { css: '#who' } }, name: 'who', after: 'Hi, ', before: '!' },
    ],
    ["Verify that the URL contains '/home'", compare({ of: 'url' }, 'contains', '/home')],
    ['verify page title is "Shop"', compare({ of: 'title' }, 'is', 'Shop')],
    ["Verify the title does not contain 'Error'", compare({ of: 'title' }, 'contains', 'Error', true)],
    ["Verify the text 'Hi' is visible", verify({ test: 'text', text: 'Hi' })],
    ["Check that 'Hi' is not visible", verify({ test: 'text', text: 'Hi', negated: true })],
    ["Verify the 'Save' button is visible", verify({ test: 'visible', element: { name: 'Save', kind: 'button' } })],
    [
      "Verify the 'Save' button is enabled",
      verify({ test: 'disabled', negated: true, element: { name: 'Save', kind: 'button' } }),
    ],
    ['Verify 3 elements match `.row`', compare({ of: 'count', css: '.row' }, 'is', '3')],
    ['Verify `.row` count is 0', compare({ of: 'count', css: '.row' }, 'is', '0')],
    ["Verify stored 'id' equals '{{want}}'", compare({ of: 'stored', name: 'id' }, 'is', '{{want}}')],
    [
      'POST {{api}}/items with body {"a": "x, and y. Z", "b": [1, 2]}',
      { verb: 'request', method: 'POST', url: '{{api}}/items', body: '{"a": "x, and y. Z", "b": [1, 2]}' },
    ],
    [
      "Expect status 201, store $.items.0.id as 'id'",
      { verb: 'expect', status: 201, stores: [{ path: '$.items.0.id', name: 'id' }] },
    ],
  ])('%s', (text, meaning) => expect(meanings(text)).toEqual([meaning]));
});

test.each(EXAMPLES)('the example %j is in the grammar', (example) => {
  expect(outline(example)).toEqual([expect.not.stringMatching(/^(?:task|judge)/)]);
});

test('a refusal has the nearest wording for each part that is outside the grammar', () => {
  const clauses = parseObjective(
    "Drag the blue one away, click 'Go', and pick something. Verify the table has lots of rows",
  );
  expect(wordingsFor(clauses)).toEqual([
    expect.stringMatching(/"Drag the blue one away".*: Drag 'Write docs'/),
    expect.stringMatching(/"pick something".*: (?:Select|Choose)/),
    expect.stringMatching(/lots of rows".*: Verify the table has 3 rows/),
  ]);
});

describe('what would be a guess', () => {
  test.each([
    'Open the settings page',
    'Click the cheapest product',
    'Click the first product link',
    'Click it',
    'Click the button next to the price',
    "Click 'Buy' for the owl",
    'Type a random name into the Name field',
    'Enter password in the Password field',
    'Select the largest size from the Size dropdown',
    'Check out',
    'Check the Orders page',
    'Log in as an admin',
    'Wait for the results',
    'Delete notes.txt',
    "Store the cheapest price as 'price'",
    'Clear the cart',
    'Submit the order',
    "Do not click 'Delete'",
  ])('is a task: %s', (text) => expect(outline(text)).toEqual([`task: ${text}`]));

  test.each([
    'Verify the prices are sorted',
    'Verify Logo looks right',
    'Verify no error message is visible',
    'Verify the results are not visible',
    'Verify the total is correct',
    'Verify the price is not negative',
    'Verify there are no results',
    "Verify 'A' or 'B' is visible",
    'Verify Red Kettle and Blue Mug are not visible',
  ])('is judged: %s', (text) => expect(outline(text)).toEqual([`judge: ${text}`]));
});

describe('splitting', () => {
  test('at commas, "and", "then" and full stops', () => {
    expect(
      outline("Open {{u}}/login, log in as a with password b, and then click 'Go'. Finally, store the title as 't'"),
    ).toEqual([
      'open: Open {{u}}/login',
      'login: log in as a with password b',
      "click: click 'Go'",
      "store: store the title as 't'",
    ]);
  });

  test('joins neighbouring tasks, and keeps a judgement whole', () => {
    expect(outline('Open a.test, find an owl and buy it. Go home; verify the owl and the hat are listed')).toEqual([
      'open: Open a.test',
      'task: find an owl and buy it. Go home',
      'judge: verify the owl and the hat are listed',
    ]);
  });

  test('a verb can be shared', () => {
    expect(meanings("Verify the page shows 'A' and 'B'")[1]).toEqual(verify({ test: 'text', text: 'B' }));
    expect(outline("Verify 'A' is visible and 'B' is visible and the logo looks right")).toEqual([
      "verify: Verify 'A' is visible",
      "verify: Verify 'B' is visible",
      'judge: Verify the logo looks right',
    ]);
  });

  test.each([
    "If there is a banner, click 'Close'",
    "Click 'Delete', but only for old rows",
    "For each row, click 'Edit' and press Enter",
    "Click 'Next' and repeat until the end",
    "Verify the cart is empty, otherwise click 'Clear'",
  ])('never runs a clause outside its condition: %s', (text) => expect(outline(text)).toEqual([`task: ${text}`]));

  test('takes a numbered list', () => {
    expect(outline("1. Open a.test\r\n2. Click 'Go'")).toEqual(['open: Open a.test', "click: Click 'Go'"]);
  });

  test('refuses an objective over the limit', () => {
    expect(() => parseObjective('a'.repeat(MAX_OBJECTIVE_LENGTH + 1))).toThrow(/over the limit/);
  });
});

describe('properties', () => {
  const words = [
    'click',
    'and',
    ',',
    '.',
    'then',
    'the',
    "'",
    '"',
    '`',
    'into',
    'verify',
    'as',
    'if',
    '{',
    '}',
    'Owl',
    '\\',
  ];
  const phrase = fc
    .array(fc.oneof(fc.constantFrom(...words), fc.string({ maxLength: 4 })), { maxLength: 12 })
    .map((parts) => parts.join(' '));

  test('a quoted text comes back as it is', () => {
    fc.assert(
      fc.property(phrase, (value) => {
        const quoted = quote(value);
        fc.pre(quoted !== undefined);
        expect(meanings(`Type ${quoted} into #q and press Enter`)).toEqual([
          { verb: 'type', value, element: { css: '#q' } },
          { verb: 'press', key: 'Enter' },
        ]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test('no word of any text is dropped', () => {
    const count = (text: string) => text.split('Owl').length - 1;
    fc.assert(
      fc.property(phrase, (text) => {
        expect(count(outline(text).join())).toBe(count(text));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
