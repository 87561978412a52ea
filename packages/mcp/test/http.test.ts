import { request } from 'node:http';
import { createBrowser } from '@lp/core';
import { serveHttp } from '@lp/mcp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { html, lp, serve, tempDir } from '../../../test/support/index.js';
import { INITIALIZE, overHttp, startHttp, toolCall } from './client.js';

const CURL = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

/** Unlike `fetch`, this can set Host. */
const send = (url, body, headers = {}, method = 'POST') =>
  new Promise((resolve, reject) => {
    request(url, { method, headers: { ...CURL, ...headers } }, async (response) => {
      const text = (await response.setEncoding('utf8').toArray()).join('');
      resolve({
        status: response.statusCode,
        session: response.headers['mcp-session-id'],
        ...(text && JSON.parse(text)),
      });
    })
      .on('error', reject)
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  });

/** A server in this process, which counts its open browsers. */
async function inProcess(options = {}) {
  const browsers = { opened: 0, closed: 0 };
  const server = await serveHttp({
    workdir: tempDir(),
    createBrowser(given) {
      const browser = createBrowser(given);
      const close = browser.close.bind(browser);
      browsers.opened++;
      return Object.assign(browser, { close: () => close().then(() => void browsers.closed++) });
    },
    ...options,
  });
  onTestFinished(server.close);
  return { ...server, browsers };
}

test('curl can initialize on 2024-11-05, and read a page with no session', async () => {
  const site = await serve({ '/': html('<h1>Example Domain</h1>') });
  const { url, browsers } = await inProcess();
  expect(await send(url, INITIALIZE)).toMatchObject({ status: 200, result: { protocolVersion: '2024-11-05' } });
  const { result } = await send(url, toolCall(2, 'markdown', { url: site.base }));
  expect(result).toEqual({
    content: [{ type: 'text', text: expect.stringContaining('# Example Domain') }],
    isError: false,
  });
  const next = await send(url, toolCall(3, 'markdown'), { accept: '*/*' });
  expect(next.result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('Mcp-Session-Id') }] });
  await vi.waitFor(() => expect(browsers).toEqual({ opened: 2, closed: 2 }), 30_000);
});

test('twenty clients at once see only their own pages, cookies and passwords', async () => {
  const site = await serve({
    '*': ({ path }) => ({
      headers: { 'set-cookie': `${path.slice(1)}=1` },
      body: html(`<h1>${path}</h1><input type="password">`),
    }),
  });
  const { url } = await inProcess();
  const clients = await Promise.all(Array.from({ length: 20 }, () => overHttp(url)));
  const each = (work) => Promise.all(clients.map(({ call }, index) => work(call, `c${index}`)));
  await each((call, name) => call('goto', { url: `${site.base}/${name}` }));
  await clients[0].call('fill', { selector: 'input', value: 'only-mine' });
  await each(async (call, name) => {
    expect(await call('tabs')).toBe(`0 ${site.base}/${name} (current)`);
    expect(await call('getCookies', { all: true })).toBe(`${name}=1; domain=127.0.0.1; path=/`);
    expect(await call('extract', { url: `${site.base}/echo`, schema: { cookie: '#cookie' } })).toBe(
      `{"cookie":"${name}=1"}`,
    );
    expect((await call('getEnv')).includes('LP_PASSWORD')).toBe(name === 'c0');
  });
});

test('a client past the cap is refused until another leaves', async () => {
  const { url } = await inProcess({ maxClients: 1 });
  const { session } = await send(url, INITIALIZE);
  expect(await send(url, INITIALIZE)).toMatchObject({ status: 503 });
  expect(await send(url, toolCall(2, 'getUrl'))).toMatchObject({ status: 503 });
  expect(await send(url, '', { 'mcp-session-id': session }, 'DELETE')).toMatchObject({ status: 200 });
  expect(await send(url, toolCall(2, 'getUrl'), { 'mcp-session-id': session })).toMatchObject({ status: 404 });
  expect(await send(url, INITIALIZE)).toMatchObject({ status: 200 });
});

test('a session expires when idle, but never during a call', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const site = await serve({
    '/': () => {
      vi.advanceTimersByTime(15_000);
      return html('late');
    },
  });
  const { url, browsers } = await inProcess({ idleTimeout: 10_000 });
  const headers = { 'mcp-session-id': (await send(url, INITIALIZE)).session };
  expect(await send(url, toolCall(2, 'goto', { url: site.base }), headers)).toMatchObject({
    result: { isError: false },
  });
  vi.advanceTimersByTime(10_000);
  await vi.waitFor(() => expect(browsers).toEqual({ opened: 1, closed: 1 }), 30_000);
  expect(await send(url, toolCall(3, 'getUrl'), headers)).toMatchObject({ status: 404 });
});

test('ending a session answers and cancels its running call', async () => {
  const site = await serve({ '/': { hang: true } });
  const { url, browsers } = await inProcess();
  const headers = { 'mcp-session-id': (await send(url, INITIALIZE)).session };
  const stuck = send(url, toolCall(2, 'goto', { url: site.base, timeout: 600_000 }), headers);
  await vi.waitFor(() => expect(site.seen).toHaveLength(1), 30_000);
  await send(url, '', headers, 'DELETE');
  expect(await stuck).toMatchObject({ status: 404 });
  expect(browsers).toEqual({ opened: 1, closed: 1 });
});

test('a cancelled request ends, and the session then answers a batch', async () => {
  const site = await serve({ '/': { hang: true } });
  const { url } = await inProcess();
  const headers = { 'mcp-session-id': (await send(url, INITIALIZE)).session };
  const stuck = send(url, toolCall(2, 'goto', { url: site.base, timeout: 600_000 }), headers);
  await vi.waitFor(() => expect(site.seen).toHaveLength(1), 30_000);
  await send(url, { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 2 } }, headers);
  expect(await stuck).toMatchObject({ status: 202 });
  expect(await send(url, [toolCall(3, 'getUrl'), toolCall(4, 'more')], headers)).toMatchObject({
    0: { id: 3 },
    1: { id: 4 },
  });
});

test('bad requests are refused, and hold no place', async () => {
  const { url } = await inProcess({ maxClients: 1 });
  for (const [status, body, headers, method] of [
    [403, INITIALIZE, { host: 'rebound.example' }],
    [403, INITIALIZE, { host: '127.0.0.1.rebound.example' }],
    [403, INITIALIZE, { origin: 'https://other.example' }],
    [403, INITIALIZE, { origin: 'null' }],
    [415, INITIALIZE, { 'content-type': 'text/plain' }],
    [400, '{"jsonrpc"'],
    [400, { hello: 1 }],
    [413, '{}', { 'content-length': '999999999' }],
    [405, '', {}, 'GET'],
    [200, INITIALIZE, { origin: 'http://localhost:3000' }],
  ])
    expect(await send(url, body, headers, method)).toMatchObject({ status });
});

test('a page on localhost passes the preflight, and can read the session header', async () => {
  const { url } = await inProcess();
  const asks = { 'access-control-request-method': 'POST', 'access-control-request-headers': 'mcp-session-id' };
  const preflight = (origin) => fetch(url, { method: 'OPTIONS', headers: { origin, ...asks } });
  const { headers } = await preflight('http://localhost:5173');
  expect(['origin', 'headers'].map((name) => headers.get(`access-control-allow-${name}`))).toEqual([
    'http://localhost:5173',
    'mcp-session-id',
  ]);
  expect((await preflight('https://other.example')).status).toBe(403);
});

test('a token guards every request, and no client can use it as a variable', async () => {
  const { url } = await startHttp([], { env: { LP_MCP_TOKEN: 'open-sesame' } });
  expect(await send(url, INITIALIZE)).toMatchObject({ status: 401 });
  expect(await send(url, INITIALIZE, { authorization: 'Bearer wrong' })).toMatchObject({ status: 401 });
  const { call } = await overHttp(url, { authorization: 'Bearer open-sesame' });
  expect(await call('getEnv')).toBe('No LP_* environment variables are set.');
});

test('an address that others can reach needs a token', async () => {
  expect(await lp(['mcp', '--port', '0', '--host', '0.0.0.0'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs a token'),
  });
});
