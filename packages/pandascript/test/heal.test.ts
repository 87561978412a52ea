import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { healScript, Run, replayFile } from '@lp/pandascript/internal';
import { describe, expect, test } from 'vitest';
import { html, serve } from '../../../test/support/index.js';
import { openContext, scriptOf } from './support.js';

/** Runs `lines` under self-heal on `before` if there is one, and then on `after`. */
async function drift(lines, before, after, options = {}) {
  let body = before;
  const site = await serve({ '/': () => html(body), '*': html('done') });
  const script = scriptOf(`GOTO ${site.base}/\n${lines}\n`);
  if (before) expect(await script.run({ selfHeal: true, ...options })).toMatchObject({ status: 'passed' });
  site.seen.length = 0;
  body = after;
  const end = await script.run({ selfHeal: true, ...options });
  return {
    end,
    script,
    site,
    last: script.text().trimEnd().split('\n').at(-1),
    sent: site.writes().map(({ body }) => body),
  };
}

const form = (inner) => `<form action="/act" method="post">${inner}</form>`;
const button = (label, attributes = '') => `<button ${attributes} name="do" value="${label}">${label}</button>`;
const people = (names, classes = 'del') =>
  names
    .map(
      (name) =>
        `<div class="row"><span>${name}</span>${form(`<input type="hidden" name="who" value="${name}"><button class="${classes}">Delete</button>`)}</div>`,
    )
    .join('');

describe('with a fingerprint', () => {
  test('a renamed button is pressed once, and the script is rewritten under the header', async () => {
    const { end, script, sent, site } = await drift(
      "  CLICK '#a1'",
      form(button('Draft') + button('Publish', 'id="a1"')),
      form(`<div>${button('Publish', 'id="z"')}</div>${button('Draft')}`),
    );
    expect(end.events).toContainEqual(expect.objectContaining({ status: 'passed', line: 2, healed: true }));
    expect(sent).toEqual(['do=Publish']);
    expect(script.text()).toBe(`GOTO ${site.base}/\n  # [Auto-healed] Original: CLICK '#a1'\n  CLICK '#z'\n`);
    expect(readFileSync(`${script.path}.bak`, 'utf8')).toBe(`GOTO ${site.base}/\n  CLICK '#a1'\n`);
    expect(Object.keys(JSON.parse(readFileSync(`${script.path}.fingerprints.json`, 'utf8')).targets)).toEqual([
      'CLICK #z',
    ]);
    expect((await script.run()).status).toBe('passed');
  });

  test.each([
    [
      'rows that moved',
      "CLICK '.row:nth-child(2) .del'",
      people(['Ann', 'Bob', 'Cat']),
      people(['Bob', 'Cat', 'Ann']),
      'who=Bob',
    ],
    ['the only row left', "CLICK '.row:nth-child(2) .del'", people(['Ann', 'Bob']), people(['Bob'], 'x'), 'who=Bob'],
    [
      'a synonym',
      "CLICK '#in'",
      form('<input name="u" value="1"><button id="in">Sign in</button>'),
      form('<input name="u" value="1"><button>Log in</button>'),
      'u=1',
    ],
    [
      'a reworded label',
      "TYPE '#m' 'x'\nCLICK 'button'",
      form('<label>Email <input id="m" name="mail"></label><input name="b"><button>Go</button>'),
      form('<input name="b"><label>Work address <input name="mail"></label><button>Go</button>'),
      'b=&mail=x',
    ],
  ])('heals across %s', async (_, lines, before, after, body) => {
    expect((await drift(lines, before, after)).sent).toEqual([body]);
  });

  test.each([
    [
      'a look-alike remains',
      "CLICK '#save'",
      form(button('Save', 'id="save"') + button('Save as draft')),
      form(button('Save as draft', 'id="save2"')),
    ],
    [
      'a harmful button took its place',
      "CLICK '#save'",
      form('<button id="save" data-testid="main">Save</button>'),
      form('<button data-testid="main">Delete account</button>'),
    ],
    ['its row is gone', "CLICK '.row:nth-child(2) .del'", people(['Ann', 'Bob']), people(['Ann'], 'x')],
    [
      'another row slid into its place',
      "CLICK '.row:nth-child(2) .del'",
      people(['Ann', 'Bob', 'Cat']),
      people(['Ann', 'Cat']),
    ],
    [
      'a picture with its name remains',
      "CLICK '.by'",
      '<div><a href="/ann" title="Ann"><img></a><p>Written by <a class="by" href="/ann">Ann</a></p></div>',
      '<div><a href="/ann" title="Ann"><img></a><p>Written by </p></div>',
    ],
    [
      'its link now leads to another record',
      "CLICK '.share'",
      '<a class="share" href="/share?post=owls">Share</a>',
      '<a href="/share?post=bats">Share</a>',
    ],
    [
      'its name is now twice elsewhere',
      "CLICK 'p:nth-child(1) a'",
      '<p><a href="/a">Owls</a></p><p><a href="/a">Owls</a></p>',
      '<p><a href="/b">Bats</a></p><p><a href="/a">Owls</a></p><p><a href="/a">Owls</a></p>',
    ],
    ['the one row is about someone else', "CLICK '.del'", people(['Ann']), people(['Bob'], 'x')],
    ['two fit', "CLICK '#save'", form(button('Save', 'id="save"')), form(button('Save') + button('Save'))],
    [
      'its name is now in another section',
      "CLICK '#save'",
      `<section><h2>Profile</h2>${form('<button id="save">Save</button>')}</section>`,
      `<section><h2>Profile</h2></section><section><h2>Billing</h2>${form('<button>Save</button>')}</section>`,
    ],
    [
      'a link of its name slid into its place',
      "CLICK 'p:nth-child(2) > a:nth-child(1)'",
      '<p><a href="/a">Help</a><a href="/b">Help</a></p>'.repeat(2),
      '<p><a href="/b">Help</a><a href="/a">Help</a></p>'.repeat(2),
    ],
    [
      'only its copy in a second menu remains',
      "CLICK '#shop'",
      '<p><b>Phones</b><a id="shop" href="/s">Shop</a></p><p><i>Phones</i><a href="/s">Shop</a></p>',
      '<p><i>Phones</i><a href="/s">Shop</a></p>',
    ],
    ['WAIT names it', "WAIT '#done'", '<p id="done">Done</p>', '<p id="finished">Done</p>'],
    ['ASSERT names it', "ASSERT '#done' 'Done'", '<p id="done">Done</p>', '<p id="finished">Done</p>'],
  ])('fails and changes nothing when %s', async (_, line, before, after) => {
    const { end, sent, last, script } = await drift(line, before, after);
    expect(end).toMatchObject({ status: 'failed', summary: expect.stringContaining('not healed: ') });
    expect([sent, last, existsSync(`${script.path}.bak`)]).toEqual([[], line, false]);
  });

  test('a plain element that a script listens to is healed on a scripted page', async () => {
    const page = (
      name,
    ) => `<div id="app"></div><script>for (const label of ['Undo', 'Apply']) app.append(Object.assign(document.createElement('span'),
      { textContent: label, className: '${name}' + label, onclick: () => fetch('/act', { method: 'POST', body: label }) }));</script>`;
    expect(await drift("CLICK '.aApply'", page('a'), page('b'))).toMatchObject({
      sent: ['Apply'],
      last: "CLICK 'span.bApply'",
    });
  });

  test("a wizard that is stuck does not have its last step's button pressed again", async () => {
    const part = (id, action) =>
      `<form action="${action}" method="post"><input name="a"><button id="${id}">Next</button></form>`;
    let isStuck = false;
    const site = await serve({ '/': ({ method }) => html(part(method === 'POST' && !isStuck ? 'two' : 'one', '/')) });
    const script = scriptOf(`GOTO ${site.base}\nCLICK '#one'\nCLICK '#two'`);
    await script.run({ selfHeal: true });
    isStuck = true;
    expect((await script.run({ selfHeal: true })).summary).toContain('an earlier step used');
    expect(site.writes()).toHaveLength(3);
  });

  test.each([
    [
      '<h1>Kettle</h1><span id="v">$10</span>',
      '<h1>Kettle</h1><div><i>3 left</i><span id="cost">$10</span></div>',
      '$10',
    ],
    [
      '<h1>Kettle</h1><span id="v" class="price">$10</span>',
      '<h1>Kettle</h1><span class="product-price">$12</span>',
      '$12',
    ],
    ['<p>Price <span id="v" class="price">$10</span></p>', '<p>Price <span class="amount">$12</span></p>', '$12'],
    [
      '<a href="/">Kettle</a><h1 id="v">Kettle</h1>',
      '<a href="/">Kettle</a><div><h1 class="heading">Kettle</h1></div>',
      'Kettle',
    ],
    ['<p id="v" class="error">Bad things</p>', '<p class="success">All good</p>', null],
  ])('a value in %s is looked for in %s', async (before, after, value) => {
    expect((await drift(`EXTRACT '{"value":"#v"}'`, before, after)).end.final_state).toEqual({ value });
  });

  test('a selector for the first of a list keeps meaning the first', async () => {
    const line = "CLICK '.row:first-child .del'";
    expect(await drift(line, people(['Ann', 'Bob']), people(['Bob', 'Ann']))).toMatchObject({
      sent: ['who=Bob'],
      last: line,
    });
  });

  test("EXTRACT's selectors are healed on new data, and its layout is kept", async () => {
    const list = (row, title, names) =>
      `<ul><li><a href="/">Home</a></ul><ol>${names.map((name) => `<li class="${row}"><a class="${title}" href="/${name}">${name} story</a> <i>by x</i>`).join('')}</ol>`;
    const schema = (row, title, total) =>
      `{\n  "rows": [{ "selector": "${row}", "fields": { "title": "${title}" } }],\n  "total": "${total}", "none": "#never"\n}`;
    const { end, script } = await drift(
      `EXTRACT '''\n${schema('.story', '.story-title', '#n')}\n'''`,
      `${list('story', 'story-title', ['Owl', 'Tea'])}<p>Total: <b id="n">2</b></p><p>Pages: <b>9</b></p>`,
      `${list('story-v2', 'storyTitle', ['Jam', 'Fig', 'Nut'])}<p>Pages: <b>2</b></p><p>Total: <b id="k">3</b></p>`,
    );
    expect(end.final_state).toEqual({
      rows: ['Jam', 'Fig', 'Nut'].map((name) => ({ title: `${name} story` })),
      total: '3',
      none: null,
    });
    expect(script.text()).toContain(
      `Original: EXTRACT '''\nEXTRACT '''\n${schema('.story-v2', '.storyTitle', '#k')}\n'''\n`,
    );
  });

  test.each([
    ['<b class="price">$8</b><b class="was">$10</b>', '<b class="was">$10</b>'],
    ['<b class="price">$10</b>', '<b class="amount">$8</b><s class="old-price">$10</s>'],
  ])('data that is gone stays null, with a warning', async (before, after) => {
    const { end } = await drift(`EXTRACT '{"price":".price"}'`, before, after);
    expect(end.final_state).toEqual({ price: null });
    expect(end.notes).toContainEqual(expect.stringContaining('Nothing matches price any more'));
  });

  test('the file holds no secret, and one from a newer lp is refused', async () => {
    const page = form('<p>Try hunter22</p><input id="u" value="typed-before"><input id="p" type="password">');
    const { script } = await drift("TYPE '#u' 'ada'\nTYPE '#p' 'hunter22'", page, page);
    const path = `${script.path}.fingerprints.json`;
    expect(readFileSync(path, 'utf8')).toMatch(/^\{\n {2}"version": 1,/);
    expect(readFileSync(path, 'utf8')).not.toMatch(/hunter22|typed-before/);
    writeFileSync(path, '{"version": 2}');
    expect((await script.run({ selfHeal: true })).summary).toMatch(/newer lp/);
  });
});

describe('with no fingerprint', () => {
  test.each([
    ["CLICK '#submit-order'", button('Back') + button('Buy', 'id="orderSubmit"'), 'do=Buy'],
    ["CLICK '#login-btn'", button('Sign in') + button('Sign up'), 'do=Sign+in'],
    ["# Click the Place order button\nCLICK '#b7'", button('Cancel order') + button('Place order'), 'do=Place+order'],
    [
      "# place the order so that it ships today\nCLICK '.x9'",
      button('Cancel order') + button('Place order'),
      'do=Place+order',
    ],
    ["CLICK 'form > .go'", `<div>${button('Go', 'class="go"')}</div>${button('Stay')}`, 'do=Go'],
    ["CLICK '#submit-btn'", '<input name="q" value="1"><button id="send">Send</button>', 'q=1'],
    [
      "TYPE '#email' 'x'\nCLICK 'button'",
      '<input name="a" id="name"><input name="b" id="user-email"><button>Go</button>',
      'a=&b=x',
    ],
  ])('heals %j', async (lines, inner, body) => {
    expect((await drift(lines, undefined, form(inner))).sent).toEqual([body]);
  });

  test.each([
    ["CLICK '#save'", form(button('Save as draft'))],
    ["CLICK '#delete-draft'", form(button('Delete account'))],
    ["CLICK '#submit'", form('<button>Delete account</button>')],
    ["CLICK '#subscribe'", form(button('Unsubscribe'))],
    ["CLICK '#row-7 .del'", people(['Ann'])],
    ["CLICK '.row:nth-child(2) .del'", people(['Ann'])],
    ["# Delete Bob\nCLICK '#bob .del'", people(['Ann'])],
    ["TYPE '#email' 'x'", form('<label>Backup email <input name="backup_email"></label>')],
    ["TYPE '#password' 'x'", form('<label>New password <input type="password" name="new_password"></label>')],
  ])('does not guess at %j', async (lines, page) => {
    expect(await drift(lines, undefined, page)).toMatchObject({ end: { status: 'failed' }, sent: [] });
  });

  test('of two buttons with one name, only that of the form just filled can be meant', async () => {
    const lines = "TYPE '#u' 'ada'\nCLICK '#log-in'";
    const page = (own) => `<a href="/in">Log in</a>${form(button('Log in'))}${form(`<input id="u" name="u">${own}`)}`;
    expect((await drift(lines, undefined, page('<button>Log in</button>'))).sent).toEqual(['u=ada']);
    expect(await drift(lines, undefined, page(''))).toMatchObject({ end: { status: 'failed' }, sent: [] });
  });

  test('a heal keeps the encoding and the line ends, also when a later step fails', async () => {
    const site = await serve({ '/': html('<input id="cityName">') });
    const saved = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    const [start, old] = [`GOTO ${site.base}\n`, "TYPE '#city-name' 'Köln'\n"];
    const script = scriptOf(saved(`${start}${old}WAIT '#no'`));
    expect((await script.run({ selfHeal: true })).status).toBe('failed');
    expect(readFileSync(script.path)).toEqual(
      saved(`${start}# [Auto-healed] Original: ${old}TYPE '#cityName' 'Köln'\nWAIT '#no'`),
    );
    expect(readFileSync(`${script.path}.bak`)).toEqual(saved(`${start}${old}WAIT '#no'`));
  });
});

test.each([
  [{ command: 'CLICK', selector: 'button' }, ['do=Go']],
  [{ command: 'GOTO', url: '/elsewhere' }, []],
])("a model's proposal %j runs only if it is the same step on another element", async (proposal, sent) => {
  const site = await serve({ '/': html(form(button('Go'))), '*': 'done' });
  const script = scriptOf(`GOTO ${site.base}\n# move on\nCLICK '#k9'\n`);
  const asked = [];
  const hooks = async () => ({ propose: async ({ intent }) => asked.push(intent) && proposal });
  await replayFile(script.path, { context: openContext(), run: new Run(), hooks, selfHeal: true }).catch(() => {});
  expect([asked, site.writes().map(({ body }) => body), site.seen.length]).toEqual([
    ['move on'],
    sent,
    1 + sent.length,
  ]);
  expect(script.text().includes('Auto-healed')).toBe(sent.length > 0);
});

test.each([
  [[{ original: "CLICK 'z'", lines: ["CLICK 'c'"] }], /no step that reads/],
  [[{ original: "CLICK 'a'", lines: ["CLICK 'c'"] }], /more than once, at lines 1, 3/],
  [[{ original: "CLICK 'b'", lines: ['click it'] }], /uppercase/],
  [[{ original: "CLICK 'b'", lines: [] }], /no step to put/],
  [[{ original: "CLICK 'b'", line: 1, lines: ["CLICK 'c'"] }], /changed at line 1/],
])('a rewrite with %j is refused, and touches no file', async (replacements, message) => {
  const script = scriptOf("CLICK 'a'\nCLICK 'b'\nCLICK 'a'\n");
  await expect(healScript(script.path, replacements)).rejects.toThrow(message);
  expect([script.text(), readdirSync(script.folder)]).toEqual(["CLICK 'a'\nCLICK 'b'\nCLICK 'a'\n", ['flow.lp']]);
});

describe('a selector that still matches', () => {
  async function replayOn(before, after, line = "CLICK '#a'") {
    let body = before;
    const site = await serve({ '/': () => html(form(body)), '*': html('done') });
    const script = scriptOf(`GOTO ${site.base}/\n${line}\n`);
    await script.run({ selfHeal: true });
    site.seen.length = 0;
    body = after;
    const { status } = await script.run();
    return status === 'passed' ? 'runs' : site.writes().length === 0 && 'stops';
  }

  test.each([
    ['Keep my plan', 'Cancel subscription', 'stops'],
    ['Add to cart', 'Add to wishlist', 'stops'],
    ['Subscribe', 'Unsubscribe', 'stops'],
    ['Delete', 'Delete all', 'stops'],
    ['Save', 'Save and publish', 'stops'],
    ['Next', 'Place order', 'stops'],
    ['Keep my plan', 'Keep my current plan', 'runs'],
    ['Sign in', 'Log in', 'runs'],
    ['Pay $12', 'Pay $15.50', 'runs'],
    ['Ada Byron', 'Bo Chen', 'runs'],
  ])('on a button that was %j and is %j %s with no --self-heal', async (was, now, outcome) =>
    expect(await replayOn(button(was, 'id="a"'), button(now, 'id="a"'))).toBe(outcome),
  );

  test('stops on swapped buttons in any language, and on a field with another label', async () => {
    const pair = (first, second) => button(first, 'id="a"') + button(second);
    expect(await replayOn(pair('Behalten', 'Kündigen'), pair('Kündigen', 'Behalten'))).toBe('stops');
    const field = (label) => `<label>${label} <input id="a"></label>`;
    expect(await replayOn(field('Email'), field('Coupon'), "TYPE '#a' 'x'")).toBe('stops');
    expect(await replayOn(field('Email'), field('Work email'), "TYPE '#a' 'x'")).toBe('runs');
  });
});

test.each([true, false])('a field is not healed into the footer (fingerprint: %s)', async (hasPrint) => {
  const email = (id) => form(`<label>Email <input id="${id}" name="email"></label>`);
  const after = `<main><h1>Checkout</h1></main><footer>${email('news')}</footer>`;
  const { end } = await drift(
    "TYPE '#email' 'x'",
    hasPrint && `<main><h1>Checkout</h1>${email('email')}</main>`,
    after,
  );
  expect(end.error).toMatchObject({ code: 'not_found', hint: expect.not.stringContaining('--self-heal') });
});
