import { lookup } from 'node:dns/promises';
import { hostname } from 'node:os';
import { createBrowser } from '@lp/core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { html, json, needs, redirect, serve } from '../../../test/support/index.js';

/** Puts a pixel's value in #out, which only Chromium can do. */
const DRAW = `const draw = () => { const c = document.createElement('canvas').getContext('2d'); c.fillRect(0, 0, 1, 1);
  return c.getImageData(0, 0, 1, 1).data[3] };`;

async function open(routes, options = {}) {
  const site = await serve(routes);
  const warnings = [];
  const browser = createBrowser({
    ...options,
    onEvent: (event) => event.type === 'warning' && warnings.push(event.text),
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.base);
  const out = async () => (await page.extract({ out: '#out' })).out;
  return { site, page, out, warnings, paths: () => site.writes().map(({ path }) => path) };
}

test('evaluate moves a static page to dom with what was typed and its node ids', async () => {
  const { page, site } = await open({ '/': html('<input><button>Go</button>') });
  await page.fill('input', 'owl');
  const id = await page.waitForSelector('button');
  expect(await page.evaluate("document.querySelector('input').value")).toBe('owl');
  expect(page.escalations).toEqual([{ from: 'static', to: 'dom', reason: 'a script was asked for' }]);
  expect(await page.nodeDetails(id)).toMatchObject({ name: 'Go' });
  expect(site.seen).toHaveLength(1);
});

const CHART = { '/': html(`<h1>Chart</h1><p id=out></p><script>${DRAW} out.textContent = draw()</script>`) };

test('a pinned engine gives what it has, with a warning', async () => {
  const { page, warnings } = await open(CHART, { engine: 'dom' });
  expect(await page.extract({ title: 'h1' })).toEqual({ title: 'Chart' });
  expect(warnings.join()).toContain('pinned to dom');
  await expect(page.screenshot()).rejects.toThrow('pinned to dom');
});

test('under auto, a page that must move and cannot fails each read, and sends nothing more', async () => {
  const site = await serve({
    '/': html(`<script>${DRAW} fetch('/save', { method: 'POST', body: draw() })</script>`),
    '/plain': html('<h1>Plain</h1>'),
  });
  await using browser = createBrowser({ chrome: '/no/such/chrome' });
  const page = await browser.newPage();
  const failure = { code: 'needs_engine', hint: expect.stringMatching(/Install one.*--engine dom/) };
  await expect(page.goto(site.base)).rejects.toMatchObject(failure);
  await expect(page.markdown()).rejects.toMatchObject(failure);
  expect((await page.goto(`${site.base}/plain`)).engine).toBe('static');
  expect(site.writes()).toEqual([]);
});

test('a page that navigates in a loop is stopped', async () => {
  await expect(open({ '/': '<meta http-equiv=refresh content=0>' })).rejects.toMatchObject({
    code: 'too_many_redirects',
  });
});

describe.skipIf(!needs('chromium'))('to Chromium', () => {
  const keeper = createBrowser({ engine: 'browser' });
  beforeAll(() => keeper.fetch('data:text/html,'));
  afterAll(() => keeper.close());

  test('the answer to a POST moves, and going back to it sends nothing', async () => {
    const { page, paths } = await open({
      '/': html('<form method=post action=/order><button>Buy</button></form>'),
      '/order': html('<h1>Thanks</h1><a href=/>home</a>'),
    });
    await page.click('button');
    await page.click('a');
    await page.back();
    expect([...(await page.screenshot()).slice(1, 4)]).toEqual([...Buffer.from('PNG')]);
    expect(await page.extract({ title: 'h1' })).toEqual({ title: 'Thanks' });
    expect(paths()).toEqual(['/order']);
  });

  test('cookies, storage, typing and node ids move, and scripts see the state that they first saw', async () => {
    const { page, out } = await open({
      '/': {
        headers: { 'set-cookie': 'sid=1; HttpOnly' },
        body: html("<script>localStorage.a = 'L'; sessionStorage.b = 'S'</script><a href=/two>on</a>"),
      },
      '/two': html(`<input><button>Draw</button><p id=out></p><script>${DRAW}
        const first = !document.cookie && !localStorage.seen; document.cookie = 'seen=1'; localStorage.seen = 1;
        document.querySelector('button').onclick = async () => { const pixel = draw();
          out.textContent = [first, localStorage.a, sessionStorage.b, document.querySelector('input').value, await (await fetch('/who')).json(), pixel] }</script>`),
      '/who': ({ headers }) => json(headers.cookie),
    });
    await page.click('a');
    const id = await page.waitForSelector('input');
    await page.fill(id, 'gift');
    await page.click('button');
    expect(await out()).toBe('true,L,S,gift,sid=1; seen=1,255');
    expect(await page.nodeDetails(id)).toMatchObject({ value: 'gift' });
    expect(page.escalations.map(({ to }) => to)).toEqual(['dom', 'browser']);
  });

  test('writes with nonces, new paths, redirects and beacons are each sent once', async () => {
    const { page, site, out } = await open({
      '/': html(`<button>Draw</button><p id=out></p><script>${DRAW} const got = {};
        const post = (path, q) => fetch(path, { method: 'POST', body: JSON.stringify({ q, nonce: Math.random() }) }).then((r) => r.json()).then((v) => { got[q] = v });
        for (const q of ['user', 'cart'].sort(() => Math.random() - 0.5)) post('/graphql', q);
        post('/items/' + crypto.randomUUID(), 'item'); post('/old', 'moved'); navigator.sendBeacon('/beacon', Date.now());
        document.querySelector('button').onclick = () => { out.textContent = [got.user, got.cart, got.item, got.moved, draw()] }</script>`),
      '/old': redirect(307, '/new'),
      '/beacon': { status: 204 },
      '*': ({ body }) => (body ? json(JSON.parse(body).q.toUpperCase()) : { status: 404 }),
    });
    await page.click('button');
    expect(await out()).toBe('USER,CART,ITEM,MOVED,255');
    expect(site.writes()).toHaveLength(6);
  });

  test('a write that rests on a faked value is sent only by Chromium', async () => {
    const { page, site } = await open({
      '/': html(
        `<div id=box style="width: 123px; writing-mode: vertical-rl"></div><button onclick="fetch('/save', { method: 'POST', body: 'width ' + box.offsetWidth })">Save</button>`,
      ),
    });
    await page.click('button');
    expect(site.writes().map(({ body }) => body)).toEqual(['width 123']);
  });

  test('a write that is still open when the page moves is answered once', async () => {
    const { page, out, paths } = await open({
      '/': html(`<button>Go</button><p id=out></p><script>${DRAW} document.querySelector('button').onclick = async () => {
        const reply = fetch('/slow', { method: 'POST' }); await fetch('/tick'); const pixel = draw(); out.textContent = pixel; out.textContent = await (await reply).json() + pixel }</script>`),
      '/slow': { ...json('done'), delay: 1200 },
    });
    await page.click('button');
    expect(await out()).toBe('done255');
    expect(paths()).toEqual(['/slow']);
  });

  test('a write that might be a repeat stops the flow', async () => {
    const { page, paths } = await open({
      '/': html(`<p>Pay</p><script>const pay = () => fetch('/pay', { method: 'POST', body: 'amount=5' }); pay();
        if (localStorage.twice) pay()</script>`),
      '/other': html('<script>localStorage.twice = 1</script>'),
    });
    await page.browser.fetch(`${page.url}other`);
    await expect(page.screenshot()).rejects.toMatchObject({ code: 'write_not_repeated' });
    expect(paths()).toEqual(['/pay']);
  });

  test('a form that was posted into a new tab is not posted again', async () => {
    const { page, paths } = await open({
      '/': html('<form method=post action=/echo target=_blank><button>Go</button></form>'),
    });
    await page.click('button');
    await page.browser.pages()[1].info();
    await page.screenshot();
    expect(paths()).toEqual(['/echo']);
    expect(page.browser.pages()).toHaveLength(2);
  });

  test('a page on a private host name can still call its own server', async ({ skip }) => {
    const { address } = await lookup(hostname(), { family: 4 }).catch(() => ({ address: '' }));
    if (!address.startsWith('127.')) skip('The name of this machine is not a loopback name.');
    const site = await serve({ '/': html('<p>Intranet</p>'), '/n': json(7) }, address);
    const { page } = await open({ '/': redirect(302, site.base.replace(address, hostname())) });
    await page.screenshot();
    expect(await page.evaluate("(await fetch('/n')).json()")).toBe(7);
    expect(site.seen.filter(({ path }) => path === '/')).toHaveLength(1);
  });

  test('a page that never closes its reopened document can be read', async () => {
    const { page } = await open(
      { '/': html(`<button onclick="document.write('<h1>New</h1>')">Go</button>`) },
      { engine: 'browser' },
    );
    await page.click('button');
    expect(await page.extract({ title: 'h1' })).toEqual({ title: 'New' });
  });

  test('a login by fetch and the answer to a dialog happen again in their order', async () => {
    const { page, out, paths } = await open({
      '/': html(`<button id=login>Log in</button><button id=go>Draw</button><p id=out></p><script>${DRAW} let agreed;
        if (document.cookie) login.remove();
        else login.onclick = () => { agreed = confirm('Remember me?'); fetch('/login', { method: 'POST' }) };
        go.onclick = () => { out.textContent = [agreed, document.cookie, draw()] }</script>`),
      '/login': { headers: { 'set-cookie': 'token=1' } },
    });
    page.answerDialogs({ accept: false });
    await page.click('#login');
    page.answerDialogs({ accept: true });
    await page.click('#go');
    expect(await out()).toBe('false,token=1,255');
    expect(paths()).toEqual(['/login']);
  });

  test('going back in Chromium to the answer to a POST shows it, and the form at the same URL is still the form', async () => {
    const { page, out, paths } = await open({
      '/': ({ method }) =>
        html(
          method === 'POST'
            ? '<p id=out>Placed</p><a href=/echo>Help</a>'
            : '<p id=out>Empty</p><form method=post><button>Buy</button></form>',
        ),
    });
    await page.click('button');
    await page.screenshot();
    await page.click('a');
    await page.back();
    expect(await out()).toBe('Placed');
    await page.back();
    expect(await out()).toBe('Empty');
    expect(paths()).toEqual(['/']);
  });

  test('a timer keeps the time that it had left, and a read that is open is handed over', async () => {
    const { page, site, out } = await open({
      '/': html(`<button>Go</button><p id=out></p><script>${DRAW} document.querySelector('button').onclick = async () => {
        setTimeout(() => { document.body.className = 'rang' }, 2500);
        const reply = fetch('/once'); await fetch('/tick'); out.textContent = draw(); out.textContent = await (await reply).json() }</script>`),
      '/once': { ...json('voucher'), delay: 1000 },
    });
    await page.click('button');
    await page.waitForSelector('.rang');
    expect([page.engine, await out()]).toEqual(['browser', 'voucher']);
    expect(site.seen.filter(({ path }) => path === '/once')).toHaveLength(1);
  });

  test('while a journaled write is unmatched, no other leaves', async () => {
    const { page, paths } = await open({
      '/': html(`<p>Pay</p><script>fetch(localStorage.changed ? '/charge' : '/pay', { method: 'POST' })</script>`),
      '/other': html('<script>localStorage.changed = 1</script>'),
    });
    await page.browser.fetch(`${page.url}other`);
    await expect(page.screenshot()).rejects.toMatchObject({ code: 'write_not_repeated' });
    expect(paths()).toEqual(['/pay']);
  });

  test('a step by node id finds its element under an id that no journal can repeat', async () => {
    const { page } = await open({
      '/': html(
        `<script>document.write('<div id=' + (localStorage.changed ? 'wren' : 'owl') + '><input></div>')</script>`,
      ),
      '/other': html('<script>localStorage.changed = 1</script>'),
    });
    await page.fill(await page.waitForSelector('input'), 'typed');
    await page.browser.fetch(`${page.url}other`);
    await page.screenshot();
    expect(await page.evaluate("document.querySelector('#wren input').value")).toBe('typed');
  });

  test.each([{}, { allowHosts: ['127.0.0.1'] }])(
    'with %j, a moved page reaches other local origins',
    async (options) => {
      const api = await serve({ '/': { headers: { 'access-control-allow-origin': '*' }, body: 'owls' } });
      const { page } = await open({ '/': html('<p>App</p>') }, options);
      await page.screenshot();
      expect(await page.evaluate(`(await fetch('${api.base}')).text()`)).toBe('owls');
      await page.evaluate(
        `new Promise((done) => { new WebSocket('${api.base.replace('http', 'ws')}/socket').onclose = () => done() })`,
      );
      expect(api.seen.map(({ path }) => path)).toContain('/socket');
    },
  );

  test('a login from a URL and a partitioned cookie go with the page', async () => {
    const cookie = (value) => ({ 'set-cookie': `sid=${value}; Secure; SameSite=None; Partitioned` });
    const site = await serve({
      '/': { headers: cookie('7'), body: html('<a href=/out>Out</a>') },
      '/out': ({ headers }) =>
        headers.authorization === `Basic ${btoa('ada:owl')}` && headers.cookie === 'sid=7'
          ? redirect(302, '/echo', cookie('; Max-Age=0'))
          : { status: 401, headers: { 'www-authenticate': 'Basic realm=a' } },
    });
    const { page } = await open({ '/': html('') });
    await page.goto(site.base.replace('//', '//ada:owl@'));
    await page.screenshot();
    expect((await page.click('a')).url).toMatch(/\/echo$/);
    expect(await page.getCookies()).toEqual([]);
  });

  test('a template that keeps moving starts on Chromium, in tabs that keep nothing of the last page', async () => {
    const site = await serve({
      '/app.js': { headers: { 'content-type': 'text/javascript', 'cache-control': 'max-age=600' }, body: DRAW },
      '*': html(`<p id=out></p><script src=/app.js></script><script>out.textContent = [draw(), sessionStorage.length, name];
        sessionStorage.seen = name = 'used'; onpagehide = () => { sessionStorage.left = 1 }</script>`),
    });
    await using browser = createBrowser({ allowHosts: ['127.0.0.1'] });
    const rows = [];
    for (let n = 0; n < 6; n++) rows.push(await browser.fetch(`${site.base}/${n}`, { extract: { out: '#out' } }));
    expect(rows.map(({ data }) => data.out)).toEqual(Array(6).fill('255,0,'));
    expect(rows.map(({ escalations }) => escalations.length)).toEqual([2, 2, 2, 1, 1, 1]);
    // Once for each engine's cache.
    expect(site.seen.filter(({ path }) => path === '/app.js').length).toBeLessThanOrEqual(2);
  });

  test('an answer that the page never reads is not waited for', async () => {
    const { warnings } = await open(
      {
        '/': html(`<p>Hello</p><script>fetch('/seen', { method: 'POST' })</script>`),
        '/seen': { headers: { 'cache-control': 'no-store' }, body: 'noted' },
      },
      { engine: 'browser' },
    );
    expect(warnings).toEqual([]);
  });

  test.each(['', 'localStorage.seen = 1'])("the tab's name and history go with it (%s)", async (storing) => {
    const { page, out } = await open({
      '/': html(`<p id=out>First</p><a href=/two>On</a><script>name = 'owl'; ${storing}</script>`),
      '/two': html(
        `<p id=out></p><button onclick="history.back()">Back</button><script>out.textContent = name += '!'</script>`,
      ),
    });
    await page.click('a');
    await page.screenshot();
    expect(await out()).toBe('owl!');
    await page.click('button');
    expect(await out()).toBe('First');
  });

  test('the page that a move leads to draws values of its own', async () => {
    const { page, site } = await open({
      '/': html(`<button onclick="draw(); location.search = 'next'">Go</button>
        <script>${DRAW} fetch('/id', { method: 'POST', body: crypto.randomUUID() })</script>`),
    });
    await page.click('button');
    expect(new Set(site.writes().map(({ body }) => body)).size).toBe(2);
  });

  test('a login that is open during a move leaves its cookie for the next request', async () => {
    const { page, out } = await open({
      '/': html(`<button>Go</button><p id=out></p><script>${DRAW} document.querySelector('button').onclick = async () => {
        const login = fetch('/login', { method: 'POST' }); await fetch('/tick'); draw(); await login;
        out.textContent = await (await fetch('/who')).json() }</script>`),
      '/login': { headers: { 'set-cookie': 'sid=1; HttpOnly' }, delay: 2500 },
      '/who': ({ headers }) => json(headers.cookie ?? 'nobody'),
    });
    await page.click('button');
    expect([page.engine, await out()]).toEqual(['browser', 'sid=1']);
  });

  test('a frame keeps its ids and its timers', async () => {
    const { page, paths } = await open({
      '/': html('<iframe src=/frame></iframe>'),
      '/frame': html(`<button>Go</button><p id=out></p><script>const id = crypto.randomUUID();
        document.querySelector('button').onclick = () => setTimeout(async () => {
          await fetch('/save', { method: 'POST', body: id }); out.textContent = id; out.className = 'saved' }, 700)</script>`),
    });
    await page.click('button');
    await page.waitForSelector('.saved');
    const before = await page.markdown();
    await page.screenshot();
    expect([await page.markdown(), paths()]).toEqual([before, ['/save']]);
  });

  test('evaluate gives the real layout', async () => {
    const { page } = await open({
      '/': html('<div style="display: flex; width: 300px"><p style="flex: 1"></p><p id=p style="flex: 2"></p></div>'),
    });
    expect(await page.evaluate('p.offsetWidth')).toBe(200);
  });

  test('a 403 is asked for again by Chromium, whose cookie then serves the light engines', async () => {
    let asked = 0;
    const other = await serve({ '/': html('elsewhere') }, '127.0.0.2');
    const { page, site } = await open({
      '/': () =>
        asked++ ? { headers: { 'set-cookie': 'pass=1' }, body: html('<h1>In</h1>') } : { status: 403, body: 'no' },
    });
    expect(await page.info()).toMatchObject({ status: 200, engine: 'browser' });
    expect((await page.goto(other.base)).engine).toBe('static');
    await page.goto(`${site.base}/echo`);
    expect(await page.extract({ cookie: '#cookie' })).toEqual({ cookie: 'pass=1' });
    expect(new Set(site.seen.map(({ headers }) => headers['user-agent'])).size).toBe(1);
  });

  test('allowHosts binds Chromium on redirects, frames and WebSockets', async () => {
    const other = await serve({ '*': 'x' }, '127.0.0.2');
    const { page } = await open(
      {
        '/': html(`<img src=/away><iframe src=${other.base}/frame></iframe><script>const socket = new WebSocket('${other.base.replace('http', 'ws')}');
          socket.onclose = () => { document.body.className = 'closed' }</script><a href=/away>away</a>`),
        '/away': redirect(302, other.base),
      },
      { engine: 'browser', allowHosts: ['127.0.0.1'] },
    );
    await page.waitForSelector('.closed', { timeout: 30_000 });
    await expect(page.click('a')).rejects.toMatchObject({ code: 'blocked' });
    expect(other.seen).toEqual([]);
  });
});
