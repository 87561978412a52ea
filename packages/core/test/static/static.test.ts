import { DEFAULT_LIMITS } from '@lp/base/limits';
import { createNodeNetwork } from '@lp/net/node/network';
import { applyStyles } from '@lp/web/css/apply';
import { VIEWPORT } from '@lp/web/engine/contract';
import { toDocumentSource } from '@lp/web/html/source';
import { optionsOf, queryFirst } from '@lp/web/read/index';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { needs, serve } from '../../../../test/support/index.js';
import { openStatic } from '../../src/engines/static/index.js';
import { cases } from './cases.js';

async function openAt(url) {
  const network = createNodeNetwork({}, DEFAULT_LIMITS);
  const response = await network.fetch({ url, kind: 'document' });
  const [events, navigations, pending] = [[], [], []];
  const document = await openStatic(await toDocumentSource(response, await response.bytes(), ''), {
    limits: DEFAULT_LIMITS,
    fetch: (request) => network.fetch(request),
    skips: () => false,
    emit: (event) => events.push(event),
    download: (name, bytes) => navigations.push({ name, text: new TextDecoder().decode(bytes) }),
    navigate(navigation) {
      navigations.push(navigation);
      pending.push(network.fetch(navigation.request).then((reply) => reply.bytes()));
    },
  });
  onTestFinished(() => document.close().then(() => network.close()));
  async function step(type, selector, value) {
    await document.settle();
    const snapshot = await document.snapshot();
    await applyStyles(snapshot, async () => undefined, VIEWPORT);
    const element = selector ? queryFirst(snapshot.root, selector.replace(' >> ', ' ')) : undefined;
    expect(!selector || element !== undefined, selector).toBe(true);
    const indexes = type === 'select' ? [optionsOf(element).findIndex((option) => option.value === value)] : [];
    const handle = element && snapshot.handleOf(element);
    if (type !== 'is') await document.act({ type, handle, value, key: value, indexes, files: value });
    await Promise.all(pending);
  }
  return { document, events, navigations, step };
}

const openHtml = async (html, routes = {}) => {
  const site = await serve({ '/': html, ...routes });
  return { site, ...(await openAt(`${site.base}/`)) };
};

async function check({ html, routes, charset = 'utf-8', steps, sent = [] }, open) {
  const page = { headers: { 'content-type': `text/html; charset=${charset}` }, body: `<!doctype html>${html}` };
  const site = await serve({ '/': page, '/to': { status: 204 }, ...routes });
  const step = await open(`${site.base}/`);
  for (const each of steps) await step(...each);
  const received = () =>
    site.seen.filter(({ path }) => path === '/to').map((at) => (at.method === 'GET' ? at.query : `POST ${at.body}`));
  await expect.poll(received, { timeout: 20_000 }).toEqual(sent);
}

describe('static', () => {
  test.each(cases)('$name', (each) => check(each, async (url) => (await openAt(url)).step));

  test('a refused form says which field is wrong', async () => {
    const { step, events } = await openHtml('<form><input name="q" required><button>Go</button></form>');
    await step('click', 'button');
    expect(events).toEqual([
      { type: 'warning', code: 'form_not_sent', text: 'The form was not sent: the field "q" is required.' },
    ]);
  });

  test('a click that may or may not land on a link asks for layout', async () => {
    const { step, events, navigations } = await openHtml('<h2><a href="/x">title</a></h2>');
    await step('click', 'body');
    expect(events).toEqual([]);
    await step('click', 'h2');
    expect([navigations, events]).toMatchObject([[], [{ signal: { strength: 'certain' } }]]);
  });

  test('a link can open a tab or save a file', async () => {
    const { step, navigations } = await openHtml(`<a id="a" href="/x" target="_blank" rel="noreferrer">a</a>
      <a id="b" href="/x" download="b.txt">b</a><a id="c" href="data:,one%20two" download="c.txt">c</a><a id="d" href="mailto:a@b">d</a>`);
    for (const id of ['#a', '#b', '#c', '#d']) await step('click', id);
    expect(navigations).toMatchObject([
      { popup: true, request: { referrerPolicy: 'no-referrer' } },
      { download: 'b.txt' },
      { name: 'c.txt', text: 'one two' },
    ]);
  });

  test('chosen files are sent', async () => {
    const { step, site } = await openHtml(
      '<form method="post" enctype="multipart/form-data"><input type="file" name="f"><button>',
    );
    await step('upload', 'input', [{ name: 'a.txt', type: 'text/plain', bytes: new TextEncoder().encode('hello') }]);
    await step('click', 'button');
    expect(site.writes()[0].body).toContain('name="f"; filename="a.txt"\r\nContent-Type: text/plain\r\n\r\nhello\r\n');
  });

  test('a fragment is its own history entry, and each change gives a new snapshot', async () => {
    const { step, document, site, navigations } = await openHtml('<a href="#x">x</a>');
    const first = await document.snapshot();
    expect(await document.snapshot()).toBe(first);
    await step('click', 'a');
    expect([(await document.snapshot()).url, navigations]).toEqual([`${site.base}/#x`, []]);
    expect([await document.traverse(-1), document.url, await document.traverse(-1)]).toEqual([
      true,
      `${site.base}/`,
      false,
    ]);
    expect(await document.nextChange(60_000)).toBe(false);
  });

  test('a frame that could run asks for another engine, unless it is sandboxed', async () => {
    const routes = { '/app': '<script>go()</script>' };
    for (const [sandbox, signals] of [
      ['', 1],
      ['sandbox', 0],
    ]) {
      const { document, events } = await openHtml(`<iframe src="/app" ${sandbox}></iframe>`, routes);
      await document.settle();
      expect(events.filter(({ signal }) => signal?.strength === 'certain')).toHaveLength(signals);
      await expect(document.evaluate('1')).rejects.toMatchObject({ code: 'needs_engine' });
    }
  });

  test('a page that frames itself ends, and a node of a frame that moved on is stale', async () => {
    const { document, site, step } = await openHtml('<iframe src="/"></iframe><a href="/echo">a</a>');
    await document.settle();
    expect(site.seen).toHaveLength(2);
    const snapshot = await document.snapshot();
    const handle = snapshot.handleOf(queryFirst(snapshot.root, 'iframe a'));
    await step('click', 'iframe a');
    await document.settle();
    await expect(document.act({ type: 'click', handle })).rejects.toMatchObject({ code: 'stale_node' });
  });
});

describe.skipIf(!needs('chromium'))('Chromium, which the cases take their values from', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: needs('chromium'), args: ['--disable-background-networking'] });
  });
  afterAll(() => browser.close());

  test.each(cases)('$name', (each) =>
    check(each, async (url) => {
      const page = await browser.newPage();
      onTestFinished(() => page.close());
      await page.goto(url);
      return async (type, selector, value) => {
        const locator = page
          .locator(selector.replace(' >> ', ' >> internal:control=enter-frame >> ') || 'html')
          .first();
        if (type === 'is') await locator.waitFor({ state: 'attached' });
        else if (!selector) await page.keyboard.press(value);
        else await locator[type === 'select' ? 'selectOption' : type](value);
      };
    }),
  );
});
