import { deferred } from '@lp/core/base';
import { expect, test } from 'vitest';
import { html, lp, serve, startLp } from '../../../test/support/index.js';

const PATIENCE = { timeout: 60_000 };

async function startServer(args, env) {
  const server = startLp(['serve', '--port', '0', ...args], { env });
  await expect.poll(() => server.output.stderr, PATIENCE).toContain('Listening');
  const base = /http:\S+/.exec(server.output.stderr)[0];
  const post = (body, headers) => fetch(`${base}/fetch`, { method: 'POST', body: JSON.stringify(body), headers });
  return { ...server, base, post };
}

test('SIGTERM lets accepted pages finish, refuses new ones, and exits 0', async () => {
  const { promise: held, resolve: release } = deferred();
  const site = await serve({ '/': () => held.then(() => html('<h1>Late</h1>')) });
  const { base, post, child, done } = await startServer(['--allow-private-networks'], { LP_SERVE_TOKEN: 'sesame' });
  const token = { authorization: 'Bearer sesame' };
  expect((await post({ url: site.base })).status).toBe(401);
  const accepted = post({ url: site.base, extract: { title: 'h1' } }, token);
  await expect.poll(() => site.seen.length, PATIENCE).toBe(1);
  child.kill('SIGTERM');
  await expect.poll(async () => (await fetch(`${base}/health`)).status, PATIENCE).toBe(503);
  expect((await post({ url: site.base }, token)).status).toBe(503);
  release();
  expect(await (await accepted).json()).toMatchObject({ data: { title: 'Late' } });
  expect((await done).code).toBe(0);
});

test('by default it refuses private addresses, web pages and large requests', async () => {
  const site = await serve({ '/': 'secret' });
  const { post } = await startServer([]);
  expect(await (await post({ url: site.base })).json()).toMatchObject({ error: { code: 'private_address' } });
  expect(await (await post({ url: 'data:,hi' }, { origin: 'https://a.test' })).json()).toMatchObject({
    error: { code: 'blocked' },
  });
  expect((await post({ url: 'x'.repeat(5e6) })).status).toBe(413);
  expect([(await post({ url: 'data:,hi' })).status, site.seen]).toEqual([200, []]);
});

test('an address other than loopback needs a token', async () => {
  expect(await lp(['serve', '--host', '0.0.0.0'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs a token'),
  });
});
