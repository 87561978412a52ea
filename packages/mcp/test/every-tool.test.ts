import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { html, needs, serve, tempDir } from '../../../test/support/index.js';
import { overHttp, overStdio, startHttp } from './client.js';

const routes = {
  '/': {
    headers: { 'set-cookie': 'sid=7; HttpOnly' },
    body: html(
      `<h1>Owls</h1><a href="/next" draggable="true">Next page</a>
<form action="/echo" method="post"><input name="q" aria-label="Query">
<select name="size"><option value="s">Small<option value="l">Large</select>
<input type="checkbox" name="ok"><input type="file" name="doc"><button>Send</button></form>`,
      '<meta property="og:title" content="Owls">',
    ),
  },
  '/next': html('<h1>Next</h1>'),
  '/html/':
    '<div class="result"><a class="result__a" href="https://owls.example/">Owls</a><a class="result__snippet">Birds.</a></div>',
};

async function driveEveryTool({ client, call, result, called }, base, cwd, pictures) {
  const json = async (name, args?) => JSON.parse(await call(name, args));
  expect(await call('record_start', { path: 'flow.lp' })).toBe('recording started: flow.lp');
  expect(await call('goto', { url: base })).toBe('Navigated successfully.');
  expect(await call('record_comment', { text: 'at home' })).toBe('ok');
  expect(await json('record_stop')).toEqual({ path: 'flow.lp', line_count: 2 });
  expect(await call('getUrl')).toBe(`${base}/`);
  expect(await call('getEnv', { name: 'LP_BIRD' })).toBe('owl');
  expect(await call('getCookies')).toBe('sid=*****; domain=127.0.0.1; path=/; HttpOnly');
  expect(await call('tree')).toMatch(/^ *\d+ \[i\] button 'Send'$/m);
  expect(await call('markdown')).toContain(`[Next page](${base}/next)`);
  expect(await call('html', { selector: 'h1', maxBytes: 4 })).toBe(
    '<h1>\n\n[Showing 4 of 13 bytes. Call more for the rest, or narrow it with selector.]\n\n[truncated]\n',
  );
  expect(await call('more')).toBe('Owls</h1>');
  expect(await result('links')).toMatchObject({
    content: [{ text: `${base}/next` }],
    structuredContent: { links: [{ text: 'Next page', backendNodeId: expect.any(Number) }] },
  });
  expect(await json('extract', { schema: '{"title":"h1"}' })).toEqual({ title: 'Owls' });
  expect(await json('structuredData')).toMatchObject({ openGraph: { title: 'Owls' } });
  expect(await json('detectForms')).toMatchObject([{ action: '/echo', method: 'post' }]);
  expect(await json('interactiveElements')).toHaveLength(6);
  const [{ backendNodeId }] = await json('findElement', { role: 'textbox', name: 'que' });
  expect(await json('nodeDetails', { backendNodeId })).toMatchObject({ tagName: 'input', name: 'Query' });
  expect(await call('waitForSelector', { selector: '[name=q]' })).toBe(
    `Element found. backendNodeId: ${backendNodeId}`,
  );
  expect(await call('waitForState', { state: 'networkidle' })).toBe('Page reached networkidle.');
  expect(await call('search', { query: 'owls' })).toBe('1. **Owls** — https://owls.example/\n   Birds.\n\n');

  const here = `. Page url: ${base}/, title: t`;
  expect(await call('fill', { backendNodeId, value: '$LP_BIRD' })).toContain(
    `Filled element (backendNodeId: ${backendNodeId}) with "$LP_BIRD"${here}`,
  );
  expect(await call('selectOption', { selector: 'select', value: 'Large' })).toContain(
    `Selected option 'l' (selector: select)${here}`,
  );
  expect(await call('setChecked', { selector: '[name=ok]' })).toContain(
    `Set element (selector: [name=ok]) to checked${here}`,
  );
  expect(await call('upload', { selector: '[name=doc]', path: 'note.txt' })).toContain('Attached note.txt');
  expect(await call('hover', { selector: 'h1' })).toBe(
    `Hovered element (selector: h1)${here}\nNothing on the page changed.`,
  );
  expect(await call('scroll', { y: 10 })).toContain(`Scrolled to x: 0, y: 10${here}`);
  expect(await call('press', { backendNodeId, key: 'Enter' })).toBe(
    `Pressed key 'Enter'. Page url: ${base}/echo, title: t\nSent POST ${base}/echo, which got 200.`,
  );
  const sent = 'q=owl&size=l&ok=on&doc=note.txt';
  expect(await json('extract', { schema: { sent: '#body' } })).toEqual({ sent });
  const id = Number.parseInt(await call('requests', { match: 'POST' }), 10);
  expect(await call('requests', { id })).toContain(`Request body:\n${sent}\nResponse body:\n<!doctype html>`);
  expect(await call('back')).toBe(`Went back${here}`);
  expect(await call('forward')).toBe(`Went forward. Page url: ${base}/echo, title: t`);
  await call('back');
  expect(await call('reload')).toBe(`Reloaded${here}`);
  expect(await call('waitForText', { text: 'owls' })).toBe('The page shows "owls".');
  expect(await call('type', { selector: '[name=q]', value: 'x' })).toContain('Typed "x" into element');
  expect(await call('dblclick', { selector: 'h1' })).toContain('Double-clicked element (selector: h1)');
  expect(await call('drag', { selector: 'a', to: 'h1' })).toContain('Dragged element (selector: a) to h1');
  // A running page on dom has to move for this.
  expect((await result('resize', { width: 800, height: 600 })).content[0].text).toMatch(/to 800x600|pinned to dom/);
  expect(await call('click', { selector: 'a' })).toBe(
    `Clicked element (selector: a). Page url: ${base}/next, title: t`,
  );
  expect(await call('tabs', { action: 'new', url: base })).toBe(`0 ${base}/next\n1 ${base}/ (current)`);
  expect(await call('tabs', { action: 'close' })).toBe(`0 ${base}/next (current)`);
  expect(await call('dialog', { accept: false })).toBe('Dialogs will be dismissed.');

  expect(await call('script_step', { line: `EXTRACT '{"title": "h1"}'` })).toBe('{"title":"Next"}');
  const replacements = [{ original_line: `GOTO ${base}`, replacement_lines: [`GOTO ${base}/next`] }];
  expect(await call('script_heal', { path: 'flow.lp', replacements })).toBe(
    'healed 1 line(s) in flow.lp; backup at flow.lp.bak',
  );
  expect(await call('save', { path: 'all.js' })).toMatch(/^saved \d+ line\(s\) to /);
  expect(readFileSync(join(cwd, 'all.js'), 'utf8')).toContain('$LP_BIRD');
  for (const name of ['html', 'markdown'])
    expect((await client.readResource({ uri: `mcp://page/${name}` })).contents).toEqual([
      { uri: `mcp://page/${name}`, mimeType: `text/${name}`, text: await call(name) },
    ]);

  const unused = async () =>
    (await client.listTools()).tools.map(({ name }) => name).filter((name) => !called.has(name));
  if (pictures === 'no scripts')
    return expect(await unused()).toEqual(['evaluate', 'waitForScript', 'consoleLogs', 'screenshot']);
  expect(await call('evaluate', { script: 'console.warn("hoot"); [confirm("Sure?"), document.title]' })).toBe(
    '[false,"t"]',
  );
  expect(await call('consoleLogs')).toBe('[warn] hoot');
  expect(await call('waitForScript', { script: 'document.title' })).toBe('Script returned truthy.');
  if (!pictures) return expect(await unused()).toEqual(['screenshot']);
  const [, image] = (await result('screenshot')).content;
  expect(image).toMatchObject({ type: 'image', mimeType: 'image/png', data: expect.stringMatching(/^iVBORw0KGgo/) });
  expect(await unused()).toEqual([]);
}

const hasChromium = Boolean(needs('chromium'));

test.for([
  ['stdio', 'auto', hasChromium],
  ['HTTP', 'auto', hasChromium],
  ['stdio', 'static', 'no scripts'],
  ['stdio', 'dom', false],
  ...(hasChromium ? [['stdio', 'browser', true]] : []),
])('the official client drives every tool over %s on %s', async ([transport, engine, pictures]) => {
  const site = await serve(routes);
  const cwd = tempDir({ 'files/note.txt': 'hello' });
  const args = ['--engine', engine, '--upload-dir', 'files', '--allow-hosts', '127.0.0.1'];
  const options = { cwd, env: { LP_BIRD: 'owl', DUCKDUCKGO_BASE_URL: site.base } };
  const client = await (transport === 'HTTP'
    ? overHttp((await startHttp(args, options)).url)
    : overStdio(args, options));
  await driveEveryTool(client, site.base, cwd, pictures);
  expect(site.writes()).toHaveLength(1);
});
