// For generated flows, moving at any step gives the same server log and the same page as never moving.
import { createBrowser } from '@lp/core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { html, json, needs, serve } from '../../../test/support/index.js';

const SEEDS = Array.from({ length: Number(process.env.MOVE_SEEDS ?? 3) }, (_, index) => index + 1);
const STEPS = 4;

/** Values that a page makes up. The marks let the test number them, since no two runs make the same. */
const IDS = [
  'crypto.randomUUID()',
  'Math.random().toString(36).slice(2)',
  "crypto.getRandomValues(new Uint32Array(2)).join('-')",
  "Date.now() + '-' + ++made",
  "new Date().getTime() + '-' + ++made",
].map((code) => `'ID_' + ${code} + '_DI'`);

/** What a button does. Each ends by calling `done`. `id` makes up a value, and `keep` names a place that holds one. */
const HANDLERS = [
  (id, keep) => `${keep} = ${id}; done(${keep})`,
  (id, keep) => `send('POST', '/carts', ${keep} = ${id}).then(done)`,
  (_, keep) => `send('PUT', '/carts/' + ${keep}, note.value).then(done)`,
  () => `send('POST', '/add', 'one owl').then(done)`,
  (id) => `send('GET', '/voucher?_=' + ${id}).then(done)`,
  () => `send('GET', '/count').then((first) => send('GET', '/count').then((second) => done(first + second)))`,
  (id) => `setTimeout(() => send('POST', '/mail', ${id}).then(done), 600)`,
  (id) =>
    `let left = 3; const timer = setInterval(() => { say(${id}); if (!--left) { clearInterval(timer); done('rang') } }, 40)`,
  (id) =>
    `const timer = setTimeout(() => send('POST', '/undone', ${id}), 550); send('GET', '/count').then(() => done(clearTimeout(timer)))`,
  () => `send('GET', '/slow').then(done); setTimeout(() => say('meanwhile'), 50)`,
  (id) =>
    `const call = new XMLHttpRequest(); call.open('POST', '/sync', false); call.send(${id}); done(call.responseText)`,
  (id) => `const form = new FormData(); form.set('id', ${id}); send('POST', '/upload', form).then(done)`,
  (id) => `history.pushState(null, '', '#' + ${id}); done(location.hash)`,
];
const PLACES = ['kept', 'localStorage.cart', 'sessionStorage.cart', 'document.cookie'];

function generate(seed) {
  let state = seed * 7919;
  const pick = (list) => {
    state = (state * 48_271) % 2_147_483_647;
    return list[state % list.length];
  };
  const keep = pick(PLACES);
  const [onLoad, ...onClick] = Array.from({ length: STEPS + 1 }, () => pick(HANDLERS)(pick(IDS), keep));
  const page =
    html(`<input id=note><ol id=log></ol>${onClick.map((_, n) => `<button id=b${n}>Go</button>`).join('')}<script>
    let kept = 'none', made = 0;
    const say = (text) => log.append(Object.assign(document.createElement('li'), { textContent: text }));
    const send = (method, url, body) => fetch(url, { method, body }).then((reply) => reply.json());
    const ending = (name) => (text) => { say(text); document.body.classList.add(name) };
    { const done = ending('loaded'); ${onLoad} }
    ${onClick.map((code, n) => `b${n}.onclick = () => { const done = ending('done${n}'); ${code} };`).join('\n')}
    </script>`);
  return { page, keep, typed: onClick.map(() => pick(['', 'owl', 'wren'])) };
}

function numberIds(value) {
  const ids = [];
  const numbered = (id) => `#${ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1}`;
  return JSON.parse(JSON.stringify(value).replace(/ID_[\w-]+?_DI/g, numbered));
}

/** With no `moveAt` it runs on Chromium from the start. */
async function run({ page: body, keep, typed }, moveAt) {
  let answers = 0;
  const site = await serve({
    '/': body,
    '/favicon.ico': { status: 204 },
    '*': ({ path }) => ({ ...json(`${path} ${++answers}`), delay: path === '/slow' ? 400 : 0 }),
  });
  await using browser = createBrowser({ engine: moveAt === undefined ? 'browser' : 'auto' });
  const page = await browser.newPage();
  await page.goto(site.base);
  await page.waitForSelector('.loaded');
  for (let step = 0; step <= STEPS; step++) {
    if (step === moveAt) {
      expect(page.engine).toBe('dom');
      await page.screenshot();
    }
    if (step === STEPS) break;
    if (typed[step]) await page.fill('#note', typed[step]);
    await page.click(`#b${step}`);
    await page.waitForSelector(`.done${step}`);
  }
  const log = site.seen
    .filter(({ path }) => path !== '/favicon.ico')
    .map(
      ({ method, path, query, body }) => `${method} ${path} ${query} ${body.replace(/-+WebKitFormBoundary\w+/g, '')}`,
    );
  return numberIds({ log, page: await page.extract({ said: ['li'] }), kept: await page.evaluate(`${keep} ?? null`) });
}

describe.skipIf(!needs('chromium'))('a move cannot be noticed', () => {
  const keeper = createBrowser({ engine: 'browser' });
  beforeAll(() => keeper.fetch('data:text/html,'));
  afterAll(() => keeper.close());

  test.each(SEEDS)('in flow %i', { timeout: 120_000 }, async (seed) => {
    const flow = generate(seed);
    const unmoved = await run(flow);
    const steps = Array.from({ length: STEPS + 1 }, (_, step) => step);
    for (const step of steps) expect(await run(flow, step), `moved at step ${step} of ${flow.page}`).toEqual(unmoved);
  });
});
