import { createBrowser } from '@lp/core';
import { ToolContext } from '@lp/core/tools';
import { describe, expect, onTestFinished, test } from 'vitest';
import { html, needs, serve, tempDir } from '../../../test/support/index.js';

async function open(engine, body, routes = {}) {
  const site = await serve({ '/': html(body), ...routes });
  const browser = createBrowser({ engine });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.base);
  return { site, browser, page };
}

const CHROMIUM = needs('chromium') ? ['browser'] : [];
const noting = (types, note = 'type') =>
  `<script>notes = []; for (const type of '${types}'.split(' ')) addEventListener(type, (event) => notes.push(${note}))</script>`;

describe.each(['dom', ...CHROMIUM])('the events on %s', (engine) => {
  const BUTTONS = noting(
    'mousedown mouseup click dblclick contextmenu auxclick',
    '[type, event.button, event.detail].join()',
  );

  test('of a double click and a right click', async () => {
    const { page } = await open(engine, `<p>File</p>${BUTTONS}`);
    await page.dblclick('p');
    expect(await page.evaluate('notes.splice(0).join(" ")')).toBe(
      'mousedown,0,1 mouseup,0,1 click,0,1 mousedown,0,2 mouseup,0,2 click,0,2 dblclick,0,2',
    );
    await page.click('p', { button: 'right' });
    expect(await page.evaluate('notes.join(" ")')).toBe('mousedown,2,1 contextmenu,2,0 mouseup,2,1 auxclick,2,1');
  });

  test('of typing, which adds to what the field holds', async () => {
    const { page } = await open(engine, `<input id="city" value="S">${noting('keyup', 'event.key')}`);
    await page.type('input', 'ão P');
    expect(await page.evaluate('[city.value, notes]')).toEqual(['São P', ['o', ' ', 'P']]);
  });

  test('of a drag, which carries its data', async () => {
    const { page } = await open(
      engine,
      `<p draggable="true" ondragstart="event.dataTransfer.setData('text', 'owl')">Card</p>
      <h1 ondragover="return false" ondrop="this.textContent = event.dataTransfer.getData('text'); return false">Bin</h1>
      <h2>Wall</h2>${noting('dragstart drop dragend click')}`,
    );
    await page.drag('p', 'h2');
    await page.drag('p', 'h1');
    expect(await page.evaluate('notes.join(" ")')).toBe('dragstart dragend dragstart drop dragend');
    expect(await page.extract({ bin: 'h1' })).toEqual({ bin: 'owl' });
  });

  test('of a file that a button asks for', async () => {
    const { page } = await open(
      engine,
      `<button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: async ({ target }) => this.textContent = await target.files[0].text() }).click()">Attach</button>`,
    );
    await page.upload('button', [{ name: 'a.txt', type: 'text/plain', bytes: Buffer.from('Owl') }]);
    expect(await page.extract({ name: 'button' })).toEqual({ name: 'Owl' });
  });

  test('that a wait for text waits for', async () => {
    const { page } = await open(
      engine,
      `<p id="state">Unpaid</p><script>setTimeout(() => state.textContent = 'Paid', 700)</script>`,
    );
    await page.waitForText('paid');
    await page.waitForText('Unpaid', { gone: true });
    await expect(page.waitForText('Pai', { timeout: 50 })).rejects.toMatchObject({ code: 'wait_failed' });
  });
});

describe.each(['static', 'dom', ...CHROMIUM])('history on %s', (engine) => {
  test('goes forward within a document and between two', async () => {
    const { page, site } = await open(engine, '<a href="#end">End</a>', { '/next': html('Next') });
    await page.click('a');
    await page.back();
    expect((await page.forward()).url).toBe(`${site.base}/#end`);
    await page.goto(`${site.base}/next`);
    await page.back();
    expect((await page.forward()).url).toBe(`${site.base}/next`);
    await expect(page.forward()).rejects.toMatchObject({ code: 'not_actionable' });
  });

  test('reloads a page afresh, and sends no write again', async () => {
    let visits = 0;
    const routes = {
      '/count': () => ({ headers: { 'cache-control': 'max-age=600' }, body: html(`<h1>${++visits}</h1>`) }),
    };
    const { page, site } = await open(engine, '<form method="post" action="/count"><button>Go</button></form>', routes);
    await page.click('button');
    await page.back();
    await page.forward();
    await page.reload();
    const before = visits;
    await page.reload();
    expect(await page.extract({ visits: 'h1' })).toEqual({ visits: String(before + 1) });
    expect(site.writes()).toHaveLength(1);
  });
});

test('a new window size restyles a static page, and holds for the next', async () => {
  const style = '<style>@media (max-width: 500px) { p { display: none } }</style><p>Wide</p>';
  const { page, site } = await open('auto', style, {
    '/next': html('<h1></h1><script>document.querySelector("h1").append(innerWidth)</script>'),
  });
  expect(await page.markdown()).toContain('Wide');
  await page.resize({ width: 390, height: 700 });
  expect(await page.markdown()).not.toContain('Wide');
  await page.goto(`${site.base}/next`);
  expect(await page.extract({ width: 'h1' })).toEqual({ width: '390' });
});

test.runIf(needs('chromium'))('a drag that a script follows by the mouse moves to Chromium', async () => {
  const { page } = await open(
    'auto',
    `<p>Card</p><h1>Bin</h1>${noting('mousedown mouseup', 'event.target.localName')}`,
  );
  await page.drag('p', 'h1');
  expect([page.engine, await page.evaluate('notes')]).toEqual(['browser', ['p', 'h1']]);
});

describe('for a model', () => {
  async function tools(body, routes = {}) {
    const { browser, page, site } = await open('auto', body, routes);
    const context = new ToolContext({ browser, page, caller: 'model', workdir: tempDir() });
    const says = async (name, args = { selector: 'button, a' }) => {
      const { text, notes } = await context.call(name, args);
      return [text, ...notes].join('\n');
    };
    return { site, browser, says };
  }

  test.each([
    ['saveDraft()', /Script error: .*saveDraft/],
    ["fetch('/gone')", /GET \S+\/gone got 404/],
    ["fetch('/echo', { method: 'PUT' })", /Sent PUT \S+\/echo, which got 200/],
    ["localStorage.cart = 1; document.cookie = 'seen=1'", /Changed cookie seen, localStorage cart\./],
    ["this.className = 'on'", /The markup changed/],
  ])('a click that runs %s says so', async (code, said) => {
    const text = await (await tools(`<button onclick="${code}">Go</button>`)).says('click');
    expect(text).toMatch(said);
    expect(text).not.toContain('Nothing');
  });

  test('a question is agreed to only once it was seen, and only once', async () => {
    const { says, site } = await tools(
      `<button onclick="confirm('Delete all?') && fetch('/echo', { method: 'DELETE' })">Go</button>`,
    );
    expect(await says('click')).toMatch(/Dismissed a dialog \(confirm\): "Delete all\?"/);
    await says('dialog', { accept: true });
    expect(await says('click')).toContain('Accepted a dialog');
    expect(await says('click')).toContain('Dismissed a dialog');
    expect(site.writes()).toHaveLength(1);
  });

  test('a PDF that opens in a new tab is a download', async () => {
    const pdf = { headers: { 'content-type': 'application/pdf' }, body: '%PDF-1.4' };
    const { says, browser } = await tools('<a href="/bill.pdf" target="_blank">Bill</a>', { '/bill.pdf': pdf });
    expect(await says('click')).toMatch(/Downloaded 8 bytes to .*bill\.pdf$/);
    expect(browser.pages()).toHaveLength(1);
  });

  test('half a character does not reach it', async () => {
    const { says } = await tools(`<p></p><script>document.querySelector('p').append('🦉'.slice(0, 1))</script>`);
    expect((await says('tree', {})).isWellFormed()).toBe(true);
  });
});
