import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { redirect, serve, tempDir } from '../../../test/support/index.js';
import { collect } from '../src/body.js';
import { bytes, connect, from, named } from './support.js';

describe('headers', () => {
  test('a navigation looks like that of a browser, and names lp', async () => {
    const site = await serve({ '/': 'hi' });
    expect(await connect().text(site.base)).toBe('hi');
    expect(site.seen[0].headers).toMatchObject({
      'user-agent': expect.stringMatching(/^Mozilla\/5\.0 .* Chrome\/.* lp\/\d/),
      accept: expect.stringMatching(/^text\/html/),
      'sec-fetch-site': 'none',
      'sec-fetch-mode': 'navigate',
      'sec-fetch-dest': 'document',
    });
  });

  test('a page cannot forge Cookie, Host, Origin or Referer', async () => {
    const site = await serve({ '*': 'ok' });
    const headers = { Cookie: 'a=1', host: 'evil', origin: 'http://evil', referer: 'http://evil/', 'x-mine': '1' };
    await connect().text(`${site.base}/api`, from(`${site.base}/p?q#h`, { method: 'POST', headers }));
    const seen = site.seen[0].headers;
    expect(seen).toMatchObject({
      host: new URL(site.base).host,
      origin: site.base,
      referer: `${site.base}/p?q`,
      'x-mine': '1',
    });
    expect(seen.cookie).toBeUndefined();
  });

  test.each([
    [undefined, '/'],
    ['unsafe-url', '/p?q'],
    ['same-origin', undefined],
    ['no-referrer', undefined],
  ])('under the policy %s, another origin gets the referrer %s', async (referrerPolicy, path) => {
    const site = await serve({ '*': 'ok' });
    await connect().text(site.base, from('http://a.test/p?q', { kind: 'document', referrerPolicy }));
    expect(site.seen[0].headers.referer).toBe(path && `http://a.test${path}`);
  });

  test('a header with a line break is refused without being shown', () => {
    expect(() => connect({ headers: { 'x-a': 'secret\r\nx-b: 1' } })).toThrow(/^The header "x-a" is not valid\.$/);
  });

  test('a login in the URL is sent to that origin, and left out of the final URL', async () => {
    const site = await serve({ '*': 'ok' });
    const { open } = connect();
    expect((await open(site.base.replace('//', '//ann:p%40ss@'))).url).toBe(`${site.base}/`);
    await open(`${site.base}/next`);
    expect(site.seen.map(({ headers }) => headers.authorization)).toEqual(Array(2).fill(`Basic ${btoa('ann:p@ss')}`));
  });
});

describe('redirects', () => {
  test('the fragment is kept unless the redirect has its own', async () => {
    const site = await serve({ '/old': redirect(302, '/new'), '/own': redirect(302, '/new#top'), '/new': 'ok' });
    const { open } = connect();
    expect((await open(`${site.base}/old#prices`)).url).toBe(`${site.base}/new#prices`);
    expect((await open(`${site.base}/own#prices`)).url).toBe(`${site.base}/new#top`);
  });

  test('307 repeats a POST, and 302 drops its body and Content-Type', async () => {
    const site = await serve({ '/a': redirect(307, '/b'), '/b': redirect(302, '/c'), '/c': 'ok' });
    const headers = { 'content-type': 'multipart/form-data; boundary=x' };
    const response = await connect().open(`${site.base}/a`, { method: 'POST', headers, body: bytes('data') });
    expect(response).toMatchObject({ method: 'GET', redirected: true });
    expect(site.seen.map(({ method, body, headers }) => [method, body, headers['content-type']])).toEqual([
      ['POST', 'data', headers['content-type']],
      ['POST', 'data', headers['content-type']],
      ['GET', '', undefined],
    ]);
  });

  test('Authorization and Cookie do not follow to another origin', async () => {
    const other = await serve({ '*': 'ok' });
    const site = await serve({ '*': redirect(302, other.base) });
    await connect({ headers: { Authorization: 'user', Cookie: 'a=1', 'X-Team': 'qa' } }).text(site.base);
    await connect().text(site.base, { headers: { authorization: 'page' } });
    expect(site.seen.map(({ headers }) => headers.authorization)).toEqual(['user', 'page']);
    expect(other.seen.flatMap(({ headers }) => [headers.authorization, headers.cookie])).toEqual(
      Array(4).fill(undefined),
    );
    expect([site, other].map(({ seen }) => seen[0].headers['x-team'])).toEqual(['qa', undefined]);
  });

  test('a Location in raw UTF-8 keeps its bytes', async () => {
    const site = await serve({ '/': redirect(302, Buffer.from('/é').toString('latin1')), '*': 'ok' });
    expect((await connect().open(site.base)).url).toBe(`${site.base}/%C3%A9`);
  });

  test('a loop ends at the limit', async () => {
    const site = await serve({ '/': redirect(302, '/') });
    await expect(connect({}, { redirects: 3 }).open(site.base)).rejects.toMatchObject({ code: 'too_many_redirects' });
    expect(site.seen).toHaveLength(4);
  });

  test('a page that asks for manual redirects learns nothing of the target', async () => {
    const site = await serve({ '/': { ...redirect(302, '/secret'), body: 'to /secret' } });
    const response = await connect().open(site.base, from(site.base, { redirect: 'manual' }));
    expect([response.type, response.exposedHeaders, (await response.bytes()).length]).toEqual([
      'opaqueredirect',
      {},
      0,
    ]);
  });
});

describe('cookies', () => {
  test('one that a redirect sets goes with the next hop', async () => {
    const site = await serve({
      '/enter': redirect(302, '/home', { 'set-cookie': ['sid=7', 'b=1; Secure'] }),
      '/home': 'ok',
    });
    await connect().text(`${named(site, 'localhost')}/enter`);
    expect(site.seen[1].headers.cookie).toBe('sid=7; b=1');
  });

  test('each hop sets them for its own host, and none for a public suffix', async () => {
    const site = await serve({
      '/a': () => redirect(302, `${named(site, 'www.b.co.uk')}/b`),
      '/b': {
        headers: { 'set-cookie': ['own=1; Domain=b.co.uk', 'foreign=1; Domain=a.test', 'wide=1; Domain=co.uk'] },
      },
    });
    const { network, text } = connect();
    await text(`${named(site, 'a.test')}/a`);
    expect(network.cookies.list()).toMatchObject([{ name: 'own', domain: '.b.co.uk' }]);
  });

  test.each([
    ['a link from the same site', 'www.shop.test', { kind: 'document' }, 'strict=1; lax=1; unset=1'],
    ['a link from another site', 'other.test', { kind: 'document' }, 'lax=1; unset=1'],
    ['a POST from another site', 'other.test', { kind: 'document', method: 'POST' }, 'unset=1'],
    ['a script on another site', 'other.test', { kind: 'script' }, undefined],
  ])('SameSite holds for %s', async (_, host, request, expected) => {
    const site = await serve({
      '/': { headers: { 'set-cookie': ['strict=1; SameSite=Strict', 'lax=1; SameSite=Lax', 'unset=1'] } },
    });
    const { text } = connect();
    await text(named(site, 'shop.test'));
    await text(`${named(site, 'shop.test')}/echo`, from(`http://${host}/`, request));
    expect(site.seen[1].headers.cookie).toBe(expected);
  });

  test('UTF-8 survives the round trip', async () => {
    const wire = Buffer.from('n=名前').toString('latin1');
    const site = await serve({ '/': { headers: { 'set-cookie': wire } } });
    const { network, text } = connect();
    await text(site.base);
    await text(site.base);
    expect([network.cookies.readForScript(site.base), site.seen[1].headers.cookie]).toEqual(['n=名前', wire]);
  });
});

describe.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['deflate', deflateRawSync],
  ['br', (data) => brotliCompressSync(data, { params: { 1: 2 } })],
  ['deflate, gzip', (data) => gzipSync(deflateSync(data))],
])('%s', (coding, compress) => {
  const page = 'lorem ipsum '.repeat(30_000);
  const route = { headers: { 'content-encoding': coding }, body: compress(page) };

  test('is decompressed, whole or as it comes', async () => {
    const site = await serve({ '/': route });
    const { open, text } = connect();
    expect(await text(site.base)).toBe(page);
    expect(Buffer.from(await collect((await open(site.base)).chunks())).toString()).toBe(page);
  });

  test('stops at the limit', async () => {
    const site = await serve({ '/': route });
    const { open, text } = connect({}, { bodyBytes: 100_000 });
    await expect(text(site.base)).rejects.toMatchObject({ code: 'body_too_large' });
    await expect(collect((await open(site.base)).chunks())).rejects.toMatchObject({ code: 'body_too_large' });
  });
});

describe('other schemes', () => {
  test.each([
    ['data:,a%20b#c', 'a b'],
    ['data:text/html;base64,w6k=', 'é'],
    ['data:text/html,<p>é?x', '<p>é?x'],
    ['about:blank', ''],
  ])('%s', async (url, expected) => {
    expect(await connect().text(url)).toBe(expected);
  });

  test('a file opens for the user under the flag, and never for a page', async () => {
    const path = join(tempDir(), 'a b.html');
    writeFileSync(path, 'local');
    const url = pathToFileURL(path).href;
    const site = await serve({ '/': redirect(302, url) });
    const { text } = connect({ allowFileUrls: true });
    expect(await text(url)).toBe('local');
    await expect(connect().text(url)).rejects.toMatchObject({
      code: 'blocked',
      hint: expect.stringContaining('--allow-file-urls'),
    });
    await expect(text(url, from(site.base, { kind: 'document' }))).rejects.toMatchObject({ code: 'blocked' });
    await expect(text(site.base)).rejects.toMatchObject({ code: 'blocked' });
    await expect(text(url, from(url))).rejects.toMatchObject({ code: 'cors' });
    await expect(text(`${url}.gone`)).rejects.toMatchObject({ code: 'io' });
  });
});
