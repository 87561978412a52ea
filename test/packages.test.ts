// Uses lp as someone does who installs it outside this checkout.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { publint } from 'publint';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { checkPipelines } from './support/examples.js';
import { html, ndjson, needs, ROOT, startSite } from './support/index.js';

const PACKAGES = ['core', 'pandascript', 'mcp', 'cli', 'bench'];
const EXAMPLES = ['scraper.js', 'docs-to-markdown.js'];
const INSTALL_MS = 15 * 60_000;
const SCRIPTED = html('<h1>Before</h1><script>document.querySelector("h1").textContent = "After"</script>');

// `npm test` sets variables that would point a nested npm back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|ca))/i.test(name)),
);

async function run(cwd, program, args, input = '') {
  const running = promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 });
  running.child.stdin.end(input);
  return (await running).stdout;
}

function project() {
  const folder = mkdtempSync(join(tmpdir(), 'lp-project-'));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  afterAll(() => rmSync(folder, { recursive: true, force: true }), INSTALL_MS);
  return folder;
}

const site = await startSite({ '/': SCRIPTED });
afterAll(site.close);

test.each(PACKAGES)('publint has nothing to say about @lp/%s, and it has a README', async (name) => {
  const pkgDir = join(ROOT, 'packages', name);
  expect((await publint({ pkgDir, level: 'warning' })).messages).toEqual([]);
  expect(readdirSync(pkgDir)).toContain('README.md');
});

// These need the registry and take minutes, so outside CI they run only with CI=true.
describe.runIf(process.env.CI)('packed and installed', () => {
  const folder = project();
  const program = `import { fetchPage } from '@lp/core';
    const { data, engine } = await fetchPage('${site.base}', { extract: { title: 'h1' } });
    const title: string | null | undefined = data?.title;
    console.log(title, engine);`;

  beforeAll(async () => {
    await run(ROOT, 'npm', [
      'pack',
      '--pack-destination',
      folder,
      ...PACKAGES.map((name) => `--workspace=@lp/${name}`),
    ]);
    const tarballs = readdirSync(folder).filter((file) => file.endsWith('.tgz'));
    // With no install script, nothing can be downloaded or built at install time.
    await run(folder, 'npm', [
      'install',
      '--ignore-scripts',
      '--prefer-offline',
      ...tarballs.map((file) => `./${file}`),
    ]);
    writeFileSync(join(folder, 'main.ts'), program);
    writeFileSync(join(folder, 'main.js'), program.replace(': string | null | undefined', ''));
  }, INSTALL_MS);

  test('npx @lp/cli fetches a scripted page', async () => {
    expect(await run(folder, 'npx', ['--offline', '@lp/cli', 'fetch', site.base])).toBe('# After\n');
  });

  test('lp-mcp answers a tool call', async () => {
    const call = {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'markdown', arguments: { url: site.base } },
    };
    const [reply] = ndjson(await run(folder, 'npx', ['--offline', 'lp-mcp'], `${JSON.stringify(call)}\n`));
    expect(reply.result.content[0].text).toContain('# After');
  });

  test('lp-bench starts', async () => {
    expect(await run(folder, 'npx', ['--offline', 'lp-bench', '--help'])).toContain('fidelity');
  });

  test('the library runs on Node and Deno', async () => {
    expect(await run(folder, process.execPath, ['main.js'])).toBe('After dom\n');
    expect(await run(folder, needs('deno'), ['run', '--allow-all', 'main.ts'])).toBe('After dom\n');
  });

  test('the examples work in this project', async () => {
    for (const file of EXAMPLES) copyFileSync(join(ROOT, 'examples', file), join(folder, file));
    await checkPipelines(folder);
  });

  test('the types of every public entry stand on their own', async () => {
    const entries = ['core/tools', 'core/worker', 'pandascript', 'pandascript/workflow', 'mcp'];
    writeFileSync(join(folder, 'all.ts'), entries.map((entry) => `import '@lp/${entry}';`).join('\n'));
    copyFileSync(join(ROOT, 'test/library-types.ts'), join(folder, 'types.ts'));
    const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node'];
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'esnext', ...types];
    const checking = run(folder, join(ROOT, 'node_modules/.bin/tsc'), [...flags, 'main.ts', 'all.ts', 'types.ts']);
    expect(await checking.catch(({ stdout }) => stdout)).toBe('');
  });
});

describe.runIf(process.env.CI)('installed from git', () => {
  const folder = project();

  test('lp fetches a scripted page', { timeout: INSTALL_MS }, async () => {
    await run(folder, 'npm', ['install', '--prefer-offline', `git+${pathToFileURL(ROOT)}`]);
    expect(await run(folder, join(folder, 'node_modules/.bin/lp'), ['fetch', site.base])).toBe('# After\n');
  });
});
