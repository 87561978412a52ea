import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { serve } from '../../../test/support/index.js';
import { bytes, connect } from './support.js';

/** Checks an answer by RFC 7616. Its nonce changes after each `uses` requests. */
function printer(algorithm, qop, uses = 100) {
  const hash = (...parts) =>
    createHash(algorithm.replace(/-sess|-/g, ''))
      .update(parts.join(':'))
      .digest('hex');
  let served = 0;
  return serve({
    '*': ({ method, headers: { authorization = '' } }) => {
      const nonce = `n${Math.floor(served / uses)}`;
      const { uri, nc, cnonce, response, opaque } = Object.fromEntries(
        Array.from(authorization.matchAll(/(\w+)="?([^",]*)/g), (found) => found.slice(1)),
      );
      const secret = hash('ada', 'Hall, 2', 'owl é');
      const key = algorithm.endsWith('sess') ? hash(secret, nonce, cnonce) : secret;
      if (opaque === 'o' && response === hash(key, nonce, ...(qop ? [nc, cnonce, 'auth'] : []), hash(method, uri)))
        return `${++served}`;
      const digest = `Digest realm="Hall, 2", nonce="${nonce}", opaque="o", algorithm=${algorithm}${qop && `, qop="${qop}"`}`;
      return { status: 401, headers: { 'www-authenticate': ['Negotiate', digest] } };
    },
  });
}

const as = ({ base }, password) => base.replace('//', `//ada:${encodeURIComponent(password)}@`);

test.each([
  ['MD5', 'auth'],
  ['MD5', ''],
  ['SHA-256-sess', 'auth-int, auth'],
])('Digest with %s and the qop %j is answered, and later requests need no challenge', async (algorithm, qop) => {
  const site = await printer(algorithm, qop);
  const { text } = connect();
  expect([await text(as(site, 'owl é')), await text(`${site.base}/a?b`, { method: 'POST', body: bytes('x') })]).toEqual(
    ['1', '2'],
  );
  expect(site.seen).toHaveLength(3);
});

test('a new nonce is answered, and a wrong password is tried once', async () => {
  const site = await printer('MD5', 'auth', 1);
  const { text } = connect();
  expect([await text(as(site, 'owl é')), await text(site.base)]).toEqual(['1', '2']);
  site.seen.length = 0;
  expect([(await connect().open(as(site, 'wren'))).status, site.seen.length]).toEqual([401, 2]);
});
