import { describe, expect, test, vi } from 'vitest';
import { html, lp, ndjson, needs, serve, startLp, tempDir } from '../../../test/support/index.js';
import { call, modelServer } from '../../../test/support/model-server.js';
import { filesIn, serveApp } from './app.js';

const PASSING = "- Open {{base_url}}\n- Verify the title is 'Front page'";
const FAILING = "- Open {{base_url}}/shop\n- Verify '<b>|&' is visible";
const verdicts = (stdout: string) =>
  Object.fromEntries(
    ndjson(stdout).flatMap((event) =>
      event.type === 'test_end'
        ? [[[event.test, event.cell].filter(Boolean).join(' '), `${event.verdict} ${event.attempts}`]]
        : [],
    ),
  );

async function suite(files: Record<string, string>, args: string[], { routes = {}, env = {} } = {}) {
  const app = await serveApp(routes);
  const cwd = tempDir(files);
  const result = await lp([...args, '--variables', app.variables], { cwd, env });
  return { ...result, app, cwd, files: filesIn(cwd) };
}

test('one Markdown test, with an import and a saved login, writes Result.md beside itself', async () => {
  const cookie = {
    name: 'sid',
    value: '1',
    domain: '127.0.0.1',
    path: '/',
    expires: -1,
    httpOnly: false,
    secure: false,
  };
  const { code, stdout, files } = await suite(
    {
      'state.json': JSON.stringify({ cookies: [cookie], origins: [] }),
      'e2e/home_test.md':
        "---\nversion: 2\nauth: ./state.json\n---\n# At home\n@import open.md\n- Store the text of `#hello` as 'hello'\n- Verify 'Bye' is visible",
      'e2e/open.md': "1. Open {{base_url}}/home\n2. Verify the URL contains '/home'",
    },
    ['testmd', 'run', 'e2e/home_test.md', '--agent'],
  );
  expect([code, ndjson(stdout).at(-1).error]).toMatchObject([1, { line: 8, file: 'e2e/home_test.md' }]);
  expect(files['e2e/Result.md']).toMatch(/^# Result: At home\n\n- \*\*Status:\*\* failed\n/);
  expect(files['e2e/Result.md']).toContain(`| Verify the URL contains '/home' | PASS |  |
| Verify 'Bye' is visible | FAIL | expected 'Bye' to be visible; found no such text |

## Extracted values

\`\`\`json
{
  "hello": "Welcome, Q. Tester!"
}`);
});

test('a folder of tests and scripts gives events, JUnit, results and a report', async () => {
  const { code, stdout, files } = await suite(
    {
      'tests/a/same_test.md': PASSING,
      'tests/b/same_test.md': FAILING,
      'tests/c.lp': "GOTO {{base_url}}\nASSERT 'h1' 'Front'",
      'tests/d.js': "const page = new Page();\nawait page.goto('{{base_url}}');",
      'tests/helper.js': 'throw new Error()',
      'tests/notes.md': '- Not a test',
      'tests/.hidden/x_test.md': FAILING,
    },
    ['test', '--agent', '--junit', 'out/junit.xml', '-c', '2'],
  );
  expect(code).toBe(1);
  expect(verdicts(stdout)).toEqual({
    'a/same_test.md': 'passed 1',
    'b/same_test.md': 'failed 1',
    'c.lp': 'passed 1',
    'd.js': 'passed 1',
  });
  const events = ndjson(stdout);
  expect([events[0], events.at(-1)]).toMatchObject([
    { type: 'suite_start', tests: 4, concurrency: 2 },
    { type: 'suite_end', passed: 3, failed: 1, infra: 0, timeout: 0, flaky: 0, skipped: 0 },
  ]);
  expect(events.filter(({ type, test }) => type === 'run_end' && test)).toHaveLength(4);
  expect(
    Object.keys(files)
      .filter((name) => name.startsWith('lp-results/'))
      .sort(),
  ).toEqual(
    ['Result.md', 'a/same.md', 'b/same.md', 'c.lp.md', 'd.js.md', 'report.html'].map((name) => `lp-results/${name}`),
  );
  expect(files['out/junit.xml']).toContain('<testsuite name="lp" tests="4" failures="1" errors="0" skipped="0"');
  expect(files['out/junit.xml']).toMatch(/<failure message="[^"<]*&#60;b&#62;\|&#38;/);
  expect(files['lp-results/Result.md']).toContain("'\\<b>\\|&'");
});

test('only an infrastructure error is tried again, and never after a write', async () => {
  let tries = 0;
  const drop = (_, response) => void response.destroy();
  const routes = { '/once': (seen, response) => (tries++ < 2 ? drop(seen, response) : 'Up'), '/down': drop };
  const { code, stdout, stderr, app } = await suite(
    {
      'bad_test.md': '- Admire it',
      'down_test.md': '- Open {{base_url}}/down',
      'fail_test.md': FAILING,
      'flaky_test.md': '- Open {{base_url}}/once',
      'post_test.md': '- POST {{base_url}}/buy\n- Open {{base_url}}/down',
      'write_test.md': "- Open {{base_url}}/shop\n- Click 'Buy the owl'\n- Open /down",
    },
    ['test', '.', '--agent', '--retries', '2'],
    { routes },
  );
  expect(verdicts(stdout)).toEqual({
    'bad_test.md': 'infra 1',
    'down_test.md': 'infra 3',
    'fail_test.md': 'failed 1',
    'flaky_test.md': expect.stringMatching(/passed [23]/),
    'post_test.md': 'infra 1',
    'write_test.md': 'infra 1',
  });
  expect([code, ndjson(stdout).at(-1).flaky, app.writes().length]).toEqual([2, 1, 2]);
  expect(stderr).toContain('write_test.md: Not tried again');
});

test("run-all keeps BrowserBash's folder and file names, with shards, viewports and a webhook", async () => {
  const hook = await serve({ '/': 'ok' });
  const tests = Object.fromEntries([...'abc'].map((name) => [`.browserbash/tests/${name}_test.md`, PASSING]));
  const args = [
    '--shard',
    '1/2',
    '--matrix-viewport',
    '1280x720,390x844',
    '--no-memory',
    '--stagger',
    '1',
    '--notify',
    hook.base,
  ];
  const { code, files } = await suite(tests, ['run-all', ...args]);
  expect(code).toBe(0);
  expect(Object.keys(verdicts(files['browserbash-events.ndjson'])).sort()).toEqual([
    'a_test.md 1280x720',
    'a_test.md 390x844',
    'c_test.md 1280x720',
    'c_test.md 390x844',
  ]);
  expect(Object.keys(files)).toEqual(
    expect.arrayContaining(['browserbash-results/RunAll-Result.md', 'browserbash-results/c.390x844.md']),
  );
  expect(JSON.parse(hook.writes()[0].body)).toMatchObject({ type: 'suite_end', passed: 4 });
});

describe('exit codes', () => {
  test.each([
    ['an empty shard', { 'a_test.md': FAILING }, ['--shard', '2/2'], 0, /^\n0 passed/],
    ['--max-failures', { 'a_test.md': FAILING, 'b_test.md': PASSING }, ['--max-failures', '1'], 1, /SKIP {2}b_test.md/],
    ['no tests', {}, [], 2, /^$/],
    ['a timeout', { 'a_test.md': '- Open {{base_url}}/stall' }, ['--timeout', '1'], 3, /1 timed out/],
  ])('%s', async (_, files, args, code, stdout) => {
    expect(await suite(files, ['test', '-c', '1', ...args])).toMatchObject({
      code,
      stdout: expect.stringMatching(stdout),
    });
  });

  test('a budget that runs out', async () => {
    const { env } = await modelServer('openai', () => call('done', { status: 'passed', summary: 'Fine.' }));
    const judged = '- Open {{base_url}}\n- Verify it looks fine';
    const args = ['test', '--agent', '-c', '1', '--budget-usd', '0.1', '--price', '1000,1000'];
    const { code, stdout } = await suite({ 'a_test.md': judged, 'b_test.md': judged }, args, { env });
    expect([code, ndjson(stdout).at(-1)]).toMatchObject([
      2,
      { passed: 1, skipped: 1, tokens: 110, cost_usd: 0.11, budget_stopped: true },
    ]);
  });

  test('Ctrl-C still writes the reports', async () => {
    const { variables, seen } = await serveApp();
    const cwd = tempDir({ 'a_test.md': '- Open {{base_url}}/stall', 'b_test.md': PASSING });
    const { child, done } = startLp(['test', '-c', '1', '--variables', variables], { cwd });
    await vi.waitUntil(() => seen.length > 0, 60_000);
    child.kill('SIGINT');
    expect((await done).code).toBe(130);
    expect(filesIn(cwd)['lp-results/Result.md']).toContain('the suite was interrupted');
  });
});

test.skipIf(!needs('chromium'))(
  'the report shows the failing page in Chromium, which loads and runs nothing',
  async () => {
    const routes = {
      '/ad': ({ headers }) =>
        html(`<h1>Broken shop</h1><img src="http://${headers.host}/pixel"><p>&lt;script&gt;x&lt;/script&gt;</p>`),
    };
    const { cwd, app } = await suite(
      { 'a_test.md': "- Open {{base_url}}/ad\n- Verify '</td><script>' is visible\n- Type 'hunter2' into Code" },
      ['test'],
      { routes },
    );
    const { chromium } = await import('playwright-core');
    const browser = await chromium.launch({
      executablePath: needs('chromium'),
      args: ['--disable-background-networking'],
    });
    try {
      const page = await browser.newPage();
      const requests = app.seen.length;
      await page.goto(`file://${cwd}/lp-results/report.html`);
      expect(await page.locator('.steps tr').allInnerTexts()).toEqual([
        expect.anything(),
        expect.stringMatching(/passed\s+navigate\s+static/),
        expect.stringContaining("'</td><script>'"),
        expect.stringMatching(/not run\s+Type into .?Code.?$/),
      ]);
      expect(await page.locator('h1 + p').innerText()).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d UTC/);
      expect(await page.frameLocator('iframe').locator('h1').innerText()).toBe('Broken shop');
      expect([await page.locator('script').count(), app.seen.length]).toEqual([0, requests]);
    } finally {
      await browser.close();
    }
  },
);
