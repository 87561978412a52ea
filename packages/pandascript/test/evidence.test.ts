import { TOTP } from 'otpauth';
import { describe, expect, test } from 'vitest';
import { html, needs, serve } from '../../../test/support/index.js';
import { scriptOf } from './support.js';

async function statusOf(body, lines, { routes = {}, name = 'flow.lp', ...options } = {}) {
  const site = await serve({ '/': typeof body === 'string' ? html(body) : body, ...routes });
  const first = name.endsWith('.js') ? `const page = await new Page().goto('${site.base}');` : `GOTO ${site.base}`;
  const { status, error } = await scriptOf(`${first}\n${lines}\n`, name).run(options);
  return error?.code ?? status;
}

describe('words on a page', () => {
  test.each([
    ['Status: Unpaid', 'Paid', false],
    ['Status:<b>paid</b>, thanks', 'Paid', true],
    ['11 results', '1 result', false],
    ['$12.50', '$12', false],
    ['$12.50', '50', false],
    ['Balance: -$5', '$5', false],
    ['Pages 3-5', '5', true],
    ['It costs $12.', '$12', true],
    ['You can’t pay', 'You can', false],
    ['ご注文が完了しました', '完了', true],
    ['<a href="/">Home</a><a href="/">About</a>', 'About', true],
    ['A new iPhone', 'Phone', false],
    ['<select><option>France<option>Germany</select>', 'Germany', false],
    ['<select><option>France<option>Germany</select>', 'France', true],
    ['<select size="2"><option>France<option>Germany</select>', 'Germany', true],
  ])('%s shows %j: %s', async (body, words, isShown) => {
    const statuses = [isShown ? 'passed' : 'assertion_failed', isShown ? 'assertion_failed' : 'passed'];
    expect([
      await statusOf(body, `Verify "${words}" is visible`),
      await statusOf(body, `Verify "${words}" is not visible`),
    ]).toEqual(statuses);
  });

  test.each(['Verify the page contains "paid"', "ASSERT 'body' 'paid'"])('%s takes part of a word', async (line) =>
    expect(await statusOf('Unpaid', line)).toBe('passed'),
  );

  test.each(['Verify "{{x}}" is not visible', 'Verify the title contains "{{x}}"', "ASSERT 'body' '{{x}}'"])(
    '%s does not pass on an empty variable',
    async (line) => expect(await statusOf('Hi', line, { variables: { x: '' } })).toBe('assertion_failed'),
  );
});

test.each([
  ['the URL is "/cart"', 'passed'],
  ['the URL is "/cart?step=2"', 'passed'],
  ['the URL is not "/cart"', 'assertion_failed'],
  ['the URL is "/cart?step=1"', 'assertion_failed'],
  ['the URL is "/"', 'assertion_failed'],
  ['the alert is not visible', 'passed'],
  ["'Plain' is enabled", 'assertion_failed'],
])('Verify %s: %s', async (check, status) => {
  const routes = { '/cart': html('<p role="alert"></p><p>Plain</p>') };
  expect(await statusOf('', `Open /cart?step=2\nVerify ${check}`, { routes })).toBe(status);
});

describe('what must not appear', () => {
  const saving = (code) => `<button onclick="${code}">Save</button><p id="note"></p>`;
  const LATE = saving("setTimeout(() => note.textContent = 'Could not save', 700)");
  const FADING = saving("note.textContent = 'Could not save'; setTimeout(() => note.textContent = '', 700)");

  test.each([
    [LATE, 'does not appear', 'assertion_failed'],
    [FADING, 'does not appear', 'assertion_failed'],
    [FADING, 'is not visible', 'assertion_failed'],
    [FADING, 'disappears', 'passed'],
    [saving("setTimeout(() => note.textContent = 'Saved', 700)"), 'does not appear', 'passed'],
  ])('%s: it %s', async (body, check, status) =>
    expect(await statusOf(body, `Click "Save" and verify "Could not save" ${check}`)).toBe(status),
  );
});

describe('an error page', () => {
  const DOWN = { status: 503, body: html('<h1>Back soon</h1>') };
  const EXTRACT = `EXTRACT '{"a":"h1"}'`;

  test.each([
    [EXTRACT, 'http_status'],
    ['', 'http_status'],
    ['Store the title as t', 'http_status'],
    ['Verify "Error" is not visible', 'http_status'],
    [`ASSERT 'h1' 'Back soon'\n${EXTRACT}`, 'passed'],
    [`${EXTRACT}\nASSERT 'h1' 'Back soon'`, 'passed'],
    ['Verify "Back soon" is visible', 'passed'],
  ])('then %j: %s', async (lines, status) => expect(await statusOf(DOWN, lines)).toBe(status));

  test('fails a JavaScript script that extracts without a check', async () => {
    expect(await statusOf(DOWN, "page.extract({ a: 'h1' })", { name: 'a.js' })).toBe('http_status');
    expect(await statusOf(DOWN, "page.assert('h1'); page.extract({ a: 'h1' })", { name: 'a.js' })).toBe('passed');
  });

  test.each([
    ['<a href="/gone">Go</a>', 'http_status'],
    [`<button onclick="fetch('/broken', { method: 'POST' })">Go</button>`, 'http_status'],
    [`<button onclick="navigator.sendBeacon('/broken')">Go</button>`, 'passed'],
  ])('after a click on %s: %s', async (body, status) =>
    expect(await statusOf(body, 'Click "Go"', { routes: { '/broken': { status: 500, body: '' } } })).toBe(status),
  );
});

describe.each(['static', 'dom', ...(needs('chromium') ? ['browser'] : [])])('a form on %s', (engine) => {
  const REQUIRED = '<form><input name="a" required><input name="b"><button>Go</button></form>';

  test.each([
    ["CLICK 'button'", 'verification_failed'],
    ["TYPE '[name=b]' 'x'\nPRESS 'Enter'", 'verification_failed'],
    ["CLICK 'button'\nASSERT 'form'", 'passed'],
  ])('that is refused by %j: %s', async (lines, status) =>
    expect(await statusOf(REQUIRED, lines, { engine })).toBe(status),
  );

  test.runIf(engine !== 'static')('that a script refuses is not sent, and one that it empties is', async () => {
    const custom = `<form><input id="a"><button>Go</button></form><script>a.setCustomValidity('No')</script>`;
    const emptied = `<form onsubmit="this.reset(); a.focus(); return false"><input id="a" required><button>Go</button></form>`;
    const lines = "TYPE '#a' 'x'\nCLICK 'button'";
    expect(await statusOf(custom, lines, { engine })).toBe('verification_failed');
    expect(await statusOf(emptied, lines, { engine })).toBe('passed');
  });
});

test.each([
  ['<h1>Login failed</h1>', {}, 'verification_failed'],
  ['<h1>Welcome</h1><p role="alert">Falsches Passwort</p>', { 'set-cookie': 'sid=1' }, 'verification_failed'],
  ['<h1>Shop</h1>', {}, 'verification_failed'],
  ['<h1>Shop</h1><a href="/">Log in</a>', { 'set-cookie': 'sid=1' }, 'verification_failed'],
  ['<h1>Hello</h1><input autocomplete="one-time-code">', { 'set-cookie': 'sid=1' }, 'verification_failed'],
  ['<h1>Shop</h1>', { 'set-cookie': 'sid=1' }, 'passed'],
  ['<h1>Shop</h1><p>ada</p>', {}, 'passed'],
  ['<p role="alert">Your card is invalid</p><a href="/out">Log out</a>', {}, 'passed'],
])('a login that is answered by %s %j: %s', async (answer, headers, status) => {
  const form = html(
    '<form method="post"><input name="u"><input type="password" name="p"><button>Log in</button></form>',
  );
  const route = ({ method }) => (method === 'POST' ? { body: html(answer), headers } : form);
  expect(await statusOf(route, 'LOGIN', { env: { LP_USERNAME: 'ada', LP_PASSWORD: 'hunter22' } })).toBe(status);
});

test.each([
  ['GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ', 'passed'],
  ['otpauth://totp/Shop:ada?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ', 'passed'],
  ['JBSW Y3DP EHPK 3PXP', 'verification_failed'],
  ['not a key!', 'usage'],
])('a login that asks for a one-time code, with the key %s: %s', async (key, status) => {
  const form = (fields) => html(`<form method="post">${fields}<button>Continue</button></form>`);
  const app = new TOTP({ secret: 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ' });
  const route = ({ method, body }) => {
    if (method !== 'POST') return form('<input name="u"><input type="password" name="p">');
    const token = new URLSearchParams(String(body)).get('c');
    return token && app.validate({ token }) !== null
      ? html('<a href="/out">Log out</a>')
      : form('<input name="c" autocomplete="one-time-code">');
  };
  const env = { LP_SHOP_USERNAME: 'ada', LP_SHOP_PASSWORD: 'hunter22', LP_SHOP_TOTP_SECRET: key };
  expect(await statusOf(route, 'LOGIN', { env })).toBe(status);
});

test.each([
  ['a.lp', '# To do\n\n'],
  ['a.js', '// To do\n'],
])('%s with no steps is an error', async (name, source) =>
  expect(await scriptOf(source, name).run()).toMatchObject({ status: 'error', error: { code: 'bad_script' } }),
);
