import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { html, LP, lp, needs, serve, start, startLp, tempDir } from '../../../test/support/index.js';

const PAGE = html('<h1>Hi</h1><input name="q"><input type="password" name="pw"><a id="go" href="/echo">go</a>');
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

describe.skipIf(process.platform !== 'linux' || !needs('script'))('in a pseudo-terminal', () => {
  function terminal(cwd) {
    const command = `exec '${process.execPath}' '${LP}' agent`;
    const { child, output, done } = start('script', ['-qefc', command, '/dev/null'], {
      cwd,
      input: null,
      env: { TERM: 'xterm' },
    });
    /** Types keys, and waits until what the terminal shows after them matches. */
    async function type(keys, shown) {
      const from = output.stdout.length;
      child.stdin.write(keys);
      await until(() => expect(stripVTControlCharacters(output.stdout.slice(from))).toMatch(shown));
    }
    return { type, done };
  }

  test('completes, takes blocks, survives Ctrl-C, and remembers across runs', async () => {
    const site = await serve({ '/': PAGE, '/slow': { hang: true } });
    const cwd = tempDir();
    const { type, done } = terminal(cwd);
    await type('', /basic REPL[\s\S]*lp:static> $/);
    await type(`GOTO ${site.base}\r`, /Navigated successfully[\s\S]*> $/);
    await type('/detectf', /detectf/);
    await type('\t', /> \/detectForms/);
    await type('\x03', /> $/);
    await type("EXTRACT '''\r", /\.\.\. $/);
    await type('{"title": "h1"}\r\'\'\'\r', /\{"title":"Hi"\}[\s\S]*> $/);
    await type('cli', /cli/);
    await type('\t', /> CLICK/);
    await type(" '#go'\r", /Clicked element[\s\S]*> $/);
    await type(`GOTO ${site.base}/slow\r`, /slow/);
    await until(() => expect(site.seen.at(-1).path).toBe('/slow'));
    await type('\x03', /Cancelled\.[\s\S]*> $/);
    await type(`/markdown ${site.base}\r`, /# Hi[\s\S]*> $/);
    await type('\x04', /.*/);
    expect((await done).code).toBe(0);

    const again = terminal(cwd);
    await again.type('', /> $/);
    await again.type('\x1b[A', /> \/markdown http/);
    await again.type('\x03/quit\r', /quit/);
    expect((await again.done).code).toBe(0);
  });
});

test('piped input goes on after an error, and no file keeps a password', async () => {
  const site = await serve({ '/': PAGE });
  const cwd = tempDir({ 'taken.js': '' });
  const input = [
    `/goto {"url": "${site.base}"}`,
    "TYPE '[name=typo]' 'hunter22'",
    "TYPE '[name=pw]' 'hunter22'",
    `/fill [name=q] value='two words'`,
    "TYPE '#a'",
    '/nothing',
    `/extract '''\n{"title": "h1"}\n'''`,
    '/save flow',
    '/save taken.js',
    '/load flow.js',
    "EVAL '''\nnever closed",
  ].join('\r\n');
  const { code, stdout, stderr } = await lp(['agent'], { cwd, input, env: { LP_PASSWORD: '' } });
  expect([code, stdout]).toEqual([1, '{"title":"Hi"}\n{"title":"Hi"}\n']);
  expect(stderr).toMatch(
    /Usage: TYPE[\s\S]*no \/nothing[\s\S]*Saved 4 steps to flow\.js[\s\S]*taken\.js exists[\s\S]*Ran flow\.js[\s\S]*never closed/,
  );
  expect(readFileSync(join(cwd, 'flow.js'), 'utf8')).toContain(
    'page.fill({ selector: "[name=q]", value: "two words" });',
  );
  for (const name of ['.lp-history', 'flow.js'])
    expect(readFileSync(join(cwd, name), 'utf8')).not.toContain('hunter22');
  expect(stderr).not.toContain('hunter22');
});

test('-i replays what is there, and a kill keeps every step that was confirmed', async () => {
  const site = await serve({ '/': PAGE });
  const cwd = tempDir({ 'flow.lp': `GOTO ${site.base}` });
  const { child, output, done } = startLp(['agent', '-i', 'flow.lp'], { cwd, input: "HOVER 'h1'\n".repeat(500) });
  const confirmed = () => output.stderr.split('Hovered').length - 1;
  await until(() => expect(confirmed()).toBeGreaterThan(2));
  child.kill('SIGKILL');
  await done;
  const [first, ...lines] = readFileSync(join(cwd, 'flow.lp'), 'utf8').split(/(?<=\n)/);
  expect([first, ...new Set(lines)]).toEqual([`GOTO ${site.base}\n`, "HOVER 'h1'\n"]);
  expect(lines.length).toBeGreaterThanOrEqual(confirmed());
});

describe.skipIf(process.platform === 'win32')('on a disk that fills up in the middle of a write', () => {
  // No file may grow past 512 bytes.
  const cramped = (args, options) =>
    start('sh', ['-c', 'ulimit -f 1; exec "$@"', 'sh', process.execPath, LP, ...args], options).done;

  test('a recording keeps whole lines, and says which steps it lacks', async () => {
    const site = await serve({ '/': PAGE });
    const cwd = tempDir();
    const long = `TYPE '[name=q]' '${'x'.repeat(2000)}'`;
    const { code, stderr } = await cramped(['agent', '-i', 'flow.lp'], { cwd, input: `GOTO ${site.base}\n${long}\n` });
    expect([code, readFileSync(join(cwd, 'flow.lp'), 'utf8')]).toEqual([2, `GOTO ${site.base}\n`]);
    expect(stderr).toContain(`These steps are not in it:\n${long}`);
    expect(readdirSync(cwd).sort()).toEqual(['.lp-history', 'flow.lp']);
  });

  test('a heal leaves the script as it was, and shows the healed line', async () => {
    const site = await serve({ '/': PAGE });
    const source = `GOTO ${site.base}\nCLICK '#go-link'\n# ${'x'.repeat(2000)}\n`;
    const cwd = tempDir({ 'flow.lp': source });
    const { code, stderr } = await cramped(['run', 'flow.lp', '--self-heal'], { cwd });
    expect([code, readdirSync(cwd), readFileSync(join(cwd, 'flow.lp'), 'utf8')]).toEqual([2, ['flow.lp'], source]);
    expect(stderr).toMatch(/Healed flow\.lp:2: CLICK '#go'[\s\S]*flow\.lp is left as it was/);
  });
});

const isRoot = process.getuid?.() === 0;

test.skipIf(process.platform === 'win32' || (isRoot && !needs('setpriv')))(
  'a read-only script is neither healed nor recorded to',
  async () => {
    const site = await serve({ '/': PAGE });
    const source = `GOTO ${site.base}\nCLICK '#go-link'\n`;
    const cwd = tempDir({ 'flow.lp': source });
    chmodSync(join(cwd, 'flow.lp'), 0o444);
    // Root may write anything, unless it gives up that capability.
    const [program, ...prefix] = [
      ...(isRoot ? ['setpriv', '--bounding-set', '-dac_override'] : []),
      process.execPath,
      LP,
    ];
    for (const args of [
      ['run', 'flow.lp', '--self-heal'],
      ['agent', '-i', 'flow.lp'],
    ])
      expect(await start(program, [...prefix, ...args], { cwd }).done).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('Cannot write flow.lp: permission was denied'),
      });
    expect([readdirSync(cwd), readFileSync(join(cwd, 'flow.lp'), 'utf8')]).toEqual([['flow.lp'], source]);
  },
);
