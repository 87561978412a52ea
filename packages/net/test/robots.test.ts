import { readFileSync } from 'node:fs';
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

const cases = sharedData('data/robots/cases.json');

test.skipIf(!cases)("the standard cases of Google's robots.txt suite", () => {
  const wrong = JSON.parse(readFileSync(cases, 'utf8')).filter(({ type, robotstxtBase64, url, userAgent, allowed }) => {
    const text = new TextDecoder().decode(Buffer.from(robotstxtBase64, 'base64'));
    // A browser escapes a URL before it asks, so the cases about unescaped ones do not apply.
    return (
      type === 'STANDARD' &&
      /^[ -~]*$/.test(url) &&
      allowed === Boolean(parseRobots(new URL(url).origin, text, userAgent).refusal(new URL(url)))
    );
  });
  expect(
    wrong.map(({ robotstxt, url, userAgent, allowed }) => JSON.stringify([robotstxt, url, userAgent, allowed])),
  ).toEqual([]);
});
