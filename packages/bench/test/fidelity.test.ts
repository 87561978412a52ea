import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { html, ndjson, needs, ROOT, serve, start, tempDir } from '../../../test/support/index.js';
import { bundle, finish } from '../corpus/bundle.js';
import { flows } from '../corpus/flows.js';
import { findCases } from '../src/fidelity/cases.js';
import { differences, isNoise } from '../src/fidelity/compare.js';

const fidelity = (...args: string[]) =>
  start(process.execPath, [join(ROOT, 'packages/bench/dist/bin.js'), 'fidelity', ...args]).done;

describe('finding cases', () => {
  test('takes pages, apps and lists of URLs', async () => {
    const folder = tempDir({
      'site/a b/page.html': '',
      'site/app/flow.json': '\ufeff{"version": 1,\r\n"steps": [["press", null, "Tab"], ["back"]]}',
      'site/app/index.html': '',
      'urls.txt': '\ufeff# two\r\nhttp://127.0.0.1/a\r\n\r\n  http://127.0.0.1/b\r\n',
    });
    const cases = await findCases([join(folder, 'site'), join(folder, 'urls.txt')]);
    expect(cases.map(({ kind, url, steps }) => [kind, url, steps.length])).toEqual([
      ['page', '/a%20b/page.html', 0],
      ['app', '/', 2],
      ['page', 'http://127.0.0.1/a', 0],
      ['page', 'http://127.0.0.1/b', 0],
    ]);
  });

  test.each([
    [{ 'flow.json': '{' }, '', /is not JSON/],
    [{ 'flow.json': '{"version": 2, "steps": []}' }, '', /has version 2/],
    [{ 'flow.json': '{"version": 1, "steps": [["fill", "#a"]]}' }, '', /bad step 1/],
    [{ 'urls.txt': 'http://127.0.0.1/\nftp://x' }, 'urls.txt', /Line 2 .* is not an http/],
    [{ 'notes.md': '' }, '', /holds no page/],
    [{}, 'absent', /does not exist/],
  ])('refuses %j', async (files, name, message) => {
    await expect(findCases([join(tempDir(files), name)])).rejects.toThrow(message);
  });
});

test('only lines that vary between two runs of Chromium are excused', () => {
  const run = (...lines: string[]) => ({ readings: [lines], engine: 'dom' as const, reasons: [], warnings: [] });
  const noise = differences(run('a', '10:01'), run('a', '10:02'));
  const excused = (...lines: string[]) =>
    differences(run('a', '10:01'), run(...lines)).map((one) => isNoise(one, noise));
  expect([excused('a', '10:01'), excused('a', '10:03'), excused('b', '10:03'), excused('a', 'b', '10:03')]).toEqual([
    [],
    [true],
    [false],
    [false],
  ]);
  expect(differences(run('a', 'b'), run('b', 'a'))).toEqual([{ step: 0, missing: ['a'], extra: ['b'] }]);
});

describe.skipIf(!needs('chromium'))('lp-bench fidelity', () => {
  test('counts what stayed light, and fails on a silent difference', async () => {
    let visits = 0;
    const site = await serve({
      '/plain': html('<p>same</p>'),
      '/canvas': html(
        '<p></p><script>const pen = document.createElement("canvas").getContext("2d"); pen.fillRect(0, 0, 1, 1); document.body.append(pen.getImageData(0, 0, 1, 1).data[3])</script>',
      ),
      // Chromium is played first and last, and `auto` between.
      '/fickle': () => html(`<p>${++visits === 2 ? 'other' : 'usual'}</p>`),
    });
    const { code, stdout, stderr } = await fidelity(
      ...['plain', 'canvas', 'fickle'].map((path) => `${site.base}/${path}`),
    );
    expect(stderr).toMatch(/silent +static .*fickle\n.*after the load.*\n +- usual/);
    for (const row of [
      'Equal | 0 | 2',
      'Silently different | 0 | 1',
      'Stayed off Chromium | 0 | 2 (66%)',
      'Changed by their scripts | 0 | 1',
      'the page read a canvas | 1',
    ])
      expect(stdout).toContain(`| ${row} |`);
    expect(code).toBe(1);
  });

  test.each(['vue', 'lit', 'jquery', 'alpine', 'htmx'] as const)(
    'a production build on %s is right on dom',
    async (name) => {
      const folder = tempDir();
      await bundle(name, folder);
      finish(name, folder, flows[name]);
      const { stdout } = await fidelity(folder, '--json');
      expect(ndjson(stdout)).toEqual([
        expect.objectContaining({ outcome: 'equal', engine: 'dom', scriptsMatter: true }),
      ]);
    },
  );
});
