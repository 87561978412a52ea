import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs, ROOT, serve, start, tempDir } from '../../../test/support/index.js';

const bench = (line: string, cwd = tempDir()) =>
  start(process.execPath, [join(ROOT, 'packages/bench/dist/bin.js'), ...line.split(' ')], { cwd }).done;

const QUICK = '--count 2 --runs 1 --no-memory';

test.runIf(needs('chromium'))('lp, Chromium and cheerio give equal answers, and the chart shows them', async () => {
  const cwd = tempDir();
  const { code, stdout } = await bench(
    `--workloads static,react --contenders lp,chromium,cheerio ${QUICK} --json --chart c.svg`,
    cwd,
  );
  const { races } = JSON.parse(stdout);
  expect(races.map(({ results }) => results.map(({ contender, wrong }) => [contender, ...wrong].join()))).toEqual([
    ['lp', 'chromium', 'cheerio'],
    ['lp', 'chromium'],
  ]);
  expect(races.map(({ results }) => results[0].engines)).toEqual([{ static: 2 }, { dom: 2 }]);
  expect(readFileSync(join(cwd, 'c.svg'), 'utf8').match(/<rect class="(lp|bar)"/g)).toHaveLength(5);
  expect(code).toBe(0);
});

test.runIf(needs('chromium'))("a folder is served whole, and read with the user's schema", async () => {
  const cwd = tempDir({
    'index.html': '<!doctype html><ul></ul><script src="app.js"></script>',
    'app.js': `document.querySelector('ul').innerHTML = '<li><a href="a.html">Owl</a><li>Wren'`,
    'schema.json': '{"birds": [{"selector": "li", "fields": {"name": "", "link": {"selector": "a", "attr": "href"}}}]}',
  });
  const line = `--site . --extract @schema.json --contenders lp,chromium,cheerio --count 2 --runs 1`;
  expect((await bench(line, cwd)).stdout).toMatch(/\| lp \|.*\| \d+% \| 2 on dom \| equal \|\n.*Chromium.*\n\n/);
  expect(await bench(`${line} --no-memory -- --engine static`, cwd)).toMatchObject({ code: 1 });
});

test('a list of URLs is raced as it is', async () => {
  const site = await serve({ '*': '<h1>Owl</h1>' });
  const cwd = tempDir({ 'urls.txt': `${site.base}/a\n${site.base}/b\n` });
  const { races } = JSON.parse((await bench(`--input urls.txt --contenders lp ${QUICK} --json`, cwd)).stdout);
  expect(races).toMatchObject([{ workload: 'urls', pages: 2, results: [{ wrong: [], engines: { static: 2 } }] }]);
});

test('a contender that skips the scripts is caught, and gets no bar', async () => {
  const cwd = tempDir();
  const { code, stdout } = await bench(
    `--workloads scripted --contenders lp ${QUICK} --chart c.svg -- --engine static`,
    cwd,
  );
  expect(stdout).toContain('| 2 of 2 differ |');
  expect(stdout).toMatch(/first difference is at http:\S+\/product\/0: name, price/);
  expect(readFileSync(join(cwd, 'c.svg'), 'utf8')).not.toContain('<rect class="lp"');
  expect(code).toBe(1);
});

test.each([
  ['--workloads fast', '"fast" is not a workload'],
  ['--contenders cdp', 'no --cdp-endpoint was given'],
  ['--site .', 'has no HTML file'],
  ['--pages .', 'has no HTML file'],
])('%s is refused', async (line, message) => {
  expect(await bench(line)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('lp completes both MCP tasks', async () => {
  const { code, stdout } = await bench('mcp --runs 1 --json');
  const rows = JSON.parse(stdout).rows.filter(({ server }) => server === 'lp');
  expect(rows).toMatchObject([
    { task: 'read', done: true },
    { task: 'login', done: true, calls: 5, controls: 57 },
  ]);
  expect(code).toBe(0);
});
