import { commonHosts } from '@lp/net/patterns';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRetryAfter } from './retry.js';
import { keyOf, LinkRules } from './scope.js';
import { parseSitemap } from './sitemap.js';

test.each([
  ['http://A.test:80/x#top', 'http://a.test/x', true],
  ['http://a.test/x?b=2&a=1&utm_source=m', 'http://a.test/x?a=1&b=2', true],
  ['http://a.test/%7ea%c3%a9?', 'http://a.test/~aé', true],
  ['http://a.test/x;jsessionid=A1?PHPSESSID=b2', 'http://a.test/(S(c3))/x', true],
  ['http://a.test/?a=1&a=2', 'http://a.test/?a=2&a=1', false],
  ['http://a.test/#/cart', 'http://a.test/#/home', false],
  ['http://a.test/a%2Fb', 'http://a.test/a/b', false],
  ['http://a.test/x', 'http://a.test/x/', false],
])('%s and %s are one page: %s', (a, b, same) => expect(keyOf(a) === keyOf(b)).toBe(same));

test.each([
  [{}, 'http://www.a.test/blog', true],
  [{}, 'https://shop.a.test/', false],
  [{}, 'https://a.test:8443/', false],
  [{}, 'https://a.test/logo.PNG', false],
  [{}, 'https://a.test/wiki/File:Heron.jpg', true],
  [{}, 'https://a.test/guide.pdf', false],
  [{ include: ['*', '*.pdf'] }, 'https://a.test/guide.pdf', true],
  [{}, 'https://a.test/a/b/a/b/a/b/a/b', false],
  [{}, 'https://a.test/list?s=1&s=1&s=1&s=1', false],
  [{}, 'https://a.test/1/1/1/1', true],
  [{ scope: 'any' }, 'mailto:ann@a.test', false],
  [{ scope: 'any' }, 'https://b.test/', true],
  [{ scope: 'path' }, 'https://a.test/docs/api', true],
  [{ scope: 'path' }, 'https://a.test/docs-old/', false],
  [{ include: ['/docs/*'] }, 'https://a.test/blog', false],
  [{ exclude: ['*?sort=*'] }, 'https://a.test/list?sort=up', false],
])('with %j, %s is followed: %s', (policy, link, followed) => {
  const rules = new LinkRules(policy);
  const url = rules.pageOf(link);
  expect(url !== undefined && !rules.refusal(url, new URL('https://a.test/docs/intro.html'))).toBe(followed);
});

test('Retry-After is seconds or a date', () => {
  const now = Date.parse('2030-01-01T00:00:00Z');
  expect(['7', 'Tue, 01 Jan 2030 00:00:05 GMT', 'soon'].map((text) => parseRetryAfter(text, now))).toEqual([
    7000,
    5000,
    undefined,
  ]);
});

test('a sitemap gives its pages, and not its images or comments', async () => {
  const xml = `<urlset><url><loc> https://a.test/?a=1&amp;b=2 </loc><image:image><image:loc>https://a.test/i</image:loc></image:image></url>
    <!-- <url><loc>https://a.test/old</loc></url> --><url><loc><![CDATA[https://a.test/c?d&e]]></loc></url></urlset>`;
  expect(await parseSitemap(xml, 'https://a.test/')).toEqual({
    pages: ['https://a.test/?a=1&b=2', 'https://a.test/c?d&e'],
    sitemaps: [],
  });
  expect(await parseSitemap('<html>', 'https://a.test/')).toBeUndefined();
});

test.each([
  '<rss><channel><link>/</link><item><title>Post</title><link>/post</link><atom:link href="/x"/></item></channel></rss>',
  '<feed><link href="/"/><entry><link rel="edit" href="/x"/><link href="/post"/></entry></feed>',
  '<rdf:RDF><channel><link>/</link></channel><item><link>/post</link></item></rdf:RDF>',
])('a feed gives the pages of its entries: %s', async (xml) => {
  expect((await parseSitemap(xml, 'https://a.test/')).pages).toEqual(['https://a.test/post']);
});

test('any URLs come back from a sitemap', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.webUrl({ withQueryParameters: true })), async (urls) => {
      const entries = urls.map((url) => `<s:sitemap><s:loc>${url.replaceAll('&', '&amp;')}</s:loc></s:sitemap>`);
      expect((await parseSitemap(`<s:sitemapindex>${entries}`, 'https://a.test/')).sitemaps).toEqual(
        urls.map((url) => new URL(url).href),
      );
    }),
    { seed: 1 },
  );
});

test('two lists of allowed hosts narrow each other', () => {
  expect(commonHosts(['*.a.test', 'b.test', 'c.test:81'], ['x.a.test', 'c.test', 'd.test'])).toEqual([
    'c.test:81',
    'x.a.test',
  ]);
});
