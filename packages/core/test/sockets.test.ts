import { once } from 'node:events';
import { createBrowser } from '@lp/core';
import { createServer as createVite } from 'vite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { html, needs, serve, tempDir } from '../../../test/support/index.js';

/** Greets, and answers each text with a numbered receipt and each binary message with itself. */
async function till() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  const [handshakes, messages] = [[], []];
  server.on('connection', (socket, { headers }) => {
    handshakes.push(headers);
    socket.send('hello');
    socket.on('message', (data, isBinary) => {
      if (isBinary) return socket.send(data);
      if (String(data) === 'bye') return socket.close(4000, 'done');
      socket.send(`${data} ${messages.push(String(data))}`);
    });
  });
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return { url: `ws://127.0.0.1:${server.address().port}/till`, server, handshakes, messages };
}

async function open(url, script = '', options = {}) {
  const body = html(`<p id="out"></p><button onclick="ws.send('buy')">Buy</button><script>
    const say = (text) => out.append(text + ';'); const ws = new WebSocket('${url}', ['v1']);
    ws.onmessage = ({ data }) => say(data); ws.onerror = () => say('error');
    ws.onclose = ({ code, reason, wasClean }) => say([code, reason, wasClean]); ${script}</script>`);
  const site = await serve({ '/': { headers: { 'set-cookie': 'sid=7; HttpOnly' }, body }, '/next': html('Next') });
  const browser = createBrowser(options);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.base);
  return { site, page, out: async () => (await page.extract({ out: '#out' })).out };
}

describe.each(['dom', 'browser'].filter((engine) => engine === 'dom' || needs('chromium')))('on %s', (engine) => {
  test('a socket opens with the cookies, origin and protocol, and each read waits for its answer', async () => {
    const { url, handshakes } = await till();
    const { site, page, out } = await open(url, 'ws.onopen = () => say(ws.protocol)', { engine });
    expect(await out()).toBe('v1;hello;');
    expect(handshakes).toMatchObject([{ cookie: 'sid=7', origin: site.base }]);
    await page.click('button');
    await page.evaluate(`ws.send('bye')`);
    expect(await out()).toBe('v1;hello;buy 1;4000,done,true;');
    expect(await page.evaluate('ws.readyState')).toBe(3);
  });

  test('bytes pass both ways, and leaving the page closes the socket', async () => {
    const { url, server } = await till();
    const { site, page } = await open(url, '', { engine });
    const echo = `new Promise((done) => { ws.onmessage = ({ data }) => done(data); ws.send(Uint8Array.of(0, 200, 255).subarray(1)) })`;
    expect(await page.evaluate(`[...new Uint8Array(await (await ${echo}).arrayBuffer())]`)).toEqual([200, 255]);
    await page.goto(`${site.base}/next`);
    await expect.poll(() => server.clients.size).toBe(0);
  });

  test('a server that takes no socket gives an error, and then closes', async () => {
    const { out } = await open((await serve({})).base.replace('http', 'ws'), '', { engine });
    await expect.poll(out).toBe('error;1006,,false;');
  });
});

test('the guards hold: no socket to a host that is not allowed, and no message from a read-only browser', async () => {
  const { url, handshakes, messages } = await till();
  const blocked = await open(url, '', { blockUrls: ['/till'] });
  expect([await blocked.out(), handshakes]).toEqual(['error;1006,,false;', []]);
  const { page, out } = await open(url, '', { readOnly: true });
  await page.click('button');
  expect([await out(), messages, page.engine]).toEqual(['hello;', [], 'dom']);
});

test.skipIf(!needs('chromium'))('a move keeps the connection, and sends no message twice', async () => {
  const { url, handshakes, messages, server } = await till();
  const { site, page, out } = await open(url, `ws.onopen = () => ws.send('join')`);
  await page.click('button');
  await page.click('button');
  expect(page.engine).toBe('dom');
  await page.screenshot();
  expect([await out(), page.engine]).toEqual(['hello;join 1;buy 2;buy 3;', 'browser']);
  await page.click('button');
  expect(await out()).toBe('hello;join 1;buy 2;buy 3;buy 4;');
  expect([handshakes.length, messages]).toEqual([1, ['join', 'buy', 'buy', 'buy']]);
  await page.goto(`${site.base}/next`);
  await expect.poll(() => server.clients.size).toBe(0);
});

test('a Vite dev server stays on dom, and its hot updates arrive', async () => {
  const root = tempDir({
    'index.html': html('<p id="out"></p><script type="module" src="/main.js"></script>'),
    'main.js': `out.textContent = 'Started'; import.meta.hot.on('price', (text) => (out.textContent = text))`,
  });
  const vite = await createVite({
    root,
    configFile: false,
    logLevel: 'silent',
    server: { host: '127.0.0.1', watch: null },
  });
  onTestFinished(() => vite.close());
  const browser = createBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto((await vite.listen()).resolvedUrls.local[0]);
  expect(await page.extract({ out: '#out' })).toEqual({ out: 'Started' });
  vite.ws.send('price', '$9');
  await page.waitForScript(`out.textContent === '$9'`);
  expect(page.engine).toBe('dom');
});
