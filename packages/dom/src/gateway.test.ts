// The page process is not trusted, so these are the messages of one that lies.

import { DEFAULT_LIMITS } from '@lp/base/limits';
import { createNodeNetwork } from '@lp/net/node/network';
import { expect, onTestFinished, test } from 'vitest';
import { css, json, serve } from '../../../test/support/index.js';
import { Gateway } from './gateway.js';
import { SourceStore } from './source-store.js';

async function setUp() {
  const routes = { '/secret': json('secret'), '/a.css': css('a{}') };
  const [own, other] = [await serve(routes), await serve(routes)];
  const network = createNodeNetwork({}, DEFAULT_LIMITS);
  onTestFinished(() => network.close());
  const host = { fetch: (request) => network.fetch(request), limits: DEFAULT_LIMITS, skips: () => false, emit() {} };
  const sent = [];
  const top = { url: `${own.base}/page`, isPrivate: true, encoding: 'UTF-8' };
  const gateway = new Gateway(top, host, new SourceStore(() => {}), (message, payload) => {
    sent.push(`${message.type} ${Buffer.from(payload ?? '')}`.trim());
  });
  const ask = async (init, more = {}) => {
    await gateway.start({ type: 'request', id: 1, from: { scope: 0, url: top.url }, init, ...more }, undefined);
    return sent.splice(0);
  };
  return { own, other, gateway, ask };
}

test('a document may claim another path, but not another origin', async () => {
  const { own, other, gateway } = await setUp();
  expect(gateway.initiatorOf({ scope: 0, url: `${own.base}/pushed` }).url).toBe(`${own.base}/pushed`);
  expect(gateway.initiatorOf({ scope: 0, url: `${other.base}/` }).url).toBe(`${own.base}/page`);
  expect(gateway.initiatorOf({ scope: 99, url: `${other.base}/` }).url).toBe('data:,');
});

test('a script’s request never gets another origin’s body, whatever it calls itself', async () => {
  const { own, other, ask } = await setUp();
  const url = `${other.base}/secret`;
  expect(await ask({ url: `${own.base}/secret`, kind: 'fetch' })).toEqual(['head', 'data "secret"', 'end']);
  expect(await ask({ url, kind: 'fetch' }, { from: { scope: 0, url } })).toEqual(['error']);
  expect(await ask({ url, kind: 'document', mode: 'navigate' })).toEqual(['error']);
  expect(await ask({ url, kind: 'script', mode: 'no-cors' })).toEqual(['head', 'end']);
  expect(await ask({ url, kind: 'script' }, { as: 'css' })).toEqual(['error']);
  expect(await ask({ url, kind: 'script', mode: 'no-cors' }, { as: 'json' })).toEqual(['error']);
  expect(await ask({ url: `${other.base}/a.css` }, { as: 'css' })).toEqual(['source a{}']);
});

test('a script that the process holds is not sent again', async () => {
  const { own, ask } = await setUp();
  const load = () => ask({ url: `${own.base}/a.css` }, { as: 'css' });
  expect([await load(), await load()]).toEqual([['source a{}'], ['source']]);
});
