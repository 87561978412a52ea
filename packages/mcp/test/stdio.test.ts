import { expect, test, vi } from 'vitest';
import { html, lp, ndjson, needs, serve, startLp } from '../../../test/support/index.js';
import { watchTree } from '../../bench/src/measure/process-tree.js';
import { INITIALIZE, overStdio, toolCall } from './client.js';

const lines = (...messages) =>
  messages.map((each) => (typeof each === 'string' ? each : JSON.stringify(each))).join('\r\n');

test('piped requests are all answered in order, with logs apart from the protocol', async () => {
  const site = await serve({ '/': { delay: 50, body: html('<h1>Hello</h1><script>console.log("noise")</script>') } });
  const input = lines(
    `\ufeff${JSON.stringify(INITIALIZE)}`,
    '',
    '{broken',
    toolCall(2, 'navigate', { URL: site.base }),
    toolCall(3, 'markdown'),
  );
  const { code, stdout, stderr } = await lp(['mcp', '--log_level', 'debug', '--log-format', 'json'], { input });
  const replies = ndjson(stdout);
  expect(replies.find(({ id }) => id === null)).toMatchObject({ error: { code: -32700 } });
  expect(replies.filter(({ id }) => id)).toMatchObject([
    { id: 1, result: { protocolVersion: '2024-11-05', capabilities: { tools: {}, resources: {} } } },
    { id: 2, result: { content: [{ text: 'Navigated successfully.' }] } },
    { id: 3, result: { content: [{ text: expect.stringContaining('# Hello') }] } },
  ]);
  expect(ndjson(stderr)).toContainEqual(expect.objectContaining({ msg: 'console', text: 'noise' }));
  expect(code).toBe(0);
});

test('a failure is a result with its code, cause, URL and hint', async () => {
  const site = await serve({
    '/': html('hi'),
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/slow': { hang: true },
  });
  const { client, call, fail } = await overStdio(['--obey-robots']);
  await expect(client.readResource({ uri: 'mcp://page/html' })).rejects.toMatchObject({ code: -32602 });
  expect(await fail('tree')).toMatch(/^no_page: /);
  await call('goto', { url: site.base });
  expect(await fail('click', { selector: '#none' })).toMatch(
    new RegExp(`^not_found: .*#none.*\nURL: ${site.base}/\nHint: .`, 's'),
  );
  expect(await fail('click', { selector: 'a[' })).toMatch(/^bad_selector: /);
  expect(await fail('fill', { selector: 'a' })).toContain('value is missing');
  expect(await fail('fly')).toContain('no tool named "fly"');
  expect(await fail('goto', { url: `${site.base}/private` })).toMatch(/^robots: /);
  expect(await fail('markdown', { url: import.meta.url })).toContain('--allow-file-urls');
  expect(await fail('upload', { selector: 'input', path: 'a.txt' })).toContain('--upload-dir');
  expect(await call('goto', { url: `${site.base}/gone` })).toBe('Navigated successfully. HTTP status 404.');

  const cancel = new AbortController();
  const stuck = client.callTool(
    { name: 'goto', arguments: { url: `${site.base}/slow`, timeout: 600_000 } },
    undefined,
    cancel,
  );
  await vi.waitFor(() => expect(site.seen.at(-1).path).toBe('/slow'), 30_000);
  cancel.abort();
  await expect(stuck).rejects.toThrow();
  expect(await call('markdown', { url: site.base })).toContain('hi');
});

test.runIf(process.platform === 'linux').for(['stdin', 'SIGTERM', 'SIGKILL'])(
  'no process outlives the server: %s',
  async (how) => {
    const site = await serve({ '/': html('<script>setInterval(() => {}, 100)</script>') });
    const { child, output, done } = startLp(['mcp'], { input: null });
    const tree = watchTree(child.pid, { memory: false });
    const calls = [toolCall(2, 'goto', { url: site.base }), ...(needs('chromium') ? [toolCall(3, 'screenshot')] : [])];
    child.stdin.write(`${lines(...calls)}\n`);
    await vi.waitFor(() => expect(output.stdout.match(/"isError":false/g)).toHaveLength(calls.length), 60_000);
    tree.stop();
    expect(tree.survivors().length).toBeGreaterThan(1);
    if (how === 'stdin') child.stdin.end();
    else child.kill(how);
    await done;
    await vi.waitFor(() => expect(tree.survivors()).toEqual([]), 30_000);
  },
);
