import { DEFAULT_LIMITS } from '@lp/base/limits';
import { describe, expect, test } from 'vitest';
import { redirect, serve } from '../../../test/support/index.js';
import { isPrivateAddress } from '../src/address.js';
import { NO_BODY } from '../src/body.js';
import { HttpNetwork } from '../src/network.js';
import { bytes, connect, from, named } from './support.js';

const codeOf = (promise) =>
  promise.then(
    () => 'ok',
    ({ code }) => code,
  );
const PUBLIC_PAGE = { url: 'http://news.test/', isPrivate: false };

describe('private addresses', () => {
  test.each(
    '127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 ::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1::'.split(
      ' ',
    ),
  )('%s is private', (address) => expect(isPrivateAddress(address)).toBe(true));

  test.each('8.8.8.8 172.32.0.1 203.0.113.7 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808'.split(' '))(
    '%s is public',
    (address) => expect(isPrivateAddress(address)).toBe(false),
  );

  test.each(['127.0.0.1', 'localhost', 'app.localhost', '2130706433', '0x7f.1', 'looks-public.test'])(
    'neither a public page nor a blocked browser reaches %s',
    async (host) => {
      const site = await serve({ '*': 'secret' });
      const url = named(site, host);
      const { network, open } = connect();
      for (const kind of ['script', 'document', 'frame']) {
        expect(await codeOf(open(url, { kind, initiator: PUBLIC_PAGE }))).toBe('private_address');
        expect(await codeOf(network.check({ url, kind, initiator: PUBLIC_PAGE }))).toBe('private_address');
      }
      expect(await codeOf(connect({ blockPrivateNetworks: true, obeyRobots: true }).open(url))).toBe('private_address');
      expect(site.seen).toEqual([]);
    },
  );

  test('an open socket and a cached copy are no way round, but the tab may return to a site that the user opened', async () => {
    const site = await serve({ '*': { headers: { 'cache-control': 'max-age=99' }, body: 'secret' } });
    const { text } = connect();
    await text(site.base, { kind: 'script' });
    expect(await codeOf(text(site.base, { kind: 'script', initiator: PUBLIC_PAGE }))).toBe('private_address');
    expect(await text(site.base, { initiator: PUBLIC_PAGE })).toBe('secret');
  });

  test('a redirect from a public host may not go to one', async () => {
    const hops = [];
    const send = async ({ url, allowPrivate }) => {
      hops.push([url.host, allowPrivate]);
      const headers = url.host === 'public.test' ? { location: 'http://inside.test/' } : {};
      return { status: headers.location ? 302 : 200, statusText: '', headers, isPrivate: false, body: NO_BODY };
    };
    await new HttpNetwork({ send }, {}, DEFAULT_LIMITS).fetch({ url: 'http://public.test/', kind: 'document' });
    expect(hops).toEqual([
      ['public.test', true],
      ['inside.test', false],
    ]);
  });
});

describe('blocking', () => {
  test('allowHosts holds on each redirect', async () => {
    const site = await serve({ '/': () => redirect(302, `${named(site, 'other.test')}/x`), '/x': 'x' });
    await expect(connect({ allowHosts: ['127.0.0.1'] }).open(site.base)).rejects.toMatchObject({
      code: 'blocked',
      message: expect.stringContaining('other.test is not an allowed host'),
    });
    expect(site.seen).toHaveLength(1);
  });

  test.each([
    [{ allowHosts: ['*.a.test'] }, 'http://x.a.test/', false],
    [{ allowHosts: ['*.a.test'] }, 'http://xa.test/', true],
    [{ allowHosts: ['A.test:8080'] }, 'http://a.test:8080/', false],
    [{ allowHosts: ['a.test:8080'] }, 'http://a.test/', true],
    [{ allowHosts: ['https://a.test/'] }, 'https://a.test./', false],
    [{ allowHosts: ['::1'] }, 'http://[::1]:3000/', false],
    [{ allowHosts: ['[::1]:1'] }, 'http://[::1]:3000/', true],
    [{ allowHosts: [] }, 'http://a.test/', true],
    [{ blockUrls: ['*.js'] }, 'http://a.test/app.js?v=2', true],
    [{ blockUrls: ['*.js'] }, 'http://a.test/data.json', false],
    [{ blockUrls: ['a.test/ads/*'] }, 'https://a.test/ads/1', true],
    [{ blockUrls: ['/ads/'] }, 'https://a.test/x/ads/1', true],
    [{}, 'https://www.google-analytics.com/analytics.js', true],
    [{}, 'https://www.google.com/recaptcha/api.js', false],
    [{ loadTrackers: true }, 'https://www.google-analytics.com/analytics.js', false],
  ])('with %j, skipping %s is %s', (options, url, expected) => {
    expect(connect(options).network.skips(url, 'https://news.test/')).toBe(expected);
  });

  test('a host that is not one is named', () => {
    expect(() => connect({ allowHosts: ['a b'] })).toThrow('"a b" is not a host.');
  });

  test('read-only refuses writes before they are sent', async () => {
    const site = await serve({ '*': 'ok' });
    expect(await codeOf(connect({ readOnly: true }).open(site.base, { method: 'POST' }))).toBe('read_only');
    expect(site.seen).toEqual([]);
  });

  test('a page cannot use a mail port, or plain HTTP from HTTPS', async () => {
    const { network } = connect();
    expect(await codeOf(network.check({ url: 'http://a.test:25/', ...from('http://a.test/') }))).toBe('blocked');
    expect(await codeOf(network.check({ url: 'http://a.test/', ...from('https://a.test/') }))).toBe('blocked');
  });
});

describe('CORS', () => {
  const PAGE = 'http://app.test/page';
  const allow = (origin, more = {}) => ({ headers: { 'access-control-allow-origin': origin, ...more }, body: 'data' });

  test.each([
    ['no header', { body: 'data' }, {}, 'cors'],
    ['another origin', allow('http://other.test'), {}, 'cors'],
    ['a star', allow('*'), {}, 'ok'],
    ['a star, with credentials', allow('*'), { credentials: 'include' }, 'cors'],
    ['the origin, without allowing credentials', allow('http://app.test'), { credentials: 'include' }, 'cors'],
    [
      'the origin and credentials',
      allow('http://app.test', { 'access-control-allow-credentials': 'true' }),
      { credentials: 'include' },
      'ok',
    ],
    ['a star, in same-origin mode', allow('*'), { mode: 'same-origin' }, 'cors'],
  ])('%s', async (_, route, request, expected) => {
    const site = await serve({ '*': route });
    expect(await codeOf(connect().text(site.base, from(PAGE, request)))).toBe(expected);
  });

  test('only exposed headers are seen, and never Set-Cookie', async () => {
    const site = await serve({
      '*': allow('*', {
        'access-control-expose-headers': 'X-A, set-cookie',
        'x-a': '1',
        'x-b': '2',
        'set-cookie': 'a=1',
      }),
    });
    const { network, open } = connect();
    expect(Object.keys((await open(site.base, from(PAGE))).exposedHeaders).sort()).toEqual(['content-type', 'x-a']);
    expect(network.cookies.list()).toEqual([]);
    expect((await open(site.base, from(site.base))).exposedHeaders).not.toHaveProperty('set-cookie');
  });

  test('a refused preflight stops the write, and one that passed is remembered', async () => {
    const site = await serve({
      '/no': allow('*'),
      '/yes': allow('*', { 'access-control-allow-headers': 'Content-Type', 'access-control-max-age': '600' }),
    });
    const { text } = connect();
    const post = from(PAGE, { method: 'POST', headers: { 'content-type': 'application/json' }, body: bytes('{}') });
    expect(await codeOf(text(`${site.base}/no`, post))).toBe('cors');
    await text(`${site.base}/yes`, post);
    await text(`${site.base}/yes`, post);
    expect(site.seen.map(({ method, path }) => `${method} ${path}`)).toEqual([
      'OPTIONS /no',
      'OPTIONS /yes',
      'POST /yes',
      'POST /yes',
    ]);
  });

  test('a redirect from its own origin does not let a page read another', async () => {
    const other = await serve({ '*': 'secret' });
    const site = await serve({ '*': redirect(302, other.base) });
    const { text } = connect();
    expect(await codeOf(text(site.base, from(site.base)))).toBe('cors');
    expect(await text(site.base, from(site.base, { mode: 'no-cors' }))).toBe('');
  });

  test('nosniff keeps a page from running JSON as a script', async () => {
    const site = await serve({
      '*': { headers: { 'content-type': 'application/json', 'x-content-type-options': 'nosniff' } },
    });
    expect(await codeOf(connect().open(site.base, from(PAGE, { kind: 'script' })))).toBe('unsupported_type');
  });
});
