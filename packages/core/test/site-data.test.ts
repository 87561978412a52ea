import { createBrowser } from '@lp/core';
import { describe, expect, test } from 'vitest';
import { startChromium } from '../../../test/support/chromium.js';
import { html, needs, serve, startLp, tempDir } from '../../../test/support/index.js';

/** `add` and `remove` change a store with generated keys and an index. `show` puts all that the page has stored in #out. */
const NOTES = html(`<p id=out></p><script>
  const done = (request) => new Promise((resolve, reject) => { request.onsuccess = () => resolve(request.result); request.onerror = reject });
  const opening = indexedDB.open('notes', 2);
  opening.onupgradeneeded = () => opening.result.createObjectStore('all', { keyPath: 'id', autoIncrement: true }).createIndex('tags', 'tags', { multiEntry: true });
  const opened = done(opening);
  const store = async (mode) => (await opened).transaction('all', mode).objectStore('all');
  const add = async (text) => done((await store('readwrite')).add({ text, tags: ['x'], at: new Date(5), bytes: new Uint8Array([7]) })).then(show);
  const remove = async (id) => done((await store('readwrite')).delete(id)).then(show);
  async function show() {
    const notes = await done((await store()).index('tags').getAll('x'));
    out.textContent = [sessionStorage.token, ...notes.map(({ id, text, at, bytes }) => [id, text, at.getTime(), bytes[0]].join(' '))];
  }
  show()</script>`);
const OUT = { out: '#out' };
const ENGINES = needs('chromium') ? ['dom', 'browser'] : ['dom'];

async function withNotes(browser, base) {
  const page = await browser.newPage();
  await page.goto(base);
  await page.evaluate("sessionStorage.token = 't1'; await add('owl'); await add('wren'); await remove(2)");
  return page;
}

test('IndexedDB lasts from page to page on dom, and so does its key generator', async () => {
  const { base } = await serve({ '*': NOTES });
  await using browser = createBrowser();
  const page = await withNotes(browser, base);
  await page.goto(`${base}/next`);
  await page.evaluate("add('lark')");
  expect([page.engine, await page.extract(OUT)]).toEqual(['dom', { out: 't1,1 owl 5 7,3 lark 5 7' }]);
  await page.evaluate("(await opened).close(); await done(indexedDB.deleteDatabase('notes'))");
  expect((await browser.storageState()).origins[0].indexedDB).toBeUndefined();
});

test('a read waits for thousands of requests to a database', async () => {
  const { base } = await serve({
    '/': html(`<p id=out></p><script>const opening = indexedDB.open('many');
      opening.onupgradeneeded = () => { const store = opening.result.createObjectStore('all'); for (let n = 0; n < 5000; n++) store.put(n, n) };
      opening.onsuccess = () => { opening.result.transaction('all').objectStore('all').count().onsuccess = ({ target }) => { out.textContent = target.result } }</script>`),
  });
  await using browser = createBrowser();
  expect(await browser.fetch(base, { extract: OUT })).toMatchObject({ engine: 'dom', data: { out: '5000' } });
});

describe.each(ENGINES)('a login that was saved on %s', (saver) => {
  test.each(ENGINES)('is whole on %s', async (engine) => {
    const { base } = await serve({ '/': NOTES });
    await using first = createBrowser({ engine: saver });
    await withNotes(first, base);
    const storageState = JSON.parse(JSON.stringify(await first.storageState()));
    await using second = createBrowser({ engine, storageState });
    expect((await second.fetch(base, { extract: OUT })).data).toEqual({ out: 't1,1 owl 5 7' });
  });
});

test('a storage state with a broken database is refused by name', async () => {
  const origins = [{ origin: 'http://a.test', localStorage: [], indexedDB: [{ name: 'notes' }] }];
  const cwd = tempDir({ 'state.json': JSON.stringify({ cookies: [], origins }) });
  const { code, stderr } = await startLp(['fetch', 'data:,', '--auth', 'state.json'], { cwd }).done;
  expect([code, stderr]).toEqual([2, expect.stringContaining('no valid "indexedDB"')]);
});

describe.skipIf(!needs('chromium'))('with Chromium', () => {
  test('a move keeps what earlier pages stored, and adds what this one stored once', async () => {
    const { base } = await serve({ '*': NOTES });
    await using browser = createBrowser();
    const page = await withNotes(browser, base);
    await page.goto(`${base}/next`);
    await page.evaluate("add('lark')");
    await page.screenshot();
    await page.evaluate("add('crow')");
    expect(await page.extract(OUT)).toEqual({ out: 't1,1 owl 5 7,3 lark 5 7,4 crow 5 7' });
    const row = await browser.fetch(base, { extract: OUT });
    expect(row).toMatchObject({ engine: 'browser', data: { out: ',1 owl 5 7,3 lark 5 7,4 crow 5 7' } });
  });

  test("a page sees another tab's change", async () => {
    const { base } = await serve({ '/': NOTES });
    await using browser = createBrowser();
    const reader = await browser.newPage();
    await reader.goto(base);
    await withNotes(browser, base);
    await reader.evaluate('show()');
    expect(await reader.extract(OUT)).toEqual({ out: ',1 owl 5 7' });
  });

  test("Playwright's own storage state loads on dom", async () => {
    const { base } = await serve({ '/': NOTES });
    const own = await startChromium();
    const page = await own.context.newPage();
    await page.goto(base);
    await page.evaluate("add('owl')");
    const cwd = tempDir({ 'state.json': JSON.stringify(await own.context.storageState({ indexedDB: true })) });
    await own.close();
    const { stdout } = await startLp(['fetch', base, '--auth', 'state.json', '--engine', 'dom'], { cwd }).done;
    expect(stdout).toContain('1 owl 5 7');
  });
});
