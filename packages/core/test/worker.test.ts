import { deferred } from '@lp/base/time';
import { createHandler } from '@lp/core/worker';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startChromium } from '../../../test/support/chromium.js';
import { html, ndjson, needs, redirect, serve } from '../../../test/support/index.js';
import { fetchRow } from '../src/worker/schema.js';
import { createHandler as createWebHandler } from '../src/worker/web.js';

const SCRIPTED = html('<h1>Loading</h1><script>document.querySelector("h1").textContent = "Ready"</script>');
const extract = { title: 'h1' };

function start(options = {}, create = createHandler) {
  const handler = create({ allowPrivateNetworks: true, ...options });
  onTestFinished(() => handler.close());
  const get = (path, init) => handler(new Request(`http://lp.test${path}`, init));
  const post = (body, init) =>
    get('/fetch', { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body), ...init });
  return { handler, get, post };
}

const answerOf = async (pending) => {
  const response = await pending;
  return { http: response.status, ...(await response.json()) };
};

/** A site whose pages wait until `open` is called. */
async function heldSite() {
  const { promise: opened, resolve: open } = deferred();
  return { open, ...(await serve({ '*': () => opened.then(() => html('<h1>Hi</h1>')) })) };
}

describe.each([
  ['Node', createHandler],
  ['the web', createWebHandler],
])('on %s', (_, create) => {
  test('POST and GET give the row that the API describes', async () => {
    const site = await serve({ '/': redirect(302, '/echo', { 'set-cookie': 'a=1' }) });
    const { get, post } = start({}, create);
    const row = await (await post({ url: site.base, extract: { cookie: '#cookie' } })).json();
    expect(fetchRow.strict().parse(row)).toMatchObject({
      url: `${site.base}/echo`,
      status: 200,
      data: { cookie: 'a=1' },
    });
    // The second caller has none of the first one's cookies.
    const query = new URLSearchParams({ url: `${site.base}/echo`, extract: '{"cookie": "#cookie"}', links: 'true' });
    expect(await answerOf(get(`/api/fetch?${query}`))).toMatchObject({ http: 200, data: { cookie: '' }, links: [] });
  });

  test('private addresses and files are refused by default', async () => {
    const site = await serve({ '*': 'secret' });
    const { post } = start(
      { allowPrivateNetworks: false, allowFileUrls: true, resolveHost: async () => ['127.0.0.1'] },
      create,
    );
    for (const url of [site.base, site.base.replace('127.0.0.1', 'looks-public.localhost')])
      expect(await answerOf(post({ url }))).toMatchObject({ http: 403, error: { code: 'private_address' } });
    expect(await answerOf(post({ url: import.meta.url }))).toMatchObject({ http: 403, error: { code: 'blocked' } });
    expect(site.seen).toEqual([]);
  });

  test('a body past the limit is refused', async () => {
    const site = await serve({ '/': 'x'.repeat(5000) });
    const { post } = start({ limits: { bodyBytes: 1000 } }, create);
    expect(await answerOf(post({ url: site.base }))).toMatchObject({ http: 502, error: { code: 'body_too_large' } });
  });
});

test('a name that resolves to a private address is refused', async () => {
  const site = await serve({ '*': 'secret' });
  const { post } = start({ allowPrivateNetworks: false, resolveHost: async () => ['127.0.0.1'] });
  expect(await answerOf(post({ url: site.base.replace('127.0.0.1', 'public.test') }))).toMatchObject({ http: 403 });
  expect(site.seen).toEqual([]);
});

test('a redirect from a public site to a private one is refused, on loopback servers', async () => {
  const inside = await serve({ '*': 'secret' });
  // A proxy on loopback plays the public site, so nothing is sent to the address that its name resolves to.
  const outside = await serve({ '*': redirect(302, inside.base.replace('127.0.0.1', 'inside.test')) });
  const resolveHost = async (name) => [name === 'public.test' ? '203.0.113.7' : '127.0.0.1'];
  const { post } = start({ allowPrivateNetworks: false, resolveHost, proxy: outside.base, noProxy: 'inside.test' });
  expect(await answerOf(post({ url: 'http://public.test/' }))).toMatchObject({
    http: 403,
    error: { code: 'private_address' },
  });
  expect([outside.seen.length, inside.seen]).toEqual([1, []]);
});

test('on the web too, a public page that redirects to a private address is refused', async () => {
  const fetched = vi.spyOn(globalThis, 'fetch').mockResolvedValue(Response.redirect('http://inside.test/'));
  onTestFinished(() => fetched.mockRestore());
  const resolveHost = async (name) => [name === 'public.test' ? '203.0.113.7' : '127.0.0.1'];
  const { post } = start({ allowPrivateNetworks: false, resolveHost }, createWebHandler);
  expect(await answerOf(post({ url: 'http://public.test/' }))).toMatchObject({
    http: 403,
    error: { code: 'private_address' },
  });
  expect(fetched).toHaveBeenCalledTimes(1);
});

test.each([
  ['{', 400, 'usage', /not JSON/],
  [{}, 400, 'usage', /either "url" or "urls"/],
  [{ url: 'a.test', dupm: 'html' }, 400, 'usage', /dupm/],
  [{ url: 'a.test', dump: 'pdf' }, 400, 'usage', /^dump: /],
  [{ url: 'not a url' }, 400, 'bad_url', /not a url/],
  [{ url: 'a.test', extract: { a: 5 } }, 400, 'bad_schema', /./],
  [{ url: 'x'.repeat(3e6) }, 413, 'input_too_large', /bytes/],
])('bad request %#', async (body, http, code, message) => {
  expect(await answerOf(start({ allowHosts: [] }).post(body))).toMatchObject({
    http,
    error: { code, message: expect.stringMatching(message) },
  });
});

test('several URLs give a row each, and a failure stops no other', async () => {
  const site = await serve({ '/': html('<h1>Hi</h1>') });
  const rows = ndjson(
    await (await start().post({ urls: [site.base, `${site.base}/gone`, 'ftp://x'], extract })).text(),
  );
  expect(rows.map(({ status, error }) => String(status ?? error.code)).sort()).toEqual(['200', '404', 'bad_url']);
});

test('a token guards every route but the health check', async () => {
  const { get } = start({ token: 'sesame' });
  const status = async (path, token) =>
    (await get(path, token && { headers: { authorization: `Bearer ${token}` } })).status;
  const tries = [
    ['/health'],
    ['/fetch'],
    ['/metrics', 'sesam'],
    ['/metrics', 'sesame!'],
    ['/metrics', 'sesame'],
    ['/other', 'sesame'],
  ];
  expect(await Promise.all(tries.map((each) => status(...each)))).toEqual([200, 401, 401, 401, 200, 404]);
});

test('a full queue answers 429, and the metrics count it', async () => {
  const site = await heldSite();
  const { get, post } = start({ concurrency: 1, maxQueue: 1 });
  const metrics = async () => (await get('/metrics')).text();
  const accepted = [post({ url: site.base }), post({ url: site.base })];
  await expect.poll(metrics).toContain('lp_pages_queued 1');
  const refused = await post({ url: site.base });
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '1']);
  site.open();
  await Promise.all(accepted);
  expect((await metrics()).split('\n')).toEqual(
    expect.arrayContaining([
      'lp_responses_total{status="429"} 1',
      'lp_pages_total{engine="static",result="ok"} 2',
      'lp_pages_active 0',
    ]),
  );
});

test('a caller that leaves gives up its place, and none can ask for more time than the server allows', async () => {
  const site = await heldSite();
  const { post } = start({ concurrency: 1, maxQueue: 0 });
  const controller = new AbortController();
  const left = post({ url: site.base }, { signal: controller.signal });
  await expect.poll(() => site.seen.length, { timeout: 30_000 }).toBe(1);
  controller.abort();
  expect((await left).status).toBe(499);
  await expect.poll(async () => (await post({ url: site.base, timeout: 20 })).status).toBe(504);
  expect((await start({ timeout: 20 }).post({ url: site.base, timeout: 1e9 })).status).toBe(504);
});

test('the OpenAPI description names every route and field', async () => {
  const { paths, components } = await (await start().get('/openapi.json')).json();
  expect(Object.keys(paths)).toEqual(['/fetch', '/health', '/metrics']);
  expect(components.schemas.FetchRequest.properties.dump.enum).toContain('markdown');
});

test('a runtime without processes fails a scripted page, or forwards it', async () => {
  const site = await serve({ '/': SCRIPTED, '/plain': html('<h1>Plain</h1>') });
  const full = start({ token: 'sesame' });
  const relay = await serve({
    '/fetch': async ({ body, headers }) => ({
      body: await (await full.post(body, { headers: { authorization: headers.authorization } })).text(),
    }),
  });
  const read = (options, path = '/') =>
    answerOf(start(options, createWebHandler).post({ url: site.base + path, extract }));
  const forward = { url: relay.base, token: 'sesame' };
  expect(await read({})).toMatchObject({ error: { code: 'needs_engine', hint: expect.stringContaining('lp serve') } });
  expect(await read({ forward })).toMatchObject({ engine: 'dom', data: { title: 'Ready' }, warnings: [] });
  expect(await read({ forward }, '/plain')).toMatchObject({ engine: 'static' });
  expect(relay.seen).toHaveLength(1);
  expect((await read({ forward: { ...forward, token: 'wrong' } })).warnings.at(-1)).toMatch(/^Forwarding .* failed/);
});

test.skipIf(!needs('chromium'))(
  'a remote browser gets only the pages that need it, each in a context of its own',
  async () => {
    const remote = await startChromium();
    onTestFinished(remote.close);
    const site = await serve({ '/': redirect(302, '/echo', { 'set-cookie': 'a=1' }) });
    const { post } = start({ cdpEndpoint: remote.http, timeout: 60_000 });
    const read = (path, engine) => answerOf(post({ url: site.base + path, engine, extract: { cookie: '#cookie' } }));
    expect([await read('/'), await read('/', 'browser'), await read('/echo', 'browser')]).toMatchObject([
      { engine: 'static' },
      { engine: 'browser', data: { cookie: 'a=1' } },
      { engine: 'browser', data: { cookie: '' } },
    ]);
  },
);

test('a credential header needs the hosts that it is for', async () => {
  const headers = { 'X-API-Key': 'k', 'Accept-Language': 'cy' };
  expect(() => createHandler({ headers })).toThrow('X-API-Key would go to whichever URL a caller names');
  await createHandler({ headers, allowHosts: ['shop.test'] }).close();
});

test('time in the queue counts, and pages start only as fast as their rows are read', async () => {
  const site = await serve({ '/': 'row', '/stuck': { hang: true } });
  const { post } = start({ concurrency: 2 });
  const unread = await post({ urls: Array(30).fill(site.base) });
  await expect.poll(() => site.seen.length).toBeGreaterThanOrEqual(2);
  // Another caller is served meanwhile, which also gives the first one's pages time to start.
  expect((await post({ url: 'data:,hi' })).status).toBe(200);
  expect(site.seen.length).toBeLessThanOrEqual(4);
  expect((await unread.text()).trim().split('\n')).toHaveLength(30);

  const stuck = await post({ urls: Array(2).fill(`${site.base}/stuck`) });
  const late = await post({ url: site.base, timeout: 50 });
  expect([late.status, (await late.json()).error.message]).toEqual([504, expect.stringContaining('in the queue')]);
  await stuck.body.cancel();
});
