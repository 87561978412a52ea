import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { html, lp, ndjson, needs, serve, startLp, tempDir } from '../../../test/support/index.js';

const PAGE = html('<h1>Owls</h1><a href=/more>More</a>');

test('prints Markdown on stdout and nothing on stderr', async () => {
  const { base } = await serve({ '/': PAGE });
  expect(await lp(['fetch', base])).toEqual({ code: 0, stdout: `# Owls\n\n[More](${base}/more)\n`, stderr: '' });
});

test('prints each kind of dump', async () => {
  const { base } = await serve({
    '/': html('<form action=go><input name=q></form><a href=/a>A</a>', '<meta property=og:title content=T>'),
  });
  const dump = async (kind) => (await lp(['fetch', base, '--dump', kind])).stdout;
  expect(await dump('links')).toBe(`${base}/a\n`);
  expect(await dump('html')).toContain('<input name="q">');
  expect(await dump('tree')).toMatch(/\d+ \[i\] link 'A'/);
  expect(JSON.parse(await dump('forms'))).toMatchObject([{ action: 'go', fields: [{ name: 'q' }] }]);
  expect(JSON.parse(await dump('structured'))).toMatchObject({ openGraph: { title: 'T' } });
});

test('several URLs give a row each, and one failure stops no other', async () => {
  const { base } = await serve({ '/': PAGE, '/gone': { status: 404, body: html('<h1>Gone</h1>') } });
  const cwd = tempDir({
    'urls.txt': `\ufeffurl\r\n\r\n# a comment\r\n${base.replace('http://', '')}/gone\r\nhttp://[\r\n`,
    'schema.json': Buffer.from('\ufeff{"title": "h1"}', 'utf16le'),
  });
  const { code, stdout } = await lp(
    ['fetch', base, '--input', 'urls.txt', '--extract', '@schema.json', '--concurrency', '1'],
    { cwd },
  );
  expect(ndjson(stdout)).toMatchObject([
    {
      input: base,
      url: `${base}/`,
      status: 200,
      engine: 'static',
      escalations: [],
      warnings: [],
      data: { title: 'Owls' },
    },
    { status: 404, data: { title: 'Gone' }, warnings: [expect.stringContaining('404')] },
    { status: null, error: { code: 'bad_url' } },
  ]);
  expect(code).toBe(2);
});

test('an error status prints the page, warns and exits 1', async () => {
  const { base } = await serve({ '/': { status: 500, body: PAGE } });
  expect(await lp(['fetch', base])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/# Owls/),
    stderr: expect.stringMatching(/^warning: .*500/),
  });
});

test.each([
  ['a dead host', (dead) => [dead], 2, /refused/],
  ['a bad URL', () => ['http://'], 2, /not a valid URL/],
  ['no URL', () => [], 2, /No URL/],
  ['a bad selector', (_, base) => [base, '--wait-selector', 'a['], 2, /selector/],
  ['a bad schema', (_, base) => [base, '--extract', '{"a":'], 2, /schema/],
  [
    'a missing browser',
    (_, base) => [base, '--screenshot', 'a.png', '--chrome', '/no/chrome'],
    2,
    /no browser at \/no\/chrome/,
  ],
  ['an unknown flag', (_, base) => [base, '--dumb'], 2, /unknown option '--dumb'/],
  ['an element that never comes', (_, base) => [base, '--wait-selector', '#no'], 1, /#no never appeared/],
  ['a page over its time', (_, base) => [`${base}/stall`, '--timeout', '0.2'], 3, /not ready within 0.2 s/],
  ['a page over a limit', (_, base) => [base, '--limit', 'domNodes=3'], 2, /limit of 3 nodes/],
])('%s gets one message with a hint', async (_name, argsOf, code, cause) => {
  const { base } = await serve({ '/': PAGE, '/stall': () => undefined });
  const dead = await serve({});
  dead.close();
  const result = await lp(['fetch', ...argsOf(dead.base, base)]);
  expect(result).toMatchObject({ code, stdout: '' });
  expect(result.stderr).toMatch(/^error: [^\n]+\nhint: [^\n]+\n$/);
  expect(result.stderr).toMatch(cause);
});

test('sends headers, the User-Agent and cookies, and keeps a jar', async () => {
  const { base, seen } = await serve({ '/': { headers: { 'set-cookie': 'new=2' }, body: PAGE } });
  const cwd = tempDir({
    'cookies.txt': '# Netscape HTTP Cookie File\n#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\told\t1\n',
  });
  await lp(
    [
      'fetch',
      base,
      '--cookie',
      'cookies.txt',
      '--cookie-jar',
      'jar.json',
      '--http_header',
      'X-Team: owls',
      '--user-agent',
      'probe/1',
    ],
    { cwd },
  );
  await lp(['fetch', base, '--cookie-jar', 'jar.json'], { cwd });
  expect(seen.map(({ headers }) => headers)).toMatchObject([
    { cookie: 'old=1', 'x-team': 'owls', 'user-agent': 'probe/1' },
    { cookie: 'old=1; new=2', 'user-agent': expect.stringMatching(/^Mozilla\/5\.0 .* lp\/\d/) },
  ]);
});

test('a cookie file that is missing is an error', async () => {
  const result = await lp(['fetch', 'data:,x', '--cookie', 'cookeis.json']);
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('cookeis.json does not exist') });
});

test('the password of a URL stays out of its row', async () => {
  const { base, seen } = await serve({ '/': PAGE });
  const { stdout } = await lp(['fetch', '--input', '-', '--json'], { input: base.replace('//', '//ada:owl@') });
  expect([ndjson(stdout)[0].input, seen[0].headers.authorization]).toEqual([
    base.replace('//', '//ada:*****@'),
    `Basic ${btoa('ada:owl')}`,
  ]);
});

test('a secret that the page shows is masked, with a warning', async () => {
  const { base } = await serve({ '/': html('<p>key: s3cret-value</p>') });
  const result = await lp(['fetch', base], { env: { LP_API_KEY: 's3cret-value' } });
  expect(result).toMatchObject({ stdout: 'key: *****\n', stderr: expect.stringMatching(/secret/) });
});

test('a closed stdout ends the run quietly', async () => {
  const { base, seen } = await serve({ '*': html(`<p>${'word '.repeat(20_000)}</p>`) });
  const input = Array.from({ length: 5000 }, (_, n) => `${base}/${n}`).join('\n');
  const { child, done } = startLp(['fetch', '--input', '-'], { input });
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await done).toMatchObject({ code: 0, stderr: '' });
  expect(seen.length).toBeLessThan(5000);
});

describe.skipIf(!needs('chromium'))('with Chromium', () => {
  test('saves a screenshot and a PDF of a page that it asked for once', async () => {
    const { base, seen } = await serve({ '/': PAGE });
    const cwd = tempDir();
    const { stdout } = await lp(['fetch', base, '--screenshot', 'a.png', '--pdf', 'a.pdf', '--json'], { cwd });
    expect(JSON.parse(stdout)).toMatchObject({ engine: 'browser', screenshot: 'a.png', pdf: 'a.pdf' });
    expect(readFileSync(join(cwd, 'a.png'), 'latin1')).toMatch(/^.PNG/);
    expect(readFileSync(join(cwd, 'a.pdf'), 'latin1')).toMatch(/^%PDF/);
    expect(seen.filter(({ path }) => path === '/')).toHaveLength(1);
  });

  test('doctor runs a script on both engines, and names model keys without their values', async () => {
    const { code, stdout } = await lp(['doctor'], { env: { OPENAI_API_KEY: 'sk-hidden' } });
    expect(stdout).toMatch(/ok +dom engine[\s\S]*ok +browser engine[\s\S]*ok +model keys +OPENAI_API_KEY\n/);
    expect(stdout).not.toContain('sk-hidden');
    expect(code).toBe(0);
  });
});

test('doctor says what to do about a browser that is not there', async () => {
  expect(await lp(['doctor', '--chrome', '/no/chrome'])).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/broken +browser engine[\s\S]*Install one/),
  });
});
