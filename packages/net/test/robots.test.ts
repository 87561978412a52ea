import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redirect, serve, sharedData } from '../../../test/support/index.js';
import { parseRobots, productToken } from '../src/robots.js';
import { connect } from './support.js';

const FORBID = 'User-agent: *\nDisallow: /page\n';

test.each([
  ['a rule', FORBID, 'robots'],
  ['a redirect to a rule', redirect(301, '/moved.txt'), 'robots'],
  ['a redirect loop', redirect(301, '/robots.txt'), 'page'],
  ['403', { status: 403, body: FORBID }, 'page'],
  ['429', { status: 429 }, 'robots'],
  ['503', { status: 503 }, 'robots'],
  ['an empty rule for lp', `User-agent: lp\nDisallow:\n\n${FORBID}`, 'page'],
  ['a rule past the first 512 KiB', `${'#\n'.repeat(300_000)}${FORBID}`, 'page'],
])('robots.txt with %s', async (_, route, expected) => {
  const site = await serve({ '/robots.txt': route, '/moved.txt': FORBID, '/page': 'page' });
  expect(
    await connect({ obeyRobots: true })
      .text(`${site.base}/page`)
      .catch(({ code }) => code),
  ).toBe(expected);
  expect(site.seen.some(({ path }) => path === '/page')).toBe(expected === 'page');
});

test('it is fetched once, and holds for a redirect', async () => {
  const site = await serve({ '/robots.txt': FORBID, '/go': redirect(302, '/page'), '*': 'ok' });
  const { text } = connect({ obeyRobots: true });
  await Promise.all([text(`${site.base}/a`), text(`${site.base}/b`)]);
  await expect(text(`${site.base}/go`)).rejects.toMatchObject({ code: 'robots' });
  expect(site.seen.map(({ path }) => path).sort()).toEqual(['/a', '/b', '/go', '/robots.txt']);
});

test.each([
  ['Mozilla/5.0 (X11) Chrome/1 lp/0.1.0', 'lp'],
  ['OwlBot/2.0 (+https://owl.test)', 'OwlBot'],
  ['Mozilla/5.0 (compatible; OwlBot/2.0)', 'OwlBot'],
])('%s answers to %s', (userAgent, token) => expect(productToken(userAgent)).toBe(token));

test.each([
  ['Disallow: /*?ids[]=', '/x?ids[]=1', '/x?ids=1'],
  ['Disallow: /~joe/', '/%7ejoe/a', '/joe/a'],
  ['Disallow: /%62%61%7A/é', '/baz/%c3%a9', '/baz/e'],
  ['Disallow: /a-%2A.html', '/a-*.html', '/a-b.html'],
  ['Disallow: /a/b', '/a/b', '/a%2Fb'],
  ['Disallow: /a$', '/a', '/a/a'],
  ['Disallow: /a\nAllow: /a/b\nDisallow: /a/b', '/a/c', '/a/b'],
  ['Sitemap: /map.xml\nUser-agent: other\nDisallow: /a', '/a', '/b'],
])('%j forbids %s and allows %s', (rules, ...paths) => {
  const robots = parseRobots('http://a.test', `User-agent: *\n${rules}`, 'lp');
  expect(paths.map((path) => robots.refusal(new URL(`http://a.test${path}`))?.code)).toEqual(['robots', undefined]);
});

test('any path is forbidden by a rule that spells it another way', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), (name) => {
    const { refusal } = parseRobots(
      'http://a.test',
      `User-agent: *\nDisallow: /x${Buffer.from(name).toString('hex').replace(/../g, '%$&')}$`,
      'lp',
    );
    return (
      refusal(
        new URL(
          `http://a.test/x${encodeURIComponent(name).replace(/[!'()]/g, (char) => `%${char.charCodeAt(0).toString(16)}`)}`,
        ),
      ) !== undefined
    );
  });
  fc.assert(property, { seed: 1 });
});

const cases = sharedData('data/robots/cases.json');

test.skipIf(!cases)("the standard cases of Google's robots.txt suite", () => {
  const wrong = JSON.parse(readFileSync(cases, 'utf8')).filter(({ type, robotstxtBase64, url, userAgent, allowed }) => {
    const text = new TextDecoder().decode(Buffer.from(robotstxtBase64, 'base64'));
    // A browser escapes a URL before it asks, so the cases about unescaped ones do not apply.
    return (
      type === 'STANDARD' &&
      /^[ -~]*$/.test(url) &&
      // Google does not unescape a rule's letters, which section 2.2.2 of the RFC asks for.
      !(text.includes('%62%61%7A') && url.endsWith('/baz')) &&
      allowed === Boolean(parseRobots(new URL(url).origin, text, userAgent).refusal(new URL(url)))
    );
  });
  expect(
    wrong.map(({ robotstxt, url, userAgent, allowed }) => JSON.stringify([robotstxt, url, userAgent, allowed])),
  ).toEqual([]);
});
