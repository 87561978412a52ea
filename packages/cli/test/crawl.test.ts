import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { html, lp, ndjson, needs, serve, start, startLp, tempDir } from '../../../test/support/index.js';

const PATIENCE = { timeout: 60_000 };
const EXTRACT = ['--extract', '{"title": "h1"}'];
const titles = (count) => Array.from({ length: count }, (_, n) => `Page ${n + 1}`).sort();
const titlesIn = (text) =>
  ndjson(text)
    .map(({ data }) => data.title)
    .sort();
const read = (...path) => readFileSync(join(...path), 'utf8');

/** Pages 1 to `count` as a binary tree. `before` may hold a request back. */
function treeSite(count, before = () => {}, extra = '') {
  const page = async (request) => {
    await before(request);
    const n = Number(request.path.slice(1)) || 1;
    const links = [1, 2 * n, 2 * n + 1].filter((each) => each <= count).map((each) => `<a href="/${each}">next</a>`);
    return html(`<h1>Page ${n}</h1>${links.join('')}${extra}`);
  };
  return serve({ '/robots.txt': '', '*': page });
}

test('rows go to stdout and the summary to stderr, and a broken link sets the exit code', async () => {
  const site = await serve({ '/': html('<h1>Home</h1><a href="/gone">x</a>') });
  const { stdout, stderr, code } = await lp(['crawl', '--input', '-'], {
    input: `\ufeffurl\r\n${site.base.slice(7)}\r\n`,
  });
  expect(ndjson(stdout)).toMatchObject([{ content: expect.stringContaining('# Home') }, { status: 404 }]);
  expect(stderr).toMatch(/Crawled 2 pages in .*\nEngines: static 2\nFailed: 1\n$/);
  expect(code).toBe(1);
});

test('CSV has a column for each field, and no live formula', async () => {
  const site = await serve({ '/': html('<h1>=cmd()</h1>') });
  const cwd = tempDir();
  await lp(['crawl', site.base, ...EXTRACT, '-o', 'out.csv'], { cwd });
  const [head, record] = read(cwd, 'out.csv').split('\r\n');
  expect(head).toBe('\ufeffurl,title,status,engine,depth,learned,warnings,error,time,hash,sameAs');
  expect(record).toContain(`${site.base}/,'=cmd(),200,static,0,,,,20`);
});

test('a folder gets a Markdown file for each page, and an index', async () => {
  const site = await treeSite(3);
  const cwd = tempDir();
  await lp(['crawl', `${site.base}/1`, '-o', 'pages/'], { cwd });
  const index = ndjson(read(cwd, 'pages', 'index.ndjson'));
  expect(index).toHaveLength(3);
  expect(read(cwd, 'pages', index[0].file)).toMatch(/^---\nurl: ".*\/1"\ntitle: "t"\n---\n\n# Page 1\n/);
});

test('--each writes a CSV record for each item, and one for a page with none', async () => {
  const site = await serve({
    '/': html('<h1>Birds</h1><li><b>Owl</b><i>3</i><li><b>Wren</b><i>5</i></li><a href="/none">x</a>'),
    '/none': html('<h1>Fish</h1>'),
  });
  const schema = JSON.stringify({ group: 'h1', items: [{ selector: 'li', fields: { name: 'b', count: 'i' } }] });
  const { stdout } = await lp(['crawl', site.base, '--extract', schema, '--format', 'csv', '--each', 'items']);
  const records = stdout.trimEnd().split('\r\n');
  expect(records.map((line) => line.split(',').slice(1, 4).join())).toEqual([
    'group,name,count',
    'Birds,Owl,3',
    'Birds,Wren,5',
    'Fish,,',
  ]);
});

test('each link that is left is counted once, with its reason', async () => {
  const links = ['https://other.test/', '/a.png', '/a.png#top', '/private', '/deep'];
  const site = await serve({ '/': html(links.map((href) => `<a href="${href}">x</a>`).join('')) });
  const { stderr } = await lp(['crawl', site.base, '--exclude', '/private', '--depth', '0']);
  expect(stderr).toContain('Skipped: out_of_scope 1, not_a_page 1, excluded 1, too_deep 1\n');
});

test('an earlier output stays until a crawl has finished with pages to put in its place', async () => {
  let answer = () => html('<h1>First</h1>');
  let running: ReturnType<typeof startLp>;
  const site = await serve({ '/robots.txt': '', '/': () => answer() });
  const cwd = tempDir();
  const args = ['crawl', site.base, ...EXTRACT, '--retries', '0', '-o', 'out.ndjson'];
  await lp(args, { cwd });
  answer = () => ({ status: 503 });
  expect((await lp(args, { cwd })).stderr).toContain('left as it was');
  answer = () => running.child.kill('SIGKILL') && '';
  running = startLp(args, { cwd });
  await running.done;
  expect(titlesIn(read(cwd, 'out.ndjson'))).toEqual(['First']);
  answer = () => html('<h1>Second</h1>');
  await lp([...args, '--resume'], { cwd });
  expect(titlesIn(read(cwd, 'out.ndjson'))).toEqual(['Second']);
  expect(readdirSync(cwd).sort()).toEqual(['.lp', 'out.ndjson']);
});

describe('--resume', () => {
  test.each([
    ["fetch('/order', { method: 'POST' })", { error: { code: 'write_not_repeated' } }],
    ["navigator.sendBeacon('/order'); fetch('/slow')", { data: { title: 'Shop' } }],
  ])('does not repeat %s', async (script, row) => {
    let isKilled = false;
    const site = await serve({
      '/': html(`<h1>Shop</h1><script>${script}</script>`),
      '/slow': () => (isKilled ? '' : running.done.then(() => '')),
      '/order': () => {
        isKilled = running.child.kill('SIGKILL');
        return '';
      },
    });
    const cwd = tempDir();
    const running = startLp(['crawl', site.base, ...EXTRACT, '-o', 'out.ndjson'], { cwd });
    await running.done;
    await lp(['crawl', '--resume', '-o', 'out.ndjson'], { cwd });
    expect(site.seen.filter(({ path }) => path === '/order')).toHaveLength(1);
    expect(ndjson(read(cwd, 'out.ndjson'))).toMatchObject([row]);
  });

  test('asks for the credentials that the crawl began with', async () => {
    const site = await treeSite(3);
    const cwd = tempDir();
    const crawl = (...args) => lp(['crawl', '-o', 'out.ndjson', ...args], { cwd });
    const login = ['--http-header', 'Cookie: user=ada'];
    await crawl(`${site.base}/1`, ...login, '--max-pages', '1');
    expect(await crawl('--resume')).toMatchObject({ code: 2, stderr: expect.stringContaining('began with cookies') });
    expect(await crawl('--resume', '--max-pages', '9', ...login)).toMatchObject({ code: 0 });
  });

  test('after kill -9, twice, with torn last lines, loses no page and repeats no row', async () => {
    let running: ReturnType<typeof startLp>;
    const site = await treeSite(120, () => [40, 90].includes(site.seen.length) && running.child.kill('SIGKILL'));
    const cwd = tempDir();
    const state = join(cwd, '.lp', 'crawl');
    running = startLp(['crawl', `${site.base}/1`, ...EXTRACT, '-o', 'out.ndjson', '--host-concurrency', '1'], { cwd });
    expect((await running.done).code).toBeNull();
    appendFileSync(join(cwd, 'out.ndjson'), '{"input":"half a ro');
    expect((await lp(['crawl', site.base, '-o', 'out.ndjson'], { cwd })).stderr).toContain('Add --resume');

    running = startLp(['crawl', '--resume', '-o', 'out.ndjson'], { cwd });
    expect((await running.done).code).toBeNull();
    const journal = join(
      state,
      readdirSync(state).find((name) => !name.includes('.')),
    );
    truncateSync(journal, statSync(journal).size - 1);

    const last = await lp(['crawl', `${site.base}/1`, '--resume', '-o', 'out.ndjson', '--host-concurrency', '6'], {
      cwd,
    });
    expect(last).toMatchObject({ code: 0, stderr: expect.stringContaining('120 in all') });
    expect(titlesIn(read(cwd, 'out.ndjson'))).toEqual(titles(120));
  });

  test('goes past an earlier --max-pages, and refuses what would spoil the output', async () => {
    const site = await treeSite(9);
    const cwd = tempDir({ 'other.csv': 'mine' });
    const crawl = (...args) => lp(['crawl', '-o', 'out.csv', ...args], { cwd });
    await crawl(`${site.base}/1`, ...EXTRACT, '--max-pages', '4');
    expect(await crawl('--resume', '--extract', '{"other": "a"}')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('another --extract'),
    });
    await crawl('--resume', '--max-pages', '99');
    expect(
      read(cwd, 'out.csv')
        .trimEnd()
        .split('\r\n')
        .slice(1)
        .map((row) => row.split(',')[1])
        .sort(),
    ).toEqual(titles(9));

    expect((await crawl(site.base, '--resume', '-o', 'other.csv')).stderr).toContain('no record');
    expect(read(cwd, 'other.csv')).toBe('mine');
    for (const name of readdirSync(join(cwd, '.lp', 'crawl')))
      if (!name.includes('.')) writeFileSync(join(cwd, '.lp', 'crawl', name), '{"version":99}\n');
    expect((await crawl('--resume')).stderr).toContain('A newer lp');
  });
});

describe.skipIf(!needs('redis-server'))('--queue', () => {
  async function freePort() {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address();
    await once(server.close(), 'close');
    return port;
  }

  async function startRedis() {
    const port = await freePort();
    const { output } = start(needs('redis-server'), ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '']);
    await expect.poll(() => output.stdout, PATIENCE).toContain('Ready to accept');
    return `redis://127.0.0.1:${port}`;
  }

  async function startWorker(queue, name, ...args) {
    const worker = startLp([
      'worker',
      '--queue',
      queue,
      '--http-header',
      `X-Worker: ${name}`,
      '--concurrency',
      '2',
      ...args,
    ]);
    await expect.poll(() => worker.output.stderr, PATIENCE).toContain('Waiting');
    return worker;
  }

  test('three workers, one killed in the middle of a page: each page has one row', async () => {
    const queue = await startRedis();
    const workers = await Promise.all(['0', '1', '2'].map((name) => startWorker(queue, name, '--lease', '2')));
    let killed: { path: string; name: string } | undefined;
    const site = await treeSite(150, ({ path, headers }) => {
      if (killed || site.seen.length < 50) return;
      killed = { path, name: headers['x-worker'] };
      workers[killed.name].child.kill('SIGKILL');
    });
    const { stdout, code } = await lp(['crawl', `${site.base}/1`, ...EXTRACT, '--queue', queue, '--no-work']);
    expect([code, titlesIn(stdout)]).toEqual([0, titles(150)]);
    const loaders = site.seen.filter(({ path }) => path === killed.path).map(({ headers }) => headers['x-worker']);
    expect(loaders.at(-1)).not.toBe(killed.name);

    const survivor = workers[(Number(killed.name) + 1) % 3];
    survivor.child.kill('SIGTERM');
    expect((await survivor.done).code).toBe(0);
  });

  test('a worker that joins late starts from what the others have learned', async () => {
    const queue = await startRedis();
    const first = await startWorker(queue, 'first', '--concurrency', '1');
    const site = await treeSite(
      12,
      ({ path }) => path === '/6' && first.child.kill('SIGTERM'),
      '<script>window.ready = true</script>',
    );
    const crawl = lp([
      'crawl',
      `${site.base}/1`,
      ...EXTRACT,
      '--queue',
      queue,
      '--no-work',
      '--concurrency',
      '1',
      '--learn',
    ]);
    await first.done;
    await startWorker(queue, 'second', '--concurrency', '1');
    const rows = ndjson((await crawl).stdout);
    expect(site.seen.at(-1).headers['x-worker']).toBe('second');
    expect(rows.map(({ engine }) => engine)).toEqual([...Array(3).fill('dom'), ...Array(9).fill('static')]);
  });

  test('a crawl with no worker does the work itself', async () => {
    const site = await treeSite(5);
    expect(titlesIn((await lp(['crawl', `${site.base}/1`, ...EXTRACT, '--queue', await startRedis()])).stdout)).toEqual(
      titles(5),
    );
  });

  test('a Redis that is not there is named, without its password', async () => {
    const { stderr, code } = await lp(['worker', '--queue', `redis://:hunter2@127.0.0.1:${await freePort()}`]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: Cannot use Redis at 127\.0\.0\.1:\d+: /)]);
    expect(stderr).not.toContain('hunter2');
  });
});
