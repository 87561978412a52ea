import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lp, tempDir } from '../../../test/support/index.js';
import { call, modelServer, staleThinking } from '../../../test/support/model-server.js';
import { filesIn, idIn, runHere, serveApp } from './app.js';

const clicks = (line: RegExp) => (request) => call('click', { backendNodeId: idIn(request, line) });

describe('lp agent --task', () => {
  test('prints only the answer, sends attachments, and saves the script', async () => {
    const { base } = await serveApp();
    const model = await modelServer('anthropic', [call('goto', { url: base }), clicks(/'Shop'/), { text: 'An owl.' }]);
    const cwd = tempDir({ 'notes.txt': 'Token s3cret-token', 'photo.png': Buffer.from([0x89, 0x50, 0x4e, 0x47]) });
    const attachments = ['--task-attachment', 'notes.txt', '--task-attachment', 'photo.png'];
    const { code, stdout, stderr } = await lp(
      [
        'agent',
        '--task',
        `What is for sale at ${base}?`,
        ...attachments,
        '--save',
        'a.lp',
        '--system-prompt',
        'Be terse.',
      ],
      {
        cwd,
        env: { ...model.env, LP_API_TOKEN: 's3cret-token' },
      },
    );
    expect([code, stdout]).toEqual([0, 'An owl.\n']);
    expect(stderr).toMatch(
      /^Model: anthropic .*\$usage prompt=300 completion=30 total=330 cached=0 cache_creation=0\n/s,
    );
    const { system, messages } = JSON.parse(model.requests[0].body);
    expect(system[0].text).toMatch(/Be terse\..*\$LP_API_TOKEN \(secret/s);
    expect(messages[0].content).toMatchObject([
      { text: expect.stringContaining('Token $LP_API_TOKEN') },
      { type: 'image', source: { media_type: 'image/png' } },
    ]);
    expect(filesIn(cwd)['a.lp']).toBe(`# What is for sale at ${base}?\nGOTO ${base}\nCLICK 'a[href="/shop"]'\n`);
  });

  test('sends a history that only grows, through several pages and a stored value', async () => {
    const { base } = await serveApp({
      '*': `<title>Shelf</title>${'<p><a href="/b">A book about owls</a>'.repeat(60)}`,
    });
    const calls = [
      call('goto', { url: `${base}/a` }),
      call('store', { name: 'n', value: '1' }),
      call('goto', { url: `${base}/b` }),
    ];
    const model = await modelServer('anthropic', [...calls, { text: 'Done.' }]);
    expect((await lp(['agent', '--task', `Read ${base}`], { env: model.env })).stdout).toBe('Done.\n');
    expect(staleThinking(JSON.parse(model.requests[3].body))).toBe(false);
    expect(model.requests[3].body).toContain('{{n}}');
  });

  test('reaches only the local sites that the task names', async () => {
    const [named, other] = [await serveApp(), await serveApp()];
    const opens = [named, other].map(({ base }) => call('goto', { url: base }));
    const model = await modelServer('anthropic', [...opens, { text: 'Done.' }]);
    await lp(['agent', '--task', `Read ${named.base}`], { env: model.env });
    expect([named.seen.length, other.seen.length]).toEqual([1, 0]);
    expect(model.requests[2].results[1]).toContain('private_address');
  });

  test('exits 1 when the model gives up, and 2 with no model', async () => {
    const { env } = await modelServer('openai', [call('fail', { reason: 'No such shop.' })]);
    expect(await lp(['agent', '--task', 'Buy'], { env })).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('No such shop.'),
    });
    expect(await lp(['agent', '--task', 'Buy'])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('--task needs a model'),
    });
  });

  test('--list-models', async () => {
    const { url } = await modelServer('ollama', []);
    expect(await lp(['agent', '--list-models', '--base-url', url])).toMatchObject({
      code: 0,
      stdout: 'embedder\nstand-in-1\nstand-in-2\n',
    });
  });
});

describe('lines in plain language', () => {
  test('record in the REPL as a comment and the steps taken, and the model remembers', async () => {
    const { base } = await serveApp();
    const model = await modelServer('openrouter', [clicks(/Buy/), { text: 'Bought.' }, { text: 'An owl.' }]);
    const cwd = tempDir();
    const input = `GOTO ${base}\nClick the Shop link\nget me a bird\nwhat did you get?\nVerify 'Thank you' is visible\n`;
    const { stdout } = await lp(['agent', '-i', 'a.lp'], { cwd, env: model.env, input });
    expect(stdout).toBe('Bought.\nAn owl.\n');
    expect(model.requests[2].body).toContain('get me a bird');
    expect(filesIn(cwd)['a.lp']).toBe(`GOTO ${base}
# Click the Shop link
CLICK 'a[href="/shop"]'
# get me a bird
CLICK '#buy-owl'
Verify 'Thank you' is visible
`);
  });

  test.each([
    [
      "Store the title as 't'\nASSERT 'title, h1' 'Front'\nVerify the title is '{{t}}'",
      { status: 'passed', final_state: { t: 'Front page' } },
    ],
    ['Admire it', { status: 'error', steps_executed: 0, error: { code: 'no_model', line: 2 } }],
    ["click '#shop'", { status: 'error', steps_executed: 0, summary: expect.stringContaining('write CLICK') }],
  ])('in a script with no model: %s', async (lines, end) => {
    const { base } = await serveApp();
    expect(await runHere(join(tempDir({ 'a.lp': `GOTO ${base}\n${lines}` }), 'a.lp'), {})).toMatchObject(end);
  });
});

describe('--self-heal with a model', () => {
  async function heal(answers) {
    const app = await serveApp();
    const folder = tempDir({ 'a.lp': `GOTO ${app.base}/shop\nCLICK '#zzz'\n` });
    const model = await modelServer('anthropic', answers);
    const end = await runHere(join(folder, 'a.lp'), { selfHeal: true }, model.env);
    return { end, app, model, script: filesIn(folder)['a.lp'] };
  }

  test('takes one replacement, and refuses to navigate or act before it', async () => {
    const { end, app, model, script } = await heal([
      call('goto', { url: 'http://127.0.0.1/home' }),
      (request) => call('tree', { url: /URL: (\S+)\/shop/.exec(request.body)[1] }),
      call('click', { selector: 'button' }),
      (request) => call('propose', { backendNodeId: idIn(request, /Buy/) }),
    ]);
    expect(end).toMatchObject({ status: 'passed', tokens_in: 400 });
    expect(model.requests[3].results.join()).toMatch(
      /no tool named "goto".*Leaving this page is not allowed.*no tool named "click"/s,
    );
    expect(app.seen.map(({ path }) => path)).toEqual(['/shop', '/buy']);
    expect(script).toContain("# [Auto-healed] Original: CLICK '#zzz'\nCLICK '#buy-owl'\n");
  });

  test('stops at its budget, and the failure stands', async () => {
    const { end, model, script } = await heal(() => call('tree'));
    expect([end.error.code, model.requests.length]).toEqual(['not_found', 5]);
    expect(script).not.toContain('Auto-healed');
  });
});
