import { createBrowser } from '@lp/core';
import { viewOf } from '@lp/core/internal';
import { Secrets, ToolContext } from '@lp/core/tools';
import { describe, expect, onTestFinished, test } from 'vitest';
import { html, json, needs, serve } from '../../../../test/support/index.js';
import { Run } from '../run/run.js';
import { Unresolved } from './finder.js';
import { parseObjective } from './objective.js';
import { Performer } from './performer.js';
import { wordStore } from './wording.js';

async function open(body: string, { engine = 'auto', routes = {}, variables = {} } = {}) {
  const site = await serve({ '/': html(body), ...routes });
  const browser = createBrowser({ engine });
  onTestFinished(() => browser.close());
  const context = new ToolContext({ browser, caller: 'script', secrets: new Secrets({ env: {}, variables }) });
  const performer = new Performer(context);
  const run = new Run();
  async function does(objective: string) {
    const clauses = parseObjective(objective);
    for (const [index, clause] of clauses.entries()) {
      expect(clause.verb, clause.text).not.toMatch(/task|judge/);
      await performer.perform(clause, { run, signal: run.signal, later: clauses.slice(index + 1) });
    }
    return { ...run.state };
  }
  await does(`Open ${site.base}`);
  return { does, site, run, context };
}

const SENT = "store the text of `#query` as 'sent'";

describe.each(['static', 'dom', ...(needs('chromium') ? ['browser'] : [])])('on %s', (engine) => {
  test('fills a form by label, placeholder, neighbouring text and name', async () => {
    const { does } = await open(
      `<a href="/elsewhere">Send</a><form action="/echo">
      <label>E-mail address * <input name="a"></label><input name="b" placeholder="City">
      <table><tr><td>Phone:<td><input name="c"><tr><td>Fax:<td><input name="x"></table><input name="first_name" aria-label="Given">
      <label for="s">Size</label><select id="s" name="d"><option value="Large">Small<option value="l">Large</select>
      <label for="e">I agree to the terms</label><input type="checkbox" id="e" name="e" style="display:none">
      <input type="radio" name="f" value="1"> Post <input type="radio" name="f" value="2"> Courier
      <button hidden>Send</button><button>Send</button></form>`,
      { engine },
    );
    const state = await does(
      `Type a1 into the 'E-mail address' field, fill City with Oslo, enter 42 in 'Phone', type Ann into the first name field,
       select 'large' from Size, check the terms checkbox, check 'Courier'. Verify the 'Size' dropdown is 'Large'
       Verify the 'Courier' radio is checked, click 'Send', and ${SENT}`,
    );
    expect(state.sent).toBe('a=a1&b=Oslo&c=42&x=&first_name=Ann&d=l&e=on&f=2');
  });
});

describe('clicking', () => {
  const ROWS = `<a href="/echo?cart">Cart (2)</a><a href="/echo?all">Delete account</a><a href="/echo?in">LOG IN</a>
    <a href="/echo?card"><h3>Owl</h3><p>Wise</p></a><a href="/echo?help">Help</a><a href="/echo?help">Help</a>
    <table><tr><td>Bobby<td><a href="/echo?bobby">Edit</a><tr><td>Bob<td><a href="/echo?bob">Edit</a></table>`;

  test.each([
    ["Click 'Cart'", 'cart'],
    ['click the login button', 'in'],
    ["Click the 'Owl' link", 'card'],
    ["Click 'Help'", 'help'],
    ["Click 'Edit' in the 'Bob' row", 'bob'],
    ["Click the first 'Edit' link", 'bobby'],
    ["Click the last 'Edit' link", 'bob'],
    ["Click 'a[href$=all]'", 'all'],
  ])('%s', async (step, sent) => expect(await (await open(ROWS)).does(`${step}, ${SENT}`)).toEqual({ sent }));

  test('never settles for part of a name, or for one of several', async () => {
    const { does, site } = await open(ROWS);
    const missing = await does("Click 'Delete'").catch((error) => error);
    expect(missing).toMatchObject({ code: 'not_found', hint: expect.stringContaining("'Delete account'") });
    expect(missing).not.toBeInstanceOf(Unresolved);
    await expect(does('Click Delete')).rejects.toBeInstanceOf(Unresolved);
    await expect(does("Click 'Edit'")).rejects.toThrow("2 elements fit 'Edit'");
    expect(site.seen.map(({ path }) => path)).not.toContain('/echo');
  });

  test('waits for what a script adds, and works an ARIA list', async () => {
    const { does } = await open(`<p id="out"></p><script>
      setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<div role="combobox" aria-label="Fruit" onclick="list.hidden = false">Pick</div>' +
        '<div id="list" role="listbox" hidden><div role="option" onclick="out.textContent = this.textContent + 1">Fig</div></div>'), 1200)</script>`);
    await does("Select 'Fig' from 'Fruit' and wait for 'Fig1'");
  });
});

describe('checks', () => {
  const PAGE = `<h1>Your <b>cart</b></h1><p hidden>Secret sale</p><ul><li>One<li>Two</ul><button disabled>Pay now</button>
    <a href="/x">Terms</a><dl><dt>Total<dd>$12.50</dl><input type="submit" value="Update">`;

  test.each([
    ["'your CART' is visible", true],
    ["'Update' is visible", true],
    ["'Secret sale' is visible", false],
    ["'Secret sale' is not visible", true],
    ["the 'Pay' button is visible", true],
    ["the 'Terms' button is visible", false],
    ["the 'Pay now' button is enabled", false],
    ["the 'Gone' button is disabled", false],
    ["the heading is 'Your cart'", true],
    ["'Total' is '{{total}}'", true],
    ["'Tax' is not '1'", false],
    ['2 elements match `li`', true],
    ['`li` count is 3', false],
    ["the title is 't'", true],
    ["the URL contains '/login'", false],
  ])('Verify %s: %s', async (check, passed) => {
    const { does, run } = await open(PAGE, { variables: { total: '$12.50' } });
    await does(`Verify ${check}`).catch((error) => expect(error.code).toBe('assertion_failed'));
    expect(run.verdict({ summary: '' }).assertions.details).toMatchObject([{ step: `Verify ${check}`, passed }]);
  });

  test('a page with an error status fails its Open', async () => {
    await expect((await open(PAGE)).does('Open /gone')).rejects.toMatchObject({ code: 'http_status' });
  });

  test('an action fails on a refused form or a server error', async () => {
    const forms = '<form><input required><button>Send</button></form><a href="/boom">Boom</a>';
    const { does } = await open(forms, { routes: { '/boom': { status: 500, body: 'Sorry' } } });
    await expect(does("Click 'Send'")).rejects.toMatchObject({ code: 'verification_failed' });
    await expect(does("Click 'Boom'")).rejects.toMatchObject({ code: 'http_status' });
  });

  test('a stored value can be worded as a clause that finds it again', async () => {
    const { does, context } = await open("<p class=hello>It's you, Q. Tester!</p><i>7</i><b>7</b>");
    const view = await viewOf(await context.page());
    expect(await does(wordStore(view, 'who', 'Q. Tester'))).toEqual({ who: 'Q. Tester' });
    expect([wordStore(view, 'n', '7'), wordStore(view, 'n', 'absent')]).toEqual([undefined, undefined]);
  });
});

describe('API steps', () => {
  const routes = {
    '/cookie': { headers: { 'set-cookie': 'sid=1' }, body: 'set' },
    '/items': { ...json(0), status: 201, body: '{"items": [{"id": 12345678901234567890, "tags": ["a"]}]}' },
  };

  test('send JSON without cookies, and store from the reply', async () => {
    const { does, site } = await open('', { routes, variables: { name: 'a "b"', n: '3' } });
    const state = await does(`Open /cookie
      POST /items with body {"name": "{{name}}", "n": {{n}}, "bare": {{name}}}
      Expect status 201, store $.items.0.id as 'id', store $.items[0].tags as 'tags'
      GET /echo?id={{id}}
      Verify stored 'tags' equals '["a"]'`);
    expect(state.id).toBe('12345678901234567890');
    expect(JSON.parse(site.writes()[0].body)).toEqual({ name: 'a "b"', n: 3, bare: 'a "b"' });
    expect(site.writes()[0].headers.cookie).toBeUndefined();
    expect(site.seen.at(-1).query).toBe('id=12345678901234567890');
  });

  test('a wrong status or a missing path fails', async () => {
    const { does } = await open('', { routes });
    await expect(does('GET /items. Expect status 200')).rejects.toThrow('Expected status 200, but found status 201');
    await expect(does("Expect status 201, store $.constructor as 'x'")).rejects.toThrow(
      'Expected a value at $.constructor',
    );
  });
});
