import { spawn } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { html, ROOT, serve } from '../../../test/support/index.js';
import { domBrowser, isRunning, pageProcesses } from './support.js';

const GOOD = html(`<p id="out"></p><script>var count = 0; out.textContent = 'fine'</script>`);
const OUT = { extract: { out: '#out' } };
const script = (code: string) => html(`<script>${code}</script>`);
const MIB = 2 ** 20;

describe('a page over the script time limit costs that page alone', () => {
  test.each([
    ['spins', 'for (;;);'],
    ['spins in a timer and catches everything', 'setTimeout(() => { for (;;) try { for (;;); } catch {} })'],
    ['floods microtasks', '(function again() { Promise.resolve().then(again) })()'],
    ['logs without end', 'for (;;) console.log(document.cookie)'],
    ['backtracks', `/(a+)+b/.test('a'.repeat(64))`],
  ])('one that %s', async (_, code) => {
    const site = await serve({ '/': GOOD, '/bad': script(code) });
    const browser = domBrowser({ limits: { scriptMs: 1500 } });
    const neighbour = await browser.newPage();
    await neighbour.goto(site.base);
    await neighbour.evaluate('count = 7');

    expect((await browser.fetch(`${site.base}/bad`)).error?.code).toBe('script_time_limit');
    expect(await neighbour.evaluate('count')).toBe(7);
    expect((await browser.fetch(site.base, OUT)).data).toEqual({ out: 'fine' });
  });
});

test.each([
  ['objects', 'for (const kept = []; ; ) kept.push(new Array(1e5).fill(0.5))'],
  ['typed arrays', 'for (const kept = []; kept.length < 100; ) kept.push(new Uint8Array(1e7).fill(1)); for (;;);'],
  [
    'a little in each task',
    'const kept = []; setInterval(() => { kept.push(new Uint8Array(2e7).fill(1)); document.title = kept.length })',
  ],
])('a page that eats memory in %s is named, and the next one loads', async (_, code) => {
  const site = await serve({ '/': GOOD, '/bad': script(code) });
  const browser = domBrowser({ limits: { pageMemoryBytes: 250 * MIB } });
  const page = await browser.newPage();
  const eat = async () => {
    await page.goto(`${site.base}/bad`);
    await page.waitForSelector('#never', { timeout: 60_000 });
  };
  await expect(eat()).rejects.toMatchObject({ code: 'memory_limit' });
  expect((await browser.fetch(site.base, OUT)).data).toEqual({ out: 'fine' });
});

test.each([
  ['dom_too_large', html(`<script></script><script>1</script>${'<i></i>'.repeat(600)}`)],
  ['dom_too_large', script(`for (let n = 0; n < 600; n++) document.body.append(document.createElement('i'))`)],
  [
    'dom_too_deep',
    script(`for (let n = 0, at = document.body; n < 60; n++) at = at.appendChild(document.createElement('i'))`),
  ],
  ['too_many_requests', script(`for (let n = 0; n < 30; n++) fetch('/echo?' + n)`)],
])('%s', async (code, page) => {
  const site = await serve({ '/': page });
  const browser = domBrowser({ limits: { domNodes: 500, domDepth: 50, requests: 20 } });
  expect((await browser.fetch(site.base)).error?.code).toBe(code);
});

test('endless work that changes nothing, or only ticks, does not hold a read', async () => {
  const site = await serve({
    '/': html(`<p id="out">ready</p><p id="clock"></p><script>setInterval(() => { clock.textContent = Date.now() }, 50);
      let n = 0; setInterval(() => fetch('/echo?' + n++).then(() => setTimeout(() => {})), 100);
      (function poll() { fetch('/echo?' + Date.now()).then(poll) })();
      const { port1, port2 } = new MessageChannel(); port1.onmessage = () => port2.postMessage(0); port2.postMessage(0);
      setTimeout(() => { out.textContent = 'too late' }, 7000)</script>`),
  });
  expect((await domBrowser().fetch(site.base, OUT)).data).toEqual({ out: 'ready' });
});

describe.skipIf(process.platform === 'win32')('the page process', () => {
  test('is replaced when it is killed, and ends with its browser', async () => {
    const site = await serve({ '/': GOOD });
    const browser = domBrowser();
    const page = await browser.newPage();
    await page.goto(site.base);
    const [first] = pageProcesses();
    process.kill(first, 'SIGKILL');
    await expect.poll(() => isRunning(first)).toBe(false);

    expect((await browser.fetch(site.base, OUT)).data).toEqual({ out: 'fine' });
    expect(pageProcesses()).toHaveLength(1);
    await browser.close();
    expect(pageProcesses()).toEqual([]);
  });

  test('holds one site at a time', async () => {
    const site = await serve({ '/': GOOD });
    const browser = domBrowser();
    const open = async (url: string) => (await browser.newPage()).goto(url);
    await open(site.base);
    await open(site.base);
    expect(pageProcesses()).toHaveLength(1);
    await open(site.base.replace('127.0.0.1', 'localhost'));
    expect(pageProcesses()).toHaveLength(2);
  });

  test.each([
    ['is idle', ''],
    ['spins', 'for (;;);'],
  ])('does not outlive an lp that is killed while it %s', async (_, code) => {
    const site = await serve({
      '/': script(`fetch('/started'); fetch('/hang').then(() => { ${code} })`),
      '/hang': 'x',
    });
    const program = `const page = await (await import('@lp/core')).createBrowser({ limits: { scriptMs: 2000 } }).newPage();
      page.goto('${site.base}').catch(() => {}); setInterval(() => {}, 1000)`;
    const lp = spawn(process.execPath, ['--input-type=module', '--eval', program], { cwd: ROOT, stdio: 'ignore' });
    onTestFinished(() => void lp.kill('SIGKILL'));
    await expect.poll(() => site.seen.length, { timeout: 60_000 }).toBe(3);
    const [child] = pageProcesses(lp.pid);
    expect(isRunning(child)).toBe(true);
    lp.kill('SIGKILL');
    await expect.poll(() => isRunning(child), { timeout: 60_000 }).toBe(false);
  });
});

test('a stylesheet that never comes does not cost a page that reads styles', async () => {
  const site = await serve({
    '/': html(
      `<p id="out"></p><script>out.textContent = getComputedStyle(out).display</script>`,
      '<link rel="stylesheet" href="/a.css">',
    ),
    '/a.css': { headers: { 'content-type': 'text/css' }, hang: true },
  });
  expect((await domBrowser({ limits: { scriptMs: 4500 } }).fetch(site.base, OUT)).data).toEqual({ out: 'block' });
});

test('nodes that a page has let go are freed, and those that it holds keep what it put on them', async () => {
  const site = await serve({
    '/': script(`
      const held = document.createElement('p');
      held.innerHTML = '<b><i>x</i></b>';
      held.firstChild.mark = 'kept';
      held.firstChild.addEventListener('ping', () => (window.heard = true));
      const inner = held.querySelector('i'), late = document.createElement('u');
      for (let count = 0; count < 2e6; count++) {
        document.createElement('div').setAttribute('title', 'x');
        if (count === 3e5) document.head.appendChild(late).append(document.createElement('s')), (late.firstChild.mark = 'too');
      }
      inner.dispatchEvent(new Event('ping', { bubbles: true }));
      var result = [inner.parentNode.mark, window.heard, document.querySelector('u s').mark]`),
  });
  const page = await domBrowser({ limits: { pageMemoryBytes: 600 * MIB, scriptMs: 80_000 } }).newPage();
  await page.goto(site.base, { timeout: 80_000 });
  expect(await page.evaluate('result')).toEqual(['kept', true, 'too']);
});
