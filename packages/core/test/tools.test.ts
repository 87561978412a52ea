import { readFileSync } from 'node:fs';
import { createBrowser } from '@lp/core';
import { defineTool, Secrets, ToolContext } from '@lp/core/tools';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { html, needs, serve, tempDir } from '../../../test/support/index.js';

const PASS = 'p@ss "word" & <1>';
const LOGIN = html(
  '<form action="/echo"><input name="user" placeholder="Password, shown"><input name="pw" type="password"><button>Go</button></form>',
);

async function open(body, { env = {}, routes = {}, ...options } = {}) {
  const site = await serve({ '/': body, ...routes });
  const browser = createBrowser();
  onTestFinished(() => browser.close());
  const secrets = new Secrets({ env: { LP_PASS: PASS, ...env } });
  const context = new ToolContext({ browser, secrets, caller: 'model', workdir: tempDir(), ...options });
  await context.call('goto', { url: site.base });
  const text = async (name, args?, callOptions?) => (await context.call(name, args, callOptions)).text;
  const refused = (name, args?, code = 'secret_refused') =>
    expect(context.call(name, args)).rejects.toMatchObject({ code });
  return { site, context, text, refused };
}

describe('secrets', () => {
  test('a secret reaches the site, and no result', async () => {
    const { site, context } = await open(LOGIN);
    const results = [];
    for (const [name, args] of [
      ['fill', { selector: '[name=user]', value: '$LP_PASS' }],
      ['detectForms'],
      ['tree'],
      ['getEnv', { name: 'LP_PASS' }],
      ['click', { selector: 'button' }],
      ['html'],
      ['requests'],
      ['markdown'],
      ['extract', { schema: { query: '#query' } }],
    ])
      results.push(await context.call(name, args));
    expect(new URLSearchParams(site.seen.at(-1).query).get('user')).toBe(PASS);
    expect(JSON.stringify(results)).not.toMatch(/p(@|%40)ss/);
    expect(results.at(-1)).toMatchObject({
      data: { query: 'user=*****&pw=' },
      warnings: [expect.stringContaining('masked')],
    });
  });

  test('a model may only fill with a secret, and only a person may read it', async () => {
    const { site, text, refused } = await open(LOGIN);
    await refused('goto', { url: `${site.base}/?$LP_PASS` });
    await refused('evaluate', { script: 'btoa("$LP_PASS")' });
    await refused('extract', { schema: { a: '[title="$LP_PASS"]' } });
    await refused('fill', { selector: 'input', value: '$LP_NOPE' }, 'unset_variable');
    expect(await text('getEnv', { name: 'LP_PASS' }, { caller: 'person' })).toBe(PASS);
    expect(await text('getEnv', { name: 'PATH' })).toBe("Environment variable 'PATH' is not set");
    expect(site.seen).toHaveLength(1);
  });

  test("a secret keeps to its origin, judged by the field's own frame", async () => {
    const other = await serve({ '/': html('<input id="theirs" type="password">') });
    const { site, context, text, refused } = await open(`${LOGIN}<iframe src="${other.base}"></iframe>`);
    context.secrets.setEnv({ LP_ORIGIN: site.base });
    await text('fill', { selector: '[name=pw]', value: '$LP_PASS' });
    await refused('fill', { selector: '#theirs', value: '$LP_PASS' });
    await text('goto', { url: other.base });
    await refused('fill', { selector: '#theirs', value: 'x $LP_PASS' });
    await text('fill', { selector: '#theirs', value: '$LP_PASS' }, { caller: 'script' });
  });

  test('a model types a secret only into a field of its kind', async () => {
    const form = '<textarea id="comment"></textarea><input name="keywords"><label>API key <input id="k"></label>';
    const { text, refused } = await open(html(form), { env: { LP_SHOP_TOKEN: 'abcdef' } });
    for (const selector of ['#comment', '[name=keywords]', '#k'])
      await refused('fill', { selector, value: '$LP_PASS' });
    await refused('fill', { selector: '[name=keywords]', value: '$LP_SHOP_TOKEN' });
    await text('fill', { selector: '#k', value: '$LP_SHOP_TOKEN' });
  });

  test('session cookies and tokens in bodies are shown only to a person', async () => {
    const login = {
      headers: { 'set-cookie': ['sid=c0ffee5e55107f3a', 'theme=dark'] },
      body: '{"access_token":"c0ffee","plan":"gold"}',
    };
    const { text } = await open(login);
    const read = async (options?) => [
      await text('getCookies', {}, options),
      await text('requests', { id: 1, headers: true }, options),
    ];
    expect((await read()).join()).toMatch(/sid=\*+;.*theme=dark.*"access_token":"\*+","plan":"gold"/s);
    expect((await read()).join()).not.toContain('c0ffee');
    for (const shown of await read({ caller: 'person' })) expect(shown).toContain('c0ffee');
  });

  test.each(['static', 'browser'].filter((engine) => engine === 'static' || needs('chromium')))(
    'on %s, a credential header stays with the origins that a person named',
    async (engine) => {
      const other = await serve({ '*': html('<a href="/next">Next</a>') });
      const proxy = await serve({ '*': html('') });
      const site = await serve({ '/': html(`<a href="${other.base}">Away</a>`) });
      const browser = createBrowser({ engine, headers: { 'X-Key': 'k' }, proxy: proxy.base, noProxy: '127.0.0.1' });
      onTestFinished(() => browser.close());
      const context = new ToolContext({ browser, caller: 'person', secrets: new Secrets({ env: {} }) });
      await context.call('goto', { url: site.base });
      for (const tool of ['click', 'click', 'back'])
        await context.call(tool, tool === 'click' ? { selector: 'a' } : {});
      const { warnings } = await context.call('goto', { url: 'http://203.0.113.7' }, { caller: 'model' });
      const keysAt = ({ seen }) => [...new Set(seen.map(({ headers }) => headers['x-key']))];
      expect([site, other, proxy].map(keysAt)).toEqual([['k'], [undefined], [undefined]]);
      expect(warnings).toEqual([expect.stringContaining('LP_ORIGIN')]);
    },
  );

  test('a model runs no code while a field holds a secret, even a hidden one', async () => {
    const { text, refused } = await open(`${LOGIN}<a href="#" onclick="document.forms[0].hidden ^= true">Toggle</a>`);
    await text('fill', { selector: '[name=pw]', value: '$LP_PASS' });
    await text('click', { selector: 'a' });
    await refused('evaluate', { script: '1' });
    await refused('waitForScript', { script: '1' });
    await text('click', { selector: 'a' });
    await text('fill', { selector: '[name=user]', value: '$LP_PASS' });
    await refused('screenshot');
    for (const selector of ['[name=pw]', '[name=user]']) await text('fill', { selector, value: '' });
    expect(await text('evaluate', { script: '1 + 1' })).toBe('2');
  });

  test('a value stays text inside code and schemas', async () => {
    const value = `'"\`\\ \${1}\n</script>`;
    const { text } = await open(html('<a title="x">found</a>'), {
      env: { LP_ODD: value, LP_SELECTOR: 'a[title="x"]' },
    });
    expect(JSON.parse(await text('evaluate', { script: '["$LP_ODD", \'$LP_ODD\', `$LP_ODD`]' }))).toEqual([
      value,
      value,
      value,
    ]);
    expect(await text('extract', { schema: '{"a": "$LP_SELECTOR"}' })).toBe('{"a":"found"}');
  });
});

test('steps are the successful, recordable calls, with selectors and no literal password', async () => {
  const { site, context, text, refused } = await open(html(''), { routes: { '/login': LOGIN } });
  const heard = [];
  context.onTarget(({ element }) => heard.push(`before ${element.inputType}`));
  context.onStep(({ tool, args }) => heard.push({ tool, ...args }));
  const [{ fields }] = (await context.call('detectForms', { url: `${site.base}/login` })).data;
  await refused('fill', { selector: '#none', value: 'x' }, 'not_found');
  const { warnings } = await context.call('fill', {
    selector: '',
    backendNodeId: fields[1].backendNodeId,
    value: 'literal-one',
  });
  await text('hover', { selector: 'button' }, { record: false });
  expect(heard).toEqual([
    { tool: 'goto', url: `${site.base}/login` },
    'before password',
    { tool: 'fill', selector: expect.stringContaining('pw'), value: '$LP_PASSWORD' },
  ]);
  expect(warnings).toEqual([expect.stringContaining('$LP_PASSWORD')]);
});

test('a node id outlives changes and a move to Chromium, and a stale one finds nothing else', async () => {
  const { context, text, refused } = await open(
    html(`<button onclick="this.before(Object.assign(document.createElement('button'), { textContent: 'New' }))">Add</button>
<button onclick="this.replaceWith(this.cloneNode(true))">Swap</button>`),
  );
  const [add, swap] = (await context.call('interactiveElements')).data.map(({ backendNodeId }) => ({ backendNodeId }));
  expect(await text('click', add)).toMatch(/\nNow: \d+ \[i\] button 'New'\.$/);
  if (needs('chromium'))
    expect((await context.call('screenshot')).notes).toEqual([expect.stringContaining('Chromium')]);
  expect((await context.call('nodeDetails', add)).data.name).toBe('Add');
  await text('click', swap);
  await refused('click', swap, 'stale_node');
});

test('a model gets long results in parts, and a script gets them whole', async () => {
  const { context, text } = await open(
    html(Array.from({ length: 3000 }, (_, index) => `<p>Paragraph ${index}</p>`).join('')),
  );
  const parts = [await context.call('markdown')];
  expect(parts[0].cut).toMatch(/^Showing \d+ of \d+ bytes\. Call more for the rest, or narrow/);
  while (parts.at(-1).cut) parts.push(await context.call('more'));
  expect(parts).toHaveLength(3);
  expect(parts.map((part) => part.text).join('')).toBe(await text('markdown', {}, { caller: 'script' }));
  expect(await text('tree', { match: 'graph 2999' })).toMatch(/^[^\n]*RootWebArea.*'Paragraph 2999'\s*$/s);
});

test('a call tells of dialogs, downloads and new tabs', async () => {
  const file = {
    headers: { 'content-disposition': 'attachment; filename="../report.csv"', 'content-type': 'text/csv' },
    body: 'a,b',
  };
  const { site, context, text } = await open(
    html(
      '<button onclick="confirm(\'Sure?\')">Ask</button><a id="get" href="/file">Get</a><a id="tab" href="/echo" target="_blank">Tab</a>',
    ),
    { routes: { '/file': file } },
  );
  const notesOf = async (selector) => (await context.call('click', { selector })).notes.join('\n');
  expect(await notesOf('button')).toMatch(/^Dismissed a dialog \(confirm\): "Sure\?"/);
  const [, path] = /^Downloaded 3 bytes to (.*downloads.file-\w+.[^\\/]*report\.csv)$/.exec(await notesOf('#get'));
  expect(readFileSync(path, 'utf8')).toBe('a,b');
  expect(await notesOf('#tab')).toBe(`A new tab opened, and is now the current one: ${site.base}/echo`);
  expect(await text('tabs')).toBe(`0 ${site.base}/\n1 ${site.base}/echo (current)`);
});

test('saved values outlive a navigation, and only scripts that name them see them', async () => {
  const { site, text } = await open(html('<h1>Owls</h1>'));
  expect(await text('extract', { schema: { title: 'h1' }, save: 'home' })).toBe('');
  await text('evaluate', { script: 'lp.count = 2' });
  expect(await text('evaluate', { url: `${site.base}/echo`, script: 'lp.home.title + lp.count' })).toBe('Owls2');
  expect(await text('evaluate', { script: '"l" + "p" in window' })).toBe('false');
});

test('a tool of your own gets the same checks and conversions', async () => {
  const input = z.object({ times: z.int(), text: z.string() });
  const tools = [
    defineTool({
      name: 'repeat',
      description: '',
      effect: 'read',
      input,
      run: (_, { times, text }) => ({ text: text.repeat(times) }),
    }),
  ];
  const { context } = await open(html(''), { tools });
  expect(await context.call('repeat', { Times: '2', text: 7, loud: true })).toMatchObject({
    text: '77',
    warnings: [expect.stringContaining('"loud"')],
  });
  await expect(context.call('repeat', { times: 'x' })).rejects.toMatchObject({
    message: 'repeat: times: expected number, received string; text is missing.',
    hint: 'Call repeat(times, text).',
  });
});
