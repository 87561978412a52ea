import { gzipSync } from 'node:zlib';
import { crawl } from '@lp/core';
import { loadCrawler } from '@lp/core/crawler';
import { describe, expect, test } from 'vitest';
import { html, redirect, serve } from '../../../test/support/index.js';

const { Crawler, emptyResult, Visitor } = await loadCrawler();
const linking = (...links) => html(`<h1>page</h1>${links.map((href) => `<a href="${href}">link</a>`).join('')}`);
const pathsOf = (rows) => rows.map(({ url }) => new URL(url).pathname).sort();
const asked = (site) => site.seen.map(({ path }) => path).filter((path) => path !== '/robots.txt');
/** Page n links to pages 2n and 2n + 1, without end. */
const tree = {
  '*': ({ path }) => linking(...[0, 1].map((odd) => `/${2 * (Number(path.slice(1)) || 1) + odd}`)),
  '/robots.txt': '',
};

async function all(seeds, options = {}) {
  const rows = [];
  for await (const row of crawl(seeds, { engine: 'static', resolveHost: async () => ['127.0.0.1'], ...options }))
    rows.push(row);
  return rows;
}

test('each page of the host is read once, however it is linked', async () => {
  const other = await serve({ '*': linking() });
  const site = await serve({
    '/': linking('/a', '/a#part', '/a?utm_source=x', '/old', '/gone', '/file', other.base),
    '/a': linking('/', '/b'),
    '/b': linking(),
    '/old': redirect(301, '/'),
    '/file': { headers: { 'content-type': 'application/zip' }, body: 'PK' },
  });
  const rows = await all(site.base, { extract: { title: 'h1' } });
  expect(pathsOf(rows)).toEqual(['/', '/a', '/b', '/gone']);
  expect(rows.find(({ url }) => url.endsWith('/b'))).toMatchObject({
    depth: 2,
    foundOn: `${site.base}/a`,
    data: { title: 'page' },
  });
  expect(rows[0]).not.toHaveProperty('links');
  expect(other.seen).toEqual([]);
});

test('the scope follows a seed that redirects, and `site` takes in subdomains', async () => {
  const at = (host, path) => site.base.replace('127.0.0.1', host) + path;
  const site = await serve({
    '/': () => redirect(302, at('new.test', '/home')),
    '/home': () => linking('/a', at('shop.new.test', '/b')),
    '/a': '',
    '/b': '',
  });
  expect(pathsOf(await all(at('old.test', '/')))).toEqual(['/a', '/home']);
  expect(pathsOf(await all(at('old.test', '/'), { scope: 'site' }))).toEqual(['/a', '/b', '/home']);
});

test('maxPages is exact, and fetches nothing more', async () => {
  const site = await serve(tree);
  expect([(await all(site.base, { maxPages: 25 })).length, asked(site).length]).toEqual([25, 25]);
});

test('depth counts the shortest way, even when a longer one is quicker', async () => {
  const site = await serve({
    '/': linking('/slow', '/quick'),
    '/slow': { body: linking('/target'), delay: 150 },
    '/quick': linking('/detour'),
    '/detour': linking('/target'),
    '/target': linking('/last'),
    '/last': linking('/too-deep'),
  });
  expect(pathsOf(await all(site.base, { maxDepth: 3 }))).toEqual([
    '/',
    '/detour',
    '/last',
    '/quick',
    '/slow',
    '/target',
  ]);
});

test('robots.txt is obeyed unless that is turned off, and a forbidden seed says so', async () => {
  const site = await serve({
    '/robots.txt': 'User-agent: *\nDisallow: /no',
    '/': linking('/no', '/yes'),
    '*': linking(),
  });
  expect(pathsOf(await all(site.base))).toEqual(['/', '/yes']);
  expect(await all(`${site.base}/no`)).toMatchObject([{ error: { code: 'robots' } }]);
  expect(asked(site)).not.toContain('/no');
  expect(pathsOf(await all(site.base, { obeyRobots: false }))).toEqual(['/', '/no', '/yes']);
});

test.each([
  [{ hostConcurrency: 3 }, '', 3],
  [{}, 'User-agent: *\nCrawl-delay: 0.01', 1],
])('with %j and the robots.txt %j, a host has at most %i requests open', async (options, robots, most) => {
  let [open, peak] = [0, 0];
  const page = async () => {
    peak = Math.max(peak, ++open);
    await new Promise((resolve) => setTimeout(resolve, 10));
    open--;
    return 'ok';
  };
  const site = await serve({ '/robots.txt': robots, '*': page });
  expect(
    await all(
      Array.from({ length: 12 }, (_, n) => `${site.base}/${n}`),
      options,
    ),
  ).toHaveLength(12);
  expect(peak).toBeLessThanOrEqual(most);
});

test('Retry-After holds back the whole host, and the page then gets one row', async () => {
  const times = [];
  const site = await serve({
    '/robots.txt': '',
    '*': () => (times.push(performance.now()) === 1 ? { status: 429, headers: { 'retry-after': '1' } } : 'ok'),
  });
  expect(await all([`${site.base}/a`, `${site.base}/b`])).toMatchObject([{ status: 200 }, { status: 200 }]);
  expect(times[1] - times[0]).toBeGreaterThan(990);
});

test('retries end, and a 404 gets none', async () => {
  const site = await serve({ '/down': { status: 503, headers: { 'retry-after': '0' } } });
  const rows = await all([`${site.base}/down`, `${site.base}/gone`, 'not a url'], { retries: 3 });
  expect(rows.map(({ status, error }) => String(status ?? error.code)).sort()).toEqual(['404', '503', 'bad_url']);
  expect(asked(site).sort()).toEqual(['/down', '/down', '/down', '/down', '/gone']);
});

test('a page that has sent a write is not tried again', async () => {
  const post = `<script>fetch('/log', { method: 'POST' })</script>`;
  const site = await serve({ '/': { status: 503, headers: { 'retry-after': '0' }, body: post }, '/log': 'ok' });
  expect(await all(site.base, { engine: 'dom' })).toMatchObject([{ status: 503 }]);
  expect(site.writes()).toHaveLength(1);
});

test('sitemaps are found through robots.txt, nested and gzipped', async () => {
  const list = (root, ...paths) =>
    `<${root}>${paths.map((path) => `<loc>${site.base}${path}</loc>`).join('')}</${root}>`;
  const site = await serve({
    '/robots.txt': () => `Sitemap: ${site.base}/index.xml`,
    '/index.xml': () => list('sitemapindex', '/one.xml.gz', '/two.txt', '/index.xml', '/missing.xml'),
    '/one.xml.gz': () => ({ body: gzipSync(list('urlset', '/a', '/b')) }),
    '/two.txt': () => `${site.base}/b\r\n${site.base}/c\r\n`,
    '/missing.xml': { status: 404 },
    '*': linking('/unlisted'),
  });
  const rows = await all([], { sitemaps: [site.base], maxDepth: 0 });
  expect(pathsOf(rows)).toEqual(['/a', '/b', '/c', '/missing.xml']);
  expect(rows.filter(({ error }) => error)).toMatchObject([{ status: 404, error: { code: 'http_status' } }]);
});

test("the user's credentials go to the seeds alone", async () => {
  const other = await serve({ '*': linking() });
  const site = await serve({ '/': linking(other.base, '/a'), '*': linking() });
  await all(site.base, { scope: 'any', headers: { Authorization: 'secret' } });
  expect(new Set(site.seen.map(({ headers }) => headers.authorization))).toEqual(new Set(['secret']));
  expect(new Set(other.seen.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
});

test('a public seed cannot lead to a private address', async () => {
  const site = await serve({ '*': 'secret' });
  // The seed is only classified here, never requested.
  const visitor = new Visitor({ resolveHost: async () => ['203.0.113.7'] }, {});
  const { result } = await visitor.visit(
    { url: site.base, depth: 1, seed: 'https://public.test/' },
    new AbortController().signal,
  );
  await visitor.browser.close();
  expect([result.error.code, site.seen]).toEqual(['private_address', []]);
});

test('a reader that stops reading stops the crawl', async () => {
  const crawler = new Crawler({ concurrency: 4 });
  crawler.seed(Array.from({ length: 100 }, (_, n) => `https://site${n}.test/`));
  const signals = [];
  const steps = crawler.run(async ({ url }, signal) => signals.push(signal) && { result: emptyResult(url) });
  await steps.next();
  await new Promise(setImmediate);
  expect(signals).toHaveLength(4);
  await steps.return();
  expect(signals.filter(({ aborted }) => aborted)).toHaveLength(3);
});

test('a signal ends it, and bad options fail before any request', async () => {
  const controller = new AbortController();
  const site = await serve({ '/': () => controller.abort() });
  await expect(all(site.base, { extract: { a: 'h1[' } })).rejects.toMatchObject({
    code: expect.stringMatching(/^bad_/),
  });
  await expect(all(site.base, { concurrency: 0 })).rejects.toMatchObject({ code: 'usage' });
  expect(site.seen).toEqual([]);
  await expect(all(site.base, { signal: controller.signal })).rejects.toMatchObject({ code: 'aborted' });
});

test('scripts run on every page, unless learning is asked for', async () => {
  const site = await serve({ '/robots.txt': '', '*': html('<h1>Same</h1><script>window.ready = true</script>') });
  const seeds = Array.from({ length: 8 }, (_, n) => `${site.base}/${n}`);
  const options = { engine: 'auto', concurrency: 1 };
  expect((await all(seeds, { ...options, learn: true })).at(-1)).toMatchObject({ engine: 'static', learned: true });
  expect((await all(seeds, options)).at(-1)).toMatchObject({ engine: 'dom' });
});

test('an error page is a failure, and nothing of it is read', async () => {
  const site = await serve({ '/': { status: 410, body: '<h1>Gone</h1><a href="/a">a</a>' } });
  const rows = await all(site.base, { extract: { title: 'h1' } });
  expect(rows).toMatchObject([{ status: 410, error: { code: 'http_status' } }]);
  expect(rows[0]).not.toHaveProperty('data');
});

test('rows have a title, a time and a hash, and name an earlier page with the same content', async () => {
  const home = '<!doctype html><title>Home</title><a href="/index.html">Start</a><a href="/b">B</a>';
  const site = await serve({ '/': home, '/index.html': home, '/b': html('B') });
  const [first, copy, other] = await all(site.base, { concurrency: 1 });
  expect(first).toMatchObject({ title: 'Home', time: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect(copy).toMatchObject({ sameAs: `${site.base}/`, hash: first.hash });
  expect(other.hash).not.toBe(first.hash);
  expect(other).not.toHaveProperty('sameAs');
});

test("a seed's password opens every page, and is in no row", async () => {
  const site = await serve({ '*': ({ headers }) => (headers.authorization ? linking('/b') : { status: 401 }) });
  const rows = await all(site.base.replace('//', '//ada:hunter2@'), { links: true });
  expect(rows.map(({ status }) => status)).toEqual([200, 200]);
  expect(JSON.stringify(rows)).not.toContain('hunter2');
});

describe('traps', () => {
  let visits = 0;
  const token = () => `a${String(++visits).padStart(31, '0')}`;

  test.each([
    ['a relative link that grows the path', () => linking('more/'), 1],
    ['a growing path whose pages all differ', () => html(`${token()} <a href="more/">x</a>`), 4],
    ['a session id in the path', () => linking(`/shop;jsessionid=${token()}`), 2],
    ['a session id under a name of its own', () => html(`Shop <a href="/shop?s=${token()}">x</a>`), 2],
  ])('%s ends', async (_, page, most) => {
    const site = await serve({ '/robots.txt': '', '*': page });
    expect((await all(site.base, { maxPages: 50 })).length).toBeLessThanOrEqual(most + 1);
  });

  test('a copy of the index in a folder still leads to that folder', async () => {
    const index = linking('/v2/', 'intro');
    const site = await serve({ '/': index, '/v2/': index, '/intro': html('One'), '/v2/intro': html('Two') });
    expect(pathsOf(await all(site.base))).toEqual(['/', '/intro', '/v2/', '/v2/intro']);
  });

  test('a link that redirects out of scope gets no row', async () => {
    const other = await serve({ '*': linking() });
    const site = await serve({ '/': linking('/away'), '/away': redirect(302, `${other.base}/in`) });
    expect(pathsOf(await all(site.base))).toEqual(['/']);
  });
});

describe('a login', () => {
  const MEMBER = { headers: { Cookie: 'user=ada' }, concurrency: 1 };
  const LOGIN_FORM = html('<form><input name="user"><input type="password"></form>');
  const numberOf = (path) => Number(path.slice(1)) || 1;
  const chain = (path, extra) => html(`${path} ${extra} <a href="/${Math.min(numberOf(path) + 1, 4)}">next</a>`);

  test.each(['<a href="/account/logout/">Leave</a>', '<a href="/bye">Sign out</a>'])(
    'is not ended by %s',
    async (link) => {
      const site = await serve({ '/robots.txt': '', '*': ({ path }) => chain(path, link) });
      await all(`${site.base}/1`, MEMBER);
      expect(asked(site)).toEqual(['/1', '/2', '/3', '/4']);
      expect(await all(`${site.base}/1`)).toHaveLength(5);
    },
  );

  test.each([
    ['redirects to its login form', () => redirect(302, '/login')],
    ['shows its login form in place', () => LOGIN_FORM],
    ['answers 401', () => ({ status: 401, body: html('No') })],
    ['shows public pages', (path) => chain(path, '')],
  ])('that runs out stops the crawl, on a site that then %s', async (_, loggedOut) => {
    const page = ({ path }) => (asked(site).length > 2 ? loggedOut(path) : chain(path, '<button>Log out</button>'));
    const site = await serve({ '/robots.txt': '', '/login': LOGIN_FORM, '*': page });
    await expect(all(`${site.base}/1`, MEMBER)).rejects.toMatchObject({ code: 'logged_out' });
  });

  test('that holds is not doubted for a bare page, and a page that wants more is one failure', async () => {
    const site = await serve({
      '/': html('<button>Log out</button><a href="/print">a</a><a href="/admin">b</a><a href="/login">c</a>'),
      '/print': html('Bare'),
      '/admin': redirect(302, '/login?next=admin'),
      '/login': LOGIN_FORM,
    });
    const rows = await all(site.base, MEMBER);
    expect(rows.map(({ error }) => error?.code)).toEqual([undefined, undefined, 'logged_out', undefined]);
  });
});
