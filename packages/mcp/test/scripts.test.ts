import { appendFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lp, ROOT, tempDir } from '../../../test/support/index.js';
import { NEWS_ENV, NEWS_ORIGIN, STORIES, serveNews } from '../../../test/support/news-site.js';
import { overStdio } from './client.js';

const field = (rest: string) => `form[action="login"] input[${rest}`;

async function setUp(files = {}) {
  const site = await serveNews();
  const options = { cwd: tempDir(files), env: NEWS_ENV };
  const read = (name) => readFileSync(join(options.cwd, name), 'utf8');
  const example = readFileSync(join(ROOT, 'examples/hn_login.lp'), 'utf8').replaceAll(NEWS_ORIGIN, site.base);
  return { site, options, read, example, ...(await overStdio([], options)) };
}

test('a login recorded over MCP equals the example, and replays', async () => {
  const { site, options, read, example, call, fail } = await setUp();
  await call('record_start', { path: 'hn.lp' });
  await call('goto', { url: `${site.base}/login` });
  await call('tree');
  await fail('click', { selector: '#missing' });
  await call('fill', { selector: field('name="acct"]'), value: '$LP_HN_USERNAME' });
  await call('fill', { selector: field('name="pw"]'), value: '$LP_HN_PASSWORD' });
  await call('click', { selector: field('type="submit"][value="login"]') });
  await call('waitForSelector', { selector: '#logout' });
  await call('extract', { url: site.base, schema: example.split("'''")[1].trim() });
  expect(JSON.parse(await call('record_stop'))).toEqual({ path: 'hn.lp', line_count: 7 });
  expect(read('hn.lp')).toBe(example);
  expect(JSON.parse((await lp(['agent', 'hn.lp'], options)).stdout)).toEqual({ topStories: STORIES });
});

test('steps by node id with literal credentials are saved with selectors and placeholders', async () => {
  const { site, options, read, call } = await setUp();
  const tree = await call('tree', { url: `${site.base}/login`, controls: true });
  const [name, password, button] = tree.match(/\d+(?= \[i\])/g).map(Number);
  await call('fill', { backendNodeId: name, value: NEWS_ENV.LP_HN_USERNAME });
  await call('fill', { backendNodeId: password, value: NEWS_ENV.LP_HN_PASSWORD });
  await call('click', { backendNodeId: button });
  await call('extract', { schema: { karma: '#karma' } });
  for (const path of ['hn.lp', 'hn.js']) {
    await call('save', { path });
    expect(read(path)).toMatch(/\$LP_HN_USERNAME.*\$LP_HN_PASSWORD/s);
    expect(await lp(['run', path], options)).toMatchObject({ code: 0, stdout: '{"karma":"42"}\n' });
  }
});

test('a client steps through a broken script and heals it', async () => {
  const { options, read, example, call, fail } = await setUp();
  const broken = example.replace('"acct"', '"user"');
  writeFileSync(join(options.cwd, 'hn.lp'), broken);
  const [open, wrong, ...rest] = broken.split('\n');
  const right = example.split('\n')[1];
  await call('record_start', { path: 'other.lp' });
  expect([await call('script_step', { line: '# note' }), await call('script_step', { line: ' ' })]).toEqual([
    'comment',
    'blank',
  ]);
  await call('script_step', { line: open });
  expect(await fail('script_step', { line: wrong })).toContain(`not_found: TYPE failed at line \`${wrong}\``);
  await call('script_heal', { path: 'hn.lp', replacements: [{ original_line: wrong, replacement_lines: [right] }] });
  for (const line of [right, ...rest.slice(0, 4)]) await call('script_step', { line });
  expect(JSON.parse(await call('script_step', { line: rest.slice(4).join('\n') }))).toEqual({ topStories: STORIES });
  for (const line of ['LOGIN', 'ACCEPT_COOKIES', 'open the first story'])
    expect(await fail('script_step', { line })).toMatch(/^bad_script/);
  expect(await fail('script_step', { line: `${open}?$LP_HN_PASSWORD` })).toMatch(/^secret_refused/);
  expect(read('hn.lp')).toBe(example.replace(right, () => `# [Auto-healed] Original: ${wrong}\n${right}`));
  expect([read('hn.lp.bak'), read('other.lp')]).toEqual([broken, '']);
});

test("a client writes only scripts, under the working folder, and never over another's", async () => {
  const { options, read, call, fail } = await setUp({ 'app.js': 'mine', 'a.lp': 'BACK\n' });
  const outside = tempDir();
  symlinkSync(outside, join(options.cwd, 'out'));
  symlinkSync(join(outside, 'stolen'), join(options.cwd, 'a.lp.bak'));
  const script = `const ada_l = "ada_l"; // ${NEWS_ENV.LP_HN_PASSWORD}`;
  for (const path of ['app.js', 'package.json', '../x.js', 'out/x.js']) {
    expect(await fail('save', { path, script })).toMatch(/^path_refused/);
    expect(await fail('record_start', { path })).toMatch(/^path_refused/);
  }
  const replacements = [{ original_line: 'BACK', replacement_lines: ['TREE'] }];
  expect(await call('script_heal', { path: 'a.lp', replacements })).toContain('backup at a.lp.2.bak');
  await call('record_start', { path: 'a.lp' });
  await call('record_stop');
  expect(await fail('save', { path: 'a.lp', script: 'BACK' })).toMatch(/^path_refused/);
  expect(await fail('save', { path: 'bad.js', script: 'page.click(' })).toMatch(/^bad_script/);
  expect([read('app.js'), readdirSync(outside)]).toEqual(['mine', []]);

  await call('save', { path: 'flows/new', script: '1' });
  await call('save', { path: 'flows/new.js', script });
  expect(read('flows/new.js')).toBe('const ada_l = "$LP_HN_USERNAME"; // $LP_HN_PASSWORD\n');
  appendFileSync(join(options.cwd, 'flows/new.js'), '// edited\n');
  expect(await fail('save', { path: 'flows/new.js', script })).toContain('edited since');
});
