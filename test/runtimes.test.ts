// Each runtime that lp supports runs the built packages, through the examples where there is one.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { html, LP, ndjson, needs, pdf, ROOT, redirect, serve, start, startLp, tempDir } from './support/index.js';

const PATIENCE = { timeout: 60_000 };
const EXAMPLES = join(ROOT, 'examples', 'serverless');
const ENV = { LP_SERVE_TOKEN: 'sesame', LP_ALLOW_PRIVATE_NETWORKS: '1' };
const DENO_ENV = { DENO_NO_UPDATE_CHECK: '1', NO_COLOR: '1' };
const AUTHORIZED = { authorization: 'Bearer sesame' };
const extract = { title: 'h1' };

const shop = () =>
  serve({
    '/robots.txt': '',
    '/': redirect(302, '/plain', { 'set-cookie': ['a=1', 'b=2'] }),
    '/plain': ({ headers }) => ({
      headers: { 'content-type': 'text/html; charset=windows-1252', 'content-encoding': 'gzip' },
      body: gzipSync(
        Buffer.from(
          html(
            `<h1>Café ${headers.cookie}</h1><a href="/scripted">more</a><img src="data:image/gif;base64,R0lG"><video></video>`,
          ),
          'latin1',
        ),
      ),
    }),
    '/scripted': html(
      `<h1>Loading</h1><script>fetch('/name').then(async (r) => { document.querySelector('h1').textContent = await r.text() })</script>`,
    ),
    '/name': 'Ready',
    '/pdf': pdf([10, 700, 'Owls']),
  });

const PLAIN = { engine: 'static', data: { title: 'Café a=1; b=2' }, warnings: [] };
const SCRIPTED = { engine: 'dom', data: { title: 'Ready' }, warnings: [] };

async function listening({ output }, pattern) {
  await expect.poll(() => output.stdout + output.stderr, PATIENCE).toMatch(pattern);
  const base = `http://127.0.0.1:${pattern.exec(output.stdout + output.stderr)[1]}`;
  const read = async (url) =>
    (await fetch(base, { method: 'POST', headers: AUTHORIZED, body: JSON.stringify({ url, extract }) })).json();
  return { base, read };
}

/** A folder with one file, as a function is deployed: no node_modules is in reach. */
async function deployed(file, options) {
  const { outputFiles } = await build({
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    logLevel: 'error',
    ...options,
  });
  return tempDir({ [file]: outputFiles[0].text });
}

const FOR_NODE = { platform: 'node', external: ['playwright-core'] };

const ADDRESS = /http:\/\/[\w.]+:(\d+)/;
const startServe = () =>
  listening(startLp(['serve', '--port', '0', '--allow-private-networks'], { env: ENV }), ADDRESS);

describe.each([
  ['Deno', needs('deno'), ['run', '-A']],
  ['Node 24', needs('node24'), []],
])('the CLI on %s', (_, program, flags) => {
  const run = (...args) =>
    start(program, [...flags, LP, ...args, '--extract', JSON.stringify(extract)], { env: DENO_ENV }).done;

  test.skipIf(!program)('crawls on static and dom', async () => {
    const { stdout, stderr, code } = await run('crawl', (await shop()).base);
    expect({ rows: ndjson(stdout), stderr, code }).toMatchObject({
      rows: [PLAIN, SCRIPTED],
      stderr: expect.stringMatching(/^Crawled/),
      code: 0,
    });
  });

  test.skipIf(!program || !needs('chromium'))('drives Chromium', async () => {
    const { stdout } = await run(
      'fetch',
      `${(await shop()).base}/scripted`,
      '--engine',
      'browser',
      '--allow-hosts',
      '127.0.0.1',
      '--json',
    );
    expect(ndjson(stdout)).toMatchObject([{ ...SCRIPTED, engine: 'browser' }]);
  });
});

describe.skipIf(!needs('deno'))('the Deno example', () => {
  const startExample = (permissions) =>
    listening(
      start(needs('deno'), ['serve', ...permissions, '--host=127.0.0.1', '--port=0', join(EXAMPLES, 'deno.js')], {
        cwd: ROOT,
        env: { ...ENV, ...DENO_ENV, HOME: tempDir() },
      }),
      ADDRESS,
    );

  test('runs scripts', async () => {
    const [site, { read }] = await Promise.all([shop(), startExample(['-A'])]);
    expect([await read(site.base), await read(`${site.base}/scripted`)]).toMatchObject([PLAIN, SCRIPTED]);
  });

  test('fails where it may start no process', async () => {
    const [site, { read }] = await Promise.all([shop(), startExample(['--allow-net', '--allow-read', '--allow-env'])]);
    expect(await read(`${site.base}/scripted`)).toMatchObject({
      engine: 'static',
      error: { code: 'needs_engine', hint: expect.stringContaining('lp serve') },
    });
  });
});

async function startWorkerd(input, env = {}) {
  const cwd = await deployed('worker.js', { ...input, conditions: ['workerd'] });
  const bindings = Object.entries(env);
  const config = `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (
        services = [
          (name = "lp", worker = (
            modules = [(name = "worker.js", esModule = embed "worker.js")],
            compatibilityDate = "2025-09-01",
            bindings = [${bindings.map(([name, text]) => `(name = "${name}", text = "${text}")`)}])),
          (name = "internet", network = (allow = ["local"]))],
        sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "lp")]);`;
  writeFileSync(join(cwd, 'config.capnp'), config);
  return listening(start(needs('workerd'), ['serve', 'config.capnp', '--control-fd=1'], { cwd }), /"port":\s*(\d+)/);
}

test.skipIf(!needs('workerd'))(
  'the Cloudflare example reads static pages on workerd, and forwards the rest',
  async () => {
    const [site, full] = await Promise.all([shop(), startServe()]);
    const forward = { LP_FORWARD_URL: full.base, LP_FORWARD_TOKEN: 'sesame' };
    const { base, read } = await startWorkerd(
      { entryPoints: [join(EXAMPLES, 'cloudflare', 'worker.js')] },
      { ...ENV, ...forward },
    );
    expect([await read(site.base), await read(`${site.base}/scripted`)]).toMatchObject([PLAIN, SCRIPTED]);
    // More requests than run at once, since workerd ends a request that waits for another.
    expect(await Promise.all(Array.from({ length: 20 }, () => read(site.base)))).toMatchObject(Array(20).fill(PLAIN));
    expect((await fetch(base)).status).toBe(401);
  },
);

test.each([
  ['esm', 'function.mjs'],
  ['cjs', 'function.cjs'],
])('the Lambda example, bundled as %s, answers the event of a function URL', async (format, file) => {
  const site = await shop();
  const cwd = await deployed(file, { ...FOR_NODE, format, entryPoints: [join(EXAMPLES, 'lambda.js')] });
  const event = {
    rawPath: '/fetch',
    rawQueryString: '',
    headers: AUTHORIZED,
    body: btoa(JSON.stringify({ url: `${site.base}/scripted`, extract })),
    isBase64Encoded: true,
    requestContext: { domainName: 'function.test', http: { method: 'POST' } },
  };
  const invoke = `const loaded = await import('./${file}'), { handler } = loaded.default ?? loaded;
    process.stdout.write(JSON.stringify(await handler(${JSON.stringify(event)})), () => process.exit());`;
  const { stdout, stderr } = await start(process.execPath, ['--input-type=module', '-e', invoke], { cwd, env: ENV })
    .done;
  expect(stderr).toBe('');
  const { statusCode, body } = JSON.parse(stdout);
  expect([statusCode, JSON.parse(body)]).toMatchObject([200, SCRIPTED]);
});

/** Reads a page in each way that loads a library of its own. */
const LIBRARY_PROGRAM = `import { createBrowser, fetchPage } from '@lp/core';
  async function readAll(url, pdf) {
    const page = await createBrowser().newPage();
    await page.goto(url);
    const byDocument = (await page.document()).querySelector('h1').textContent;
    await page.browser.close();
    const byCheerio = (await fetchPage(url, { extract: ($) => $('h1').text() })).data;
    return [byDocument, byCheerio, (await fetchPage(pdf)).content];
  }`;
const programOf = (rest) => ({ stdin: { contents: LIBRARY_PROGRAM + rest, resolveDir: ROOT } });

describe.each([
  ['Node', process.execPath, []],
  ['Deno', needs('deno'), ['run', '-A']],
])('a bundle of the library on %s', (_, program, flags) => {
  test.skipIf(!program).each(['mjs', 'cjs'])('runs scripts as .%s', async (extension) => {
    const { base } = await shop();
    const main = programOf(
      `readAll('${base}/scripted', '${base}/pdf').then((all) => console.log(JSON.stringify(all)))`,
    );
    const cwd = await deployed(`main.${extension}`, {
      ...FOR_NODE,
      ...main,
      format: extension === 'mjs' ? 'esm' : 'cjs',
    });
    const { stdout, stderr } = await start(program, [...flags, `main.${extension}`], { cwd, env: DENO_ENV }).done;
    expect(ndjson(stdout), stderr).toEqual([['Ready', 'Ready', 'Owls\n']]);
  });
});

test.skipIf(!needs('workerd'))('the library reads static pages on workerd, and fails on the others', async () => {
  const site = await shop();
  const { base } = await startWorkerd(
    programOf(`export default { async fetch() {
      const { error } = await fetchPage('${site.base}/scripted');
      return Response.json([...(await readAll('${site.base}', '${site.base}/pdf').catch((thrown) => [thrown.message])), error.code]);
    } }`),
  );
  expect(await (await fetch(base)).json()).toEqual([PLAIN.data.title, PLAIN.data.title, 'Owls\n', 'needs_engine']);
});
