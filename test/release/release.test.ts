// What users of 0.1.0 have keeps working. The folder beside this file is as that release wrote it, but that `.lp` is
// called `state` and `.lp-history` is called `history`. Never regenerate it.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createDemoSite } from '../../packages/cli/src/demo/site.js';
import { lp, ndjson, needs, start, tempDir } from '../support/index.js';

/** An address for examples, which is never dialled: the demo site answers for it, as the proxy. */
const SITE = 'http://203.0.113.7';

async function demo({ redesigned = false } = {}) {
  const server = createDemoSite(redesigned).prependListener('request', (request) => {
    request.url = new URL(request.url, SITE).pathname;
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function stored(options?) {
  const cwd = tempDir();
  cpSync(join(import.meta.dirname, '0.1.0'), cwd, { recursive: true });
  renameSync(join(cwd, 'state'), join(cwd, '.lp'));
  renameSync(join(cwd, 'history'), join(cwd, '.lp-history'));
  const env = { http_proxy: await demo(options), LP_PASSWORD: 'barn-owl-42' };
  return {
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    async run(args, input = '') {
      const { code, stdout, stderr } = await lp(args, { cwd, env, input });
      expect(code, stdout + stderr).toBe(0);
      return stdout;
    },
    /** Some files are named for the absolute path of another, which is new in this copy. */
    rehash(folder, file, length) {
      const hash = createHash('sha256').update(join(cwd, file)).digest('hex').slice(0, length);
      for (const name of readdirSync(join(cwd, folder)))
        renameSync(join(cwd, folder, name), join(cwd, folder, hash + name.slice(length)));
    },
  };
}

test.each([
  ['a recorded script', ['run', 'account.lp'], '{"points":"120"}'],
  ['a saved JavaScript script', ['run', 'price.js'], '{"price":"$24.90"}'],
  ['a Markdown test', ['run', 'login_test.md', '--agent'], '"final_state":{"points":"120"}'],
  ['a profile', ['fetch', `${SITE}/account`, '--auth', 'reader'], '120'],
  ['a cookie jar', ['fetch', `${SITE}/account`, '--cookie-jar', 'jar.json'], '120'],
  ['a cached run', ['run', `Open ${SITE} and look at the book about birds`, '--no-llm', '--agent'], '"cache":"hit"'],
])('%s', async (_, args, printed) => {
  expect(await (await stored()).run(args)).toContain(printed);
});

test.skipIf(!needs('chromium'))('a generated workflow', async () => {
  expect(await (await stored()).run(['run', 'workflow.ts'])).toContain('120');
});

test('fingerprints', async () => {
  const { run } = await stored({ redesigned: true });
  expect(await run(['agent', 'account.lp', '--self-heal', '--no-llm'])).toContain('{"points":"120"}');
});

test('a session folder', async () => {
  const { run } = await stored();
  await run(['codegen', '--out', 'again.lp']);
  expect(await run(['run', 'again.lp'])).toContain('{"points":"120"}');
});

test('the history of the REPL', async () => {
  const { run, read } = await stored();
  const before = read('.lp-history');
  await run(['agent', '--no-llm'], `GOTO ${SITE}\n`);
  expect(read('.lp-history')).toBe(`${before}GOTO ${SITE}\n`);
});

test("a crawl's journal", async () => {
  const { run, read, rehash } = await stored();
  rehash('.lp/crawl', 'books.ndjson', 16);
  const before = read('books.ndjson');
  await run(['crawl', '--resume', '--max-pages', '4', '-o', 'books.ndjson']);
  expect(read('books.ndjson').startsWith(before)).toBe(true);
  const paths = ndjson(read('books.ndjson')).map(({ url }) => new URL(url).pathname);
  expect(paths.sort()).toEqual(['/', '/books/moss', '/books/owls', '/books/tides']);
});

test('the receipt for a script that the MCP server wrote', async () => {
  const { run, read, rehash } = await stored();
  rehash('.lp/written', 'price.js', 32);
  const requests = [
    ['initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } }],
    ['tools/call', { name: 'save', arguments: { path: 'price.js', script: 'return 1;' } }],
  ].map(([method, params], id) => `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  await run(['mcp'], requests.join(''));
  expect(read('price.js')).toBe('return 1;\n');
});

test('a program written from the manual', async () => {
  const args = [join(import.meta.dirname, 'program.mjs'), await demo(), 'account.lp'];
  const { stdout, stderr } = await start(process.execPath, args).done;
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual({
    page: { data: { price: '$24.90' }, engine: 'dom', warnings: [] },
    flow: { points: '120' },
    cookies: ['reader=ada'],
    evaluated: 'Your account - Owl Books',
    failure: 'not_found',
    script: ['passed', { name: 'ada' }],
    crawl: ['A Field Guide to Owls', 'Catalogue', 'Moss and Lichen', 'Reading the Tides'],
    handler: { title: 'Catalogue' },
  });
});
