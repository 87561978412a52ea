import { describe, expect, test } from 'vitest';
import { json, ndjson, needs } from '../../../../test/support/index.js';
import { PASSWORD, serveShop, workspace } from './support.js';

const login = (base, middle = '', from = '@lp/pandascript/workflow') => `import { pause, workflow } from '${from}';
import { z } from 'zod';
import { label } from './labels';

export default workflow('login', {
  input: z.object({ user: z.string() }),
  output: z.object({ items: z.array(z.string()).min(1) }),
  credentials: ['shop_password'],
  startUrl: '${base}',
}, async ({ page, session }, input) => {
  await page.getByLabel(label).fill(input.user);
  await page.getByLabel('Word').fill(input.credentials.shop_password);
  console.log('typed', input.credentials.shop_password);
  ${middle}
  await page.getByRole('button').click();
  return { items: await page.locator('li').allTextContents() };
});
`;
const LABELS = { 'labels.ts': "export const label: string = 'User';" };
const PARAMS = ['--params', '{"user":"ada"}'];
const OUTPUT = '{"items":["Kettle","Owl"]}';

test('a workflow that cannot start says why, before any browser does', async () => {
  const { run } = workspace({
    ...LABELS,
    'login.ts': login('http://127.0.0.1:9'),
    'syntax.ts': 'export default 1;\nconst = 2;',
    'plain.ts': 'throw new Error("It ran.");',
    'none.ts': 'export default 1;',
    'import.ts': "import x from 'not-installed';\nexport default x();",
  });
  const stderrOf = async (args, env = { LP_SHOP_PASSWORD: 'x1y2z3' }) => {
    const { code, stderr } = await run(['run', ...args, '--chrome', 'absent'], { env });
    expect(code).toBe(2);
    return stderr;
  };
  expect(await stderrOf(['login.ts', '--params', '{"user":1}'])).toMatch(
    /input of the workflow "login" is not valid:\n {2}user: /,
  );
  expect(await stderrOf(['login.ts', ...PARAMS], {})).toContain('LP_SHOP_PASSWORD is not set');
  expect(await stderrOf(['login.ts', '--params', '{user}'])).toContain('--params is not valid JSON');
  expect(await stderrOf(['syntax.ts'])).toContain('syntax.ts:2');
  expect(await stderrOf(['plain.ts'])).toContain('no workflow as its default export');
  expect(await stderrOf(['none.ts'])).toContain('no workflow as its default export');
  expect(await stderrOf(['import.ts'])).toContain("Cannot find module 'not-installed'");
});

describe.skipIf(!needs('chromium'))('with Chromium', () => {
  test('a file written for Libretto runs where nothing is installed, and its output is checked', async () => {
    const site = await serveShop();
    const file = `\ufeff${login(site.base, 'await pause(session);', 'libretto').replaceAll('\n', '\r\n')}`;
    const { run } = workspace({ ...LABELS, 'login.ts': file });
    const passed = await run(['run', 'login.ts', ...PARAMS], { env: { LIBRETTO_CLOUD_SHOP_PASSWORD: PASSWORD } });
    expect(passed).toMatchObject({
      code: 0,
      stdout: `typed *****\n${OUTPUT}\n`,
      stderr: expect.stringContaining('pause() was skipped'),
    });
    const failed = await run(['run', 'login.ts', ...PARAMS, '--agent'], { env: { LP_SHOP_PASSWORD: 'wrong one' } });
    expect([failed.code, ndjson(failed.stdout).at(-1)]).toMatchObject([
      1,
      { type: 'run_end', error: { code: 'verification_failed' } },
    ]);
  });

  test('a failed run stays open to be looked at, and the mended one stops at its pause', async () => {
    const site = await serveShop();
    const files = {
      ...LABELS,
      'broken.ts': login(site.base, "await page.click('#submit', { timeout: 100 });"),
      'mended.ts': login(site.base, 'await pause();'),
    };
    const { ok, run, state } = workspace(files, { LP_SHOP_PASSWORD: PASSWORD });
    const failed = await run(['run', 'broken.ts', ...PARAMS, '--session', 'debug']);
    expect(failed).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/broken\.ts:14: \w+\.click: Timeout[\s\S]*is open at the failure/),
    });
    expect(await ok('status')).toMatch(/^debug +failed/);
    expect(await ok('snapshot')).toContain('ada');
    expect(await ok('exec', 'page.getByRole("button").count()')).toBe('1\n');
    expect((await run(['resume'])).stderr).toContain('starts over');

    await ok('run', 'mended.ts', ...PARAMS, '--session', 'debug');
    expect([state('debug').status, site.writes()]).toEqual(['paused', []]);
    expect(await ok('exec', 'page.getByLabel("Word").inputValue()')).toBe('*****\n');
    expect(await ok('resume')).toBe(`${OUTPUT}\n`);
    expect([state('debug').status, site.writes().length]).toEqual(['exited', 1]);
  });

  test('the helpers request and download as the page', async () => {
    const site = await serveShop({
      '/files': '<a href="/file" download>file</a>',
      '/file': { headers: { 'content-disposition': 'attachment; filename=a.txt' }, body: 'hello' },
      '/api': ({ body }) => json({ body }),
    });
    const { ok } = workspace({
      'helpers.mjs': `import { downloadViaClick, pageRequest, workflow } from 'libretto';
        export default workflow('helpers', async ({ page }) => {
          await page.goto('${site.base}/files');
          const { filename, buffer } = await downloadViaClick(page, 'a');
          return [filename, String(buffer), await pageRequest(page, { url: '/api', method: 'POST', body: { a: 1 }, bodyType: 'form' })];
        });`,
    });
    expect(JSON.parse(await ok('run', 'helpers.mjs'))).toEqual(['a.txt', 'hello', { body: 'a=1' }]);
  });
});
