import { expect, test } from 'vitest';
import { serve } from '../../../test/support/index.js';
import { collect } from '../src/body.js';
import { connect, from } from './support.js';

const SCRIPT = { kind: 'script' };
const cached = (control, more = {}) => ({ headers: { 'cache-control': control, ...more }, body: 'code' });

test.each([
  ['max-age', cached('max-age=60'), SCRIPT, 1],
  ['private', cached('private, max-age=60'), SCRIPT, 1],
  ['an old Last-Modified', { headers: { 'last-modified': 'Mon, 01 Jan 2001 00:00:00 GMT' }, body: 'code' }, SCRIPT, 1],
  ['no headers', { body: 'code' }, SCRIPT, 2],
  ['no-store', cached('no-store, max-age=60'), SCRIPT, 2],
  ['no-cache', cached('no-cache'), SCRIPT, 2],
  ['an Age past max-age', cached('max-age=60', { age: '61' }), SCRIPT, 2],
  ['a reload', cached('max-age=60'), { ...SCRIPT, cache: 'reload' }, 2],
  ['a document', cached('max-age=60'), {}, 2],
])('two loads with %s', async (_, route, request, times) => {
  const site = await serve({ '/': route });
  const { text } = connect();
  expect([await text(site.base, request), await text(site.base, request)]).toEqual(['code', 'code']);
  expect(site.seen).toHaveLength(times);
});

test('a stale copy is revalidated, and keeps its bytes', async () => {
  const site = await serve({
    '/': ({ headers }) => (headers['if-none-match'] === '"1"' ? { status: 304 } : cached('no-cache', { etag: '"1"' })),
  });
  const { open } = connect();
  const first = await (await open(site.base, SCRIPT)).bytes();
  const second = await open(site.base, SCRIPT);
  expect(second).toMatchObject({ status: 200, fromCache: true });
  expect(await second.bytes()).toBe(first);
  expect(site.seen).toHaveLength(2);
});

test('a streamed body is kept, until Vary or a write says otherwise', async () => {
  const site = await serve({ '/': cached('max-age=60', { vary: 'x-lang' }) });
  const { open, text } = connect();
  const get = (lang) => ({ kind: 'fetch', headers: { 'x-lang': lang } });
  await collect((await open(site.base, get('en'))).chunks());
  for (const request of [get('en'), get('de'), { kind: 'fetch', method: 'POST' }, get('de')])
    await text(site.base, request);
  expect(site.seen.map(({ method, headers }) => headers['x-lang'] ?? method)).toEqual(['en', 'de', 'POST', 'de']);
});

test('what was fetched with cookies is not given to another site that asks without them', async () => {
  const site = await serve({
    '/': ({ headers }) => ({
      ...cached('max-age=60', { 'access-control-allow-origin': '*' }),
      body: headers.cookie ?? 'nobody',
    }),
  });
  const { network, text } = connect();
  network.cookies.writeFromScript(site.base, 'user=ann');
  expect([await text(site.base, from(site.base)), await text(site.base, from('http://other.test/'))]).toEqual([
    'user=ann',
    'nobody',
  ]);
});

test('a cached copy does not set its cookies again', async () => {
  const site = await serve({ '/': cached('max-age=60', { 'set-cookie': 'a=old' }) });
  const { network, text } = connect();
  await text(site.base, SCRIPT);
  network.cookies.writeFromScript(site.base, 'a=new');
  await text(site.base, SCRIPT);
  expect(network.cookies.readForScript(site.base)).toBe('a=new');
});

test.each([
  ['max-age=60', 1],
  ['no-store', 8],
])('eight tabs that want one script with %s make %i requests', async (control, times) => {
  const site = await serve({ '/': cached(control) });
  const { text } = connect();
  expect(await Promise.all(Array.from({ length: 8 }, () => text(site.base, SCRIPT)))).toEqual(Array(8).fill('code'));
  expect(site.seen).toHaveLength(times);
});

test('when the first tab gives up, the others still get the script', async () => {
  const controller = new AbortController();
  const site = await serve({ '/': () => (site.seen.length === 1 ? controller.abort() : cached('max-age=60')) });
  const { text } = connect();
  const results = await Promise.allSettled([
    text(site.base, { ...SCRIPT, signal: controller.signal }),
    text(site.base, SCRIPT),
  ]);
  expect(results).toMatchObject([{ reason: { code: 'aborted' } }, { value: 'code' }]);
});
